package subgroup

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

//go:embed move.cl
var moveSource string

// region is the memory of one work-group. It holds the blocks of 128 lanes of 128 bytes, whatever the sub-group size.
const region = 25 << 10

// element is a type of OpenCL C.
type element struct {
	scalar harness.Scalar
	count  int
}

func (e element) size() int { return e.scalar.Size() * e.count }

func (e element) String() string {
	if e.count == 1 {
		return e.scalar.String()
	}
	return fmt.Sprintf("%v%d", e.scalar, e.count)
}

// random makes data. A floating-point value is a normal number, which any move keeps bit for bit.
func (e element) random(t *harness.T, size int) []byte {
	data := t.Random(size)
	for i := e.scalar.Size() - 1; e.scalar >= harness.Half && i < size; i += e.scalar.Size() {
		data[i] = data[i]&^0x40 | 0x20
	}
	return data
}

var (
	u8, u16, u32, u64  = element{harness.Uint8, 1}, element{harness.Uint16, 1}, element{harness.Uint32, 1}, element{harness.Uint64, 1}
	f16, f32           = element{harness.Half, 1}, element{harness.Float, 1}
	u8x4, f32x2, u32x4 = element{harness.Uint8, 4}, element{harness.Float, 2}, element{harness.Uint32, 4}
)

type memory string

const (
	global memory = "global"
	local  memory = "local"
)

// alignment is that of every block's first byte.
type alignment string

const (
	least alignment = "least" // the least that is legal, and no more
	ample alignment = "128"
)

// fit is whether the work-group ends with a short sub-group.
type fit string

const (
	whole   fit = "whole"
	partial fit = "partial"
)

func (f fit) group() group { return map[fit]group{whole: {128}, partial: {101}}[f] }

type move struct {
	direction direction
	route     subgroups.Route
	memory    memory
	element   element
	size      subgroups.Size
	fit       fit
	placement lanes.Placement
	perLane   int
	alignment alignment
}

var (
	memoryAxis    = harness.Over("memory", func(m *move) *memory { return &m.memory }, global, local)
	placementAxis = harness.Over("placement", func(m *move) *lanes.Placement { return &m.placement }, lanes.Striped, lanes.Blocked)
)

func moveTests() harness.Suite {
	var suite harness.Suite
	scalars := []element{u8, u16, u32, u64, f16, f32}
	all := append(slices.Clone(scalars), u8x4, f32x2, u32x4)
	for _, d := range []direction{load, store} {
		add := func(route subgroups.Route, rule harness.Rule, elements []element, sizes []subgroups.Size, quick func(move) bool) {
			perLane, placement := []int{1, 2, 3, 4, 8, 16}, placementAxis
			if route == subgroups.Block {
				perLane = []int{1, 2, 4, 8, 16}
				placement = harness.Over("placement", func(m *move) *lanes.Placement { return &m.placement }, lanes.Striped)
			}
			complete := func(m move) move { m.direction, m.route = d, route; return m }
			params := harness.Cross(
				memoryAxis,
				harness.Over("type", func(m *move) *element { return &m.element }, elements...),
				harness.Over("size", func(m *move) *subgroups.Size { return &m.size }, sizes...),
				harness.Over("fit", func(m *move) *fit { return &m.fit }, whole, partial),
				placement,
				harness.Over("per_lane", func(m *move) *int { return &m.perLane }, perLane...),
				harness.Over("align", func(m *move) *alignment { return &m.alignment }, least, ample),
			).Where(func(m move) bool { return complete(m).defined() })
			// A launch costs nothing beside its build, so the quick profile has all the cases of the programs that it picks.
			suite = append(suite, harness.Test[move]{
				Name: fmt.Sprintf("subgroup/%s/%s", d, route), Rule: rule,
				Params:  params.QuickAmong(quick).QuickAlso(func(m move) bool { return quick(m) && (m.alignment == least || route == subgroups.Block) }),
				Needs:   func(m move) []harness.Need { return complete(m).needs() },
				Program: func(m move) string { return fmt.Sprint("move.cl ", route, m.size, complete(m).options()) },
				Run:     func(t *harness.T, m move) { complete(m).run(t) },
			})
		}
		is := func(m move, memory memory, e element, size subgroups.Size, f fit) bool {
			return m.memory == memory && m.element == e && m.size == size && m.fit == f
		}
		add(subgroups.Indexed, idRule, all, sizes, func(m move) bool { return is(m, global, u32, 8, m.fit) })
		add(subgroups.Block, blockRule, scalars[:4], sizes, func(m move) bool {
			if m.perLane == 16 {
				return is(m, global, u8, 16, whole)
			}
			return is(m, global, u8, 16, whole) || is(m, global, u16, 8, whole) || is(m, global, u32, 32, whole) ||
				is(m, global, u64, 16, whole) || is(m, local, u32, 16, partial)
		})
		add(subgroups.Shuffle, builtInRule, scalars, sizes, func(m move) bool { return is(m, global, map[direction]element{load: u64, store: u8}[d], 16, whole) })
		add(subgroups.IntelShuffle, harness.Rule{Document: "cl_intel_subgroups", Section: "Sub-group Shuffle Functions"}, all, sizes,
			func(m move) bool { return is(m, global, map[direction]element{load: u32, store: f32x2}[d], 16, whole) })
		add(subgroups.Warp, harness.Rule{Document: "PTX ISA", Section: "shfl.sync"}, all, []subgroups.Size{subgroups.WarpSize},
			func(m move) bool { return is(m, global, u8, 32, partial) || is(m, local, f32x2, 32, whole) })
		add(subgroups.Emulated, harness.OpenCLC("Synchronization Functions"), all, []subgroups.Size{16}, func(m move) bool { return is(m, local, u32x4, 16, partial) })
		add(subgroups.WorkGroup, idRule, all, []subgroups.Size{anySize}, func(m move) bool { return is(m, global, u8x4, anySize, whole) })
	}
	return suite
}

// defined keeps what the extensions define. It also keeps the builds down: only block functions, whose every type is
// other code in a driver, cross all types with all sizes, in global memory.
func (m move) defined() bool {
	switch {
	case m.element.size()*m.perLane > 128:
		return false
	case m.route == subgroups.Block:
		return (m.perLane < 16 || m.element.size() <= 2) && (m.element == u32 || m.fit == whole && (m.memory == global || m.size == 16))
	case !m.route.Native():
		return true
	case m.route == subgroups.Indexed:
		return m.element == u32 || m.size == anySize
	}
	return m.element == u32 && (m.memory == global || m.size == 16) || m.memory == global && m.fit == whole && m.size == 16
}

// wideShorts came with version 1.1 of the extension. A cl_name_version is a word and 64 characters.
var wideShorts = harness.Need{Feature: "cl_intel_subgroups_short 1.1", Met: func(d *cl.Device) bool {
	list, _ := d.Claim(cl.DeviceExtensionsWithVersion) // a device that has no such list claims no version
	at := bytes.Index(list, []byte("cl_intel_subgroups_short\x00"))
	return at >= 4 && cl.Uint(list[at-4:at]) >= 1<<22|1<<12
}}

func (m move) needs() []harness.Need {
	width := m.element.scalar.Size()
	if m.element == f16 {
		width = 4 // its shuffles need no extension for short
	}
	needs := m.route.Needs(m.size, width)
	if m.element == f16 {
		needs = append(needs, harness.Extension("cl_khr_fp16"))
	}
	if m.element == u64 {
		needs = append(needs, harness.LongIntegers())
	}
	if m.memory == local {
		needs = append(needs, subgroups.LocalMemory(region))
	}
	if m.route == subgroups.Block && m.memory == local {
		needs = append(needs, subgroups.LocalBlockIO)
	}
	if m.route == subgroups.Block && m.perLane == 16 && m.element == u16 {
		needs = append(needs, wideShorts)
	}
	return needs
}

func (m move) options() string {
	options := fmt.Sprint("-DT=", m.element, flag(m.element == f16, "FP16"))
	if m.route == subgroups.Block {
		options = subgroups.BlockOptions(m.element.size()) + flag(m.perLane == 16, "WIDE") + flag(m.fit == partial || m.size == anySize, "GUARD")
	}
	return fmt.Sprint(options, " -DREGION=", region, flag(m.memory == local, "LOCAL"), flag(m.direction == store, "STORING"))
}

// access spaces the blocks so that each starts at an odd multiple of align, or with 128 at any multiple.
func (m move) access(align int) lanes.Access {
	a := lanes.Access{Placement: m.placement, Size: m.element.size(), PerLane: m.perLane, Offset: align, Gap: 1, Unit: 2 * align}
	if align == 128 {
		a.Gap, a.Unit = 0, align
	}
	return a
}

func (m move) align() int {
	switch {
	case m.alignment == ample:
		return 128
	case m.route != subgroups.Block:
		return m.element.size()
	case m.direction == load && m.memory == global:
		return max(m.element.size(), 4)
	}
	return 16
}

// workGroups is how many a launch has.
const workGroups = 2

// prepare fills memory and the lanes with random data, so that every byte that should not change is a guard.
func (m move) prepare(t *harness.T, a lanes.Access, g group) transfer {
	return transfer{
		direction: m.direction, access: a,
		memory: m.element.random(t, workGroups*region), held: m.element.random(t, workGroups*g.items()*a.PerLane*a.Size),
	}
}

func (m move) run(t *harness.T) {
	k, g := m.route.Kernel(t, m.size, moveSource, m.options(), "move"), m.fit.group()
	if limit := harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize)); !m.route.Native() && limit < g.items() {
		g = group{max(limit-5*number(m.fit == partial), 1)}
	}
	t.RequireGroup(k, g.local()...)
	a := m.access(m.align())
	a.WholeOnly = m.route == subgroups.Block
	x, room := m.prepare(t, a, g), blank(workGroups*g.items())
	items, memory, held := t.Buffer(room), t.Buffer(x.memory), t.Buffer(x.held)
	harness.Do(k.Launch(cl.Range{Global: g.times(workGroups), Local: g.local()}, items, memory, held, cl.Value(uint32(m.perLane)),
		cl.Value(uint32(number(m.placement == lanes.Striped))), cl.Value(words(a.Offset, a.Gap, a.Unit, 0)...)))
	x.layout = readLayout(t.Read(items, len(room)), g.items(), g.items())
	if m.direction == load {
		x.seen = t.Read(held, len(x.held))
	} else {
		x.seen = t.Read(memory, len(x.memory))
	}
	x.check(t)
}
