// Each work-item stores the value plus its own index.
kernel void store(global uint *out, uint value)
{
	out[get_global_id(0)] = value + get_global_id(0);
}
