package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/subgroups"
)

//go:embed lanes_any_size.cl
var anySizeSource string

// routeMove is one case. A route is the way that a sub-group moves its elements: by indexing, by shuffles, or by
// Intel's block functions. perLane is the number of elements for each work-item.
type routeMove struct {
	route         subgroups.Route
	bits, perLane int
}

var copyRoutes = []subgroups.Route{subgroups.Indexed, subgroups.Shuffle, subgroups.IntelShuffle, subgroups.Block}

// anySizeCopy copies with sub-group functions, at the sub-group size that the device chooses. The copy is timed, and
// compared with its source.
var anySizeCopy = harness.Test[routeMove]{
	Name: "bandwidth/subgroup/any_size",
	Rule: kernelRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Combine(func(p *routeMove) harness.Fields {
		return harness.Fields{
			harness.Vary("route", &p.route, copyRoutes...),
			harness.Vary("bits", &p.bits, 8, 16, 32, 64),
			harness.Vary("per_lane", &p.perLane, 1, 2, 4, 8),
		}
	}).QuickAmong(func(p routeMove) bool { return p.perLane == 4 }),
	// The suite subgroup checks each route's functions on the other widths.
	QuickOnlyInBench: func(p routeMove) bool { return p.bits != 64 },
	Needs: func(p routeMove) []harness.Need {
		needs := p.route.Needs(subgroups.AnySize, p.bits/8)
		if p.bits == 64 {
			needs = append(needs, harness.LongIntegers())
		}
		return needs
	},
	Run: func(t *harness.T, p routeMove) {
		options := fmt.Sprintf("%s -DN=%d", subgroups.BlockOptions(p.bits/8), p.perLane)
		kernel := p.route.Kernel(t, subgroups.AnySize, anySizeSource, options, "copy")
		size := bufferSize(t, footprint(t), 2)
		if p.route == subgroups.Shuffle || p.route == subgroups.IntelShuffle {
			size = bufferSize(t, slowFootprint(t), 2)
		}
		items := size / (p.bits / 8) / p.perLane
		measureCopy(t, size, bench.Space{
			Key:     anySizeSource + options,
			Default: bench.Launch{Local: []int{256}},
			Extent:  []int{items},
			Kernel:  singleKernel(kernel),
			Legal:   func(l bench.Launch) bool { return wholeSubGroups(kernel, l) },
		}, func(l bench.Launch, out, in *cl.Mem) error {
			return kernel.Launch(cl.Range{Global: []int{items}, Local: l.Local}, out, in)
		})
	},
}

// wholeSubGroups reports whether a launch is possible and has no partial sub-group.
func wholeSubGroups(kernel *cl.Kernel, l bench.Launch) bool {
	return harness.Must(kernel.Fits(l.Local...)) && l.Size()%max(subgroups.MaxSize(kernel, l.Local...), 1) == 0
}
