package programs

import (
	"clconform/ckw"
	"clconform/reference/tile"
)

// This file writes the random branches, loops and barriers of a generated kernel. A value is a variable that later
// statements may use, and the pool is the values in scope. Code is divergent if only some work-items of a group may
// reach it. g.do writes one operation. A value is used if a later statement reads it. When a block ends, it stores its
// unused values in an output, so that every statement affects the result.

// variable returns a copy of a value for nested blocks to change. It is marked as used until they end, so that
// they do not store it in an output while it still changes.
func (g *generator) variable() *value {
	v := g.do(tile.Assign, g.someValue())
	v.used = true
	return v
}

// body returns a block of about size statements that ends by changing the variable.
func (g *generator) body(variable *value, size int, divergent bool, first ...*value) func() {
	return func() {
		scope, wasDivergent := g.scope, g.divergent
		g.scope, g.divergent = len(g.pool), wasDivergent || divergent
		g.pool = append(g.pool, first...)
		g.depth++
		for end := g.written + size - 2; g.written < end; {
			g.step(end - g.written)
		}
		// Combine the variable with another value. A variable with an exactly known value needs an exact operand.
		g.fold(variable, g.otherOperand(variable, !variable.inexact))
		g.block(0) // no more statements: only store the unused values
		g.depth--
		g.pool, g.scope, g.divergent = g.pool[:g.scope], scope, wasDivergent
	}
}

// condition returns the parts of a comparison; a uniform one is the same for a whole group.
func (g *generator) condition(uniform bool) (ckw.Tile, tile.Op, ckw.Tile) {
	g.written++
	if uniform {
		group := g.id(g.w.GroupID, 0)
		group.used = true
		return group.Tile, pick(g, tile.Equal, tile.NotEqual), g.w.Int(g.IntN(2))
	}
	if g.oneIn(3) {
		item := g.id(g.w.LocalID, 0)
		item.used = true
		return item.Tile, g.comparison(), g.w.Int(g.IntN(g.launch.Local[0]))
	}
	a := g.exactValue(1, 1)
	b := g.otherOperand(a, true)
	a.used, b.used = true, true
	return a.Tile, pick(g, tile.Less, tile.LessEqual, tile.Greater, tile.GreaterEqual), b.Tile
}

func (g *generator) branch(size int) {
	variable := g.variable()
	uniform := g.oneIn(3)
	arms := 1 + g.IntN(3)
	a, compare, b := g.condition(uniform)
	// The operands of a later condition must be ready before the first.
	var c, d ckw.Tile
	var second tile.Op
	if arms == 3 {
		c, second, d = g.condition(false)
	}
	chain := g.w.If(a, compare, b, g.body(variable, size/arms, !uniform))
	if arms == 3 {
		chain = chain.ElseIf(c, second, d, g.body(variable, size/arms, true))
	}
	if arms > 1 {
		chain.Else(g.body(variable, size/arms, !uniform || arms == 3))
	}
	variable.used = false
}

// loop writes a loop of a few iterations that counts up or down. Its bound is a constant, or depends on the
// work-group, or on the work-item.
func (g *generator) loop(size int) {
	variable := g.variable()
	bound := g.number(tile.Int32, 1+g.IntN(3))
	uniform := true
	switch g.IntN(3) {
	case 0:
		bound = g.do(tile.Add, g.id(g.w.GroupID, 0), g.number(tile.Int32, 1+g.IntN(2)))
	case 1:
		source := g.exactValue(1, 1)
		if !source.Type().IsInteger() {
			source = g.id(g.w.LocalID, 0)
		}
		if source.Type() != tile.Int32 {
			source = g.cast(source, tile.Int32)
		}
		bound, uniform = g.do(tile.BitAnd, source, g.number(tile.Int32, 3)), false
	}
	bound.used = true
	start := g.number(tile.Int32, 0)
	head := ckw.Loop{
		Compare: pick(g, tile.Less, tile.LessEqual),
		Limit:   bound.Tile,
		Step:    tile.Add,
		By:      g.w.Int(pick(g, 1, 1, 2)),
	}
	if g.oneIn(3) { // count down
		head.Compare = pick(g, tile.Greater, tile.GreaterEqual)
		head.Limit, head.Step = start.Tile, tile.Sub
		start = bound
	}
	counter := g.do(tile.Assign, start)
	counter.used, counter.bits = true, 3 // the counter is at most 1<<3
	head.Counter = counter.Tile
	inside := *counter
	inside.used = g.oneIn(2)
	g.w.For(head, g.body(variable, size, !uniform, &inside))
	g.written++
	variable.used = false
}

// returnEarly ends some work-items early. No barrier may follow.
func (g *generator) returnEarly() {
	g.w.If(g.ids[0], tile.Equal, g.w.Int(g.IntN(g.launch.Global[0])), g.w.Return)
	g.written += 2
	g.divergent = true
}

// exchange passes a value to another work-item through local memory.
func (g *generator) exchange(a *value) {
	a = g.view(a, 1, a.Width())
	size := g.launch.Local[0] * g.launch.Local[1]
	item := g.id(g.w.LocalID, 0)
	if g.launch.Local[1] > 1 {
		item = g.do(tile.Add, item, g.do(tile.Mul, g.id(g.w.LocalID, 1), g.number(tile.Int32, g.launch.Local[0])))
	}
	shared := g.w.Local("shared", a.Type(), size, a.Width())
	g.w.StoreLocal(shared, a.Tile, item.Tile)
	other := g.do(tile.Sub, g.number(tile.Int32, size-1), item)
	if g.oneIn(2) {
		rotated := g.do(tile.Add, other, g.number(tile.Int32, 1+g.IntN(size)))
		other = g.do(tile.Mod, rotated, g.number(tile.Int32, size))
	}
	g.w.Barrier()
	v := g.declare(a.Type(), 1, a.Width())
	g.w.LoadLocal(v.Tile, shared, other.Tile)
	if g.depth > 0 { // the next round of a loop stores again
		g.w.Barrier()
	}
	a.used, other.used, v.inexact = true, true, a.inexact
	g.written += 2
}
