package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/prototype"
)

// These injected faults change the arguments (before) or the results (after) of the host's image calls. view reads an
// array that an argument points to, and edit gives the call a copy to change.

var images = needing(slices.Concat(imageCalls, imageBuiltIns), harness.Images())

// The fields of a cl_image_desc, counted in 64-bit words.
var (
	imageDesc      = api.StructNamed("cl_image_desc")
	descKind       = imageDesc.Offset("image_type") / 8
	descWidth      = imageDesc.Offset("image_width") / 8
	descHeight     = imageDesc.Offset("image_height") / 8
	descSlicePitch = imageDesc.Offset("image_slice_pitch") / 8
)

// The constants of cl_image_format that the faults use.
var (
	orderRGBA = uint32(api.ValueOf("CL_RGBA"))
	orderBGRA = uint32(api.ValueOf("CL_BGRA"))
	typeInt8  = uint32(api.ValueOf("CL_SIGNED_INT8"))
	typeHalf  = uint32(api.ValueOf("CL_HALF_FLOAT"))
)

// The indices of y and z in the origin argument of an image command.
const (
	originY = 1
	originZ = 2
)

// image is what an image was made with.
type image struct {
	kind          cl.MemKind
	width, height int
	order, typ    uint32
}

func imageOf(x *Injector, object *cl.Arg) image {
	made := prototype.Must[prototype.CreateImage](x.Origin(object))
	format, desc := view[uint32](made.ImageFormat), view[int](made.ImageDesc)
	return image{
		kind: cl.MemKind(desc[descKind]), width: desc[descWidth], height: desc[descHeight],
		order: format[0], typ: format[1],
	}
}

func swapAddressing(from, to cl.Addressing, filter cl.Filter) injection {
	return before(func(_ *Injector, c prototype.CreateSampler) {
		if c.AddressingMode.Value == uint64(from) && c.FilterMode.Value == uint64(filter) {
			*c.AddressingMode = cl.Int(to)
		}
	})
}

var imageCalls = []Fault{
	{
		Name: "images/rows-are-checked-against-the-width",
		Inject: before(func(x *Injector, c prototype.EnqueueReadImage) {
			if x.Origin(c.Image).Func != "clCreateImage" {
				return
			}
			m, end := imageOf(x, c.Image), view[int](c.Origin)[originY]+view[int](c.Region)[originY]
			if m.kind == cl.MemObjectImage2D && m.height < end && end <= m.width {
				edit[int](c.Origin)[originY] = 0
			}
		}),
	},
	{
		Name:   "images/linear-mirror-repeats",
		Inject: swapAddressing(cl.AddressMirroredRepeat, cl.AddressRepeat, cl.FilterLinear),
	},
	{
		Name:   "images/nearest-border-is-the-edge",
		Inject: swapAddressing(cl.AddressClamp, cl.AddressClampToEdge, cl.FilterNearest),
	},
	{
		Name:  "images/wrong-default-addressing",
		Needs: []harness.Need{harness.OpenCL(200)},
		Inject: before(func(_ *Injector, c prototype.CreateSamplerWithProperties) {
			given := edit[uint64](c.SamplerProperties)
			if !slices.Contains(given, uint64(cl.SamplerAddressingMode)) {
				wrong := []uint64{uint64(cl.SamplerAddressingMode), uint64(cl.AddressClampToEdge)}
				*c.SamplerProperties = cl.Data(append(wrong, given...))
			}
		}),
	},
	{
		Name: "images/host-slice-pitch-ignored",
		Inject: before(func(_ *Injector, c prototype.CreateImage) {
			if cl.MemFlags(c.Flags.Value)&cl.MemUseHostPtr != 0 {
				edit[int](c.ImageDesc)[descSlicePitch] = 0
			}
		}),
	},
	{
		Name: "images/read-defaults-to-the-image-pitch",
		Inject: before(func(x *Injector, c prototype.EnqueueReadImage) {
			m := imageOf(x, c.Image)
			if m.kind == cl.MemObjectImage2D && m.order == orderBGRA && c.RowPitch.Value == 0 {
				*c.RowPitch = cl.Int(4 * m.width)
			}
		}),
	},
	{
		Name: "images/read-spoils-row-padding",
		Inject: after(func(x *Injector, c prototype.EnqueueReadImage) {
			row := c.RowPitch.Value
			if row > 0 && c.Code == cl.Success && imageOf(x, c.Image).kind == cl.MemObjectImage3D {
				view[byte](c.Ptr)[row-1] = 0
			}
		}),
	},
	{
		Name: "images/write-drops-layer-with-default-pitches",
		Inject: before(func(x *Injector, c prototype.EnqueueWriteImage) {
			defaults := c.InputRowPitch.Value == 0 && c.InputSlicePitch.Value == 0
			if defaults && imageOf(x, c.Image).kind == cl.MemObjectImage2DArray {
				edit[int](c.Origin)[originZ] = 0
			}
		}),
	},
	{
		Name: "images/write-needs-both-pitches",
		Inject: before(func(x *Injector, c prototype.EnqueueWriteImage) {
			if c.InputRowPitch.Value == 0 && imageOf(x, c.Image).kind == cl.MemObjectImage3D {
				c.InputSlicePitch.Value = 0
			}
		}),
	},
	{
		Name: "images/copy-from-2d-lands-in-slice-zero",
		Inject: before(func(x *Injector, c prototype.EnqueueCopyImage) {
			if imageOf(x, c.SrcImage).kind == cl.MemObjectImage2D {
				edit[int](c.DstOrigin)[originZ] = 0
			}
		}),
	},
	{
		Name:   "images/buffer-offset-rounded-down",
		Inject: before(func(_ *Injector, c prototype.EnqueueCopyBufferToImage) { c.SrcOffset.Value &^= 127 }),
	},
	{
		Name: "images/fill-ignores-bgra",
		Inject: before(func(x *Injector, c prototype.EnqueueFillImage) {
			if imageOf(x, c.Image).order == orderBGRA {
				slices.Reverse(edit[uint32](c.FillColor)[:3])
			}
		}),
	},
	{
		Name: "images/fill-does-not-saturate",
		Inject: before(func(x *Injector, c prototype.EnqueueFillImage) {
			if imageOf(x, c.Image).typ == typeInt8 {
				color := edit[int32](c.FillColor)
				color[0] = int32(int8(color[0]))
			}
		}),
	},
	{
		Name: "images/map-ignores-the-first-row",
		Inject: before(func(x *Injector, c prototype.EnqueueMapImage) {
			invalidates := cl.MapFlags(c.MapFlags.Value) == cl.MapWriteInvalidateRegion
			if invalidates && imageOf(x, c.Image).kind == cl.MemObjectImage2D {
				edit[int](c.Origin)[originY] = 0
			}
		}),
	},
	{
		Name: "images/flat-image-has-depth-one",
		Inject: after(func(_ *Injector, c prototype.GetImageInfo) {
			depth := view[byte](c.ParamValue)
			if cl.Param(c.ParamName.Value) == cl.ImageDepth && depth != nil && cl.Uint(depth) == 0 {
				depth[0] = 1
			}
		}),
	},
	{
		Name: "images/required-format-withheld",
		Inject: after(func(_ *Injector, c prototype.GetSupportedImageFormats) {
			list := view[uint64](c.ImageFormats)
			i := slices.Index(list, uint64(typeHalf)<<32|uint64(orderRGBA))
			if i >= 0 && cl.MemKind(c.ImageType.Value) == cl.MemObjectImage2DArray {
				list[i] = list[(i+1)%len(list)]
			}
		}),
	},
	{
		Name: "images/missing-host-pointer-accepted",
		Inject: before(func(_ *Injector, c prototype.CreateImage) {
			if isNull(c.HostPtr) {
				c.Flags.Value &^= uint64(cl.MemCopyHostPtr)
			}
		}),
	},

	{
		Name:  "images/formats-listed-backwards",
		Legal: true,
		Inject: after(func(_ *Injector, c prototype.GetSupportedImageFormats) {
			slices.Reverse(view[uint64](c.ImageFormats))
		}),
	},
}
