// The product of two square matrices. A group of 8 by 8 work-items makes a tile of 64 by 64, from strips of both that it
// stages in local memory, and each work-item keeps 8 by 8 sums.

#define STRIP 16
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

kernel void product(global float8 *restrict out, global const float8 *restrict a, global const float8 *restrict b, int side)
{
	local float left[STRIP][64];
	local float8 right[STRIP][8];
	int x = get_local_id(0), y = get_local_id(1), pitch = side / 8;
	int column = get_global_id(0), staged_row = 64 * get_group_id(1) + 8 * y + x;
	float8 sums[8];
	EACH(i, 8) sums[i] = 0;
	for (int first = 0; first < side; first += STRIP) {
		EACH(part, STRIP / 8) {
			float8 v = a[staged_row * pitch + first / 8 + part];
			float row[8] = {v.s0, v.s1, v.s2, v.s3, v.s4, v.s5, v.s6, v.s7};
			EACH(k, 8) left[8 * part + k][8 * y + x] = row[k];
			right[8 * part + y][x] = b[(first + 8 * part + y) * pitch + column];
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		EACH(k, STRIP) EACH(i, 8) sums[i] += left[k][8 * y + i] * right[k][x];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	EACH(i, 8) out[(8 * get_global_id(1) + i) * pitch + column] = sums[i];
}
