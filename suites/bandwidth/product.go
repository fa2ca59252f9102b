package bandwidth

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

var (
	//go:embed product.cl
	productSource string
	//go:embed product_tensor_cores.cl
	tensorCoreProductSource string
)

var matrixProduct = harness.Test[staging.Type]{
	Name:   "bandwidth/compute/matrix",
	Rule:   kernelRule,
	Params: harness.Each("type", staging.Float),
	Needs:  harness.Always[staging.Type](harness.LocalMemory(8 << 10)),
	Run: func(t *harness.T, typ staging.Type) {
		kernel, width := productKernel(t)
		f := newFactors(t, typ, 128)
		across := f.side / 8
		f.measure(t, kernel, cl.Range{Global: []int{across, across}, Local: []int{width, width}}, f.right())
	},
}

// productKernel has square work-groups: on a GPU of 16 by 16 if it can, and else of 8 by 8.
func productKernel(t *harness.T) (kernel *cl.Kernel, width int) {
	if !onCPU(t) && harness.LocalMemory(32<<10).Met(t.Device()) {
		if kernel = t.Kernel(productSource, "-DW=16", "product"); harness.Must(kernel.Fits(16, 16)) {
			return kernel, 16
		}
	}
	kernel = t.Kernel(productSource, "-DW=8", "product")
	t.RequireGroup(kernel, 8, 8)
	return kernel, 8
}

var tensorCoreProduct = harness.Test[staging.Type]{
	Name:   "bandwidth/compute/tensor_cores",
	Rule:   kernelRule,
	Params: harness.Each("type", staging.Half, staging.BFloat16, staging.Int8),
	Needs: func(typ staging.Type) []harness.Need {
		return append(subgroups.Warp.Needs(32, typ.Size()), staging.Ampere)
	},
	Run: func(t *harness.T, typ staging.Type) {
		const tile, group = 128, 128 // elements along a side, and work-items
		options := fmt.Sprintf("-DTYPE_%v -DSIZE=%d -DOUT=%v -DPAIR=%[3]v2", typ, typ.Size(), typ.Sum())
		kernel, f := t.Kernel(staging.MMASource+tensorCoreProductSource, options, "product"), newFactors(t, typ, 2*tile)
		tiles := f.side / tile
		f.measure(t, kernel, cl.Range{Global: []int{tiles * group, tiles}, Local: []int{group, 1}}, f.matrix(f.columns))
	},
}

// factors are the rows of the left matrix and the columns of the right one. They repeat, with periods that no tile
// shares, so that the host has little to multiply; and they are small whole numbers, so that every sum is exact.
type factors struct {
	typ           staging.Type
	side          int
	rows, columns [][]int8
}

// newFactors has matrices of the least side for a check, and larger ones for a benchmark.
func newFactors(t *harness.T, typ staging.Type, least int) factors {
	side := least
	for t.Settings().Bench && side < min(256*computeUnits(t), 4096) && 16*side*side <= share(t, footprint(t), 3) {
		side *= 2
	}
	lines := func(count int) [][]int8 {
		lines := make([][]int8, count)
		for i := range lines {
			for range side {
				lines[i] = append(lines[i], int8(t.Rand().IntN(16)))
			}
		}
		return lines
	}
	return factors{typ: typ, side: side, rows: lines(31), columns: lines(29)}
}

func (f factors) measure(t *harness.T, kernel *cl.Kernel, extent cl.Range, right []byte) {
	want := f.product()
	a, b, out := t.Buffer(f.matrix(f.rows)), t.Buffer(right), newBuffer(t, len(want))
	bench.Measure(t, writing(t, bench.Work{
		Bytes: 2*len(right) + len(want), Ops: 2 * int64(f.side) * int64(f.side) * int64(f.side),
		Run: func(bench.Launch) error { return kernel.Launch(extent, out, a, b, cl.Value(uint32(f.side))) },
	}, out, len(want), func(offset int, scratch []byte) []byte { return want[offset:][:len(scratch)] }))
}

// matrix has the lines as its rows.
func (f factors) matrix(lines [][]int8) []byte {
	return repeated(f.typ.Encode(slices.Concat(lines...)), f.side*f.side*f.typ.Size())
}

// right is the right matrix, row by row.
func (f factors) right() []byte {
	matrix, row := make([]byte, 0, f.side*f.side*f.typ.Size()), make([]int8, len(f.columns))
	for k := range f.side {
		for j, column := range f.columns {
			row[j] = column[k]
		}
		matrix = append(matrix, repeated(f.typ.Encode(row), f.side*f.typ.Size())...)
	}
	return matrix
}

func (f factors) product() []byte {
	var rows []byte
	for _, row := range f.rows {
		sums := make([]uint32, len(f.columns))
		for j, column := range f.columns {
			for k := range f.side {
				sums[j] += uint32(row[k]) * uint32(column[k])
			}
			if f.typ.Sum() == harness.Float {
				sums[j] = math.Float32bits(float32(sums[j]))
			}
		}
		rows = append(rows, repeated(cl.Bytes(sums), 4*f.side)...)
	}
	return repeated(rows, 4*f.side*f.side)
}

func repeated(pattern []byte, size int) []byte {
	return bytes.Repeat(pattern, size/len(pattern)+1)[:size]
}
