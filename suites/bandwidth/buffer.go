package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file measures kernels that stream through large buffers. A bench.Work is something to time, and its Space is the
// local sizes and the items per work-item that the tuner may try. The footprint is the total device memory that a
// benchmark uses. withOutputCheck and withSumCheck add the verification of the results.

//go:embed buffer.cl
var bufferSource string

type bufferCase struct {
	op    operation
	width int // uints in a vector
}

// buffer measures kernels that read, write or copy large buffers, or compute out = a + key*b, which the STREAM
// benchmark calls triad.
var buffer = harness.Test[bufferCase]{
	Name: "bandwidth/buffer",
	Rule: kernelRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Combine(func(p *bufferCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.op, opRead, opWrite, opCopy, opTriad),
			harness.Vary("width", &p.width, 1, 2, 4, 8, 16),
		}
	}).QuickAmong(func(p bufferCase) bool {
		readOrCopy := p.op == opRead || p.op == opCopy
		return p.width == 4 || readOrCopy && (p.width == 1 || p.width == 16)
	}),
	Run: func(t *harness.T, p bufferCase) { bench.Measure(t, p.work(t)) },
}

// kibibytes is a size in a case's name.
type kibibytes int

func (k kibibytes) String() string {
	if k >= 1024 {
		return fmt.Sprintf("%dmib", k/1024)
	}
	return fmt.Sprintf("%dkib", int(k))
}

// bytes is the size of the case's buffer. It is small when the case runs only as a check.
func (k kibibytes) bytes(t *harness.T) int {
	bytes := int(k) << 10
	if !t.Settings().Bench {
		return min(bytes, footprint(t))
	}
	if bytes > bufferSize(t, t.MemoryLimit(), 2) {
		t.Skip(fmt.Sprintf("enough memory for a buffer of %v", k))
	}
	return bytes
}

// sweep reads buffers of growing size many times within one launch, so that the results show the cache levels and not
// the launch overhead.
var sweep = harness.Test[kibibytes]{
	Name: "bandwidth/buffer/sweep",
	Rule: kernelRule,
	Params: harness.Each[kibibytes]("size",
		16, 64, 256, 1<<10, 2<<10, 4<<10, 8<<10, 16<<10, 32<<10, 64<<10, 128<<10, 256<<10, 512<<10, 1<<20,
	).QuickAmong(func(size kibibytes) bool { return size%3 == 1 && size < 1<<20 }), // the powers of four
	Program: func(kibibytes) string { return buffer.Name },
	Run: func(t *harness.T, size kibibytes) {
		bytes := size.bytes(t)
		rounds := footprint(t)/2/bytes | 1 // an even number would shift bits out of the sum
		work := reader{kernel: "cycle", width: 4, run: 1, items: []int{16}, start: 16}.work(t, bytes, rounds)
		// All sizes use one fixed local size. It is small, so that the loads of a work-item do not collide in a CPU's
		// L1 cache.
		work.Space.Default.Local, work.Space.Fixed, work.Footprint = []int{64}, true, bytes
		bench.Measure(t, work)
	},
}

// reader describes the kernels that add up a buffer. They differ in how many items a work-item reads.
type reader struct {
	kernel string
	width  int
	run    int   // how many vectors make one item, the unit that a work-item reads
	items  []int // how many items a work-item may read, in ascending order
	start  int   // the entry of items that is the default
}

// readsRuns reports whether each work-item reads long contiguous runs, which is fastest on a CPU. Scalars are left out,
// because a CPU's compiler vectorises them across neighbouring work-items.
func readsRuns(isCPU bool, width int) bool { return isCPU && width > 1 }

// copiesThroughLocal reports whether a copy passes its vectors through local memory. That is fastest for vectors of
// more than 16 bytes on a GPU, provided that its local memory is not a part of global memory.
func copiesThroughLocal(t *harness.T, width int) bool {
	return width > 4 && !onCPU(t) && t.Device().Int(cl.DeviceLocalMemType) == constants.Local
}

func bufferOptions(t *harness.T, width int) string {
	return fmt.Sprintf("-DWIDTH=%d", width) + harness.DefineIf(readsRuns(onCPU(t), width), "RUNS") +
		harness.DefineIf(copiesThroughLocal(t, width), "THROUGH_LOCAL")
}

func newReader(isCPU bool, width int) reader {
	r := reader{kernel: "read", width: width, run: 1, items: []int{4, 8, 16, 32}, start: 16}
	switch {
	case readsRuns(isCPU, width):
		r.kernel, r.run, r.items, r.start = "read_runs", 1024/width, []int{4, 8, 16}, 8
	case isCPU:
		r.start = 8 // as many streams as a first-level cache has ways
	case width > 4: // a GPU loads such a vector in parts, and its cache must hold the lines until the last
		r.items, r.start = []int{1, 2, 4, 8}, 2
	}
	return r
}

// work describes a benchmark that reads a buffer of size bytes, rounds times.
func (r reader) work(t *harness.T, size, rounds int) bench.Work {
	vectors, data := size/(4*r.width), newRandomData(t)
	count := rounds * vectors / r.run
	space, launch := streamSpace(t, r.width, r.kernel, count, r.items...)
	space.Default.Items = r.start
	if r.run > 1 {
		// Extent limits the local sizes that the tuner tries.
		space.Extent = []int{1}
	}
	sumsSize := max(4*count/r.items[0], 16) // for groups of one work-item
	in, sums := data.upload(t, size), newBuffer(t, sumsSize)
	work := bench.Work{
		Bytes: rounds * size, Space: space,
		Run: func(l bench.Launch) error { return launch(l, sums, in, cl.Value(uint32(vectors-1))) },
	}
	groups := func(l bench.Launch) int { return count / l.Items / l.Size() }
	input := source{data: data, size: size, rounds: rounds, unit: 4, store: in.Write}
	return withSumCheck(t, work, input, openCLOutput{t, sums}, sumsSize, groups)
}

// streamSpace returns the launch configurations of a 1D kernel over count elements, and a function that launches one.
// The number of elements in a work-group must divide count.
func streamSpace(
	t *harness.T, width int, prefix string, count int, items ...int,
) (bench.Space, func(bench.Launch, ...cl.KernelArg) error) {
	source, options := scrambleSource+bufferSource, bufferOptions(t, width)
	space := bench.Space{
		Key: source + options, Default: bench.Launch{Local: []int{256}, Items: items[0]}, Extent: []int{count},
		Items:  items,
		Kernel: kernels(t, source, options, func(items int) string { return fmt.Sprint(prefix, items) }),
		Legal:  func(l bench.Launch) bool { return count%(l.Size()*l.Items) == 0 },
	}
	return space, func(l bench.Launch, args ...cl.KernelArg) error {
		return space.Kernel(l.Items).Launch(cl.Range{Global: []int{count / l.Items}, Local: l.Local}, args...)
	}
}

// movedItems are the numbers of vectors that a work-item may write.
var movedItems = []int{1, 2, 4, 8}

// space is streamSpace for an operation that writes count vectors.
func (p bufferCase) space(t *harness.T, count int) (bench.Space, func(bench.Launch, ...cl.KernelArg) error) {
	if p.op != opCopy || !copiesThroughLocal(t, p.width) {
		return streamSpace(t, p.width, string(p.op), count, movedItems...)
	}
	space, launch := streamSpace(t, p.width, "copy_through_local", count, 1)
	block := func(l bench.Launch) int { return 4 * p.width * l.Size() }
	divides, most := space.Legal, t.Device().Int(cl.DeviceLocalMemSize)/2 // the driver may need some too
	space.Default.Local = []int{64}
	space.Legal = func(l bench.Launch) bool { return divides(l) && block(l) <= most }
	return space, func(l bench.Launch, args ...cl.KernelArg) error {
		return launch(l, append(args, cl.Local(block(l)))...)
	}
}

// buffersOf gives the number of buffers that each operation reads or writes.
var buffersOf = map[operation]int{opRead: 1, opWrite: 1, opCopy: 2, opTriad: 3}

func (p bufferCase) work(t *harness.T) bench.Work {
	buffers := buffersOf[p.op]
	size := bufferSize(t, footprint(t), buffers)
	if p.op == opRead {
		return newReader(onCPU(t), p.width).work(t, size, 1)
	}
	space, launch := p.space(t, size/(4*p.width))
	a, key := newRandomData(t), t.Rand().Uint32()
	var want stream
	var args []cl.KernelArg
	switch p.op {
	case opWrite:
		args, want = []cl.KernelArg{cl.Value(key)}, scrambled(key, 0, 0)
	case opCopy:
		args, want = []cl.KernelArg{a.upload(t, size)}, a.stream
	default:
		b := newRandomData(t)
		args = []cl.KernelArg{a.upload(t, size), b.upload(t, size), cl.Value(key)}
		want = a.combine(b, func(x, y uint32) uint32 { return x + key*y }).stream
	}
	out := newBuffer(t, size)
	return withOutputCheck(t, bench.Work{
		Bytes: buffers * size, Space: space,
		Run: func(l bench.Launch) error { return launch(l, append([]cl.KernelArg{out}, args...)...) },
	}, out, size, want)
}

// timer checks the device's profiling clock, on which the other results depend.
var timer = harness.Test[struct{}]{
	Name:    "bandwidth/timer",
	Rule:    harness.API("Profiling Operations on Memory Objects and Kernels"),
	Program: func(struct{}) string { return buffer.Name },
	Run: func(t *harness.T, _ struct{}) {
		const size = 4096
		space, launch := streamSpace(t, 4, string(opWrite), size/16, 1)
		out := newBuffer(t, size)
		bench.CheckTimer(t, func() error {
			return launch(bench.Launch{Items: space.Default.Items}, out, cl.Value[uint32](1))
		})
	},
}
