package faults

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// Most of these injected faults redefine a built-in with a macro: prepend(trigger, text) puts text before each program
// that contains trigger. Macros such as T, REQUIRE and ROUTE_... belong to the suite's kernels and build options.

// These triggers are texts from the kernels' source. A block function takes other arguments on an image than on a
// buffer.
const (
	onBuffers = "global T *restrict memory"       // suites/subgroup/move.cl
	onImages  = "image2d_t image, global T *held" // suites/subgroup/image.cl
	anywhere  = "get_sub_group_local_id"
	inStaging = "void stage(" // suites/internal/staging/staging.cl
)

func subGroupAnswer(p cl.Param, change func(input, answer []int)) injection {
	return after(func(_ *Injector, c prototype.GetKernelSubGroupInfo) {
		if cl.Param(c.ParamName.Value) == p {
			change(view[int](c.InputValue), view[int](c.ParamValue))
		}
	})
}

var subgroups = slices.Concat(
	needing(
		slices.Concat(subGroupBuiltIns, subGroupQueries),
		harness.Extension("cl_intel_subgroups"),
		harness.Extension("cl_intel_required_subgroup_size"),
	),
	needing(subGroupsOfAnySize, harness.Extension("cl_khr_subgroups", "__opencl_c_subgroups")),
	needing(blocksInOtherMemory, harness.Extension("cl_intel_subgroups")),
	stagingLaunches,
)

// subGroupsOfAnySize need no extension of Intel's. "item gather(" is in suites/subgroup/layout.cl.
var subGroupsOfAnySize = []Fault{
	{Name: "subgroup/lane-is-lost-in-a-helper", Inject: prepend("item gather(", `
#ifdef HELPER
#define get_sub_group_local_id() 0
#endif`)},
	{Name: "subgroup/lanes-differ-by-work-group", Inject: prepend("item gather(", `
#ifndef MEMBERS
#define get_sub_group_local_id() \
	(GROUP_ID == 1 ? get_sub_group_size() - 1 - get_sub_group_local_id() : get_sub_group_local_id())
#endif`)},
	{Name: "subgroup/count-rounds-down", Inject: prepend(anywhere,
		"#define get_num_sub_groups() max(LOCAL_SIZE / get_max_sub_group_size(), 1u)")},
	{
		Name:  "subgroup/short-shuffle-swaps-bytes-at-own-size",
		Needs: withExtension("cl_khr_subgroup_shuffle"),
		Inject: prepend(onBuffers, `
#ifndef REQUIRE
#define sub_group_shuffle(v, lane) \
	(sizeof(T) == 2 ? (T)rotate((ushort)sub_group_shuffle(v, lane), (ushort)8) : sub_group_shuffle(v, lane))
#endif`),
	},
	{Name: "subgroup/staging-barrier-is-dropped-at-own-size", Inject: prepend(inStaging, `
#if defined ROUTE_indexed && !defined REQUIRE
#define barrier(fence)
#endif`)},
}

var blocksInOtherMemory = []Fault{
	{
		Name: "subgroup/sub-buffer-starts-at-its-parent",
		Inject: before(func(_ *Injector, c prototype.CreateSubBuffer) {
			edit[int](c.BufferCreateInfo)[0] = 0
		}),
	},
	{
		Name: "subgroup/alias-reads-blocked", Needs: withExtension("cl_intel_subgroups_short"),
		Inject: prepend(onBuffers, "#define intel_sub_group_block_read_ui4(p) vload4(get_sub_group_local_id(), p)"),
	},
	{Name: "subgroup/block-read-takes-the-buffer-as-aligned", Inject: prepend(onBuffers,
		"#define intel_sub_group_block_read2(p) intel_sub_group_block_read2(p - (size_t)memory % 16 / 4)")},
	{
		Name:  "subgroup/read-write-image-loses-the-row",
		Needs: withExtension("__opencl_c_read_write_images"),
		Inject: prepend(onImages, `
#define ROW_read_only 1
#define ROW_read_write 0
#define intel_sub_group_block_read2(image, at) \
	intel_sub_group_block_read2(image, at * (int2)(1, JOIN(ROW_, ACCESS,)))`),
	},
}

var stagingLaunches = []Fault{
	{
		Name: "subgroup/group-limit-is-below-what-launches",
		Inject: after(func(_ *Injector, c prototype.GetKernelWorkGroupInfo) {
			if limit := view[int](c.ParamValue); cl.Param(c.ParamName.Value) == cl.KernelWorkGroupSize && limit != nil {
				limit[0] = (limit[0] + 1) / 2
			}
		}),
	},
	{
		Name:  "subgroup/tensor-cores-take-bytes-as-unsigned",
		Needs: withExtension("cl_nv_device_attribute_query"),
		Inject: rewrite(func(source string) string {
			// The PTX instruction is in suites/internal/staging/mma.cl.
			return strings.ReplaceAll(source, ".s32.s8.s8.s32", ".s32.s8.u8.s32")
		}),
	},
}

var subGroupQueries = []Fault{
	{
		Name: "subgroup/count-query-sees-one-dimension",
		Inject: subGroupAnswer(cl.KernelSubGroupCountForNDRange, func(local, count []int) {
			for _, n := range local[1:] {
				count[0] = max(count[0]/n, 1)
			}
		}),
	},
	{
		Name: "subgroup/count-query-rounds-down",
		Inject: subGroupAnswer(cl.KernelSubGroupCountForNDRange, func(local, count []int) {
			if len(local) == 1 && count[0] > 1 && local[0]%count[0] != 0 {
				count[0]--
			}
		}),
	},
	{
		Name: "subgroup/local-size-leaves-a-short-sub-group",
		Inject: subGroupAnswer(cl.KernelLocalSizeForSubGroupCount, func(count, local []int) {
			if count[0] > 1 && local[0] > 0 {
				local[0]--
			}
		}),
	},
	{
		Name: "subgroup/compile-size-is-the-default-width",
		Inject: subGroupAnswer(cl.KernelCompileSubGroupSizeIntel, func(_, size []int) {
			size[0] = max(size[0], 4)
		}),
	},
	{
		Name:   "subgroup/kernel-limit-is-too-low",
		Inject: subGroupAnswer(cl.KernelMaxNumSubGroups, func(_, limit []int) { limit[0] = min(limit[0], 32) }),
	},
}

var localBlocks = withExtension("cl_intel_subgroup_local_block_io")

var shufflingHalfALong = prepend(onBuffers, `
#define sub_group_shuffle(v, lane) \
	(sizeof(v) == 8 ? (uint)sub_group_shuffle(v, lane) : sub_group_shuffle(v, lane))`)

var subGroupBuiltIns = []Fault{
	{
		Name:   "subgroup/short-sub-group-claims-full-size",
		Inject: prepend(anywhere, "#define get_sub_group_size get_max_sub_group_size"),
	},
	{Name: "subgroup/block-io-is-blocked-both-ways", Inject: prepend(onBuffers, `
#define intel_sub_group_block_read4(p) vload4(get_sub_group_local_id(), p)
#define intel_sub_group_block_write4(p, v) vstore4(v, get_sub_group_local_id(), p)`)},
	{Name: "subgroup/required-size-stops-at-32", Inject: prepend(anywhere,
		"#define intel_reqd_sub_group_size(n) intel_reqd_sub_group_size(n > 32 ? 32 : n)")},
	{Name: "subgroup/id-has-five-bits", Inject: prepend(anywhere,
		"#define get_sub_group_id() (get_sub_group_id() & 31)")},
	{Name: "subgroup/id-ignores-the-second-dimension", Inject: prepend(anywhere,
		"#define get_sub_group_id() (uint)(get_local_id(0) / get_max_sub_group_size())")},
	{
		Name:   "subgroup/enqueued-count-is-the-real-one",
		Inject: prepend(anywhere, "#define get_enqueued_num_sub_groups get_num_sub_groups"),
	},
	{Name: "subgroup/block-read-drops-low-address-bits", Inject: prepend(onBuffers,
		"#define intel_sub_group_block_read2(p) intel_sub_group_block_read2(p - (size_t)p % 16 / 4)")},
	{Name: "subgroup/block-stride-is-always-16", Inject: prepend(onBuffers, `
#define intel_sub_group_block_read2(p) \
	(uint2)(p[get_sub_group_local_id()], p[get_sub_group_local_id() + 16])`)},
	{
		Name:  "subgroup/wide-char-read-swaps-halves",
		Needs: withExtension("cl_intel_subgroups_char"),
		Inject: prepend(onBuffers,
			"#define intel_sub_group_block_read_uc16(p) intel_sub_group_block_read_uc16(p).s89abcdef01234567"),
	},
	{Name: "subgroup/block-write-runs-one-past", Inject: prepend(onBuffers, `
#define intel_sub_group_block_write8(p, v) do { \
	intel_sub_group_block_write8(p, v); \
	if (get_sub_group_local_id() == 0 && get_sub_group_id() == get_num_sub_groups() - 1) \
		p[8 * get_max_sub_group_size()] = 0; \
} while (0)`)},
	{Name: "subgroup/local-block-write-loses-a-lane", Needs: localBlocks, Inject: prepend(onBuffers, `
#ifdef LOCAL
#define intel_sub_group_block_write(p, v) \
	do if (get_sub_group_local_id() + 1 < get_sub_group_size()) p[get_sub_group_local_id()] = v; while (0)
#endif`)},
	{
		Name:   "subgroup/shuffle-moves-half-a-long",
		Needs:  withExtension("cl_khr_subgroup_shuffle"),
		Inject: shufflingHalfALong,
	},
	{Name: "subgroup/image-x-counts-texels", Inject: prepend(onImages,
		"#define intel_sub_group_block_read4(image, at) intel_sub_group_block_read4(image, at / (int2)(4, 1))")},
	{Name: "subgroup/image-write-aligns-x-to-16", Inject: prepend(onImages, `
#define intel_sub_group_block_write2(image, at, v) \
	intel_sub_group_block_write2(image, (int2)(at.x & ~15, at.y), v)`)},
	{Name: "subgroup/staging-barrier-is-dropped", Inject: prepend(inStaging, "#define barrier(fence)")},

	// Which work-items form a sub-group is the driver's choice, and so is the size when none is required.
	{Name: "subgroup/sub-groups-are-numbered-backwards", Legal: true, Inject: prepend(anywhere, `
#define UNEVEN (get_local_size(0) % get_max_sub_group_size())
#define get_sub_group_id() (UNEVEN ? get_sub_group_id() : get_num_sub_groups() - 1 - get_sub_group_id())`)},
	{Name: "subgroup/lanes-are-numbered-backwards", Legal: true, Inject: prepend(onBuffers, `
#ifdef ROUTE_indexed
#define get_sub_group_local_id() (get_sub_group_size() - 1 - get_sub_group_local_id())
#endif`)},
	{Name: "subgroup/block-read-is-plain-loads", Legal: true, Inject: prepend(onBuffers, `
#define intel_sub_group_block_read2(p) \
	(uint2)(p[get_sub_group_local_id()], p[get_sub_group_local_id() + get_max_sub_group_size()])`)},
}
