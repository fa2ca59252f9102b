package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/subgroups"
)

//go:embed lanes.cl
var lanesSource string

type (
	placement string
	laneMove  struct {
		placement     placement
		bits, perLane int
	}
)

const (
	striped placement = "striped"
	blocked placement = "blocked"
	blockIO placement = "block_io"
)

func (p laneMove) element() subgroups.BlockType { return subgroups.BlockTypes[p.bits/8] }

// options returns the build options of lanes.cl: T is the element type, N the elements per lane, and S the sub-group
// size.
func (p laneMove) options(lanes int) string {
	options := fmt.Sprintf("-DT=%s -DN=%d -DS=%d", p.element().Name, p.perLane, lanes)
	if p.placement != blockIO {
		return options
	}
	suffix := p.element().Suffix
	if p.perLane > 1 {
		suffix += fmt.Sprint(p.perLane)
	}
	options += " -DBLOCK_READ=intel_sub_group_block_read" + suffix
	options += " -DBLOCK_WRITE=intel_sub_group_block_write" + suffix
	return options
}

// laneCopy measures copies in which a sub-group moves a block: striped (neighbouring lanes take neighbouring elements),
// blocked (each lane takes a contiguous run), or with Intel's block functions. A lane is a work-item of a sub-group.
var laneCopy = harness.Test[laneMove]{
	Name: "bandwidth/subgroup/copy",
	Rule: kernelRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Combine(func(p *laneMove) harness.Fields {
		return harness.Fields{
			harness.Vary("bits", &p.bits, 8, 16, 32, 64),
			harness.Vary("per_lane", &p.perLane, 1, 2, 4, 8),
			harness.Vary("placement", &p.placement, striped, blocked, blockIO),
		}
	}).QuickAmong(func(p laneMove) bool { return p.bits == 32 && p.perLane >= 4 }),
	// One count is enough to check this kernel.
	QuickOnlyInBench: func(p laneMove) bool { return p.perLane != 4 },
	Needs: func(p laneMove) (needs []harness.Need) {
		if p.placement == blockIO {
			needs = append(needs, harness.Extension(p.element().Extension))
		}
		if p.bits == 64 {
			needs = append(needs, harness.LongIntegers())
		}
		return needs
	},
	Run: func(t *harness.T, p laneMove) {
		lanes := subgroups.Usual(t.Device())
		options := p.options(lanes)
		size := bufferSize(t, footprint(t), 2)
		kernel := t.Kernel(lanesSource, options, string(p.placement))
		items := size / (p.bits / 8) / p.perLane
		measureCopy(t, size, bench.Space{
			Key:     lanesSource + options,
			Default: bench.Launch{Local: []int{256}},
			Extent:  []int{items},
			Kernel:  singleKernel(kernel),
			Legal: func(l bench.Launch) bool {
				if p.placement == blockIO && len(subgroups.Offered(t.Device())) == 0 { // the device chooses the size
					return wholeSubGroups(kernel, l)
				}
				return l.Size()%lanes == 0
			},
		}, func(l bench.Launch, out, in *cl.Mem) error {
			return kernel.Launch(cl.Range{Global: []int{items}, Local: l.Local}, out, in)
		})
	},
}

// measureCopy measures a kernel that copies one buffer to another, and verifies the copy.
func measureCopy(t *harness.T, size int, space bench.Space, launch func(l bench.Launch, out, in *cl.Mem) error) {
	data := newRandomData(t)
	in, out := data.upload(t, size), newBuffer(t, size)
	bench.Measure(t, withOutputCheck(t, bench.Work{
		Bytes: 2 * size, Space: space,
		Run: func(l bench.Launch) error { return launch(l, out, in) },
	}, out, size, data.stream))
}
