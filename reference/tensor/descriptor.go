// Package tensor models the descriptors of cl_exp_tensor: which are valid, where their elements lie, and how C sees
// them.
//
// The dimensions lie in memory in an order, fastest first: the leading dimensions, then the one that they leave out.
// The first has a step of one element. In a packed layout each further step is the one before times its extent; in a
// pitched layout it is the next leading stride. An element's index is the sum of its coordinates times their steps.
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
	ML         MLType
}

// New describes a packed tensor whose last dimension is the fastest.
func New(t DType, shape ...uint64) Descriptor {
	d := Descriptor{Rank: uint32(len(shape)), DType: t, Layout: BLAS}
	copy(d.Shape[:], shape)
	for i := range d.leading() {
		d.Leading[i] = d.Rank - 1 - uint32(i)
	}
	return d
}

// rank is the rank, limited to the length of the arrays.
func (d Descriptor) rank() int { return int(min(d.Rank, MaxRank)) }

func (d Descriptor) leading() int { return max(d.rank()-1, 0) }

// InOrder lays the dimensions out in an order, fastest first. The last may be left out.
func (d Descriptor) InOrder(order ...int) Descriptor {
	for i := range min(d.leading(), len(order)) {
		d.Leading[i] = uint32(order[i])
	}
	return d
}

// Padded makes the layout pitched, with pad[k] elements more than the least stride at each level k.
func (d Descriptor) Padded(pad ...uint64) Descriptor {
	d.Layout = Pitched
	step := uint64(1)
	for k := range d.leading() {
		if step *= d.Shape[d.Leading[k]%MaxRank]; k < len(pad) {
			step += pad[k]
		}
		d.Strides[k] = step
	}
	return d
}

// As gives the tensor an ML layout.
func (d Descriptor) As(m MLType) Descriptor {
	d.Layout, d.ML, d.Leading, d.Strides = ML, m, [MaxRank]uint32{}, [MaxRank]uint64{}
	return d
}

// Hidden gives the tensor the opaque layout.
func (d Descriptor) Hidden() Descriptor {
	d = d.As(0)
	d.Layout, d.NullLayout = Opaque, true
	return d
}

// With sets the properties.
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
		text += fmt.Sprintf(", leading_dims %v", d.Leading[:d.leading()])
	}
	if d.Layout == Pitched {
		text += fmt.Sprintf(", leading_strides %v", d.Strides[:d.leading()])
	}
	if p := d.properties(); len(p) > 0 {
		text += fmt.Sprintf(", properties %v", p)
	}
	return text
}
