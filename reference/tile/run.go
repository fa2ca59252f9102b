package tile

import (
	"fmt"
	"math"
	"slices"
)

// maxIterations bounds the loop iterations of one work-group.
const maxIterations = 1 << 20

// Result is everything that a launch may leave behind.
type Result struct {
	// Tensors holds, for each tensor that the program has a Store for, every
	// element of its Data, padding included. It is nil for the others.
	Tensors [][]Value
	// Written tells which of those elements were stored.
	Written [][]bool
	// Printed holds the text of each Print executed. Infinity is spelt "inf" and NaN
	// "nan", with no sign of its own. The order across work-items is unspecified.
	Printed []string

	assumptions [][]Assumption // for each element of Tensors
	steering    Assumption
}

// cell is one element of a tile.
type cell struct {
	Value
	set     bool
	assumes Assumption
}

func known(v Value) cell { return cell{Value: v, set: true} }

// machine runs one work-group at a time, all its active work-items in step. A
// program without races cannot tell that from any other order.
type machine struct {
	device  Device
	program *Program
	launch  Launch
	size    int // work-items in a group

	tensors  []memory
	printed  []string
	steering Assumption // what the branches and addresses so far rest on

	steps, mostSteps int

	group      [3]int
	first      int // the number, in the launch, of the group's first work-item
	epoch      int // counts groups and barriers: accesses within one epoch are unordered
	iterations int
	tiles      [][]cell // allocated on first use
	locals     map[int]memory
}

// Run interprets one launch of p. It does not change the launch's tensors.
func (d Device) Run(p *Program, l Launch) (*Result, error) { return d.RunWithin(p, l, math.MaxInt) }

// RunWithin is [Device.Run] with a limit on its work. A step is one work-item's
// computing or moving one element, or its passing any other statement.
func (d Device) RunWithin(p *Program, l Launch, steps int) (*Result, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := l.Check(p); err != nil {
		return nil, err
	}
	m := &machine{device: d, program: p, launch: l, size: l.Local[0] * l.Local[1] * l.Local[2], mostSteps: steps}
	m.tiles, m.tensors = make([][]cell, len(p.Tiles)), make([]memory, len(p.Tensors))
	for s := range p.Statements() {
		if s.Op == Store && m.tensors[s.Tensor] == nil {
			m.tensors[s.Tensor] = newMemory(p.Tensors[s.Tensor].Type, l.Tensors[s.Tensor].Data)
		}
	}
	groups := [3]int{l.Global[0] / l.Local[0], l.Global[1] / l.Local[1], l.Global[2] / l.Local[2]}
	for g := range groups[0] * groups[1] * groups[2] {
		if err := m.runGroup(g, groups); err != nil {
			return nil, err
		}
	}
	r := &Result{
		Tensors:     make([][]Value, len(p.Tensors)),
		Written:     make([][]bool, len(p.Tensors)),
		Printed:     m.printed,
		assumptions: make([][]Assumption, len(p.Tensors)),
		steering:    m.steering,
	}
	for i, mem := range m.tensors {
		if mem != nil {
			r.Tensors[i], r.Written[i], r.assumptions[i] = mem.contents()
		}
	}
	return r, nil
}

func coordinates(n int, size [3]int) [3]int {
	return [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

func (m *machine) runGroup(g int, groups [3]int) error {
	m.group, m.first, m.iterations, m.locals = coordinates(g, groups), g*m.size, 0, map[int]memory{}
	m.epoch++
	for i, cells := range m.tiles {
		if m.program.Tiles[i].Kind == Private {
			clear(cells)
		}
	}
	items := make([]int, m.size)
	for i := range items {
		items[i] = i
	}
	_, err := m.block(m.program.Body, items)
	return err
}

func (m *machine) id(op Op, item int) [3]int {
	id := coordinates(item, m.launch.Local)
	switch op {
	case GroupID:
		return m.group
	case GlobalID:
		for d := range id {
			id[d] += m.group[d] * m.launch.Local[d]
		}
	}
	return id
}

func (m *machine) blame(s *Stmt, item int, err error) error {
	return fmt.Errorf("%s in work-item %v: %w", m.program.Describe(s), m.id(GlobalID, item), err)
}

// spend counts the steps of a statement before it runs.
func (m *machine) spend(s *Stmt, items int) error {
	elements := max(1, s.Moved().Height*s.Moved().Width)
	if s.Op == MatMul {
		elements *= s.Args[0].Width
	}
	m.steps += items * elements
	if m.steps > m.mostSteps {
		return fmt.Errorf("it exceeds the limit of %d steps", m.mostSteps)
	}
	return nil
}

// block runs statements for the active items, and returns those that did not return.
func (m *machine) block(body []Stmt, active []int) ([]int, error) {
	for i := 0; i < len(body) && len(active) > 0; i++ {
		s := &body[i]
		err := m.spend(s, len(active))
		if err != nil {
			return nil, err
		}
		switch s.Op {
		case Return:
			active = nil
		case If:
			active, err = m.branch(s, active)
		case For:
			active, err = m.loop(s, active)
		case Barrier:
			if m.epoch++; len(active) != m.size {
				err = m.blame(s, active[0], fmt.Errorf("%w: %d of %d work-items reach it", ErrDivergent, len(active), m.size))
			}
		default:
			err = m.each(s, active)
		}
		if err != nil {
			return nil, err
		}
	}
	return active, nil
}

// split divides the active items by a statement's condition.
func (m *machine) split(s *Stmt, active []int) (yes, no []int, err error) {
	for _, item := range active {
		var args [2]Value
		for i := range args {
			if args[i], err = m.scalar(item, s.Args[i], 0); err != nil {
				return nil, nil, m.blame(s, item, err)
			}
		}
		holds, err := m.device.test(s.Compare, m.program.TypeOf(s.Args[0]), args[:])
		switch {
		case err != nil:
			return nil, nil, m.blame(s, item, err)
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

func (m *machine) loop(s *Stmt, active []int) ([]int, error) {
	update := Stmt{Op: s.Step, Dst: s.Dst, Args: []View{s.Dst, s.Args[2]}}
	var done []int
	for len(active) > 0 {
		if m.iterations++; m.iterations > maxIterations {
			return nil, m.blame(s, active[0], fmt.Errorf("%w within the limit of %d rounds", ErrEndless, maxIterations))
		}
		if err := m.spend(s, 2*len(active)); err != nil { // the test and the update
			return nil, err
		}
		yes, no, err := m.split(s, active)
		if err != nil {
			return nil, err
		}
		done = append(done, no...)
		if active, err = m.block(s.Body, yes); err != nil {
			return nil, err
		}
		if err := m.each(&update, active); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// each runs a statement that has no control flow.
func (m *machine) each(s *Stmt, active []int) error {
	for _, item := range active {
		var err error
		switch s.Op {
		case Comment:
		case GlobalID, LocalID, GroupID:
			m.row(item, s.Dst, 0)[0] = known(Value{Int: uint64(m.id(s.Op, item)[s.Dim])})
		case MatMul:
			err = m.matMul(s, item)
		case Load, Store:
			err = m.accessTensor(s, item)
		case LoadLocal, StoreLocal:
			err = m.accessLocal(s, item)
		case Print:
			err = m.print(s, item)
		case Raw:
			err = m.raw(s, item)
		default:
			err = m.elementwise(s, item)
		}
		if err != nil {
			return m.blame(s, item, err)
		}
	}
	return nil
}

// row returns the cells of one row of a view; a view of height 1 is broadcast.
func (m *machine) row(item int, v View, r int) []cell {
	t := &m.program.Tiles[v.Tile]
	if m.tiles[v.Tile] == nil {
		m.tiles[v.Tile] = m.allocate(t)
	}
	if t.Kind != Private {
		item = 0
	}
	return m.tiles[v.Tile][(item*t.Height+v.Row+min(r, v.Height-1))*t.Width+v.Column:][:v.Width]
}

func (m *machine) allocate(t *Tile) []cell {
	switch t.Kind {
	case Parameter:
		return []cell{known(Value{Int: uint64(m.launch.Tensors[t.Tensor].Component(t.Component))})}
	case Constant:
		cells := make([]cell, len(t.Bits))
		for i, bits := range t.Bits {
			cells[i] = known(t.Type.Value(bits))
		}
		return cells
	}
	return make([]cell, m.size*t.Height*t.Width)
}

func (m *machine) read(item int, v View, r int) ([]cell, error) {
	row := m.row(item, v, r)
	for i := range row {
		if !row[i].set {
			return nil, fmt.Errorf("%w: %s is read before it is set", ErrUndefined, m.program.Tiles[v.Tile].Name)
		}
	}
	return row, nil
}

// scalar reads a value that steers the program: part of a condition or of an address.
func (m *machine) scalar(item int, v View, r int) (Value, error) {
	row, err := m.read(item, v, r)
	if err != nil {
		return Value{}, err
	}
	m.steering |= row[0].assumes
	return row[0].Value, nil
}

// apply sets each element of Dst to f of the matching, broadcast, operands.
func (m *machine) apply(s *Stmt, item int, f func([]Value) (cell, error)) (err error) {
	rows, args := make([][]cell, len(s.Args)), make([]Value, len(s.Args))
	for r := range s.Dst.Height {
		for i, a := range s.Args {
			if rows[i], err = m.read(item, a, r); err != nil {
				return err
			}
		}
		var out [16]cell
		for c := range s.Dst.Width {
			var inherited Assumption
			for i, row := range rows {
				operand := &row[min(c, len(row)-1)]
				args[i] = operand.Value
				inherited |= operand.assumes
			}
			if out[c], err = f(args); err != nil {
				return err
			}
			out[c].assumes |= inherited
		}
		copy(m.row(item, s.Dst, r), out[:])
	}
	return nil
}

func (m *machine) elementwise(s *Stmt, item int) error {
	o := Operation{s.Op, m.program.TypeOf(s.Args[0]), m.program.TypeOf(s.Dst), s.Dst.Width > 1, s.Conversion}
	if s.Op == Select {
		o.Vector = s.Args[0].Width > 1
	}
	return m.apply(s, item, func(args []Value) (cell, error) {
		v, err := m.device.Evaluate(o, args...)
		return cell{Value: v, set: true, assumes: assumed(o, args)}, err
	})
}

func (m *machine) raw(s *Stmt, item int) error {
	if s.Model == nil {
		return ErrEmitOnly
	}
	t := m.program.TypeOf(s.Dst)
	return m.apply(s, item, func(args []Value) (cell, error) {
		if t.IsFloat() {
			return known(s.Model(args)), nil
		}
		return known(t.Value(s.Model(args).Int)), nil
	})
}

func (m *machine) matMul(s *Stmt, item int) error {
	for y := range s.Dst.Height {
		dst, err := m.read(item, s.Dst, y)
		if err != nil {
			return err
		}
		a, err := m.read(item, s.Args[0], y)
		if err != nil {
			return err
		}
		for x := range dst {
			b, err := m.read(item, s.Args[1], x)
			for k := 0; k < len(b) && err == nil; k++ {
				dst[x].Value, err = m.device.float(MatMul, m.program.TypeOf(s.Dst), []Value{a[k].Value, b[k].Value, dst[x].Value})
				dst[x].assumes |= a[k].assumes | b[k].assumes
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
