// Package tensor models the descriptors of cl_exp_tensor: which are valid, where their elements lie, and how C sees
// them.
//
// The dimensions lie in memory in an order, fastest first. order is the Rank-1 entries of Leading, followed by the one
// dimension that they leave out. stride[k] is the distance in elements between neighbours along dimension order[k]:
//
//	stride[0]   = 1
//	stride[k+1] = stride[k] * Shape[order[k]]  (packed layout)
//	stride[k+1] = Strides[k]                   (pitched layout)
//	index       = sum of coordinate[order[k]] * stride[k]
package tensor

import (
	"fmt"
	"slices"
)

// The lengths of a descriptor's arrays.
const (
	MaxRank       = 20
	MaxProperties = 16
)

// Descriptor is a cl_tensor_desc_exp with its layout. Like the C struct, it can hold invalid values.
type Descriptor struct {
	Rank       uint32
	DType      DType
	Properties [MaxProperties]Property // ended by 0
	Shape      [MaxRank]uint64

	Layout     LayoutType
	NullLayout bool            // the layout pointer is NULL
	Leading    [MaxRank]uint32 // of a BLAS or Pitched layout; Rank-1 entries are used
	Strides    [MaxRank]uint64 // of a Pitched layout, in elements; Rank-1 entries are used
	ML         MLType          // used if Layout is ML
}

// New describes a packed tensor whose last dimension is the fastest.
func New(t DType, shape ...uint64) Descriptor {
	d := Descriptor{Rank: uint32(len(shape)), DType: t, Layout: BLAS}
	copy(d.Shape[:], shape)
	for i := range d.leadingCount() {
		d.Leading[i] = d.Rank - 1 - uint32(i)
	}
	return d
}

// rank is the rank, limited to the length of the arrays.
func (d Descriptor) rank() int { return int(min(d.Rank, MaxRank)) }

// leadingCount is the number of entries of Leading and Strides that are in use.
func (d Descriptor) leadingCount() int { return max(d.rank()-1, 0) }

// InOrder returns a copy whose dimensions lie in the given order, fastest first. The slowest may be left out.
func (d Descriptor) InOrder(order ...int) Descriptor {
	for i := range min(d.leadingCount(), len(order)) {
		d.Leading[i] = uint32(order[i])
	}
	return d
}

// Padded returns a copy with a pitched layout, in which Strides[k] is pad[k] elements more than the least valid value.
func (d Descriptor) Padded(pad ...uint64) Descriptor {
	d.Layout = Pitched
	step := uint64(1)
	for k := range d.leadingCount() {
		if step *= d.Shape[d.Leading[k]%MaxRank]; k < len(pad) {
			step += pad[k]
		}
		d.Strides[k] = step
	}
	return d
}

// As returns a copy with a machine-learning layout, such as NCHW.
func (d Descriptor) As(m MLType) Descriptor {
	d.Layout, d.ML, d.Leading, d.Strides = ML, m, [MaxRank]uint32{}, [MaxRank]uint64{}
	return d
}

// Hidden returns a copy with the opaque layout, in which the driver chooses where the elements lie.
func (d Descriptor) Hidden() Descriptor {
	d = d.As(0)
	d.Layout, d.NullLayout = Opaque, true
	return d
}

// With returns a copy that has exactly these properties.
func (d Descriptor) With(properties ...Property) Descriptor {
	d.Properties = [MaxProperties]Property{}
	copy(d.Properties[:], properties)
	return d
}

// Extents gives the first Rank entries of the shape.
func (d Descriptor) Extents() []uint64 { return d.Shape[:d.rank()] }

func (d Descriptor) properties() []Property {
	if end := slices.Index(d.Properties[:], 0); end >= 0 {
		return d.Properties[:end]
	}
	return d.Properties[:]
}

func (d Descriptor) String() string {
	text := fmt.Sprintf("%v%v %v", d.DType, d.Extents(), d.Layout)
	if d.Rank > MaxRank {
		text = fmt.Sprintf("rank %d %s", d.Rank, text)
	}
	switch {
	case d.NullLayout:
		text += " with a NULL layout"
	case d.Layout == ML:
		text += " " + d.ML.String()
	case d.Layout == BLAS || d.Layout == Pitched:
		text += fmt.Sprintf(", leading_dims %v", d.Leading[:d.leadingCount()])
	}
	if d.Layout == Pitched {
		text += fmt.Sprintf(", leading_strides %v", d.Strides[:d.leadingCount()])
	}
	if p := d.properties(); len(p) > 0 {
		text += fmt.Sprintf(", properties %v", p)
	}
	return text
}
