package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests command-buffers. Each case builds a sequence of steps, which runs on the device and on the model in
// reference/memory, and the data must agree. A way is one method to read or write an object, such as a copy or a
// kernel. A step with the field Into is recorded in that command-buffer. c.Follow adds a step with the waits that it
// needs, and c.Check runs the sequence and reads every object.

var commandBufferTests = harness.Suite{recordedCommands, syncPoints, reusedCommandBuffer, updatedKernel}

var (
	commandBufferRule  = harness.API("Command-Buffers")
	needsCommandBuffer = harness.Extension(sequences.CommandBufferExtension)
)

type recordedCommand struct {
	kind memory.Kind
	way  sequences.Way
}

// recordedCommands records one command, and enqueues it twice. The objects get new data in between, so the second run
// must read and write them again. The command-buffer is released while that run may be pending.
var recordedCommands = harness.Test[recordedCommand]{
	Name: "commands/command_buffer/command",
	Rule: commandBufferRule,
	// QuickOnly lists the cases of the quick profile.
	Params: harness.Combine(func(p *recordedCommand) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.kind, memory.Buffer, memory.SVM, memory.FineSVM, memory.SystemSVM,
				memory.Image1D, memory.Image1DArray, memory.Image2D, memory.Image2DArray, memory.Image3D),
			harness.Expand("", &p.way, func() []sequences.Way {
				return sequences.Suitable(exampleObject(p.kind), sequences.RecordedWays)
			}),
		}
	}).QuickOnly(func(p recordedCommand) bool {
		return p.kind == memory.Buffer || p.kind == memory.SVM || p.kind == memory.Image2D
	}),
	Needs:   harness.Always[recordedCommand](needsCommandBuffer),
	Program: func(p recordedCommand) string { return programOf(p.kind) },
	Run: func(t *harness.T, p recordedCommand) {
		c := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{})
		enqueue := c.Use(p.way, c.Ready(c.Shape(p.kind, small)), sequences.Inner)
		c.Follow(enqueue, 0)
		for i := range c.Objects {
			c.Do(c.Use(sequences.Plain(memory.Read), memory.ObjectID(i+1), sequences.Whole))
			c.Do(c.Use(sequences.Plain(memory.Write), memory.ObjectID(i+1), sequences.Whole))
		}
		c.Follow(enqueue, 0)
		c.Do(memory.Step{Op: memory.ReleaseCommandBuffer, Of: enqueue.Of})
		c.Check(t)
	},
}

// recordedOrder is a way to order two commands within a command-buffer.
type recordedOrder struct {
	queue memory.Queue
	// join records what lies between the two commands, and returns the sync-points that the second waits for.
	join func(c *sequences.Composer, first memory.Step) []memory.StepID
}

var recordedOrders = []named[recordedOrder]{
	{"in_order", recordedOrder{join: func(*sequences.Composer, memory.Step) []memory.StepID { return nil }}},
	{"in_order_listed", recordedOrder{join: bySyncPoint}},
	{"wait_list", recordedOrder{outOfOrder[0], bySyncPoint}},
	{"long_wait_list", recordedOrder{outOfOrder[0], byOneOfManySyncPoints}},
	{"barrier", recordedOrder{outOfOrder[0], func(c *sequences.Composer, first memory.Step) []memory.StepID {
		c.Do(memory.Step{Op: memory.Barrier, Into: first.Into})
		return nil
	}}},
	{"barrier_with_list", recordedOrder{outOfOrder[0], func(c *sequences.Composer, first memory.Step) []memory.StepID {
		c.Do(memory.Step{Op: memory.Barrier, Into: first.Into, After: []memory.StepID{first.ID}})
		return nil
	}}},
}

func bySyncPoint(_ *sequences.Composer, first memory.Step) []memory.StepID {
	return []memory.StepID{first.ID}
}

// byOneOfManySyncPoints puts the first command at the end of a list whose other commands complete at once.
func byOneOfManySyncPoints(c *sequences.Composer, first memory.Step) (list []memory.StepID) {
	for range 4 {
		fill := c.Use(sequences.Plain(memory.Fill), c.Ready(c.Shape(memory.Buffer, small)), sequences.Inner)
		fill.Into = first.Into
		list = append(list, c.Do(fill))
	}
	return append(list, first.ID)
}

type syncPointCase struct {
	order         named[recordedOrder]
	first, second sequences.Way // they vary by subcase
	claims        sequences.Claims
}

// syncPoints records a slow command on a whole buffer, and then a quick one on its end. At least one of them writes, so
// a wrong order changes the data.
var syncPoints = harness.Test[syncPointCase]{
	Name: "commands/command_buffer/order",
	Rule: commandBufferRule,
	Params: harness.Combine(func(p *syncPointCase) harness.Fields {
		return harness.Fields{harness.Vary("", &p.order, recordedOrders...)}
	}),
	Subcases: harness.Combine(func(p *syncPointCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.first, waysNamed("fill", "copy_in", "copy_out")...),
			harness.Vary("", &p.second, waysNamed("fill", "kernel_update", "copy_out")...),
		}
	}).Where(func(p syncPointCase) bool { return p.first.Writes || p.second.Writes }),
	Needs:   harness.Always[syncPointCase](needsCommandBuffer),
	Program: func(syncPointCase) string { return programOf(memory.Buffer) },
	Setup:   func(t *harness.T, p *syncPointCase) { p.claims = sequences.Survey(t, false) },
	Run: func(t *harness.T, p syncPointCase) {
		c := sequences.Compose(t.Rand(), p.claims, p.order.value.queue)
		id := c.Ready(c.Shape(memory.Buffer, 256<<10))
		first, second := c.Use(p.first, id, sequences.Whole), c.Use(p.second, id, sequences.Tail)
		first.Into = c.Do(memory.Step{Op: memory.CreateCommandBuffer})
		first.ID = c.Do(first)
		second.Into, second.After = first.Into, p.order.value.join(c, first)
		c.Do(second)
		c.Do(memory.Step{Op: memory.EnqueueCommandBuffer, Of: first.Into})
		c.Check(t)
	},
}

func waysNamed(names ...string) (ways []sequences.Way) {
	for _, name := range names {
		ways = append(ways, sequences.Named(name))
	}
	return ways
}

type reuseCase struct {
	reuse  named[memory.Reuse]
	queues named[[]memory.Queue]
}

// reusedCommandBuffer enqueues one command-buffer four times, in each of the queues in turn. Its kernel changes the
// bytes that the run before has written. If the reuse allows it, all four wait for a user event.
var reusedCommandBuffer = harness.Test[reuseCase]{
	Name: "commands/command_buffer/reuse",
	Rule: commandBufferRule,
	Params: harness.Combine(func(p *reuseCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.reuse, []named[memory.Reuse]{
				{"after_completion", memory.AfterCompletion},
				{"while_pending", memory.InOrder},
				{"simultaneous", memory.Simultaneous},
			}...),
			harness.Vary("", &p.queues, []named[[]memory.Queue]{
				{"in_order", inOrder}, {"out_of_order", outOfOrder}, {"two_queues", twoQueues},
			}...),
		}
	}),
	Needs:   harness.Always[reuseCase](needsCommandBuffer),
	Program: func(reuseCase) string { return programOf(memory.Buffer) },
	Run: func(t *harness.T, p reuseCase) {
		c := sequences.Compose(t.Rand(), sequences.Survey(t, false), p.queues.value...)
		kernel := c.Use(sequences.Named("kernel_update"), c.Ready(c.Shape(memory.Buffer, small)), sequences.Inner)
		kernel.Into = c.Do(memory.Step{Op: memory.CreateCommandBuffer, Reuse: p.reuse.value})
		c.Do(kernel)
		if p.reuse.value != memory.AfterCompletion {
			holdQueue(c)
		}
		for run := range 4 {
			c.Follow(memory.Step{Op: memory.EnqueueCommandBuffer, Of: kernel.Into, Event: true}, run%len(c.Queues))
		}
		c.Check(t)
	},
}

// holdQueue makes the later commands of the first queue wait for a user event, which c.Check sets at the end.
func holdQueue(c *sequences.Composer) {
	c.Do(memory.Step{Op: memory.Barrier, After: []memory.StepID{c.Do(memory.Step{Op: memory.Hold})}})
}

// The times at which a kernel is updated.
const (
	beforeFirstRun = "before_first_run"
	betweenRuns    = "between_runs"
	whilePending   = "while_pending" // the earlier run must keep the old values
)

type updateCase struct{ field, time string }

// update gives an Update step for a recorded kernel. Each call gives other values.
func (p updateCase) update(c *sequences.Composer, kernel memory.Step) memory.Step {
	step := memory.Step{Op: memory.Update, Of: kernel.ID}
	size := 1 + c.IntN(kernel.Extent[0]/2)
	switch p.field {
	case "global_offset": // a smaller size leaves space for the offset
		step.Extent, step.GlobalOffset = [3]int{size, 1, 1}, 1+c.IntN(kernel.Extent[0]/2)
	case "global_size":
		step.Extent = [3]int{size, 1, 1}
	default:
		kind := c.Object(kernel.To.Object).Kind
		step.From = memory.Place{Object: c.Ready(c.Shape(kind, 2*small)), Origin: [3]int{size}}
		step.To = memory.Place{Object: c.Ready(c.Shape(kind, 2*small)), Origin: [3]int{size / 2}}
	}
	return step
}

// updatedKernel updates the second of two recorded launches of one kernel, twice. The first launch must not change.
var updatedKernel = harness.Test[updateCase]{
	Name: "commands/command_buffer/update",
	Rule: harness.API("Mutable Commands"),
	Params: harness.Combine(func(p *updateCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.field, "arguments", "svm_arguments", "global_size", "global_offset"),
			harness.Vary("", &p.time, beforeFirstRun, betweenRuns, whilePending),
		}
	}),
	Needs:   harness.Always[updateCase](harness.Extension(sequences.MutableDispatchExtension)),
	Program: func(updateCase) string { return programOf(memory.Buffer) },
	Run: func(t *harness.T, p updateCase) {
		c, kind := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{}), memory.Buffer
		if p.field == "svm_arguments" {
			kind = memory.SVM
		}
		create := memory.Step{Op: memory.CreateCommandBuffer, Mutable: true}
		if p.time == whilePending {
			create.Reuse = memory.Simultaneous
		}
		enqueue := memory.Step{Op: memory.EnqueueCommandBuffer, Of: c.Do(create)}
		var kernel memory.Step
		for range 2 {
			kernel = c.Use(sequences.Named("kernel_update"), c.Ready(c.Shape(kind, small)), sequences.Inner)
			kernel.Into = enqueue.Of
			kernel.ID = c.Do(kernel)
		}
		updates := []memory.Step{p.update(c, kernel), p.update(c, kernel)}
		if p.time == whilePending {
			holdQueue(c)
		}
		if p.time != beforeFirstRun {
			c.Follow(enqueue, 0)
		}
		for _, update := range updates {
			c.Follow(update, 0)
			c.Follow(enqueue, 0)
		}
		c.Follow(enqueue, 0) // the latest update must last
		c.Check(t)
	},
}
