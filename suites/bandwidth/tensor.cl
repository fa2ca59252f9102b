// Copies of a matrix of uints into a packed row-major one.

// The source's rows are pitch vectors apart.
kernel void copy_rows(global uint4 *restrict out, global const uint4 *restrict in, uint pitch)
{
	size_t x = get_global_id(0), y = get_global_id(1);
	out[y * get_global_size(0) + x] = in[y * pitch + x];
}

// The source is column-major. A work-group of TILE by some divisor of TILE turns one square over in local memory, so
// that both its reads and its writes run along memory.
#define TILE 32
kernel void transpose(global uint *restrict out, global const uint *restrict in)
{
	local uint tile[TILE][TILE + 1]; // padded, so that a column lies in different banks
	size_t rows = get_num_groups(0) * TILE, columns = get_num_groups(1) * TILE;
	size_t row = get_group_id(0) * TILE, column = get_group_id(1) * TILE;
	int x = get_local_id(0), step = get_local_size(1);
	for (int y = get_local_id(1); y < TILE; y += step)
		tile[y][x] = in[(column + y) * rows + row + x];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int y = get_local_id(1); y < TILE; y += step)
		out[(row + y) * columns + column + x] = tile[x][y];
}
