package fakedriver

import (
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
)

// ClaimingEverything makes a driver whose device claims every extension in the table of the API, and every optional
// feature of the host API. It implements no more than any other fake driver.
func ClaimingEverything() *Driver {
	names := []string{"__opencl_c_images", "__opencl_c_read_write_images", "__opencl_c_subgroups"}
	for _, f := range api.Functions() {
		names = append(names, f.Origin.Extension)
	}
	for _, c := range api.Constants() {
		names = append(names, c.Origin.Extension)
	}
	names = append(names, strings.Fields(`
		__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_all_devices
		__opencl_c_atomic_scope_device __opencl_c_device_enqueue __opencl_c_pipes
		__opencl_c_program_scope_global_variables cl_intel_device_partition_by_names cl_khr_spirv_linkonce_odr
		cl_intel_vec_len_hint`)...)
	slices.Sort(names)
	d := New(slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })...)
	d.Info[cl.DeviceGlobalMemSize] = number(32 << 20) // so that the large transfers are quick
	d.Info[cl.DeviceMaxMemAllocSize] = number(32 << 20)
	const allBits = 0xff
	d.Info[cl.DeviceSVMCapabilities] = number(allBits)
	d.Info[cl.DeviceExecutionCapabilities] = number(allBits)
	d.Info[cl.DeviceDeviceEnqueueCapabilities] = number(allBits)
	d.Info[cl.DevicePartitionAffinityDomain] = number(allBits)
	d.Info[cl.DevicePipeSupport] = word(constants.True)
	d.Info[cl.DevicePartitionMaxSubDevices] = word(2)
	d.Info[cl.DevicePartitionProperties] = number(
		constants.DevicePartitionEqually, constants.DevicePartitionByCounts, constants.DevicePartitionByAffinityDomain)
	d.Info[cl.DeviceBuiltInKernels] = text("built_in")
	d.Info[cl.DeviceILVersion] = text("SPIR-V_1.0 SPIR-V_1.1")
	const float64Capability = 10
	d.Info[cl.DeviceSPIRVCapabilities] = word(float64Capability)
	claimExtensionCapabilities(d)
	return d
}

func claimExtensionCapabilities(d *Driver) {
	const allBits = 0xffffff
	for _, p := range []cl.Param{
		constants.DeviceCommandBufferCapabilitiesKHR, constants.DeviceCommandBufferSupportedQueuePropertiesKHR,
		constants.DeviceMutableDispatchCapabilitiesKHR, cl.DeviceHostMemCapabilitiesIntel,
		cl.DeviceDeviceMemCapabilitiesIntel, cl.DeviceSingleDeviceSharedMemCapabilitiesIntel,
		cl.DeviceSVMCapabilitiesARM, cl.DeviceSingleFPAtomicCapabilitiesEXT, cl.DeviceKernelClockCapabilitiesKHR,
		cl.DeviceAtomicFenceCapabilities,
	} {
		d.Info[p] = number(allBits)
	}
	// Version 2.0 is later than any that a case needs.
	var versions []byte
	for name := range strings.FieldsSeq(strings.TrimSuffix(string(d.Info[cl.DeviceExtensions]), "\x00")) {
		versions = append(versions, nameVersion(name, 2, 0)...)
	}
	d.Info[cl.DeviceExtensionsWithVersion] = versions
}
