package subgroup

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// This file tests kernels that stage matrices: their sub-groups copy a tile (a rectangle) of A and one of B to local
// memory, as a matrix multiplication does. The output is either the tiles or their product, and is compared with the
// host's. A route is the way that the lanes (work-items) of a sub-group move their elements.

// localBlock is the route Block with block writes to local memory as well.
const localBlock subgroups.Route = "local_block"

// stagingCase is one way for sub-groups to copy the tiles of two matrices to local memory.
type stagingCase struct {
	job    staging.Job
	route  subgroups.Route
	typ    staging.Type
	vnni   int    // how many rows of matrix B are interleaved, so that their elements fill a 32-bit word
	tiling tiling // the size of the tiles, and how the lanes share them
}

var (
	stageRoutes = []subgroups.Route{subgroups.Indexed, subgroups.Block, localBlock, subgroups.Warp, subgroups.Emulated}
	stageTypes  = []staging.Type{staging.Int8, staging.Half, staging.BFloat16, staging.Float}
)

// varyTiles leaves out the route, which some tests do not choose.
func (s *stagingCase) varyTiles() harness.Fields {
	return harness.Fields{
		harness.Vary("type", &s.typ, stageTypes...),
		harness.Vary("vnni", &s.vnni, 1, 2, 4),
		harness.Vary("shape", &s.tiling, tilings()...),
	}
}

func stagingTests() harness.Suite {
	every := harness.Combine(func(s *stagingCase) harness.Fields {
		return append(harness.Fields{harness.Vary("route", &s.route, stageRoutes...)}, s.varyTiles()...)
	}).Where(stagingCase.defined)
	tileCases := every.QuickAmong(stagingCase.quick).QuickAlso(stagingCase.alsoQuick)
	productCases := every.Where(stagingCase.hasProductCase).
		QuickAmong(stagingCase.quickProduct).QuickAlso(stagingCase.alsoQuickProduct)
	onTensorCores := harness.Combine((*stagingCase).varyTiles).
		Derive(func(s *stagingCase) { s.route = subgroups.Warp }).
		Where(func(s stagingCase) bool { return s.defined() && s.typ != staging.Float })
	return harness.Suite{
		stagingTest("tiles", staging.Dump, barrierRule, tileCases),
		stagingTest("product", staging.Multiply, barrierRule, productCases),
		stagingTest("tensor_cores", staging.TensorCores, harness.Rule{Document: "PTX ISA", Section: "mma"},
			onTensorCores),
	}
}

func stagingTest(
	name string, job staging.Job, rule harness.Rule, params harness.Params[stagingCase],
) harness.Test[stagingCase] {
	return harness.Test[stagingCase]{
		Name:    "subgroup/staging/" + name,
		Rule:    rule,
		Params:  params.Derive(func(s *stagingCase) { s.job = job }),
		Needs:   func(s stagingCase) []harness.Need { return s.config().Needs() },
		Program: func(s stagingCase) string { return s.config().Program() },
		Run:     func(t *harness.T, s stagingCase) { s.run(t) },
	}
}

// build builds the kernel. If the device chooses the sub-group size, it looks for a shape of the tiles that suits that
// size.
func (s stagingCase) build(t *harness.T) staging.Kernel {
	if !s.tiling.ownSize() {
		return s.config().Build(t)
	}
	unaligned := func(shape lanes.Staging) bool { return !s.aligned(shape) }
	return s.config().Fit(t, slices.DeleteFunc(s.tiling.choices(s.vnni), unaligned))
}

func (s stagingCase) run(t *harness.T) {
	k := s.build(t)
	fits := k.Fits()
	maxGroupSize := min(t.Device().Int(cl.DeviceMaxWorkGroupSize), t.Device().Sizes(cl.DeviceMaxWorkItemSizes)[0])
	if k.Local()[0] > maxGroupSize {
		k.Skip(t)
	}

	m := newMatrices(t, k.Shape, s.typ)
	size, cut, across := len(m.blankTiles()), m.cut, steps
	check := func(seen []byte) { m.checkTiles(t, seen) }
	if s.job != staging.Dump {
		want := m.fillWithIntegers(t)
		size, cut.K, across = len(want), steps, 1
		check = func(seen []byte) { m.checkProduct(t, seen, want) }
	}
	out := t.Buffer(make([]byte, size))
	err := k.Launch(out, t.Buffer(m.a), t.Buffer(m.b), cut, across, 1)
	if fits {
		harness.Do(err)
		check(t.Read(out, size))
		return
	}

	// A driver that accepts a work-group above the kernel's limit already fails subgroup/layout/group_limit. The result
	// of such a launch is undefined, so a wrong one is only a warning.
	if err != nil {
		k.Skip(t)
	}
	t.Advise(func() {
		seen := make([]byte, size)
		if t.Code("an accepted launch above the kernel's limit fails later", "", out.Read(0, seen), cl.Success) {
			check(seen)
		} else {
			t.Spoil() // the next case gets a new process
		}
	})
}

func (s stagingCase) shape() lanes.Staging { return s.tiling.shape(s.vnni) }

func (s stagingCase) byBlocks() bool { return s.route == subgroups.Block || s.route == localBlock }

func (s stagingCase) config() staging.Config {
	c := staging.Config{Job: s.job, Shape: s.shape(), Type: s.typ, Route: s.route, OwnSize: s.tiling.ownSize()}
	if s.route == localBlock {
		c.Route, c.LocalBlock = subgroups.Block, true
	}
	return c
}

func (s stagingCase) defined() bool {
	shape := s.shape()
	switch {
	case s.vnni != 1 && s.vnni*s.typ.Size() != 4: // packing fills a word
		return false
	case shape.Groups*shape.Lanes > 1024:
		return false
	case s.route == subgroups.Warp:
		return shape.Lanes == int(subgroups.WarpSize)
	case s.tiling.ownSize():
		return s.route != subgroups.Emulated
	}
	return s.tiling.items == 0 && s.aligned(shape)
}

// aligned reports whether each row of A's tile is aligned for a block write, if there is one.
func (s stagingCase) aligned(shape lanes.Staging) bool {
	return s.route != localBlock || shape.K*s.typ.Size()%16 == 0
}

// packed reports whether the interleaved elements of B fill a 32-bit word.
func (s stagingCase) packed() bool { return s.vnni*s.typ.Size() == 4 }

// alsoQuick adds to the quick profile every number of elements per lane and every element width, at the sub-group size
// that the device chooses and within NVIDIA's work-group limit. Half and bfloat16 share a program.
func (s stagingCase) alsoQuick() bool {
	if s.route == localBlock && s.typ.Size() != 2 || !s.packed() {
		return false
	}
	return (s.tiling.ownSize() || s.tiling.items != 0) && s.tiling.perA*s.tiling.perB != 32
}

// alsoQuickProduct takes one type, because the other products add only arithmetic that kernelwriter checks.
func (s stagingCase) alsoQuickProduct() bool {
	return s.alsoQuick() && !s.byBlocks() && s.typ == staging.Int8
}

// quick selects one program for a route, and shapes that share their local sizes.
func (s stagingCase) quick() bool {
	shape := s.shape()
	switch s.route {
	case subgroups.Indexed, localBlock: // these have the cases of alsoQuick
		return false
	case subgroups.Block:
		return s.typ == staging.BFloat16 && shape.Lanes == 16 && shape.Groups == 32
	case subgroups.Warp:
		return s.typ == staging.Int8
	default:
		return s.typ == staging.Int8 && shape.Lanes == 4 && shape.Groups == 8
	}
}

func (s stagingCase) quickProduct() bool { return s.quick() && !s.byBlocks() }

// hasProductCase selects the cases that also multiply the tiles.
func (s stagingCase) hasProductCase() bool {
	shape := s.shape()
	switch {
	case s.byBlocks(): // these differ from the others only in the staging
		return shape.Lanes == 16
	case s.route == subgroups.Emulated: // this route runs on simulators, which would take minutes for a large product
		return shape.M*shape.N*shape.K <= 1<<16 && shape.Lanes <= 8
	}
	return true
}
