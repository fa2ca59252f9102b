package sequences

import (
	"slices"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// This file runs a sequence on the device, step by step. A step is a command, or something that the host does. A Hold
// step makes a user event, and a Set step completes it. The model in reference/memory has the expected results.

// pause is long enough for a driver to start a command that should still be waiting.
const pause = time.Millisecond

// Queued is an enqueued command that has an event.
type Queued struct {
	memory.Step
	Context *cl.Context
	Queue   *cl.Queue
	Event   *cl.Event // it lives until the case or subcase ends
}

// A Watcher is called for each command whose step asks for an event, right after the command is enqueued.
type Watcher func(Queued)

// Check runs a sequence, and compares everything that the host sees with the model. It stops at the first wrong step,
// and reports whether all were right. It skips the case unless the devices support what the sequence needs.
func Check(t *harness.T, claims Claims, s memory.Sequence, watchers ...Watcher) bool {
	model := harness.Must(memory.Run(s))
	harness.Do(model.Conclude())
	return execute(t, claims, model, watchers)
}

// executor makes the calls of one sequence.
type executor struct {
	*memory.Model
	t             *harness.T
	claims        Claims
	watchers      []Watcher
	context, peer *cl.Context // peer is the context of the second device, if one is used

	queues       []*cl.Queue
	unflushed    []bool // by queue: it has commands that have not been flushed
	objects      map[memory.ObjectID]*object
	commands     map[memory.StepID]*command      // user events too
	lastUse      map[memory.StepID]memory.StepID // for each event, the last step that waits for it
	kernels      map[kernelName]*cl.Kernel
	unusedBuffer *cl.Mem // replaces a kernel's buffer argument after each launch; no launch may use it
	wrong        bool    // a check has failed, so no more steps are run

	semaphores     []*cl.Reference
	commandBuffers map[memory.StepID]*commandBuffer
	deviceQueues   map[memory.StepID]*cl.Reference
	programObjects map[lifecycle.ID]*programObject // those that the sequence's steps create
	kernelObjects  map[lifecycle.ID]*kernelObject

	// These are for a sequence that has a context of its own; see usesOwnContext.
	ownsContext       bool
	contextReferences references
	contextDestructor *cl.Callback           // nil before OpenCL 3.0
	ownPrograms       map[string]*cl.Program // by source
}

func newExecutor(t *harness.T, claims Claims, model *memory.Model) *executor {
	if missing := claims.Lacks(model.Sequence); missing != "" {
		t.Skip(string(missing))
	}
	t.Require(memoryNeeds(model.Objects)...)
	// While a reproducer is made, t.Arbitrary overwrites the data that the fault does not need.
	if t.Settings().Cut != nil {
		model = harness.Must(memory.RunEdited(model.Sequence, t.Arbitrary))
	}
	p := &executor{
		Model: model, t: t, claims: claims, context: t.CL(),
		unflushed: make([]bool, len(model.Queues)),
		objects:   map[memory.ObjectID]*object{}, commands: map[memory.StepID]*command{},
		lastUse: lastUses(model.Steps), kernels: map[kernelName]*cl.Kernel{},
		commandBuffers: map[memory.StepID]*commandBuffer{}, ownPrograms: map[string]*cl.Program{},
		programObjects: map[lifecycle.ID]*programObject{}, kernelObjects: map[lifecycle.ID]*kernelObject{},
		deviceQueues: map[memory.StepID]*cl.Reference{},
	}
	if usesPeer(model.Sequence) {
		p.context, p.peer = t.Pair()
	}
	if usesOwnContext(model.Sequence) {
		p.openOwnContext()
	}
	return p
}

func execute(t *harness.T, claims Claims, model *memory.Model, watchers []Watcher) bool {
	p := newExecutor(t, claims, model)
	p.watchers = watchers
	for i, q := range model.Queues {
		p.queues = append(p.queues, harness.Must(p.contextOf(memory.Step{Queue: i}).NewQueue(flagsOf(q))))
	}
	p.prepareKernels()
	for i := 0; i < len(model.Steps) && !p.wrong; i++ {
		p.executeStep(p.Steps[i], p.Results[i])
	}
	p.checkContextLives()
	return !p.wrong
}

func flagsOf(q memory.Queue) (flags cl.QueueFlags) {
	if q.OutOfOrder {
		flags |= cl.QueueOutOfOrderExecModeEnable
	}
	if q.Profiling {
		flags |= cl.QueueProfilingEnable
	}
	return flags
}

// lastUses returns, for each event in a wait list, the last step that waits for it.
func lastUses(steps []memory.Step) map[memory.StepID]memory.StepID {
	last := map[memory.StepID]memory.StepID{}
	for _, step := range steps {
		for _, id := range step.After {
			last[id] = step.ID
		}
	}
	return last
}

func (p *executor) contextOf(step memory.Step) *cl.Context {
	if p.Queues[step.Queue].OnPeer {
		return p.peer
	}
	return p.context
}

func (p *executor) executeStep(step memory.Step, result memory.Result) {
	p.make(step.From.Object)
	p.make(step.To.Object)
	switch step.Op {
	case memory.Flush:
		p.flush(step.Queue)
	case memory.Finish:
		harness.Do(p.queues[step.Queue].Finish())
	case memory.Wait:
		harness.Do(p.context.Wait(p.events(step.After)...))
	case memory.Hold:
		p.commands[step.ID] = &command{event: harness.Must(p.context.NewUserEvent())}
	case memory.Pause:
		for queue := range p.queues {
			p.flush(queue)
		}
		p.context.Pause(pause)
	case memory.Set:
		p.checkHeld(result.Held)
		harness.Do(p.commands[step.Of].event.Set(cl.Complete))
	case memory.Release:
		harness.Do(p.release(step.To.Object))
	case memory.HostRead, memory.HostWrite:
		p.accessOnHost(step, result)
	case memory.CreateCommandBuffer:
		p.createCommandBuffer(step)
	case memory.Update:
		p.update(step)
	case memory.ReleaseCommandBuffer:
		harness.Do(p.commandBuffers[step.Of].Release())
	case memory.CreateDeviceQueue:
		p.createDeviceQueue(step, result)
	case memory.SetDefaultQueue:
		p.setDefaultQueue(step, result)
	case memory.ReleaseDeviceQueue:
		p.releaseDeviceQueue(step, result)
	case memory.ProgramCall:
		p.callProgram(step, result.Call)
	default:
		if step.Into != 0 {
			p.record(step, result)
			return
		}
		p.submit(step, result)
	}
	for _, id := range result.Ended {
		p.checkEnded(p.Step(id), step)
	}
	p.dropEvents(step)
}

func (p *executor) flush(queue int) {
	p.unflushed[queue] = false
	harness.Do(p.queues[queue].Flush())
}

func (p *executor) events(ids []memory.StepID) (events []*cl.Event) {
	for _, id := range ids {
		events = append(events, p.commands[id].event)
	}
	return events
}

func (p *executor) submit(step memory.Step, result memory.Result) {
	// A command may wait for one in another queue only once that queue has been flushed.
	awaited := step.After
	if step.Op == memory.WaitSemaphore {
		awaited = append(slices.Clip(awaited), step.Of)
	}
	for _, id := range awaited {
		if other := p.Step(id); other.Op.IsCommand() && other.Queue != step.Queue && p.unflushed[other.Queue] {
			p.flush(other.Queue)
		}
	}
	c := new(command)
	switch step.Op {
	case memory.Read, memory.Write:
		c.host = p.hostMemory(result.Give, step.Placement, p.Unit(step), step.Op == memory.Read)
	case memory.Fill:
		c.host = slices.Clone(result.Give)
	case memory.Unmap:
		// Twins are the mappings that may have this address. The unmap may end any of them, so use them all first.
		for _, id := range result.Twins {
			if twin := p.commands[id]; !twin.isUsed {
				twin.isUsed = true
				p.useMapping(p.Step(id))
			}
		}
	}
	way := cl.Way{Blocking: step.Blocking, After: p.events(step.After), Event: step.Event || p.lastUse[step.ID] != 0}
	queue := p.queues[step.Queue]
	if step.Op == memory.EnqueueCommandBuffer {
		c.event = harness.Must(p.finalized(step.Of).Enqueue(queue, way))
	} else {
		c.event = harness.Must(queue.Submit(way, func() error { return p.enqueue(step, c) }))
	}
	p.commands[step.ID], p.unflushed[step.Queue] = c, true
	if step.Op == memory.Fill || step.Op == memory.Write && step.Blocking {
		p.reuse(c.host, step.Placement)
	}
	for _, watch := range p.watchers {
		if step.Event {
			watch(Queued{step, p.contextOf(step), queue, c.event})
		}
	}
}

// dropEvents releases each event as soon as no later step waits for it, whether or not its command has ended.
func (p *executor) dropEvents(step memory.Step) {
	for _, id := range step.After {
		c, maker := p.commands[id], p.Step(id)
		if p.lastUse[id] == step.ID && maker.Op != memory.Hold && !maker.Event && c.event != nil {
			harness.Do(c.event.Release())
			c.event = nil
		}
	}
}
