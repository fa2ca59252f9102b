// Each result depends on every argument. The two local arrays overlap if a driver forgets their sizes.
kernel void combine(global uint *out, constant uint *in, local uint *first, local uint *second, uint count, uint value)
{
	for (uint i = 0; i < count; i++)
		first[i] = in[i];
	for (uint i = 0; i < count; i++)
		second[i] = value;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint i = 0; i < count; i++)
		out[i] = first[i] + 1000 * second[count - 1 - i];
}

// The memory holds one address for each work-item.
kernel void store_through_each(global void *addresses)
{
	*((global uint *global *)addresses)[get_global_id(0)] = 1 + get_global_id(0);
}

__attribute__((noinline)) void report(uint value)
{
	printf("value %u\n", value);
}

// The kernel's own code has no printf.
kernel void print_in_a_function(uint value)
{
	report(value);
}
