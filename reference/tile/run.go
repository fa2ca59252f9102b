package tile

import (
	"fmt"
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
}

// cell is one element of a tile.
type cell struct {
	Value
	set bool
}

// machine runs one work-group at a time, all its active work-items in step. A
// program without races cannot tell that from any other order.
type machine struct {
	device  Device
	program *Program
	launch  Launch
	size    int // work-items in a group

	tensors []memory
	printed []string

	group      [3]int
	first      int // the number, in the launch, of the group's first work-item
	epoch      int // counts groups and barriers: accesses within one epoch are unordered
	iterations int
	tiles      [][]cell // allocated on first use
	locals     map[int]memory
}

// Run interprets one launch of p. It does not change the launch's tensors.
func (d Device) Run(p *Program, l Launch) (*Result, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := l.Check(p); err != nil {
		return nil, err
	}
	m := &machine{device: d, program: p, launch: l, size: l.Local[0] * l.Local[1] * l.Local[2]}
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
	r := &Result{Tensors: make([][]Value, len(p.Tensors)), Written: make([][]bool, len(p.Tensors)), Printed: m.printed}
	for i, mem := range m.tensors {
		if mem != nil {
			r.Tensors[i], r.Written[i] = mem.contents()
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

// block runs statements for the active items, and returns those that did not return.
func (m *machine) block(body []Stmt, active []int) ([]int, error) {
	for i := 0; i < len(body) && len(active) > 0; i++ {
		var err error
		switch s := &body[i]; s.Op {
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
			return nil, m.blame(s, active[0], ErrEndless)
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
			m.row(item, s.Dst, 0)[0] = cell{Value{Int: uint64(m.id(s.Op, item)[s.Dim])}, true}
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
		return []cell{{Value{Int: uint64(m.launch.Tensors[t.Tensor].Component(t.Component))}, true}}
	case Constant:
		cells := make([]cell, len(t.Bits))
		for i, bits := range t.Bits {
			cells[i] = cell{t.Type.Value(bits), true}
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

func (m *machine) scalar(item int, v View, r int) (Value, error) {
	row, err := m.read(item, v, r)
	if err != nil {
		return Value{}, err
	}
	return row[0].Value, nil
}

// apply sets each element of Dst to f of the matching, broadcast, operands.
func (m *machine) apply(s *Stmt, item int, f func([]Value) (Value, error)) (err error) {
	rows, args := make([][]cell, len(s.Args)), make([]Value, len(s.Args))
	for r := range s.Dst.Height {
		for i, a := range s.Args {
			if rows[i], err = m.read(item, a, r); err != nil {
				return err
			}
		}
		var out [16]cell
		for c := range s.Dst.Width {
			for i, row := range rows {
				args[i] = row[min(c, len(row)-1)].Value
			}
			out[c].set = true
			if out[c].Value, err = f(args); err != nil {
				return err
			}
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
	return m.apply(s, item, func(args []Value) (Value, error) { return m.device.Evaluate(o, args...) })
}

func (m *machine) raw(s *Stmt, item int) error {
	if s.Model == nil {
		return ErrEmitOnly
	}
	t := m.program.TypeOf(s.Dst)
	return m.apply(s, item, func(args []Value) (Value, error) {
		if t.IsFloat() {
			return s.Model(args), nil
		}
		return t.Value(s.Model(args).Int), nil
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
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
