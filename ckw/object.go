package ckw

import (
	"slices"

	"clconform/reference/tile"
)

// This file has the Writer's arrays, structs, unions, pointers and atomics. A tile.Form is a C type, and an aggregate
// is a struct or a union.

// Operand is a [Tile] of one row, or a [Place] that is a whole private aggregate or a pointer.
type Operand interface{ place() Place }

// Place is an object or what a pointer points to, or a part of either.
type Place struct {
	root    Tile   // the object or the pointer
	path    []int  // the steps from root: a member's number, or tile.Indexed for an array element
	indices []Tile // the array index for each tile.Indexed in path
}

func (p Place) place() Place { return p }
func (t Tile) place() Place  { return Place{root: t} }

// Member returns a member of a struct or a union, counted from 0.
func (p Place) Member(number int) Place {
	if number < 0 && p.root.writer != nil {
		p.root.writer.fail("member %d of %s: members count from 0", number, p.root.declaration().Name)
	}
	p.path = append(slices.Clip(p.path), number)
	return p
}

// Index returns an element of an array, or of the array that a pointer points into, by an integer scalar.
func (p Place) Index(i Tile) Place {
	p.path = append(slices.Clip(p.path), tile.Indexed)
	p.indices = append(slices.Clip(p.indices), i)
	return p
}

func (w *Writer) operandTile(o Operand) Tile {
	if o == nil {
		return Tile{}
	}
	p := o.place()
	if len(p.path) > 0 {
		w.fail("a part of %s is no operand: read it first", p.root.declaration().Name)
	}
	return p.root
}

func (w *Writer) operandTiles(operands []Operand) (tiles []Tile) {
	for _, o := range operands {
		tiles = append(tiles, w.operandTile(o))
	}
	return tiles
}

// Aggregate declares a struct or a union.
func (w *Writer) Aggregate(a tile.Aggregate) tile.Form {
	a.Members = slices.Clone(a.Members)
	w.program.Aggregates = append(w.program.Aggregates, a)
	return tile.Form{Aggregate: len(w.program.Aggregates)}
}

// Sizes tells how the aggregates declared so far lie in memory.
func (w *Writer) Sizes() (tile.Sizes, error) { return tile.SizesOf(w.program.Aggregates) }

func (w *Writer) inMemory(t tile.Tile) Place {
	t.Height, t.Width = 1, 1
	return Place{root: w.declare(t)}
}

// Object declares a variable in private, local or constant memory. The bit patterns are its initialiser, in the order
// of [tile.Sizes.Elements]: a constant needs them, and a local one takes none.
func (w *Writer) Object(name string, space tile.Space, f tile.Form, bits ...uint64) Place {
	return w.inMemory(tile.Tile{Name: name, Kind: tile.Object, Space: space, Form: f, Bits: slices.Clone(bits)})
}

// Pass declares a kernel argument of the type f: an array in global, constant or local memory, or in private memory a
// value. Its bytes come from a new tensor, whose results are compared as elements of type t.
func (w *Writer) Pass(name string, space tile.Space, f tile.Form, t tile.Type) Place {
	return w.inMemory(tile.Tile{Name: name, Kind: tile.Passed, Space: space, Form: f, Tensor: w.Buffer(name, t).index})
}

// Pointer declares a pointer, which starts unset. As a place it stands for what it points to.
func (w *Writer) Pointer(name string, space tile.Space, to tile.Form) Place {
	return w.inMemory(tile.Tile{Name: name, Kind: tile.Pointer, Space: space, Form: to})
}

func (w *Writer) at(s tile.Stmt, dst Tile, p Place, operands ...Tile) {
	s.Path = p.path
	w.add(s, dst, slices.Concat([]Tile{p.root}, p.indices, operands)...)
}

// Read writes dst = the place.
func (w *Writer) Read(dst Operand, from Place) {
	w.at(tile.Stmt{Op: tile.Read}, w.operandTile(dst), from)
}

// Write writes the place = src.
func (w *Writer) Write(to Place, src Operand) {
	w.at(tile.Stmt{Op: tile.Write}, Tile{}, to, w.operandTile(src))
}

// Point sets a pointer to a place, which must not lie within a union or a packed struct. A place that is reached
// through a generic pointer may be assigned to a pointer of the address space that it really lies in.
func (w *Writer) Point(pointer, at Place) {
	w.at(tile.Stmt{Op: tile.Address}, w.operandTile(pointer), at)
}

// SizeOf sets a Uint32 scalar to the bytes of a place.
func (w *Writer) SizeOf(dst Tile, p Place) { w.at(tile.Stmt{Op: tile.SizeOf}, dst, p) }

// OffsetOf sets a Uint32 scalar to the bytes before a place, in its object or from where its pointer points.
func (w *Writer) OffsetOf(dst Tile, p Place) { w.at(tile.Stmt{Op: tile.OffsetOf}, dst, p) }

// Remainder sets a Uint32 scalar to a place's address modulo divisor, which must divide the place's alignment.
func (w *Writer) Remainder(dst Tile, p Place, divisor Tile) {
	w.at(tile.Stmt{Op: tile.Remainder}, dst, p, divisor)
}

// Atomic updates a place as [tile.Atomic] says. before may be left out, as the zero Tile.
func (w *Writer) Atomic(before Tile, p Place, step tile.Op, operands ...Tile) {
	w.at(tile.Stmt{Op: tile.Atomic, Step: step}, before, p, operands...)
}

// AsyncCopy makes the work-group copy elements between a local and a global pointer, and waits for that. In global
// memory they lie stride apart.
func (w *Writer) AsyncCopy(to, from Place, count, stride Tile) {
	w.add(tile.Stmt{Op: tile.AsyncCopy}, Tile{}, w.operandTile(to), w.operandTile(from), count, stride)
}
