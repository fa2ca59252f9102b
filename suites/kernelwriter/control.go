package kernelwriter

import (
	"fmt"
	"math/bits"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

var comparisons = []tile.Op{tile.Equal, tile.NotEqual, tile.Less, tile.LessEqual, tile.Greater, tile.GreaterEqual}

// branch takes each comparison of edge values as the condition of an if, an else-if and an else.
var branch = harness.Test[tile.Type]{
	Name: "kernelwriter/control/branch",
	Rule: harness.OpenCLC("Relational Operators; Equality Operators"),
	Params: quickOnly(
		harness.Each("type", tile.Types()[1:]...),
		func(t tile.Type) bool { return t == tile.Float || t == tile.Uint32 },
	),
	Needs: func(t tile.Type) []harness.Need { return launch.Needs(t) },
	Run: func(t *harness.T, typ tile.Type) {
		w := ckw.New("branch")
		left, right, out := w.Buffer("a", typ), w.Buffer("b", typ), w.Buffer("arm", tile.Int32)
		x := id(w, w.GlobalID, 0)
		a, b := load(w, left, typ, 1, 1, ckw.At{X: x}), load(w, right, typ, 1, 1, ckw.At{X: x})
		for y, compare := range comparisons {
			arm := func(n int) func() { return func() { store(w, out, w.Int(n), ckw.At{X: x, Y: w.Int(y)}) } }
			w.If(a, compare, b, arm(1)).ElseIf(b, compare, a, arm(2)).Else(arm(3))
		}
		d := operation{op: tile.Equal, typ: typ}.domain(launch.Model(t.Device()))
		tuples := d.edges(t.Rand(), samples)
		job := line(samples, 16, tensorOf(typ, column(tuples, 0), samples), tensorOf(typ, column(tuples, 1), samples),
			tiledata.Blank(tile.Int32, samples, len(comparisons)))
		job.Program = harness.Must(w.Program())
		job.Explain = func(_, i int) string {
			d.Op = comparisons[i/samples]
			return "the arm taken for " + d.describe(tuples[i%samples])
		}
		launch.Check(t, job, t.Settings().Build)
	},
}

// scene is a kernel being written in which each work-item starts from a random uint
// and mixes into it whatever it sees. Mixing is sensitive to order and to count.
type scene struct {
	*ckw.Writer
	size         int      // of a work-group
	local, group ckw.Tile // linear ids
	global       ckw.Tile // the group's ids come one after another
	state        ckw.Tile
	in, out      ckw.Tensor // 16 columns for each work-item; column 0 of out takes the state
	shared       ckw.Local  // one uint for each work-item
}

// scenario is one named way to fill a scene.
type scenario struct {
	name  string
	write func(scene)
}

func (c scenario) String() string { return c.name }

func (s scene) mix(v ckw.Tile) {
	s.Apply(s.state, tile.Mul, s.state, ckw.Scalar(s.Writer, tile.Uint32, 1000003))
	s.Apply(s.state, tile.Add, s.state, converted(s.Writer, v, tile.Uint32))
}

func (s scene) mark(n int) func() { return func() { s.mix(s.Int(n)) } }

func (s scene) do(op tile.Op, a ckw.Tile, n int) ckw.Tile {
	return apply(s.Writer, op, a, ckw.Scalar(s.Writer, a.Type(), n))
}

// own returns a number below limit that differs between work-items.
func (s scene) own(limit int) ckw.Tile {
	return converted(s.Writer, s.do(tile.Mod, s.do(tile.ShiftRight, s.state, 9), limit), tile.Int32)
}

func (s scene) save() { store(s.Writer, s.out, s.state, ckw.At{Y: s.global}) }

const sceneGroups = 3

func (c scenario) job(t *harness.T, local [3]int) launch.Job {
	w := ckw.New(c.name)
	s := scene{Writer: w, size: local[0] * local[1] * local[2], in: w.Buffer("in", tile.Uint32), out: w.Buffer("out", tile.Uint32)}
	s.local, s.group, s.shared = id(w, w.LocalID, 2), id(w, w.GroupID, 0), w.Local("shared", tile.Uint32, s.size, 1)
	for _, d := range []int{1, 0} {
		s.local = apply(w, tile.Add, s.do(tile.Mul, s.local, local[d]), id(w, w.LocalID, d))
	}
	s.global = apply(w, tile.Add, s.do(tile.Mul, s.group, s.size), s.local)
	s.state = load(w, s.in, tile.Uint32, 1, 1, ckw.At{Y: s.global})
	c.write(s)
	s.save()
	items := sceneGroups * s.size
	in := tile.Tensor{Dims: [5]int{16, items, 1, 1, 1}, Strides: [5]int{4, 64}, Data: t.Random(64 * items)}
	return launch.Job{Program: harness.Must(w.Program()), Launch: tile.Launch{
		Global:  [3]int{sceneGroups * local[0], local[1], local[2]},
		Local:   local,
		Tensors: []tile.Tensor{in, tiledata.Blank(tile.Uint32, 16, items)},
	}}
}

var flows = []scenario{
	{"ids", func(s scene) {
		for d := range 3 {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.LocalID, s.GroupID} {
				s.mix(id(s.Writer, get, d))
			}
		}
	}},
	{"loops", func(s scene) {
		count(s.Writer, s.own(7), 2, func(i ckw.Tile) {
			down := apply(s.Writer, tile.Assign, i)
			s.For(ckw.Loop{Counter: down, Compare: tile.GreaterEqual, Limit: s.Int(0), Step: tile.Sub, By: s.Int(1)}, func() {
				s.If(s.own(3), tile.Equal, down, s.mark(1)).Else(func() { s.mix(down) })
			})
			s.mix(down)
		})
	}},
	{"counters", func(s scene) {
		for _, t := range []tile.Type{tile.Uint8, tile.Int16, tile.Uint32, tile.Float} {
			i, other := converted(s.Writer, s.own(5), t), apply(s.Writer, tile.Assign, s.Int(0))
			three := ckw.Scalar(s.Writer, t, 3)
			s.For(ckw.Loop{Counter: i, Compare: tile.LessEqual, Limit: ckw.Scalar(s.Writer, t, 12), Step: tile.Add, By: three}, func() { s.mix(i) })
			// The head updates one variable while the body moves the counter.
			s.For(ckw.Loop{Counter: i, Compare: tile.Greater, Limit: three, Update: other, Step: tile.Sub, By: s.Int(7)}, func() {
				s.Apply(i, tile.Sub, i, three)
			})
			s.mix(other)
		}
		wrapping := converted(s.Writer, s.do(tile.Add, s.own(4), 250), tile.Uint8)
		one := ckw.Scalar(s.Writer, tile.Uint8, 1)
		s.For(ckw.Loop{Counter: wrapping, Compare: tile.NotEqual, Limit: one, Step: tile.Add, By: one}, func() { s.mix(wrapping) })
	}},
	{"return", func(s scene) {
		s.If(s.own(5), tile.Equal, s.Int(0), s.Return)
		count(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.mix(i)
			s.save()
			s.If(s.own(4), tile.Equal, i, s.Return)
		})
		s.mark(9)()
	}},
	{"views", func(s scene) {
		both := s.Tile("both", tile.Uint32, 2, 16)
		s.Assign(both, load(s.Writer, s.in, tile.Uint32, 1, 16, ckw.At{Y: s.global}))
		for _, width := range tile.Widths() {
			for column := 0; column+width <= 16; column++ {
				into, from := both.View(column%2, column, 1, width), both.View(0, (3*column+1)%(17-width), 2, width)
				s.Apply(into, tile.Add, from.Row(1), s.do(tile.Mul, from.Row(0), 3))
			}
		}
		store(s.Writer, s.out, apply(s.Writer, tile.Xor, both.Row(0), both.Row(1)), ckw.At{Y: s.global})
		s.mix(both.At(1, 0))
	}},
	{"raw", func(s scene) {
		s.Comment("text that must stay a comment: */ #error \\\n??/")
		s.Raw("$0 = rotate($1, $2) + popcount($1);", func(v []tile.Value) tile.Value {
			return tile.Value{Int: uint64(bits.RotateLeft32(uint32(v[0].Int), int(v[1].Int%32))) + uint64(bits.OnesCount64(v[0].Int))}
		}, s.state, s.state, converted(s.Writer, s.local, tile.Uint32))
	}},
}

// group is a work-group's shape.
type group [3]int

func (g group) String() string { return fmt.Sprintf("%dx%dx%d", g[0], g[1], g[2]) }

type staging struct {
	scenario scenario
	group    group
	build    harness.BuildMode
}

func stagings(scenarios []scenario, builds []harness.BuildMode, groups ...group) harness.Params[staging] {
	return harness.Cross(
		harness.Over("", func(s *staging) *scenario { return &s.scenario }, scenarios...),
		harness.Over("group", func(s *staging) *group { return &s.group }, groups...),
		harness.Over("build", func(s *staging) *harness.BuildMode { return &s.build }, builds...),
	)
}

func (s staging) program() string { return fmt.Sprint("kernelwriter ", s.scenario, s.group, s.build) }

func (s staging) run(t *harness.T) { launch.Check(t, s.scenario.job(t, s.group), s.build) }

var flow = harness.Test[staging]{
	Name: "kernelwriter/control/flow",
	Rule: harness.OpenCLC("The OpenCL C Programming Language (statements of C99); Work-Item Functions; Vector Components"),
	Params: quickOnly(
		stagings(flows, []harness.BuildMode{harness.Optimised, harness.Unoptimised}, group{1, 1, 1}, group{37, 1, 1}, group{4, 3, 2}),
		func(s staging) bool { return s.group[2] > 1 && s.build == harness.Optimised },
	),
	Program: staging.program,
	Run:     func(t *harness.T, s staging) { s.run(t) },
}
