// What the image kernels share. The build options choose:
//
//   -DIMAGE=image2d_t  the image type
//   -DAXES=xy          the part of a four-component coordinate that it takes
//   -DDEPTH            it is a depth image, whose texels are one float
//   -DHALF             floats go through read_imageh and write_imageh
//   -DLINEAR           the sampler is known to filter, so integers may not be read
//   -DREAD_WRITE       images are declared read_write
//   -DWRITES           the device can write this image type
//
// READ takes the arguments of the built-in in parentheses, as OpenCL C 1.2 has
// no variadic macros. A colour travels as the bits of four floats, ints or
// uints, as `kind` says.

#define FLOAT 0
#define INT 1
#define UINT 2

#if defined(DEPTH)
#ifdef cl_khr_depth_images
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif
#define READ(kind, args) as_uint4((float4)(read_imagef args, 0.0f, 0.0f, 1.0f))
#define WRITE(kind, image, at, bits) write_imagef(image, at, as_float(bits.x))
#elif defined(HALF)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define READ(kind, args) as_uint4(convert_float4(read_imageh args))
#define WRITE(kind, image, at, bits) write_imageh(image, at, convert_half4(as_float4(bits)))
#elif defined(LINEAR)
#define READ(kind, args) as_uint4(read_imagef args)
#else
#define READ(kind, args) \
    (kind == FLOAT ? as_uint4(read_imagef args) : \
     kind == INT   ? as_uint4(read_imagei args) : read_imageui args)
#define WRITE(kind, image, at, bits) \
    (kind == FLOAT ? write_imagef(image, at, as_float4(bits)) : \
     kind == INT   ? write_imagei(image, at, as_int4(bits)) : write_imageui(image, at, bits))
#endif

#ifdef READ_WRITE
#define READABLE read_write
#define WRITABLE read_write
#else
#define READABLE read_only
#define WRITABLE write_only
#endif
