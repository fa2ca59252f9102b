// Traffic in a tile of local memory, whose ROWS rows have COLUMNS vectors each. Neighbouring work-items are stride
// columns apart.

#define EACH_ROW _Pragma("unroll") for (int row = 0; row < ROWS; row++)
#define KERNEL kernel __attribute__((vec_type_hint(VECTOR))) void

// A work-item goes round SLIDE columns from its first. The mask is an argument, or a compiler could read them just once.
#define READ(name, first) \
KERNEL name(global VECTOR *out, global const VECTOR *in, uint stride, uint rounds, uint mask) \
{ \
	local VECTOR tile[ROWS * COLUMNS + SLIDE]; \
	for (uint i = get_local_id(0); i < ROWS * COLUMNS + SLIDE; i += get_local_size(0)) tile[i] = in[i]; \
	barrier(CLK_LOCAL_MEM_FENCE); \
	VECTOR sum = 0; \
	for (uint round = 0, at = 0; round < rounds; round += 4) { \
		_Pragma("unroll") for (int i = 0; i < 4; i++, at = (at + 1) & mask) { \
			EACH_ROW sum += tile[row * COLUMNS + (first) + at]; \
		} \
	} \
	out[get_global_id(0)] = sum; \
}
READ(local_read, get_global_id(0) * stride % COLUMNS)
// The same for a stride of 1 and a group that fits a row, in a form that a CPU's compiler sees to be contiguous.
READ(local_along, get_group_id(0) * get_local_size(0) % COLUMNS + get_local_id(0))

// A work-item keeps to a column of its own. It reads back each write, since nothing else would show that it was made.
KERNEL local_update(global VECTOR *out, global const VECTOR *in, uint stride, uint rounds, uint unused)
{
	local VECTOR tile[ROWS * COLUMNS];
	volatile local VECTOR *column = tile + get_local_id(0) * stride;
	VECTOR sum = 0, v[ROWS];
	EACH_ROW column[row * COLUMNS] = in[row * COLUMNS + get_global_id(0) % COLUMNS];
	for (uint round = 0; round < rounds; round++) {
		EACH_ROW v[row] = column[row * COLUMNS];
		EACH_ROW column[row * COLUMNS] = v[row] + round;
	}
	EACH_ROW sum += column[row * COLUMNS];
	out[get_global_id(0)] = sum;
}
