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

KERNEL void move(global item *items, ACCESS image2d_t image, global T *held, uint n, global const int2 *coords)
{
	item me = whoami();
	items[LOCAL_ID] = me;
	held += LOCAL_ID * n;
	int2 at = coords[me.sub_group];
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
