package faults

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// as names the arguments of a call, if it is one to the function whose prototype is P. The fields point into the call,
// so a change to them reaches the driver.
func as[P any](c *cl.Call) (P, bool) {
	var named P
	prototype := reflect.TypeFor[P]()
	if c == nil || string(c.Func) != prototype.Name() {
		return named, false
	}
	if parameters := prototype.NumField() - 1; parameters != len(c.Args) {
		panic(fmt.Sprintf("%s has %d parameters, and was given %d arguments", c.Func, parameters, len(c.Args)))
	}
	fields := reflect.ValueOf(&named).Elem()
	fields.Field(0).Set(reflect.ValueOf(c))
	for i := range c.Args {
		fields.Field(1 + i).Set(reflect.ValueOf(&c.Args[i]))
	}
	return named, true
}

// mustBe is as, for a call that can be no other.
func mustBe[P any](c *cl.Call) P {
	named, ok := as[P](c)
	if !ok {
		panic(fmt.Sprintf("expected a call to %s, not %+v", reflect.TypeFor[P]().Name(), c))
	}
	return named
}

// another makes a new call that is like c, but for what change does to its arguments.
func another[P any](c *cl.Call, change func(P)) *cl.Call {
	other := &cl.Call{Func: c.Func, Args: slices.Clone(c.Args)}
	change(mustBe[P](other))
	return other
}

// command is the arguments that the clEnqueue functions have in common.
type command struct{ queue, numEventsInWaitList, eventWaitList, event *cl.Arg }

func commandOf(c *cl.Call) command {
	args := c.Args
	if c.Returns() == cl.ReturnsObject {
		args = args[:len(args)-1]
	}
	tail := args[len(args)-3:]
	return command{queue: &c.Args[0], numEventsInWaitList: &tail[0], eventWaitList: &tail[1], event: &tail[2]}
}

func withoutEvents(queue *cl.Arg) command {
	null := cl.Pointer(nil)
	return command{queue: queue, numEventsInWaitList: new(cl.Int(0)), eventWaitList: &null, event: &null}
}

// call makes a command of another function, with its own arguments between the queue and the events.
func (m command) call(f cl.Func, own ...cl.Arg) *cl.Call {
	events := []cl.Arg{*m.numEventsInWaitList, *m.eventWaitList, *m.event}
	return &cl.Call{Func: f, Args: slices.Concat([]cl.Arg{*m.queue}, own, events)}
}

// compilerOptions gives the options of a call that compiles, or nil.
func compilerOptions(call *cl.Call) *cl.Arg {
	if c, ok := as[clBuildProgram](call); ok {
		return c.Options
	}
	if c, ok := as[clCompileProgram](call); ok {
		return c.Options
	}
	return nil
}

func isNull(pointer *cl.Arg) bool { return pointer.Block == nil }

// view gives the array that an argument points to, or nil for NULL.
func view[T cl.Number](pointer *cl.Arg) []T {
	if isNull(pointer) {
		return nil
	}
	return cl.View[T](pointer.Block.Bytes)
}

// edit gives a call its own copy of the array that an argument points to, so that the caller's stays as it is.
// For NULL it gives zeros that go nowhere.
func edit[T cl.Number](pointer *cl.Arg) []T {
	if isNull(pointer) {
		return make([]T, 16)
	}
	block := *pointer.Block
	block.Bytes = slices.Clone(block.Bytes)
	*pointer = cl.Pointer(&block)
	return view[T](pointer)
}

// text gives the C string that an argument points to, or "" for NULL.
func text(pointer *cl.Arg) string {
	return strings.TrimSuffix(string(view[byte](pointer)), "\x00")
}

// follow gives the first pointer or handle in the memory that an argument points to, or NULL if there is none.
func follow(pointer *cl.Arg) *cl.Arg {
	if isNull(pointer) || len(pointer.Block.Links) == 0 {
		return new(cl.Pointer(nil))
	}
	link := pointer.Block.Links[0]
	if link.Block == nil {
		return new(cl.Object(link.Handle))
	}
	return new(cl.Pointer(link.Block))
}
