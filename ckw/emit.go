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

// This file turns a program's statements into source code. A tile is a small matrix, and each of its rows becomes one
// vector variable. e.row returns the C text of a row as a value, and e.place returns it as the target of an assignment.
// The methods of emitter write what OpenCL C and SYCL have in common, and ask e.language for the rest.

// Kernel is emitted code. From [Emit] it is OpenCL C 1.2, unless [tile.Feature.Newer] is true of its program's
// features. From [Style.EmitSYCL] it is C++. The sources of kernels with different names can be joined into one
// program.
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
	speller
	language  language
	arguments map[Argument]bool  // the kernel parameters that are in use
	stored    map[int]bool       // by tensor: whether the kernel stores to it
	constants map[int]bool       // the objects in constant memory that are in use
	types     map[tile.Type]bool // the element types that are in use

	// For spellings:
	uses        []usage              // by tile
	definitions string               // the typedefs, enumerations and macros
	defined     map[[2]string]string // their names, by the text before and after the name
	nested      map[int]nestedValue  // the tiles that an expression stands for
	declared    map[int]bool         // the tiles that a statement declares
	labels      int                  // how many labels the spellings have made

	// Of the function being written:
	body      strings.Builder
	depth     int          // the current level of indentation
	variables map[int]bool // the tiles that the current function must declare
	result    tile.View    // what the current function returns, if anything
	jumps     jumps
}

// Emit turns a program into OpenCL C, or says why it is not valid. [Style.Emit] writes it in other ways.
func Emit(p *tile.Program) (*Kernel, error) { return Style{}.Emit(p) }

func newEmitter(p *tile.Program, style Style) *emitter {
	return &emitter{
		Program: p, speller: speller{Style: style}, arguments: map[Argument]bool{}, stored: map[int]bool{},
		constants: map[int]bool{}, types: map[tile.Type]bool{},
		uses: usageOf(p), defined: map[[2]string]string{}, nested: map[int]nestedValue{}, declared: map[int]bool{},
	}
}

// functions returns a kernel that lacks only its source, and the parts of that source: the helpers that go before the
// kernel, the kernel's body, and the helpers that go after it.
func (e *emitter) functions() (k *Kernel, before, body, after string) {
	for i := range e.Functions {
		early, late := e.helper(i)
		before, after = before+early, after+late
	}
	body = e.definition(tile.Function{Body: e.Body})
	k = &Kernel{Name: "ckw_" + e.Name, Arguments: slices.SortedFunc(maps.Keys(e.arguments), compareArguments)}
	return k, before, body, after
}

func (e openCL) kernel() *Kernel {
	k, before, body, after := e.functions()
	head := fmt.Sprintf("\n%s%s void %s(%s)\n", e.kernelHint(), e.keyword("kernel"), k.Name, e.parameters(k.Arguments))
	globals := e.globals()
	k.Source = e.pragmas() + e.definitions + globals + before + head + body + after
	return k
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

// line writes a line of code.
func (e *emitter) line(format string, args ...any) {
	e.verbatim(e.spelledLine(fmt.Sprintf(format, args...)))
}

// verbatim writes a line that no spelling may change.
func (e *emitter) verbatim(line string) {
	e.body.WriteString(strings.Repeat("    ", e.depth))
	e.body.WriteString(line)
	e.body.WriteByte('\n')
}

func (e *emitter) indented(write func()) {
	e.depth++
	write()
	e.depth--
}

func (e *emitter) block(body []tile.Stmt) {
	e.indented(func() {
		for len(body) > 0 {
			body = body[e.leading(body):]
		}
	})
}

func (e *emitter) statement(s *tile.Stmt) {
	switch s.Op {
	case tile.If:
		e.branch(s)
	case tile.For, tile.While, tile.Do:
		e.loop(s)
	case tile.Switch:
		e.switchStatement(s)
	case tile.Break:
		e.jump("break", e.jumps.breakTo)
	case tile.Continue:
		e.jump("continue", e.jumps.continueTo)
	case tile.Goto:
		e.line("goto label%d;", s.Target)
	case tile.Label:
		e.line("label%d:;", s.Target)
	case tile.Return:
		e.returnStatement()
	case tile.Call:
		e.call(s)
	case tile.Read, tile.Write, tile.Address, tile.SizeOf, tile.OffsetOf, tile.Remainder:
		e.language.accessPlace(s)
	case tile.Atomic:
		e.language.atomic(s)
	case tile.AsyncCopy:
		e.language.asyncCopy(s)
	case tile.Lane, tile.Reduce, tile.ScanInclusive, tile.ScanExclusive, tile.Broadcast:
		e.assign(s.Dst, e.language.subGroup(s))
	case tile.GlobalID, tile.LocalID, tile.GroupID, tile.GlobalOffset:
		e.assign(s.Dst, e.language.workItem(s))
	case tile.Barrier:
		e.line("%s;", e.language.barrier())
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
			e.elementwise(s, r)
		}
	}
}

func (openCL) workItem(s *tile.Stmt) string { return fmt.Sprintf("get_%v(%d)", s.Op, s.Dim) }

func (openCL) barrier() string { return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)" }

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
	_, arguments := e.language.implicitParameters()
	for _, a := range s.Args {
		arguments = append(arguments, e.row(a, 0))
	}
	e.assign(s.Dst, e.global("f", s.Target)+"("+strings.Join(arguments, ", ")+")")
}

func (e openCL) subGroup(s *tile.Stmt) string {
	switch s.Op {
	case tile.Lane:
		return "get_sub_group_local_id()"
	case tile.Broadcast:
		return "sub_group_broadcast(" + e.row(s.Args[0], 0) + ", 0u)"
	}
	return fmt.Sprintf("sub_group_%v_%v(%s)", s.Op, s.Step, e.row(s.Args[0], 0))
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
