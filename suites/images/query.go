package images

import (
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// queryTests checks what the host and a kernel are told about images, samplers and supported formats. byOrder makes a
// case for each channel order, and forEachType a subcase for each channel type. QuickAlso adds cases to the quick
// profile.
func queryTests() harness.Suite {
	return declare(
		test{
			Name:   "query/info",
			Rule:   harness.API("Image Object Queries"),
			Params: byOrder(allShapes).QuickAlso(always),
			Run:    forEachType(queryInfo),
		},
		test{
			Name:   "query/pitch",
			Rule:   harness.API("Image Object Queries"),
			Params: byOrder(sampledShapes, hosts, pitches).Where(params.pitchDefined),
			Run:    forEachType(queryPitch),
		},
		test{
			Name:   "query/mapped_slice_pitch",
			Rule:   harness.API("Mapping Image Objects"),
			Params: cross(shapes(texel.Image1D, texel.Image2D)),
			Run:    queryMappedSlicePitch,
		},
		test{
			Name: "query/kernel",
			Rule: harness.OpenCLC("Built-in Image Query Functions"),
			Params: byOrder(allShapes).QuickAlso(func(p params) bool {
				return p.shape == texel.Image2D || p.format.Order == texel.RGBA
			}),
			Program: programName("query.cl"),
			Run:     forEachType(queryInKernel),
		},
		test{
			Name: "query/sampler",
			Rule: harness.API("Sampler Object Queries"),
			Params: cross(everySampler).Where(func(p params) bool {
				return p.coords == normalized || p.coords == unnormalized && !p.address.Wraps()
			}),
			Run: querySampler,
		},
		test{
			Name:   "query/required_formats",
			Rule:   harness.API("Minimum List of Supported Image Formats"),
			Params: cross(shapes(allShapes...), accesses(readOnly, writeOnly, readWrite)),
			Run:    queryRequired,
		},
		test{
			Name: "query/known_formats",
			Rule: harness.API("Image Format Descriptor"),
			Run:  queryKnown,
		},
	)
}

// answer is the expected result of one clGet*Info query.
type answer struct {
	name   string
	param  cl.Param
	scalar harness.Scalar
	want   int
}

// The types of answers.
const (
	clUint = harness.Uint32
	sizeT  = harness.Uint64
)

// expect makes each query with info, and checks its answer.
func expect(t *harness.T, info func(cl.Param) ([]byte, error), answers []answer) {
	for _, a := range answers {
		a.check(t, harness.Must(info(a.param)))
	}
}

func (a answer) check(t *harness.T, seen []byte) {
	if len(seen) != a.scalar.Size() {
		t.Check(harness.Check{
			Cause: "an answer of the wrong size",
			Where: a.name,
			Got: harness.Finding{
				Seen:       fmt.Sprint(len(seen), " bytes"),
				Acceptable: fmt.Sprint(a.scalar.Size(), " bytes"),
			},
		})
		return
	}
	t.Check(harness.Check{
		Cause: "wrong " + a.name,
		Got:   harness.Values{Scalar: a.scalar, Seen: seen, Want: [][]harness.Range{{harness.Bits(uint64(a.want))}}},
	})
}

func queryInfo(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	image, desc := upload(t, m, readOnly), climage.Desc(m.Shape, m.Size)
	orderAndType := int(p.format.Type)<<32 | int(p.format.Order)
	expect(t, image.Info, []answer{{"CL_MEM_TYPE", cl.MemType, clUint, int(p.shape)}})
	expect(t, image.ImageInfo, []answer{
		{"CL_IMAGE_FORMAT", cl.ImageFormat, harness.Uint64, orderAndType},
		{"CL_IMAGE_ELEMENT_SIZE", cl.ImageElementSize, sizeT, p.format.Size()},
		{"CL_IMAGE_WIDTH", cl.ImageWidth, sizeT, desc.Width},
		{"CL_IMAGE_HEIGHT", cl.ImageHeight, sizeT, desc.Height},
		{"CL_IMAGE_DEPTH", cl.ImageDepth, sizeT, desc.Depth},
		{"CL_IMAGE_ARRAY_SIZE", cl.ImageArraySize, sizeT, desc.ArraySize},
		{"CL_IMAGE_NUM_MIP_LEVELS", cl.ImageNumMipLevels, clUint, 0},
		{"CL_IMAGE_NUM_SAMPLES", cl.ImageNumSamples, clUint, 0},
	})
	if p.shape == texel.Buffer1D {
		queryBuffer(t, m)
	} else {
		expect(t, image.ImageInfo, []answer{{"CL_IMAGE_BUFFER", cl.ImageBuffer, harness.Uint64, 0}})
	}
}

func queryBuffer(t *harness.T, m texel.Image) {
	image, buffer, _ := overBuffer(t, m, readOnly)
	seen := harness.Must(image.ImageInfo(cl.ImageBuffer))
	if cl.Handle(cl.Uint(seen)) != buffer.Handle {
		t.Check(harness.Check{
			Cause: "wrong CL_IMAGE_BUFFER",
			Got:   harness.Finding{Seen: "another handle", Acceptable: "the image's buffer"},
		})
	}
}

func queryPitch(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	image, memory := p.fromHost(t, m)
	row := max(p.layout(m.Size).row, m.Size[0]*p.format.Size())
	slice := 0
	if hasSlices(p.shape) {
		slice = memory.stride[p.shape.Axes()-1]
	}
	expect(t, image.ImageInfo, []answer{
		{"CL_IMAGE_ROW_PITCH", cl.ImageRowPitch, sizeT, row},
		{"CL_IMAGE_SLICE_PITCH", cl.ImageSlicePitch, sizeT, slice},
	})
}

func queryMappedSlicePitch(t *harness.T, p params) {
	p.format = texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}
	m := p.randomImage(t, transferSize)
	image := upload(t, m, readOnly)
	mapped := harness.Must(image.MapImage(cl.MapRead, cl.Box{Region: m.Size}, cl.MemKind(p.shape), p.format.Size()))
	if mapped.SlicePitch == 0 {
		t.Right(1)
	} else {
		t.Check(harness.Check{
			Cause: "a mapping without slices has a slice pitch",
			Got:   harness.Finding{Seen: fmt.Sprint(mapped.SlicePitch), Acceptable: "0"},
		})
	}
	harness.Do(mapped.Unmap())
}

func querySampler(t *harness.T, p params) {
	isNormalized := 0
	if p.coords == normalized {
		isNormalized = 1
	}
	expect(t, p.newSampler(t).Info, []answer{
		{"CL_SAMPLER_NORMALIZED_COORDS", cl.SamplerNormalizedCoords, clUint, isNormalized},
		{"CL_SAMPLER_ADDRESSING_MODE", cl.SamplerAddressingMode, clUint, int(p.address)},
		{"CL_SAMPLER_FILTER_MODE", cl.SamplerFilterMode, clUint, int(p.filter)},
	})
}

func queryInKernel(t *harness.T, p params) {
	m := p.randomImage(t, transferSize)
	desc := climage.Desc(m.Shape, m.Size)
	var dim [4]int // a 1D image has no get_image_dim
	if p.shape.Dims() > 1 {
		dim = [4]int{desc.Width, desc.Height, desc.Depth, 0}
	}
	// In the order in which query.cl stores them.
	functions := []struct {
		name string
		want int
	}{
		{"get_image_channel_order", int(p.format.Order)},
		{"get_image_channel_data_type", int(p.format.Type)},
		{"get_image_width", desc.Width},
		{"get_image_height", desc.Height},
		{"get_image_depth", desc.Depth},
		{"get_image_array_size", desc.ArraySize},
		{"get_image_dim.x", dim[0]},
		{"get_image_dim.y", dim[1]},
		{"get_image_dim.z", dim[2]},
		{"get_image_dim.w", dim[3]},
	}
	want := make([]int32, len(functions))
	for i, f := range functions {
		want[i] = int32(f.want)
	}

	answers := t.Buffer(make([]byte, 4*len(want)))
	options := fmt.Sprint(" -DDIMS=", p.shape.Dims()) + harness.DefineIf(p.shape.Layered(), "LAYERED")
	kernel := p.kernel(t, "query.cl", "query", options)
	harness.Do(kernel.Launch(cl.Range{Global: []int{1}}, upload(t, m, readOnly), answers))
	seen := t.Read(answers, 4*len(want))
	t.Equal("wrong answer from an image query function", harness.Int32, seen, cl.Bytes(want), func(i int) string {
		return fmt.Sprintf("%s of a %v image", functions[i].name, m)
	})
}
