package tensor

import (
	"iter"
	"math/bits"
	"slices"
)

// Geometry is where the elements of a valid tensor lie. An opaque layout is given the sizes of a packed one.
type Geometry struct {
	Order []int    // the dimensions, fastest first
	Steps []uint64 // of each dimension, in elements
	Span  uint64   // one more than the largest index
	// SpanBytes is the least storage that holds the elements, with 4-bit ones packed two to a byte.
	SpanBytes uint64
	// Size is the storage to ask for: it includes the padding after the last element, and gives a 4-bit element a whole
	// byte, since the extension does not say how such elements are packed.
	Size uint64

	shape []uint64
}

// Geometry gives the geometry, or the descriptor's first Defect.
func (d Descriptor) Geometry() (Geometry, error) {
	if err := d.Validate(); err != nil {
		return Geometry{}, err
	}
	return d.geometry()
}

// order lists the dimensions, fastest first. Those that the layout does not name follow, from the last to the first.
func (d Descriptor) order() (order []int) {
	leading := d.Leading[:d.leadingCount()]
	if d.Layout == ML {
		leading = mlTypes[d.ML].leading
	} else if d.Layout == Opaque {
		leading = nil
	}
	for _, dim := range leading {
		order = append(order, int(dim))
	}
	for dim := d.rank() - 1; dim >= 0; dim-- {
		if !slices.Contains(order, dim) {
			order = append(order, dim)
		}
	}
	return order
}

func (d Descriptor) geometry() (Geometry, error) {
	g := Geometry{Order: d.order(), Steps: make([]uint64, d.rank()), Span: 1, shape: d.Extents()}
	step := uint64(1)
	for k, dim := range g.Order {
		g.Steps[dim] = step
		g.Span += (d.Shape[dim] - 1) * step // no more than the next step
		overflow, least := bits.Mul64(step, d.Shape[dim])
		pitched := d.Layout == Pitched && k < d.leadingCount()
		switch {
		case overflow != 0:
			return Geometry{}, Overflow
		case pitched && d.Strides[k] < least:
			return Geometry{}, StrideTooSmall
		case pitched:
			step = d.Strides[k]
		default:
			step = least
		}
	}
	var overflow uint64
	if overflow, g.Size = bits.Mul64(step, (d.DType.Bits()+7)/8); overflow != 0 {
		return Geometry{}, Overflow
	}
	if g.SpanBytes = g.Span * (d.DType.Bits() / 8); d.DType.Bits() == 4 {
		g.SpanBytes = g.Span/2 + g.Span%2
	}
	return g, nil
}

// Index gives the place of an element, counted in elements.
func (g Geometry) Index(coordinates ...uint64) (index uint64) {
	for dim, at := range coordinates {
		index += at * g.Steps[dim]
	}
	return index
}

// Indices yields the index of each element, with the last coordinate varying fastest.
func (g Geometry) Indices() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		at := make([]uint64, len(g.shape))
		for dim := 0; dim >= 0 && yield(g.Index(at...)); {
			for dim = len(at) - 1; dim >= 0; dim-- {
				if at[dim]++; at[dim] < g.shape[dim] {
					break
				}
				at[dim] = 0
			}
		}
	}
}
