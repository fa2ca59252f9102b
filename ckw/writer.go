// Package ckw is a kernel writer: it builds OpenCL C kernels from operations on
// tiles, which are small matrices whose rows are OpenCL vectors.
//
// A [Writer] records statements into a [tile.Program], which [Emit] turns into
// source and an argument list. Package tile defines what each operation means,
// and can interpret the same program to give the results that a device must match.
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
	blockID int
	blocks  int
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
		} else if t.stray {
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

// Branch is an if statement that can still take an else.
type Branch struct {
	writer *Writer
	// The chain starts at statement index of block blockID, depth else-ifs up.
	blockID, index, depth int
}

// If writes a block that runs when the comparison of two scalars holds.
func (w *Writer) If(a Tile, compare tile.Op, b Tile, body func()) Branch {
	w.add(tile.Stmt{Op: tile.If, Compare: compare, Body: w.nested(body)}, Tile{}, a, b)
	return Branch{w, w.blockID, len(w.block) - 1, 0}
}

// ElseIf continues the branch with another condition.
func (b Branch) ElseIf(x Tile, compare tile.Op, y Tile, body func()) Branch {
	b.Else(func() { b.writer.If(x, compare, y, body) })
	b.depth++
	return b
}

// Else ends the branch with a block that runs when no condition held.
func (b Branch) Else(body func()) {
	w := b.writer
	if w == nil || w.err != nil {
		return
	}
	if b.blockID != w.blockID || b.index != len(w.block)-1 {
		w.fail("else: it must directly follow its if")
		return
	}
	s := &w.block[b.index]
	for range b.depth {
		s.Else = slices.Clone(s.Else) // a program returned earlier keeps its own
		s = &s.Else[0]
	}
	if s.Else != nil {
		w.fail("else: %s already has one", w.program.Describe(s))
	}
	s.Else = w.nested(body)
}

// Loop is the head of a for statement, made of scalars:
// for (; Counter Compare Limit; Update Step= By).
type Loop struct {
	Counter Tile
	Compare tile.Op
	Limit   Tile
	Update  Tile    // Counter if left out
	Step    tile.Op // tile.Add or tile.Sub
	By      Tile
}

// For writes a loop. The counter must have been set before it.
func (w *Writer) For(l Loop, body func()) {
	if l.Update == (Tile{}) {
		l.Update = l.Counter
	}
	w.add(tile.Stmt{Op: tile.For, Compare: l.Compare, Step: l.Step, Body: w.nested(body)}, l.Update, l.Counter, l.Limit, l.By)
}

// Return ends the work-item.
func (w *Writer) Return() { w.add(tile.Stmt{Op: tile.Return}, Tile{}) }

// GlobalID sets a 32-bit or 64-bit scalar to the global id in dimension 0, 1 or 2.
func (w *Writer) GlobalID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.GlobalID, Dim: dim}, dst) }

// LocalID is like GlobalID for the id within the work-group.
func (w *Writer) LocalID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.LocalID, Dim: dim}, dst) }

// GroupID is like GlobalID for the id of the work-group.
func (w *Writer) GroupID(dst Tile, dim int) { w.add(tile.Stmt{Op: tile.GroupID, Dim: dim}, dst) }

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
		if t.Height() < 1 || t.stray {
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
