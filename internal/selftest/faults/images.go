package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

var images = func() []Fault {
	all := slices.Concat(imageCalls, imageBuiltIns)
	for i := range all {
		all[i].Needs = append(all[i].Needs, harness.Images())
	}
	return all
}()

// The words of a cl_image_desc, and the constants of cl_image_format that the faults use.
const (
	descKind, descWidth, descSlicePitch = 0, 1, 6

	orderRGBA, orderBGRA = 0x10B5, 0x10B6
	typeInt8, typeHalf   = 0x10D7, 0x10DD
)

// edit gives a call its own copy of the array that an argument points to, so that the caller's stays as it is.
func edit[T cl.Number](c *cl.Call, arg int) []T {
	if c.Args[arg].Block == nil {
		return make([]T, 16)
	}
	block := *c.Args[arg].Block
	block.Bytes = slices.Clone(block.Bytes)
	c.Args[arg] = cl.Pointer(&block)
	return cl.View[T](block.Bytes)
}

// imageOf gives the format and the descriptor that the image in an argument was made with.
func imageOf(x *Injector, image cl.Arg) (format []uint32, desc []int) {
	made := x.Origin(image)
	return cl.View[uint32](made.Args[2].Block.Bytes), cl.View[int](made.Args[3].Block.Bytes)
}

func isKind(x *Injector, image cl.Arg, kind cl.MemKind) bool {
	_, desc := imageOf(x, image)
	return desc[descKind] == int(kind)
}

func swapAddressing(from, to cl.Addressing, filter cl.Filter) func(*Injector, *cl.Call) {
	return before("clCreateSampler", func(_ *Injector, c *cl.Call) {
		if c.Args[2].Value == uint64(from) && c.Args[3].Value == uint64(filter) {
			c.Args[2] = cl.Int(to)
		}
	})
}

var imageCalls = []Fault{
	{Name: "images/linear-mirror-repeats", Inject: swapAddressing(cl.AddressMirroredRepeat, cl.AddressRepeat, cl.FilterLinear)},
	{Name: "images/nearest-border-is-the-edge", Inject: swapAddressing(cl.AddressClamp, cl.AddressClampToEdge, cl.FilterNearest)},
	{
		Name: "images/wrong-default-addressing", Needs: []harness.Need{harness.OpenCL(200)},
		Inject: before("clCreateSamplerWithProperties", func(_ *Injector, c *cl.Call) {
			if list := edit[uint64](c, 1); !slices.Contains(list, uint64(cl.SamplerAddressingMode)) {
				c.Args[1] = cl.Data(append([]uint64{uint64(cl.SamplerAddressingMode), uint64(cl.AddressClampToEdge)}, list...))
			}
		}),
	},
	{Name: "images/host-slice-pitch-ignored", Inject: before("clCreateImage", func(_ *Injector, c *cl.Call) {
		if desc := edit[int](c, 3); cl.MemFlags(c.Args[1].Value)&cl.MemUseHostPtr != 0 {
			desc[descSlicePitch] = 0
		}
	})},
	{Name: "images/read-defaults-to-the-image-pitch", Inject: before("clEnqueueReadImage", func(x *Injector, c *cl.Call) {
		format, desc := imageOf(x, c.Args[1])
		if desc[descKind] == int(cl.MemObjectImage2D) && format[0] == orderBGRA && c.Args[5].Value == 0 {
			c.Args[5] = cl.Int(4 * desc[descWidth])
		}
	})},
	{Name: "images/read-spoils-row-padding", Inject: after("clEnqueueReadImage", func(x *Injector, c *cl.Call) {
		if row := int(c.Args[5].Value); row > 0 && c.Code == cl.Success && isKind(x, c.Args[1], cl.MemObjectImage3D) {
			c.Args[7].Block.Bytes[row-1] = 0
		}
	})},
	{Name: "images/write-drops-layer-with-default-pitches", Inject: before("clEnqueueWriteImage", func(x *Injector, c *cl.Call) {
		if c.Args[5].Value == 0 && c.Args[6].Value == 0 && isKind(x, c.Args[1], cl.MemObjectImage2DArray) {
			edit[int](c, 3)[2] = 0
		}
	})},
	{Name: "images/write-needs-both-pitches", Inject: before("clEnqueueWriteImage", func(x *Injector, c *cl.Call) {
		if c.Args[5].Value == 0 && isKind(x, c.Args[1], cl.MemObjectImage3D) {
			c.Args[6] = cl.Int(0)
		}
	})},
	{Name: "images/copy-from-2d-lands-in-slice-zero", Inject: before("clEnqueueCopyImage", func(x *Injector, c *cl.Call) {
		if isKind(x, c.Args[1], cl.MemObjectImage2D) {
			edit[int](c, 4)[2] = 0
		}
	})},
	{Name: "images/buffer-offset-rounded-down", Inject: before("clEnqueueCopyBufferToImage", func(_ *Injector, c *cl.Call) {
		c.Args[3].Value &^= 127
	})},
	{Name: "images/fill-ignores-bgra", Inject: before("clEnqueueFillImage", func(x *Injector, c *cl.Call) {
		if format, _ := imageOf(x, c.Args[1]); format[0] == orderBGRA {
			slices.Reverse(edit[uint32](c, 2)[:3])
		}
	})},
	{Name: "images/fill-does-not-saturate", Inject: before("clEnqueueFillImage", func(x *Injector, c *cl.Call) {
		if format, _ := imageOf(x, c.Args[1]); format[1] == typeInt8 {
			color := edit[int32](c, 2)
			color[0] = int32(int8(color[0]))
		}
	})},
	{Name: "images/map-ignores-the-first-row", Inject: before("clEnqueueMapImage", func(x *Injector, c *cl.Call) {
		if cl.MapFlags(c.Args[3].Value) == cl.MapWriteInvalidateRegion && isKind(x, c.Args[1], cl.MemObjectImage2D) {
			edit[int](c, 4)[1] = 0
		}
	})},
	{Name: "images/flat-image-has-depth-one", Inject: after("clGetImageInfo", func(_ *Injector, c *cl.Call) {
		if answer := c.Args[3].Block; answer != nil && cl.Param(c.Args[1].Value) == cl.ImageDepth && cl.Uint(answer.Bytes) == 0 {
			answer.Bytes[0] = 1
		}
	})},
	{Name: "images/required-format-withheld", Inject: after("clGetSupportedImageFormats", func(_ *Injector, c *cl.Call) {
		if c.Args[4].Block == nil || cl.MemKind(c.Args[2].Value) != cl.MemObjectImage2DArray {
			return
		}
		list := cl.View[uint64](c.Args[4].Block.Bytes)
		if i := slices.Index(list, typeHalf<<32|orderRGBA); i >= 0 {
			list[i] = list[(i+1)%len(list)]
		}
	})},
	{Name: "images/missing-host-pointer-accepted", Inject: before("clCreateImage", func(_ *Injector, c *cl.Call) {
		if c.Args[4].Block == nil {
			c.Args[1].Value &^= uint64(cl.MemCopyHostPtr)
		}
	})},

	{Name: "images/formats-listed-backwards", Legal: true, Inject: after("clGetSupportedImageFormats", func(_ *Injector, c *cl.Call) {
		if list := c.Args[4].Block; list != nil {
			slices.Reverse(cl.View[uint64](list.Bytes))
		}
	})},
}
