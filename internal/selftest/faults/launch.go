package faults

// made is the call that made the kernel of a launch.
func (c clEnqueueNDRangeKernel) made(x *Injector) clCreateKernel {
	return mustBe[clCreateKernel](x.Origin(c.Kernel))
}

func (c clEnqueueNDRangeKernel) kernelName(x *Injector) string { return text(c.made(x).KernelName) }

// dropLastGroup shortens a launch that has a local size and more than one group along the first dimension.
func (c clEnqueueNDRangeKernel) dropLastGroup() {
	if isNull(c.LocalWorkSize) {
		return
	}
	global, local := edit[int](c.GlobalWorkSize), view[int](c.LocalWorkSize)
	if global[0] > local[0] {
		global[0] -= local[0]
	}
}
