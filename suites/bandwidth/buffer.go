package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed buffer.cl
var bufferSource string

type streaming struct {
	op    operation
	width int // uints in a vector
}

var buffer = harness.Test[streaming]{
	Name: "bandwidth/buffer",
	Rule: kernelRule,
	Params: harness.Cross(
		harness.Over("", func(p *streaming) *operation { return &p.op }, opRead, opWrite, opCopy, opTriad),
		harness.Over("width", func(p *streaming) *int { return &p.width }, 1, 2, 4, 8, 16),
	).QuickAmong(func(p streaming) bool {
		return p.width == 4 || p.width != 2 && p.width != 8 && (p.op == opRead || p.op == opCopy)
	}),
	Run: func(t *harness.T, p streaming) { bench.Measure(t, p.work(t, footprint(t))) },
}

// kibibytes is a size in a case's name.
type kibibytes int

func (k kibibytes) String() string {
	if k >= 1024 {
		return fmt.Sprintf("%dmib", k/1024)
	}
	return fmt.Sprintf("%dkib", int(k))
}

// sweep copies ever larger buffers, so that the cache levels show.
var sweep = harness.Test[kibibytes]{
	Name: "bandwidth/buffer/sweep",
	Rule: kernelRule,
	Params: harness.Each[kibibytes]("size", 16, 64, 256, 1<<10, 2<<10, 4<<10, 8<<10, 16<<10, 32<<10, 64<<10, 128<<10, 256<<10, 512<<10).
		QuickAmong(func(size kibibytes) bool { return size%3 == 1 }), // the powers of four
	Program: func(kibibytes) string { return buffer.Name },
	Run: func(t *harness.T, size kibibytes) {
		bytes := int(size) << 10
		if !t.Settings().Bench {
			bytes = min(bytes, footprint(t))
		} else if bytes > t.MemoryLimit()/2 {
			t.Skip(fmt.Sprintf("%v of memory", 8*size))
		}
		work := streaming{opCopy, 4}.work(t, bytes)
		work.Space.Fixed = true // one launch for the whole curve
		bench.Measure(t, work)
	},
}

// streamSpace is the launches of a one-dimensional kernel over count elements, which must divide evenly.
func streamSpace(t *harness.T, source, options, prefix string, count int, items ...int) (bench.Space, func(bench.Launch, ...cl.KernelArg) error) {
	space := bench.Space{
		Key: source + options, Default: bench.Launch{Local: []int{256}, Items: items[0]}, Extent: []int{count}, Items: items,
		Kernel: kernels(t, source, options, func(items int) string { return fmt.Sprint(prefix, items) }),
		Legal:  func(l bench.Launch) bool { return count%(l.Size()*l.Items) == 0 },
	}
	return space, func(l bench.Launch, args ...cl.KernelArg) error {
		return space.Kernel(l.Items).Launch(cl.Range{Global: []int{count / l.Items}, Local: l.Local}, args...)
	}
}

func (p streaming) work(t *harness.T, footprint int) bench.Work {
	buffers := map[operation]int{opRead: 1, opWrite: 1, opCopy: 2, opTriad: 3}[p.op]
	size := share(t, footprint, buffers)
	count, items := size/(4*p.width), []int{1, 2, 4, 8}
	if p.op == opRead {
		items = []int{8, 16, 32, 64}
	}
	space, launch := streamSpace(t, scrambleSource+bufferSource, fmt.Sprintf("-DWIDTH=%d", p.width), string(p.op), count, items...)
	a, key, outSize := newNoise(t), t.Rand().Uint32(), size
	var want stream
	var args []cl.KernelArg
	switch p.op {
	case opRead:
		args, outSize, space.Default.Items = []cl.KernelArg{a.upload(t, size)}, 4*count/items[0], 32
	case opWrite:
		args, want = []cl.KernelArg{cl.Value(key)}, scrambled(key, 0, 0)
	case opCopy:
		args, want = []cl.KernelArg{a.upload(t, size)}, a.stream
	case opTriad:
		b := newNoise(t)
		args, want = []cl.KernelArg{a.upload(t, size), b.upload(t, size), cl.Value(key)}, a.combine(b, func(x, y uint32) uint32 { return x + key*y }).stream
	}
	out := newBuffer(t, outSize)
	return bench.Work{
		Bytes: buffers * size, Space: space, Scrub: scrub(out, outSize),
		Run: func(l bench.Launch) error { return launch(l, append([]cl.KernelArg{out}, args...)...) },
		Verify: func(l bench.Launch) {
			if p.op == opRead {
				expectSum(t, out, count/l.Items, a.sum(size))
			} else {
				expect(t, out, size, want)
			}
		},
	}
}

// timer checks the clock that every other figure rests on.
var timer = harness.Test[struct{}]{
	Name:    "bandwidth/timer",
	Rule:    harness.API("Profiling Operations on Memory Objects and Kernels"),
	Program: func(struct{}) string { return buffer.Name },
	Run: func(t *harness.T, _ struct{}) {
		const size = 4096
		space, launch := streamSpace(t, scrambleSource+bufferSource, "-DWIDTH=4", string(opWrite), size/16, 1)
		out := newBuffer(t, size)
		bench.CheckTimer(t, func() error { return launch(bench.Launch{Items: space.Default.Items}, out, cl.Value[uint32](1)) })
	},
}
