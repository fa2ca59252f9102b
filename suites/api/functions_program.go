package hostapi

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

var programFunctions = slices.Concat(
	section(harness.API("Creating Program Objects"),
		function{
			name: "clCreateProgramWithSource", needs: needs(hasCompiler),
			valid: fixed(args{"count": cl.Int(1), "strings": texts(emptyKernel)}),
			errors: append(nulls("strings"),
				bad("no_strings", withInt("count", 0), cl.InvalidValue),
				bad("null_second_string", fixed(args{
					"count":   cl.Int(2),
					"strings": cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(emptyKernel)}, cl.Link{})),
				}), cl.InvalidValue),
			),
		},
		function{
			name: "clCreateProgramWithBinary",
			valid: func(s fixture) args {
				binary := harness.Must(harness.Must(s.t.Program(emptyKernel, "")).Binary())
				return s.deviceList().and(args{"lengths": sizes(len(binary)), "binaries": pointers(binary)})
			},
			errors: slices.Concat(nulls("lengths", "binaries"), badDeviceLists, []badCall{
				bad("null_binary", with("binaries", handles(0)), cl.InvalidValue),
			}),
		},
		function{
			name: "clCreateProgramWithBuiltInKernels", needs: needs(hasBuiltInKernels),
			valid: func(s fixture) args { return s.deviceList().and(args{"kernel_names": text(s.builtInKernel())}) },
			errors: slices.Concat(nulls("kernel_names"), badDeviceLists, []badCall{
				bad("unknown_kernel", func(s fixture) args {
					return args{"kernel_names": text(s.builtInKernel() + ";no_such_kernel")}
				}, cl.InvalidValue),
				lacking(hasBuiltInKernels, func(s fixture) args {
					return s.deviceList().and(args{"kernel_names": text("no_such_kernel")})
				}, cl.InvalidValue),
			}),
		},
	),
	section(harness.API("Retaining and Releasing Program Objects"), append(
		counting("clRetainProgram", "clReleaseProgram", fixture.newProgram),
		function{
			name: "clSetProgramReleaseCallback", needs: needs(hasProgramDestructors), valid: releaseCallback,
			errors: append(nulls("pfn_notify"), lacking(hasProgramDestructors, releaseCallback, cl.InvalidOperation)),
		},
	)...),
	section(harness.API("Building Program Executables"), function{
		name: "clBuildProgram", needs: needs(hasCompiler), valid: toBuild,
		errors: slices.Concat(badBuilds, []badCall{
			bad("unknown_option", with("options", text(unknownOption)), cl.InvalidBuildOptions),
			bad("syntax_error", on("program", fixture.badProgram), cl.BuildProgramFailure),
			withoutCompiler,
			bad("linked_program", func(s fixture) args {
				return args{"program": cl.Object(harness.Must(s.Link("", s.compiled(emptyKernel))).Handle)}
			}, cl.InvalidOperation),
			bad("built_in_program", on("program", fixture.builtInProgram),
				cl.InvalidOperation).needing(hasBuiltInKernels),
		}),
	}),
	section(harness.API("Separate Compilation and Linking of Programs"),
		function{name: "clCompileProgram", needs: needs(hasCompiler), valid: toBuild,
			errors: slices.Concat(badBuilds, badCompilations)},
		function{
			name:   "clLinkProgram",
			valid:  func(s fixture) args { return s.deviceList().and(linking(s.compiled(emptyKernel))) },
			errors: slices.Concat(nulls("input_programs"), badDeviceLists, badLinks),
		},
	),
	section(harness.API("Unloading the OpenCL Compiler"),
		function{name: "clUnloadPlatformCompiler", undo: buildAgain},
		function{name: "clUnloadCompiler", undo: buildAgain},
	),
	section(harness.API("Program Object Queries"),
		function{
			name: "clGetProgramInfo", valid: asking(cl.ProgramContext, on("program", fixture.newProgram)),
			errors: []badCall{bad("kernels_before_the_build", withInt("param_name", cl.ProgramNumKernels),
				cl.InvalidProgramExecutable)},
		},
		function{
			name: "clGetProgramBuildInfo", valid: asking(cl.ProgramBuildStatus, on("program", fixture.newProgram)),
			errors: []badCall{deviceOfAnotherContext},
		},
	),
)

// texts is an array of C strings.
func texts(list ...string) cl.Arg {
	links := make([]cl.Link, len(list))
	for i, s := range list {
		links[i].Block = cl.Text(s)
	}
	return cl.Pointer(cl.Pointers(links...))
}

// newProgram is a program with source, which is not built.
func (s fixture) newProgram() cl.Arg { return cl.Object(s.source(emptyKernel).Handle) }

func (s fixture) badProgram() cl.Arg { return cl.Object(s.source(syntaxError).Handle) }

var withoutCompiler = lacking(hasCompiler, func(s fixture) args {
	return args{"program": cl.Object(harness.Must(s.Source(emptyKernel)).Handle)}
}, cl.CompilerNotAvailable)

func (s fixture) deviceList() args {
	return args{"num_devices": cl.Int(1), "device_list": handles(s.Device.Handle)}
}

// builtInKernel is the name of the device's first built-in kernel.
func (s fixture) builtInKernel() string {
	name, _, _ := strings.Cut(s.Device.Text(cl.DeviceBuiltInKernels), ";")
	return name
}

func (s fixture) builtInProgram() cl.Arg {
	return s.create("clCreateProgramWithBuiltInKernels",
		s.deviceList().and(args{"kernel_names": text(s.builtInKernel())}))
}

func releaseCallback(s fixture) args {
	program := s.newProgram()
	return notifying(s.NewCallback(cl.DestructorCallback, handleOf(program))).and(args{"program": program})
}

func toBuild(s fixture) args { return s.deviceList().and(args{"program": s.newProgram()}) }

// buildAgain checks that a driver loads its compiler again when it needs it.
func buildAgain(s fixture, _ result) {
	if hasCompiler.Met(s.Device) {
		s.built(emptyKernel, "")
	}
}

func linking(inputs ...*cl.Program) args {
	list := make([]cl.Handle, len(inputs))
	for i, p := range inputs {
		list[i] = p.Handle
	}
	return args{"num_input_programs": cl.Int(len(list)), "input_programs": handles(list...)}
}

const unknownOption = "-cl-no-such-option"

var badDeviceLists = append(nulls("device_list"),
	bad("no_devices", withInt("num_devices", 0), cl.InvalidValue),
	bad("null_device", with("device_list", handles(0)), cl.InvalidDevice),
	bad("device_of_another_context", func(s fixture) args {
		return args{"device_list": handles(s.foreignDevice())}
	}, cl.InvalidDevice),
)

// badBuilds lists the invalid calls that clBuildProgram and clCompileProgram share.
var badBuilds = slices.Concat(badDeviceLists, []badCall{
	userDataAlone,
	bad("with_a_kernel", func(s fixture) args {
		program := s.built(emptyKernel, "")
		harness.Must(program.Kernel("k"))
		return args{"program": cl.Object(program.Handle)}
	}, cl.InvalidOperation),
})

func embedding(program cl.Arg) args {
	return args{
		"num_input_headers": cl.Int(1), "input_headers": handles(handleOf(program)),
		"header_include_names": texts("h.h"),
	}
}

func withHeader(changes args) func(fixture) args {
	return func(s fixture) args { return embedding(s.newProgram()).and(changes) }
}

var badCompilations = []badCall{
	bad("unknown_option", with("options", text(unknownOption)), cl.InvalidCompilerOptions),
	bad("syntax_error", on("program", fixture.badProgram), cl.CompileProgramFailure),
	withoutCompiler,
	bad("headers_without_count", withHeader(args{"num_input_headers": cl.Int(0)}), cl.InvalidValue),
	bad("headers_without_programs", withHeader(args{"input_headers": null}), cl.InvalidValue),
	bad("headers_without_names", withHeader(args{"header_include_names": null}), cl.InvalidValue),
	bad("header_of_another_context", func(s fixture) args {
		return embedding(s.otherContext().newProgram())
	}, cl.InvalidContext).newIn31(),
	bad("program_from_a_binary", func(s fixture) args {
		return args{"program": cl.Object(s.reloaded(s.built(emptyKernel, "")).Handle)}
	}, cl.InvalidOperation),
}

var badLinks = []badCall{
	userDataAlone,
	bad("missing_function", func(s fixture) args {
		return linking(s.compiled("int f(void); kernel void k(global int *p) { *p = f(); }"))
	}, cl.LinkProgramFailure),
	bad("no_programs", withInt("num_input_programs", 0), cl.InvalidValue),
	bad("null_program", with("input_programs", handles(0)), cl.InvalidProgram),
	bad("unknown_option", with("options", text(unknownOption)), cl.InvalidLinkerOptions),
	bad("link_options_without_library", with("options", text("-enable-link-options")), cl.InvalidLinkerOptions),
	bad("one_program_not_compiled", func(s fixture) args {
		return linking(s.compiled(emptyKernel), s.source("int f(void) { return 1; }"))
	}, cl.InvalidOperation),
	bad("program_of_another_context", func(s fixture) args {
		return linking(s.otherContext().compiled(emptyKernel))
	}, cl.InvalidContext).newIn31(),
}
