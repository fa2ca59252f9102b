// Each sub-group reads or writes n rows of an image, at its own byte coordinate. ACCESS is the image's qualifier.

#ifdef STORING
#define MOVE_1 BLOCK_WRITE()(image, at, held[0])
#define MOVE(n) BLOCK_WRITE(n)(image, at, vload##n(0, held))
#else
#define MOVE_1 held[0] = BLOCK_READ()(image, at)
#define MOVE(n) vstore##n(BLOCK_READ(n)(image, at), 0, held)
#endif

KERNEL void move(global uint *items, ACCESS image2d_t image, global T *held, uint n, global const int2 *coords)
{
	uint id = get_local_id(1) * get_local_size(0) + get_local_id(0);
	items += 6 * id, held += n * id;
	items[0] = SUB_GROUP_ID, items[1] = SUB_GROUP_LANE, items[2] = SUB_GROUP_SIZE, items[3] = SUB_GROUP_MAX_SIZE;
	int2 at = coords[SUB_GROUP_ID];
#ifdef WIDE
	MOVE(16);
#else
	switch (n) {
	case 1: MOVE_1; break;
	case 2: MOVE(2); break;
	case 4: MOVE(4); break;
	default: MOVE(8);
	}
#endif
}
