// The kernels around each timed repeat. Both take the words in the same way: a work-group one contiguous block of
// vectors, each of its work-items some of them a group's width apart, and the first work-item the words left over.

#define EACH_VECTOR \
	size_t first = get_group_id(0) * each * get_local_size(0) + get_local_id(0); \
	size_t end = min((size_t)vectors, first + each * get_local_size(0)); \
	for (size_t at = first; at < end; at += get_local_size(0))
#define EACH_LEFT_OVER for (uint i = 0; i < left_over && get_global_id(0) == 0; i++)

// Each work-item also writes a receipt that enters the sum, so that a driver cannot skip this kernel unnoticed.
kernel void spoil(global uint4 *data, uint vectors, uint left_over, uint each, global uint *receipts, uint salt)
{
	EACH_VECTOR data[at] = TAME(SCRAMBLE(4 * (uint)at + (uint4)(0, 1, 2, 3), salt));
	EACH_LEFT_OVER ((global uint *)(data + vectors))[i] = salt;
	receipts[get_global_id(0)] = SCRAMBLE((uint)get_global_id(0), salt);
}

kernel void add_up(global const uint4 *data, uint vectors, uint left_over, uint each,
	global const uint *receipts, global uint *sums)
{
	uint4 sum = 0;
	EACH_VECTOR sum += data[at];
	EACH_LEFT_OVER sum.x += ((global const uint *)(data + vectors))[i];
	sums[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w + receipts[get_global_id(0)];
}
