/* An OpenCL layer that makes a real driver refuse more.
 *
 *   STRICT_LOG          if set, no program builds, and this is the log
 *   STRICT_BYTES        the device claims this as its largest constant buffer, and refuses any larger buffer
 *   STRICT_EXTENSIONS   the extensions that the device claims
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static struct _cl_icd_dispatch real, ours;

static cl_int answer(const void *value, size_t bytes, void *out, size_t *size)
{
	if (out) memcpy(out, value, bytes);
	if (size) *size = bytes;
	return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *out, size_t *size)
{
	const char *bytes = getenv("STRICT_BYTES"), *extensions = getenv("STRICT_EXTENSIONS");
	if (bytes && name == CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) return answer(&(cl_ulong){atol(bytes)}, 8, out, size);
	if (extensions && name == CL_DEVICE_EXTENSIONS) return answer(extensions, strlen(extensions) + 1, out, size);
	return real.clGetDeviceInfo(device, name, room, out, size);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
	const char *bytes = getenv("STRICT_BYTES");
	if (bytes && size > (size_t)atol(bytes)) {
		*status = CL_INVALID_BUFFER_SIZE;
		return NULL;
	}
	return real.clCreateBuffer(context, flags, size, host, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
		    void (*notify)(cl_program, void *), void *data)
{
	if (getenv("STRICT_LOG")) return CL_BUILD_PROGRAM_FAILURE;
	return real.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room, void *out,
			 size_t *size)
{
	const char *log = getenv("STRICT_LOG");
	if (log && name == CL_PROGRAM_BUILD_LOG) return answer(log, strlen(log) + 1, out, size);
	return real.clGetProgramBuildInfo(program, device, name, room, out, size);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *out, size_t *size)
{
	if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
	return answer(&(cl_layer_api_version){CL_LAYER_API_VERSION_100}, sizeof(cl_layer_api_version), out, size);
}

cl_int clInitLayer(cl_uint count, const struct _cl_icd_dispatch *next, cl_uint *our_count,
		   const struct _cl_icd_dispatch **our_table)
{
	*our_count = sizeof ours / sizeof(void *);
	memcpy(&real, next, sizeof(void *) * (count < *our_count ? count : *our_count));
	ours.clGetDeviceInfo = device_info;
	ours.clCreateBuffer = create_buffer;
	ours.clBuildProgram = build;
	ours.clGetProgramBuildInfo = build_info;
	*our_table = &ours;
	return CL_SUCCESS;
}
