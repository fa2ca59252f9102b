package ckw

import (
	"fmt"

	"clconform/reference/tile"
)

// This file emits accesses to memory: reads, writes, addresses, atomics and asynchronous copies. A place is a location
// in memory, such as a[i].m0.

// lvalue returns the C expression for the object, member or array element that a statement accesses.
func (e *emitter) lvalue(s *tile.Stmt) string {
	text, indices := e.tileName(s.Args[0].Tile), s.Indices()
	isPointer := e.Tiles[s.Args[0].Tile].Kind == tile.Pointer
	if isPointer && len(s.Path) == 0 {
		return e.either(Dereference, "*"+text, text+"[0]")
	}
	// Within a union or a packed struct, an explicit pointer would break C's rules for aliasing or alignment.
	form, inUnionOrPacked := e.FormOf(s.Args[0]), false
	for i, step := range s.Path {
		switch {
		case step == tile.Indexed && inUnionOrPacked:
			text += "[" + e.row(indices[0], 0) + "]"
		case step == tile.Indexed:
			text = e.subscript(text, e.row(indices[0], 0))
		case i == 0 && isPointer:
			text = e.either(Dereference, text+"->", "(*"+text+").", text+"[0].") + fmt.Sprint("m", step)
		default:
			text += fmt.Sprint(".m", step)
		}
		if step == tile.Indexed {
			indices = indices[1:]
		} else {
			a := e.Aggregates[form.Aggregate-1]
			form, inUnionOrPacked = a.Members[step], inUnionOrPacked || a.Union || a.Packed
		}
	}
	return text
}

// address returns the C expression for the address of what [emitter.lvalue] names.
func (e *emitter) address(s *tile.Stmt) string {
	if len(s.Path) == 0 && e.Tiles[s.Args[0].Tile].Kind == tile.Pointer {
		return e.tileName(s.Args[0].Tile)
	}
	return "&" + e.lvalue(s)
}

func (e openCL) accessPlace(s *tile.Stmt) {
	space, isAtomic := e.Tiles[s.Args[0].Tile].Space, e.FormAt(s).Atomic
	switch {
	case s.Op == tile.Read && isAtomic:
		e.assign(s.Dst, fmt.Sprintf("atomic_load_explicit(%s, %s)", e.address(s), relaxed(space)))
	case s.Op == tile.Read:
		e.assign(s.Dst, e.lvalue(s))
	case s.Op == tile.Write && isAtomic:
		e.line("atomic_init(%s, %s);", e.address(s), e.row(s.Operands()[0], 0))
	case s.Op == tile.Write:
		e.line("%s = %s;", e.lvalue(s), e.row(s.Operands()[0], 0))
	case s.Op == tile.Address && space == tile.GenericSpace && e.Tiles[s.Dst.Tile].Space != space:
		e.assign(s.Dst, fmt.Sprintf("to_%v(%s)", e.Tiles[s.Dst.Tile].Space, e.address(s)))
	case s.Op == tile.Address:
		e.assign(s.Dst, e.address(s))
	case s.Op == tile.SizeOf:
		e.assign(s.Dst, "sizeof("+e.lvalue(s)+")")
	case s.Op == tile.OffsetOf:
		bytes := "(" + e.pointee(space, tile.Vector(tile.Int8, 1)) + " *)"
		e.assign(s.Dst, bytes+e.address(s)+" - "+bytes+e.start(s.Args[0]))
	case s.Op == tile.Remainder:
		e.assign(s.Dst, "(uintptr_t)"+e.address(s)+" % "+e.row(s.Operands()[0], 0))
	}
}

// start returns the C expression for the address of an object, or the value of a pointer.
func (e *emitter) start(root tile.View) string {
	if t := e.Tiles[root.Tile]; t.Kind == tile.Pointer || t.Form.Length > 0 {
		return e.tileName(root.Tile)
	}
	return "&" + e.tileName(root.Tile)
}

// relaxed is the order and the scope for a function of C11.
func relaxed(space tile.Space) string {
	if space == tile.GlobalSpace {
		return "memory_order_relaxed, memory_scope_device"
	}
	return "memory_order_relaxed, memory_scope_work_group"
}

// atomicNames has each update's name in OpenCL C 1.x and in C11. byOne is the 1.x name for adding or subtracting 1.
var atomicNames = map[tile.Op]struct{ old, c11, byOne string }{
	tile.Add:    {"add", "fetch_add", "inc"},
	tile.Sub:    {"sub", "fetch_sub", "dec"},
	tile.Min:    {old: "min", c11: "fetch_min"},
	tile.Max:    {old: "max", c11: "fetch_max"},
	tile.BitAnd: {old: "and", c11: "fetch_and"},
	tile.BitOr:  {old: "or", c11: "fetch_or"},
	tile.Xor:    {old: "xor", c11: "fetch_xor"},
	tile.Assign: {old: "xchg", c11: "exchange"},
	tile.Equal:  {old: "cmpxchg"},
}

func (e openCL) atomic(s *tile.Stmt) {
	form, names, operands := e.FormAt(s), atomicNames[s.Step], s.Operands()
	address, first, last := e.address(s), e.row(operands[0], 0), e.row(operands[len(operands)-1], 0)
	order, prefix := relaxed(e.Tiles[s.Args[0].Tile].Space), "atomic_"
	if form.Type.Size() == 8 {
		prefix = "atom_"
	}
	switch {
	case form.Atomic && s.Step == tile.Equal:
		e.assign(s.Dst, first)
		e.line("atomic_compare_exchange_strong_explicit(%s, &%s, %s, memory_order_relaxed, %s);",
			address, e.place(s.Dst, 0), last, order)
	case form.Atomic:
		e.assign(s.Dst, fmt.Sprintf("atomic_%s_explicit(%s, %s, %s)", names.c11, address, first, order))
	case s.Step == tile.Equal:
		e.assign(s.Dst, fmt.Sprintf("%s%s(%s, %s, %s)", prefix, names.old, address, first, last))
	case names.byOne != "" && first == literal(form.Type, 1):
		e.assign(s.Dst, fmt.Sprintf("%s%s(%s)", prefix, names.byOne, address))
	default:
		e.assign(s.Dst, fmt.Sprintf("%s%s(%s, %s)", prefix, names.old, address, first))
	}
}

func (e openCL) asyncCopy(s *tile.Stmt) {
	name, arguments := "async_work_group_copy", e.row(s.Args[0], 0)+", "+e.row(s.Args[1], 0)+", "+e.row(s.Args[2], 0)
	if stride := e.row(s.Args[3], 0); stride != "1" {
		name, arguments = "async_work_group_strided_copy", arguments+", "+stride
	}
	e.line("{ event_t copy = %s(%s, 0); wait_group_events(1, &copy); }", name, arguments)
}
