/*!
[config]
expect_build_fail: true
!*/

kernel void undeclared(global int *out) { *out = missing; }
