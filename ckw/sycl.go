package ckw

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"clconform/reference/tile"
)

// This file writes a program as SYCL 2020: its declarations, and the host code that launches it.

var (
	//go:embed sycl_prelude.hpp.txt
	syclPrelude string
	//go:embed sycl_kernel.cpp.txt
	syclKernelText string
	syclKernel     = template.Must(template.New("kernel").Parse(syclKernelText))
)

// SYCLPrelude returns the C++ that must come once before the kernels of [Style.EmitSYCL].
func SYCLPrelude() string { return syclPrelude }

// Memory says how a SYCL kernel gets its tensors.
type Memory uint8

// The kinds of memory.
const (
	Buffers Memory = iota // through buffers and accessors
	USM                   // as pointers to device allocations
)

// String returns "buffer" or "usm".
func (m Memory) String() string {
	if m == USM {
		return "usm"
	}
	return "buffer"
}

// MarshalText returns the name of the kind of memory.
func (m Memory) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads the name of a kind of memory.
func (m *Memory) UnmarshalText(text []byte) error {
	for _, *m = range []Memory{Buffers, USM} {
		if m.String() == string(text) {
			return nil
		}
	}
	return fmt.Errorf("this release knows no kind of memory named %.64q", text)
}

// syclSpellings mean the same in C++.
var syclSpellings = []Spelling{
	HexLiteral, OctalLiteral, CapitalLiteral, IntegerAsFloat, ConstantExpression, ConstantMacro, Typedef, Prototype,
	PointerArithmetic, ReversedSubscript, Dereference, SwappedOperands, OperatorMacro, NestedExpression, Parentheses,
	CommaOperator, ImplicitTest, NegatedIf, IfAsSwitch, IfAsGoto, SelectAsIf, SwitchAsGoto, ForClause, OtherLoop,
	GuardedDo, EndlessLoop, LoopAsGoto, OmittedBraces, ExtraBlock, Comments, LineSplice, Digraphs,
}

// InSYCL tells whether [Style.EmitSYCL] has the spelling.
func (s Spelling) InSYCL() bool { return slices.Contains(syclSpellings, s) }

// EmitSYCL turns a program into SYCL 2020, or says why it is not valid. SYCL has no form for images, for
// [Writer.Print] and [Writer.Raw], and for some spellings.
//
// The source defines a function that runs the kernel once and waits for it. Its arguments are the bytes of each of the
// kernel's Arguments, in order. The program's dimension 0 is the range's dimension 2.
//
//	void ckw::NAME::launch(sycl::queue &, sycl::nd_range<3>, const std::vector<ckw::Bytes> &arguments)
func (s Style) EmitSYCL(p *tile.Program, memory Memory) (*Kernel, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := s.checkSYCL(p); err != nil {
		return nil, err
	}
	e := sycl{emitter: newEmitter(p, s), memory: memory}
	e.sizes, _ = tile.SizesOf(p.Aggregates) // the program is valid
	e.language = e
	return e.kernel()
}

func (s Style) checkSYCL(p *tile.Program) error {
	for _, spelling := range s.Spellings {
		if !spelling.InSYCL() {
			return fmt.Errorf("SYCL has no form for the spelling %v", spelling)
		}
	}
	for st := range p.Statements() {
		switch {
		case st.Op == tile.Print || st.Op == tile.Raw:
			return fmt.Errorf("SYCL has no form for the operation %v", st.Op)
		case (st.Op == tile.Load || st.Op == tile.Store) && p.Tensors[st.Tensor].Image:
			return errors.New("SYCL has no form for a tensor in an image")
		}
	}
	return nil
}

// sycl is the language SYCL 2020. What it calls, other than SYCL itself, is in sycl_prelude.hpp.txt.
type sycl struct {
	*emitter
	memory Memory
	sizes  tile.Sizes
}

// capture is a member of the kernel's function object.
type capture struct {
	Type, Name string
	Value      string // what the host sets it to
	isTensor   bool   // it is a buffer or an allocation
}

func (e sycl) kernel() (*Kernel, error) {
	k, before, body, after := e.functions()
	var captures []capture
	var bindings string
	var tensors []string
	for number, a := range k.Arguments {
		member, binding := e.bind(number, a)
		captures, bindings = append(captures, member), bindings+"    "+binding+";\n"
		if member.isTensor {
			tensors = append(tensors, strconv.Itoa(number))
		}
	}
	for i, t := range e.Tiles {
		if e.variables[i] && isLocal(t) {
			captures = append(captures, e.localAccessor(fmt.Sprint("local", i), localForm(t)))
		}
	}
	globals := e.aggregates() + e.constantObjects()
	var source strings.Builder
	err := syclKernel.Execute(&source, map[string]any{
		"Name": k.Name, "Before": e.definitions + globals + before, "After": after,
		"USM": e.memory == USM, "Tensors": strings.Join(tensors, ", "),
		"Captures": captures, "Body": strings.Replace(body, "{\n", "{\n"+bindings, 1),
	})
	k.Source = source.String()
	return k, err
}

// bind returns the member that holds an argument, and the declaration that gives the argument its name in the kernel.
func (e sycl) bind(number int, a Argument) (member capture, declaration string) {
	name, passed := e.argument(a), e.PassedAs(a.Tensor)
	member.Name = fmt.Sprint("argument", number)
	if !a.Memory || passed != nil && passed.Space == tile.PrivateSpace {
		member.Type = "int"
		if a.Memory {
			member.Type = e.formName(passed.Form)
		}
		member.Value = fmt.Sprintf("arguments.value<%s>(%d)", member.Type, number)
		return member, member.Type + " " + name + " = " + member.Name
	}
	if passed != nil && passed.Space == tile.LocalSpace {
		declaration = fmt.Sprintf("%s *%s = &%s[0]", e.formName(passed.Form), name, member.Name)
		return e.localAccessor(member.Name, passed.Form), declaration
	}
	pointee := e.typeName(tile.Uint8, 1)
	if passed != nil {
		pointee = e.formName(passed.Form)
	}
	member.Type, member.isTensor = "Accessor", true
	if e.memory == USM {
		member.Type = "Pointer"
	}
	if !e.stored[a.Tensor] && (passed == nil || passed.Space == tile.ConstantSpace) {
		pointee, member.Type = "const "+pointee, "Const"+member.Type
	}
	member.Value = fmt.Sprintf("arguments.memory<%s>(%d, h)", member.Type, number)
	return member, fmt.Sprintf("%s *%s = (%[1]s *)&%[3]s[0]", pointee, name, member.Name)
}

func isLocal(t tile.Tile) bool {
	return t.Kind == tile.Local || t.Kind == tile.Object && t.Space == tile.LocalSpace
}

func localForm(t tile.Tile) tile.Form {
	if t.Kind == tile.Local {
		return tile.Vector(t.Type, t.Width).Array(t.Height)
	}
	return t.Form
}

func (e sycl) localAccessor(name string, f tile.Form) capture {
	accessor := "sycl::local_accessor<" + e.formName(f) + ", 1>"
	return capture{Type: accessor, Name: name, Value: fmt.Sprintf("%s(%d, h)", accessor, max(f.Length, 1))}
}

// declare sets each variable to zero, because C++ does not allow a copy of a value that is partly unset.
func (e sycl) declare(i int) string {
	t := e.Tiles[i]
	switch {
	case isLocal(t) && localForm(t).Length > 0:
		return fmt.Sprintf("%s *%s = &local%d[0]", e.formName(localForm(t)), e.tileName(i), i)
	case isLocal(t):
		return fmt.Sprintf("%s &%s = local%d[0]", e.formName(t.Form), e.tileName(i), i)
	case len(t.Bits) > 0:
		return e.variable(i, false)
	}
	return strings.ReplaceAll(e.variable(i, false), ",", "{},") + "{}"
}

// vectorAlignment is the most that SYCL promises for a vec.
const vectorAlignment = 64

// aggregates declares the structs. Each has the layout of OpenCL C, as the interpreter assumes.
func (e sycl) aggregates() string {
	var out strings.Builder
	for i, a := range e.Aggregates {
		whole, members := tile.Form{Aggregate: i + 1}, ""
		for number, member := range a.Members {
			if alignment := e.sizes.Alignment(member); alignment > vectorAlignment {
				members += fmt.Sprintf(" alignas(%d)", alignment)
			}
			members += " " + e.formName(member) + " " + declarator(member, fmt.Sprint("m", number)) + ";"
		}
		if e.isBytes(a) {
			members = fmt.Sprintf(" unsigned char bytes[%d];", e.sizes.Size(whole))
		}
		alignment := ""
		if e.isBytes(a) || a.Aligned > 0 {
			alignment = fmt.Sprintf("alignas(%d) ", e.sizes.Alignment(whole))
		}
		fmt.Fprintf(&out, "struct %s%s {%s };\n", alignment, e.formName(whole), members)
	}
	return out.String()
}

// isBytes is true for unions, because C++ reads only the member that was written last, and for packed structs, which
// C++ lacks.
func (sycl) isBytes(a tile.Aggregate) bool { return a.Union || a.Packed }

// canBeStatic is false if there is a half, whose constructor need not be constexpr.
func (e sycl) canBeStatic(f tile.Form) bool {
	for _, t := range e.sizes.Elements(f) {
		if t == tile.Half {
			return false
		}
	}
	return true
}

func (sycl) vectorType(t tile.Type, width int) string {
	if t == tile.Bool {
		t = tile.Uint8
	}
	switch {
	case width > 1:
		return fmt.Sprintf("%vx%d", t, width)
	case t.IsFloat():
		return t.String()
	}
	return t.String() + "_t"
}

func (e sycl) atomicType(t tile.Type) string { return e.typeName(t, 1) }

func (sycl) addressSpace(space tile.Space) string {
	if space == tile.ConstantSpace {
		return "const"
	}
	return ""
}

// specifier uses an attribute that a C++17 compiler must ignore if it does not know it.
func (sycl) specifier(inlining tile.Inlining) string {
	return [...]string{tile.Plain: "", tile.Inline: "static inline ", tile.NoInline: "[[gnu::noinline]] "}[inlining]
}

func (sycl) implicitParameters() (declarations, names []string) {
	return []string{"const sycl::nd_item<3> &item"}, []string{"item"}
}
