package subgroup

import (
	"bytes"
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file runs a kernel in which each sub-group loads or stores one block of memory. A lane is a work-item of a
// sub-group, and a route is the way that it moves its elements: by indexing, by shuffles, or by Intel's block
// functions. Every byte is then compared with the model in reference/lanes.

//go:embed move.cl
var moveSource string

const (
	// workGroups is the number of work-groups in a launch.
	workGroups = 2
	// maxBytesPerLane is how many bytes a lane may hold.
	maxBytesPerLane = 128
	// region is the memory of one work-group. It holds the blocks of 128 full lanes, whatever the sub-group size.
	region = 25 << 10
)

type memory string

const (
	global memory = "global"
	local  memory = "local"
)

// alignment is the alignment of every block's first byte.
type alignment string

const (
	least alignment = "least" // the least that is legal, and no more
	ample alignment = "128"

	ampleBytes = 128
)

// fit says whether the last sub-group of the work-group is whole or partial.
type fit string

const (
	whole   fit = "whole"
	partial fit = "partial"
)

func (f fit) group() group {
	if f == partial {
		return group{101}
	}
	return group{128}
}

// move is one load or store of a block by each sub-group.
type move struct {
	direction  direction
	route      subgroups.Route
	memory     memory
	bufferKind bufferKind
	element    element
	alias      bool // call the block functions for uint by their names with _ui
	size       subgroups.Size
	fit        fit
	placement  lanes.Placement
	perLane    int // the number of elements that each work-item moves
	alignment  alignment
}

// wide reports whether the move uses the block functions for sixteen elements. They are in a program of their own,
// because a driver may lack them.
func (m move) wide() bool { return m.route == subgroups.Block && m.perLane == 16 }

// wideShorts is the need for the block functions on sixteen shorts, which came with version 1.1 of the extension. A
// cl_name_version is a 32-bit version followed by 64 characters.
var wideShorts = harness.Need{
	Feature: "cl_intel_subgroups_short 1.1",
	Met: func(d *cl.Device) bool {
		const version1_1 = 1<<22 | 1<<12
		list, _ := d.Claim(cl.DeviceExtensionsWithVersion) // a device that has no such list claims no version
		name := bytes.Index(list, []byte("cl_intel_subgroups_short\x00"))
		return name >= 4 && cl.Uint(list[name-4:name]) >= version1_1
	},
	Covers: []string{"cl_intel_subgroups_short"},
}

func (m move) needs() []harness.Need {
	width := m.element.Scalar.Size()
	if m.element == f16 {
		width = 4 // its shuffles need no extension for short
	}
	needs := append(m.route.Needs(m.size, width), m.element.Needs()...)
	if m.memory == local {
		needs = append(needs, harness.LocalMemory(region))
	}
	if m.route == subgroups.Block && m.memory == local {
		needs = append(needs, subgroups.LocalBlockIO)
	}
	if m.alias {
		needs = append(needs, harness.Extension("cl_intel_subgroups_char", "cl_intel_subgroups_short",
			"cl_intel_subgroups_long"))
	}
	if m.wide() && m.element == u16 {
		needs = append(needs, wideShorts)
	}
	return needs
}

func (m move) blockOptions() string {
	if m.alias {
		return "-DT=uint -DSUFFIX=_ui"
	}
	return subgroups.BlockOptions(m.element.Size())
}

// options returns the build options. GUARD makes move.cl skip the block functions in a partial sub-group.
func (m move) options() string {
	var options string
	if m.route == subgroups.Block {
		options = m.blockOptions()
		options += harness.DefineIf(m.wide(), "WIDE")
		options += harness.DefineIf(m.fit == partial || m.size == anySize, "GUARD")
	} else {
		options = fmt.Sprint("-DT=", m.element)
		options += harness.DefineIf(m.element == f16, "FP16")
	}
	options += fmt.Sprint(" -DREGION=", region)
	options += harness.DefineIf(m.memory == local, "LOCAL")
	return options
}

func (m move) program() string { return fmt.Sprint("move.cl ", m.route, m.size, m.options()) }

// access places the blocks so that each starts at an odd multiple of align, and so has no greater alignment. With ample
// alignment any multiple is used.
func (m move) access(align int) lanes.Access {
	a := lanes.Access{Placement: m.placement, Size: m.element.Size(), PerLane: m.perLane, Offset: align}
	if align == ampleBytes {
		a.Unit = align
	} else {
		a.Gap, a.Unit = 1, 2*align
	}
	if m.bufferKind.onHost() {
		a.Offset = 0 // the host pointer is an odd multiple already
	}
	return a
}

// align returns the blocks' alignment in bytes. The least ones for block functions are those of the Intel extensions.
func (m move) align() int {
	switch {
	case m.alignment == ample:
		return ampleBytes
	case m.route != subgroups.Block:
		return m.element.Size()
	case m.direction == load && m.memory == global:
		return max(m.element.Size(), 4)
	}
	return 16
}

// prepare fills memory and the lanes with random data, so that a stray write to any byte is noticed.
func (m move) prepare(t *harness.T, a lanes.Access, g group) transfer {
	return transfer{
		direction: m.direction,
		access:    a,
		indexed:   m.route == subgroups.Indexed,
		memory:    randomData(t, m.element, workGroups*region),
		laneData:  randomData(t, m.element, workGroups*g.Items()*a.PerLane*a.Size),
	}
}

// group is the work-group to launch. The routes without sub-group functions accept a smaller one if the kernel's limit
// is low.
func (m move) group(k *cl.Kernel) group {
	usual := m.fit.group()
	limit := harness.Must(k.LongestGroup(0, usual.Items()))
	if m.route.Native() || limit >= usual.Items() {
		return usual
	}
	if m.fit == partial {
		limit -= 5 // so that the last sub-group is still short
	}
	return group{max(limit, 1)}
}

func (m move) run(t *harness.T) {
	k := m.route.Kernel(t, m.size, moveSource, m.options(), "move")
	g := m.group(k)
	t.RequireGroup(k, g.Local()...)
	a := m.access(m.align())
	a.WholeOnly = m.route == subgroups.Block
	x := m.prepare(t, a, g)

	initial := invalidItems(workGroups * g.Items())
	items, memory, laneData := t.Buffer(initial), m.bufferKind.newBuffer(t, x.memory, m.align()), t.Buffer(x.laneData)
	storing := cl.Value(uint32(boolToInt(m.direction == store)))
	perLane := cl.Value(uint32(m.perLane))
	striped := cl.Value(uint32(boolToInt(m.placement == lanes.Striped)))
	spacing := cl.Value(words(a.Offset, a.Gap, a.Unit, 0)...)
	extent := cl.Range{Global: g.Times(workGroups), Local: g.Local()}
	harness.Do(k.Launch(extent, items, memory.buffer, laneData, storing, perLane, striped, spacing))

	x.layout = readLayout(t.Read(items, len(initial)), g.Items(), g.Items())
	if m.direction == load {
		x.seen = t.Read(laneData, len(x.laneData))
	} else {
		x.seen = memory.read(t)
	}
	x.check(t)
}
