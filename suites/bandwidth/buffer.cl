// Streaming kernels on vectors of WIDTH uints. A work-group takes one contiguous block, and each of its work-items N
// vectors of it, a group's width apart. N is compiled in, so that all the loads of a work-item are in flight at once.

#if WIDTH == 1
typedef uint vector;
#define LANES 0u
#define TOTAL(v) (v)
#elif WIDTH == 2
typedef uint2 vector;
#define LANES (uint2)(0, 1)
#define TOTAL(v) (v.x + v.y)
#elif WIDTH == 4
typedef uint4 vector;
#define LANES (uint4)(0, 1, 2, 3)
#define TOTAL(v) (v.x + v.y + v.z + v.w)
#elif WIDTH == 8
typedef uint8 vector;
#define LANES (uint8)(0, 1, 2, 3, 4, 5, 6, 7)
#define TOTAL(v) (v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7)
#else
typedef uint16 vector;
#define LANES (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define TOTAL(v) (v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7 + v.s8 + v.s9 + v.sa + v.sb + v.sc + v.sd + v.se + v.sf)
#endif

#define EACH(N) _Pragma("unroll") for (int i = 0; i < N; i++)
#define AT(N) ((get_group_id(0) * N + i) * get_local_size(0) + get_local_id(0))

// A read leaves one sum for each work-group, so that next to nothing is written.
#define SUM_UP(name, N, at) \
kernel __attribute__((vec_type_hint(vector))) void name##N(global uint *restrict sums, global const vector *restrict a, uint mask) \
{ \
	local uint total; \
	if (get_local_id(0) == 0) total = 0; \
	vector sum = 0; \
	EACH(N) sum += a[at]; \
	barrier(CLK_LOCAL_MEM_FENCE); \
	atomic_add(&total, TOTAL(sum)); \
	barrier(CLK_LOCAL_MEM_FENCE); \
	if (get_local_id(0) == 0) sums[get_group_id(0)] = total; \
}
#define READ(N) SUM_UP(read, N, AT(N))

// A CPU reads fastest when no barrier breaks its streams. A work-item, alone in its group, takes a run from each of N
// parts of the buffer.
#define READ_RUNS(N) \
kernel void read_runs##N(global uint *restrict sums, global const vector *restrict a, uint unused) \
{ \
	vector sum = 0; \
	for (int at = 0; at < RUN; at++) \
		EACH(N) sum += a[(i * get_global_size(0) + get_global_id(0)) * RUN + at]; \
	sums[get_global_id(0)] = TOTAL(sum); \
}
#define RUN (1024 / WIDTH)

#define MOVE(N) \
kernel void write##N(global vector *restrict out, uint seed) \
{ \
	EACH(N) out[AT(N)] = SCRAMBLE((uint)AT(N) * WIDTH + LANES, seed); \
} \
kernel void copy##N(global vector *restrict out, global const vector *restrict a) \
{ \
	vector v[N]; \
	EACH(N) v[i] = a[AT(N)]; \
	EACH(N) out[AT(N)] = v[i]; \
} \
kernel void triad##N(global vector *restrict out, global const vector *restrict a, global const vector *restrict b, uint scale) \
{ \
	vector v[N]; \
	EACH(N) v[i] = a[AT(N)] + scale * b[AT(N)]; \
	EACH(N) out[AT(N)] = v[i]; \
}

// A GPU stores a wide vector in parts of 16 bytes. Each store of neighbouring work-items then leaves gaps, which cost
// bandwidth. So here the vectors go to local memory, and neighbours write out neighbouring parts.
#ifdef THROUGH_LOCAL
kernel void copy_through_local1(global uint4 *restrict out, global const vector *restrict a, local vector *block)
{
	block[get_local_id(0)] = a[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	EACH(WIDTH / 4) out[AT(WIDTH / 4)] = ((local uint4 *)block)[i * get_local_size(0) + get_local_id(0)];
}
#endif

MOVE(1)
SUM_UP(cycle, 16, (uint)AT(16) & mask) // goes round a small buffer many times
#if defined RUNS
READ_RUNS(8)
#elif WIDTH > 4
READ(2)
#else
READ(8) READ(16)
#endif

#ifdef TUNING
MOVE(2) MOVE(4) MOVE(8)
#if defined RUNS
READ_RUNS(4) READ_RUNS(16)
#elif WIDTH > 4
READ(1) READ(4) READ(8)
#else
READ(4) READ(32)
#endif
#endif

// Changes nothing, but a driver cannot know that.
kernel void touch(global uint *data, uint zero) { data[0] += zero; }
