package tile

import (
	"errors"
	"fmt"
	"slices"
)

// This file validates variables in memory, pointers, and the statements that access them. A place is a location in
// memory, such as a[i].m, and a Form is its C type. An Object is a variable in memory, and a Passed is a kernel
// argument. A statement's Path has the members and indices that lead to its place.

func (p *Program) checkObject(t Tile, sizes Sizes) error {
	if err := checkName("tile", t.Name); err != nil {
		return err
	}
	err := sizes.check(t.Form)
	if err == nil {
		err = p.checkStorage(t, sizes)
	}
	if err != nil {
		return fmt.Errorf("tile %q %v %v: %w", t.Name, t.Space, t.Form, err)
	}
	return nil
}

func (p *Program) checkStorage(t Tile, sizes Sizes) error {
	switch {
	case t.Type != Bool || t.Height != 1 || t.Width != 1 || t.Space > GenericSpace:
		return errors.New("it needs a known space, no type, and a height and width of 1")
	case t.Form.Atomic && t.Space != LocalSpace && t.Space != GlobalSpace:
		return errors.New("an atomic lies in local or global memory")
	case t.Kind == Object:
		return checkInitialiser(t, sizes)
	case len(t.Bits) > 0:
		return errors.New("only an object has an initialiser")
	case t.Kind == Pointer:
		return require(t.Form.Length == 0, "a pointer points to an element, and not to its array")
	case t.Tensor < 0 || t.Tensor >= len(p.Tensors) || p.Tensors[t.Tensor].Image:
		return errors.New("it needs a tensor that is no image")
	case t.Space == GenericSpace || (t.Space == PrivateSpace) != (t.Form.Length == 0):
		return errors.New("a value is passed in private memory, and an array in global, constant or local memory")
	}
	// OpenCL C, "Restrictions", rules out half in an argument that is no pointer.
	isNoHalf := func(_ int, element Type) bool { return element != Half }
	return require(t.Space != PrivateSpace || sizes.walk(t.Form, 0, true, isNoHalf), "a half cannot be passed by value")
}

func checkInitialiser(t Tile, sizes Sizes) error {
	elements := 0
	for range sizes.Elements(t.Form) {
		if elements++; elements > len(t.Bits) {
			break
		}
	}
	switch t.Space {
	case PrivateSpace:
		return require(len(t.Bits) == 0 || len(t.Bits) == elements, "an initialiser needs one value for each element")
	case ConstantSpace:
		return require(len(t.Bits) == elements, "a constant needs one value for each element")
	case LocalSpace:
		return require(len(t.Bits) == 0, "local memory takes no initialiser")
	}
	return errors.New("an object lies in private, local or constant memory")
}

// checkPath returns the form of a statement's place. If it lies within a union or a packed struct, a
// pointer to it would break C's rules for aliasing or alignment.
func (p *Program) checkPath(s *Stmt) (f Form, inUnionOrPacked bool, err error) {
	if len(s.Args) == 0 || !p.Tiles[s.Args[0].Tile].Kind.inMemory() {
		return f, false, errors.New("a place starts from an object, a passed argument or a pointer")
	}
	root, indices := &p.Tiles[s.Args[0].Tile], s.Indices()
	f = root.Form
	for i, step := range s.Path {
		switch {
		case step == Indexed && (len(indices) == 0 || !p.isInteger(indices[0])):
			return f, false, errors.New("an index must be an integer scalar")
		case step == Indexed && (f.Length > 0 || i == 0 && root.Kind == Pointer):
			f, indices = f.Element(), indices[1:]
		case step >= 0 && f.Length == 0 && f.Aggregate > 0 && step < len(p.Aggregates[f.Aggregate-1].Members):
			a := p.Aggregates[f.Aggregate-1]
			f, inUnionOrPacked = a.Members[step], inUnionOrPacked || a.Union || a.Packed
		default:
			return f, false, fmt.Errorf("step %d of the path leads nowhere in %v", i, f)
		}
	}
	isSized := s.Op == SizeOf && (root.Kind != Passed || len(s.Path) > 0)
	return f, inUnionOrPacked, require(f.Length == 0 || isSized, "the place is a whole array")
}

// holds tells whether a view is a value of a form: one row, or a private Object.
func (p *Program) holds(v View, f Form) bool {
	t := &p.Tiles[v.Tile]
	f.Atomic = false
	isPrivateAggregate := t.Kind == Object && p.isVariable(v) && f.Aggregate != 0
	return v.Height == 1 && p.FormOf(v) == f && (!t.Kind.inMemory() || isPrivateAggregate)
}

func (p *Program) checkPlaced(s *Stmt) error {
	f, inUnionOrPacked, err := p.checkPath(s)
	if err != nil {
		return err
	}
	space, number := p.Tiles[s.Args[0].Tile].Space, Vector(Uint32, 1)
	switch {
	case inUnionOrPacked && (s.Op == Address || s.Op == Atomic || s.Op == Remainder):
		return errors.New("it cannot take the address of a part of a union or a packed struct")
	case s.Op == Read:
		return require(p.holds(s.Dst, f), fmt.Sprintf("the destination must be one %v", f))
	case s.Op == Write:
		return require(p.holds(s.Operands()[0], f) && space != ConstantSpace,
			fmt.Sprintf("it stores one %v, and not to constant memory", f))
	case s.Op == Address:
		pointer := &p.Tiles[s.Dst.Tile]
		return require(pointer.Kind == Pointer && pointer.Form == f && converts(space, pointer.Space),
			fmt.Sprintf("the destination must be a pointer that can point to %v %v", space, f))
	case s.Op == Atomic:
		return p.checkAtomic(s, f, space)
	case s.Op == Remainder && !p.holds(s.Operands()[0], number):
		return errors.New("the divisor must be a uint32 scalar")
	}
	return require(p.holds(s.Dst, number), "the destination must be a uint32 scalar")
}

// converts tells whether a pointer into one space can become one into another.
func converts(from, to Space) bool {
	return from == to || (from == GenericSpace || to == GenericSpace) && from != ConstantSpace && to != ConstantSpace
}

func (p *Program) checkAtomic(s *Stmt, f Form, space Space) error {
	operands, count := s.Operands(), 1
	if s.Step == Equal {
		count = 2
	}
	isSum := s.Step == Add || s.Step == Sub
	isOther := slices.Contains([]Op{Min, Max, BitAnd, BitOr, Xor, Assign, Equal}, s.Step)
	switch {
	case !f.isWideIntegerScalar() || space != LocalSpace && space != GlobalSpace:
		return errors.New("it needs an integer scalar of 32 or 64 bits in local or global memory")
	case !isSum && !isOther || isSum && f.Type.IsSigned():
		return fmt.Errorf("%v is no atomic update of %v", s.Step, f.Type)
	case len(operands) != count || slices.ContainsFunc(operands, func(v View) bool { return !p.holds(v, f) }):
		return fmt.Errorf("it takes %d scalars of the place's type", count)
	case s.Dst == View{}:
		return require(s.Step != Equal, "a comparison needs a destination")
	}
	return require(p.holds(s.Dst, f) && p.isWhole(s.Dst) && !slices.Contains(s.Args, s.Dst),
		"the destination must be a scalar tile of the place's type, and no operand")
}

func (p *Program) isWhole(v View) bool {
	return v.Height == p.Tiles[v.Tile].Height && v.Width == p.Tiles[v.Tile].Width
}

func (p *Program) checkAsyncCopy(s *Stmt) error {
	to, from := &p.Tiles[s.Args[0].Tile], &p.Tiles[s.Args[1].Tile]
	toLocal := to.Space == LocalSpace && from.Space == GlobalSpace
	toGlobal := to.Space == GlobalSpace && from.Space == LocalSpace
	formsFit := to.Form == from.Form && to.Form.Aggregate == 0 && !to.Form.Atomic
	if to.Kind != Pointer || from.Kind != Pointer || !toLocal && !toGlobal || !formsFit {
		return errors.New("it needs a local and a global pointer to one type of number or vector")
	}
	return require(p.isInteger(s.Args[2]) && p.isInteger(s.Args[3]), "the count and the stride must be integer scalars")
}
