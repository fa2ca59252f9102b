// A packet has its writer's index, so that a reader can put the value into place whatever the order of the packets.
typedef struct {
	uint index;
	uint value;
	uchar check;
} packet;

packet packet_of(global const uint *in, uint index) { return (packet){index, in[index], index * 7}; }

void deliver(global uint *out, packet p, uint index)
{
	if (index < COUNT && p.check == (uchar)(p.index * 7)) {
		out[index] = p.value;
	}
}

// One work-item writes some packets. Each status is 1 if the write succeeded, and 2 if it gave a negative value.
kernel void write_in_order(write_only pipe packet p, global const uint *in, global uint *status, uint count)
{
	for (uint i = 0; i < count; i++) {
		packet next = packet_of(in, i);
		int result = write_pipe(p, &next);
		status[i] = (result == 0) + 2 * (result < 0);
	}
}

kernel void read_in_order(read_only pipe packet p, global uint *out, global uint *status, uint count)
{
	for (uint i = 0; i < count; i++) {
		packet next;
		int result = read_pipe(p, &next);
		status[i] = (result == 0) + 2 * (result < 0);
		if (result == 0) {
			deliver(out, next, i);
		}
	}
}

kernel void query_reader(read_only pipe packet p, global uint *out)
{
	out[0] = get_pipe_num_packets(p);
	out[1] = get_pipe_max_packets(p);
}

kernel void query_writer(write_only pipe packet p, global uint *out)
{
	out[0] = get_pipe_num_packets(p);
	out[1] = get_pipe_max_packets(p);
}

// These two kernels ask for more packets than the pipe can give.
kernel void overfill(write_only pipe packet p, global uint *is_valid)
{
	is_valid[0] = is_valid_reserve_id(reserve_write_pipe(p, COUNT + 1));
}

kernel void overdraw(read_only pipe packet p, global uint *is_valid)
{
	is_valid[0] = is_valid_reserve_id(reserve_read_pipe(p, 1));
}

kernel void write_plain(write_only pipe packet p, global const uint *in)
{
	packet own = packet_of(in, get_global_id(0));
	write_pipe(p, &own);
}

kernel void read_plain(read_only pipe packet p, global uint *out)
{
	packet own;
	if (read_pipe(p, &own) == 0) {
		deliver(out, own, own.index);
	}
}

// The packets of one reservation must stay together and in order. So the readers below take only the reservation's
// number from a packet, and the place within the reservation from the index at which they found the packet.
kernel void write_work_item(write_only pipe packet p, global const uint *in)
{
	reserve_id_t id = reserve_write_pipe(p, RESERVED);
	if (is_valid_reserve_id(id)) {
		for (int i = RESERVED - 1; i >= 0; i--) {
			packet next = packet_of(in, get_global_id(0) * RESERVED + i);
			write_pipe(p, id, i, &next);
		}
		commit_write_pipe(p, id);
	}
}

kernel void read_work_item(read_only pipe packet p, global uint *out)
{
	reserve_id_t id = reserve_read_pipe(p, RESERVED);
	if (is_valid_reserve_id(id)) {
		for (int i = 0; i < RESERVED; i++) {
			packet next;
			if (read_pipe(p, id, i, &next) == 0) {
				deliver(out, next, next.index / RESERVED * RESERVED + i);
			}
		}
		commit_read_pipe(p, id);
	}
}

kernel void write_work_group(write_only pipe packet p, global const uint *in)
{
	reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));
	if (is_valid_reserve_id(id)) {
		packet own = packet_of(in, get_global_id(0));
		write_pipe(p, id, get_local_id(0), &own);
		work_group_commit_write_pipe(p, id);
	}
}

kernel void read_work_group(read_only pipe packet p, global uint *out)
{
	uint size = get_local_size(0);
	reserve_id_t id = work_group_reserve_read_pipe(p, size);
	if (is_valid_reserve_id(id)) {
		packet own;
		if (read_pipe(p, id, get_local_id(0), &own) == 0) {
			deliver(out, own, own.index / size * size + get_local_id(0));
		}
		work_group_commit_read_pipe(p, id);
	}
}

#ifdef SUB_GROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// The two kernels may have sub-groups of different sizes, so the reader takes the whole index from the packet.
kernel void write_sub_group(write_only pipe packet p, global const uint *in)
{
	reserve_id_t id = sub_group_reserve_write_pipe(p, get_sub_group_size());
	if (is_valid_reserve_id(id)) {
		packet own = packet_of(in, get_global_id(0));
		write_pipe(p, id, get_sub_group_local_id(), &own);
		sub_group_commit_write_pipe(p, id);
	}
}

kernel void read_sub_group(read_only pipe packet p, global uint *out)
{
	reserve_id_t id = sub_group_reserve_read_pipe(p, get_sub_group_size());
	if (is_valid_reserve_id(id)) {
		packet own;
		if (read_pipe(p, id, get_sub_group_local_id(), &own) == 0) {
			deliver(out, own, own.index);
		}
		sub_group_commit_read_pipe(p, id);
	}
}
#endif
