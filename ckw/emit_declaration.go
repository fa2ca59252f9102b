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
func (e *emitter) pragmas() string {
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
func (e *emitter) globals() string {
	var out strings.Builder
	for i, a := range e.Aggregates {
		keyword := "struct"
		if a.Union {
			keyword = "union"
		}
		fmt.Fprintf(&out, "typedef %s {", keyword)
		for number, member := range a.Members {
			fmt.Fprintf(&out, " %s;", e.declarator(member, fmt.Sprint("m", number)))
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
	for _, i := range slices.Sorted(maps.Keys(e.constants)) {
		fmt.Fprintf(&out, "%s;\n", e.variable(i))
	}
	return out.String()
}

func (e *emitter) helper(index int) string {
	f := e.Functions[index]
	body := e.definition(f)
	var parameters []string
	for _, v := range f.Parameters {
		parameters = append(parameters, e.variable(v.Tile))
	}
	result := "void"
	if f.Result != (tile.View{}) {
		result = e.formName(e.FormOf(f.Result))
	}
	specifier := [...]string{tile.Inline: "static inline ", tile.NoInline: "__attribute__((noinline)) "}[f.Inlining]
	list := cmp.Or(strings.Join(parameters, ", "), "void")
	return fmt.Sprintf("%s%s %s(%s)\n%s", specifier, result, e.global("f", index), list, body)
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
		fmt.Fprintf(&declarations, "    %s;\n", e.variable(i))
	}
	if declarations.Len() > 0 {
		declarations.WriteByte('\n')
	}
	return "{\n" + declarations.String() + e.body.String() + "}\n"
}

func (e *emitter) parameters(arguments []Argument) string {
	var list []string
	for _, a := range arguments {
		kind := "int "
		switch passed, image, stored := e.PassedAs(a.Tensor), e.Tensors[a.Tensor].Image, e.stored[a.Tensor]; {
		case !a.Memory:
		case passed != nil && passed.Space == tile.PrivateSpace:
			kind = e.formName(passed.Form) + " "
		case passed != nil:
			kind = e.pointerTo(passed.Space, passed.Form)
		case image && stored:
			kind = "write_only image2d_t "
		case image:
			kind = "read_only image2d_t "
		case stored:
			kind = "global uchar *"
		default:
			kind = "global const uchar *"
		}
		list = append(list, "\n    "+kind+e.argument(a))
	}
	return cmp.Or(strings.Join(list, ","), "void")
}

// variable returns the declaration of a tile.
func (e *emitter) variable(i int) string {
	t := e.Tiles[i]
	switch t.Kind {
	case tile.Local:
		return "local " + e.declarator(tile.Vector(t.Type, t.Width).Array(t.Height), e.tileName(i))
	case tile.Pointer:
		return e.pointerTo(t.Space, t.Form) + e.tileName(i)
	case tile.Object:
		text := e.declarator(t.Form, e.tileName(i))
		if t.Space != tile.PrivateSpace {
			text = t.Space.String() + " " + text
		}
		if len(t.Bits) > 0 {
			text += " = " + e.initialiser(t.Form, &t.Bits)
		}
		return text
	}
	kind := e.typeName(t.Type, t.Width)
	if t.Type == tile.Bool && t.Width == 1 {
		kind = "bool"
	}
	names := make([]string, t.Height)
	for r := range names {
		names[r] = e.rowName(i, r)
	}
	return kind + " " + strings.Join(names, ", ")
}

// formName names the type of a form, or of its elements.
func (e *emitter) formName(f tile.Form) string {
	switch {
	case f.Aggregate != 0:
		return e.global("s", f.Aggregate)
	case f.Atomic:
		return "atomic_" + e.typeName(f.Type, 1)
	}
	return e.typeName(f.Type, f.Width)
}

func (e *emitter) declarator(f tile.Form, name string) string {
	if f.Length > 0 {
		name += fmt.Sprintf("[%d]", f.Length)
	}
	return e.formName(f) + " " + name
}

// pointerTo returns the C type of a pointer to f. A generic pointer gets no address space qualifier, as in real
// kernels.
func (e *emitter) pointerTo(space tile.Space, f tile.Form) string {
	if space == tile.GenericSpace {
		return e.formName(f) + " *"
	}
	return space.String() + " " + e.formName(f) + " *"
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
	case e.Aggregates[f.Aggregate-1].Union:
		parts = e.Aggregates[f.Aggregate-1].Members[:1]
	default:
		parts = e.Aggregates[f.Aggregate-1].Members
	}
	var list []string
	for _, part := range parts {
		list = append(list, e.initialiser(part, bits))
	}
	return "{" + strings.Join(list, ", ") + "}"
}
