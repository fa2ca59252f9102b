// The product of two square matrices. A group of W by W work-items makes a tile of 8 W by 8 W, from strips of both that
// it stages in local memory. Each work-item keeps 8 by 8 sums; four of its columns are in either half of the tile, so
// that neighbours read neighbouring vectors.

#define STRIP 16
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)

kernel void product(global float4 *restrict out, global const float4 *restrict a, global const float4 *restrict b, uint side)
{
	local float left[STRIP][8 * W] __attribute__((aligned(16))); // transposed
	local float4 right[STRIP][2 * W];
	int x = get_local_id(0), y = get_local_id(1), pitch = side / 4;
	a += 8 * W * get_group_id(1) * pitch;
	b += 2 * W * get_group_id(0);
	float8 sums[8];
	EACH(i, 8) sums[i] = 0;
	for (int first = 0; first < side; first += STRIP) {
		EACH(part, 2 * STRIP / W) {
			uint n = (part * W + y) * W + x, row = n % (8 * W), k = n / (8 * W) * 4;
			float4 v = a[row * pitch + (first + k) / 4];
			left[k][row] = v.x, left[k + 1][row] = v.y, left[k + 2][row] = v.z, left[k + 3][row] = v.w;
			right[n / (2 * W)][n % (2 * W)] = b[(first + n / (2 * W)) * pitch + n % (2 * W)];
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		EACH(k, STRIP) EACH(i, 8) sums[i] += left[k][8 * y + i] * (float8)(right[k][x], right[k][W + x]);
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	out += 8 * get_global_id(1) * pitch + 2 * W * get_group_id(0) + x;
	EACH(i, 8) out[i * pitch] = sums[i].lo, out[i * pitch + W] = sums[i].hi;
}
