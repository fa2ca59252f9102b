package commands

import (
	"slices"

	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests the order of commands. Each subcase builds a sequence of commands, which runs on the device and on
// the model in reference/memory, and the data must agree. A way is one method to read or write an object, such as a
// copy, a map or a kernel. A span is the part of the object that it covers, and a Hold step makes a user event.

// An orderingMethod is one way to make a second command run after a first. The first command goes to the first queue,
// and the second to the last.
type orderingMethod struct {
	name   string
	queues []memory.Queue
	// held makes the first command wait for a user event. Otherwise the first command is a slow one. In both cases the
	// second would finish earlier if the driver ignored the order.
	held bool
	// join adds the steps between the two commands, and returns the wait list of the second.
	join func(c *sequences.Composer, first memory.StepID) []memory.StepID
}

func (m orderingMethod) String() string { return m.name }

var (
	inOrder    = []memory.Queue{{}}
	outOfOrder = []memory.Queue{{OutOfOrder: true}}
	twoQueues  = []memory.Queue{{}, {}}
)

var orderingMethods = []orderingMethod{
	{name: "in_order", queues: inOrder, join: byNothing},
	{name: "in_order_held", queues: inOrder, held: true, join: byNothing},
	{name: "wait_list", queues: outOfOrder, held: true, join: byEvent},
	{name: "long_wait_list", queues: outOfOrder, held: true, join: byOneOfMany},
	{name: "marker", queues: outOfOrder, held: true, join: by(memory.Marker, false)},
	{name: "marker_with_list", queues: outOfOrder, held: true, join: by(memory.Marker, true)},
	{name: "barrier", queues: outOfOrder, held: true, join: by(memory.Barrier, false)},
	{name: "barrier_with_list", queues: outOfOrder, held: true, join: by(memory.Barrier, true)},
	{name: "two_queues", queues: twoQueues, held: true, join: byEvent},
	{name: "two_queues_long_wait_list", queues: twoQueues, held: true, join: byOneOfMany},
	{name: "two_queues_marker", queues: twoQueues, held: true, join: by(memory.Marker, true)},
	{name: "two_queues_barrier", queues: twoQueues, held: true, join: by(memory.Barrier, true)},
	{name: "two_devices", queues: []memory.Queue{{}, {OnPeer: true}}, held: true, join: byEvent},
	{name: "wait", queues: twoQueues, join: by(memory.Wait, true)},
	{name: "finish", queues: twoQueues, join: byFinish},
	{name: "blocking_read", queues: twoQueues, join: byBlockingRead},
}

func byNothing(*sequences.Composer, memory.StepID) []memory.StepID { return nil }

func byEvent(_ *sequences.Composer, first memory.StepID) []memory.StepID {
	return []memory.StepID{first}
}

// byOneOfMany puts the first command's event at a random place in a wait list whose other events complete at once.
func byOneOfMany(c *sequences.Composer, first memory.StepID) (list []memory.StepID) {
	spare := c.Ready(c.Shape(memory.Buffer, small))
	for range 4 {
		read := c.Use(sequences.Plain(memory.Read), spare, sequences.Inner)
		read.Queue = len(c.Queues) - 1
		list = append(list, c.Do(read))
	}
	return slices.Insert(list, c.IntN(len(list)+1), first)
}

// by puts a marker, a barrier or clWaitForEvents between the two commands. If listed is set, its wait list is the first
// command.
func by(op memory.Op, listed bool) func(*sequences.Composer, memory.StepID) []memory.StepID {
	return func(c *sequences.Composer, first memory.StepID) []memory.StepID {
		step := memory.Step{Op: op, Queue: len(c.Queues) - 1}
		if listed {
			step.After = []memory.StepID{first}
		}
		id := c.Do(step)
		if op == memory.Marker && c.Queues[step.Queue].OutOfOrder {
			return []memory.StepID{id}
		}
		return nil
	}
}

func byFinish(c *sequences.Composer, _ memory.StepID) []memory.StepID {
	c.Do(memory.Step{Op: memory.Finish})
	return nil
}

func byBlockingRead(c *sequences.Composer, _ memory.StepID) []memory.StepID {
	read := c.Use(sequences.Plain(memory.Read), c.Ready(c.Shape(memory.Buffer, small)), sequences.Whole)
	read.Blocking = true
	c.Do(read)
	return nil
}

type ordering struct {
	method orderingMethod
	kind   memory.Kind
	first  sequences.Way // how the first command accesses the object

	second sequences.Way // how the second does; it varies by subcase
	claims sequences.Claims
}

func (p *ordering) ways() []sequences.Way { return sequences.WaysTo(exampleObject(p.kind)) }

func orderings(methods []orderingMethod) harness.Params[ordering] {
	return harness.Combine(func(p *ordering) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.method, methods...),
			harness.Vary("", &p.kind, commandKinds...),
			harness.Expand("first", &p.first, p.ways),
		}
	})
}

// ordered checks that two commands on the same bytes run in the required order. At least one of them writes, so a wrong
// order changes the data.
var ordered = harness.Test[ordering]{
	Name: "commands/order",
	Rule: harness.API("Execution Model"),
	// The quick profile has one case for each value of each parameter, and those for which isCommon is true.
	Params: orderings(orderingMethods).QuickSingles().QuickAlso(ordering.isCommon),
	Subcases: harness.Combine(func(p *ordering) harness.Fields {
		return harness.Fields{harness.Expand("", &p.second, p.ways)}
	}).Where(func(p ordering) bool { return p.first.Writes || p.second.Writes }),
	Program: func(p ordering) string { return programOf(p.kind) },
	Setup: func(t *harness.T, p *ordering) {
		p.claims = sequences.Survey(t, p.method.queues[len(p.method.queues)-1].OnPeer)
	},
	Run: func(t *harness.T, p ordering) {
		p.compose(sequences.Compose(t.Rand(), p.claims, p.method.queues...)).Check(t)
	},
}

// isCommon selects for the quick profile every command in an in-order queue, and a buffer fill with every method.
func (p ordering) isCommon() bool {
	onBuffer := p.kind == memory.Buffer
	return p.method.name == "in_order_held" ||
		p.method.name == "in_order" && onBuffer && p.first.Writes ||
		onBuffer && p.first.Op == memory.Fill
}

func (p ordering) compose(c *sequences.Composer) *sequences.Composer {
	const long = 512 << 10
	size, firstSpan, secondSpan := long, sequences.Whole, sequences.Tail
	if p.first.Op == memory.Kernel {
		firstSpan = sequences.Tail
	}
	if p.method.held {
		size, firstSpan, secondSpan = small, sequences.Inner, sequences.Inner
	}
	id := c.Ready(c.Shape(p.kind, size))
	first, second := c.Use(p.first, id, firstSpan), c.Use(p.second, id, secondSpan)
	if first.Op.Maps() { // the command that must come first is then the unmap
		first.Blocking = true
		first = memory.Step{Op: memory.Unmap, Of: c.Do(first)}
	}
	p.method.add(c, first, second)
	return c
}

// add adds two commands, and the steps that order them.
func (m orderingMethod) add(c *sequences.Composer, first, second memory.Step) {
	if m.held {
		first.After = []memory.StepID{c.Do(memory.Step{Op: memory.Hold})}
		second.Event = true
	}
	second.Queue, second.After = len(c.Queues)-1, m.join(c, c.Do(first))
	c.Do(second)
	if m.held {
		c.Do(memory.Step{Op: memory.Pause})
	}
}
