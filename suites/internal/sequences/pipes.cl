// One work-item moves all the packets, so that their order is defined.

kernel void write_packets(write_only pipe uchar packets, global const uchar *from, int offset, int count)
{
    for (int i = 0; i < count; i++) {
        uchar packet = from[offset + i];
        write_pipe(packets, &packet);
    }
}

// A read from an empty pipe must fail, so the rest of the bytes stay as they are.
kernel void read_packets(read_only pipe uchar packets, global uchar *to, int offset, int count)
{
    for (int i = 0; i < count; i++) {
        uchar packet;
        if (read_pipe(packets, &packet) == 0)
            to[offset + i] = packet;
    }
}
