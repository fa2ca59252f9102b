/* An application for `capture`. Its argument chooses what it does:
 *
 *   kinds    launches a kernel with each kind of argument, and prints a sum of each result
 *   repeat   launches one kernel with the same inputs three times, then with four other values, from two threads
 *   gated    launches a kernel behind a user event, which it sets only afterwards
 *   stuck    does the same five times, and never sets the event
 *   flagged  launches a kernel behind a command that ends only after the launch has been queued
 *   cached   launches a kernel from a binary
 *   refused  makes a launch that the driver refuses
 *   crash    launches a kernel that crashes the process
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *source =
	"#include \"factor.h\"\n"
	"typedef struct { int a, b, c; } three;\n"
	"typedef struct node { global struct node *next; long value; } node;\n"
	"kernel void add(global int *x, int n) { x[get_global_id(0)] += FACTOR * n * sizeof TEXT(ab); }\n"
	"kernel void wild(global int *x) { x[(1L << 44) + x[0]] = 1; }\n"
	"kernel void values(global int *x, three t, local int *tile, global int *none, int4 v) {\n"
	"    tile[get_local_id(0)] = x[get_global_id(0)];\n"
	"    barrier(CLK_LOCAL_MEM_FENCE);\n"
	"    x[get_global_id(0)] = tile[3 - get_local_id(0)] + t.c + v.w + (none == 0);\n"
	"}\n"
	"kernel void aliases(global int *a, global int *same, global int *part) { a[128] = 5; same[1] = part[0] + a[1]; }\n"
	"kernel void images(read_only image3d_t in, sampler_t s, read_only image1d_array_t rows, write_only image2d_t out) {\n"
	"    write_imageui(out, (int2)(1, 1), read_imageui(in, s, (int4)(9, 1, 1, 0)) + read_imageui(rows, (int2)(1, 2)));\n"
	"}\n"
	"kernel void walk(global node *n) { n->value = n->next->value + 1; n->next->next = n; }\n";

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static int numbers[256];

static void check(cl_int status, int line)
{
	if (status) exit(printf("status %d at line %d\n", status, line));
}

#define CHECK(call) check(call, __LINE__)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof value, &value))

static cl_mem new_buffer(cl_mem_flags flags)
{
	return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | flags, sizeof numbers, numbers, NULL);
}

static cl_mem new_image(cl_image_desc desc)
{
	return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &desc, numbers, NULL);
}

static void launch(cl_kernel kernel, size_t items)
{
	size_t local = items < 4 ? 1 : 4;
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &local, 0, NULL, NULL));
	CHECK(clFinish(queue));
}

static void print_sum(const char *name, const void *memory, size_t size)
{
	unsigned sum = 0;
	for (size_t i = 0; i < size; i++) sum = 31 * sum + ((const unsigned char *)memory)[i];
	printf("%s %u\n", name, sum);
}

static void print_buffer(const char *name, cl_mem buffer)
{
	int result[256];
	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
	print_sum(name, result, sizeof result);
}

static cl_kernel new_add(cl_mem x, int n)
{
	cl_kernel kernel = clCreateKernel(program, "add", NULL);
	SET(kernel, 0, x);
	SET(kernel, 1, n);
	return kernel;
}

static void launch_buffers(void)
{
	cl_mem x = new_buffer(0);
	cl_kernel kernel = clCreateKernel(program, "values", NULL);
	int three[3] = {1, 2, 3}, four[4] = {4, 5, 6, 7};
	SET(kernel, 0, x);
	SET(kernel, 1, three);
	CHECK(clSetKernelArg(kernel, 2, 16, NULL));
	CHECK(clSetKernelArg(kernel, 3, sizeof x, NULL));
	SET(kernel, 4, four);
	launch(kernel, 8);
	print_buffer("values", x);

	cl_mem part = clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){512, 64}, NULL);
	kernel = clCreateKernel(program, "aliases", NULL);
	SET(kernel, 0, x);
	SET(kernel, 1, x);
	SET(kernel, 2, part);
	launch(kernel, 1);
	print_buffer("aliases", x);

	cl_mem hidden = new_buffer(CL_MEM_HOST_NO_ACCESS);
	launch(new_add(hidden, 2), 8);
	CHECK(clEnqueueCopyBuffer(queue, hidden, x, 0, 0, sizeof numbers, 0, NULL, NULL));
	print_buffer("add", x);
}

static void launch_images(void)
{
	cl_mem in = new_image((cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 4, 3, 2});
	cl_mem rows = new_image((cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, .image_array_size = 3});
	cl_mem out = new_image((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, 2});
	cl_sampler_properties properties[] = {
		CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, 0};
	cl_sampler sampler = clCreateSamplerWithProperties(context, properties, NULL);
	cl_kernel kernel = clCreateKernel(program, "images", NULL);
	SET(kernel, 0, in);
	SET(kernel, 1, sampler);
	SET(kernel, 2, rows);
	SET(kernel, 3, out);
	launch(kernel, 1);
	int texels[6];
	CHECK(clEnqueueReadImage(queue, out, CL_TRUE, (size_t[3]){0}, (size_t[]){3, 2, 1}, 0, 0, texels, 0, NULL, NULL));
	print_sum("images", texels, sizeof texels);
}

static void launch_svm(void)
{
	cl_long *first = clSVMAlloc(context, 0, 32, 0), *second = clSVMAlloc(context, 0, 32, 0);
	cl_long first_nodes[4] = {0, 0, (cl_long)(second + 2), 0}, second_nodes[4] = {0, 0, 0, 41};
	CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, first, first_nodes, 32, 0, NULL, NULL));
	CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, second, second_nodes, 32, 0, NULL, NULL));
	cl_kernel kernel = clCreateKernel(program, "walk", NULL);
	CHECK(clSetKernelArgSVMPointer(kernel, 0, first + 2));
	CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof second, &second));
	launch(kernel, 1);
	CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, first_nodes, first, 32, 0, NULL, NULL));
	printf("walk gives %d\n", (int)first_nodes[3]);
}

static void *launch_two(void *first)
{
	for (int n = *(int *)first; n < *(int *)first + 2; n++) launch(new_add(new_buffer(0), n), 8);
	return NULL;
}

static void repeat(void)
{
	for (int i = 0; i < 3; i++) launch(new_add(new_buffer(0), 1), 8);
	pthread_t thread;
	pthread_create(&thread, NULL, launch_two, &(int){2});
	launch_two(&(int){4});
	pthread_join(thread, NULL);
}

static void gated(void)
{
	cl_mem x = new_buffer(0);
	cl_event gate = clCreateUserEvent(context, NULL);
	CHECK(clEnqueueFillBuffer(queue, x, &(int){7}, 4, 0, sizeof numbers, 1, &gate, NULL));
	CHECK(clEnqueueNDRangeKernel(queue, new_add(x, 1), 1, NULL, &(size_t){8}, NULL, 0, NULL, NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	print_buffer("add", x);
}

static void stuck(void)
{
	cl_event gate = clCreateUserEvent(context, NULL);
	for (int n = 0; n < 5; n++)
		CHECK(clEnqueueNDRangeKernel(queue, new_add(new_buffer(0), n), 1, NULL, &(size_t){8}, NULL, 1, &gate, NULL));
	_exit(5);
}

static _Atomic int is_queued;

static void await_flag(void *unused)
{
	while (!is_queued) usleep(1000);
}

static void flagged(void)
{
	cl_mem x = new_buffer(0);
	CHECK(clEnqueueNativeKernel(queue, await_flag, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
	CHECK(clEnqueueNDRangeKernel(queue, new_add(x, 1), 1, NULL, &(size_t){8}, NULL, 0, NULL, NULL));
	is_queued = 1;
	print_buffer("add", x);
}

static void cached(cl_device_id device)
{
	size_t size;
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
	const unsigned char *binary = malloc(size);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
	program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	launch(new_add(new_buffer(0), 1), 8);
}

int main(int count, char **words)
{
	cl_platform_id platform;
	cl_device_id device;
	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, "-I include -D TEXT(x)=#x", NULL, NULL));
	for (int i = 0; i < 256; i++) numbers[i] = 0x01010101 * (i % 100);

	if (!strcmp(words[1], "kinds")) launch_buffers(), launch_images(), launch_svm();
	if (!strcmp(words[1], "repeat")) repeat();
	if (!strcmp(words[1], "gated")) gated();
	if (!strcmp(words[1], "stuck")) stuck();
	if (!strcmp(words[1], "flagged")) flagged();
	if (!strcmp(words[1], "cached")) cached(device);
	if (!strcmp(words[1], "refused"))
		printf("%d\n", clEnqueueNDRangeKernel(queue, new_add(new_buffer(0), 1), 1, NULL, &(size_t){7}, &(size_t){4}, 0, NULL, NULL));
	if (!strcmp(words[1], "crash")) {
		cl_mem x = new_buffer(0);
		cl_kernel kernel = clCreateKernel(program, "wild", NULL);
		SET(kernel, 0, x);
		launch(kernel, 1);
	}
	return 5;
}
