package memory

import "slices"

// This file tracks which steps of a sequence happen before which, and refuses a step that could race with another. A
// step is a command, or something that the host does. A hold is a step that makes a user event, and a Set step
// completes that event.

// stepSet is a set of steps, by their positions.
type stepSet [MostSteps / 64]uint64

func (s *stepSet) add(position int)      { s[position/64] |= 1 << (position % 64) }
func (s *stepSet) has(position int) bool { return s[position/64]>>(position%64)&1 != 0 }

func (s *stepSet) join(other stepSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

// access is a command's use of an object. The specification's rules are about whole objects, and so is an access.
type access struct {
	object ObjectID
	writes bool
}

// stepRecord is what the model keeps of a step.
type stepRecord struct {
	happensBefore stepSet // the step itself, and all that happen before it
	accesses      []access
	// pending is set while a later step may act on this one: unmap it, set its user event, wait for its semaphore, or
	// use its command-buffer or its queue on the device.
	pending bool
}

// queueState is the state of a queue.
type queueState struct {
	all          stepSet // its commands, and all that happen before them
	nextWaitsFor stepSet // the steps that the queue's next command happens after
}

// before gives the steps that a command happens after.
func (m *Model) before(step Step) stepSet {
	q := m.queueStates[step.Queue]
	earlier := m.ended
	earlier.join(q.nextWaitsFor)
	if (step.Op == Marker || step.Op == Barrier) && len(step.After) == 0 {
		earlier.join(q.all)
	}
	earlier.join(m.awaited(step))
	if step.Op == WaitSemaphore {
		earlier.join(m.records[m.positions[step.Of]].happensBefore)
	}
	return earlier
}

func (m *Model) awaited(step Step) (all stepSet) {
	for _, id := range step.After {
		all.join(m.records[m.positions[id]].happensBefore)
	}
	return all
}

func (m *Model) accesses(step Step) (all []access) {
	if step.Op == Unmap {
		return m.records[m.positions[step.Of]].accesses
	}
	if step.Op == EnqueueCommandBuffer {
		for _, command := range m.commandBuffers[step.Of].commands {
			all = append(all, m.accesses(command.step)...)
		}
		return all
	}
	if step.From.Object != 0 {
		// A read removes packets from a pipe. And a device need not allow access while the host reads the same memory.
		all = append(all, access{step.From.Object, step.Op == ReadPipe || step.Op == HostRead})
	}
	if step.To.Object != 0 {
		// No rule lets two maps of one SVM allocation overlap, even to read.
		writes := ops[step.Op].writes || m.Object(step.To.Object).Kind.IsSVM()
		all = append(all, access{step.To.Object, writes})
	}
	return all
}

func (m *Model) conflict(some, others []access) bool {
	for _, a := range some {
		for _, b := range others {
			if (a.writes || b.writes) && m.overlap(a.object, b.object) {
				return true
			}
		}
	}
	return false
}

// Races lists the earlier commands that a command would have to wait for, and does not. It leaves out those that happen
// before another in the list.
func (m *Model) Races(step Step) (ids []StepID) {
	if !step.Op.IsCommand() || m.checkReferences(step) != nil {
		return nil
	}
	if step.Into != 0 {
		return m.recordedRaces(step)
	}
	ordered, accesses := m.before(step), m.accesses(step)
	for position := len(m.records) - 1; position >= 0; position-- {
		other, earlier := &m.records[position], &m.Steps[position]
		sameBuffer := step.Op == EnqueueCommandBuffer && earlier.Op == step.Op && earlier.Of == step.Of
		if !ordered.has(position) && (sameBuffer || m.conflict(accesses, other.accesses)) {
			ids = append(ids, earlier.ID)
			ordered.join(other.happensBefore)
		}
	}
	return ids
}

// Unfinished lists the commands that the host must wait for before it makes a step, and has not waited for yet.
func (m *Model) Unfinished(step Step) []StepID {
	if m.checkReferences(step) != nil {
		return nil
	}
	return m.commands(func(position int) bool { return !m.ended.has(position) && m.mustHaveEnded(position, step) })
}

// mustHaveEnded tells whether the command at a position must be complete before the host makes a step.
func (m *Model) mustHaveEnded(position int, step Step) bool {
	earlier, uses := m.Steps[position], m.records[position].accesses
	id := max(step.From.Object, step.To.Object)
	root, _ := m.Root(id)
	switch step.Op {
	case HostRead, HostWrite:
		// A device without concurrent access may own all shared allocations while it runs any command.
		return m.Object(id).Kind == SharedUSM || m.conflict(m.accesses(step), uses)
	case Release:
		// A command does not keep memory alive if it has only the address.
		byAddress := m.Object(id).Kind.IsUSM() || m.Object(root).Addressed
		return byAddress && m.conflict([]access{{root, true}}, uses)
	case EnqueueCommandBuffer, Update:
		return m.blocksCommandBuffer(earlier, step)
	case ReleaseDeviceQueue, SetDefaultQueue:
		return m.blocksDeviceQueue(earlier, step)
	case ProgramCall:
		return m.blocksBuild(earlier, step.Call)
	}
	return false
}

// HasEnded tells whether the host knows that a command is complete.
func (m *Model) HasEnded(id StepID) bool {
	position, known := m.positions[id]
	return known && m.ended.has(position)
}

// Pending lists the maps that have not been unmapped, and the holds that have not been set.
func (m *Model) Pending() (maps, holds []StepID) {
	for position := range m.records {
		switch step := &m.Steps[position]; {
		case !m.records[position].pending:
		case step.Op == Hold:
			holds = append(holds, step.ID)
		case step.Op.Maps():
			maps = append(maps, step.ID)
		}
	}
	return maps, holds
}

// mapsAtSameAddress lists the pending maps that may have the same address as the map id. An unmap is given only that
// address.
func (m *Model) mapsAtSameAddress(id StepID) []StepID {
	maps, _ := m.Pending()
	place := m.Step(id).To
	return slices.DeleteFunc(maps, func(other StepID) bool { return m.Step(other).To != place })
}

func (m *Model) checkReferences(step Step) error {
	if step.Queue < 0 || step.Queue >= len(m.Queues) {
		return invalid("there is no queue %d", step.Queue)
	}
	for _, id := range step.After {
		if other := m.Step(id); !other.Op.IsCommand() && other.Op != Hold || other.Into != step.Into {
			return invalid("there is no earlier step %d that has an event, or a sync-point in its command-buffer", id)
		}
	}
	if step.Into != 0 && !m.isPending(step.Into, CreateCommandBuffer) {
		return invalid("there is no command-buffer %d", step.Into)
	}
	if !ops[step.Op].of {
		return nil
	}
	var fits bool
	switch other := m.Step(step.Of); step.Op {
	case Unmap:
		fits = m.isPending(step.Of, MapRead, MapWrite, MapInvalidate)
	case Set:
		fits = m.isPending(step.Of, Hold)
	case WaitSemaphore:
		fits = m.isPending(step.Of, Signal)
	case ReleaseDeviceQueue, SetDefaultQueue:
		fits = m.isPending(step.Of, CreateDeviceQueue)
	case Update:
		fits = other.Op == Kernel && m.isPending(other.Into, CreateCommandBuffer)
	default:
		fits = m.isPending(step.Of, CreateCommandBuffer)
	}
	if !fits {
		return invalid("step %d is not pending, or is of another kind", step.Of)
	}
	return nil
}

// isPending tells whether a step has one of the operations, and may still be acted on.
func (m *Model) isPending(id StepID, ops ...Op) bool {
	return slices.Contains(ops, m.Step(id).Op) && m.records[m.positions[id]].pending
}

func (m *Model) checkOrder(step Step) error {
	maps, holds := m.Pending()
	mayStillRun := func(id StepID) bool { return !m.HasEnded(id) }
	releases := slices.Contains([]Op{Release, ReleaseCommandBuffer, ReleaseDeviceQueue}, step.Op) ||
		step.Call.Op.Releases()
	switch {
	case len(holds) > 0 && (step.Blocking || step.Op == Finish || step.Op == Wait):
		return unspecified("the host waits while a user event is unset, and a driver need not make progress")
	case len(holds) > 0 && (step.Op == Signal || step.Op == WaitSemaphore):
		return unspecified("the call for a semaphore may block, and a user event is unset")
	case len(holds) > 0 && releases:
		return unspecified("an object is released while a user event is unset")
	case step.Op == Unmap && slices.ContainsFunc(m.mapsAtSameAddress(step.Of), mayStillRun):
		return unspecified("the host uses a mapping before it knows that the map has ended")
	case step.Op == Unmap && m.Queues[step.Queue].OnPeer != m.Queues[m.Step(step.Of).Queue].OnPeer:
		return unspecified("one device unmaps what another has mapped")
	}
	if unfinished := m.Unfinished(step); unfinished != nil {
		return unspecified("the host does not know that step %d has ended", unfinished[0])
	}
	var uses []access
	if step.Into == 0 && step.Op != Update {
		uses = m.accesses(step)
	}
	if step.Op == Release {
		uses[0].writes = true
	}
	for _, id := range maps {
		if id != step.Of && m.conflict(uses, m.records[m.positions[id]].accesses) {
			return unspecified("step %d has its memory mapped", id)
		}
	}
	if races := m.Races(step); races != nil {
		return unspecified("it races with step %d", races[0])
	}
	return nil
}

// order records which steps happen before a new step, and what the host knows after it.
func (m *Model) order(step Step, result *Result) {
	position := len(m.records)
	staysPending := slices.Contains([]Op{Hold, Signal, CreateCommandBuffer, CreateDeviceQueue}, step.Op)
	record := stepRecord{pending: step.Op.Maps() || staysPending}
	if step.IsEnqueued() {
		record.happensBefore, record.accesses = m.before(step), m.accesses(step)
	}
	record.happensBefore.add(position)
	if step.Op == Unmap {
		result.Twins = m.mapsAtSameAddress(step.Of)
	}
	if step.Op == Signal || step.Op == WaitSemaphore {
		result.Semaphore = m.chooseSemaphore(step, record.happensBefore)
	}
	if step.Of != 0 && step.Op != EnqueueCommandBuffer && step.Op != SetDefaultQueue {
		m.records[m.positions[step.Of]].pending = false
	}
	m.positions[step.ID], m.records, m.Steps = position, append(m.records, record), append(m.Steps, step)

	q := &m.queueStates[step.Queue]
	if step.IsEnqueued() {
		q.all.join(record.happensBefore)
		if step.Op == Barrier || !m.Queues[step.Queue].OutOfOrder {
			q.nextWaitsFor = record.happensBefore
		}
	}
	switch {
	case step.Op == Finish:
		result.Ended = m.markEnded(q.all)
	case step.Op == Wait:
		result.Ended = m.markEnded(m.awaited(step))
	case step.Blocking && step.Op != Write: // in OpenCL 1.2 a write may return as soon as it has taken the data
		result.Ended = m.markEnded(record.happensBefore)
	case step.Op == Set:
		hold := m.positions[step.Of]
		result.Held = m.commands(func(position int) bool { return m.records[position].happensBefore.has(hold) })
	}
}

// chooseSemaphore gives the number of the semaphore that the next step signals or waits for. A semaphore is signalled
// again only by a step that happens after its latest wait.
func (m *Model) chooseSemaphore(step Step, happensBefore stepSet) int {
	var number int
	if step.Op == WaitSemaphore {
		number = m.Result(step.Of).Semaphore
	} else {
		number = slices.IndexFunc(m.semaphores, func(lastUse int) bool {
			return m.Steps[lastUse].Op == WaitSemaphore && happensBefore.has(lastUse)
		})
	}
	if number < 0 {
		number, m.semaphores = len(m.semaphores), append(m.semaphores, 0)
	}
	m.semaphores[number] = len(m.Steps)
	return number
}

// markEnded records that the host knows these steps to be complete. It returns the commands that were not known
// to be complete before.
func (m *Model) markEnded(ended stepSet) []StepID {
	newlyEnded := m.commands(func(position int) bool { return ended.has(position) && !m.ended.has(position) })
	m.ended.join(ended)
	return newlyEnded
}

func (m *Model) commands(keep func(position int) bool) (ids []StepID) {
	for position := range m.Steps {
		if keep(position) && m.Steps[position].IsEnqueued() {
			ids = append(ids, m.Steps[position].ID)
		}
	}
	return ids
}
