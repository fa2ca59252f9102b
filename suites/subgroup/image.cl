// Each sub-group reads or writes n rows of an image, at its own byte coordinate.

#ifdef STORING
#define ACCESS write_only
#define MOVE_1 BLOCK_WRITE()(image, at, held[0])
#define MOVE(n) BLOCK_WRITE(n)(image, at, vload##n(0, held))
#else
#define ACCESS read_only
#define MOVE_1 held[0] = BLOCK_READ()(image, at)
#define MOVE(n) vstore##n(BLOCK_READ(n)(image, at), 0, held)
#endif

KERNEL void move(global uint *items, ACCESS image2d_t image, global T *held, uint n, global const int2 *coords)
{
	vstore4((uint4)(SUB_GROUP_ID, SUB_GROUP_LANE, SUB_GROUP_SIZE, SUB_GROUP_MAX_SIZE), 0, items + 6 * LOCAL_ID);
	held += LOCAL_ID * n;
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
