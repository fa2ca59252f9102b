package tile

import (
	"fmt"
	"math"
	"slices"
)

// This file is the core of the interpreter. A tile is a variable of the program: a small matrix whose rows are OpenCL
// vectors. A View is a rectangle of a tile.

// Result is everything that a launch may leave behind.
type Result struct {
	// Tensors holds, for each of the program's [Program.Outputs], every element of its Data, padding included.
	// It is nil for the others.
	Tensors [][]Value
	// Written tells which of those elements were stored.
	Written [][]bool
	// Printed holds the text of each Print executed. Infinity is spelt "inf" and NaN "nan", with no sign of its own.
	// The order across work-items is unspecified.
	Printed []string

	assumptions        [][]Assumption // for each element of Tensors
	unspecified        [][]bool       // for each element of Tensors: whether any value is acceptable
	controlAssumptions Assumption     // what the branches and addresses depend on
}

// Unspecified tells whether an element of a tensor may hold anything, as the padding of a struct does.
func (r *Result) Unspecified(tensor, index int) bool {
	return r.unspecified != nil && r.unspecified[tensor][index]
}

// cell is one element of a tile, or one byte of an object.
type cell struct {
	Value
	set     bool       // it has been given a value
	assumes Assumption // the assumptions about the device that the value depends on
	// In an object, a cell is one byte of Value. The field "of" is the value's type, and "part" is the byte's index in
	// it.
	of   Type
	part uint8
}

func known(v Value) cell { return cell{Value: v, set: true} }

// machine runs one work-group at a time, with all its active work-items in lockstep. For a program without data races,
// any other order gives the same result.
type machine struct {
	device   Device
	program  *Program
	sizes    Sizes
	launch   Launch
	size     int // work-items in a group
	schedule schedule

	tensors            []memory   // by element, or by byte for one that is passed
	printed            []string   // the output of each printf so far
	controlAssumptions Assumption // what the branches and addresses so far depend on
	dependsOnSchedule  bool       // another schedule might have given other values

	steps, maxSteps int // the work done so far, and its limit

	group      [3]int // the id of the current work-group
	first      int    // the number, in the launch, of the group's first work-item
	epoch      int    // counts groups and barriers: accesses within one epoch are unordered
	iterations int    // the loop iterations of that work-group so far
	jumps      jumps
	tiles      [][]cell       // allocated on first use, as are the rest
	objects    [][]memory     // of each tile, for each work-item or for all
	pointers   [][]place      // of each tile, for each work-item
	locals     map[int]memory // the content of each local tile, by its index
}

// Run interprets one launch of p. It does not change the launch's tensors.
func (d Device) Run(p *Program, l Launch) (*Result, error) { return d.RunWithin(p, l, math.MaxInt) }

// RunWithin is [Device.Run] with a limit on its work. In one step, one work-item computes or moves one element, or runs
// a statement of any other kind.
func (d Device) RunWithin(p *Program, l Launch, steps int) (*Result, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := l.Check(p); err != nil {
		return nil, err
	}
	var first *Result
	// A schedule fixes the sub-groups and the order of atomics. If they matter, all schedules must give one result.
	for _, order := range schedules(l.Local[0] * l.Local[1] * l.Local[2]) {
		m := d.newMachine(p, l, order, steps)
		r, err := m.run()
		switch {
		case err != nil || !m.dependsOnSchedule && first == nil:
			return r, err
		case first == nil:
			first = r
		case !first.sameAs(r):
			return nil, fmt.Errorf("%w: the sub-groups, or the order of atomic updates", ErrOpen)
		}
		steps -= m.steps
	}
	return first, nil
}

func (d Device) newMachine(p *Program, l Launch, order schedule, steps int) *machine {
	m := &machine{device: d, program: p, launch: l, size: len(order.items), schedule: order, maxSteps: steps}
	m.sizes, _ = SizesOf(p.Aggregates) // the program is valid
	m.tensors = make([]memory, len(p.Tensors))
	for _, t := range p.Tiles {
		if t.Kind == Passed && (t.Space == GlobalSpace || t.Space == ConstantSpace) {
			m.tensors[t.Tensor] = newMemory(Uint8, l.Tensors[t.Tensor].Data)
		}
	}
	for i, isOutput := range p.Outputs() {
		if isOutput && m.tensors[i] == nil {
			m.tensors[i] = newMemory(p.Tensors[i].Type, l.Tensors[i].Data)
		}
	}
	m.tiles = make([][]cell, len(p.Tiles))
	m.objects, m.pointers = make([][]memory, len(p.Tiles)), make([][]place, len(p.Tiles))
	return m
}

func (m *machine) run() (*Result, error) {
	l := m.launch
	groups := [3]int{l.Global[0] / l.Local[0], l.Global[1] / l.Local[1], l.Global[2] / l.Local[2]}
	for g := range groups[0] * groups[1] * groups[2] {
		if err := m.runGroup(g, groups); err != nil {
			return nil, err
		}
	}
	count := len(m.tensors)
	r := &Result{
		Tensors:            make([][]Value, count),
		Written:            make([][]bool, count),
		Printed:            m.printed,
		assumptions:        make([][]Assumption, count),
		unspecified:        make([][]bool, count),
		controlAssumptions: m.controlAssumptions,
	}
	for i, isOutput := range m.program.Outputs() {
		if !isOutput {
			continue
		}
		for _, w := range m.elements(i) {
			r.Tensors[i] = append(r.Tensors[i], w.Value)
			r.Written[i] = append(r.Written[i], w.write.epoch != 0)
			r.assumptions[i] = append(r.assumptions[i], w.assumes)
			r.unspecified[i] = append(r.unspecified[i], !w.set)
		}
	}
	return r, nil
}

func (r *Result) sameAs(other *Result) bool {
	sorted := func(lines []string) []string { return slices.Sorted(slices.Values(lines)) }
	return slices.EqualFunc(r.Tensors, other.Tensors, slices.Equal) &&
		slices.Equal(sorted(r.Printed), sorted(other.Printed))
}

func coordinates(n int, size [3]int) [3]int {
	return [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

func (m *machine) runGroup(g int, groups [3]int) error {
	// Each group has one extra work-item number, for its asynchronous copies.
	m.group, m.first, m.iterations, m.locals = coordinates(g, groups), g*(m.size+1), 0, map[int]memory{}
	m.epoch++
	for i := range m.tiles {
		if m.program.Tiles[i].Kind == Private {
			clear(m.tiles[i])
		}
	}
	clear(m.objects)
	clear(m.pointers)
	return m.function(m.program.Body, m.schedule.items)
}

func (m *machine) id(op Op, item int) [3]int {
	id := coordinates(item, m.launch.Local)
	switch op {
	case GroupID:
		return m.group
	case GlobalOffset:
		return m.program.Offset
	case GlobalID:
		for d := range id {
			id[d] += m.program.Offset[d] + m.group[d]*m.launch.Local[d]
		}
	}
	return id
}

func (m *machine) errorAt(s *Stmt, item int, err error) error {
	return fmt.Errorf("%s in work-item %v: %w", m.program.Describe(s), m.id(GlobalID, item), err)
}

// countSteps counts the steps of a statement before it runs.
func (m *machine) countSteps(s *Stmt, items int) error {
	elements := max(1, s.Moved().Height*s.Moved().Width)
	switch {
	case s.Op == MatMul:
		elements *= s.Args[0].Width
	case s.Op.Placed():
		elements = len(s.Path) + m.sizes.sizeAsStruct(m.program.FormOf(s.Args[0]).Element())
	}
	return m.count(items * elements)
}

func (m *machine) count(steps int) error {
	m.steps += steps
	if m.steps > m.maxSteps {
		return fmt.Errorf("it exceeds the limit of %d steps", m.maxSteps)
	}
	return nil
}

// each runs a statement that has no control flow.
func (m *machine) each(s *Stmt, active []int) error {
	for _, item := range active {
		var err error
		switch s.Op {
		case Comment:
		case GlobalID, LocalID, GroupID, GlobalOffset:
			m.row(item, s.Dst, 0)[0] = known(Value{Int: uint64(m.id(s.Op, item)[s.Dim])})
		case Lane:
			m.dependsOnSchedule = true
			m.row(item, s.Dst, 0)[0] = known(Value{Int: uint64(m.schedule.positions[item] % m.schedule.lanes)})
		case Read, Write, Address, SizeOf, OffsetOf, Remainder:
			err = m.accessPlace(s, item)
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
			return m.errorAt(s, item, err)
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

// scalar reads a value that is part of a condition or of an address.
func (m *machine) scalar(item int, v View, r int) (Value, error) {
	row, err := m.read(item, v, r)
	if err != nil {
		return Value{}, err
	}
	m.controlAssumptions |= row[0].assumes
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
		assumes := o.Assumes(args...) | m.device.assumedStrict(o.Op, o.From, args...) |
			m.device.assumedStrict(o.Op, o.To, v) | m.device.assumedAccurate(o.Op, o.From)
		return cell{Value: v, set: true, assumes: assumes}, err
	})
}

func (m *machine) raw(s *Stmt, item int) error {
	if s.Model == nil {
		return ErrEmitOnly
	}
	t := m.program.TypeOf(s.Dst)
	return m.apply(s, item, func(args []Value) (cell, error) {
		result := known(s.Model(args))
		if !t.IsFloat() {
			result = known(t.Value(result.Int))
		}
		if m.device.Relaxed != 0 { // nothing is known of the code
			result.assumes = StrictArithmetic
		}
		return result, nil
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
				operands := []Value{a[k].Value, b[k].Value, dst[x].Value}
				t := m.program.TypeOf(s.Dst)
				dst[x].Value, err = m.device.float(MatMul, t, operands)
				dst[x].assumes |= a[k].assumes | b[k].assumes | m.device.assumedStrict(MatMul, t, operands...) |
					m.device.assumedStrict(MatMul, t, dst[x].Value)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
