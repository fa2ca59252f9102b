package faults

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// overtaking runs a command at once if it follows one of another function, and leaves a marker in its place.
func overtaking(first, second cl.Func) injection {
	var previous cl.Func
	return func(x *Injector, c *cl.Call) {
		queue, own := x.queueOf(c)
		overtakes := own && c.Func == second && previous == first
		if own {
			previous = c.Func
		}
		if !overtakes {
			x.Do(c)
			return
		}
		x.runImmediately(queue, c)
		x.replace(c, prototype.CommandOf(c).Call("clEnqueueMarkerWithWaitList"))
	}
}

// holdingBack delays a command of f that has no event, for as long as the host calls only the function during.
// The command then sees the effect of those later calls.
func holdingBack(f, during cl.Func) injection {
	var held *cl.Call
	return func(x *Injector, c *cl.Call) {
		if held != nil && c.Func != during {
			x.Do(held)
			held = nil
		}
		if _, own := x.queueOf(c); own && c.Func == f && prototype.CommandOf(c).Event.Kind != cl.EventArg {
			held = c
			return
		}
		x.Do(c)
	}
}

// ignoringWaits empties the wait list of each command of a function.
func ignoringWaits(f cl.Func) injection {
	return changingCommands(func(_ prototype.CreateCommandQueueWithProperties, c *cl.Call) {
		if c.Func == f {
			command := prototype.CommandOf(c)
			*command.NumEventsInWaitList, *command.EventWaitList = cl.Int(0), cl.Pointer(nil)
		}
	})
}

// delayingAll delays every command for as long as the specification allows, with a user event for each. When the host
// needs a result, it sets these events in the given order.
func delayingAll(order func([]cl.Arg)) injection {
	var gates []cl.Arg
	return func(x *Injector, c *cl.Call) {
		queue, own := x.queueOf(c)
		switch {
		case needsResults(c):
			order(gates)
			for _, gate := range gates {
				x.call("clSetUserEventStatus", gate, cl.Int(cl.Complete))
				x.call("clReleaseEvent", gate)
			}
			gates = nil
		case own && !strings.HasSuffix(string(c.Func), "WithWaitList"): // a list would change what these wait for
			gate := x.call("clCreateUserEvent", *queue.Context, *queue.ErrcodeRet)
			gates = append(gates, gate)
			addToWaitList(prototype.CommandOf(c), gate)
		}
		x.Do(c)
	}
}

// needsResults is also true for a release, which is not allowed while a user event is unset.
func needsResults(c *cl.Call) bool {
	releases := strings.HasPrefix(string(c.Func), "clRelease") && c.Func != "clReleaseEvent"
	return releases || c.Blocks() || slices.Contains([]cl.Func{"clFinish", "clWaitForEvents", "await_callback"}, c.Func)
}

func addToWaitList(m prototype.Command, event cl.Arg) {
	list := []cl.Link{{Handle: cl.Handle(event.Value)}}
	if !isNull(m.EventWaitList) {
		list = append(list, m.EventWaitList.Block.Links...)
	}
	*m.NumEventsInWaitList, *m.EventWaitList = cl.Int(len(list)), cl.Pointer(cl.Pointers(list...))
}

var ordering = needing([]Fault{
	{Name: "commands/kernel-overtakes-a-fill", Inject: overtaking("clEnqueueFillBuffer", "clEnqueueNDRangeKernel")},
	{Name: "commands/write-overtakes-a-read", Inject: overtaking("clEnqueueReadBuffer", "clEnqueueWriteBuffer")},
	{
		Name:   "commands/copy-overtakes-an-image-write",
		Needs:  withImages,
		Inject: overtaking("clEnqueueWriteImage", "clEnqueueCopyImageToBuffer"),
	},
	{Name: "commands/rect-read-ignores-its-wait-list", Inject: ignoringWaits("clEnqueueReadBufferRect")},
	{Name: "commands/marker-ignores-its-wait-list", Inject: ignoringWaits("clEnqueueMarkerWithWaitList")},
	{Name: "commands/barrier-ignores-its-wait-list", Inject: ignoringWaits("clEnqueueBarrierWithWaitList")},
	{
		Name: "commands/wait-list-ends-after-four-events",
		Inject: changingCommands(func(_ prototype.CreateCommandQueueWithProperties, c *cl.Call) {
			count := prototype.CommandOf(c).NumEventsInWaitList
			count.Value = min(count.Value, 4)
		}),
	},
	{
		Name: "commands/out-of-order-barrier-is-a-marker", Needs: []harness.Need{unordered},
		Inject: changingCommands(func(queue prototype.CreateCommandQueueWithProperties, c *cl.Call) {
			if isOutOfOrder(queue) && c.Func == "clEnqueueBarrierWithWaitList" {
				c.Func = "clEnqueueMarkerWithWaitList"
			}
		}),
	},
	{
		Name: "commands/every-queue-is-out-of-order", Needs: []harness.Need{unordered},
		Inject: before(func(_ *Injector, c prototype.CreateCommandQueueWithProperties) {
			edit[cl.QueueFlags](c.Properties)[flagsAt] |= cl.QueueOutOfOrderExecModeEnable
		}),
	},
	{
		Name: "commands/blocking-read-does-not-block",
		Inject: changingCommands(func(_ prototype.CreateCommandQueueWithProperties, c *cl.Call) {
			if c.Func == "clEnqueueReadBuffer" {
				c.Arg("blocking_read").Value = 0
			}
		}),
	},
	{
		Name: "commands/blocking-rect-write-does-not-block",
		Inject: changingCommands(func(_ prototype.CreateCommandQueueWithProperties, c *cl.Call) {
			if c.Func == "clEnqueueWriteBufferRect" {
				c.Arg("blocking_write").Value = 0
			}
		}),
	},
	{Name: "commands/wait-does-not-wait", Inject: dropping("clWaitForEvents")},
	{Name: "commands/kernel-takes-later-arguments", Inject: holdingBack("clEnqueueNDRangeKernel", "clSetKernelArg")},
	{Name: "commands/fill-reads-its-pattern-late", Inject: holdingBack("clEnqueueFillBuffer", "memcpy")},

	{Name: "commands/commands-start-as-late-as-they-may", Legal: true, Inject: delayingAll(func([]cl.Arg) {})},
	{Name: "commands/free-commands-run-backwards", Legal: true, Inject: delayingAll(slices.Reverse)},
}, ownQueues...)
