// The kernels of generated.go, as a person would write them: one row of four uints to a work-item.

kernel void copy(global uint4 *out, global const uint4 *in)
{
	out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void clamp_sum(global uint4 *out, global const uint4 *a, global const uint4 *b)
{
	size_t i = get_global_id(0);
	out[i] = min(a[i] + b[i], 0xc0000000u);
}
