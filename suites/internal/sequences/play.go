package sequences

import (
	"slices"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// pause is long enough for a driver to start a command that it should have held back.
const pause = time.Millisecond

// Queued is a command that has an event, as a [Watcher] is told of it.
type Queued struct {
	memory.Step
	Context *cl.Context
	Queue   *cl.Queue
	Event   *cl.Event // it lives until the case or subcase ends
}

// Watcher is told of each command whose step asks for an event, as soon as it has been queued.
type Watcher func(Queued)

// Check plays a sequence, and holds all that the host is shown against the model. It stops at the first step that shows
// something wrong, and tells whether there was none. It skips unless the devices claim what the sequence needs.
func Check(t *harness.T, claims Claims, s memory.Sequence, watchers ...Watcher) bool {
	model := harness.Must(memory.Run(s))
	harness.Do(model.Conclude())
	return play(t, claims, model, watchers)
}

// player makes the calls of one sequence.
type player struct {
	*memory.Model
	t         *harness.T
	claims    Claims
	watchers  []Watcher
	own, peer *cl.Context

	queues    []*cl.Queue
	unflushed []bool
	objects   map[memory.ObjectID]*object
	commands  map[memory.StepID]*command      // and holds
	lastUse   map[memory.StepID]memory.StepID // of each event
	kernels   map[kernelName]*cl.Kernel
	decoy     *cl.Mem
	wrong     bool
}

func newPlayer(t *harness.T, claims Claims, model *memory.Model) *player {
	if missing := claims.Lacks(model.Sequence); missing != "" {
		t.Skip(string(missing))
	}
	t.Require(memoryNeeds(model.Objects)...)
	if t.Settings().Cut != nil {
		model = harness.Must(memory.RunEdited(model.Sequence, t.Arbitrary))
	}
	p := &player{
		Model: model, t: t, claims: claims, own: t.CL(),
		unflushed: make([]bool, len(model.Queues)),
		objects:   map[memory.ObjectID]*object{}, commands: map[memory.StepID]*command{},
		lastUse: lastUses(model.Steps), kernels: map[kernelName]*cl.Kernel{},
	}
	if usesPeer(model.Sequence) {
		p.own, p.peer = t.Pair()
	}
	return p
}

func play(t *harness.T, claims Claims, model *memory.Model, watchers []Watcher) bool {
	p := newPlayer(t, claims, model)
	p.watchers = watchers
	for i, q := range model.Queues {
		p.queues = append(p.queues, harness.Must(p.contextOf(memory.Step{Queue: i}).NewQueue(flagsOf(q))))
	}
	p.prepareKernels()
	for i := 0; i < len(model.Steps) && !p.wrong; i++ {
		p.take(p.Steps[i], p.Results[i])
	}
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

// lastUses gives, for each event that a step names, the last such step.
func lastUses(steps []memory.Step) map[memory.StepID]memory.StepID {
	last := map[memory.StepID]memory.StepID{}
	for _, step := range steps {
		for _, id := range step.After {
			last[id] = step.ID
		}
	}
	return last
}

func (p *player) contextOf(step memory.Step) *cl.Context {
	if p.Queues[step.Queue].OnPeer {
		return p.peer
	}
	return p.own
}

func (p *player) take(step memory.Step, result memory.Result) {
	p.make(step.From.Object)
	p.make(step.To.Object)
	switch step.Op {
	case memory.Flush:
		p.flush(step.Queue)
	case memory.Finish:
		harness.Do(p.queues[step.Queue].Finish())
	case memory.Wait:
		harness.Do(p.own.Wait(p.events(step.After)...))
	case memory.Hold:
		p.commands[step.ID] = &command{event: harness.Must(p.own.NewUserEvent())}
	case memory.Pause:
		for queue := range p.queues {
			p.flush(queue)
		}
		p.own.Pause(pause)
	case memory.Set:
		p.judgeHeld(result.Held)
		harness.Do(p.commands[step.Of].event.Set(cl.Complete))
	case memory.Release:
		harness.Do(p.release(step.To.Object))
	default:
		p.submit(step, result)
	}
	for _, id := range result.Ended {
		p.judgeEnded(p.Step(id), step)
	}
	p.dropEvents(step)
}

func (p *player) flush(queue int) {
	p.unflushed[queue] = false
	harness.Do(p.queues[queue].Flush())
}

func (p *player) events(ids []memory.StepID) (events []*cl.Event) {
	for _, id := range ids {
		events = append(events, p.commands[id].event)
	}
	return events
}

func (p *player) submit(step memory.Step, result memory.Result) {
	// A command may wait for one in another queue only once that queue has been flushed.
	for _, id := range step.After {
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
		for _, id := range result.Twins {
			if twin := p.commands[id]; !twin.isUsed {
				twin.isUsed = true
				p.useMapping(p.Step(id))
			}
		}
	}
	way := cl.Way{Blocking: step.Blocking, After: p.events(step.After), Event: step.Event || p.lastUse[step.ID] != 0}
	queue := p.queues[step.Queue]
	c.event = harness.Must(queue.Submit(way, func() error { return p.enqueue(step, c) }))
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

// dropEvents releases each event as soon as no later step names it, whether or not its command has ended.
func (p *player) dropEvents(step memory.Step) {
	for _, id := range step.After {
		c, maker := p.commands[id], p.Step(id)
		if p.lastUse[id] == step.ID && maker.Op != memory.Hold && !maker.Event && c.event != nil {
			harness.Do(c.event.Release())
			c.event = nil
		}
	}
}
