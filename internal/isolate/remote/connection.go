package remote

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
)

// connection is the host's side of a worker on the target. The agent sends all that the supervisor may ask about the
// worker, so no method but Read and Wait waits for the link.
type connection struct {
	link    *link
	id      int
	shares  *shares
	onFlood func()
	events  *queue[event]
	replies chunks
	killed  atomic.Bool

	// These belong to the reply or the end that was read last.
	tail    string
	printed []byte
	end     *end

	mu     sync.Mutex
	latest sample
	isOver bool // latest is final
}

// ask sends a request that the agent answers with one event.
func (c *connection) ask(r request) (event, error) {
	r.ID = c.id
	c.link.send(r)
	e, ok := c.events.take()
	switch {
	case !ok:
		return e, ErrLost
	case e.Failure != nil:
		return e, e.Failure
	}
	return e, nil
}

func (c *connection) receive(e event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.Sample != nil {
		c.latest = *e.Sample
		return
	}
	c.latest.Activity = worker.Activity{}
	if e.End != nil {
		c.latest.Activity, c.isOver = e.End.Activity, true
	}
	c.events.put(e)
}

func (c *connection) nextReply() ([]byte, bool) {
	if c.end != nil {
		return nil, false
	}
	e, ok := c.events.take()
	if ok && (e.Reply != nil || e.End != nil) {
		c.tail, c.printed, c.end = e.Tail, append(c.printed, e.Printed...), e.End
	}
	return e.Reply, ok && e.Reply != nil
}

func (c *connection) Read(p []byte) (int, error) { return c.replies.Read(p) }

func (c *connection) Write(p []byte) (int, error) {
	c.shares.sendNew(c.link)
	c.link.send(request{ID: c.id, Input: bytes.Clone(p)})
	return len(p), nil
}

func (c *connection) sample() sample {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.latest
	if !c.isOver && c.link.isLate() { // a slow link must not use up a case's time
		s.Activity.Call, s.Activity.Signal, s.IsRunnable = worker.InFrontEnd, "", true
	}
	return s
}

func (c *connection) Activity() worker.Activity    { return c.sample().Activity }
func (c *connection) ProcessorTime() time.Duration { return c.sample().ProcessorTime }
func (c *connection) IsRunnable() bool             { return c.sample().IsRunnable }

func (c *connection) Output() transport.Output { return c }
func (c *connection) Tail() string             { return c.tail }
func (c *connection) Reset()                   { c.tail = "" }

func (c *connection) Take() (all []byte) {
	all, c.printed = c.printed, nil
	return all
}

// Dumps gives those of the job in which the worker has ended. The agent has chosen them by the target's own clock.
func (c *connection) Dumps(time.Time) ([]harness.File, []string) {
	if c.end == nil {
		return nil, nil
	}
	return c.end.Dumps, c.end.TooLarge
}

func (c *connection) Kill() {
	if c.killed.CompareAndSwap(false, true) {
		c.link.send(request{ID: c.id, Kill: true})
		c.events.put(event{}) // ends a Read
	}
}

func (c *connection) Wait() transport.Exit {
	c.Kill()
	for c.end == nil {
		e, ok := c.events.take()
		if !ok {
			return transport.Exit{Lost: true}
		}
		c.tail, c.printed, c.end = e.Tail, append(c.printed, e.Printed...), e.End
	}
	if c.end.Flooded && c.onFlood != nil {
		c.onFlood()
	}
	return c.end.Exit
}

func (c *connection) Close() {
	c.link.send(request{ID: c.id, Close: true})
	c.link.forget(c)
}
