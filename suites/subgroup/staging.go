package subgroup

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// localBlock is the route Block with block writes to local memory as well.
const localBlock subgroups.Route = "local_block"

// stage is one way for sub-groups to copy the tiles of two matrices to local memory.
type stage struct {
	route  subgroups.Route
	typ    staging.Type
	vnni   int
	tiling tiling
}

var (
	stageRoutes = []subgroups.Route{subgroups.Indexed, subgroups.Block, localBlock, subgroups.Warp, subgroups.Emulated}
	stageTypes  = []staging.Type{staging.Int8, staging.Half, staging.BFloat16, staging.Float}

	// stageAxes leave out the route, which the SYCL tests do not choose.
	stageAxes = []harness.Axis[stage]{
		harness.Over("type", func(s *stage) *staging.Type { return &s.typ }, stageTypes...),
		harness.Over("vnni", func(s *stage) *int { return &s.vnni }, 1, 2, 4),
		harness.Over("shape", func(s *stage) *tiling { return &s.tiling }, tilings()...),
	}
)

func stagingTests() harness.Suite {
	route := harness.Over("route", func(s *stage) *subgroups.Route { return &s.route }, stageRoutes...)
	every := harness.Cross(slices.Concat([]harness.Axis[stage]{route}, stageAxes)...).Where(stage.defined)
	return harness.Suite{
		stagingTest("tiles", every.QuickAmong(stage.quick), stageTiles),
		stagingTest("product", every.Where(stage.worthAProduct).QuickAmong(stage.quickProduct), multiplyTiles),
	}
}

func stagingTest(name string, params harness.Params[stage], run func(*harness.T, stage)) harness.Test[stage] {
	return harness.Test[stage]{
		Name:    "subgroup/staging/" + name,
		Rule:    barrierRule,
		Params:  params,
		Needs:   func(s stage) []harness.Need { return s.config().Needs() },
		Program: func(s stage) string { return fmt.Sprint(name, s.route, s.tiling.lanes, s.config().Options()) },
		Run:     run,
	}
}

func stageTiles(t *harness.T, s stage) {
	k := s.config().Dump(t)
	m := s.matrices(t)
	room := m.blankTiles()
	out := t.Buffer(room)
	harness.Do(k.Launch(out, t.Buffer(m.a), t.Buffer(m.b), m.cut, steps, 1))
	m.checkTiles(t, t.Read(out, len(room)))
}

func multiplyTiles(t *harness.T, s stage) {
	k := s.config().Multiply(t)
	m := s.matrices(t)
	want := m.exact(t)
	cut := m.cut
	cut.K = steps
	out := t.Buffer(make([]byte, len(want)))
	harness.Do(k.Launch(out, t.Buffer(m.a), t.Buffer(m.b), cut, 1, 1))
	m.checkProduct(t, t.Read(out, len(want)), want)
}

func (s stage) shape() lanes.Staging { return s.tiling.shape(s.vnni) }

func (s stage) byBlocks() bool { return s.route == subgroups.Block || s.route == localBlock }

func (s stage) config() staging.Config {
	c := staging.Config{Shape: s.shape(), Type: s.typ, Route: s.route}
	if s.route == localBlock {
		c.Route, c.LocalBlock = subgroups.Block, true
	}
	return c
}

func (s stage) defined() bool {
	shape := s.shape()
	switch {
	case s.vnni != 1 && s.vnni*s.typ.Size() != 4: // packing fills a word
		return false
	case shape.Groups*shape.Lanes > 1024:
		return false
	case s.route == subgroups.Warp:
		return shape.Lanes == int(subgroups.WarpSize)
	case s.route == localBlock:
		return shape.K*s.typ.Size()%16 == 0 // each row of A's tile is aligned
	}
	return true
}

// quick picks one program of each route, and local sizes that it shares among its shapes.
func (s stage) quick() bool {
	shape := s.shape()
	switch s.route {
	case subgroups.Indexed:
		return s.typ == staging.Float && shape.Lanes == 8 && shape.Groups == 16
	case subgroups.Block:
		return s.typ == staging.BFloat16 && shape.Lanes == 16 && shape.Groups == 32
	case localBlock:
		return s.typ == staging.BFloat16 && shape.Lanes == 16
	case subgroups.Warp:
		return s.typ == staging.Int8
	default:
		return s.typ == staging.Int8 && shape.Lanes == 4 && shape.Groups == 8
	}
}

func (s stage) quickProduct() bool { return s.quick() && !s.byBlocks() }

func (s stage) worthAProduct() bool {
	shape := s.shape()
	switch {
	case s.byBlocks(): // these differ from the others only in the staging
		return shape.Lanes == 16
	case s.route == subgroups.Emulated: // a simulator runs it, and would take minutes over a large product
		return shape.M*shape.N*shape.K <= 1<<16 && shape.Lanes <= 8
	}
	return true
}
