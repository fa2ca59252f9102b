package sycl

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"clconform/harness"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
	"clconform/suites/internal/sycl"
)

// This file writes the C++ programs that call built-in functions.

//go:embed builtin.cpp.txt
var builtinSource string

var builtinTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("builtin").Parse(builtinSource))
})

// program names the program that has the call. There are few, because each takes long to build.
func (c call) program() string {
	switch {
	case c.isBuiltAlone():
		return "dot"
	case c.Section == builtin.Conversions:
		return "conversions"
	case c.Type.Floating():
		return "reals"
	}
	return "integers"
}

// isBuiltAlone is true of a call that a known compiler refuses. In a shared program it would cost many builds.
func (c call) isBuiltAlone() bool { return c.Name == "dot" && c.Type == ctype.Scalar(harness.Half) }

// kernel names the kernel that has the call. A device compiles only the kernels whose types it has, so a conversion to
// half or double has a kernel of its own.
func (c call) kernel() string {
	name := fmt.Sprintf("%s_%v_%v", c.topic.name, c.Type.Scalar, c.container)
	if to := c.Results[0].Of(c.Call).Scalar; to != c.Type.Scalar && (to == harness.Half || to == harness.Double) {
		return name + "_to_" + to.String()
	}
	return name
}

// function names the call within its kernel.
func (c call) function() string {
	if c.Form == builtin.Plain || c.Form == builtin.Private {
		return c.Title()
	}
	return c.Title() + "_" + string(c.Form)
}

// callee is the function's name in C++.
func (c call) callee() string {
	if c.Section == builtin.Conversions {
		mode := strings.TrimPrefix(c.Suffix, "_")
		if mode == "" {
			mode = "automatic"
		}
		return "convert<" + scalarNames[c.Results[0].Of(c.Call).Scalar] + ", sycl::rounding_mode::" + mode + ">"
	}
	namespace, name := c.qualified()
	return namespace + "::" + name
}

// qualified turns OpenCL's prefixes into SYCL's namespaces.
func (c call) qualified() (namespace, name string) {
	if name, ok := strings.CutPrefix(c.Name, "half_"); ok {
		return "sycl::half_precision", name
	}
	if name, ok := strings.CutPrefix(c.Name, "native_"); ok {
		return "sycl::native", name
	}
	return "sycl", c.Name
}

var scalarNames = map[harness.Scalar]string{
	harness.Int8: "int8_t", harness.Int16: "int16_t", harness.Int32: "int32_t", harness.Int64: "int64_t",
	harness.Uint8: "uint8_t", harness.Uint16: "uint16_t", harness.Uint32: "uint32_t", harness.Uint64: "uint64_t",
	harness.Half: "sycl::half", harness.Float: "float", harness.Double: "double",
}

// typeName is the C++ type of an operand whose components have the given name.
func (c call) typeName(typ ctype.Type, component string) string {
	if c.container.class == scalarClass || typ.Count != c.container.count {
		return component
	}
	return fmt.Sprintf("sycl::%s<%s, %d>", c.container.class, component, typ.Count)
}

// caller is the C++ type that makes the call: a Call or a CallWithOutput of builtin.cpp.txt.
func (c call) caller() string {
	parts := []string{"call_" + c.Name}
	if c.Section == builtin.Conversions {
		parts[0] = strings.Replace(c.callee(), "convert", "Convert", 1)
	}
	for _, result := range c.Results {
		typ := result.Of(c.Call)
		parts = append(parts, c.typeName(typ, scalarNames[typ.Scalar]))
	}
	for i, argument := range c.Arguments {
		typ := argument.Of(c.Call)
		component := scalarNames[typ.Scalar]
		if c.container.hasBools(c.Function) && c.TakesCondition() && i == len(c.Arguments)-1 {
			component = "bool"
		}
		parts = append(parts, c.typeName(typ, component))
	}
	if c.Shape == builtin.WithOutput {
		return "CallWithOutput<" + strings.Join(parts, ", ") + ">"
	}
	return "Call<" + strings.Join(parts, ", ") + ">"
}

// sourceOf writes a program with the calls that keep accepts.
func sourceOf(keep func(call) bool) string {
	type function struct{ Name, Namespace, Function string }
	type caller struct{ Name, Type string }
	type kernel struct {
		Name  string
		Calls []caller
	}
	var program struct {
		Functions []function
		Kernels   []kernel
	}
	for _, c := range allCalls() {
		if !keep(c) {
			continue
		}
		namespace, unqualified := c.qualified()
		f := function{"call_" + c.Name, namespace, unqualified}
		if c.Section != builtin.Conversions && !slices.Contains(program.Functions, f) {
			program.Functions = append(program.Functions, f)
		}
		name := c.kernel()
		i := slices.IndexFunc(program.Kernels, func(k kernel) bool { return k.Name == name })
		if i < 0 {
			i, program.Kernels = len(program.Kernels), append(program.Kernels, kernel{Name: name})
		}
		program.Kernels[i].Calls = append(program.Kernels[i].Calls, caller{c.function(), c.caller()})
	}
	var text strings.Builder
	harness.Do(builtinTemplate().Execute(&text, program))
	return text.String()
}

// wholePrograms caches the source of each program, by its name.
var wholePrograms = map[string]string{}

// source returns the call's whole program. If the compiler refuses that, it returns one with only the call's kernel, or
// else with only the call.
func (c call) source(t *harness.T) string {
	name := c.program()
	if wholePrograms[name] == "" {
		wholePrograms[name] = sourceOf(func(other call) bool { return other.program() == name })
	}
	if sycl.Takes(t, wholePrograms[name]) {
		return wholePrograms[name]
	}
	inKernel := func(other call) bool { return other.program() == name && other.kernel() == c.kernel() }
	if source := sourceOf(inKernel); sycl.Takes(t, source) {
		return source
	}
	return sourceOf(func(other call) bool { return inKernel(other) && other.function() == c.function() })
}
