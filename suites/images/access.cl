// Reads and writes without a sampler.

kernel void fetch(READABLE IMAGE image, global const float4 *coords, global uint4 *colors, int count, int kind)
{
    int i = get_global_id(0);
    if (i < count)
        colors[i] = READ(kind, (image, convert_int4(coords[i]).AXES));
}

#ifdef WRITES
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

kernel void store(WRITABLE IMAGE image, global const float4 *coords, global const uint4 *colors, int count, int kind)
{
    int i = get_global_id(0);
    if (i < count)
        WRITE(kind, image, convert_int4(coords[i]).AXES, colors[i]);
}
#endif
