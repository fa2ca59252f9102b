package subgroup

import (
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
)

// This file makes the inputs of the staging kernels, and checks their outputs. Staging is the copy of a tile (a
// rectangle) of each of two matrices, A (M x K) and B (K x N), to local memory. A cut is the position of the tiles.

// steps is the number of tiles along K.
const steps = 2

// matrices are the inputs of a staging kernel. They are larger than their tiles, and their row length is not a multiple
// of a tile's.
type matrices struct {
	shape lanes.Staging
	typ   staging.Type
	cut   lanes.Cut // where the tiles lie in the matrices
	a, b  []byte
}

// randomElementType gives the element type with which random values of a type are made. The bits of a normal half are
// also a normal bfloat16.
var randomElementType = map[staging.Type]element{
	staging.Int8:     u8,
	staging.Half:     f16,
	staging.BFloat16: f16,
	staging.Float:    f32,
}

func newMatrices(t *harness.T, shape lanes.Staging, typ staging.Type) matrices {
	e := randomElementType[typ]
	cut := lanes.Cut{M: 1, N: 2, ColumnsA: steps*shape.K + 20, ColumnsB: 3*shape.N + 12}
	rowsA, rowsB := 2*shape.M, steps*shape.K
	return matrices{
		shape: shape,
		typ:   typ,
		cut:   cut,
		a:     randomData(t, e, rowsA*cut.ColumnsA*e.Size()),
		b:     randomData(t, e, rowsB*cut.ColumnsB*e.Size()),
	}
}

func (m matrices) blankTiles() []byte { return make([]byte, steps*m.shape.Len()*m.typ.Size()) }

// source tells where an element of the staged tiles comes from.
func (m matrices) source(i int) (name string, matrix []byte, index int) {
	cut := m.cut
	cut.K = i / m.shape.Len()
	inA, index, _ := m.shape.Source(cut, i%m.shape.Len())
	if inA {
		return "A", m.a, index
	}
	return "B", m.b, index
}

func (m matrices) checkTiles(t *harness.T, seen []byte) {
	size, want := m.typ.Size(), m.blankTiles()
	for i := range len(want) / size {
		_, matrix, index := m.source(i)
		copy(want[i*size:][:size], matrix[index*size:])
	}
	t.Equal("wrong element in a staged tile", m.typ.Bits(), seen, want, func(i int) string {
		name, _, index := m.source(i)
		step, at := i/m.shape.Len(), i%m.shape.Len()
		return fmt.Sprintf("element %d of local memory in step %d, from element %d of %s\n%+v",
			at, step, index, name, m.shape)
	})
}

// fillWithIntegers fills the matrices with integers of 8 bits, and returns their expected product. No sum reaches 2^24,
// so a float holds it exactly in any order of adding.
func (m *matrices) fillWithIntegers(t *harness.T) []byte {
	a := cl.View[int8](t.Random(len(m.a) / m.typ.Size()))
	b := cl.View[int8](t.Random(len(m.b) / m.typ.Size()))
	m.a, m.b = m.typ.Encode(a), m.typ.Encode(b)
	product := m.shape.Product(m.cut, steps, a, b)
	if m.typ.Sum() == harness.Float {
		for i, sum := range product {
			product[i] = int32(math.Float32bits(float32(sum)))
		}
	}
	return cl.Bytes(product)
}

func (m matrices) checkProduct(t *harness.T, seen, want []byte) {
	t.Equal("wrong product of staged tiles", m.typ.Sum(), seen, want, func(i int) string {
		return fmt.Sprintf("row %d, column %d\n%+v", i/m.shape.N, i%m.shape.N, m.shape)
	})
}
