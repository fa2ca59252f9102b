package bandwidth

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// picture is a 2D or 3D image on the device, whose texels in order are one stream of bytes.
type picture struct {
	*cl.Mem
	size      [3]int
	texelSize int
}

func newPicture(t *harness.T, f texel.Format, size [3]int) picture {
	d, kind, limits := t.Device(), cl.MemObjectImage2D, []cl.Param{cl.DeviceImage2DMaxWidth, cl.DeviceImage2DMaxHeight}
	if size[2] > 1 {
		kind, limits = cl.MemObjectImage3D, []cl.Param{cl.DeviceImage3DMaxWidth, cl.DeviceImage3DMaxHeight, cl.DeviceImage3DMaxDepth}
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
	return picture{harness.Must(t.CL().NewImage(cl.MemReadWrite, &format, desc, nil)), size, f.Size()}
}

// longestSide is that of the largest square 2D image.
func longestSide(t *harness.T) int {
	return min(t.Device().Int(cl.DeviceImage2DMaxWidth), t.Device().Int(cl.DeviceImage2DMaxHeight))
}

// spread shapes a power of two of texels as squarely as the limit on each side allows; those past it are left out.
func spread(texels, dimensions, limit int) [3]int {
	size := [3]int{1, 1, 1}
	for axis := 0; texels > 1 && 2*size[axis] <= limit; axis = (axis + 1) % dimensions {
		size[axis], texels = 2*size[axis], texels/2
	}
	return size
}

func (p picture) rowBytes() int { return p.size[0] * p.texelSize }
func (p picture) bytes() int    { return p.rowBytes() * p.size[1] * p.size[2] }

// texelAt is the texel that holds a byte of the stream.
func (p picture) texelAt(offset int) cl.Box {
	i, width, height := offset/p.texelSize, p.size[0], p.size[1]
	return cl.Box{Origin: [3]int{i % width, i / width % height, i / width / height}, Region: [3]int{1, 1, 1}}
}

// load fills the picture with noise.
func (p picture) load(t *harness.T, data noise) picture {
	buffer := data.upload(t, p.bytes())
	harness.Do(buffer.CopyBufferToImage(p.Mem, 0, cl.Box{Region: p.size}))
	harness.Do(buffer.Release())
	return p
}

func (p picture) scrub() { harness.Do(p.FillImage(cl.Box{Region: p.size}, [4]uint32{})) }

// expect compares the whole of a 2D picture with a stream.
func (p picture) expect(t *harness.T, want stream) {
	read := func(offset int, into []byte) error {
		return p.ReadImage(cl.Box{Origin: [3]int{0, offset / p.rowBytes(), 0}, Region: [3]int{p.size[0], len(into) / p.rowBytes(), 1}}, 0, 0, into)
	}
	fetch(t, p.bytes(), p.rowBytes(), read, func(offset int, chunk []byte) bool { return compare(t, offset, chunk, want) })
}
