package memory

import "slices"

// This file tracks which steps of a sequence happen before which, and refuses a step that could race with another. A
// step is a command, or something that the host does. A hold is a step that makes a user event, and a Set step
// completes that event. open(...) is the error for a result that the specification leaves open.

// set is a set of steps, by their positions.
type set [MostSteps / 64]uint64

func (s *set) add(position int)      { s[position/64] |= 1 << (position % 64) }
func (s *set) has(position int) bool { return s[position/64]>>(position%64)&1 != 0 }

func (s *set) join(other set) {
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
	happensBefore set // the step itself, and all that happen before it
	accesses      []access
	pending       bool // it is a map that has not been unmapped, or a hold that has not been set
}

// queueState is the state of a queue.
type queueState struct {
	all          set // its commands, and all that happen before them
	nextWaitsFor set // the steps that the queue's next command happens after
}

// before gives the steps that a command happens after.
func (m *Model) before(step Step) set {
	q := m.queueStates[step.Queue]
	earlier := m.ended
	earlier.join(q.nextWaitsFor)
	if (step.Op == Marker || step.Op == Barrier) && len(step.After) == 0 {
		earlier.join(q.all)
	}
	earlier.join(m.awaited(step))
	return earlier
}

func (m *Model) awaited(step Step) (all set) {
	for _, id := range step.After {
		all.join(m.records[m.positions[id]].happensBefore)
	}
	return all
}

func (m *Model) accesses(step Step) (all []access) {
	if step.Op == Unmap {
		return m.records[m.positions[step.Of]].accesses
	}
	if step.From.Object != 0 {
		all = append(all, access{object: step.From.Object})
	}
	if step.To.Object != 0 {
		// No rule lets two maps of one SVM allocation overlap, even to read.
		writes := ops[step.Op].writes || m.Object(step.To.Object).Kind == SVM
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
	ordered, accesses := m.before(step), m.accesses(step)
	for position := len(m.records) - 1; position >= 0; position-- {
		if other := &m.records[position]; !ordered.has(position) && m.conflict(accesses, other.accesses) {
			ids = append(ids, m.Steps[position].ID)
			ordered.join(other.happensBefore)
		}
	}
	return ids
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
		default:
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
		if op := m.Step(id).Op; !op.IsCommand() && op != Hold {
			return invalid("there is no earlier step %d that has an event", id)
		}
	}
	if !ops[step.Op].of {
		return nil
	}
	op := m.Step(step.Of).Op
	kindFits := step.Op == Unmap && op.Maps() || step.Op == Set && op == Hold
	if !kindFits || !m.records[m.positions[step.Of]].pending {
		return invalid("step %d is not pending, or is of another kind", step.Of)
	}
	return nil
}

func (m *Model) checkOrder(step Step) error {
	maps, holds := m.Pending()
	mayStillRun := func(id StepID) bool { return !m.HasEnded(id) }
	switch {
	case len(holds) > 0 && (step.Blocking || step.Op == Finish || step.Op == Wait):
		return open("the host waits while a user event is unset, and a driver need not make progress")
	case len(holds) > 0 && step.Op == Release:
		return open("an object is released while a user event is unset")
	case step.Op == Unmap && slices.ContainsFunc(m.mapsAtSameAddress(step.Of), mayStillRun):
		return open("the host uses a mapping before it knows that the map has ended")
	case step.Op == Unmap && m.Queues[step.Queue].OnPeer != m.Queues[m.Step(step.Of).Queue].OnPeer:
		return open("one device unmaps what another has mapped")
	}
	uses := m.accesses(step)
	if step.Op == Release {
		uses[0].writes = true
	}
	for _, id := range maps {
		if id != step.Of && m.conflict(uses, m.records[m.positions[id]].accesses) {
			return open("step %d has its memory mapped", id)
		}
	}
	if races := m.Races(step); races != nil {
		return open("it races with step %d", races[0])
	}
	return nil
}

// order records which steps happen before a new step, and what the host knows after it.
func (m *Model) order(step Step, result *Result) {
	position := len(m.records)
	t := stepRecord{pending: step.Op.Maps() || step.Op == Hold}
	if step.Op.IsCommand() {
		t.happensBefore, t.accesses = m.before(step), m.accesses(step)
	}
	t.happensBefore.add(position)
	if step.Op == Unmap {
		result.Twins = m.mapsAtSameAddress(step.Of)
	}
	if step.Of != 0 {
		m.records[m.positions[step.Of]].pending = false
	}
	m.positions[step.ID], m.records, m.Steps = position, append(m.records, t), append(m.Steps, step)

	q := &m.queueStates[step.Queue]
	if step.Op.IsCommand() {
		q.all.join(t.happensBefore)
		if step.Op == Barrier || !m.Queues[step.Queue].OutOfOrder {
			q.nextWaitsFor = t.happensBefore
		}
	}
	switch {
	case step.Op == Finish:
		result.Ended = m.markEnded(q.all)
	case step.Op == Wait:
		result.Ended = m.markEnded(m.awaited(step))
	case step.Blocking && step.Op != Write: // in OpenCL 1.2 a write may return as soon as it has taken the data
		result.Ended = m.markEnded(t.happensBefore)
	case step.Op == Set:
		hold := m.positions[step.Of]
		result.Held = m.commands(func(position int) bool { return m.records[position].happensBefore.has(hold) })
	}
}

// markEnded records that the host knows these steps to be complete. It returns the commands that were not known
// to be complete before.
func (m *Model) markEnded(ended set) []StepID {
	newlyEnded := m.commands(func(position int) bool { return ended.has(position) && !m.ended.has(position) })
	m.ended.join(ended)
	return newlyEnded
}

func (m *Model) commands(keep func(position int) bool) (ids []StepID) {
	for position := range m.Steps {
		if keep(position) && m.Steps[position].Op.IsCommand() {
			ids = append(ids, m.Steps[position].ID)
		}
	}
	return ids
}
