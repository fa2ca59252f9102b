package kernelwriter

import (
	"errors"
	"slices"
	"sync"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file has the kernels that several cases share, and shorthands for the kernel writer (package ckw). A ckw.Tile is
// a kernel variable: a small matrix whose rows are OpenCL vectors. A launch.Job is a program with its range and data.

// A family is a set of small programs, its members, that share one kernel. An argument selects the member to run. Some
// drivers compile every kernel again at its first launch, so this saves far more time than sharing a program does.
type family[M comparable] struct {
	name    string // tells it from every other family
	tensors []tile.Argument
	members []M
	write   func(w *ckw.Writer, tensors []ckw.Tensor, c choice[M])
}

// choice writes the parts of a kernel in which its members differ.
type choice[M comparable] struct {
	w        *ckw.Writer
	members  []M
	selector ckw.Tile // numbers the member from 1
	before   int      // how many members of the family come before these
}

// each calls body for every member. The code that body writes runs only when that member is selected.
func (c choice[M]) each(body func(M)) {
	c.eachGroup(func(a, b M) bool { return a == b }, func(m M, _ choice[M]) { body(m) })
}

// eachGroup calls body once for every group of consecutive members that are alike. body gets the first member of the
// group, and the choice among its members.
func (c choice[M]) eachGroup(alike func(a, b M) bool, body func(M, choice[M])) {
	next, otherwise := c.w.If, func(last func()) { last() }
	for len(c.members) > 0 {
		run := c
		n := slices.IndexFunc(c.members, func(m M) bool { return !alike(c.members[0], m) })
		if n < 0 {
			otherwise(func() { body(run.members[0], run) })
			return
		}
		run.members, c.members, c.before = c.members[:n], c.members[n:], c.before+n
		arm := next(c.selector, tile.LessEqual, c.w.Int(c.before), func() { body(run.members[0], run) })
		next, otherwise = arm.ElseIf, arm.Else
	}
}

// newKernel starts a kernel, and declares a tensor for each of its arguments.
func newKernel(arguments []tile.Argument) (*ckw.Writer, []ckw.Tensor) {
	w := ckw.New("test")
	tensors := make([]ckw.Tensor, len(arguments))
	for i, a := range arguments {
		if a.Image {
			tensors[i] = w.Image(a.Name, a.Type)
		} else {
			tensors[i] = w.Buffer(a.Name, a.Type)
		}
	}
	return w, tensors
}

// ownKernel returns a program that has only this member.
func (f family[M]) ownKernel(member M) *tile.Program {
	w, tensors := newKernel(f.tensors)
	f.write(w, tensors, choice[M]{members: []M{member}})
	return harness.Must(w.Program())
}

// withOwnKernel returns the job with the member's own program.
func (f family[M]) withOwnKernel(member M, j launch.Job) launch.Job {
	j.Program = f.ownKernel(member)
	return j
}

// sharedProgram returns the kernel with all members. Its last tensor holds no data: the size of its first dimension
// (Dim0) selects the member.
func (f family[M]) sharedProgram() *tile.Program {
	w, tensors := newKernel(f.tensors)
	selector := w.Buffer("member", tile.Uint8).Component(tile.Dim0)
	f.write(w, tensors, choice[M]{w: w, members: f.members, selector: selector})
	return harness.Must(w.Program())
}

// selector returns the last tensor of the shared kernel.
func (f family[M]) selector(member M) tile.Tensor {
	return tile.NewTensor(tile.Uint8, slices.Index(f.members, member)+1)
}

func (f family[M]) sharedKernel() (*tile.Program, *ckw.Kernel) {
	p := f.sharedProgram()
	return p, harness.Must(ckw.Emit(p))
}

// familyKey is all that a family's shared kernel depends on.
type familyKey struct {
	name   string
	device *cl.Device
	seed   uint64
}

type writtenFamily struct {
	program *tile.Program
	kernel  *ckw.Kernel
}

// writtenFamilies saves writing a shared kernel again for each case, which would take longer than the case itself.
var writtenFamilies sync.Map

func (f family[M]) cachedKernel(t *harness.T) (*tile.Program, *ckw.Kernel) {
	key := familyKey{f.name, t.Device(), t.Settings().Seed}
	cached, found := writtenFamilies.Load(key)
	if !found {
		program, kernel := f.sharedKernel()
		cached = writtenFamily{program, kernel}
		writtenFamilies.Store(key, cached)
	}
	written := cached.(writtenFamily)
	return written.program, written.kernel
}

// findBuildFailure bisects a family. failed reports whether its shared kernel fails to build. onlyTogether reports
// whether some set of members fails although both of its halves build. If not, each failure is due to a single member,
// which has a case of its own.
func (f family[M]) findBuildFailure(t *harness.T) (failed, onlyTogether bool) {
	_, kernel := f.sharedKernel()
	_, err := t.Program(kernel.Source, "")
	_, failed = errors.AsType[*cl.Error](err)
	if !failed || len(f.members) == 1 {
		return failed, false
	}
	first, second := f, f
	first.members, second.members = f.members[:len(f.members)/2], f.members[len(f.members)/2:]
	firstFailed, firstTogether := first.findBuildFailure(t)
	secondFailed, secondTogether := second.findBuildFailure(t)
	return true, firstTogether || secondTogether || !firstFailed && !secondFailed
}

// runner returns a function that runs a member's job inside the shared kernel. If that kernel does not build because of
// other members, the job runs alone, so that only the cases of those members fail.
func (f family[M]) runner(t *harness.T) func(M, launch.Job) [][]byte {
	p, kernel := f.cachedKernel(t)
	program, err := t.Program(kernel.Source, "")
	runsAlone := false
	if err != nil {
		_, onlyTogether := f.findBuildFailure(t)
		runsAlone = !onlyTogether
	}
	return func(member M, j launch.Job) [][]byte {
		if runsAlone {
			return launch.Run(t, j, t.Settings().Build)
		}
		j.Program = p
		j.Tensors = append(slices.Clone(j.Tensors), f.selector(member))
		launch.SaveForShrinking(t, j, t.Settings().Build)
		harness.Do(err)
		return launch.Execute(t, program, kernel, j)
	}
}

// check runs one member, and compares its output with the interpreter's.
func (f family[M]) check(t *harness.T, member M, j launch.Job) {
	j = f.withOwnKernel(member, j)
	launch.Compare(t, j, launch.Expect(t, j), f.runner(t)(member, j))
}

// linearJob is a job with a 1D range.
func linearJob(items, group int, tensors ...tile.Tensor) launch.Job {
	return launch.Job{Launch: tile.Launch{Global: [3]int{items, 1, 1}, Local: [3]int{group, 1, 1}, Tensors: tensors}}
}

// stored returns the type of a tensor that holds values of t.
func stored(t tile.Type) tile.Type {
	if t == tile.Bool {
		return tile.Uint8
	}
	return t
}

// converted returns v, or a copy of it in another type.
func converted(w *ckw.Writer, v ckw.Tile, t tile.Type) ckw.Tile {
	if v.Type() == t {
		return v
	}
	dst := w.Tile("converted", t, v.Height(), v.Width())
	w.Cast(dst, v, tile.Conversion{})
	return dst
}

// load returns a new tile that is loaded from a tensor.
func load(w *ckw.Writer, from ckw.Tensor, t tile.Type, height, width int, at ckw.At) ckw.Tile {
	v := w.Tile("loaded", stored(t), height, width)
	w.Load(v, from, tile.Sampler{}, at)
	return converted(w, v, t)
}

func store(w *ckw.Writer, to ckw.Tensor, v ckw.Tile, at ckw.At) {
	w.Store(to, converted(w, v, stored(v.Type())), tile.Sampler{}, at)
}

// apply returns the result of an operation in a new tile like its first operand.
func apply(w *ckw.Writer, op tile.Op, operands ...ckw.Tile) ckw.Tile {
	dst := w.Tile(op.String(), operands[0].Type(), operands[0].Height(), operands[0].Width())
	w.Apply(dst, op, operands...)
	return dst
}

// id returns a new variable that holds an id, such as w.GlobalID, in one dimension.
func id(w *ckw.Writer, get func(ckw.Tile, int), dim int) ckw.Tile {
	v := w.Tile("id", tile.Int32, 1, 1)
	get(v, dim)
	return v
}

// forLoop writes a loop "for (i = 0; i < limit; i += by)".
func forLoop(w *ckw.Writer, limit ckw.Tile, by int, body func(i ckw.Tile)) {
	i := apply(w, tile.Assign, w.Int(0))
	w.For(ckw.Loop{Counter: i, Compare: tile.Less, Limit: limit, Step: tile.Add, By: w.Int(by)}, func() { body(i) })
}
