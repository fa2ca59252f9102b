package cl

import (
	"slices"
	"time"
)

// A reproducer is a C program that repeats a case's calls, which a recorder has written down. This file has the steps
// of the host that a reproducer must repeat too, such as a copy into mapped memory.

// onHost passes an action of the host through the [Driver], so that the recorder sees it between the OpenCL calls.
// f is the name of the C function that does the same in a reproducer.
func (c *Context) onHost(f Func, action func(*Call), args ...Arg) {
	c.driver.Do(&Call{Func: f, Args: args, hostAction: action})
}

// RunOnHost carries out the call and returns true if it stands for an action of the host, such as [Context.HostCopy].
// The innermost [Driver] calls this first, and treats the call as an OpenCL call only if the result is false.
func (c *Call) RunOnHost() bool {
	if c.hostAction != nil {
		c.hostAction(c)
	}
	return c.hostAction != nil
}

// HostCopy is copy, for memory that the driver knows of, such as a mapping. A reproducer repeats it.
func (c *Context) HostCopy(to, from []byte) {
	size := min(len(to), len(from))
	// A non-blocking command may have changed either side. The recorder must not take that for a write by the host.
	target, source := &Block{Bytes: to[:size], Changing: true}, &Block{Bytes: from[:size], Changing: true}
	c.onHost("memcpy", func(*Call) { copy(to, from) }, Pointer(target), Pointer(source), Int(size))
}

// HandleBytes gives a handle as a query would. A reproducer uses the handle of its own run.
func (c *Context) HandleBytes(h Handle) []byte {
	from, to := Pointers(Link{Handle: h}), make([]byte, 8)
	c.onHost("memcpy", func(*Call) { copy(to, Bytes([]uint64{uint64(h)})) }, Data(to), Pointer(from), Int(len(to)))
	return to
}

// AddressBytes gives the address of host memory as a query would. A reproducer uses the address of its own run.
func (c *Context) AddressBytes(memory []byte) []byte {
	from, to := Pointers(Link{Block: &Block{Bytes: memory, Changing: true}}), make([]byte, 8)
	address := Bytes([]uint64{uint64(Address(memory))})
	c.onHost("memcpy", func(*Call) { copy(to, address) }, Data(to), Pointer(from), Int(len(to)))
	return to
}

// Pause sleeps, so that a faulty driver has time to start a command too early. A reproducer repeats it.
func (c *Context) Pause(d time.Duration) {
	c.onHost("usleep", func(*Call) { time.Sleep(d) }, Int(d.Microseconds()))
}

// A driver may delete a released object late, and use its host memory until then. So small blocks of host memory are
// not freed when their scope ends, but only after delayedFrees later ones.
const (
	delayedFrees       = 256
	largestDelayedFree = 256 << 10
)

func (t *tracker) freeLater(free func()) {
	t.pendingFrees = append(t.pendingFrees, free)
	if len(t.pendingFrees) > delayedFrees {
		t.pendingFrees[0]()
		t.pendingFrees = slices.Delete(t.pendingFrees, 0, 1)
	}
}

// FencedMemory gives a copy of content that ends just before an inaccessible page. Unless it is writable, a
// write to it is a crash too. It lasts until its scope ends.
func (c *Context) FencedMemory(content []byte, writable bool) (memory []byte, err error) {
	var a area
	c.onHost("fenced", func(call *Call) {
		if err = a.allocate(len(content)); err == nil {
			memory = a.usable[len(a.usable)-len(content):]
			call.Mapped, call.Result = memory, Handle(Address(memory))
		}
	}, Int(len(content)))
	if err != nil {
		return nil, err
	}
	c.HostCopy(memory, content)
	if !writable {
		c.onHost("protect", func(*Call) { err = a.protect() }, Data(memory), Int(len(memory)))
	}
	// The guards have width 0 here, because the inaccessible page takes their place.
	return c.checkAtScopeEnd(guarded{whole: memory}, func() error {
		c.freeLater(a.free)
		return nil
	}), err
}
