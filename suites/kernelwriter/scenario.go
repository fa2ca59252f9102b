package kernelwriter

import (
	"fmt"
	"math/rand/v2"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file has the kernel that most language tests build on. The kernel writer (package ckw) generates it, and the
// interpreter in package tile computes the expected hashes. A ckw.Tile is a kernel variable: a small matrix whose rows
// are OpenCL vectors. A ckw.Place is a location in memory, and a tile.Form is its C type.

// A hashKernel is a kernel under construction that hashes everything it does. Each work-item starts with a random uint,
// its state, and hashes into it every value it sees and every path it takes. The hash depends on the order and the
// number of values, so a wrong step changes the final state.
type hashKernel struct {
	*ckw.Writer
	size         int      // the number of work-items in a work-group
	local, group ckw.Tile // linear ids
	global       ckw.Tile // group*size + local
	state        ckw.Tile
	in, out      ckw.Tensor // 16 columns for each work-item; column 0 of out takes the state
	shared       ckw.Local  // one uint for each work-item
	rand         *rand.Rand
	launch       *tile.Launch
}

// A scenario is a named body of a hashKernel.
type scenario struct {
	name  string
	write func(hashKernel)
}

func (c scenario) String() string { return c.name }

// hash adds a value to the state.
func (s hashKernel) hash(v ckw.Tile) {
	s.Apply(s.state, tile.Mul, s.state, ckw.Scalar(s.Writer, tile.Uint32, 1000003))
	s.Apply(s.state, tile.Add, s.state, converted(s.Writer, v, tile.Uint32))
}

// mark returns a function that hashes n, which records that a path was taken.
func (s hashKernel) mark(n int) func() { return func() { s.hash(s.Int(n)) } }

// applyInt applies an operation to a tile and a literal.
func (s hashKernel) applyInt(op tile.Op, a ckw.Tile, n int) ckw.Tile {
	return apply(s.Writer, op, a, ckw.Scalar(s.Writer, a.Type(), n))
}

// randomBelow returns a number below limit that differs between work-items.
func (s hashKernel) randomBelow(limit int) ckw.Tile {
	return converted(s.Writer, s.applyInt(tile.Mod, s.applyInt(tile.ShiftRight, s.state, 9), limit), tile.Int32)
}

// save writes the state to the output.
func (s hashKernel) save() { store(s.Writer, s.out, s.state, ckw.At{Y: s.global}) }

// storeRow stores a row to an output tensor of its own.
func (s hashKernel) storeRow(v ckw.Tile) {
	s.launch.Tensors = append(s.launch.Tensors, tiledata.Blank(v.Type(), v.Width(), workGroups*s.size))
	store(s.Writer, s.Buffer("rows", v.Type()), v, ckw.At{Y: s.global})
}

// hashBits hashes every element of a row. Floats are stored to an output tensor of their own instead, because more than
// one result may be acceptable.
func (s hashKernel) hashBits(v ckw.Tile) {
	if v.Type().IsFloat() {
		s.storeRow(v)
		return
	}
	for column := range v.Width() {
		s.hash(v.At(0, column))
		if v.Type().Size() == 8 {
			s.hash(s.applyInt(tile.ShiftRight, v.At(0, column), 32))
		}
	}
}

// uniquePerItem returns a value that differs between work-items, and between the places that ask for it.
func (s hashKernel) uniquePerItem() ckw.Tile {
	return s.applyInt(tile.Mul, converted(s.Writer, s.global, tile.Uint32), s.rand.IntN(1<<30))
}

// opaqueZero is a zero that the compiler cannot know: the offset of the input tensor, which is a kernel argument.
func (s hashKernel) opaqueZero() ckw.Tile { return s.in.Component(tile.Offset) }

// randomArg declares a kernel argument that is filled with random values.
func (s hashKernel) randomArg(space tile.Space, f tile.Form) ckw.Place {
	place, data := tiledata.Pass(s.Writer, s.rand, space, f)
	s.launch.Tensors = append(s.launch.Tensors, data)
	return place
}

func (s hashKernel) read(from ckw.Place, f tile.Form) ckw.Tile {
	v := s.Tile("read", f.Type, 1, f.Width)
	s.Read(v, from)
	return v
}

// randomPerItem returns a random row that differs between work-items.
func (s hashKernel) randomPerItem(f tile.Form) ckw.Tile {
	rows := tile.Vector(f.Type, f.Width).Array(workGroups * s.size)
	return s.read(s.randomArg(tile.GlobalSpace, rows).Index(s.global), f)
}

func (s hashKernel) pointer(space tile.Space, f tile.Form, to ckw.Place) ckw.Place {
	p := s.Pointer("p", space, f)
	s.Point(p, to)
	return p
}

const workGroups = 3

// items is the number of work-items in a whole launch.
func (g group) items() int { return workGroups * g[0] * g[1] * g[2] }

// check runs the scenario on the device, and compares its outputs with the interpreter's.
func (c scenario) check(t *harness.T, local group, build harness.BuildMode) {
	launch.Check(t, c.job(t.Random(64*local.items()), t.Rand(), local), build)
}

// sharedJob is job for a member of a [bundle]. Its kernel depends only on the run's seed. input may be nil if only the
// kernel is wanted.
func (c scenario) sharedJob(t *harness.T, input []byte, local group) launch.Job {
	return c.job(input, rand.New(rand.NewPCG(t.Settings().Seed, 0)), local)
}

// job returns the scenario's kernel with a launch of it. input must have 64 bytes for each work-item.
func (c scenario) job(input []byte, r *rand.Rand, local group) launch.Job {
	w, items := ckw.New(c.name), local.items()
	s := hashKernel{Writer: w, size: items / workGroups}
	s.in, s.out = w.Buffer("in", tile.Uint32), w.Buffer("out", tile.Uint32)
	in := tile.Tensor{Dims: [5]int{16, items, 1, 1, 1}, Strides: [5]int{4, 64}, Data: input}
	s.rand, s.launch = r, &tile.Launch{
		Global:  [3]int{workGroups * local[0], local[1], local[2]},
		Local:   local,
		Tensors: []tile.Tensor{in, tiledata.Blank(tile.Uint32, 16, items)},
	}
	s.local, s.group, s.shared = id(w, w.LocalID, 2), id(w, w.GroupID, 0), w.Local("shared", tile.Uint32, s.size, 1)
	for _, d := range []int{1, 0} {
		s.local = apply(w, tile.Add, s.applyInt(tile.Mul, s.local, local[d]), id(w, w.LocalID, d))
	}
	s.global = apply(w, tile.Add, s.applyInt(tile.Mul, s.group, s.size), s.local)
	s.state = load(w, s.in, tile.Uint32, 1, 1, ckw.At{Y: s.global})
	c.write(s)
	s.save()
	return launch.Job{Program: harness.Must(w.Program()), Launch: *s.launch}
}

// group is a work-group's shape.
type group [3]int

func (g group) String() string { return fmt.Sprintf("%dx%dx%d", g[0], g[1], g[2]) }

type scenarioCase struct {
	scenario  scenario
	group     group
	build     harness.BuildMode
	onlyWarns bool // a failure is only a warning
}

func scenarioCases(scenarios []scenario, builds []harness.BuildMode, groups ...group) harness.Params[scenarioCase] {
	return harness.Combine(func(s *scenarioCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &s.scenario, scenarios...),
			harness.Vary("group", &s.group, groups...),
			harness.Vary("build", &s.build, builds...),
		}
	})
}

func (s scenarioCase) program() string {
	return fmt.Sprint("kernelwriter ", s.scenario, s.group, s.build)
}

func (s scenarioCase) itself() scenarioCase { return s }

// inUnevenGroup gives the scenario with a work-group size that is no multiple of a SIMD width.
func (c scenario) inUnevenGroup(build harness.BuildMode) scenarioCase {
	return scenarioCase{scenario: c, group: unevenGroup, build: build}
}

// unevenGroup fills the SIMD lanes of a driver that vectorises across work-items, and leaves a remainder.
var unevenGroup = group{19, 1, 1}

// optimisedAndNot are the builds that differ in what a compiler does.
var optimisedAndNot = []harness.BuildMode{harness.Optimised, harness.Unoptimised}

// ownProgram is a harness.Test.Program that gives each case a build of its own. The program's name decides which cases
// --fraction selects, so it must be stable: do not rename P, and keep functions and pointers, whose addresses vary, out
// of it.
func ownProgram[P any](p P) string { return fmt.Sprintf("kernelwriter %T %v", p, p) }
