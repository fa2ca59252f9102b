package cl

import (
	"slices"
	"time"
)

// What the host does between OpenCL calls passes through the [Driver] too, under the name of the C function that does
// it in a reproducer.
func (c *Context) onHost(f Func, act func(*Call), args ...Arg) {
	c.driver.Do(&Call{Func: f, Args: args, act: act})
}

// HostCopy is copy, for memory that the driver knows of, such as a mapping. A reproducer repeats it.
func (c *Context) HostCopy(to, from []byte) {
	size := min(len(to), len(from))
	// A command that did not block may have filled either since the last call, which is no doing of the host's.
	target, source := &Block{Bytes: to[:size], Changing: true}, &Block{Bytes: from[:size], Changing: true}
	c.onHost("memcpy", func(*Call) { copy(to, from) }, Pointer(target), Pointer(source), Int(size))
}

// HandleBytes gives a handle as a query would. A reproducer takes the one that its own run has.
func (c *Context) HandleBytes(h Handle) []byte {
	from, to := Pointers(Link{Handle: h}), make([]byte, 8)
	c.onHost("memcpy", func(*Call) { copy(to, Bytes([]uint64{uint64(h)})) }, Data(to), Pointer(from), Int(len(to)))
	return to
}

// Pause gives the driver time to do what it must not. A reproducer repeats it.
func (c *Context) Pause(d time.Duration) {
	c.onHost("usleep", func(*Call) { time.Sleep(d) }, Int(d.Microseconds()))
}

// Small host memory outlives its scope by this many others, for a driver that deletes its objects late.
const (
	mostRetired      = 256
	mostRetiredBytes = 256 << 10
)

func (l *ledger) retire(free func()) {
	if l.retired = append(l.retired, free); len(l.retired) > mostRetired {
		l.retired[0]()
		l.retired = slices.Delete(l.retired, 0, 1)
	}
}

// FencedMemory gives a copy of content that ends just before a page which cannot be touched. Unless it is writable, a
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
	return c.watch(guarded{whole: memory}, func() error {
		c.retire(a.free)
		return nil
	}), err
}
