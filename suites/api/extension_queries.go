package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the queries that extensions add to the platform, the device and kernels.

var extensionPlatformQueries = slices.Concat(
	booleans(cl.PlatformUnloadableKHR),
	each(ulongType, constants.PlatformCommandBufferCapabilitiesKHR),
	each(uintsType, cl.PlatformExternalMemoryImportHandleTypesKHR, cl.PlatformSemaphoreImportHandleTypesKHR,
		cl.PlatformSemaphoreExportHandleTypesKHR, cl.PlatformSemaphoreTypesKHR),
)

var extensionDeviceQueries = slices.Concat(
	each(uintType,
		cl.DeviceCxxForOpenCLNumericVersionEXT, cl.DeviceIpVersionIntel, cl.DeviceIDIntel, cl.DeviceNumSlicesIntel,
		cl.DeviceNumSubSlicesPerSliceIntel, cl.DeviceNumEusPerSubSliceIntel, cl.DeviceNumThreadsPerEuIntel,
		cl.DeviceComputeCapabilityMajorNV, cl.DeviceComputeCapabilityMinorNV, cl.DeviceRegistersPerBlockNV,
		cl.DeviceWarpSizeNV, constants.DeviceCommandBufferNumSyncDevicesKHR),
	each(ulongType,
		cl.DeviceFeatureCapabilitiesIntel, cl.DeviceTerminateCapabilityKHR, cl.DeviceSVMCapabilitiesARM,
		constants.DeviceCommandBufferCapabilitiesKHR, constants.DeviceCommandBufferRequiredQueuePropertiesKHR,
		constants.DeviceMutableDispatchCapabilitiesKHR, cl.DeviceHostMemCapabilitiesIntel,
		cl.DeviceSingleDeviceSharedMemCapabilitiesIntel, cl.DeviceCrossDeviceSharedMemCapabilitiesIntel,
		cl.DeviceSharedSystemMemCapabilitiesIntel),
	each(uintsType,
		cl.DeviceExternalMemoryImportHandleTypesKHR, cl.DeviceExternalMemoryImportAssumeLinearImagesHandleTypesKHR,
		cl.DeviceSemaphoreImportHandleTypesKHR, cl.DeviceSemaphoreExportHandleTypesKHR),
	booleans(cl.DeviceGPUOverlapNV, cl.DeviceKernelExecTimeoutNV, cl.DeviceIntegratedMemoryNV),
	[]query{
		q(cl.DevicePciBusInfoKHR, answerType{size: 4 * 4}),
		q(cl.DeviceSubGroupSizesIntel, wordsType),
		q(cl.DeviceSpirVersions, textType, matches(`^ *(\d+\.\d+( +|$))*$`)),
		q(cl.DeviceMaxNamedBarrierCountKHR, uintType, atLeast(8)),
		q(cl.DeviceOpenCLCNumericVersionKHR, uintType),
		q(cl.DeviceSemaphoreTypesKHR, uintsType),
		q(cl.DeviceDeviceMemCapabilitiesIntel, ulongType, hasBit(constants.UnifiedSharedMemoryAccessIntel)),
		q(constants.DeviceCommandBufferSupportedQueuePropertiesKHR, ulongType,
			hasBit(int(cl.QueueProfilingEnable))).needing(fromVersion(commandBuffers, 0, 9, 6)),
		q(constants.DeviceCommandBufferSyncDevicesKHR, wordsType, checking(func(s fixture, cause string, seen []byte) {
			checkLength(s.t, cause, seen, 8*s.Device.Int(constants.DeviceCommandBufferNumSyncDevicesKHR))
		})),
		q(cl.DeviceHalfFPAtomicCapabilitiesEXT, ulongType, floatAtomicFeatures(16)...),
		q(cl.DeviceSingleFPAtomicCapabilitiesEXT, ulongType, floatAtomicFeatures(32)...),
		q(cl.DeviceDoubleFPAtomicCapabilitiesEXT, ulongType, floatAtomicFeatures(64)...),
		q(cl.DeviceKernelClockCapabilitiesKHR, ulongType, clockFeatures()...),
	},
)

func hasBit(bit int) answer { return bits(bit, bit) }

// A floatAtomicFunctions is a group of functions of cl_ext_float_atomics in one address space.
type floatAtomicFunctions struct {
	space, operation string
	capability       int
}

var allFloatAtomicFunctions = []floatAtomicFunctions{
	{"global", "add", constants.DeviceGlobalFPAtomicAddEXT},
	{"global", "min_max", constants.DeviceGlobalFPAtomicMinMaxEXT},
	{"global", "load_store", constants.DeviceGlobalFPAtomicLoadStoreEXT},
	{"local", "add", constants.DeviceLocalFPAtomicAddEXT},
	{"local", "min_max", constants.DeviceLocalFPAtomicMinMaxEXT},
	{"local", "load_store", constants.DeviceLocalFPAtomicLoadStoreEXT},
}

// feature is the name of the OpenCL C feature. It is empty for loads and stores of the types of core OpenCL C.
func (f floatAtomicFunctions) feature(width int) string {
	if f.operation == "load_store" && width != 16 {
		return ""
	}
	return fmt.Sprintf("__opencl_c_ext_fp%d_%s_atomic_%s", width, f.space, f.operation)
}

// floatAtomicFeatures can only warn, because the extension does not say that its capabilities and its features agree.
func floatAtomicFeatures(width int) (all []answer) {
	for _, f := range allFloatAtomicFunctions {
		if feature := f.feature(width); feature != "" {
			all = append(all, advised(agreesWithFeature(feature, f.capability)))
		}
	}
	return all
}

// A clockScope is one of the three clocks of cl_khr_kernel_clock.
type clockScope struct {
	name       string
	capability int
}

func (c clockScope) String() string  { return c.name }
func (c clockScope) feature() string { return "__opencl_c_kernel_clock_scope_" + c.name }

var clockScopes = []clockScope{
	{"device", constants.DeviceKernelClockScopeDeviceKHR},
	{"work_group", constants.DeviceKernelClockScopeWorkGroupKHR},
	{"sub_group", constants.DeviceKernelClockScopeSubGroupKHR},
}

// clockFeatures can only warn, for the same reason as [floatAtomicFeatures].
func clockFeatures() (all []answer) {
	for _, scope := range clockScopes {
		all = append(all, advised(agreesWithFeature(scope.feature(), scope.capability)))
	}
	return all
}

var spillQueries = queryTable{
	"clGetKernelWorkGroupInfo", harness.API("Kernel Object Queries"), each(ulongType, cl.KernelSpillMemSizeIntel),
}

var spillStates = []state{{
	name: "plain", needs: needs(harness.Extension("cl_intel_required_subgroup_size")),
	run: func(s fixture, ask asker) { ask("", s.readyKernel(), nil) },
}}
