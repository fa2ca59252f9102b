// The copy of a matrix of uints, whose rows are pitch vectors apart, into a packed one.
kernel void copy_rows(global uint4 *restrict out, global const uint4 *restrict in, uint pitch)
{
	size_t x = get_global_id(0), y = get_global_id(1);
	out[y * get_global_size(0) + x] = in[y * pitch + x];
}
