package images

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file tests reads with a sampler. A kernel reads a random image at many coordinates, and each colour is compared
// with the results that the model in reference/texel accepts.
//
// A shape is an image type. Its Dims() counts the axes that are filtered, and Axes() adds the layer axis of an array.

var everySampler = []parameter{
	harness.Over("filter", func(p *params) *texel.Filter { return &p.filter }, texel.Nearest, texel.Linear),
	harness.Over("address", func(p *params) *texel.Address { return &p.address },
		texel.AddressNone, texel.ClampToEdge, texel.Clamp, texel.Repeat, texel.MirroredRepeat),
	harness.Over("coords", func(p *params) *coords { return &p.coords }, normalized, unnormalized, integer),
}

func (p params) sampler() texel.Sampler {
	return texel.Sampler{Filter: p.filter, Address: p.address, Normalized: p.coords == normalized}
}

func (p params) samplerDefined() bool {
	return p.valid() && p.sampler().Defined(p.format) && (p.coords != integer || p.sampler().Exact())
}

// sampling combines the given parameters with every sampler that is defined for the format.
func sampling(lists ...[]parameter) harness.Params[params] {
	return cross(append(lists, everySampler)...).Where(params.samplerDefined)
}

// isFloatFormat selects the cases whose channel type is CL_FLOAT.
func isFloatFormat(p params) bool { return p.format.Type == texel.Float }

// isQuickSampling selects cases for the quick profile. On 2D images it takes the required formats with every sampler,
// and the border colour of every format. On the other shapes it takes one float and one integer format with every
// sampler.
func isQuickSampling(p params) bool {
	if p.shape == texel.Image2D {
		return isRequiredFormat(p.format) || p.address == texel.Clamp && p.coords == unnormalized
	}
	return p.format.Order == texel.RGBA && (p.format.Type == texel.Float || p.format.Type == texel.UnsignedInt32)
}

// sampleTests checks read_image with a sampler, for every filter, addressing mode and kind of coordinate. The quick
// profile covers the pairs of parameter values among the cases that QuickAmong accepts, and QuickAlso adds more cases
// to it.
func sampleTests() harness.Suite {
	rule, program := harness.OpenCLC("Addressing and Filter Modes"), programName("sample.cl")
	halfOrders := []texel.Order{texel.R, texel.RGBA, texel.BGRA}
	halfFormats := formats(halfOrders, texel.UnormInt8, texel.SnormInt16, texel.HalfFloat)
	whichAxis := []parameter{harness.Over("axis", func(p *params) *int { return &p.axis }, 0, 1, 2)}
	return declare(test{
		Name: "sample", Rule: rule, Labels: syclLabels, Program: program,
		Params: sampling(shapes(sampledShapes...), everyFormat).
			QuickAmong(func(p params) bool { return isBasicType(p.format.Type) }).QuickAlso(isQuickSampling),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.samplerAsArgument, nearbyCoordinates) },
	}, test{
		Name: "sample/far", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), commonFormats).
			Where(func(p params) bool { return p.address != texel.AddressNone }).QuickAmong(isQuickSampling),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.samplerAsArgument, distantCoordinates) },
	}, test{
		Name: "sample/layer", Rule: harness.OpenCLC("Selecting an Image From an Image Array"), Program: program,
		Params: sampling(shapes(texel.Array1D, texel.Array2D), commonFormats).QuickAmong(isQuickSampling),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.randomImage(t, [3]int{9, 6, 5})
			// Vary only the layer axis, which follows the filtered axes.
			at := p.coordinatesToRead(t.Rand(), m, layers, p.shape.Dims(), p.shape.Axes())
			p.sample(t, m, p.samplerAsArgument, at)
		},
	}, test{
		Name: "sample/largest", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), whichAxis, commonFormats).
			Where(func(p params) bool { return p.axis < p.shape.Axes() }).QuickAmong(isQuickSampling),
		Run: sampleLargest,
	}, test{
		Name: "sample/half", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), halfFormats).
			Derive(func(p *params) { p.color = half }).
			QuickAmong(func(p params) bool { return p.shape == texel.Image2D }),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.samplerAsArgument, nearbyCoordinates) },
	}, test{
		Name: "sample/properties", Rule: harness.API("Creating Sampler Objects"), Program: program,
		Params: sampling(shapes(texel.Image2D), commonFormats).QuickAlso(isFloatFormat),
		Needs:  harness.Always[params](harness.OpenCL(200)),
		Run:    func(t *harness.T, p params) { p.sampleSizes(t, p.fromProperties, nearbyCoordinates) },
	}, test{
		Name: "sample/declared", Rule: harness.OpenCLC("Samplers"),
		Program: func(p params) string { return programName("declared.cl")(p) + p.declaration() },
		Params: sampling(shapes(sampledShapes...), commonFormats).
			Where(func(p params) bool { return p.coords != integer }).
			QuickAmong(func(p params) bool { return p.shape == texel.Image2D }).
			QuickAlso(func(p params) bool { return p.shape == texel.Image2D && isFloatFormat(p) }),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.declared, nearbyCoordinates) },
	})
}

// A samplerSource is one way for a kernel to get its sampler. It returns the kernel and its last arguments.
type samplerSource func(t *harness.T) (*cl.Kernel, []cl.KernelArg)

func (p params) withSampler(t *harness.T, s *cl.Sampler) (*cl.Kernel, []cl.KernelArg) {
	var integerCoords int32
	if p.coords == integer {
		integerCoords = 1
	}
	return p.kernel(t, "sample.cl", "sample"), []cl.KernelArg{kindArg(p.format), cl.Value(integerCoords), s}
}

func (p params) newSampler(t *harness.T) *cl.Sampler {
	return harness.Must(t.CL().NewSampler(p.coords == normalized, cl.Addressing(p.address), cl.Filter(p.filter)))
}

// samplerAsArgument creates the sampler with clCreateSampler and passes it to the kernel.
func (p params) samplerAsArgument(t *harness.T) (*cl.Kernel, []cl.KernelArg) {
	return p.withSampler(t, p.newSampler(t))
}

// fromProperties creates the sampler with clCreateSamplerWithProperties, and omits properties that have their default.
func (p params) fromProperties(t *harness.T) (*cl.Kernel, []cl.KernelArg) {
	var list []uint64
	if p.filter != texel.Nearest {
		list = append(list, uint64(cl.SamplerFilterMode), uint64(p.filter))
	}
	if p.coords != normalized {
		list = append(list, uint64(cl.SamplerNormalizedCoords), 0)
	}
	if p.address != texel.Clamp {
		list = append(list, uint64(cl.SamplerAddressingMode), uint64(p.address))
	}
	return p.withSampler(t, harness.Must(t.CL().NewSamplerWithProperties(list...)))
}

// declaration returns the build options that declared.cl describes. WRAPS adds the two repeating samplers, which are
// legal only with normalized coordinates. LINEAR leaves out the integer reads, which cannot be filtered.
func (p params) declaration() string {
	modes := fmt.Sprintf(" -DCOORDS=CLK_NORMALIZED_COORDS_%t -DFILTER=CLK_FILTER_%v", p.coords == normalized, p.filter)
	return strings.ToUpper(modes) +
		harness.DefineIf(p.coords == normalized, "WRAPS") + harness.DefineIf(p.filter == texel.Linear, "LINEAR")
}

// declared uses a sampler that is declared in the kernel's source. The last argument numbers the addressing mode from
// 0, for the switch in declared.cl.
func (p params) declared(t *harness.T) (*cl.Kernel, []cl.KernelArg) {
	return p.kernel(t, "declared.cl", "declared", p.declaration()),
		[]cl.KernelArg{kindArg(p.format), cl.Value(int32(p.address - texel.AddressNone))}
}

// sample reads the image at those of the coordinates for which the result is defined.
func (p params) sample(t *harness.T, m texel.Image, source samplerSource, at []texel.Coord) {
	checker := p.readChecker(t, m, p.sampler())
	// harness.Inputs lets a reproducer drop the coordinates that a fault does not need.
	at = harness.Inputs(t, slices.DeleteFunc(at, func(c texel.Coord) bool { return !checker.Defined(c) }))
	if len(at) > 0 {
		kernel, args := source(t)
		checker.checkColors(t, at, readAt(t, kernel, upload(t, m, readOnly), at, args...))
	}
}

// eachSize runs a subcase on a random image of each of the usual sizes.
func (p params) eachSize(t *harness.T, run func(texel.Image)) {
	p.requireFormat(t)
	for _, size := range sizes {
		t.Sub(fmt.Sprint("size ", size[:p.shape.Axes()]), func() { run(p.randomImage(t, size)) })
	}
}

// sampleSizes samples an image of each size, at the listed coordinates along each filtered axis.
func (p params) sampleSizes(t *harness.T, source samplerSource, lister coordinateLister) {
	p.eachSize(t, func(m texel.Image) {
		p.sample(t, m, source, p.coordinatesToRead(t.Rand(), m, lister, 0, p.shape.Dims()))
	})
}

// longestAxis limits the size of an image, so that a device with a huge maximum cannot exhaust the memory.
const longestAxis = 1 << 17

// sampleLargest samples an image that has the device's greatest size along p.axis.
func sampleLargest(t *harness.T, p params) {
	p.requireFormat(t)
	size := [3]int{2, 2, 2}
	size[p.axis] = min(max(limits(t.Device(), p.shape)[p.axis], 1), longestAxis)
	m := p.randomImage(t, size)
	at := p.coordinatesToRead(t.Rand(), m, nearbyCoordinates, 0, p.shape.Dims())
	// If the long axis is the layers, a quarter of the reads go to the last layer.
	if p.axis == p.shape.Dims() {
		for i := range len(at) / 4 {
			at[4*i][p.axis] = float32(size[p.axis] - 1)
		}
	}
	p.sample(t, m, p.samplerAsArgument, at)
}
