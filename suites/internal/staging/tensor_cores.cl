// The product of the staged tiles on NVIDIA's tensor cores. Each warp takes pieces of 16 x 8 results.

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
		OUT sums[4] = {upper[0], upper[1], lower[0], lower[1]};
		for (uint start = 0; start < depth; start += 8 * PER_WORD) {
			uint near = start + member * PER_WORD, far = near + 4 * PER_WORD;
			uint words[4] = {
				word_of_a(a, depth, row, near), word_of_a(a, depth, row + 8, near),
				word_of_a(a, depth, row, far), word_of_a(a, depth, row + 8, far),
			};
			uint b0 = word_of_b(b, columns, vnni, near, left + quad), b1 = word_of_b(b, columns, vnni, far, left + quad);
			ADD_PRODUCT(sums, words, b0, b1);
		}
		upper[0] = sums[0], upper[1] = sums[1], lower[0] = sums[2], lower[1] = sums[3];
	}
}

