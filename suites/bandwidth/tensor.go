package bandwidth

import (
	_ "embed"
	"math"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed tensor.cl
var tensorSource string

type layout string

const (
	packed     layout = "packed"
	pitched    layout = "pitched"
	transposed layout = "transposed"
)

// tensorCopy uses plain buffers: to a kernel a tensor is its bytes, so every device can take part.
var tensorCopy = harness.Test[layout]{
	Name:   "bandwidth/tensor/copy",
	Rule:   kernelRule,
	Params: harness.Each("layout", packed, pitched, transposed),
	Run: func(t *harness.T, from layout) {
		const tile, padding = 32, 48 // elements
		size, data := min(share(t, footprint(t), 2), floorPower(t.Device().Int(cl.DeviceMaxMemAllocSize)/2)), newNoise(t)
		shape := spread(size/4, 2, math.MaxInt)
		columns, rows, pitch := shape[0], shape[1], shape[0]
		if from == pitched {
			pitch += padding
		}
		in, out, want := data.upload(t, 4*pitch*rows), newBuffer(t, size), data.rows(4*columns, 4*pitch, 0)
		kernel := t.Kernel(tensorSource, "", "copy_rows")
		work := bench.Work{
			Bytes: 2 * size,
			Space: bench.Space{Key: tensorSource, Default: bench.Launch{Local: []int{256, 1}}, Extent: []int{columns / 4, rows}},
			Run: func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{columns / 4, rows}, Local: l.Local}, out, in, cl.Value(uint32(pitch/4)))
			},
		}
		if from == transposed {
			kernel, want = t.Kernel(tensorSource, "", "transpose"), data.columns(columns, rows)
			work.Space.Default.Local, work.Space.Extent = []int{tile, min(8, floorPower(max(harness.Must(kernel.WorkGroupInfo(cl.KernelWorkGroupSize))/tile, 1)))}, []int{tile, tile}
			work.Space.Legal = func(l bench.Launch) bool { return l.Local[0] == tile }
			work.Run = func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{rows, columns / tile * l.Local[1]}, Local: l.Local}, out, in)
			}
		}
		work.Space.Kernel = only(kernel)
		bench.Measure(t, writing(t, work, out, size, want))
	},
}

// columns is the stream, row by row, of the noise taken as a column-major matrix of words.
func (n noise) columns(columns, rows int) stream {
	const words = period / 4
	return func(offset int, scratch []byte) []byte {
		source, step := cl.View[uint32](n), rows%words
		row, column := offset/4/columns, offset/4%columns
		at := (column*rows + row) % words
		for i, out := 0, cl.View[uint32](scratch); i < len(out); i++ {
			out[i] = source[at]
			column, at = column+1, at+step
			if column == columns {
				row, column, at = row+1, 0, (row+1)%words
			} else if at >= words {
				at -= words
			}
		}
		return scratch
	}
}
