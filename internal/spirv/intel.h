// Intel's block functions for the types and the address space that clang's own header may lack.

#ifdef cl_intel_subgroups
#define CLCONFORM_DECLARE __attribute__((overloadable, convergent))
#define CLCONFORM_BLOCK(space, T, suffix, n) \
	T##n CLCONFORM_DECLARE intel_sub_group_block_read##suffix##n(const space T *p); \
	void CLCONFORM_DECLARE intel_sub_group_block_write##suffix##n(space T *p, T##n data);
#define CLCONFORM_IMAGE_BLOCK(unused, T, suffix, n) \
	T##n CLCONFORM_DECLARE intel_sub_group_block_read##suffix##n(read_only image2d_t image, int2 at); \
	void CLCONFORM_DECLARE intel_sub_group_block_write##suffix##n(write_only image2d_t image, int2 at, T##n data);
#define CLCONFORM_TO_8(declare, space, T, suffix) \
	declare(space, T, suffix, ) declare(space, T, suffix, 2) declare(space, T, suffix, 4) declare(space, T, suffix, 8)
#define CLCONFORM_ALL(declare, space) \
	CLCONFORM_TO_8(declare, space, uchar, _uc) declare(space, uchar, _uc, 16) \
	CLCONFORM_TO_8(declare, space, ushort, _us) declare(space, ushort, _us, 16) \
	CLCONFORM_TO_8(declare, space, uint, ) CLCONFORM_TO_8(declare, space, uint, _ui) \
	CLCONFORM_TO_8(declare, space, ulong, _ul)

CLCONFORM_ALL(CLCONFORM_BLOCK, global)
#ifdef cl_intel_subgroup_local_block_io
CLCONFORM_ALL(CLCONFORM_BLOCK, local)
#endif
#ifdef __IMAGE_SUPPORT__
CLCONFORM_ALL(CLCONFORM_IMAGE_BLOCK, )
#endif
#endif
