package sequences

import (
	"slices"

	"clconform/harness"
	"clconform/reference/memory"
)

// This file adds the random steps to a sequence. A step is a command, or something that the host does. A hold is a step
// that makes a user event, and a Set step completes that event. A way is one method to read or write an object.

// try adds a step if the model and the devices accept it. It returns the step's ID, or 0.
func (g *generator) try(step memory.Step) memory.StepID {
	step.ID = g.NextID()
	if g.claims.lacksStep(g.Sequence, step) != "" || g.without.excludesStep(step) || g.Add(step) != nil {
		return 0
	}
	if step.IsEnqueued() {
		g.commands++
	}
	return step.ID
}

// queue sends a command to any queue, and orders it after those that it would race with. Before any step, it lets the
// host wait for the commands that must have ended.
func (g *generator) queue(step memory.Step) memory.StepID {
	if unfinished := g.Unfinished(step); unfinished != nil {
		g.try(memory.Step{Op: memory.Wait, After: unfinished})
	}
	if !step.Op.IsCommand() {
		return g.try(step)
	}
	if step.Op != memory.Unmap {
		step.Queue = g.IntN(len(g.Queues))
	}
	if own := g.Step(step.Of).Queue; step.Op == memory.EnqueueCommandBuffer && g.Queues[step.Queue] != g.Queues[own] {
		step.Queue = own
	}
	_, holds := g.Pending()
	if len(holds) > 0 && g.oneIn(3) {
		step.After = append(step.After, harness.OneOf(g.Rand, holds...))
	}
	step.Event = g.events && g.oneIn(3)
	step.Blocking = g.blocks && step.Op.CanBlock() && len(holds) == 0 && g.oneIn(3)
	for _, earlier := range g.Races(step) {
		g.link(g.Step(earlier), &step)
	}
	step.After = append(step.After, g.Races(step)...)
	if len(step.After) > 0 && g.oneIn(4) {
		step.After = append(step.After, g.anyCommand()...)
	}
	g.Shuffle(len(step.After), func(i, j int) { step.After[i], step.After[j] = step.After[j], step.After[i] })
	return g.try(step)
}

// link may order a step after an earlier one by other means than its own wait list.
func (g *generator) link(earlier memory.Step, step *memory.Step) {
	if g.usesSemaphores && g.oneIn(2) {
		g.linkBySemaphore(earlier, step)
		return
	}
	after := []memory.StepID{earlier.ID}
	switch g.IntN(12) {
	case 0:
		g.try(memory.Step{Op: memory.Barrier, Queue: step.Queue, After: after})
	case 1:
		if earlier.Queue == step.Queue {
			g.try(memory.Step{Op: memory.Barrier, Queue: step.Queue})
		}
	case 2:
		if marker := g.try(memory.Step{Op: memory.Marker, Queue: earlier.Queue}); marker != 0 {
			step.After = append(step.After, marker)
		}
	case 3:
		if marker := g.try(memory.Step{Op: memory.Marker, Queue: g.IntN(len(g.Queues)), After: after}); marker != 0 {
			step.After = append(step.After, marker)
		}
	case 4:
		g.try(memory.Step{Op: memory.Wait, After: after})
	case 5:
		g.try(memory.Step{Op: memory.Finish, Queue: earlier.Queue})
	}
}

// anyCommand picks a random earlier step. It returns a wait list with that step, or nil if it is not a command.
func (g *generator) anyCommand() []memory.StepID {
	if len(g.Steps) == 0 {
		return nil
	}
	if step := harness.OneOf(g.Rand, g.Steps...); step.IsEnqueued() {
		return []memory.StepID{step.ID}
	}
	return nil
}

func (g *generator) transfer() {
	maps, holds := g.Pending()
	if len(holds) > 0 && g.oneIn(6) {
		g.try(memory.Step{Op: memory.Set, Of: harness.OneOf(g.Rand, holds...)})
	}
	if len(maps) > 0 && g.oneIn(2) {
		g.unmap(harness.OneOf(g.Rand, maps...))
	}
	if step, ok := g.drawTransfer(harness.OneOf(g.Rand, g.ways...)); ok {
		g.queue(step)
	}
}

// drawTransfer draws objects, and a step that accesses them in a way. ok is false if the objects do not suit the way.
func (g *generator) drawTransfer(w Way) (step memory.Step, ok bool) {
	id := g.anyObject()
	var other memory.ObjectID
	if w.Other == OtherBuffer || w.Other == OtherImage {
		other = g.anyObject()
	}
	if o := g.Object(id); !w.Suits(o.Kind, o.Format) || g.IsReleased(id) || other != 0 && !g.pairs(w, id, other) {
		return step, false
	}
	step = g.Transfer(w, id, other, Anywhere)
	if w.Op == memory.Read || w.Op == memory.Write {
		step.Placement = harness.OneOf(g.Rand, g.placements...)
	}
	return step, true
}

// pairs reports whether a copy or kernel may use the two objects. Copies within an image, and between two kinds of
// image, are left to the images suite.
func (g *generator) pairs(w Way, id, other memory.ObjectID) bool {
	near, far := g.Object(id).Kind, g.Object(other).Kind
	if far.IsImage() != (w.Other == OtherImage) || g.IsReleased(other) {
		return false
	}
	return !near.IsImage() || !far.IsImage() || near == far && id != other
}

func (g *generator) unmap(id memory.StepID) {
	if !g.HasEnded(id) {
		g.try(memory.Step{Op: memory.Wait, After: []memory.StepID{id}})
	}
	if g.HasEnded(id) {
		g.queue(memory.Step{Op: memory.Unmap, Of: id, Queue: g.Step(id).Queue})
	}
}

// finishPending sets every user event and ends every mapping.
func (g *generator) finishPending() {
	maps, holds := g.Pending()
	for _, id := range holds {
		g.try(memory.Step{Op: memory.Set, Of: id})
	}
	for _, id := range maps {
		g.unmap(id)
	}
}

// rewrite sets the whole of an object.
func (g *generator) rewrite(id memory.ObjectID) {
	g.queue(g.Transfer(Plain(memory.Write), id, 0, Whole))
}

func (g *generator) hold() {
	if _, holds := g.Pending(); len(holds) < 2 {
		g.try(memory.Step{Op: memory.Hold})
	}
}

func (g *generator) migrate() {
	op := harness.OneOf(g.Rand, memory.Migrate, memory.MigrateToHost)
	g.queue(memory.Step{Op: op, To: memory.Place{Object: g.anyObject()}})
}

func (g *generator) discard() {
	if id := g.anyObject(); g.queue(memory.Step{Op: memory.Discard, To: memory.Place{Object: id}}) != 0 {
		g.rewrite(id)
	}
}

// release releases a random object. It never takes the first, so that there is always one left to use.
func (g *generator) release() {
	step := memory.Step{Op: memory.Release, To: memory.Place{Object: g.anyObject()}}
	switch {
	case step.To.Object == 1 || !g.oneIn(3):
	case g.Object(step.To.Object).Kind.IsSVM():
		step.Op = memory.Free
		g.queue(step)
	default:
		g.queue(step)
	}
}

func (g *generator) mark() {
	g.queue(memory.Step{Op: harness.OneOf(g.Rand, memory.Marker, memory.Barrier), After: g.anyCommand()})
}

func (g *generator) wait() {
	if after := slices.Concat(g.anyCommand(), g.anyCommand()); len(after) > 0 && g.oneIn(2) {
		g.try(memory.Step{Op: memory.Wait, After: after})
		return
	}
	g.try(memory.Step{Op: harness.OneOf(g.Rand, memory.Flush, memory.Finish), Queue: g.IntN(len(g.Queues))})
}
