package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the functions and queries of Intel's unified shared memory (USM).

const usmExtension = "cl_intel_unified_shared_memory"

var usmRule = extensionRule(usmExtension, "Unified Shared Memory")

// A usmKind is one of the three types of allocation.
type usmKind struct {
	name     string
	allocate cl.Func
	typ      int
	need     harness.Need
	// indirect is the parameter of clSetKernelExecInfo that lets a kernel use any allocation of this type.
	indirect cl.Param
}

// hasUSM needs a capability in the answer to any of the queries.
func hasUSM(kind string, queries ...cl.Param) harness.Need {
	return harness.Need{
		Feature: kind + " allocations of " + usmExtension,
		Met: func(d *cl.Device) bool {
			return d.Has(usmExtension) && slices.ContainsFunc(queries, func(p cl.Param) bool { return d.Int(p) != 0 })
		},
		Covers: []string{usmExtension},
	}
}

var (
	hostUSM = usmKind{
		"host", "clHostMemAllocINTEL", constants.MemTypeHostIntel,
		hasUSM("host", cl.DeviceHostMemCapabilitiesIntel), cl.KernelExecInfoIndirectHostAccessIntel,
	}
	deviceUSM = usmKind{
		"device", "clDeviceMemAllocINTEL", constants.MemTypeDeviceIntel,
		hasUSM("device", cl.DeviceDeviceMemCapabilitiesIntel), cl.KernelExecInfoIndirectDeviceAccessIntel,
	}
	sharedUSM = usmKind{
		"shared", "clSharedMemAllocINTEL", constants.MemTypeSharedIntel,
		hasUSM("shared", cl.DeviceSingleDeviceSharedMemCapabilitiesIntel,
			cl.DeviceCrossDeviceSharedMemCapabilitiesIntel),
		cl.KernelExecInfoIndirectSharedAccessIntel,
	}
)

// allocate makes an allocation of bufferSize bytes, which is freed when the case or subcase ends. The host may use the
// result's Mapped, unless the allocation is on the device.
func (s fixture) allocate(kind usmKind, changes args) result {
	call := s.prepare(kind.allocate, args{"size": cl.Int(bufferSize)}.and(changes))
	if kind.typ != constants.MemTypeDeviceIntel {
		call.Exposes(bufferSize)
	}
	r := harness.Must(s.run(call))
	s.AtScopeEnd(func() error {
		return s.Do(s.prepare("clMemBlockingFreeINTEL", args{"ptr": cl.Object(r.Result)}))
	})
	return r
}

func (s fixture) usm(kind usmKind) cl.Arg { return cl.Object(s.allocate(kind, nil).Result) }

// allocationFlags is a list with CL_MEM_ALLOC_FLAGS_INTEL, and then more names and values.
func allocationFlags(flags int, more ...int) args {
	return args{"properties": sizes(slices.Concat([]int{constants.MemAllocFlagsIntel, flags}, more, []int{0})...)}
}

const (
	placedOnDevice = constants.MemAllocInitialPlacementDeviceIntel
	placedOnHost   = constants.MemAllocInitialPlacementHostIntel
)

// largestType is the size of long16, or of int16 on a device without 64-bit types.
func (s fixture) largestType() int {
	if s.Device.Int64() || s.Device.Doubles() {
		return 128
	}
	return 64
}

func (kind usmKind) allocating(optional []string, own ...badCall) function {
	valid := withInt("size", bufferSize)
	return function{
		name: kind.allocate, needs: needs(kind.need), valid: valid, optional: optional,
		undo: func(s fixture, r result) { s.call("clMemFreeINTEL", args{"ptr": cl.Object(r.Result)}) },
		errors: append(own,
			bad("empty", withInt("size", 0), cl.InvalidBufferSize),
			bad("too_large", tooLarge, cl.InvalidBufferSize),
			bad("alignment_of_3", withInt("alignment", 3), cl.InvalidValue),
			bad("alignment_above_all_types", withInt("alignment", 256), cl.InvalidValue),
			unknownMemProperty,
			bad("unknown_flag", fixed(allocationFlags(unknownBit)), cl.InvalidProperty),
			bad("repeated_property",
				fixed(allocationFlags(writeCombined, constants.MemAllocFlagsIntel, writeCombined)),
				cl.InvalidProperty),
			lacking(kind.need, valid, cl.InvalidOperation),
		),
	}
}

var placementOfUnshared = group("placement",
	bad("on_the_device", fixed(allocationFlags(placedOnDevice)), cl.InvalidProperty),
	bad("on_the_host", fixed(allocationFlags(placedOnHost)), cl.InvalidProperty),
)

func freeing(name cl.Func) function {
	return function{
		name: name, needs: needs(deviceUSM.need), valid: func(fixture) args { return args{} },
		// Only the valid call gets an allocation, because nothing else would free it.
		before: func(s fixture, valid args) {
			valid["ptr"] = s.create(deviceUSM.allocate, args{"size": cl.Int(bufferSize)})
		},
		errors: []badCall{
			{name: "host_memory", change: with("ptr", hostBytes(8)), want: []cl.Code{cl.InvalidValue}, harmful: true},
		},
	}
}

func sharedRange(s fixture) args { return args{"ptr": s.usm(sharedUSM), "size": cl.Int(bufferSize)} }

var usmFunctions = section(usmRule,
	hostUSM.allocating(nil, placementOfUnshared),
	deviceUSM.allocating(nil, placementOfUnshared, deviceOfAnotherContext),
	sharedUSM.allocating([]string{"device"}, deviceOfAnotherContext,
		bad("both_placements", fixed(allocationFlags(placedOnDevice|placedOnHost)), cl.InvalidProperty)),
	freeing("clMemFreeINTEL"),
	freeing("clMemBlockingFreeINTEL"),
	function{
		name: "clGetMemAllocInfoINTEL", needs: needs(deviceUSM.need),
		valid: asking(constants.MemAllocSizeIntel, func(s fixture) args { return args{"ptr": s.usm(deviceUSM)} }),
	},
	function{
		name: "clSetKernelArgMemPointerINTEL", needs: needs(deviceUSM.need),
		valid: func(s fixture) args { return args{"kernel": s.readyKernel(), "arg_value": s.usm(deviceUSM)} },
		errors: []badCall{
			bad("index_past_the_last", withInt("arg_index", 2), cl.InvalidArgIndex),
			bad("for_a_scalar", withInt("arg_index", 1), cl.InvalidArgValue).undetected(),
		},
	},
	function{
		name: "clEnqueueMemFillINTEL", command: cl.CommandMemfillIntel, needs: needs(deviceUSM.need),
		valid: func(s fixture) args { return filling.and(args{"dst_ptr": s.usm(deviceUSM)}) },
		errors: slices.Concat(nulls("dst_ptr"), badPatterns(), []badCall{
			bad("pattern_of_3_bytes", fixed(args{"pattern_size": cl.Int(3), "size": cl.Int(6)}), cl.InvalidValue),
			bad("part_of_a_pattern", withInt("size", 6), cl.InvalidValue),
			bad("misaligned", func(s fixture) args {
				return args{"dst_ptr": cl.Data(s.allocate(hostUSM, nil).Mapped[2:])}
			}, cl.InvalidValue).needing(hostUSM.need),
		}),
	},
	function{
		name: "clEnqueueMemcpyINTEL", command: cl.CommandMemcpyIntel, needs: needs(deviceUSM.need),
		valid: func(s fixture) args {
			return args{"dst_ptr": s.usm(deviceUSM), "src_ptr": hostBytes(8), "size": cl.Int(8)}
		},
		errors: append(nulls("dst_ptr", "src_ptr"), bad("onto_itself", func(s fixture) args {
			usm := s.usm(deviceUSM)
			return args{"dst_ptr": usm, "src_ptr": usm}
		}, cl.MemCopyOverlap)),
	},
	function{
		name: "clEnqueueMigrateMemINTEL", command: cl.CommandMigratememIntel, needs: needs(sharedUSM.need),
		// Before version 1.2.0 the flags must not be 0.
		valid: func(s fixture) args { return sharedRange(s).and(args{"flags": cl.Int(cl.MigrateMemObjectHost)}) },
	},
	function{
		name: "clEnqueueMemAdviseINTEL", needs: needs(sharedUSM.need), valid: sharedRange,
		// The extension defines no advice yet, so a driver may refuse every call, with any of the errors.
		mayRefuse: true,
		errors: []badCall{
			bad("null_command_queue", with("command_queue", null), cl.InvalidCommandQueue, cl.InvalidValue),
			bad("wait_list", withInt("num_events_in_wait_list", 1)),
		},
	},
)

var usmQueries = queryTable{"clGetMemAllocInfoINTEL", usmRule, slices.Concat(
	each(uintType, constants.MemAllocTypeIntel),
	each(ulongType, constants.MemAllocBasePtrIntel, constants.MemAllocSizeIntel, constants.MemAllocDeviceIntel,
		constants.MemAllocFlagsIntel),
)}

func usmAnswers(typ int, base, device cl.Handle, size, flags int) answers {
	return answers{
		constants.MemAllocTypeIntel: is(typ), constants.MemAllocBasePtrIntel: isObject(base),
		constants.MemAllocSizeIntel: is(size), constants.MemAllocDeviceIntel: isObject(device),
		constants.MemAllocFlagsIntel: is(flags),
	}
}

// states checks an allocation without properties, and one for each of the flags.
func (kind usmKind) states(name string, allFlags ...int) state {
	return state{name: name, needs: needs(kind.need), run: func(s fixture, ask asker) {
		context, device := cl.Object(s.Handle), s.Device.Handle
		if kind.typ == constants.MemTypeHostIntel {
			device = 0
		}
		plain := s.allocate(kind, nil)
		want := usmAnswers(kind.typ, plain.Result, device, bufferSize, 0)
		ask("", context, want, args{"ptr": cl.Object(plain.Result)})
		if plain.Mapped != nil {
			ask("last byte", context, want, args{"ptr": cl.Data(plain.Mapped[bufferSize-1:])})
		}
		for _, flags := range allFlags {
			base := s.allocate(kind, allocationFlags(flags)).Result
			ask(fmt.Sprint("flags ", flags), context, usmAnswers(kind.typ, base, device, bufferSize, flags),
				args{"ptr": cl.Object(base)})
		}
	}}
}

const writeCombined = constants.MemAllocWriteCombinedIntel

var usmStates = []state{
	hostUSM.states("host", writeCombined),
	deviceUSM.states("device", writeCombined),
	sharedUSM.states("shared", writeCombined),
	sharedUSM.states("shared_with_placement", placedOnDevice, placedOnHost, writeCombined|placedOnHost),
	{name: "shared_without_a_device", needs: needs(sharedUSM.need), run: func(s fixture, ask asker) {
		base := s.allocate(sharedUSM, args{"device": null}).Result
		ask("", cl.Object(s.Handle), usmAnswers(sharedUSM.typ, base, 0, bufferSize, 0), args{"ptr": cl.Object(base)})
	}},
	{name: "other_memory", needs: needs(deviceUSM.need), run: func(s fixture, ask asker) {
		s.usm(deviceUSM) // a driver must not answer with the nearest allocation
		want := usmAnswers(constants.MemTypeUnknownIntel, 0, 0, 0, 0)
		ask("", cl.Object(s.Handle), want, args{"ptr": hostBytes(8)})
	}},
}

var usmUses = scenarios("usm", usmRule,
	hostUSM.aligned(), deviceUSM.aligned(), sharedUSM.aligned(),
	hostUSM.usedIndirectly(), deviceUSM.usedIndirectly(), sharedUSM.usedIndirectly(),
	hostUSM.freedWhileInUse(), deviceUSM.freedWhileInUse(), sharedUSM.freedWhileInUse(),
	scenario{"free_null", needs(deviceUSM.need), func(s fixture) {
		for _, free := range []cl.Func{"clMemFreeINTEL", "clMemBlockingFreeINTEL"} {
			s.t.Code("freeing NULL is refused", string(free), errorOf(s.try(free, nil)), cl.Success)
		}
	}},
)

func (kind usmKind) aligned() scenario {
	return scenario{"aligned_" + kind.name, needs(kind.need), func(s fixture) {
		for _, alignment := range []int{0, 8, 64, s.largestType()} {
			mask := uint64(alignment - 1)
			if alignment == 0 {
				mask = uint64(s.largestType() - 1)
			}
			for range 4 { // one allocation could be aligned by chance
				address := s.HandleBytes(s.allocate(kind, args{"alignment": cl.Int(alignment)}).Result)
				checkAmong(s.t, "an allocation is not aligned", address, harness.Range{Mask: mask})
			}
		}
	}}
}

// usedIndirectly lets a kernel read the address of an allocation from memory, and store through it.
func (kind usmKind) usedIndirectly() scenario {
	return scenario{"indirect_" + kind.name, needs(kind.need, deviceUSM.need), func(s fixture) {
		run := func(permission func(data cl.Arg) args) {
			data := s.usm(kind)
			indirectUSM.checkStore(s, s.kernel("store_indirectly"), data, permission(data))
		}
		s.t.Require(harness.OpenCL(200)) // for clSetKernelExecInfo
		s.t.Sub("by type", func() {
			run(func(cl.Arg) args { return parameterValue(kind.indirect, cl.Data([]uint32{1})) })
		})
		s.t.Sub("by pointer", func() {
			run(func(data cl.Arg) args {
				return parameterValue(cl.KernelExecInfoUsmPtrsIntel, handles(handleOf(data)))
			})
		})
	}}
}

// freedWhileInUse checks that clMemBlockingFreeINTEL lets a queued command finish with the allocation.
func (kind usmKind) freedWhileInUse() scenario {
	return scenario{"blocking_free_" + kind.name, needs(kind.need), func(s fixture) {
		const size = 4 << 20 // enough for the copy to outlast the call that queues it
		want, seen := s.t.Random(size), make([]byte, size)
		data := cl.Object(s.call(kind.allocate, args{"size": cl.Int(size)}).Result)
		s.copyUSM(data, cl.Data(want), size)
		target := cl.Pointer(&cl.Block{Bytes: seen, Changing: true})
		s.call("clEnqueueMemcpyINTEL",
			args{"blocking": cl.Int(0), "dst_ptr": target, "src_ptr": data, "size": cl.Int(size)})
		s.call("clMemBlockingFreeINTEL", args{"ptr": data})
		harness.Do(s.Finish())
		checkBytes(s.t, "a blocking free does not wait for a command that uses the memory", seen, want)
	}}
}

func (s fixture) copyUSM(to, from cl.Arg, size int) {
	s.call("clEnqueueMemcpyINTEL", args{"dst_ptr": to, "src_ptr": from, "size": cl.Int(size)})
}

// parameterValue gives the arguments that name a parameter and the memory of its value.
func parameterValue(p cl.Param, value cl.Arg) args {
	return args{"param_name": cl.Int(p), "param_value_size": cl.Int(len(value.Block.Bytes)), "param_value": value}
}
