// The build options choose the type T, the memory order and the memory scope. IN_LOCAL puts the atomic objects into
// local memory.
#ifdef WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#if defined TEAM_IS_SUB_GROUP && defined cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef IN_LOCAL
#define SPACE local
#define FENCE CLK_LOCAL_MEM_FENCE
#else
#define SPACE global
#define FENCE CLK_GLOBAL_MEM_FENCE
#endif

// A load cannot release, and a store cannot acquire, so they have orders of their own.
#if defined IMPLICIT
#define UPDATE(f, ...) f(__VA_ARGS__)
#define LOAD(object) atomic_load(object)
#define STORE(f, ...) f(__VA_ARGS__)
#define COMPARE(f, ...) f(__VA_ARGS__)
#elif defined DEFAULT_SCOPE
#define UPDATE(f, ...) f##_explicit(__VA_ARGS__, ORDER)
#define LOAD(object) atomic_load_explicit(object, LOAD_ORDER)
#define STORE(f, ...) f##_explicit(__VA_ARGS__, STORE_ORDER)
#define COMPARE(f, ...) f##_explicit(__VA_ARGS__, ORDER, LOAD_ORDER)
#else
#define UPDATE(f, ...) f##_explicit(__VA_ARGS__, ORDER, SCOPE)
#define LOAD(object) atomic_load_explicit(object, LOAD_ORDER, SCOPE)
#define STORE(f, ...) f##_explicit(__VA_ARGS__, STORE_ORDER, SCOPE)
#define COMPARE(f, ...) f##_explicit(__VA_ARGS__, ORDER, LOAD_ORDER, SCOPE)
#endif

// Each work-item applies every function to an object of its own, and stores what the functions return.
kernel void each_function(global T *out, global const T *in, SPACE ATOMIC_T *objects, SPACE atomic_flag *flags)
{
#ifdef IN_LOCAL
	size_t own = get_local_id(0);
#else
	size_t own = get_global_id(0);
#endif
	volatile SPACE ATOMIC_T *object = objects + own;
	in += STEPS * get_global_id(0);
	out += STEPS * get_global_id(0);

	atomic_init(object, in[0]);
	out[0] = LOAD(object);
	STORE(atomic_store, object, in[1]);
	out[1] = UPDATE(atomic_exchange, object, in[2]);
	out[2] = UPDATE(atomic_fetch_add, object, in[3]);
	out[3] = UPDATE(atomic_fetch_sub, object, in[4]);
	out[4] = UPDATE(atomic_fetch_or, object, in[5]);
	out[5] = UPDATE(atomic_fetch_xor, object, in[6]);
	out[6] = UPDATE(atomic_fetch_and, object, in[7]);
	out[7] = UPDATE(atomic_fetch_min, object, in[8]);
	out[8] = UPDATE(atomic_fetch_max, object, in[9]);

	// The first comparison fails, and so gives the object's value to the second.
	T expected = ~LOAD(object);
	out[9] = COMPARE(atomic_compare_exchange_strong, object, &expected, in[10]);
	out[10] = expected;
	out[11] = COMPARE(atomic_compare_exchange_strong, object, &expected, in[11]);
	// The weak form may fail without a reason, so it gets many attempts.
	for (int i = 0; i < 1000 && !COMPARE(atomic_compare_exchange_weak, object, &expected, in[12]); i++) {
	}
	out[12] = expected;
	out[13] = LOAD(object);

	// The flag starts in no known state.
	UPDATE(atomic_flag_test_and_set, flags + own);
	STORE(atomic_flag_clear, flags + own);
	out[14] = UPDATE(atomic_flag_test_and_set, flags + own);
	out[15] = UPDATE(atomic_flag_test_and_set, flags + own);
	STORE(atomic_flag_clear, flags + own);
	out[16] = UPDATE(atomic_flag_test_and_set, flags + own);
}

// The work-items of a team share a counter. Each writes a message without atomics, and then adds 1 to the counter. The
// last one must see all the messages, and delivers them. No work-item waits, so the kernel needs no forward progress.
kernel void pass_messages(global uint *out, global const uint *in, SPACE ATOMIC_T *counters, SPACE uint2 *messages)
{
	size_t size = get_local_size(0);
#ifdef IN_LOCAL
	atomic_init(counters + get_local_id(0), 0);
	for (size_t i = 0; i < size; i++) {
		messages[i * size + get_local_id(0)] = 0;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	size_t first_team = 0;
#else
	size_t first_team = get_group_id(0) * size;
#endif

#if defined TEAM_IS_SUB_GROUP
	size_t team = first_team + get_sub_group_id(), rank = get_sub_group_local_id(), members = get_sub_group_size();
#elif defined TEAM_IS_RANGE
	size_t team = 0, rank = get_global_id(0), members = get_global_size(0);
#else
	size_t team = first_team, rank = get_local_id(0), members = size;
#endif
	messages += team * size;

	messages[rank] = (uint2)(get_global_id(0), in[get_global_id(0)]);
#ifdef RELEASE_FENCE
	atomic_work_item_fence(FENCE, RELEASE_FENCE, SCOPE);
#endif
	T earlier = UPDATE(atomic_fetch_add, counters + team, (T)1);
	if (earlier == (T)(members - 1)) {
#ifdef ACQUIRE_FENCE
		atomic_work_item_fence(FENCE, ACQUIRE_FENCE, SCOPE);
#endif
		for (size_t i = 0; i < members; i++) {
			out[messages[i].x % get_global_size(0)] = messages[i].y;
		}
	}
}
