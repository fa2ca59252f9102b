// Several kernels in one program. The test launches `k`, and the names of the others begin with that name.

#ifdef SAMPLERS
constant sampler_t fixed = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void k_fixed(global float4 *out, read_only image2d_t in) { *out = read_imagef(in, fixed, (int2)0); }
kernel void k_given(global float4 *out, read_only image2d_t in, sampler_t given) { *out = read_imagef(in, given, (float2)0); }
kernel void k(global uint *out, uint x) { *out = x; }
#else
// Each array takes over half of the local memory, or of 256 KiB.
kernel void k(global uint *out, uint x)
{
	volatile local uint words[WORDS];
	words[x % WORDS] = x;
	*out = words[x % WORDS];
}

kernel void k_too(global uint *out, uint x)
{
	volatile local uint words[WORDS];
	words[x % WORDS] = ~x;
	*out = words[x % WORDS];
}
#endif
