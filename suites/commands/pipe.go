package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests that a pipe keeps its packets from one kernel to the next. Each case builds a sequence of commands,
// which runs on the device and on the model in reference/memory, and the data must agree. c.Check runs the sequence.

var pipeRule = harness.API("Creating Pipe Objects")

const pipeFeature = "__opencl_c_pipes"

type pipeUse struct {
	capacity int
	first    memory.Op // the first kernel on the new pipe; a read must fail and change nothing
}

// pipeContent writes and reads a pipe many times, so that the packets wrap around its end. It fills the pipe to its
// capacity, and also reads from it when it is empty.
var pipeContent = harness.Test[pipeUse]{
	Name: "commands/pipe/content",
	Rule: pipeRule,
	Params: harness.Combine(func(p *pipeUse) harness.Fields {
		return harness.Fields{
			harness.Vary("capacity", &p.capacity, 1, 7, 64),
			harness.Vary("first", &p.first, memory.WritePipe, memory.ReadPipe),
		}
	}).QuickOnly(func(p pipeUse) bool { return p.capacity == 7 }), // these are the cases of the quick profile
	Covers:  harness.Always[pipeUse](pipeFeature),
	Program: func(pipeUse) string { return programOf(memory.Pipe) },
	Run: func(t *harness.T, p pipeUse) {
		c, capacity := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{}), p.capacity
		pipe := c.Make(memory.Object{Kind: memory.Pipe, Size: [3]int{capacity, 1, 1}})
		from, to := c.Ready(c.Shape(memory.Buffer, small)), c.Ready(c.Shape(memory.Buffer, small))
		if p.first == memory.ReadPipe {
			c.Do(c.UsePipe(memory.ReadPipe, pipe, to, capacity/2+1))
		}
		for _, reads := range []int{capacity/2 + 1, capacity/3 + 1, capacity, capacity} {
			c.Do(c.UsePipe(memory.WritePipe, pipe, from, capacity-c.Packets(pipe)))
			c.Do(c.UsePipe(memory.ReadPipe, pipe, to, reads))
			c.Do(c.Use(sequences.Plain(memory.Read), to, sequences.Whole))
		}
		c.Do(c.UsePipe(memory.ReadPipe, pipe, to, capacity))
		c.Check(t)
	},
}

// pipeOrder orders a kernel that reads a pipe after the one that writes it, with each method of the test of order.
var pipeOrder = harness.Test[orderingMethod]{
	Name:    "commands/pipe/order",
	Rule:    pipeRule,
	Params:  harness.Each("", orderingMethods...).Where(func(m orderingMethod) bool { return m.name != "two_devices" }),
	Covers:  harness.Always[orderingMethod](pipeFeature),
	Program: func(orderingMethod) string { return programOf(memory.Pipe) },
	Run: func(t *harness.T, method orderingMethod) {
		c := sequences.Compose(t.Rand(), sequences.Survey(t, false), method.queues...)
		pipe := c.Make(memory.Object{Kind: memory.Pipe, Size: [3]int{small, 1, 1}})
		write := c.UsePipe(memory.WritePipe, pipe, c.Ready(c.Shape(memory.Buffer, small)), small)
		read := c.UsePipe(memory.ReadPipe, pipe, c.Ready(c.Shape(memory.Buffer, small)), small)
		method.add(c, write, read)
		c.Check(t)
	},
}
