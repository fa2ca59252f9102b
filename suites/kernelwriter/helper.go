package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
	"fmt"
)

// usage is one named way to use helper functions.
type usage struct {
	name  string
	write func(scene, tile.Inlining)
}

func (u usage) String() string { return u.name }

var word = tile.Vector(tile.Uint32, 1)

// mixer writes a helper that takes a state and more parameters, and returns the state. Its body has a scene of its own.
func (s scene) mixer(inlining tile.Inlining, body func(scene), more ...ckw.Operand) ckw.Function {
	s.state = s.Tile("state", tile.Uint32, 1, 1)
	head := ckw.Signature{Inlining: inlining, Parameters: append([]ckw.Operand{s.state}, more...), Result: s.state}
	return s.Function(head, func() { body(s) })
}

func (s scene) call(f ckw.Function, more ...ckw.Operand) {
	s.Call(s.state, f, append([]ckw.Operand{s.state}, more...)...)
}

var usages = []usage{
	{"many_arguments", func(s scene, inlining tile.Inlining) {
		var parameters []ckw.Tile
		var head, arguments []ckw.Operand
		for i, width := range tile.Widths() {
			for _, t := range []tile.Type{tile.Int8, []tile.Type{tile.Int16, tile.Uint32}[i%2]} {
				p := s.Tile("parameter", t, 1, width)
				parameters, head, arguments = append(parameters, p), append(head, p), append(arguments, s.varied(tile.Vector(t, width)))
			}
		}
		s.call(s.mixer(inlining, func(s scene) {
			for _, p := range parameters {
				s.mix(p.At(0, p.Width()-1))
			}
		}, head...), arguments...)
	}},
	{"vector_results", func(s scene, inlining tile.Inlining) {
		for _, f := range []tile.Form{tile.Vector(tile.Int8, 3), tile.Vector(tile.Float, 2), tile.Vector(tile.Uint32, 8)} {
			v, result := s.Tile("v", f.Type, 1, f.Width), s.Tile("result", f.Type, 1, f.Width)
			head := ckw.Signature{Inlining: inlining, Parameters: []ckw.Operand{v}, Result: v}
			s.Call(result, s.Function(head, func() { s.Assign(v.At(0, 0), v.At(0, f.Width-1)) }), s.varied(f))
			s.mixBits(result)
		}
	}},
	{"early_return", func(s scene, inlining tile.Inlining) {
		inner := s.mixer(inlining, func(s scene) {
			count(s.Writer, s.own(4), 1, func(i ckw.Tile) {
				s.mix(i)
				s.If(s.own(3), tile.Equal, i, s.Return)
			})
			s.mark(1)()
		})
		outer := s.mixer(inlining, func(s scene) {
			s.call(inner)
			s.If(s.own(2), tile.Equal, s.Int(0), func() { s.call(inner) })
		})
		count(s.Writer, s.own(3), 1, func(ckw.Tile) { s.call(outer) })
	}},
	{"ids", func(s scene, inlining tile.Inlining) {
		inner := s.mixer(inlining, func(s scene) {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.LocalID, s.GroupID} {
				s.mix(id(s.Writer, get, 0))
			}
		})
		s.call(s.mixer(inlining, func(s scene) { s.call(inner) }))
	}},
	{"barrier", func(s scene, inlining tile.Inlining) {
		board := s.Pointer("board", tile.LocalSpace, word)
		exchange := s.mixer(inlining, func(s scene) {
			s.local = id(s.Writer, s.LocalID, 0)
			s.Write(board.Index(s.local), s.state)
			s.Barrier()
			s.mix(s.read(board.Index(s.mirror()), word))
			s.Barrier()
		}, board)
		first := s.pointer(tile.LocalSpace, word, s.Object("board", tile.LocalSpace, word.Array(s.size)).Index(s.Int(0)))
		s.call(exchange, first)
		s.rounds(func(ckw.Tile) { s.diverge(); s.call(exchange, first) })
	}},
	{"structs", func(s scene, inlining tile.Inlining) {
		for _, members := range [][]tile.Form{{word}, {tile.Vector(tile.Int8, 1), word, tile.Vector(tile.Int16, 3)}, {word, word.Array(9)}} {
			f := s.Aggregate(tile.Aggregate{Members: members})
			parameter, v := s.Object("parameter", tile.PrivateSpace, f), s.Tile("v", members[0].Type, 1, 1)
			head := ckw.Signature{Inlining: inlining, Parameters: []ckw.Operand{parameter, v}, Result: parameter}
			original, result := s.initialised(tile.PrivateSpace, f), s.Object("result", tile.PrivateSpace, f)
			s.Call(result, s.Function(head, func() { s.Write(parameter.Member(0), v) }), original, s.varied(members[0]))
			s.mixAll(original, f)
			s.mixAll(result, f)
		}
	}},
	{"aliased_pointers", func(s scene, inlining tile.Inlining) {
		a, b := s.Pointer("a", tile.PrivateSpace, word), s.Pointer("b", tile.PrivateSpace, word)
		update := s.mixer(inlining, func(s scene) {
			s.mix(s.read(b, word))
			s.Write(a, s.state)
			s.mix(s.read(b, word))
		}, a, b)
		array := s.initialised(tile.PrivateSpace, word.Array(3))
		first := s.pointer(tile.PrivateSpace, word, array.Index(s.Int(0)))
		s.call(update, first, s.pointer(tile.PrivateSpace, word, array.Index(s.own(3))))
		s.mixAll(array, word.Array(3))
	}},
}

// inlining is what a helper's head asks of the compiler.
type inlining struct {
	name string
	tile.Inlining
}

func (i inlining) String() string { return i.name }

type helping struct {
	usage    usage
	inlining inlining
	build    harness.BuildMode
}

var helper = harness.Test[helping]{
	Name: "kernelwriter/language/helper",
	Rule: harness.OpenCLC("The OpenCL C Programming Language (function calls of C99)"),
	Params: harness.Combine(func(h *helping) harness.Fields {
		return harness.Fields{
			harness.Vary("", &h.usage, usages...),
			harness.Vary("inlining", &h.inlining,
				inlining{"plain", tile.Plain}, inlining{"inline", tile.Inline}, inlining{"noinline", tile.NoInline}),
			harness.Vary("build", &h.build, optimisedAndNot...),
		}
	}).QuickOnly(func(h helping) bool { return h.inlining.Inlining == tile.NoInline && h.build == harness.Optimised }),
	Program: func(h helping) string { return fmt.Sprint("kernelwriter helper ", h.usage, h.inlining, h.build) },
	Run: func(t *harness.T, h helping) {
		scenario{h.usage.name, func(s scene) { h.usage.write(s, h.inlining.Inlining) }}.check(t, oddGroup, h.build)
	},
}
