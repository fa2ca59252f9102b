package subgroup

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file lists the cases in which a sub-group loads or stores a block of memory. A route is the way that the
// work-items move their elements: by indexing, by shuffles, or by Intel's block functions. A fit says whether the last
// sub-group is whole or partial, and a wide move has sixteen elements in each work-item.

// routeTest is a test of loads and a test of stores, by one route.
type routeTest struct {
	route subgroups.Route
	rule  harness.Rule
	types []element
	sizes []subgroups.Size
	quick []program // programs that the quick profile builds, beside those that quickPrograms adds
	// quickTypes each get a program in the quick profile. Plain loads and stores need none, because kernelwriter checks
	// those on every type. Shuffles need only a few, because subgroup/function has them on every type.
	quickTypes []element
}

// program identifies the moves that share one build.
type program struct {
	memory  memory
	element element
	size    subgroups.Size
	fit     fit
	wide    bool // it has the block functions for sixteen elements
}

var routeTests = []routeTest{
	{
		route: subgroups.Indexed,
		rule:  idRule,
		types: allElements,
		sizes: sizes,
		quick: []program{{memory: global, element: u32, size: anySize, fit: whole}},
	},
	{
		route: subgroups.Block,
		rule:  blockRule,
		types: integers,
		sizes: sizes,
		quick: []program{
			{memory: global, element: u8, size: anySize, fit: whole, wide: true},
			{memory: global, element: u32, size: 32, fit: whole},
			{memory: local, element: u32, size: anySize, fit: whole},
			{memory: local, element: u32, size: anySize, fit: partial},
		},
		quickTypes: integers,
	},
	{
		route:      subgroups.Shuffle,
		rule:       builtInRule,
		types:      scalars,
		sizes:      sizes,
		quick:      []program{{memory: global, element: u64, size: 16, fit: whole}},
		quickTypes: []element{u32, u64, f16},
	},
	{
		route:      subgroups.IntelShuffle,
		rule:       harness.Rule{Document: "cl_intel_subgroups", Section: "Sub-group Shuffle Functions"},
		types:      allElements,
		sizes:      sizes,
		quickTypes: []element{u32, u8x4},
	},
	{
		route: subgroups.Warp,
		rule:  harness.Rule{Document: "PTX ISA", Section: "shfl.sync"},
		types: allElements,
		sizes: []subgroups.Size{subgroups.WarpSize},
		quick: []program{
			{memory: global, element: u8, size: subgroups.WarpSize, fit: partial},
			{memory: local, element: f32x2, size: subgroups.WarpSize, fit: whole},
		},
		quickTypes: []element{u16, u32, u64, f16, f32, u8x4, u32x4},
	},
	{
		route: subgroups.Emulated,
		rule:  barrierRule,
		types: allElements,
		sizes: []subgroups.Size{16},
		quick: []program{{memory: local, element: u32x4, size: 16, fit: partial}},
	},
	{
		route: subgroups.WorkGroup,
		rule:  idRule,
		types: allElements,
		sizes: []subgroups.Size{anySize},
		quick: []program{{memory: global, element: u8x4, size: anySize, fit: whole}},
	},
}

func moveTests() harness.Suite {
	var suite harness.Suite
	for _, d := range []direction{load, store} {
		for _, r := range routeTests {
			suite = append(suite, r.test(d))
		}
	}
	return append(suite, blockVariants()...)
}

// quickPrograms adds the programs of quickTypes, and one with a partial sub-group. A route with sub-group functions has
// them at the sub-group size that the device chooses, because most devices have only that size.
func (r routeTest) quickPrograms() []program {
	programs, size := slices.Clone(r.quick), r.sizes[0]
	if r.route.Native() {
		size = anySize
		programs = append(programs, program{memory: global, element: u32, size: size, fit: partial})
	}
	for _, e := range r.quickTypes {
		programs = append(programs, program{memory: global, element: e, size: size, fit: whole})
	}
	return programs
}

func (r routeTest) test(d direction) harness.Test[move] {
	programs := r.quickPrograms()
	// A launch is cheap compared with a build, so the quick profile runs all the cases of its programs. Only the block
	// functions may take another path for well-aligned memory, so the other routes use only the least alignment.
	quick := func(m move) bool {
		inProgram := slices.ContainsFunc(programs, m.runsIn)
		return inProgram && (m.alignment == least || r.route == subgroups.Block)
	}
	return harness.Test[move]{
		Name: fmt.Sprintf("subgroup/%s/%s", d, r.route),
		Rule: r.rule,
		Params: r.params().
			Derive(func(m *move) { m.direction, m.route = d, r.route }).
			Where(move.defined).
			QuickOnly(quick),
		Needs:   move.needs,
		Program: move.program,
		Run:     func(t *harness.T, m move) { m.run(t) },
	}
}

func (r routeTest) params() harness.Params[move] {
	placements := []lanes.Placement{lanes.Striped, lanes.Blocked}
	counts := []int{1, 2, 3, 4, 8, 16}
	if r.route == subgroups.Block {
		placements = []lanes.Placement{lanes.Striped}
		counts = []int{1, 2, 4, 8, 16}
	}
	return harness.Combine(func(m *move) harness.Fields {
		return harness.Fields{
			harness.Vary("memory", &m.memory, global, local),
			harness.Vary("type", &m.element, r.types...),
			harness.Vary("size", &m.size, r.sizes...),
			harness.Vary("fit", &m.fit, whole, partial),
			harness.Vary("placement", &m.placement, placements...),
			harness.Vary("per_lane", &m.perLane, counts...),
			harness.Vary("align", &m.alignment, least, ample),
		}
	})
}

func (m move) runsIn(p program) bool {
	return m.memory == p.memory && m.element == p.element && m.size == p.size && m.fit == p.fit && m.wide() == p.wide
}

// defined reports whether there is such a case: the move must be possible, and among those that we test.
func (m move) defined() bool {
	if m.element.Size()*m.perLane > maxBytesPerLane {
		return false
	}
	if m.wide() && m.element.Size() > 2 { // the extensions have these for char and short only
		return false
	}
	return m.isSampled()
}

// isSampled limits the number of builds. Only the block functions combine all types with all sizes (in global
// memory), because a driver has separate code for each of their types.
func (m move) isSampled() bool {
	inGlobal, usualSize := m.memory == global, m.size == 16
	switch m.route {
	case subgroups.Indexed:
		return m.element == u32 || m.size == anySize
	case subgroups.Block:
		return m.element == u32 || m.fit == whole && (inGlobal || usualSize)
	case subgroups.Shuffle, subgroups.IntelShuffle:
		if m.element == u32 {
			return inGlobal || usualSize
		}
		return inGlobal && (m.size == anySize || usualSize && m.fit == whole)
	default:
		return true
	}
}
