// Sub-groups copy a tile of A and a tile of B to local memory, striped. T is the unsigned type of an element's size.
// A benchmark gives the shape as constants; otherwise one program serves all shapes, and unrolling its loops would only
// slow the build.

#ifndef M
#define M shape.s0
#define N shape.s1
#define K shape.s2
#define GROUPS shape.s3
#define VNNI shape.s4
#define RUNS shape.s5
#define LOOP _Pragma("unroll 1") for
#elif S
#define LOOP _Pragma("unroll") for
#else
#define LOOP for // the lengths depend on the device's own size
#endif

#if S
#define LANES S
#else
#define LANES SUB_GROUP_MAX_SIZE
#endif

#ifdef LOCAL_BLOCK
#define COPY_1 BLOCK_WRITE()(to, BLOCK_READ()(from))
#define COPY(n) BLOCK_WRITE(n)(to, BLOCK_READ(n)(from))
#else
#define COPY_1 v[0] = BLOCK_READ()(from)
#define COPY(n) vstore##n(BLOCK_READ(n)(from), 0, v)
#endif

#if defined TYPE_int8
#define VALUE(i) (int)as_char(staged[i])
#elif defined TYPE_half
#define VALUE(i) vload_half(i, (local half *)staged)
#elif defined TYPE_bfloat16
#define VALUE(i) as_float((uint)staged[i] << 16)
#elif defined TYPE_float
#define VALUE(i) as_float(staged[i])
#endif

#define PER_CHUNK (16 / sizeof(OUT))
typedef union { uint4 aligned; OUT out[PER_CHUNK]; T element[16 / sizeof(T)]; } chunk;

// A cut is (M, N, K) in tiles, then the columns of A and of B.
// Given a TYPE, one work-group adds to out the products of the first K tiles. Otherwise work-group (k, i) stages the
// tiles (M + i, K + k) of A and (K + k, N + i) of B, and writes out either them or, with ADD_UP, the sum of their words.
KERNEL void stage(global OUT *restrict out, global const T *restrict a, global const T *restrict b, local chunk *tiles,
                  uint8 shape, uint8 cut)
{
	local T *staged = (local T *)tiles;
	uint lane = SUB_GROUP_LANE, id = get_local_id(1) * get_local_size(0) + get_local_id(0);
#ifdef ADD_UP
	local uint total;
	if (id == 0) total = 0;
#endif
	uint rows = M / GROUPS, run = N * K / (GROUPS * RUNS), width = N * VNNI;
	a += (size_t)(cut.s0 + get_group_id(1)) * M * cut.s3;
	b += (cut.s1 + get_group_id(1)) * width;
#ifdef VALUE
	for (uint step = 0; step < cut.s2; step++)
#else
	uint step = cut.s2 + get_group_id(0);
#endif
	{
		// The sub-group's rows of A, then its runs of B.
		LOOP (uint part = 0; part < rows + RUNS; part++) {
			bool in_a = part < rows;
			uint row = SUB_GROUP_ID * rows + part, at = (SUB_GROUP_ID * RUNS + part - rows) * run;
			local T *to = staged + (in_a ? row * K : M * K + at);
			global const T *from = in_a ? a + row * cut.s3 + step * K
			                            : b + (size_t)(step * K + at / width * VNNI) * cut.s4 + at % width;
			uint count = (in_a ? K : run) / LANES;
#ifdef ROUTE_block
			// Not every type has a block function of 16, so that is two of 8.
			LOOP (uint done = 0; done < count; done += 8, from += 8 * LANES, to += 8 * LANES) {
				T v[8];
				switch (count) { case 1: COPY_1; break; case 2: COPY(2); break; case 4: COPY(4); break; default: COPY(8); }
#ifndef LOCAL_BLOCK
				LOOP (uint i = 0; i < min(count, 8u); i++) to[lane + i * LANES] = v[i];
#endif
			}
#elif defined WORDS
			// NVIDIA's memory serves only so many requests, whatever their size, so the lanes move whole words.
			uint words = count * sizeof(T) / 4;
			LOOP (uint i = 0; i < 16; i++) {
				if (i < words) ((local uint *)to)[lane + i * LANES] = ((global const uint *)from)[lane + i * LANES];
				if (words == 0 && i < count) to[lane + i * LANES] = from[lane + i * LANES];
			}
#else
			LOOP (uint i = 0; i < count; i++) to[lane + i * LANES] = from[lane + i * LANES];
#endif
		}
		barrier(CLK_LOCAL_MEM_FENCE);
#if defined MMA
		add_product(out, staged, M, N, K, VNNI);
		barrier(CLK_LOCAL_MEM_FENCE);
#elif defined VALUE
		for (uint i = id; i < M * N; i += GROUPS * LANES) {
			OUT sum = out[i];
			for (uint k = 0; k < K; k++)
				sum += VALUE(i / N * K + k) * VALUE(M * K + (k / VNNI * N + i % N) * VNNI + k % VNNI);
			out[i] = sum;
		}
		barrier(CLK_LOCAL_MEM_FENCE);
#elif defined ADD_UP
		uint4 sum = 0;
		for (uint i = id; i < (M + N) * K * sizeof(T) / 16; i += GROUPS * LANES) sum += tiles[i].aligned;
		atomic_add(&total, sum.x + sum.y + sum.z + sum.w);
		barrier(CLK_LOCAL_MEM_FENCE);
		if (id == 0) out[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = total;
#else
		uint length = (M + N) * K * sizeof(T) / sizeof(OUT);
		out += (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * length;
		for (uint i = id; i < length; i += GROUPS * LANES) out[i] = tiles[i / PER_CHUNK].out[i % PER_CHUNK];
#endif
	}
}
