// Package fakedriver is an OpenCL driver in memory, for tests that are about the handling of child processes, the
// reports or the flags.
//
// It answers queries and keeps the content of buffers. Every command is complete as soon as it is queued. Every program
// builds, but kernels do nothing, images have no content, and most queries of an object give 0. A [Misbehaviour] makes
// it crash, hang or refuse a call.
package fakedriver

import (
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/prototype"
)

// Driver is the fake driver. Use [New] to make one.
type Driver struct {
	// Info holds the answers to clGetDeviceInfo. A test may change them before it lists the devices.
	Info map[cl.Param][]byte

	objects    map[cl.Handle]*object
	lastHandle cl.Handle
	clock      int // in nanoseconds; each command adds to it
}

// object is any OpenCL object.
type object struct {
	references int
	content    []byte   // of a buffer
	madeBy     *cl.Call // of an event or a program
	start      int      // of an event, on the driver's clock
}

// The handles of the one platform and its one device.
const (
	platformHandle cl.Handle = 1 + iota
	deviceHandle
)

// New makes a driver with one OpenCL 3.0 device, which claims the required extensions and these others.
func New(extensions ...string) *Driver {
	return &Driver{Info: deviceInfo(extensions), objects: map[cl.Handle]*object{}, lastHandle: deviceHandle}
}

// Open gives a context on the device, with next in place of the driver. next should pass calls on to a fake driver.
func Open(next cl.Driver) (*cl.Context, error) {
	platforms, err := cl.Platforms(next)
	if err != nil {
		return nil, err
	}
	return platforms[0].Devices[0].Open()
}

// handler carries out the calls to one function.
type handler struct {
	function cl.Func
	do       func(*Driver, *cl.Call)
}

func handle[P prototype.Prototype](do func(*Driver, P)) handler {
	return handler{prototype.Func[P](), func(d *Driver, c *cl.Call) { do(d, prototype.Must[P](c)) }}
}

// handlers has the functions that do more than succeed and make their object or event.
var handlers = map[cl.Func]handler{}

func init() {
	for _, list := range [][]handler{queryHandlers, bufferHandlers} {
		for _, h := range list {
			handlers[h.function] = h
		}
	}
}

// Do carries out a call.
func (d *Driver) Do(c *cl.Call) {
	// Some calls are no OpenCL functions, but accesses of the host to mapped memory.
	if c.RunOnHost() {
		return
	}
	if c.Threads != nil { // the threads make none of their calls
		return
	}
	if _, known := api.FunctionNamed(string(c.Func)); !known {
		c.Code = cl.InvalidOperation
		return
	}
	c.Code = cl.Success
	if h, ok := handlers[c.Func]; ok {
		h.do(d, c)
	}
	if c.Code != cl.Success {
		return
	}
	if c.Returns() == cl.ReturnsObject && c.Result == 0 {
		c.Result = d.add(&object{madeBy: c})
	}
	if event := c.Arg("event"); event != nil && event.Kind == cl.EventArg {
		d.clock += 2 * commandTime
		event.Value = uint64(d.add(&object{madeBy: c, start: d.clock}))
	}
	d.countReferences(c)
}

func (d *Driver) add(o *object) cl.Handle {
	d.lastHandle++
	o.references = 1
	d.objects[d.lastHandle] = o
	return d.lastHandle
}

func (d *Driver) find(handle *cl.Arg) *object { return d.objects[cl.Handle(handle.Value)] }

// countReferences carries out the clRetain and clRelease functions, whose only argument is the object.
func (d *Driver) countReferences(c *cl.Call) {
	retains, releases := strings.HasPrefix(string(c.Func), "clRetain"), strings.HasPrefix(string(c.Func), "clRelease")
	if !retains && !releases {
		return
	}
	for _, handle := range c.Args {
		switch o := d.find(&handle); {
		case o == nil:
			c.Code = cl.InvalidValue
		case retains:
			o.references++
		case o.references > 1:
			o.references--
		default:
			delete(d.objects, cl.Handle(handle.Value))
		}
	}
}

// LiveObjects counts the objects that have been made and not released.
func (d *Driver) LiveObjects() int { return len(d.objects) }
