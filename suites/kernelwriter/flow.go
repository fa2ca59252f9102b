package kernelwriter

import (
	"math/bits"

	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

// This file tests control flow. Each scenario writes the body of a [hashKernel], whose work-items fold the values that
// they see into a hash, s.state. The hashes are compared with those of the interpreter in package tile. s.mark(n)
// returns a function that hashes n, to record that a path was taken, and s.save stores the hash so far.

var flows = []scenario{
	{"ids", func(s hashKernel) {
		for d := range 3 {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.LocalID, s.GroupID} {
				s.hash(id(s.Writer, get, d))
			}
		}
	}},
	{"loops", func(s hashKernel) {
		forLoop(s.Writer, s.randomBelow(7), 2, func(i ckw.Tile) {
			down := apply(s.Writer, tile.Assign, i)
			loop := ckw.Loop{Counter: down, Compare: tile.GreaterEqual, Limit: s.Int(0), Step: tile.Sub, By: s.Int(1)}
			s.For(loop, func() {
				s.If(s.randomBelow(3), tile.Equal, down, s.mark(1)).Else(func() { s.hash(down) })
			})
			s.hash(down)
		})
	}},
	{"counters", func(s hashKernel) {
		for _, t := range []tile.Type{tile.Uint8, tile.Int16, tile.Uint32, tile.Float} {
			i, other := converted(s.Writer, s.randomBelow(5), t), apply(s.Writer, tile.Assign, s.Int(0))
			three := ckw.Scalar(s.Writer, t, 3)
			twelve := ckw.Scalar(s.Writer, t, 12)
			up := ckw.Loop{Counter: i, Compare: tile.LessEqual, Limit: twelve, Step: tile.Add, By: three}
			s.For(up, func() { s.hash(i) })
			// The loop's header updates another variable, while the body changes the counter.
			down := ckw.Loop{
				Counter: i, Compare: tile.Greater, Limit: three, Update: other, Step: tile.Sub, By: s.Int(7),
			}
			s.For(down, func() {
				s.Apply(i, tile.Sub, i, three)
			})
			s.hash(other)
		}
		wrapping := converted(s.Writer, s.applyInt(tile.Add, s.randomBelow(4), 250), tile.Uint8)
		one := ckw.Scalar(s.Writer, tile.Uint8, 1)
		overflowing := ckw.Loop{Counter: wrapping, Compare: tile.NotEqual, Limit: one, Step: tile.Add, By: one}
		s.For(overflowing, func() { s.hash(wrapping) })
	}},
	{"return", func(s hashKernel) {
		s.If(s.randomBelow(5), tile.Equal, s.Int(0), s.Return)
		forLoop(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.hash(i)
			s.save()
			s.If(s.randomBelow(4), tile.Equal, i, s.Return)
		})
		s.mark(9)()
	}},
	{"views", func(s hashKernel) {
		both := s.Tile("both", tile.Uint32, 2, 16)
		s.Assign(both, load(s.Writer, s.in, tile.Uint32, 1, 16, ckw.At{Y: s.global}))
		for _, width := range tile.Widths() {
			for column := 0; column+width <= 16; column++ {
				into, from := both.View(column%2, column, 1, width), both.View(0, (3*column+1)%(17-width), 2, width)
				s.Apply(into, tile.Add, from.Row(1), s.applyInt(tile.Mul, from.Row(0), 3))
			}
		}
		store(s.Writer, s.out, apply(s.Writer, tile.Xor, both.Row(0), both.Row(1)), ckw.At{Y: s.global})
		s.hash(both.At(1, 0))
	}},
	{"while_and_do", func(s hashKernel) {
		left := s.randomBelow(5)
		s.While(left, tile.Greater, s.Int(0), func() {
			s.Apply(left, tile.Sub, left, s.Int(1))
			again := s.randomBelow(3)
			s.Do(func() { s.hash(again); s.Apply(again, tile.Sub, again, s.Int(1)) }, again, tile.Greater, s.Int(0))
		})
	}},
	{"break_and_continue", func(s hashKernel) {
		forLoop(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.If(s.randomBelow(4), tile.Equal, i, s.Continue)
			left := s.randomBelow(6)
			s.Do(func() {
				s.Apply(left, tile.Sub, left, s.Int(1))
				s.If(left, tile.Equal, i, s.Continue)
				s.hash(left)
				s.If(s.randomBelow(5), tile.Equal, s.Int(0), s.Break)
			}, left, tile.Greater, s.Int(0))
			s.If(s.randomBelow(7), tile.Equal, s.Int(0), s.Break)
			s.hash(i)
		})
	}},
	{"switch", func(s hashKernel) {
		forLoop(s.Writer, s.Int(3), 1, func(i ckw.Tile) {
			s.Switch(s.randomBelow(7),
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
	{"goto", func(s hashKernel) {
		out, inside := s.Label(), s.Label()
		forLoop(s.Writer, s.Int(3), 1, func(ckw.Tile) {
			forLoop(s.Writer, s.randomBelow(3), 1, func(j ckw.Tile) {
				s.hash(j)
				s.If(s.randomBelow(6), tile.Equal, j, out.Goto)
			})
		})
		s.If(s.randomBelow(3), tile.Equal, s.Int(0), inside.Goto)
		s.mark(1)()
		out.Here()
		s.If(s.randomBelow(2), tile.Equal, s.Int(0), func() { s.mark(2)(); inside.Here(); s.mark(3)() })
	}},
	{"offset", func(s hashKernel) {
		s.Offset([3]int{1000, 7, 65536})
		for d := range 3 {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.GlobalOffset, s.GroupID} {
				s.hash(id(s.Writer, get, d))
			}
		}
	}},
	{"raw", func(s hashKernel) {
		// The text would end or continue a C comment if it were not escaped. ??/ is the trigraph for a backslash.
		s.Comment("text that must stay a comment: */ #error \\\n??/")
		s.Raw("$0 = rotate($1, $2) + popcount($1);", func(v []tile.Value) tile.Value {
			rotated := bits.RotateLeft32(uint32(v[0].Int), int(v[1].Int%32))
			return tile.Value{Int: uint64(rotated) + uint64(bits.OnesCount64(v[0].Int))}
		}, s.state, s.state, converted(s.Writer, s.local, tile.Uint32))
	}},
}

// flow checks loops, branches, switch, goto and the work-item functions.
var flow = bundled(harness.Test[scenarioCase]{
	Name: "kernelwriter/control/flow",
	Rule: harness.OpenCLC("The OpenCL C Programming Language (statements of C99); " +
		"Work-Item Functions; Vector Components"),
	// QuickOnly selects the cases of the quick profile.
	Params: scenarioCases(flows, optimisedAndNot, group{1, 1, 1}, group{37, 1, 1}, group{4, 3, 2}).
		QuickOnly(func(s scenarioCase) bool { return s.group[2] > 1 && s.build == harness.Optimised }),
	Program: scenarioCase.program,
}, scenarioCase.itself)
