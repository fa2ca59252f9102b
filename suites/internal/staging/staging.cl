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

void copy(local T *to, global const T *from, uint lane, uint count)
{
	T v[16];
	switch (count) {
	case 1: TAKE_1(v, from); PUT_1(v, to); break;
	case 2: TAKE(2, v, from); PUT(2, v, to); break;
	case 4: TAKE(4, v, from); PUT(4, v, to); break;
	case 8: TAKE(8, v, from); PUT(8, v, to); break;
	// Not every type has a block function of 16.
	default: TAKE(8, v, from); TAKE(8, v + 8, from + 8 * S); PUT(8, v, to); PUT(8, v + 8, to + 8 * S);
	}
}

// A cut is (M, N, K) in tiles, then the columns of A and of B.
void stage(local T *tiles, global const T *a, global const T *b, uint8 shape, uint8 cut)
{
	item me = whoami();
	uint rows = M / GROUPS, run = N * K / GROUPS, width = N * VNNI, at = me.sub_group * run;
	a += (size_t)cut.s0 * M * cut.s3 + cut.s2 * K;
	b += (size_t)cut.s2 * K * cut.s4 + cut.s1 * width;
	for (uint i = 0; i < rows; i++) {
		uint row = me.sub_group * rows + i;
		copy(tiles + row * K, a + row * cut.s3, me.lane, K / S);
	}
	copy(tiles + M * K + at, b + at / width * cut.s4 * VNNI + at % width, me.lane, run / S);
	barrier(CLK_LOCAL_MEM_FENCE);
}

typedef union { uint4 all; T element[16 / sizeof(T)]; } chunk;

#ifndef VALUE
// Work-group (k, i) stages the tiles (M + i, K + k) of A and (K + k, N + i) of B, and writes them out.
KERNEL void dump(global uint4 *restrict out, global const T *restrict a, global const T *restrict b, local chunk *tiles, uint8 shape, uint8 cut)
{
	cut.s01 += (uint)get_group_id(1), cut.s2 += (uint)get_group_id(0);
	stage((local T *)tiles, a, b, shape, cut);
	uint chunks = (M + N) * K * sizeof(T) / 16;
	for (uint i = get_local_id(0); i < chunks; i += GROUPS * S) out[(size_t)GROUP_ID * chunks + i] = tiles[i].all;
}
#else
#define INT8(i) (int)as_char(staged[i])
#define HALF(i) vload_half(i, (local half *)staged)
#define BFLOAT16(i) as_float((uint)staged[i] << 16)
#define FLOAT(i) as_float(staged[i])

// One work-group adds to out the products of the first K tiles, which the cut counts.
KERNEL void multiply(global SUM *out, global const T *a, global const T *b, local chunk *tiles, uint8 shape, uint8 cut)
{
	local T *staged = (local T *)tiles;
	uint steps = cut.s2;
	for (uint step = 0; step < steps; step++) {
		cut.s2 = step;
		stage(staged, a, b, shape, cut);
		for (uint i = get_local_id(0); i < M * N; i += GROUPS * S) {
			SUM sum = out[i];
			for (uint k = 0; k < K; k++) sum += VALUE(i / N * K + k) * VALUE(M * K + (k / VNNI * N + i % N) * VNNI + k % VNNI);
			out[i] = sum;
		}
		barrier(CLK_LOCAL_MEM_FENCE);
	}
}
#endif
