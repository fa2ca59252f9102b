package faults

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults break the order of commands. They affect only the queues that a case creates itself.

// overtaking runs a command of the function second at once, if it directly follows one of the function first. It leaves
// a marker in the queue in its place.
func overtaking(first, second cl.Func) injection {
	var previous cl.Func
	return func(x *Injector, c *cl.Call) {
		queue, inCaseQueue := x.queueOf(c)
		overtakes := inCaseQueue && c.Func == second && previous == first
		if inCaseQueue {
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
		_, inCaseQueue := x.queueOf(c)
		if inCaseQueue && c.Func == f && prototype.CommandOf(c).Event.Kind != cl.EventArg {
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
	var userEvents []cl.Arg
	return func(x *Injector, c *cl.Call) {
		queue, inCaseQueue := x.queueOf(c)
		switch {
		case needsResults(c):
			order(userEvents)
			for _, userEvent := range userEvents {
				x.call("clSetUserEventStatus", userEvent, cl.Int(cl.Complete))
				x.call("clReleaseEvent", userEvent)
			}
			userEvents = nil
		case inCaseQueue && !strings.HasSuffix(string(c.Func), "WithWaitList"):
			// Markers and barriers are left alone, because a wait list would change what they wait for.
			userEvent := x.call("clCreateUserEvent", *queue.Context, *queue.ErrcodeRet)
			if userEvent.Value != 0 { // a driver may refuse it once the host has released the context
				userEvents = append(userEvents, userEvent)
				addToWaitList(prototype.CommandOf(c), userEvent)
			}
		}
		x.Do(c)
	}
}

// needsResults is also true for a release, which is not allowed while a user event is unset. "await_callback" is the
// host's wait for a callback; see [cl.Callback.Await].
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
		Name: "commands/out-of-order-barrier-is-a-marker", Needs: []harness.Need{outOfOrderQueues},
		Inject: changingCommands(func(queue prototype.CreateCommandQueueWithProperties, c *cl.Call) {
			if isOutOfOrder(queue) && c.Func == "clEnqueueBarrierWithWaitList" {
				c.Func = "clEnqueueMarkerWithWaitList"
			}
		}),
	},
	{
		Name: "commands/every-queue-is-out-of-order", Needs: []harness.Need{outOfOrderQueues},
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
}, withQueueProperties...)
