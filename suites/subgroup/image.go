package subgroup

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/texel"
	"clconform/suites/internal/subgroups"
)

// This file tests Intel's block reads and writes on images. Each sub-group moves one block, in which each lane
// (work-item) has one element of each row. Every byte is compared with the model in reference/lanes.

//go:embed image.cl
var imageSource string

// place is where the blocks lie in the image. For inside, the first two blocks touch the left and right edges.
type place string

const (
	inside    place = "inside"    // x is a multiple of four and of the element's size
	unaligned place = "unaligned" // x is any byte, or for a write any multiple of four
	pastSide  place = "past_side" // blocks hang over the left and right edges, or lie beyond them
	pastEnd   place = "past_end"  // the same at the top and the bottom
)

// backing says whether the image has memory of its own, or is created from a buffer.
type backing string

const (
	plain  backing = "plain"
	buffer backing = "buffer"
)

// format is an image format with texels of at most four bytes.
type format struct{ texel.Format }

func (f format) String() string { return fmt.Sprintf("%v_%v", f.Order, f.Type) }

func (f format) cl() cl.Format { return cl.Format{Order: uint32(f.Order), Type: uint32(f.Type)} }

var (
	r8    = format{texel.Format{Order: texel.R, Type: texel.UnsignedInt8}}
	r16   = format{texel.Format{Order: texel.R, Type: texel.UnsignedInt16}}
	r32   = format{texel.Format{Order: texel.R, Type: texel.UnsignedInt32}}
	rgba8 = format{texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}}
)

// imageMove is one case. The embedded move has the direction, the element type, the sub-group size, and in perLane the
// number of rows.
type imageMove struct {
	move
	place   place
	format  format
	backing backing
	// readWrite declares the image as read_write in the kernel.
	readWrite bool
}

// blocks is the number of sub-groups, each with a block of its own.
const blocks = 6

func (m *imageMove) varyType() harness.Field { return harness.Vary("type", &m.element, integers...) }
func (m *imageMove) varyRows() harness.Field { return harness.Vary("rows", &m.perLane, 1, 2, 4, 8, 16) }

// imageTests checks intel_sub_group_block_read and intel_sub_group_block_write on images.
func imageTests() harness.Suite {
	var suite harness.Suite
	for _, d := range []direction{load, store} {
		suite = append(suite, placedImages(d), imagesOfBufferKinds(d), aliasedImages(d), readWriteImages(d))
	}
	return suite
}

// imageTest declares a test with the combinations in params whose behaviour the extension defines.
func imageTest(name string, d direction, params harness.Params[imageMove]) harness.Test[imageMove] {
	return harness.Test[imageMove]{
		Name: "subgroup/image/" + string(d) + name,
		Rule: blockRule,
		Params: params.
			Derive(func(m *imageMove) { m.direction, m.route = d, subgroups.Block }).
			Where(imageMove.defined),
		Needs:   imageMove.needs,
		Program: func(m imageMove) string { return fmt.Sprint("image.cl ", m.size, m.options()) },
		Run:     func(t *harness.T, m imageMove) { m.run(t) },
	}
}

// isQuickType selects the element type and the numbers of rows with which the quick profile varies the kind of image.
func (m imageMove) isQuickType() bool { return m.element == u32 && m.perLane < 16 }

func placedImages(d direction) harness.Test[imageMove] {
	return imageTest("", d, harness.Combine(func(m *imageMove) harness.Fields {
		return harness.Fields{
			m.varyType(),
			harness.Vary("size", &m.size, sizes...),
			harness.Vary("at", &m.place, inside, unaligned, pastSide, pastEnd),
			harness.Vary("format", &m.format, r8, r16, r32, rgba8),
			m.varyRows(),
			harness.Vary("backing", &m.backing, plain, buffer),
		}
	}).QuickOnly(imageMove.quick))
}

// imageSample is a case at sub-group size 16, with blocks of uint.
type imageSample struct {
	place   place
	format  format
	rows    int
	backing backing
}

// quickImages has, for each direction, every place, every number of rows, and every format with both backings.
var quickImages = map[direction][]imageSample{
	load: {
		{inside, r8, 4, buffer},
		{inside, r16, 1, plain},
		{inside, r32, 1, plain},
		{inside, r32, 2, buffer},
		{inside, rgba8, 4, plain},
		{inside, rgba8, 8, buffer},
		{unaligned, r8, 1, buffer},
		{unaligned, r8, 8, plain},
		{unaligned, r16, 4, buffer},
		{unaligned, r32, 4, buffer},
		{unaligned, rgba8, 2, buffer},
		{unaligned, rgba8, 4, plain},
		{pastSide, rgba8, 4, plain},
		{pastEnd, rgba8, 4, plain},
	},
	store: {
		{inside, r8, 1, buffer},
		{inside, r8, 2, plain},
		{inside, r16, 1, plain},
		{inside, r16, 8, buffer},
		{inside, r32, 4, buffer},
		{inside, r32, 8, plain},
		{inside, rgba8, 2, buffer},
		{inside, rgba8, 4, plain},
		{pastSide, rgba8, 4, plain},
		{pastEnd, rgba8, 4, plain},
	},
}

// quick takes the samples at size 16, and every type at the size that the device chooses.
func (m imageMove) quick() bool {
	if m.element != u32 {
		return m.size == anySize && m.perLane < 16
	}
	isSample := slices.Contains(quickImages[m.direction], imageSample{m.place, m.format, m.perLane, m.backing})
	return m.size == anySize || m.size == 16 && isSample
}

// imagesOfBufferKinds uses images that are created from sub-buffers and from buffers on host memory.
func imagesOfBufferKinds(d direction) harness.Test[imageMove] {
	return imageTest("_in", d, harness.Combine(func(m *imageMove) harness.Fields {
		return harness.Fields{harness.Vary("", &m.bufferKind, bufferKinds...), m.varyType(), m.varyRows()}
	}).Derive(func(m *imageMove) {
		m.place, m.format, m.backing = inside, rgba8, buffer
	}).QuickAmong(imageMove.isQuickType))
}

// aliasedImages calls the block functions for uint by their names that end in _ui.
func aliasedImages(d direction) harness.Test[imageMove] {
	return imageTest("_ui", d, harness.Combine(func(m *imageMove) harness.Fields {
		return harness.Fields{m.varyRows()}
	}).Derive(func(m *imageMove) {
		m.element, m.alias, m.place, m.format, m.backing = u32, true, inside, rgba8, plain
	}))
}

// readWriteImages uses read_write images, and its failures are only warnings (t.Advise). The extensions declare their
// image2d_t without an access qualifier, and do not say for which qualifiers they have overloads.
func readWriteImages(d direction) harness.Test[imageMove] {
	return imageTest("_read_write", d, harness.Combine(func(m *imageMove) harness.Fields {
		return harness.Fields{m.varyType(), m.varyRows()}
	}).Derive(func(m *imageMove) {
		m.place, m.format, m.backing, m.readWrite = inside, rgba8, plain, true
	}).QuickAmong(imageMove.isQuickType))
}

// defined reports whether the case exists. Access past an edge is tested only with texels of four bytes. A read past
// the side uses only uint, because the extensions do not say which part of the edge texel another type gets. Only the
// sub-group size 16 is combined with all the other parameters.
func (m imageMove) defined() bool {
	switch {
	case m.perLane == 16 && m.element.Size() > 2:
		return false
	case m.bufferKind != "" || m.alias || m.readWrite:
		return true
	case m.size != 16 && (m.place != inside || m.backing != plain || m.format != r8):
		return false
	case m.place == unaligned:
		return m.direction == load || m.element == u64
	case m.place == pastSide && m.direction == load && m.element != u32:
		return false
	}
	return m.place == inside || m.format.Size() == 4 && (m.perLane == 1 || m.perLane == 4)
}

var imagesFromBuffers = harness.Need{
	Feature: "2D images from buffers",
	Met:     func(d *cl.Device) bool { return d.Has("cl_khr_image2d_from_buffer") || d.Version/100 == 2 },
	Covers:  []string{"cl_khr_image2d_from_buffer"},
}

func (m imageMove) needs() []harness.Need {
	needs := append(m.move.needs(), harness.Images())
	if m.backing == buffer {
		needs = append(needs, imagesFromBuffers)
	}
	if m.readWrite {
		needs = append(needs, harness.ReadWriteImages())
	}
	return needs
}

// qualifier returns the image's access qualifier in the kernel, and the flag with which to query its formats.
func (m imageMove) qualifier() (string, cl.MemFlags) {
	switch {
	case m.readWrite:
		return "read_write", cl.MemKernelReadAndWrite
	case m.direction == store:
		return "write_only", cl.MemWriteOnly
	}
	return "read_only", cl.MemReadOnly
}

func (m imageMove) options() string {
	qualifier, _ := m.qualifier()
	return fmt.Sprint(m.blockOptions(), " -DACCESS=", qualifier,
		harness.DefineIf(m.wide(), "WIDE"), harness.DefineIf(m.direction == store, "STORING"))
}

// placeBlocks sizes an image and gives each sub-group a block of its own, so that no two write the same byte.
func (m imageMove) placeBlocks(r *rand.Rand, size int) (image lanes.Image, coords []int32) {
	span, rows, unit := size*m.element.Size(), m.perLane, max(4, m.element.Size())
	image = lanes.Image{Width: blocks*span + 24, Height: blocks*rows + 3}
	lastX, lastY := image.Width-span, image.Height-rows
	for i := range blocks {
		x, y := unit*r.IntN(lastX/unit), i*rows+i/(blocks-1)*3
		switch {
		case m.place == unaligned && m.direction == load:
			x += 1 + i%3
		case m.place == unaligned:
			x = x&^7 + 4
		case m.place == inside && i < 2:
			x = i * lastX
		case m.place == pastSide:
			over := []int{unit, span - unit, span + 5*unit}[i/2%3]
			x = []int{-over, lastX + over}[i%2]
		case m.place == pastEnd:
			over := []int{1, max(rows-1, 1), rows + 5}[i/2%3]
			x, y = i*span+8, []int{-over, lastY + over}[i%2]
		}
		coords = append(coords, int32(x), int32(y))
	}
	return image, coords
}

func (m imageMove) run(t *harness.T) {
	_, flags := m.qualifier()
	if !slices.Contains(harness.Must(t.CL().ImageFormats(flags, cl.MemObjectImage2D)), m.format.cl()) {
		t.Skip("the image format " + m.format.String())
	}
	if !m.readWrite {
		m.launch(t, flags)
		return
	}
	t.Advise(func() {
		_, err := m.route.Program(t, t.Settings().Build, m.size, imageSource, m.options())
		if t.Code("the block functions do not take a read_write image", "", err, cl.Success) {
			m.launch(t, cl.MemReadWrite)
		}
	})
}

// group is a work-group of whole sub-groups, one for each block.
func (m imageMove) group(t *harness.T, k *cl.Kernel) group {
	if m.size != anySize {
		t.RequireGroup(k, blocks*int(m.size))
		return group{blocks * int(m.size)}
	}
	i := slices.IndexFunc(subgroups.OwnSizes, func(size int) bool { return subgroups.Chooses(k, size, blocks) })
	if i < 0 {
		t.Skip(fmt.Sprintf("work-groups of %d whole sub-groups for this kernel", blocks))
	}
	return group{subgroups.OwnSizes[i], blocks}
}

func (m imageMove) launch(t *harness.T, flags cl.MemFlags) {
	k := m.route.Kernel(t, m.size, imageSource, m.options(), "move")
	g := m.group(t, k)
	items, size := g.Items(), g.Items()/blocks

	x := transfer{direction: m.direction, access: lanes.Access{Size: m.element.Size(), PerLane: m.perLane}}
	x.image, x.coords = m.placeBlocks(t.Rand(), size)
	desc := cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: x.image.Width / m.format.Size(), Height: x.image.Height}
	x.image.Pitch = x.image.Width
	if m.backing == buffer {
		unit := max(64, t.Device().Int(cl.DeviceImagePitchAlignment)*m.format.Size())
		x.image.Pitch = (x.image.Width/unit + 1) * unit
	}
	x.memory, x.laneData = t.Random(x.image.Pitch*x.image.Height), t.Random(items*m.perLane*m.element.Size())
	host := x.memory
	var imageBuffer placedBuffer
	if m.backing == buffer {
		align := max(32, t.Device().Int(cl.DeviceImageBaseAddressAlignment)*m.format.Size())
		imageBuffer = m.bufferKind.newBuffer(t, x.memory, align)
		desc.Buffer, desc.RowPitch, host = imageBuffer.buffer, x.image.Pitch, nil
	} else {
		flags |= cl.MemCopyHostPtr
	}
	image := harness.Must(t.CL().NewImage(flags, new(m.format.cl()), &desc, host))
	ids, laneData, coords := t.Buffer(invalidItems(items)), t.Buffer(x.laneData), t.Buffer(cl.Bytes(x.coords))
	harness.Do(k.Launch(cl.Range{Global: g.Local(), Local: g.Local()}, ids, image, laneData,
		cl.Value(uint32(m.perLane)), coords))

	x.layout = readLayout(t.Read(ids, items*itemSize), items)
	if m.size == anySize {
		x.layout.checkField(t, "a sub-group query disagrees with the kernel", maxSizeField, false, words(size),
			maxSizeQuery)
	} else {
		x.layout.hasSize(t, m.size)
	}
	if x.layout.groups[0][0].MaxSize != size {
		return
	}
	switch {
	case m.direction == load:
		x.seen = t.Read(laneData, len(x.laneData))
	case m.backing == buffer:
		x.seen = imageBuffer.read(t)
	default:
		x.seen = make([]byte, len(x.memory))
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{desc.Width, desc.Height, 1}}, 0, 0, x.seen))
	}
	x.check(t)
	if t.Failed() && m.direction == store {
		t.Spoil() // use a new process: a stray write may have gone outside the image
	}
}
