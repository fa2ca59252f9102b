package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
)

// This file writes the random branches, loops and jumps of a generated kernel. A condition is nonUniform if it may
// differ between the work-items of a group, and code is divergent if only some of them may reach it. Divergent code
// must have no barrier. c.written counts the statements.

// exit is a jump out of a block. If nonUniform is set, some work-items of a group may take it without the others, and
// all the code that it can skip is written as divergent.
type exit struct {
	jump       func() // nil if the block has no such exit
	nonUniform bool
}

// predicate is a comparison whose operands are ready.
type predicate struct {
	a, b    ckw.Tile
	compare tile.Op
}

// when writes an if.
func (c *composer) when(t predicate, body func()) ckw.Branch {
	c.written++
	return c.w.If(t.a, t.compare, t.b, body)
}

// somePredicate returns a random comparison. Unless nonUniform is set, its result is the same for a whole work-group.
func (c *composer) somePredicate(nonUniform bool) predicate {
	switch {
	case nonUniform && c.oneIn(2):
		limit := 1 + c.IntN(max(c.launch.Local[0]-1, 1))
		item, bound := markUsed(c.id(c.w.LocalID, 0)), c.w.Int(limit)
		return predicate{item, bound, pick(c.generator, tile.Less, tile.Less, tile.GreaterEqual, tile.NotEqual)}
	case !nonUniform && c.counter != (ckw.Tile{}) && c.oneIn(2):
		return predicate{c.counter, c.w.Int(c.IntN(3)), c.comparison()}
	}
	a, compare, b := c.condition(!nonUniform)
	return predicate{a, b, compare}
}

// arm returns a block of a few statements that also changes the variable.
func (c *composer) arm(variable *value, nonUniform bool) func() {
	return func() { c.inBlock(nonUniform, func() { c.fill(variable) }) }
}

// fill writes a few statements, and then an update of the variable.
func (c *composer) fill(variable *value) {
	c.statements(pick(c.generator, 0, 1, 2, 4, 6))
	// fold combines the variable with another value, by a random operation.
	c.fold(variable, c.otherOperand(variable, !variable.inexact))
}

// withVariable declares a variable, and lets write add control flow that changes it.
func (c *composer) withVariable(write func(variable *value)) {
	variable := c.variable()
	write(variable)
	variable.used = false
}

func (c *composer) branch() {
	c.withVariable(func(variable *value) {
		nonUniform := c.oneIn(2)
		chain := c.when(c.somePredicate(nonUniform), c.arm(variable, nonUniform))
		if c.oneIn(3) {
			chain.Else(c.arm(variable, nonUniform))
		}
	})
}

// smallCount returns a number from 0 to 3, and whether it differs within a group.
func (c *composer) smallCount() (bound ckw.Tile, nonUniform bool) {
	switch c.IntN(6) {
	case 0, 1:
		return c.w.Int(1 + c.IntN(3)), false
	case 2, 3:
		return markUsed(c.do(tile.Add, c.id(c.w.GroupID, 0), c.number(tile.Int32, c.IntN(3)))), false
	case 4:
		return markUsed(c.do(tile.BitAnd, c.id(c.w.LocalID, 0), c.number(tile.Int32, 3))), true
	}
	return markUsed(c.do(tile.BitAnd, c.exact(tile.Int32, 1), c.number(tile.Int32, 3))), true
}

// loop writes a loop of up to four iterations. Its counter advances in the header or at the top of the body, where
// continue cannot skip it.
func (c *composer) loop() {
	c.withVariable(func(variable *value) {
		bound, nonUniform := c.smallCount()
		nonUniform = nonUniform || c.divergent || c.has(jumps) && c.oneIn(3)
		counter := c.do(tile.Assign, c.number(tile.Int32, 0))
		counter.bits = 3
		i, one := markUsed(counter), c.w.Int(1)
		body := func() {
			c.inBlock(nonUniform, func() {
				c.counter, c.breaks, c.continues = i, exit{c.w.Break, nonUniform}, exit{c.w.Continue, nonUniform}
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
			compare := pick(c.generator, tile.Less, tile.LessEqual)
			c.w.For(ckw.Loop{Counter: i, Compare: compare, Limit: bound, Step: tile.Add, By: one}, body)
		}
		c.written++
	})
}

// switchStatement writes a switch. Some cases fall through, and some values of the selector may have no case.
func (c *composer) switchStatement() {
	c.withVariable(func(variable *value) {
		selector, nonUniform := c.smallCount()
		nonUniform = nonUniform || c.divergent
		var cases []ckw.Case
		const isDefault = 4
		for _, n := range c.Perm(isDefault + 1)[:2+c.IntN(3)] {
			arm := ckw.Case{Body: func() {
				c.inBlock(nonUniform, func() {
					c.breaks = exit{c.w.Break, nonUniform}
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
		c.returns.nonUniform, c.divergent = true, true
	}
	allowed := slices.DeleteFunc(c.exits(), func(e exit) bool { return c.divergent && !e.nonUniform })
	if len(allowed) == 0 {
		c.calculate()
		return
	}
	c.take(pick(c.generator, allowed...))
}

// take writes a random condition under which the exit is taken.
func (c *composer) take(e exit) {
	nonUniform := e.nonUniform && !c.oneIn(4)
	c.when(c.somePredicate(nonUniform), func() {
		if c.oneIn(2) {
			c.inBlock(nonUniform, c.outputSomeValue)
		}
		e.jump()
	})
}

// gotoBlockEnd writes a block with a goto to its end.
func (c *composer) gotoBlockEnd() {
	c.withVariable(func(variable *value) {
		end := c.w.Label()
		out := exit{end.Goto, c.divergent || c.oneIn(2)}
		c.inBlock(out.nonUniform, func() {
			c.labels = append(slices.Clip(c.labels), out)
			c.statements(c.IntN(6))
			c.take(out)
			c.fill(variable)
		})
		end.Here()
	})
}

// gotoIntoBranch writes a goto into the middle of a branch.
func (c *composer) gotoIntoBranch() {
	c.withVariable(func(variable *value) {
		middle, nonUniform := c.w.Label(), c.oneIn(2)
		gotoCondition, branchCondition := c.somePredicate(nonUniform), c.somePredicate(nonUniform)
		c.when(gotoCondition, middle.Goto)
		c.when(branchCondition, func() {
			c.arm(variable, nonUniform)()
			middle.Here()
			c.arm(variable, nonUniform)()
		})
	})
}

// neverTaken writes a barrier or a jump behind a condition that is false for every work-item, so it is legal anywhere.
func (c *composer) neverTaken() {
	// opaqueZero is a zero that the compiler cannot know.
	guard := predicate{c.opaqueZero, c.w.Int(0), tile.NotEqual}
	if c.oneIn(2) {
		guard = predicate{markUsed(c.id(c.w.LocalID, 0)), c.opaqueZero, tile.Less}
	}
	c.when(guard, func() {
		if c.depth < deepestBlock && c.oneIn(5) {
			c.inBlock(false, func() {
				c.divergent = false // no work-item gets here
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
