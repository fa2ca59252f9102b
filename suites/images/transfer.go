package images

import (
	"bytes"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// This file tests the commands that move texels without a kernel. Each test applies a command both to the device's
// image and to m, a copy on the host, and compares the two. A box is an origin and a region, and a view is texels in
// host memory.

// host says how an image is created from host memory. hostFlags gives the flags for each value.
type host string

const (
	copied host = "copied"
	used   host = "used"
	// allocated copies the data to memory that the driver allocates for host access.
	allocated host = "allocated"
	// noHost makes the image without content, and writes it afterwards.
	noHost host = "none"
)

// mapping says whether an image is mapped for reading, for writing, or for writing with its content invalidated.
type mapping string

const (
	mapRead       mapping = "read"
	mapWrite      mapping = "write"
	mapInvalidate mapping = "write_invalidate"
)

var (
	hosts   = harness.Over("host", func(p *params) *host { return &p.host }, copied, used, allocated, noHost)
	pitches = harness.Over("pitch", func(p *params) *pitch { return &p.pitch },
		defaultPitch, rowPitch, slicePitch, bothPitches)

	transferSize = [3]int{11, 6, 5}
)

// guard is the number of bytes before and after a region, in host memory or a buffer, that must not change. It is a
// multiple of every texel size.
const guard = 192

// transfer declares a test that only moves bytes. It needs no kernel, so the channel types are subcases of one case.
func transfer(name, section string, set harness.Params[params], run func(*harness.T, params)) test {
	return test{
		Name: "transfer/" + name, Rule: harness.API(section), Labels: syclLabels, Params: set,
		Run: forEachType(func(t *harness.T, p params) {
			run(t, p)
			if t.Failed() {
				t.Spoil() // use a new process: misplaced texels may have overwritten the driver's own memory
			}
		}),
	}
}

var hostFlags = map[host]cl.MemFlags{
	copied:    cl.MemCopyHostPtr,
	used:      cl.MemUseHostPtr,
	allocated: cl.MemCopyHostPtr | cl.MemAllocHostPtr,
}

var mapFlags = map[mapping]cl.MapFlags{
	mapRead:       cl.MapRead,
	mapWrite:      cl.MapWrite,
	mapInvalidate: cl.MapWriteInvalidateRegion,
}

// transferTests checks the commands that create, read, write, map, copy and fill images.
func transferTests() harness.Suite {
	const transferSection = "Reading, Writing and Copying Image Objects"
	const bufferSection = "Copying Between Image and Buffer Objects"
	pitched := byOrder(allShapes, pitches).Where(params.pitchDefined)
	mapModes := harness.Over("map", func(p *params) *mapping { return &p.mapping }, mapRead, mapWrite, mapInvalidate)
	targets := harness.Over("to", func(p *params) *texel.Shape { return &p.to }, allShapes...)
	fillValues := harness.Over("values", func(p *params) *valueKind { return &p.values }, inRange, saturation)
	mappable := func(p params) bool {
		if p.shape == texel.Buffer1D && p.host != copied {
			return false
		}
		return p.pitchDefined() && (p.host == used || p.pitch == defaultPitch)
	}
	return declare(
		transfer("create", "Image Descriptor", byOrder(sampledShapes, hosts, pitches).Where(params.pitchDefined),
			create),
		transfer("read", transferSection, pitched, readRegions),
		transfer("write", transferSection, pitched, writeRegions),
		transfer("map", "Mapping Image Objects", byOrder(allShapes, mapModes, hosts, pitches).Where(mappable),
			mapRegions),
		transfer("copy", transferSection, byOrder(allShapes, targets), copyRegions),
		transfer("copy_within", transferSection, byOrder(allShapes), copyWithin),
		transfer("to_buffer", bufferSection, byOrder(allShapes), copyToBuffer),
		transfer("from_buffer", bufferSection, byOrder(allShapes), copyFromBuffer),
		test{
			Name: "transfer/fill", Rule: harness.API("Filling Image Objects"), Labels: syclLabels,
			// QuickAlso adds cases to the quick profile.
			// QuickAmong limits the cases from which the quick profile is drawn.
			Params: cross(shapes(allShapes...), everyFormat, []parameter{fillValues}).
				Where(writable).QuickAlso(func(p params) bool { return p.shape == texel.Image2D }).
				QuickAmong(func(p params) bool { return isRequiredFormat(p.format) }),
			Run: fill,
		},
	)
}

// fromHost makes an image of m from host memory with the pitches asked for.
func (p params) fromHost(t *harness.T, m texel.Image) (*cl.Mem, view) {
	if p.shape == texel.Buffer1D {
		return upload(t, m, readOnly), view{}
	}
	l, desc := p.layout(m.Size), climage.Desc(m.Shape, m.Size)
	if p.host == noHost {
		image := harness.Must(t.CL().NewImage(p.access.flags(), climage.Format(m.Format), desc, nil))
		harness.Do(image.WriteImage(cl.Box{Region: m.Size}, 0, 0, m.Data))
		return image, view{nil, l.stride}
	}
	desc.RowPitch, desc.SlicePitch = l.row, l.slice
	memory := view{t.CL().HostMemory(l.size, 128), l.stride}
	copy(memory.bytes, t.Random(l.size))
	memory.copyFrom(viewOf(m), m.Size)
	flags := p.access.flags() | hostFlags[p.host]
	image := harness.Must(t.CL().NewImage(flags, climage.Format(m.Format), desc, memory.bytes))
	if p.host != used {
		clear(memory.bytes) // the driver must have copied the data by now
	}
	return image, memory
}

func create(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	image, _ := p.fromHost(t, m)
	checkTexels(t, "an image does not hold the host's texels", fmt.Sprint("made with ", p.layout(m.Size)), m,
		viewOf(download(image, m)))
}

// checkRegion checks that a box of m was copied into memory, and that the guard bytes around it are unchanged.
func checkRegion(t *harness.T, cause string, m texel.Image, box cl.Box, before, seen []byte, l layout) {
	region := view{seen[guard:], l.stride}
	checkTexels(t, cause, fmt.Sprintf("which is the part %+v of a %v image, with %v", box, m, l), crop(m, box), region)
	checkGaps(t, before, seen, guard, region, box.Region)
}

// eachBox makes a random image and calls run for each of its boxes. run must apply to m whatever it does to the image.
func (p params) eachBox(t *harness.T, run func(m texel.Image, image *cl.Mem, box cl.Box)) {
	m := p.randomImage(t, transferSize)
	image := upload(t, m, readOnly)
	for _, box := range boxes(t.Rand(), m.Size) {
		run(m, image, box)
	}
}

func readRegions(t *harness.T, p params) {
	p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
		l := p.layout(box.Region)
		// The extra bytes catch a driver that wrongly uses the pitches of the whole image.
		before := t.Random(l.size + 2*guard + len(m.Data))
		seen := bytes.Clone(before)
		harness.Do(image.ReadImage(box, l.row, l.slice, seen[guard:]))
		checkRegion(t, "wrong texel read by the host", m, box, before, seen, l)
	})
}

// sourceMemory returns memory with guard bytes that holds new texels for a box. It also stores those texels in m.
func (p params) sourceMemory(t *harness.T, m texel.Image, box cl.Box, l layout) []byte {
	memory := t.Random(l.size + 2*guard + len(m.Data))
	part := viewOf(p.randomImage(t, box.Region))
	view{memory[guard:], l.stride}.copyFrom(part, box.Region)
	viewOf(m).from(box.Origin).copyFrom(part, box.Region)
	return memory
}

func writeRegions(t *harness.T, p params) {
	p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
		l := p.layout(box.Region)
		harness.Do(image.WriteImage(box, l.row, l.slice, p.sourceMemory(t, m, box, l)[guard:]))
		checkTexels(t, "wrong texel after the host's write", fmt.Sprintf("written at %+v with %v", box, l), m,
			viewOf(download(image, m)))
	})
}

func copyToBuffer(t *harness.T, p params) {
	p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
		l := p.layout(box.Region)
		before := t.Random(l.size + 2*guard)
		buffer := t.Buffer(before)
		harness.Do(image.CopyImageToBuffer(buffer, box, guard))
		checkRegion(t, "wrong texel copied to a buffer", m, box, before, t.Read(buffer, len(before)), l)
	})
}

func copyFromBuffer(t *harness.T, p params) {
	p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
		harness.Do(t.Buffer(p.sourceMemory(t, m, box, p.layout(box.Region))).CopyBufferToImage(image, guard, box))
		checkTexels(t, "wrong texel after a copy from a buffer",
			fmt.Sprintf("copied to %+v from offset %d", box, guard), m, viewOf(download(image, m)))
	})
}

func copyRegions(t *harness.T, p params) {
	other := p
	other.shape = p.to
	if !other.valid() || !slices.Contains(supportedFormats(t, p.to, readOnly), p.format) {
		t.Skip(fmt.Sprintf("the format %v for %v images", p.format, p.to))
	}
	t.Require(other.needs()...)
	want := other.randomImage(t, [3]int{14, 9, 7})
	target := upload(t, want, readOnly)
	p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
		if (p.shape == texel.Array1D) != (p.to == texel.Array1D) {
			box.Region[1] = 1 // layers do not become rows
		}
		var to [3]int
		for axis, n := range want.Size {
			box.Region[axis] = min(box.Region[axis], n)
			if spare := n - box.Region[axis]; spare > 0 {
				to[axis] = 1 + t.Rand().IntN(spare)
			}
		}
		harness.Do(image.CopyImageTo(target, box, to))
		viewOf(want).from(to).copyFrom(viewOf(m).from(box.Origin), box.Region)
		checkTexels(t, "wrong texel after a copy", fmt.Sprintf("copied to %v from %+v of a %v image", to, box, m), want,
			viewOf(download(target, want)))
	})
}

// copyWithin copies between two regions of one image that are disjoint along only one axis.
func copyWithin(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	image := upload(t, m, readOnly)
	for axis, n := range m.Size[:p.shape.Axes()] {
		var to [3]int
		box := cl.Box{Region: m.Size}
		box.Region[axis], to[axis] = n/2, n-n/2
		harness.Do(image.CopyImageTo(image, box, to))
		viewOf(m).from(to).copyFrom(viewOf(m), box.Region)
		checkTexels(t, "wrong texel after a copy", fmt.Sprintf("copied to %v from %+v", to, box), m,
			viewOf(download(image, m)))
	}
}

func mapRegions(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	image, memory := p.fromHost(t, m)
	flags := mapFlags[p.mapping]
	for _, box := range boxes(t.Rand(), m.Size) {
		mapped := harness.Must(image.MapImage(flags, box, cl.MemKind(p.shape), p.format.Size()))
		region := view{mapped.Bytes, [3]int{p.format.Size(), mapped.RowPitch, mapped.SlicePitch}}
		if p.shape == texel.Array1D {
			region.stride = [3]int{p.format.Size(), mapped.SlicePitch}
		}
		usable := p.checkMapping(t, mapped, region, box, memory)
		if usable && p.mapping != mapInvalidate {
			checkTexels(t, "wrong texel in a mapping", fmt.Sprintf("which is the part %+v of a %v image", box, m),
				crop(m, box), region)
		}
		if usable && p.mapping != mapRead {
			part := viewOf(p.randomImage(t, box.Region))
			region.copyFrom(part, box.Region)
			viewOf(m).from(box.Origin).copyFrom(part, box.Region)
		}
		harness.Do(mapped.Unmap())
		if !usable {
			return
		}
		checkTexels(t, "wrong texel after an unmap", fmt.Sprintf("mapped at %+v", box), m, viewOf(download(image, m)))
	}
}

// checkMapping checks the pitches and the address of a mapping, and reports whether it is safe to use.
func (p params) checkMapping(t *harness.T, mapped *cl.Mapping, region view, box cl.Box, memory view) bool {
	where := fmt.Sprintf("a mapping of %v texels at %v in a %v %v image", box.Region, box.Origin, p.shape, p.format)
	fail := func(cause, seen, acceptable string) bool {
		got := harness.Finding{Seen: seen, Acceptable: acceptable}
		return t.Check(harness.Check{Cause: cause, Where: where, Got: got})
	}
	for axis := 1; axis < p.shape.Axes(); axis++ {
		if least := region.stride[axis-1] * box.Region[axis-1]; region.stride[axis] < least {
			return fail("a mapping's pitch is too small",
				fmt.Sprint("row pitch ", mapped.RowPitch, ", slice pitch ", mapped.SlicePitch),
				fmt.Sprint("at least ", least, " bytes along axis ", axis))
		}
	}
	if p.host == used {
		seen, want := int(cl.Address(mapped.Bytes)-cl.Address(memory.bytes)), memory.offset(box.Origin)
		if seen != want {
			return fail("a mapping is not in the host's memory", fmt.Sprint("host_ptr + ", seen),
				fmt.Sprint("host_ptr + ", want))
		}
		if axes := p.shape.Axes(); !slices.Equal(region.stride[:axes], memory.stride[:axes]) {
			return fail("a mapping's pitches are not the host's", fmt.Sprint(region.stride[:axes]),
				fmt.Sprint(memory.stride[:axes]))
		}
	}
	return true
}

func fill(t *harness.T, p params) {
	p.requireFormat(t)
	class := p.format.Type.Class()
	// OpenCL 1.2 converts a fill colour by the rules for kernels. Later versions specify neither its precision nor
	// saturation, so an error in those is only a warning.
	onlyWarns := func(color texel.Color, raw []byte) bool {
		return t.Device().Version >= 200 && (p.values == saturation || p.format.NearWrite(color, raw))
	}
	t.Sub("colours", func() {
		m := p.randomImage(t, [3]int{48, 1, 1})
		image := upload(t, m, readOnly)
		indices, colors := p.randomWrites(t, m)
		for i, x := range indices {
			harness.Do(image.FillImage(box(x, 0, 1, 1), bitsOf(class, colors[i])))
		}
		checkWrites(t, m, viewOf(download(image, m)), indices, colors, onlyWarns)
	})
	t.Sub("regions", func() {
		draw := p.colorSource(t.Rand())
		p.eachBox(t, func(m texel.Image, image *cl.Mem, box cl.Box) {
			color := draw()
			var indices []int
			for i := range m.Len() {
				if inside(box, m.Position(i)) {
					indices = append(indices, i)
				}
			}
			harness.Do(image.FillImage(box, bitsOf(class, color)))
			seen := download(image, m)
			checkWrites(t, m, viewOf(seen), indices, slices.Repeat([]texel.Color{color}, len(indices)), onlyWarns)
			copy(m.Data, seen.Data)
		})
	})
}

func inside(box cl.Box, at [3]int) bool {
	for axis, i := range at {
		if i < box.Origin[axis] || i >= box.Origin[axis]+box.Region[axis] {
			return false
		}
	}
	return true
}
