// Random-looking words from their indices, scalar or vector, at two operations each.
#define SCRAMBLE(index, seed) ((((index) + (seed)) * 0x9e3779b1u) ^ ((((index) + (seed)) * 0x9e3779b1u) >> 15))

#define TAME(words) ((words) & ~0x40004000u | 0x20002000u) // normal numbers, as floats and as halves
