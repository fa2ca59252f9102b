package cl

import (
	"errors"
	"slices"
)

// ledger is what a context shares with those that are made from it.
type ledger struct {
	live    []*object
	made    int
	guarded []guarded
	retired []func() // each frees host memory whose scope has ended

	events     *[]Handle   // non-nil while commands are being timed
	submission *submission // non-nil during Queue.Submit

	unset []*Event // user events
	busy  []*Queue // those that have had a command since they were last finished
	tails []*Event // markers behind the commands of queues that were released while busy
	lent  [][]Arg  // host memory that those commands may still use
}

func (l *ledger) lend(args []Arg) {
	if len(l.busy)+len(l.tails) > 0 {
		l.lent = append(l.lent, args)
	}
}

// drain lets all commands end. No object may be released while a command waits for a user event.
func (l *ledger) drain() (err error) {
	for len(l.unset) > 0 {
		err = errors.Join(err, l.unset[0].Set(Complete))
	}
	for len(l.busy) > 0 {
		queue := l.busy[0]
		err = errors.Join(err, queue.context.unlessFailed(queue.Finish()))
	}
	for _, tail := range l.tails {
		err = errors.Join(err, tail.context.unlessFailed(tail.context.Wait(tail)), tail.Release())
	}
	l.tails, l.lent = nil, nil
	return err
}

// unlessFailed drops an error once a user event has been made to fail: the state of the context is then the driver's
// to define.
func (c *Context) unlessFailed(err error) error {
	if _, refused := errors.AsType[*Error](err); refused && c.failed {
		return nil
	}
	return err
}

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
		o.context.lend(o.retains)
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
		err := c.drain()
		for len(c.live) > 0 && c.live[len(c.live)-1].serial > mark {
			newest := c.live[len(c.live)-1]
			err = errors.Join(err, newest.context.unlessFailed(newest.Release()))
		}
		return err
	}
}
