// Copies in which S lanes move a block of S * N elements of type T, in one of three placements. The first two need no
// sub-group functions: S consecutive work-items are what runs in step on a GPU.

#define EACH _Pragma("unroll") for (int i = 0; i < N; i++)

#define COPY(name, at) \
kernel void name(global T *restrict out, global const T *restrict in) \
{ \
	size_t lane = get_global_id(0) % S, block = (get_global_id(0) - lane) * N; \
	T v[N]; \
	EACH v[i] = in[block + at]; \
	EACH out[block + at] = v[i]; \
}

COPY(striped, lane + i * S)
COPY(blocked, lane * N + i)

#ifdef BLOCK_READ
#ifdef cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(S)))
#endif
kernel void block_io(global T *restrict out, global const T *restrict in)
{
	size_t block = (get_group_id(0) * get_local_size(0) + get_sub_group_id() * get_max_sub_group_size()) * N;
	BLOCK_WRITE(out + block, BLOCK_READ(in + block));
}
#endif
