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
				for _, l := range copies {
					step(l)
				}
			}
		}
		bench.Measure(t, bench.Work{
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
	use       func() error // enqueues a tiny kernel on the buffer, which forces the transfer
	last      *cl.Event    // the event of the last command that was enqueued
}

func newQueuedCopy(t *harness.T, d direction, size int) *queuedCopy {
	device := newBuffer(t, size)
	return &queuedCopy{
		t: t, direction: d, queue: harness.Must(t.CL().NewQueue(0)),
		device: device, host: harness.Must(t.CL().PinnedMemory(size)), use: touch(t, device),
	}
}

// refreshData gives the source new data, and runs a kernel on the buffer so that it is on the device.
func (l *queuedCopy) refreshData() {
	if l.direction == toDevice {
		l.data = newRandomData(l.t)
		l.data.fill(l.host)
		overwrite(l.device, len(l.host))()
	} else {
		evictHostCache(l.t, l.device, l.host)
		l.data = refreshData(l.t, l.device, len(l.host))
	}
	harness.Do(l.use())
}

func (l *queuedCopy) start() {
	last := func() error { return l.device.Read(0, l.host) }
	if l.direction == toDevice {
		harness.Must(l.queue.Submit(cl.Way{}, func() error { return l.device.Write(0, l.host) }))
		last = l.use
	}
	l.last = harness.Must(l.queue.Submit(cl.Way{Event: true}, last))
	harness.Do(l.queue.Flush())
}

func (l *queuedCopy) finish() {
	harness.Do(l.t.CL().Wait(l.last))
	harness.Do(l.last.Release())
}

func (l *queuedCopy) verify() {
	if l.direction == toDevice {
		expect(l.t, l.device, len(l.host), l.data.stream)
	} else {
		compare(l.t, 0, l.host, l.data.stream)
	}
}
