package sequences

import (
	"reflect"
	"slices"

	"clconform/reference/memory"
)

// This file makes a failing sequence of commands smaller, for as long as it still fails. The model in reference/memory
// refuses a sequence that has no defined result.

// shrinker keeps the smallest sequence so far that fails.
type shrinker struct {
	best           memory.Sequence
	fails, isKnown func(memory.Sequence) bool // whether a sequence fails, and with a fault already reported
	tried          map[string]bool
	done           bool // best shows a fault already reported, so shrinking stops
}

// shrink removes steps and simplifies the rest, until neither helps or the cause is already known.
func shrink(s memory.Sequence, fails, isKnown func(memory.Sequence) bool) memory.Sequence {
	k := &shrinker{best: s, fails: fails, isKnown: isKnown, tried: map[string]bool{describeSequence(s): true}}
	for before := ""; before != describeSequence(k.best); {
		before = describeSequence(k.best)
		k.dropSteps()
		k.dropCommandBuffers()
		k.simplify()
	}
	return k.best
}

// try keeps a candidate if it can be repaired to have a defined result, and then still fails.
func (k *shrinker) try(s memory.Sequence) {
	if k.done {
		return
	}
	s, ok := repaired(pruned(s))
	text := describeSequence(s)
	if !ok || k.tried[text] || commandsIn(s) > commandsIn(k.best) {
		return
	}
	k.tried[text] = true
	if k.fails(s) {
		k.best, k.done = s, k.isKnown(s)
	}
}

func commandsIn(s memory.Sequence) (count int) {
	for _, step := range s.Steps {
		if step.Op.IsCommand() {
			count++
		}
	}
	return count
}

func (k *shrinker) dropSteps() {
	for run := max(len(k.best.Steps)/2, 1); run >= 1; run /= 2 {
		for end := len(k.best.Steps); end > 0; end = min(end-run, len(k.best.Steps)) {
			k.try(withoutSteps(k.best, max(end-run, 0), end))
		}
	}
}

// withoutSteps removes a range of steps. A step that waited for one of them inherits that step's wait list.
func withoutSteps(s memory.Sequence, from, to int) memory.Sequence {
	gone := map[memory.StepID][]memory.StepID{}
	var remaining []memory.Step
	for i, step := range s.Steps {
		step.After = bypassing(gone, step.After)
		_, orphaned := gone[step.Of]
		if from <= i && i < to || orphaned || step.Op == memory.Wait && len(step.After) == 0 {
			gone[step.ID] = step.After
			continue
		}
		remaining = append(remaining, step)
	}
	s.Steps = remaining
	return s
}

// dropCommandBuffers tries to do without each command-buffer.
func (k *shrinker) dropCommandBuffers() {
	for _, step := range k.best.Steps {
		if step.Op == memory.CreateCommandBuffer {
			k.try(withoutCommandBuffer(k.best, step.ID))
		}
	}
}

// withoutCommandBuffer enqueues the commands of a command-buffer themselves wherever that was enqueued. The steps that
// still refer to the command-buffer become invalid, and [repaired] drops them.
func withoutCommandBuffer(s memory.Sequence, id memory.StepID) memory.Sequence {
	var recorded, steps []memory.Step
	nextID := unusedID(s)
	for _, step := range s.Steps {
		switch {
		case step.Into == id:
			recorded = append(recorded, step)
		case step.Op == memory.EnqueueCommandBuffer && step.Of == id:
			for _, command := range recorded {
				command.ID, command.Into, command.Queue, command.After = nextID, 0, step.Queue, step.After
				steps = append(steps, command)
				nextID++
			}
		case step.ID != id:
			steps = append(steps, step)
		}
	}
	s.Steps = steps
	return s
}

// unusedID is higher than the ID of every step.
func unusedID(s memory.Sequence) memory.StepID {
	id := memory.StepID(1)
	for _, step := range s.Steps {
		id = max(id, step.ID+1)
	}
	return id
}

// bypassing returns a wait list in which each removed step is replaced with the steps that it waited for.
func bypassing(gone map[memory.StepID][]memory.StepID, waits []memory.StepID) (after []memory.StepID) {
	for _, id := range waits {
		instead, isGone := gone[id]
		if !isGone {
			instead = []memory.StepID{id}
		}
		for _, id := range instead {
			if !slices.Contains(after, id) {
				after = append(after, id)
			}
		}
	}
	return after
}

// repaired gives each command the waits that it needs, and drops the steps that the model still refuses.
func repaired(s memory.Sequence) (_ memory.Sequence, ok bool) {
	model, err := memory.Run(memory.Sequence{Queues: s.Queues, Objects: s.Objects})
	if err != nil {
		return s, false
	}
	spare := unusedID(s)
	for _, step := range s.Steps {
		wasDropped := func(id memory.StepID) bool { return model.Step(id).ID == 0 }
		step.After = slices.DeleteFunc(slices.Clone(step.After), wasDropped)
		unfinished := model.Unfinished(step)
		if step.Op == memory.Unmap && !model.HasEnded(step.Of) {
			unfinished = []memory.StepID{step.Of}
		}
		if unfinished != nil {
			// If the model refuses this wait, it refuses the step too.
			_ = model.Add(memory.Step{ID: spare, Op: memory.Wait, After: unfinished})
			spare++
		}
		step.After = append(step.After, model.Races(step)...)
		_ = model.Add(step)
	}
	s = pruned(model.Sequence)
	return s, len(s.Steps) > 0 && model.Conclude() == nil
}

func usesQueue(step memory.Step) bool {
	return step.IsEnqueued() || step.Op == memory.CreateCommandBuffer
}

// pruned leaves out the queues and objects that no step uses.
func pruned(s memory.Sequence) memory.Sequence {
	usedQueues, usedObjects := make([]bool, len(s.Queues)), make([]bool, len(s.Objects)+1)
	for _, step := range s.Steps {
		usedQueues[step.Queue] = usedQueues[step.Queue] || usesQueue(step)
		for _, id := range []memory.ObjectID{step.From.Object, step.To.Object} {
			for ; id != 0; id = s.Object(id).Parent {
				usedObjects[id] = true
			}
		}
	}
	var remaining memory.Sequence
	queues, objects := make([]int, len(s.Queues)), make([]memory.ObjectID, len(s.Objects)+1)
	for i, q := range s.Queues {
		if usedQueues[i] {
			queues[i], remaining.Queues = len(remaining.Queues), append(remaining.Queues, q)
		}
	}
	if remaining.Queues == nil {
		remaining.Queues = make([]memory.Queue, 1)
	}
	for i, o := range s.Objects {
		o.Parent = objects[o.Parent]
		if usedObjects[i+1] {
			remaining.Objects = append(remaining.Objects, o)
			objects[i+1] = memory.ObjectID(len(remaining.Objects))
		}
	}
	for _, step := range s.Steps {
		if step.Into == 0 {
			step.Queue = queues[step.Queue]
		}
		step.From.Object, step.To.Object = objects[step.From.Object], objects[step.To.Object]
		remaining.Steps = append(remaining.Steps, step)
	}
	return remaining
}

func (k *shrinker) simplify() {
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Queue { return &s.Queues }, queueSimplifications)
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Object { return &s.Objects }, objectSimplifications)
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Step { return &s.Steps }, stepSimplifications)
}

// simplifyEach tries each change on each element of one of a sequence's lists.
func simplifyEach[T any](k *shrinker, list func(*memory.Sequence) *[]T, changes []func(memory.Sequence, *T)) {
	for _, change := range changes {
		for i := 0; i < len(*list(&k.best)); i++ { //nolint:intrange // the list gets shorter
			candidate := k.best
			*list(&candidate) = slices.Clone(*list(&candidate))
			change(k.best, &(*list(&candidate))[i])
			if !reflect.DeepEqual(candidate, k.best) {
				k.try(candidate)
			}
		}
	}
}
