// READ and READ_HILO are the two functions of one clock. The samples may wrap around, so only differences count.
bool in_order(ulong earlier, ulong later) { return later - earlier < 1UL << 63; }

kernel void sample(global uint *ordered, global uint *advanced)
{
	ulong first = READ();
	uint2 halves = READ_HILO();
	ulong second = upsample(halves.hi, halves.lo), third = READ();
	ordered[0] = in_order(first, third);
	ordered[1] = in_order(first, second) && in_order(second, third);
	for (int i = 0; i < 1 << 22 && third == first; i++) {
		third = READ();
	}
	advanced[0] = third != first;
}
