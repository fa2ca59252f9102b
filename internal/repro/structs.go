package repro

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
)

// This file writes the structs in a call's arguments as C source, for the program that reproduces a fault.

// pointedTo are the structs that others point to. Each has a different size, which identifies it.
var pointedTo = []api.Struct{
	api.StructNamed("cl_tensor_desc_exp"),
	api.StructNamed("cl_tensor_layout_blas_exp"),
	api.StructNamed("cl_tensor_layout_blas_pitched_exp"),
	api.StructNamed("cl_tensor_layout_ml_exp"),
}

// initialiser spells the fields that are not 0.
func (r *Recorder) initialiser(s *step, l api.Struct, b *cl.Block) string {
	var items []string
	for _, f := range l.Fields {
		content := b.Bytes[f.Offset:][:f.Size*max(f.Length, 1)]
		used := (len(bytes.TrimRight(content, "\x00")) + f.Size - 1) / f.Size
		spell := func(value uint64) string { return constantText(f.Type, value) }
		text := strings.Join(words(content[:used*f.Size], f.Size, spell), ", ")
		if i := slices.IndexFunc(b.Links, func(link cl.Link) bool { return link.Offset == f.Offset }); i >= 0 {
			text = r.linked(s, b.Links[i])
		}
		switch {
		case text == "" || text == "NULL":
		case f.Length > 0:
			items = append(items, fmt.Sprintf(".%s = {%s}", f.Name, text))
		default:
			items = append(items, fmt.Sprintf(".%s = %s", f.Name, text))
		}
	}
	if items == nil {
		return "{0}"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// linked spells what a struct or a list of properties points to.
func (r *Recorder) linked(s *step, link cl.Link) string {
	b := link.Block
	if b == nil {
		return r.object(link.Handle)
	}
	i := slices.IndexFunc(pointedTo, func(l api.Struct) bool { return l.Size == len(b.Bytes) })
	if i < 0 {
		return r.pointer(s, b)
	}
	value := r.initialiser(s, pointedTo[i], b)
	name := r.newName("tensor")
	r.declare(s, name, "&"+name, b, fmt.Sprintf("%s %s = %s;", pointedTo[i].Name, name, value))
	return "&" + name
}
