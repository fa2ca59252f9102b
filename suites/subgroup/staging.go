package subgroup

import (
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// tiling names a staging shape: one of upstream DPC++'s joint_matrix tests, or the smallest with some counts a lane.
type tiling struct{ lanes, groups, perA, perB int }

func (l tiling) upstream() bool { return l.groups != 0 }

func (l tiling) String() string {
	if l.upstream() {
		return fmt.Sprintf("s%d_upstream%d", l.lanes, l.groups)
	}
	return fmt.Sprintf("s%d_a%d_b%d", l.lanes, l.perA, l.perB)
}

func (l tiling) shape(vnni int) lanes.Staging {
	if l.upstream() {
		return lanes.Staging{M: 256, N: 256, K: 32, Groups: l.groups, Lanes: l.lanes, VNNI: vnni}
	}
	k := l.perA * l.lanes
	groups := k / vnni // one for each packed row of B
	if groups*l.lanes <= 64 {
		groups *= 2
	}
	return lanes.Staging{M: 2 * groups, N: l.perB * groups / l.perA, K: k, Groups: groups, Lanes: l.lanes, VNNI: vnni}
}

var tilings = func() []tiling {
	all := []tiling{{lanes: 16, groups: 32}, {lanes: 32, groups: 32}, {lanes: 8, groups: 64}, {lanes: 16, groups: 64}}
	for _, size := range []int{4, 8, 16, 32} {
		for _, perA := range []int{1, 2, 4} {
			all = append(all, tiling{size, 0, perA, 8}, tiling{size, 0, perA, 16})
		}
	}
	return all
}()

// localBlock is the route Block with block writes to local memory as well.
const localBlock subgroups.Route = "local_block"

type stage struct {
	route  subgroups.Route
	typ    staging.Type
	vnni   int
	tiling tiling
}

var stageAxes = []harness.Axis[stage]{
	harness.Over("type", func(s *stage) *staging.Type { return &s.typ }, staging.Int8, staging.Half, staging.BFloat16, staging.Float),
	harness.Over("vnni", func(s *stage) *int { return &s.vnni }, 1, 2, 4),
	harness.Over("shape", func(s *stage) *tiling { return &s.tiling }, tilings...),
}

func (s stage) config() staging.Config {
	c := staging.Config{Shape: s.tiling.shape(s.vnni), Type: s.typ, Route: s.route}
	if s.route == localBlock {
		c.Route, c.LocalBlock = subgroups.Block, true
	}
	return c
}

func (s stage) defined() bool {
	shape := s.tiling.shape(s.vnni)
	return (s.vnni == 1 || s.vnni*s.typ.Size() == 4) && shape.Groups*shape.Lanes <= 1024 &&
		(s.route != subgroups.Warp || shape.Lanes == int(subgroups.WarpSize)) &&
		(s.route != localBlock || shape.K*s.typ.Size()%16 == 0) // each row of A's tile is aligned
}

// quick picks one program of each route, and local sizes that it shares among its shapes.
func (s stage) quick() bool {
	shape := s.tiling.shape(s.vnni)
	switch s.route {
	case subgroups.Warp:
		return s.typ == staging.Int8
	case subgroups.Emulated:
		return s.typ == staging.Int8 && shape.Lanes == 4 && shape.Groups == 8
	case subgroups.Indexed:
		return s.typ == staging.Float && shape.Lanes == 8 && shape.Groups == 16
	}
	return s.typ == staging.BFloat16 && shape.Lanes == 16 && (shape.Groups == 32 || s.route == localBlock)
}

func stagingTests() harness.Suite {
	routes := harness.Over("route", func(s *stage) *subgroups.Route { return &s.route }, subgroups.Indexed, subgroups.Block, localBlock, subgroups.Warp, subgroups.Emulated)
	params := harness.Cross(append([]harness.Axis[stage]{routes}, stageAxes...)...).Where(stage.defined).QuickAmong(stage.quick)
	test := func(name string, params harness.Params[stage], run func(*harness.T, stage)) harness.Test[stage] {
		return harness.Test[stage]{
			Name: "subgroup/staging/" + name, Rule: harness.OpenCLC("Synchronization Functions"), Params: params, Run: run,
			Needs:   func(s stage) []harness.Need { return s.config().Needs() },
			Program: func(s stage) string { return fmt.Sprint(name, s.route, s.tiling.lanes, s.config().Options()) },
		}
	}
	// The emulated route is what a simulator runs, which would take minutes over a large product. The block routes
	// differ from the others only in the staging.
	affordable := func(s stage) bool {
		shape := s.tiling.shape(s.vnni)
		if s.route == subgroups.Block || s.route == localBlock {
			return shape.Lanes == 16
		}
		return s.route != subgroups.Emulated || shape.M*shape.N*shape.K <= 1<<16 && shape.Lanes <= 8
	}
	return harness.Suite{
		test("tiles", params, func(t *harness.T, s stage) {
			k, m := s.config().Dump(t), s.matrices(t)
			out := t.Buffer(m.blankTiles())
			harness.Do(k.Launch(out, t.Buffer(m.a), t.Buffer(m.b), m.cut, steps, 1))
			m.checkTiles(t, t.Read(out, len(m.blankTiles())))
		}),
		test("product", params.Where(affordable).QuickAmong(func(s stage) bool { return s.quick() && s.route != subgroups.Block && s.route != localBlock }), func(t *harness.T, s stage) {
			k, m := s.config().Multiply(t), s.matrices(t)
			want, cut := m.exact(t), m.cut
			cut.K = steps
			out := t.Buffer(make([]byte, len(want)))
			harness.Do(k.Launch(out, t.Buffer(m.a), t.Buffer(m.b), cut, 1, 1))
			m.checkProduct(t, t.Read(out, len(want)), want)
		}),
	}
}

// steps is the number of tiles along K.
const steps = 2

// matrices are larger than the tiles that are cut from them, and their rows are no multiple of a tile's.
type matrices struct {
	shape lanes.Staging
	typ   staging.Type
	cut   lanes.Cut
	a, b  []byte
}

func (s stage) matrices(t *harness.T) matrices {
	shape := s.tiling.shape(s.vnni)
	cut := lanes.Cut{M: 1, N: 2, ColumnsA: steps*shape.K + 20, ColumnsB: 3*shape.N + 12}
	e := element{[]harness.Scalar{harness.Uint8, harness.Half, harness.Half, harness.Float}[s.typ], 1}
	return matrices{shape, s.typ, cut, e.random(t, 2*shape.M*cut.ColumnsA*e.size()), e.random(t, steps*shape.K*cut.ColumnsB*e.size())}
}

func (m matrices) blankTiles() []byte { return make([]byte, steps*m.shape.Len()*m.typ.Size()) }

func (m matrices) checkTiles(t *harness.T, seen []byte) {
	size, want := m.typ.Size(), m.blankTiles()
	source := func(i int) (name string, matrix []byte, index int) {
		cut := m.cut
		cut.K = i / m.shape.Len()
		inA, index, _ := m.shape.Source(cut, i%m.shape.Len())
		if inA {
			return "A", m.a, index
		}
		return "B", m.b, index
	}
	for i := range len(want) / size {
		_, matrix, index := source(i)
		copy(want[i*size:][:size], matrix[index*size:])
	}
	t.Equal("wrong element in a staged tile", m.typ.Bits(), seen, want, func(i int) string {
		name, _, index := source(i)
		return fmt.Sprintf("element %d of local memory in step %d, from element %d of %s\n%+v", i%m.shape.Len(), i/m.shape.Len(), index, name, m.shape)
	})
}

// exact fills the matrices with integers of 8 bits, and gives their product. No sum reaches 2^24, so a float holds it
// exactly in any order of adding.
func (m *matrices) exact(t *harness.T) []byte {
	a, b := cl.View[int8](t.Random(len(m.a)/m.typ.Size())), cl.View[int8](t.Random(len(m.b)/m.typ.Size()))
	m.a, m.b = m.typ.Encode(a), m.typ.Encode(b)
	product := m.shape.Product(m.cut, steps, a, b)
	for i := 0; m.typ.Sum() == harness.Float && i < len(product); i++ {
		product[i] = int32(math.Float32bits(float32(product[i])))
	}
	return cl.Bytes(product)
}

func (m matrices) checkProduct(t *harness.T, seen, want []byte) {
	t.Equal("wrong product of staged tiles", m.typ.Sum(), seen, want, func(i int) string {
		return fmt.Sprintf("row %d, column %d\n%+v", i/m.shape.N, i%m.shape.N, m.shape)
	})
}
