package faults

import (
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// swappingCallbackStatus registers the callbacks for one execution status under another.
func swappingCallbackStatus(meant, instead cl.Execution) injection {
	return before(func(_ *Injector, c prototype.SetEventCallback) {
		if *c.CommandExecCallbackType == cl.Int(meant) {
			*c.CommandExecCallbackType = cl.Int(instead)
		}
	})
}

// swappingTimes answers with one of a command's times when another is asked for.
func swappingTimes(asked, instead cl.Param) injection {
	return before(func(_ *Injector, c prototype.GetEventProfilingInfo) {
		if *c.ParamName == cl.Int(asked) {
			*c.ParamName = cl.Int(instead)
		}
	})
}

// events lists the injected faults in event queries, profiling times and callbacks. before changes a call's arguments,
// and after changes its results.
var events = []Fault{
	{
		Name: "commands/fill-is-reported-as-a-write",
		Inject: after(func(_ *Injector, c prototype.GetEventInfo) {
			answer := view[cl.CommandType](c.ParamValue)
			if *c.ParamName == cl.Int(cl.EventCommandType) && c.Code == cl.Success &&
				answer[0] == cl.CommandFillBuffer {
				answer[0] = cl.CommandWriteBuffer
			}
		}),
	},
	{
		Name: "commands/event-names-its-context-as-its-queue",
		Inject: before(func(_ *Injector, c prototype.GetEventInfo) {
			if *c.ParamName == cl.Int(cl.EventCommandQueue) {
				*c.ParamName = cl.Int(cl.EventContext)
			}
		}),
	},
	{
		Name:   "commands/submitted-after-the-start",
		Inject: swappingTimes(cl.ProfilingCommandSubmit, cl.ProfilingCommandEnd),
	},
	{
		Name:   "commands/callback-for-running-is-told-complete",
		Needs:  withQueueProperties,
		Inject: swappingCallbackStatus(cl.Running, cl.Complete),
	},
	{
		Name:   "commands/callback-for-complete-comes-on-submission",
		Needs:  withQueueProperties,
		Inject: swappingCallbackStatus(cl.Complete, cl.Submitted),
	},
	{
		Name: "commands/callback-is-set-twice",
		Inject: before(func(x *Injector, c prototype.SetEventCallback) {
			x.Do(prototype.Copy(c.Call, func(prototype.SetEventCallback) {}))
		}),
	},
	{
		Name: "commands/failed-user-event-completes",
		Inject: before(func(_ *Injector, c prototype.SetUserEventStatus) {
			if cl.Execution(c.ExecutionStatus.Value) < cl.Complete {
				*c.ExecutionStatus = cl.Int(cl.Complete)
			}
		}),
	},
	{
		Name:   "commands/foreign-event-has-another-code",
		Inject: changingCode("clEnqueueMarkerWithWaitList", cl.InvalidContext, cl.InvalidEvent),
	},
}
