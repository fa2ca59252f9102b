package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// These injected faults are in queries: an answer disagrees with another, or asking changes the object.

var withSPIRVQueries = withExtension("cl_khr_spirv_queries")

// movingOnQuery imitates a buffer that lies inside a larger allocation, and forgets where once CL_MEM_OFFSET is asked.
func movingOnQuery() injection {
	var moved []*cl.Call // the calls that created those buffers
	return func(x *Injector, call *cl.Call) {
		x.Do(call)
		if isQuery(call, "clGetMemObjectInfo", cl.MemOffset) {
			if made, ok := prototype.As[prototype.CreateBuffer](x.Origin(call.Arg("memobj"))); ok {
				moved = append(moved, made.Call)
			}
		}
		c, ok := prototype.As[prototype.EnqueueReadBuffer](call)
		if ok && c.Blocks() && slices.Contains(moved, x.Origin(c.Buffer)) {
			clear(view[byte](c.Ptr))
		}
	}
}

// takingSVMForUSM answers for a pointer that is no USM with the size of the latest SVM allocation, until it is freed.
func takingSVMForUSM() injection {
	var latest prototype.SVMAlloc
	return func(x *Injector, call *cl.Call) {
		x.Do(call)
		if c, ok := prototype.As[prototype.SVMAlloc](call); ok {
			latest = c
		}
		if call.Func == "clSVMFree" {
			latest = prototype.SVMAlloc{}
		}
		asksForSize := isQuery(call, "clGetMemAllocInfoINTEL", constants.MemAllocSizeIntel)
		if latest.Call != nil && asksForSize && call.Arg("ptr").Kind == cl.PointerArg {
			prototype.Answer(call, cl.Bytes([]uint64{latest.Size.Value}))
		}
	}
}

var answerFaults = []Fault{
	{Name: "api/svm-is-taken-for-usm", Needs: slices.Concat(withUSM, withCoarseSVM), Inject: takingSVMForUSM()},
	{Name: "api/buffer-moves-when-its-offset-is-asked", Inject: movingOnQuery()},
	{
		Name: "api/no-spirv-extension-is-listed", Needs: withSPIRVQueries,
		Inject: func(x *Injector, c *cl.Call) {
			if isQuery(c, "clGetDeviceInfo", cl.DeviceSPIRVExtensions) {
				prototype.Answer(c, nil)
				return
			}
			x.Do(c)
		},
	},
	{
		Name: "api/spirv-capability-of-double-is-not-listed", Needs: append(withSPIRVQueries, harness.Doubles()),
		Inject: answering("clGetDeviceInfo", cl.DeviceSPIRVCapabilities, func(answer []byte) {
			const kernelCapability, float64Capability = 6, 10
			if i := slices.Index(cl.View[uint32](answer), float64Capability); i >= 0 {
				cl.View[uint32](answer)[i] = kernelCapability
			}
		}),
	},
}
