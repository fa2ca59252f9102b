// Package prototype names the arguments of a [cl.Call]. There is a generated type for each function of the API, with
// a field for each parameter:
//
//	if read, ok := prototype.As[prototype.EnqueueReadBuffer](call); ok {
//		read.Offset.Value = 0
//	}
//
// The fields point into the call, so a change to them reaches the driver.
package prototype

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
)

// Prototype is one of the generated types. They all embed a *cl.Call.
type Prototype interface{ Returns() cl.Return }

// Func gives the function whose prototype is P.
func Func[P Prototype]() cl.Func { return cl.Func("cl" + reflect.TypeFor[P]().Name()) }

// As names the arguments of c, if it is a call to the function whose prototype is P. c may be nil.
func As[P Prototype](c *cl.Call) (named P, ok bool) {
	if c == nil || strings.TrimPrefix(string(c.Func), "cl") != reflect.TypeFor[P]().Name() {
		return named, false
	}
	fields := reflect.ValueOf(&named).Elem()
	if parameters := fields.NumField() - 1; parameters != len(c.Args) {
		panic(fmt.Sprintf("%s has %d parameters, and was given %d arguments", c.Func, parameters, len(c.Args)))
	}
	fields.Field(0).Set(reflect.ValueOf(c))
	for i := range c.Args {
		fields.Field(1 + i).Set(reflect.ValueOf(&c.Args[i]))
	}
	return named, true
}

// Must is [As] for a call that cannot be to another function.
func Must[P Prototype](c *cl.Call) P {
	named, ok := As[P](c)
	if !ok {
		panic(fmt.Sprintf("expected a call to %s, not %+v", Func[P](), c))
	}
	return named
}

// Copy makes a new call with the arguments of c, and lets change edit them.
func Copy[P Prototype](c *cl.Call, change func(P)) *cl.Call {
	other := &cl.Call{Func: c.Func, Args: slices.Clone(c.Args)}
	change(Must[P](other))
	return other
}

// Command holds the arguments that the clEnqueue functions have in common.
type Command struct{ Queue, NumEventsInWaitList, EventWaitList, Event *cl.Arg }

// CommandOf gives those arguments of a call to a clEnqueue function.
func CommandOf(c *cl.Call) Command {
	return Command{c.Arg("command_queue"), c.Arg("num_events_in_wait_list"), c.Arg("event_wait_list"), c.Arg("event")}
}

// WithoutEvents is a command in a queue, with no wait list and no event.
func WithoutEvents(queue *cl.Arg) Command {
	return Command{queue, new(cl.Int(0)), new(cl.Pointer(nil)), new(cl.Pointer(nil))}
}

// Call makes a call to f with the command's queue and events. The arguments in own go between the queue and the wait
// list.
func (c Command) Call(f cl.Func, own ...cl.Arg) *cl.Call {
	events := []cl.Arg{*c.NumEventsInWaitList, *c.EventWaitList, *c.Event}
	return &cl.Call{Func: f, Args: slices.Concat([]cl.Arg{*c.Queue}, own, events)}
}

// OwnArguments gives the arguments of a command between its queue and its wait list.
func OwnArguments(c *cl.Call) []cl.Arg {
	f, _ := api.FunctionNamed(string(c.Func))
	return c.Args[f.Index("command_queue")+1 : f.Index("num_events_in_wait_list")]
}

// Answer makes a call to a clGet*Info function succeed with this value, or fail if the caller's memory is too small.
func Answer(query *cl.Call, value []byte) {
	query.Code = cl.Success
	if size := query.Arg("param_value_size_ret").Block; size != nil {
		cl.View[int](size.Bytes)[0] = len(value)
	}
	memory := query.Arg("param_value").Block
	switch {
	case memory == nil:
	case len(memory.Bytes) < len(value):
		query.Code = cl.InvalidValue
	default:
		copy(memory.Bytes, value)
	}
}
