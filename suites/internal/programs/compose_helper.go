package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
)

// helper is a function, with the memory that its callers hand it.
type helper struct {
	ckw.Function
	rows     []tile.Form // of its first parameters. The first is its result's too, unless it returns its aggregate.
	handed   []ckw.Operand
	gives    tile.Form // the zero Form if it has no result
	together bool      // the whole group must call it
}

const deepestCall = 2

// call calls a new helper, or one that is in scope again.
func (c *composer) call() {
	callable := slices.DeleteFunc(slices.Clone(c.helpers), func(h helper) bool { return h.together && c.divergent })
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
	case h.gives.Aggregate != 0:
		result = c.remember(c.variableLike(h.gives)).Place
	case h.gives != tile.Form{}:
		result = c.declare(h.gives.Type, 1, h.gives.Width).Tile
	}
	c.w.Call(result, h.Function, append(arguments, h.handed...)...)
	c.written++
}

// define writes a helper that takes some rows, and maybe the unseen zero, a pointer and an aggregate.
func (c *composer) define() helper {
	h := helper{together: !c.divergent && c.oneIn(2)}
	head := ckw.Signature{Inlining: pick(c.generator, tile.Plain, tile.Inline, tile.NoInline, tile.NoInline)}
	inside := frame{calls: c.calls + 1, returns: exit{c.w.Return, !h.together}}
	var rows []*value
	for range 1 + c.IntN(3) {
		f := c.numberForm()
		v := &value{Tile: c.w.Tile("parameter", f.Type, 1, f.Width), bits: 8 * f.Type.Size()}
		h.rows, rows, head.Parameters = append(h.rows, f), append(rows, v), append(head.Parameters, v.Tile)
	}
	hand := func(parameter, argument ckw.Operand) {
		head.Parameters, h.handed = append(head.Parameters, parameter), append(h.handed, argument)
	}
	if c.has(untaken) {
		inside.never = c.w.Tile("never", tile.Int32, 1, 1)
		hand(inside.never, c.never)
	}
	inside.sum = &value{Tile: c.w.Tile("sum", rows[0].Type(), 1, rows[0].Width())}
	head.Result, h.gives = inside.sum.Tile, h.rows[0]
	if c.has(pointers) {
		m := c.addressable(c.someMemory(false))
		argument := c.pointTo(m, c.spaceFor(m))
		parameter := c.pointerLike(argument, argument.space)
		hand(parameter.Place, argument.Place)
		inside.memories = append(inside.memories, parameter)
		if m.own && c.oneIn(3) {
			head.Result, h.gives = nil, tile.Form{}
		}
	}
	if c.has(objects) && head.Result != nil && c.oneIn(2) {
		_, argument := c.copyOf()
		parameter := c.variableLike(argument.form)
		hand(parameter.Place, argument.Place)
		inside.memories = append(inside.memories, parameter)
		if c.oneIn(2) {
			head.Result, h.gives = parameter.Place, argument.form
		}
	}
	h.Function = c.w.Function(head, func() { c.helperBody(h, inside, rows) })
	return h
}

func (c *composer) helperBody(h helper, inside frame, rows []*value) {
	caller, outer := *c.generator, c.frame
	c.frame, c.pool, c.scope, c.divergent, c.inHelper = inside, rows, 0, !h.together, true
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
	c.settle(0)
	if h.gives != h.rows[0] { // the sum leaves through the last memory
		c.pool = []*value{c.sum}
		c.set(c.leaf(inside.memories[len(inside.memories)-1]))
	}
	c.frame, c.pool, c.scope = outer, caller.pool, caller.scope
	c.divergent, c.inHelper, c.depth = caller.divergent, caller.inHelper, caller.depth
}
