// Stores 3 * id + 7 if it is built as the OpenCL C of VERSION, beside a use of the feature that the options name.
kernel void k(global uint *out)
{
    uint id = get_global_id(0);
    out[id] = 3 * id + 7;
#if VERSION >= 120
    out[id] += __OPENCL_C_VERSION__ - VERSION;
#endif
}

#ifdef IMAGES
kernel void copy(read_only image2d_t from, sampler_t sampler, write_only image2d_t to)
{
    write_imagef(to, get_image_dim(to) - 1, read_imagef(from, sampler, (float2)0));
}
#endif

#ifdef DOUBLES
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void root(global double2 *x) { *x = sqrt(*x); }
#endif
