package kernelwriter

import (
	"math"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests the atomic functions. Each kernel is a [hashKernel]: every work-item folds the values that it sees
// into a hash, s.state. The hashes and the global counters are compared with those of the interpreter in package tile.
//
// The methods of s write the kernel's statements. A ckw.Tile is a variable of the kernel, here always a 1x1 scalar, and
// a ckw.Place is a location in memory.

// dialect is a set of atomic functions: those of OpenCL C 1.x, or those from C11.
type dialect string

const (
	oldStyle dialect = "old"
	c11      dialect = "c11"
)

// counting is a case of the atomics test.
type counting struct {
	style dialect
	typ   tile.Type
	space tile.Space
	build harness.BuildMode
}

// form returns the type of one counter.
func (c counting) form() tile.Form { return tile.Form{Type: c.typ, Width: 1, Atomic: c.style == c11} }

// updates lists the operations whose result does not depend on their order. Signed sums could overflow.
func (c counting) updates() []tile.Op {
	updates := []tile.Op{tile.Min, tile.Max, tile.BitAnd, tile.BitOr, tile.Xor}
	if !c.typ.IsSigned() {
		updates = append(updates, tile.Add, tile.Sub)
	}
	return updates
}

// updatePerItem applies each function to a counter that only one work-item uses, so that the returned old values are
// known.
func (c counting) updatePerItem(s hashKernel) {
	f, operand := c.form(), s.randomPerItem(c.form())
	var counter ckw.Place
	if c.space == tile.GlobalSpace {
		counter = s.randomArg(c.space, f.Array(workGroups*s.size)).Index(s.global)
	} else {
		counter = s.Object("own", c.space, f.Array(s.size)).Index(s.local)
		s.Write(counter, s.randomPerItem(f))
	}
	update := func(step tile.Op, operands ...ckw.Tile) {
		before := s.Tile("before", c.typ, 1, 1)
		s.Atomic(before, counter, step, operands...)
		s.hashBits(before)
	}
	// tile.Assign is the atomic exchange.
	for _, step := range append(c.updates(), tile.Assign) {
		s.Apply(operand, tile.Xor, operand, converted(s.Writer, s.state, c.typ))
		update(step, operand)
	}
	// tile.Equal is compare-and-exchange. The exchange above has left operand in the counter, so the first comparison
	// succeeds and changes the counter. The others fail, by the lowest bit and by the highest.
	update(tile.Equal, operand, s.applyInt(tile.Xor, operand, 1))
	update(tile.Equal, operand, s.applyInt(tile.Xor, operand, 2))
	lowestAndHighest := tiledata.Literal(s.Writer, c.typ, []tile.Value{c.typ.Value(1 | 1<<(8*c.typ.Size()-1))})
	update(tile.Equal, apply(s.Writer, tile.Xor, operand, lowestAndHighest), operand)
	if !c.typ.IsSigned() {
		// The increment and the decrement. For half of the values they carry through the lowest 32 bits.
		update(tile.BitOr, s.applyInt(tile.Mul, s.applyInt(tile.BitAnd, operand, 1), math.MaxUint32))
		update(tile.Add, ckw.Scalar(s.Writer, c.typ, 1))
		update(tile.Sub, ckw.Scalar(s.Writer, c.typ, 1))
	}
	s.hashAll(counter, f)
}

// updateShared makes most work-items update the same counters. There is one counter for each function. Unless
// acrossGroups is set, each work-group has its own counters.
func (c counting) updateShared(s hashKernel, acrossGroups bool) {
	f, operand := c.form().Array(len(c.updates())), s.randomPerItem(c.form())
	updateAll := func(counters ckw.Place) {
		s.If(s.randomBelow(4), tile.NotEqual, s.Int(0), func() {
			for i, step := range c.updates() {
				s.Atomic(ckw.Tile{}, counters.Index(s.Int(i)), step, c.sparse(s, step, operand))
			}
		})
	}
	if c.space == tile.GlobalSpace {
		first := s.Int(0)
		if !acrossGroups {
			first = s.applyInt(tile.Mul, s.group, f.Length)
		}
		updateAll(s.pointer(c.space, f.Element(), s.randomArg(c.space, f.Array(workGroups*f.Length)).Index(first)))
		return
	}
	counters := s.Object("counters", c.space, f)
	s.If(s.local, tile.Less, s.Int(f.Length), func() { s.Write(counters.Index(s.local), operand) })
	s.Barrier()
	updateAll(counters)
	s.Barrier()
	s.hashAll(counters, f)
}

// sparse makes the operand of an atomic AND or an atomic OR change only one bit. Random operands would soon set or
// clear all bits, and so hide a lost update.
func (c counting) sparse(s hashKernel, step tile.Op, operand ckw.Tile) ckw.Tile {
	if step != tile.BitAnd && step != tile.BitOr {
		return operand
	}
	one := ckw.Scalar(s.Writer, c.typ, 1)
	bit := apply(s.Writer, tile.ShiftLeft, one, converted(s.Writer, s.randomBelow(8*c.typ.Size()-1), c.typ))
	if step == tile.BitAnd {
		return apply(s.Writer, tile.Xor, bit, converted(s.Writer, s.Int(-1), c.typ))
	}
	return bit
}

func (c counting) withinGroups() scenarioCase {
	return scenario{"atomic", func(s hashKernel) {
		c.updatePerItem(s)
		c.updateShared(s, false)
	}}.inUnevenGroup(c.build)
}

func (c counting) checkAcrossGroups(t *harness.T) {
	if c.space == tile.LocalSpace {
		return
	}
	acrossGroups := func() {
		scenario{"across_groups", func(s hashKernel) { c.updateShared(s, true) }}.check(t, unevenGroup, c.build)
	}
	if c.style == oldStyle && t.Device().Version >= 200 {
		// "OpenCL C 1.x Legacy Atomics" gives these functions only work-group scope, although applications rely on
		// more. Advise turns a failure into a warning.
		t.Advise(acrossGroups)
	} else {
		acrossGroups()
	}
}

// covers names the extensions and features that the case's functions come from.
func (c counting) covers() []string {
	var names []string
	switch {
	case c.typ.Size() == 8:
		names = []string{"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}
	case c.style == oldStyle && c.space == tile.GlobalSpace:
		names = []string{"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics"}
	case c.style == oldStyle:
		names = []string{"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"}
	}
	if c.style == c11 && c.space == tile.GlobalSpace {
		names = append(names, "__opencl_c_atomic_scope_device")
	}
	return names
}

// atomics checks the updates within a work-group and then, in global memory, across work-groups. The quick profile
// takes only optimised builds.
var atomics = bundled(harness.Test[counting]{
	Name: "kernelwriter/language/atomic",
	Rule: harness.OpenCLC("Atomic Functions"),
	Params: harness.Combine(func(c *counting) harness.Fields {
		return harness.Fields{
			harness.Vary("style", &c.style, oldStyle, c11),
			harness.Vary("type", &c.typ, tile.Int32, tile.Uint32, tile.Int64, tile.Uint64),
			harness.Vary("in", &c.space, tile.GlobalSpace, tile.LocalSpace),
			harness.Vary("build", &c.build, optimisedAndNot...),
		}
	}).QuickAmong(func(c counting) bool { return c.build == harness.Optimised }),
	Needs:   func(c counting) []harness.Need { return launch.Needs(c.typ) },
	Covers:  counting.covers,
	Program: ownProgram[counting],
	Run:     func(t *harness.T, c counting) { c.checkAcrossGroups(t) },
}, counting.withinGroups)
