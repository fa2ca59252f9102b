package subgroup

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
)

// This file checks the sub-group ids that a kernel reports, and the data that its sub-groups load or store, against the
// models in reference/lanes. A lane is a work-item of a sub-group, and an item is the ids and sizes that one work-item
// reports. Inside t.Advise, a failed check is only a warning.

// Reproducers (stand-alone C programs that show a fault) repeat these checks in C, because another run may form its
// sub-groups differently.
var (
	//go:embed layout.c.txt
	layoutRules string
	//go:embed field.c.txt
	fieldCheckSource string
	//go:embed invariant.c.txt
	invariantCheckSource string
	//go:embed move.c.txt
	moveCheckSource string
)

// itemSize is the size in bytes of the six numbers that each work-item of layout.cl writes. The kernels that load or
// store write only the first four.
const itemSize = 24

// words returns the values as 32-bit integers.
func words(values ...int) []byte {
	all := make([]int32, len(values))
	for i, v := range values {
		all[i] = int32(v)
	}
	return cl.Bytes(all)
}

// invalidItems returns the initial content of a buffer for n items, in which no item is valid.
func invalidItems(n int) []byte { return slices.Repeat([]byte{0xff}, n*itemSize) }

// layout is what the work-items of a launch reported about their sub-groups. Only the last work-group may be smaller
// than the first.
type layout struct {
	raw    []byte         // the bytes that the kernel wrote
	sizes  []int          // the number of work-items in each work-group
	groups [][]lanes.Item // raw, decoded: by work-group, then by work-item
}

func readLayout(raw []byte, sizes ...int) layout {
	l := layout{raw: raw, sizes: sizes}
	for g, size := range sizes {
		items := make([]lanes.Item, size)
		for i := range items {
			w := cl.View[uint32](raw[(g*sizes[0]+i)*itemSize:])
			items[i] = lanes.Item{
				SubGroup: int(w[0]), Lane: int(w[1]), Size: int(w[2]), MaxSize: int(w[3]), Count: int(w[4]),
			}
		}
		l.groups = append(l.groups, items)
	}
	return l
}

// export returns the C code and the data with which a reproducer repeats a check. judge is the C function that makes
// the check.
func (l layout) export(judge string, more ...[]byte) *harness.Export {
	return &harness.Export{Judge: layoutRules + judge, Data: append([][]byte{l.raw, words(l.sizes...)}, more...)}
}

// check verifies that the sub-groups partition each work-group.
func (l layout) check(t *harness.T) {
	wrong, found := errors.AsType[*lanes.LayoutError](lanes.CheckLayout(l.groups))
	if !found {
		t.Right(len(l.raw) / itemSize)
		return
	}
	check := harness.Check{
		Cause: wrong.Rule, Rule: idRule,
		Where: fmt.Sprintf("work-item %d of the %d in work-group %d", wrong.Item, l.sizes[wrong.Group], wrong.Group),
		Got: harness.Finding{
			Seen: fmt.Sprintf("%+v", l.groups[wrong.Group][wrong.Item]),
			Acceptable: "a lane for each work-item, " +
				"in sub-groups of the maximum size of which only the last may be short",
		},
		Export: l.export("static int judge(const unsigned char *const *data, const size_t *size) " +
			"{ return wrong_layout(data, size); }\n"),
	}
	if !l.fitsSmallerMaximum() {
		t.Check(check)
		return
	}
	check.Cause = "the sub-groups are equal, but smaller than the maximum size"
	t.Advise(func() { t.Check(check) })
}

// fitsSmallerMaximum reports whether the layout would be right with a smaller maximum size. The specification wants
// sub-groups to be of one size, but does not plainly say that this size is the maximum.
func (l layout) fitsSmallerMaximum() bool {
	all := slices.Concat(l.groups...)
	widest := slices.MaxFunc(all, func(a, b lanes.Item) int { return cmp.Compare(a.Size, b.Size) })
	disagrees := func(it lanes.Item) bool { return it.MaxSize != widest.MaxSize || it.Size >= it.MaxSize }
	if slices.ContainsFunc(all, disagrees) {
		return false
	}
	groups := make([][]lanes.Item, len(l.groups))
	for g, items := range l.groups {
		for _, it := range items {
			it.MaxSize = widest.Size
			groups[g] = append(groups[g], it)
		}
	}
	return lanes.CheckLayout(groups) == nil
}

// field is the index of a word in an item.
type field int

const (
	sizeField field = iota + 2
	maxSizeField
	countField
	enqueuedField
)

func (f field) String() string {
	names := [...]string{
		"get_sub_group_size", "get_max_sub_group_size", "get_num_sub_groups", "get_enqueued_num_sub_groups",
	}
	return names[f-sizeField]
}

// checkField checks that a field of every item equals bound or, with atMost, lies from 1 to bound. If bound is the
// answer of a query, pass its original bytes, so that a reproducer repeats the query.
func (l layout) checkField(t *harness.T, cause string, f field, atMost bool, bound []byte, what string) {
	want := harness.Between(float64(cl.Uint(bound)), float64(cl.Uint(bound)))
	if atMost {
		want.Lo = 1 // a size or count is never 0, but unwritten memory may be
	}
	for at := 0; at < len(l.raw); at += itemSize {
		got := harness.Values{Scalar: harness.Uint32, Seen: l.raw[at+4*int(f):][:4], Want: [][]harness.Range{{want}}}
		if got.Holds() {
			t.Right(1)
			continue
		}
		t.WrongBy(cause, func() harness.Check {
			return harness.Check{
				Cause: cause, Where: fmt.Sprintf("%v() in work-item %d, against %s", f, at/itemSize, what), Got: got,
				Export: l.export(fieldCheckSource, words(int(f), boolToInt(atMost)), bound),
			}
		})
	}
}

// transfer is a load or store that a kernel made, with the memory and the lanes' values before and after it.
type transfer struct {
	direction direction
	layout    layout
	access    lanes.Access
	indexed   bool // each lane moves its own elements, so the sub-group's size is only a stride
	// For an image, access gives only the sizes, and coords has a byte coordinate for each sub-group.
	image  lanes.Image
	coords []int32

	memory, laneData []byte // the memory and the lanes' values before the access
	seen             []byte // the lanes' values after a load, or the memory after a store
}

// address is where byte b of a work-item's element i lies in memory. g is the work-group, and each work-group has
// "region" bytes of its own.
func (x transfer) address(g int, it lanes.Item, i, b int) int {
	if x.coords != nil {
		column, row := int(x.coords[2*it.SubGroup]), int(x.coords[2*it.SubGroup+1])
		return x.image.Address(column+it.Lane*x.access.Size+b, row+i, x.direction == store)
	}
	if at := x.access.Address(it, i); at != lanes.Nowhere {
		return g*region + at + b
	}
	return lanes.Nowhere
}

// each visits the bytes that move, by their offsets in laneData and in memory.
func (x transfer) each(visit func(laneData, memory int)) {
	laneData := 0
	for g, items := range x.layout.groups {
		for _, it := range items {
			for i := range x.access.PerLane * x.access.Size {
				if at := x.address(g, it, i/x.access.Size, i%x.access.Size); at != lanes.Nowhere {
					visit(laneData, at)
				}
				laneData++
			}
		}
	}
}

// checkLanes reports whether the layout is consistent enough to compute the expected data. The other rules for layouts
// have their own cases.
func (x transfer) checkLanes(t *harness.T) bool {
	for g, items := range x.layout.groups {
		if wrong, found := errors.AsType[*lanes.LayoutError](lanes.CheckSizes(items, !x.indexed)); found {
			return t.Check(harness.Check{
				Cause: wrong.Rule, Rule: idRule,
				Where: fmt.Sprintf("work-item %d of the %d in work-group %d", wrong.Item, len(items), g),
				Got: harness.Finding{
					Seen:       describe(items[wrong.Item]),
					Acceptable: "a lane for each work-item, in a sub-group of the size that it is told",
				},
				Export: x.export(),
			})
		}
	}
	if x.checkable() {
		return true
	}
	t.Advise(func() {
		t.Check(harness.Check{
			Cause: "the sub-groups are too far below the maximum size to check the move", Rule: idRule,
			Got: harness.Finding{Seen: describe(x.layout.groups[0][0]), Acceptable: "sub-groups of the maximum size"},
		})
	})
	return false
}

func describe(it lanes.Item) string {
	return fmt.Sprintf("lane %d of %d (at most %d) in sub-group %d", it.Lane, it.Size, it.MaxSize, it.SubGroup)
}

// checkable reports whether every sub-group's block lies in the memory, and whether any data moves. Block functions
// move data only in a full sub-group.
func (x transfer) checkable() bool {
	moves := false
	for _, it := range slices.Concat(x.layout.groups...) {
		if x.coords != nil && 2*it.SubGroup >= len(x.coords) {
			return false
		}
		if x.coords == nil && x.access.Address(it, x.access.PerLane-1)+x.access.Size > region {
			return false
		}
		moves = moves || !x.access.WholeOnly || it.Size == it.MaxSize || it.MaxSize > x.layout.sizes[0]
	}
	return moves
}

// export lists the numbers in the order in which move.c.txt reads them.
func (x transfer) export() *harness.Export {
	a := x.access
	parameters := words(
		boolToInt(x.direction == store), boolToInt(x.indexed), boolToInt(a.Placement == lanes.Striped), a.Size,
		a.PerLane,
		a.Offset, a.Gap, a.Unit, boolToInt(a.WholeOnly), region, x.image.Width, x.image.Height, x.image.Pitch)
	return x.layout.export(moveCheckSource, x.memory, x.laneData, x.seen, append(parameters, cl.Bytes(x.coords)...))
}

// check compares every byte: those that should have moved, and all the others.
func (x transfer) check(t *harness.T) {
	if !x.checkLanes(t) {
		return
	}
	want := bytes.Clone(x.laneData)
	if x.direction == store {
		want = bytes.Clone(x.memory)
	}
	moved := make([]bool, len(want))
	x.each(func(laneData, memory int) {
		if x.direction == load {
			want[laneData], moved[laneData] = x.memory[memory], true
		} else {
			want[memory], moved[memory] = x.laneData[laneData], true
		}
	})
	size := min(x.access.Size, 8)
	for at := 0; at < len(want); at += size {
		if bytes.Equal(x.seen[at:at+size], want[at:at+size]) {
			t.Right(1)
			continue
		}
		cause := "bytes that no lane moves changed"
		if moved[at] {
			cause = "wrong element from a " + string(x.direction)
		}
		t.WrongBy(cause, func() harness.Check { return x.explain(cause, at, want[at:at+size]) })
	}
}

func (x transfer) explain(cause string, at int, want []byte) harness.Check {
	a, size := x.access, len(want)
	check := harness.Check{
		Cause: cause, Where: fmt.Sprintf("byte %d of the %s's destination", at, x.direction),
		Got: harness.Values{
			Scalar: unsigned[size], Seen: x.seen[at : at+size], Want: [][]harness.Range{{harness.Bits(cl.Uint(want))}},
		},
		Export: x.export(),
	}
	x.each(func(laneData, memory int) {
		if x.direction == load && laneData != at || x.direction == store && memory != at {
			return
		}
		index, all := laneData/a.Size/a.PerLane, x.layout.sizes[0]
		it := x.layout.groups[index/all][index%all]
		check.Where = fmt.Sprintf("element %d of lane %d of %d, in sub-group %d of work-group %d: byte %d of memory",
			laneData/a.Size%a.PerLane, it.Lane, it.Size, it.SubGroup, index/all, memory)
		if x.coords != nil {
			check.Where += fmt.Sprintf("\nbyte coordinate %v of an image %+v", x.coords[2*it.SubGroup:][:2], x.image)
		}
	})
	return check
}

var unsigned = map[int]harness.Scalar{1: harness.Uint8, 2: harness.Uint16, 4: harness.Uint32, 8: harness.Uint64}
