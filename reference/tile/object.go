package tile

import (
	"fmt"
	"slices"
)

// This file interprets accesses to variables in memory (Object), kernel arguments (Passed) and pointers. machine is the
// interpreter, and a cell is one byte of such memory together with the value that it is a part of.

// place is where a pointer points. Objects are stored as single bytes, so that a union can read one type as another.
type place struct {
	space  Space
	array  memory // what an index may range over: the enclosing array, or else just this place
	at     int    // the position within array
	form   Form
	offset int // from the start of the statement's Args[0]
}

func (m *machine) bytes(p place) memory { return p.array[p.at:][:m.sizes.Size(p.form)] }

// object returns the bytes of an Object or a Passed, as a work-item sees them.
func (m *machine) object(item int, v View) memory {
	t := &m.program.Tiles[v.Tile]
	if t.Kind == Passed && m.tensors[t.Tensor] != nil {
		return m.tensors[t.Tensor]
	}
	if t.Space != PrivateSpace {
		item = 0
	}
	if m.objects[v.Tile] == nil {
		m.objects[v.Tile] = make([]memory, m.size)
	}
	mem := &m.objects[v.Tile][item]
	if *mem == nil {
		*mem = m.initial(t)
	}
	return *mem
}

func (m *machine) initial(t *Tile) memory {
	if t.Kind == Passed && t.Space == PrivateSpace {
		return newMemory(Uint8, m.launch.Tensors[t.Tensor].Data)
	}
	mem, bits := make(memory, m.sizes.Size(t.Form)), t.Bits
	for offset, element := range m.sizes.Elements(t.Form) {
		if len(bits) == 0 {
			break
		}
		mem[offset:].put(element, known(element.Value(bits[0])))
		bits = bits[1:]
	}
	return mem
}

// put stores a number of type t in the first bytes of mem.
func (mem memory) put(t Type, c cell) {
	for i := range t.Size() {
		c.of, c.part = t, uint8(i)
		mem[i].cell = c
	}
}

// get returns the first bytes as a number. The bytes of other types are taken as little-endian.
func (mem memory) get(t Type) (cell, error) {
	asWritten := true
	for i := range t.Size() {
		if !mem[i].set {
			return cell{}, errUnset
		}
		asWritten = asWritten && mem[i].of == t && int(mem[i].part) == i
	}
	if asWritten {
		return mem[0].cell, nil
	}
	var bits uint64
	var assumes Assumption
	for i := range t.Size() {
		c := &mem[i].cell
		if !c.of.exact(c.Value) {
			return cell{}, fmt.Errorf("%w: the bits of %v", ErrOpen, c.Float)
		}
		bits |= c.of.Bits(c.Value) >> (8 * c.part) & 0xff << (8 * i)
		assumes |= c.assumes
	}
	return cell{Value: t.Value(bits), set: true, assumes: assumes}, nil
}

// elements returns the elements of an output. An element that may hold any value is not set.
func (m *machine) elements(tensor int) memory {
	mem, t := m.tensors[tensor], m.program.Tensors[tensor].Type
	passed := m.program.PassedAs(tensor)
	if passed == nil {
		return mem
	}
	padding := m.sizes.padding(passed.Form)
	elements := make(memory, len(mem)/t.Size())
	for i := range elements {
		at := i * t.Size()
		if c, err := mem[at:].get(t); err == nil && !slices.Contains(padding[at:][:t.Size()], true) {
			elements[i].cell = c
		}
		for _, w := range mem[at:][:t.Size()] {
			elements[i].write.epoch |= w.write.epoch
		}
	}
	return elements
}

func (m *machine) pointer(item int, v View) *place {
	if m.pointers[v.Tile] == nil {
		m.pointers[v.Tile] = make([]place, m.size)
	}
	return &m.pointers[v.Tile][item]
}

// root returns the place of an Object or a Passed, or the one that a Pointer points to.
func (m *machine) root(item int, v View) (place, error) {
	t := &m.program.Tiles[v.Tile]
	if t.Kind != Pointer {
		return place{space: t.Space, array: m.object(item, v), form: t.Form}, nil
	}
	target := *m.pointer(item, v)
	if target.array == nil {
		return target, fmt.Errorf("%w: %s is used before it is set", ErrUndefined, t.Name)
	}
	target.offset = 0
	return target, nil
}

// locate returns the place that a statement accesses, by following the members and indices in its Path.
func (m *machine) locate(s *Stmt, item int) (place, error) {
	p, err := m.root(item, s.Args[0])
	indices := s.Indices()
	for i := 0; i < len(s.Path) && err == nil; i++ {
		if s.Path[i] != Indexed {
			p, err = m.member(p, s.Path[i], item, s.Op == Write)
			continue
		}
		var index Value
		if index, err = m.scalar(item, indices[0], 0); err == nil {
			p, err = m.element(p, m.program.TypeOf(indices[0]).signed(index))
		}
		indices = indices[1:]
	}
	return p, err
}

// signed returns an integer as an int, clamped to a range that is far larger than any array.
func (t Type) signed(v Value) int {
	const far = 1 << 31
	if !t.IsSigned() {
		return int(min(v.Int, far))
	}
	return int(max(-far, min(int64(v.Int), far)))
}

func (m *machine) element(p place, index int) (place, error) {
	p.form = p.form.Element()
	size := m.sizes.Size(p.form)
	p.at += index * size
	p.offset += index * size
	if p.at < 0 || p.at+size > len(p.array) {
		return p, fmt.Errorf("%w: index %d is out of bounds", ErrUndefined, index)
	}
	return p, nil
}

// member steps into an aggregate. A store to a member of a union leaves the union's other bytes unspecified
// (C99 6.2.6.1).
func (m *machine) member(p place, number, item int, storing bool) (place, error) {
	whole := m.bytes(p)
	form, offset := m.sizes.Member(p.form, number)
	if storing && m.program.Aggregates[p.form.Aggregate-1].Union {
		padding := m.sizes.padding(form)
		for i := range whole {
			if i < len(padding) && !padding[i] {
				continue
			}
			if err := m.move(item, []cell{{}}, whole[i:], true); err != nil {
				return p, err
			}
		}
	}
	return place{space: p.space, array: whole[offset:][:m.sizes.Size(form)], form: form, offset: p.offset + offset}, nil
}

// copyBytes copies an aggregate, which may be partly unset.
func (m *machine) copyBytes(item int, to, from memory) error {
	if err := m.count(len(to)); err != nil {
		return err
	}
	for i := range to {
		if err := m.noteRead(&from[i], item); err != nil {
			return err
		}
		if err := m.noteWrite(&to[i], item, plainWrite); err != nil {
			return err
		}
		to[i].cell = from[i].cell
	}
	return nil
}

func (m *machine) accessPlace(s *Stmt, item int) error {
	p, err := m.locate(s, item)
	if err != nil {
		return err
	}
	number := 0
	switch s.Op {
	case Read:
		return m.readPlace(item, s.Dst, p)
	case Write:
		return m.writePlace(item, p, s.Operands()[0])
	case Address:
		if to := m.program.Tiles[s.Dst.Tile].Space; to != GenericSpace && to != p.space {
			return fmt.Errorf("%w: the place is in %v memory", ErrUndefined, p.space)
		}
		*m.pointer(item, s.Dst) = p
		return nil
	case SizeOf:
		number = m.sizes.Size(p.form)
	case OffsetOf:
		number = p.offset
	case Remainder:
		divisor, err := m.scalar(item, s.Operands()[0], 0)
		if err != nil {
			return err
		}
		if divisor.Int == 0 || uint64(m.sizes.Alignment(p.form))%divisor.Int != 0 {
			return fmt.Errorf("%w: an address modulo %d", ErrOpen, divisor.Int)
		}
	}
	m.row(item, s.Dst, 0)[0] = known(Uint32.Value(uint64(number)))
	return nil
}

func (m *machine) readPlace(item int, dst View, p place) (err error) {
	bytes := m.bytes(p)
	if p.form.Aggregate != 0 {
		return m.copyBytes(item, m.object(item, dst), bytes)
	}
	for i := range bytes {
		if err := m.noteRead(&bytes[i], item); err != nil {
			return err
		}
	}
	row := m.row(item, dst, 0)
	for i := 0; i < len(row) && err == nil; i++ {
		row[i], err = bytes[i*p.form.Type.Size():].get(p.form.Type)
	}
	return err
}

func (m *machine) writePlace(item int, p place, src View) error {
	bytes := m.bytes(p)
	if p.form.Aggregate != 0 {
		return m.copyBytes(item, bytes, m.object(item, src))
	}
	for i := range bytes {
		if err := m.noteWrite(&bytes[i], item, plainWrite); err != nil {
			return err
		}
		bytes[i].cell = cell{} // the fourth component of a 3-vector stays unset
	}
	row, err := m.read(item, src, 0)
	for i, c := range row {
		bytes[i*p.form.Type.Size():].put(p.form.Type, c)
	}
	return err
}
