package ckw

import (
	"fmt"
	"math"

	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// Tile is an operand: a small matrix whose rows are OpenCL vectors, or a rectangle of such a matrix.
type Tile struct {
	writer      *Writer
	view        tile.View
	outOfBounds bool // it reaches outside the view that it was taken from
}

func (w *Writer) declare(t tile.Tile) Tile {
	w.program.Tiles = append(w.program.Tiles, t)
	return Tile{writer: w, view: tile.View{Tile: len(w.program.Tiles) - 1, Height: t.Height, Width: t.Width}}
}

// Tile declares a variable of each work-item. The width is 1, 2, 3, 4, 8 or 16.
// It lives for the whole kernel, wherever it is declared, and starts unset.
func (w *Writer) Tile(name string, t tile.Type, height, width int) Tile {
	return w.declare(tile.Tile{Name: name, Type: t, Height: height, Width: width})
}

// Number is a Go type from which constants are made.
type Number interface{ int | int64 | uint64 | float64 }

// Constant returns a tile of literals. A value must fit an integer type exactly;
// for Half, Float and Double it is rounded to nearest.
func Constant[N Number](w *Writer, t tile.Type, rows ...[]N) Tile {
	c := tile.Tile{Name: "constant", Kind: tile.Constant, Type: t, Height: len(rows)}
	for _, row := range rows {
		if c.Width = len(rows[0]); len(row) != c.Width {
			w.fail("constant %v: the rows have %d and %d values", t, c.Width, len(row))
		}
		for _, n := range row {
			bits, ok := encode(t, n)
			if !ok {
				w.fail("constant %v: it cannot hold %v", t, n)
			}
			c.Bits = append(c.Bits, bits)
		}
	}
	return w.declare(c)
}

// Scalar returns a constant of one element.
func Scalar[N Number](w *Writer, t tile.Type, n N) Tile { return Constant(w, t, []N{n}) }

func encode[N Number](t tile.Type, n N) (bits uint64, ok bool) {
	x := float64(n)
	if t.IsFloat() {
		return t.Bits(tile.Value{Float: numeric.Exactly(t.Format().Round(x, numeric.NearestEven))}), true
	}
	if t > tile.Double || x != math.Trunc(x) {
		return 0, false
	}
	least, greatest := t.Limits()
	if n < 0 {
		return t.Bits(tile.Value{Int: uint64(int64(n))}), N(int64(n)) == n && int64(n) >= least
	}
	return uint64(n), N(uint64(n)) == n && uint64(n) <= greatest
}

// Int returns an Int32 constant, the type of coordinates.
func (w *Writer) Int(n int) Tile { return Scalar(w, tile.Int32, n) }

func (t Tile) declaration() tile.Tile {
	if t.writer == nil {
		return tile.Tile{}
	}
	return t.writer.program.Tiles[t.view.Tile]
}

// Type returns the type of the elements.
func (t Tile) Type() tile.Type { return t.declaration().Type }

// Height returns the number of rows.
func (t Tile) Height() int { return t.view.Height }

// Width returns the number of columns.
func (t Tile) Width() int { return t.view.Width }

// String returns the name, type and shape, as in "sum float[2x4]".
func (t Tile) String() string {
	if t.writer == nil {
		return "no tile"
	}
	return fmt.Sprintf("%s %v[%dx%d]", t.declaration().Name, t.Type(), t.Height(), t.Width())
}

// View returns the rectangle that starts at a row and column of t. Its width
// must be one that a tile can have.
func (t Tile) View(row, column, height, width int) Tile {
	v := t.view
	fits := min(row, column, height-1, width-1) >= 0 && row <= v.Height-height && column <= v.Width-width
	t.outOfBounds = t.outOfBounds || !fits
	t.view = tile.View{Tile: v.Tile, Row: v.Row + row, Column: v.Column + column, Height: height, Width: width}
	return t
}

// Row returns a view of one row.
func (t Tile) Row(row int) Tile { return t.View(row, 0, 1, t.Width()) }

// At returns a view of one element.
func (t Tile) At(row, column int) Tile { return t.View(row, column, 1, 1) }
