// ROUTE_<name> picks the route, and S is its number of lanes. With REQUIRE the device has to use that size.

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef REQUIRE
#define KERNEL __attribute__((intel_reqd_sub_group_size(S))) kernel
#else
#define KERNEL kernel
#endif

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)
// The block functions for n elements of type T; n is empty for one.
#define BLOCK_READ(n) JOIN(intel_sub_group_block_read, SUFFIX, n)
#define BLOCK_WRITE(n) JOIN(intel_sub_group_block_write, SUFFIX, n)

// The attribute noinline is Clang's, and no part of OpenCL C.
#ifndef __has_attribute
#define noinline
#endif

// Some compilers inline any function that is short and has no branches, whatever its attributes. This loop never runs.
#define STAY_OUT_OF_LINE(memory, zero) for (uint i = 0; i < zero; i++) memory[i] = memory[i] * i + 1

#define LOCAL_ID (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define LOCAL_SIZE (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2))
#define GROUP_ID (uint)(get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))

// These are macros because a built-in that is called from a helper function is something else that a driver can break.
#if defined ROUTE_work_group
#define SUB_GROUP_ID 0u
#define SUB_GROUP_LANE LOCAL_ID
#define SUB_GROUP_SIZE LOCAL_SIZE
#define SUB_GROUP_MAX_SIZE LOCAL_SIZE
#elif defined ROUTE_emulated || defined ROUTE_warp
#define SUB_GROUP_ID (LOCAL_ID / S)
#define SUB_GROUP_SIZE min((uint)S, LOCAL_SIZE - SUB_GROUP_ID * S)
#define SUB_GROUP_MAX_SIZE (uint)S
#ifdef ROUTE_warp
#define SUB_GROUP_LANE ({ uint id; __asm__("mov.u32 %0, %%laneid;" : "=r"(id)); id; })
#else
#define SUB_GROUP_LANE (LOCAL_ID % S)
#endif
#else
#define SUB_GROUP_ID get_sub_group_id()
#define SUB_GROUP_LANE get_sub_group_local_id()
#define SUB_GROUP_SIZE get_sub_group_size()
#define SUB_GROUP_MAX_SIZE get_max_sub_group_size()
#endif

