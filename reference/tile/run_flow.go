package tile

import (
	"fmt"
	"slices"
)

// This file interprets control flow. The work-items of a group run in lockstep, and "active" lists those that reach the
// current statement.

// maxIterations bounds the loop iterations of one work-group.
const maxIterations = 1 << 20

// jumps holds the work-items that have run a break, continue or goto, until execution reaches the target of the jump.
type jumps struct {
	broken, continued []int
	atLabel           map[int][]int
}

// function runs a function's body until all the work-items have returned.
func (m *machine) function(body []Stmt, active []int) error {
	callers := m.jumps
	m.jumps = jumps{atLabel: map[int][]int{}}
	_, err := m.block(body, active)
	m.jumps = callers
	return err
}

// block runs statements for the active items, and returns those that reach the end of the block.
func (m *machine) block(body []Stmt, active []int) (_ []int, err error) {
	for i := 0; i < len(body) && len(active)+len(m.jumps.atLabel) > 0; i++ {
		s := &body[i]
		if err := m.countSteps(s, max(len(active), 1)); err != nil {
			return nil, err
		}
		if len(active) == 0 && s.Op != Label && s.Op != If { // a goto can lead only to these
			continue
		}
		if active, err = m.statement(s, active); err != nil {
			return nil, err
		}
	}
	return active, nil
}

func (m *machine) statement(s *Stmt, active []int) ([]int, error) {
	if s.Op.has(collective) && len(active) != m.size {
		err := fmt.Errorf("%w: %d of %d work-items reach it", ErrDivergent, len(active), m.size)
		return nil, m.errorAt(s, active[0], err)
	}
	switch s.Op {
	case Return:
	case Break:
		m.jumps.broken = append(m.jumps.broken, active...)
	case Continue:
		m.jumps.continued = append(m.jumps.continued, active...)
	case Goto:
		m.jumps.atLabel[s.Target] = append(m.jumps.atLabel[s.Target], active...)
	case Label:
		active = slices.Concat(active, m.jumps.atLabel[s.Target])
		delete(m.jumps.atLabel, s.Target)
		return active, nil
	case If:
		return m.branch(s, active)
	case Switch:
		return m.switchStatement(s, active)
	case For, While, Do:
		return m.loop(s, active)
	default:
		return active, m.simpleStatement(s, active)
	}
	return nil, nil
}

// simpleStatement runs a statement after which every work-item continues with the next.
func (m *machine) simpleStatement(s *Stmt, active []int) error {
	switch s.Op {
	case Barrier:
		m.epoch++
		return nil
	case Call:
		return m.call(s, active)
	case Atomic:
		return m.atomics(s, active)
	case AsyncCopy:
		return m.asyncCopy(s)
	case Reduce, ScanInclusive, ScanExclusive, Broadcast:
		return m.subGroups(s)
	}
	return m.each(s, active)
}

// split divides the active items by a statement's condition.
func (m *machine) split(s *Stmt, active []int) (yes, no []int, err error) {
	for _, item := range active {
		var args [2]Value
		for i := range args {
			if args[i], err = m.scalar(item, s.Args[i], 0); err != nil {
				return nil, nil, m.errorAt(s, item, err)
			}
		}
		m.controlAssumptions |= m.device.assumedStrict(s.Compare, m.program.TypeOf(s.Args[0]), args[:]...)
		holds, err := m.device.test(s.Compare, m.program.TypeOf(s.Args[0]), args[:])
		switch {
		case err != nil:
			return nil, nil, m.errorAt(s, item, err)
		case holds:
			yes = append(yes, item)
		default:
			no = append(no, item)
		}
	}
	return yes, no, nil
}

func (m *machine) branch(s *Stmt, active []int) ([]int, error) {
	yes, no, err := m.split(s, active)
	if err != nil {
		return nil, err
	}
	if yes, err = m.block(s.Body, yes); err != nil {
		return nil, err
	}
	no, err = m.block(s.Else, no)
	return slices.Concat(yes, no), err
}

func (m *machine) switchStatement(s *Stmt, active []int) (_ []int, err error) {
	if err := m.count(len(active) * len(s.Body)); err != nil {
		return nil, err
	}
	entering, outer := make([][]int, len(s.Body)), m.jumps.broken
	m.jumps.broken = nil
	for _, item := range active {
		selector, err := m.scalar(item, s.Args[0], 0)
		if err != nil {
			return nil, m.errorAt(s, item, err)
		}
		chosen := slices.IndexFunc(s.Body, func(c Stmt) bool {
			return len(c.Args) > 0 && m.program.label(&c).Int == selector.Int
		})
		if chosen < 0 {
			chosen = slices.IndexFunc(s.Body, func(c Stmt) bool { return len(c.Args) == 0 })
		}
		if chosen < 0 {
			m.jumps.broken = append(m.jumps.broken, item)
		} else {
			entering[chosen] = append(entering[chosen], item)
		}
	}
	var falling []int
	for i := range s.Body {
		if falling, err = m.block(s.Body[i].Body, slices.Concat(falling, entering[i])); err != nil {
			return nil, err
		}
	}
	done := slices.Concat(falling, m.jumps.broken)
	m.jumps.broken = outer
	return done, nil
}

func (m *machine) loop(s *Stmt, active []int) (_ []int, err error) {
	outer := m.jumps
	m.jumps.broken = nil
	for round := 0; len(active) > 0; round++ {
		m.iterations++
		if m.iterations > maxIterations {
			err := fmt.Errorf("%w within the limit of %d rounds", ErrEndless, maxIterations)
			return nil, m.errorAt(s, active[0], err)
		}
		if err := m.countSteps(s, 2*len(active)); err != nil { // the test and the update
			return nil, err
		}
		if s.Op != Do || round > 0 {
			var ended []int
			if active, ended, err = m.split(s, active); err != nil {
				return nil, err
			}
			m.jumps.broken = append(m.jumps.broken, ended...)
		}
		if active, err = m.round(s, active); err != nil {
			return nil, err
		}
	}
	done := m.jumps.broken
	m.jumps = outer
	return done, nil
}

// round runs one iteration of a loop: its body, and then the update of a For.
func (m *machine) round(s *Stmt, active []int) ([]int, error) {
	m.jumps.continued = nil
	active, err := m.block(s.Body, active)
	active = slices.Concat(active, m.jumps.continued)
	if err != nil || s.Op != For {
		return active, err
	}
	return active, m.each(&Stmt{Op: s.Step, Dst: s.Dst, Args: []View{s.Dst, s.Args[2]}}, active)
}

func (m *machine) call(s *Stmt, active []int) error {
	f := &m.program.Functions[s.Target]
	if err := m.resetVariables(f); err != nil {
		return err
	}
	for _, item := range active {
		for i, parameter := range f.Parameters {
			if err := m.copyArgument(item, parameter, s.Args[i]); err != nil {
				return m.errorAt(s, item, err)
			}
		}
	}
	if err := m.function(f.Body, active); err != nil || f.Result == (View{}) {
		return err
	}
	for _, item := range active {
		if err := m.copyArgument(item, s.Dst, f.Result); err != nil {
			return m.errorAt(s, item, err)
		}
	}
	return nil
}

// resetVariables drops what an earlier call has left in a function's variables.
func (m *machine) resetVariables(f *Function) error {
	variables, steps := slices.Clone(f.signature()), 0
	for s := range Within(f.Body) {
		variables = append(variables, s.Views()...)
		steps++
	}
	for _, v := range variables {
		steps += 1 + len(m.tiles[v.Tile])
		for _, copied := range m.objects[v.Tile] {
			steps += len(copied)
		}
		m.tiles[v.Tile], m.objects[v.Tile], m.pointers[v.Tile] = nil, nil, nil
	}
	return m.count(steps)
}

// copyArgument copies an argument or a result.
func (m *machine) copyArgument(item int, to, from View) error {
	switch m.program.Tiles[to.Tile].Kind {
	case Pointer:
		target, err := m.root(item, from)
		*m.pointer(item, to) = target
		return err
	case Object:
		return m.copyBytes(item, m.object(item, to), m.object(item, from))
	}
	row, err := m.read(item, from, 0)
	copy(m.row(item, to, 0), row)
	return err
}
