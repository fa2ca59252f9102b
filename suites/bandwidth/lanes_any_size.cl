// A striped copy in which each sub-group, of the size that the device chooses, moves N elements of type T in each lane.

#define EACH(i) _Pragma("unroll") for (uint i = 0; i < N; i++)

#if defined ROUTE_shuffle
#define SHUFFLE sub_group_shuffle
#elif defined ROUTE_intel_shuffle
#define SHUFFLE intel_sub_group_shuffle
#endif

KERNEL void copy(global T *restrict out, global const T *restrict in)
{
	uint lane = SUB_GROUP_LANE, size = SUB_GROUP_MAX_SIZE;
	size_t block = (get_group_id(0) * get_local_size(0) + SUB_GROUP_ID * size) * N;
	out += block, in += block;
#if defined ROUTE_block && N == 1
	BLOCK_WRITE()(out, BLOCK_READ()(in));
#elif defined ROUTE_block
	BLOCK_WRITE(N)(out, BLOCK_READ(N)(in));
#elif defined SHUFFLE
	// The load is blocked, and the lanes trade elements for the striped store.
	T v[N];
	EACH(i) v[i] = in[lane * N + i];
	EACH(i) {
		uint at = lane + i * size;
		T kept = 0;
		EACH(j) {
			T offered = SHUFFLE(v[j], at / N);
			if (j == at % N) kept = offered;
		}
		out[at] = kept;
	}
#else
	T v[N];
	EACH(i) v[i] = in[lane + i * size];
	EACH(i) out[lane + i * size] = v[i];
#endif
}
