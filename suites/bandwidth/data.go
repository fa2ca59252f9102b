package bandwidth

import (
	"bytes"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file makes the benchmarks' input data, and compares their large outputs with the expected bytes.

// A stream returns the len(scratch) expected bytes at an offset, so that large outputs need no copy on the host. It may
// fill and return scratch, or return its own memory.
type stream func(offset int, scratch []byte) []byte

// pieceSize is the largest number of bytes that a stream is asked for at once.
const pieceSize = 256 << 10

var scratches = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// eachPiece splits size bytes into pieces and visits them on all cores. scratch has the length of the piece.
func eachPiece(size int, visit func(offset int, scratch []byte)) {
	var taken atomic.Int64 // the goroutines start at different times, so each takes the next free piece
	var all sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (size+pieceSize-1)/pieceSize) {
		all.Go(func() {
			scratch := scratches.Get().(*[pieceSize]byte)
			defer scratches.Put(scratch)
			for {
				offset := int(taken.Add(pieceSize)) - pieceSize
				if offset >= size {
					return
				}
				visit(offset, scratch[:min(pieceSize, size-offset)])
			}
		})
	}
	all.Wait()
}

// sum adds up the words of the first size bytes.
func (s stream) sum(size int) uint32 {
	var total atomic.Uint32
	eachPiece(size, func(offset int, scratch []byte) { total.Add(sum(s(offset, scratch))) })
	return total.Load()
}

// randomData is random data of any length. It repeats, so that gigabytes are cheap to make. The period is too long for
// a device's memory compression, and has a prime factor that no stride shares.
type randomData []byte

const period = 16 * 65521

func newRandomData(t *harness.T) randomData {
	b := t.Random(period)
	return append(b, b[:pieceSize]...)
}

// withNormalFloats makes every 16-bit and 32-bit word a normal floating-point number, which images store bit for bit.
func (n randomData) withNormalFloats() randomData {
	words := cl.View[uint32](n)
	for i, w := range words {
		words[i] = w&^normalClear | normalSet
	}
	return n
}

// Clearing and setting these bits, the top two of each exponent, makes a word a normal float or two normal halves.
const normalClear, normalSet = 0x4000_4000, 0x2000_2000

func (n randomData) stream(offset int, scratch []byte) []byte {
	return n[offset%period:][:len(scratch)]
}

// rows returns a stream that takes width bytes out of every pitch bytes of the data, starting at first.
func (n randomData) rows(width, pitch, first int) stream {
	return func(offset int, scratch []byte) []byte {
		for rest := scratch; len(rest) > 0; {
			part := rest[:min(len(rest), width-offset%width)]
			copy(part, n.stream(offset/width*pitch+first+offset%width, part))
			rest, offset = rest[len(part):], offset+len(part)
		}
		return scratch
	}
}

// combine applies f to the words of two sets of data.
func (n randomData) combine(other randomData, f func(x, y uint32) uint32) randomData {
	result, ys := slices.Clone(n), cl.View[uint32](other)
	xs := cl.View[uint32](result)
	for i := range xs {
		xs[i] = f(xs[i], ys[i])
	}
	return result
}

// sum adds up the words of the first size bytes.
func (n randomData) sum(size int) uint32 {
	return uint32(size/period)*sum(n[:period]) + sum(n[:size%period])
}

func sum(b []byte) (total uint32) {
	for _, word := range cl.View[uint32](b) {
		total += word
	}
	return total
}

// fill writes the data into b.
func (n randomData) fill(b []byte) {
	for at := 0; at < len(b); at += period {
		copy(b[at:], n[:period])
	}
}

// changeEveryPage changes one word in every 4 KiB of the data. It makes the same change in b, which holds a copy.
func (n randomData) changeEveryPage(t *harness.T, b []byte) {
	const page = 4096
	for at := 0; at < period; at += page {
		cl.View[uint32](n[at:])[0] = t.Rand().Uint32()
	}
	copy(n[period:], n)
	for start := 0; start < len(b); start += period {
		for at := 0; at < min(period, len(b)-start); at += page {
			copy(b[start+at:], n[at:at+4])
		}
	}
}

// upload creates a buffer that holds the data.
func (n randomData) upload(t *harness.T, size int) *cl.Mem {
	buffer := newBuffer(t, size)
	n.store(buffer, size)
	return buffer
}

// store writes the data into a buffer. It sends one period from the host, and then doubles it on the device.
func (n randomData) store(buffer *cl.Mem, size int) {
	harness.Do(buffer.Write(0, n[:min(size, period)]))
	for done := period; done < size; done *= 2 {
		harness.Do(buffer.CopyTo(buffer, 0, done, min(done, size-done)))
	}
}

func newBuffer(t *harness.T, size int) *cl.Mem {
	return harness.Must(t.CL().NewBuffer(cl.MemReadWrite, size, nil))
}

// overwrite returns a function that fills a buffer with 0xff, so that an earlier result cannot pass for a new one.
func overwrite(buffer *cl.Mem, size int) func() {
	return func() { harness.Do(buffer.Fill(bytes.Repeat([]byte{0xff}, 16), 0, size)) }
}

// scrambled returns the words that scramble.cl computes, with the bits of off cleared and those of on set.
func scrambled(seed, off, on uint32) stream {
	return func(offset int, scratch []byte) []byte {
		out := cl.View[uint32](scratch)
		for i := range out {
			x := (uint32(offset/4+i) + seed) * 0x9e3779b1
			out[i] = (x^x>>15)&^off | on
		}
		return scratch
	}
}

//go:embed scramble.cl
var scrambleSource string

// largestPinned is the largest size of pinned memory that, with its guard bytes, fits in one allocation.
func largestPinned(t *harness.T) int { return floorPower(t.Device().Int(cl.DeviceMaxMemAllocSize) / 2) }

// fetch reads size bytes from the device in chunks, each a multiple of unit. It stops when visit returns false.
func fetch(
	t *harness.T, size, unit int, read func(offset int, into []byte) error, visit func(offset int, chunk []byte) bool,
) {
	defer func(release func() error) { harness.Do(release()) }(t.CL().Scope())
	most := min(max(2<<20*runtime.GOMAXPROCS(0), 8<<20), 32<<20) // enough for every core to compare
	units := max(min(most, largestPinned(t))/unit, 1)
	staging := harness.Must(t.CL().PinnedMemory(min(size, units*unit)))
	for offset := 0; offset < size; offset += len(staging) {
		chunk := staging[:min(len(staging), size-offset)]
		harness.Do(read(offset, chunk))
		if !visit(offset, chunk) {
			return
		}
	}
}

// expect compares the whole of a buffer with a stream.
func expect(t *harness.T, buffer *cl.Mem, size int, want stream) {
	expectIn(t, openCLOutput{t, buffer}, size, want)
}

func expectIn(t *harness.T, out output, size int, want stream) {
	out.fetch(size, func(offset int, chunk []byte) bool { return compare(t, offset, chunk, want) })
}

// compare checks, on all cores, that seen equals the stream at an offset.
func compare(t *harness.T, offset int, seen []byte, want stream) bool {
	wrong := make([]bool, (len(seen)+pieceSize-1)/pieceSize)
	part := func(i int, scratch []byte) (got, expected []byte) {
		got = seen[i*pieceSize : min((i+1)*pieceSize, len(seen))]
		return got, want(offset+i*pieceSize, scratch[:len(got)])
	}
	eachPiece(len(seen), func(at int, scratch []byte) {
		wrong[at/pieceSize] = !bytes.Equal(part(at/pieceSize, scratch))
	})
	for i := range wrong {
		if wrong[i] {
			got, expected := part(i, make([]byte, pieceSize))
			return t.Equal("wrong output from a benchmark", harness.Uint32, got, expected, func(word int) string {
				return fmt.Sprintf("byte %d of the output", offset+i*pieceSize+4*word)
			})
		}
	}
	t.Right(len(seen) / 4)
	return true
}

//go:embed sum.c.txt
var sumCheckSource string

// expectSum checks the partial sums that a reading kernel left. A word that it skipped or read twice changes their
// total.
func expectSum(t *harness.T, partials output, count int, want uint32) {
	var total uint32
	partials.fetch(4*count, func(offset int, chunk []byte) bool {
		total += sum(chunk)
		if offset+len(chunk) == 4*count {
			before := total - sum(chunk)
			t.Check(harness.Check{
				Cause: "wrong sum from a reading benchmark", Where: fmt.Sprintf("the total of %d partial sums", count),
				Got: harness.Values{
					Scalar: harness.Uint32,
					Seen:   cl.Bytes([]uint32{total}),
					Want:   [][]harness.Range{{harness.Bits(uint64(want))}},
				},
				Export: &harness.Export{
					Judge: sumCheckSource,
					Data:  [][]byte{chunk, cl.Bytes([]uint32{want - before})},
				},
			})
		}
		return true
	})
}
