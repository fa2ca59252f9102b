package faults

import "clconform/internal/api/prototype"

// kernelOf gives the call that made the kernel of a launch.
func kernelOf(x *Injector, c prototype.EnqueueNDRangeKernel) prototype.CreateKernel {
	return prototype.Must[prototype.CreateKernel](x.Origin(c.Kernel))
}

func kernelName(x *Injector, c prototype.EnqueueNDRangeKernel) string {
	return text(kernelOf(x, c).KernelName)
}

// removeLastGroup shortens a launch that has a local size and more than one group along the first dimension.
func removeLastGroup(c prototype.EnqueueNDRangeKernel) {
	if isNull(c.LocalWorkSize) {
		return
	}
	global, local := edit[int](c.GlobalWorkSize), view[int](c.LocalWorkSize)
	if global[0] > local[0] {
		global[0] -= local[0]
	}
}
