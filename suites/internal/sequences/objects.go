package sequences

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/reference/memory"
	"clconform/suites/internal/tensors"
)

// This file creates the memory objects of a sequence, and the host memory that they and its commands use.

// object is a memory object, SVM or USM on the device. At most one of mem, svm and usm is set; system SVM has none.
type object struct {
	mem *cl.Mem
	svm *cl.SVM
	usm *cl.Reference

	pointer []byte    // the addresses of SVM or USM
	address cl.Handle // the start of pointer, or the device address of a buffer that has one
	used    []byte    // its host pointer, if it was created with CL_MEM_USE_HOST_PTR
}

var sourceFlags = map[memory.Source]cl.MemFlags{
	memory.Copied:    cl.MemCopyHostPtr,
	memory.Used:      cl.MemUseHostPtr,
	memory.Allocated: cl.MemAllocHostPtr | cl.MemCopyHostPtr,
}

// make creates an object and its parent, unless they exist already.
func (p *executor) make(id memory.ObjectID) {
	if id == 0 || p.objects[id] != nil {
		return
	}
	o, made := p.Object(id), new(object)
	p.make(o.Parent)
	if o.Kind.IsPointer() {
		p.objects[id] = p.newPointer(o)
		return
	}
	p.objects[id] = made
	var host []byte
	if o.Source != memory.Unset {
		host = p.hostMemory(p.Content(id), o.Placement, o.Unit(), o.Source == memory.Used)
	}
	access := cl.MemReadWrite
	if root, _ := p.Root(id); p.Object(root).Immutable {
		access = cl.MemImmutableEXT
	}
	made.mem = harness.Must(p.newMem(o, access|sourceFlags[o.Source], host))
	if o.Addressed {
		made.address = p.deviceAddress(made.mem)
	}
	if o.Source == memory.Used {
		made.used = host
	} else {
		p.reuse(host, o.Placement)
	}
}

func (p *executor) newMem(o memory.Object, flags cl.MemFlags, host []byte) (*cl.Mem, error) {
	switch {
	case o.Kind.IsImage():
		return p.newImage(o, flags, host)
	case o.Kind == memory.SubBuffer:
		return p.objects[o.Parent].mem.SubBuffer(flags, cl.BufferCreateTypeRegion, cl.Region(o.Offset, o.Bytes()))
	case o.Kind == memory.TensorView:
		return tensors.View(p.objects[o.Parent].mem, uint64(o.Offset), describeTensor(o.Bytes()))
	case o.Kind == memory.Tensor:
		list := tensors.PropertyList(describeTensor(o.Bytes()))
		return p.context.NewBufferWithProperties(list, flags, uint64(o.Bytes()), host)
	case o.Kind == memory.Pipe:
		return p.newPipe(o)
	case o.Addressed:
		list := cl.Data([]uint64{constants.MemDevicePrivateAddressEXT, 1, 0})
		return p.context.NewBufferWithProperties(list.Block, flags, uint64(o.Bytes()), host)
	case o.Maker == memory.WithProperties:
		return p.context.NewBufferWithProperties(cl.Data([]uint64{0}).Block, flags, uint64(o.Bytes()), host)
	}
	return p.context.NewBuffer(flags, o.Bytes(), host)
}

func (p *executor) newPipe(o memory.Object) (*cl.Mem, error) {
	const defaultFlags, packetSize = 0, 1
	call := &cl.Call{Func: "clCreatePipe", Args: []cl.Arg{
		cl.Object(p.context.Handle), cl.Int(defaultFlags), cl.Int(packetSize), cl.Int(o.Bytes()), null, errcodeRet,
	}}
	if err := p.context.Do(call); err != nil {
		return nil, err
	}
	return p.context.Adopt("clReleaseMemObject", call.Result).Mem(), nil
}

func (p *executor) newImage(o memory.Object, flags cl.MemFlags, host []byte) (*cl.Mem, error) {
	format := imageFormats[o.Format]
	desc := &cl.ImageDesc{Kind: imageKinds[o.Kind], Width: o.Size[0], RowPitch: o.RowPitch}
	switch o.Kind {
	case memory.Image1DArray:
		desc.ArraySize = o.Size[1]
	case memory.Image2D:
		desc.Height = o.Size[1]
	case memory.Image2DArray:
		desc.Height, desc.ArraySize = o.Size[1], o.Size[2]
	case memory.Image3D:
		desc.Height, desc.Depth = o.Size[1], o.Size[2]
	}
	if o.Parent != 0 {
		desc.Buffer = p.objects[o.Parent].mem
	}
	switch o.Maker {
	case memory.WithProperties:
		return p.context.NewImageWithProperties(flags, &format, desc, host)
	case memory.Legacy:
		return p.context.NewLegacyImage(flags, &format, desc, host)
	}
	return p.context.NewImage(flags, &format, desc, host)
}

// page is the alignment of host memory that has no other placement.
const page = 4096

// hostMemory returns a copy of content with the given placement: aligned, unaligned, or just before an inaccessible
// page (Fenced and ReadOnly). Memory that the driver writes to has guard bytes around it, which show a stray write.
func (p *executor) hostMemory(content []byte, where memory.Placement, unit int, written bool) []byte {
	if where == memory.Fenced || where == memory.ReadOnly {
		return harness.Must(p.context.FencedMemory(content, where == memory.Fenced))
	}
	misalignment := 0
	if where == memory.Unaligned {
		misalignment = unit
	}
	var host []byte
	if written {
		host = p.context.HostMemory(len(content), misalignment)
	} else {
		host = cl.Aligned(misalignment+len(content), page)[misalignment:]
	}
	copy(host, content)
	return host
}

// reuse overwrites host memory that the driver must no longer read.
func (p *executor) reuse(host []byte, where memory.Placement) {
	if len(host) > 0 && where != memory.ReadOnly {
		p.context.HostCopy(host, make([]byte, len(host)))
	}
}

// release releases an object. It first creates the objects that derive from it, since that is not possible afterwards.
func (p *executor) release(id memory.ObjectID) error {
	for i, o := range p.Objects {
		if o.Parent == id {
			p.make(memory.ObjectID(i + 1))
		}
	}
	if usm := p.objects[id].usm; usm != nil {
		return usm.Release()
	}
	return p.objects[id].mem.Release()
}
