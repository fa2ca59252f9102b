/* A driver for Windows that lists one device, and can misbehave. scripts/test-windows.sh builds it.
 * It works as an ICD, and also in the place of OpenCL.dll.
 *
 *   NAME         a macro: the name of the platform and of its device
 *   DRIVER_DOES  a variable: what clCreateBuffer does before it refuses an empty buffer
 *   DRIVER_MARK  a variable: a file that gets a line when the library is loaded, and one when it hangs
 */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_API_ENTRY __declspec(dllexport)
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static cl_icd_dispatch table;
static struct object { cl_icd_dispatch *table; void *data; } the_platform = {&table}, the_device = {&table};

static void mark(const char *event)
{
	FILE *file = getenv("DRIVER_MARK") ? fopen(getenv("DRIVER_MARK"), "ab") : NULL;
	if (file) fprintf(file, "%s %s\n", NAME, event), fclose(file);
}

static cl_int answer(const void *value, size_t size, size_t room, void *to, size_t *size_to)
{
	if (to && room < size) return CL_INVALID_VALUE;
	if (to) memcpy(to, value, size);
	if (size_to) *size_to = size;
	return CL_SUCCESS;
}

#define TEXT_ANSWER(text) answer(text, sizeof text, room, to, size)
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to, size)

static cl_int list(struct object *object, void **objects, cl_uint *count)
{
	if (objects) *objects = object;
	if (count) *count = 1;
	return CL_SUCCESS;
}

static void *create(cl_int *status)
{
	if (status) *status = CL_SUCCESS;
	return memcpy(malloc(sizeof the_device), &the_device, sizeof the_device);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	return list(&the_platform, (void **)platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count)
{
	return list(&the_device, (void **)devices, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *to, size_t *size)
{
	if (name == CL_PLATFORM_VERSION) return TEXT_ANSWER("OpenCL 1.2 ");
	if (name == CL_PLATFORM_EXTENSIONS) return TEXT_ANSWER("cl_khr_icd");
	return TEXT_ANSWER(NAME);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *to, size_t *size)
{
	switch (name) {
	case CL_DEVICE_NAME: return TEXT_ANSWER(NAME);
	case CL_DRIVER_VERSION: return TEXT_ANSWER("1.0");
	case CL_DEVICE_VERSION: return TEXT_ANSWER("OpenCL 1.2 ");
	case CL_DEVICE_OPENCL_C_VERSION: return TEXT_ANSWER("OpenCL C 1.2 ");
	case CL_DEVICE_PROFILE: return TEXT_ANSWER("FULL_PROFILE");
	case CL_DEVICE_EXTENSIONS: return TEXT_ANSWER("");
	case CL_DEVICE_TYPE: return ANSWER(cl_device_type, CL_DEVICE_TYPE_CPU);
	case CL_DEVICE_IMAGE_SUPPORT: return ANSWER(cl_bool, CL_FALSE);
	case CL_DEVICE_ENDIAN_LITTLE: return ANSWER(cl_bool, CL_TRUE);
	case CL_DEVICE_GLOBAL_MEM_SIZE:
	case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(cl_ulong, 1 << 30);
	}
	return CL_INVALID_VALUE;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
			   void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status)
{
	return create(status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status)
{
	return create(status);
}

cl_int clFinish(cl_command_queue queue) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return CL_SUCCESS; }
cl_int clReleaseContext(cl_context context) { return CL_SUCCESS; }
cl_int clReleaseMemObject(cl_mem memory) { return CL_SUCCESS; }

static DWORD WINAPI crash(void *nothing) { return *(volatile DWORD *)nothing = 1; }

static LONG WINAPI ignore(EXCEPTION_POINTERS *exception) { return EXCEPTION_CONTINUE_EXECUTION; }

/* Raises exceptions and deals with them, as libraries do to name a thread or to notice an access to a page. */
static void recover(void)
{
	void *handler = AddVectoredExceptionHandler(0, ignore);
	RaiseException(0x406D1388, 0, 0, NULL);
	RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
	RemoveVectoredExceptionHandler(handler);
}

static int does(const char *action) { return getenv("DRIVER_DOES") && !strcmp(getenv("DRIVER_DOES"), action); }

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
	if (size) {
		struct object *buffer = create(status);
		buffer->data = calloc(1, size);
		if (host) memcpy(buffer->data, host, size);
		return (cl_mem)buffer;
	}
	if (getenv("DRIVER_DOES")) fputs("last words\n", stderr), fflush(stderr);
	if (does("crash")) crash(NULL);
	if (does("crash-in-thread")) WaitForSingleObject(CreateThread(NULL, 0, crash, NULL, 0, NULL), INFINITE);
	if (does("exit")) exit(7);
	if (does("hang")) mark("hangs"), Sleep(INFINITE);
	if (does("recover")) recover();
	while (does("flood")) printf("%999s\n", "last words");
	if (status) *status = CL_INVALID_BUFFER_SIZE;
	return NULL;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *to,
			   cl_uint count, const cl_event *events, cl_event *event)
{
	memcpy(to, (char *)((struct object *)buffer)->data + offset, size);
	return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) { return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : clGetPlatformIDs; }

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved)
{
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	mark("is loaded");
	table = (cl_icd_dispatch){
		.clGetPlatformInfo = clGetPlatformInfo,
		.clGetDeviceIDs = clGetDeviceIDs,
		.clGetDeviceInfo = clGetDeviceInfo,
		.clCreateContext = clCreateContext,
		.clCreateCommandQueue = clCreateCommandQueue,
		.clCreateBuffer = clCreateBuffer,
		.clEnqueueReadBuffer = clEnqueueReadBuffer,
		.clFinish = clFinish,
		.clReleaseCommandQueue = clReleaseCommandQueue,
		.clReleaseContext = clReleaseContext,
		.clReleaseMemObject = clReleaseMemObject,
	};
	return TRUE;
}
