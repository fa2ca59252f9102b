kernel void plain(void) {}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void required(void) {}

kernel __attribute__((work_group_size_hint(4, 2, 1))) __attribute__((vec_type_hint(float4))) void hinted(void) {}

// The indices come from memory, so a compiler cannot remove any part of the array.
kernel void with_local(global uint *data, local uint *argument)
{
	local uint array[64];
	array[data[0]] = argument[data[1]] = get_local_id(0);
	barrier(CLK_LOCAL_MEM_FENCE);
	data[2] = array[data[3]] + argument[data[4]];
}
