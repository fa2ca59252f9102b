// Local variables, barriers and work-item functions, in the shapes that applications give them. The results must not
// depend on the size of the work-group, which is at most 11. README.md explains the notation.

// FORM local_variables (__local (or local); Usage for Declaration Scopes and Variable Types) kernel
typedef struct { char tag; float4 values[2]; } $record;
kernel TEST {
	local char flag;
	local $record record;
	__local short grid[3][11];
	local int *local last;
	local int numbers[11], unused[5];
	size_t id = get_local_id(0), size = get_local_size(0);
	if (id == 0) {
		flag = IN(1);
		record = ($record){2, {(float4)(3.0f), (float4)(4.0f)}};
		last = &numbers[size - 1];
	}
	grid[2][id] = 5;
	numbers[id] = 6;
	barrier(CLK_LOCAL_MEM_FENCE);
	EXPECT((int4)(flag, (int)record.values[1].w, grid[2][size - 1 - id], *last), {1, 4, 5, 6});
	EXPECT((uintptr_t)&record.values[IN(0)] % 16, 0);
}

// FORM local_address_in_constant_expression (__local (or local)) kernel
kernel TEST {
	local int first[12], second[12];
	local int *both[2] = {&first[1], second + 1};
	size_t id = get_local_id(0);
	both[IN(0)][id] = 7;
	((local char *)&second[1])[4 * id] = 8;
	barrier(CLK_LOCAL_MEM_FENCE);
	EXPECT(first[1] + *(local char *)both[IN(1)], 15);
}

// FORM same_local_name_in_two_kernels (__local (or local); 6.2.1) kernel
kernel void $other(global int *out) {
	local int shared[2];
	shared[get_local_id(0) % 2] = 1;
	out[0] = shared[0];
}
kernel TEST {
	local int shared[11];
	shared[get_local_id(0)] = IN(3);
	barrier(CLK_LOCAL_MEM_FENCE);
	EXPECT(shared[get_local_size(0) - 1], 3);
}

// FORM most_of_local_memory (__local (or local)) kernel apart
#define $COUNT ([[.MostLocalInts]] / 4)
#define $EACH_INDEX for (int i = get_local_id(0); i < $COUNT; i += get_local_size(0))
kernel TEST {
	local int a[$COUNT], b[$COUNT], c[$COUNT], d[$COUNT];
	$EACH_INDEX a[i] = 4 * i, b[i] = 4 * i + 1, c[i] = 4 * i + 2, d[i] = 4 * i + 3;
	barrier(CLK_LOCAL_MEM_FENCE);
	int4 wrong = 0;
	$EACH_INDEX {
		int j = $COUNT - 1 - i;
		wrong |= (int4)(a[j], b[j], c[j], d[j]) - 4 * j - (int4)(0, 1, 2, 3);
	}
	EXPECT(wrong, {0, 0, 0, 0});
}

// FORM variables_seen_as_vectors (Aliasing Rules; Pointer Casting; __local (or local)) kernel one_item
constant short $table[8] __attribute__((aligned(16))) = {1, 2, 3, 4, 5, 6, 7, 8};
kernel TEST {
	local int cells[2][8] __attribute__((aligned(32)));
	for (int i = 0; i < 8; i++) cells[0][i] = IN(8) - i, cells[1][i] = i;
	local int8 *rows = (local int8 *)cells;
	EXPECT((int4)(rows[0].s0, rows[0].s5, rows[1].s7, ((local int2 *)&cells[1][2])[1].y), {8, 3, 7, 5});
	EXPECT(((constant short4 *)$table)[1], {5, 6, 7, 8});
	EXPECT(((constant short2 *)&$table[2])[IN(1)], {5, 6});
}

// FORM tree_reduction (Synchronization Functions) kernel
int $total(local int *terms, int own) {
	uint id = get_local_id(0), size = get_local_size(0);
	terms[id] = own;
	for (uint stride = 8; stride > 0; stride >>= 1) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (id < stride && id + stride < size) terms[id] += terms[id + stride];
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	int total = terms[0];
	barrier(CLK_LOCAL_MEM_FENCE);
	return total;
}
kernel TEST {
	local int terms[11];
	int size = get_local_size(0);
	EXPECT($total(terms, IN(2)) - 2 * size, 0);
	EXPECT(2 * $total(terms, get_local_id(0)) - size * (size - 1), 0);
}

// FORM scan_with_two_buffers (Synchronization Functions) kernel
kernel TEST {
	local int a[11], b[11];
	local int *from = a, *to = b;
	int id = get_local_id(0);
	from[id] = IN(1);
	for (int step = 1; step < get_local_size(0); step *= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		to[id] = id >= step ? from[id] + from[id - step] : from[id];
		local int *other = from;
		from = to;
		to = other;
	}
	EXPECT(from[id] - id, 1);
}

// FORM loop_until_all_agree (Synchronization Functions) kernel
kernel TEST {
	local int busy;
	int left = get_local_id(0), rounds = 0;
	do {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (get_local_id(0) == 0) busy = 0;
		barrier(CLK_LOCAL_MEM_FENCE);
		if (left > 0) left--, atomic_or(&busy, 1);
		rounds++;
		barrier(CLK_LOCAL_MEM_FENCE);
	} while (busy);
	EXPECT(rounds - (int)get_local_size(0), 0);
}

// FORM private_objects_across_barrier (Synchronization Functions; __private (or private)) kernel
typedef struct { char tag; float3 position; } $particle;
kernel TEST {
	int id = get_local_id(0), list[3] = {id, id + 1, id + 2}, *chosen = &list[IN(1)];
	$particle p = {id, (float3)(id)};
	bool odd = id & 1;
	char16 wide = (char16)(id);
	volatile int kept = id;
	barrier(CLK_GLOBAL_MEM_FENCE);
	*chosen += 10;
	barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	EXPECT((int4)(list[1], p.tag + (int)p.position.z - id, wide.sf, kept) - id, {11, 0, 0, 0});
	EXPECT(odd == id % 2, 1);
	EXPECT((uintptr_t)&wide % 16 + (uintptr_t)&p.position % 16, 0);
}

// FORM alignment_across_barrier (Alignment of Types; Specifying Attributes of Variables) kernel long
void $fill(uchar *bytes, int count, int value) {
	for (int i = 0; i < count; i++) bytes[i] = value;
}
kernel TEST {
	// Each work-item has its own copy of these, and every copy must be aligned.
	uchar odd[3], wide[5] __attribute__((aligned(64)));
	long16 widest = IN(7);
	float rows[3][3] __attribute__((aligned(16)));
	$fill(odd, IN(3), ITEM), $fill(wide, IN(5), ITEM + 1), $fill((uchar *)rows, IN(36), 0);
	uintptr_t addresses[3] = {(uintptr_t)wide, (uintptr_t)&widest, (uintptr_t)rows};
	barrier(CLK_LOCAL_MEM_FENCE);
	EXPECT((int3)((int)(addresses[IN(0)] % 64), (int)(addresses[IN(1)] % 128), (int)(addresses[IN(2)] % 16)), {0, 0, 0});
	EXPECT((int4)((int)(odd[IN(2)] - ITEM), (int)(wide[IN(4)] - ITEM), (int)widest.sf, (int)rows[2][IN(2)]), {0, 1, 7, 0});
}

// FORM barrier_in_switch (Synchronization Functions; 6.8.4.2) kernel
kernel TEST {
	local int shared[11];
	int id = get_local_id(0), other = get_local_size(0) - 1 - id, seen = 0;
	for (int phase = 0; phase < 3 + zeros[0]; phase++) {
		switch (phase) {
		case 0:
			shared[id] = id;
			barrier(CLK_LOCAL_MEM_FENCE);
			break;
		case 1:
			seen = shared[other];
			barrier(CLK_LOCAL_MEM_FENCE);
			shared[id] = 100;
		default:
			barrier(CLK_LOCAL_MEM_FENCE);
			seen += shared[other];
		}
	}
	EXPECT(seen - other, 200);
}

// FORM barrier_in_goto_loop (Synchronization Functions; 6.8.6.1) kernel
kernel TEST {
	local int ring[11];
	int id = get_local_id(0), size = get_local_size(0), token = id, steps = 0;
pass_on:
	ring[(id + 1) % size] = token;
	barrier(CLK_LOCAL_MEM_FENCE);
	token = ring[id];
	barrier(CLK_LOCAL_MEM_FENCE);
	if (++steps < size) goto pass_on;
	EXPECT(token - id, 0);
}

// FORM barrier_after_unreached_label (Synchronization Functions; 6.8.6.1) kernel apart
kernel TEST {
	int n = IN(4);
	if (2 == 0) goto wait;
	goto done;
wait:
	barrier(CLK_LOCAL_MEM_FENCE);
	n++;
done:
	EXPECT(n, 4);
}

// FORM barriers_alone (Synchronization Functions; Legacy Explicit Memory Fence Functions) kernel
void $wait(cl_mem_fence_flags flags) { barrier(flags); }
kernel TEST {
	barrier(CLK_LOCAL_MEM_FENCE);
	barrier(0);
	$wait(zeros[0] ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
	for (int i = 0; i < zeros[0]; i++) barrier(CLK_LOCAL_MEM_FENCE);
	mem_fence(CLK_GLOBAL_MEM_FENCE);
	if (ITEM % 2) read_mem_fence(CLK_LOCAL_MEM_FENCE); else write_mem_fence(CLK_LOCAL_MEM_FENCE);
	EXPECT(IN(1), 1);
	barrier(CLK_GLOBAL_MEM_FENCE);
}

// FORM work_group_barrier (Synchronization Functions) since_2.0 kernel
kernel TEST {
	local int shared[11];
	shared[get_local_id(0)] = IN(4);
	work_group_barrier(CLK_LOCAL_MEM_FENCE);
	int seen = shared[0];
	work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
	EXPECT(seen, 4);
}

// FORM dimension_chosen_at_run_time (Work-Item Functions) kernel apart
kernel TEST {
	size_t items = 1, id = 0;
	for (uint d = IN(0); d < 3; d++) {
		items *= get_num_groups(d) * get_local_size(d);
		id += get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d);
	}
	EXPECT((int3)(items == get_global_size(IN(0)), id == get_global_id(IN(0)), (int)get_work_dim()), {1, 1, 1});
}

// FORM dimension_out_of_range (Work-Item Functions) kernel apart
#define $SIZES(d) (int3)((int)get_global_size(d), (int)get_local_size(d), (int)get_num_groups(d))
#define $IDS(d) (int4)((int)get_global_id(d), (int)get_local_id(d), (int)get_group_id(d), (int)get_global_offset(d))
kernel TEST {
	EXPECT($SIZES(2), {1, 1, 1});
	EXPECT($SIZES(3), {1, 1, 1});
	EXPECT($SIZES(IN(3)), {1, 1, 1});
	EXPECT($SIZES(IN(1000)), {1, 1, 1});
	EXPECT($IDS(3), {0, 0, 0, 0});
	EXPECT($IDS(IN(3)), {0, 0, 0, 0});
	EXPECT($IDS(IN(1000)), {0, 0, 0, 0});
}

// FORM linear_ids (Work-Item Functions) since_2.0 kernel
kernel TEST {
	EXPECT((int2)(get_global_linear_id() == ITEM, get_local_linear_id() == get_local_id(0)), {1, 1});
	EXPECT((int2)(get_enqueued_local_size(IN(0)) == get_local_size(0), (int)get_enqueued_local_size(IN(3))), {1, 1});
}

// FORM id_in_called_function (Work-Item Functions; 6.5.2.2) kernel apart
size_t $position(void) { return get_group_id(0) * get_local_size(0) + get_local_id(0); }
int $is_at(size_t position) { return position == $position() && position == get_global_id(0); }
kernel TEST {
	EXPECT($is_at(ITEM), 1);
}

// FORM loop_over_the_range (Work-Item Functions; 6.8.5.3) kernel
kernel TEST {
	local int tile[40];
	int sum = 0;
	for (size_t i = get_local_id(0); i < 40; i += get_local_size(0)) tile[i] = i;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int row = 0; row < 5 + zeros[0]; row++)
		for (int column = 0; column < 8; column++) sum += tile[8 * row + column];
	EXPECT(sum, 780);
}

// FORM events_in_array (Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch) kernel apart
event_t $fetch(local int *to, global const int *from, event_t shared) {
	return async_work_group_copy(to, from, 4, shared);
}
kernel TEST {
	local int copies[12];
	for (size_t i = get_local_id(0); i < 12; i += get_local_size(0)) copies[i] = 1;
	barrier(CLK_LOCAL_MEM_FENCE);
	prefetch(zeros, 12);
	event_t events[2];
	events[0] = async_work_group_copy(copies, zeros, 4, 0);
	events[0] = $fetch(copies + 4, zeros, events[0]);
	events[1] = async_work_group_copy(copies + 8, zeros, 3, 0);
	wait_group_events(2, events);
	EXPECT((int4)(copies[3], copies[7], copies[10], copies[11]), {0, 0, 0, 1});
}
