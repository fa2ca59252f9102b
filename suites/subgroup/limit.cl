kernel void mark(global uchar *ran) { ran[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1; }
