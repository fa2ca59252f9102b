package hostapi

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
)

// args gives the arguments of a call by the names that their parameters have in Khronos's headers. A parameter that is
// not listed gets the value of [fixture.defaultFor].
type args map[string]cl.Arg

// and returns a with the changes applied.
func (a args) and(changes args) args {
	merged := args{}
	maps.Copy(merged, a)
	maps.Copy(merged, changes)
	return merged
}

var (
	null = cl.Pointer(nil)
	// wantEvent is the argument for the parameter "event" that asks for a command's event.
	wantEvent = cl.Arg{Kind: cl.EventArg}
)

func text(s string) cl.Arg { return cl.Pointer(cl.Text(s)) }

// sizes is an array of size_t, or a list of properties.
func sizes(values ...int) cl.Arg { return cl.Data(values) }

// handles is an array of objects.
func handles(list ...cl.Handle) cl.Arg {
	links := make([]cl.Link, len(list))
	for i, h := range list {
		links[i].Handle = h
	}
	return cl.Pointer(cl.Pointers(links...))
}

// waitingFor gives the arguments of a wait list.
func waitingFor(events ...cl.Handle) args {
	return args{"num_events_in_wait_list": cl.Int(len(events)), "event_wait_list": handles(events...)}
}

// A fixture makes calls and valid objects in one context. The objects are released when the case or subcase ends.
type fixture struct {
	*cl.Context
	t *harness.T
}

func newFixture(t *harness.T) fixture { return fixture{t.CL(), t} }

// otherContext is a second context on the same device.
func (s fixture) otherContext() fixture { return fixture{s.t.OtherContext(), s.t} }

// ownContext is a new context, for a case that may leave its context unusable.
func (s fixture) ownContext() fixture { return fixture{harness.Must(s.NewContext(s.Device))[0], s.t} }

func prototypeOf(f cl.Func) api.Function {
	prototype, known := api.FunctionNamed(string(f))
	if !known {
		panic("the table of the API has no function " + f)
	}
	return prototype
}

// defaultFor gives the fixture's own platform, device, context and queue. Commands block, and all else is 0 or NULL.
func (s fixture) defaultFor(p api.Parameter) cl.Arg {
	switch {
	case p.Type == "cl_platform_id":
		return cl.Object(s.Device.PlatformHandle)
	case p.Type == "cl_device_id":
		return cl.Object(s.Device.Handle)
	case p.Type == "cl_context":
		return cl.Object(s.Handle)
	case p.Type == "cl_command_queue":
		return cl.Object(s.Queue)
	case p.Name == "errcode_ret":
		return cl.Arg{Kind: cl.StatusArg}
	case strings.HasPrefix(p.Name, "blocking"):
		return cl.Int(1)
	case strings.HasSuffix(string(p.Type), "*") || p.Type == "callback":
		return null
	}
	return cl.Int(0)
}

// prepare puts the arguments into the order of the function's parameters.
func (s fixture) prepare(f cl.Func, given args) *cl.Call {
	prototype, call := prototypeOf(f), &cl.Call{Func: f}
	for name := range given {
		if prototype.Index(name) < 0 {
			panic(fmt.Sprintf("%s has no parameter %s", f, name))
		}
	}
	for _, p := range prototype.Parameters {
		arg, isGiven := given[p.Name]
		if !isGiven {
			arg = s.defaultFor(p)
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

// A result is a finished call, with the object and the event that it made, if any.
type result struct {
	*cl.Call
	object *cl.Reference
	event  *cl.Event
}

// try makes a call that may fail.
func (s fixture) try(f cl.Func, given args) (result, error) { return s.run(s.prepare(f, given)) }

// call makes a call that must succeed.
func (s fixture) call(f cl.Func, given args) result { return harness.Must(s.try(f, given)) }

// create makes a call that must return an object.
func (s fixture) create(f cl.Func, given args) cl.Arg { return cl.Object(s.call(f, given).Result) }

// run makes a prepared call.
func (s fixture) run(call *cl.Call) (result, error) {
	s.keepAlive(call)
	err := s.Do(call)
	// Only clLinkProgram may return an object together with an error.
	if refusal, ok := errors.AsType[*cl.Error](err); ok && call.Func == "clLinkProgram" {
		refusal.Stray = false
	} else if err != nil {
		return result{Call: call}, err
	}
	r := result{Call: call}
	if kind, isObject := objectKinds[prototypeOf(call.Func).Returns]; isObject && call.Result != 0 {
		r.object = s.Adopt(kind.release, call.Result)
	}
	if event := call.Arg("event"); event != nil && event.Kind == cl.EventArg {
		if event.Value == 0 {
			const cause = "a command has no event, though one was asked for"
			return r, &cl.Breach{Func: call.Func, Cause: cause, Seen: "NULL", Acceptable: "an event"}
		}
		r.event = s.Adopt("clReleaseEvent", cl.Handle(event.Value)).Event()
	}
	return r, err
}

// keepAlive protects a call's host memory from Go's garbage collector until the commands and objects of the case end.
func (s fixture) keepAlive(call *cl.Call) {
	s.AtScopeEnd(func() error {
		runtime.KeepAlive(call)
		return nil
	})
}

func handleOf(object cl.Arg) cl.Handle { return cl.Handle(object.Value) }
