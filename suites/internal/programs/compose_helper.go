package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
)

// This file writes the random helper functions of a generated kernel. A row is a scalar or a vector, an aggregate is a
// struct or a union, and a form is a C type. A memory is an initialised object, and is "own" if only one work-item uses
// it. A helper cannot store to tensors, so it adds its outputs to a variable, sum. The opaque zero is a zero that the
// compiler cannot know.

// helper is a helper function of the program.
type helper struct {
	ckw.Function
	// rows has the types of the first parameters. rows[0] is also the result's type, unless the function returns an
	// aggregate or nothing.
	rows           []tile.Form
	extraArguments []ckw.Operand // what every call passes after the rows
	resultForm     tile.Form     // the zero Form if it has no result
	convergent     bool          // all work-items of a group must call it
}

const deepestCall = 2

// call calls a new helper function, or one that is already in scope.
func (c *composer) call() {
	callable := slices.DeleteFunc(slices.Clone(c.helpers), func(h helper) bool { return h.convergent && c.divergent })
	switch {
	case len(callable) > 0 && c.oneIn(2):
		c.invoke(pick(c.generator, callable...))
	case c.calls < deepestCall:
		h := c.define()
		c.helpers = append(slices.Clip(c.helpers), h)
		c.invoke(h)
	default:
		c.calculate()
	}
}

func (c *composer) invoke(h helper) {
	var arguments []ckw.Operand
	for _, f := range h.rows {
		arguments = append(arguments, c.exact(f.Type, f.Width).Tile)
	}
	var result ckw.Operand
	switch {
	case h.resultForm.Aggregate != 0:
		result = c.remember(c.variableLike(h.resultForm)).Place
	case h.resultForm != tile.Form{}:
		result = c.declare(h.resultForm.Type, 1, h.resultForm.Width).Tile
	}
	c.w.Call(result, h.Function, append(arguments, h.extraArguments...)...)
	c.written++
}

// define writes a helper function that takes some rows, and sometimes the opaque zero, a pointer and an aggregate.
func (c *composer) define() helper {
	h := helper{convergent: !c.divergent && c.oneIn(2)}
	signature := ckw.Signature{Inlining: pick(c.generator, tile.Plain, tile.Inline, tile.NoInline, tile.NoInline)}
	inside := frame{calls: c.calls + 1, returns: exit{c.w.Return, !h.convergent}}
	var rows []*value
	for range 1 + c.IntN(3) {
		f := c.numberForm()
		v := &value{Tile: c.w.Tile("parameter", f.Type, 1, f.Width), bits: 8 * f.Type.Size()}
		h.rows = append(h.rows, f)
		rows = append(rows, v)
		signature.Parameters = append(signature.Parameters, v.Tile)
	}
	addParameter := func(parameter, argument ckw.Operand) {
		signature.Parameters = append(signature.Parameters, parameter)
		h.extraArguments = append(h.extraArguments, argument)
	}
	if c.has(neverTakenJumps) {
		inside.opaqueZero = c.w.Tile("never", tile.Int32, 1, 1)
		addParameter(inside.opaqueZero, c.opaqueZero)
	}
	inside.sum = &value{Tile: c.w.Tile("sum", rows[0].Type(), 1, rows[0].Width())}
	signature.Result, h.resultForm = inside.sum.Tile, h.rows[0]
	if c.has(pointers) {
		m := c.addressable(c.someMemory(false))
		argument := c.pointTo(m, c.spaceFor(m))
		parameter := c.pointerLike(argument, argument.space)
		addParameter(parameter.Place, argument.Place)
		inside.memories = append(inside.memories, parameter)
		if m.own && c.oneIn(3) {
			signature.Result, h.resultForm = nil, tile.Form{}
		}
	}
	if c.has(objects) && signature.Result != nil && c.oneIn(2) {
		_, argument := c.copyOf()
		parameter := c.variableLike(argument.form)
		addParameter(parameter.Place, argument.Place)
		inside.memories = append(inside.memories, parameter)
		if c.oneIn(2) {
			signature.Result, h.resultForm = parameter.Place, argument.form
		}
	}
	h.Function = c.w.Function(signature, func() { c.helperBody(h, inside, rows) })
	return h
}

func (c *composer) helperBody(h helper, inside frame, rows []*value) {
	caller, outer := *c.generator, c.frame
	c.frame, c.pool, c.scope, c.divergent, c.inHelper = inside, rows, 0, !h.convergent, true
	c.depth = deepestBlock - 2
	c.w.Assign(c.sum.Tile, rows[0].Tile)
	c.statements(pick(c.generator, 2, 4, 8))
	for _, m := range inside.memories {
		if m.own {
			c.write(m)
		} else {
			c.read(m)
		}
	}
	c.endBlock(0)
	if h.resultForm != h.rows[0] { // the sum is not returned, so it is output through the last memory
		c.pool = []*value{c.sum}
		c.set(c.leaf(inside.memories[len(inside.memories)-1]))
	}
	c.frame, c.pool, c.scope = outer, caller.pool, caller.scope
	c.divergent, c.inHelper, c.depth = caller.divergent, caller.inHelper, caller.depth
}
