package sequences

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// This file has the calls for memory that is known by its address: shared virtual memory (SVM), Intel's unified shared
// memory (USM), and buffers with a device address.

// newPointer allocates SVM or USM.
func (p *executor) newPointer(o memory.Object) *object {
	switch o.Kind {
	case memory.SVM, memory.FineSVM:
		flags := cl.MemReadWrite
		if o.Kind == memory.FineSVM {
			flags |= cl.MemSVMFineGrainBuffer
		}
		svm := harness.Must(p.context.NewSVMWithFlags(flags, o.Bytes()))
		return &object{svm: svm, pointer: svm.Bytes, address: svm.Handle}
	case memory.SystemSVM:
		// This memory ends at a page's end. So the padding aligns its start for every pattern of a fill.
		padded := harness.Must(p.context.FencedMemory(make([]byte, roundUp(o.Bytes(), widePattern)), true))
		return &object{pointer: padded[:o.Bytes()], address: cl.Handle(cl.Address(padded))}
	}
	return p.newUSM(o)
}

var usmAllocators = map[memory.Kind]cl.Func{
	memory.HostUSM:   "clHostMemAllocINTEL",
	memory.DeviceUSM: "clDeviceMemAllocINTEL",
	memory.SharedUSM: "clSharedMemAllocINTEL",
}

func (p *executor) newUSM(o memory.Object) *object {
	context := cl.Object(p.context.Handle)
	args := []cl.Arg{context}
	if o.Kind != memory.HostUSM {
		args = append(args, cl.Object(p.context.Device.Handle))
	}
	const defaultAlignment = 0
	args = append(args, null, cl.Int(o.Bytes()), cl.Int(defaultAlignment), errcodeRet)
	call := &cl.Call{Func: usmAllocators[o.Kind], Args: args}
	harness.Do(p.context.Do(call.Exposes(o.Bytes())))
	// Every command that uses the memory has ended before it is freed, so the call need not block.
	free := func() error { return p.call("clMemFreeINTEL", context, cl.Object(call.Result)) }
	return &object{usm: p.context.AtScopeEnd(free), pointer: call.Mapped, address: call.Result}
}

// bytesAt gives the part of SVM or USM that a step covers.
func (p *executor) bytesAt(step memory.Step, place memory.Place) []byte {
	return p.objects[place.Object].pointer[place.Origin[0]:][:step.Extent[0]]
}

// copyPointers copies to or from SVM or USM. One side may be the host's own memory.
func (p *executor) copyPointers(step memory.Step, to, from []byte) error {
	if !p.Object(max(step.From.Object, step.To.Object)).Kind.IsUSM() {
		return p.context.CopySVM(to, from)
	}
	blocking := cl.Int(0)
	if step.Blocking {
		blocking = cl.Int(1)
	}
	return p.context.Enqueue("clEnqueueMemcpyINTEL", blocking, cl.Data(to), cl.Data(from), cl.Int(len(from)))
}

func (p *executor) fillPointer(step memory.Step, pattern []byte) error {
	to := p.bytesAt(step, step.To)
	if !p.Object(step.To.Object).Kind.IsUSM() {
		return p.context.FillSVM(to, pattern)
	}
	return p.context.Enqueue("clEnqueueMemFillINTEL",
		cl.Data(to), cl.Data(pattern), cl.Int(len(pattern)), cl.Int(len(to)))
}

func (p *executor) migrateUSM(o *object, flags cl.MigrationFlags) error {
	return p.context.Enqueue("clEnqueueMigrateMemINTEL", cl.Data(o.pointer), cl.Int(len(o.pointer)), cl.Int(flags))
}

// accessOnHost reads or writes SVM or USM through its pointer.
func (p *executor) accessOnHost(step memory.Step, result memory.Result) {
	if step.Op == memory.HostWrite {
		p.context.HostCopy(p.bytesAt(step, step.To), result.Give)
		return
	}
	seen := make([]byte, step.Extent[0])
	p.context.HostCopy(seen, p.bytesAt(step, step.From))
	p.compare(wrongRead, step, seen)
}

func (p *executor) deviceAddress(buffer *cl.Mem) cl.Handle {
	address := harness.Must(p.ask(query{"clGetMemObjectInfo", cl.MemDeviceAddressEXT, 8}, buffer.Handle))
	return cl.Handle(cl.Uint(address))
}

// setMemory sets a kernel's argument to an object, with the function for its kind.
func (p *executor) setMemory(kernel *cl.Kernel, index int, id memory.ObjectID) error {
	var f cl.Func
	switch o := p.Object(id); {
	case o.Kind.IsSVM():
		f = "clSetKernelArgSVMPointer"
	case o.Kind.IsUSM():
		f = "clSetKernelArgMemPointerINTEL"
	case o.Addressed:
		f = "clSetKernelArgDevicePointerEXT"
	default:
		return kernel.SetArg(index, p.objects[id].mem)
	}
	return p.call(f, cl.Object(kernel.Handle), cl.Int(index), cl.Object(p.objects[id].address))
}

// launchIndirect launches a kernel that gets the addresses of its objects as integers. Each launch has a kernel object
// of its own, so that no list of addresses outlasts the memory that it names.
func (p *executor) launchIndirect(step memory.Step) error {
	kernel := harness.Must(p.programOf(p.context, indirectSource, "").Kernel("move_indirect"))
	var declared []cl.Link
	for _, argument := range bufferArguments(step) {
		address := cl.Link{Handle: p.objects[argument.place.Object].address}
		value := cl.Pointer(cl.Pointers(address))
		harness.Do(p.call("clSetKernelArg", cl.Object(kernel.Handle), cl.Int(argument.index), cl.Int(8), value))
		harness.Do(kernel.SetArg(argument.index+1, cl.Value(int32(argument.place.Origin[0]))))
		if p.Object(argument.place.Object).Kind != memory.SystemSVM { // a kernel may use that by default
			declared = append(declared, address)
		}
	}
	name := cl.KernelExecInfoDevicePtrsEXT
	switch kind := p.Object(step.To.Object).Kind; {
	case kind.IsSVM():
		name = cl.KernelExecInfoSVMPtrs
	case kind.IsUSM():
		name = cl.KernelExecInfoUsmPtrsIntel
	}
	if len(declared) > 0 {
		list := cl.Pointer(cl.Pointers(declared...))
		harness.Do(p.call("clSetKernelExecInfo", cl.Object(kernel.Handle), cl.Int(name), cl.Int(8*len(declared)), list))
	}
	return kernel.Launch(rangeOf(step), cl.Value(uint32(step.Key())))
}
