package commands

import (
	"cmp"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/sequences"
)

// This file lists invalid calls on events, wait lists, queues and kernels. Each row has the case's name, the error code
// that the call must return, and the call. The fixture s makes the valid objects.

func (s fixture) userEvent() *cl.Event { return harness.Must(s.NewUserEvent()) }

// completedEvent returns a user event that is already complete, so that waiting for it cannot hang.
func (s fixture) completedEvent() *cl.Event {
	e := s.userEvent()
	harness.Do(e.Set(cl.Complete))
	return e
}

// write enqueues a buffer write in a new queue, and returns its event.
func (s fixture) write(flags cl.QueueFlags, after ...*cl.Event) *cl.Event {
	buffer, queue := s.buffer(), harness.Must(s.NewQueue(flags))
	e := harness.Must(queue.Submit(cl.Way{Event: true, After: after}, func() error {
		return buffer.Write(0, s.host(4))
	}))
	if after == nil {
		harness.Do(queue.Finish())
	}
	return e
}

const unknownParam = cl.Param(0x7ffe)

var badEventCalls = []badCall{
	{"set_to_running", cl.InvalidValue, func(s fixture) error { return s.userEvent().Set(cl.Running) }},
	{"set_twice", cl.InvalidOperation, func(s fixture) error { return s.completedEvent().Set(cl.Complete) }},
	{"set_a_command", cl.InvalidEvent, func(s fixture) error { return s.write(0).Set(cl.Complete) }},
	{"wait_for_none", cl.InvalidValue, func(s fixture) error {
		return s.call("clWaitForEvents", cl.Int(0), list(s.completedEvent().Handle))
	}},
	{"wait_for_null", cl.InvalidEvent, func(s fixture) error {
		return s.call("clWaitForEvents", cl.Int(2), list(s.completedEvent().Handle, 0))
	}},
	{"wait_across_contexts", cl.InvalidContext, func(s fixture) error {
		return s.Wait(s.completedEvent(), s.otherContext().completedEvent())
	}},
	{"callback_for_queued", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.write(0).SetCallback(cl.Queued))
	}},
	{"no_callback", cl.InvalidValue, func(s fixture) error {
		return s.call("clSetEventCallback", cl.Object(s.write(0).Handle), cl.Int(cl.Complete), null, null)
	}},
	{"unknown_query", cl.InvalidValue, func(s fixture) error { return errorOf(s.write(0).Info(unknownParam, 8)) }},
	{"short_answer", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.write(0).Info(cl.EventCommandType, 2))
	}},
	{"unknown_time", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.write(cl.QueueProfilingEnable).ProfilingInfo(unknownParam))
	}},
	{"time_without_profiling", cl.ProfilingInfoNotAvailable, func(s fixture) error { return endOf(s.write(0)) }},
	{"time_of_a_user_event", cl.ProfilingInfoNotAvailable, func(s fixture) error { return endOf(s.completedEvent()) }},
	{"time_of_a_held_command", cl.ProfilingInfoNotAvailable, func(s fixture) error {
		hold := s.userEvent()
		err := endOf(s.write(cl.QueueProfilingEnable, hold))
		return cmp.Or(hold.Set(cl.Complete), err)
	}},
}

func endOf(e *cl.Event) error { return errorOf(e.ProfilingInfo(cl.ProfilingCommandEnd)) }

// A waitListCall makes a call whose last arguments are a wait list and an event.
type waitListCall func(s fixture, count int, events cl.Arg) error

var waitListCalls = []named[waitListCall]{
	{"marker", func(s fixture, count int, events cl.Arg) error {
		return s.call("clEnqueueMarkerWithWaitList", cl.Object(s.Queue), cl.Int(count), events, null)
	}},
	{"barrier", func(s fixture, count int, events cl.Arg) error {
		return s.call("clEnqueueBarrierWithWaitList", cl.Object(s.Queue), cl.Int(count), events, null)
	}},
	{"read", func(s fixture, count int, events cl.Arg) error {
		return s.call("clEnqueueReadBuffer", cl.Object(s.Queue), cl.Object(s.buffer().Handle),
			cl.Int(1), cl.Int(0), cl.Int(4), cl.Data(s.host(4)), cl.Int(count), events, null)
	}},
}

func badWaitLists() (calls []badCall) {
	for _, w := range waitListCalls {
		calls = append(calls, []badCall{
			{w.name + "_without_list", cl.InvalidEventWaitList, func(s fixture) error { return w.value(s, 1, null) }},
			{w.name + "_without_count", cl.InvalidEventWaitList, func(s fixture) error {
				return w.value(s, 0, list(s.completedEvent().Handle))
			}},
			{w.name + "_after_null", cl.InvalidEventWaitList, func(s fixture) error {
				return w.value(s, 2, list(s.completedEvent().Handle, 0))
			}},
			{w.name + "_after_another_context", cl.InvalidContext, func(s fixture) error {
				return w.value(s, 1, list(s.otherContext().completedEvent().Handle))
			}},
		}...)
	}
	return calls
}

var badQueues = []badCall{
	{"unknown_flag", cl.InvalidValue, func(s fixture) error { return errorOf(s.NewQueue(1 << 20)) }},
	{"unclaimed_out_of_order", cl.InvalidQueueProperties, func(s fixture) error {
		if sequences.OutOfOrder().Met(s.Device) {
			s.t.Skip("to be without out-of-order queues")
		}
		return errorOf(s.NewQueue(cl.QueueOutOfOrderExecModeEnable))
	}},
}

// kernel returns a kernel with five arguments: a uint, a buffer, an int, a buffer and an int.
func (s fixture) kernel() *cl.Kernel { return s.t.Kernel(sequences.Bytes, "", "move") }

// launch launches the fixture's kernel with valid arguments.
func (s fixture) launch(r cl.Range) error {
	buffer, zero := s.buffer(), cl.Value[int32](0)
	return s.kernel().Launch(r, zero, buffer, zero, buffer, zero)
}

var badLaunches = []badCall{
	{"argument_past_the_last", cl.InvalidArgIndex, func(s fixture) error {
		return s.kernel().SetArg(5, cl.Value[int32](0))
	}},
	{"short_argument", cl.InvalidArgSize, func(s fixture) error { return s.kernel().SetArg(0, cl.Value[int16](0)) }},
	{"short_buffer_argument", cl.InvalidArgSize, func(s fixture) error {
		return s.call("clSetKernelArg", cl.Object(s.kernel().Handle), cl.Int(1), cl.Int(2), list(s.buffer().Handle))
	}},
	{"null_value", cl.InvalidArgValue, func(s fixture) error { return s.kernel().SetArg(0, cl.Local(4)) }},
	{"unset_argument", cl.InvalidKernelArgs, func(s fixture) error {
		return s.kernel().Launch(cl.Range{Global: []int{1}}, cl.Value[int32](0), s.buffer())
	}},
	{"too_many_dimensions", cl.InvalidWorkDimension, func(s fixture) error {
		return s.launch(cl.Range{Global: slices.Repeat([]int{1}, s.Device.Int(cl.DeviceMaxWorkItemDimensions)+1)})
	}},
}
