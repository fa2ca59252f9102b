// The kernel calls a function on consecutive bit patterns. These macros come before it:
//
//   WIDTH       the number of components, 1 or 4
//   GENTYPE     the argument's type
//   FROM_BITS   gives the argument that has the bits of a uint or uint4
//   STATEMENTS  calls the function on x, and stores its results

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define RESULT(T) ((global T *)results)[i]
#define OUTPUT(T) ((global T *)outputs)[i]

kernel void sweep(global uchar *results, global uchar *outputs, uint first) {
	uint i = get_global_id(0);
#if WIDTH == 1
	uint bits = first + i;
#else
	uint4 bits = first + 4 * i + (uint4)(0, 1, 2, 3);
#endif
	GENTYPE x = FROM_BITS(bits);
	STATEMENTS;
}
