package commands

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file tests separate compilation and linking. A program is right if its kernel stores 3 * id + 7. caller.cl has
// that kernel, and calls functions from scaled.cl and offset.cl. includer.cl takes the two numbers from a header.

var (
	//go:embed caller.cl
	callerSource string
	//go:embed scaled.cl
	scaledSource string
	//go:embed offset.cl
	offsetSource string
	//go:embed includer.cl
	includerSource string
)

var linkRule = harness.API("Separate Compilation and Linking of Programs")

// checkLinearKernel runs a kernel in which each work-item must store 3 * id + 7.
func checkLinearKernel(t *harness.T, program *cl.Program, cause string) {
	want := make([]uint32, 16)
	for id := range want {
		want[id] = uint32(3*id + 7)
	}
	out := t.Buffer(make([]byte, 4*len(want)))
	harness.Do(harness.Must(program.Kernel("k")).Launch(cl.Range{Global: []int{len(want)}}, out))
	t.Equal(cause, harness.Uint32, t.Read(out, 4*len(want)), cl.Bytes(want), func(id int) string {
		return fmt.Sprint("work-item ", id)
	})
}

func compile(t *harness.T, source string, headers ...cl.Header) *cl.Program {
	program := harness.Must(t.CL().Source(source))
	harness.Do(program.Compile(t.BuildOptions(""), headers...))
	return program
}

func link(t *harness.T, inputs ...*cl.Program) *cl.Program {
	return harness.Must(t.CL().Link("", inputs...))
}

func library(t *harness.T, inputs ...*cl.Program) *cl.Program {
	return harness.Must(t.CL().Link("-create-library", inputs...))
}

func reloaded(t *harness.T, p *cl.Program) *cl.Program {
	return harness.Must(t.CL().Binary(harness.Must(p.Binary()), nil))
}

type header struct{ name, text string }

const rightNumbers = "#define FACTOR 3\n#define OFFSET 7\n"

// headers checks clCompileProgram with embedded headers.
var headers = harness.Test[named[[]header]]{
	Name: "commands/build/header",
	Rule: linkRule,
	Params: rows([]named[[]header]{
		{"plain", []header{{"numbers.h", rightNumbers}}},
		{"in_a_folder", []header{{"numbers.h", "#include \"folder/inner.h\"\n"}, {"folder/inner.h", rightNumbers}}},
		{"first_of_a_name", []header{
			{"numbers.h", rightNumbers},
			{"numbers.h", "#define FACTOR 5\n#define OFFSET 1\n"},
		}},
	}...),
	Needs: harness.Always[named[[]header]](harness.Compiler()),
	Run: func(t *harness.T, row named[[]header]) {
		var given []cl.Header
		for _, h := range row.value {
			given = append(given, cl.Header{Name: h.name, Program: harness.Must(t.CL().Source(h.text))})
		}
		checkLinearKernel(t, link(t, compile(t, includerSource, given...)), "wrong result from a program with headers")
	},
}

// The values of CL_PROGRAM_BINARY_TYPE.
const (
	compiledObject uint32 = 1 << iota
	libraryBinary
	executable
)

func checkType(t *harness.T, p *cl.Program, want uint32, what string) *cl.Program {
	seen := harness.Must(p.BuildInfo(cl.ProgramBinaryType))
	padded := append(seen, make([]byte, 4)...)[:4]
	t.Check(harness.Check{
		Cause: "wrong CL_PROGRAM_BINARY_TYPE", Where: what, Rule: harness.API("Program Object Queries"),
		Got: harness.Values{
			Scalar: harness.Uint32, Seen: padded, Want: [][]harness.Range{{harness.Bits(uint64(want))}},
		},
	})
	return p
}

// A linker turns the three compiled objects into the inputs of the final clLinkProgram call.
type linker func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program

var linking = harness.Test[named[linker]]{
	Name: "commands/build/link",
	Rule: linkRule,
	Params: rows([]named[linker]{
		{"objects", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{offset, checkType(t, caller, compiledObject, "a compiled program"), scaled}
		}},
		{"library", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{caller, checkType(t, library(t, scaled, offset), libraryBinary, "a library")}
		}},
		{"library_of_a_library", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{caller, library(t, scaled, library(t, offset))}
		}},
		{"kernel_in_a_library", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{library(t, caller, scaled), offset}
		}},
		{"reloaded_object", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{checkType(t, reloaded(t, caller), compiledObject, "a reloaded object"), scaled, offset}
		}},
		{"all_reloaded", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			return []*cl.Program{reloaded(t, caller), reloaded(t, scaled), reloaded(t, offset)}
		}},
		{"reloaded_library", func(t *harness.T, caller, scaled, offset *cl.Program) []*cl.Program {
			loaded := reloaded(t, library(t, scaled, offset))
			return []*cl.Program{caller, checkType(t, loaded, libraryBinary, "a reloaded library")}
		}},
	}...),
	Needs: harness.Always[named[linker]](harness.Compiler()),
	Run: func(t *harness.T, row named[linker]) {
		inputs := row.value(t, compile(t, callerSource), compile(t, scaledSource), compile(t, offsetSource))
		program := checkType(t, link(t, inputs...), executable, "a linked program")
		checkLinearKernel(t, program, "wrong result from a linked program")
	},
}

// A failingCall is a call that must fail, with its expected error code.
type failingCall struct {
	call func(*harness.T) error
	code cl.Code
	// mayPass makes success only a warning. It is for a call that drivers usually reject although no rule demands it.
	mayPass bool
}

func (r failingCall) check(t *harness.T, cause string) {
	err := r.call(t)
	if err == nil && r.mayPass {
		t.Advise(func() { t.Code(cause, "", err, r.code) })
		return
	}
	t.Code(cause, "", err, r.code)
}

const notOpenCLC = "kernel void k(global uint *out) { out[0] = undeclared; }"

var badSource = harness.Test[named[failingCall]]{
	Name: "commands/build/bad_source",
	Rule: linkRule,
	Params: rows([]named[failingCall]{
		{"built", failingCall{code: cl.BuildProgramFailure, call: func(t *harness.T) error {
			return harness.Must(t.CL().Source(notOpenCLC)).Build("")
		}}},
		{"compiled", failingCall{code: cl.CompileProgramFailure, call: func(t *harness.T) error {
			return harness.Must(t.CL().Source(notOpenCLC)).Compile("")
		}}},
		{"missing_header", failingCall{code: cl.CompileProgramFailure, call: func(t *harness.T) error {
			return harness.Must(t.CL().Source(includerSource)).Compile("")
		}}},
		{"missing_function", failingCall{code: cl.LinkProgramFailure, mayPass: true, call: func(t *harness.T) error {
			_, err := t.CL().Link("", compile(t, callerSource), compile(t, scaledSource))
			return err
		}}},
	}...),
	Needs: harness.Always[named[failingCall]](harness.Compiler()),
	Run: func(t *harness.T, row named[failingCall]) {
		row.value.check(t, "an invalid program does not give the specified error")
	},
}
