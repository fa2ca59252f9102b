// Package tile defines tile programs and interprets them under the rules of OpenCL C.
//
// A [Program] is plain data: tiles, tensor arguments and statements. A tile is a small matrix whose rows are OpenCL
// vectors. Package ckw builds programs and turns them into OpenCL C. [Device.Run] says what that kernel may compute:
// exact integers, and for each float the interval of results that the specification allows. It refuses a launch that
// has undefined behaviour.
package tile

import (
	"fmt"
	"iter"
	"slices"

	"clconform/reference/numeric"
)

// Program is one kernel with its helper functions. Only one function may use a variable, and the variable's
// scope is that whole function.
type Program struct {
	Name       string
	Tiles      []Tile
	Tensors    []Argument
	Body       []Stmt
	Functions  []Function  `json:",omitzero"`
	Aggregates []Aggregate `json:",omitzero"`
	Offset     [3]int      `json:",omitzero"` // of the global ids, in every launch
}

// Function is a helper of the kernel. It may call those before it, and reaches the kernel's arguments and local
// memory only through pointers.
type Function struct {
	Inlining   Inlining `json:",omitzero"`
	Parameters []View   `json:",omitzero"` // whole tiles: private rows, private Objects and Pointers
	Result     View     `json:",omitzero"` // the whole row or private Object that it returns, if any
	Body       []Stmt
}

// Inlining is the specifier or attribute that a function has for inlining.
type Inlining uint8

// The values of Inlining.
const (
	Plain    Inlining = iota // no inlining attribute
	Inline                   // static inline
	NoInline                 // __attribute__((noinline))
)

// Kind says where a tile's elements live.
type Kind uint8

// The kinds of tile.
const (
	Private   Kind = iota // a variable of each work-item, unset at first
	Constant              // literals
	Parameter             // one Int32 component of a tensor argument
	Local                 // shared by the work-group; reached by LoadLocal and StoreLocal only

	// Object is a variable of a Form, in private, local or constant memory.
	Object
	// Passed is a kernel argument that passes the bytes of a tensor. In private memory it is a value of its Form.
	// In global, constant or local memory it points to an array; a local one takes only the size, and starts unset.
	Passed
	// Pointer is a private variable that points to a Form in a Space.
	Pointer
)

// inMemory tells whether a tile has a Form, in place of a Type and a shape.
func (k Kind) inMemory() bool { return k >= Object }

// Tile declares a matrix of Height rows, each a vector of Width elements. An Object, a Passed and a Pointer have a Form
// and a Space in place of a Type, and a Height and Width of 1.
type Tile struct {
	Name          string `json:",omitzero"`
	Kind          Kind   `json:",omitzero"`
	Type          Type
	Height, Width int
	// Bits holds a Constant's bit patterns, row by row, or an Object's initialiser in the order of [Sizes.Elements].
	Bits      []uint64  `json:",omitzero"`
	Tensor    int       `json:",omitzero"` // the index in Program.Tensors of a Parameter or a Passed
	Component Component `json:",omitzero"` // what a Parameter holds
	Form      Form      `json:",omitzero"` // the type of an Object or a Passed, or of what a Pointer points to
	Space     Space     `json:",omitzero"`
}

// View is a rectangle of the tile with index Tile. The zero View stands for none.
type View struct{ Tile, Row, Column, Height, Width int }

// Conversion modifies a Cast. With the zero value, floats go to integers toward zero, integers wrap, and anything goes
// to a float by the device's default mode. A cast to Bool is a comparison with zero and takes no modifier.
type Conversion struct {
	Saturate bool             // clamp to an integer Dst's range; NaN gives 0
	Rounded  bool             // round by Mode
	Mode     numeric.Rounding // used only if Rounded is set
}

// Model gives the meaning of raw code: an element of Dst from the matching elements of the operands.
type Model func(operands []Value) Value

// Stmt is one statement. Each Op says which of the fields it uses.
type Stmt struct {
	Op         Op
	Dst        View       `json:",omitzero"`
	Args       []View     `json:",omitzero"`
	Conversion Conversion `json:",omitzero"`
	Compare    Op         `json:",omitzero"` // the comparison of a branch or a loop
	Step       Op         `json:",omitzero"` // the update of a For, an Atomic or a sub-group function
	Body       []Stmt     `json:",omitzero"`
	Else       []Stmt     `json:",omitzero"`
	Dim        int        `json:",omitzero"` // the dimension of a work-item function
	Tensor     int        `json:",omitzero"` // an index into Program.Tensors
	Sampler    Sampler    `json:",omitzero"`
	Text       string     `json:",omitzero"`
	Model      Model      `json:"-"`         // nil means that a Raw cannot be interpreted
	Target     int        `json:",omitzero"` // a label's number, or an index in Program.Functions
	Path       []int      `json:",omitzero"` // each step is the number of a member, or Indexed
}

// Indexed is the entry of a Path that picks an element of an array. As the first step, it may also index a Pointer.
const Indexed = -1

// Indices returns the indices of a place: one integer scalar for each Indexed step of Path.
//
// A place is an lvalue such as a[i].m2[j]. Args[0] is the Object, Passed or Pointer where it starts, Path has the
// steps from there, and the indices follow in Args.
func (s *Stmt) Indices() []View {
	count := 0
	for _, step := range s.Path {
		if step == Indexed {
			count++
		}
	}
	return s.Args[min(1, len(s.Args)):min(1+count, len(s.Args))]
}

// Operands returns the Args that are not part of a place.
func (s *Stmt) Operands() []View {
	if !s.Op.Placed() || len(s.Args) == 0 {
		return s.Args
	}
	return s.Args[1+len(s.Indices()):]
}

// Views returns Args, and then Dst if there is one.
func (s *Stmt) Views() []View {
	if s.Dst == (View{}) {
		return s.Args
	}
	return append(slices.Clip(s.Args), s.Dst)
}

// Statements visits every statement, nested ones included, in source order: the kernel's, and then each function's.
func (p *Program) Statements() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) {
		more := visit(p.Body, yield)
		for i := 0; more && i < len(p.Functions); i++ {
			more = visit(p.Functions[i].Body, yield)
		}
	}
}

// Within visits every statement of a block, nested ones included.
func Within(block []Stmt) iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { visit(block, yield) }
}

// PassedAs returns the Passed tile that has a tensor's bytes, or nil.
func (p *Program) PassedAs(tensor int) *Tile {
	for i := range p.Tiles {
		if t := &p.Tiles[i]; t.Kind == Passed && t.Tensor == tensor {
			return t
		}
	}
	return nil
}

// Outputs tells for each tensor of a valid program whether the kernel can change it: by a Store, or because it is
// passed in global memory.
func (p *Program) Outputs() []bool {
	outputs := make([]bool, len(p.Tensors))
	for s := range p.Statements() {
		switch {
		case s.Op == Store:
			outputs[s.Tensor] = true
		case s.Op.Placed():
			if root := &p.Tiles[s.Args[0].Tile]; root.Kind == Passed && root.Space == GlobalSpace {
				outputs[root.Tensor] = true
			}
		}
	}
	return outputs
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

// Describe names a statement's operation and operands, as in "add(sum float[2x4] <- a float[2x4], constant
// float[1x1])".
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
	case Object, Passed:
		return fmt.Sprintf("%s %v %v", t.Name, t.Space, t.Form)
	case Pointer:
		return fmt.Sprintf("%s %v %v*", t.Name, t.Space, t.Form)
	}
	return fmt.Sprintf("%s %v[%dx%d]", t.Name, t.Type, v.Height, v.Width)
}
