// One instruction of NVIDIA's tensor cores: it adds to a piece of 16 x 8 sums the product along 32 bytes (PTX ISA,
// "Matrix Fragments for mma.m16n8k16" and "mma.m16n8k32"). A lane holds four of the sums, four words of A and two of B.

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

#define ADD_PRODUCT(sums, a, b0, b1) \
	__asm__ volatile(MMA " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
	                 : SUM(sums[0]), SUM(sums[1]), SUM(sums[2]), SUM(sums[3]) \
	                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

