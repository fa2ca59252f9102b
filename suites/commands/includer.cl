// Each work-item stores 3 * id + 7, if the header defines those numbers.
#include "numbers.h"

kernel void k(global uint *out) { out[get_global_id(0)] = FACTOR * get_global_id(0) + OFFSET; }
