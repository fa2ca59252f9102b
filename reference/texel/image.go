package texel

import "fmt"

// Shape is a kind of image. Its values are those of cl_mem_object_type.
type Shape uint32

// The shapes.
const (
	Image2D  Shape = 0x10F1
	Image3D  Shape = 0x10F2
	Array2D  Shape = 0x10F3
	Image1D  Shape = 0x10F4
	Array1D  Shape = 0x10F5
	Buffer1D Shape = 0x10F6
)

// String returns the shape as "2d" or "1d_array".
func (s Shape) String() string {
	if s < Image2D || s > Buffer1D {
		return fmt.Sprintf("%#x", uint32(s))
	}
	return [...]string{"2d", "3d", "2d_array", "1d", "1d_array", "1d_buffer"}[s-Image2D]
}

// Dims returns the number of axes along which a sampler addresses and filters.
func (s Shape) Dims() int {
	switch s {
	case Image3D:
		return 3
	case Image2D, Array2D:
		return 2
	default:
		return 1
	}
}

// Layered reports whether the shape is an array. Its layers lie along the axis
// that follows those counted by Dims.
func (s Shape) Layered() bool { return s == Array1D || s == Array2D }

// Axes returns the number of coordinates that name a texel.
func (s Shape) Axes() int {
	if s.Layered() {
		return s.Dims() + 1
	}
	return s.Dims()
}

// Image is the content of an image.
type Image struct {
	Format Format
	Shape  Shape
	// Size is in the order of the coordinates, with 1 for an axis that the shape
	// lacks: a 1D array is (width, layers, 1).
	Size [3]int
	// Data holds the texels without gaps, the first axis varying fastest.
	Data []byte
}

// NewImage returns an image of zero bytes. It takes the size along an axis that
// the shape lacks as 1.
func NewImage(format Format, shape Shape, size [3]int) Image {
	for axis := shape.Axes(); axis < 3; axis++ {
		size[axis] = 1
	}
	return Image{format, shape, size, make([]byte, size[0]*size[1]*size[2]*format.Size())}
}

// Len returns the number of texels.
func (m Image) Len() int { return m.Size[0] * m.Size[1] * m.Size[2] }

// Index returns the place of a texel among all Len of them.
func (m Image) Index(at [3]int) int { return at[0] + m.Size[0]*(at[1]+m.Size[1]*at[2]) }

// Position is the inverse of Index.
func (m Image) Position(index int) [3]int {
	return [3]int{index % m.Size[0], index / m.Size[0] % m.Size[1], index / m.Size[0] / m.Size[1]}
}

// Texel returns the part of Data that holds the texel with the given index.
func (m Image) Texel(index int) []byte {
	size := len(m.Data) / m.Len()
	return m.Data[index*size : (index+1)*size]
}

// String describes the image as "2d rgba float 7x5".
func (m Image) String() string {
	s := fmt.Sprintf("%v %v %d", m.Shape, m.Format, m.Size[0])
	for _, n := range m.Size[1:m.Shape.Axes()] {
		s += fmt.Sprintf("x%d", n)
	}
	return s
}
