// Package bandwidth measures how fast a device moves data and computes, and verifies every result on the host.
//
// Under `clconform bench` its cases are tuned and timed. Under any other command they run once, on a small size, as
// correctness checks. Every timed repeat (one run of the work) is also verified with a checksum, so that a driver
// cannot look fast by skipping work.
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
var Suite = sharedtests.WithBuildModes("bandwidth", tests, sharedtests.Sample{
	Name:  "copy",
	Case:  "bandwidth/buffer/copy/width=4",
	Quick: []harness.BuildMode{harness.Reloaded, harness.SPIRV},
})

var tests = harness.Suite{
	timer,
	buffer,
	sweep,
	syclBuffer,
	hostTransfer,
	queuedTransfer,
	imageTransfer,
	deviceTransfer,
	imageMove,
	imageSample,
	channelSlice,
	laneCopy,
	anySizeCopy,
	tileStaging,
	stagingAlone,
	syclStaging,
	tensorCopy,
	generated,
	localWidths,
	bankConflicts,
	pointerChase,
	roundTrip,
	peak,
	matrixProduct,
	tensorCoreProduct,
	olderTensorCoreProduct,
}

var kernelRule = harness.API("Executing Kernels")

// footprint is the amount of device memory that a main benchmark uses. It is well above the size of the cache, and on a
// GPU large enough that the launch overhead is negligible.
func footprint(t *harness.T) int {
	if !t.Settings().Bench {
		return floorPower(min(checkedFootprint, t.MemoryLimit()))
	}
	return measuredFootprint(bench.MemoryOf(t), t.MemoryLimit())
}

// checkedFootprint is the footprint of a benchmark that runs only as a check.
const checkedFootprint = 1 << 20

// measuredFootprint is the footprint under `bench`, if a case may allocate limit bytes.
func measuredFootprint(m bench.Memory, limit int) int {
	size := 2 * m.PastCache()
	if !m.OfCPU {
		size = max(size, min(m.Size/16, 4<<30))
	}
	return floorPower(min(size, limit/2))
}

// cpuSlowdown divides the size of work that a GPU does in hardware, but that a CPU emulates far below memory speed.
const cpuSlowdown = 8

// slowFootprint is the footprint for work that a CPU emulates.
func slowFootprint(t *harness.T) int {
	if t.Settings().Bench && onCPU(t) {
		return footprint(t) / cpuSlowdown
	}
	return footprint(t)
}

func onCPU(t *harness.T) bool { return t.Device().Kind&cl.DeviceTypeCPU != 0 }

// bufferSize is the size of each of n buffers that together fill a footprint.
func bufferSize(t *harness.T, footprint, n int) int {
	return floorPower(min(footprint/n, t.Device().Int(cl.DeviceMaxMemAllocSize)))
}

// scaleUp doubles a benchmark's size, up to most, as long as a launch stays short, because a GPU's watchdog may end a
// long one. Each doubling multiplies the time by growth. These trial launches are neither reported nor checked.
func scaleUp(t *harness.T, size, most, growth int, launch func(size int) error) int {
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

// kernels returns a function that creates each kernel of a program once, given the number of items that a work-item
// handles. Kernels that only the tuner uses are compiled only with -DTUNING, to keep the other builds short.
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

// singleKernel is the bench.Space.Kernel of a benchmark that has only one kernel.
func singleKernel(kernel *cl.Kernel) func(items int) *cl.Kernel {
	return func(int) *cl.Kernel { return kernel }
}
