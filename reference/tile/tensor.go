package tile

import (
	"errors"
	"fmt"
	"math"
)

// Argument declares a tensor that a kernel takes.
type Argument struct {
	Name string
	Type Type
	// Image stores the tensor in an RGBA 2D image of Half or Float in place of a buffer. Element (x, y, z, batch) lies
	// in texel (x/4, y + (z + batch*Dim2)*Dim1). A program may load from an image or store to it, not both.
	Image bool `json:",omitzero"`
}

// Component is a number that describes a tensor to a kernel.
type Component uint8

// The components. Offset and the strides are in bytes.
const (
	Offset Component = iota
	Stride0
	Stride1
	Stride2
	Stride3
	Stride4
	Dim0
	Dim1
	Dim2
	Dim3
	Dim4
	Dim1xDim2
	Dim2xDim3
	Dim1xDim2xDim3
)

// String returns the component's name, such as "stride1".
func (c Component) String() string {
	switch {
	case c == Offset:
		return "offset"
	case c <= Stride4:
		return fmt.Sprintf("stride%d", c-Stride0)
	case c <= Dim4:
		return fmt.Sprintf("dim%d", c-Dim0)
	case c <= Dim1xDim2xDim3:
		return [...]string{"dim1xdim2", "dim2xdim3", "dim1xdim2xdim3"}[c-Dim1xDim2]
	}
	return fmt.Sprintf("Component(%d)", uint8(c))
}

// Sampler is not an OpenCL sampler. It maps the coordinates (x, y, z, batch) of a load or store to a tensor, and says
// what happens at its borders. Row r of a tile (the small matrix that is loaded or stored) lies at y + r*dilation or,
// when y is a column with one element for each row, at y[r]. The zero value maps the coordinates to dimensions 0 to 3
// and has no border.
type Sampler struct {
	Layout Layout
	X      BorderX
	// Leftover is the width of the partial tile at x = 0 under OverlappingMin, normally Dim0 modulo the tile's width.
	// Zero means the whole width.
	Leftover int
	Y        BorderY
}

// Layout says which dimensions the coordinates y and z run over.
type Layout uint8

// The layouts.
const (
	Dim0Dim1Dim2   Layout = iota // y is dimension 1 and z is dimension 2
	Dim0Dim1xDim21               // y runs over dimensions 1 and 2, which must be contiguous; z is 0
)

// BorderX is the border mode in x.
type BorderX uint8

// The border modes in x.
const (
	NoBorderX BorderX = iota
	// OverlappingMin moves only the first Leftover columns of the tile at x = 0.
	// A load sets the other columns to zero.
	OverlappingMin
)

// BorderY is the border mode in y.
type BorderY uint8

// The border modes in y.
const (
	NoBorderY            BorderY = iota
	ClampToBorderMaxOnly         // a row past the end loads as zero and is not stored
	SkipLessThanZero             // a row before the start is neither loaded nor stored
)

// Tensor is the value of a tensor argument. Element (i0, ..., i4) starts at byte Offset + i0*Strides[0] + ... +
// i4*Strides[4] of Data.
type Tensor struct {
	Dims, Strides [5]int
	Offset        int
	Data          []byte
}

// NewTensor returns a dense tensor of zeros with up to five dimensions, innermost first.
func NewTensor(t Type, dims ...int) Tensor {
	n := Tensor{Dims: [5]int{1, 1, 1, 1, 1}}
	copy(n.Dims[:], dims)
	size := t.Size()
	for i, d := range n.Dims {
		n.Strides[i] = size
		size *= d
	}
	n.Data = make([]byte, size)
	return n
}

// Index returns the position in Data, counted in elements, of the element at the given coordinates. Coordinates left
// out are zero.
func (t Tensor) Index(at ...int) int {
	offset := t.Offset
	for i, c := range at {
		offset += c * t.Strides[i]
	}
	return offset / t.Strides[0]
}

// Component returns the value of a component.
func (t Tensor) Component(c Component) int {
	switch {
	case c == Offset:
		return t.Offset
	case c <= Stride4:
		return t.Strides[c-Stride0]
	case c <= Dim4:
		return t.Dims[c-Dim0]
	case c == Dim1xDim2:
		return t.Dims[1] * t.Dims[2]
	case c == Dim2xDim3:
		return t.Dims[2] * t.Dims[3]
	}
	return t.Dims[1] * t.Dims[2] * t.Dims[3]
}

func (t Tensor) check(a Argument) error {
	size := a.Type.Size()
	isAligned := t.Offset >= 0 && t.Offset%size == 0 && len(t.Data)%size == 0
	if t.Strides[0] != size || !isAligned || len(t.Data) > math.MaxInt32 {
		return errors.New("it must be under 2 GiB, aligned to its elements and contiguous in dimension 0")
	}
	end, dense := t.Offset+size, size
	for i, d := range t.Dims {
		if d < 1 || d > math.MaxInt32 || t.Strides[i] < 0 || t.Strides[i] > math.MaxInt32 || t.Strides[i]%size != 0 {
			return fmt.Errorf("dimension %d has size %d and stride %d", i, d, t.Strides[i])
		}
		end += (d - 1) * t.Strides[i]
		if end > len(t.Data) {
			return fmt.Errorf("dimension %d runs past its %d bytes", i, len(t.Data))
		}
		if a.Image && (t.Strides[i] != dense || t.Offset != 0 || t.Dims[0]%4 != 0) {
			return errors.New("an image must be dense, with a multiple of 4 in dimension 0")
		}
		dense *= d
	}
	return nil
}

// Launch is one execution of a program: its range and its arguments.
type Launch struct {
	Global, Local [3]int // each at least 1; Local divides Global
	Tensors       []Tensor
}

// Check reports whether the launch fits the valid program p.
func (l Launch) Check(p *Program) error {
	for d, n := range l.Local {
		if n < 1 || l.Global[d] < 1 || l.Global[d]%n != 0 {
			return fmt.Errorf("the local size %v does not divide the global size %v", l.Local, l.Global)
		}
		if p.Offset[d] < 0 || p.Offset[d] > math.MaxInt32-l.Global[d] {
			return fmt.Errorf("the offset %v is negative, or the ids pass 31 bits", p.Offset)
		}
	}
	if len(l.Tensors) != len(p.Tensors) {
		return fmt.Errorf("%s takes %d tensors, not %d", p.Name, len(p.Tensors), len(l.Tensors))
	}
	for i, t := range l.Tensors {
		if err := t.check(p.Tensors[i]); err != nil {
			return fmt.Errorf("tensor %s: %w", p.Tensors[i].Name, err)
		}
	}
	sizes, err := SizesOf(p.Aggregates)
	for _, t := range p.Tiles {
		if err == nil && t.Kind == Passed && len(l.Tensors[t.Tensor].Data) != sizes.Size(t.Form) {
			err = fmt.Errorf("tensor %s must have the %d bytes of %v",
				p.Tensors[t.Tensor].Name, sizes.Size(t.Form), t.Form)
		}
	}
	return err
}
