// This is no kernel, so clCreateKernel must not find it.
size_t first_index(void) { return get_global_id(0); }

// Each work-item stores the value plus its own index.
kernel void store(global uint *out, uint value)
{
	out[first_index()] = value + first_index();
}

// Each work-item stores the bits of its id from bit 32 up.
kernel void store_high_half(global uint *out)
{
	out[get_global_id(0) - get_global_offset(0)] = get_global_id(0) >> 16 >> 16;
}

kernel void add(global uint *sums, uint value)
{
	sums[get_global_id(0)] += value;
}

// The first element tells whether the pointer is NULL.
kernel void is_null(global uint *out, global uint *pointer)
{
	out[0] = pointer == 0;
}

// Reverses the elements of each work-group.
kernel void reverse(global uint *data, local uint *scratch)
{
	scratch[get_local_id(0)] = data[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void copy_constant(global uint *out, constant uint *in)
{
	out[get_global_id(0)] = in[get_global_id(0)];
}

// The word at index 0 is the address of the data.
kernel void store_indirectly(global void *address, uint value)
{
	(*(global uint *global *)address)[get_global_id(0)] = value + get_global_id(0);
}

kernel void nothing(void) {}

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(void) {}

#ifdef IMAGES
kernel void copy_texel(read_only image2d_t in, write_only image2d_t out, sampler_t sampler)
{
	write_imageui(out, (int2)(0, 0), read_imageui(in, sampler, (int2)(0, 0)));
}
#endif
