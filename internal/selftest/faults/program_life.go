package faults

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// These injected faults are in the state of programs and kernels, and show only when calls come in a certain order.
// before changes a call's arguments, and after changes its results. x.Origin gives the call that created an object, and
// x.call makes an extra call to the real driver.

// ignoringRebuilds lets clBuildProgram succeed without a build if the program has been built before.
func ignoringRebuilds() injection {
	built := map[*cl.Call]bool{} // by the call that created the program, because handles are reused
	return func(x *Injector, call *cl.Call) {
		c, isBuild := prototype.As[prototype.BuildProgram](call)
		if isBuild && built[x.Origin(c.Program)] {
			return
		}
		x.Do(call)
		if isBuild && call.Code == cl.Success && x.Origin(c.Program) != nil {
			built[x.Origin(c.Program)] = true
		}
	}
}

// changingAnswer changes the answer to one query of the function f.
func changingAnswer(f cl.Func, name cl.Param, change func(answer []byte)) injection {
	return func(x *Injector, c *cl.Call) {
		x.Do(c)
		if c.Func == f && cl.Param(c.Arg("param_name").Value) == name && !isNull(c.Arg("param_value")) {
			change(view[byte](c.Arg("param_value")))
		}
	}
}

// failingAfterUnload refuses the first build after clUnloadPlatformCompiler.
func failingAfterUnload() injection {
	unloaded := false
	return func(x *Injector, c *cl.Call) {
		if unloaded && c.Func == "clBuildProgram" {
			c.Code, unloaded = cl.CompilerNotAvailable, false
			return
		}
		unloaded = unloaded || c.Func == "clUnloadPlatformCompiler"
		x.Do(c)
	}
}

var programLives = needing([]Fault{
	{Name: "commands/second-build-is-ignored", Inject: ignoringRebuilds()},
	{Name: "commands/unloaded-compiler-is-not-loaded-again", Inject: failingAfterUnload()},
	{
		Name:   "commands/program-with-kernels-is-built-again",
		Inject: changingCode("clBuildProgram", cl.InvalidOperation, cl.Success),
	},
	{
		Name:   "commands/unbuilt-program-lacks-the-kernel-name",
		Inject: changingCode("clCreateKernel", cl.InvalidProgramExecutable, cl.InvalidKernelName),
	},
	{
		Name:  "commands/clone-is-the-same-kernel",
		Needs: []harness.Need{harness.OpenCL(210)},
		Inject: func(x *Injector, call *cl.Call) {
			if c, ok := prototype.As[prototype.CloneKernel](call); ok {
				x.call("clRetainKernel", *c.SourceKernel)
				call.Result = cl.Handle(c.SourceKernel.Value)
				return
			}
			x.Do(call)
		},
	},
	{Name: "commands/retain-of-a-program-is-lost", Inject: dropping("clRetainProgram")},
	{
		Name: "commands/kernels-in-program-are-miscounted",
		Inject: after(func(_ *Injector, c prototype.CreateKernelsInProgram) {
			if count := view[uint32](c.NumKernelsRet); count != nil && c.Code == cl.Success {
				count[0]--
			}
		}),
	},
	{
		Name: "commands/failed-build-has-the-status-none",
		Inject: changingAnswer("clGetProgramBuildInfo", cl.ProgramBuildStatus, func(answer []byte) {
			if status := cl.View[int32](answer); status[0] != constants.BuildSuccess {
				status[0] = constants.BuildNone
			}
		}),
	},
	{
		Name: "commands/build-options-are-cut-short",
		Inject: changingAnswer("clGetProgramBuildInfo", cl.ProgramBuildOptions, func(answer []byte) {
			copy(answer, "-D\x00")
		}),
	},
	{
		Name:   "commands/kernel-name-has-a-wrong-letter",
		Inject: changingAnswer("clGetProgramInfo", cl.ProgramKernelNames, func(answer []byte) { answer[0]++ }),
	},
	{
		Name:   "commands/program-source-has-a-wrong-letter",
		Inject: changingAnswer("clGetProgramInfo", cl.ProgramSource, func(answer []byte) { answer[0]++ }),
	},
	{
		Name: "commands/kernel-names-its-context-as-its-program",
		Inject: before(func(_ *Injector, c prototype.GetKernelInfo) {
			if *c.ParamName == cl.Int(cl.KernelProgram) {
				*c.ParamName = cl.Int(cl.KernelContext)
			}
		}),
	},
	{
		Name: "commands/build-never-calls-back",
		Inject: before(func(_ *Injector, c prototype.BuildProgram) {
			if c.PfnNotify.Kind == cl.CallbackArg {
				*c.PfnNotify, *c.UserData = cl.Pointer(nil), cl.Pointer(nil)
			}
		}),
		BreaksBuild: true, // the case that has a callback builds a source that must fail
	},
}, harness.Compiler())
