package bandwidth

import (
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

const bothWays direction = "both"

// queuedTransfer moves pinned memory without blocking, each direction on a queue of its own.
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
		var legs []*leg
		for _, d := range directions {
			legs = append(legs, newLeg(t, d, size))
		}
		each := func(steps ...func(*leg)) {
			for _, step := range steps {
				for _, l := range legs {
					step(l)
				}
			}
		}
		bench.Measure(t, bench.Work{
			Bytes: len(legs) * size, Clock: bench.Host, Floor: transferFloor(t, legs[0].device, size),
			Scrub:  func() { each((*leg).renew) },
			Verify: func(bench.Launch) { each((*leg).verify) },
			Run: func(bench.Launch) error {
				each((*leg).start, (*leg).finish)
				return nil
			},
		})
	},
}

// leg is a transfer in one direction.
type leg struct {
	t         *harness.T
	direction direction
	queue     *cl.Queue
	device    *cl.Mem
	host      []byte
	data      noise
	use       func() error
	last      *cl.Event
}

func newLeg(t *harness.T, d direction, size int) *leg {
	device := newBuffer(t, size)
	return &leg{
		t: t, direction: d, queue: harness.Must(t.CL().NewQueue(0)),
		device: device, host: harness.Must(t.CL().PinnedMemory(size)), use: touch(t, device),
	}
}

// renew gives the source new data, and leaves the buffer on the device.
func (l *leg) renew() {
	if l.direction == toDevice {
		l.data = newNoise(l.t)
		l.data.fill(l.host)
		scrub(l.device, len(l.host))()
	} else {
		uncache(l.t, l.device, l.host)
		l.data = renew(l.t, l.device, len(l.host))
	}
	harness.Do(l.use())
}

func (l *leg) start() {
	last := func() error { return l.device.Read(0, l.host) }
	if l.direction == toDevice {
		harness.Must(l.queue.Submit(cl.Way{}, func() error { return l.device.Write(0, l.host) }))
		last = l.use
	}
	l.last = harness.Must(l.queue.Submit(cl.Way{Event: true}, last))
	harness.Do(l.queue.Flush())
}

func (l *leg) finish() {
	harness.Do(l.t.CL().Wait(l.last))
	harness.Do(l.last.Release())
}

func (l *leg) verify() {
	if l.direction == toDevice {
		expect(l.t, l.device, len(l.host), l.data.stream)
	} else {
		compare(l.t, 0, l.host, l.data.stream)
	}
}
