// Each work-item stores 3 * id + 7, by way of two functions from other programs.
uint scaled(uint x);

kernel void k(global uint *out) { out[get_global_id(0)] = scaled(get_global_id(0)); }
