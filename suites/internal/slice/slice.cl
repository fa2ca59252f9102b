// An NHWC tensor lies in an RGBA image of W * ceil(C / 4) by N * H texels:
// element (n, h, w, c) is component c % 4 of texel (c / 4 * W + w, n * H + h).
// Both kernels run on a range of (blocks of four channels, W, N * H).
//
//   -DHALF         the elements are halves
//   -DFP16         and move as halves, not through floats
//   -DROWS=n       slice is the streaming form, in which a work-item takes n rows
//   -DNON_UNIFORM  the range is exact, not rounded up to whole work-groups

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
#ifndef ROWS
    int block = get_global_id(0), w = get_global_id(1), row = get_global_id(2);
    if (BEYOND(block, w, row))
        return;
    TEXEL texel = READ(input, exact, (int2)((first_block + block) * range.y + w, row));
    WRITE(output, (int2)(block * range.y + w, row), texel);
#else
    // The blocks of a row lie end to end, so the work-groups can go along it in the order in which they start.
    int width = get_local_size(0) * get_local_size(1), step = get_local_size(2);
    int x = (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * width + get_local_id(1) * get_local_size(0) + get_local_id(0);
    int row = get_group_id(2) * ROWS * step + get_local_id(2);
    if (x >= range.x * range.y)
        return;
    TEXEL texels[ROWS];
    for (int i = 0; i < ROWS; i++)
        texels[i] = READ(input, exact, (int2)(first_block * range.y + x, min(row + i * step, range.z - 1)));
    for (int i = 0; i < ROWS; i++)
        if (row + i * step < range.z)
            WRITE(output, (int2)(x, row + i * step), texels[i]);
#endif
}
