package hostapi

// This file says why some parts of the API have no row. complete_test.go reads it.

var functionsWithoutRows = map[string]string{}

const (
	exhaustion   = "It needs the driver to run out of a resource, which a test cannot bring about safely."
	mixedDevices = "It needs a context with two devices whose limits differ."
	noImages     = "It needs an image on a queue whose device has no images, so two different devices in one context."
	noSVM        = "It needs an SVM argument on a device without SVM, which clSetKernelArgSVMPointer refuses first."
	noProperties = "It shares its text with the function that takes properties."
)

func in(cases string) string { return "The cases " + cases + " check it." }

// errorsWithoutRows has keys that are an error code, or a function and an error code.
var errorsWithoutRows = map[string]string{
	"CL_OUT_OF_HOST_MEMORY":            exhaustion,
	"CL_OUT_OF_RESOURCES":              exhaustion,
	"CL_MEM_OBJECT_ALLOCATION_FAILURE": exhaustion,
	"CL_MAP_FAILURE":                   exhaustion,
	"CL_MISALIGNED_SUB_BUFFER_OFFSET":  mixedDevices,
	"CL_INVALID_IMAGE_SIZE":            mixedDevices,
	"CL_IMAGE_FORMAT_NOT_SUPPORTED":    mixedDevices,
	"CL_INVALID_PLATFORM":              "NULL is implementation-defined, and the ICD loader judges other values.",
	"CL_DEVICE_NOT_AVAILABLE":          "A device that is not available runs no case.",
	"CL_LINKER_NOT_AVAILABLE":          "A device without a linker has no compiler either, so it has no valid input.",
	"CL_MAX_SIZE_RESTRICTION_EXCEEDED": "It needs the SPIR-V decoration MaxByteOffset, and no driver need check that.",
	"CL_KERNEL_ARG_INFO_NOT_AVAILABLE": "A driver may have the information without being asked for it.",

	"clSetCommandQueueProperty CL_INVALID_OPERATION":        "Since OpenCL 1.1 the function may return any error.",
	"clSetCommandQueueProperty CL_INVALID_VALUE":            "Since OpenCL 1.1 the function may return any error.",
	"clSetCommandQueueProperty CL_INVALID_QUEUE_PROPERTIES": "Since OpenCL 1.1 the function may return any error.",

	"clCreateBuffer CL_INVALID_PROPERTY":                     noProperties,
	"clCreateImage CL_INVALID_PROPERTY":                      noProperties,
	"clEnqueueCopyImage CL_INVALID_OPERATION":                noImages,
	"clEnqueueFillImage CL_INVALID_OPERATION":                noImages,
	"clEnqueueCopyImageToBuffer CL_INVALID_OPERATION":        noImages,
	"clEnqueueCopyBufferToImage CL_INVALID_OPERATION":        noImages,
	"clEnqueueNDRangeKernel CL_INVALID_OPERATION":            noSVM,
	"clEnqueueTask CL_INVALID_OPERATION":                     noSVM,
	"clGetKernelSuggestedLocalWorkSize CL_INVALID_OPERATION": noSVM,

	"clSetUserEventStatus CL_INVALID_OPERATION":               in("commands/reject/event"),
	"clWaitForEvents CL_INVALID_CONTEXT":                      in("commands/reject/event"),
	"clWaitForEvents CL_INVALID_EVENT":                        in("commands/reject/event"),
	"clGetEventProfilingInfo CL_PROFILING_INFO_NOT_AVAILABLE": in("api/query/event"),
	"clCreateSubBuffer CL_MISALIGNED_SUB_BUFFER_OFFSET":       in("commands/reject/create"),
	"clSetMemObjectDestructorCallback CL_INVALID_VALUE":       in("commands/reject/create"),
	"clEnqueueMigrateMemObjects CL_INVALID_MEM_OBJECT":        in("commands/reject/migrate"),
	"clEnqueueSVMUnmap CL_INVALID_VALUE":                      in("commands/reject/svm"),
	"clEnqueueReadBuffer CL_INVALID_OPERATION":                in("api/flags/forbidden_access"),
	"clEnqueueWriteBuffer CL_INVALID_OPERATION":               in("api/flags/forbidden_access"),
	"clEnqueueReadImage CL_INVALID_OPERATION":                 in("api/flags/forbidden_access"),
	"clEnqueueWriteImage CL_INVALID_OPERATION":                in("api/flags/forbidden_access"),
	"clCreateImage CL_INVALID_IMAGE_SIZE":                     in("images/query/bad_descriptor"),
	"clEnqueueCopyImage CL_IMAGE_FORMAT_MISMATCH":             in("images/query/bad_command"),
	"clEnqueueCopyImage CL_MEM_COPY_OVERLAP":                  in("images/query/bad_command"),
	"clCreateProgramWithBinary CL_INVALID_BINARY":             in("commands/build/damaged_binary"),
	"clBuildProgram CL_INVALID_BINARY":                        in("commands/build/damaged_binary"),
}

// constantsWithoutRows has keys that are a constant or its C type.
var constantsWithoutRows = map[string]string{
	"CL_MEM_OBJECT_BUFFER": "It is an answer. As an argument it is invalid, which api/error checks.",
	"CL_MEM_OBJECT_PIPE":   "It is an answer, and no valid argument.",

	"CL_SAMPLER_MIP_FILTER_MODE": "The header cl.h reserves the value for cl_khr_mipmap_image.",
	"CL_SAMPLER_LOD_MIN":         "The header cl.h reserves the value for cl_khr_mipmap_image.",
	"CL_SAMPLER_LOD_MAX":         "The header cl.h reserves the value for cl_khr_mipmap_image.",

	"CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT": in("subgroup/layout"),
}
