package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

var eventFunctions = slices.Concat(
	section(harness.API("Event Objects"), append(
		counting("clRetainEvent", "clReleaseEvent", fixture.commandEvent),
		function{
			name: "clCreateUserEvent",
			undo: func(s fixture, r result) { harness.Do(r.object.Event().Set(cl.Complete)) },
		},
		function{
			name:   "clSetUserEventStatus",
			valid:  on("event", func(s fixture) cl.Arg { return s.create("clCreateUserEvent", nil) }),
			errors: []badCall{bad("submitted", withInt("execution_status", cl.Submitted), cl.InvalidValue)},
		},
		function{
			name: "clWaitForEvents", valid: oneEvent,
			errors: append(nulls("event_list"), bad(failedEventName, func(s fixture) args {
				return args{"event_list": handles(s.failedEvent())}
			}, cl.ExecStatusErrorForEventsInWaitList).undetected()),
		},
		function{name: "clGetEventInfo", valid: asking(cl.EventContext, on("event", fixture.commandEvent))},
		function{
			name: "clSetEventCallback",
			valid: func(s fixture) args {
				event := s.commandEvent()
				return notifying(s.NewCallback(cl.EventCallback, handleOf(event))).and(args{"event": event})
			},
			errors: []badCall{bad("error_status", withInt("command_exec_callback_type", -1), cl.InvalidValue)},
		},
	)...),
	section(harness.API("Markers, Barriers and Waiting for Events"),
		function{name: "clEnqueueMarkerWithWaitList", command: cl.CommandMarker},
		function{name: "clEnqueueBarrierWithWaitList", command: cl.CommandBarrier},
		function{
			name: "clEnqueueMarker", command: cl.CommandMarker,
			valid: fixed(args{"event": wantEvent}), errors: nulls("event"),
		},
		function{name: "clEnqueueBarrier"},
		function{
			name: "clEnqueueWaitForEvents", valid: oneEvent,
			errors: append(nulls("event_list"),
				bad("no_events", withInt("num_events", 0), cl.InvalidValue),
				queueOfAnotherContext,
			),
		},
	),
	section(harness.API("Profiling Operations on Memory Objects and Kernels"), function{
		name: "clGetEventProfilingInfo", valid: asking(cl.ProfilingCommandEnd, on("event", fixture.commandEvent)),
	}),
)

func oneEvent(s fixture) args {
	return args{"num_events": cl.Int(1), "event_list": handles(handleOf(s.commandEvent()))}
}
