kernel void on_default_queue(global uint *out)
{
	out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), ^{
		out[1 + get_global_id(0)] = 7 + get_global_id(0);
	}) == CLK_SUCCESS;
}
