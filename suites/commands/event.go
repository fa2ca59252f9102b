package commands

import (
	"bytes"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/suites/internal/hostcheck"
	"clconform/suites/internal/sequences"
)

// This file tests events. An action is one clEnqueue function. Most tests add it to a sequence of commands, which
// c.Check runs on the device and compares with the model in reference/memory. c.Check calls its function for each
// command that asks for an event, right after enqueuing it. Inside t.Advise, a failure is only a warning.

var eventRule = harness.API("Event Objects")

func checkEventInfo(t *harness.T, e *cl.Event, command cl.CommandType, queue, context cl.Handle) {
	hostcheck.Is(t, "wrong CL_EVENT_COMMAND_TYPE", harness.Must(e.Info(cl.EventCommandType, 4)), command)
	hostcheck.Handle(t, "wrong CL_EVENT_COMMAND_QUEUE", harness.Must(e.Info(cl.EventCommandQueue, 8)), queue)
	hostcheck.Handle(t, "wrong CL_EVENT_CONTEXT", harness.Must(e.Info(cl.EventContext, 8)), context)
}

func statusOf(e *cl.Event) []byte { return harness.Must(e.Info(cl.EventCommandExecutionStatus, 4)) }

// eventInfo checks what clGetEventInfo reports for each kind of command.
var eventInfo = harness.Test[named[action]]{
	Name:    "commands/event/info",
	Rule:    eventRule,
	Params:  rows(actions...),
	Program: programOfAction,
	Run: func(t *harness.T, a named[action]) {
		c, step := a.value.start(t)
		c.Do(step)
		c.Check(t, func(q sequences.Queued) {
			checkEventInfo(t, q.Event, a.value.command, q.Queue.Handle, q.Context.Handle)
		})
	},
}

// profiling checks the profiling times of a command that runs between two writes in an in-order queue.
var profiling = harness.Test[named[action]]{
	Name:    "commands/event/profiling",
	Rule:    harness.API("Profiling Operations on Memory Objects and Kernels"),
	Params:  rows(actions...),
	Program: programOfAction,
	Run: func(t *harness.T, a named[action]) {
		if a.value.command == cl.CommandSVMFree {
			t.Require(harness.OpenCL(300))
		}
		c, step := a.value.start(t)
		write := c.Use(sequences.Plain(memory.Write), c.Ready(c.Shape(memory.Buffer, 64<<10)), sequences.Whole)
		write.Event = true
		for _, step := range []memory.Step{write, step, write} {
			c.Do(step)
		}
		var events []*cl.Event
		if c.Check(t, func(q sequences.Queued) { events = append(events, q.Event) }) {
			checkTimes(t, events[0], events[1], events[2])
		}
	},
}

func checkTimes(t *harness.T, before, e, after *cl.Event) {
	at := func(name string, e *cl.Event, p cl.Param) hostcheck.Number {
		return hostcheck.Number{Name: name, Bytes: harness.Must(e.ProfilingInfo(p))}
	}
	start, end := at("START", e, cl.ProfilingCommandStart), at("END", e, cl.ProfilingCommandEnd)
	queued, submit := at("QUEUED", e, cl.ProfilingCommandQueued), at("SUBMIT", e, cl.ProfilingCommandSubmit)
	times := []hostcheck.Number{queued, submit, start, end}
	if t.Device().Version >= 200 {
		times = append(times, at("COMPLETE", e, cl.ProfilingCommandComplete))
	}
	for i := range times[1:] {
		hostcheck.Ascending(t, "a command's profiling times are out of order", times[i], times[i+1])
	}
	const cause = "the profiling times of an in-order queue's commands overlap"
	t.Advise(func() { // a driver may reorder commands that do not depend on each other
		hostcheck.Ascending(t, cause, at("the END of the write before", before, cl.ProfilingCommandEnd), start)
		hostcheck.Ascending(t, cause, end, at("the START of the write after", after, cl.ProfilingCommandStart))
	})
}

// blockingWrite checks that a blocking write behind a slow command is complete when the call returns. Before OpenCL 3.0
// it may return as soon as it has copied the data.
var blockingWrite = harness.Test[named[action]]{
	Name: "commands/event/blocking",
	Rule: harness.API("Reading, Writing and Copying Buffer Objects"),
	Params: rows(actions...).Where(func(a named[action]) bool {
		writes := []cl.CommandType{cl.CommandWriteBuffer, cl.CommandWriteBufferRect, cl.CommandWriteImage}
		return slices.Contains(writes, a.value.command)
	}),
	Needs: harness.Always[named[action]](harness.OpenCL(300)),
	Run: func(t *harness.T, a named[action]) {
		c, step := a.value.start(t)
		step.Blocking = true
		size := min(1<<20, t.Device().Int(cl.DeviceMaxMemAllocSize)/2) // Shape may add an eighth to this size
		long := c.Use(sequences.Plain(memory.Fill), c.Ready(c.Shape(memory.Buffer, size)), sequences.Whole)
		for range 8 {
			c.Do(long)
			c.Do(step)
		}
		c.Check(t, func(q sequences.Queued) {
			hostcheck.Is(t, "a blocking write returns before it is complete", statusOf(q.Event), cl.Complete)
		})
	},
}

type callback struct {
	action named[action]
	status named[cl.Execution] // the execution status that the callback is registered for
	late   named[bool]         // register it after the command has ended, not before
}

var statuses = []named[cl.Execution]{{"submitted", cl.Submitted}, {"running", cl.Running}, {"complete", cl.Complete}}

func callbacksOn(commands []named[action]) harness.Params[callback] {
	return harness.Combine(func(p *callback) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.action, commands...),
			harness.Vary("status", &p.status, statuses...),
			harness.Vary("set", &p.late, named[bool]{"before", false}, named[bool]{"after", true}),
		}
	})
}

// callbacks sets two callbacks on a command, either while it waits for a user event or after it has completed. Each
// must be called once, and not early.
var callbacks = harness.Test[callback]{
	Name: "commands/event/callback",
	Rule: eventRule,
	// With QuickSingles, the quick profile has each value of a parameter, but not each pair.
	// QuickAlso adds cases to the quick profile.
	Params: callbacksOn(actions).QuickSingles().QuickAlso(func(p callback) bool {
		return p.action.value.command == cl.CommandNDRangeKernel
	}),
	Needs: func(p callback) []harness.Need {
		if p.status.value == cl.Complete {
			return nil
		}
		return []harness.Need{harness.OpenCL(200)} // OpenCL 1.2 accepts only CL_COMPLETE
	},
	Program: func(p callback) string { return programOfAction(p.action) },
	Run:     runCallback,
}

func runCallback(t *harness.T, p callback) {
	c, step := p.action.value.start(t)
	// The command waits for a user event, which c.Check sets at the end.
	step.After = []memory.StepID{c.Do(memory.Step{Op: memory.Hold})}
	c.Do(step)
	var event *cl.Event
	var set []*cl.Callback
	setTwo := func() {
		for range 2 {
			set = append(set, harness.Must(event.SetCallback(p.status.value)))
		}
	}
	succeeded := c.Check(t, func(q sequences.Queued) {
		event = q.Event
		if p.late.value {
			return
		}
		setTwo()
		harness.Do(q.Queue.Flush())
		if p.status.value != cl.Submitted {
			hostcheck.NotCalled(t, "a callback comes while its command still waits for a user event", set[0])
		}
	})
	if succeeded && p.late.value {
		setTwo()
	}
	for i := 0; i < len(set) && !t.Failed(); i++ {
		if notes, called := hostcheck.Called(t, set[i]); called {
			hostcheck.Is(t, "a callback is not given the status that it was set for", notes.Status, p.status.value)
		}
	}
}

var userEvent = harness.Test[struct{}]{
	Name: "commands/event/user",
	Rule: eventRule,
	Run: func(t *harness.T, _ struct{}) {
		e := harness.Must(t.CL().NewUserEvent())
		checkEventInfo(t, e, cl.CommandUser, 0, t.CL().Handle)
		hostcheck.Is(t, "a new user event is not CL_SUBMITTED", statusOf(e), cl.Submitted)
		callback := harness.Must(e.SetCallback(cl.Complete))
		hostcheck.NotCalled(t, "a callback comes before its user event is set", callback)
		harness.Do(e.Set(cl.Complete))
		hostcheck.Is(t, "a user event that is set is not CL_COMPLETE", statusOf(e), cl.Complete)
		harness.Do(t.CL().Wait(e))
		hostcheck.Called(t, callback)
	},
}

// failedEvent sets a user event to an error status. The read that waits for it must be terminated, whether or not its
// wait list also has an event that completes.
var failedEvent = harness.Test[int]{
	Name:   "commands/event/failed",
	Rule:   eventRule,
	Params: harness.Each("events", 1, 2),
	Run: func(t *harness.T, count int) {
		t.Spoil() // a terminated command may leave the driver unusable, so the next case gets a new process
		c := harness.Must(t.CL().NewContext(t.Device()))[0]
		queue := harness.Must(c.NewQueue(0))
		buffer := harness.Must(c.NewBuffer(cl.MemCopyHostPtr, small, bytes.Repeat([]byte{1}, small)))
		var holds []*cl.Event
		for range count {
			holds = append(holds, harness.Must(c.NewUserEvent()))
		}
		host := c.HostMemory(small, 0)
		untouched := bytes.Clone(host)
		read := harness.Must(queue.Submit(cl.Way{After: holds, Event: true}, func() error {
			return buffer.Read(0, host)
		}))
		callback := harness.Must(read.SetCallback(cl.Complete))
		harness.Do(queue.Flush())
		if count > 1 {
			harness.Do(holds[0].Set(cl.Complete))
		}
		harness.Do(holds[count-1].Set(-1000))

		notes, called := hostcheck.Called(t, callback)
		if !called {
			return
		}
		hostcheck.Between(t, "the callback of a terminated command is not given a negative status", notes.Status,
			math.MinInt32, -1)
		t.Equal("a command runs though its event has failed", harness.Uint8, host, untouched, func(int) string {
			return ""
		})
		t.Advise(func() { // from here on, the behaviour of this context is implementation-defined
			t.Code("waiting for a terminated command gives no error", "", c.Wait(read),
				cl.ExecStatusErrorForEventsInWaitList)
			if status, err := read.Info(cl.EventCommandExecutionStatus, 4); err == nil {
				hostcheck.Between(t, "a terminated command's status is not negative", status, math.MinInt32, -1)
			}
		})
	},
}
