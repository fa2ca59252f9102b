package images

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

var everySampler = []axis{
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

func sampling(axes ...[]axis) harness.Params[params] {
	return cross(append(axes, everySampler)...).Where(params.samplerDefined)
}

// plain picks the cases of one common format.
func plain(p params) bool { return p.format.Type == texel.Float }

// likely picks what the quick profile samples beyond its cover: on 2D images, the required formats through every
// sampler and the border of every format; on the other shapes, one float and one integer format through every sampler.
func likely(p params) bool {
	if p.shape == texel.Image2D {
		return required(p.format) || p.address == texel.Clamp && p.coords == unnormalized
	}
	return p.format.Order == texel.RGBA && (p.format.Type == texel.Float || p.format.Type == texel.UnsignedInt32)
}

func sampleTests() harness.Suite {
	rule, program := harness.OpenCLC("Addressing and Filter Modes"), build("sample.cl")
	halfOrders := []texel.Order{texel.R, texel.RGBA, texel.BGRA}
	halfFormats := formats(halfOrders, texel.UnormInt8, texel.SnormInt16, texel.HalfFloat)
	return declare(test{
		Name: "sample", Rule: rule, Labels: syclLabels, Program: program,
		Params: sampling(shapes(sampledShapes...), everyFormat).QuickAmong(func(p params) bool { return basic(p.format.Type) }).QuickAlso(likely),
		Run:    func(t *harness.T, p params) { p.sampleSizes(t, p.passed, nearby) },
	}, test{
		Name: "sample/far", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), commonFormats).
			Where(func(p params) bool { return p.address != texel.AddressNone }).QuickAmong(likely),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.passed, distant) },
	}, test{
		Name: "sample/layer", Rule: harness.OpenCLC("Selecting an Image From an Image Array"), Program: program,
		Params: sampling(shapes(texel.Array1D, texel.Array2D), commonFormats).QuickAmong(likely),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.noise(t, [3]int{9, 6, 5})
			p.sample(t, m, p.passed, p.probes(t.Rand(), m, layers, p.shape.Dims(), p.shape.Axes()))
		},
	}, test{
		Name: "sample/largest", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), []axis{harness.Over("axis", func(p *params) *int { return &p.axis }, 0, 1, 2)}, commonFormats).
			Where(func(p params) bool { return p.axis < p.shape.Axes() }).QuickAmong(likely),
		Run: sampleLargest,
	}, test{
		Name: "sample/half", Rule: rule, Program: program,
		Params: sampling(shapes(sampledShapes...), halfFormats).
			Derive(func(p *params) { p.color = half }).
			QuickAmong(func(p params) bool { return p.shape == texel.Image2D }),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.passed, nearby) },
	}, test{
		Name: "sample/properties", Rule: harness.API("Creating Sampler Objects"), Program: program,
		Params: sampling(shapes(texel.Image2D), commonFormats).QuickAlso(plain),
		Needs:  harness.Always[params](harness.OpenCL(200)),
		Run:    func(t *harness.T, p params) { p.sampleSizes(t, p.fromProperties, nearby) },
	}, test{
		Name: "sample/declared", Rule: harness.OpenCLC("Samplers"),
		Program: func(p params) string { return build("declared.cl")(p) + p.declaration() },
		Params: sampling(shapes(sampledShapes...), commonFormats).Where(func(p params) bool { return p.coords != integer }).
			QuickAmong(func(p params) bool { return p.shape == texel.Image2D }).
			QuickAlso(func(p params) bool { return p.shape == texel.Image2D && plain(p) }),
		Run: func(t *harness.T, p params) { p.sampleSizes(t, p.declared, nearby) },
	})
}

// A route is one way for a kernel to get its sampler. It gives the kernel and its last arguments.
type route func(t *harness.T) (*cl.Kernel, []cl.KernelArg)

func (p params) withSampler(t *harness.T, s *cl.Sampler) (*cl.Kernel, []cl.KernelArg) {
	var integerCoords int32
	if p.coords == integer {
		integerCoords = 1
	}
	return p.kernel(t, "sample.cl", "sample"), []cl.KernelArg{kind(p.format), cl.Value(integerCoords), s}
}

func (p params) newSampler(t *harness.T) *cl.Sampler {
	return harness.Must(t.CL().NewSampler(p.coords == normalized, cl.Addressing(p.address), cl.Filter(p.filter)))
}

func (p params) passed(t *harness.T) (*cl.Kernel, []cl.KernelArg) {
	return p.withSampler(t, p.newSampler(t))
}

// fromProperties leaves out each property whose value is the default.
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

// declaration is the options that declared.cl describes.
func (p params) declaration() string {
	modes := strings.ToUpper(fmt.Sprintf(" -DCOORDS=CLK_NORMALIZED_COORDS_%t -DFILTER=CLK_FILTER_%v", p.coords == normalized, p.filter))
	return modes + harness.DefineIf(p.coords == normalized, "WRAPS") + harness.DefineIf(p.filter == texel.Linear, "LINEAR")
}

func (p params) declared(t *harness.T) (*cl.Kernel, []cl.KernelArg) {
	return p.kernel(t, "declared.cl", "declared", p.declaration()), []cl.KernelArg{kind(p.format), cl.Value(int32(p.address - texel.AddressNone))}
}

// sample reads the image at those of the coordinates for which the result is defined.
func (p params) sample(t *harness.T, m texel.Image, via route, at []texel.Coord) {
	o := p.oracle(t, m, p.sampler())
	at = harness.Inputs(t, slices.DeleteFunc(at, func(c texel.Coord) bool { return !o.Defined(c) }))
	if len(at) > 0 {
		kernel, args := via(t)
		o.judge(t, at, readAt(t, kernel, upload(t, m, readOnly), at, args...))
	}
}

// eachSize runs a subcase on a random image of each of the usual sizes.
func (p params) eachSize(t *harness.T, run func(texel.Image)) {
	p.requireFormat(t)
	for _, size := range sizes {
		t.Sub(fmt.Sprint("size ", size[:p.shape.Axes()]), func() { run(p.noise(t, size)) })
	}
}

func (p params) sampleSizes(t *harness.T, via route, along prober) {
	p.eachSize(t, func(m texel.Image) { p.sample(t, m, via, p.probes(t.Rand(), m, along, 0, p.shape.Dims())) })
}

// longestAxis bounds the memory that a device's claim can make a case take.
const longestAxis = 1 << 17

func sampleLargest(t *harness.T, p params) {
	p.requireFormat(t)
	size := [3]int{2, 2, 2}
	size[p.axis] = min(max(limits(t.Device(), p.shape)[p.axis], 1), longestAxis)
	m := p.noise(t, size)
	at := p.probes(t.Rand(), m, nearby, 0, p.shape.Dims())
	if p.axis == p.shape.Dims() {
		for i := range len(at) / 4 {
			at[4*i][p.axis] = float32(size[p.axis] - 1)
		}
	}
	p.sample(t, m, p.passed, at)
}
