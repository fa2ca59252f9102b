package memory

import (
	"cmp"
	"slices"
)

// This file models command-buffers (cl_khr_command_buffer), and updates of their kernels
// (cl_khr_command_buffer_mutable_dispatch). A step with the field Into is recorded. It changes memory only when a later
// step enqueues its command-buffer, and does so each time.

// Reuse says when a command-buffer may be enqueued again.
type Reuse string

// The kinds of reuse. In each, the model demands that one submission is ordered after the one before.
const (
	AfterCompletion Reuse = ""             // once the host knows that the earlier submissions are complete
	InOrder         Reuse = "in_order"     // at any time, which version 0.9.8 allows without a flag
	Simultaneous    Reuse = "simultaneous" // at any time, by CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR; updates too
)

type commandBuffer struct {
	commands     []recordedCommand
	finalized    bool
	nextWaitsFor stepSet // the commands that the next recorded command happens after
}

type recordedCommand struct {
	id            StepID
	position      int
	step          Step // with the arguments and the size of its latest updates
	globalOffset  int
	pattern       []byte  // of a fill
	happensBefore stepSet // the command itself, and those in its command-buffer that happen before it
}

// effect gives the step that has the same effect as the command.
func (c recordedCommand) effect() Step {
	step := c.step
	step.Into = 0
	step.From.Origin[0] += c.globalOffset
	step.To.Origin[0] += c.globalOffset
	return step
}

// updated gives the command as an Update step leaves it.
func (c recordedCommand) updated(update Step) recordedCommand {
	if update.To.Object != 0 {
		c.step.ID, c.step.From, c.step.To = update.ID, update.From, update.To // the ID gives the key
	}
	c.step.Extent = cmp.Or(update.Extent, c.step.Extent)
	c.globalOffset = cmp.Or(update.GlobalOffset, c.globalOffset)
	return c
}

// recorded finds a recorded command, and its command-buffer.
func (m *Model) recorded(id StepID) (*commandBuffer, *recordedCommand) {
	buffer := m.commandBuffers[m.Step(id).Into]
	i := slices.IndexFunc(buffer.commands, func(c recordedCommand) bool { return c.id == id })
	return buffer, &buffer.commands[i]
}

// recordedBefore gives the commands of its command-buffer that a command to be recorded happens after.
func (m *Model) recordedBefore(step Step) stepSet {
	buffer := m.commandBuffers[step.Into]
	earlier := buffer.nextWaitsFor
	waitsForAll := step.Op == Barrier && len(step.After) == 0
	for _, command := range buffer.commands {
		if waitsForAll || slices.Contains(step.After, command.id) {
			earlier.join(command.happensBefore)
		}
	}
	return earlier
}

// recordedRaces is [Model.Races] for a command that is to be recorded.
func (m *Model) recordedRaces(step Step) (ids []StepID) {
	ordered := m.recordedBefore(step)
	for _, other := range slices.Backward(m.commandBuffers[step.Into].commands) {
		if !ordered.has(other.position) && m.conflict(m.accesses(step), m.accesses(other.step)) {
			ids = append(ids, other.id)
			ordered.join(other.happensBefore)
		}
	}
	return ids
}

// blocksCommandBuffer tells whether an earlier command must be complete before a step enqueues or updates a
// command-buffer.
func (m *Model) blocksCommandBuffer(earlier, step Step) bool {
	if earlier.Op != EnqueueCommandBuffer {
		return false
	}
	reuse := m.Step(earlier.Of).Reuse
	if step.Op == Update {
		return earlier.Of == m.Step(step.Of).Into && reuse != Simultaneous
	}
	return earlier.Of == step.Of && reuse == AfterCompletion
}

// canRecord tells whether the specification covers an object in a recorded command.
func (o Object) canRecord() bool {
	return !o.Kind.IsUSM() && o.Kind != Tensor && o.Kind != TensorView && !o.Addressed
}

func (m *Model) checkCommandBuffers(step Step) error {
	switch {
	case step.Into != 0:
		return m.checkRecording(step)
	case step.Op == Update:
		return m.checkUpdate(step)
	case step.Op == EnqueueCommandBuffer && m.Queues[step.Queue] != m.Queues[m.Step(step.Of).Queue]:
		return invalid("a command-buffer goes only to a queue that is like its own")
	case step.Op == Release || step.Op == Free:
		root, _ := m.Root(step.To.Object)
		for id := range m.commandBuffers {
			uses := m.accesses(Step{Op: EnqueueCommandBuffer, Of: id})
			if m.isPending(id, CreateCommandBuffer) && m.conflict([]access{{root, true}}, uses) {
				return unspecified("a command-buffer need not keep its objects alive")
			}
		}
	}
	return nil
}

func (m *Model) checkRecording(step Step) error {
	switch {
	case m.commandBuffers[step.Into].finalized:
		return invalid("its command-buffer has been finalized")
	case !slices.Contains([]Op{Copy, Fill, Kernel, Barrier}, step.Op) || step.Event || step.Queue != 0:
		return invalid("only a copy, fill, kernel or barrier is recorded, and it has no event or queue")
	case step.Using != 0 || step.Indirect || step.Children != NoChildren:
		return invalid("the model does not cover this kernel in a command-buffer")
	case !m.Object(step.From.Object).canRecord() || !m.Object(step.To.Object).canRecord():
		return unspecified("no rule covers such an object in a command-buffer")
	}
	return nil
}

// checkUpdateForm checks the rules for an Update that do not depend on the steps before it.
func (s Sequence) checkUpdateForm(step Step) error {
	keepsArguments := step.From == Place{} && step.To == Place{}
	switch {
	case !keepsArguments && (s.Object(step.From.Object).Kind == "" || s.Object(step.To.Object).Kind == ""):
		return invalid("an update has two objects, or none")
	case step.GlobalOffset < 0 || step.GlobalOffset > MostBytes:
		return invalid("its global offset is out of range")
	case step.Into != 0 || step.Using != 0 || step.Blocking || len(step.After) > 0 || step.Call.Op != "",
		step.Children != NoChildren || step.DeviceQueue != 0 || step.Default:
		return invalid("it has a field that an update does not use")
	}
	return nil
}

func (m *Model) checkUpdate(step Step) error {
	if !m.Step(m.Step(step.Of).Into).Mutable {
		return invalid("the command-buffer is not mutable")
	}
	buffer, old := m.recorded(step.Of)
	command := old.updated(step)
	for _, id := range []ObjectID{old.step.From.Object, old.step.To.Object, step.From.Object, step.To.Object} {
		if o := m.Object(id); o.Kind.IsImage() || !o.canRecord() {
			return invalid("the model does not cover an update with a %s", o.Kind)
		}
	}
	if err := m.checkForm(command.effect()); err != nil {
		return err
	}
	if !within(command.step.From.Origin, 0) || !within(command.step.To.Origin, 0) {
		return invalid("an origin is out of range")
	}
	for _, other := range buffer.commands {
		ordered := command.happensBefore.has(other.position) || other.happensBefore.has(command.position)
		if !ordered && m.conflict(m.accesses(command.step), m.accesses(other.step)) {
			return unspecified("the updated command races with step %d", other.id)
		}
	}
	return nil
}

// checkRecordedMemory checks the commands of the command-buffer that a step enqueues. It is stricter than it need be:
// each command's source must be set before the command-buffer starts.
func (m *Model) checkRecordedMemory(step Step) error {
	for _, command := range m.commandBuffers[step.Of].commands {
		if err := m.checkMemory(command.effect()); err != nil {
			return err
		}
	}
	return nil
}

// record adds a command to its command-buffer.
func (m *Model) record(step Step) (r Result) {
	if step.Op == Fill {
		r.Give = m.makePattern(step)
	}
	command := recordedCommand{
		id: step.ID, position: len(m.Steps), step: step, pattern: r.Give, happensBefore: m.recordedBefore(step),
	}
	command.happensBefore.add(command.position)
	buffer := m.commandBuffers[step.Into]
	buffer.commands = append(buffer.commands, command)
	if step.Op == Barrier || !m.Queues[m.Step(step.Into).Queue].OutOfOrder {
		buffer.nextWaitsFor = command.happensBefore
	}
	return r
}

func (m *Model) update(step Step) {
	buffer, command := m.recorded(step.Of)
	buffer.finalized, *command = true, command.updated(step)
}

func (m *Model) runCommandBuffer(id StepID) {
	buffer := m.commandBuffers[id]
	buffer.finalized = true
	for _, command := range buffer.commands {
		if command.step.Op == Fill {
			m.fill(command.step, command.pattern)
		} else {
			m.apply(command.effect())
		}
	}
}
