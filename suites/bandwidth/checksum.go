package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

// This file adds verification to a benchmark, through three fields of bench.Work. Scrub overwrites the output before a
// repeat (one timed run), and Verify compares all of the output after it. Witness is a faster replacement for both, by
// checksum. A stream is a function that gives the expected bytes.

//go:embed checksum.cl
var checksumSource string

// A checksummer shows that one timed repeat wrote all of its output, without reading the output to the host. Before the
// repeat, it poisons the output: it overwrites every word with new random data. After the repeat, a kernel adds up the
// words, and the sum must be what the host expects.
type checksummer struct {
	t             *harness.T
	poison, addUp *cl.Kernel // the kernels that overwrite the output, and that add it up
	checksumGrid
	// poisonMarks has a word from each work-item of the poisoning kernel. These words enter the sum, and so show that
	// the kernel ran.
	poisonMarks *cl.Mem
	sums        *cl.Mem // the output of addUp
	fetched     []byte  // host memory of the size of sums
}

// checksumGrid is how the kernels of a checksum are launched.
type checksumGrid struct {
	local     int // the work-items in a work-group
	busyItems int // about how many work-items keep the device busy
}

var cpuGrid, gpuGrid = checksumGrid{local: 1, busyItems: 256}, checksumGrid{local: 256, busyItems: 1 << 17}

// divide returns how many vectors each work-item takes, and how many work-items there are.
func (g checksumGrid) divide(vectors int) (each, items int) {
	each = min(max(vectors/g.busyItems, 16), 4096)
	return each, (vectors/(each*g.local) + 1) * g.local
}

func newChecksummer(t *harness.T) *checksummer {
	kernel := func(name string) *cl.Kernel { return t.Kernel(scrambleSource+checksumSource, "", name) }
	c := &checksummer{t: t, poison: kernel("spoil"), addUp: kernel("add_up"), checksumGrid: cpuGrid}
	if !onCPU(t) {
		sides := cl.View[int](harness.Must(t.Device().Info(cl.DeviceMaxWorkItemSizes)))
		c.checksumGrid = gpuGrid
		c.local = min(c.local, sides[0])
		for _, kernel := range []*cl.Kernel{c.poison, c.addUp} {
			c.local = min(c.local, max(harness.Must(kernel.WorkGroupInfo(cl.KernelWorkGroupSize)), 1))
		}
	}
	return c
}

// poisonBuffer overwrites the first size bytes of a buffer with the stream that it returns. The returned check compares
// the sum of the buffer's words with want.
func (c *checksummer) poisonBuffer(buffer *cl.Mem, size int) (poisoned stream, check func(want uint32)) {
	vectors, seed := size/16, c.t.Rand().Uint32()
	each, items := c.divide(vectors)
	if len(c.fetched) < 4*items {
		c.poisonMarks, c.sums, c.fetched = newBuffer(c.t, 4*items), newBuffer(c.t, 4*items), make([]byte, 4*items)
	}
	launch := func(kernel *cl.Kernel, last cl.KernelArg) {
		harness.Do(kernel.Launch(cl.Range{Global: []int{items}, Local: []int{c.local}},
			buffer, cl.Value(uint32(vectors)), cl.Value(uint32(size%16/4)), cl.Value(uint32(each)),
			c.poisonMarks, last))
	}
	launch(c.poison, cl.Value(seed))
	sums := c.fetched[:4*items]
	poisonMarks := sum(scrambled(seed, 0, 0)(0, sums))
	// scrambled gives the kernel's pseudo-random words. The two masks make each a normal float, which an image keeps.
	return scrambled(seed, normalClear, normalSet), func(want uint32) {
		launch(c.addUp, c.sums)
		harness.Do(c.sums.Read(0, sums))
		expectChecksum(c.t, sum(sums)-poisonMarks, want, size)
	}
}

func expectChecksum(t *harness.T, seen, want uint32, size int) {
	t.Equal("a repeat of a benchmark leaves a wrong output", harness.Uint32,
		cl.Bytes([]uint32{seen}), cl.Bytes([]uint32{want}),
		func(int) string { return fmt.Sprintf("the sum of its %d words, taken on the device", size/4) })
}

// output is the device memory that a benchmark writes, through OpenCL or through SYCL.
type output interface {
	// overwrite fills the first size bytes with 0xff.
	overwrite(size int)
	// fetch reads the first size bytes in chunks of whole words, until visit returns false.
	fetch(size int, visit func(offset int, chunk []byte) bool)
	// poisoner prepares the kernels of a checksum.
	poisoner() poisoner
}

// A poisoner overwrites the first size bytes of an output. The check compares the sum of their words with want.
type poisoner func(size int) (check func(want uint32))

type openCLOutput struct {
	t      *harness.T
	buffer *cl.Mem
}

func (o openCLOutput) overwrite(size int) { overwrite(o.buffer, size)() }

func (o openCLOutput) fetch(size int, visit func(int, []byte) bool) {
	fetch(o.t, size, 4, o.buffer.Read, visit)
}

func (o openCLOutput) poisoner() poisoner {
	checker := newChecksummer(o.t)
	return func(size int) func(uint32) {
		_, check := checker.poisonBuffer(o.buffer, size)
		return check
	}
}

// withOutputCheck adds verification to work that must write the bytes of want to the buffer out.
func withOutputCheck(t *harness.T, work bench.Work, out *cl.Mem, size int, want stream) bench.Work {
	return withCheckOf(t, work, openCLOutput{t, out}, size, want)
}

// withCheckOf is withOutputCheck for any kind of output.
func withCheckOf(t *harness.T, work bench.Work, out output, size int, want stream) bench.Work {
	work.Scrub = func() { out.overwrite(size) }
	work.Verify = func(bench.Launch) { expectIn(t, out, size, want) }
	if !t.Settings().Bench {
		return work
	}
	poison, total := out.poisoner(), want.sum(size)
	work.Witness = func(bench.Launch) func() {
		check := poison(size)
		return func() { check(total) }
	}
	return work
}

// withUploadCheck adds verification to work that must bring data from the host to a buffer. The data changes between
// repeats, so that a driver cannot reuse an earlier copy. host is nil if the work fills its own memory each time.
func withUploadCheck(t *harness.T, work bench.Work, out *cl.Mem, data randomData, host []byte) bench.Work {
	size := work.Bytes
	work.Scrub = overwrite(out, size)
	work.Verify = func(bench.Launch) { expect(t, out, size, data.stream) }
	if !t.Settings().Bench {
		return work
	}
	checker := newChecksummer(t)
	work.Witness = func(bench.Launch) func() {
		data.changeEveryPage(t, host)
		total := data.sum(size)
		_, check := checker.poisonBuffer(out, size)
		return func() { check(total) }
	}
	return work
}

// source is the input of a reading kernel.
type source struct {
	data         randomData
	size, rounds int                              // it reads size bytes, that many times
	unit         int                              // the fewest bytes that store can write
	store        func(offset int, b []byte) error // writes b into the input, at offset
}

// withSumCheck adds verification to work that must leave count partial sums of its input in a buffer.
func withSumCheck(
	t *harness.T, work bench.Work, in source, sums output, size int, count func(bench.Launch) int,
) bench.Work {
	total := uint32(in.rounds) * in.data.sum(in.size)
	work.Scrub = func() { sums.overwrite(size) }
	work.Verify = func(l bench.Launch) { expectSum(t, sums, count(l), total) }
	if !t.Settings().Bench {
		return work
	}
	poison, changed := sums.poisoner(), map[int][]byte{}
	work.Witness = func(l bench.Launch) func() {
		// There are so few sums that a driver could cache them, so the input changes too.
		offset, fresh := in.unit*t.Rand().IntN(in.size/in.unit), randomData(t.Random(in.unit)).withNormalFloats()
		old, ok := changed[offset]
		if !ok {
			old = in.data.stream(offset, fresh)
		}
		harness.Do(in.store(offset, fresh))
		changed[offset] = fresh
		total += uint32(in.rounds) * (sum(fresh) - sum(old))
		check := poison(4 * count(l))
		return func() { check(total) }
	}
	return work
}

// expectedImage is a 2D image and the bytes that it must hold.
type expectedImage struct {
	deviceImage
	want stream
}

// withImageCheck adds verification to work that must leave the expected bytes in images.
func withImageCheck(t *harness.T, work bench.Work, outputs ...expectedImage) bench.Work {
	work.Scrub = func() {
		for _, p := range outputs {
			p.overwrite()
		}
	}
	work.Verify = func(bench.Launch) {
		for _, p := range outputs {
			p.expect(t, p.want)
		}
	}
	if !t.Settings().Bench {
		return work
	}
	var hooks []func() (check func())
	for _, p := range outputs {
		hooks = append(hooks, p.checksumHook(t))
	}
	work.Witness = func(bench.Launch) func() {
		var checks []func()
		for _, hook := range hooks {
			checks = append(checks, hook())
		}
		return func() {
			for _, check := range checks {
				check()
			}
		}
	}
	return work
}

// checksumHook poisons and checks an image through a buffer, because a CPU copies an image far faster than its kernels
// read one.
func (p expectedImage) checksumHook(t *harness.T) func() (check func()) {
	checker, buffer, total := newChecksummer(t), newBuffer(t, p.bytes()), p.want.sum(p.bytes())
	whole, texels := cl.Box{Region: p.size}, p.size[0]*p.size[1]
	return func() func() {
		poisoned, check := checker.poisonBuffer(buffer, p.bytes())
		harness.Do(buffer.CopyBufferToImage(p.Mem, 0, whole))
		// A copy leaves no marks, so two texels are read back to show that it happened.
		for _, offset := range []int{t.Rand().IntN(texels) * p.texelSize, p.bytes() - p.texelSize} {
			box := p.texelAt(offset)
			seen := make([]byte, p.texelSize)
			harness.Do(p.ReadImage(box, 0, 0, seen))
			t.Equal("a copy to an image stores the wrong bytes", harness.Uint8,
				seen, poisoned(offset, make([]byte, p.texelSize)),
				func(i int) string { return fmt.Sprintf("byte %d of texel %v", i, box.Origin[:2]) })
		}
		return func() {
			harness.Do(p.CopyImageToBuffer(buffer, whole, 0))
			check(total)
		}
	}
}
