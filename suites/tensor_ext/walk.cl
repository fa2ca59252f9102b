// Moves each element of a tensor of rank 4 or less between its place by the steps and its place in a packed,
// row-major list. One work-item takes one element, of size bytes.
kernel void walk(global uchar *tensor, global uchar *list, ulong4 shape, ulong4 steps, int size, int store)
{
	size_t n = get_global_id(0);
	ulong4 at = (ulong4)(n / (shape.y * shape.z * shape.w), n / (shape.z * shape.w), n / shape.w, n) % shape * steps;
	global uchar *element = tensor + (at.x + at.y + at.z + at.w) * size, *item = list + n * size;
	for (int i = 0; i < size; i++) {
		if (store)
			element[i] = item[i];
		else
			item[i] = element[i];
	}
}
