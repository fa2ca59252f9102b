package faults

import (
	"bytes"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults keep memory that a driver must give back.

// leakingRefusedContexts keeps a few hundred bytes of each context whose properties are refused.
func leakingRefusedContexts() injection {
	var lost [][]byte
	return after(func(x *Injector, c prototype.CreateContext) {
		if c.Code == cl.InvalidProperty {
			lost = append(lost, bytes.Repeat([]byte{1}, 328))
			x.sleep(0) // the leak changes no call, and this shows the fault to the tests of this package
		}
	})
}

// keepingUsedQueues never deletes a queue that has had a command.
func keepingUsedQueues() injection {
	var latest *cl.Call // the call that created the queue of the latest command
	return func(x *Injector, c *cl.Call) {
		if c.Arg("event_wait_list") != nil && c.Arg("command_queue") != nil {
			latest = x.Origin(c.Arg("command_queue"))
		}
		if c.Func != "clReleaseCommandQueue" || x.Origin(c.Arg("command_queue")) != latest {
			x.Do(c)
		}
	}
}

var leaks = []Fault{
	{Name: "commands/refused-context-leaks", Inject: leakingRefusedContexts()},
	{Name: "commands/used-queue-is-never-deleted", Inject: keepingUsedQueues()},
	{
		Name:  "commands/image-over-a-buffer-keeps-its-context",
		Needs: []harness.Need{harness.Images(), harness.OpenCL(300)},
		Inject: after(func(x *Injector, c prototype.CreateImage) {
			if c.Result != 0 && cl.MemKind(view[int](c.ImageDesc)[descKind]) == cl.MemObjectImage1DBuffer {
				x.call("clRetainContext", *c.Context)
			}
		}),
	},
}
