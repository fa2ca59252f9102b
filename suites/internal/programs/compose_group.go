package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
)

// This file writes the random statements of a generated kernel that make work-items cooperate: barriers, local memory,
// atomics and sub-group functions. A memory is an initialised object in some address space, and a form is its C type.
// c.exact returns a value that the interpreter knows exactly, and c.when writes an if.

func (c *composer) barrier() {
	c.w.Barrier()
	c.written++
}

// shareThroughLocal makes every work-item set its element of a local array between two barriers. All work-items may
// read the array before and after.
func (c *composer) shareThroughLocal() {
	arrays := slices.DeleteFunc(slices.Clone(c.memories), func(m memory) bool { return !m.isExchangeArray })
	switch {
	case len(arrays) > 0 && !c.oneIn(4):
		array := pick(c.generator, arrays...)
		c.read(array)
		c.refillExchangeArray(array)
	case c.inHelper:
		c.barrier()
	default:
		array := c.localArray(c.elementForm().Array(c.groupSize()))
		array.isExchangeArray = true
		c.refillExchangeArray(c.remember(array))
	}
}

func (c *composer) refillExchangeArray(array memory) {
	c.barrier()
	c.set(array.at(c.item()))
	c.barrier()
	c.read(array)
}

// copyInAndOut uses async copies, with or without a stride, from an argument to local memory and sometimes on to
// another argument.
func (c *composer) copyInAndOut() {
	f, count := c.numberForm(), 1+c.IntN(2*c.groupSize())
	local := c.localArray(f.Array(count))
	transfer := func(inward bool) {
		stride := pick(c.generator, 1, 1, 2, 3)
		global := c.newArgument(tile.GlobalSpace, f.Array(2*count*stride)) // a half for each group
		start := markUsed(c.do(tile.Mul, c.id(c.w.GroupID, 0), c.number(tile.Int32, count*stride)))
		from, to := c.pointTo(local, tile.LocalSpace), c.pointTo(global.at(start), tile.GlobalSpace)
		if inward {
			from, to = to, from
		}
		c.w.AsyncCopy(to.Place, from.Place, c.w.Int(count), c.w.Int(stride))
		c.barrier()
	}
	c.barrier()
	transfer(true)
	c.read(c.remember(local))
	if c.oneIn(2) {
		transfer(false)
	}
}

// counterForm returns an integer that the device has atomic functions for, in the old style or in C11's.
func (c *composer) counterForm(space tile.Space) tile.Form {
	claims := func(f tile.Feature) bool { return c.device.Features&f == f }
	f := tile.Vector(pick(c.generator, tile.Uint32, tile.Int32), 1)
	if claims(tile.Atomics64) && slices.Contains(c.device.Types, tile.Int64) && c.oneIn(3) {
		f.Type = pick(c.generator, tile.Uint64, tile.Int64)
	}
	f.Atomic = claims(tile.AtomicTypes) && (space == tile.LocalSpace || claims(tile.DeviceScope)) && c.oneIn(2)
	return f
}

// commuting returns an update whose order does not matter, and which cannot overflow.
func (c *composer) commuting(t tile.Type) tile.Op {
	if !t.IsSigned() && c.oneIn(2) {
		return pick(c.generator, tile.Add, tile.Sub)
	}
	return pick(c.generator, tile.Min, tile.Max, tile.BitAnd, tile.BitOr, tile.Xor)
}

// updateCounters makes the work-items update counters atomically, in any order.
func (c *composer) updateCounters(counters memory) {
	t := counters.form.Type
	operand := c.exact(t, 1)
	if c.oneIn(4) {
		operand = c.number(t, 1)
	}
	c.w.Atomic(ckw.Tile{}, c.element(counters).Place, c.commuting(t), operand.Tile)
	c.written++
}

// updateGlobalCounters updates counters that work-items share. From OpenCL C 2.0 on, the legacy atomic functions are
// atomic only within a work-group, so with them each group has its own counter.
func (c *composer) updateGlobalCounters() {
	f := c.counterForm(tile.GlobalSpace)
	counters := c.newArgument(tile.GlobalSpace, f.Array(2))
	if f.Atomic {
		c.updateCounters(c.element(counters))
		return
	}
	c.updateCounters(c.counterOfGroup(counters))
}

func (c *composer) counterOfGroup(counters memory) memory {
	return counters.at(markUsed(c.id(c.w.GroupID, 0)))
}

// uncontendedAtomics updates a counter that no other work-item uses, so that the returned old values are known.
func (c *composer) uncontendedAtomics() {
	counter := c.globalElementOfItem(c.counterForm(tile.GlobalSpace))
	t := counter.form.Type
	for range 1 + c.IntN(2) {
		step, operands := pick(c.generator, c.commuting(t), tile.Assign, tile.Equal), []ckw.Tile{c.exact(t, 1).Tile}
		// tile.Equal is compare-and-exchange. Comparing with the counter's own value makes it succeed.
		if step == tile.Equal {
			operands = append(operands, markUsed(pick(c.generator, c.read(counter), c.exact(t, 1))))
			slices.Reverse(operands)
		}
		c.w.Atomic(c.declare(t, 1, 1).Tile, counter.Place, step, operands...)
	}
}

// updateLocalCounters updates counters in local memory. The old values that an atomic increment returns (tickets) go to
// the work-items in any order, so only the sum of their squares is read.
func (c *composer) updateLocalCounters() {
	f := c.counterForm(tile.LocalSpace)
	counters := c.localArray(f.Array(2))
	total, next := counters.at(c.w.Int(0)), counters.at(c.w.Int(1))
	c.barrier()
	c.when(predicate{c.item(), c.w.Int(0), tile.Equal}, func() {
		c.w.Write(total.Place, c.constant(f.Type, 1).Tile)
		c.w.Write(next.Place, c.constant(f.Type, 1).Tile)
	})
	c.barrier()
	update := func() { c.updateCounters(counters) }
	if !f.Type.IsSigned() && c.oneIn(2) {
		update = func() {
			ticket := c.w.Tile("ticket", f.Type, 1, 1)
			c.w.Atomic(ticket, next.Place, tile.Add, ckw.Scalar(c.w, f.Type, 1))
			c.w.Atomic(ckw.Tile{}, total.Place, tile.Add, c.deviceDependent(tile.Mul, ticket, ticket))
		}
	}
	c.when(c.somePredicate(true), func() { c.inBlock(true, update) })
	c.barrier()
	c.read(total)
	c.read(next)
}

// deviceDependent computes a scalar that depends on a choice of the device. It stays out of the pool of values from
// which later statements take their operands.
func (c *composer) deviceDependent(op tile.Op, operands ...ckw.Tile) ckw.Tile {
	// "open" is only the variable's name in the kernel's source.
	v := c.w.Tile("open", operands[len(operands)-1].Type(), 1, 1)
	c.w.Apply(v, op, operands...)
	c.written++
	return v
}

func (c *composer) subGroupCall(op, step tile.Op, v ckw.Tile) ckw.Tile {
	result := c.w.Tile("open", v.Type(), 1, 1)
	c.w.SubGroup(result, op, step, v)
	c.written++
	return result
}

func (c *composer) lane(t tile.Type) ckw.Tile {
	lane := c.w.Tile("lane", t, 1, 1)
	c.w.Lane(lane)
	return lane
}

// subGroupIdentity computes something that is the same however the group is divided into sub-groups.
func (c *composer) subGroupIdentity() {
	t := tile.Uint32
	if slices.Contains(c.types, tile.Uint64) {
		t = tile.Uint64
	}
	v, step := c.exact(t, 1).Tile, pick(c.generator, tile.Add, tile.Min, tile.Max)
	// direct and derived are two ways to compute one number, so their difference must be 0.
	var direct, derived ckw.Tile
	switch c.IntN(3) {
	case 0:
		direct = c.subGroupCall(tile.ScanInclusive, step, v)
		derived = c.deviceDependent(step, c.subGroupCall(tile.ScanExclusive, step, v), v)
	case 1:
		direct = c.lane(t)
		derived = c.subGroupCall(tile.ScanExclusive, tile.Add, c.deviceDependent(tile.Assign, ckw.Scalar(c.w, t, 1)))
	default:
		direct = c.w.Tile("open", t, 1, 1)
		c.w.Broadcast(direct, v)
		first := c.deviceDependent(tile.Select, c.lane(t), ckw.Scalar(c.w, t, 0), v)
		derived = c.subGroupCall(tile.Reduce, tile.Add, first)
	}
	c.w.Apply(c.declare(t, 1, 1).Tile, tile.Add, c.deviceDependent(tile.Sub, direct, derived), v)
}

// reduceIntoCounter reduces each sub-group, whose first lane then updates a counter. Any work-item may be a first lane,
// so all of a group must use the same counter.
func (c *composer) reduceIntoCounter() {
	counter := c.counterOfGroup(c.newArgument(tile.GlobalSpace, c.counterForm(tile.GlobalSpace).Array(2)))
	f, step := counter.form, pick(c.generator, tile.Min, tile.Max)
	if !f.Type.IsSigned() && c.oneIn(2) {
		step = tile.Add
	}
	reduced := c.subGroupCall(tile.Reduce, step, c.exact(f.Type, 1).Tile)
	c.when(predicate{c.lane(tile.Int32), c.w.Int(0), tile.Equal}, func() {
		c.w.Atomic(ckw.Tile{}, counter.Place, step, reduced)
	})
}
