// Each work-item moves one byte. The two buffers may be one.
kernel void move(uint key, global uchar *to, int to_offset, global const uchar *from, int from_offset)
{
    int i = get_global_id(0);
    to[to_offset + i] = 5 * from[from_offset + i] + key;
}
