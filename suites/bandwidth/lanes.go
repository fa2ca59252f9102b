package bandwidth

import (
	_ "embed"
	"fmt"
	"slices"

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

// laneTypes gives each element size its type, the suffix of its block functions, and the extension that has them.
var laneTypes = map[int]struct{ name, suffix, extension string }{
	8:  {"uchar", "_uc", "cl_intel_subgroups_char"},
	16: {"ushort", "_us", "cl_intel_subgroups_short"},
	32: {"uint", "", "cl_intel_subgroups"},
	64: {"ulong", "_ul", "cl_intel_subgroups_long"},
}

// laneCount is the device's warp size, or else a sub-group size that it offers.
func laneCount(d *cl.Device) int {
	if d.Has("cl_nv_device_attribute_query") {
		return d.Int(cl.DeviceWarpSizeNV)
	}
	if offered := subgroups.Offered(d); len(offered) > 0 && !slices.Contains(offered, 16) {
		return slices.Max(offered)
	}
	return 16
}

var laneCopy = harness.Test[laneMove]{
	Name: "bandwidth/subgroup/copy",
	Rule: kernelRule,
	Params: harness.Cross(
		harness.Over("bits", func(p *laneMove) *int { return &p.bits }, 8, 16, 32, 64),
		harness.Over("per_lane", func(p *laneMove) *int { return &p.perLane }, 1, 2, 4, 8),
		harness.Over("placement", func(p *laneMove) *placement { return &p.placement }, striped, blocked, blockIO),
	).QuickAmong(func(p laneMove) bool { return p.bits == 32 && p.perLane >= 4 }),
	Needs: func(p laneMove) []harness.Need {
		if p.placement == blockIO {
			return []harness.Need{harness.Extension(laneTypes[p.bits].extension)}
		}
		return nil
	},
	Run: func(t *harness.T, p laneMove) {
		lanes, element := laneCount(t.Device()), laneTypes[p.bits]
		options := fmt.Sprintf("-DT=%s -DN=%d -DS=%d", element.name, p.perLane, lanes)
		if p.placement == blockIO {
			suffix := element.suffix
			if p.perLane > 1 {
				suffix += fmt.Sprint(p.perLane)
			}
			options += fmt.Sprintf(" -DBLOCK_READ=intel_sub_group_block_read%s -DBLOCK_WRITE=intel_sub_group_block_write%[1]s", suffix)
		}
		size, kernel := share(t, footprint(t), 2), t.Kernel(lanesSource, options, string(p.placement))
		items := size / (p.bits / 8) / p.perLane
		measureCopy(t, size, bench.Space{
			Key: lanesSource + options, Default: bench.Launch{Local: []int{256}}, Extent: []int{items}, Kernel: only(kernel),
			Legal: func(l bench.Launch) bool { return l.Size()%lanes == 0 },
		}, func(l bench.Launch, out, in *cl.Mem) error {
			return kernel.Launch(cl.Range{Global: []int{items}, Local: l.Local}, out, in)
		})
	},
}

// measureCopy measures a kernel that copies one buffer to another.
func measureCopy(t *harness.T, size int, space bench.Space, launch func(l bench.Launch, out, in *cl.Mem) error) {
	data := newNoise(t)
	in, out := data.upload(t, size), newBuffer(t, size)
	bench.Measure(t, writing(t, bench.Work{
		Bytes: 2 * size, Space: space,
		Run: func(l bench.Launch) error { return launch(l, out, in) },
	}, out, size, data.stream))
}
