// The function that program_kernels.cl calls. The options define VARIANT.
#ifdef BROKEN
#error this build must fail
#endif

uint function_variant(void) { return VARIANT; }
