package cl

import (
	"errors"
	"fmt"
	"slices"
)

// Context is a cl_context together with one of its devices. Its default queue is in-order and has profiling enabled.
// It tracks the objects made in it, so that [Context.Scope] can release them.
type Context struct {
	Device        *Device
	Handle, Queue Handle

	driver Driver
	*tracker
	owned  []*object // the context itself and its default queues
	failed bool      // one of its user events has been given an error
}

// since gives the OpenCL version that added a function, or 0 for an extension's function. A function must not be called
// on an older platform: the loader would read past the end of that platform's dispatch table.
func (f Func) since() Version { return Version(f.prototype().Origin.Since) }

// orKHR calls the KHR form of a function if the device is too old for the core form.
func (d *Device) orKHR(call *Call) *Call {
	if d.Version < call.Func.since() {
		call.Func += "KHR"
	}
	return call
}

// Open makes a context and its queue.
func (d *Device) Open() (*Context, error) {
	contexts, err := open(new(tracker), d)
	if err != nil {
		return nil, err
	}
	contexts[0].Keep()
	return contexts[0], nil
}

// NewContext makes another cl_context on some devices of one platform. It returns one Context for each device.
// An object made through any of them can be used with all, but a program is built only for that Context's device.
// The new contexts use the same scopes as c.
func (c *Context) NewContext(devices ...*Device) ([]*Context, error) {
	return open(c.tracker, devices...)
}

// Keep takes a context from [Context.NewContext] out of its scope, so that it lives until it is released.
func (c *Context) Keep() {
	for _, o := range c.owned {
		o.Keep()
	}
}

// Release releases a context and its default queues, without waiting for the end of its scope.
func (c *Context) Release() (err error) {
	for _, o := range slices.Backward(c.owned) {
		err = errors.Join(err, o.Release())
	}
	return err
}

func open(shared *tracker, devices ...*Device) ([]*Context, error) {
	list := make([]Link, len(devices))
	for i, d := range devices {
		if _, err := d.Claim(DeviceVersion); err != nil {
			return nil, fmt.Errorf("%s does not report its CL_DEVICE_VERSION: %w", d.Name, err)
		}
		if d.Version < 120 {
			return nil, fmt.Errorf("%s offers OpenCL %v, and 1.2 or later is needed", d.Name, d.Version)
		}
		list[i].Handle = d.Handle
	}
	driver := devices[0].driver
	context := &Call{
		Func: "clCreateContext",
		Args: []Arg{null, Int(len(list)), Pointer(Pointers(list...)), null, null, errcodeRet},
	}
	if err := invoke(driver, context); err != nil {
		return nil, err
	}
	contexts := make([]*Context, len(devices))
	for i, d := range devices {
		queue := &Call{Func: "clCreateCommandQueue", Args: []Arg{
			Object(context.Result), Object(d.Handle), Int(QueueProfilingEnable), errcodeRet,
		}}
		if err := invoke(driver, queue); err != nil {
			return nil, err
		}
		contexts[i] = &Context{Device: d, Handle: context.Result, Queue: queue.Result, driver: driver, tracker: shared}
	}
	owned := []*object{contexts[0].adopt("clReleaseContext", context.Result)}
	for _, c := range contexts {
		owned = append(owned, c.adopt("clReleaseCommandQueue", c.Queue))
	}
	for _, c := range contexts {
		c.owned = owned
	}
	return contexts, nil
}

// list returns an argument for a device_list parameter that contains only d.
func (d *Device) list() Arg { return Pointer(Pointers(Link{Handle: d.Handle})) }

// Do makes a call that this package has no method for. It looks up an extension's function on the device's platform.
func (c *Context) Do(call *Call) error {
	if call.Func.prototype().Origin.Extension != "" {
		call.Platform = c.Device.PlatformHandle
	}
	if since := call.Func.since(); c.Device.Version < since {
		return fmt.Errorf("%s needs OpenCL %v, and the device offers %v", call.Func, since, c.Device.Version)
	}
	if f := call.Func.prototype(); f.Name != "" && len(f.Parameters) != len(call.Args) {
		return fmt.Errorf("%s has %d parameters, and was given %d arguments", f.Name, len(f.Parameters), len(call.Args))
	}
	// Output memory that already lies between guard bytes needs no guarded copy to detect an overrun.
	if len(c.guarded) > 0 {
		for _, block := range call.outputs() {
			block.guarded = slices.ContainsFunc(c.guarded, func(g guarded) bool { return g.contains(block.Bytes) })
		}
	}
	return invoke(c.driver, call)
}

func (c *Context) call(f Func, args ...Arg) error { return c.Do(&Call{Func: f, Args: args}) }

// Finish is clFinish.
func (c *Context) Finish() error { return c.call("clFinish", Object(c.Queue)) }
