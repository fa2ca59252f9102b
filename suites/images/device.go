package images

import (
	"cmp"
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

//go:embed *.cl
var sources embed.FS

// core needs an extension that OpenCL 2 made mandatory and OpenCL 3 optional again. OpenCL C 3.0 may have a feature
// for it too.
func core(extension string, features ...string) harness.Need {
	return harness.Need{
		Feature: extension,
		Met:     func(d *cl.Device) bool { return d.Has(extension) || d.Version/100 == 2 },
		Covers:  append([]string{extension}, features...),
	}
}

var (
	writes3D     = core("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes")
	depthImages  = core("cl_khr_depth_images")
	sharedImages = core("cl_khr_image2d_from_buffer")
)

// earlyEmbedded tells whether a device may lack 3D images, writes to 2D arrays and the filtering of floats.
// API, "OpenCL Embedded Profile", ends these allowances with OpenCL 2.0.
func earlyEmbedded(d *cl.Device) bool { return d.Embedded && d.Version < 200 }

var images3D = harness.Need{Feature: "3D images", Met: func(d *cl.Device) bool {
	return !earlyEmbedded(d) || d.Int(cl.DeviceImage3DMaxWidth) > 0
}}

var writesArrays = harness.Need{
	Feature: arrayWritesExtension,
	Met:     func(d *cl.Device) bool { return !earlyEmbedded(d) || d.Has(arrayWritesExtension) },
	Covers:  []string{arrayWritesExtension},
}

const arrayWritesExtension = "cles_khr_2d_image_array_writes"

// shapeWriteNeeds lists what a kernel needs to write an image of the shape.
func (p params) shapeWriteNeeds() []harness.Need {
	switch p.shape {
	case texel.Image3D:
		return []harness.Need{writes3D}
	case texel.Array2D:
		return []harness.Need{writesArrays}
	}
	return nil
}

func (p params) canWriteShape(d *cl.Device) bool {
	return !slices.ContainsFunc(p.shapeWriteNeeds(), func(need harness.Need) bool { return !need.Met(d) })
}

// writeNeeds lists what a kernel needs to write an image of the shape and the channel order.
func (p params) writeNeeds() []harness.Need {
	needs := p.shapeWriteNeeds()
	if p.format.Order.SRGB() {
		needs = append(needs, harness.Extension("cl_khr_srgb_image_writes"))
	}
	return needs
}

// formatExtensions names the extension that defines the format, if any. It is no need: a case runs whenever the device
// lists the format.
func (p params) formatExtensions() []string {
	if extension := p.format.Type.Extension(); extension != "" {
		return []string{extension}
	}
	return nil
}

func (p params) needs() []harness.Need {
	needs := []harness.Need{harness.Images()}
	if p.color == half {
		needs = append(needs, harness.Extension("cl_khr_fp16"))
	}
	if p.access == readWrite {
		needs = append(needs, harness.ReadWriteImages())
	}
	if p.shape == texel.Image3D {
		needs = append(needs, images3D)
	}
	if p.format.Order == texel.Depth {
		needs = append(needs, depthImages)
	}
	return needs
}

// build names the program of a source file that serves the parameters.
func build(file string) func(params) string {
	return func(p params) string { return "images/" + file + " " + p.options() }
}

// options are those that shape.cl describes.
func (p params) options() string {
	axes := [...]string{1: "x", 2: "xy", 3: "xyzw"}[p.shape.Axes()]
	var options string
	if p.format.Order == texel.Depth {
		options = fmt.Sprintf("-DIMAGE=image%v_depth_t -DAXES=%s -DDEPTH", p.shape, axes)
	} else {
		options = fmt.Sprintf("-DIMAGE=image%v_t -DAXES=%s", p.shape, axes) + harness.DefineIf(p.color == half, "HALF")
	}
	return options + harness.DefineIf(p.access == readWrite, "READ_WRITE")
}

func (p params) kernel(t *harness.T, file, name string, more ...string) *cl.Kernel {
	d := t.Device()
	options := p.options() + harness.DefineIf(p.canWriteShape(d), "WRITES") + strings.Join(more, "")
	if p.access == readWrite || p.format.Order == texel.Depth && d.Version >= 200 {
		options += " " + d.Language()
	}
	prelude, source := harness.Must(sources.ReadFile("shape.cl")), harness.Must(sources.ReadFile(file))
	return t.Kernel(string(prelude)+string(source), options, name)
}

// launch runs a kernel whose arguments begin (image, coords, colors, count), and returns the buffer of colours. The
// local size never changes, because some drivers compile again for each.
func launch(t *harness.T, k *cl.Kernel, image *cl.Mem, at []texel.Coord, colors []byte, more ...cl.KernelArg) *cl.Mem {
	local := harness.Must(k.LongestGroup(0, 64))
	buffer := t.Buffer(colors)
	args := append([]cl.KernelArg{image, t.Buffer(float4s(at)), buffer, cl.Value(int32(len(at)))}, more...)
	harness.Do(k.Launch(cl.Range{Global: []int{(len(at) + local - 1) / local * local}, Local: []int{local}}, args...))
	return buffer
}

func float4s(at []texel.Coord) []byte {
	points := make([]float32, 4*len(at))
	for i, c := range at {
		copy(points[4*i:], c[:])
	}
	return cl.Bytes(points)
}

// unwritten is room for n colours.
func unwritten(n int) []byte { return slices.Repeat([]byte{0xdb}, colorSize*n) }

// colorSize is the bytes of a float4, int4 or uint4.
const colorSize = 16

// readAt launches a kernel that reads, and returns the colours' bytes.
func readAt(t *harness.T, k *cl.Kernel, image *cl.Mem, at []texel.Coord, more ...cl.KernelArg) []byte {
	return t.Read(launch(t, k, image, at, unwritten(len(at)), more...), colorSize*len(at))
}

// kind is the argument of that name in shape.cl.
func kind(f texel.Format) cl.KernelArg { return cl.Value(kindCode(f)) }

// kindCode tells a kernel whether the colours are floats, ints or uints.
func kindCode(f texel.Format) int32 {
	switch f.Type.Class() {
	case texel.Signed:
		return 1
	case texel.Unsigned:
		return 2
	default:
		return 0
	}
}

func colorOf(class texel.Class, bits []uint32) (c texel.Color) {
	for i := range c {
		switch class {
		case texel.Signed:
			c[i] = float64(int32(bits[i]))
		case texel.Unsigned:
			c[i] = float64(bits[i])
		default:
			c[i] = float64(math.Float32frombits(bits[i]))
		}
	}
	return c
}

func bitsOf(class texel.Class, c texel.Color) (bits [4]uint32) {
	for i, x := range c {
		bits[i] = math.Float32bits(float32(x))
		if class.Integer() {
			bits[i] = uint32(int64(x))
		}
	}
	return bits
}

func (a access) flags() cl.MemFlags {
	switch a {
	case writeOnly:
		return cl.MemWriteOnly
	case readWrite:
		return cl.MemReadWrite
	default:
		return cl.MemReadOnly
	}
}

// offered lists the formats that the device claims for a shape and an access qualifier.
func offered(t *harness.T, shape texel.Shape, a access) []texel.Format {
	flags := a.flags()
	if a == readWrite {
		flags = cl.MemKernelReadAndWrite
	}
	var list []texel.Format
	for _, f := range harness.Must(t.CL().ImageFormats(flags, cl.MemKind(shape))) {
		list = append(list, texel.Format{Order: texel.Order(f.Order), Type: texel.Type(f.Type)})
	}
	return list
}

func (p params) requireFormat(t *harness.T) {
	if p.filter == texel.Linear && p.format.Type.Class() == texel.Floating && earlyEmbedded(t.Device()) {
		t.Skip("the full profile or OpenCL 2.0, without which floats are not filtered")
	}
	if !slices.Contains(offered(t, p.shape, p.access), p.format) {
		t.Skip(fmt.Sprintf("the format %v for %v images", p.format, p.shape))
	}
	p.requireRoom(t)
}

// roomless tells whether the device stores an offered format without its ignored channel x. The table of orders counts
// x as a channel, but that makes an RGx texel break the rule that its bits are a power of two, so neither is a fault.
func (p params) roomless(t *harness.T) bool {
	if !strings.HasSuffix(p.format.Order.String(), "x") {
		return false
	}
	image := upload(t, texel.NewImage(p.format, p.shape, [3]int{1, 1, 1}), p.access)
	return int(cl.Uint(harness.Must(image.ImageInfo(cl.ImageElementSize)))) == p.format.Size()-p.format.Type.WordSize()
}

func (p params) requireRoom(t *harness.T) {
	if p.roomless(t) {
		t.Skip(fmt.Sprintf("room for x in a texel of the order %v", p.format.Order))
	}
}

// forEachType runs a subcase for every format of the order that the device claims for the shape.
func forEachType(run func(*harness.T, params)) func(*harness.T, params) {
	return func(t *harness.T, p params) {
		claimed := p.claimedOfOrder(t)
		if len(claimed) == 0 {
			t.Skip(fmt.Sprintf("the order %v for %v images", p.format.Order, p.shape))
		}
		p.format = claimed[0]
		p.requireRoom(t)
		for _, format := range claimed {
			p.format = format
			t.Sub(format.Type.String(), func() { run(t, p) })
		}
	}
}

func (p params) claimedOfOrder(t *harness.T) []texel.Format {
	claimed := slices.DeleteFunc(offered(t, p.shape, p.access), func(f texel.Format) bool {
		return f.Order != p.format.Order || !f.Valid()
	})
	slices.SortFunc(claimed, func(a, b texel.Format) int { return cmp.Compare(a.Type, b.Type) })
	return slices.Compact(claimed)
}

// limits is the greatest size that the device claims for a shape.
func limits(d *cl.Device, shape texel.Shape) [3]int {
	width, layers := d.Int(cl.DeviceImage2DMaxWidth), d.Int(cl.DeviceImageMaxArraySize)
	switch shape {
	case texel.Image3D:
		return [3]int{d.Int(cl.DeviceImage3DMaxWidth), d.Int(cl.DeviceImage3DMaxHeight), d.Int(cl.DeviceImage3DMaxDepth)}
	case texel.Buffer1D:
		return [3]int{d.Int(cl.DeviceImageMaxBufferSize)}
	case texel.Array1D:
		return [3]int{width, layers}
	default:
		return [3]int{width, d.Int(cl.DeviceImage2DMaxHeight), layers}
	}
}

func clFormat(f texel.Format) *cl.Format {
	return &cl.Format{Order: uint32(f.Order), Type: uint32(f.Type)}
}

func describe(m texel.Image) *cl.ImageDesc {
	desc := &cl.ImageDesc{Kind: cl.MemKind(m.Shape), Width: m.Size[0]}
	if m.Shape.Dims() > 1 {
		desc.Height = m.Size[1]
	}
	if m.Shape.Dims() > 2 {
		desc.Depth = m.Size[2]
	}
	if m.Shape.Layered() {
		desc.ArraySize = m.Size[m.Shape.Dims()]
	}
	return desc
}

// upload makes an image that holds a copy of m.
func upload(t *harness.T, m texel.Image, a access) *cl.Mem {
	desc := describe(m)
	if m.Shape == texel.Buffer1D {
		desc.Buffer = t.Buffer(m.Data)
		return harness.Must(t.CL().NewImage(a.flags(), clFormat(m.Format), desc, nil))
	}
	return harness.Must(t.CL().NewImage(a.flags()|cl.MemCopyHostPtr, clFormat(m.Format), desc, m.Data))
}

// download reads back an image that is like m.
func download(image *cl.Mem, m texel.Image) texel.Image {
	m.Data = make([]byte, len(m.Data))
	harness.Do(image.ReadImage(cl.Box{Region: m.Size}, 0, 0, m.Data))
	return m
}

// overBuffer makes an image over a buffer that holds m, with bytes to spare after each row.
func overBuffer(t *harness.T, m texel.Image, a access) (image, buffer *cl.Mem, stored view) {
	unit := max(1, t.Device().Int(cl.DeviceImagePitchAlignment))
	row, desc := (m.Size[0]/unit+2)*unit*m.Format.Size(), describe(m)
	if m.Shape == texel.Image2D {
		t.Require(sharedImages)
		desc.RowPitch = row
	}
	stored = view{t.Random(row * m.Size[1]), [3]int{m.Format.Size(), row}}
	stored.copyFrom(viewOf(m), m.Size)
	desc.Buffer = t.Buffer(stored.bytes)
	return harness.Must(t.CL().NewImage(a.flags(), clFormat(m.Format), desc, nil)), desc.Buffer, stored
}
