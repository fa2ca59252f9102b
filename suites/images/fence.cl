// The first read brings the old texel into any cache that the fence must clear.
kernel void fence(read_write IMAGE image, global const float4 *coords, global uint4 *colors, int count)
{
    int i = get_global_id(0);
    if (i >= count)
        return;
    int4 at = convert_int4(coords[i]);
    write_imageui(image, at.AXES, ~read_imageui(image, at.AXES));
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    colors[i] = read_imageui(image, at.AXES);
}
