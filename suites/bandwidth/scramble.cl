// Random-looking words from their indices, scalar or vector, at two operations each.
#define SCRAMBLE(index, seed) ((((index) + (seed)) * 0x9e3779b1u) ^ ((((index) + (seed)) * 0x9e3779b1u) >> 15))
