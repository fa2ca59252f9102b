// The hint tells the compiler how many work-items to run together. It must not change any result.
kernel __attribute__((intel_vec_len_hint(LENGTH))) void hinted(global uint *out, uint first)
{
	uint sum = first;
	for (uint i = 0; i < get_global_id(0); i++) {
		sum += out[get_global_size(0) + i];
	}
	out[get_global_id(0)] = sum;
}
