package bandwidth

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file makes the images that the benchmarks use, and checks their content. A stream is a function that gives the
// expected bytes at an offset.

// deviceImage is a 2D or 3D image on the device. Its texels, in order, are treated as one stream of bytes.
type deviceImage struct {
	*cl.Mem
	size      [3]int
	texelSize int
}

func newDeviceImage(t *harness.T, f texel.Format, size [3]int) deviceImage {
	d, kind, limits := t.Device(), cl.MemObjectImage2D, []cl.Param{cl.DeviceImage2DMaxWidth, cl.DeviceImage2DMaxHeight}
	if size[2] > 1 {
		kind = cl.MemObjectImage3D
		limits = []cl.Param{cl.DeviceImage3DMaxWidth, cl.DeviceImage3DMaxHeight, cl.DeviceImage3DMaxDepth}
	}
	for axis, limit := range limits {
		if size[axis] > d.Int(limit) {
			t.Skip(fmt.Sprintf("images of %v texels", size))
		}
	}
	t.Require(harness.Allocation(size[0] * size[1] * size[2] * f.Size()))
	format := cl.Format{Order: uint32(f.Order), Type: uint32(f.Type)}
	if !slices.Contains(harness.Must(t.CL().ImageFormats(cl.MemReadWrite, kind)), format) {
		t.Skip(fmt.Sprintf("the image format %v", f))
	}
	desc := &cl.ImageDesc{Kind: kind, Width: size[0], Height: size[1], Depth: size[2]}
	return deviceImage{harness.Must(t.CL().NewImage(cl.MemReadWrite, &format, desc, nil)), size, f.Size()}
}

// longestSide is the side of the largest square 2D image.
func longestSide(t *harness.T) int {
	return min(t.Device().Int(cl.DeviceImage2DMaxWidth), t.Device().Int(cl.DeviceImage2DMaxHeight))
}

// squarestSize arranges a power of two of texels in a size as close to a square or cube as possible. Texels that do not
// fit within the limit on each side are dropped.
func squarestSize(texels, dimensions, limit int) [3]int {
	size := [3]int{1, 1, 1}
	for axis := 0; texels > 1 && 2*size[axis] <= limit; axis = (axis + 1) % dimensions {
		size[axis], texels = 2*size[axis], texels/2
	}
	return size
}

func (p deviceImage) rowBytes() int { return p.size[0] * p.texelSize }
func (p deviceImage) bytes() int    { return p.rowBytes() * p.size[1] * p.size[2] }

// texelAt is the texel that holds a byte of the stream.
func (p deviceImage) texelAt(offset int) cl.Box {
	i, width, height := offset/p.texelSize, p.size[0], p.size[1]
	return cl.Box{Origin: [3]int{i % width, i / width % height, i / width / height}, Region: [3]int{1, 1, 1}}
}

// load fills the image with the data.
func (p deviceImage) load(t *harness.T, data randomData) deviceImage {
	buffer := data.upload(t, p.bytes())
	harness.Do(buffer.CopyBufferToImage(p.Mem, 0, cl.Box{Region: p.size}))
	harness.Do(buffer.Release())
	return p
}

func (p deviceImage) overwrite() { harness.Do(p.FillImage(cl.Box{Region: p.size}, [4]uint32{})) }

// expect compares the whole of a 2D image with a stream.
func (p deviceImage) expect(t *harness.T, want stream) {
	read := func(offset int, into []byte) error {
		rows := cl.Box{
			Origin: [3]int{0, offset / p.rowBytes(), 0},
			Region: [3]int{p.size[0], len(into) / p.rowBytes(), 1},
		}
		return p.ReadImage(rows, 0, 0, into)
	}
	fetch(t, p.bytes(), p.rowBytes(), read, func(offset int, chunk []byte) bool {
		return compare(t, offset, chunk, want)
	})
}
