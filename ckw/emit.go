package ckw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file turns a program's statements into OpenCL C. A tile is a small matrix, and each of its rows becomes one
// vector variable. e.row returns the C text of a row as a value, and e.place returns it as the target of an assignment.

// Kernel is emitted OpenCL C. It is OpenCL C 1.2, unless [tile.Feature.Newer] is true of its program's features. The
// sources of kernels with different names can be joined into one program.
type Kernel struct {
	Name      string // of the kernel function: the program's name after "ckw_"
	Source    string
	Arguments []Argument // to bind, in order
}

// Argument is one parameter of an emitted kernel. The kernel has parameters only for what it uses.
type Argument struct {
	Tensor int // the tensor's number
	// Memory marks the argument that takes the tensor's buffer or image. For a tensor from [Writer.Pass], it takes the
	// bytes themselves if they are passed by value, and only their size if they are in local memory. Any other argument
	// is a cl_int that holds Component.
	Memory    bool
	Component tile.Component
}

type emitter struct {
	*tile.Program
	arguments map[Argument]bool  // the kernel parameters that are in use
	stored    map[int]bool       // by tensor: whether the kernel stores to it
	constants map[int]bool       // the objects in constant memory that are in use
	types     map[tile.Type]bool // the element types that are in use

	// Of the function being written:
	body      strings.Builder
	depth     int          // the current level of indentation
	variables map[int]bool // the tiles that the current function must declare
	result    tile.View    // what the current function returns, if anything
}

// Emit turns a program into OpenCL C, or says why it is not valid.
func Emit(p *tile.Program) (*Kernel, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	e := &emitter{
		Program: p, arguments: map[Argument]bool{}, stored: map[int]bool{},
		constants: map[int]bool{}, types: map[tile.Type]bool{},
	}
	var helpers string
	for i := range p.Functions {
		helpers += "\n" + e.helper(i)
	}
	body := e.definition(tile.Function{Body: p.Body})
	k := &Kernel{Name: "ckw_" + p.Name, Arguments: slices.SortedFunc(maps.Keys(e.arguments), compareArguments)}
	kernel := fmt.Sprintf("\nkernel void %s(%s)\n%s", k.Name, e.parameters(k.Arguments), body)
	globals := e.globals()
	k.Source = e.pragmas() + globals + helpers + kernel
	return k, nil
}

// compareArguments puts a tensor's memory before its components.
func compareArguments(a, b Argument) int {
	rank := func(a Argument) int {
		if a.Memory {
			return -1
		}
		return int(a.Component)
	}
	return cmp.Or(a.Tensor-b.Tensor, rank(a)-rank(b))
}

func (e *emitter) line(format string, args ...any) {
	e.body.WriteString(strings.Repeat("    ", e.depth))
	fmt.Fprintf(&e.body, format+"\n", args...)
}

func (e *emitter) indented(write func()) {
	e.depth++
	write()
	e.depth--
}

func (e *emitter) block(body []tile.Stmt) {
	e.indented(func() {
		for i := range body {
			e.statement(&body[i])
		}
	})
}

func (e *emitter) statement(s *tile.Stmt) {
	switch s.Op {
	case tile.If:
		e.branch(s)
	case tile.For:
		e.line("for (; %s; %s %s= %s) {", e.condition(s), e.place(s.Dst, 0), operators[s.Step], e.row(s.Args[2], 0))
		e.block(s.Body)
		e.line("}")
	case tile.While:
		e.line("while (%s) {", e.condition(s))
		e.block(s.Body)
		e.line("}")
	case tile.Do:
		e.line("do {")
		e.block(s.Body)
		e.line("} while (%s);", e.condition(s))
	case tile.Switch:
		e.switchStatement(s)
	case tile.Break, tile.Continue:
		e.line("%v;", s.Op)
	case tile.Goto:
		e.line("goto label%d;", s.Target)
	case tile.Label:
		e.line("label%d:;", s.Target)
	case tile.Return:
		e.returnStatement()
	case tile.Call:
		e.call(s)
	case tile.Read, tile.Write, tile.Address, tile.SizeOf, tile.OffsetOf, tile.Remainder:
		e.accessPlace(s)
	case tile.Atomic:
		e.atomic(s)
	case tile.AsyncCopy:
		e.asyncCopy(s)
	case tile.Lane, tile.Reduce, tile.ScanInclusive, tile.ScanExclusive, tile.Broadcast:
		e.subGroup(s)
	case tile.GlobalID, tile.LocalID, tile.GroupID, tile.GlobalOffset:
		e.line("%s = get_%v(%d);", e.place(s.Dst, 0), s.Op, s.Dim)
	case tile.Barrier:
		e.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
	case tile.MatMul:
		e.matMul(s)
	case tile.Load, tile.Store:
		e.access(s)
	case tile.LoadLocal, tile.StoreLocal:
		e.accessLocal(s)
	case tile.Print:
		e.print(s)
	case tile.Comment:
		e.comment(s.Text)
	case tile.Raw:
		e.raw(s)
	default:
		for r := range s.Dst.Height {
			e.line("%s = %s;", e.place(s.Dst, r), e.expression(s, r))
		}
	}
}

func (e *emitter) condition(s *tile.Stmt) string {
	return e.row(s.Args[0], 0) + " " + operators[s.Compare] + " " + e.row(s.Args[1], 0)
}

func (e *emitter) branch(s *tile.Stmt) {
	e.line("if (%s) {", e.condition(s))
	e.block(s.Body)
	for len(s.Else) == 1 && s.Else[0].Op == tile.If {
		s = &s.Else[0]
		e.line("} else if (%s) {", e.condition(s))
		e.block(s.Body)
	}
	if len(s.Else) > 0 {
		e.line("} else {")
		e.block(s.Else)
	}
	e.line("}")
}

func (e *emitter) switchStatement(s *tile.Stmt) {
	e.line("switch (%s) {", e.row(s.Args[0], 0))
	for _, arm := range s.Body {
		label := "default:"
		if len(arm.Args) > 0 {
			label = "case " + e.row(arm.Args[0], 0) + ":"
		}
		if len(arm.Body) == 0 {
			label += ";"
		}
		e.line("%s", label)
		e.block(arm.Body)
	}
	e.line("}")
}

func (e *emitter) returnStatement() {
	if e.result == (tile.View{}) {
		e.line("return;")
	} else {
		e.line("return %s;", e.row(e.result, 0))
	}
}

// assign writes an expression as a statement, which sets the destination if there is one.
func (e *emitter) assign(dst tile.View, expression string) {
	if dst != (tile.View{}) {
		expression = e.place(dst, 0) + " = " + expression
	}
	e.line("%s;", expression)
}

func (e *emitter) call(s *tile.Stmt) {
	var arguments []string
	for _, a := range s.Args {
		arguments = append(arguments, e.row(a, 0))
	}
	e.assign(s.Dst, e.global("f", s.Target)+"("+strings.Join(arguments, ", ")+")")
}

func (e *emitter) subGroup(s *tile.Stmt) {
	switch s.Op {
	case tile.Lane:
		e.assign(s.Dst, "get_sub_group_local_id()")
	case tile.Broadcast:
		e.assign(s.Dst, "sub_group_broadcast("+e.row(s.Args[0], 0)+", 0u)")
	default:
		e.assign(s.Dst, fmt.Sprintf("sub_group_%v_%v(%s)", s.Op, s.Step, e.row(s.Args[0], 0)))
	}
}

func (e *emitter) matMul(s *tile.Stmt) {
	for y := range s.Dst.Height {
		for x := range s.Dst.Width {
			sum := e.place(columns(s.Dst, x, 1), y)
			for k := range s.Args[0].Width {
				a, b := e.row(columns(s.Args[0], k, 1), y), e.row(columns(s.Args[1], k, 1), x)
				e.line("%s = fma(%s, %s, %[1]s);", sum, a, b)
			}
		}
	}
}

func (e *emitter) raw(s *tile.Stmt) {
	for r := range max(1, s.Dst.Height) {
		var pairs []string
		if s.Dst.Height > 0 {
			pairs = []string{"$0", e.place(s.Dst, r)}
		}
		for i, a := range s.Args {
			pairs = append(pairs, "$"+strconv.Itoa(i+1), "("+e.broadcast(a, r, s.Dst.Width)+")")
		}
		for line := range strings.Lines(strings.NewReplacer(pairs...).Replace(s.Text)) {
			e.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}
