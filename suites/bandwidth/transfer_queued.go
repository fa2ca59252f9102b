package bandwidth

import (
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

const bothWays direction = "both"

// queuedTransfer moves pinned memory without blocking, each direction on a queue of its own. It is timed by the host's
// clock, and the destination is compared with the source.
var queuedTransfer = harness.Test[direction]{
	Name:    "bandwidth/transfer/queued",
	Rule:    transferRule,
	Params:  harness.Each("", toDevice, toHost, bothWays),
	Program: func(direction) string { return buffer.Name },
	Run: func(t *harness.T, d direction) {
		size, directions := transferSize(t), []direction{d}
		if d == bothWays {
			size, directions = size/2, []direction{toDevice, toHost}
		}
		var copies []*queuedCopy
		for _, d := range directions {
			copies = append(copies, newQueuedCopy(t, d, size))
		}
		each := func(steps ...func(*queuedCopy)) {
			for _, step := range steps {
				for _, c := range copies {
					step(c)
				}
			}
		}
		bench.Measure(t, bench.Work{
			// A time below Floor is too short to be true. Scrub runs before each repeat, and Verify after it.
			Bytes: len(copies) * size, Clock: bench.Host, Floor: transferFloor(t, copies[0].device, size),
			Scrub:  func() { each((*queuedCopy).refreshData) },
			Verify: func(bench.Launch) { each((*queuedCopy).verify) },
			Run: func(bench.Launch) error {
				each((*queuedCopy).start, (*queuedCopy).finish)
				return nil
			},
		})
	},
}

// queuedCopy is a non-blocking transfer in one direction.
type queuedCopy struct {
	t         *harness.T
	direction direction
	queue     *cl.Queue
	device    *cl.Mem
	host      []byte
	data      randomData
	useBuffer func() error // enqueues a tiny kernel on the buffer, which forces the transfer
	last      *cl.Event    // the event of the last command that was enqueued
}

func newQueuedCopy(t *harness.T, d direction, size int) *queuedCopy {
	device := newBuffer(t, size)
	return &queuedCopy{
		t: t, direction: d, queue: harness.Must(t.CL().NewQueue(0)),
		device: device, host: harness.Must(t.CL().PinnedMemory(size)), useBuffer: touch(t, device),
	}
}

// refreshData gives the source new data, and runs a kernel on the buffer so that it is on the device.
func (c *queuedCopy) refreshData() {
	if c.direction == toDevice {
		c.data = newRandomData(c.t)
		c.data.fill(c.host)
		overwrite(c.device, len(c.host))()
	} else {
		evictHostCache(c.t, c.device, c.host)
		c.data = refreshData(c.t, c.device, len(c.host))
	}
	harness.Do(c.useBuffer())
}

func (c *queuedCopy) start() {
	last := func() error { return c.device.Read(0, c.host) }
	if c.direction == toDevice {
		harness.Must(c.queue.Submit(cl.Way{}, func() error { return c.device.Write(0, c.host) }))
		last = c.useBuffer
	}
	c.last = harness.Must(c.queue.Submit(cl.Way{Event: true}, last))
	harness.Do(c.queue.Flush())
}

func (c *queuedCopy) finish() {
	harness.Do(c.t.CL().Wait(c.last))
	harness.Do(c.last.Release())
}

func (c *queuedCopy) verify() {
	if c.direction == toDevice {
		expect(c.t, c.device, len(c.host), c.data.stream)
	} else {
		compare(c.t, 0, c.host, c.data.stream)
	}
}
