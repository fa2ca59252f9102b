package bandwidth

import (
	_ "embed"
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

var (
	//go:embed tensor.cl
	tensorSource string
	//go:embed tensor_transpose.cl
	transposeSource string
)

type layout string

const (
	packed     layout = "packed"
	pitched    layout = "pitched"
	transposed layout = "transposed"
)

// tensorCopy measures copies from a packed, pitched or transposed matrix to a packed one. It uses plain buffers,
// because a kernel sees only a tensor's bytes, and so needs no extension. The output is compared with the expected
// bytes.
var tensorCopy = harness.Test[layout]{
	Name:   "bandwidth/tensor/copy",
	Rule:   kernelRule,
	Params: harness.Each("layout", packed, pitched, transposed),
	Run: func(t *harness.T, from layout) {
		const padding = 48 // elements
		size := min(bufferSize(t, footprint(t), 2), floorPower(t.Device().Int(cl.DeviceMaxMemAllocSize)/2))
		// squarestSize arranges the elements in a matrix that is as close to a square as possible.
		data := newRandomData(t)
		shape := squarestSize(size/4, 2, math.MaxInt)
		columns, rows, pitch := shape[0], shape[1], shape[0]
		if from == pitched {
			pitch += padding
		}
		in, out := data.upload(t, 4*pitch*rows), newBuffer(t, size)
		if from == transposed {
			work := transposing(t, out, in, columns, rows)
			bench.Measure(t, withOutputCheck(t, work, out, size, data.columns(columns, rows)))
			return
		}
		kernel, extent := t.Kernel(tensorSource, "", "copy_rows"), []int{columns / 4, rows}
		bench.Measure(t, withOutputCheck(t, bench.Work{
			Bytes: 2 * size,
			Space: bench.Space{
				Key: tensorSource, Default: bench.Launch{Local: []int{256, 1}}, Extent: extent,
				Kernel: singleKernel(kernel),
			},
			Run: func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: extent, Local: l.Local}, out, in, cl.Value(uint32(pitch/4)))
			},
		}, out, size, data.rows(4*columns, 4*pitch, 0)))
	},
}

// transposing describes the benchmark that transposes a matrix through local memory.
func transposing(t *harness.T, out, in *cl.Mem, columns, rows int) bench.Work {
	tile := 64
	if !harness.LocalMemory(32 << 10).Met(t.Device()) {
		tile = 32
	}
	t.Require(harness.LocalMemory(4 * tile * (tile + 1)))
	options, across := fmt.Sprint("-DTILE=", tile), tile/4
	kernel := t.Kernel(transposeSource, options, "transpose")
	down := min(16, floorPower(max(harness.Must(kernel.WorkGroupInfo(cl.KernelWorkGroupSize))/across, 1)))
	return bench.Work{
		Bytes: 8 * columns * rows,
		Space: bench.Space{
			Key: transposeSource + options, Default: bench.Launch{Local: []int{across, down}},
			Extent: []int{across, tile}, Kernel: singleKernel(kernel),
			Legal: func(l bench.Launch) bool { return l.Local[0] == across },
		},
		Run: func(l bench.Launch) error {
			global := []int{columns / 4, rows / tile * l.Local[1]}
			return kernel.Launch(cl.Range{Global: global, Local: l.Local}, out, in)
		},
	}
}

// columns treats the data as a column-major matrix of words, and returns it as a row-major stream.
func (n randomData) columns(columns, rows int) stream {
	const words = period / 4
	return func(offset int, scratch []byte) []byte {
		source, step := cl.View[uint32](n), rows%words
		row, column := offset/4/columns, offset/4%columns
		at := (column*rows + row) % words
		out := cl.View[uint32](scratch)
		for i := range out {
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
