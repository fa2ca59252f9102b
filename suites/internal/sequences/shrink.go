package sequences

import (
	"reflect"
	"slices"

	"clconform/reference/memory"
)

// shrinker keeps the smallest sequence so far that fails.
type shrinker struct {
	best           memory.Sequence
	fails, isKnown func(memory.Sequence) bool
	tried          map[string]bool
	done           bool
}

// shrink removes steps and then makes what is left plainer, until neither helps or the cause is a known one.
func shrink(s memory.Sequence, fails, isKnown func(memory.Sequence) bool) memory.Sequence {
	k := &shrinker{best: s, fails: fails, isKnown: isKnown, tried: map[string]bool{listing(s): true}}
	for before := ""; before != listing(k.best); {
		before = listing(k.best)
		k.dropSteps()
		k.simplify()
	}
	return k.best
}

// try takes a candidate if it can be given a defined result, and then still fails.
func (k *shrinker) try(s memory.Sequence) {
	if k.done {
		return
	}
	s, ok := mended(pruned(s))
	text := listing(s)
	if !ok || k.tried[text] || commandsIn(s) > commandsIn(k.best) {
		return
	}
	if k.tried[text] = true; k.fails(s) {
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
			k.try(without(k.best, max(end-run, 0), end))
		}
	}
}

// without drops a run of steps. Whatever waited for one of them waits for what that one waited for.
func without(s memory.Sequence, from, to int) memory.Sequence {
	gone := map[memory.StepID][]memory.StepID{}
	var kept []memory.Step
	for i, step := range s.Steps {
		step.After = bypassing(gone, step.After)
		_, orphaned := gone[step.Of]
		if from <= i && i < to || orphaned || step.Op == memory.Wait && len(step.After) == 0 {
			gone[step.ID] = step.After
			continue
		}
		kept = append(kept, step)
	}
	s.Steps = kept
	return s
}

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

// mended gives each command the waits that it needs, and drops the steps that the model still refuses.
func mended(s memory.Sequence) (_ memory.Sequence, ok bool) {
	model, err := memory.Run(memory.Sequence{Queues: s.Queues, Objects: s.Objects})
	if err != nil {
		return s, false
	}
	spare := memory.StepID(1)
	for _, step := range s.Steps {
		spare = max(spare, step.ID+1)
	}
	for _, step := range s.Steps {
		step.After = slices.DeleteFunc(slices.Clone(step.After), func(id memory.StepID) bool { return model.Step(id).ID == 0 })
		if step.Op == memory.Unmap && !model.HasEnded(step.Of) {
			_ = model.Add(memory.Step{ID: spare, Op: memory.Wait, After: []memory.StepID{step.Of}}) // or the unmap is dropped
			spare++
		}
		step.After = append(step.After, model.Races(step)...)
		_ = model.Add(step)
	}
	s = pruned(model.Sequence)
	return s, len(s.Steps) > 0 && model.Conclude() == nil
}

// pruned leaves out the queues and objects that no step uses.
func pruned(s memory.Sequence) memory.Sequence {
	usedQueues, usedObjects := make([]bool, len(s.Queues)), make([]bool, len(s.Objects)+1)
	for _, step := range s.Steps {
		usedQueues[step.Queue] = usedQueues[step.Queue] || step.Op.IsCommand()
		for _, id := range []memory.ObjectID{step.From.Object, step.To.Object} {
			for ; id != 0; id = s.Object(id).Parent {
				usedObjects[id] = true
			}
		}
	}
	var kept memory.Sequence
	queues, objects := make([]int, len(s.Queues)), make([]memory.ObjectID, len(s.Objects)+1)
	for i, q := range s.Queues {
		if usedQueues[i] {
			queues[i], kept.Queues = len(kept.Queues), append(kept.Queues, q)
		}
	}
	if kept.Queues == nil {
		kept.Queues = make([]memory.Queue, 1)
	}
	for i, o := range s.Objects {
		if o.Parent = objects[o.Parent]; usedObjects[i+1] {
			kept.Objects = append(kept.Objects, o)
			objects[i+1] = memory.ObjectID(len(kept.Objects))
		}
	}
	for _, step := range s.Steps {
		step.Queue, step.From.Object, step.To.Object = queues[step.Queue], objects[step.From.Object], objects[step.To.Object]
		kept.Steps = append(kept.Steps, step)
	}
	return kept
}

func (k *shrinker) simplify() {
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Queue { return &s.Queues }, plainerQueues)
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Object { return &s.Objects }, plainerObjects)
	simplifyEach(k, func(s *memory.Sequence) *[]memory.Step { return &s.Steps }, plainerSteps)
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
