// One load or one store of n elements of type T in each lane, from or to the sub-group's block of memory.
// Each work-group has REGION bytes. With LOCAL, it works on a copy of them in local memory.

#ifdef FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define LENGTH (REGION / sizeof(T))
#define EACH(n) for (uint i = 0; i < n; i++)
#define INDEX(striped, n) (striped ? lane + i * size : lane * n + i)

#ifdef LOCAL
#define SPACE local
#else
#define SPACE global
#endif

// Block functions are undefined in a short sub-group. Where there cannot be one, the call is unconditional.
#ifdef GUARD
#define TAKES_PART (size == max_size)
#else
#define TAKES_PART true
#endif

#ifdef ROUTE_block
#define LOAD_1 v[0] = BLOCK_READ()(p)
#define LOAD(n) vstore##n(BLOCK_READ(n)(p), 0, v)
#define STORE_1 BLOCK_WRITE()(p, v[0])
#define STORE(n) BLOCK_WRITE(n)(p, vload##n(0, v))
#ifdef WIDE
#define SWITCH(move) move(16)
#else
#define SWITCH(move) switch (n) { case 1: move##_1; break; case 2: move(2); break; case 4: move(4); break; default: move(8); }
#endif
#else
// The compiler sees each count and placement as a constant, and so can use its wide and interleaved accesses.
#define LOAD(n) if (striped) EACH(n) v[i] = p[INDEX(true, n)]; else EACH(n) v[i] = p[INDEX(false, n)]
#define STORE(n) if (striped) EACH(n) p[INDEX(true, n)] = v[i]; else EACH(n) p[INDEX(false, n)] = v[i]
#define SWITCH(move) switch (n) { case 2: move(2); break; case 3: move(3); break; case 4: move(4); break; default: move(n); }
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
	EACH((sizeof(T) + 3) / 4) __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(u.word[i]) : "r"(lane), "r"(members));
	return u.value;
}
#endif

// On the shuffle routes, memory is accessed in the other placement and the lanes trade elements.
#ifdef SHUFFLE
#define TRANSPOSE { \
	striped = !striped; \
	T was[16]; \
	EACH(n) was[i] = v[i]; \
	EACH(n * n) { \
		uint mine = i / n, at = striped ? lane + mine * size : lane * n + mine; \
		T offered = SHUFFLE(was[i % n], striped ? at / n : at % size); \
		if (i % n == (striped ? at % n : at / size)) v[mine] = offered; \
	} \
}
#define OTHER_PLACEMENT striped = !striped
#else
#define TRANSPOSE
#define OTHER_PLACEMENT
#endif

KERNEL void move(global uint *items, global T *memory, global T *held, uint n, uint striped, uint4 blocks)
{
	uint sub_group = SUB_GROUP_ID, lane = SUB_GROUP_LANE, size = SUB_GROUP_SIZE, max_size = SUB_GROUP_MAX_SIZE;
	uint id = GROUP_ID * LOCAL_SIZE + LOCAL_ID;
	vstore4((uint4)(sub_group, lane, size, max_size), 0, items + 6 * id);
	held += id * n, memory += GROUP_ID * LENGTH;
#ifdef LOCAL
	local T tile[LENGTH] __attribute__((aligned(128)));
	for (uint i = LOCAL_ID; i < LENGTH; i += LOCAL_SIZE) tile[i] = memory[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	SPACE T *p = tile;
#else
	SPACE T *p = memory;
#endif
	// blocks is the offset, the gap and the unit. Only wrong ids can put a block outside the region.
	uint start = blocks.x + sub_group * ((max_size * n * sizeof(T) + blocks.y + blocks.z - 1) / blocks.z * blocks.z);
	p += start + size * n * sizeof(T) <= REGION ? start / sizeof(T) : 0;

	T v[16];
	EACH(n) v[i] = held[i];
#ifdef STORING
	TRANSPOSE
	if (TAKES_PART) SWITCH(STORE);
#ifdef LOCAL
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint i = LOCAL_ID; i < LENGTH; i += LOCAL_SIZE) memory[i] = tile[i];
#endif
#else
	OTHER_PLACEMENT;
	if (TAKES_PART) SWITCH(LOAD);
	TRANSPOSE
	EACH(n) held[i] = v[i];
#endif
}
