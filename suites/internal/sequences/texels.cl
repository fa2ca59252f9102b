// Each work-item moves one texel between an image and a buffer, in which the box is packed.
#define POSITION (origin + (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0))
#define INDEX ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

// The key grows by the image's width, 3 times its second side and 7 times its third.
#define KEY(second, third) (key + get_image_width(image) + 3 * (second) + 7 * (third))

#define LOAD(name, image_t, coordinates, second, third) \
    kernel void name(uint key, global uchar *to, int offset, read_only image_t image, int4 origin, int channel_size) \
    { \
        uint4 texel = read_imageui(image, POSITION.coordinates); \
        uint channels[4] = {texel.x, texel.y, texel.z, texel.w}; \
        to += offset + INDEX * 4 * channel_size; \
        for (int i = 0; i < 4 * channel_size; i++) \
            to[i] = 5 * (channels[i / channel_size] >> i % channel_size * 8) + KEY(second, third); \
    }

#define STORE(name, image_t, coordinates, second, third) \
    kernel void name(uint key, global const uchar *from, int offset, write_only image_t image, int4 origin, int channel_size) \
    { \
        uint channels[4] = {0, 0, 0, 0}; \
        from += offset + INDEX * 4 * channel_size; \
        for (int i = 0; i < 4 * channel_size; i++) \
            channels[i / channel_size] |= ((5 * from[i] + KEY(second, third)) & 0xff) << i % channel_size * 8; \
        write_imageui(image, POSITION.coordinates, (uint4)(channels[0], channels[1], channels[2], channels[3])); \
    }

LOAD(load_image_1d, image1d_t, x, 1, 1)
LOAD(load_image_1d_buffer, image1d_buffer_t, x, 1, 1)
LOAD(load_image_1d_array, image1d_array_t, xy, get_image_array_size(image), 1)
LOAD(load_image_2d, image2d_t, xy, get_image_height(image), 1)
LOAD(load_image_2d_array, image2d_array_t, xyzw, get_image_height(image), get_image_array_size(image))
LOAD(load_image_3d, image3d_t, xyzw, get_image_height(image), get_image_depth(image))

STORE(store_image_1d, image1d_t, x, 1, 1)
STORE(store_image_1d_buffer, image1d_buffer_t, x, 1, 1)
STORE(store_image_1d_array, image1d_array_t, xy, get_image_array_size(image), 1)
STORE(store_image_2d, image2d_t, xy, get_image_height(image), 1)
#ifdef WRITES_ARRAYS
STORE(store_image_2d_array, image2d_array_t, xyzw, get_image_height(image), get_image_array_size(image))
#endif
#ifdef WRITES_3D
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
STORE(store_image_3d, image3d_t, xyzw, get_image_height(image), get_image_depth(image))
#endif
