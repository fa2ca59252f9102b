package cl

import (
	"errors"
	"slices"
	"time"
)

// Queue is a command-queue besides a context's default one.
type Queue struct{ *object }

// NewQueue is clCreateCommandQueueWithProperties, or clCreateCommandQueue before OpenCL 2.0.
func (c *Context) NewQueue(flags QueueFlags) (*Queue, error) {
	f, properties := Func("clCreateCommandQueue"), Int(flags)
	if c.Device.Version >= 200 {
		f, properties = "clCreateCommandQueueWithProperties", Data([]uint64{uint64(QueueProperties), uint64(flags), 0})
	}
	call := &Call{Func: f, Args: []Arg{Object(c.Handle), Object(c.Device.Handle), properties}}
	o, err := c.create("clReleaseCommandQueue", call)
	if err != nil {
		return nil, err
	}
	return &Queue{o}, nil
}

// Flush is clFlush.
func (q *Queue) Flush() error { return q.context.call("clFlush", Object(q.Handle)) }

// Finish is clFinish.
func (q *Queue) Finish() error {
	q.markIdle()
	return q.context.call("clFinish", Object(q.Handle))
}

func (q *Queue) markIdle() {
	q.context.busy = slices.DeleteFunc(q.context.busy, func(other *Queue) bool { return other == q })
}

// Release releases the queue without waiting for its commands. The end of the [Context.Scope] still waits for them.
func (q *Queue) Release() error {
	// A released queue cannot be finished, so the end of the scope waits for this marker instead.
	if slices.Contains(q.context.busy, q) {
		marker, err := q.Submit(Way{Event: true}, q.context.Marker)
		if err != nil {
			return err
		}
		marker.Keep()
		q.context.lastMarkers = append(q.context.lastMarkers, marker)
		q.markIdle()
	}
	return q.object.Release()
}

// Way is how a command is queued.
type Way struct {
	Blocking bool     // for a command that can block
	After    []*Event // the wait list
	Event    bool     // the command is to have an event
}

// events gives a command's last three arguments: the length of the wait list, the list, and the event.
func (w Way) events() []Arg {
	event := null
	if w.Event {
		event = Arg{Kind: EventArg}
	}
	return []Arg{Int(len(w.After)), eventList(w.After), event}
}

// submission is the state of one call to Queue.Submit.
type submission struct {
	Way
	queue *Queue
	event *Event
}

// Submit calls enqueue, which makes one command by any method of this package, and sends that command to q instead of
// the default queue. The command's host memory stays valid until it has ended. The event is nil unless way asks for
// one.
func (q *Queue) Submit(way Way, enqueue func() error) (*Event, error) {
	s := &submission{Way: way, queue: q}
	q.context.submission = s
	defer func() { q.context.submission = nil }()
	err := enqueue()
	return s.event, err
}

// blocking is the argument of that name. Commands on the default queue block if they can.
func (c *Context) blocking() Arg {
	if c.submission != nil && !c.submission.Blocking {
		return Int(0)
	}
	return Int(1)
}

// Enqueue makes a command that this package has no method for. The arguments are those between the queue and the wait
// list. Like any other command, it can be given to [Queue.Submit].
func (c *Context) Enqueue(f Func, args ...Arg) error { return c.submit(&Call{Func: f, Args: args}) }

// submit adds the queue, the wait list and the event to a command's own arguments, and makes the call.
// tail holds the arguments that follow the event, such as errcode_ret.
func (c *Context) submit(call *Call, tail ...Arg) error {
	if c.recording != nil {
		return c.recording.record(call)
	}
	queue, way, s := c.Queue, Way{Event: c.events != nil}, c.submission
	if s != nil {
		queue, way = s.queue.Handle, s.Way
	}
	call.Args = slices.Concat([]Arg{Object(queue)}, call.Args, way.events(), tail)
	if err := c.Do(call); err != nil {
		return err
	}
	newEvent := Handle(call.Arg("event").Value)
	switch {
	case s != nil:
		return s.queued(call, newEvent)
	case way.Event:
		*c.events = append(*c.events, newEvent)
	}
	return nil
}

func (s *submission) queued(call *Call, event Handle) error {
	c := s.queue.context
	if !slices.Contains(c.busy, s.queue) {
		c.busy = append(c.busy, s.queue)
	}
	c.keepAlive(call.Args)
	switch {
	case !s.Event:
	case event == 0:
		return &Breach{
			Func:       call.Func,
			Cause:      "a command has no event, though one was asked for",
			Seen:       "NULL",
			Acceptable: "an event",
		}
	default:
		s.event = &Event{c.adopt("clReleaseEvent", event)}
	}
	return nil
}

// Marker is clEnqueueMarkerWithWaitList.
func (c *Context) Marker() error { return c.Enqueue("clEnqueueMarkerWithWaitList") }

// Barrier is clEnqueueBarrierWithWaitList.
func (c *Context) Barrier() error { return c.Enqueue("clEnqueueBarrierWithWaitList") }

// Timing holds the device's clock readings for one command.
type Timing struct{ Queued, Start, End time.Duration }

// Time calls enqueue, waits for the commands that it queued, and returns their timings in order.
func (c *Context) Time(enqueue func() error) ([]Timing, error) {
	var events []Handle
	c.events = &events
	defer func() { c.events = nil }()
	err := errors.Join(enqueue(), c.Finish())
	timings := make([]Timing, len(events))
	for i, event := range events {
		read := func(p Param) time.Duration {
			value := make([]time.Duration, 1)
			if err == nil {
				err = c.call("clGetEventProfilingInfo", Object(event), Int(p), Int(8), Data(value), null)
			}
			return value[0]
		}
		timings[i] = Timing{read(ProfilingCommandQueued), read(ProfilingCommandStart), read(ProfilingCommandEnd)}
		err = errors.Join(err, c.call("clReleaseEvent", Object(event)))
	}
	return timings, err
}
