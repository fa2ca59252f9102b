package images

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

func queryTests() harness.Suite {
	objects, every := harness.API("Image Object Queries"), shapes(allShapes...)
	return declare(test{
		Name: "query/info", Rule: objects, Params: byOrder(allShapes).QuickAlso(always),
		Run: func(t *harness.T, p params) { p.eachType(t, func(p params) { queryInfo(t, p) }) },
	}, test{
		Name: "query/pitch", Rule: objects,
		Params: byOrder(sampledShapes, hosts, pitches).Where(params.pitchDefined),
		Run:    func(t *harness.T, p params) { p.eachType(t, func(p params) { queryPitch(t, p) }) },
	}, test{
		Name: "query/mapped_slice_pitch", Rule: harness.API("Mapping Image Objects"), Params: cross(shapes(texel.Image1D, texel.Image2D)),
		Run: func(t *harness.T, p params) {
			p.format = texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}
			m := p.noise(t, transferSize)
			mapped := harness.Must(upload(t, m, readOnly).MapImage(cl.MapRead, cl.Box{Region: m.Size}, cl.MemKind(p.shape), p.format.Size()))
			if mapped.SlicePitch == 0 {
				t.Right(1)
			} else {
				t.Check(harness.Check{Cause: "a mapping without slices has a slice pitch", Got: harness.Finding{Seen: fmt.Sprint(mapped.SlicePitch), Acceptable: "0"}})
			}
			harness.Do(mapped.Unmap())
		},
	}, test{
		Name: "query/kernel", Rule: harness.OpenCLC("Built-in Image Query Functions"), Program: build("query.cl"),
		Params: byOrder(allShapes).QuickAlso(func(p params) bool { return p.shape == texel.Image2D || p.format.Order == texel.RGBA }),
		Run:    func(t *harness.T, p params) { p.eachType(t, func(p params) { queryInKernel(t, p) }) },
	}, test{
		Name: "query/sampler", Rule: harness.API("Sampler Object Queries"), Params: cross(everySampler).Where(func(p params) bool {
			return p.coords == normalized || p.coords == unnormalized && !p.address.Wraps()
		}),
		Run: func(t *harness.T, p params) {
			info := p.newSampler(t).Info
			expect(t, info, "CL_SAMPLER_NORMALIZED_COORDS", cl.SamplerNormalizedCoords, harness.Uint32, map[coords]int{normalized: 1}[p.coords])
			expect(t, info, "CL_SAMPLER_ADDRESSING_MODE", cl.SamplerAddressingMode, harness.Uint32, int(p.address))
			expect(t, info, "CL_SAMPLER_FILTER_MODE", cl.SamplerFilterMode, harness.Uint32, int(p.filter))
		},
	}, test{
		Name: "query/required_formats", Rule: harness.API("Minimum List of Supported Image Formats"),
		Params: cross(every, accesses(readOnly, writeOnly, readWrite)), Run: queryRequired,
	}, test{
		Name: "query/known_formats", Rule: harness.API("Image Format Descriptor"), Run: queryKnown,
	})
}

// expect checks one answer of a clGet*Info function.
func expect(t *harness.T, info func(cl.Param) ([]byte, error), name string, param cl.Param, s harness.Scalar, want int) {
	seen := harness.Must(info(param))
	if len(seen) != s.Size() {
		t.Check(harness.Check{Cause: "an answer of the wrong size", Where: name, Got: harness.Finding{Seen: fmt.Sprint(len(seen), " bytes"), Acceptable: fmt.Sprint(s.Size(), " bytes")}})
		return
	}
	t.Check(harness.Check{Cause: "wrong " + name, Got: harness.Values{Scalar: s, Seen: seen, Want: [][]harness.Range{{harness.Bits(uint64(want))}}}})
}

func queryInfo(t *harness.T, p params) {
	m := p.noise(t, transferSize)
	image, desc := upload(t, m, readOnly), describe(m)
	info := image.ImageInfo
	expect(t, image.Info, "CL_MEM_TYPE", cl.MemType, harness.Uint32, int(p.shape))
	expect(t, info, "CL_IMAGE_FORMAT", cl.ImageFormat, harness.Uint64, int(p.format.Type)<<32|int(p.format.Order))
	expect(t, info, "CL_IMAGE_ELEMENT_SIZE", cl.ImageElementSize, harness.Uint64, p.format.Size())
	expect(t, info, "CL_IMAGE_WIDTH", cl.ImageWidth, harness.Uint64, desc.Width)
	expect(t, info, "CL_IMAGE_HEIGHT", cl.ImageHeight, harness.Uint64, desc.Height)
	expect(t, info, "CL_IMAGE_DEPTH", cl.ImageDepth, harness.Uint64, desc.Depth)
	expect(t, info, "CL_IMAGE_ARRAY_SIZE", cl.ImageArraySize, harness.Uint64, desc.ArraySize)
	expect(t, info, "CL_IMAGE_NUM_MIP_LEVELS", cl.ImageNumMipLevels, harness.Uint32, 0)
	expect(t, info, "CL_IMAGE_NUM_SAMPLES", cl.ImageNumSamples, harness.Uint32, 0)
	if p.shape != texel.Buffer1D {
		expect(t, info, "CL_IMAGE_BUFFER", cl.ImageBuffer, harness.Uint64, 0)
		return
	}
	image, buffer, _ := overBuffer(t, m, readOnly)
	if seen := cl.Handle(cl.Uint(harness.Must(image.ImageInfo(cl.ImageBuffer)))); seen != buffer.Handle {
		t.Check(harness.Check{Cause: "wrong CL_IMAGE_BUFFER", Got: harness.Finding{Seen: "another handle", Acceptable: "the image's buffer"}})
	}
}

func queryPitch(t *harness.T, p params) {
	m := p.noise(t, transferSize)
	image, memory := p.fromHost(t, m)
	row, slice := max(p.layout(m.Size).row, m.Size[0]*p.format.Size()), 0
	if sliced(p.shape) {
		slice = memory.stride[p.shape.Axes()-1]
	}
	expect(t, image.ImageInfo, "CL_IMAGE_ROW_PITCH", cl.ImageRowPitch, harness.Uint64, row)
	expect(t, image.ImageInfo, "CL_IMAGE_SLICE_PITCH", cl.ImageSlicePitch, harness.Uint64, slice)
}

func queryInKernel(t *harness.T, p params) {
	m := p.noise(t, transferSize)
	desc := describe(m)
	names := []string{"channel_order", "channel_data_type", "width", "height", "depth", "array_size", "dim.x", "dim.y", "dim.z", "dim.w"}
	want := []int32{int32(p.format.Order), int32(p.format.Type), int32(desc.Width), int32(desc.Height), int32(desc.Depth), int32(desc.ArraySize), 0, 0, 0, 0}
	if p.shape.Dims() > 1 {
		copy(want[6:], want[2:5])
	}
	answers := t.Buffer(make([]byte, 4*len(want)))
	kernel := p.kernel(t, "query.cl", "query", fmt.Sprint(" -DDIMS=", p.shape.Dims()), flag(p.shape.Layered(), "LAYERED"))
	harness.Do(kernel.Launch(cl.Range{Global: []int{1}}, upload(t, m, readOnly), answers))
	t.Equal("wrong answer from an image query function", harness.Int32, t.Read(answers, 4*len(want)), cl.Bytes(want),
		func(i int) string { return fmt.Sprintf("get_image_%s of a %v image", names[i], m) })
}

// mandatory tells whether the device must offer the format, by the tables of the minimum lists.
func (p params) mandatory(d *cl.Device) bool {
	f := p.format
	switch {
	case p.access == readWrite:
		return !d.Embedded && (f.Order == texel.R || f.Order == texel.RGBA) && basic(f.Type) && (f.Type == texel.UnormInt8 || f.Type >= texel.SignedInt8)
	case d.Embedded:
		return required(f) && f.Order == texel.RGBA
	case f.Order == texel.Depth:
		return depthImages.Met(d)
	case d.Version/100 == 2 && f.Order == texel.SRGBA:
		return p.access == readOnly && p.shape != texel.Buffer1D
	case d.Version/100 == 2 && basic(f.Type) && slices.Contains([]texel.Order{texel.R, texel.RG, texel.RGBA}, f.Order):
		return true
	}
	return required(f)
}

func queryRequired(t *harness.T, p params) {
	if p.access != readOnly {
		p = p.forWriting(t)
	}
	if p.access == readWrite && t.Device().Embedded {
		t.Skip("the full profile")
	}
	claimed := offered(t, p.shape, p.access)
	for _, p.format = range texel.Formats() {
		switch {
		case !p.valid() || !p.mandatory(t.Device()):
		case slices.Contains(claimed, p.format):
			t.Right(1)
		default:
			t.Check(harness.Check{
				Cause: "a required format is not offered", Where: fmt.Sprintf("the formats of %v %v images", p.access, p.shape),
				Got: harness.Finding{Seen: fmt.Sprint(claimed), Acceptable: "a list with " + p.format.String()},
			})
		}
	}
}

// queryKnown warns of the formats that the device offers and no case tests.
func queryKnown(t *harness.T, _ params) {
	var unknown []string
	for _, shape := range allShapes {
		readable := offered(t, shape, readOnly)
		for _, f := range slices.Concat(readable, offered(t, shape, writeOnly)) {
			if p := (params{shape: shape, format: f, access: readOnly}); f.Valid() && (!slices.Contains(readable, f) || !p.roomless(t)) {
				t.Right(1)
			} else {
				unknown = append(unknown, f.String())
			}
		}
	}
	if slices.Sort(unknown); len(unknown) > 0 {
		t.Advise(func() {
			t.Check(harness.Check{
				Cause: "the device offers formats that the model does not know or that have no room for x, and they are not tested",
				Got:   harness.Finding{Seen: fmt.Sprintf("%q", slices.Compact(unknown)), Acceptable: "the formats of the specification's tables"},
			})
		})
	}
}
