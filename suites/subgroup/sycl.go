package subgroup

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
	"clconform/suites/internal/sycl"
)

// This file tests SYCL's group_load and group_store. A SYCL program runs as a child process on byte arrays, called
// blobs. Its results get the same checks as those of the OpenCL C kernels. A lane is a work-item of a sub-group.

//go:embed move.cpp.txt
var moveProgram string

var syclRule = harness.Rule{Document: "sycl_ext_oneapi_group_load_store", Section: "Load API, Store API"}

// needsGroupOf is the need for 1D work-groups of that many work-items. The SYCL program checks its kernel's limit
// itself.
func needsGroupOf(items int) harness.Need {
	return harness.Need{Feature: fmt.Sprint("work-groups of ", items), Met: func(d *cl.Device) bool {
		return items <= min(d.Int(cl.DeviceMaxWorkGroupSize), d.Sizes(cl.DeviceMaxWorkItemSizes)[0])
	}}
}

// values is what a lane holds. move.cpp.txt has a kernel for each.
type values struct {
	element element
	perLane int
}

func (v values) String() string { return fmt.Sprintf("%vx%d", v.element, v.perLane) }

type syclMove struct {
	direction direction
	memory    memory
	values    values
	fullGroup bool // the call has the SYCL property full_group
}

// variant is one launch of a case.
type variant struct {
	placement lanes.Placement
	// Whether the call is made by the whole work-group, passes a multi_ptr, and has the SYCL properties
	// contiguous_memory and alignment<16>.
	workGroup, multiPtr, contiguous, aligned bool
	fit                                      fit
	align                                    int // the alignment of the memory, in bytes
}

func (v variant) String() string {
	text := fmt.Sprintf("%s, %s, align %d", v.placement, v.fit, v.align)
	for i, set := range []bool{v.workGroup, v.multiPtr, v.contiguous, v.aligned} {
		if set {
			text += []string{", work-group", ", multi_ptr", ", contiguous_memory", ", alignment<16>"}[i]
		}
	}
	return text
}

// variants combines the pointer types and properties with the alignments at which an implementation may change its
// method.
func (m syclMove) variants() (all []variant) {
	for _, v := range []variant{
		{}, {contiguous: true}, {multiPtr: true}, {multiPtr: true, contiguous: true}, {contiguous: true, aligned: true},
		{workGroup: true, contiguous: true}, {workGroup: true, multiPtr: true},
	} {
		for _, v.placement = range []lanes.Placement{lanes.Striped, lanes.Blocked} {
			for _, v.fit = range []fit{whole, partial} {
				alignments := slices.Compact([]int{m.values.element.Size(), max(m.values.element.Size(), 4), 16})
				for _, v.align = range alignments {
					if (v.fit == whole || !m.fullGroup) && (v.align == 16 || !v.aligned) {
						all = append(all, v)
					}
				}
			}
		}
	}
	return all
}

// run launches all the variants in one request. sycl.Compiler skips the case if the host has no SYCL compiler.
func (m syclMove) run(t *harness.T) {
	sycl.Compiler(t)
	e := m.values.element
	choice := words(e.Size(), boolToInt(e.Floating()), m.values.perLane,
		boolToInt(m.direction == store), boolToInt(m.memory == local), boolToInt(m.fullGroup))
	blobs := [][]byte{choice}
	var transfers []transfer
	variants := m.variants()
	for _, v := range variants {
		one := move{direction: m.direction, element: e, placement: v.placement, perLane: m.values.perLane}
		g, a := v.fit.group(), one.access(v.align)
		x := one.prepare(t, a, g) // also for an unwanted variant, so that the others get the same random data
		if t.Wants(v.String()) {
			transfers = append(transfers, x)
			launch := words(g.Items(), workGroups, a.Offset, a.Gap, a.Unit, boolToInt(v.placement == lanes.Striped),
				boolToInt(v.workGroup), boolToInt(v.multiPtr), boolToInt(v.contiguous), boolToInt(v.aligned))
			blobs = append(blobs, launch, invalidItems(workGroups*g.Items()), x.memory, x.laneData)
		}
	}
	sycl.Run(t, moveProgram, blobs, func(after [][]byte) {
		for i, v := range slices.DeleteFunc(variants, func(v variant) bool { return !t.Wants(v.String()) }) {
			// After the first blob, each variant has four: its parameters, the ids, the memory and the lanes' values.
			x, launch, items := transfers[i], after[1+4*i:], v.fit.group().Items()
			x.layout, x.seen = readLayout(launch[1], items, items), launch[3-boolToInt(m.direction == store)]
			t.Sub(v.String(), func() { x.check(t) })
		}
	})
}

func syclTests() harness.Suite {
	suite := harness.Suite{harness.Test[syclMove]{
		Name: "subgroup/sycl", Rule: syclRule, Patience: sycl.TimeFactor, Labels: harness.Always[syclMove](sycl.Label),
		// With QuickSingles, the quick profile has each value of a parameter, but not each pair.
		Params: harness.Combine(func(m *syclMove) harness.Fields {
			return harness.Fields{
				harness.Vary("", &m.direction, load, store),
				harness.Vary("memory", &m.memory, global, local),
				harness.Vary("full_group", &m.fullGroup, false, true),
				harness.Vary("values", &m.values,
					values{u8, 16}, values{u16, 2}, values{u32, 1}, values{u32, 8}, values{u64, 4}, values{f16, 4},
					values{f32, 3}),
			}
		}).QuickSingles(),
		Needs: func(m syclMove) []harness.Need {
			needs := move{route: subgroups.Indexed, memory: m.memory, element: m.values.element}.needs()
			return append(needs, needsGroupOf(whole.group().Items()))
		},
		Run: func(t *harness.T, m syclMove) { m.run(t) },
	}}
	return append(suite, syclStagingTests()...)
}
