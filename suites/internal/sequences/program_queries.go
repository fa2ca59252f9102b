package sequences

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
	"clconform/suites/internal/hostcheck"
)

// This file compares the answers to a sequence's queries of programs and kernels with the model in reference/lifecycle.
// A wrong answer does not end the sequence, because the later steps do not depend on it.

var (
	programQueryRule = harness.API("Program Object Queries")
	kernelQueryRule  = harness.API("Kernel Object Queries")
)

// textSize is enough for any text that a query must return, apart from the options that the user adds to each build.
const textSize = 4096

var (
	buildStatuses = map[lifecycle.Status]int{
		lifecycle.NotBuilt:  constants.BuildNone,
		lifecycle.Succeeded: constants.BuildSuccess,
		lifecycle.Failed:    constants.BuildError,
	}
	binaryTypes = map[lifecycle.Binary]int{
		lifecycle.NoBinary:   constants.ProgramBinaryTypeNone,
		lifecycle.Object:     constants.ProgramBinaryTypeCompiledObject,
		lifecycle.Library:    constants.ProgramBinaryTypeLibrary,
		lifecycle.Executable: constants.ProgramBinaryTypeExecutable,
	}
)

// ask makes a query without asking for the answer's size first, so that a reproducer has enough space on any driver.
// If the driver writes nothing, a text is empty. A number is then not 0, because 0 would often be the right answer.
func (p *executor) ask(q query, objects ...cl.Handle) ([]byte, error) {
	answer := make([]byte, q.size)
	if q.size < textSize {
		answer = bytes.Repeat([]byte{memory.Blank}, q.size)
	}
	var args []cl.Arg
	for _, object := range objects {
		args = append(args, cl.Object(object))
	}
	return answer, p.call(q.f, append(args, cl.Int(q.name), cl.Int(q.size), cl.Data(answer), null)...)
}

// query is one call to a clGet*Info function.
type query struct {
	f    cl.Func
	name cl.Param
	size int // of the memory for the answer
}

var programQueries = map[lifecycle.Query]query{
	lifecycle.BuildStatus:  {"clGetProgramBuildInfo", cl.ProgramBuildStatus, 4},
	lifecycle.BuildOptions: {"clGetProgramBuildInfo", cl.ProgramBuildOptions, textSize},
	lifecycle.BuildLog:     {"clGetProgramBuildInfo", cl.ProgramBuildLog, textSize},
	lifecycle.BinaryType:   {"clGetProgramBuildInfo", cl.ProgramBinaryType, 4},
	lifecycle.BinarySize:   {"clGetProgramInfo", cl.ProgramBinarySizes, 8},
	lifecycle.SourceText:   {"clGetProgramInfo", cl.ProgramSource, textSize},
	lifecycle.IL:           {"clGetProgramInfo", cl.ProgramIL, textSize},
	lifecycle.KernelCount:  {"clGetProgramInfo", cl.ProgramNumKernels, 8},
	lifecycle.Names:        {"clGetProgramInfo", cl.ProgramKernelNames, textSize},
	lifecycle.Devices:      {"clGetProgramInfo", cl.ProgramDevices, 8},
	lifecycle.Context:      {"clGetProgramInfo", cl.ProgramContext, 8},
}

var kernelQueries = map[lifecycle.Query]query{
	lifecycle.FunctionName:  {"clGetKernelInfo", cl.KernelFunctionName, textSize},
	lifecycle.ArgumentCount: {"clGetKernelInfo", cl.KernelNumArgs, 4},
	lifecycle.OwnProgram:    {"clGetKernelInfo", cl.KernelProgram, 8},
	lifecycle.Context:       {"clGetKernelInfo", cl.KernelContext, 8},
}

func (p *executor) queryProgram(step memory.Step, program *programObject, want lifecycle.Result) {
	q, objects := programQueries[step.Call.Query], []cl.Handle{program.Handle}
	if q.f == "clGetProgramBuildInfo" {
		objects = append(objects, p.t.Device().Handle)
	}
	if q.name == cl.ProgramBuildOptions {
		q.size += len(program.options)
	}
	seen, err := p.ask(q, objects...)
	name, rule, state := api.EnumerantName(int64(q.name)), programQueryRule, want.Program
	if want.Code != lifecycle.Success {
		cause := "the query of " + name + " does not give the specified error for a program with no executable"
		p.checkCode(step, cause, rule, err, errorCodes[want.Code])
		return
	}
	if err != nil {
		p.checkCode(step, "the query of "+name+" fails", rule, err, cl.Success)
		return
	}
	switch cause := "wrong " + name; step.Call.Query {
	case lifecycle.BuildStatus:
		p.checkNumber(step, cause, rule, seen, buildStatuses[state.Status])
	case lifecycle.BuildOptions:
		p.checkWords(step, cause, rule, seen, program.options)
	case lifecycle.BuildLog:
		p.checkWords(step, cause, rule, seen, "")
	case lifecycle.BinaryType:
		p.checkNumber(step, cause, rule, seen, binaryTypes[state.Binary])
	case lifecycle.BinarySize:
		size := harness.Between(1, math.MaxInt32)
		if state.Binary == lifecycle.NoBinary {
			size = harness.Between(0, 0)
		}
		p.checkRange(step, cause, rule, seen, size)
	case lifecycle.SourceText:
		p.checkBytes(step, cause, seen, cl.Text(programSources[state.Source]).Bytes)
	case lifecycle.IL:
		module := make([]byte, len(seen)) // with no IL, the driver must leave the memory as it is
		if state.Origin == lifecycle.FromIL {
			module = program.module
		}
		p.checkBytes(step, cause, seen, module)
	case lifecycle.KernelCount:
		p.checkNumber(step, cause, rule, seen, len(state.Kernels()))
	case lifecycle.Names:
		p.checkWords(step, cause, rule, seen, strings.Join(state.Kernels(), ";"))
	case lifecycle.Devices:
		hostcheck.Handle(p.t, cause, seen, p.t.Device().Handle)
	case lifecycle.Context:
		hostcheck.Handle(p.t, cause, seen, p.context.Handle)
	}
}

func (p *executor) queryKernel(step memory.Step, kernel *kernelObject, want lifecycle.Kernel) {
	q := kernelQueries[step.Call.Query]
	seen, err := p.ask(q, kernel.Handle)
	name := api.EnumerantName(int64(q.name))
	if err != nil {
		p.checkCode(step, "the query of "+name+" fails", kernelQueryRule, err, cl.Success)
		return
	}
	switch cause := "wrong " + name; step.Call.Query {
	case lifecycle.FunctionName:
		p.checkWords(step, cause, kernelQueryRule, seen, want.Name)
	case lifecycle.ArgumentCount:
		p.checkNumber(step, cause, kernelQueryRule, seen, argumentCount)
	case lifecycle.OwnProgram:
		hostcheck.Handle(p.t, cause, seen, kernel.program.Handle)
	case lifecycle.Context:
		hostcheck.Handle(p.t, cause, seen, p.context.Handle)
	}
}

func (p *executor) checkNumber(step memory.Step, cause string, rule harness.Rule, seen []byte, want int) bool {
	return p.checkRange(step, cause, rule, seen, harness.Between(float64(want), float64(want)))
}

// checkRange checks an integer of 4 or 8 bytes.
func (p *executor) checkRange(step memory.Step, cause string, rule harness.Rule, seen []byte, want harness.Range) bool {
	got := harness.Values{Scalar: harness.Int64, Seen: seen, Want: [][]harness.Range{{want}}}
	if len(seen) == 4 {
		got.Scalar = harness.Int32
	}
	return p.t.Check(harness.Check{Cause: cause, Where: p.history(step), Rule: rule, Got: got})
}

// checkBytes checks that an answer begins with want.
func (p *executor) checkBytes(step memory.Step, cause string, seen, want []byte) {
	where := func(i int) string { return fmt.Sprintf("byte %d, in\n%s", i, p.history(step)) }
	p.t.Equal(cause, harness.Uint8, seen[:len(want)], want, where)
}

// sameWordsJudge is the C function with which a reproducer repeats checkWords.
//
//go:embed same_words.c.txt
var sameWordsJudge string

// checkWords checks that a text has the same words as want, in any order. Spaces and semicolons separate words.
func (p *executor) checkWords(step memory.Step, cause string, rule harness.Rule, seen []byte, want string) {
	isSeparator := func(r rune) bool { return r == ' ' || r == ';' }
	if sameWords(strings.FieldsFunc(cString(seen), isSeparator), strings.FieldsFunc(want, isSeparator)) {
		p.t.Right(1)
		return
	}
	p.t.Check(harness.Check{
		Cause: cause, Where: p.history(step), Rule: rule,
		Got:    harness.Finding{Seen: fmt.Sprintf("%.200q", cString(seen)), Acceptable: fmt.Sprintf("%q", want)},
		Export: &harness.Export{Judge: sameWordsJudge, Data: [][]byte{seen, cl.Text(want).Bytes}},
	})
}

// sameWords tells whether each list has all the words of the other.
func sameWords(a, b []string) bool {
	distinct := func(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
	return slices.Equal(distinct(a), distinct(b))
}

func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
