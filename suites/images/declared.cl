// Samplers declared in the source, at program scope and in the kernel. A kernel
// may not mix coordinate modes on one image and is sure of only eight samplers,
// so -DCOORDS and -DFILTER fix those, and `address` picks among the rest.

constant sampler_t to_edge = COORDS | FILTER | CLK_ADDRESS_CLAMP_TO_EDGE;
#ifdef WRAPS
constant sampler_t repeat = COORDS | FILTER | CLK_ADDRESS_REPEAT;
#endif

kernel void declared(READABLE IMAGE image, global const float4 *coords, global uint4 *colors, int count, int kind,
                     int address)
{
    const sampler_t none = COORDS | FILTER | CLK_ADDRESS_NONE;
    const sampler_t to_border = COORDS | FILTER | CLK_ADDRESS_CLAMP;
#ifdef WRAPS
    const sampler_t mirrored = COORDS | FILTER | CLK_ADDRESS_MIRRORED_REPEAT;
#endif
    int i = get_global_id(0);
    if (i >= count)
        return;
    switch (address) {
    case 0: colors[i] = READ(kind, (image, none, coords[i].AXES)); break;
    case 1: colors[i] = READ(kind, (image, to_edge, coords[i].AXES)); break;
    case 2: colors[i] = READ(kind, (image, to_border, coords[i].AXES)); break;
#ifdef WRAPS
    case 3: colors[i] = READ(kind, (image, repeat, coords[i].AXES)); break;
    case 4: colors[i] = READ(kind, (image, mirrored, coords[i].AXES)); break;
#endif
    }
}
