// Package bandwidth measures how fast a device moves data, and verifies on the host all that it moved.
//
// Under `clconform bench` its cases are tuned and timed. Anywhere else they run once, on a small size, as checks.
package bandwidth

import (
	"math/bits"
	"time"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/sharedtests"
)

// Suite holds the benchmarks, in the order of their table.
var Suite = sharedtests.WithBuildModes("bandwidth", tests, sharedtests.Sample{Name: "copy", Case: "bandwidth/buffer/copy/width=4"})

var tests = harness.Suite{
	timer,
	buffer,
	sweep,
	hostTransfer,
	queuedTransfer,
	imageTransfer,
	deviceTransfer,
	imageMove,
	imageSample,
	channelSlice,
	laneCopy,
	ownLaneCopy,
	tileStaging,
	tensorCopy,
	generated,
	localWidths,
	bankConflicts,
	pointerChase,
	roundTrip,
	peak,
	matrixProduct,
	tensorCoreProduct,
}

var kernelRule = harness.API("Executing Kernels")

// footprint is the device memory that a headline benchmark spreads over: well past the cache, and on a GPU enough to
// make the launch a negligible part of the time.
func footprint(t *harness.T) int {
	if !t.Settings().Bench {
		return floorPower(min(1<<20, t.MemoryLimit()))
	}
	size := 2 * bench.PastCache(t)
	if !onCPU(t) {
		size = max(size, min(t.Device().Int(cl.DeviceGlobalMemSize)/16, 4<<30))
	}
	return floorPower(min(size, t.MemoryLimit()/2))
}

// slowness shrinks work that a GPU does in hardware, and a CPU far more slowly than any memory brings the data.
const slowness = 8

// slowFootprint is the footprint for such work.
func slowFootprint(t *harness.T) int {
	if t.Settings().Bench && onCPU(t) {
		return footprint(t) / slowness
	}
	return footprint(t)
}

func onCPU(t *harness.T) bool { return t.Device().Kind&cl.DeviceTypeCPU != 0 }

// share is the size of each of n buffers that together fill a footprint.
func share(t *harness.T, footprint, n int) int {
	return floorPower(min(footprint/n, t.Device().Int(cl.DeviceMaxMemAllocSize)))
}

// grown doubles a size of a benchmark, up to most, while a launch stays brief: a GPU's watchdog may end a long one.
// Each doubling takes growth times as long. These trials enter no figure, and are not checked.
func grown(t *harness.T, size, most, growth int, launch func(size int) error) int {
	const brief = 16 * time.Millisecond
	for t.Settings().Bench && 2*size <= most {
		if took := bench.Fastest(t, func() error { return launch(size) }); took > brief/time.Duration(growth) {
			break
		}
		size *= 2
	}
	return size
}

func computeUnits(t *harness.T) int { return max(t.Device().Int(cl.DeviceMaxComputeUnits), 1) }

func floorPower(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// operation is what a benchmark does with memory.
type operation string

const (
	opRead  operation = "read"
	opWrite operation = "write"
	opCopy  operation = "copy"
	opTriad operation = "triad"
)

// kernels makes each of a program's kernels once, by the items that a work-item handles. The kernels that only a tuner
// would try stand under TUNING, to keep the other builds short.
func kernels(t *harness.T, source, options string, name func(items int) string) func(items int) *cl.Kernel {
	if t.Settings().TunerCache != "" {
		options += " -DTUNING"
	}
	made := map[string]*cl.Kernel{}
	return func(items int) *cl.Kernel {
		if made[name(items)] == nil {
			made[name(items)] = t.Kernel(source, options, name(items))
		}
		return made[name(items)]
	}
}

// only is the choice of kernels when there is just one.
func only(kernel *cl.Kernel) func(items int) *cl.Kernel {
	return func(int) *cl.Kernel { return kernel }
}
