package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests which queue on the device is the default. The random sequences launch kernels that use such queues.

// A defaultQueueUse adds steps to a sequence in which the step first has created the default queue.
type defaultQueueUse func(c *sequences.Composer, first memory.StepID)

var defaultDeviceQueue = harness.Test[named[defaultQueueUse]]{
	Name: "commands/device_queue/default",
	Rule: harness.API("Command-Queues"),
	Params: rows(
		named[defaultQueueUse]{"asked_twice", func(c *sequences.Composer, first memory.StepID) {
			c.Do(memory.Step{Op: memory.CreateDeviceQueue, Default: true})
			c.Do(memory.Step{Op: memory.ReleaseDeviceQueue, Of: first})
		}},
		named[defaultQueueUse]{"replaced", func(c *sequences.Composer, first memory.StepID) {
			c.Do(memory.Step{Op: memory.SetDefaultQueue, Of: c.Do(memory.Step{Op: memory.CreateDeviceQueue})})
			c.Do(memory.Step{Op: memory.ReleaseDeviceQueue, Of: first})
		}},
	),
	Covers: harness.Always[named[defaultQueueUse]]("__opencl_c_device_enqueue"),
	Run: func(t *harness.T, use named[defaultQueueUse]) {
		c := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{})
		use.value(c, c.Do(memory.Step{Op: memory.CreateDeviceQueue, Default: true}))
		c.Check(t)
	},
}
