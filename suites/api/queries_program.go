package hostapi

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the queries of programs, kernels and the arguments of kernels.

// programQueries lacks CL_PROGRAM_BINARIES, whose memory is an input too. api/program/list/binaries checks it.
var programQueries = queryTable{"clGetProgramInfo", harness.API("Program Object Queries"), slices.Concat(
	each(uintType, cl.ProgramReferenceCount, cl.ProgramNumDevices),
	each(ulongType, cl.ProgramContext, cl.ProgramNumKernels),
	each(wordsType, cl.ProgramDevices, cl.ProgramBinarySizes),
	each(textType, cl.ProgramKernelNames),
	// The "null string" for a program without source may be read as no bytes, or as a terminator.
	each(bytesType, cl.ProgramSource, cl.ProgramIL),
	booleans(cl.ProgramScopeGlobalCtorsPresent, cl.ProgramScopeGlobalDtorsPresent),
)}

var buildQueries = queryTable{"clGetProgramBuildInfo", harness.API("Program Object Queries"), slices.Concat(
	each(uintType, cl.ProgramBuildStatus, cl.ProgramBinaryType),
	each(textType, cl.ProgramBuildOptions, cl.ProgramBuildLog),
	each(ulongType, cl.ProgramBuildGlobalVariableTotalSize),
)}

// unbuilt gives the answers of a program on which no build, compilation or link has been tried.
func (s fixture) unbuilt(source answer) answers {
	noExecutable := refused(cl.InvalidProgramExecutable)
	return answers{
		cl.ProgramReferenceCount: references(1), cl.ProgramContext: isObject(s.Handle), cl.ProgramNumDevices: is(1),
		cl.ProgramDevices: isObject(s.Device.Handle), cl.ProgramSource: source, cl.ProgramIL: isEmpty,
		cl.ProgramBinarySizes: isList(0), cl.ProgramNumKernels: noExecutable, cl.ProgramKernelNames: noExecutable,
		// A driver without constructors may always answer CL_FALSE.
		cl.ProgramScopeGlobalCtorsPresent: unspecified, cl.ProgramScopeGlobalDtorsPresent: unspecified,
		cl.ProgramBuildStatus: is(constants.BuildNone), cl.ProgramBinaryType: is(constants.ProgramBinaryTypeNone),
		cl.ProgramBuildOptions: isText(""), cl.ProgramBuildLog: isText(""),
		cl.ProgramBuildGlobalVariableTotalSize: unspecified,
	}
}

func isSource(source string) answer { return isBytes(append([]byte(source), 0)) }

// succeeded gives the answers that change when a step makes a binary.
func succeeded(options string, binaryType int) answers {
	return answers{
		cl.ProgramBuildStatus: is(constants.BuildSuccess), cl.ProgramBinaryType: is(binaryType),
		cl.ProgramBuildOptions: isText(options), cl.ProgramBuildLog: {}, cl.ProgramBinarySizes: hasBinary,
	}
}

var hasBinary = checking(func(s fixture, cause string, seen []byte) {
	if checkLength(s.t, cause, seen, 8) {
		checkRange(s.t, cause, seen, 1, math.MaxInt)
	}
})

// executable gives the answers that change when a step makes an executable.
func executable(options string, kernels ...string) answers {
	return succeeded(options, constants.ProgramBinaryTypeExecutable).and(answers{
		cl.ProgramNumKernels: is(len(kernels)), cl.ProgramKernelNames: hasWords(";", kernels...),
		cl.ProgramScopeGlobalCtorsPresent: is(constants.False), cl.ProgramScopeGlobalDtorsPresent: is(constants.False),
		cl.ProgramBuildGlobalVariableTotalSize: zeroWithout(hasGlobalVariables, 0),
	})
}

const twoKernels = `int f(void) { return 1; }
kernel void first(global int *p) { *p = f(); }
kernel void second(void) {}
`

var programStates = []state{
	{name: "built", run: func(s fixture, ask asker) {
		program, want := s.source(twoKernels), s.unbuilt(isSource(twoKernels))
		object := cl.Object(program.Handle)
		ask("new", object, want)
		harness.Do(program.Build("-w -D X=1"))
		s.retain("clRetainProgram", object)
		ask("built", object, want.and(executable("-w -D X=1", "first", "second")).and(answers{
			cl.ProgramReferenceCount: references(2),
		}))
	}},
	{name: "from_several_strings", needs: needs(hasCompiler), run: func(s fixture, ask asker) {
		// A length of 0 stands for a string with a terminator.
		object := s.create("clCreateProgramWithSource", args{
			"count": cl.Int(4), "strings": texts("kernel void?", "", " k(void) ", "{}?"), "lengths": sizes(11, 0, 0, 2),
		})
		s.call("clBuildProgram", args{"program": object}) // for all devices, and with no options
		ask("", object, s.unbuilt(isSource(emptyKernel)).and(executable("", "k")))
	}},
	{name: "without_kernels", run: func(s fixture, ask asker) {
		const source = "int f(void) { return 1; }"
		ask("", cl.Object(s.built(source, "").Handle), s.unbuilt(isSource(source)).and(executable("")))
	}},
	{name: "failed", run: func(s fixture, ask asker) {
		program := s.source(syntaxError)
		s.t.Code("a program with a syntax error does not fail to build", "", program.Build("-w"),
			cl.BuildProgramFailure)
		ask("", cl.Object(program.Handle), s.unbuilt(isSource(syntaxError)).and(answers{
			cl.ProgramBuildStatus: is(constants.BuildError), cl.ProgramBuildOptions: isText("-w"),
			cl.ProgramBuildLog: {},
		}))
	}},
	{name: "compiled_and_linked", run: func(s fixture, ask asker) {
		program := s.source(twoKernels)
		harness.Do(program.Compile("-w"))
		ask("compiled", cl.Object(program.Handle),
			s.unbuilt(isSource(twoKernels)).and(succeeded("-w", constants.ProgramBinaryTypeCompiledObject)))
		library := harness.Must(s.Link("-create-library", program))
		ask("library", cl.Object(library.Handle),
			s.unbuilt(answer{}).and(succeeded("-create-library", constants.ProgramBinaryTypeLibrary)))
		ask("linked", cl.Object(harness.Must(s.Link("", library)).Handle),
			s.unbuilt(answer{}).and(executable("", "first", "second")))
	}},
	{name: "from_a_binary", run: func(s fixture, ask asker) {
		program := s.reloaded(s.built(twoKernels, ""))
		// The text does not say whether a loaded executable counts as built.
		want := s.unbuilt(answer{}).and(answers{
			cl.ProgramBinarySizes: hasBinary, cl.ProgramBinaryType: {}, cl.ProgramNumKernels: unspecified,
			cl.ProgramKernelNames: unspecified,
		})
		ask("new", cl.Object(program.Handle), want)
		harness.Do(program.Build(""))
		ask("built", cl.Object(program.Handle), want.and(executable("", "first", "second")))
	}},
	fromIL("from_il", "clCreateProgramWithIL"),
	fromIL("from_il_khr", "clCreateProgramWithILKHR"),
	{name: "built_in", needs: needs(hasBuiltInKernels), run: func(s fixture, ask asker) {
		// Such a program needs no build, and the text leaves its state open.
		ask("", s.builtInProgram(), s.unbuilt(answer{}).and(answers{
			cl.ProgramBinarySizes: {}, cl.ProgramNumKernels: unspecified, cl.ProgramKernelNames: unspecified,
			cl.ProgramBuildStatus: {}, cl.ProgramBinaryType: {}, cl.ProgramBuildOptions: {}, cl.ProgramBuildLog: {},
		}))
	}},
}

// fromIL is the state of a program that a function has made from SPIR-V.
func fromIL(name string, f cl.Func) state {
	return state{name: name, needs: needs(offered(f), hasSPIRV, hasCompiler), run: func(s fixture, ask asker) {
		module := s.module("constant")
		program := s.create(f, givingIL(module))
		want := s.unbuilt(answer{}).and(answers{cl.ProgramIL: isBytes(module)})
		ask("new", program, want)
		s.call("clBuildProgram", args{"program": program})
		ask("built", program, want.and(executable("", "k")))
	}}
}

var kernelQueries = queryTable{"clGetKernelInfo", harness.API("Kernel Object Queries"), slices.Concat(
	each(textType, cl.KernelFunctionName, cl.KernelAttributes),
	each(uintType, cl.KernelNumArgs, cl.KernelReferenceCount),
	each(ulongType, cl.KernelContext, cl.KernelProgram),
)}

var workGroupQueries = queryTable{"clGetKernelWorkGroupInfo", harness.API("Kernel Object Queries"), []query{
	q(cl.KernelWorkGroupSize, ulongType, depending(func(d *cl.Device) answer {
		return between(1, d.Int(cl.DeviceMaxWorkGroupSize))
	})),
	q(cl.KernelCompileWorkGroupSize, answerType{size: 3 * 8}),
	q(cl.KernelGlobalWorkSize, answerType{size: 3 * 8}),
	q(cl.KernelLocalMemSize, ulongType),
	q(cl.KernelPreferredWorkGroupSizeMultiple, ulongType),
	q(cl.KernelPrivateMemSize, ulongType),
}}

func (s fixture) kernelAnswers(program *cl.Program, name string, arguments int) answers {
	return answers{
		cl.KernelFunctionName: isText(name), cl.KernelNumArgs: is(arguments), cl.KernelAttributes: isText(""),
		cl.KernelReferenceCount: references(1), cl.KernelContext: isObject(s.Handle),
		cl.KernelProgram: isObject(program.Handle), cl.KernelCompileWorkGroupSize: isList(0, 0, 0),
		cl.KernelGlobalWorkSize: refused(cl.InvalidValue),
	}
}

//go:embed attributes.cl
var attributesSource string

func newKernel(program *cl.Program, name string) cl.Arg {
	return cl.Object(harness.Must(program.Kernel(name)).Handle)
}

// hasAttributes accepts these attributes among others, and ignores spaces inside them.
func hasAttributes(want ...string) answer {
	return checkingText(fmt.Sprintf("%q in any order", want), func(seen string) bool {
		seen = strings.ReplaceAll(seen, " ", "")
		return !slices.ContainsFunc(want, func(attribute string) bool { return !strings.Contains(seen, attribute) })
	})
}

var kernelStates = []state{
	{name: "from_source", run: func(s fixture, ask asker) {
		program := s.built(attributesSource, "")
		plain := newKernel(program, "plain")
		// A driver may list attributes that it has added, such as a sub-group size.
		want := s.kernelAnswers(program, "plain", 0).and(answers{cl.KernelAttributes: advised(isText(""))})
		ask("plain", plain, want)
		s.retain("clRetainKernel", plain)
		ask("retained", plain, want.and(answers{cl.KernelReferenceCount: references(2)}))
		ask("required", newKernel(program, "required"), s.kernelAnswers(program, "required", 0).and(answers{
			cl.KernelAttributes:           hasAttributes("reqd_work_group_size(1,1,1)"),
			cl.KernelCompileWorkGroupSize: isList(1, 1, 1),
		}))
		ask("hinted", newKernel(program, "hinted"), s.kernelAnswers(program, "hinted", 0).and(answers{
			cl.KernelAttributes: hasAttributes("work_group_size_hint(4,2,1)", "vec_type_hint(float4)"),
		}))

		kernel := harness.Must(program.Kernel("with_local"))
		want = s.kernelAnswers(program, "with_local", 2).and(answers{cl.KernelAttributes: {}})
		ask("local array", cl.Object(kernel.Handle), want.and(answers{cl.KernelLocalMemSize: atLeast(256)}))
		harness.Do(kernel.SetArg(1, cl.Local(512)))
		want = want.and(answers{cl.KernelLocalMemSize: atLeast(256 + 512)})
		ask("local argument", cl.Object(kernel.Handle), want)
		if s.Device.Version >= 210 {
			ask("clone", s.create("clCloneKernel", args{"source_kernel": cl.Object(kernel.Handle)}), want)
		}
	}},
	{name: "from_a_binary", run: func(s fixture, ask asker) {
		program := s.reloaded(s.built(attributesSource, ""))
		harness.Do(program.Build(""))
		// Drivers keep the attributes in their binaries, and OpenCL-CTS allows that.
		ask("", newKernel(program, "required"), s.kernelAnswers(program, "required", 0).and(answers{
			cl.KernelAttributes: {}, cl.KernelCompileWorkGroupSize: isList(1, 1, 1),
		}))
	}},
	{name: "built_in", needs: needs(hasBuiltInKernels), run: func(s fixture, ask asker) {
		program := s.builtInProgram()
		ask("", s.create("clCreateKernel", args{"program": program, "kernel_name": text(s.builtInKernel())}), answers{
			cl.KernelFunctionName: isText(s.builtInKernel()), cl.KernelProgram: isObject(handleOf(program)),
			cl.KernelAttributes: isText(""), cl.KernelReferenceCount: references(1),
		})
	}},
}

// subGroupQueries lacks CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, whose answer takes its size from the memory for it.
// The subgroup suite compares all these answers with what kernels see.
var subGroupQueries = queryTable{"clGetKernelSubGroupInfo", harness.API("Kernel Object Queries"), each(ulongType,
	cl.KernelMaxSubGroupSizeForNDRange, cl.KernelSubGroupCountForNDRange, cl.KernelMaxNumSubGroups,
	cl.KernelCompileNumSubGroups,
)}

var subGroupStates = []state{{name: "one_work_item", needs: needs(hasSubGroups), run: func(s fixture, ask asker) {
	want := answers{
		cl.KernelMaxSubGroupSizeForNDRange: atLeast(1), cl.KernelSubGroupCountForNDRange: is(1),
		cl.KernelMaxNumSubGroups: atLeast(1), cl.KernelCompileNumSubGroups: is(0),
	}
	kernel := s.readyKernel()
	ask("1D", kernel, want, args{"input_value_size": cl.Int(8), "input_value": sizes(1)})
	// The device may be NULL, because the kernel has only one.
	ask("3D", kernel, want, args{"input_value_size": cl.Int(24), "input_value": sizes(1, 1, 1), "device": null})
}}}

var argumentQueries = queryTable{"clGetKernelArgInfo", harness.API("Kernel Object Queries"), slices.Concat(
	each(uintType, cl.KernelArgAddressQualifier, cl.KernelArgAccessQualifier),
	each(textType, cl.KernelArgTypeName, cl.KernelArgName),
	each(ulongType, cl.KernelArgTypeQualifier),
)}

// A parameter is the declaration of a kernel's parameter without its name, and what the queries must say of it.
type parameter struct {
	declaration string
	typeName    string
	address     cl.AddressQualifier
	qualifiers  int
	access      cl.AccessQualifier // 0 stands for CL_KERNEL_ARG_ACCESS_NONE
}

const (
	global, local     = cl.KernelArgAddressGlobal, cl.KernelArgAddressLocal
	constant, private = cl.KernelArgAddressConstant, cl.KernelArgAddressPrivate

	isConst, isRestrict = constants.KernelArgTypeConst, constants.KernelArgTypeRestrict
	isVolatile          = constants.KernelArgTypeVolatile
)

// declaring checks the parameters of one kernel. Parameter i is called p and then i.
func declaring(name string, features []harness.Need, newestLanguage bool, parameters ...parameter) state {
	return state{name: name, needs: features, run: func(s fixture, ask asker) {
		var list []string
		for i, p := range parameters {
			list = append(list, fmt.Sprintf("%s p%d", p.declaration, i))
		}
		options := "-cl-kernel-arg-info"
		if newestLanguage {
			options += " " + s.Device.Language()
		}
		kernel := newKernel(s.built(parameterTypes+"kernel void k("+strings.Join(list, ",\n\t")+") {}\n", options), "k")
		for i, p := range parameters {
			ask(p.declaration+":", kernel, answers{
				cl.KernelArgName: isText(fmt.Sprint("p", i)), cl.KernelArgTypeName: isText(p.typeName),
				cl.KernelArgAddressQualifier: is(p.address), cl.KernelArgTypeQualifier: is(p.qualifiers),
				cl.KernelArgAccessQualifier: is(cmp.Or(p.access, cl.KernelArgAccessNone)),
			}, args{"arg_indx": cl.Int(i)})
		}
	}}
}

const parameterTypes = "typedef int number;\ntypedef struct { int a; float b; } pair;\n"

var argumentStates = []state{
	declaring("values", nil, false,
		parameter{"int", "int", private, 0, 0},
		parameter{"unsigned char", "uchar", private, 0, 0},
		parameter{"unsigned int", "uint", private, 0, 0},
		parameter{"const float", "float", private, 0, 0},
		parameter{"volatile short", "short", private, 0, 0},
		parameter{"float4", "float4", private, 0, 0},
		parameter{"uchar3", "uchar3", private, 0, 0},
		parameter{"number", "number", private, 0, 0},
		parameter{"pair", "pair", private, 0, 0},
	),
	declaring("pointers", nil, false,
		parameter{"global int *", "int*", global, 0, 0},
		parameter{"global void *", "void*", global, 0, 0},
		parameter{"global unsigned short *", "ushort*", global, 0, 0},
		parameter{"global const float8 *", "float8*", global, isConst, 0},
		parameter{"global int *const", "int*", global, 0, 0},
		parameter{"global volatile int *", "int*", global, isVolatile, 0},
		parameter{"global int *volatile", "int*", global, 0, 0},
		parameter{"global const volatile pair *restrict", "pair*", global, isConst | isVolatile | isRestrict, 0},
		parameter{"local number *restrict", "number*", local, isRestrict, 0},
		parameter{"constant char *", "char*", constant, isConst, 0},
	),
	declaring("images", needs(hasImages), false,
		parameter{"image2d_t", "image2d_t", global, 0, cl.KernelArgAccessReadOnly},
		parameter{"read_only image1d_array_t", "image1d_array_t", global, 0, cl.KernelArgAccessReadOnly},
		parameter{"write_only image2d_t", "image2d_t", global, 0, cl.KernelArgAccessWriteOnly},
		parameter{"sampler_t", "sampler_t", private, 0, 0},
	),
	declaring("read_write_images", needs(harness.ReadWriteImages()), true,
		parameter{"read_write image2d_t", "image2d_t", global, 0, cl.KernelArgAccessReadWrite},
	),
}
