package sequences

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/reference/lifecycle"
	"clconform/reference/memory"
	"clconform/suites/internal/hostcheck"
)

// This file makes a sequence's calls on programs, kernels and the context. The model in reference/lifecycle gives the
// error code that each call must return. A lifecycle.ID is the ID of the step that created the object.

var (
	//go:embed program_kernels.cl
	kernelsSource string
	//go:embed program_function.cl
	functionSource string

	programSources = map[lifecycle.Source]string{
		lifecycle.Kernels:  kernelsSource,
		lifecycle.Function: functionSource,
		lifecycle.Whole:    functionSource + kernelsSource,
	}
)

var (
	buildRule     = harness.API("Building Program Executables")
	newKernelRule = harness.API("Creating Kernel Objects")
)

var errorCodes = map[lifecycle.Code]cl.Code{
	lifecycle.InvalidOperation:         cl.InvalidOperation,
	lifecycle.InvalidProgramExecutable: cl.InvalidProgramExecutable,
	lifecycle.InvalidKernelName:        cl.InvalidKernelName,
}

// references holds a function for each reference that the host has to one object, which releases that reference.
type references []func() error

func (r *references) retain(c *cl.Context, kind string, handle cl.Handle) {
	harness.Do(c.Do(&cl.Call{Func: cl.Func("clRetain" + kind), Args: []cl.Arg{cl.Object(handle)}}))
	*r = append(*r, c.Adopt(cl.Func("clRelease"+kind), handle).Release)
}

func (r *references) release() {
	newest := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	harness.Do(newest())
}

type programObject struct {
	*cl.Program
	references
	module   []byte // if it is from IL
	options  string // of its latest build, compilation or link
	launched bool   // one of its kernels has been enqueued
}

type kernelObject struct {
	*cl.Kernel
	references
	program *programObject
	places  map[int]memory.Place // what its memory arguments are set to, by their indices
}

// usesOwnContext tells whether the sequence retains or releases its context, or gives it a default queue on the
// device. Other cases cannot share that context.
func usesOwnContext(s memory.Sequence) bool {
	return slices.ContainsFunc(s.Steps, func(step memory.Step) bool {
		return step.Call.Op == lifecycle.RetainContext || step.Call.Op == lifecycle.ReleaseContext || step.Default
	})
}

func (p *executor) openOwnContext() {
	p.context = harness.Must(p.t.CL().NewContext(p.t.Device()))[0]
	p.contextReferences, p.ownsContext = references{p.context.Release}, true
	if p.t.Device().Version >= 300 {
		p.contextDestructor = harness.Must(p.context.SetDestructorCallback())
	}
}

// checkContextLives runs at the end of a sequence, when its queues still exist.
func (p *executor) checkContextLives() {
	if p.contextDestructor != nil {
		hostcheck.NotCalled(p.t, "a context is destroyed while it still has objects", p.contextDestructor)
	}
}

func (p *executor) callProgram(step memory.Step, want lifecycle.Result) {
	id, call := lifecycle.ID(step.ID), step.Call
	program, kernel := p.programObjects[call.Of], p.kernelObjects[call.Of]
	switch call.Op {
	case lifecycle.FromSource, lifecycle.FromIL, lifecycle.FromBinary, lifecycle.Link, lifecycle.LinkLibrary:
		p.programObjects[id] = p.newProgram(id, call)
	case lifecycle.Build, lifecycle.Compile:
		p.build(step, program, want)
	case lifecycle.Specialise:
		harness.Do(program.Specialise(variantSpecID, cl.Bytes([]uint32{uint32(call.Variant)})))
	case lifecycle.CreateKernel, lifecycle.CreateKernels:
		p.createKernel(step, program, want)
	case lifecycle.Clone:
		p.kernelObjects[id] = p.clone(kernel)
	case lifecycle.SetArgument:
		harness.Do(kernel.SetArg(keyArgument, cl.Value(uint32(id))))
	case lifecycle.QueryProgram:
		p.queryProgram(step, program, want)
	case lifecycle.QueryKernel:
		p.queryKernel(step, kernel, want.Kernel)
	case lifecycle.UnloadCompiler:
		harness.Do(p.call("clUnloadPlatformCompiler", cl.Object(p.t.Device().PlatformHandle)))
	case lifecycle.RetainProgram:
		program.retain(p.context, "Program", program.Handle)
	case lifecycle.RetainKernel:
		kernel.retain(p.context, "Kernel", kernel.Handle)
	case lifecycle.RetainContext:
		p.contextReferences.retain(p.context, "Context", p.context.Handle)
	case lifecycle.ReleaseProgram:
		program.release()
	case lifecycle.ReleaseKernel:
		kernel.release()
	case lifecycle.ReleaseContext:
		for i := range p.Objects { // they cannot be created afterwards
			p.make(memory.ObjectID(i + 1))
		}
		p.contextReferences.release()
	}
}

func (p *executor) newProgram(id lifecycle.ID, call lifecycle.Call) *programObject {
	made := new(programObject)
	switch call.Op {
	case lifecycle.FromSource:
		made.Program = harness.Must(p.context.Source(programSources[call.Source]))
	case lifecycle.FromIL:
		// Other programs have another module. So a driver that caches a wrongly specialised build cannot fail them.
		isSpecialised := slices.ContainsFunc(p.Steps, func(step memory.Step) bool {
			return step.Call.Op == lifecycle.Specialise && step.Call.Of == id
		})
		made.module = harness.Must(moduleSource(spirv.TargetOf(p.t.Device()), isSpecialised).Assemble())
		made.Program = harness.Must(p.context.IL(made.module))
	case lifecycle.FromBinary:
		made.Program = harness.Must(p.context.Binary(harness.Must(p.programObjects[call.Of].Binary()), nil))
	default:
		var inputs []*cl.Program
		for _, input := range call.Inputs {
			inputs = append(inputs, p.programObjects[input].Program)
		}
		if call.Op == lifecycle.LinkLibrary {
			made.options = "-create-library"
		}
		made.Program = harness.Must(p.context.Link(made.options, inputs...))
	}
	made.references = references{made.Release}
	return made
}

// buildCall gives the call of a Build or Compile step, and notes its options. notify may be nil.
func (p *executor) buildCall(
	call lifecycle.Call, program *programObject, origin lifecycle.Op, notify *cl.Callback,
) cl.Call {
	options := null // for a binary, this stands for the options that it was made with
	if origin != lifecycle.FromBinary {
		macros := ""
		if origin == lifecycle.FromSource {
			macros = fmt.Sprint("-D VARIANT=", call.Variant) + harness.DefineIf(call.Broken, "BROKEN")
		}
		program.options = p.t.BuildOptions(macros)
		options = cl.Pointer(cl.Text(program.options))
	}
	f, args := cl.Func("clBuildProgram"), []cl.Arg{cl.Object(program.Handle), cl.Int(0), null, options}
	if call.Op == lifecycle.Compile {
		f, args = "clCompileProgram", append(args, cl.Int(0), null, null) // it has no headers
	}
	if notify == nil {
		return cl.Call{Func: f, Args: append(args, null, null)}
	}
	return cl.Call{Func: f, Args: append(args, notify.Function, notify.UserData)}
}

// kernelDeletionTime is how long a driver may take to delete a released kernel after its last launch has ended. No rule
// gives a time.
const kernelDeletionTime = time.Second

func (p *executor) build(step memory.Step, program *programObject, want lifecycle.Result) {
	var notify *cl.Callback
	if step.Call.Notify {
		notify = p.context.NewCallback(cl.DestructorCallback, program.Handle)
	}
	call := p.buildCall(step.Call, program, want.Program.Origin, notify)
	err := p.call(call.Func, call.Args...)
	mayHaveKernels := func() bool {
		return program.launched && want.Code != lifecycle.InvalidOperation && hasCode(err, cl.InvalidOperation)
	}
	for wait := time.Millisecond; mayHaveKernels() && wait < kernelDeletionTime; wait *= 4 {
		p.context.Pause(3 * wait) // these add up to the whole time
		err = p.call(call.Func, call.Args...)
	}
	failures := []cl.Code{cl.BuildProgramFailure}
	if step.Call.Op == lifecycle.Compile {
		failures[0] = cl.CompileProgramFailure
	}
	if notify != nil { // the call may return before the build fails
		failures = append(failures, cl.Success)
	}
	switch {
	case mayHaveKernels(): // a driver may hold references of its own, so this is only a warning
		const cause = "a program cannot be built again after its kernels are released"
		p.t.Advise(func() { p.checkCode(step, cause, buildRule, err, cl.Success) })
	case want.Code == lifecycle.InvalidOperation:
		p.checkCode(step, "a program that has kernels is built again", buildRule, err, cl.InvalidOperation)
	case want.Code == lifecycle.BuildFailure:
		p.checkCode(step, "a build that must fail does not give the specified error", buildRule, err, failures...)
	default:
		harness.Do(withBuildLog(program.Program, err))
	}
	if notify != nil && !p.wrong {
		_, called := hostcheck.Called(p.t, notify)
		p.wrong = !called
	}
}

func hasCode(err error, code cl.Code) bool {
	refused, ok := errors.AsType[*cl.Error](err)
	return ok && refused.Code == code
}

func withBuildLog(program *cl.Program, err error) error {
	if refused, ok := errors.AsType[*cl.Error](err); ok {
		log, _ := program.BuildInfo(cl.ProgramBuildLog) // the error is of use without a log too
		refused.Log = strings.TrimSpace(cString(log))
	}
	return err
}

// checkCode compares the error of the call just made with the acceptable codes. A wrong one ends the sequence, unless
// the call is a query.
func (p *executor) checkCode(step memory.Step, cause string, rule harness.Rule, err error, want ...cl.Code) {
	refused, ok := errors.AsType[*cl.Error](err)
	if !ok {
		harness.Do(err)
	}
	got := harness.Status{Err: refused, Want: want}
	right := p.t.Check(harness.Check{Cause: cause, Where: p.history(step), Rule: rule, Got: got})
	if !right && step.Call.Query == "" {
		p.wrong = true
	}
}

func (p *executor) createKernel(step memory.Step, program *programObject, want lifecycle.Result) {
	var kernel *cl.Kernel
	var err error
	if step.Call.Op == lifecycle.CreateKernel {
		kernel, err = program.Kernel(step.Call.Name)
	} else {
		kernel, err = p.createAllKernels(step, program, want.Program.Kernels())
	}
	if want.Code != lifecycle.Success {
		const cause = "creating a kernel that does not exist does not give the specified error"
		p.checkCode(step, cause, newKernelRule, err, errorCodes[want.Code])
		return
	}
	harness.Do(err)
	if !p.wrong {
		p.kernelObjects[lifecycle.ID(step.ID)] = newKernelObject(kernel, program)
	}
}

func newKernelObject(kernel *cl.Kernel, program *programObject) *kernelObject {
	return &kernelObject{kernel, references{kernel.Release}, program, map[int]memory.Place{}}
}

// createAllKernels calls clCreateKernelsInProgram. It returns the kernel that the step names, and releases the others.
func (p *executor) createAllKernels(step memory.Step, program *programObject, names []string) (*cl.Kernel, error) {
	handles, count := make([]uint64, len(lifecycle.KernelNames)), make([]uint32, 1)
	err := p.call("clCreateKernelsInProgram",
		cl.Object(program.Handle), cl.Int(len(handles)), cl.Data(handles), cl.Data(count))
	if err != nil || p.Result(step.ID).Call.Code != lifecycle.Success {
		return nil, err
	}
	var kernels []*cl.Kernel
	for _, handle := range handles[:min(int(count[0]), len(handles))] {
		kernels = append(kernels, p.context.Adopt("clReleaseKernel", cl.Handle(handle)).Kernel())
	}
	const cause = "clCreateKernelsInProgram creates the wrong kernels"
	if !p.checkNumber(step, cause, newKernelRule, cl.Bytes(count), len(names)) {
		p.wrong = true
		return nil, nil
	}
	var named *cl.Kernel
	remaining := slices.Clone(names)
	for _, kernel := range kernels {
		seen := harness.Must(p.ask(kernelQueries[lifecycle.FunctionName], kernel.Handle))
		if failure, right := hostcheck.TextAmong(cause, seen, remaining); !right {
			failure.Where, failure.Rule = p.history(step), newKernelRule
			p.check(failure)
		}
		name := cString(seen)
		remaining = slices.DeleteFunc(remaining, func(other string) bool { return other == name })
		if name == step.Call.Name && named == nil {
			named = kernel
		} else {
			harness.Do(kernel.Release())
		}
	}
	return named, nil
}

func (p *executor) clone(source *kernelObject) *kernelObject {
	call := &cl.Call{Func: "clCloneKernel", Args: []cl.Arg{cl.Object(source.Handle), errcodeRet}}
	harness.Do(p.context.Do(call))
	clone := newKernelObject(p.context.Adopt("clReleaseKernel", call.Result).Kernel(), source.program)
	maps.Copy(clone.places, source.places)
	// A clone is said to have the arguments from clSetKernelArg and clSetKernelArgSVMPointer, and no others.
	maps.DeleteFunc(clone.places, func(_ int, place memory.Place) bool {
		return p.Object(place.Object).Kind.IsUSM() || p.Object(place.Object).Addressed
	})
	return clone
}

// launchKernelObject sets only the arguments that have changed, so a kernel must remember the others.
func (p *executor) launchKernelObject(step memory.Step) error {
	kernel := p.kernelObjects[lifecycle.ID(step.Using)]
	for _, argument := range bufferArguments(step) {
		if kernel.places[argument.index] != argument.place {
			p.setPlace(kernel.Kernel, argument)
			kernel.places[argument.index] = argument.place
		}
	}
	kernel.program.launched = true
	return kernel.Launch(rangeOf(step))
}
