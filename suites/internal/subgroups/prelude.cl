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

#define LOCAL_ID (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define LOCAL_SIZE (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2))
#define GROUP_ID (uint)(get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))

typedef struct { uint sub_group, lane, size, max_size, count, enqueued; } item;

item whoami(void)
{
	item me;
#if defined ROUTE_work_group
	me.sub_group = 0, me.lane = LOCAL_ID, me.size = me.max_size = LOCAL_SIZE, me.count = me.enqueued = 1;
#elif defined ROUTE_emulated || defined ROUTE_warp
	me.sub_group = LOCAL_ID / S, me.lane = LOCAL_ID % S, me.max_size = S;
	me.size = min((uint)S, LOCAL_SIZE - me.sub_group * S), me.count = me.enqueued = (LOCAL_SIZE + S - 1) / S;
#ifdef ROUTE_warp
	__asm__("mov.u32 %0, %%laneid;" : "=r"(me.lane));
#endif
#else
	me.sub_group = get_sub_group_id(), me.lane = get_sub_group_local_id();
	me.size = get_sub_group_size(), me.max_size = get_max_sub_group_size(), me.count = me.enqueued = get_num_sub_groups();
#if __OPENCL_C_VERSION__ >= 200
	me.enqueued = get_enqueued_num_sub_groups();
#endif
#endif
	return me;
}

