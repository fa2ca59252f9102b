package launch

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// The interpreter, which computes a generated kernel's expected results, gives a struct the least padding that aligns
// its members. C99 6.7.2.1 allows more, and OpenCL C adds only the alignment of each type. So before a job that can see
// padding runs, the device is asked for its own layout.

// layout is where a device puts the members of one aggregate, which is a struct or a union.
type layout struct {
	size    int
	offsets []int
}

// layoutQueries has a kernel for each program that can see padding, which stores its aggregates' sizes and offsets.
type layoutQueries struct {
	program *cl.Program // has all the kernels; nil if it does not build
	jobs    map[*tile.Program]Job
}

func buildLayoutQueries(t *harness.T, m harness.BuildMode, programs ...*tile.Program) layoutQueries {
	q, source := layoutQueries{jobs: map[*tile.Program]Job{}}, ""
	for _, p := range programs {
		if !seesPadding(p) {
			continue
		}
		j := layoutJob(fmt.Sprint("measure_layout", len(q.jobs)), p.Aggregates)
		if k := harness.Must(j.Emit()); meets(t.Device(), buildNeeds(j.Program, k)) {
			q.jobs[p] = j
			source += k.Source + "\n"
		}
	}
	if source == "" {
		return q
	}
	if program, err := t.ProgramAs(m, source, ""); err == nil {
		q.program = program
	}
	return q
}

// padsMore warns if the device's layout of a program's structs is legal, but has more than the least padding. The
// program must then not run: its expected values would be wrong, and it could write past the ends of its buffers. An
// illegal layout is not reported here, since the program itself then fails.
func (q layoutQueries) padsMore(t *harness.T, p *tile.Program) bool {
	j, asked := q.jobs[p]
	if !asked || q.program == nil {
		return false
	}
	stored := Execute(t, q.program, harness.Must(j.Emit()), j)[0]
	measured := readLayouts(p.Aggregates, cl.View[uint32](stored))
	if !legal(p.Aggregates, measured) {
		return false
	}
	sizes := harness.Must(tile.SizesOf(p.Aggregates))
	for i, seen := range measured {
		// A Form numbers the aggregates from 1; 0 means none.
		if least := leastLayout(sizes, tile.Form{Aggregate: i + 1}); !seen.equal(least) {
			t.Advise(func() { // only a warning
				t.Check(harness.Check{
					Cause: "a struct or union has more padding than it needs, so its program cannot be checked",
					Where: fmt.Sprintf("aggregate %d, of %v", i+1, p.Aggregates[i].Members),
					Got:   harness.Finding{Seen: seen.String(), Acceptable: least.String()},
				})
			})
			return true
		}
	}
	return false
}

func (l layout) equal(other layout) bool {
	return l.size == other.size && slices.Equal(l.offsets, other.offsets)
}

func (l layout) String() string {
	return fmt.Sprintf("%d bytes, with members at %v", l.size, l.offsets)
}

func leastLayout(sizes tile.Sizes, f tile.Form) layout {
	l := layout{size: sizes.Size(f)}
	for number := range sizes.Members(f) {
		_, offset := sizes.Member(f, number)
		l.offsets = append(l.offsets, offset)
	}
	return l
}

// seesPadding tells whether a program measures an aggregate, shares one with the host, or has one in a union.
func seesPadding(p *tile.Program) bool {
	if !slices.ContainsFunc(p.Aggregates, func(a tile.Aggregate) bool { return !a.Packed }) {
		return false
	}
	for s := range p.Statements() {
		if (s.Op == tile.SizeOf || s.Op == tile.OffsetOf) && p.FormOf(s.Args[0]).Aggregate != 0 {
			return true
		}
	}
	isAggregate := func(f tile.Form) bool { return f.Aggregate != 0 }
	isPassed := func(t tile.Tile) bool { return t.Kind == tile.Passed && isAggregate(t.Form) }
	overlays := func(a tile.Aggregate) bool { return a.Union && slices.ContainsFunc(a.Members, isAggregate) }
	return slices.ContainsFunc(p.Tiles, isPassed) || slices.ContainsFunc(p.Aggregates, overlays)
}

func readLayouts(aggregates []tile.Aggregate, numbers []uint32) (layouts []layout) {
	for _, a := range aggregates {
		l := layout{size: int(numbers[0])}
		for _, offset := range numbers[1:][:len(a.Members)] {
			l.offsets = append(l.offsets, int(offset))
		}
		layouts, numbers = append(layouts, l), numbers[1+len(a.Members):]
	}
	return layouts
}

// layoutJob returns a job that stores each aggregate's size, and then its offsets. It only takes addresses in them.
func layoutJob(name string, aggregates []tile.Aggregate) Job {
	count := 0
	for _, a := range aggregates {
		count += 1 + len(a.Members)
	}
	w, sizes := ckw.New(name), harness.Must(tile.SizesOf(aggregates))
	out := w.Pass("out", tile.GlobalSpace, tile.Vector(tile.Uint32, 1).Array(count), tile.Uint32)
	tensors := []tile.Tensor{tile.NewTensor(tile.Uint32, count)}
	// number is a variable of one uint: a tile of 1 by 1.
	number, stored := w.Tile("number", tile.Uint32, 1, 1), 0
	store := func() {
		w.Write(out.Index(w.Int(stored)), number)
		stored++
	}
	for _, a := range aggregates {
		f := w.Aggregate(a)
		object := w.Pass("object", tile.GlobalSpace, f.Array(1), tile.Uint8).Index(w.Int(0))
		tensors = append(tensors, tile.NewTensor(tile.Uint8, sizes.Size(f)))
		w.SizeOf(number, object)
		store()
		for i, member := range a.Members {
			start := object.Member(i)
			if member.Length > 0 {
				start = start.Index(w.Int(0))
			}
			w.OffsetOf(number, start)
			store()
		}
	}
	one := [3]int{1, 1, 1}
	return Job{Program: harness.Must(w.Program()), Launch: tile.Launch{Global: one, Local: one, Tensors: tensors}}
}

// legal tells whether C99 6.7.2.1 and OpenCL C's "Alignment of Types" allow the layouts. A packed aggregate has
// no choice.
func legal(aggregates []tile.Aggregate, layouts []layout) bool {
	// A compiler may reduce the alignment that an attribute asks for.
	natural := slices.Clone(aggregates)
	for i := range natural {
		natural[i].Aligned = 0
	}
	sizes := harness.Must(tile.SizesOf(natural))
	sizeOf := func(f tile.Form) int {
		if f.Aggregate == 0 {
			return sizes.Size(f)
		}
		return layouts[f.Aggregate-1].size * max(f.Length, 1)
	}
	for i, a := range aggregates {
		l, whole := layouts[i], tile.Form{Aggregate: i + 1}
		if a.Packed {
			least := leastLayout(sizes, whole)
			if !slices.Equal(l.offsets, least.offsets) || a.Aligned == 0 && l.size != least.size {
				return false
			}
			continue
		}
		end := 0
		for number, member := range a.Members {
			offset := l.offsets[number]
			inPlace := offset >= end && offset%sizes.Alignment(member) == 0
			if a.Union || number == 0 {
				inPlace = offset == 0
			}
			if !inPlace {
				return false
			}
			end = max(end, offset+sizeOf(member))
		}
		if l.size < end || l.size%sizes.Alignment(whole) != 0 {
			return false
		}
	}
	return true
}
