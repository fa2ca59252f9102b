/*!
[config]
kernel_name: scale
global_size: 4

[test]
name: Doubles
arg_out: 0 buffer float[4] 2 4 -6 inf
arg_in:  1 buffer float[4] 1 2 -3 inf
arg_in:  2 float 2

[test]
name: Thirds
arg_out: 0 buffer float[4] repeat 0.33333334 tolerance 1 ulp
arg_in:  1 buffer float[4] repeat 1
arg_in:  2 float 0.333333333
!*/

kernel void scale(global float *out, global const float *in, float factor)
{
    out[get_global_id(0)] = factor * in[get_global_id(0)];
}
