package hostapi

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

var platformQueries = queryTable{"clGetPlatformInfo", harness.API("Querying Platform Info"), append([]query{
	q(cl.PlatformProfile, textType, isProfile),
	q(cl.PlatformVersion, textType, isVersion),
	q(cl.PlatformName, textType),
	q(cl.PlatformVendor, textType),
	q(cl.PlatformExtensions, textType),
	q(cl.PlatformHostTimerResolution, ulongType, ifHas(hasTimers, atLeast(1), is(0))),
	q(cl.PlatformNumericVersion, uintType, agreesWithVersion(platformText(cl.PlatformVersion))),
	q(cl.PlatformExtensionsWithVersion, versionsType, sameNames(" ", platformText(cl.PlatformExtensions))),
	q(cl.PlatformIcdSuffixKHR, textType),
}, extensionPlatformQueries...)}

var (
	isProfile = isTextAmong("FULL_PROFILE", "EMBEDDED_PROFILE")
	isVersion = matches(`^OpenCL \d+\.\d+ `)
)

// deviceQueries has the types of all the core queries. The minimums of the limits that other suites use are in the
// package claims, and the cases commands/device, images/query and subgroup check them.
var deviceQueries = queryTable{"clGetDeviceInfo", harness.API("Querying Devices"), slices.Concat(
	each(uintType,
		cl.DeviceMaxComputeUnits, cl.DeviceMaxWorkItemDimensions, cl.DeviceAddressBits, cl.DeviceMemBaseAddrAlign,
		cl.DeviceMaxReadImageArgs, cl.DeviceMaxWriteImageArgs, cl.DeviceMaxReadWriteImageArgs, cl.DeviceMaxSamplers,
		cl.DeviceImagePitchAlignment, cl.DeviceImageBaseAddressAlignment, cl.DeviceGlobalMemCachelineSize,
		cl.DeviceMaxConstantArgs, cl.DeviceMaxNumSubGroups, cl.DeviceReferenceCount, cl.DeviceNodeMask,
		cl.DevicePreferredVectorWidthChar, cl.DevicePreferredVectorWidthShort, cl.DevicePreferredVectorWidthInt,
		cl.DevicePreferredVectorWidthLong, cl.DevicePreferredVectorWidthFloat,
		cl.DeviceNativeVectorWidthChar, cl.DeviceNativeVectorWidthShort, cl.DeviceNativeVectorWidthInt,
		cl.DeviceNativeVectorWidthLong, cl.DeviceNativeVectorWidthFloat,
		cl.DevicePreferredPlatformAtomicAlignment, cl.DevicePreferredGlobalAtomicAlignment,
		cl.DevicePreferredLocalAtomicAlignment, cl.DeviceVendorID),
	each(ulongType,
		cl.DeviceMaxWorkGroupSize, cl.DeviceMaxMemAllocSize, cl.DeviceMaxParameterSize, cl.DeviceGlobalMemCacheSize,
		cl.DeviceImage2DMaxWidth, cl.DeviceImage2DMaxHeight, cl.DeviceImage3DMaxWidth, cl.DeviceImage3DMaxHeight,
		cl.DeviceImage3DMaxDepth, cl.DeviceImageMaxBufferSize, cl.DeviceImageMaxArraySize, cl.DeviceGlobalMemSize,
		cl.DeviceMaxConstantBufferSize, cl.DeviceLocalMemSize, cl.DeviceProfilingTimerResolution,
		cl.DevicePrintfBufferSize, cl.DeviceSingleFPConfig, cl.DeviceDoubleFPConfig, cl.DeviceHalfFPConfig,
		cl.DeviceQueueProperties, cl.DeviceParentDevice, cl.DevicePartitionAffinityDomain,
		cl.DevicePreferredWorkGroupSizeMultiple),
	each(textType,
		cl.DeviceName, cl.DeviceVendor, cl.DriverVersion, cl.DeviceExtensions, cl.DeviceBuiltInKernels,
		cl.DeviceLatestConformanceVersionPassed),
	each(wordsType, cl.DevicePartitionType, cl.DevicePartitionProperties, cl.DeviceSPIRVExtendedInstructionSets,
		cl.DeviceSPIRVExtensions),
	each(versionsType, cl.DeviceOpenCLCAllVersions, cl.DeviceOpenCLCFeatures),
	each(answerType{size: 16}, cl.DeviceUUID, cl.DriverUUID),
	each(answerType{size: 6 * 4}, cl.DeviceIntegerDotProductAccelerationProperties8bit,
		cl.DeviceIntegerDotProductAccelerationProperties4x8bitPacked),
	booleans(
		cl.DeviceImageSupport, cl.DeviceErrorCorrectionSupport, cl.DeviceEndianLittle, cl.DeviceCompilerAvailable,
		cl.DeviceLinkerAvailable, cl.DeviceHostUnifiedMemory, cl.DevicePreferredInteropUserSync, cl.DeviceLUIDValid,
		cl.DeviceNonUniformWorkGroupSupport),
	[]query{
		q(cl.DeviceType, ulongType),
		q(cl.DeviceProfile, textType, isProfile),
		q(cl.DeviceVersion, textType, isVersion),
		q(cl.DeviceOpenCLCVersion, textType, ifHas(hasCompiler, matches(`^OpenCL C \d+\.\d+ `), answer{})),
		q(cl.DeviceNumericVersion, uintType, agreesWithVersion(deviceText(cl.DeviceVersion))),
		q(cl.DeviceExtensionsWithVersion, versionsType, sameNames(" ", deviceText(cl.DeviceExtensions))),
		q(cl.DeviceBuiltInKernelsWithVersion, versionsType, sameNames(";", deviceText(cl.DeviceBuiltInKernels))),
		q(cl.DeviceILVersion, textType, matches(`^ *(\S+_\d+\.\d+( +|$))*$`)),
		q(cl.DeviceILsWithVersion, versionsType, sameLanguages),
		q(cl.DeviceSPIRVCapabilities, uintsType),
		q(cl.DeviceLUID, answerType{size: 8, hasPadding: true}), // undefined unless CL_DEVICE_LUID_VALID is true
		q(cl.DevicePlatform, ulongType, depending(func(d *cl.Device) answer { return isObject(d.PlatformHandle) })),
		q(cl.DeviceAvailable, uintType, is(constants.True)),
		q(cl.DeviceMaxClockFrequency, uintType, varying),
		q(cl.DeviceMaxWorkItemSizes, wordsType, checking(func(s fixture, cause string, seen []byte) {
			checkLength(s.t, cause, seen, 8*s.Device.Int(cl.DeviceMaxWorkItemDimensions))
		})),
		q(cl.DeviceMinDataTypeAlignSize, uintType, ifHas(harness.LongIntegers(), atLeast(128), atLeast(64))),
		q(cl.DeviceGlobalMemCacheType, uintType, is(constants.None, constants.ReadOnlyCache, constants.ReadWriteCache)),
		q(cl.DeviceLocalMemType, uintType, is(constants.Local, constants.Global)),
		q(cl.DeviceExecutionCapabilities, ulongType, bits(constants.ExecKernel, constants.ExecKernel)),
		q(cl.DevicePartitionMaxSubDevices, uintType, depending(func(d *cl.Device) answer {
			return between(0, d.Int(cl.DeviceMaxComputeUnits))
		})),
		q(cl.DeviceSVMCapabilities, ulongType, depending(func(d *cl.Device) answer {
			if d.Version < 300 {
				return bits(cl.DeviceSVMCoarseGrainBuffer, cl.DeviceSVMCoarseGrainBuffer)
			}
			return answer{}
		})),
		q(cl.DevicePreferredVectorWidthDouble, uintType, zeroWithout(harness.Doubles(), 0)),
		q(cl.DeviceNativeVectorWidthDouble, uintType, zeroWithout(harness.Doubles(), 0)),
		q(cl.DevicePreferredVectorWidthHalf, uintType, zeroWithout(harness.Extension("cl_khr_fp16"), 0)),
		q(cl.DeviceNativeVectorWidthHalf, uintType, zeroWithout(harness.Extension("cl_khr_fp16"), 0)),

		q(cl.DevicePipeSupport, uintType, agreesWithFeature("__opencl_c_pipes", constants.True), needsGenericSpace),
		q(cl.DeviceMaxPipeArgs, uintType, zeroWithout(hasPipes, 16)),
		q(cl.DevicePipeMaxActiveReservations, uintType, zeroWithout(hasPipes, 1)),
		q(cl.DevicePipeMaxPacketSize, uintType, zeroWithout(hasPipes, 1024)),

		q(cl.DeviceDeviceEnqueueCapabilities, ulongType, needsGenericSpace,
			agreesWithFeature("__opencl_c_device_enqueue", constants.DeviceQueueSupported),
			implies(constants.DeviceQueueReplaceableDefault, constants.DeviceQueueSupported)),
		q(cl.DeviceQueueOnDeviceProperties, ulongType,
			ifHas(hasDeviceQueues, bits(profiledOutOfOrder, profiledOutOfOrder), is(0))),
		q(cl.DeviceQueueOnDevicePreferredSize, uintType, zeroWithout(hasDeviceQueues, 16<<10)),
		q(cl.DeviceQueueOnDeviceMaxSize, uintType, depending(func(d *cl.Device) answer {
			if d.Embedded {
				return zeroWithout(hasDeviceQueues, 64<<10)
			}
			return zeroWithout(hasDeviceQueues, 256<<10)
		})),
		q(cl.DeviceMaxOnDeviceQueues, uintType, zeroWithout(hasDeviceQueues, 1)),
		q(cl.DeviceMaxOnDeviceEvents, uintType, zeroWithout(hasDeviceQueues, 1024)),

		q(cl.DeviceMaxGlobalVariableSize, ulongType, zeroWithout(hasGlobalVariables, 64<<10),
			ifHas(harness.Extension("__opencl_c_program_scope_global_variables"), atLeast(1), answer{})),
		q(cl.DeviceGlobalVariablePreferredTotalSize, ulongType, zeroWithout(hasGlobalVariables, 0)),
		q(cl.DeviceGenericAddressSpaceSupport, uintType,
			agreesWithFeature("__opencl_c_generic_address_space", constants.True)),
		q(cl.DeviceWorkGroupCollectiveFunctionsSupport, uintType,
			agreesWithFeature("__opencl_c_work_group_collective_functions", constants.True)),
		q(cl.DeviceSubGroupIndependentForwardProgress, uintType,
			ifHas(harness.Extension("cl_khr_subgroups"), is(constants.True), zeroWithout(hasSubGroups, 0))),
		q(cl.DeviceAtomicMemoryCapabilities, ulongType, slices.Concat(weakerAtomics, atomicFeatures, []answer{
			bits(leastAtomics, leastAtomics),
		})...),
		q(cl.DeviceAtomicFenceCapabilities, ulongType, append(slices.Clone(weakerAtomics),
			bits(leastAtomics|constants.DeviceAtomicOrderAcqRel, leastAtomics|constants.DeviceAtomicOrderAcqRel))...),
		q(cl.DeviceIntegerDotProductCapabilities, ulongType,
			agreesWithFeature("__opencl_c_integer_dot_product_input_4x8bit",
				constants.DeviceIntegerDotProductInput4x8bit),
			agreesWithFeature("__opencl_c_integer_dot_product_input_4x8bit_packed",
				constants.DeviceIntegerDotProductInput4x8bitPacked)),
	},
	extensionDeviceQueries,
)}

const (
	profiledOutOfOrder = cl.QueueProfilingEnable | cl.QueueOutOfOrderExecModeEnable
	leastAtomics       = constants.DeviceAtomicOrderRelaxed | constants.DeviceAtomicScopeWorkGroup
)

// rootDevice gives the answers of a device that is no sub-device.
func rootDevice(fixture) answers {
	return answers{
		cl.DeviceParentDevice:   isObject(0),
		cl.DeviceReferenceCount: is(1),
		cl.DevicePartitionType: checking(func(s fixture, cause string, seen []byte) {
			if len(seen) > 0 { // the list may be absent, or have only its terminator
				checkRange(s.t, cause, seen[:8], 0, 0)
			}
		}),
	}
}

// zeroWithout is a limit that must reach a minimum on a device with a feature, and must be 0 on the rest.
func zeroWithout(feature harness.Need, least int) answer {
	return ifHas(feature, atLeast(least), is(0))
}

// implies accepts a bit-field that, if it has the stronger bit, also has the weaker bits.
func implies(stronger, weaker uint64) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		checkAmong(s.t, cause, seen, harness.Range{Mask: stronger}, harness.Range{Bits: weaker, Mask: weaker})
	})
}

var weakerAtomics = []answer{
	implies(constants.DeviceAtomicOrderSeqCst, constants.DeviceAtomicOrderAcqRel),
	implies(constants.DeviceAtomicScopeAllDevices, constants.DeviceAtomicScopeDevice),
}

var atomicFeatures = []answer{
	agreesWithFeature("__opencl_c_atomic_order_acq_rel", constants.DeviceAtomicOrderAcqRel),
	agreesWithFeature("__opencl_c_atomic_order_seq_cst", constants.DeviceAtomicOrderSeqCst),
	agreesWithFeature("__opencl_c_atomic_scope_device", constants.DeviceAtomicScopeDevice),
	agreesWithFeature("__opencl_c_atomic_scope_all_devices", constants.DeviceAtomicScopeAllDevices),
}

// agreesWithFeature accepts a bit that is set just if the device's compiler lists an OpenCL C feature.
func agreesWithFeature(feature string, bit int) answer {
	return depending(func(d *cl.Device) answer {
		switch {
		case d.Version < 300 || !hasCompiler.Met(d):
			return answer{}
		case d.Has(feature):
			return bits(bit, bit)
		}
		return bits(bit, 0)
	})
}

// needsGenericSpace is for a feature that only a device with the generic address space may claim.
var needsGenericSpace = depending(func(d *cl.Device) answer {
	if d.Int(cl.DeviceGenericAddressSpaceSupport) == constants.False {
		return is(0)
	}
	return answer{}
})

func deviceText(p cl.Param) func(*cl.Device) string {
	return func(d *cl.Device) string { return d.Text(p) }
}

func platformText(p cl.Param) func(*cl.Device) string {
	return func(d *cl.Device) string {
		text, _, _ := strings.Cut(string(harness.Must(d.PlatformInfo(p))), "\x00")
		return text
	}
}

// A cl_version has 10 bits for the major number, 10 for the minor number, and 12 for the patch.
const (
	majorShift = 22
	minorShift = 12
)

// agreesWithVersion accepts a cl_version with the major and minor numbers of a text such as "OpenCL 3.0 ...".
func agreesWithVersion(text func(*cl.Device) string) answer {
	return depending(func(d *cl.Device) answer {
		var major, minor int
		if _, err := fmt.Sscanf(text(d), "OpenCL %d.%d", &major, &minor); err != nil {
			return answer{} // the text has a case of its own
		}
		return bits(math.MaxUint32>>minorShift<<minorShift, major<<majorShift|minor<<minorShift)
	})
}

// sameNames accepts an array of cl_name_version that has each name of a text once, and no other name.
func sameNames(separator string, text func(*cl.Device) string) answer {
	return sameList(separator, text, func(name string, _ uint32) string { return name })
}

var sameLanguages = sameList(" ", deviceText(cl.DeviceILVersion), func(name string, version uint32) string {
	return fmt.Sprintf("%s_%d.%d", name, version>>majorShift, version<<(32-majorShift)>>(32-majorShift+minorShift))
})

func sameList(separator string, text func(*cl.Device) string, spell func(name string, version uint32) string) answer {
	return checking(func(s fixture, cause string, seen []byte) {
		missing := map[string]bool{}
		for word := range strings.SplitSeq(text(s.Device), separator) {
			if word != "" {
				missing[word] = true
			}
		}
		var extra []string
		for entry := range slices.Chunk(seen, versionsType.size) {
			name, _, _ := strings.Cut(string(entry[4:]), "\x00")
			word := spell(name, uint32(cl.Uint(entry[:4])))
			if !missing[word] {
				extra = append(extra, word)
			}
			delete(missing, word)
		}
		finding := harness.Finding{
			Seen: fmt.Sprintf("a list that lacks %q, and repeats or adds %q", slices.Sorted(maps.Keys(missing)),
				extra),
			Acceptable: "each name of the query without versions, once",
		}
		countJudgement(s.t, len(missing)+len(extra) == 0, untilChanged(unchangedNamesJudge, cause, seen, finding))
	})
}
