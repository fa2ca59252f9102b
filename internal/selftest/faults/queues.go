package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// The faults in the order of commands affect only the queues that a case makes, not the default queue. They recognise
// such a queue because it comes from clCreateCommandQueueWithProperties, which needs OpenCL 2.0.
var withQueueProperties = []harness.Need{harness.OpenCL(200)}

var outOfOrderQueues = harness.Need{Feature: "out-of-order queues", Met: func(d *cl.Device) bool {
	return cl.QueueFlags(d.Int(cl.DeviceQueueProperties))&cl.QueueOutOfOrderExecModeEnable != 0
}}

// queueOf gives the call that made a command's queue, if a case made it.
func (x *Injector) queueOf(c *cl.Call) (prototype.CreateCommandQueueWithProperties, bool) {
	if !isCommand(x, c) || c.Func == "clEnqueueCommandBufferKHR" { // that has no parameter command_queue
		return prototype.CreateCommandQueueWithProperties{}, false
	}
	return prototype.As[prototype.CreateCommandQueueWithProperties](x.Origin(prototype.CommandOf(c).Queue))
}

// flagsAt is the index of the flags in the list {CL_QUEUE_PROPERTIES, flags, 0}.
const flagsAt = 1

func isOutOfOrder(c prototype.CreateCommandQueueWithProperties) bool {
	return view[cl.QueueFlags](c.Properties)[flagsAt]&cl.QueueOutOfOrderExecModeEnable != 0
}

func (x *Injector) call(f cl.Func, args ...cl.Arg) cl.Arg {
	c := &cl.Call{Func: f, Args: args}
	x.Do(c)
	return cl.Object(c.Result)
}

// runImmediately runs a command in a new queue with the same properties as like, and waits for it. It ignores
// the wait list.
func (x *Injector) runImmediately(like prototype.CreateCommandQueueWithProperties, c *cl.Call) {
	queue := x.call(like.Func, slices.Clone(like.Args)...)
	x.Do(prototype.WithoutEvents(&queue).Call(c.Func, prototype.OwnArguments(c)...))
	x.call("clFinish", queue)
	x.call("clReleaseCommandQueue", queue)
}

// replace makes the other call in place of c, and gives c its status and its event.
func (x *Injector) replace(c, other *cl.Call) {
	x.Do(other)
	c.Code, *prototype.CommandOf(c).Event = other.Code, *prototype.CommandOf(other).Event
}

// changingCommands changes each command in a case's own queue.
func changingCommands(change func(queue prototype.CreateCommandQueueWithProperties, c *cl.Call)) injection {
	return func(x *Injector, c *cl.Call) {
		if queue, inCaseQueue := x.queueOf(c); inCaseQueue {
			change(queue, c)
		}
		x.Do(c)
	}
}

// dropping lets each call of a function succeed without being made.
func dropping(f cl.Func) injection {
	return func(x *Injector, c *cl.Call) {
		if c.Func != f {
			x.Do(c)
		}
	}
}
