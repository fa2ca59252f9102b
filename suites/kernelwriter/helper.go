package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
	"fmt"
)

// This file tests calls of helper functions. Each kernel is a [hashKernel], whose work-items fold the values that they
// see into a hash, s.state. The hashes are compared with those of the interpreter in package tile. s.mark(n) hashes n,
// to record that a path was taken. A tile.Form is a C type.

// helperUse is one named way to use helper functions.
type helperUse struct {
	name  string
	write func(hashKernel, tile.Inlining)
}

func (u helperUse) String() string { return u.name }

// word is the type uint.
var word = tile.Vector(tile.Uint32, 1)

// hashHelper writes a helper function that takes a state and more parameters, and returns the new state.
func (s hashKernel) hashHelper(inlining tile.Inlining, body func(hashKernel), more ...ckw.Operand) ckw.Function {
	s.state = s.Tile("state", tile.Uint32, 1, 1)
	signature := ckw.Signature{Inlining: inlining, Parameters: append([]ckw.Operand{s.state}, more...), Result: s.state}
	return s.Function(signature, func() { body(s) })
}

// call calls a function from hashHelper, and makes its result the new state.
func (s hashKernel) call(f ckw.Function, more ...ckw.Operand) {
	s.Call(s.state, f, append([]ckw.Operand{s.state}, more...)...)
}

var helperUses = []helperUse{
	{"many_arguments", func(s hashKernel, inlining tile.Inlining) {
		var parameters []ckw.Tile
		var signature, arguments []ckw.Operand
		for i, width := range tile.Widths() {
			for _, t := range []tile.Type{tile.Int8, []tile.Type{tile.Int16, tile.Uint32}[i%2]} {
				p := s.Tile("parameter", t, 1, width)
				parameters = append(parameters, p)
				signature = append(signature, p)
				arguments = append(arguments, s.randomPerItem(tile.Vector(t, width)))
			}
		}
		s.call(s.hashHelper(inlining, func(s hashKernel) {
			for _, p := range parameters {
				s.hash(p.At(0, p.Width()-1))
			}
		}, signature...), arguments...)
	}},
	{"vector_results", func(s hashKernel, inlining tile.Inlining) {
		forms := []tile.Form{tile.Vector(tile.Int8, 3), tile.Vector(tile.Float, 2), tile.Vector(tile.Uint32, 8)}
		for _, f := range forms {
			v, result := s.Tile("v", f.Type, 1, f.Width), s.Tile("result", f.Type, 1, f.Width)
			signature := ckw.Signature{Inlining: inlining, Parameters: []ckw.Operand{v}, Result: v}
			copyLastToFirst := s.Function(signature, func() { s.Assign(v.At(0, 0), v.At(0, f.Width-1)) })
			s.Call(result, copyLastToFirst, s.randomPerItem(f))
			s.hashBits(result)
		}
	}},
	{"early_return", func(s hashKernel, inlining tile.Inlining) {
		inner := s.hashHelper(inlining, func(s hashKernel) {
			forLoop(s.Writer, s.randomBelow(4), 1, func(i ckw.Tile) {
				s.hash(i)
				s.If(s.randomBelow(3), tile.Equal, i, s.Return)
			})
			s.mark(1)()
		})
		outer := s.hashHelper(inlining, func(s hashKernel) {
			s.call(inner)
			s.If(s.randomBelow(2), tile.Equal, s.Int(0), func() { s.call(inner) })
		})
		forLoop(s.Writer, s.randomBelow(3), 1, func(ckw.Tile) { s.call(outer) })
	}},
	{"ids", func(s hashKernel, inlining tile.Inlining) {
		inner := s.hashHelper(inlining, func(s hashKernel) {
			for _, get := range []func(ckw.Tile, int){s.GlobalID, s.LocalID, s.GroupID} {
				s.hash(id(s.Writer, get, 0))
			}
		})
		s.call(s.hashHelper(inlining, func(s hashKernel) { s.call(inner) }))
	}},
	{"barrier", func(s hashKernel, inlining tile.Inlining) {
		slots := s.Pointer("board", tile.LocalSpace, word)
		// The helper passes each work-item's state to another work-item of the group through local memory.
		exchange := s.hashHelper(inlining, func(s hashKernel) {
			s.local = id(s.Writer, s.LocalID, 0)
			s.Write(slots.Index(s.local), s.state)
			s.Barrier()
			s.hash(s.read(slots.Index(s.oppositeItem()), word))
			s.Barrier()
		}, slots)
		array := s.Object("board", tile.LocalSpace, word.Array(s.size))
		first := s.pointer(tile.LocalSpace, word, array.Index(s.Int(0)))
		s.call(exchange, first)
		// Call it again in a loop whose length differs between groups, after a branch that work-items take differently.
		s.loopPerGroup(func(ckw.Tile) { s.diverge(); s.call(exchange, first) })
	}},
	{"structs", func(s hashKernel, inlining tile.Inlining) {
		for _, members := range [][]tile.Form{
			{word},
			{tile.Vector(tile.Int8, 1), word, tile.Vector(tile.Int16, 3)},
			{word, word.Array(9)},
		} {
			f := s.Aggregate(tile.Aggregate{Members: members})
			parameter, v := s.Object("parameter", tile.PrivateSpace, f), s.Tile("v", members[0].Type, 1, 1)
			signature := ckw.Signature{Inlining: inlining, Parameters: []ckw.Operand{parameter, v}, Result: parameter}
			original, result := s.initialised(tile.PrivateSpace, f), s.Object("result", tile.PrivateSpace, f)
			s.Call(result, s.Function(signature, func() { s.Write(parameter.Member(0), v) }), original,
				s.randomPerItem(members[0]))
			s.hashAll(original, f)
			s.hashAll(result, f)
		}
	}},
	{"aliased_pointers", func(s hashKernel, inlining tile.Inlining) {
		a, b := s.Pointer("a", tile.PrivateSpace, word), s.Pointer("b", tile.PrivateSpace, word)
		update := s.hashHelper(inlining, func(s hashKernel) {
			s.hash(s.read(b, word))
			s.Write(a, s.state)
			s.hash(s.read(b, word))
		}, a, b)
		array := s.initialised(tile.PrivateSpace, word.Array(3))
		first := s.pointer(tile.PrivateSpace, word, array.Index(s.Int(0)))
		s.call(update, first, s.pointer(tile.PrivateSpace, word, array.Index(s.randomBelow(3))))
		s.hashAll(array, word.Array(3))
	}},
}

// inlining is the inline attribute of a helper function.
type inlining struct {
	name string
	tile.Inlining
}

func (i inlining) String() string { return i.name }

var inlinings = []inlining{{"plain", tile.Plain}, {"inline", tile.Inline}, {"noinline", tile.NoInline}}

type helperCase struct {
	use      helperUse
	inlining inlining
	build    harness.BuildMode
}

// helper checks calls of helper functions: their arguments, their results, and barriers inside them.
var helper = bundled(harness.Test[helperCase]{
	Name: "kernelwriter/language/helper",
	Rule: harness.OpenCLC("The OpenCL C Programming Language (function calls of C99)"),
	// QuickOnly selects the cases of the quick profile.
	Params: harness.Combine(func(h *helperCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &h.use, helperUses...),
			harness.Vary("inlining", &h.inlining, inlinings...),
			harness.Vary("build", &h.build, optimisedAndNot...),
		}
	}).QuickOnly(func(h helperCase) bool {
		return h.inlining.Inlining == tile.NoInline && h.build == harness.Optimised
	}),
	Program: func(h helperCase) string { return fmt.Sprint("kernelwriter helper ", h.use, h.inlining, h.build) },
}, func(h helperCase) scenarioCase {
	write := func(s hashKernel) { h.use.write(s, h.inlining.Inlining) }
	return scenario{h.use.name, write}.inUnevenGroup(h.build)
})
