// The product of two square matrices with NVIDIA's mma.sync; the rows of b are the columns of the right one.
// Four warps make a tile of 128 by 128, each a quarter. They multiply one pair of strips in local memory while the next
// two are on their way. Lengths along a row are in chunks of 16 bytes, so the type only chooses the instruction.

#define STRIP 4
#define STAGES 3
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

// The chunks of a row change places, so that the eight rows which are read at once lie in different banks.
#define ADDRESS(step, row, chunk) (uint)(size_t)&strips[(step) % STAGES][row][(chunk) ^ (row) / 2 % STRIP]

// A step past the end still commits, so that the groups can be counted.
#define FETCH(step) \
	if ((step) < steps) EACH(i, 8) { \
		uint row = 32 * i + id / STRIP, chunk = id % STRIP; \
		global const uint4 *from = (i < 4 ? a : b) + row % 128 * pitch + (step) * STRIP + chunk; \
		__asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(ADDRESS(step, row, chunk)), "l"(from)); \
	} \
	__asm__ volatile("cp.async.commit_group;")

// Two chunks of each of 16 rows; a lane gives the address of one (PTX ISA, "ldmatrix").
#define LOAD(to, step, row, chunk) \
	__asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" \
	                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) \
	                 : "r"(ADDRESS(step, (row) + lane % 16, (chunk) + lane / 16)))

// The work-groups go down a band of tiles, then across, and then to the next band.
kernel __attribute__((reqd_work_group_size(128, 1, 1)))
void product(global PAIR *restrict out, global const uint4 *a, global const uint4 *b, uint side)
{
	local uint4 strips[STAGES][256][STRIP] __attribute__((aligned(128))); // 128 rows of a, then of b
	uint id = get_local_id(0), lane = id % 32, top = id / 64 * 64, left = id / 32 % 2 * 64;
	uint pitch = side * SIZE / 16, steps = pitch / STRIP;
	uint down = get_group_id(2) * get_num_groups(0) + get_group_id(0), across = get_group_id(1);
	a += down * 128 * pitch;
	b += across * 128 * pitch;
	OUT sums[4][8][4] = {0};

	FETCH(0);
	FETCH(1);
	for (uint step = 0; step < steps; step++) {
		__asm__ volatile("cp.async.wait_group 1;");
		barrier(CLK_LOCAL_MEM_FENCE);
		FETCH(step + 2);
		EACH(k, STRIP / 2) {
			uint rows[4][4], columns[4][4];
			EACH(i, 4) LOAD(rows[i], step, top + 16 * i, 2 * k);
			EACH(j, 4) LOAD(columns[j], step, 128 + left + 16 * j, 2 * k);
			EACH(i, 4) EACH(j, 8) ADD_PRODUCT(sums[i][j], rows[i], columns[j / 2][j % 2], columns[j / 2][j % 2 + 2]);
		}
	}

	out += ((down * 128 + top + lane / 4) * side + across * 128 + left) / 2 + lane % 4;
	EACH(i, 4) EACH(j, 8) EACH(lower, 2)
		out[(16 * i + 8 * lower) * side / 2 + 4 * j] = (PAIR)(sums[i][j][2 * lower], sums[i][j][2 * lower + 1]);
}
