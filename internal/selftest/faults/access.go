package faults

import (
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults are in how a driver finds the memory and the code that a kernel needs.

var notInlined = regexp.MustCompile(`noinline\)\) \w+ (\w+)`)

// callsAFunction tells whether a kernel calls a function that is not inlined.
func callsAFunction(x *Injector, kernel prototype.CreateKernel) bool {
	program, ok := prototype.As[prototype.CreateProgramWithSource](x.Origin(kernel.Program))
	if !ok {
		return false
	}
	source := text(firstPointer(program.Strings))
	_, body, _ := strings.Cut(source, "void "+text(kernel.KernelName)+"(")
	body, _, _ = strings.Cut(body, "\n}")
	function := notInlined.FindStringSubmatch(source)
	return function != nil && strings.Contains(body, function[1]+"(")
}

// overlookingFunctions imitates a driver that looks for indirect accesses only in a kernel's own code. The allocations
// are then not on the device when a called function stores to them.
func overlookingFunctions() injection {
	var overlooked *cl.Call // the call that created the latest such kernel
	return func(x *Injector, call *cl.Call) {
		info, ok := prototype.As[prototype.SetKernelExecInfo](call)
		if ok && *info.ParamName == cl.Int(cl.KernelExecInfoIndirectDeviceAccessIntel) {
			kernel, ok := prototype.As[prototype.CreateKernel](x.Origin(info.Kernel))
			if ok && callsAFunction(x, kernel) {
				overlooked = kernel.Call
			}
		}
		c, ok := prototype.As[prototype.EnqueueNDRangeKernel](call)
		if ok && overlooked != nil && x.Origin(c.Kernel) == overlooked {
			x.replace(call, prototype.CommandOf(call).Call("clEnqueueMarkerWithWaitList"))
			return
		}
		x.Do(call)
	}
}

// repeatingTheFirstBinary links the first input in place of the others, if they all come from binaries.
func repeatingTheFirstBinary(x *Injector, c prototype.LinkProgram) {
	if isNull(c.InputPrograms) {
		return
	}
	inputs := c.InputPrograms.Block.Links
	hasOtherOrigin := slices.ContainsFunc(inputs, func(input cl.Link) bool {
		origin := x.origins[input.Handle]
		return origin == nil || origin.Func != "clCreateProgramWithBinary"
	})
	if len(inputs) > 1 && !hasOtherOrigin {
		*c.InputPrograms = cl.Pointer(cl.Pointers(slices.Repeat(inputs[:1], len(inputs))...))
	}
}

var accessFaults = []Fault{
	{Name: "api/indirect-store-in-a-function-is-lost", Needs: withUSM, Inject: overlookingFunctions()},
	{Name: "commands/linker-repeats-the-first-binary", BreaksBuild: true, Inject: before(repeatingTheFirstBinary)},
}
