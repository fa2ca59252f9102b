// A ring of links, each LINK words long, whose first word is the index of the next.

kernel void forge(global uint *ring, global const uint *order)
{
	size_t i = get_global_id(0);
	ring[order[i] * LINK] = order[(i + 1) % get_global_size(0)] * LINK;
}

// Leaves where it ends, and the sum of all the places on its way.
kernel void chase(global uint *out, global const uint *ring, uint at, uint steps)
{
	uint sum = 0;
	for (uint i = 0; i < steps; i++) {
		at = ring[at];
		sum += at;
	}
	out[0] = at;
	out[1] = sum;
}
