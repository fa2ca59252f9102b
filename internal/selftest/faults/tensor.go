package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/prototype"
)

var (
	withTensors    = []harness.Need{harness.Extension("cl_exp_tensor")}
	withoutTensors = []harness.Need{{
		Feature: "to be without cl_exp_tensor",
		Met:     func(d *cl.Device) bool { return !d.Has("cl_exp_tensor") },
	}}
)

// The fields of a cl_tensor_desc_exp, counted in 32-bit words.
var (
	tensorDesc      = api.StructNamed("cl_tensor_desc_exp")
	rankField       = tensorDesc.Offset("rank") / 4
	typeField       = tensorDesc.Offset("dtype") / 4
	propertiesField = tensorDesc.Offset("properties") / 4
	layoutField     = tensorDesc.Offset("layout_type") / 4
)

// The extension's constants that the faults use.
var (
	viewType       = uint64(api.ValueOf("CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP"))
	bfloat16Type   = uint32(api.ValueOf("CL_TENSOR_DTYPE_BFLOAT16_EXP"))
	complex64Type  = uint32(api.ValueOf("CL_TENSOR_DTYPE_COMPLEX64_EXP"))
	complex128Type = uint32(api.ValueOf("CL_TENSOR_DTYPE_COMPLEX128_EXP"))
	blasLayout     = uint32(api.ValueOf("CL_TENSOR_LAYOUT_BLAS_EXP"))
	mlLayout       = uint32(api.ValueOf("CL_TENSOR_LAYOUT_ML_EXP"))
	nhwc           = uint32(api.ValueOf("CL_TENSOR_LAYOUT_ML_NHWC_EXP"))
)

const maxRank = 20

// The IDs of two built-in kernels.
const (
	jpegEncode   = 40
	colorConvert = 43
)

// tensors lists the injected faults in cl_exp_tensor and in the defined built-in kernels, and the Legal changes that
// the suite must accept. desc and layout are the descriptor and its layout struct, as 32-bit words.
var tensors = []Fault{
	{
		Name:  "tensor_ext/one-type-refused-at-rank-4",
		Needs: withTensors,
		Inject: refuseTensors(func(desc, _ []uint32) bool {
			return desc[typeField] == bfloat16Type && desc[rankField] == 4
		}),
	},
	{
		Name:  "tensor_ext/one-dimension-order-refused",
		Needs: withTensors,
		Inject: refuseTensors(func(desc, layout []uint32) bool {
			hasOrder := desc[layoutField] == blasLayout && layout != nil
			return hasOrder && desc[rankField] == 4 && slices.Equal(layout[:3], []uint32{2, 0, 3})
		}),
	},
	{
		Name:  "tensor_ext/nhwc-refused",
		Needs: withTensors,
		Inject: refuseTensors(func(desc, layout []uint32) bool {
			return desc[layoutField] == mlLayout && slices.Equal(layout, []uint32{nhwc})
		}),
	},
	{
		Name:  "tensor_ext/last-leading-dimension-read",
		Needs: withTensors,
		Inject: refuseTensors(func(desc, layout []uint32) bool {
			rank := desc[rankField]
			return desc[layoutField] == blasLayout && layout != nil && rank-1 < maxRank && layout[rank-1] >= rank
		}),
	},
	{
		Name:  "tensor_ext/rank-21-accepted",
		Needs: withTensors,
		Inject: repairTensors(func(desc, _ []uint32) {
			if desc[rankField] == maxRank+1 {
				desc[rankField] = maxRank
			}
		}),
	},
	{
		Name:  "tensor_ext/property-cut-to-32-bits",
		Needs: withTensors,
		Inject: repairTensors(func(desc, _ []uint32) {
			for property := range 3 {
				desc[propertiesField+2*property+1] = 0
			}
		}),
	},
	{
		Name:  "tensor_ext/size-one-byte-short",
		Needs: withTensors,
		Inject: after(func(x *Injector, c prototype.GetMemObjectInfo) {
			if cl.Param(c.ParamName.Value) != cl.MemSize || isNull(c.ParamValue) {
				return
			}
			if x.Origin(c.Memobj).Func == "clCreateSubBuffer" {
				view[int](c.ParamValue)[0]--
			}
		}),
	},
	{
		Name:  "tensor_ext/view-origin-ignored",
		Needs: withTensors,
		Inject: before(func(_ *Injector, c prototype.CreateSubBuffer) {
			if c.BufferCreateType.Value != viewType || isNull(c.BufferCreateInfo) {
				return
			}
			origin := &view[uint64](c.BufferCreateInfo)[0]
			if *origin%128 == 0 && *origin <= 256 {
				*origin = 0
			}
		}),
	},
	{
		Name:  "tensor_ext/misaligned-view-wrong-code",
		Needs: withTensors,
		Inject: after(func(_ *Injector, c prototype.CreateSubBuffer) {
			if c.Code == cl.MisalignedSubBufferOffset {
				c.Code = cl.InvalidValue
			}
		}),
	},
	{
		Name:  "tensor_ext/fill-ignores-offset",
		Needs: withTensors,
		Inject: before(func(x *Injector, c prototype.EnqueueFillBuffer) {
			if x.Origin(c.Buffer).Func == "clCreateBufferWithProperties" {
				c.Offset.Value = 0
			}
		}),
	},
	{
		Name:  "tensor_ext/host-pointer-not-copied",
		Needs: withTensors,
		Inject: before(func(_ *Injector, c prototype.CreateBufferWithProperties) {
			if cl.MemFlags(c.Flags.Value)&cl.MemCopyHostPtr != 0 {
				*c.HostPtr = cl.Data(make([]byte, c.Size.Value))
			}
		}),
	},
	{
		Name:   "tensor_ext/jpeg-width-and-height-swapped",
		Needs:  withTensors,
		Inject: changeAttributes(jpegEncode, func(attributes []int32) { slices.Reverse(attributes[:2]) }),
	},
	{
		Name:   "tensor_ext/missing-argument-has-another-code",
		Needs:  withTensors,
		Inject: changingCode("clEnqueueNDRangeKernel", cl.InvalidKernelArgs, cl.InvalidValue),
	},
	{
		Name:  "tensor_ext/request-for-no-kernels-is-taken",
		Needs: withTensors,
		Inject: before(func(_ *Injector, c prototype.CreateProgramWithDefinedBuiltInKernelsEXP) {
			c.NumKernels.Value = max(c.NumKernels.Value, 1)
		}),
	},
	{
		Name:  "tensor_ext/colour-rows-too-short",
		Needs: withTensors,
		Inject: changeAttributes(colorConvert, func(attributes []int32) {
			const inputWidth, outputWidth = 0, 5
			for _, width := range []int{inputWidth, outputWidth} {
				attributes[width] = max(attributes[width]&^3, 2)
			}
		}),
	},
	{
		Name:   "tensor_ext/unknown-view-type-wrong-code",
		Needs:  withoutTensors,
		Inject: after(func(_ *Injector, c prototype.CreateSubBuffer) { c.Code = cl.InvalidProperty }),
	},
	{
		Name:   "tensor_ext/ranks-above-4-refused",
		Legal:  true,
		Needs:  withTensors,
		Inject: refuseTensors(func(desc, _ []uint32) bool { return desc[rankField] > 4 }),
	},
	{
		Name:  "tensor_ext/no-complex-types",
		Legal: true,
		Needs: withTensors,
		Inject: refuseTensors(func(desc, _ []uint32) bool {
			return desc[typeField] == complex64Type || desc[typeField] == complex128Type
		}),
	},
}

// descriptorOf gives the descriptor and the layout that a call passes, if any.
func descriptorOf(call *cl.Call) (desc, layout []uint32) {
	var descriptor *cl.Arg
	if c, ok := prototype.As[prototype.CreateBufferWithProperties](call); ok {
		descriptor = firstPointer(c.Properties)
	}
	if c, ok := prototype.As[prototype.CreateSubBuffer](call); ok && c.BufferCreateType.Value == viewType {
		descriptor = firstPointer(c.BufferCreateInfo)
	}
	if descriptor == nil {
		return nil, nil
	}
	return view[uint32](descriptor), view[uint32](firstPointer(descriptor))
}

func refuseTensors(which func(desc, layout []uint32) bool) injection {
	return func(x *Injector, c *cl.Call) {
		desc, layout := descriptorOf(c)
		if desc != nil && which(desc, layout) {
			c.Code = cl.InvalidProperty
			return
		}
		x.Do(c)
	}
}

// repairTensors makes the driver accept an invalid descriptor, by correcting it before the driver sees it.
func repairTensors(repair func(desc, layout []uint32)) injection {
	return func(x *Injector, c *cl.Call) {
		desc, layout := descriptorOf(c)
		if desc != nil {
			repair(desc, layout)
		}
		x.Do(c)
	}
}

// changeAttributes changes the attributes of one built-in kernel.
func changeAttributes(kernel uint32, change func(attributes []int32)) injection {
	return before(func(_ *Injector, c prototype.CreateProgramWithDefinedBuiltInKernelsEXP) {
		if view[uint32](c.KernelIDs)[0] == kernel {
			change(view[int32](firstPointer(c.KernelAttributes)))
		}
	})
}
