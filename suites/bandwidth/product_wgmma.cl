// The product of two square matrices with wgmma, the matrix instruction of compute capability 9.0; the rows of b are the
// columns of the right one. Two warpgroups of four warps make a tile of 128 by 256, each 64 rows of it. The instruction
// reads its operands from local memory, which holds a ring of strips: two are being multiplied while two are on their way.
// Lengths along a row are in chunks of 16 bytes, so the type only chooses the instruction. SIDE is a constant, because
// computing the addresses of the copies would cost a tenth of the speed.

// NVIDIA's compiler targets sm_90, which has neither wgmma nor more than 48 KiB of local memory. So those lines are
// comments in its PTX, until the host changes the target and removes this prefix.
#define SM_90A "//sm_90a "

#define STRIP 8
#define STAGES 4
#define ROW_BYTES (16 * STRIP)
#define STAGE_BYTES ((128 + 256) * ROW_BYTES) // rows of a, then of b
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)
#define PTX(text) __asm__ volatile(text : : : "memory")

#if defined TYPE_int8
#define TYPES "k32.s32.s8.s8"
#define AS_THEY_ARE ""
#define SUM "+r"
#else
#ifdef TYPE_half
#define TYPES "k16.f32.f16.f16"
#else
#define TYPES "k16.f32.bf16.bf16"
#endif
#define AS_THEY_ARE ", 1, 1, 0, 0" // neither operand is negated or transposed
#define SUM "+f"
#endif

// A work-item has 128 sums, and each is an operand.
#define SUMS_4(i) SUM(sums[i]), SUM(sums[i + 1]), SUM(sums[i + 2]), SUM(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define SUMS SUMS_64(0), SUMS_64(64)
#define EIGHT(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7"
#define TEN(t) EIGHT(t) ", %" #t "8, %" #t "9, "
#define OPERANDS TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) EIGHT(12)

// Starts to add the product along two chunks, of 64 rows and 256 columns.
#define ADD_PRODUCT(rows, columns) \
	__asm__ volatile(SM_90A "wgmma.mma_async.sync.aligned.m64n256" TYPES " {" OPERANDS "}, %128, %129, 1" AS_THEY_ARE ";" \
	                 : SUMS : "l"(rows), "l"(columns))

// Describes rows that start at an address (PTX ISA, "Matrix Descriptor Format"). The fields are the address in chunks, an
// unused offset, the chunks in eight rows, and the swizzle of 128 bytes: chunk c of row r lies at c ^ r % 8.
#define DESCRIBE(address) ((ulong)((address) / 16 % 0x4000) | 1ul << 16 | 8ul * STRIP << 32 | 1ul << 62)

// A work-item copies one chunk of every 32nd row. A step past the end still commits, so that the groups can be counted.
#define FETCH(step) \
	if ((step) < steps) EACH(i, 12) { \
		global const uint4 *from = (i < 4 ? a + 32 * i * pitch : b + 32 * (i - 4) * pitch) + (step) * STRIP; \
		uint to = own + (step) % STAGES * STAGE_BYTES + 32 * i * ROW_BYTES; \
		__asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from) : "memory"); \
	} \
	PTX("cp.async.commit_group;")

// The work-groups go down a band of tiles, then across, and then to the next band.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void product(global PAIR *restrict out, global const uint4 *a, global const uint4 *b)
{
	uint ring;
	__asm__ volatile(SM_90A ".shared .align 1024 .b8 ring[%1]; mov.u32 %0, ring;" : "=r"(ring) : "n"(STAGES * STAGE_BYTES));
	uint id = get_local_id(0), row = id / STRIP, chunk = id % STRIP, own = ring + row * ROW_BYTES + 16 * (chunk ^ row % 8);
	uint top = (get_group_id(2) * get_num_groups(0) + get_group_id(0)) * 128, left = get_group_id(1) * 256;
	uint pitch = SIDE * SIZE / 16, steps = pitch / STRIP, warpgroup = id / 128;
	// This changes nothing, but shows the assembler that the descriptors are the same in all lanes.
	__asm__("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(warpgroup));
	a += (top + row) * pitch + chunk;
	b += (left + row) * pitch + chunk;
	OUT sums[128];
	EACH(i, 128) sums[i] = 0;

	FETCH(0);
	FETCH(1);
	_Pragma("unroll 1") for (uint step = 0; step < steps; step++) {
		PTX("cp.async.wait_group 1;");
		PTX("fence.proxy.async.shared::cta;");
		barrier(CLK_LOCAL_MEM_FENCE); // this step's strips have arrived, and those of two steps ago are free
		FETCH(step + 2);
		uint strips = ring + step % STAGES * STAGE_BYTES;
		ulong rows = DESCRIBE(strips + warpgroup * 64 * ROW_BYTES), columns = DESCRIBE(strips + 128 * ROW_BYTES);
		PTX(SM_90A "wgmma.fence.sync.aligned;");
		EACH(k, STRIP / 2) ADD_PRODUCT(rows + 2 * k, columns + 2 * k);
		PTX(SM_90A "wgmma.commit_group.sync.aligned;");
		PTX(SM_90A "wgmma.wait_group.sync.aligned 1;");
	}
	__asm__ volatile(SM_90A "wgmma.wait_group.sync.aligned 0;" : SUMS : : "memory");

	// A warp has 16 rows (PTX ISA, "Register Fragments" of wgmma).
	out += ((top + id / 32 * 16 + id % 32 / 4) * SIDE + left) / 2 + id % 4;
	EACH(lower, 2) EACH(j, 32)
		out[8 * lower * SIDE / 2 + 4 * j] = (PAIR)(sums[4 * j + 2 * lower], sums[4 * j + 2 * lower + 1]);
}
