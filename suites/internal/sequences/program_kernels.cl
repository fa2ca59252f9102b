// Each kernel moves bytes as the one in bytes.cl does. It adds a number that tells which kernel has run, and with which
// VARIANT this file and program_function.cl were compiled.
#ifdef BROKEN
#error this build must fail
#endif

uint function_variant(void);

#define KERNEL(name, number) \
    kernel void name(uint key, global uchar *to, int to_offset, global const uchar *from, int from_offset) \
    { \
        int i = get_global_id(0); \
        to[to_offset + i] = 5 * from[from_offset + i] + key + VARIANT + 4 * function_variant() + 16 * number; \
    }

KERNEL(first, 0)
KERNEL(second, 1)
#if VARIANT % 2 == 1
KERNEL(odd, 2)
#endif
