// Each work-item moves one texel between an image and a buffer, in which the box is packed.
// SIDES is the image's width, plus 3 times its second side and 7 times its third.
#if defined image_1d
#define IMAGE image1d_t
#define AT(p) p.x
#define SIDES(image) get_image_width(image) + 3 + 7
#elif defined image_1d_buffer
#define IMAGE image1d_buffer_t
#define AT(p) p.x
#define SIDES(image) get_image_width(image) + 3 + 7
#elif defined image_1d_array
#define IMAGE image1d_array_t
#define AT(p) p.xy
#define SIDES(image) get_image_width(image) + 3 * get_image_array_size(image) + 7
#elif defined image_2d
#define IMAGE image2d_t
#define AT(p) p.xy
#define SIDES(image) get_image_width(image) + 3 * get_image_height(image) + 7
#elif defined image_2d_array
#define IMAGE image2d_array_t
#define AT(p) p
#define SIDES(image) get_image_width(image) + 3 * get_image_height(image) + 7 * get_image_array_size(image)
#elif defined image_3d
#define IMAGE image3d_t
#define AT(p) p
#define SIDES(image) get_image_width(image) + 3 * get_image_height(image) + 7 * get_image_depth(image)
#endif

#define POSITION (origin + (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0))
#define INDEX ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

kernel void load(uint key, global uchar *to, int offset, read_only IMAGE from, int4 origin, int channel_size)
{
    uint4 texel = read_imageui(from, AT(POSITION));
    uint channels[4] = {texel.x, texel.y, texel.z, texel.w};
    key += SIDES(from);
    to += offset + INDEX * 4 * channel_size;
    for (int i = 0; i < 4 * channel_size; i++)
        to[i] = 5 * (channels[i / channel_size] >> i % channel_size * 8) + key;
}

#ifdef STORES
#ifdef image_3d
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
kernel void store(uint key, global const uchar *from, int offset, write_only IMAGE to, int4 origin, int channel_size)
{
    uint channels[4] = {0, 0, 0, 0};
    key += SIDES(to);
    from += offset + INDEX * 4 * channel_size;
    for (int i = 0; i < 4 * channel_size; i++)
        channels[i / channel_size] |= ((5 * from[i] + key) & 0xff) << i % channel_size * 8;
    write_imageui(to, AT(POSITION), (uint4)(channels[0], channels[1], channels[2], channels[3]));
}
#endif
