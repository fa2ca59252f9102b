package hostapi

import (
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/suites/internal/hostcheck"
)

// This file checks the calls on programs that the tables of functions and queries cannot express.

// notified checks a build that tells of its end through a callback. start returns the program.
func notified(name string, want int, start func(s fixture, notify func(cl.Handle) args) (program cl.Arg)) scenario {
	return scenario{name, needs(hasCompiler), func(s fixture) {
		var callback *cl.Callback
		program := start(s, func(program cl.Handle) args {
			callback = s.NewCallback(cl.DestructorCallback, program)
			return notifying(callback)
		})
		if s.t.Failed() {
			return
		}
		calls := callback.Await(time.Minute).Calls // a build may take longer than any other callback
		if !hostcheck.Is(s.t, "the callback of a build is not called once", calls, 1) {
			return
		}
		status := make([]byte, 4)
		s.call("clGetProgramBuildInfo", into(cl.ProgramBuildStatus, status).and(args{"program": program}))
		hostcheck.Is(s.t, "wrong CL_PROGRAM_BUILD_STATUS after the callback", status, want)
	}}
}

// building starts a build or a compilation. With a callback, a failure may show in the call's status or only later.
func building(f cl.Func, source string, allowed ...cl.Code) func(fixture, func(cl.Handle) args) cl.Arg {
	return func(s fixture, notify func(cl.Handle) args) cl.Arg {
		program := cl.Object(s.source(source).Handle)
		_, err := s.try(f, notify(handleOf(program)).and(args{"program": program}))
		s.t.Code("wrong status of a build with a callback", "", err, append(allowed, cl.Success)...)
		return program
	}
}

const syntaxError = "kernel void k(void) { mistake }"

var buildCallbacks = scenarios("program/callback", harness.API("Building Program Executables"),
	notified("build", constants.BuildSuccess, building("clBuildProgram", emptyKernel)),
	notified("failed_build", constants.BuildError, building("clBuildProgram", syntaxError, cl.BuildProgramFailure)),
	notified("compile", constants.BuildSuccess, building("clCompileProgram", emptyKernel)),
	notified("failed_compile", constants.BuildError,
		building("clCompileProgram", syntaxError, cl.CompileProgramFailure)),
	notified("link", constants.BuildSuccess, func(s fixture, notify func(cl.Handle) args) cl.Arg {
		return s.create("clLinkProgram", linking(s.compiled(emptyKernel)).and(notify(0)))
	}),
)

var programLists = scenarios("program/list", harness.API("Program Object Queries"),
	scenario{"binaries", needs(hasCompiler), func(s fixture) {
		program := s.built(emptyKernel, "")
		query := args{"program": cl.Object(program.Handle), "param_name": cl.Int(cl.ProgramBinaries)}
		size := make([]byte, 8)
		s.call("clGetProgramInfo", query.and(args{"param_value_size_ret": cl.Data(size)}))
		checkRange(s.t, "CL_PROGRAM_BINARIES has the wrong size", size, 8, 8)
		whole := harness.Must(program.Binary())
		_, err := s.try("clGetProgramInfo",
			query.and(args{"param_value_size": cl.Int(7), "param_value": pointers(whole)}))
		s.t.Code("a query does not refuse memory that is too short", "CL_PROGRAM_BINARIES", err, cl.InvalidValue)
	}},
	scenario{"kernels", nil, func(s fixture) {
		program := args{"program": cl.Object(harness.Must(s.t.Program(twoKernels, "")).Handle)}
		list, count := make([]uint64, 3), make([]byte, 4)
		s.call("clCreateKernelsInProgram", program.and(args{
			"num_kernels": cl.Int(len(list)), "kernels": cl.Data(list), "num_kernels_ret": cl.Data(count),
		}))
		if !checkRange(s.t, "wrong number of kernels in a program", count, 2, 2) {
			return
		}
		var names []string
		for _, handle := range list[:2] {
			kernel, name := s.Adopt("clReleaseKernel", cl.Handle(handle)), make([]byte, 16)
			s.call("clGetKernelInfo", into(cl.KernelFunctionName, name).and(args{"kernel": cl.Object(kernel.Handle)}))
			remaining := slices.DeleteFunc([]string{"first", "second"}, func(n string) bool {
				return slices.Contains(names, n)
			})
			isTextAmong(remaining...).judge(s, "CL_KERNEL_FUNCTION_NAME", name)
			text, _, _ := strings.Cut(string(name), "\x00")
			names = append(names, text)
		}
	}},
)

// Each option is valid in every version since OpenCL 1.2. Other suites check what the options do.
var (
	compilerOptions = []string{
		"-D X", "-D Y=2", "-I .", "-cl-single-precision-constant", "-cl-denorms-are-zero", "-cl-opt-disable",
		"-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
		"-cl-fast-relaxed-math", "-w", "-Werror", "-cl-kernel-arg-info",
	}
	linkerOptions = []string{
		"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
		"-cl-fast-relaxed-math",
	}
)

func accepting(name string, features []harness.Need, options ...string) scenario {
	return scenario{name, features, func(s fixture) {
		s.t.Code("valid options are refused", "", s.source(emptyKernel).Build(strings.Join(options, " ")), cl.Success)
	}}
}

func linkingWith(name string, choices ...string) scenario {
	return scenario{name, nil, func(s fixture) {
		object := s.compiled(emptyKernel)
		for _, options := range choices {
			s.t.Sub(options, func() {
				_, err := s.Link(options, object)
				if err != nil && options == "-cl-no-signed-zeros" && s.Device.Version < 310 {
					_, err = s.Link("-cl-no-signed-zeroes", object) // the spelling until revision 3.0.6
				}
				s.t.Code("valid options are refused", "", err, cl.Success)
			})
		}
	}}
}

var buildOptions = scenarios("program/options", harness.API("Compiler Options"),
	accepting("compiler", nil, compilerOptions...),
	accepting("since_2.0", needs(harness.OpenCL(200)), "-cl-uniform-work-group-size", "-g"),
	accepting("since_2.1", needs(harness.OpenCL(210)), "-cl-no-subgroup-ifp"),
	accepting("extra_spaces", nil, " ", "-w", "", "-D  X=1", " "),
	accepting("long_line", nil, "-D X="+strings.Repeat("1", 8000), "-w"),
	linkingWith("linker", linkerOptions...),
	linkingWith("library", "-create-library -enable-link-options"),
	scenario{"warning_as_error", nil, func(s fixture) {
		// No rule says what a compiler warns about.
		s.t.Advise(func() {
			s.t.Code("-Werror does not turn a warning into an error", "",
				s.source("#warning x\n"+emptyKernel).Build("-Werror"), cl.BuildProgramFailure)
		})
	}},
)
