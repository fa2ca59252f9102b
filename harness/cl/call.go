package cl

import (
	"fmt"
	"slices"

	"clconform/internal/api"
)

// Func is the C name of an OpenCL entry point.
type Func string

// Handle is an OpenCL object as the driver knows it.
type Handle uintptr

// Driver carries out calls.
type Driver interface {
	// Do makes the call and fills in its results.
	Do(*Call)
}

// DriverFunc makes a function a Driver.
type DriverFunc func(*Call)

// Do calls f.
func (f DriverFunc) Do(c *Call) { f(c) }

// Call is one OpenCL call. Args follow the C prototype.
type Call struct {
	Func Func
	Args []Arg
	// Platform is set for an extension function, which is looked up on that platform.
	Platform Handle
	// Threads is set if this is no single call, but the calls of [Context.RunThreads].
	Threads [][]*Call

	Code   Code   // the status, whether returned or stored through errcode_ret
	Result Handle // the object or pointer that the function returned
	Mapped []byte // the memory that a map call exposed

	mappedSize func() int  // gives the length of Mapped, once the call has returned
	breach     *Breach     // set if the driver wrote outside the host memory that it was given
	hostAction func(*Call) // set if this is no OpenCL call, but a step of the host such as a memcpy
}

// Return says what a function returns.
type Return uint8

// The kinds of function.
const (
	ReturnsStatus  Return = iota
	ReturnsObject         // an object or a mapped pointer; the status is in errcode_ret
	ReturnsPointer        // a pointer, or an object if errcode_ret is NULL; a NULL result is not an error
	ReturnsNothing
)

// hostActionReturns lists the steps of the host that pass through a Driver like OpenCL calls, so that they are
// recorded. Each key is the C function that does the step in a reproducer. See [Context.onHost].
var hostActionReturns = map[Func]Return{
	"fenced":         ReturnsPointer, // allocates memory that ends at an inaccessible page
	"protect":        ReturnsNothing, // makes that memory read-only
	"memcpy":         ReturnsNothing,
	"usleep":         ReturnsNothing,
	"await_callback": ReturnsNothing,
}

// Returns tells what the call's function returns.
func (c *Call) Returns() Return {
	switch returns := c.Func.prototype().Returns; {
	case slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Kind == StatusArg }):
		return ReturnsObject
	case returns == "void":
		return ReturnsNothing
	case c.hostAction != nil:
		return hostActionReturns[c.Func]
	case returns != "cl_int" && returns != "":
		return ReturnsPointer
	}
	return ReturnsStatus
}

// Exposes declares that the call returns the address of size bytes, as a map or an allocation of shared memory does.
// After the call, they are in [Call.Mapped].
func (c *Call) Exposes(size int) *Call {
	c.mappedSize = func() int { return size }
	return c
}

// prototype is the function's row in the table of the API. It is the zero value for a function that the table lacks.
func (f Func) prototype() api.Function {
	row, _ := api.FunctionNamed(string(f))
	return row
}

// Arg gives the argument for the parameter that has this name in the Khronos headers, such as "param_name".
// It gives nil if the function has no such parameter, or is not in those headers.
func (c *Call) Arg(parameter string) *Arg {
	i := c.Func.prototype().Index(parameter)
	if i < 0 || i >= len(c.Args) {
		return nil
	}
	return &c.Args[i]
}

// Blocks tells whether the call is a command whose blocking argument is true.
func (c *Call) Blocks() bool {
	blocking := c.Arg(c.Func.prototype().BlockingParameter())
	return blocking != nil && blocking.Value != 0
}

// invoke makes the call and turns its status into an error.
func invoke(d Driver, c *Call) error {
	d.Do(c)
	switch {
	case c.Code == codeMissing && c.Platform != 0:
		const cause = "the platform lacks a function of an extension that the device claims"
		return &Breach{Func: c.Func, Cause: cause, Seen: "NULL from " + string(lookUp), Acceptable: "the function"}
	case c.Code == codeMissing:
		return NotExported(c.Func)
	case c.breach != nil:
		return c.breach
	case c.Code != Success || c.Returns() == ReturnsObject && c.Result == 0:
		return &Error{Func: c.Func, Code: c.Code, Stray: c.Result != 0}
	}
	return nil
}

// query makes the pair of calls that every clGet*Info function takes: one for the size, one for the value.
func query(d Driver, f Func, head ...Arg) ([]byte, error) {
	head = slices.Clip(head)
	size := make([]int, 1)
	err := invoke(d, &Call{Func: f, Args: append(head, Int(0), null, Data(size))})
	if err != nil || size[0] == 0 {
		return nil, err
	}
	const limit = 64 << 20
	if size[0] < 0 || size[0] > limit {
		log := fmt.Sprintf("the driver gave %d as the answer's size", size[0])
		return nil, &Error{Func: f, Code: InvalidValue, Log: log}
	}
	value := make([]byte, size[0])
	return value, invoke(d, &Call{Func: f, Args: append(head, Int(size[0]), Data(value), null)})
}
