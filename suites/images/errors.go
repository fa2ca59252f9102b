package images

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// request is the arguments of clCreateImage.
type request struct {
	flags  cl.MemFlags
	format *cl.Format
	desc   *cl.ImageDesc
	host   []byte
}

// A mistake spoils a valid request for an 8x8x8 RGBA unorm8 image of its shape.
type mistake struct {
	name  string
	shape texel.Shape
	spoil func(*harness.T, *request)
	// want has two codes where the specification's conditions overlap; the one that fits best comes first.
	want []cl.Code
}

func (m mistake) String() string { return m.name }

// codes lists what the device must answer; none means any error. OpenCL 3.1 has no condition for
// CL_INVALID_IMAGE_DESCRIPTOR, so it prescribes no code for the mistakes that had that one first.
func (m mistake) codes(d *cl.Device) []cl.Code {
	if d.Version >= 310 && len(m.want) > 0 && m.want[0] == cl.InvalidImageDescriptor {
		return nil
	}
	return m.want
}

var (
	badFormat     = []cl.Code{cl.InvalidImageFormatDescriptor, cl.ImageFormatNotSupported}
	badDescriptor = []cl.Code{cl.InvalidImageDescriptor}
	badSize       = []cl.Code{cl.InvalidImageSize, cl.InvalidImageDescriptor}
	badPitches    = []cl.Code{cl.InvalidImageDescriptor, cl.InvalidImageSize}
	badValue      = []cl.Code{cl.InvalidValue}
)

func tooLarge(name string, shape texel.Shape, axis int, field func(*cl.ImageDesc) *int) mistake {
	return mistake{name, shape, func(t *harness.T, r *request) { *field(r.desc) = limits(t.Device(), shape)[axis] + 1 }, badSize}
}

func badPitch(name string, shape texel.Shape, row, slice int) mistake {
	return mistake{name, shape, func(_ *harness.T, r *request) {
		r.flags, r.host, r.desc.RowPitch, r.desc.SlicePitch = r.flags|cl.MemCopyHostPtr, make([]byte, 1<<14), row, slice
	}, badPitches}
}

var mistakes = []mistake{
	{"null_format", texel.Image2D, func(_ *harness.T, r *request) { r.format = nil }, badFormat[:1]},
	{"unknown_order", texel.Image2D, func(_ *harness.T, r *request) { r.format.Order = 0x7fff }, badFormat},
	{"unknown_type", texel.Image2D, func(_ *harness.T, r *request) { r.format.Type = 0x7fff }, badFormat},
	{"packed_type_with_wrong_order", texel.Image2D, func(_ *harness.T, r *request) { r.format.Type = uint32(texel.UnormShort565) }, badFormat},
	{"null_descriptor", texel.Image2D, func(_ *harness.T, r *request) { r.desc = nil }, badDescriptor},
	{"not_an_image_type", texel.Image2D, func(_ *harness.T, r *request) { r.desc.Kind = cl.MemObjectBuffer }, badDescriptor},
	{"samples", texel.Image2D, func(_ *harness.T, r *request) { r.desc.Samples = 1 }, badDescriptor},
	{"zero_width", texel.Image2D, func(_ *harness.T, r *request) { r.desc.Width = 0 }, badSize},
	{"zero_height", texel.Image2D, func(_ *harness.T, r *request) { r.desc.Height = 0 }, badSize},
	{"zero_depth", texel.Image3D, func(_ *harness.T, r *request) { r.desc.Depth = 0 }, badSize},
	{"zero_layers", texel.Array2D, func(_ *harness.T, r *request) { r.desc.ArraySize = 0 }, badSize},
	tooLarge("too_wide", texel.Image2D, 0, func(d *cl.ImageDesc) *int { return &d.Width }),
	tooLarge("too_high", texel.Image2D, 1, func(d *cl.ImageDesc) *int { return &d.Height }),
	tooLarge("too_deep", texel.Image3D, 2, func(d *cl.ImageDesc) *int { return &d.Depth }),
	tooLarge("too_many_layers", texel.Array2D, 2, func(d *cl.ImageDesc) *int { return &d.ArraySize }),
	{"pitch_without_host", texel.Image2D, func(_ *harness.T, r *request) { r.desc.RowPitch = 64 }, badPitches},
	badPitch("row_pitch_too_small", texel.Image2D, 28, 0),
	badPitch("row_pitch_splits_a_texel", texel.Image2D, 34, 0),
	badPitch("slice_pitch_too_small", texel.Image3D, 32, 224),
	badPitch("slice_pitch_splits_a_row", texel.Image3D, 32, 260),
	{"host_without_flag", texel.Image2D, func(_ *harness.T, r *request) { r.host = make([]byte, 256) }, []cl.Code{cl.InvalidHostPtr}},
	{"flag_without_host", texel.Image2D, func(_ *harness.T, r *request) { r.flags |= cl.MemCopyHostPtr }, []cl.Code{cl.InvalidHostPtr}},
	{"read_only_and_write_only", texel.Image2D, func(_ *harness.T, r *request) { r.flags |= cl.MemWriteOnly }, badValue},
	{"buffer_too_small", texel.Buffer1D, func(t *harness.T, r *request) { r.desc.Buffer = t.Buffer(make([]byte, 28)) }, nil},
	{"wider_access_than_buffer", texel.Buffer1D, func(t *harness.T, r *request) {
		r.desc.Buffer = harness.Must(t.CL().NewBuffer(cl.MemWriteOnly, 32, nil))
	}, badValue},
}

// A misuse is a command on an 8x8 RGBA unorm8 image that must be refused.
type misuse struct {
	name string
	call func(t *harness.T, image *cl.Mem) error
	want cl.Code
}

func (m misuse) String() string { return m.name }

func box(x, z, width, height int) cl.Box {
	return cl.Box{Origin: [3]int{x, 0, z}, Region: [3]int{width, height, 1}}
}

func badRead(name string, b cl.Box, slicePitch int) misuse {
	return misuse{name, func(_ *harness.T, image *cl.Mem) error { return image.ReadImage(b, 0, slicePitch, make([]byte, 1<<12)) }, cl.InvalidValue}
}

var misuses = []misuse{
	badRead("read_past_the_edge", box(1, 0, 8, 1), 0),
	badRead("read_an_empty_region", box(0, 0, 0, 1), 0),
	badRead("read_a_second_slice", box(0, 1, 1, 1), 0),
	badRead("read_2d_with_a_slice_pitch", box(0, 0, 8, 8), 256),
	{"write_past_the_edge", func(_ *harness.T, image *cl.Mem) error {
		return image.WriteImage(box(7, 0, 2, 1), 0, 0, make([]byte, 8))
	}, cl.InvalidValue},
	{"fill_past_the_edge", func(_ *harness.T, image *cl.Mem) error { return image.FillImage(box(7, 0, 2, 1), [4]uint32{}) }, cl.InvalidValue},
	{"copy_overlapping", func(_ *harness.T, image *cl.Mem) error {
		return image.CopyImageTo(image, box(0, 0, 4, 4), [3]int{3, 3})
	}, cl.MemCopyOverlap},
	{"copy_to_another_format", func(t *harness.T, image *cl.Mem) error {
		other := texel.NewImage(texel.Format{Order: texel.RGBA, Type: texel.UnsignedInt8}, texel.Image2D, [3]int{8, 8})
		return image.CopyImageTo(upload(t, other, readOnly), box(0, 0, 4, 4), [3]int{})
	}, cl.ImageFormatMismatch},
	{"copy_past_the_buffer", func(t *harness.T, image *cl.Mem) error {
		return image.CopyImageToBuffer(t.Buffer(make([]byte, 256)), box(0, 0, 8, 8), 4)
	}, cl.InvalidValue},
}

func misjudged(what string, err error) string {
	if err == nil {
		return "an invalid " + what + " is accepted"
	}
	return "an invalid " + what + " is refused with the wrong code"
}

func errorTests() harness.Suite {
	valid := func(shape texel.Shape) texel.Image {
		return texel.NewImage(texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}, shape, [3]int{8, 8, 8})
	}
	return harness.Suite{harness.Test[mistake]{
		Name: "images/query/bad_descriptor", Rule: harness.API("Creating Image Objects"),
		Params: harness.Each("", mistakes...),
		Needs:  func(m mistake) []harness.Need { return params{shape: m.shape}.needs() },
		Run: func(t *harness.T, m mistake) {
			image := valid(m.shape)
			params{shape: m.shape, format: image.Format}.requireFormat(t)
			r := request{flags: cl.MemReadOnly, format: clFormat(image.Format), desc: describe(image)}
			m.spoil(t, &r)
			_, err := t.CL().NewImage(r.flags, r.format, r.desc, r.host)
			t.Code(misjudged("image", err), m.name, err, m.codes(t.Device())...)
		},
	}, harness.Test[misuse]{
		Name: "images/query/bad_command", Rule: harness.API("Reading, Writing and Copying Image Objects"),
		Params: harness.Each("", misuses...), Needs: harness.Always[misuse](harness.Images()),
		Run: func(t *harness.T, m misuse) {
			err := m.call(t, upload(t, valid(texel.Image2D), readOnly))
			if !t.Code(misjudged("image command", err), m.name, err, m.want) && err == nil {
				t.Spoil()
			}
		},
	}}
}
