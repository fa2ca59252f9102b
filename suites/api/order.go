package hostapi

import (
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

// orderedBy checks a deprecated way to make a command in an out-of-order queue wait for an earlier one.
func orderedBy(name string, order func(s fixture, queue args, first *cl.Event) (secondWaits args)) scenario {
	return scenario{name, needs(hasOutOfOrderQueues), func(s fixture) {
		queue := args{"command_queue": cl.Object(harness.Must(s.NewQueue(cl.QueueOutOfOrderExecModeEnable)).Handle)}
		out, userEvent := s.words(0), harness.Must(s.NewUserEvent())
		fill := func(value uint32, more args) *cl.Event {
			return s.call("clEnqueueFillBuffer", queue.and(more).and(args{
				"buffer": cl.Object(out.Handle), "pattern": cl.Data([]uint32{value}), "pattern_size": cl.Int(4),
				"size": cl.Int(4), "event": wantEvent,
			})).event
		}
		first := fill(1, waitingFor(userEvent.Handle))
		fill(2, order(s, queue, first))
		s.call("clFlush", queue)
		s.Pause(2 * time.Millisecond)
		harness.Do(userEvent.Set(cl.Complete))
		s.call("clFinish", queue)
		s.checkWords("two commands run in the wrong order", out, 2)
	}}
}

var deprecatedOrders = scenarios("order", harness.API("Markers, Barriers and Waiting for Events"),
	orderedBy("enqueue_barrier", func(s fixture, queue args, _ *cl.Event) args {
		s.call("clEnqueueBarrier", queue)
		return nil
	}),
	orderedBy("enqueue_marker", func(s fixture, queue args, _ *cl.Event) args {
		return waitingFor(s.call("clEnqueueMarker", queue.and(args{"event": wantEvent})).event.Handle)
	}),
	orderedBy("enqueue_wait_for_events", func(s fixture, queue args, first *cl.Event) args {
		s.call("clEnqueueWaitForEvents", queue.and(args{"num_events": cl.Int(1), "event_list": handles(first.Handle)}))
		return nil
	}),
)
