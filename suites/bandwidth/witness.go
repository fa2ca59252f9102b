package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed witness.cl
var witnessSource string

// witness shows that one repeat wrote all of an output, without bringing it to the host. Before the repeat every word
// is overwritten with new random data, and after it the words must add up to what the host expects.
type witness struct {
	t              *harness.T
	spoil, addUp   *cl.Kernel
	local, spread  int // the work-items in a group, and about how many it takes to keep the device busy
	receipts, sums *cl.Mem
	fetched        []byte // as long as each of the two
}

func newWitness(t *harness.T) *witness {
	kernel := func(name string) *cl.Kernel { return t.Kernel(scrambleSource+witnessSource, "", name) }
	w := &witness{t: t, spoil: kernel("spoil"), addUp: kernel("add_up"), local: 1, spread: 256}
	if !onCPU(t) {
		sides := cl.View[int](harness.Must(t.Device().Info(cl.DeviceMaxWorkItemSizes)))
		w.local, w.spread = min(256, sides[0]), 1<<17
		for _, kernel := range []*cl.Kernel{w.spoil, w.addUp} {
			w.local = min(w.local, max(harness.Must(kernel.WorkGroupInfo(cl.KernelWorkGroupSize)), 1))
		}
	}
	return w
}

// watch spoils the first size bytes of a buffer, with the stream that it returns. check wants them to have a sum.
func (w *witness) watch(buffer *cl.Mem, size int) (spoilt stream, check func(want uint32)) {
	vectors, salt := size/16, w.t.Rand().Uint32()
	each := min(max(vectors/w.spread, 16), 4096)
	items := (vectors/(each*w.local) + 1) * w.local
	if len(w.fetched) < 4*items {
		w.receipts, w.sums, w.fetched = newBuffer(w.t, 4*items), newBuffer(w.t, 4*items), make([]byte, 4*items)
	}
	launch := func(kernel *cl.Kernel, last cl.KernelArg) {
		harness.Do(kernel.Launch(cl.Range{Global: []int{items}, Local: []int{w.local}},
			buffer, cl.Value(uint32(vectors)), cl.Value(uint32(size%16/4)), cl.Value(uint32(each)), w.receipts, last))
	}
	launch(w.spoil, cl.Value(salt))
	sums := w.fetched[:4*items]
	receipts := sum(scrambled(salt, 0, 0)(0, sums))
	return scrambled(salt, tameClear, tameSet), func(want uint32) {
		launch(w.addUp, w.sums)
		harness.Do(w.sums.Read(0, sums))
		w.t.Equal("a repeat of a benchmark leaves a wrong output", harness.Uint32,
			cl.Bytes([]uint32{sum(sums) - receipts}), cl.Bytes([]uint32{want}),
			func(int) string { return fmt.Sprintf("the sum of its %d words, taken on the device", size/4) })
	}
}

// writing completes work that must leave a stream in a buffer.
func writing(t *harness.T, work bench.Work, out *cl.Mem, size int, want stream) bench.Work {
	work.Scrub = scrub(out, size)
	work.Verify = func(bench.Launch) { expect(t, out, size, want) }
	if !t.Settings().Bench {
		return work
	}
	witness, total := newWitness(t), want.sum(size)
	work.Witness = func(bench.Launch) func() {
		_, check := witness.watch(out, size)
		return func() { check(total) }
	}
	return work
}

// sending completes work that must bring noise from the host to a buffer. The noise changes from repeat to repeat, so
// that a copy which the driver keeps is of no use. host is nil if the work fills its own memory each time.
func sending(t *harness.T, work bench.Work, out *cl.Mem, data noise, host []byte) bench.Work {
	size := work.Bytes
	work.Scrub = scrub(out, size)
	work.Verify = func(bench.Launch) { expect(t, out, size, data.stream) }
	if !t.Settings().Bench {
		return work
	}
	witness := newWitness(t)
	work.Witness = func(bench.Launch) func() {
		data.stir(t, host)
		total := data.sum(size)
		_, check := witness.watch(out, size)
		return func() { check(total) }
	}
	return work
}

// source is the input of a reading kernel.
type source struct {
	data         noise
	size, rounds int // it reads size bytes, that many times
	unit         int // the fewest bytes that store can write
	store        func(offset int, b []byte) error
}

// summing completes work that must leave partial sums of a source in a buffer. A launch leaves count of them.
func summing(t *harness.T, work bench.Work, in source, sums *cl.Mem, size int, count func(bench.Launch) int) bench.Work {
	total := uint32(in.rounds) * in.data.sum(in.size)
	work.Scrub = scrub(sums, size)
	work.Verify = func(l bench.Launch) { expectSum(t, sums, count(l), total) }
	if !t.Settings().Bench {
		return work
	}
	witness, changed := newWitness(t), map[int][]byte{}
	work.Witness = func(l bench.Launch) func() {
		// The sums are so few that a driver could keep them, so the input changes too.
		offset, fresh := in.unit*t.Rand().IntN(in.size/in.unit), noise(t.Random(in.unit)).tame()
		old, ok := changed[offset]
		if !ok {
			old = in.data.stream(offset, fresh)
		}
		harness.Do(in.store(offset, fresh))
		changed[offset] = fresh
		total += uint32(in.rounds) * (sum(fresh) - sum(old))
		_, check := witness.watch(sums, 4*count(l))
		return func() { check(total) }
	}
	return work
}

// painting is a 2D picture and the stream that belongs in it.
type painting struct {
	picture
	want stream
}

// drawing completes work that must leave streams in pictures.
func drawing(t *harness.T, work bench.Work, paintings ...painting) bench.Work {
	work.Scrub = func() {
		for _, p := range paintings {
			p.scrub()
		}
	}
	work.Verify = func(bench.Launch) {
		for _, p := range paintings {
			p.expect(t, p.want)
		}
	}
	if !t.Settings().Bench {
		return work
	}
	var watchers []func() (check func())
	for _, p := range paintings {
		watchers = append(watchers, p.watcher(t))
	}
	work.Witness = func(bench.Launch) func() {
		var checks []func()
		for _, watch := range watchers {
			checks = append(checks, watch())
		}
		return func() {
			for _, check := range checks {
				check()
			}
		}
	}
	return work
}

// watcher witnesses a picture by way of a buffer, since a CPU copies an image far faster than its kernels read one.
func (p painting) watcher(t *harness.T) func() (check func()) {
	witness, buffer, total := newWitness(t), newBuffer(t, p.bytes()), p.want.sum(p.bytes())
	whole, texels := cl.Box{Region: p.size}, p.size[0]*p.size[1]
	return func() func() {
		spoilt, check := witness.watch(buffer, p.bytes())
		harness.Do(buffer.CopyBufferToImage(p.Mem, 0, whole))
		// A copy leaves no receipts.
		for _, offset := range []int{t.Rand().IntN(texels) * p.texelSize, p.bytes() - p.texelSize} {
			box := p.texelAt(offset)
			seen := make([]byte, p.texelSize)
			harness.Do(p.ReadImage(box, 0, 0, seen))
			t.Equal("a copy to an image stores the wrong bytes", harness.Uint8,
				seen, spoilt(offset, make([]byte, p.texelSize)),
				func(i int) string { return fmt.Sprintf("byte %d of texel %v", i, box.Origin[:2]) })
		}
		return func() {
			harness.Do(p.CopyImageToBuffer(buffer, whole, 0))
			check(total)
		}
	}
}
