package cl

import "fmt"

// Kernel is a cl_kernel.
type Kernel struct{ *object }

// Kernel is clCreateKernel.
func (p *Program) Kernel(name string) (*Kernel, error) {
	o, err := p.context.create("clReleaseKernel",
		&Call{Func: "clCreateKernel", Args: []Arg{Object(p.Handle), Pointer(Text(name))}})
	if err != nil {
		return nil, err
	}
	return &Kernel{o}, nil
}

// KernelArg is a *Mem, a *Sampler, an *SVM, a [Local] or a [Value].
type KernelArg interface {
	kernelArg() (size int, value Arg)
}

func (o *object) kernelArg() (int, Arg) { return 8, Pointer(Pointers(Link{Handle: o.Handle})) }

// Local is a kernel argument of that many bytes of local memory.
type Local int

func (l Local) kernelArg() (int, Arg) { return int(l), null }

type value []byte

func (v value) kernelArg() (int, Arg) { return len(v), Data(v) }

// Value is a scalar or vector kernel argument. Note that Go's int is OpenCL's long.
func Value[T Number](components ...T) KernelArg { return value(Bytes(components)) }

// SetArg is clSetKernelArg, or clSetKernelArgSVMPointer.
func (k *Kernel) SetArg(index int, arg KernelArg) error {
	if svm, ok := arg.(*SVM); ok {
		return k.context.call("clSetKernelArgSVMPointer", Object(k.Handle), Int(index), Object(svm.Handle))
	}
	size, value := arg.kernelArg()
	return k.context.call("clSetKernelArg", Object(k.Handle), Int(index), Int(size), value)
}

// Range is an NDRange of as many dimensions as Global has. Local and Offset may be nil.
type Range struct{ Global, Local, Offset []int }

// Launch sets the first len(args) arguments and queues the kernel.
func (k *Kernel) Launch(r Range, args ...KernelArg) error {
	if r.Local != nil && len(r.Local) != len(r.Global) || r.Offset != nil && len(r.Offset) != len(r.Global) {
		return fmt.Errorf("the parts of the range %v differ in their dimensions", r)
	}
	for i, arg := range args {
		if err := k.SetArg(i, arg); err != nil {
			return err
		}
	}
	return k.context.Enqueue("clEnqueueNDRangeKernel",
		Object(k.Handle), Int(len(r.Global)), Data(r.Offset), Data(r.Global), Data(r.Local))
}

// WorkGroupInfo is clGetKernelWorkGroupInfo, for a parameter whose answer is one number.
func (k *Kernel) WorkGroupInfo(p Param) (int, error) {
	answer := make([]int, 1)
	err := k.context.call("clGetKernelWorkGroupInfo",
		Object(k.Handle), Object(k.context.Device.Handle), Int(p), Int(8), Data(answer), null)
	if err == nil && p == KernelWorkGroupSize && answer[0] < 1 {
		err = &Breach{
			Func: "clGetKernelWorkGroupInfo", Cause: "CL_KERNEL_WORK_GROUP_SIZE is below the specification's minimum",
			Seen: fmt.Sprint(answer[0]), Acceptable: "at least 1",
		}
	}
	return answer[0], err
}

// Arguments is CL_KERNEL_NUM_ARGS.
func (k *Kernel) Arguments() (int, error) {
	answer := make([]uint32, 1)
	err := k.context.call("clGetKernelInfo", Object(k.Handle), Int(KernelNumArgs), Int(4), Data(answer), null)
	return int(answer[0]), err
}

// RequiredGroup is CL_KERNEL_COMPILE_WORK_GROUP_SIZE: three sizes, which are 0 unless the kernel requires them.
func (k *Kernel) RequiredGroup() ([]int, error) {
	answer := make([]int, 3)
	return answer, k.context.call("clGetKernelWorkGroupInfo", Object(k.Handle), Object(k.context.Device.Handle),
		Int(KernelCompileWorkGroupSize), Int(8*len(answer)), Data(answer), null)
}

// Fits tells whether the device and the kernel allow work-groups of that local size.
func (k *Kernel) Fits(local ...int) (bool, error) {
	maxSizes, items := k.context.Device.Sizes(DeviceMaxWorkItemSizes), 1
	for i, n := range local {
		if i >= len(maxSizes) || n < 1 || n > maxSizes[i] {
			return false, nil
		}
		items *= n
	}
	limit, err := k.WorkGroupInfo(KernelWorkGroupSize)
	return items <= limit, err
}

// LongestGroup gives the largest local size, up to want, for a work-group that extends in only one dimension.
func (k *Kernel) LongestGroup(dimension, want int) (int, error) {
	if maxSizes := k.context.Device.Sizes(DeviceMaxWorkItemSizes); dimension < len(maxSizes) {
		want = min(want, maxSizes[dimension])
	}
	limit, err := k.WorkGroupInfo(KernelWorkGroupSize)
	return max(min(want, limit), 1), err
}

// SubGroupInfo is clGetKernelSubGroupInfo, or its KHR form before OpenCL 2.1. It fills answer.
func (k *Kernel) SubGroupInfo(p Param, input, answer []int) error {
	d := k.context.Device
	call := &Call{Func: "clGetKernelSubGroupInfo", Args: []Arg{
		Object(k.Handle),
		Object(d.Handle),
		Int(p),
		Int(8 * len(input)),
		Data(input),
		Int(8 * len(answer)),
		Data(answer),
		null,
	}}
	return k.context.Do(d.orKHR(call))
}
