// Each work-item writes six numbers: its sub-group ids, sizes and counts. Each work-group has `room` items of output.

#if __OPENCL_C_VERSION__ >= 200
#define ENQUEUED get_enqueued_num_sub_groups()
#else
#define ENQUEUED get_num_sub_groups()
#endif

#ifndef HELPER
KERNEL void ids(global uint *items, uint room)
{
	global uint *me = items + 6 * (GROUP_ID * room + LOCAL_ID);
#ifdef MEMBERS
	// The same numbers, computed with collective functions from the work-items that really take part in them. A lane that
	// is not where get_sub_group_local_id says gets an id that is out of range.
	uint lane = sub_group_scan_exclusive_add(1u);
	me[0] = sub_group_broadcast(get_sub_group_id(), 0);
	me[1] = lane == get_sub_group_local_id() ? lane : lane + 1000000;
	me[2] = sub_group_reduce_add(1u);
#else
	me[0] = get_sub_group_id();
	me[1] = get_sub_group_local_id();
	me[2] = get_sub_group_size();
#endif
	me[3] = get_max_sub_group_size();
	me[4] = get_num_sub_groups();
	me[5] = ENQUEUED;
}
#else
typedef struct { uint sub_group, lane, size, max_size, count, enqueued; } item;

__attribute__((noinline)) item gather(global uint *spare, uint zero)
{
	STAY_OUT_OF_LINE(spare, zero);
	item me;
	me.sub_group = get_sub_group_id();
	me.lane = get_sub_group_local_id();
	me.size = get_sub_group_size();
	me.max_size = get_max_sub_group_size();
	me.count = get_num_sub_groups();
	me.enqueued = ENQUEUED;
	return me;
}

KERNEL void ids(global uint *items, uint room)
{
	item found = gather(items, room >> 16);
	// A compiler may pad the struct, so the host is not given it whole.
	global uint *me = items + 6 * (GROUP_ID * room + LOCAL_ID);
	me[0] = found.sub_group;
	me[1] = found.lane;
	me[2] = found.size;
	me[3] = found.max_size;
	me[4] = found.count;
	me[5] = found.enqueued;
}
#endif
