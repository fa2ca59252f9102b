package subgroup

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file tests the host's queries about sub-groups. Where it can, it compares the answer with the ids and sizes that
// the work-items of a launch report. d is the case: a required sub-group size and a work-group size.

// coreSubGroups is needed by the queries that came with OpenCL 2.1, and are not in the extensions.
var coreSubGroups = []harness.Need{{
	Feature: "the sub-groups of OpenCL 2.1",
	Met:     func(d *cl.Device) bool { return d.Version >= 210 && (d.Version < 300 || d.Has("__opencl_c_subgroups")) },
	Covers:  []string{"__opencl_c_subgroups"},
}}

// queryTests compare what the host is told about sub-groups with what a kernel sees.
var queryTests = []layoutTest{
	{name: "query/sizes", rule: sizeRule, needs: requiredSizes, run: checkSizes},
	{
		name:   "query/compile_size",
		rule:   sizeRule,
		params: harness.Cross(sizeAxis),
		needs:  requiredSizes,
		run:    checkCompileSize,
	},
	{
		name:   "query/max_size",
		rule:   queryRule,
		params: everyDispatch,
		run:    forRange(cl.KernelMaxSubGroupSizeForNDRange, maxSizeQuery, maxSizeField),
	},
	{
		name:   "query/count",
		rule:   queryRule,
		params: everyDispatch,
		run:    forRange(cl.KernelSubGroupCountForNDRange, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", countField),
	},
	{name: "query/local_size", rule: queryRule, params: bySize, needs: coreSubGroups, run: checkLocalSize},
	{name: "query/no_local_size", rule: queryRule, params: bySize, needs: coreSubGroups, run: checkNoLocalSize},
	{name: "query/kernel_limit", rule: queryRule, params: bySize, needs: coreSubGroups, run: checkKernelLimit},
	{
		name:   "query/device_limit",
		rule:   harness.API("Querying Devices"),
		params: bySize,
		needs:  coreSubGroups,
		run:    checkDeviceLimit,
	},
}

// querySubGroups makes a query whose answer is n numbers.
func querySubGroups(k *cl.Kernel, p cl.Param, n int, input ...int) []int {
	answer := slices.Repeat([]int{-1}, n)
	harness.Do(k.SubGroupInfo(p, input, answer))
	return answer
}

func expectNumber(t *harness.T, cause, where string, seen []int, lo, hi int) bool {
	want := slices.Repeat([]harness.Range{harness.Between(float64(lo), float64(hi))}, len(seen))
	return t.Check(harness.Check{
		Cause: cause,
		Where: where,
		Got:   harness.Values{Scalar: harness.Uint64, Seen: cl.Bytes(seen), Want: [][]harness.Range{want}},
	})
}

func checkSizes(t *harness.T, _ dispatch) {
	const cause = "an impossible sub-group size is offered"
	offered := cl.View[int](harness.Must(t.Device().Info(cl.DeviceSubGroupSizesIntel)))
	if len(offered) == 0 {
		empty := harness.Finding{Seen: "an empty list", Acceptable: "at least one size"}
		t.Check(harness.Check{Cause: cause, Got: empty})
	}
	for i := range offered {
		where := fmt.Sprintf("entry %d of CL_DEVICE_SUB_GROUP_SIZES_INTEL", i)
		expectNumber(t, cause, where, offered[i:i+1], 1, t.Device().Int(cl.DeviceMaxWorkGroupSize))
	}
}

func checkCompileSize(t *harness.T, d dispatch) {
	const name = "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL"
	size := querySubGroups(d.kernel(t, ""), cl.KernelCompileSubGroupSizeIntel, 1)
	expectNumber(t, "wrong compiled sub-group size", name, size, int(d.size), int(d.size))
}

// forRange checks a query that takes a local size. The answer must equal field f of what each work-item reports.
func forRange(p cl.Param, name string, f field) func(*harness.T, dispatch) {
	return func(t *harness.T, d dispatch) {
		k := d.kernel(t, "")
		l := launchThreeGroups(t, k, d.group)
		answer := querySubGroups(k, p, 1, d.group.Local()...)
		l.checkField(t, "a sub-group query disagrees with the kernel", f, false, cl.Bytes(answer), name)
	}
}

const (
	maxSizeQuery   = "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE"
	localSizeQuery = "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT"
)

func checkLocalSize(t *harness.T, d dispatch) {
	for count := 1; count <= 3; count++ {
		dims := count
		t.Sub(fmt.Sprintf("%d in %dD", count, dims), func() { launchCount(t, d.kernel(t, ""), count, dims) })
	}
}

// launchCount asks which local size gives count sub-groups, launches it, and checks that it does.
func launchCount(t *harness.T, k *cl.Kernel, count, dims int) {
	local := querySubGroups(k, cl.KernelLocalSizeForSubGroupCount, dims, count)
	if count > 1 && slices.Max(local) == 0 { // no local size gives that many
		t.Right(1)
		return
	}
	limit := harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize))
	if !expectNumber(t, "an impossible local size for a sub-group count", localSizeQuery, local[:1], 1, limit) {
		return
	}
	const severalDimensions = "the local size for a sub-group count has several dimensions"
	if !expectNumber(t, severalDimensions, localSizeQuery, local[1:], 1, 1) {
		return
	}
	l := launchThreeGroups(t, k, group{local[0]})
	l.checkField(t, "the local size for a sub-group count gives a different count",
		countField, false, words(count), "the count given to "+localSizeQuery)
	l.checkField(t, "the local size for a sub-group count leaves a short sub-group",
		sizeField, false, l.raw[4*maxSizeField:][:4], "the maximum")
}

func checkNoLocalSize(t *harness.T, d dispatch) {
	count := t.Device().Int(cl.DeviceMaxWorkGroupSize) + 1
	local := querySubGroups(d.kernel(t, ""), cl.KernelLocalSizeForSubGroupCount, 3, count)
	where := fmt.Sprintf("%s for %d", localSizeQuery, count)
	expectNumber(t, "a local size is given for too many sub-groups", where, local, 0, 0)
}

// checkLimit launches the kernel's largest 1D work-group, which may have no more sub-groups than a query allows.
func checkLimit(t *harness.T, k *cl.Kernel, limit []byte, query string) {
	most := harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize))
	g := group{min(most, t.Device().Sizes(cl.DeviceMaxWorkItemSizes)[0])}
	l := launch(t, k, g, g.Local(), g.Items())
	l.checkField(t, "a work-group has more sub-groups than the limit", countField, true, limit, query)
}

func checkKernelLimit(t *harness.T, d dispatch) {
	const name = "CL_KERNEL_MAX_NUM_SUB_GROUPS"
	k := d.kernel(t, "")
	limit := querySubGroups(k, cl.KernelMaxNumSubGroups, 1)
	if expectNumber(t, "an impossible limit on sub-groups", name, limit, 1, t.Device().Int(cl.DeviceMaxWorkGroupSize)) {
		checkLimit(t, k, cl.Bytes(limit), name)
	}
}

func checkDeviceLimit(t *harness.T, d dispatch) {
	limit := harness.Must(t.Device().Info(cl.DeviceMaxNumSubGroups))
	checkLimit(t, d.kernel(t, ""), limit, "CL_DEVICE_MAX_NUM_SUB_GROUPS")
}
