// The build options choose the type T and the address space, and define a macro for each group of functions that the
// device claims. The host reads and writes float, and every value is exact in half too.
#if WIDTH == 16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#elif WIDTH == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define RELAXED memory_order_relaxed, memory_scope_work_group

// A kernel first applies two functions to an object that one work-item owns, and stores what they return. Then all the
// work-items of a work-group apply the first function to one object, and the second function to another.
#define TEST(name, first, second) \
	kernel void name(global float *out, global const float *in, SPACE T *objects) \
	{ \
		size_t id = get_local_id(0), size = get_local_size(0); \
		objects += GROUP * size * 3; \
		in += get_global_id(0) * 3; \
		out += get_global_id(0) * 5; \
		objects[id] = objects[size + id] = objects[2 * size + id] = (T)in[0]; \
		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
		out[0] = first((volatile SPACE ATOMIC_T *)objects + id, (T)in[1], RELAXED); \
		out[1] = second((volatile SPACE ATOMIC_T *)objects + id, (T)in[2], RELAXED); \
		first((volatile SPACE ATOMIC_T *)objects + size, (T)in[1], RELAXED); \
		second((volatile SPACE ATOMIC_T *)objects + 2 * size, (T)in[2], RELAXED); \
		barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
		out[2] = objects[id]; \
		out[3] = objects[size]; \
		out[4] = objects[2 * size]; \
	}

#ifdef IN_LOCAL
#define SPACE local
#define GROUP 0
#else
#define SPACE global
#define GROUP get_group_id(0)
#endif

#ifdef HAS_add
TEST(add, atomic_fetch_add_explicit, atomic_fetch_sub_explicit)
#endif

#ifdef HAS_min_max
TEST(min_max, atomic_fetch_min_explicit, atomic_fetch_max_explicit)
#endif

#ifdef HAS_load_store
kernel void load_store(global float *out, global const float *in, SPACE ATOMIC_T *objects)
{
	volatile SPACE ATOMIC_T *object = objects + GROUP * get_local_size(0) + get_local_id(0);
	in += get_global_id(0) * 3;
	out += get_global_id(0) * 5;
	atomic_store_explicit(object, (T)in[0], RELAXED);
	out[0] = atomic_load_explicit(object, RELAXED);
	out[1] = atomic_exchange_explicit(object, (T)in[1], RELAXED);
	out[2] = atomic_exchange_explicit(object, (T)in[2], RELAXED);
	out[3] = atomic_load_explicit(object, RELAXED);
	atomic_store_explicit(object, (T)in[1], RELAXED);
	out[4] = atomic_load_explicit(object, RELAXED);
}
#endif
