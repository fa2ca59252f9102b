package cl

import (
	"bytes"
	"errors"
	"slices"
)

// Event is a cl_event.
type Event struct{ *object }

// NewUserEvent is clCreateUserEvent. If the event is still unset when any [Context.Scope] ends, it is set to
// CL_COMPLETE then.
func (c *Context) NewUserEvent() (*Event, error) {
	o, err := c.create("clReleaseEvent", &Call{Func: "clCreateUserEvent", Args: []Arg{Object(c.Handle)}})
	if err != nil {
		return nil, err
	}
	e := &Event{o}
	c.unset = append(c.unset, e)
	return e, nil
}

// Set is clSetUserEventStatus. A negative status makes the event fail, and may leave its context useless.
func (e *Event) Set(status Execution) error {
	c := e.context
	if status <= Complete {
		c.unset = slices.DeleteFunc(c.unset, func(other *Event) bool { return other == e })
	}
	c.failed = c.failed || status < Complete
	return c.call("clSetUserEventStatus", Object(e.Handle), Int(status))
}

// Release releases the event before its scope ends. A user event that is still unset is set first, since nothing could
// set it afterwards.
func (e *Event) Release() (err error) {
	if slices.Contains(e.context.unset, e) {
		err = e.Set(Complete)
	}
	return errors.Join(err, e.object.Release())
}

// Info is clGetEventInfo, in one call, for an answer of the given size.
func (e *Event) Info(p Param, size int) ([]byte, error) {
	answer := bytes.Repeat([]byte{guardByte}, size) // not 0, so that an unwritten answer shows
	return answer, e.context.call("clGetEventInfo", Object(e.Handle), Int(p), Int(size), Data(answer), null)
}

// ProfilingInfo is clGetEventProfilingInfo.
func (e *Event) ProfilingInfo(p Param) ([]byte, error) {
	answer := make([]byte, 8)
	return answer, e.context.call("clGetEventProfilingInfo", Object(e.Handle), Int(p), Int(8), Data(answer), null)
}

// Wait is clWaitForEvents.
func (c *Context) Wait(events ...*Event) error {
	return c.call("clWaitForEvents", Int(len(events)), eventList(events))
}

// eventList returns the events as an array argument, or NULL if there are none.
func eventList(events []*Event) Arg {
	if len(events) == 0 {
		return null
	}
	links := make([]Link, len(events))
	for i, e := range events {
		links[i].Handle = e.Handle
	}
	return Pointer(Pointers(links...))
}
