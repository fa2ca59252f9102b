package fakedriver

import (
	"slices"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// This file has the fake driver's buffer functions. A prototype is a call with its arguments by name, and a Block is
// the memory that a pointer argument points to.

const maxAllocation = 128 << 20

var bufferHandlers = []handler{
	handle(func(d *Driver, c prototype.CreateBuffer) { d.createBuffer(c.Call) }),
	handle(func(d *Driver, c prototype.CreateBufferWithProperties) {
		hasProperties := c.Properties.Block != nil && cl.Uint(c.Properties.Block.Bytes) != 0
		if hasProperties && !d.claims("cl_exp_tensor") {
			c.Code = cl.InvalidProperty
			return
		}
		d.createBuffer(c.Call)
	}),
	handle(func(d *Driver, c prototype.CreateSubBuffer) {
		isRegion := cl.CreateType(c.BufferCreateType.Value) == cl.BufferCreateTypeRegion
		if c.BufferCreateInfo.Block == nil || !isRegion && !d.claims("cl_exp_tensor") {
			c.Code = cl.InvalidValue
			return
		}
		region := cl.View[uint64](c.BufferCreateInfo.Block.Bytes)
		origin, size := cl.Int(region[0]), cl.Int(region[1])
		if parent := d.find(c.Buffer); !isRegion && parent != nil { // a view of a tensor takes the rest of its parent
			size = cl.Int(uint64(len(parent.content)) - origin.Value)
		}
		if part := d.part(c.Call, c.Buffer, &origin, &size); part != nil {
			c.Result = d.add(&object{content: part})
		}
	}),
	handle(func(d *Driver, c prototype.EnqueueReadBuffer) {
		copy(memoryOf(c.Ptr), d.part(c.Call, c.Buffer, c.Offset, c.Size))
	}),
	handle(func(d *Driver, c prototype.EnqueueWriteBuffer) {
		copy(d.part(c.Call, c.Buffer, c.Offset, c.Size), memoryOf(c.Ptr))
	}),
	handle(func(d *Driver, c prototype.EnqueueCopyBuffer) {
		copy(d.part(c.Call, c.DstBuffer, c.DstOffset, c.Size), d.part(c.Call, c.SrcBuffer, c.SrcOffset, c.Size))
	}),
	handle(func(d *Driver, c prototype.EnqueueFillBuffer) {
		part := d.part(c.Call, c.Buffer, c.Offset, c.Size)
		for filled := copy(part, memoryOf(c.Pattern)); filled > 0 && filled < len(part); filled *= 2 {
			copy(part[filled:], part[:filled])
		}
	}),
	handle(func(d *Driver, c prototype.EnqueueMapBuffer) {
		expose(c.Call, d.part(c.Call, c.Buffer, c.Offset, c.Size))
	}),
	handle(func(_ *Driver, c prototype.EnqueueMapImage) {
		if c.Region.Block == nil {
			c.Code = cl.InvalidValue
			return
		}
		const largestTexel = 16
		region := cl.View[int](c.Region.Block.Bytes)
		rowPitch := region[0] * largestTexel
		copy(memoryOf(c.ImageRowPitch), number(rowPitch))
		copy(memoryOf(c.ImageSlicePitch), number(rowPitch*region[1]))
		expose(c.Call, make([]byte, rowPitch*region[1]*region[2]))
	}),
	handle(func(_ *Driver, c prototype.DeviceMemAllocINTEL) { expose(c.Call, make([]byte, c.Size.Value)) }),
	handle(func(_ *Driver, c prototype.SVMAlloc) { expose(c.Call, make([]byte, c.Size.Value)) }),
}

func (d *Driver) createBuffer(c *cl.Call) {
	flags, size, host := cl.MemFlags(c.Arg("flags").Value), c.Arg("size").Value, memoryOf(c.Arg("host_ptr"))
	usesHost := flags&(cl.MemUseHostPtr|cl.MemCopyHostPtr) != 0
	switch {
	case size == 0 || size > maxAllocation:
		c.Code = cl.InvalidBufferSize
	case usesHost != (host != nil):
		c.Code = cl.InvalidHostPtr
	case flags&cl.MemUseHostPtr != 0:
		c.Result = d.add(&object{content: host})
	default:
		content := make([]byte, size)
		copy(content, host)
		c.Result = d.add(&object{content: content})
	}
}

// part gives a range of a buffer. If there is no such range, it makes the call fail and gives nil.
func (d *Driver) part(c *cl.Call, buffer, offset, size *cl.Arg) []byte {
	o := d.find(buffer)
	if o == nil {
		c.Code = cl.InvalidMemObject
		return nil
	}
	length := uint64(len(o.content))
	if size.Value == 0 || offset.Value > length || size.Value > length-offset.Value {
		c.Code = cl.InvalidValue
		return nil
	}
	return slices.Clip(o.content[offset.Value:][:size.Value])
}

// expose makes the call c return the address of memory, as a map does.
func expose(c *cl.Call, memory []byte) { c.Mapped, c.Result = memory, cl.Handle(cl.Address(memory)) }

// memoryOf gives the host memory that an argument points to, or nil for NULL.
func memoryOf(pointer *cl.Arg) []byte {
	if pointer.Block == nil {
		return nil
	}
	return pointer.Block.Bytes
}
