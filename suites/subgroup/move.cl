// One load or one store of n elements of type T in each lane, from or to the sub-group's block of memory. The two share
// a kernel because builds take nearly all of the time.
// Each work-group has REGION bytes. With LOCAL, it works on a copy of them in local memory.

#ifdef FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define LENGTH (REGION / sizeof(T))
// Unrolling a loop of unknown length only slows the build.
#define LOOP _Pragma("unroll 1") for
#define INDEX(striped, n, i) (striped ? lane + i * size : lane * n + i)

#ifdef ROUTE_block
#define MOVE_1 if (storing) BLOCK_WRITE()(p, held[0]); else held[0] = BLOCK_READ()(p)
#define MOVE(n) if (storing) BLOCK_WRITE(n)(p, vload##n(0, held)); else vstore##n(BLOCK_READ(n)(p), 0, held)
#else
#define PLACE(each, striped, n) \
	if (storing) each (uint i = 0; i < n; i++) p[INDEX(striped, n, i)] = held[i]; \
	else each (uint i = 0; i < n; i++) held[i] = p[INDEX(striped, n, i)]
#endif

#if defined ROUTE_shuffle
#define SHUFFLE sub_group_shuffle
#elif defined ROUTE_intel_shuffle
#define SHUFFLE intel_sub_group_shuffle
#elif defined ROUTE_warp
#define SHUFFLE(value, from) warp_shuffle(value, from, ~0u >> (S - size))
T warp_shuffle(T value, uint lane, uint members)
{
	union { T value; uint word[(sizeof(T) + 3) / 4]; } u = {value};
	for (uint i = 0; i < (sizeof(T) + 3) / 4; i++)
		__asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(u.word[i]) : "r"(lane), "r"(members));
	return u.value;
}
#endif

KERNEL void move(global uint *restrict items, global T *restrict memory, global T *restrict held, uint storing, uint n,
                 uint striped, uint4 blocks)
{
	uint sub_group = SUB_GROUP_ID, lane = SUB_GROUP_LANE, size = SUB_GROUP_SIZE, max_size = SUB_GROUP_MAX_SIZE;
	uint id = get_global_id(0);
	items += 6 * id, held += n * id, memory += get_group_id(0) * LENGTH;
	items[0] = sub_group, items[1] = lane, items[2] = size, items[3] = max_size;
#ifdef LOCAL
	local T tile[LENGTH] __attribute__((aligned(128)));
	LOOP (uint i = get_local_id(0); i < LENGTH; i += get_local_size(0)) tile[i] = memory[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	local T *p = tile;
#else
	global T *p = memory;
#endif
	// blocks is the offset, the gap and the unit. Only wrong ids can put a block outside the region.
	uint start = blocks.x + sub_group * ((max_size * n * sizeof(T) + blocks.y + blocks.z - 1) / blocks.z * blocks.z);
	p += start + size * n * sizeof(T) <= REGION ? start / sizeof(T) : 0;

#if defined SHUFFLE
	// Memory is accessed in the other placement, and the lanes trade elements: each offers all that it has, in turn.
	bool to_striped = storing ? !striped : striped;
	LOOP (uint i = 0; i < n; i++) {
		uint at = INDEX(to_striped, n, i), divisor = to_striped ? n : size;
		uint owner = to_striped ? at / divisor : at % divisor, wanted = to_striped ? at % divisor : at / divisor;
		T kept = 0;
		LOOP (uint j = 0; j < n; j++) {
			T offered = SHUFFLE(storing ? held[j] : p[INDEX(!striped, n, j)], owner);
			if (j == wanted) kept = offered;
		}
		if (storing) p[at] = kept; else held[i] = kept;
	}
#elif defined ROUTE_block
#ifdef GUARD
	// Block functions are undefined in a short sub-group. Where there cannot be one, the call is unconditional.
	if (size == max_size)
#endif
	{
#ifdef WIDE
		MOVE(16);
#else
		switch (n) { case 1: MOVE_1; break; case 2: MOVE(2); break; case 4: MOVE(4); break; default: MOVE(8); }
#endif
	}
#else
	// The compiler sees a lane's short run with a constant length, and so can use its wide and interleaved accesses.
	switch (striped ? 0 : n) {
	case 2: PLACE(for, false, 2); break;
	case 3: PLACE(for, false, 3); break;
	case 4: PLACE(for, false, 4); break;
	default: if (striped) PLACE(LOOP, true, n); else PLACE(LOOP, false, n);
	}
#endif

#ifdef LOCAL
	barrier(CLK_LOCAL_MEM_FENCE);
	LOOP (uint i = get_local_id(0); i < LENGTH; i += get_local_size(0)) memory[i] = tile[i];
#endif
}
