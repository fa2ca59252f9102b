// The language need not number its CLK_ constants as the API does, so those of
// OpenCL C 1.2 are translated. A later one is passed on as it is.

int api_order(int order)
{
    const int orders[] = {CLK_R, CLK_A, CLK_RG, CLK_RA, CLK_RGB, CLK_RGBA, CLK_BGRA, CLK_ARGB,
                          CLK_INTENSITY, CLK_LUMINANCE, CLK_Rx, CLK_RGx, CLK_RGBx};
    for (int i = 0; i < 13; i++)
        if (orders[i] == order)
            return 0x10B0 + i;
    return order;
}

int api_type(int type)
{
    const int types[] = {CLK_SNORM_INT8, CLK_SNORM_INT16, CLK_UNORM_INT8, CLK_UNORM_INT16,
                         CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555, CLK_UNORM_INT_101010,
                         CLK_SIGNED_INT8, CLK_SIGNED_INT16, CLK_SIGNED_INT32,
                         CLK_UNSIGNED_INT8, CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32, CLK_HALF_FLOAT, CLK_FLOAT};
    for (int i = 0; i < 15; i++)
        if (types[i] == type)
            return 0x10D0 + i;
    return type;
}

// -DDIMS counts the axes without the layers, and -DLAYERED marks an array.
kernel void query(read_only IMAGE image, global int *answers)
{
    answers[0] = api_order(get_image_channel_order(image));
    answers[1] = api_type(get_image_channel_data_type(image));
    answers[2] = get_image_width(image);
#if DIMS > 1
    answers[3] = get_image_height(image);
    answers[6] = get_image_dim(image).x;
    answers[7] = get_image_dim(image).y;
#endif
#if DIMS > 2
    answers[4] = get_image_depth(image);
    answers[8] = get_image_dim(image).z;
    answers[9] = get_image_dim(image).w;
#endif
#ifdef LAYERED
    answers[5] = get_image_array_size(image);
#endif
}
