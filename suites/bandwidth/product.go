package bandwidth

import (
	_ "embed"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/subgroups"
)

//go:embed product.cl
var productSource string

var matrixProduct = harness.Test[arithmetic]{
	Name:   "bandwidth/compute/matrix",
	Rule:   kernelRule,
	Params: harness.Each("type", floatSteps),
	Needs:  harness.Always[arithmetic](subgroups.LocalMemory(8 << 10)),
	Run: func(t *harness.T, _ arithmetic) {
		side := 128
		for t.Settings().Bench && side < min(256*computeUnits(t), 4096) && 16*side*side <= share(t, footprint(t), 3) {
			side *= 2
		}
		f, size := newFactors(t, side), 4*side*side
		kernel, out := t.Kernel(productSource, "", "product"), newBuffer(t, size)
		t.RequireGroup(kernel, 8, 8)
		a := t.Buffer(matrixOf(side, func(row, k int) float32 { return f.rows[row%len(f.rows)][k] }))
		b := t.Buffer(matrixOf(side, func(k, column int) float32 { return f.columns[column%len(f.columns)][k] }))
		want := f.product(side)
		bench.Measure(t, writing(t, bench.Work{
			Bytes: 3 * size, Ops: 2 * int64(side) * int64(side) * int64(side),
			Run: func(bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{side / 8, side / 8}, Local: []int{8, 8}}, out, a, b, cl.Value(int32(side)))
			},
		}, out, size, func(offset int, scratch []byte) []byte { return want[offset:][:len(scratch)] }))
	},
}

// factors are the rows of the left matrix and the columns of the right one. They repeat, with periods that no tile
// shares, so that the host has little to multiply; and they are small whole numbers, so that every sum is exact.
type factors struct {
	rows    [31][]float32
	columns [29][]float32
}

func newFactors(t *harness.T, side int) (f factors) {
	for _, lines := range [][][]float32{f.rows[:], f.columns[:]} {
		for i := range lines {
			for range side {
				lines[i] = append(lines[i], float32(t.Rand().IntN(16)))
			}
		}
	}
	return f
}

func (f *factors) product(side int) []byte {
	var sums [len(f.rows)][len(f.columns)]float32
	for i, row := range f.rows {
		for j, column := range f.columns {
			for k := range side {
				sums[i][j] += row[k] * column[k]
			}
		}
	}
	return matrixOf(side, func(row, column int) float32 { return sums[row%len(f.rows)][column%len(f.columns)] })
}

func matrixOf(side int, element func(row, column int) float32) []byte {
	elements := make([]float32, side*side)
	for i := range elements {
		elements[i] = element(i/side, i%side)
	}
	return cl.Bytes(elements)
}
