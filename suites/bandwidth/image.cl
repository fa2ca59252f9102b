// Streaming kernels on images. A work-group takes one box of texels. Each of its work-items reads N texels of one
// column (on a CPU, of one row), or moves N of one row, a group apart.
// sum adds up the words in which a texel is stored, and texel makes one from scrambled words.

#if defined(RGBA_FLOAT)
uint sum(float4 c) { uint4 w = as_uint4(c); return w.x + w.y + w.z + w.w; }
float4 texel(uint i, uint seed) { return as_float4(TAME(SCRAMBLE(4 * i + (uint4)(0, 1, 2, 3), seed))); }
#elif defined(RGBA_HALF)
// The halves are normal and their exponents begin with 01, so a shift and a bias convert them.
uint sum(float4 c) { uint4 f = as_uint4(c), h = f >> 16 & 0x8000 | f >> 13 & 0x3fff; return h.x + h.z + (h.y + h.w << 16); }
float4 texel(uint i, uint seed)
{
	uint2 w = TAME(SCRAMBLE(2 * i + (uint2)(0, 1), seed));
	uint4 h = (uint4)(w.x, w.x >> 16, w.y, w.y >> 16);
	return as_float4((h & 0x8000) << 16 | (h & 0x3fff) << 13 | 0x38000000);
}
#elif defined(RGBA_UNORM8)
uint sum(float4 c) { uint4 b = convert_uint4(c * 255 + 0.5f); return b.x + (b.y << 8) + (b.z << 16) + (b.w << 24); }
float4 texel(uint i, uint seed) { return convert_float4((uint4)(TAME(SCRAMBLE(i, seed))) >> (uint4)(0, 8, 16, 24) & 255) * (1.0f / 255); }
#else
uint sum(float4 c) { return as_uint(c.x); }
float4 texel(uint i, uint seed) { return as_float(TAME(SCRAMBLE(i, seed))); }
#endif

#define EACH(N) _Pragma("unroll") for (int i = 0; i < N; i++)
#define X(N) (int)((get_group_id(0) * N + i) * get_local_size(0) + get_local_id(0))
#define Y (int)get_global_id(1)
#define DOWN(N) (int2)((int)get_global_id(0), (int)((get_group_id(1) * N + i) * get_local_size(1) + get_local_id(1)))

// A read leaves one sum for each work-group, so that next to nothing is written.
#define SUM_UP(N, colour) \
	local uint total; \
	bool first = (get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0; \
	if (first) total = 0; \
	uint own = 0; \
	EACH(N) own += sum(colour); \
	barrier(CLK_LOCAL_MEM_FENCE); \
	atomic_add(&total, own); \
	barrier(CLK_LOCAL_MEM_FENCE); \
	if (first) sums[(get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)] = total;

#ifdef RUNS
// A CPU reads fastest with no barrier. Each work-item takes a run of one row, and leaves its own sum.
#define READ(N) \
kernel void image_read##N(global uint *restrict sums, read_only image2d_t in) \
{ \
	uint4 own = 0; \
	for (int i = 0; i < N; i++) own += PARTS_OF_SUM(read_imagef(in, exact, (int2)((int)get_global_id(0) * N + i, Y))); \
	sums[Y * get_global_size(0) + get_global_id(0)] = own.x + own.y + own.z + own.w; \
}
#ifdef RGBA_FLOAT
#define PARTS_OF_SUM(colour) as_uint4(colour)
#else
#define PARTS_OF_SUM(colour) (uint4)(sum(colour), 0, 0, 0)
#endif
#else
#define READ(N) \
kernel void image_read##N(global uint *restrict sums, read_only image2d_t in) \
{ \
	SUM_UP(N, read_imagef(in, exact, DOWN(N))) \
}
#endif

// The samples are at texel centres, where a linear filter fetches all its texels and gives one of them all the weight.
#define SAMPLE(N) \
kernel void image_sample##N(global uint *restrict sums, read_only image2d_t in, sampler_t sampler) \
{ \
	SUM_UP(N, read_imagef(in, sampler, convert_float2(DOWN(N)) + 0.5f)) \
}

#define SAMPLE_3D(N) \
kernel void image_sample_3d##N(global uint *restrict sums, read_only image3d_t in, sampler_t sampler) \
{ \
	SUM_UP(N, read_imagef(in, sampler, (float4)(convert_float2(DOWN(N)), get_global_id(2), 0) + 0.5f)) \
}

#define MOVE(N) \
kernel void image_write##N(write_only image2d_t out, uint seed) \
{ \
	EACH(N) write_imagef(out, (int2)(X(N), Y), texel((uint)Y * get_global_size(0) * N + X(N), seed)); \
} \
kernel void image_copy##N(write_only image2d_t out, read_only image2d_t in) \
{ \
	float4 c[N]; \
	EACH(N) c[i] = read_imagef(in, exact, (int2)(X(N), Y)); \
	EACH(N) write_imagef(out, (int2)(X(N), Y), c[i]); \
}

// Samplers of both kinds in one program are too much for some SPIR-V front ends.
#ifdef SAMPLED
SAMPLE(8) SAMPLE_3D(8)
#ifdef TUNING
SAMPLE(16)
#endif
#else
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

READ(8) MOVE(2)
#ifdef TUNING
READ(16) MOVE(1) MOVE(4) MOVE(8)
#endif

// Needs the image on the device.
kernel void touch_image(global uint *out, read_only image2d_t in) { *out = sum(read_imagef(in, exact, (int2)0)); }
#endif
