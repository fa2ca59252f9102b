// The product of the staged tiles on NVIDIA's tensor cores.
// Each warp takes pieces of 16 x 8 results, and goes along K by 32 bytes (PTX ISA, "Matrix Fragments for mma.m16n8k16"
// and "mma.m16n8k32").

#if defined TYPE_int8
#define MMA "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32"
#define SUM "+r"
#elif defined TYPE_half
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
#define SUM "+f"
#else
#define MMA "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
#define SUM "+f"
#endif

#define PER_WORD (uint)(4 / sizeof(T))

// The register that holds the elements of A from (row, k) on, or of B from (k, column) on. The first is lowest.
uint word_of_a(local const T *a, uint depth, uint row, uint k)
{
	uint word = 0;
	for (uint i = 0; i < PER_WORD; i++) word |= (uint)a[row * depth + k + i] << (32 / PER_WORD * i);
	return word;
}

uint word_of_b(local const T *b, uint columns, uint vnni, uint k, uint column)
{
	uint word = 0;
	for (uint i = 0; i < PER_WORD; i++)
		word |= (uint)b[((k + i) / vnni * columns + column) * vnni + (k + i) % vnni] << (32 / PER_WORD * i);
	return word;
}

void add_product(global OUT *out, local const T *a, uint rows, uint columns, uint depth, uint vnni)
{
	local const T *b = a + rows * depth;
	uint quad = SUB_GROUP_LANE / 4, member = SUB_GROUP_LANE % 4;
	for (uint piece = SUB_GROUP_ID; piece < rows / 16 * (columns / 8); piece += LOCAL_SIZE / 32) {
		uint row = piece / (columns / 8) * 16 + quad, left = piece % (columns / 8) * 8;
		global OUT *upper = out + row * columns + left + 2 * member, *lower = upper + 8 * columns;
		OUT c0 = upper[0], c1 = upper[1], c2 = lower[0], c3 = lower[1];
		for (uint start = 0; start < depth; start += 8 * PER_WORD) {
			uint near = start + member * PER_WORD, far = near + 4 * PER_WORD;
			uint a0 = word_of_a(a, depth, row, near), a1 = word_of_a(a, depth, row + 8, near);
			uint a2 = word_of_a(a, depth, row, far), a3 = word_of_a(a, depth, row + 8, far);
			uint b0 = word_of_b(b, columns, vnni, near, left + quad), b1 = word_of_b(b, columns, vnni, far, left + quad);
			__asm__ volatile(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
			                 : SUM(c0), SUM(c1), SUM(c2), SUM(c3)
			                 : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
		}
		upper[0] = c0, upper[1] = c1, lower[0] = c2, lower[1] = c3;
	}
}

