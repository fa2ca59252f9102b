package hostapi

import (
	"maps"
	"strings"
)

// This file says why some parts of the extensions have no row. complete_test.go reads it.

const (
	graphicsAPI  = "It needs a graphics API, or another API that exports memory or semaphores."
	notClaimed   = "No driver that the suite is tested on claims it, so a row could not be tried."
	loaderOnly   = "It is for the ICD loader, and not for applications."
	supersededBy = "No driver that the suite is tested on claims it, and OpenCL 1.2 has replaced it."
)

// sameReason gives one reason to each of the names, which spaces separate, and adds those of more.
func sameReason(reason, names string, more ...map[string]string) map[string]string {
	byName := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		byName[name] = reason
	}
	for _, other := range more {
		maps.Copy(byName, other)
	}
	return byName
}

// untestedExtensions explains all the functions and constants of an extension.
var untestedExtensions = sameReason(notClaimed, `
	cl_APPLE_SetMemObjectDestructor cl_APPLE_ContextLoggingFunctions cl_amd_device_attribute_query
	cl_arm_controlled_kernel_termination cl_arm_get_core_id cl_arm_import_memory cl_arm_job_slot_selection cl_arm_printf
	cl_arm_scheduling_controls cl_ext_image_from_buffer cl_ext_image_requirements_info cl_img_cached_allocations
	cl_img_cancel_command cl_img_generate_mipmap cl_img_mem_properties cl_img_safety_mechanisms cl_intel_accelerator
	cl_intel_advanced_motion_estimation cl_intel_command_queue_families cl_intel_create_buffer_with_properties
	cl_intel_create_mem_object_properties cl_intel_device_side_avc_motion_estimation cl_intel_driver_diagnostics
	cl_intel_mem_force_host_memory cl_intel_motion_estimation cl_intel_planar_yuv cl_intel_program_scope_host_pipe
	cl_intel_queue_no_sync_operations cl_khr_initialize_memory cl_khr_mipmap_image cl_khr_unified_svm
	cl_qcom_ext_host_ptr cl_qcom_perf_hint`,
	sameReason(graphicsAPI, `
		cl_img_use_gralloc_ptr cl_intel_simultaneous_sharing cl_khr_external_semaphore_dx_fence
		cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32`),
	sameReason(supersededBy, "cl_ext_device_fission cl_ext_migrate_memobject"),
	sameReason("It is a query of the ICD loader, and not of a driver.", "cl_loader_info"),
	sameReason(in("tensor_ext"), "cl_exp_tensor cl_exp_defined_builtin_kernels"),
)

var extensionFunctionsWithoutRows = sameReason(loaderOnly,
	"clIcdGetPlatformIDsKHR clIcdGetFunctionAddressForPlatformKHR clIcdSetPlatformDispatchDataKHR",
	sameReason(graphicsAPI, "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"),
	sameReason(notClaimed, "clTerminateContextKHR"),
	sameReason("The extension's text has dropped it.", "clEnqueueMemsetINTEL"),
)

const (
	noAdvice   = "The extension defines no advice, so a driver may refuse any call for that reason first."
	failedWait = "What follows a failed event is implementation-defined, and the function does not block."
)

var extensionErrorsWithoutRows = map[string]string{
	"clCreateSemaphoreWithPropertiesKHR CL_INVALID_OPERATION":                   graphicsAPI,
	"clEnqueueWaitSemaphoresKHR CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST":   failedWait,
	"clEnqueueSignalSemaphoresKHR CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST": failedWait,

	"clEnqueueMemAdviseINTEL CL_INVALID_CONTEXT":         noAdvice,
	"clEnqueueMemAdviseINTEL CL_INVALID_EVENT_WAIT_LIST": noAdvice,

	"clGetKernelSuggestedLocalWorkSizeKHR CL_INVALID_OPERATION": noSVM,
	"clCreateProgramWithILKHR CL_INVALID_OPERATION":             "A device with the extension has an IL.",
	"clSetKernelArgDevicePointerEXT CL_INVALID_OPERATION":       "Only a device with the extension runs its cases.",
}

var extensionConstantsWithoutRows = sameReason(notClaimed, "CL_CONTEXT_TERMINATE_KHR",
	sameReason(graphicsAPI, "CL_MEM_DEVICE_HANDLE_LIST_KHR"),
	sameReason(in("subgroup/layout"), "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL"),
)
