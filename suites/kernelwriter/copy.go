package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file tests async_work_group_copy and its strided form. The kernel is a [hashKernel]: each work-item folds what
// it reads into a hash. The hashes and the global arrays are compared with those of the interpreter in package tile.

// copying is one case.
type copying struct {
	typ   tile.Type
	width int
	group group
}

// write copies more elements than the group has work-items. It copies to local memory without a stride and back with
// one, and then the reverse. Global elements between and after the copied ones must not change.
func (c copying) write(s hashKernel) {
	const stride = 3
	f, count := tile.Vector(c.typ, c.width), 2*s.size+3
	local := s.pointer(tile.LocalSpace, f, s.Object("staged", tile.LocalSpace, f.Array(count)).Index(s.Int(0)))
	global := func() ckw.Place {
		perGroup := count*stride + 1
		array := s.randomArg(tile.GlobalSpace, f.Array(workGroups*perGroup))
		return s.pointer(tile.GlobalSpace, f, array.Index(s.applyInt(tile.Mul, s.group, perGroup)))
	}
	for _, strides := range [][2]int{{1, stride}, {stride, 1}} {
		s.Barrier()
		s.AsyncCopy(local, global(), s.Int(count), s.Int(strides[0]))
		s.Barrier()
		// Read an element that another work-item is likely to have copied. s.save stores the hash so far.
		s.hashAll(local.Index(s.oppositeItem()), f)
		s.save()
		s.Barrier()
		s.AsyncCopy(global(), local, s.Int(count), s.Int(strides[1]))
	}
}

// copies is the test. Its quick cases cover each value of a parameter, but not each pair.
var copies = bundled(harness.Test[copying]{
	Name: "kernelwriter/language/async_copy",
	Rule: harness.OpenCLC("Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"),
	Params: harness.Combine(func(c *copying) harness.Fields {
		return harness.Fields{
			harness.Vary("type", &c.typ, tile.Types()[1:]...),
			harness.Vary("width", &c.width, tile.Widths()...),
			harness.Vary("group", &c.group, group{1, 1, 1}, unevenGroup, group{4, 3, 2}),
		}
	}).QuickSingles(),
	Needs:   func(c copying) []harness.Need { return launch.Needs(c.typ) },
	Program: ownProgram[copying],
}, func(c copying) scenarioCase { return scenarioCase{scenario: scenario{"copy", c.write}, group: c.group} })
