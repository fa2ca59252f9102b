package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the functions of cl_arm_shared_virtual_memory, which are those of OpenCL 2.0 under other names.

const armSVMExtension = "cl_arm_shared_virtual_memory"

func hasArm(kind string, capability int) harness.Need {
	need := extensionBits(kind+" of "+armSVMExtension, armSVMExtension, cl.DeviceSVMCapabilitiesARM, capability)
	need.Covers = []string{armSVMExtension}
	return need
}

var (
	hasArmSVM       = hasArm("coarse-grained SVM", constants.DeviceSVMCoarseGrainBufferARM)
	hasArmSystemSVM = hasArm("system SVM", constants.DeviceSVMFineGrainSystemARM)
)

func armSystemSVM(enabled uint32) args {
	return parameterValue(constants.KernelExecInfoSVMFineGrainSystemARM, cl.Data([]uint32{enabled}))
}

func (s fixture) armSVM() cl.Arg { return s.armSVMWith(0) }

func (s fixture) armSVMWith(flags int) cl.Arg {
	svm := s.create("clSVMAllocARM", args{"flags": cl.Int(flags), "size": cl.Int(bufferSize)})
	s.AtScopeEnd(func() error { return s.Do(s.prepare("clSVMFreeARM", args{"svm_pointer": svm})) })
	return svm
}

// armCommand gives a row its command type. A driver of OpenCL 2.0 or later may give the core type instead.
func armCommand(own, core cl.CommandType, row function) function {
	row.command, row.otherCommand = own, core
	return row
}

var armSVMRule = extensionRule(armSVMExtension, "Driver functions")

var armSVMFunctions = section(armSVMRule, needing(hasArmSVM,
	function{
		name: "clSVMAllocARM", valid: withInt("size", bufferSize),
		undo: func(s fixture, r result) { s.call("clSVMFreeARM", args{"svm_pointer": cl.Object(r.Result)}) },
		errors: rowOf(svmFunctions, "clSVMAlloc").errorsExcept(
			"not_supported", "unclaimed_fine_grain", "unclaimed_atomics"),
	},
	function{name: "clSVMFreeARM"}, // of NULL, which does nothing
	armCommand(cl.CommandSVMFreeARM, cl.CommandSVMFree, function{
		name: "clEnqueueSVMFreeARM",
		valid: func(s fixture) args {
			// The callback replaces the driver's own freeing, so the fixture still owns the allocation.
			callback := s.NewCallback(cl.SVMFreeCallback, s.Queue)
			return args{
				"num_svm_pointers": cl.Int(1), "svm_pointers": handles(handleOf(s.armSVM())),
				"pfn_free_func": callback.Function, "user_data": callback.UserData,
			}
		},
		errors: append(badSVMLists, badWaitListsOfFree),
	}),
	armCommand(cl.CommandSVMMemcpyARM, cl.CommandSVMMemcpy, function{
		name:  "clEnqueueSVMMemcpyARM",
		valid: func(s fixture) args { return args{"dst_ptr": s.armSVM(), "src_ptr": hostBytes(8), "size": cl.Int(8)} },
		errors: append(nulls("dst_ptr", "src_ptr"), bad("onto_itself", func(s fixture) args {
			svm := s.armSVM()
			return args{"dst_ptr": svm, "src_ptr": svm}
		}, cl.MemCopyOverlap)),
	}),
	armCommand(cl.CommandSVMMemfillARM, cl.CommandSVMMemfill, function{
		name:   "clEnqueueSVMMemFillARM",
		valid:  func(s fixture) args { return filling.and(args{"svm_ptr": s.armSVM()}) },
		errors: slices.Concat(nulls("svm_ptr"), badPatterns()),
	}),
	armCommand(cl.CommandSVMMapARM, cl.CommandSVMMap, function{
		name: "clEnqueueSVMMapARM", valid: func(s fixture) args { return svmMapping(s.armSVM()) },
		undo:   func(s fixture, r result) { s.call("clEnqueueSVMUnmapARM", args{"svm_ptr": *r.Arg("svm_ptr")}) },
		errors: append(nulls("svm_ptr"), bad("empty", withInt("size", 0), cl.InvalidValue)),
	}),
	armCommand(cl.CommandSVMUnmapARM, cl.CommandSVMUnmap, function{
		name: "clEnqueueSVMUnmapARM",
		valid: func(s fixture) args {
			svm := s.armSVM()
			s.call("clEnqueueSVMMapARM", svmMapping(svm))
			return args{"svm_ptr": svm}
		},
		errors: nulls("svm_ptr"),
	}),
	function{
		name:  "clSetKernelArgSVMPointerARM",
		valid: func(s fixture) args { return args{"kernel": s.readyKernel(), "arg_value": s.armSVM()} },
		errors: []badCall{
			bad("index_past_the_last", withInt("arg_index", 2), cl.InvalidArgIndex),
			bad("for_a_scalar", withInt("arg_index", 1), cl.InvalidArgValue).undetected(),
		},
	},
	function{
		name: "clSetKernelExecInfoARM",
		valid: func(s fixture) args {
			list := handles(handleOf(s.armSVM()))
			return parameterValue(constants.KernelExecInfoSVMPtrsARM, list).and(args{"kernel": s.readyKernel()})
		},
		errors: append(nulls("param_value"),
			bad("unclaimed_system_svm", fixed(armSystemSVM(constants.True)),
				cl.InvalidOperation).needing(without(hasArmSystemSVM))),
	},
)...)

var armSVMUses = scenarios("arm_svm", armSVMRule,
	usingArmSVM("coarse_grained", 0, hasArmSVM),
	usingArmSVM("fine_grained", constants.MemSVMFineGrainBufferARM,
		hasArm("fine-grained SVM", constants.DeviceSVMFineGrainBufferARM)),
	usingArmSVM("with_atomics", constants.MemSVMFineGrainBufferARM|constants.MemSVMAtomicsARM,
		hasArm("SVM atomics", constants.DeviceSVMFineGrainBufferARM|constants.DeviceSVMAtomicsARM)),
	scenario{"system", needs(hasArmSystemSVM), func(s fixture) {
		_, err := s.try("clSetKernelExecInfoARM", armSystemSVM(constants.True).and(args{"kernel": s.readyKernel()}))
		s.t.Code("a kernel may not use the system SVM that the device claims", "", err, cl.Success)
	}},
	scenario{"as_host_pointer", needs(hasArmSVM), func(s fixture) {
		check := func(buffer cl.Arg, want int) {
			seen := make([]byte, 4)
			given := parameterValue(cl.MemUsesSVMPointerARM, cl.Data(seen))
			s.call("clGetMemObjectInfo", given.and(args{"memobj": buffer}))
			is(want).judge(s, "CL_MEM_USES_SVM_POINTER_ARM", seen)
		}
		check(s.buffer(), constants.False)
		check(s.create("clCreateBuffer", args{
			"flags": cl.Int(cl.MemUseHostPtr), "size": cl.Int(bufferSize), "host_ptr": s.armSVM(),
		}), constants.True)
	}},
)

// usingArmSVM fills an allocation, lets a kernel add to it, and copies it to the host.
func usingArmSVM(name string, flags int, need harness.Need) scenario {
	return scenario{name, needs(need), func(s fixture) {
		svm, kernel, seen := s.armSVMWith(flags), s.kernel("add"), make([]byte, 8)
		s.call("clEnqueueSVMMemFillARM", filling.and(args{"svm_ptr": svm, "pattern": cl.Data([]uint32{7})}))
		s.call("clSetKernelArgSVMPointerARM", args{"kernel": cl.Object(kernel.Handle), "arg_value": svm})
		harness.Do(kernel.SetArg(1, uintArg(2)))
		harness.Do(kernel.Launch(items(1)))
		s.call("clEnqueueSVMMemcpyARM", args{"dst_ptr": cl.Data(seen), "src_ptr": svm, "size": cl.Int(len(seen))})
		checkBytes(s.t, "wrong content of an SVM allocation", seen, cl.Bytes([]uint32{9, 7}))
	}}
}
