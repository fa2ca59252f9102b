/* An OpenCL layer that makes a real driver misbehave.
 *
 *   HOSTILE_AT     the call: clGetDeviceIDs, clCreateSubBuffer, clFinish, clEnqueueReadBuffer, clEnqueueReadImage,
 *                  clGetMemObjectInfo, clGetKernelWorkGroupInfo, clGetSupportedImageFormats, clBuildProgram,
 *                  clEnqueueNDRangeKernel, or exit (for an exit handler, once a context has been made)
 *   HOSTILE_DOES   segfault, abort, exit, hang, flood, refuse, reboot (kill the parent), rename (the device),
 *                  dump (writes a file and aborts), leak (exits with 23),
 *                  lose (the device, until the mark is removed), nothing (but write the mark),
 *                  overrun (by HOSTILE_N bytes), flip (a read's first byte), zero (the answer), unlist (formats)
 *   HOSTILE_MARK   a file that gets the process id; with HOSTILE_ONCE, nothing happens once it exists
 *   HOSTILE_TALLY  if set, the mark gets a line each time
 *   HOSTILE_LOG    the build log; HOSTILE_HELLO is printed at start-up
 *   HOSTILE_NOT_FIRST  if set, nothing happens until the mark exists, and the first call creates it
 *   HOSTILE_SLEEP  the seconds that each launch takes longer
 *   HOSTILE_NTH    if set, only that one of a process's calls goes wrong
 *   HOSTILE_HAS    if set, only the build of a source with all these words goes wrong
 *   HOSTILE_TYPE   if set, only images of these channel types are misread or unlisted
 *   HOSTILE_FROM   if set, each source has this word replaced by HOSTILE_TO
 *   HOSTILE_xxxx   the answer to the device query of that hexadecimal number: a number, text, or "error"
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
static int does(const char *what) { return is("HOSTILE_DOES", what); }
static int marked(void) { return getenv("HOSTILE_MARK") && !access(getenv("HOSTILE_MARK"), F_OK); }

static int is_chosen(cl_image_format format)
{
	char type[16];
	sprintf(type, "%x", format.image_channel_data_type);
	return !getenv("HOSTILE_TYPE") || strstr(getenv("HOSTILE_TYPE"), type);
}

static void write_pid(const char *name)
{
	FILE *file = fopen(name, getenv("HOSTILE_TALLY") ? "a" : "w");
	fprintf(file, "%d\n", getpid());
	fclose(file);
}

/* Returns whether this call should go wrong. It may also crash or hang. */
static int misbehave(const char *call)
{
	static int calls;
	if (!is("HOSTILE_AT", call) || (getenv("HOSTILE_ONCE") && marked())) return 0;
	if (getenv("HOSTILE_NTH") && ++calls != atoi(getenv("HOSTILE_NTH"))) return 0;
	if (getenv("HOSTILE_NOT_FIRST") && !marked()) return write_pid(getenv("HOSTILE_MARK")), 0;
	if (getenv("HOSTILE_MARK")) write_pid(getenv("HOSTILE_MARK"));
	fputs("last words \033[2J\n", stderr);
	if (does("segfault")) *(volatile int *)0 = 0;
	if (does("dump")) write_pid("driver.dump");
	if (does("abort") || does("dump")) abort();
	if (does("exit")) exit(0);
	if (does("leak")) _exit(23);
	if (does("reboot")) kill(getppid(), SIGKILL), pause();
	while (does("hang")) pause();
	while (does("flood")) puts("last words, again and again and again and again and again and again");
	return !does("nothing");
}

/* Corrupts what a call has written to host memory. */
static cl_int spoil(const char *call, cl_int status, void *memory, size_t size)
{
	if (status || !memory || !misbehave(call)) return status;
	if (does("overrun")) memset((char *)memory + size, 0xa5, atoi(getenv("HOSTILE_N")));
	if (does("flip")) *(unsigned char *)memory ^= 0x40;
	if (does("zero")) memset(memory, 0, size);
	return status;
}

static cl_int get_device_ids(cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *d, cl_uint *count)
{
	return misbehave("clGetDeviceIDs") ? CL_OUT_OF_RESOURCES : real.clGetDeviceIDs(p, t, n, d, count);
}

static void at_exit(void) { misbehave("exit"); }

static cl_context create_context(const cl_context_properties *p, cl_uint n, const cl_device_id *d,
				 void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status)
{
	if (does("lose") && marked()) return *status = CL_DEVICE_NOT_AVAILABLE, NULL;
	atexit(at_exit);
	return real.clCreateContext(p, n, d, notify, data, status);
}

static cl_mem create_sub_buffer(cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *info, cl_int *status)
{
	if (misbehave("clCreateSubBuffer")) return *status = CL_INVALID_OPERATION, NULL;
	return real.clCreateSubBuffer(m, f, t, info, status);
}

static cl_program create_program(cl_context c, cl_uint n, const char **texts, const size_t *lengths, cl_int *status)
{
	static char source[1 << 20];
	const char *changed = source;
	if (!getenv("HOSTILE_FROM") || n != 1) return real.clCreateProgramWithSource(c, n, texts, lengths, status);
	snprintf(source, sizeof source, "#undef %1$s\n#define %1$s %2$s\n#line 1\n%3$s", getenv("HOSTILE_FROM"),
		getenv("HOSTILE_TO"), texts[0]);
	return real.clCreateProgramWithSource(c, 1, &changed, NULL, status);
}

static int has_words(cl_program program)
{
	static char source[1 << 20];
	char words[256];
	snprintf(words, sizeof words, "%s", getenv("HOSTILE_HAS") ? getenv("HOSTILE_HAS") : "");
	real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
	for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
		if (!strstr(source, word)) return 0;
	return 1;
}

static cl_int build(cl_program p, cl_uint n, const cl_device_id *d, const char *options,
		    void (*notify)(cl_program, void *), void *data)
{
	if (has_words(p) && misbehave("clBuildProgram")) return CL_BUILD_PROGRAM_FAILURE;
	return real.clBuildProgram(p, n, d, options, notify, data);
}

static cl_int get_build_info(cl_program p, cl_device_id d, cl_program_build_info what,
	size_t size, void *value, size_t *needed)
{
	const char *log = getenv("HOSTILE_LOG");
	if (!log || what != CL_PROGRAM_BUILD_LOG) return real.clGetProgramBuildInfo(p, d, what, size, value, needed);
	if (needed) *needed = strlen(log) + 1;
	if (value) snprintf(value, size, "%s", log);
	return CL_SUCCESS;
}

static cl_int launch(cl_command_queue q, cl_kernel k, cl_uint dimensions, const size_t *offset, const size_t *global,
		     const size_t *local, cl_uint n, const cl_event *wait, cl_event *event)
{
	if (getenv("HOSTILE_SLEEP")) sleep(atoi(getenv("HOSTILE_SLEEP")));
	if (misbehave("clEnqueueNDRangeKernel")) return CL_OUT_OF_RESOURCES;
	return real.clEnqueueNDRangeKernel(q, k, dimensions, offset, global, local, n, wait, event);
}

static cl_int finish(cl_command_queue q) { return misbehave("clFinish") ? CL_OUT_OF_RESOURCES : real.clFinish(q); }

static cl_int read_buffer(cl_command_queue q, cl_mem m, cl_bool block, size_t offset, size_t size, void *to,
			  cl_uint n, const cl_event *wait, cl_event *event)
{
	return spoil("clEnqueueReadBuffer", real.clEnqueueReadBuffer(q, m, block, offset, size, to, n, wait, event), to, size);
}

static cl_int read_image(cl_command_queue q, cl_mem m, cl_bool block, const size_t *origin, const size_t *region,
			 size_t row, size_t slice, void *to, cl_uint n, const cl_event *wait, cl_event *event)
{
	cl_image_format format;
	size_t texel;
	cl_int status = real.clEnqueueReadImage(q, m, block, origin, region, row, slice, to, n, wait, event);
	real.clGetImageInfo(m, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
	real.clGetImageInfo(m, CL_IMAGE_ELEMENT_SIZE, sizeof texel, &texel, NULL);
	if (!is_chosen(format)) return status;
	return spoil("clEnqueueReadImage", status, to, texel * region[0] * region[1] * region[2]);
}

static cl_int get_mem_info(cl_mem m, cl_mem_info what, size_t size, void *value, size_t *needed)
{
	return spoil("clGetMemObjectInfo", real.clGetMemObjectInfo(m, what, size, value, needed), value, size);
}

static cl_int get_group_info(cl_kernel k, cl_device_id d, cl_kernel_work_group_info what,
	size_t size, void *value, size_t *needed)
{
	return spoil("clGetKernelWorkGroupInfo", real.clGetKernelWorkGroupInfo(k, d, what, size, value, needed), value, size);
}

static cl_int get_formats(cl_context c, cl_mem_flags f, cl_mem_object_type t,
	cl_uint n, cl_image_format *list, cl_uint *count)
{
	if (does("unlist")) {
		cl_image_format all[1024];
		cl_uint listed = 0, kept = 0;
		cl_int status = real.clGetSupportedImageFormats(c, f, t, 1024, all, &listed);
		for (cl_uint i = 0; i < listed; i++)
			if (!is_chosen(all[i])) all[kept++] = all[i];
		if (list) memcpy(list, all, (n < kept ? n : kept) * sizeof *list);
		if (count) *count = kept;
		return status;
	}
	return spoil("clGetSupportedImageFormats", real.clGetSupportedImageFormats(c, f, t, n, list, count),
		count, sizeof *count);
}

static cl_int get_device_info(cl_device_id d, cl_device_info what, size_t size, void *value, size_t *needed)
{
	char variable[32], *end;
	sprintf(variable, "HOSTILE_%x", what);
	const char *answer = getenv(variable);
	if (what == CL_DEVICE_NAME && does("rename")) answer = "=1+1 </script><img src=x> \"*/ ??/ \033[31m\xff\n|`";
	if (!answer) return real.clGetDeviceInfo(d, what, size, value, needed);
	if (!strcmp(answer, "error")) return CL_OUT_OF_RESOURCES;
	cl_ulong number = strtoull(answer, &end, 0);
	if (*end) {
		if (needed) *needed = strlen(answer) + 1;
		if (value) snprintf(value, size, "%s", answer);
		return CL_SUCCESS;
	}
	for (size_t at = 0; value && at < size; at += sizeof number)
		memcpy((char *)value + at, &number, size - at < sizeof number ? size - at : sizeof number);
	return real.clGetDeviceInfo(d, what, 0, NULL, needed ? needed : &size);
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
	if (getenv("HOSTILE_HELLO")) puts(getenv("HOSTILE_HELLO"));
	ours = real;
	ours.clCreateProgramWithSource = create_program;
	ours.clGetDeviceIDs = get_device_ids;
	ours.clCreateContext = create_context;
	ours.clCreateSubBuffer = create_sub_buffer;
	ours.clBuildProgram = build;
	ours.clGetProgramBuildInfo = get_build_info;
	ours.clEnqueueNDRangeKernel = launch;
	ours.clFinish = finish;
	ours.clEnqueueReadBuffer = read_buffer;
	ours.clEnqueueReadImage = read_image;
	ours.clGetMemObjectInfo = get_mem_info;
	ours.clGetKernelWorkGroupInfo = get_group_info;
	ours.clGetSupportedImageFormats = get_formats;
	ours.clGetDeviceInfo = get_device_info;
	*our_entries = size / sizeof(void *);
	*layer = &ours;
	return CL_SUCCESS;
}
