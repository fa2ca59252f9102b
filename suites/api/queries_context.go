package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/suites/internal/hostcheck"
)

// This file has the queries of contexts, queues and events.

var contextQueries = queryTable{"clGetContextInfo", harness.API("Contexts"), slices.Concat(
	each(uintType, cl.ContextReferenceCount, cl.ContextNumDevices),
	each(wordsType, cl.ContextDevices, cl.ContextProperties),
)}

// contextWith makes a context with the device under test. properties may be nil, or lists what follows
// CL_CONTEXT_PLATFORM.
func contextWith(name string, listed int, properties []int) state {
	return state{name: name, run: func(s fixture, ask asker) {
		given := args{
			"num_devices": cl.Int(listed), "devices": handles(slices.Repeat([]cl.Handle{s.Device.Handle}, listed)...),
		}
		want := answers{
			cl.ContextNumDevices: is(1), cl.ContextDevices: isObject(s.Device.Handle), cl.ContextProperties: isEmpty,
			cl.ContextReferenceCount: references(1),
		}
		if properties != nil {
			given["properties"] = s.contextProperties(properties...)
			want[cl.ContextProperties] = isContextList(properties)
		}
		context := s.create("clCreateContext", given)
		ask("", context, want)
		s.retain("clRetainContext", context)
		ask("retained", context, want.and(answers{cl.ContextReferenceCount: references(2)}))
	}}
}

func isContextList(more []int) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		if checkLength(s.t, cause, seen, 8*(3+len(more))) {
			checkRange(s.t, cause, seen[:8], constants.ContextPlatform, constants.ContextPlatform)
			hostcheck.Handle(s.t, cause, seen[8:16], s.Device.PlatformHandle)
			checkBytes(s.t, cause, seen[16:], cl.Bytes(append(slices.Clone(more), 0)))
		}
	})
}

// retain adds a reference to an object, until the end of the case.
func (s fixture) retain(retain cl.Func, object cl.Arg) {
	parameter := prototypeOf(retain).Parameters[0]
	s.call(retain, args{parameter.Name: object})
	s.Adopt(objectKinds[parameter.Type].release, handleOf(object))
}

var contextStates = []state{
	contextWith("without_properties", 1, nil),
	contextWith("with_platform", 1, []int{}),
	contextWith("with_user_sync", 1, []int{constants.ContextInteropUserSync, constants.True}),
	contextWith("without_user_sync", 1, []int{constants.ContextInteropUserSync, constants.False}),
	contextWith("device_listed_twice", 2, nil), // the second entry is ignored
	{name: "with_callback", run: func(s fixture, ask asker) {
		given := notifying(s.NewCallback(cl.ContextCallback, 0))
		context := s.create("clCreateContext",
			given.and(args{"num_devices": cl.Int(1), "devices": handles(s.Device.Handle)}))
		ask("", context, answers{cl.ContextDevices: isObject(s.Device.Handle), cl.ContextReferenceCount: references(1)})
	}},
	{name: "two_devices", needs: needs(harness.Peer()), run: func(s fixture, ask asker) {
		pair, _ := s.t.Pair()
		ask("", cl.Object(pair.Handle), answers{cl.ContextNumDevices: is(2), cl.ContextReferenceCount: references(1)})
	}},
}

var queueQueries = queryTable{"clGetCommandQueueInfo", harness.API("Command-Queues"), slices.Concat(
	each(ulongType, cl.QueueContext, cl.QueueDevice, cl.QueueProperties, cl.QueueDeviceDefault),
	each(uintType, cl.QueueReferenceCount, cl.QueueSize),
	each(wordsType, cl.QueuePropertiesArray),
)}

// hostQueue gives the answers of a queue on the host that was made without a list of properties.
func (s fixture) hostQueue(flags cl.QueueFlags) answers {
	want := answers{
		cl.QueueContext: isObject(s.Handle), cl.QueueDevice: isObject(s.Device.Handle), cl.QueueProperties: is(flags),
		cl.QueueReferenceCount: references(1), cl.QueuePropertiesArray: isEmpty, cl.QueueDeviceDefault: isObject(0),
		cl.QueueSize: refused(cl.InvalidCommandQueue),
	}
	if hasDeviceQueues.Met(s.Device) { // the text promises NULL only for a device without such queues
		want[cl.QueueDeviceDefault] = unspecified
	}
	if s.Device.Version < 300 { // the error for a queue on the host is not in the older texts
		want[cl.QueueSize] = unspecified
	}
	return want
}

func (s fixture) hostQueueFlags() []cl.QueueFlags {
	if hasOutOfOrderQueues.Met(s.Device) {
		return []cl.QueueFlags{0, cl.QueueProfilingEnable, cl.QueueOutOfOrderExecModeEnable, profiledOutOfOrder}
	}
	return []cl.QueueFlags{0, cl.QueueProfilingEnable}
}

// queuesWithLists makes queues with clCreateCommandQueueWithProperties, or its KHR form.
func queuesWithLists(name string, create cl.Func) state {
	return state{name: name, needs: needs(offered(create)), run: func(s fixture, ask asker) {
		ask("no list", s.create(create, nil), s.hostQueue(0))
		ask("empty list", s.create(create, args{"properties": sizes(0)}),
			s.hostQueue(0).and(answers{cl.QueuePropertiesArray: isList(0)}))
		for _, flags := range s.hostQueueFlags() {
			list := isList(int(cl.QueueProperties), int(flags), 0)
			ask(fmt.Sprint("flags ", flags), s.create(create, queueProperties(flags)),
				s.hostQueue(flags).and(answers{cl.QueuePropertiesArray: list}))
		}
	}}
}

var queueStates = []state{
	{name: "with_flags", run: func(s fixture, ask asker) {
		for _, flags := range s.hostQueueFlags() {
			ask(fmt.Sprint("flags ", flags), s.create("clCreateCommandQueue", args{"properties": cl.Int(flags)}),
				s.hostQueue(flags))
		}
		queue := s.queue()
		s.retain("clRetainCommandQueue", queue)
		ask("retained", queue, s.hostQueue(0).and(answers{cl.QueueReferenceCount: references(2)}))
	}},
	queuesWithLists("with_properties", "clCreateCommandQueueWithProperties"),
	{name: "on_device", needs: needs(hasDeviceQueues), run: func(s fixture, ask asker) {
		own := s.ownContext()
		const flags = onDevice | cl.QueueOnDeviceDefault
		queue := own.deviceQueue(cl.QueueOnDeviceDefault)
		ask("default", queue, own.hostQueue(flags).and(answers{
			cl.QueueSize:            is(s.Device.Int(cl.DeviceQueueOnDevicePreferredSize)),
			cl.QueueDeviceDefault:   isObject(handleOf(queue)),
			cl.QueuePropertiesArray: isList(int(cl.QueueProperties), int(flags), 0),
		}))
		ask("beside it", cl.Object(own.Queue),
			own.hostQueue(cl.QueueProfilingEnable).and(answers{cl.QueueDeviceDefault: isObject(handleOf(queue))}))
	}},
	{name: "on_device_with_size", needs: needs(hasDeviceQueues), run: func(s fixture, ask asker) {
		own, size := s.ownContext(), s.Device.Int(cl.DeviceQueueOnDeviceMaxSize)
		ask("", own.create("clCreateCommandQueueWithProperties", queueProperties(onDevice, int(cl.QueueSize), size)),
			own.hostQueue(onDevice).and(answers{
				cl.QueueSize:            is(size),
				cl.QueuePropertiesArray: isList(int(cl.QueueProperties), int(onDevice), int(cl.QueueSize), size, 0),
			}))
	}},
}

var eventQueries = queryTable{"clGetEventInfo", harness.API("Event Objects"), slices.Concat(
	each(ulongType, cl.EventCommandQueue, cl.EventContext),
	each(uintType, cl.EventCommandType, cl.EventCommandExecutionStatus, cl.EventReferenceCount),
)}

var profilingQueries = queryTable{
	"clGetEventProfilingInfo", harness.API("Profiling Operations on Memory Objects and Kernels"),
	each(ulongType, cl.ProfilingCommandQueued, cl.ProfilingCommandSubmit, cl.ProfilingCommandStart,
		cl.ProfilingCommandEnd, cl.ProfilingCommandComplete),
}

func (s fixture) eventAnswers(queue cl.Handle, command cl.CommandType, status answer) answers {
	return answers{
		cl.EventCommandQueue: isObject(queue), cl.EventContext: isObject(s.Handle), cl.EventCommandType: is(command),
		cl.EventCommandExecutionStatus: status, cl.EventReferenceCount: references(1),
	}
}

func withoutTimes() answers {
	want := answers{}
	for _, row := range profilingQueries.rows {
		want[row.param] = refused(cl.ProfilingInfoNotAvailable)
	}
	return want
}

var eventStates = []state{
	// The user event and the queue come from plain calls. The end of a subcase would set an event of NewUserEvent.
	{name: "user_event_and_waiting_command", run: func(s fixture, ask asker) {
		user := s.create("clCreateUserEvent", nil)
		queue := s.create("clCreateCommandQueue", args{"properties": cl.Int(cl.QueueProfilingEnable)})
		set := s.AtScopeEnd(func() error {
			_, err := s.try("clSetUserEventStatus", args{"event": user})
			return err
		})
		given := waitingFor(handleOf(user)).and(args{"command_queue": queue, "event": wantEvent})
		marker := cl.Object(s.call("clEnqueueMarkerWithWaitList", given).event.Handle)
		waiting := is(cl.Queued, cl.Submitted)
		waiting.varies = true
		ask("unset", user, s.eventAnswers(0, cl.CommandUser, is(cl.Submitted)).and(withoutTimes()))
		ask("waiting", marker, s.eventAnswers(handleOf(queue), cl.CommandMarker, waiting).and(withoutTimes()))
		harness.Do(set.Release())
		s.call("clFinish", args{"command_queue": queue})
		ask("set", user, s.eventAnswers(0, cl.CommandUser, is(cl.Complete)).and(withoutTimes()))
		ask("finished", marker, s.eventAnswers(handleOf(queue), cl.CommandMarker, is(cl.Complete)))
	}},
	{name: "profiled", run: func(s fixture, ask asker) {
		event := s.commandEvent()
		want := s.eventAnswers(s.Queue, cl.CommandWriteBuffer, is(cl.Complete))
		if !hasDeviceQueues.Met(s.Device) { // the command can have no children
			want[cl.ProfilingCommandComplete] = checking(func(s fixture, cause string, seen []byte) {
				end := hostBytes(8)
				s.call("clGetEventProfilingInfo", args{
					"event": event, "param_name": cl.Int(cl.ProfilingCommandEnd), "param_value_size": cl.Int(8),
					"param_value": end,
				})
				hostcheck.Same(s.t, cause, seen, end.Block.Bytes)
			})
		}
		ask("", event, want)
		s.retain("clRetainEvent", event)
		ask("retained", event, want.and(answers{cl.EventReferenceCount: references(2)}))
	}},
	{name: "not_profiled", run: func(s fixture, ask asker) {
		queue := s.queue()
		given := args{"command_queue": queue, "event": wantEvent}
		event := cl.Object(s.call("clEnqueueBarrierWithWaitList", given).event.Handle)
		s.call("clFinish", args{"command_queue": queue})
		ask("", event, s.eventAnswers(handleOf(queue), cl.CommandBarrier, is(cl.Complete)).and(withoutTimes()))
	}},
}
