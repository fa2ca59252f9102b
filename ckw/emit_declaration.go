package ckw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clconform/reference/tile"
)

// This file emits the pragmas, types, variables and function heads of a kernel. A tile is a variable, a form is a C
// type, and an aggregate is a struct or a union.

// pragmas must be called last, when the types in use are known.
func (e openCL) pragmas() string {
	enable := func(extension string) string { return "#pragma OPENCL EXTENSION " + extension + " : enable\n" }
	text, features := "#pragma OPENCL FP_CONTRACT OFF\n", e.Features()
	if e.types[tile.Half] {
		text += enable("cl_khr_fp16")
	}
	if e.types[tile.Double] {
		text += enable("cl_khr_fp64")
	}
	if features&tile.Atomics64 != 0 {
		text += enable("cl_khr_int64_base_atomics") + enable("cl_khr_int64_extended_atomics")
	}
	if features&tile.SubGroups != 0 {
		for _, extension := range []string{"cl_khr_subgroups", "cl_intel_subgroups"} {
			text += "#ifdef " + extension + "\n" + enable(extension) + "#endif\n"
		}
	}
	if slices.ContainsFunc(e.Functions, func(f tile.Function) bool { return f.Inlining == tile.NoInline }) {
		// The attribute is Clang's, and is not part of OpenCL C.
		text += "#ifndef __has_attribute\n#define noinline\n#endif\n"
	}
	return text
}

// global names something at program scope. The kernel's name is included, because a source may have several kernels.
func (e *emitter) global(prefix string, number int) string {
	return fmt.Sprintf("%s%d_%s", prefix, number, e.Name)
}

// globals declares the aggregates and the objects in constant memory.
func (e openCL) globals() string {
	var out strings.Builder
	for i, a := range e.Aggregates {
		keyword := aggregateKeyword(a)
		if e.has(StructTag) {
			keyword += " " + e.global("s", i+1)
		}
		fmt.Fprintf(&out, "typedef %s {", keyword)
		for number, member := range a.Members {
			fmt.Fprintf(&out, " %s;", e.formName(member)+" "+declarator(member, fmt.Sprint("m", number)))
		}
		out.WriteString(" } ")
		if a.Packed {
			out.WriteString("__attribute__((packed)) ")
		}
		if a.Aligned > 0 {
			fmt.Fprintf(&out, "__attribute__((aligned(%d))) ", a.Aligned)
		}
		fmt.Fprintf(&out, "%s;\n", e.global("s", i+1))
	}
	return out.String() + e.constantObjects()
}

// constantObjects declares the objects at program scope that are in use.
func (e *emitter) constantObjects() (text string) {
	for _, i := range slices.Sorted(maps.Keys(e.constants)) {
		text += e.variableLine(i)
	}
	return text
}

func aggregateKeyword(a tile.Aggregate) string {
	if a.Union {
		return "union"
	}
	return "struct"
}

// helper returns the text of a function that goes before the kernel, and the text that goes after it.
func (e *emitter) helper(index int) (before, after string) {
	f := e.Functions[index]
	defer e.enter(fmt.Sprintln(f.Inlining, e.siteOfView(f.Result)))()
	body := e.definition(f)
	parameters, _ := e.language.implicitParameters()
	for _, v := range f.Parameters {
		parameters = append(parameters, e.variable(v.Tile, true))
	}
	result := "void"
	if f.Result != (tile.View{}) {
		result = e.formName(e.FormOf(f.Result))
	}
	specifier := e.language.specifier(f.Inlining)
	list := cmp.Or(strings.Join(parameters, ", "), "void")
	head := fmt.Sprintf("\n%s%s %s(%s)", specifier, result, e.global("f", index), list)
	if e.spells(Prototype) {
		return head + ";\n", head + "\n" + body
	}
	return head + "\n" + body, ""
}

// definition returns a function's body, with its variables and its braces.
func (e *emitter) definition(f tile.Function) string {
	e.body.Reset()
	e.variables, e.result = map[int]bool{}, f.Result
	e.block(f.Body)
	if f.Result != (tile.View{}) {
		e.indented(e.returnStatement)
	}
	for _, v := range f.Parameters {
		delete(e.variables, v.Tile)
	}
	var declarations strings.Builder
	for _, i := range slices.Sorted(maps.Keys(e.variables)) {
		if !e.declared[i] {
			declarations.WriteString("    " + e.variableLine(i))
		}
	}
	if declarations.Len() > 0 {
		declarations.WriteByte('\n')
	}
	return "{\n" + declarations.String() + e.body.String() + "}\n"
}

func (e openCL) parameters(arguments []Argument) string {
	var list []string
	for _, a := range arguments {
		list = append(list, "\n    "+e.parameter(a))
	}
	return cmp.Or(strings.Join(list, ","), "void")
}

// parameter returns the declaration of a parameter of the kernel.
func (e openCL) parameter(a Argument) string {
	tensor, name := e.Tensors[a.Tensor], e.argument(a)
	defer e.enter(fmt.Sprintln(tensor.Name, tensor.Type, a.Memory, a.Component))()
	readOnly := e.optional(Const, "const", true)
	var pointee string
	switch passed, stored := e.PassedAs(a.Tensor), e.stored[a.Tensor]; {
	case !a.Memory:
		return e.qualified(readOnly, e.spelledType(tile.Int32, 1)) + " " + name
	case passed != nil && passed.Space == tile.PrivateSpace:
		return e.formName(passed.Form) + " " + name
	case passed != nil:
		pointee = e.pointee(passed.Space, passed.Form)
	case tensor.Image && stored:
		return e.keyword("write_only") + " image2d_t " + name
	case tensor.Image:
		return e.keyword("read_only") + " image2d_t " + name
	case stored:
		pointee = e.qualified(e.keyword("global"), e.spelledType(tile.Uint8, 1))
	default:
		pointee = e.qualified(e.keyword("global"), "const", e.spelledType(tile.Uint8, 1))
	}
	return e.pointer(pointee, name, true, readOnly, e.optional(Restrict, "restrict", e.canRestrict(a.Tensor)))
}

// variableLine returns the line that declares a tile which is no parameter.
func (e *emitter) variableLine(i int) string {
	defer e.atTile(i)()
	return e.spelledLine(e.language.declare(i)+";") + "\n"
}

func (e openCL) declare(i int) string { return e.variable(i, false) }

// variable returns the declaration of a tile.
func (e *emitter) variable(i int, isParameter bool) string {
	defer e.atTile(i)()
	t, private := e.Tiles[i], e.private(isParameter)
	readOnly := e.optional(Const, "const", isParameter && e.uses[i].sets == 0)
	switch t.Kind {
	case tile.Local:
		rows := tile.Vector(t.Type, t.Width).Array(t.Height)
		return e.qualified(e.keyword("local"), e.formName(rows)) + " " + declarator(rows, e.tileName(i))
	case tile.Pointer:
		// OpenCL C does not say that the elements of an array parameter are generic by default.
		canBeArray := isParameter && t.Space != tile.GenericSpace
		volatile := e.optional(Volatile, "volatile", true)
		return e.pointer(e.pointee(t.Space, t.Form), e.tileName(i), canBeArray, readOnly, volatile, private)
	case tile.Object:
		return e.object(i, isParameter)
	}
	return e.rowVariables(i, private, readOnly)
}

// rowVariables declares the rows of a private tile.
func (e *emitter) rowVariables(i int, space, readOnly string) string {
	t := e.Tiles[i]
	kind := "bool"
	if t.Type != tile.Bool || t.Width > 1 {
		kind = e.spelledType(t.Type, t.Width)
	}
	names := make([]string, t.Height)
	for r := range names {
		names[r] = e.rowName(i, r)
	}
	volatile := e.optional(Volatile, "volatile", !e.uses[i].addressed)
	return e.qualified(space, readOnly, volatile, kind) + " " + strings.Join(names, ", ")
}

// object returns the declaration of a variable in memory, with its initialiser.
func (e *emitter) object(i int, isParameter bool) string {
	t, space := e.Tiles[i], e.private(isParameter)
	if t.Space != tile.PrivateSpace {
		space = e.language.addressSpace(t.Space)
	}
	name := declarator(t.Form, e.tileName(i))
	if len(t.Bits) > 0 && t.Form.Length > 0 {
		name = e.either(UnsizedArray, name, e.tileName(i)+"[]")
	}
	text := e.optional(StorageClass, "static ", t.Space == tile.ConstantSpace) +
		e.qualified(space, e.formName(t.Form)) + " " + name
	if !isParameter {
		text += e.alignment(t)
	}
	if len(t.Bits) == 0 {
		return text
	}
	value := e.initialiser(t.Form, &t.Bits)
	if t.Space == tile.PrivateSpace && t.Form.Aggregate != 0 && t.Form.Length == 0 && e.spells(CompoundLiteral) {
		value = "(" + e.formName(t.Form) + ")" + value
	}
	return text + " = " + value
}

// formName names the type of a form, or of its elements.
func (e *emitter) formName(f tile.Form) string {
	switch {
	case f.Aggregate != 0:
		name := e.global("s", f.Aggregate)
		return e.either(StructTag, name, aggregateKeyword(e.Aggregates[f.Aggregate-1])+" "+name)
	case f.Atomic:
		return e.language.atomicType(f.Type)
	}
	return e.spelledType(f.Type, f.Width)
}

func declarator(f tile.Form, name string) string {
	if f.Length > 0 {
		return fmt.Sprintf("%s[%d]", name, f.Length)
	}
	return name
}

// pointee returns the C type that a pointer to f points to. A generic pointer gets no address space qualifier, as in
// real kernels.
func (e *emitter) pointee(space tile.Space, f tile.Form) string {
	if space == tile.GenericSpace {
		return e.formName(f)
	}
	return e.qualified(e.language.addressSpace(space), e.formName(f))
}

// initialiser takes the values of a form from the front of bits.
func (e *emitter) initialiser(f tile.Form, bits *[]uint64) string {
	var parts []tile.Form
	switch {
	case f.Length > 0:
		parts = slices.Repeat([]tile.Form{f.Element()}, f.Length)
	case f.Aggregate == 0:
		row := (*bits)[:f.Width]
		*bits = (*bits)[f.Width:]
		return e.constant(f.Type, row)
	case e.language.isBytes(e.Aggregates[f.Aggregate-1]):
		return e.bytesInitialiser(f, bits)
	case e.Aggregates[f.Aggregate-1].Union:
		parts = e.Aggregates[f.Aggregate-1].Members[:1]
	default:
		parts = e.Aggregates[f.Aggregate-1].Members
	}
	var list []string
	for _, part := range parts {
		list = append(list, e.initialiser(part, bits))
	}
	e.designate(f, list)
	return "{" + strings.Join(list, ", ") + "}"
}
