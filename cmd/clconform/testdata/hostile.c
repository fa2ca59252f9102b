/* An OpenCL layer that makes a real driver misbehave.
 *
 *   HOSTILE_AT     the call: clGetDeviceIDs, clCreateSubBuffer or clFinish
 *   HOSTILE_DOES   segfault, abort, exit, hang, flood, refuse, murder (kills the supervisor) or rename (the device)
 *   HOSTILE_MARK   a file that gets the process id; with HOSTILE_ONCE, nothing happens once it exists
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct _cl_icd_dispatch real, ours;

static int is(const char *variable, const char *value) { return getenv(variable) && !strcmp(getenv(variable), value); }

/* Tells whether to refuse the call, if it returns at all. */
static int misbehave(const char *call)
{
	const char *mark = getenv("HOSTILE_MARK");
	if (!is("HOSTILE_AT", call) || (getenv("HOSTILE_ONCE") && !access(mark, F_OK))) return 0;
	if (mark) {
		FILE *file = fopen(mark, "w");
		fprintf(file, "%d\n", getpid());
		fclose(file);
	}
	fputs("last words \033[2J\n", stderr);
	if (is("HOSTILE_DOES", "segfault")) *(volatile int *)0 = 0;
	if (is("HOSTILE_DOES", "abort")) abort();
	if (is("HOSTILE_DOES", "exit")) exit(0);
	if (is("HOSTILE_DOES", "murder")) kill(getppid(), SIGKILL);
	while (is("HOSTILE_DOES", "hang") || is("HOSTILE_DOES", "murder")) pause();
	while (is("HOSTILE_DOES", "flood")) puts("last words, again and again and again and again and again and again");
	return 1;
}

static cl_int get_device_ids(cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *d, cl_uint *count)
{
	return misbehave("clGetDeviceIDs") ? CL_OUT_OF_RESOURCES : real.clGetDeviceIDs(p, t, n, d, count);
}

static cl_mem create_sub_buffer(cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *info, cl_int *status)
{
	if (misbehave("clCreateSubBuffer")) return *status = CL_INVALID_OPERATION, NULL;
	return real.clCreateSubBuffer(m, f, t, info, status);
}

static cl_int finish(cl_command_queue q) { return misbehave("clFinish") ? CL_OUT_OF_RESOURCES : real.clFinish(q); }

static cl_int get_device_info(cl_device_id d, cl_device_info what, size_t size, void *value, size_t *needed)
{
	static const char name[] = "=1+1 </script><img src=x> \"*/ ??/ \033[31m\xff\n|`";
	if (what != CL_DEVICE_NAME || !is("HOSTILE_DOES", "rename")) return real.clGetDeviceInfo(d, what, size, value, needed);
	if (needed) *needed = sizeof name;
	if (value) memcpy(value, name, size < sizeof name ? size : sizeof name);
	return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info what, size_t size, void *value, size_t *needed)
{
	if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
	if (needed) *needed = sizeof(cl_layer_api_version);
	if (value && size >= sizeof(cl_layer_api_version)) *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
	return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *our_entries, const cl_icd_dispatch **layer)
{
	size_t size = entries * sizeof(void *) < sizeof real ? entries * sizeof(void *) : sizeof real;
	memcpy(&real, target, size);
	ours = real;
	ours.clGetDeviceIDs = get_device_ids;
	ours.clCreateSubBuffer = create_sub_buffer;
	ours.clFinish = finish;
	ours.clGetDeviceInfo = get_device_info;
	*our_entries = size / sizeof(void *);
	*layer = &ours;
	return CL_SUCCESS;
}
