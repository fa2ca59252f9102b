package programs

import (
	"slices"

	"clconform/ckw"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file writes the random memory accesses of a generated kernel: arrays, structs, unions, arguments and pointers. A
// form is a C type, and an aggregate is a struct or a union.

// A memory is a fully initialised object, or a part of one.
type memory struct {
	ckw.Place
	form            tile.Form  // an array's, if the place is a pointer to its first element
	space           tile.Space // the address space in the kernel's source
	actualSpace     tile.Space // the address space that it really is in, or generic if that varies
	own             bool       // only one work-item uses it, and may write it; otherwise all may read it
	isExchangeArray bool       // it is a local array with an element for each work-item of the group
}

// remember brings a memory into scope, so that later statements may use it.
func (c *composer) remember(m memory) memory {
	c.memories = append(slices.Clip(c.memories), m)
	return m
}

func (c *composer) sizes() tile.Sizes {
	sizes, _ := tile.SizesOf(c.aggregates) // the writer reports any error
	return sizes
}

// numberForm returns the form of a scalar or a short vector. It is never half, which a kernel argument may not contain.
func (c *composer) numberForm() tile.Form {
	t := pick(c.generator, c.types...)
	if t == tile.Half || c.oneIn(3) {
		t = pick(c.generator, tile.Int8, tile.Uint8, tile.Int16, tile.Uint32)
	}
	return tile.Vector(t, min(pick(c.generator, c.widths...), 4))
}

func (c *composer) aggregateForm() tile.Form {
	const most = 3
	if len(c.aggregates) == most || len(c.aggregates) > 0 && c.oneIn(2) {
		return tile.Form{Aggregate: 1 + c.IntN(len(c.aggregates))}
	}
	a := c.structure()
	if c.oneIn(4) {
		a = c.union()
	}
	c.aggregates = append(c.aggregates, a)
	return c.w.Aggregate(a)
}

func (c *composer) structure() tile.Aggregate {
	a := tile.Aggregate{Packed: c.oneIn(6)} // never Aligned, which a compiler may reduce
	for range 1 + c.IntN(4) {
		member := c.numberForm()
		switch n := c.IntN(8); {
		// Avoid a vector of 3 in a packed struct: the simulator Oclgrind splits a store to it, and then reports the
		// parts as misaligned.
		case a.Packed && member.Width == 3:
			member.Width = 4
		case a.Packed:
		case n == 0:
			member = member.Array(2 + c.IntN(2))
		case n == 1 && len(c.aggregates) > 0:
			member = tile.Form{Aggregate: 1} // the first aggregate contains no other, which keeps the sizes small
		}
		a.Members = append(a.Members, member)
	}
	return a
}

// union returns a union whose members are integers that each fill it, so that a store leaves no byte unspecified.
func (c *composer) union() tile.Aggregate {
	a, bytes := tile.Aggregate{Union: true}, pick(c.generator, 4, 8)
	for range 2 + c.IntN(2) {
		t := pick(c.generator, tile.Int8, tile.Uint8, tile.Int16, tile.Uint16, tile.Int32, tile.Uint32)
		member := tile.Vector(t, bytes/t.Size())
		if member.Width > 1 && (!c.has(vectors) || c.oneIn(2)) {
			member = tile.Vector(t, 1).Array(member.Width)
		}
		a.Members = append(a.Members, member)
	}
	return a
}

func (c *composer) elementForm() tile.Form {
	if c.oneIn(2) {
		return c.aggregateForm()
	}
	return c.numberForm()
}

func (c *composer) objectForm() tile.Form {
	if c.oneIn(2) {
		return c.aggregateForm()
	}
	return c.elementForm().Array(2 + c.IntN(4))
}

func (c *composer) object(space tile.Space, f tile.Form) memory {
	place := tiledata.Object(c.w, c.Rand, space, f)
	return memory{Place: place, form: f, space: space, actualSpace: space, own: space == tile.PrivateSpace}
}

func (c *composer) constantObject() { c.read(c.remember(c.object(tile.ConstantSpace, c.objectForm()))) }

// someMemory returns a memory that is in scope, or a new private one.
func (c *composer) someMemory(own bool) memory {
	suitable := slices.DeleteFunc(slices.Clone(c.memories), func(m memory) bool { return own && !m.own })
	if len(suitable) == 0 || c.oneIn(6) {
		return c.remember(c.object(tile.PrivateSpace, c.objectForm()))
	}
	return pick(c.generator, suitable...)
}

// newArgument returns a new kernel argument, filled with random values.
func (c *composer) newArgument(space tile.Space, f tile.Form) memory {
	place, data := tiledata.Pass(c.w, c.Rand, space, f)
	c.launch.Tensors = append(c.launch.Tensors, data)
	return memory{Place: place, form: f, space: space, actualSpace: space, own: space == tile.PrivateSpace}
}

func (c *composer) groupSize() int { return c.launch.Local[0] * c.launch.Local[1] }

// item returns the work-item's number in its group.
func (c *composer) item() ckw.Tile {
	n := c.id(c.w.LocalID, 0)
	if c.launch.Local[1] > 1 {
		n = c.do(tile.Add, n, c.do(tile.Mul, c.id(c.w.LocalID, 1), c.number(tile.Int32, c.launch.Local[0])))
	}
	return markUsed(n)
}

// globalElementOfItem returns the work-item's element of a new argument.
func (c *composer) globalElementOfItem(f tile.Form) memory {
	n := c.ids[0]
	if c.launch.Global[1] > 1 {
		row := c.do(tile.Mul, &value{Tile: c.ids[1]}, c.number(tile.Int32, c.launch.Global[0]))
		n = markUsed(c.do(tile.Add, row, &value{Tile: n}))
	}
	m := c.newArgument(tile.GlobalSpace, f.Array(c.launch.Global[0]*c.launch.Global[1])).at(n)
	m.own = true
	return m
}

// localArray returns a variable or an argument, which is still to be set.
func (c *composer) localArray(f tile.Form) memory {
	if c.has(arguments) && c.oneIn(2) {
		return c.newArgument(tile.LocalSpace, f)
	}
	place := c.w.Object("shared", tile.LocalSpace, f)
	return memory{Place: place, form: f, space: tile.LocalSpace, actualSpace: tile.LocalSpace}
}

func (c *composer) localElementOfItem() {
	m := c.localArray(c.elementForm().Array(c.groupSize())).at(c.item())
	m.own = true
	c.set(m)
	c.remember(m)
}

func (c *composer) argument() {
	switch c.IntN(4) {
	case 0:
		c.read(c.remember(c.newArgument(tile.ConstantSpace, c.elementForm().Array(1+c.IntN(5)))))
	case 1:
		c.write(c.remember(c.globalElementOfItem(c.elementForm())))
	default:
		byValue := c.remember(c.newArgument(tile.PrivateSpace, c.elementForm()))
		c.read(byValue)
		if c.oneIn(2) {
			c.write(byValue)
		}
	}
}

func (m memory) at(index ckw.Tile) memory {
	m.Place, m.form, m.isExchangeArray = m.Index(index), m.form.Element(), false
	return m
}

// element returns a random element of an array, or m itself if it is not an array.
func (c *composer) element(m memory) memory {
	switch {
	case m.form.Length == 0:
		return m
	case c.oneIn(3):
		return m.at(c.w.Int(c.IntN(m.form.Length)))
	}
	return m.at(markUsed(c.below(m.form.Length)))
}

func (c *composer) member(m memory) memory {
	members := c.aggregates[m.form.Aggregate-1].Members
	n := c.IntN(len(members))
	m.Place, m.form = m.Member(n), members[n]
	return m
}

// leaf returns a number or a vector within a memory.
func (c *composer) leaf(m memory) memory {
	for m = c.element(m); m.form.Aggregate != 0; {
		m = c.element(c.member(m))
	}
	return m
}

// addressable returns a memory, or a part of it that is in no union or packed struct.
func (c *composer) addressable(m memory) memory {
	for c.oneIn(2) {
		if m.form.Length > 0 {
			m = c.element(m)
		} else if n := m.form.Aggregate; n != 0 && !c.aggregates[n-1].Union && !c.aggregates[n-1].Packed {
			m = c.member(m)
		}
	}
	return m
}

func (c *composer) read(m memory) *value {
	m = c.leaf(m)
	v := c.declare(m.form.Type, 1, m.form.Width)
	c.w.Read(v.Tile, m.Place)
	return v
}

// write sets a leaf of the work-item's own memory, or updates it.
func (c *composer) write(m memory) {
	m = c.leaf(m)
	if c.oneIn(2) {
		c.set(m)
		return
	}
	operand := c.exact(m.form.Type, m.form.Width)
	v := c.read(m)
	c.fold(v, operand)
	c.w.Write(m.Place, markUsed(v))
}

// set writes the whole of a memory that is not an array.
func (c *composer) set(m memory) {
	c.written++
	if m.form.Aggregate == 0 {
		c.w.Write(m.Place, c.exact(m.form.Type, m.form.Width).Tile)
		return
	}
	source := c.object(tile.PrivateSpace, m.form)
	c.write(source)
	c.w.Write(m.Place, source.Place)
}

// variableLike returns a private aggregate, which is still to be set.
func (c *composer) variableLike(f tile.Form) memory {
	return memory{Place: c.w.Object("copy", tile.PrivateSpace, f), form: f, own: true}
}

// copyOf returns a private copy of some aggregate.
func (c *composer) copyOf() (original, copied memory) {
	original = c.element(c.someMemory(false))
	if original.form.Aggregate == 0 {
		original = c.object(tile.PrivateSpace, c.aggregateForm())
	}
	copied = c.variableLike(original.form)
	c.w.Read(copied.Place, original.Place)
	c.written++
	return original, copied
}

func (c *composer) copyAggregate() {
	original, copied := c.copyOf()
	c.write(c.remember(copied))
	if original.own && c.oneIn(2) {
		c.w.Write(original.Place, copied.Place)
	}
}

// queryLayout writes a statement that computes the size, offset or alignment of something in memory.
func (c *composer) queryLayout() {
	m := c.element(c.addressable(c.someMemory(false)))
	inner := c.leaf(m)
	v := c.declare(tile.Uint32, 1, 1)
	switch c.IntN(3) {
	case 0:
		c.w.SizeOf(v.Tile, m.Place)
	case 1:
		c.w.OffsetOf(v.Tile, inner.Place)
	default:
		c.w.Remainder(v.Tile, m.Place, ckw.Scalar(c.w, tile.Uint32, c.sizes().Alignment(m.form)))
	}
}

// pointerLike declares a pointer that can point to a memory. The pointer is not set yet.
func (c *composer) pointerLike(m memory, space tile.Space) memory {
	m.Place, m.space = c.w.Pointer("p", space, m.form.Element()), space
	return m
}

// spaceFor returns the space of a pointer to a memory.
func (c *composer) spaceFor(m memory) tile.Space {
	switch {
	case c.device.Features&tile.GenericPointers == 0 || m.space == tile.ConstantSpace || c.oneIn(2):
		return m.space
	case m.space == tile.GenericSpace:
		return m.actualSpace
	}
	return tile.GenericSpace
}

func (c *composer) setPointer(pointer, at memory) {
	if at.form.Length > 0 {
		at = at.at(c.w.Int(0))
	}
	c.w.Point(pointer.Place, at.Place)
	c.written++
}

// pointTo returns a new pointer to a memory.
func (c *composer) pointTo(m memory, space tile.Space) memory {
	p := c.pointerLike(m, space)
	c.setPointer(p, m)
	return p
}

// accessThroughPointer accesses a memory through a pointer, which for some work-items may point to another object.
func (c *composer) accessThroughPointer() {
	m := c.addressable(c.someMemory(false))
	p := c.pointTo(m, c.spaceFor(m))
	if (p.space == tile.PrivateSpace || p.space == tile.GenericSpace) && c.oneIn(2) {
		other := c.remember(c.object(tile.PrivateSpace, m.form))
		c.when(c.somePredicate(c.oneIn(2)), func() { c.setPointer(p, other) })
		p.isExchangeArray = false
		if p.actualSpace != tile.PrivateSpace {
			p.actualSpace = tile.GenericSpace
		}
	}
	c.remember(p)
	if p.own {
		c.write(p)
	} else {
		c.read(p)
	}
}
