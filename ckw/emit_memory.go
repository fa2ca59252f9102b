package ckw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file emits loads and stores of tiles (small matrices whose rows are vectors): in local memory, in buffers and in
// images. The Args of a tensor access are x, y, z, batch and the dilation, which is the step in y between rows.

// plus and times build index arithmetic without terms that change nothing.
func plus(terms ...string) string {
	if terms = slices.DeleteFunc(terms, func(t string) bool { return t == "0" }); len(terms) == 0 {
		return "0"
	}
	return strings.Join(terms, " + ")
}

func times(a string, b func() string) string {
	if a == "0" {
		return a
	}
	if strings.Contains(a, " ") {
		a = "(" + a + ")"
	}
	switch factor := b(); {
	case factor == "1":
		return a
	case a == "1":
		return factor
	default:
		return a + " * " + factor
	}
}

func number(n int) func() string { return func() string { return strconv.Itoa(n) } }

// coordinate returns row r of a coordinate. It does not respell 0 and 1, which plus and times must recognise.
func (e *emitter) coordinate(v tile.View, r int) string {
	if t := &e.Tiles[v.Tile]; t.Kind == tile.Constant {
		if bits := t.Bits[(v.Row+min(r, v.Height-1))*t.Width+v.Column]; bits <= 1 {
			return literal(t.Type, bits)
		}
	}
	return e.row(v, r)
}

func (e *emitter) accessLocal(s *tile.Stmt) {
	for r := range s.Moved().Height {
		slot := e.subscript(e.tileName(s.Args[0].Tile), plus(e.coordinate(s.Args[1], 0), strconv.Itoa(r)))
		if s.Op == tile.LoadLocal {
			e.line("%s = %s;", e.place(s.Dst, r), slot)
		} else {
			e.line("%s = %s;", slot, e.row(s.Moved(), r))
		}
	}
}

// component returns a function that names a tensor's offset, stride or size. Naming one makes it a kernel argument, so
// that is put off until its term is known to be needed.
func (e *emitter) component(s *tile.Stmt, c tile.Component) func() string {
	return func() string { return e.argument(Argument{Tensor: s.Tensor, Component: c}) }
}

// access emits a load or store of a tensor. If the tile's width does not divide the length of a row, the block at x = 0
// moves only the remainder, which is Sampler.Leftover columns.
func (e *emitter) access(s *tile.Stmt) {
	e.stored[s.Tensor] = e.stored[s.Tensor] || s.Op == tile.Store
	if s.Sampler.Leftover == 0 {
		e.rows(s, s.Moved().Width)
		return
	}
	e.line("if (%s > 0) {", e.coordinate(s.Args[0], 0))
	e.indented(func() { e.rows(s, s.Moved().Width) })
	e.line("} else {")
	e.indented(func() { e.rows(s, s.Sampler.Leftover) })
	e.line("}")
}

// rows moves the first columns of every row, and applies the border mode in y.
func (e *emitter) rows(s *tile.Stmt, width int) {
	height := tile.Dim1
	if s.Sampler.Layout == tile.Dim0Dim1xDim21 { // x is dimension 0, and y runs over dimensions 1 and 2 together
		height = tile.Dim1xDim2
	}
	for r := range s.Moved().Height {
		y := e.coordinate(s.Args[1], r)
		if s.Args[1].Height == 1 {
			y = plus(y, times(strconv.Itoa(r), func() string { return e.coordinate(s.Args[4], 0) }))
		}
		switch s.Sampler.Y {
		case tile.NoBorderY:
			e.moveRow(s, r, y, width)
			continue
		case tile.SkipLessThanZero:
			e.line("if (%s >= 0) {", y)
		case tile.ClampToBorderMaxOnly:
			e.line("if (%s < %s) {", y, e.component(s, height)())
		}
		e.indented(func() { e.moveRow(s, r, y, width) })
		if s.Sampler.Y == tile.ClampToBorderMaxOnly && s.Op == tile.Load {
			e.line("} else {")
			e.indented(func() { e.zero(s.Dst, r) })
		}
		e.line("}")
	}
}

func (e *emitter) zero(v tile.View, r int) {
	e.line("%s = %s;", e.place(v, r), e.language.zeros(e.TypeOf(v), v.Width))
}

func (e *emitter) moveRow(s *tile.Stmt, r int, y string, width int) {
	if e.Tensors[s.Tensor].Image {
		e.moveTexel(s, r, y)
		return
	}
	if s.Op == tile.Load && width < s.Dst.Width {
		e.zero(s.Dst, r)
	}
	done := 0
	for _, piece := range slices.Backward(tile.Widths()) {
		if done+piece <= width {
			e.moveVector(s, columns(s.Moved(), done, piece), r, plus(e.coordinate(s.Args[0], 0), strconv.Itoa(done)), y)
			done += piece
		}
	}
}

func (e *emitter) moveVector(s *tile.Stmt, v tile.View, r int, x, y string) {
	t, qualifier := e.TypeOf(v), "const"
	if s.Op == tile.Store {
		qualifier = ""
	}
	// vload and vstore take no pointer to volatile.
	volatile := e.optional(Volatile, "volatile", v.Width == 1)
	pointee := e.qualified(e.language.addressSpace(tile.GlobalSpace), qualifier, volatile, e.spelledType(t, 1))
	pointer := fmt.Sprintf("(%s *)(%s)", pointee, plus(
		e.argument(Argument{Tensor: s.Tensor, Memory: true}),
		e.component(s, tile.Offset)(),
		times(x, number(t.Size())),
		times(y, e.component(s, tile.Stride1)),
		times(e.coordinate(s.Args[2], 0), e.component(s, tile.Stride2)),
		times(e.coordinate(s.Args[3], 0), e.component(s, tile.Stride3))))
	switch {
	case s.Op == tile.Load && v.Width == 1:
		e.line("%s = *%s;", e.place(v, r), pointer)
	case s.Op == tile.Load:
		e.line("%s = %s;", e.place(v, r), e.language.loadVector(v.Width, pointer))
	case v.Width == 1:
		e.line("*%s = %s;", pointer, e.row(v, r))
	default:
		e.line("%s;", e.language.storeVector(v.Width, e.row(v, r), pointer))
	}
}

func (openCL) loadVector(width int, pointer string) string {
	return fmt.Sprintf("vload%d(0, %s)", width, pointer)
}

func (openCL) storeVector(width int, value, pointer string) string {
	return fmt.Sprintf("vstore%d(%s, 0, %s)", width, value, pointer)
}

func (e *emitter) moveTexel(s *tile.Stmt, r int, y string) {
	image, suffix := e.argument(Argument{Tensor: s.Tensor, Memory: true}), e.typeName(e.Tensors[s.Tensor].Type, 1)[:1]
	texel := fmt.Sprintf("(int2)(%s >> 2, %s)", e.coordinate(s.Args[0], 0), plus(y,
		times(e.coordinate(s.Args[2], 0), e.component(s, tile.Dim1)),
		times(e.coordinate(s.Args[3], 0), e.component(s, tile.Dim1xDim2))))
	if s.Op == tile.Load {
		e.line("%s = read_image%s(%s, %s);", e.place(s.Dst, r), suffix, image, texel)
	} else {
		e.line("write_image%s(%s, %s, %s);", suffix, image, texel, e.row(s.Moved(), r))
	}
}
