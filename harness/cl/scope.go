package cl

import (
	"errors"
	"slices"
)

// A scope is a part of a test, such as one case. The objects that are made in a scope are released when it ends.

// tracker holds the objects and commands of a context. Contexts from [Context.NewContext] share it.
type tracker struct {
	live         []*object // oldest first
	made         int       // how many objects have been made
	guarded      []guarded // host memory whose guard bytes are checked when its scope ends
	pendingFrees []func()  // each frees host memory whose scope has ended

	events     *[]Handle   // non-nil while commands are being timed
	submission *submission // non-nil during Queue.Submit
	recording  *recording  // non-nil during CommandBuffer.Record

	unset       []*Event // user events that have no status yet
	busy        []*Queue // queues that have had a command since they were last finished
	lastMarkers []*Event // markers behind the commands of queues that were released while busy
	inUse       [][]Arg  // host memory that queued commands may still use
}

// keepAlive protects the host memory in args from the garbage collector until the queued commands have ended.
func (t *tracker) keepAlive(args []Arg) {
	if len(t.busy)+len(t.lastMarkers) > 0 {
		t.inUse = append(t.inUse, args)
	}
}

// finishAll waits for all commands to end. No object may be released while a command waits for a user event.
func (t *tracker) finishAll() (err error) {
	for len(t.unset) > 0 {
		err = errors.Join(err, t.unset[0].Set(Complete))
	}
	for len(t.busy) > 0 {
		queue := t.busy[0]
		err = errors.Join(err, queue.context.unlessFailed(queue.Finish()))
	}
	for _, marker := range t.lastMarkers {
		err = errors.Join(err, marker.context.unlessFailed(marker.context.Wait(marker)), marker.Release())
	}
	t.lastMarkers, t.inUse = nil, nil
	return err
}

// unlessFailed ignores an error after a user event has been set to an error status. From then on, the state of the
// context is implementation-defined.
func (c *Context) unlessFailed(err error) error {
	if _, refused := errors.AsType[*Error](err); refused && c.failed {
		return nil
	}
	return err
}

// object is what all reference-counted OpenCL objects share.
type object struct {
	Handle Handle

	context    *Context
	end        func() error // releases the object in the driver
	serial     int          // the value of tracker.made when the object was made
	released   bool
	hostMemory []Arg // host memory that the driver may still refer to
}

// create makes a call that returns an object; errcode_ret is added.
func (c *Context) create(release Func, call *Call) (*object, error) {
	call.Args = append(call.Args, errcodeRet)
	if err := c.Do(call); err != nil {
		return nil, err
	}
	return c.adopt(release, call.Result), nil
}

// adopt tracks an object that the driver has made.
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

// Release releases the object before its scope ends. A second call does nothing.
func (o *object) Release() error {
	if o.released {
		return nil
	}
	var err error
	if o.hostMemory != nil {
		err = o.context.Finish() // queued commands may still use the host memory
		o.context.keepAlive(o.hostMemory)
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

// Scope returns a function that releases, newest first, the objects that are made from now on. Before that it sets
// every user event that is still unset, and waits for every queue from [Context.NewQueue].
func (c *Context) Scope() (release func() error) {
	mark := c.made
	return func() error {
		err := c.finishAll()
		for len(c.live) > 0 && c.live[len(c.live)-1].serial > mark {
			newest := c.live[len(c.live)-1]
			err = errors.Join(err, newest.context.unlessFailed(newest.Release()))
		}
		return err
	}
}
