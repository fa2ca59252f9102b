package repro

import (
	"fmt"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
)

// This file writes the arguments of recorded calls as C source, for the program that reproduces a fault.

// spelling writes an argument as a C programmer would, or gives "" if it cannot.
type spelling func(r *Recorder, s *step, arg cl.Arg) string

// spellingsByName is for the parameters whose C type does not say enough.
var spellingsByName = map[string]spelling{
	"arg_value":                  kernelValue,
	"buffer_create_info":         subBuffer,
	"command_exec_callback_type": constantOf(api.ExecutionStatus),
	"execution_status":           constantOf(api.ExecutionStatus),
}

var spellingsByType = map[api.Type]spelling{
	"cl_svm_mem_flags":              constantOf("cl_mem_flags"),
	"const cl_image_desc *":         literal("cl_image_desc"),
	"const cl_image_format *":       literal("cl_image_format"),
	"const cl_mem_properties *":     memoryProperties,
	"const cl_queue_properties *":   list("cl_queue_properties", enumerantText),
	"const cl_sampler_properties *": list("cl_sampler_properties", enumerantText),
	"const size_t *":                list("size_t", number),
}

func spellingOf(p api.Parameter) spelling {
	if spell, ok := spellingsByName[p.Name]; ok {
		return spell
	}
	if spell, ok := spellingsByType[p.Type]; ok {
		return spell
	}
	return constantOf(p.Type)
}

func constantOf(t api.Type) spelling {
	return func(_ *Recorder, _ *step, arg cl.Arg) string {
		if arg.Kind != cl.IntArg {
			return ""
		}
		return constantText(t, arg.Value)
	}
}

// list spells an array of 64-bit numbers.
func list(element string, name func(uint64) string) spelling {
	return func(_ *Recorder, _ *step, arg cl.Arg) string {
		if arg.Block == nil || len(arg.Block.Bytes) == 0 {
			return ""
		}
		return fmt.Sprintf("(%s[]){%s}", element, strings.Join(words(arg.Block.Bytes, 8, name), ", "))
	}
}

// literal spells a pointer to a struct as a compound literal.
func literal(name api.Type) spelling {
	l := api.StructNamed(name)
	return func(r *Recorder, s *step, arg cl.Arg) string {
		if arg.Block == nil || len(arg.Block.Bytes) != l.Size {
			return ""
		}
		return fmt.Sprintf("&(%s)%s", l.Name, r.initialiser(s, l, arg.Block))
	}
}

func subBuffer(r *Recorder, s *step, arg cl.Arg) string {
	if arg.Block != nil && len(arg.Block.Links) > 0 {
		return literal("cl_tensor_view_exp")(r, s, arg)
	}
	return literal("cl_buffer_region")(r, s, arg)
}

// memoryProperties declares a variable, because a check may compare a query's answer with it.
func memoryProperties(r *Recorder, s *step, arg cl.Arg) string {
	b := arg.Block
	if b == nil || len(b.Bytes) == 0 {
		return ""
	}
	items := words(b.Bytes, 8, enumerantText)
	for _, link := range b.Links {
		items[link.Offset/8] = "(cl_mem_properties)" + r.linked(s, link)
	}
	name := r.newName("properties")
	r.declare(s, name, name, b, fmt.Sprintf("cl_mem_properties %s[] = {%s};", name, strings.Join(items, ", ")))
	return name
}

func kernelValue(r *Recorder, _ *step, arg cl.Arg) string {
	b := arg.Block
	if b == nil || len(b.Links) > 0 || len(b.Bytes) == 0 || len(b.Bytes) > shortList {
		return ""
	}
	if reg, _ := r.find(b.Bytes); reg != nil && reg.mapped { // a pointer into SVM, and not a value
		return ""
	}
	return wordList(b.Bytes, 4)
}
