// Each work-item moves one byte, as in bytes.cl. The addresses are integers, so the driver learns only from
// clSetKernelExecInfo which memory the kernel uses.
kernel void move_indirect(uint key, ulong to, int to_offset, ulong from, int from_offset)
{
    int i = get_global_id(0);
    ((global uchar *)to)[to_offset + i] = 5 * ((global const uchar *)from)[from_offset + i] + key;
}
