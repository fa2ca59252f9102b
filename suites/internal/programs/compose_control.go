package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
)

// exit is a way out of a block. A part of the group may take it only if it is uneven, and then all that it can skip
// has been written as divergent.
type exit struct {
	jump   func() // nil where there is no such way
	uneven bool
}

// test is a comparison whose operands are ready.
type test struct {
	a, b    ckw.Tile
	compare tile.Op
}

func (c *composer) when(t test, body func()) ckw.Branch {
	c.written++
	return c.w.If(t.a, t.compare, t.b, body)
}

// someTest returns a test. Unless it is uneven, it is the same for a whole group that is together.
func (c *composer) someTest(uneven bool) test {
	switch {
	case uneven && c.oneIn(2):
		limit := 1 + c.IntN(max(c.launch.Local[0]-1, 1))
		return test{spent(c.id(c.w.LocalID, 0)), c.w.Int(limit), pick(c.generator, tile.Less, tile.Less, tile.GreaterEqual, tile.NotEqual)}
	case !uneven && c.counter != (ckw.Tile{}) && c.oneIn(2):
		return test{c.counter, c.w.Int(c.IntN(3)), c.comparison()}
	}
	a, compare, b := c.condition(!uneven)
	return test{a, b, compare}
}

// arm returns a block of a few statements that also changes the variable.
func (c *composer) arm(variable *value, uneven bool) func() {
	return func() { c.inBlock(uneven, func() { c.fill(variable) }) }
}

func (c *composer) fill(variable *value) {
	c.statements(pick(c.generator, 0, 1, 2, 4, 6))
	c.fold(variable, c.partner(variable, !variable.inexact))
}

// changing writes control flow that changes a new variable.
func (c *composer) changing(write func(variable *value)) {
	variable := c.variable()
	write(variable)
	variable.used = false
}

func (c *composer) branch() {
	c.changing(func(variable *value) {
		uneven := c.oneIn(2)
		chain := c.when(c.someTest(uneven), c.arm(variable, uneven))
		if c.oneIn(3) {
			chain.Else(c.arm(variable, uneven))
		}
	})
}

// rounds returns a number from 0 to 3, and whether it differs within a group.
func (c *composer) rounds() (bound ckw.Tile, uneven bool) {
	switch c.IntN(6) {
	case 0, 1:
		return c.w.Int(1 + c.IntN(3)), false
	case 2, 3:
		return spent(c.do(tile.Add, c.id(c.w.GroupID, 0), c.number(tile.Int32, c.IntN(3)))), false
	case 4:
		return spent(c.do(tile.BitAnd, c.id(c.w.LocalID, 0), c.number(tile.Int32, 3))), true
	}
	return spent(c.do(tile.BitAnd, c.exact(tile.Int32, 1), c.number(tile.Int32, 3))), true
}

// loop writes one of up to four rounds. Its counter moves in the head or at the top, where no continue can skip that.
func (c *composer) loop() {
	c.changing(func(variable *value) {
		bound, uneven := c.rounds()
		uneven = uneven || c.divergent || c.has(jumps) && c.oneIn(3)
		counter := c.do(tile.Assign, c.number(tile.Int32, 0))
		counter.bits = 3
		i, one := spent(counter), c.w.Int(1)
		body := func() {
			c.inBlock(uneven, func() {
				c.counter, c.breaks, c.continues = i, exit{c.w.Break, uneven}, exit{c.w.Continue, uneven}
				c.fill(variable)
			})
		}
		counted := func() {
			c.w.Apply(i, tile.Add, i, one)
			body()
		}
		switch c.IntN(6) {
		case 0:
			c.w.While(i, tile.Less, bound, counted)
		case 1:
			c.w.Do(counted, i, tile.LessEqual, bound)
		case 2:
			c.w.While(one, tile.Equal, one, func() {
				c.w.If(i, tile.Greater, bound, c.w.Break)
				counted()
			})
		default:
			c.w.For(ckw.Loop{Counter: i, Compare: pick(c.generator, tile.Less, tile.LessEqual), Limit: bound, Step: tile.Add, By: one}, body)
		}
		c.written++
	})
}

// choice writes a switch. Some arms fall through, and some values may have none.
func (c *composer) choice() {
	c.changing(func(variable *value) {
		selector, uneven := c.rounds()
		uneven = uneven || c.divergent
		var cases []ckw.Case
		const isDefault = 4
		for _, n := range c.Perm(isDefault + 1)[:2+c.IntN(3)] {
			arm := ckw.Case{Body: func() {
				c.inBlock(uneven, func() {
					c.breaks = exit{c.w.Break, uneven}
					c.fill(variable)
				})
				if !c.oneIn(4) {
					c.w.Break()
				}
			}}
			if n != isDefault {
				arm.Label = c.w.Int(n)
			}
			cases = append(cases, arm)
		}
		c.w.Switch(selector, cases...)
		c.written++
	})
}

func (c *composer) exits() []exit {
	all := append([]exit{c.breaks, c.continues, c.returns}, c.labels...)
	return slices.DeleteFunc(all, func(e exit) bool { return e.jump == nil })
}

// jump writes a conditional break, continue, goto or return.
func (c *composer) jump() {
	if c.depth == 0 && c.oneIn(3) { // from here on, work-items may return one by one
		c.returns.uneven, c.divergent = true, true
	}
	open := slices.DeleteFunc(c.exits(), func(e exit) bool { return c.divergent && !e.uneven })
	if len(open) == 0 {
		c.calculate()
		return
	}
	c.take(pick(c.generator, open...))
}

func (c *composer) take(e exit) {
	uneven := e.uneven && !c.oneIn(4)
	c.when(c.someTest(uneven), func() {
		if c.oneIn(2) {
			c.inBlock(uneven, c.show)
		}
		e.jump()
	})
}

// skippable writes a block with a goto to its end.
func (c *composer) skippable() {
	c.changing(func(variable *value) {
		end := c.w.Label()
		out := exit{end.Goto, c.divergent || c.oneIn(2)}
		c.inBlock(out.uneven, func() {
			c.labels = append(slices.Clip(c.labels), out)
			c.statements(c.IntN(6))
			c.take(out)
			c.fill(variable)
		})
		end.Here()
	})
}

// sideEntrance writes a goto into the middle of a branch.
func (c *composer) sideEntrance() {
	c.changing(func(variable *value) {
		middle, uneven := c.w.Label(), c.oneIn(2)
		side, front := c.someTest(uneven), c.someTest(uneven)
		c.when(side, middle.Goto)
		c.when(front, func() {
			c.arm(variable, uneven)()
			middle.Here()
			c.arm(variable, uneven)()
		})
	})
}

// neverTaken guards a barrier or a jump by a test that fails for every work-item, so it may stand anywhere.
func (c *composer) neverTaken() {
	guard := test{c.never, c.w.Int(0), tile.NotEqual}
	if c.oneIn(2) {
		guard = test{spent(c.id(c.w.LocalID, 0)), c.never, tile.Less}
	}
	c.when(guard, func() {
		if c.depth < deepestBlock && c.oneIn(5) {
			c.inBlock(false, func() {
				c.divergent = false // nobody is here
				c.statements(3)
			})
		}
		if c.has(barriers) && c.oneIn(3) {
			c.barrier()
		} else {
			pick(c.generator, c.exits()...).jump()
		}
	})
}
