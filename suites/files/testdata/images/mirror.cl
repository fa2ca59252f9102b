#include "mirror.h"

kernel void mirror(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    int x = get_global_id(0);
    write_imageui(out, (int2)(x, 0), convert_uint4(read_imagef(in, sampler, (int2)(LAST - x, 0))));
}
