package bandwidth

import (
	_ "embed"
	"math"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/staging"
)

// This file measures matrix multiplications. The product is compared with one that the host computes exactly.

//go:embed product.cl
var productSource string

// matrixProduct measures a tiled multiplication of float matrices.
var matrixProduct = harness.Test[staging.Type]{
	Name:   "bandwidth/compute/matrix",
	Rule:   kernelRule,
	Params: harness.Each("type", staging.Float),
	Needs:  harness.Always[staging.Type](harness.LocalMemory(8 << 10)),
	Run: func(t *harness.T, typ staging.Type) {
		kernel, width := productKernel(t)
		p := anySide(kernel, func(side int) cl.Range {
			return cl.Range{Global: []int{side / 8, side / 8}, Local: []int{width, width}}
		})
		inputs := newFactors(t, typ, p.side(t, 128))
		p.measure(t, inputs, inputs.right())
	},
}

// productKernel builds the kernel for square work-groups: 16 by 16 on a GPU that allows it, and 8 by 8 otherwise.
func productKernel(t *harness.T) (kernel *cl.Kernel, width int) {
	if !onCPU(t) && harness.LocalMemory(32<<10).Met(t.Device()) {
		kernel = t.Kernel(productSource, "-DW=16", "product")
		if harness.Must(kernel.Fits(16, 16)) {
			return kernel, 16
		}
	}
	kernel = t.Kernel(productSource, "-DW=8", "product")
	t.RequireGroup(kernel, 8, 8)
	return kernel, 8
}

// product enqueues a kernel that multiplies matrices of side x side.
type product func(out, a, b *cl.Mem, side int) error

// anySide is the product by a kernel whose last argument is the side.
func anySide(kernel *cl.Kernel, extent func(side int) cl.Range) product {
	return func(out, a, b *cl.Mem, side int) error {
		return kernel.Launch(extent(side), out, a, b, cl.Value(uint32(side)))
	}
}

// longestProductSide is least if the case runs only as a check, and otherwise as long as the device's memory allows.
func longestProductSide(t *harness.T, least int) int {
	if !t.Settings().Bench {
		return least
	}
	fits := floorPower(int(math.Sqrt(float64(bufferSize(t, footprint(t), 3) / 4))))
	return max(min(fits, longestFactor), least)
}

// side returns the longest side, from least on, with which a launch is brief.
func (p product) side(t *harness.T, least int) int {
	most := longestProductSide(t, least)
	if most == least {
		return least
	}
	defer func(release func() error) { harness.Do(release()) }(t.CL().Scope())
	return scaleUp(t, least, most, 8, p.onZeros(t, most))
}

// onZeros prepares trial launches, for sides up to most.
func (p product) onZeros(t *harness.T, most int) func(side int) error {
	zeros, out := newBuffer(t, 4*most*most), newBuffer(t, 4*most*most)
	harness.Do(zeros.Fill(make([]byte, 4), 0, 4*most*most))
	return func(side int) error { return p(out, zeros, zeros, side) }
}

func (p product) measure(t *harness.T, inputs factors, right []byte) {
	size := 4 * inputs.side * inputs.side
	a, b, out := t.Buffer(inputs.matrix(inputs.rows)), t.Buffer(right), newBuffer(t, size)
	bench.Measure(t, withOutputCheck(t, bench.Work{
		Bytes: 2*len(right) + size, Ops: 2 * int64(inputs.side) * int64(inputs.side) * int64(inputs.side),
		Run: func(bench.Launch) error { return p(out, a, b, inputs.side) },
	}, out, size, inputs.product()))
}
