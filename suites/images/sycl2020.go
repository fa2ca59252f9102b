package images

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/suites/internal/sycl"
)

// This file tests sampled_image and unsampled_image of SYCL 2020, with the data and the model of the OpenCL tests.

//go:embed sycl2020.cpp.txt
var sycl2020Program string

// syclFormat is a value of SYCL's image_format.
type syclFormat struct {
	name   string
	format texel.Format
}

func (f syclFormat) String() string { return f.name }

func rgba(t texel.Type) texel.Format { return texel.Format{Order: texel.RGBA, Type: t} }

// Three names have their letters in an odd order, which is only their spelling.
var syclFormats = []syclFormat{
	{"r8g8b8a8_unorm", rgba(texel.UnormInt8)},
	{"r16g16b16a16_unorm", rgba(texel.UnormInt16)},
	{"r8g8b8a8_sint", rgba(texel.SignedInt8)},
	{"r16g16b16a16_sint", rgba(texel.SignedInt16)},
	{"r32b32g32a32_sint", rgba(texel.SignedInt32)},
	{"r8g8b8a8_uint", rgba(texel.UnsignedInt8)},
	{"r16g16b16a16_uint", rgba(texel.UnsignedInt16)},
	{"r32b32g32a32_uint", rgba(texel.UnsignedInt32)},
	{"r16b16g16a16_sfloat", rgba(texel.HalfFloat)},
	{"r32g32b32a32_sfloat", rgba(texel.Float)},
	{"b8g8r8a8_unorm", texel.Format{Order: texel.BGRA, Type: texel.UnormInt8}},
}

// place is where a program uses an accessor.
type place string

const (
	onHost     place = "host"
	inHostTask place = "host_task"
	inKernel   place = "kernel"
)

type imageClass string

const (
	sampledClass   imageClass = "sampled"
	unsampledClass imageClass = "unsampled"
)

// syclParams adds the parameters of the SYCL tests to those of the OpenCL tests.
type syclParams struct {
	params
	named syclFormat
	in    place
	class imageClass
}

func (p *syclParams) varyShape() harness.Field {
	return harness.Vary("", &p.shape, texel.Image1D, texel.Image2D, texel.Image3D)
}

func (p *syclParams) varyFormat() harness.Field {
	return harness.Vary("format", &p.named, syclFormats...)
}

func (p *syclParams) varyColor() harness.Field { return harness.Vary("color", &p.color, natural, half) }

func (p *syclParams) varyPlace() harness.Field {
	return harness.Vary("in", &p.in, onHost, inHostTask, inKernel)
}

func (p *syclParams) varyClass() harness.Field {
	return harness.Vary("class", &p.class, sampledClass, unsampledClass)
}

// varyPitch gives the pitches that the shape has, after those in others.
func (p *syclParams) varyPitch(others ...pitch) harness.Field {
	return harness.Expand("pitch", &p.pitch, func() []pitch {
		pitchesOf := map[texel.Shape][]pitch{
			texel.Image2D: {rowPitch}, texel.Image3D: {rowPitch, slicePitch, bothPitches},
		}
		return slices.Concat(others, pitchesOf[p.shape])
	})
}

func (p *syclParams) setFormat() { p.format = p.named.format }

// withFormat is for the tests that do not vary the format.
func withFormat(typ texel.Type) func(*syclParams) {
	return func(p *syclParams) {
		p.named = syclFormats[slices.IndexFunc(syclFormats, func(f syclFormat) bool { return f.format == rgba(typ) })]
		p.setFormat()
	}
}

// SYCLSuite lists the tests of the group sycl/image.
var SYCLSuite = syclImageTests()

func syclImageTests() (suite harness.Suite) {
	type fields = harness.Fields
	// SYCL does not say that half4 suits an image of 32-bit floats, so that is not written either.
	eachFormat := harness.Combine(func(p *syclParams) fields {
		return fields{p.varyShape(), p.varyFormat(), p.varyColor(), p.varyPlace()}
	}).Derive((*syclParams).setFormat).Where(func(p syclParams) bool { return p.halfDefined(false) })
	pitched := harness.Combine(func(p *syclParams) fields {
		return fields{p.varyShape(), p.varyPitch(), p.varyPlace()}
	})
	// Each sampler has its own cases, and the formats are subcases.
	samplers := harness.Combine(func(p *syclParams) fields {
		return fields{
			p.varyShape(),
			harness.Vary("filter", &p.filter, texel.Nearest, texel.Linear),
			harness.Vary("address", &p.address,
				texel.AddressNone, texel.ClampToEdge, texel.Clamp, texel.Repeat, texel.MirroredRepeat),
			harness.Vary("coords", &p.coords, normalized, unnormalized),
			p.varyPlace(),
		}
	}).Where(func(p syclParams) bool { return p.sampler().Defined(rgba(texel.Float)) })
	filterable := harness.Combine(func(p *syclParams) fields { return fields{p.varyFormat(), p.varyColor()} }).
		Derive((*syclParams).setFormat).
		Where(func(p syclParams) bool { return p.halfDefined(false) && p.sampler().Defined(p.format) })
	edgeSampler := func(p *syclParams) {
		p.filter, p.address, p.coords = texel.Nearest, texel.ClampToEdge, unnormalized
	}

	unsampled, sampled := sycl.Rule("Unsampled image accessors"), sycl.Rule("Image samplers")
	for _, t := range []harness.Test[syclParams]{
		{Name: "read", Rule: unsampled, Params: eachFormat, Run: readSYCL2020},
		{Name: "write", Rule: unsampled, Params: eachFormat, Run: writeSYCL2020},
		{Name: "sample", Rule: sampled, Params: samplers, Subcases: filterable, Run: sampleSYCL2020},
		{
			Name: "pitched/read", Rule: sycl.Rule("Images"), Run: readSYCL2020,
			Params: pitched.Derive(withFormat(texel.UnsignedInt8)),
		},
		{
			Name: "pitched/write", Rule: sycl.Rule("Images"), Run: writeSYCL2020,
			Params: pitched.Derive(withFormat(texel.UnsignedInt16)),
		},
		{
			Name: "pitched/sample", Rule: sycl.Rule("Images"), Run: sampleSYCL2020,
			Params: pitched.Derive(withFormat(texel.Float)).Derive(edgeSampler),
		},
		{
			Name: "query", Rule: sycl.Rule("Images"), Run: querySYCL2020,
			Params: harness.Combine(func(p *syclParams) fields {
				return fields{p.varyShape(), p.varyPitch(defaultPitch), p.varyClass()}
			}).Derive(withFormat(texel.UnormInt16)).Derive(edgeSampler),
		},
		{
			Name: "aspect", Rule: unsampled, Run: tryKernelAccessor,
			Params: harness.Combine(func(p *syclParams) fields { return fields{p.varyShape(), p.varyClass()} }).
				Derive(withFormat(texel.Float)).Derive(edgeSampler),
		},
	} {
		t.Name, t.Patience = "sycl/image/"+t.Name, sycl.TimeFactor
		// Few devices have images, so the quick cases are mostly those that need no kernel.
		t.Params = t.Params.QuickAmong(func(p syclParams) bool { return p.in != inKernel }).
			QuickAlso(syclParams.isQuick).QuickSingles()
		t.Program = func(p syclParams) string { return fmt.Sprint("sycl2020.cpp ", p.in == inKernel) }
		t.Setup = func(t *harness.T, p *syclParams) { p.requireDevice(t) }
		suite = append(suite, t)
	}
	return suite
}

// isQuick selects 2D images: on the host with each format and each normalized sampler, and in a few kernels.
func (p syclParams) isQuick() bool {
	if p.shape != texel.Image2D || p.color == half || p.coords == unnormalized && !p.isPitched() {
		return false
	}
	if p.in != inKernel {
		return p.in == onHost
	}
	isLinearRepeat := p.filter == texel.Linear && p.address == texel.Repeat
	return p.isPitched() || isLinearRepeat || p.format.Order == texel.BGRA
}

// requireDevice keeps a compiler from being given image kernels for a device that has no images.
func (p syclParams) requireDevice(t *harness.T) {
	sycl.Compiler(t)
	if p.in != inKernel {
		return
	}
	if !sycl.Device(t).Images {
		t.Skip("the SYCL aspect image")
	}
}

// stored lays an image out in host memory with the case's pitches. Random bytes fill the gaps.
func (p syclParams) stored(t *harness.T, m texel.Image) view {
	l := p.layout(m.Size)
	v := view{t.Random(l.size), l.stride}
	v.copyFrom(viewOf(m), m.Size)
	return v
}

// request runs sycl2020.cpp.txt, and gives verify the texels and the colours as the program left them.
func (p syclParams) request(
	t *harness.T, operation string, m texel.Image, at []texel.Coord, colors []byte, verify func(view, []byte),
) {
	texels := p.stored(t, m)
	options := sycl.Options{
		"operation": operation, "shape": p.shape, "format": p.named, "in": p.in, "class": p.class,
		"color": [...]string{"float", "int", "uint"}[kindCode(p.format)],
		"width": m.Size[0], "height": m.Size[1], "depth": m.Size[2], "row_pitch": 0, "slice_pitch": 0,
	}
	if p.color == half {
		options["color"] = half
	}
	if p.isPitched() {
		options["row_pitch"], options["slice_pitch"] = texels.stride[1], texels.stride[2]
	}
	if p.filter != 0 {
		options["filter"], options["address"], options["coords"] = p.filter, p.address, p.coords
	}
	program := sycl2020Program
	if p.in == inKernel {
		program = "#define IN_KERNELS\n" + program
	}
	sycl.RunWith(t, program, options, [][]byte{texels.bytes, float4s(at), colors}, func(after [][]byte) {
		verify(view{after[0], texels.stride}, after[2])
	})
}

func (p syclParams) isPitched() bool { return p.pitch != "" && p.pitch != defaultPitch }

func (p syclParams) eachSize(t *harness.T, run func(texel.Image)) {
	for _, size := range sizes {
		t.Sub(fmt.Sprint("size ", size[:p.shape.Axes()]), func() { run(p.randomImage(t, size)) })
	}
}

func readSYCL2020(t *harness.T, p syclParams) {
	p.eachSize(t, func(m texel.Image) {
		at := everyTexel(m)
		p.request(t, "read", m, at, colorBuffer(len(at)), func(_ view, colors []byte) {
			p.readChecker(t, m, samplerless).checkSYCLColors(t, at, colors)
		})
	})
}

func sampleSYCL2020(t *harness.T, p syclParams) {
	checker := p.readChecker(t, p.randomImage(t, syclSize), p.sampler())
	at := p.coordinatesToRead(t.Rand(), checker.image, nearbyCoordinates, 0, p.shape.Dims())
	at = slices.DeleteFunc(at, func(c texel.Coord) bool { return !checker.Defined(c) })
	p.request(t, "sample", checker.image, at, colorBuffer(len(at)), func(_ view, colors []byte) {
		checker.checkSYCLColors(t, at, colors)
	})
}

func writeSYCL2020(t *harness.T, p syclParams) {
	if p.in == inKernel {
		t.Require(p.writeNeeds()...)
	}
	p.eachSize(t, func(m texel.Image) {
		indices, colors := p.randomWrites(t, m)
		at, bits := writes(m, indices, colors)
		p.request(t, "write", m, at, bits, func(texels view, _ []byte) {
			// SYCL does not say how a write rounds, so the neighbouring code is only a warning.
			checkWrites(t, m, texels, indices, colors, m.Format.NearWrite)
		})
	})
}

// querySYCL2020 checks the fields of the struct Answers in sycl2020.cpp.txt.
func querySYCL2020(t *harness.T, p syclParams) {
	const pitchAt, sizeAt, accessorSizeAt, byteSizeAt, count = 3, 5, 6, 7, 8
	m := p.randomImage(t, syclSize)
	p.request(t, "query", m, nil, make([]byte, 8*count), func(texels view, answers []byte) {
		check := func(function string, index, want int, orMore bool) {
			acceptable := harness.Bits(uint64(want))
			if orMore {
				acceptable = harness.Between(float64(want), math.MaxInt64)
			}
			seen := answers[8*index:][:8]
			t.Check(harness.Check{
				Cause: function + " gives a wrong answer", Where: fmt.Sprintf("a %v image", m),
				Got: harness.Values{Scalar: harness.Uint64, Seen: seen, Want: [][]harness.Range{{acceptable}}},
			})
		}
		for axis := range p.shape.Dims() {
			check("get_range", axis, m.Size[axis], false)
			if axis > 0 {
				check("get_pitch", pitchAt+axis-1, texels.stride[axis], !p.isPitched())
			}
		}
		check("size", sizeAt, m.Len(), false)
		check("the size of an accessor", accessorSizeAt, m.Len(), false)
		check("byte_size", byteSizeAt, len(m.Data), true)
	})
}

// tryKernelAccessor checks that an accessor for a kernel throws feature_not_supported just if the device lacks the
// aspect image.
func tryKernelAccessor(t *harness.T, p syclParams) {
	p.request(t, "try_accessor", p.randomImage(t, syclSize), nil, make([]byte, 8), func(_ view, answers []byte) {
		hasAspect, refused := cl.View[uint32](answers)[0], answers[4:]
		t.Equal("an accessor for a kernel disagrees with the aspect image", harness.Uint32,
			refused, cl.Bytes([]uint32{1 - hasAspect}), func(int) string { return "whether its constructor throws" })
	})
}

// looseULPs is the greatest error in the conversion of a normalized channel that gives only a warning.
const looseULPs = 4

// checkSYCLColors is checkColors with the rules of SYCL, which gives neither a border colour nor a precision. What
// breaks only OpenCL's rules for those is a warning.
func (checker readChecker) checkSYCLColors(t *harness.T, at []texel.Coord, seen []byte) {
	precision := checker.precision
	precision.ReadULPs, precision.SubtexelBits = looseULPs, coarseBits
	loose := harness.Must(texel.NewReader(checker.image, checker.sampler, precision))
	checker.onlyWarns = func(c texel.Coord, color texel.Color) string {
		if checker.sampler.Address == texel.Clamp && checker.touchesBorder(c) {
			return "the border colour is not that of OpenCL"
		}
		if loose.Accepts(c, color) {
			return "a read is less precise than OpenCL demands"
		}
		return ""
	}
	checker.checkColors(t, at, seen)
}
