package faults

import (
	"bytes"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults redefine sub-group and work-group functions with macros. prepend(trigger, text) puts text
// before each program that contains trigger. The triggers, and macros such as SHARED and SETTING_..., match
// suites/subgroup/internal/functions/function.cl and the Go code beside it.

// replaceBuiltIn replaces a built-in function with a macro, in each program that calls it. The suite passes the
// function's name as a macro's last argument, so the source has ")" after the name.
func replaceBuiltIn(function, definition string) injection {
	return prepend(function+")", "#define "+function+definition)
}

// withoutIntelExtensions injects a fault into a device that has only Khronos's extensions.
func withoutIntelExtensions(inject injection) injection {
	return func(x *Injector, call *cl.Call) {
		inject(x, call)
		c, ok := prototype.As[prototype.GetDeviceInfo](call)
		if ok && cl.Param(c.ParamName.Value) == cl.DeviceExtensions {
			list := view[byte](c.ParamValue)
			copy(list, bytes.ReplaceAll(list, []byte("cl_intel_"), []byte("cl_other_")))
		}
	}
}

// withExtension needs a device that has an extension or an OpenCL C feature.
func withExtension(extension string) []harness.Need {
	return []harness.Need{harness.Extension(extension)}
}

var (
	subGroups = []harness.Need{
		harness.Extension("cl_khr_subgroups", "__opencl_c_subgroups", "cl_intel_subgroups"),
	}
	workGroupFunctions = withExtension("__opencl_c_work_group_collective_functions")
)

// subGroupFunctions has a fault for each family of functions.
var subGroupFunctions = []Fault{
	{
		Name: "subgroup/all-looks-at-the-low-half", Needs: subGroups,
		Inject: replaceBuiltIn("sub_group_all", "(p) sub_group_all((p) & 0xffff)"),
	},
	{
		Name: "subgroup/min-scan-starts-at-zero", Needs: subGroups,
		Inject: replaceBuiltIn("sub_group_scan_exclusive_min",
			"(x) ({ __auto_type s = sub_group_scan_exclusive_min(x); get_sub_group_local_id() ? s : 0; })"),
	},
	{
		Name: "subgroup/sum-loses-the-last-lane-of-a-short-sub-group", Needs: subGroups,
		Inject: replaceBuiltIn("sub_group_reduce_add", `(x) sub_group_reduce_add((__typeof__(x))( \
	get_sub_group_local_id() + 1 == get_sub_group_size() && get_sub_group_size() < get_max_sub_group_size() ? 0 : x))`),
	},
	{
		Name: "subgroup/store-is-lost-before-a-barrier", Needs: subGroups,
		Inject: prepend("sub_group_barrier)", `
#define sub_group_barrier(...) \
	if (get_sub_group_local_id() == 1) in_local[get_local_id(0)] = 0; sub_group_barrier(__VA_ARGS__)`),
	},
	{
		Name: "subgroup/elect-takes-lane-zero", Needs: withExtension("cl_khr_subgroup_non_uniform_vote"),
		Inject: replaceBuiltIn("sub_group_elect", "() (get_sub_group_local_id() == 0)"),
	},
	{
		Name: "subgroup/all-equal-compares-as-floats", Needs: withExtension("cl_khr_subgroup_non_uniform_vote"),
		Inject: replaceBuiltIn("sub_group_non_uniform_all_equal", "(x) sub_group_non_uniform_all_equal((float)(x))"),
	},
	{
		Name: "subgroup/bit-count-heeds-the-whole-word", Needs: withExtension("cl_khr_subgroup_ballot"),
		Inject: replaceBuiltIn("sub_group_ballot_bit_count", "(v) popcount((v).x)"),
	},
	{
		Name: "subgroup/first-lane-is-lane-zero", Needs: withExtension("cl_khr_subgroup_ballot"),
		Inject: replaceBuiltIn("sub_group_broadcast_first", "(x) sub_group_non_uniform_broadcast(x, 0)"),
	},
	{
		Name: "subgroup/and-scan-starts-at-one", Needs: withExtension("cl_khr_subgroup_non_uniform_arithmetic"),
		Inject: replaceBuiltIn("sub_group_non_uniform_scan_exclusive_and",
			"(x) ({ __auto_type s = sub_group_non_uniform_scan_exclusive_and(x); sub_group_elect() ? 1 : s; })"),
	},
	{
		Name:  "subgroup/clusters-stop-at-four",
		Needs: withExtension("cl_khr_subgroup_clustered_reduce"),
		Inject: replaceBuiltIn("sub_group_clustered_reduce_max",
			"(x, n) sub_group_clustered_reduce_max(x, n > 4 ? 4 : n)"),
	},
	{
		Name: "subgroup/shuffle-takes-the-first-lanes-mask", Needs: withExtension("cl_khr_subgroup_shuffle"),
		Inject: replaceBuiltIn("sub_group_shuffle_xor", "(x, n) sub_group_shuffle_xor(x, sub_group_shuffle(n, 0))"),
	},
	{
		Name: "subgroup/shuffle-down-reaches-four-lanes", Needs: withExtension("cl_khr_subgroup_shuffle_relative"),
		Inject: replaceBuiltIn("sub_group_shuffle_down", "(x, n) sub_group_shuffle_down(x, (n) & 3)"),
	},
	{
		Name:  "subgroup/rotation-wraps-at-a-short-size",
		Needs: withExtension("cl_khr_subgroup_rotate"),
		Inject: replaceBuiltIn("sub_group_rotate",
			"(x, n) sub_group_shuffle(x, (get_sub_group_local_id() + (n)) % get_sub_group_size())"),
	},
	{
		Name:  "subgroup/intel-shuffle-ignores-next",
		Needs: withExtension("cl_intel_subgroups"),
		Inject: replaceBuiltIn("intel_sub_group_shuffle_down",
			"(current, next, n) intel_sub_group_shuffle_down(current, current, n)"),
	},
	{
		Name: "subgroup/narrow-scan-is-exclusive", Needs: withExtension("cl_intel_subgroups_short"),
		Inject: replaceBuiltIn("intel_sub_group_scan_inclusive_max", "(x) intel_sub_group_scan_exclusive_max(x)"),
	},
	{
		Name: "subgroup/work-group-broadcast-ignores-z", Needs: workGroupFunctions,
		Inject: prepend("AT_3D(work_group_broadcast)", `
#define FIRST_THREE(value, x, y, ...) value, x, y
#define work_group_broadcast(value, ...) work_group_broadcast(FIRST_THREE(value, __VA_ARGS__, 0, 0), 0)`),
	},
	{
		Name: "subgroup/work-group-scan-stops-at-a-sub-group", Needs: slices.Concat(subGroups, workGroupFunctions),
		Inject: replaceBuiltIn("work_group_scan_inclusive_add", "(x) sub_group_scan_inclusive_add(x)"),
	},
	{
		Name: "subgroup/unoptimised-lanes-are-swapped", Needs: subGroups,
		Inject: prepend("CALLS(CALL)", `
#ifdef SETTING_unoptimised
#define get_sub_group_local_id() (get_sub_group_local_id() ^ (get_sub_group_size() == get_max_sub_group_size()))
#endif`),
	},
	{
		Name: "subgroup/clusters-of-eight-take-max-for-or", Needs: withExtension("cl_khr_subgroup_clustered_reduce"),
		Inject: replaceBuiltIn("sub_group_clustered_reduce_or",
			"(x, n) (n == 8 ? sub_group_clustered_reduce_max(x, n) : sub_group_clustered_reduce_or(x, n))"),
	},
	{
		Name: "subgroup/constant-mask-is-added", Needs: withExtension("cl_khr_subgroup_shuffle"),
		Inject: replaceBuiltIn("sub_group_shuffle_xor",
			`(x, n) sub_group_shuffle(x, \
	__builtin_constant_p(n) ? get_sub_group_local_id() + n : get_sub_group_local_id() ^ n)`),
	},
	{
		Name: "subgroup/every-sub-group-takes-the-branch", Needs: subGroups,
		Inject: rewrite(func(source string) string {
			return strings.Replace(source, " || defined SETTING_some_sub_groups", "", 1)
		}),
	},
	{
		Name:  "subgroup/work-group-sum-stops-at-128",
		Needs: workGroupFunctions,
		Inject: replaceBuiltIn("work_group_reduce_add",
			"(x) work_group_reduce_add((__typeof__(x))(get_local_linear_id() < 128 ? x : 0))"),
	},
	{
		Name: "subgroup/wrong-beside-other-functions", Needs: subGroups,
		Inject: prepend("sub_group_any)", `
#ifdef SHARED
#define sub_group_any sub_group_all
#endif`),
	},
	{
		Name: "subgroup/khronos-only-shuffle-moves-half-a-long", Needs: withExtension("cl_khr_subgroup_shuffle"),
		Inject: withoutIntelExtensions(shufflingHalfALong),
	},
	{
		Name: "subgroup/khronos-only-sum-is-a-scan", Needs: subGroups,
		Inject: withoutIntelExtensions(replaceBuiltIn("sub_group_reduce_add", "(x) sub_group_scan_inclusive_add(x)")),
	},

	{Name: "subgroup/khronos-only", Legal: true, Needs: subGroups, Inject: withoutIntelExtensions((*Injector).Do)},
	{
		Name: "subgroup/true-is-any-number", Legal: true, Needs: subGroups,
		Inject: replaceBuiltIn("sub_group_any", "(p) (sub_group_any(p) ? -256 : 0)"),
	},
	{
		Name: "subgroup/undefined-shuffles-give-zero", Legal: true,
		Needs: withExtension("cl_khr_subgroup_shuffle_relative"),
		Inject: replaceBuiltIn("sub_group_shuffle_up",
			"(x, n) ({ __auto_type s = sub_group_shuffle_up(x, n); (n) > get_sub_group_local_id() ? 0 : s; })"),
	},
}
