#include "factor.h"
typedef struct { int a, b, c; } three;
typedef struct node { global struct node *next; long value; } node;
kernel void add(global int *x, int n) { x[get_global_id(0)] += FACTOR * n * sizeof TEXT(ab); }
kernel void wild(global int *x) { x[(1L << 44) + x[0]] = 1; }
kernel void values(global int *x, three t, local int *tile, global int *none, int4 v) {
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[3 - get_local_id(0)] + t.c + v.w + (none == 0);
}
kernel void aliases(global int *a, global int *same, global int *part) { a[128] = 5; same[1] = part[0] + a[1]; }
kernel void images(read_only image3d_t in, sampler_t s, read_only image1d_array_t rows, write_only image2d_t out) {
    write_imageui(out, (int2)(1, 1), read_imageui(in, s, (int4)(9, 1, 1, 0)) + read_imageui(rows, (int2)(1, 2)));
}
kernel void walk(global node *n) { n->value = n->next->value + 1; n->next->next = n; }
