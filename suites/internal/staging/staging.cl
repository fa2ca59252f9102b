// Sub-groups copy a tile of A and a tile of B to local memory, striped. T is the unsigned type of an element's size.
// A benchmark gives the shape as constants; otherwise one program serves all shapes.

#ifndef M
#define M shape.s0
#define N shape.s1
#define K shape.s2
#define GROUPS shape.s3
#define VNNI shape.s4
#endif

#define EACH(n) _Pragma("unroll") for (int i = 0; i < n; i++)

#ifdef ROUTE_block
#define TAKE_1(v, p) v[0] = BLOCK_READ()(p)
#define TAKE(n, v, p) vstore##n(BLOCK_READ(n)(p), 0, v)
#else
#define TAKE_1(v, p) v[0] = (p)[lane]
#define TAKE(n, v, p) EACH(n) (v)[i] = (p)[lane + i * S]
#endif

#ifdef LOCAL_BLOCK
#define PUT_1(v, p) BLOCK_WRITE()(p, v[0])
#define PUT(n, v, p) BLOCK_WRITE(n)(p, vload##n(0, v))
#else
#define PUT_1(v, p) (p)[lane] = v[0]
#define PUT(n, v, p) EACH(n) (p)[lane + i * S] = (v)[i]
#endif

#define INT8(i) (int)as_char(staged[i])
#define HALF(i) vload_half(i, (local half *)staged)
#define BFLOAT16(i) as_float((uint)staged[i] << 16)
#define FLOAT(i) as_float(staged[i])

typedef union { uint4 all; T element[16 / sizeof(T)]; } chunk;

// A cut is (M, N, K) in tiles, then the columns of A and of B.
// With VALUE, one work-group adds to out the products of the first K tiles. Without, work-group (k, i) stages the tiles
// (M + i, K + k) of A and (K + k, N + i) of B, and writes them out.
KERNEL void stage(global OUT *restrict out, global const T *restrict a, global const T *restrict b, local chunk *tiles,
                  uint8 shape, uint8 cut)
{
	local T *staged = (local T *)tiles;
	uint lane = SUB_GROUP_LANE, rows = M / GROUPS, run = N * K / GROUPS, width = N * VNNI, at = SUB_GROUP_ID * run;
	a += (size_t)(cut.s0 + get_group_id(1)) * M * cut.s3;
	b += (cut.s1 + get_group_id(1)) * width + at / width * cut.s4 * VNNI + at % width;
#ifdef VALUE
	for (uint step = 0; step < cut.s2; step++)
#else
	uint step = cut.s2 + get_group_id(0);
#endif
	{
		// The sub-group's rows of A, and last its run of B.
		for (uint part = 0; part <= rows; part++) {
			uint row = SUB_GROUP_ID * rows + part;
			local T *to = staged + (part < rows ? row * K : M * K + at);
			global const T *from = part < rows ? a + row * cut.s3 + step * K : b + (size_t)step * K * cut.s4;
			T v[16];
			switch ((part < rows ? K : run) / S) {
			case 1: TAKE_1(v, from); PUT_1(v, to); break;
			case 2: TAKE(2, v, from); PUT(2, v, to); break;
			case 4: TAKE(4, v, from); PUT(4, v, to); break;
			case 8: TAKE(8, v, from); PUT(8, v, to); break;
			// Not every type has a block function of 16.
			default: TAKE(8, v, from); TAKE(8, v + 8, from + 8 * S); PUT(8, v, to); PUT(8, v + 8, to + 8 * S);
			}
		}
		barrier(CLK_LOCAL_MEM_FENCE);
#ifdef VALUE
		for (uint i = get_local_id(0); i < M * N; i += GROUPS * S) {
			OUT sum = out[i];
			for (uint k = 0; k < K; k++)
				sum += VALUE(i / N * K + k) * VALUE(M * K + (k / VNNI * N + i % N) * VNNI + k % VNNI);
			out[i] = sum;
		}
		barrier(CLK_LOCAL_MEM_FENCE);
#else
		uint chunks = (M + N) * K * sizeof(T) / 16;
		for (uint i = get_local_id(0); i < chunks; i += GROUPS * S) out[(size_t)GROUP_ID * chunks + i] = tiles[i].all;
#endif
	}
}
