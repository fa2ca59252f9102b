package bandwidth

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
	"clconform/suites/internal/sycl"
)

// This file has the benchmarks in SYCL. They have the sizes, the kernels and the checks of their namesakes in OpenCL.

//go:embed sycl.cpp.txt
var syclSource string

var syclRule = sycl.Rule("SYCL functions for invoking kernels")

// syclProgram is the one program of all these benchmarks.
var syclProgram = sync.OnceValue(func() string {
	var text strings.Builder
	harness.Do(template.Must(template.New("sycl").Parse(syclSource)).Execute(&text, syclStagingKernels()))
	return staging.SYCLSource + text.String()
})

// syclWidth is the number of uints in the program's vectors.
const syclWidth = 4

var syclBuffer = harness.Test[bufferCase]{
	Name: "bandwidth/sycl/buffer", Rule: syclRule, Patience: sycl.TimeFactor,
	Labels: harness.Always[bufferCase](sycl.Label),
	Params: harness.Combine(func(p *bufferCase) harness.Fields {
		return harness.Fields{harness.Vary("", &p.op, opRead, opCopy), harness.Vary("width", &p.width, syclWidth)}
	}),
	Program: func(bufferCase) string { return "sycl.cpp" },
	Run: func(t *harness.T, p bufferCase) {
		q := newSYCLQueue(t)
		size := q.bufferSize(q.footprint(), buffersOf[p.op])
		if p.op == opRead {
			q.measure(q.reading(size))
		} else {
			q.measure(q.copying(size))
		}
	},
}

// streaming is work in which the kernels with a prefix go once over count elements.
func (q *syclQueue) streaming(prefix string, count int, items []int) bench.Work {
	kernel := func(l bench.Launch) string { return fmt.Sprint(prefix, l.Items) }
	return bench.Work{
		Space: bench.Space{
			Key:     syclProgram() + q.t.Settings().SYCLFlags,
			Default: bench.Launch{Local: []int{256}, Items: items[0]}, Extent: []int{count}, Items: items,
			Legal: func(l bench.Launch) bool { return count%(l.Size()*l.Items) == 0 && q.fits(kernel(l), l.Size()) },
		},
		Run: func(l bench.Launch) error {
			return q.run(sycl.Options{"kernel": kernel(l), "groups": count / l.Items / l.Size(), "local": l.Size()})
		},
	}
}

func (q *syclQueue) copying(size int) bench.Work {
	work, data := q.streaming(string(opCopy), size/(4*syclWidth), movedItems), newRandomData(q.t)
	work.Bytes = 2 * size
	q.upload("a", data, size)
	return withCheckOf(q.t, work, q.allocate("out", size), size, data.stream)
}

func (q *syclQueue) reading(size int) bench.Work {
	r, data := newReader(q.onCPU(), syclWidth), newRandomData(q.t)
	count := size / (4 * syclWidth) / r.run
	work := q.streaming(r.kernel, count, r.items)
	work.Bytes, work.Space.Default.Items = size, r.start
	if r.run > 1 {
		work.Space.Extent = []int{1}
	}
	input := source{data: data, size: size, rounds: 1, unit: 4, store: q.upload("a", data, size).write}
	sumsSize := 4 * count / r.items[0] // for groups of one work-item
	groups := func(l bench.Launch) int { return count / l.Items / l.Size() }
	return withSumCheck(q.t, work, input, q.allocate("out", sumsSize), sumsSize, groups)
}

// syclRoutes names the class of each route in staging.hpp.txt.
var syclRoutes = map[subgroups.Route]string{
	subgroups.Emulated: "Emulated", subgroups.Indexed: "Indexed", staging.GroupLoad: "GroupLoad",
}

// syclSubGroupSizes are the sizes for which the program has staging kernels, with the preferred one first.
var syclSubGroupSizes = []int{16, 32, 64, 8}

// syclStagingKernel is a line of the template in sycl.cpp.txt.
type syclStagingKernel struct{ staging.Config }

func (k syclStagingKernel) Name() string {
	return fmt.Sprintf("stage_%v_%v_%d", k.Type, k.Route, k.Shape.Lanes)
}

func (k syclStagingKernel) Class() string  { return syclRoutes[k.Route] }
func (k syclStagingKernel) Bits() int      { return 8 * k.Type.Size() }
func (k syclStagingKernel) Extended() bool { return k.Route == staging.GroupLoad }

func syclStagingKernels() (kernels []syclStagingKernel) {
	for _, route := range slices.Sorted(maps.Keys(syclRoutes)) {
		sizes := syclSubGroupSizes
		if route == subgroups.Emulated {
			sizes = sizes[:1]
		}
		for _, typ := range stagedTypes {
			for _, size := range sizes {
				c := staging.Config{Route: route, Type: typ, Shape: stagedShape(size, typ)}
				kernels = append(kernels, syclStagingKernel{c})
			}
		}
	}
	return kernels
}

// stagingKernel chooses the kernel with a sub-group size that the device offers.
func (q *syclQueue) stagingKernel(c staging.Config) syclStagingKernel {
	kernels := syclStagingKernels()
	i := slices.IndexFunc(kernels, func(k syclStagingKernel) bool {
		isOffered := k.Route == subgroups.Emulated || q.facts.subGroupSizes&k.Shape.Lanes != 0
		return k.Route == c.Route && k.Type == c.Type && isOffered
	})
	if i < 0 {
		q.t.Skip("sub-groups of 8, 16, 32 or 64")
	}
	return kernels[i]
}

var syclStaging = harness.Test[staging.Config]{
	Name: "bandwidth/sycl/staging", Rule: syclRule, Patience: sycl.TimeFactor,
	Labels: harness.Always[staging.Config](sycl.Label),
	Params: harness.Combine(func(c *staging.Config) harness.Fields {
		return harness.Fields{
			harness.Vary("type", &c.Type, stagedTypes...),
			harness.Vary("route", &c.Route, subgroups.Emulated, staging.GroupLoad, subgroups.Indexed),
		}
	}).QuickAmong(func(c staging.Config) bool { return c.Type == staging.Int8 || c.Route != subgroups.Emulated }),
	Program: func(staging.Config) string { return "sycl.cpp" },
	Run: func(t *harness.T, c staging.Config) {
		q := newSYCLQueue(t)
		kernel := q.stagingKernel(c)
		launch := sycl.Options{"kernel": kernel.Name(), "local": kernel.Shape.Groups * kernel.Shape.Lanes}
		q.ask("require", launch, nil)

		footprint := q.footprint()
		if t.Settings().Bench && q.onCPU() {
			footprint /= cpuSlowdown
		}
		m := newTiledMatrices(t, kernel.Config, q.bufferSize(footprint, 2))
		launch["groups"], launch["across"] = m.across*m.down, m.across
		maps.Copy(launch, staging.CutOptions(m.first))
		q.upload("a", m.a, m.sizeA)
		q.upload("b", m.b, m.total-m.sizeA)
		work := bench.Work{Bytes: 2 * m.total, Run: func(bench.Launch) error { return q.run(launch) }}
		q.measure(withCheckOf(t, work, q.allocate("out", m.total), m.total, m.staged))
	},
}
