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
	"clconform/suites/internal/climage"
)

// This file has what the image tests share: the features that a case needs, its kernel, and the creation of images. A
// shape is an image type, such as 2D or 1D array.

//go:embed *.cl
var sources embed.FS

// coreInOpenCL2 is the need for an extension that OpenCL 2 made mandatory and OpenCL 3 made optional again. features
// are the OpenCL C 3.0 feature macros that correspond to it.
func coreInOpenCL2(extension string, features ...string) harness.Need {
	return harness.Need{
		Feature: extension,
		Met:     func(d *cl.Device) bool { return d.Has(extension) || d.Version/100 == 2 },
		Covers:  append([]string{extension}, features...),
	}
}

var (
	writes3D          = coreInOpenCL2("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes")
	depthImages       = coreInOpenCL2("cl_khr_depth_images")
	imagesFromBuffers = coreInOpenCL2("cl_khr_image2d_from_buffer")
)

// earlyEmbedded reports whether a device may lack 3D images, writes to 2D arrays and the filtering of floats.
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

// formatExtensions names the extension that defines the format, if any. The device need not report the extension: a
// case runs whenever the device lists the format.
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

// programName returns a function that names the program built from a source file for a case's parameters. Cases with
// the same name share one build.
func programName(file string) func(params) string {
	return func(p params) string { return "images/" + file + " " + p.options() }
}

// options returns the build options that shape.cl describes.
func (p params) options() string {
	axes := [...]string{1: "x", 2: "xy", 3: "xyzw"}[p.shape.Axes()]
	var options string
	if p.format.Order == texel.Depth {
		options = fmt.Sprintf("-DIMAGE=image%v_depth_t -DAXES=%s -DDEPTH", p.shape, axes)
	} else {
		options = fmt.Sprintf("-DIMAGE=image%v_t -DAXES=%s", p.shape, axes)
		options += harness.DefineIf(p.color == half, "HALF")
	}
	return options + harness.DefineIf(p.access == readWrite, "READ_WRITE")
}

// kernel builds a kernel from shape.cl followed by the file. more has further build options.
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

// colorBuffer returns the initial content of a buffer for n colours: a pattern that shows which were not written.
func colorBuffer(n int) []byte { return slices.Repeat([]byte{0xdb}, colorSize*n) }

// colorSize is the size in bytes of a float4, int4 or uint4.
const colorSize = 16

// readAt launches a kernel that reads, and returns the colours' bytes.
func readAt(t *harness.T, k *cl.Kernel, image *cl.Mem, at []texel.Coord, more ...cl.KernelArg) []byte {
	return t.Read(launch(t, k, image, at, colorBuffer(len(at)), more...), colorSize*len(at))
}

// kindArg returns the kernel argument "kind", which selects the f, i or ui image functions in shape.cl.
func kindArg(f texel.Format) cl.KernelArg { return cl.Value(kindCode(f)) }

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

// supportedFormats lists the formats that the device claims for a shape and an access qualifier.
func supportedFormats(t *harness.T, shape texel.Shape, a access) []texel.Format {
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
	if t.OnSYCLDevice() {
		return // a SYCL device with images has all the formats of SYCL
	}
	if p.filter == texel.Linear && p.format.Type.Class() == texel.Floating && earlyEmbedded(t.Device()) {
		t.Skip("the full profile or OpenCL 2.0, without which floats are not filtered")
	}
	if !slices.Contains(supportedFormats(t, p.shape, p.access), p.format) {
		t.Skip(fmt.Sprintf("the format %v for %v images", p.format, p.shape))
	}
	p.requireChannelX(t)
}

// omitsChannelX reports whether the device stores a format such as CL_RGx without its ignored channel x. The
// specification allows both layouts: its table of orders counts x as a channel, but an RGx texel then breaks the rule
// that the number of bits in a texel is a power of two.
func (p params) omitsChannelX(t *harness.T) bool {
	if !strings.HasSuffix(p.format.Order.String(), "x") {
		return false
	}
	image := upload(t, texel.NewImage(p.format, p.shape, [3]int{1, 1, 1}), p.access)
	elementSize := int(cl.Uint(harness.Must(image.ImageInfo(cl.ImageElementSize))))
	return elementSize == p.format.Size()-p.format.Type.WordSize()
}

func (p params) requireChannelX(t *harness.T) {
	if p.omitsChannelX(t) {
		t.Skip(fmt.Sprintf("to store the channel x in a texel of the order %v", p.format.Order))
	}
}

// forEachType runs a subcase for every format of the order that the device claims for the shape.
func forEachType(run func(*harness.T, params)) func(*harness.T, params) {
	return func(t *harness.T, p params) {
		claimed := p.supportedOfOrder(t)
		if len(claimed) == 0 {
			t.Skip(fmt.Sprintf("the order %v for %v images", p.format.Order, p.shape))
		}
		p.format = claimed[0]
		p.requireChannelX(t)
		for _, format := range claimed {
			p.format = format
			t.Sub(format.Type.String(), func() { run(t, p) })
		}
	}
}

func (p params) supportedOfOrder(t *harness.T) []texel.Format {
	claimed := slices.DeleteFunc(supportedFormats(t, p.shape, p.access), func(f texel.Format) bool {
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
		return [3]int{
			d.Int(cl.DeviceImage3DMaxWidth), d.Int(cl.DeviceImage3DMaxHeight), d.Int(cl.DeviceImage3DMaxDepth),
		}
	case texel.Buffer1D:
		return [3]int{d.Int(cl.DeviceImageMaxBufferSize)}
	case texel.Array1D:
		return [3]int{width, layers}
	default:
		return [3]int{width, d.Int(cl.DeviceImage2DMaxHeight), layers}
	}
}

// upload makes an image that holds a copy of m.
func upload(t *harness.T, m texel.Image, a access) *cl.Mem {
	desc := climage.Desc(m.Shape, m.Size)
	if m.Shape == texel.Buffer1D {
		desc.Buffer = t.Buffer(m.Data)
		return harness.Must(t.CL().NewImage(a.flags(), climage.Format(m.Format), desc, nil))
	}
	return harness.Must(t.CL().NewImage(a.flags()|cl.MemCopyHostPtr, climage.Format(m.Format), desc, m.Data))
}

// download reads back an image that has the format and size of m.
func download(image *cl.Mem, m texel.Image) texel.Image {
	m.Data = make([]byte, len(m.Data))
	harness.Do(image.ReadImage(cl.Box{Region: m.Size}, 0, 0, m.Data))
	return m
}

// overBuffer creates an image from a buffer that holds m, with padding after each row.
func overBuffer(t *harness.T, m texel.Image, a access) (image, buffer *cl.Mem, stored view) {
	unit := max(1, t.Device().Int(cl.DeviceImagePitchAlignment))
	row, desc := (m.Size[0]/unit+2)*unit*m.Format.Size(), climage.Desc(m.Shape, m.Size)
	if m.Shape == texel.Image2D {
		t.Require(imagesFromBuffers)
		desc.RowPitch = row
	}
	stored = view{t.Random(row * m.Size[1]), [3]int{m.Format.Size(), row}}
	stored.copyFrom(viewOf(m), m.Size)
	desc.Buffer = t.Buffer(stored.bytes)
	return harness.Must(t.CL().NewImage(a.flags(), climage.Format(m.Format), desc, nil)), desc.Buffer, stored
}
