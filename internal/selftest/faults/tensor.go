package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

var (
	withTensors    = []harness.Need{harness.Extension("cl_exp_tensor")}
	withoutTensors = []harness.Need{{Feature: "to be without cl_exp_tensor", Met: func(d *cl.Device) bool { return !d.Has("cl_exp_tensor") }}}
)

// The fields of a cl_tensor_desc_exp, counted in 32-bit words.
const (
	rankField       = 0
	typeField       = 1
	propertiesField = 2
	layoutField     = 76
)

const viewType = 0x12340001

var tensors = []Fault{
	{Name: "tensor_ext/one-type-refused-at-rank-4", Needs: withTensors, Inject: refuseTensors(func(desc, _ []uint32) bool {
		return desc[typeField] == 16 && desc[rankField] == 4
	})},
	{Name: "tensor_ext/one-dimension-order-refused", Needs: withTensors, Inject: refuseTensors(func(desc, layout []uint32) bool {
		return desc[layoutField] == 1 && desc[rankField] == 4 && slices.Equal(layout[:3], []uint32{2, 0, 3})
	})},
	{Name: "tensor_ext/nhwc-refused", Needs: withTensors, Inject: refuseTensors(func(desc, layout []uint32) bool {
		return desc[layoutField] == 3 && slices.Equal(layout, []uint32{8})
	})},
	{Name: "tensor_ext/last-leading-dimension-read", Needs: withTensors, Inject: refuseTensors(func(desc, layout []uint32) bool {
		rank := desc[rankField]
		return desc[layoutField] == 1 && layout != nil && rank-1 < 20 && layout[rank-1] >= rank
	})},
	{Name: "tensor_ext/rank-21-accepted", Needs: withTensors, Inject: mendTensors(func(desc, _ []uint32) {
		if desc[rankField] == 21 {
			desc[rankField] = 20
		}
	})},
	{Name: "tensor_ext/property-cut-to-32-bits", Needs: withTensors, Inject: mendTensors(func(desc, _ []uint32) {
		desc[propertiesField+1], desc[propertiesField+3], desc[propertiesField+5] = 0, 0, 0
	})},
	{Name: "tensor_ext/size-one-byte-short", Needs: withTensors, Inject: after("clGetMemObjectInfo", func(x *Injector, c *cl.Call) {
		if answer := c.Args[3].Block; answer != nil && cl.Param(c.Args[1].Value) == cl.MemSize && x.Origin(c.Args[0]).Func == "clCreateSubBuffer" {
			cl.View[int](answer.Bytes)[0]--
		}
	})},
	{Name: "tensor_ext/view-origin-ignored", Needs: withTensors, Inject: before("clCreateSubBuffer", func(_ *Injector, c *cl.Call) {
		if info := c.Args[3].Block; info != nil && c.Args[2].Value == viewType && cl.Uint(info.Bytes)%128 == 0 && cl.Uint(info.Bytes) <= 256 {
			clear(info.Bytes[:8])
		}
	})},
	{Name: "tensor_ext/misaligned-view-wrong-code", Needs: withTensors, Inject: after("clCreateSubBuffer", func(_ *Injector, c *cl.Call) {
		if c.Code == cl.MisalignedSubBufferOffset {
			c.Code = cl.InvalidValue
		}
	})},
	{Name: "tensor_ext/fill-ignores-offset", Needs: withTensors, Inject: before("clEnqueueFillBuffer", func(x *Injector, c *cl.Call) {
		if x.Origin(c.Args[1]).Func == "clCreateBufferWithProperties" {
			c.Args[4].Value = 0
		}
	})},
	{Name: "tensor_ext/host-pointer-not-copied", Needs: withTensors, Inject: before("clCreateBufferWithProperties", func(_ *Injector, c *cl.Call) {
		if cl.MemFlags(c.Args[2].Value)&cl.MemCopyHostPtr != 0 {
			c.Args[4] = cl.Data(make([]byte, c.Args[3].Value))
		}
	})},
	{Name: "tensor_ext/jpeg-width-and-height-swapped", Needs: withTensors, Inject: before("clCreateProgramWithDefinedBuiltInKernelsEXP", func(_ *Injector, c *cl.Call) {
		if cl.Uint(c.Args[4].Block.Bytes) == 40 {
			slices.Reverse(cl.View[int32](c.Args[6].Block.Links[0].Block.Bytes)[:2])
		}
	})},
	{Name: "tensor_ext/colour-rows-too-short", Needs: withTensors, Inject: before("clCreateProgramWithDefinedBuiltInKernelsEXP", func(_ *Injector, c *cl.Call) {
		if cl.Uint(c.Args[4].Block.Bytes) == 43 {
			size := cl.View[int32](c.Args[6].Block.Links[0].Block.Bytes)
			size[0], size[5] = max(size[0]&^3, 2), max(size[5]&^3, 2)
		}
	})},
	{Name: "tensor_ext/unknown-view-type-wrong-code", Needs: withoutTensors, Inject: after("clCreateSubBuffer", func(_ *Injector, c *cl.Call) {
		c.Code = cl.InvalidProperty
	})},
	{Name: "tensor_ext/ranks-above-4-refused", Legal: true, Needs: withTensors, Inject: refuseTensors(func(desc, _ []uint32) bool { return desc[rankField] > 4 })},
	{Name: "tensor_ext/no-complex-types", Legal: true, Needs: withTensors, Inject: refuseTensors(func(desc, _ []uint32) bool {
		return desc[typeField] == 17 || desc[typeField] == 18
	})},
}

// descriptorOf gives the descriptor and the layout that a call passes, if any.
func descriptorOf(c *cl.Call) (desc, layout []uint32) {
	var holder *cl.Block
	if c.Func == "clCreateBufferWithProperties" {
		holder = c.Args[1].Block
	} else if c.Func == "clCreateSubBuffer" && c.Args[2].Value == viewType {
		holder = c.Args[3].Block
	}
	if holder == nil || len(holder.Links) == 0 {
		return nil, nil
	}
	block := holder.Links[0].Block
	if len(block.Links) > 0 {
		layout = cl.View[uint32](block.Links[0].Block.Bytes)
	}
	return cl.View[uint32](block.Bytes), layout
}

func refuseTensors(which func(desc, layout []uint32) bool) func(*Injector, *cl.Call) {
	return func(x *Injector, c *cl.Call) {
		if desc, layout := descriptorOf(c); desc != nil && which(desc, layout) {
			c.Code = cl.InvalidProperty
		} else {
			x.Do(c)
		}
	}
}

// mendTensors has the driver overlook a defect, by taking it out first.
func mendTensors(mend func(desc, layout []uint32)) func(*Injector, *cl.Call) {
	return func(x *Injector, c *cl.Call) {
		if desc, layout := descriptorOf(c); desc != nil {
			mend(desc, layout)
		}
		x.Do(c)
	}
}
