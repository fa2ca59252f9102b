package hostapi

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

var kernelFunctions = slices.Concat(
	section(harness.API("Creating Kernel Objects"), append(
		counting("clRetainKernel", "clReleaseKernel", fixture.readyKernel),
		function{
			name: "clCreateKernel",
			valid: func(s fixture) args {
				return args{"program": cl.Object(s.program().Handle), "kernel_name": text("store")}
			},
			errors: append(nulls("kernel_name"), notBuilt,
				bad("unknown_name", with("kernel_name", text("no_such_kernel")), cl.InvalidKernelName),
				bad("start_of_a_name", with("kernel_name", text("stor")), cl.InvalidKernelName),
				bad("longer_name", with("kernel_name", text("stored")), cl.InvalidKernelName),
				bad("name_of_a_function", with("kernel_name", text("first_index")), cl.InvalidKernelName),
				bad("other_arguments_on_each_device", func(s fixture) args {
					own, peer := s.t.Pair()
					program := fixture{own, s.t}.source("kernel void store(TYPE x) {}")
					harness.Do(program.Build("-D TYPE=int"))
					given := fixture{peer, s.t}.deviceList().and(args{"program": cl.Object(program.Handle)})
					s.call("clBuildProgram", given.and(args{"options": text("-D TYPE=float4")}))
					return args{"program": cl.Object(program.Handle)}
				}, cl.InvalidKernelDefinition).needing(harness.Peer()),
				bad("only_compiled", func(s fixture) args {
					return args{"program": cl.Object(s.compiled(emptyKernel).Handle), "kernel_name": text("k")}
				}, cl.InvalidProgramExecutable),
			),
		},
		function{
			name: "clCreateKernelsInProgram",
			valid: func(s fixture) args {
				return args{"program": cl.Object(s.program().Handle), "num_kernels_ret": hostBytes(4)}
			},
			errors: []badCall{
				notBuilt,
				bad("short_list", fixed(args{"num_kernels": cl.Int(1), "kernels": hostBytes(8)}), cl.InvalidValue),
			},
		},
	)...),
	section(harness.API("Setting Kernel Arguments"),
		function{
			name:   "clSetKernelArg",
			valid:  func(s fixture) args { return argument(s.kernel("store"), 0, s.buffer()) },
			errors: badArguments,
		},
		function{
			name: "clSetKernelArgSVMPointer", needs: needs(hasSVM),
			valid: func(s fixture) args { return args{"kernel": s.readyKernel(), "arg_value": cl.Data(s.svm())} },
			errors: []badCall{
				bad("index_past_the_last", withInt("arg_index", 2), cl.InvalidArgIndex),
				bad("for_a_scalar", withInt("arg_index", 1), cl.InvalidArgValue).undetected(),
				lacking(hasSVM, on("kernel", fixture.readyKernel), cl.InvalidOperation),
			},
		},
		function{
			name: "clSetKernelExecInfo", needs: needs(hasSVM),
			valid: func(s fixture) args { return usingSVM(s.readyKernel(), s.svm()) },
			errors: append(nulls("param_value"),
				bad("part_of_a_pointer", withInt("param_value_size", 3), cl.InvalidValue),
				bad("short_boolean", fixed(systemSVM(constants.False).and(args{"param_value_size": cl.Int(1)})),
					cl.InvalidValue),
				bad("unclaimed_system_svm", fixed(systemSVM(constants.True)),
					cl.InvalidOperation).needing(without(hasSystemSVM)),
				lacking(hasSVM, func(s fixture) args {
					return usingSVM(s.readyKernel(), make([]byte, 8))
				}, cl.InvalidOperation),
			),
		},
	),
	section(harness.API("Copying Kernel Objects"),
		function{name: "clCloneKernel", valid: on("source_kernel", fixture.readyKernel)},
	),
	section(harness.API("Kernel Object Queries"),
		function{name: "clGetKernelInfo", valid: asking(cl.KernelNumArgs, on("kernel", fixture.readyKernel))},
		function{
			name: "clGetKernelWorkGroupInfo", optional: []string{"device"},
			valid:  asking(cl.KernelWorkGroupSize, on("kernel", fixture.readyKernel)),
			errors: []badCall{deviceOfAnotherContext},
		},
		function{
			name: "clGetKernelSubGroupInfo", needs: needs(hasSubGroups), optional: []string{"device"},
			valid:  subGroupCount,
			errors: append(badSubGroupQueries(), lacking(hasSubGroups, subGroupCount, cl.InvalidOperation)),
		},
		function{
			name: "clGetKernelArgInfo", needs: needs(hasCompiler),
			valid:  asking(cl.KernelArgName, on("kernel", fixture.kernelWithArgInfo)),
			errors: []badCall{bad("index_past_the_last", withInt("arg_indx", 1), cl.InvalidArgIndex)},
		},
		suggestedLocalSize("clGetKernelSuggestedLocalWorkSize"),
	),
	section(harness.API("Executing Kernels"),
		function{name: "clEnqueueNDRangeKernel", command: cl.CommandNDRangeKernel, valid: launch, errors: badLaunches},
		function{
			name: "clEnqueueTask", valid: on("kernel", fixture.readyKernel),
			// The text calls this function equivalent to clEnqueueNDRangeKernel, and so allows either type.
			command: cl.CommandTask, otherCommand: cl.CommandNDRangeKernel,
			errors: []badCall{
				queueOfAnotherContext,
				unsetArguments,
				notBuiltForTheDevice,
				bad("required_group", on("kernel", fixture.pairKernel), cl.InvalidWorkGroupSize),
			},
		},
		function{
			name: "clEnqueueNativeKernel", command: cl.CommandNativeKernel, needs: needs(hasNativeKernels),
			valid:  func(s fixture) args { return nativeLaunch(s.buffer(), s.buffer(), bufferSize) },
			errors: badNativeLaunches,
		},
	),
)

var notBuilt = bad("not_built", on("program", fixture.newProgram), cl.InvalidProgramExecutable)

// argument gives the arguments of clSetKernelArg for an object.
func argument(kernel *cl.Kernel, index int, object cl.Arg) args {
	return args{
		"kernel": cl.Object(kernel.Handle), "arg_index": cl.Int(index),
		"arg_size": cl.Int(8), "arg_value": handles(handleOf(object)),
	}
}

// badImageArgument sets an argument of the kernel copy_texel, which are an image to read, one to write, and a sampler.
func badImageArgument(name string, index int, object func(fixture) cl.Arg, changes args, want ...cl.Code) badCall {
	return bad(name, func(s fixture) args {
		return argument(s.kernel("copy_texel"), index, object(s)).and(changes)
	}, want...).needing(hasImages)
}

func imageWith(flags cl.MemFlags) func(fixture) cl.Arg {
	return func(s fixture) cl.Arg { return s.imageWith(flags) }
}

func localArgument(size int, value cl.Arg) func(fixture) args {
	return func(s fixture) args {
		return argument(s.kernel("reverse"), 1, null).and(args{"arg_size": cl.Int(size), "arg_value": value})
	}
}

// before31 goes by the platform, whose version may be newer than its device's.
var before31 = harness.Need{Feature: "a platform before OpenCL 3.1", Met: func(d *cl.Device) bool {
	version, _ := d.PlatformInfo(cl.PlatformVersion) // the case api/query/platform/version reports a failure
	return string(version) < "OpenCL 3.1"
}}

// Until OpenCL 3.1 the text had CL_INVALID_ARG_VALUE for any value that is not valid, besides the more exact codes.
var badArguments = []badCall{
	bad("long_scalar", withInt("arg_index", 1), cl.InvalidArgSize),
	bad("long_buffer", withInt("arg_size", 16), cl.InvalidArgSize),
	bad("index_that_wraps", withInt("arg_index", math.MaxUint32), cl.InvalidArgIndex),
	bad("empty_local", localArgument(0, null), cl.InvalidArgSize).needing(before31),
	bad("local_with_a_value", localArgument(8, hostBytes(8)), cl.InvalidArgValue).needing(before31),
	bad("buffer_of_another_context", func(s fixture) args {
		return args{"arg_value": handles(handleOf(s.otherContext().buffer()))}
	}, cl.InvalidContext).newIn31(),
	bad("null_device_queue", func(s fixture) args {
		program := s.built("kernel void k(queue_t queue) {}", s.Device.Language())
		return argument(harness.Must(program.Kernel("k")), 0, null)
	}, cl.InvalidDeviceQueue, cl.InvalidArgValue).needing(hasDeviceQueues),
	badImageArgument("null_image", 0, fixture.image, args{"arg_value": handles(0)}, cl.InvalidMemObject,
		cl.InvalidArgValue),
	badImageArgument("no_image", 0, fixture.image, args{"arg_value": null}, cl.InvalidMemObject, cl.InvalidArgValue),
	badImageArgument("short_image", 0, fixture.image, args{"arg_size": cl.Int(2)}, cl.InvalidArgSize),
	badImageArgument("write_only_image_for_reading", 0, imageWith(cl.MemWriteOnly), nil, cl.InvalidArgValue,
		cl.InvalidMemObject),
	badImageArgument("read_only_image_for_writing", 1, imageWith(cl.MemReadOnly), nil, cl.InvalidArgValue,
		cl.InvalidMemObject),
	badImageArgument("null_sampler", 2, fixture.sampler, args{"arg_value": handles(0)}, cl.InvalidSampler,
		cl.InvalidArgValue),
	badImageArgument("no_sampler", 2, fixture.sampler, args{"arg_value": null}, cl.InvalidSampler, cl.InvalidArgValue),
	badImageArgument("short_sampler", 2, fixture.sampler, args{"arg_size": cl.Int(2)}, cl.InvalidArgSize),
	badImageArgument("buffer_for_an_image", 0, fixture.buffer, nil, cl.InvalidMemObject,
		cl.InvalidArgValue).undetected(),
}

func usingSVM(kernel cl.Arg, svm []byte) args {
	return args{
		"kernel": kernel, "param_name": cl.Int(cl.KernelExecInfoSVMPtrs),
		"param_value_size": cl.Int(8), "param_value": pointers(svm),
	}
}

func systemSVM(enabled uint32) args {
	return args{
		"param_name": cl.Int(cl.KernelExecInfoSVMFineGrainSystem), "param_value_size": cl.Int(4),
		"param_value": cl.Data([]uint32{enabled}),
	}
}

func subGroupCount(s fixture) args {
	return args{
		"kernel": s.readyKernel(), "param_name": cl.Int(cl.KernelSubGroupCountForNDRange),
		"input_value_size": cl.Int(8), "input_value": sizes(1), "param_value_size": cl.Int(8),
		"param_value": hostBytes(8),
	}
}

func badSubGroupQueries() []badCall {
	return append(nulls("input_value"),
		deviceOfAnotherContext,
		bad("no_input", withInt("input_value_size", 0), cl.InvalidValue),
		bad("part_of_a_size", withInt("input_value_size", 3), cl.InvalidValue),
	)
}

// kernelWithArgInfo has one argument. The program is made from source, whatever the build mode of the run.
func (s fixture) kernelWithArgInfo() cl.Arg {
	program := s.built("kernel void k(global int *only) {}", "-cl-kernel-arg-info")
	return cl.Object(harness.Must(program.Kernel("k")).Handle)
}

// pairKernel requires work-groups of two work-items.
func (s fixture) pairKernel() cl.Arg {
	kernel := s.kernel("in_pairs")
	s.t.RequireGroup(kernel, 2)
	return cl.Object(kernel.Handle)
}

func launch(s fixture) args {
	return args{"kernel": s.readyKernel(), "work_dim": cl.Int(1), "global_work_size": sizes(4)}
}

var unsetArguments = bad("unset_arguments", func(s fixture) args {
	return args{"kernel": cl.Object(s.kernel("store").Handle)}
}, cl.InvalidKernelArgs)

var notBuiltForTheDevice = bad("not_built_for_the_device", func(s fixture) args {
	own, peer := s.t.Pair()
	return args{
		"kernel": newKernel(fixture{own, s.t}.built(emptyKernel, ""), "k"), "command_queue": cl.Object(peer.Queue),
	}
}, cl.InvalidProgramExecutable).needing(harness.Peer())

// badRangesOfWork lists the invalid calls that a launch shares with the query for its local size.
var badRangesOfWork = []badCall{
	queueOfAnotherContext,
	unsetArguments,
	notBuiltForTheDevice,
	bad("no_dimensions", withInt("work_dim", 0), cl.InvalidWorkDimension),
	// This kernel touches no memory, so it does no harm if a driver runs it.
	bad("offset_that_wraps", func(s fixture) args {
		return args{"kernel": cl.Object(s.kernel("nothing").Handle), "global_work_offset": sizes(-2)}
	}, cl.InvalidGlobalOffset),
}

// suggestedLocalSize is the row of clGetKernelSuggestedLocalWorkSize, or of its KHR form.
func suggestedLocalSize(name cl.Func) function {
	return function{
		name:  name,
		valid: func(s fixture) args { return launch(s).and(args{"suggested_local_work_size": hostBytes(8)}) },
		errors: slices.Concat(nulls("suggested_local_work_size"), badRangesOfWork, []badCall{
			bad("null_global_work_size", with("global_work_size", null), cl.InvalidGlobalWorkSize),
			bad("no_work_items", with("global_work_size", sizes(0)), cl.InvalidGlobalWorkSize),
		}),
	}
}

var before21 = harness.Need{Feature: "a version before OpenCL 2.1", Met: func(d *cl.Device) bool {
	return d.Version < 210
}}

// withGroup launches one work-group of a kernel that touches no memory.
func withGroup(size func(fixture) []int) func(fixture) args {
	return func(s fixture) args {
		kernel := s.kernel("nothing")
		group := size(s)
		return args{
			"kernel": cl.Object(kernel.Handle), "work_dim": cl.Int(len(group)),
			"global_work_size": sizes(group...), "local_work_size": sizes(group...),
		}
	}
}

var badLaunches = slices.Concat(badRangesOfWork, []badCall{
	bad("null_global_work_size", with("global_work_size", null), cl.InvalidGlobalWorkSize).needing(before21),
	bad("no_work_items", with("global_work_size", sizes(0)), cl.InvalidGlobalWorkSize).needing(before21),
	bad("empty_group", with("local_work_size", sizes(0)), cl.InvalidWorkGroupSize).newIn31(),
	bad("uneven_groups", func(s fixture) args {
		// Without -cl-std the language is OpenCL C 1.2, in which all work-groups have one size.
		kernel := harness.Must(s.built(emptyKernel, "").Kernel("k"))
		s.t.RequireGroup(kernel, 2)
		return args{"kernel": cl.Object(kernel.Handle), "global_work_size": sizes(3), "local_work_size": sizes(2)}
	}, cl.InvalidWorkGroupSize),
	bad("not_the_required_group", func(s fixture) args {
		return args{"kernel": s.pairKernel(), "local_work_size": sizes(1)}
	}, cl.InvalidWorkGroupSize),
	bad("group_too_large", withGroup(func(s fixture) []int {
		// Each side is within its limit.
		limit, sides := s.Device.Int(cl.DeviceMaxWorkGroupSize), s.Device.Sizes(cl.DeviceMaxWorkItemSizes)
		group := []int{min(sides[0], limit), 1, 1}
		for i := 1; i < 3; i++ {
			group[i] = min(sides[i], limit/(group[0]*group[1])+1)
		}
		if group[0]*group[1]*group[2] <= limit {
			s.t.Skip("sides of a work-group whose product is above its largest size")
		}
		return group
	}), cl.InvalidWorkGroupSize),
	bad("group_too_deep", withGroup(func(s fixture) []int {
		return []int{1, 1, s.Device.Sizes(cl.DeviceMaxWorkItemSizes)[2] + 1}
	}), cl.InvalidWorkItemSize, cl.InvalidWorkGroupSize),
})

// nativeLaunch gives the arguments with which [cl.NativeKernel] adds 1 to count bytes of a buffer, into another.
func nativeLaunch(source, target cl.Arg, count int) args {
	list := sizes(0, 0, count)
	list.Block.Links = []cl.Link{{Offset: 0, Handle: handleOf(source)}, {Offset: 8, Handle: handleOf(target)}}
	return args{
		"user_func": {Kind: cl.CallbackArg, Value: cl.NativeKernel}, "args": list, "cb_args": cl.Int(24),
		"num_mem_objects": cl.Int(2), "mem_list": handles(handleOf(source), handleOf(target)),
		"args_mem_loc": pointers(list.Block.Bytes[:8], list.Block.Bytes[8:16]),
	}
}

// noNativeWork has a count of 0, so that it does no harm if a driver runs it.
var noNativeWork = args{
	"user_func": {Kind: cl.CallbackArg, Value: cl.NativeKernel}, "args": sizes(0, 0, 0), "cb_args": cl.Int(24),
	"num_mem_objects": cl.Int(0), "mem_list": null, "args_mem_loc": null,
}

var badNativeLaunches = append(nulls("user_func", "args", "mem_list", "args_mem_loc"),
	bad("args_without_size", fixed(noNativeWork.and(args{"cb_args": cl.Int(0)})), cl.InvalidValue),
	bad("buffers_without_count", func(s fixture) args {
		return nativeLaunch(s.buffer(), s.buffer(), 0).and(args{"num_mem_objects": cl.Int(0)})
	}, cl.InvalidValue),
	bad("image_for_a_buffer", func(s fixture) args { return nativeLaunch(s.buffer(), s.image(), 0) },
		cl.InvalidMemObject).undetected(),
	lacking(hasNativeKernels, fixed(noNativeWork), cl.InvalidOperation),
)
