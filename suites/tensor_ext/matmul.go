package tensorext

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file tests the built-in kernels matmul and gemm against a product that the host computes exactly. A kernel's
// attributes are the C struct that it is created with, which has the descriptors of its tensors.

// matrix is a batch of matrices of small integers, whose products are exact in any order.
type matrix struct {
	d     tensor.Descriptor
	g     tensor.Geometry
	bytes []byte
}

func randomMatrix(t *harness.T, d tensor.Descriptor) matrix {
	m := matrix{d: d, g: geometry(d)}
	m.bytes = make([]byte, m.g.Size)
	for i := range m.g.Size / (d.DType.Bits() / 8) { // the padding too
		m.set(i, float64(1+t.Rand().IntN(9)))
	}
	return m
}

func (m matrix) set(i uint64, v float64) {
	if m.d.DType == tensor.FP64 {
		cl.View[float64](m.bytes)[i] = v
	} else {
		cl.View[float32](m.bytes)[i] = float32(v)
	}
}

func (m matrix) index(batch, row, column uint64, transposed bool) uint64 {
	if transposed {
		row, column = column, row
	}
	return m.g.Index([]uint64{batch, row, column}[3-m.d.Rank:]...)
}

func (m matrix) at(batch, row, column uint64, transposed bool) float64 {
	i := m.index(batch, row, column, transposed)
	if m.d.DType == tensor.FP64 {
		return cl.View[float64](m.bytes)[i]
	}
	return float64(cl.View[float32](m.bytes)[i])
}

type (
	arrangement   string
	transposition string
	mutation      string

	// product is C = alpha * A * B + beta * Cin, of an m x k and a k x n matrix.
	product struct {
		kernel     builtIn
		layout     arrangement
		transpose  transposition
		rank       int
		dtype      tensor.DType
		m, n, k    uint64
		properties []tensor.Property
	}
)

const (
	rowMajor, columnMajor, rowsPitched arrangement = "row_major", "column_major", "pitched"

	alpha, beta, batches = 2, 3, 2 // matmul has alpha 1 and beta 0
)

func (p product) transposed() (a, b bool) {
	return p.transpose == "a" || p.transpose == "both", p.transpose == "b" || p.transpose == "both"
}

// operands returns the descriptors of A, B, Cin (only for gemm) and C.
func (p product) operands() []tensor.Descriptor {
	describe := func(rows, columns uint64, transposed bool) tensor.Descriptor {
		if transposed {
			rows, columns = columns, rows
		}
		d := tensor.New(p.dtype, []uint64{batches, rows, columns}[3-p.rank:]...).With(p.properties...)
		if p.layout == columnMajor {
			d = d.InOrder(p.rank-2, p.rank-1)
		} else if p.layout == rowsPitched {
			d = d.Padded(3, 64)
		}
		return d
	}
	ta, tb := p.transposed()
	all := []tensor.Descriptor{describe(p.m, p.k, ta), describe(p.k, p.n, tb), describe(p.m, p.n, false)}
	if p.kernel == gemm {
		all = append(all, all[2])
	}
	return all
}

func (p product) scalar(v float64) []byte {
	if p.dtype == tensor.FP64 {
		return cl.Bytes([]float64{v})
	}
	return cl.Bytes([]uint64{uint64(math.Float32bits(float32(v)))})
}

// attributes is a cl_dbk_attributes_matmul_exp or a cl_dbk_attributes_gemm_exp.
func (p product) attributes() *cl.Block {
	all := new(cl.Block)
	for _, d := range p.operands() {
		b := tensors.Block(d)
		all.Links = append(all.Links, cl.Link{Offset: len(all.Bytes) + tensor.LayoutPointerAt, Block: b.Links[0].Block})
		all.Bytes = append(all.Bytes, b.Bytes...)
	}
	ta, tb := p.transposed()
	all.Bytes = append(all.Bytes, cl.Bytes([]uint32{numeric.FromBool[uint32](ta), numeric.FromBool[uint32](tb)})...)
	if p.kernel == gemm {
		all.Bytes = slices.Concat(all.Bytes, p.scalar(alpha), p.scalar(beta))
	}
	all.Bytes = append(all.Bytes, make([]byte, 16*8)...) // no kernel properties
	return all
}

// build creates the kernel. It skips the case if the device refuses these attributes, which the extension allows.
func (p product) build(t *harness.T) *cl.Kernel {
	supportedTypes(t, p.dtype)
	kernel, err := p.kernel.kernel(t, p.attributes())
	if _, declined := errors.AsType[*cl.Error](err); declined {
		t.Skip(fmt.Sprintf("%s with these attributes", p.kernel.name))
	}
	return harness.Must(kernel, err)
}

// check runs the kernel on random operands, and compares all of the output, its padding included.
func (p product) check(t *harness.T, kernel *cl.Kernel) {
	var operands []matrix
	var memory []*cl.Mem
	for i, d := range p.operands() {
		operands = append(operands, randomMatrix(t, d))
		memory = append(memory, tensorOf(t, d, operands[i].bytes))
		err := kernel.SetArg(i, memory[i])
		if !t.Code("a built-in kernel refuses a tensor that matches its attributes", d.String(), err, cl.Success) {
			return
		}
	}
	alphaUsed, betaUsed := 1.0, 0.0
	if p.kernel == gemm { // the draft has alpha and beta only in the attributes, but PoCL also takes them as arguments
		alphaUsed, betaUsed = alpha, beta
		for i, v := range []float64{alpha, beta} {
			err := kernel.SetArg(4+i, cl.Value(p.scalar(v)[:p.dtype.Bits()/8]...))
			t.Code("gemm refuses its scalars", "", err, cl.Success, cl.InvalidArgIndex)
		}
	}
	harness.Do(kernel.Launch(singleItem))
	ta, tb := p.transposed()
	out := operands[len(operands)-1]
	for e := range uint64(p.rank-1) * p.m * p.n {
		batch, row, column := e/p.n/p.m, e/p.n%p.m, e%p.n
		sum := 0.0
		for k := range p.k {
			sum += operands[0].at(batch, row, k, ta) * operands[1].at(batch, k, column, tb)
		}
		out.set(out.index(batch, row, column, false), alphaUsed*sum+betaUsed*operands[2].at(batch, row, column, false))
	}
	want := out.bytes[:out.g.SpanBytes]
	t.Equal("a matrix product is wrong", harness.Uint32, t.Read(memory[len(memory)-1], len(want)), want,
		func(i int) string { return fmt.Sprintf("word %d of %v", i, out.d) })
}

// multiply checks the product for each layout and transposition.
var multiply = harness.Test[product]{
	Name: "tensor_ext/builtin", Rule: matmul.rule(), Needs: func(p product) []harness.Need { return p.kernel.needs() },
	Params: harness.Combine(func(p *product) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.kernel, matmul, gemm),
			harness.Vary("layout", &p.layout, rowMajor, columnMajor, rowsPitched),
			harness.Vary("transpose", &p.transpose, "none", "a", "b", "both"),
			harness.Vary("rank", &p.rank, 2, 3),
		}
	}),
	Run: func(t *harness.T, p product) {
		p.dtype, p.m, p.n, p.k = tensor.FP32, 5, 7, 3
		p.check(t, p.build(t))
	},
}

type mutating struct {
	kernel  builtIn
	what    mutation // what differs from the tensors that the kernel was built for
	allowed bool     // the kernel is built with the property that allows the difference
}

// mutable passes tensors that differ from the kernel's attributes. If the attributes have the matching mutable
// property, the kernel must accept them and use their real shape, type or layout. Otherwise it should refuse them, and
// accepting them is a warning.
var mutable = harness.Test[mutating]{
	Name: "tensor_ext/builtin/mutable", Rule: header("cl_tensor_properties_exp"),
	Needs: func(p mutating) []harness.Need { return p.kernel.needs() },
	Params: harness.Combine(func(p *mutating) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.kernel, matmul, gemm),
			harness.Vary("change", &p.what, "shape", "type", "layout"),
			harness.Vary("allowed", &p.allowed, true, false),
		}
	}),
	Run: func(t *harness.T, m mutating) {
		// The passed tensors are never smaller than the attributes say, in case the driver uses the attributes.
		built := product{kernel: m.kernel, layout: rowMajor, rank: 2, dtype: tensor.FP32, m: 5, n: 7, k: 3}
		passed, property := built, tensor.MutableShape
		switch m.what {
		case "type":
			passed.dtype, property = supportedTypes(t, tensor.FP64)[0], tensor.MutableDType
		case "layout":
			passed.layout, property = columnMajor, tensor.MutableLayout
		default:
			passed.m, passed.n, passed.k = 6, 9, 4
		}
		if m.allowed {
			built.properties = []tensor.Property{property}
			passed.check(t, built.build(t))
			return
		}
		kernel, a := built.build(t), randomMatrix(t, passed.operands()[0])
		argument := tensorOf(t, a.d, a.bytes)
		t.Advise(func() {
			t.Code("a built-in kernel accepts a tensor that differs from its attributes", a.d.String(),
				kernel.SetArg(0, argument))
		})
	},
}
