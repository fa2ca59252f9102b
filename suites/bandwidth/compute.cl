// Peaks of arithmetic on TYPE. Each word of the input starts CHAINS chains of dependent steps, enough to fill the
// pipelines, and a work-item takes a vector of N words. Floating-point values stay whole and small, so every step is exact.

#if defined(HALF) || defined(MIXED)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#elif defined(DOUBLE)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(DOT8)
#define STEP(x, WIDTH) (dot_4x8packed_uu_uint(x, a) + x)
#elif defined(INT24)
#define STEP(x, WIDTH) mad24(x, (uint##WIDTH)a, (uint##WIDTH)b)
#elif defined(MIXED)
#define STEP(x, WIDTH) (convert_float##WIDTH(convert_half##WIDTH(x)) * (float)(half)a + b)
#else
#define STEP(x, WIDTH) (x * a + b)
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define EACH(i, n) _Pragma("unroll") for (int i = 0; i < n; i++)
#define UNROLLED(N) (N < 8 ? LONGEST / N : 4) // steps, so that the loop's own instructions hardly count

#define PEAK(N, WIDTH) \
kernel void peak##N(global uint##WIDTH *out, global const uint##WIDTH *in, uint factor, uint addend, int steps) \
{ \
	uint##WIDTH word = in[get_global_id(0)], total = 0; \
	TYPE a = factor, b = addend; \
	JOIN(TYPE, WIDTH) x[CHAINS]; \
	EACH(i, CHAINS) x[i] = JOIN(convert_, JOIN(TYPE, WIDTH))(word >> i & STARTS - 1); \
	for (int done = 0; done < steps; done += UNROLLED(N)) \
		EACH(step, UNROLLED(N)) EACH(i, CHAINS) x[i] = STEP(x[i], WIDTH); \
	EACH(i, CHAINS) total += convert_uint##WIDTH(x[i]); \
	out[get_global_id(0)] = total; \
}

PEAK(1, )
#if defined(TUNING) && !defined(DOT8)
PEAK(2, 2) PEAK(4, 4)
#ifdef WIDE
PEAK(8, 8) PEAK(16, 16)
#endif
#endif
