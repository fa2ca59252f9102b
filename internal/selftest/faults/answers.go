package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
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

// repeatingTheFirst makes all the entries of a list the same.
func repeatingTheFirst(list []byte) {
	pointers := cl.View[uint64](list)
	for i := range pointers {
		pointers[i] = pointers[0]
	}
}

var answerFaults = []Fault{
	{Name: "api/buffer-moves-when-its-offset-is-asked", Inject: movingOnQuery()},
	{
		Name: "api/only-one-spirv-extension-is-listed", Needs: withSPIRVQueries,
		Inject: answering("clGetDeviceInfo", cl.DeviceSPIRVExtensions, repeatingTheFirst),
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
