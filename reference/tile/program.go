// Package tile defines tile programs and interprets them under the rules of
// OpenCL C.
//
// A [Program] is plain data: tiles, tensor arguments and statements. A tile is a
// small matrix whose rows are OpenCL vectors. Package ckw builds programs and
// turns them into OpenCL C. [Device.Run] says what that kernel may compute: exact
// integers, and for each float the interval of results that the specification
// allows. It refuses a launch that has undefined behaviour.
package tile

import (
	"fmt"
	"iter"

	"clconform/reference/numeric"
)

// Program is one kernel. Every tile lives for the whole of it.
type Program struct {
	Name    string
	Tiles   []Tile
	Tensors []Argument
	Body    []Stmt
}

// Kind says where a tile's elements live.
type Kind uint8

// The kinds of tile.
const (
	Private   Kind = iota // a variable of each work-item, unset at first
	Constant              // literals
	Parameter             // one Int32 component of a tensor argument
	Local                 // shared by the work-group; reached by LoadLocal and StoreLocal only
)

// Tile declares a matrix of Height rows, each a vector of Width elements.
type Tile struct {
	Name          string `json:",omitzero"`
	Kind          Kind   `json:",omitzero"`
	Type          Type
	Height, Width int
	Bits          []uint64  `json:",omitzero"` // a Constant's bit patterns, row by row
	Tensor        int       `json:",omitzero"` // a Parameter's index in Program.Tensors
	Component     Component `json:",omitzero"` // what a Parameter holds
}

// View is a rectangle of the tile with index Tile. The zero View stands for none.
type View struct{ Tile, Row, Column, Height, Width int }

// Conversion modifies a Cast. With the zero value, floats go to integers toward
// zero, integers wrap, and anything goes to a float by the device's default mode.
// A cast to Bool is a comparison with zero and takes no modifier.
type Conversion struct {
	Saturate bool             // clamp to an integer Dst's range; NaN gives 0
	Rounded  bool             // round by Mode
	Mode     numeric.Rounding // counts only if Rounded is set
}

// Model gives the meaning of raw code: an element of Dst from the matching
// elements of the operands.
type Model func(operands []Value) Value

// Stmt is one statement. Each Op says which of the fields it uses.
type Stmt struct {
	Op         Op
	Dst        View       `json:",omitzero"`
	Args       []View     `json:",omitzero"`
	Conversion Conversion `json:",omitzero"`
	Compare    Op         `json:",omitzero"`
	Step       Op         `json:",omitzero"` // Add or Sub
	Body       []Stmt     `json:",omitzero"`
	Else       []Stmt     `json:",omitzero"`
	Dim        int        `json:",omitzero"`
	Tensor     int        `json:",omitzero"`
	Sampler    Sampler    `json:",omitzero"`
	Text       string     `json:",omitzero"`
	Model      Model      `json:"-"` // nil makes a program with Raw emit-only
}

// Statements visits every statement, nested ones included, in source order.
func (p *Program) Statements() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { visit(p.Body, yield) }
}

func visit(block []Stmt, yield func(*Stmt) bool) bool {
	for i := range block {
		if s := &block[i]; !yield(s) || !visit(s.Body, yield) || !visit(s.Else, yield) {
			return false
		}
	}
	return true
}

// TypeOf returns the element type of a view.
func (p *Program) TypeOf(v View) Type { return p.Tiles[v.Tile].Type }

// Describe names a statement's operation and operands, as in
// "add(sum float[2x4] <- a float[2x4], constant float[1x1])".
func (p *Program) Describe(s *Stmt) string {
	text := s.Op.String() + "("
	if s.Dst != (View{}) {
		text += p.describeView(s.Dst) + " <- "
	}
	if (s.Op == Load || s.Op == Store) && 0 <= s.Tensor && s.Tensor < len(p.Tensors) {
		text += fmt.Sprintf("tensor %s %v: ", p.Tensors[s.Tensor].Name, p.Tensors[s.Tensor].Type)
	}
	for i, a := range s.Args {
		if i > 0 {
			text += ", "
		}
		text += p.describeView(a)
	}
	return text + ")"
}

func (p *Program) describeView(v View) string {
	if v == (View{}) || v.Tile < 0 || v.Tile >= len(p.Tiles) {
		return "no tile"
	}
	t := p.Tiles[v.Tile]
	switch t.Kind {
	case Constant:
		t.Name = "constant"
	case Parameter:
		t.Name = t.Component.String()
	}
	return fmt.Sprintf("%s %v[%dx%d]", t.Name, t.Type, v.Height, v.Width)
}
