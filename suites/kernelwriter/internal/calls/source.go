package calls

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/suites/internal/builtin"
)

// This file writes the OpenCL C source that calls built-in functions. A call is one case: a function with one type. A
// window is the array that a vload or vstore accesses, and c.Form names its address space.

//go:embed call.cl
var kernelSource string

// argumentNames are the names of the kernel's arguments in call.cl.
var argumentNames = []string{"a", "b", "c", "d"}

// statements returns the code of the call, which uses the macros of call.cl. The macros ROOM_* and WINDOW_* declare
// "room", the pointer that the function takes. WINDOW_* also copies the first argument to that memory, and KEEP copies
// the memory to the result.
func (c call) statements(site builtin.Site) string {
	var args []string
	for i, operand := range c.Arguments {
		args = append(args, fmt.Sprintf("ARGUMENT(%s, %v)", argumentNames[i], operand.Of(c.Call)))
	}
	args = site.Arguments(c.Call, args)
	result := c.Results[0].Of(c.Call)
	switch c.Shape {
	case builtin.ByValue:
		return c.storeResult(args...)
	case builtin.WithOutput:
		output := c.Results[1].Of(c.Call)
		return fmt.Sprintf("ROOM_%s(%v, 1); *room = OUTPUT(%[2]v); RESULT(%[3]v) = %s; OUTPUT(%[2]v) = *room",
			c.Form, output, result, c.Code(append(args, "room")...))
	}

	window, space := c.Arguments[0].Of(c.Call), string(c.Form)
	if c.Form == builtin.Generic {
		space = ""
	}
	storage := window.Scalar
	if storage == harness.Half && c.Type.Scalar != harness.Half {
		storage = harness.Uint16 // without cl_khr_fp16, half may only be used behind a pointer
	}
	prepare := fmt.Sprintf("WINDOW_%s(%v, %d)", c.Form, storage, window.Count)
	place := fmt.Sprintf("%s, (%s %v *)(room + %s)", args[2], space, window.Scalar, args[1])
	if c.Shape == builtin.Load {
		return fmt.Sprintf("%s; RESULT(%v) = %s(%s)", prepare, result, c.Callee(), place)
	}
	return fmt.Sprintf("%s; %s(%s, %s); KEEP(%s)", prepare, c.Callee(), args[3], place, space)
}

const loadHalf = "vload_half"

// storeResult returns the code that calls a function of values, and puts the value that it gives into RESULT.
func (c call) storeResult(args ...string) string {
	result := c.Results[0].Of(c.Call)
	switch {
	case c.Section != builtin.Memory:
		return fmt.Sprintf("RESULT(%v) = %s", result, c.Code(args...))
	case c.Name == loadHalf:
		load := c.Code("0", "(private half *)&halves")
		return fmt.Sprintf("%v halves = %s; RESULT(%v) = %s", c.Type, args[0], result, load)
	}
	result.Scalar = harness.Uint16
	return c.Code(args[0], "0", fmt.Sprintf("(global half *)&RESULT(%v)", result))
}

// atSites returns the code of the call at each of its sites, or with plain variables if it has none.
func (c call) atSites(sites []builtin.Site) string {
	if c.known == "" {
		return c.statements(nil)
	}
	var text strings.Builder
	for i, site := range sites {
		fmt.Fprintf(&text, "\\\n\t\tSITE(%d, %s) ", i, c.statements(site))
	}
	return text.String()
}

// program builds the calls, which share one kernel and one variant. WIDEST and ALIGNMENT are the largest vector type
// that they need, and its size.
func program(t *harness.T, calls []call, sitesOf func(call) []builtin.Site) (*cl.Program, error) {
	var text strings.Builder
	text.WriteString("#define CALLS")
	for i, c := range calls {
		fmt.Fprintf(&text, " \\\n\tCALL(%d, %s)", i, c.atSites(sitesOf(c)))
	}
	options := "-DWIDEST=int16 -DALIGNMENT=64"
	if calls[0].Type.Scalar == harness.Double {
		options = "-DWIDEST=double16 -DALIGNMENT=128"
	}
	options += calls[0].options(t.Device())
	return t.Program(text.String()+"\n\n"+kernelSource, options+harness.DefineIf(len(calls) > 1, "SHARED"))
}

// options gives the call's -cl-std and its relaxing option, each after a space, if it has them.
func (c call) options(d *cl.Device) (options string) {
	switch {
	case c.language != 0:
		options = " -cl-std=CL" + c.language.String()
	// Unsafe optimizations have limits only from OpenCL C 2.0 on.
	case c.Needs != nil, numeric.RelaxationsOf(c.option).Allow(numeric.UnsafeMath):
		options = " " + d.Language()
	}
	if c.option != "" {
		options += " " + c.option
	}
	return options
}

// sinceOpenCLC2 matches the options that ask for OpenCL C 2.0 or later, and oldOpenCLC those that ask for 1.x.
var sinceOpenCLC2, oldOpenCLC = regexp.MustCompile(`-cl-std=CL[2-9]`), regexp.MustCompile(`-cl-std=CL1`)
