// The kernel NAME calls one function, in the setting that SETTING_<name> picks. CALLS, which is defined above, lists the
// functions that it has: the number, the type, the result's type and the call of each. Only with SHARED are there several.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// The forms of a call. x and y are values, n is an index, a mask or a delta, and r is the result.
#define ALONE(f) r = f()
#define VALUE(f) r = f(x)
#define INDEXED(f) r = f(x, n)
#define TWO_SOURCES(f) r = f(x, y, n)
#define PREVIOUS_FIRST(f) r = f(y, x, n)
#define ROTATED(f) r = f(x, (int)n)
#define AT_2D(f) r = f(x, n % get_local_size(0), n / get_local_size(0))
#define AT_3D(f) r = f(x, n % get_local_size(0), n / get_local_size(0) % get_local_size(1), n / get_local_size(0) / get_local_size(1))

// A cluster's size has to be a constant.
#define CLUSTERED(f) BY_CLUSTER(IN_CLUSTERS, f)
#define CLUSTERED_ROTATED(f) BY_CLUSTER(ROTATED_IN_CLUSTERS, f)
#define IN_CLUSTERS(f, size) r = f(x, size)
#define ROTATED_IN_CLUSTERS(f, size) r = f(x, (int)n, size)
#define BY_CLUSTER(form, f) switch (cluster) { \
	case 1: form(f, 1); break; \
	case 2: form(f, 2); break; \
	case 4: form(f, 4); break; \
	case 8: form(f, 8); break; \
	case 16: form(f, 16); break; \
	case 32: form(f, 32); break; \
	case 64: form(f, 64); break; \
	default: form(f, 128); \
}

// A barrier lets a lane take x from the one whose local id is n. The second holds back the next round of a loop.
#define TRADE(memory, wait) memory[LOCAL] = x; wait; r = memory[n]; wait
#define LOCAL_FENCE(f) TRADE(in_local, f(CLK_LOCAL_MEM_FENCE))
#define GLOBAL_FENCE(f) TRADE(in_global, f(CLK_GLOBAL_MEM_FENCE))
#define SCOPED_FENCE(f) TRADE(in_global, f(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group))
#define WIDER_FENCE(f) TRADE(in_local, f(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group))

// Sub-groups are tried in one dimension. Work-groups of more lie along the last, so each has a run of linear ids.
#ifdef ROUTE_work_group
#define GLOBAL get_global_linear_id()
#define LOCAL get_local_linear_id()
#define GROUP_START (size_t)GROUP_ID * LOCAL_SIZE
#define ALL_ITEMS get_global_size(0) * get_global_size(1) * get_global_size(2)
#define IDS LOCAL_SIZE << 18 | LOCAL
#else
#define GLOBAL get_global_id(0)
#define LOCAL get_local_id(0)
#define GROUP_START get_group_id(0) * get_local_size(0)
#define ALL_ITEMS get_global_size(0)
#define IDS get_max_sub_group_size() << 18 | get_sub_group_id() << 10 | get_sub_group_local_id()
#endif

// A work-group's inputs and results start at first, and a work-item's own are at mine.
#if defined SETTING_some_lanes || defined SETTING_some_sub_groups
#define TAKES_PART if (active[mine])
#elif defined SETTING_some_groups
#define TAKES_PART if (active[first])
#else
#define TAKES_PART
#endif

#if defined SETTING_uniform
#define VALUE_AT first
#define INDEX_AT first
#elif defined SETTING_uniform_index || defined SETTING_constant_index
#define VALUE_AT mine
#define INDEX_AT first
#else
#define VALUE_AT mine
#define INDEX_AT mine
#endif

#ifdef SETTING_loop
#define REPEAT for (; first < end; first += ALL_ITEMS, mine += ALL_ITEMS)
#else
#define REPEAT
#endif

#ifdef SHARED
#define WHEN(number) if (which == number)
#else
#define WHEN(number)
#endif

#ifdef SETTING_long_helper
#define PADDING STAY_OUT_OF_LINE(in_global, zero)
#else
#define PADDING
#endif

#if defined SETTING_helper || defined SETTING_long_helper
#define HELPER(number, T, R, call) \
__attribute__((noinline)) \
R helper##number(T x, T y, uint n, uint cluster, local uint *in_local, global uint *in_global, uint zero) \
{ \
	PADDING; \
	R r; \
	call; \
	return r; \
}
CALLS(HELPER)
#define MAKE(number, call) r = helper##number(x, y, n, cluster, in_local, in_global, end >> 24)
#elif defined SETTING_constant_index
#define WITH(literal, call) { const uint n = literal; call; } break
#define MAKE(number, call) switch (n) { \
	case 1: WITH(1, call); \
	case 2: WITH(2, call); \
	case 4: WITH(4, call); \
	case 7: WITH(7, call); \
	case 16: WITH(16, call); \
	default: WITH(0, call); \
}
#else
#define MAKE(number, call) call
#endif

#define CALL(number, T, R, call) WHEN(number) { \
	T x = ((global const T *)xs)[VALUE_AT], y = ((global const T *)ys)[VALUE_AT]; \
	R r; \
	MAKE(number, call); \
	((global R *)results)[mine] = r; \
}

KERNEL void NAME(global uint *ids, global void *results, global const void *xs, global void *ys, global const uint *ns,
		 global const uint *clusters, global const uint *active, local uint *in_local, uint end, uint which)
{
	size_t first = GROUP_START, mine = GLOBAL;
	REPEAT {
		ids[mine] = IDS;
		uint n = ns[INDEX_AT], cluster = clusters[first];
		global uint *in_global = (global uint *)ys + first;
		TAKES_PART {
			CALLS(CALL)
		}
	}
}
