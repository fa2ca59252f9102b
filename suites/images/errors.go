package images

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// This file makes invalid calls on images, and checks their error codes.

// request is the arguments of clCreateImage.
type request struct {
	flags  cl.MemFlags
	format *cl.Format
	desc   *cl.ImageDesc
	host   []byte
}

// An invalidRequest changes a valid clCreateImage call for an 8x8x8 RGBA unorm8 image so that it must fail.
type invalidRequest struct {
	name       string
	shape      texel.Shape
	invalidate func(*harness.T, *request)
	// want has two codes where the specification's conditions overlap; the one that fits best comes first.
	want []cl.Code
}

func (m invalidRequest) String() string { return m.name }

// codes lists the acceptable error codes. An empty list accepts any error. OpenCL 3.1 has no condition for
// CL_INVALID_IMAGE_DESCRIPTOR, so it prescribes no code for the requests that used to have that one.
func (m invalidRequest) codes(d *cl.Device) []cl.Code {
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
	badHostPtr    = []cl.Code{cl.InvalidHostPtr}
)

func tooLarge(name string, shape texel.Shape, axis int, field func(*cl.ImageDesc) *int) invalidRequest {
	exceed := func(t *harness.T, r *request) { *field(r.desc) = limits(t.Device(), shape)[axis] + 1 }
	return invalidRequest{name, shape, exceed, badSize}
}

// badPitch passes host memory with the given row and slice pitches. A row of the image has 32 bytes.
func badPitch(name string, shape texel.Shape, row, slice int) invalidRequest {
	return invalidRequest{name, shape, func(_ *harness.T, r *request) {
		r.flags |= cl.MemCopyHostPtr
		r.host = make([]byte, 1<<14)
		r.desc.RowPitch, r.desc.SlicePitch = row, slice
	}, badPitches}
}

var invalidRequests = []invalidRequest{
	{"null_format", texel.Image2D, func(_ *harness.T, r *request) { r.format = nil }, badFormat[:1]},
	{"unknown_order", texel.Image2D, func(_ *harness.T, r *request) { r.format.Order = 0x7fff }, badFormat},
	{"unknown_type", texel.Image2D, func(_ *harness.T, r *request) { r.format.Type = 0x7fff }, badFormat},
	{"packed_type_with_wrong_order", texel.Image2D, func(_ *harness.T, r *request) {
		r.format.Type = uint32(texel.UnormShort565)
	}, badFormat},
	{"null_descriptor", texel.Image2D, func(_ *harness.T, r *request) { r.desc = nil }, badDescriptor},
	{"not_an_image_type", texel.Image2D, func(_ *harness.T, r *request) {
		r.desc.Kind = cl.MemObjectBuffer
	}, badDescriptor},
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
	{"host_without_flag", texel.Image2D, func(_ *harness.T, r *request) { r.host = make([]byte, 256) }, badHostPtr},
	{"flag_without_host", texel.Image2D, func(_ *harness.T, r *request) { r.flags |= cl.MemCopyHostPtr }, badHostPtr},
	{"read_only_and_write_only", texel.Image2D, func(_ *harness.T, r *request) {
		r.flags |= cl.MemWriteOnly
	}, badValue},
	{"buffer_too_small", texel.Buffer1D, func(t *harness.T, r *request) {
		r.desc.Buffer = t.Buffer(make([]byte, 28))
	}, nil},
	{"wider_access_than_buffer", texel.Buffer1D, func(t *harness.T, r *request) {
		r.desc.Buffer = harness.Must(t.CL().NewBuffer(cl.MemWriteOnly, 32, nil))
	}, badValue},
}

// An invalidCommand is a command on an 8x8 RGBA unorm8 image that must return an error.
type invalidCommand struct {
	name string
	call func(t *harness.T, image *cl.Mem) error
	want cl.Code
}

func (m invalidCommand) String() string { return m.name }

// box is a region of one slice that starts at (x, 0, z).
func box(x, z, width, height int) cl.Box {
	return cl.Box{Origin: [3]int{x, 0, z}, Region: [3]int{width, height, 1}}
}

func badRead(name string, b cl.Box, slicePitch int) invalidCommand {
	return invalidCommand{name, func(_ *harness.T, image *cl.Mem) error {
		return image.ReadImage(b, 0, slicePitch, make([]byte, 1<<12))
	}, cl.InvalidValue}
}

var invalidCommands = []invalidCommand{
	badRead("read_past_the_edge", box(1, 0, 8, 1), 0),
	// The region would fit if the image were as high as it is wide.
	{"read_past_the_bottom", func(t *harness.T, _ *cl.Mem) error {
		wide := texel.NewImage(texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}, texel.Image2D, [3]int{8, 3})
		lastRows := cl.Box{Origin: [3]int{0, 2, 0}, Region: [3]int{1, 2, 1}}
		return upload(t, wide, readOnly).ReadImage(lastRows, 0, 0, make([]byte, 8))
	}, cl.InvalidValue},
	badRead("read_an_empty_region", box(0, 0, 0, 1), 0),
	badRead("read_a_second_slice", box(0, 1, 1, 1), 0),
	badRead("read_2d_with_a_slice_pitch", box(0, 0, 8, 8), 256),
	{"write_past_the_edge", func(_ *harness.T, image *cl.Mem) error {
		return image.WriteImage(box(7, 0, 2, 1), 0, 0, make([]byte, 8))
	}, cl.InvalidValue},
	{"fill_past_the_edge", func(_ *harness.T, image *cl.Mem) error {
		return image.FillImage(box(7, 0, 2, 1), [4]uint32{})
	}, cl.InvalidValue},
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

func wrongErrorCause(what string, err error) string {
	if err == nil {
		return "an invalid " + what + " is accepted"
	}
	return "an invalid " + what + " is refused with the wrong code"
}

// errorTests checks that invalid image descriptors and invalid image commands return the specified error codes.
func errorTests() harness.Suite {
	valid := func(shape texel.Shape) texel.Image {
		return texel.NewImage(texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}, shape, [3]int{8, 8, 8})
	}
	return harness.Suite{harness.Test[invalidRequest]{
		Name: "images/query/bad_descriptor", Rule: harness.API("Creating Image Objects"),
		Params: harness.Each("", invalidRequests...),
		Needs:  func(m invalidRequest) []harness.Need { return params{shape: m.shape}.needs() },
		Run: func(t *harness.T, m invalidRequest) {
			image := valid(m.shape)
			params{shape: m.shape, format: image.Format}.requireFormat(t)
			format, desc := climage.Format(image.Format), climage.Desc(image.Shape, image.Size)
			r := request{flags: cl.MemReadOnly, format: format, desc: desc}
			m.invalidate(t, &r)
			_, err := t.CL().NewImage(r.flags, r.format, r.desc, r.host)
			t.Code(wrongErrorCause("image", err), m.name, err, m.codes(t.Device())...)
		},
	}, harness.Test[invalidCommand]{
		Name: "images/query/bad_command", Rule: harness.API("Reading, Writing and Copying Image Objects"),
		Params: harness.Each("", invalidCommands...), Needs: harness.Always[invalidCommand](harness.Images()),
		Run: func(t *harness.T, m invalidCommand) {
			err := m.call(t, upload(t, valid(texel.Image2D), readOnly))
			if !t.Code(wrongErrorCause("image command", err), m.name, err, m.want) && err == nil {
				// The accepted command may have damaged memory, so the next case needs a new process.
				t.Spoil()
			}
		},
	}}
}
