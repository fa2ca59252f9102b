package cl

import (
	"errors"
	"fmt"
	"slices"
)

// Context is a context as one of its devices sees it, with a default queue that is in order and profiles. It tracks the
// objects made in it, so that [Context.Scope] can release them.
type Context struct {
	Device        *Device
	Handle, Queue Handle

	driver Driver
	*ledger
	owned  []*object // the context itself and its default queues
	failed bool      // one of its user events has been given an error
}

// since holds the version that brought each function newer than OpenCL 1.2. Calling one on an older platform jumps
// through the end of its dispatch table.
var since = map[Func]Version{
	"clCreateSamplerWithProperties":      200,
	"clSVMAlloc":                         200,
	"clSVMFree":                          200,
	"clCreateCommandQueueWithProperties": 200,
	"clSetKernelArgSVMPointer":           200,
	"clEnqueueSVMMemcpy":                 200,
	"clEnqueueSVMMemFill":                200,
	"clEnqueueSVMMap":                    200,
	"clEnqueueSVMUnmap":                  200,
	"clEnqueueSVMFree":                   200,
	"clEnqueueSVMMigrateMem":             210,
	"clSetContextDestructorCallback":     300,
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
	contexts, err := open(new(ledger), d)
	if err != nil {
		return nil, err
	}
	contexts[0].Keep()
	return contexts[0], nil
}

// NewContext makes another context, on devices of one platform, and gives it as each of them sees it. What is made
// through one of those belongs to them all, but a program is built for that one's device. They share c's scopes.
func (c *Context) NewContext(devices ...*Device) ([]*Context, error) {
	return open(c.ledger, devices...)
}

// Keep takes a context from [Context.NewContext] out of its scope.
func (c *Context) Keep() {
	for _, o := range c.owned {
		o.Keep()
	}
}

// Release gives up a context and its default queues, before its scope ends if it has one.
func (c *Context) Release() (err error) {
	for _, o := range slices.Backward(c.owned) {
		err = errors.Join(err, o.Release())
	}
	return err
}

func open(shared *ledger, devices ...*Device) ([]*Context, error) {
	list := make([]Link, len(devices))
	for i, d := range devices {
		if _, err := d.Claim(DeviceVersion); err != nil {
			return nil, fmt.Errorf("%s does not tell its CL_DEVICE_VERSION: %w", d.Name, err)
		}
		if d.Version < 120 {
			return nil, fmt.Errorf("%s offers OpenCL %v, and 1.2 or later is needed", d.Name, d.Version)
		}
		list[i].Handle = d.Handle
	}
	driver := devices[0].driver
	context := &Call{Func: "clCreateContext", Args: []Arg{null, Int(len(list)), Pointer(Pointers(list...)), null, null, status}}
	if err := invoke(driver, context); err != nil {
		return nil, err
	}
	contexts := make([]*Context, len(devices))
	for i, d := range devices {
		queue := &Call{Func: "clCreateCommandQueue", Args: []Arg{
			Object(context.Result), Object(d.Handle), Int(QueueProfilingEnable), status,
		}}
		if err := invoke(driver, queue); err != nil {
			return nil, err
		}
		contexts[i] = &Context{Device: d, Handle: context.Result, Queue: queue.Result, driver: driver, ledger: shared}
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

// Finish is clFinish.
func (c *Context) Finish() error { return c.call("clFinish", Object(c.Queue)) }
