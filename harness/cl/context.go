package cl

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Context is a context on one device, with one in-order profiling queue. It tracks the objects made in it, so that
// [Context.Scope] can release them.
type Context struct {
	Device        *Device
	Handle, Queue Handle

	driver  Driver
	live    []*object
	made    int
	guarded []guarded
	events  *[]Handle // non-nil while commands are being timed
}

// since holds the version that brought each function newer than OpenCL 1.2. Calling one on an older platform jumps
// through the end of its dispatch table.
var since = map[Func]Version{
	"clCreateSamplerWithProperties":      200,
	"clSVMAlloc":                         200,
	"clSVMFree":                          200,
	"clCreateProgramWithIL":              210,
	"clGetKernelSubGroupInfo":            210,
	"clSetProgramSpecializationConstant": 220,
	"clCreateBufferWithProperties":       300,
	"clCreateImageWithProperties":        300,
}

// orKHR turns a call that is too new for the device into one to the extension that it came from.
func (d *Device) orKHR(call *Call) *Call {
	if d.Version < since[call.Func] {
		call.Func, call.Platform = call.Func+"KHR", d.PlatformHandle
	}
	return call
}

// Open makes a context and its queue.
func (d *Device) Open() (*Context, error) {
	if _, err := d.Claim(DeviceVersion); err != nil {
		return nil, fmt.Errorf("%s does not tell its CL_DEVICE_VERSION: %w", d.Name, err)
	}
	if d.Version < 120 {
		return nil, fmt.Errorf("%s offers OpenCL %v, and 1.2 or later is needed", d.Name, d.Version)
	}
	context := &Call{Func: "clCreateContext", Args: []Arg{null, Int(1), d.list(), null, null, status}}
	if err := invoke(d.driver, context); err != nil {
		return nil, err
	}
	const profiling = 1 << 1
	queue := &Call{Func: "clCreateCommandQueue", Args: []Arg{Object(context.Result), Object(d.Handle), Int(profiling), status}}
	if err := invoke(d.driver, queue); err != nil {
		return nil, err
	}
	return &Context{Device: d, Handle: context.Result, Queue: queue.Result, driver: d.driver}, nil
}

// list is a device list that holds d alone.
func (d *Device) list() Arg { return Pointer(Pointers(Link{Handle: d.Handle})) }

// Do makes a call that this package has no method for.
func (c *Context) Do(call *Call) error {
	if c.Device.Version < since[call.Func] {
		return fmt.Errorf("%s needs OpenCL %v, and the device offers %v", call.Func, since[call.Func], c.Device.Version)
	}
	if len(c.guarded) > 0 {
		for _, block := range call.filled() {
			block.guarded = slices.ContainsFunc(c.guarded, func(g guarded) bool { return g.holds(block.Bytes) })
		}
	}
	return invoke(c.driver, call)
}

func (c *Context) call(f Func, args ...Arg) error { return c.Do(&Call{Func: f, Args: args}) }

// object is what all reference-counted OpenCL objects share.
type object struct {
	Handle Handle

	context  *Context
	end      func() error
	serial   int
	released bool
	retains  []Arg // host memory that the driver may still refer to
}

// create makes a call that returns an object; errcode_ret is added.
func (c *Context) create(release Func, call *Call) (*object, error) {
	call.Args = append(call.Args, status)
	if err := c.Do(call); err != nil {
		return nil, err
	}
	return c.adopt(release, call.Result), nil
}

func (c *Context) adopt(release Func, handle Handle) *object {
	return c.track(&object{Handle: handle, end: func() error { return c.call(release, Object(handle)) }})
}

// track puts an object into the current scope.
func (c *Context) track(o *object) *object {
	c.made++
	o.context, o.serial = c, c.made
	c.live = append(c.live, o)
	return o
}

// Release gives up the object before its scope ends. A second call does nothing.
func (o *object) Release() error {
	if o.released {
		return nil
	}
	var err error
	if o.retains != nil {
		err = o.context.Finish() // queued commands may still use the host memory
	}
	o.released = true
	o.Keep()
	return errors.Join(err, o.end())
}

// Keep takes the object out of its scope: it lives until it is released.
func (o *object) Keep() {
	if i := slices.Index(o.context.live, o); i >= 0 {
		o.context.live = slices.Delete(o.context.live, i, i+1)
	}
}

// Scope returns a function that releases, newest first, the objects that are made from now on.
func (c *Context) Scope() (release func() error) {
	mark := c.made
	return func() error {
		var err error
		for len(c.live) > 0 && c.live[len(c.live)-1].serial > mark {
			err = errors.Join(err, c.live[len(c.live)-1].Release())
		}
		return err
	}
}

// Finish is clFinish.
func (c *Context) Finish() error { return c.call("clFinish", Object(c.Queue)) }

// enqueue adds the queue, an empty wait list and the event to a command's own arguments.
func (c *Context) enqueue(f Func, args ...Arg) error {
	return c.submit(&Call{Func: f, Args: args})
}

func (c *Context) submit(call *Call, tail ...Arg) error {
	event := null
	if c.events != nil {
		event = Arg{Kind: EventArg}
	}
	call.Args = slices.Concat([]Arg{Object(c.Queue)}, call.Args, []Arg{Int(0), null, event}, tail)
	err := c.Do(call)
	if err == nil && c.events != nil {
		*c.events = append(*c.events, Handle(call.Args[len(call.Args)-len(tail)-1].Value))
	}
	return err
}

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
