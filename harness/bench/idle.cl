kernel void idle(global uint *out) { out[0] = 0; }
