package images

import (
	"fmt"
	"math/rand/v2"

	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file addresses texels in host memory, with row and slice pitches. A box is an origin and a region.

// A view is texels in memory. stride is the distance in bytes from one texel to the next along each axis.
type view struct {
	bytes  []byte
	stride [3]int
}

func viewOf(m texel.Image) view {
	size := m.Format.Size()
	return view{m.Data, [3]int{size, size * m.Size[0], size * m.Size[0] * m.Size[1]}}
}

func (v view) offset(at [3]int) int { return at[0]*v.stride[0] + at[1]*v.stride[1] + at[2]*v.stride[2] }

// from is the view that starts at a texel.
func (v view) from(at [3]int) view { return view{v.bytes[v.offset(at):], v.stride} }

func (v view) texel(at [3]int) []byte { return v.bytes[v.offset(at):][:v.stride[0]] }

func (v view) copyFrom(source view, region [3]int) {
	for z := range region[2] {
		for y := range region[1] {
			row := [3]int{0, y, z}
			copy(v.from(row).bytes[:region[0]*v.stride[0]], source.from(row).bytes)
		}
	}
}

// crop copies a box out of an image.
func crop(m texel.Image, box cl.Box) texel.Image {
	part := texel.NewImage(m.Format, m.Shape, box.Region)
	viewOf(part).copyFrom(viewOf(m).from(box.Origin), box.Region)
	return part
}

// pitch tells which of the pitches of host memory are given. The others are passed as 0.
type pitch string

const (
	defaultPitch pitch = "default"
	rowPitch     pitch = "row"
	slicePitch   pitch = "slice"
	bothPitches  pitch = "both"
)

func hasSlices(shape texel.Shape) bool { return shape.Layered() || shape == texel.Image3D }

func (p params) pitchDefined() bool {
	return p.pitch == defaultPitch || p.host != noHost && (hasSlices(p.shape) || p.pitch == rowPitch)
}

// layout describes how a region of an image is stored in host memory.
type layout struct {
	row, slice int    // the pitch arguments of the call, which are 0 for the default
	stride     [3]int // the bytes from one texel to the next, along each axis
	size       int    // in bytes
}

func (p params) layout(region [3]int) (l layout) {
	size := p.format.Size()
	row := region[0] * size
	if p.pitch == rowPitch || p.pitch == bothPitches {
		row += 3 * size
		l.row = row
	}
	slice := row * region[1]
	if p.shape == texel.Array1D {
		slice = row
	}
	if p.pitch == slicePitch || p.pitch == bothPitches {
		slice = row * (region[1] + 2)
		l.slice = slice
	}
	if p.shape == texel.Array1D {
		l.stride, l.size = [3]int{size, slice}, slice*region[1]
	} else {
		l.stride, l.size = [3]int{size, row, slice}, slice*region[2]
	}
	return l
}

func (l layout) String() string { return fmt.Sprintf("row pitch %d, slice pitch %d", l.row, l.slice) }

// boxes are the whole image, its last texel, and two parts that start away from the origin and are at least two
// texels long on every axis that the image has.
func boxes(r *rand.Rand, size [3]int) []cl.Box {
	all := []cl.Box{{Region: size}, {Origin: [3]int{size[0] - 1, size[1] - 1, size[2] - 1}, Region: [3]int{1, 1, 1}}}
	for range 2 {
		box := cl.Box{Region: size}
		for axis, n := range size {
			if n > 2 {
				box.Origin[axis] = 1 + r.IntN(n-2)
				box.Region[axis] = 2 + r.IntN(n-box.Origin[axis]-1)
			}
		}
		all = append(all, box)
	}
	return all
}
