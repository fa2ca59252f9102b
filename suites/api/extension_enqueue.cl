// Every kernel has the same parameters. It sets *failed if a function that enqueues does not return CLK_SUCCESS.
#define PARAMETERS global uint *out, global uint *scratch, global const uint *in, global uint *failed, queue_t queue
#define CHECK(status) if ((status) != CLK_SUCCESS) *failed = 1

// A step does not commute with another, so the result shows their order.
void advance(global uint *out, uint term) { out[get_global_id(0)] = out[get_global_id(0)] * 3 + term; }

// Each work-item's block captures values of its own, and must not see the later change.
kernel void no_wait(PARAMETERS)
{
	uint index = get_global_id(0);
	uint4 vector = (uint4)(1, 2, 3, in[index]);
	void (^store)(void) = ^{ out[index] = vector.w + vector.y; };
	vector = 0;
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), store));
}

// The child reads what all the work-items of its parent write after it was enqueued.
kernel void wait_kernel(PARAMETERS)
{
	size_t size = get_global_size(0);
	if (get_global_id(0) == 0) {
		CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(size), ^{
			out[get_global_id(0)] = scratch[size - 1 - get_global_id(0)];
		}));
	}
	scratch[get_global_id(0)] = in[get_global_id(0)];
}

kernel void wait_work_group(PARAMETERS)
{
	size_t size = get_local_size(0), first = get_group_id(0) * size;
	if (get_local_id(0) == 0) {
		CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(size), ^{
			out[first + get_global_id(0)] = scratch[first + size - 1 - get_global_id(0)];
		}));
	}
	scratch[get_global_id(0)] = in[get_global_id(0)];
}

// Stores the position and the shape of a work-item as decimal digits.
void describe(global uint *out)
{
	uint digits = get_work_dim();
	for (int d = 0; d < 3; d++) {
		digits = digits * 100 + get_global_id(d) * 10 + get_local_size(d);
	}
	out[get_global_linear_id()] = digits;
}

kernel void ranges(PARAMETERS)
{
	const size_t offset[3] = {3, 1, 2}, size[3] = {4, 2, 6};
	// Each range has the work-group size 2 along its last dimension.
	const size_t column[2] = {1, 2}, pile[3] = {1, 1, 2};
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(3, 4, 2), ^{ describe(out); }));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(offset, size, column), ^{ describe(out + 4); }));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_3D(offset, size, pile), ^{ describe(out + 12); }));
}

// Each work-group of the child reverses its elements, through two local arguments that must not overlap.
kernel void local_arguments(PARAMETERS)
{
	void (^reverse)(local void *, local void *) = ^(local void *first, local void *second) {
		local uint *words = first;
		local uint4 *vectors = second;
		size_t id = get_local_id(0), other = get_local_size(0) - 1 - id;
		words[id] = in[get_global_id(0)] >> 8;
		vectors[id] = in[get_global_id(0)] & 0xff;
		barrier(CLK_LOCAL_MEM_FENCE);
		out[get_global_id(0)] = words[other] << 8 | vectors[other].w;
	};
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(COUNT, GROUP), reverse,
		(uint)(GROUP * sizeof(uint)), (uint)(GROUP * sizeof(uint4))));
}

// The steps are enqueued out of order. A user event, a marker and wait lists put them into the order 1, 2, 3.
kernel void events(PARAMETERS)
{
	clk_event_t user = create_user_event(), first, second, marker;
	if (!is_valid_event(user)) {
		*failed = 1;
		return;
	}
	ndrange_t all = ndrange_1D(COUNT);
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 1, &user, &first, ^{ advance(out, 1); }));
	retain_event(first);
	release_event(first);
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 1, &first, &second, ^{ advance(out, 2); }));
	clk_event_t both[2] = {first, second};
	CHECK(enqueue_marker(queue, 2, both, &marker));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 1, &marker, NULL, ^{ advance(out, 3); }));
	// This child writes the input, and only then lets the steps begin.
	clk_event_t copied;
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, all, 0, NULL, &copied, ^{
		out[get_global_id(0)] = in[get_global_id(0)];
	}));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &copied, NULL, ^{
		set_user_event_status(user, CL_COMPLETE);
		release_event(user);
	}));
	release_event(first);
	release_event(second);
	release_event(marker);
	release_event(copied);
}

void second_level(global uint *out, global uint *failed, queue_t queue)
{
	advance(out, 1);
	if (get_global_id(0) == 0) {
		CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(COUNT), ^{ advance(out, 2); }));
	}
}

// The event of a child is complete only when the child's own child is complete too.
kernel void nested(PARAMETERS)
{
	for (int i = 0; i < COUNT; i++) {
		out[i] = in[i];
	}
	clk_event_t child;
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(COUNT), 0, NULL, &child, ^{
		second_level(out, failed, queue);
	}));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(COUNT), 1, &child, NULL, ^{ advance(out, 3); }));
	release_event(child);
}

// Launches one work-group of the largest size that the block allows.
kernel void largest_group(PARAMETERS)
{
	void (^note_size)(void) = ^{
		if (get_local_id(0) == get_local_size(0) - 1) {
			scratch[0] = get_local_size(0);
		}
	};
	uint size = min(get_kernel_work_group_size(note_size), in[0]);
	out[0] = get_kernel_preferred_work_group_size_multiple(note_size) > 0;
	clk_event_t noted;
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(size, size), 0, NULL, &noted, note_size));
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &noted, NULL, ^{
		out[1] = scratch[0] == size;
	}));
	release_event(noted);
}

// out gets the time until the child's end, and the time until the child is complete.
kernel void profiled(PARAMETERS)
{
	clk_event_t user = create_user_event(), child;
	CHECK(enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(COUNT), 1, &user, &child, ^{
		advance(scratch, 1);
	}));
	capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, out);
	set_user_event_status(user, CL_COMPLETE);
	release_event(user);
	release_event(child);
}
