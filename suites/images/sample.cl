kernel void sample(READABLE IMAGE image, global const float4 *coords, global uint4 *colors, int count, int kind,
                   int integer_coords, sampler_t sampler)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    if (integer_coords)
        colors[i] = READ(kind, (image, sampler, convert_int4(coords[i]).AXES));
    else
        colors[i] = READ(kind, (image, sampler, coords[i].AXES));
}
