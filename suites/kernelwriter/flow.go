package kernelwriter

import (
	"math/bits"

	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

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
	{"while_and_do", func(s scene) {
		left := s.own(5)
		s.While(left, tile.Greater, s.Int(0), func() {
			s.Apply(left, tile.Sub, left, s.Int(1))
			again := s.own(3)
			s.Do(func() { s.mix(again); s.Apply(again, tile.Sub, again, s.Int(1)) }, again, tile.Greater, s.Int(0))
		})
	}},
	{"break_and_continue", func(s scene) {
		count(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.If(s.own(4), tile.Equal, i, s.Continue)
			left := s.own(6)
			s.Do(func() {
				s.Apply(left, tile.Sub, left, s.Int(1))
				s.If(left, tile.Equal, i, s.Continue)
				s.mix(left)
				s.If(s.own(5), tile.Equal, s.Int(0), s.Break)
			}, left, tile.Greater, s.Int(0))
			s.If(s.own(7), tile.Equal, s.Int(0), s.Break)
			s.mix(i)
		})
	}},
	{"switch", func(s scene) {
		count(s.Writer, s.Int(3), 1, func(i ckw.Tile) {
			s.Switch(s.own(7),
				ckw.Case{Label: s.Int(0), Body: s.mark(1)},
				ckw.Case{Label: s.Int(5), Body: func() { s.mark(2)(); s.Break() }},
				ckw.Case{Label: s.Int(4), Body: s.mark(5)},
				ckw.Case{Body: s.mark(3)},
				ckw.Case{Label: s.Int(2), Body: func() { s.mark(4)(); s.Continue() }},
				ckw.Case{Label: s.Int(3), Body: func() {
					s.Switch(i, ckw.Case{Label: s.Int(1), Body: s.Break}, ckw.Case{Label: s.Int(2), Body: s.Return})
				}},
			)
			s.save()
		})
	}},
	{"goto", func(s scene) {
		out, inside := s.Label(), s.Label()
		count(s.Writer, s.Int(3), 1, func(ckw.Tile) {
			count(s.Writer, s.own(3), 1, func(j ckw.Tile) {
				s.mix(j)
				s.If(s.own(6), tile.Equal, j, out.Goto)
			})
		})
		s.If(s.own(3), tile.Equal, s.Int(0), inside.Goto)
		s.mark(1)()
		out.Here()
		s.If(s.own(2), tile.Equal, s.Int(0), func() { s.mark(2)(); inside.Here(); s.mark(3)() })
	}},
	{"offset", func(s scene) {
		s.Offset([3]int{1000, 7, 65536})
		for d := range 3 {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.GlobalOffset, s.GroupID} {
				s.mix(id(s.Writer, get, d))
			}
		}
	}},
	{"raw", func(s scene) {
		s.Comment("text that must stay a comment: */ #error \\\n??/")
		s.Raw("$0 = rotate($1, $2) + popcount($1);", func(v []tile.Value) tile.Value {
			return tile.Value{Int: uint64(bits.RotateLeft32(uint32(v[0].Int), int(v[1].Int%32))) + uint64(bits.OnesCount64(v[0].Int))}
		}, s.state, s.state, converted(s.Writer, s.local, tile.Uint32))
	}},
}

var flow = harness.Test[staging]{
	Name: "kernelwriter/control/flow",
	Rule: harness.OpenCLC("The OpenCL C Programming Language (statements of C99); Work-Item Functions; Vector Components"),
	Params: stagings(flows, optimisedAndNot, group{1, 1, 1}, group{37, 1, 1}, group{4, 3, 2}).
		QuickOnly(func(s staging) bool { return s.group[2] > 1 && s.build == harness.Optimised }),
	Program: staging.program,
	Run:     func(t *harness.T, s staging) { s.run(t) },
}
