package faults

import (
	"regexp"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults are in what a driver must keep or set up for a launch.

// forgettingLocalSizes shrinks a kernel's local arguments to one word when an argument is set after a launch.
func forgettingLocalSizes() injection {
	var locals []prototype.SetKernelArg // of the latest kernel that has any
	launched := false
	isLatest := func(x *Injector, kernel *cl.Arg) bool {
		return locals != nil && *locals[0].Kernel == *kernel && x.Origin(kernel) != nil
	}
	return func(x *Injector, call *cl.Call) {
		if call.Func == "clReleaseKernel" && isLatest(x, call.Arg("kernel")) {
			locals, launched = nil, false
		}
		if c, ok := prototype.As[prototype.EnqueueNDRangeKernel](call); ok && isLatest(x, c.Kernel) {
			launched = true
		}
		c, ok := prototype.As[prototype.SetKernelArg](call)
		if ok && launched && isLatest(x, c.Kernel) {
			for _, local := range locals {
				x.call(local.Func, *local.Kernel, *local.ArgIndex, cl.Int(4), *local.ArgValue)
			}
			locals, launched = nil, false
		}
		if ok && isNull(c.ArgValue) && c.ArgSize.Value > 8 {
			if !isLatest(x, c.Kernel) {
				locals, launched = nil, false
			}
			locals = append(locals, c)
		}
		x.Do(call)
	}
}

// keepingOldContent gives a new buffer the content of the buffer that was released just before, if their sizes match.
func keepingOldContent() injection {
	var released prototype.CreateBuffer
	const copied = cl.MemReadWrite | cl.MemCopyHostPtr
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[prototype.ReleaseMemObject](call); ok {
			released, _ = prototype.As[prototype.CreateBuffer](x.Origin(c.Memobj))
		}
		if call.Func == "clReleaseKernel" {
			released = prototype.CreateBuffer{} // the old content lasts only while the same kernel runs
		}
		c, ok := prototype.As[prototype.CreateBuffer](call)
		if ok && released.Call != nil && *c.Flags == cl.Int(copied) && *released.Flags == *c.Flags &&
			*released.Size == *c.Size {
			*c.HostPtr = cl.Data(slices.Clone(view[byte](released.HostPtr)))
		}
		x.Do(call)
	}
}

var printfInAFunction = regexp.MustCompile(`(noinline\)\)[^{]*\{[^}]*)printf\(`)

// losingAHeldLaunch turns one launch with a wait list into a marker, among the calls of several threads.
func losingAHeldLaunch(x *Injector, c *cl.Call) {
	held := -1
	if c.Threads != nil {
		held = slices.IndexFunc(c.Threads[0], func(c *cl.Call) bool {
			return isKernelLaunch(c) && c.Arg("num_events_in_wait_list").Value > 0
		})
	}
	if held < 0 {
		x.Do(c)
		return
	}
	threads := slices.Clone(c.Threads)
	threads[0] = slices.Clone(threads[0])
	threads[0][held] = prototype.CommandOf(threads[0][held]).Call("clEnqueueMarkerWithWaitList")
	x.Do(&cl.Call{Func: c.Func, Args: c.Args, Threads: threads})
}

var launchStates = []Fault{
	{Name: "api/threads-lose-a-held-launch", Inject: losingAHeldLaunch},
	{
		Name: "api/kernel-name-is-too-long-for-a-file",
		Inject: func(x *Injector, call *cl.Call) {
			const longestFileName = 255
			if c, ok := prototype.As[prototype.EnqueueNDRangeKernel](call); ok {
				made, ok := prototype.As[prototype.CreateKernel](x.Origin(c.Kernel))
				if ok && len(text(made.KernelName)) > longestFileName {
					call.Code = cl.OutOfHostMemory
					return
				}
			}
			x.Do(call)
		},
	},
	{Name: "api/local-size-is-lost-when-another-argument-is-set", Inject: forgettingLocalSizes()},
	{Name: "api/new-buffer-has-the-content-of-a-released-one", Inject: keepingOldContent()},
	{
		Name: "api/long-list-of-svm-pointers-is-refused", Needs: withCoarseSVM,
		Inject: refusing(cl.OutOfHostMemory, func(c prototype.SetKernelExecInfo) bool {
			const mostPointers = 8
			return *c.ParamName == cl.Int(cl.KernelExecInfoSVMPtrs) && c.ParamValueSize.Value > 8*mostPointers
		}),
	},
	{
		Name: "api/printf-in-a-function-prints-nothing", Needs: []harness.Need{harness.Compiler()},
		Inject: rewrite(func(source string) string {
			return printfInAFunction.ReplaceAllString(source, "${1}(void)(")
		}),
	},
}
