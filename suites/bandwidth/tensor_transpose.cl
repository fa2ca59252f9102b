// The copy of a column-major matrix of uints into a packed row-major one. A work-group, TILE / 4 wide, turns one square
// over in local memory, so that both its reads and its writes run along memory. Neighbouring groups write side by side,
// which memory likes better than reading so.

kernel void transpose(global uint4 *restrict out, global const uint4 *restrict in)
{
	local uint tile[TILE][TILE + 1]; // padded, so that a column lies in different banks
	size_t rows = get_num_groups(1) * TILE, columns = get_num_groups(0) * TILE;
	size_t row = get_group_id(1) * TILE, column = get_group_id(0) * TILE;
	int x = 4 * get_local_id(0), step = get_local_size(1);
	for (int y = get_local_id(1); y < TILE; y += step)
		vstore4(in[((column + y) * rows + row + x) / 4], 0, &tile[y][x]);
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int y = get_local_id(1); y < TILE; y += step)
		out[((row + y) * columns + column + x) / 4] = (uint4)(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
}
