package hostapi

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// This file checks kernels that enqueue kernels.

var (
	//go:embed extension_enqueue.cl
	enqueueSource string
	//go:embed extension_default_queue.cl
	defaultQueueSource string
	//go:embed extension_null_event.cl
	nullEventSource string
)

const (
	childItems = 24
	childGroup = 2 // small, because the host cannot ask for a child's limit
)

// runParent launches a kernel of extension_enqueue.cl with a new queue on the device, and gives its output.
func (s fixture) runParent(name string, r cl.Range, in []uint32, outputs int) *cl.Mem {
	options := fmt.Sprintf("%s -D COUNT=%d -D GROUP=%d", s.Device.Language(), childItems, childGroup)
	kernel := s.t.Kernel(enqueueSource, options, name)
	if r.Local != nil {
		s.t.RequireGroup(kernel, r.Local...)
	}
	const queueIndex = 4
	s.call("clSetKernelArg", argument(kernel, queueIndex, s.deviceQueue(cl.QueueProfilingEnable)))
	out, failed := s.words(slices.Repeat([]uint32{0xa5a5a5a5}, outputs)...), s.zeros(1)
	harness.Do(kernel.Launch(r, out, s.zeros(childItems), s.words(in...), failed))
	s.checkWords("a kernel cannot enqueue a child, a marker or an event", failed, 0)
	return out
}

// parent is the scenario of a kernel whose children compute an output from random input.
func parent(name string, r cl.Range, model func(in []uint32) []uint32) scenario {
	return scenario{name, nil, func(s fixture) {
		in := s.randomWords(childItems)
		want := model(slices.Clone(in))
		s.checkWords("the children of a kernel give the wrong result", s.runParent(name, r, in, len(want)), want...)
	}}
}

func mapped(f func(uint32) uint32) func([]uint32) []uint32 {
	return func(values []uint32) []uint32 {
		for i, v := range values {
			values[i] = f(v)
		}
		return values
	}
}

func reversedIn(size int) func([]uint32) []uint32 {
	return func(values []uint32) []uint32 {
		for group := range slices.Chunk(values, size) {
			slices.Reverse(group)
		}
		return values
	}
}

var threeSteps = mapped(func(v uint32) uint32 { return ((v*3+1)*3+2)*3 + 3 })

// describedRanges is the model of the kernel "ranges".
func describedRanges([]uint32) (out []uint32) {
	for dimensions := 1; dimensions <= 3; dimensions++ {
		offset, size, group := [3]int{}, [3]int{1, 1, 1}, [3]int{1, 1, 1}
		group[dimensions-1] = 2
		copy(offset[:dimensions], []int{3, 1, 2})
		copy(size[:dimensions], []int{4, 2, 6})
		for i := range size[0] * size[1] * size[2] {
			digits := dimensions
			for d, id := range []int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]} {
				digits = digits*100 + (offset[d]+id)*10 + group[d]
			}
			out = append(out, uint32(digits))
		}
	}
	return out
}

var (
	enqueueRule  = harness.OpenCLC("Enqueuing Kernels")
	enqueueNeeds = needs(hasDeviceQueues, harness.LanguageFeature("__opencl_c_device_enqueue"))
	inFours      = cl.Range{Global: []int{childItems}, Local: []int{4}}
)

var childKernels = sharingABuild("language/enqueue", enqueueRule, enqueueNeeds, []string{"null_event"},
	parent("no_wait", items(childItems), mapped(func(v uint32) uint32 { return v + 2 })),
	parent("wait_kernel", inFours, reversedIn(childItems)),
	parent("wait_work_group", inFours, reversedIn(4)),
	parent("ranges", items(1), describedRanges),
	parent("local_arguments", items(1), reversedIn(childGroup)),
	parent("events", items(1), threeSteps),
	parent("nested", items(1), threeSteps),
	scenario{"null_event", nil, func(s fixture) {
		out := s.words(2)
		harness.Do(s.t.Kernel(nullEventSource, s.Device.Language(), "null_event").Launch(items(1), out))
		s.checkWords("CLK_NULL_EVENT is a valid event", out, 0)
	}},
	scenario{"largest_group", nil, func(s fixture) {
		longest := uint32(s.Device.Sizes(cl.DeviceMaxWorkItemSizes)[0])
		out := s.runParent("largest_group", items(1), []uint32{longest}, 2)
		s.checkWords("a child cannot run with the work-group size that its query gives", out, 1, 1)
	}},
	scenario{"profiled", nil, func(s fixture) {
		times := s.readBack(s.runParent("profiled", items(1), []uint32{0}, 4), 16)
		const day = 24 * 3600e9 // in nanoseconds; the output starts as a much larger number
		checkRange(s.t, "capture_event_profiling_info stores no time", times[8:], 0, day)
		hostcheck.Ascending(s.t, "a child is complete before its end",
			hostcheck.Number{Name: "the end", Bytes: times[:8]}, hostcheck.Number{Name: "completion", Bytes: times[8:]})
	}},
)

// The default queue belongs to its context, so this case has a context and a build of its own.
var defaultQueue = harness.Test[struct{}]{
	Name: "api/language/default_queue", Rule: enqueueRule, Needs: harness.Always[struct{}](enqueueNeeds...),
	Run: func(t *harness.T, _ struct{}) {
		s := newFixture(t).ownContext()
		s.deviceQueue(cl.QueueOnDeviceDefault)
		out := s.zeros(4)
		kernel := harness.Must(s.built(defaultQueueSource, s.Device.Language()).Kernel("on_default_queue"))
		harness.Do(kernel.Launch(items(1), out))
		s.checkWords("a child on the default queue does not run", out, 1, 7, 8, 9)
	},
}
