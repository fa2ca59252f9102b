// An NHWC tensor lies in an RGBA image of W * ceil(C / 4) by N * H texels:
// element (n, h, w, c) is component c % 4 of texel (c / 4 * W + w, n * H + h).
// Both kernels run on a range of (blocks of four channels, W, N * H).
//
//   -DHALF         the elements are halves
//   -DFP16         and move as halves, not through floats
//   -DROWS=n       each work-item of slice takes n rows, a work-group's height apart
//   -DNON_UNIFORM  the range is exact, not rounded up to whole work-groups

#ifndef ROWS
#define ROWS 1
#endif

#ifdef FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define READ read_imageh
#define WRITE write_imageh
#define TEXEL half4
#else
#define READ read_imagef
#define WRITE write_imagef
#define TEXEL float4
#endif

#ifdef HALF
#define ELEMENT half
#else
#define ELEMENT float
#endif

#if defined(HALF) && !defined(FP16)
#define LOAD(p, i) vload_half(i, p)
#else
#define LOAD(p, i) p[i]
#endif

#ifdef NON_UNIFORM
#define BEYOND(block, w, row) false
#else
#define BEYOND(block, w, row) (block >= range.x || w >= range.y || row >= range.z)
#endif

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

// pack fills the channels that the last block lacks with zeros.
kernel void pack(int4 range, global const ELEMENT *tensor, int channels, write_only image2d_t image)
{
    int block = get_global_id(0), w = get_global_id(1), row = get_global_id(2);
    if (BEYOND(block, w, row))
        return;
    size_t first = ((size_t)row * range.y + w) * channels + 4 * block;
    int left = channels - 4 * block;
    TEXEL texel = 0;
    texel.x = LOAD(tensor, first);
    if (left > 1)
        texel.y = LOAD(tensor, first + 1);
    if (left > 2)
        texel.z = LOAD(tensor, first + 2);
    if (left > 3)
        texel.w = LOAD(tensor, first + 3);
    WRITE(image, (int2)(block * range.y + w, row), texel);
}

kernel void slice(int4 range, read_only image2d_t input, int first_block, write_only image2d_t output)
{
    int block = get_global_id(0), w = get_global_id(1), row = get_global_id(2);
    row += (ROWS - 1) * get_group_id(2) * get_local_size(2);
    if (BEYOND(block, w, row))
        return;
    // All the reads come first, so that they are in flight together.
    int step = get_local_size(2);
    TEXEL texels[ROWS];
    for (int i = 0; i < ROWS; i++)
        texels[i] = READ(input, exact, (int2)((first_block + block) * range.y + w, min(row + i * step, range.z - 1)));
    for (int i = 0; i < ROWS; i++)
        if (i == 0 || row + i * step < range.z)
            WRITE(output, (int2)(block * range.y + w, row + i * step), texels[i]);
}
