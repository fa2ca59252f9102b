package tile

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// This file interprets the statements in which work-items cooperate: sub-group functions, atomics and asynchronous
// copies. machine is the interpreter, a cell is one value in it, and a statement's Step is the operation that combines
// values, such as Add.

// schedule fixes two things that the specification leaves to the device: the order in which the work-items of a group
// run an atomic, and how they are divided into sub-groups. A program that can observe either is run with several
// schedules. It has an expected result only if all of them give the same.
type schedule struct {
	items     []int // the work-items, in the order in which they run
	positions []int // the index of each work-item in items
	lanes     int   // the sub-group size; consecutive entries of items form a sub-group
}

func schedules(size int) []schedule {
	upward := make([]int, size)
	for i := range upward {
		upward[i] = i
	}
	downward := slices.Clone(upward)
	slices.Reverse(downward)
	shuffled := rand.New(rand.NewPCG(0, 0)).Perm(size)
	all := []schedule{
		{items: upward, lanes: 4}, {items: downward, lanes: size}, {items: shuffled, lanes: 3},
		{items: upward, lanes: 1}, {items: upward, lanes: size},
	}
	for i := range all {
		all[i].positions = make([]int, size)
		for rank, item := range all[i].items {
			all[i].positions[item] = rank
		}
	}
	return all
}

// combine applies the Step of an atomic or a sub-group function.
func (m *machine) combine(step Op, t Type, a, b cell) cell {
	v, _ := m.device.Evaluate(Operation{Op: step, From: t, To: t}, a.Value, b.Value) // no valid Step can overflow
	return cell{Value: v, set: true, assumes: a.assumes | b.assumes}
}

func identity(step Op, t Type) cell {
	least, greatest := t.Limits()
	switch step {
	case Min:
		return known(t.Value(greatest))
	case Max:
		return known(t.Value(uint64(least)))
	}
	return known(Value{})
}

func (m *machine) subGroups(s *Stmt) error {
	m.dependsOnSchedule = true
	t := m.program.TypeOf(s.Dst)
	for lanes := range slices.Chunk(m.schedule.items, m.schedule.lanes) {
		// combined[i] combines the lanes before lane i. The last entry combines all lanes.
		combined := []cell{identity(s.Step, t)}
		for lane, item := range lanes {
			own, err := m.read(item, s.Args[0], 0)
			if err != nil {
				return m.errorAt(s, item, err)
			}
			if s.Op == Broadcast {
				combined = append(combined, own[0])
			} else {
				combined = append(combined, m.combine(s.Step, t, combined[lane], own[0]))
			}
		}
		for lane, item := range lanes {
			dst := &m.row(item, s.Dst, 0)[0]
			switch s.Op {
			case Reduce:
				*dst = combined[len(lanes)]
			case ScanInclusive:
				*dst = combined[lane+1]
			case ScanExclusive:
				*dst = combined[lane]
			case Broadcast:
				*dst = combined[1]
			}
		}
	}
	return nil
}

// atomics runs an atomic statement in the schedule's order. Updates that commute and whose old values are unused may
// overlap with any other of their kind. Any other update may overlap only with the same execution of its statement, so
// that a device can change only the order of the work-items.
func (m *machine) atomics(s *Stmt, active []int) error {
	// Writes of one kind do not race. A negative kind stands for an operation that commutes,
	// and a positive one for this one execution of the statement.
	kind := -update(s.Step)
	switch {
	case s.Dst != View{} || s.Step == Assign:
		kind = update(m.steps)
	case s.Step == Sub:
		kind = -update(Add)
	}
	byPosition := func(a, b int) int { return m.schedule.positions[a] - m.schedule.positions[b] }
	for _, item := range slices.SortedFunc(slices.Values(active), byPosition) {
		if err := m.atomic(s, item, kind); err != nil {
			return m.errorAt(s, item, err)
		}
	}
	return nil
}

func (m *machine) atomic(s *Stmt, item int, kind update) error {
	p, err := m.locate(s, item)
	if err != nil {
		return err
	}
	bytes, t := m.bytes(p), p.form.Type
	for i := range bytes {
		if err := m.noteWrite(&bytes[i], item, kind); err != nil {
			return err
		}
	}
	m.dependsOnSchedule = m.dependsOnSchedule || kind > 0 && bytes[0].write.bySeveralItems
	before, err := bytes.get(t)
	if err != nil {
		return err
	}
	var operands []cell
	for _, v := range s.Operands() {
		row, err := m.read(item, v, 0)
		if err != nil {
			return err
		}
		operands = append(operands, row[0])
	}
	switch s.Step {
	case Assign:
		bytes.put(t, operands[0])
	case Equal:
		m.controlAssumptions |= before.assumes | operands[0].assumes
		if before.Int == operands[0].Int {
			bytes.put(t, operands[1])
		}
	default:
		bytes.put(t, m.combine(s.Step, t, before, operands[0]))
	}
	if s.Dst != (View{}) {
		m.row(item, s.Dst, 0)[0] = before
	}
	return nil
}

// copyArguments is the arguments of an AsyncCopy.
type copyArguments struct {
	to, from      place
	count, stride int
}

func (m *machine) copyArgumentsOf(s *Stmt, item int) (c copyArguments, err error) {
	if c.to, err = m.root(item, s.Args[0]); err != nil {
		return c, err
	}
	if c.from, err = m.root(item, s.Args[1]); err != nil {
		return c, err
	}
	count, err := m.scalar(item, s.Args[2], 0)
	if err != nil {
		return c, err
	}
	stride, err := m.scalar(item, s.Args[3], 0)
	c.count, c.stride = m.program.TypeOf(s.Args[2]).signed(count), m.program.TypeOf(s.Args[3]).signed(stride)
	return c, err
}

func (c copyArguments) sameAs(other copyArguments) bool {
	same := func(a, b place) bool { return &a.array[a.at] == &b.array[b.at] }
	return same(c.to, other.to) && same(c.from, other.from) && c.count == other.count && c.stride == other.stride
}

func (m *machine) asyncCopy(s *Stmt) error {
	var first copyArguments
	for item := range m.size {
		c, err := m.copyArgumentsOf(s, item)
		if item == 0 {
			first = c
		}
		if err == nil && (!c.sameAs(first) || c.count < 0 || c.stride < 1) {
			err = fmt.Errorf("%w: the arguments differ between work-items, or are out of range", ErrUndefined)
		}
		if err != nil {
			return m.errorAt(s, item, err)
		}
	}
	if err := m.copyAll(first); err != nil {
		return m.errorAt(s, 0, err)
	}
	return nil
}

// copyAll makes the copy as an extra work-item of the group. It then races with every access, unless a barrier lies
// between them.
func (m *machine) copyAll(c copyArguments) error {
	toStride, fromStride := 1, c.stride
	if c.to.space == GlobalSpace {
		toStride, fromStride = c.stride, 1
	}
	for i := range c.count {
		to, err := m.element(c.to, i*toStride)
		if err != nil {
			return err
		}
		from, err := m.element(c.from, i*fromStride)
		if err != nil {
			return err
		}
		if err := m.copyBytes(m.size, m.bytes(to), m.bytes(from)); err != nil {
			return err
		}
	}
	return nil
}
