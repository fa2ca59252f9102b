// The kernel calls one built-in function. CALLS, which is defined above, lists those that it has: the number and the
// statement of each. Only with SHARED are there several. Each work-item has its own arguments and results.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define ARGUMENT(from, T) ((global const T *)from)[i]
#define RESULT(T) ((global T *)results)[i]
#define OUTPUT(T) ((global T *)outputs)[i]

// These make `room`, a pointer to n values of T that are this work-item's own. A generic one points to private memory in
// some work-items, and to local or global memory in others.
#define ROOM_global(T, n) global T *room = (global T *)outputs + i * n
#define ROOM_local(T, n) local T *room = (local T *)scratch + get_local_id(0) * n
#define ROOM_private(T, n) T own[n] __attribute__((aligned(ALIGNMENT))); private T *room = own
#define ROOM_generic(T, n) \
	T own[n] __attribute__((aligned(ALIGNMENT))); \
	T *room = own; \
	if (i % 3 == 1) room = (local T *)scratch + get_local_id(0) * n; \
	if (i % 3 == 2) room = (global T *)outputs + i * n

// These make `room` a copy of the first argument.
#define WINDOW_constant(T, n) constant T *room = (constant T *)constants + i * n
#define WINDOW_global(T, n) ROOM_global(T, n); FILL(global, T, n)
#define WINDOW_local(T, n) ROOM_local(T, n); FILL(local, T, n)
#define WINDOW_private(T, n) ROOM_private(T, n); FILL(private, T, n)
#define WINDOW_generic(T, n) ROOM_generic(T, n); FILL(, T, n)
// The struct is packed, since a compiler may pad any other.
#define FILL(space, T, n) \
	struct __attribute__((packed, aligned(sizeof(T)))) window { T all[n]; }; \
	*(space struct window *)room = ARGUMENT(a, struct window)
#define KEEP(space) RESULT(struct window) = *(space struct window *)room

// A call with constant operands occurs at several sites. Each site has its own part of every buffer.
#define SITE(number, statements) { size_t i = get_global_id(0) + number * get_global_size(0); statements; }

#ifdef SHARED
#define CALL(number, statements) case number: { statements; } break;
#else
#define CALL(number, statements) statements;
#endif

kernel void test(global uchar *results, global uchar *outputs, global const uchar *a, global const uchar *b,
                 global const uchar *c, global const uchar *d, constant uchar *constants, local WIDEST *scratch,
                 global const uint *which) {
	size_t i = get_global_id(0);
#ifdef SHARED
	// The number is the same for all. Hiding that keeps compilers from treating the functions' loops as collective.
	switch (which[i]) { CALLS }
#else
	CALLS
#endif
}
