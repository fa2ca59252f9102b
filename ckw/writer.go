// Package ckw is the compute kernel writer, a library that builds OpenCL C kernels from operations on
// tiles, which are small matrices whose rows are OpenCL vectors.
//
// A [Writer] records statements into a [tile.Program], which [Emit] turns into
// source and an argument list. Package tile defines what each operation means,
// and can interpret the same program to give the results that a device must match.
//
// A [Style] writes the same program in other ways, each of which must give the same result. [Style.EmitSYCL] writes it
// as SYCL 2020.
//
// No method fails or panics on a mistake. [Writer.Program] and [Writer.Emit]
// return the first one, naming the operation and its operands. Names get a prefix
// in the source, so they need not be distinct and may be keywords.
package ckw

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"clconform/reference/tile"
)

// Writer builds one kernel. It is not safe for concurrent use.
type Writer struct {
	program tile.Program
	block   []tile.Stmt // the statements of the innermost open block
	blockID int         // the number of that block; 0 for the outermost
	blocks  int         // how many blocks have been opened
	labels  int         // how many labels have been made
	err     error
}

// New returns a writer for a kernel. A name, here and elsewhere, is a letter
// followed by letters, digits or underscores.
func New(name string) *Writer { return &Writer{program: tile.Program{Name: name}} }

// Program returns the program written so far, or the first mistake in it.
func (w *Writer) Program() (*tile.Program, error) {
	if w.blockID != 0 {
		return nil, errors.New("the program is not finished: a block is still open")
	}
	if w.err != nil {
		return nil, w.err
	}
	p := w.program
	p.Body = slices.Clone(w.block)
	if err := p.Validate(); err != nil {
		return nil, err
	}
	return &p, nil
}

// Emit returns the kernel written so far, or the first mistake in it.
func (w *Writer) Emit() (*Kernel, error) {
	p, err := w.Program()
	if err != nil {
		return nil, err
	}
	return Emit(p)
}

func (w *Writer) fail(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
}

// statement fills in the operands of s.
func (w *Writer) statement(s tile.Stmt, dst Tile, args ...Tile) tile.Stmt {
	s.Dst = dst.view
	for _, a := range args {
		s.Args = append(s.Args, a.view)
	}
	for _, t := range append(args[:len(args):len(args)], dst) {
		if t.writer != nil && t.writer != w {
			w.fail("%v: %v belongs to another writer", s.Op, t)
		} else if t.outOfBounds {
			w.fail("%s: a view of %v reaches outside the view it was taken from", w.program.Describe(&s), t)
		}
	}
	return s
}

func (w *Writer) add(s tile.Stmt, dst Tile, args ...Tile) {
	w.block = append(w.block, w.statement(s, dst, args...))
}

// nested returns the statements that body writes.
func (w *Writer) nested(body func()) []tile.Stmt {
	outer, id := w.block, w.blockID
	w.blocks++
	w.block, w.blockID = nil, w.blocks
	if body != nil {
		body()
	}
	inner := w.block
	w.block, w.blockID = outer, id
	return inner
}

// Assign writes dst = src.
func (w *Writer) Assign(dst, src Tile) { w.Apply(dst, tile.Assign, src) }

// Cast writes dst = src converted to dst's type.
func (w *Writer) Cast(dst, src Tile, c tile.Conversion) {
	w.add(tile.Stmt{Op: tile.Cast, Conversion: c}, dst, src)
}

// Apply writes a unary, binary or ternary element-wise operation, such as
// dst = a + b. Operands of width or height 1 are broadcast to dst's shape.
func (w *Writer) Apply(dst Tile, op tile.Op, operands ...Tile) {
	s := w.statement(tile.Stmt{Op: op}, dst, operands...)
	if !op.Elementwise() {
		w.fail("%s: it is not an element-wise operation", w.program.Describe(&s))
	}
	w.block = append(w.block, s)
}

// MatMul writes dst += a * transposed b for an MxN dst, an MxK a and an NxK b,
// as a chain of fused multiply-adds in the order of K.
func (w *Writer) MatMul(dst, a, b Tile) { w.add(tile.Stmt{Op: tile.MatMul}, dst, a, b) }

// GlobalID sets a 32-bit or 64-bit scalar to the global id in dimension 0, 1 or 2.
func (w *Writer) GlobalID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.GlobalID, Dim: dim}, dst) }

// LocalID is like GlobalID for the id within the work-group.
func (w *Writer) LocalID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.LocalID, Dim: dim}, dst) }

// GroupID is like GlobalID for the id of the work-group.
func (w *Writer) GroupID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.GroupID, Dim: dim}, dst) }

// Offset gives every launch of the kernel a global offset.
func (w *Writer) Offset(offset [3]int) { w.program.Offset = offset }

// GlobalOffset writes dst = get_global_offset(dim).
func (w *Writer) GlobalOffset(dst Tile, dim int) {
	w.add(tile.Stmt{Op: tile.GlobalOffset, Dim: dim}, dst)
}

// Lane sets a 32-bit or 64-bit scalar to the id within the sub-group. The interpreter refuses a program whose results
// depend on how work-items are divided into sub-groups.
func (w *Writer) Lane(dst Tile) { w.add(tile.Stmt{Op: tile.Lane}, dst) }

// SubGroup writes tile.Reduce, tile.ScanInclusive or tile.ScanExclusive of an integer scalar, by tile.Add, tile.Min or
// tile.Max. The whole work-group must reach it.
func (w *Writer) SubGroup(dst Tile, op, step tile.Op, src Tile) {
	if !op.OnSubGroup() {
		w.fail("%v: it is not a sub-group function", op)
	}
	w.add(tile.Stmt{Op: op, Step: step}, dst, src)
}

// Broadcast is like SubGroup, and gives each lane the src of lane 0.
func (w *Writer) Broadcast(dst, src Tile) { w.add(tile.Stmt{Op: tile.Broadcast}, dst, src) }

// Barrier waits for the whole work-group, and orders local and global memory.
func (w *Writer) Barrier() { w.add(tile.Stmt{Op: tile.Barrier}, Tile{}) }

// Printf prints rows by a C format without length or vector modifiers, which the
// writer adds: "%+.2f" prints a float scalar or vector alike. See [tile.ParseFormat].
func (w *Writer) Printf(format string, rows ...Tile) {
	w.add(tile.Stmt{Op: tile.Print, Text: format}, Tile{}, rows...)
}

// Print prints a line of literal text, then a line "name = [[1,2], [3,4]]" for each tile.
func (w *Writer) Print(text string, tiles ...Tile) {
	format := strings.ReplaceAll(text, "%", "%%") + "\n"
	var rows []Tile
	for _, t := range tiles {
		if t.Height() < 1 || t.outOfBounds {
			w.fail("print: %v has no rows, or reaches outside its tile", t)
			return
		}
		row := "%u"
		if t.Type().IsFloat() {
			row = "%g"
		} else if t.Type().IsSigned() {
			row = "%d"
		}
		if t.Width() > 1 {
			row = "[" + row + "]"
		}
		if t.Height() > 1 {
			row = "[" + strings.Repeat(row+", ", t.Height()-1) + row + "]"
		}
		format += t.declaration().Name + " = " + row + "\n"
		for r := range t.Height() {
			rows = append(rows, t.Row(r))
		}
	}
	w.Printf(format, rows...)
}

// Comment writes a comment. Any text is safe.
func (w *Writer) Comment(text string) { w.add(tile.Stmt{Op: tile.Comment, Text: text}, Tile{}) }

// Raw writes OpenCL C unchecked. With tiles, the first is the destination and the
// code is written once for each of its rows, with $0 standing for that row and $1
// to $9 for the other tiles' rows, broadcast. The model gives the interpreter the
// code's meaning; a program with a nil model can be emitted but not interpreted.
func (w *Writer) Raw(code string, model tile.Model, tiles ...Tile) {
	if len(tiles) == 0 {
		tiles = []Tile{{}}
	}
	w.add(tile.Stmt{Op: tile.Raw, Text: code, Model: model}, tiles[0], tiles[1:]...)
}
