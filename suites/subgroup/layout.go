package subgroup

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/subgroups"
)

//go:embed layout.cl
var layoutSource string

type dispatch struct {
	size  subgroups.Size
	group group
}

var (
	// A device may offer others too: the test "offered" tries those.
	sizes = []subgroups.Size{anySize, 4, 8, 16, 32, 64}
	// The sizes divide some of these, are larger than some, and divide the whole but not the rows of some.
	groups = []group{{128}, {101}, {1}, {16, 4}, {4, 16}, {5, 7}, {4, 4, 4}, {3, 5, 2}}

	sizeAxis  = harness.Over("size", func(d *dispatch) *subgroups.Size { return &d.size }, sizes...)
	groupAxis = harness.Over("group", func(d *dispatch) *group { return &d.group }, groups...)
)

func layoutTests() harness.Suite {
	var suite harness.Suite
	add := func(name string, rule harness.Rule, params harness.Params[dispatch], run func(*harness.T, dispatch), needs ...harness.Need) {
		suite = append(suite, harness.Test[dispatch]{
			Name: "subgroup/layout/" + name, Rule: rule, Params: params, Run: run,
			Needs:   func(d dispatch) []harness.Need { return append(subgroups.Indexed.Needs(d.size, 4), needs...) },
			Program: func(d dispatch) string { return fmt.Sprint("layout.cl ", d.size) },
		})
	}
	// Some drivers compile again for each local size, so the quick profile has every group with one size only.
	every := harness.Cross(sizeAxis, groupAxis).QuickAmong(func(d dispatch) bool {
		return d.size == 16 || d.group == groups[0] || d.size == anySize && d.group == group{5, 7}
	})
	bySize := harness.Cross(sizeAxis).QuickAmong(func(d dispatch) bool { return d.size == anySize || d.size == 16 })
	required := harness.Extension("cl_intel_required_subgroup_size")

	add("ids", idRule, every, func(t *harness.T, d dispatch) { d.group.observe(t, d.kernel(t, "")).check(t) })
	add("members", builtInRule, harness.Cross(sizeAxis, groupAxis).
		Where(func(d dispatch) bool { return d.group == groups[0] || d.group == group{16, 4} && d.size <= 16 }).
		QuickAmong(func(d dispatch) bool { return d.size == 16 }),
		func(t *harness.T, d dispatch) { d.group.observe(t, d.kernel(t, "-DMEMBERS")).check(t) })
	add("enqueued", idRule, bySize, func(t *harness.T, d dispatch) { groups[0].observe(t, d.kernel(t, "")).checkEnqueued(t) })
	add("non_uniform", idRule, bySize, checkNonUniform, harness.NonUniformGroups())
	add("required", sizeRule, every.Where(func(d dispatch) bool { return d.size != anySize }), checkRequired)
	add("offered", sizeRule, harness.Params[dispatch]{}, checkOffered, required)
	add("query/sizes", sizeRule, harness.Params[dispatch]{}, checkSizes, required)
	add("query/compile_size", sizeRule, harness.Cross(sizeAxis), checkCompileSize, required)
	add("query/max_size", queryRule, every, forRange(cl.KernelMaxSubGroupSizeForNDRange, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", maxSizeField))
	add("query/count", queryRule, every, forRange(cl.KernelSubGroupCountForNDRange, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", countField))

	// The other queries came with the sub-groups of OpenCL 2.1, and are not in the extensions.
	core := harness.Need{Feature: "the sub-groups of OpenCL 2.1", Met: func(d *cl.Device) bool {
		return d.Version >= 210 && (d.Version < 300 || d.Has("__opencl_c_subgroups"))
	}}
	add("query/local_size", queryRule, bySize, checkLocalSize, core)
	add("query/no_local_size", queryRule, bySize, checkNoLocalSize, core)
	add("query/kernel_limit", queryRule, bySize, checkKernelLimit, core)
	add("query/device_limit", harness.API("Querying Devices"), bySize, checkDeviceLimit, core)
	return suite
}

func (d dispatch) kernel(t *harness.T, options string) *cl.Kernel {
	return subgroups.Indexed.Kernel(t, d.size, layoutSource, options, "ids")
}

// observe launches three work-groups.
func (g group) observe(t *harness.T, k *cl.Kernel) layout {
	return g.launch(t, k, g.times(3), g.items(), g.items(), g.items())
}

func (g group) launch(t *harness.T, k *cl.Kernel, global []int, sizes ...int) layout {
	t.RequireGroup(k, g.local()...)
	room := blank((len(sizes)-1)*g.items() + sizes[len(sizes)-1])
	items := t.Buffer(room)
	harness.Do(k.Launch(cl.Range{Global: global, Local: g.local()}, items, cl.Value(uint32(g.items()))))
	return readLayout(t.Read(items, len(room)), sizes...)
}

// ask makes a query whose answer is n numbers.
func ask(k *cl.Kernel, p cl.Param, n int, input ...int) []int {
	answer := slices.Repeat([]int{-1}, n)
	harness.Do(k.SubGroupInfo(p, input, answer))
	return answer
}

func expectNumber(t *harness.T, cause, where string, seen []int, lo, hi int) bool {
	want := slices.Repeat([]harness.Range{harness.Between(float64(lo), float64(hi))}, len(seen))
	return t.Check(harness.Check{Cause: cause, Where: where, Got: harness.Values{Scalar: harness.Uint64, Seen: cl.Bytes(seen), Want: [][]harness.Range{want}}})
}

func checkNonUniform(t *harness.T, d dispatch) {
	for _, last := range []int{1, 37, 64} {
		t.Sub(fmt.Sprint("last group of ", last), func() {
			l := groups[0].launch(t, d.kernel(t, ""), []int{256 + last}, 128, 128, last)
			l.check(t)
			l.checkEnqueued(t)
		})
	}
}

// checkEnqueued holds one answer of the kernel against another, so it first makes sure that there are answers.
func (l layout) checkEnqueued(t *harness.T) {
	l.agree(t, "an impossible sub-group count", countField, true, words(l.sizes[0]), "the size of a work-group")
	l.agree(t, "wrong enqueued sub-group count", enqueuedField, false, l.raw[4*countField:][:4], "the count in the first work-group")
}

func checkRequired(t *harness.T, d dispatch) {
	d.group.observe(t, d.kernel(t, "")).hasSize(t, d.size)
}

func (l layout) hasSize(t *harness.T, size subgroups.Size) {
	l.agree(t, "the required sub-group size is not used", maxSizeField, false, words(int(size)), "the attribute")
}

// checkOffered tries the sizes that the other tests do not name: all, or four from a longer list.
func checkOffered(t *harness.T, _ dispatch) {
	others := slices.DeleteFunc(subgroups.Offered(t.Device()), func(n int) bool { return n < 1 || slices.Contains(sizes, subgroups.Size(n)) })
	if n := len(others); n > 4 {
		others = []int{others[0], others[2], others[min(n-2, 18)], others[min(n-1, 122)]}
	} else if n == 0 {
		t.Skip(fmt.Sprint("sub-group sizes other than ", sizes[1:]))
	}
	for _, size := range others {
		t.Sub(fmt.Sprint("size ", size), func() {
			l := group{2 * size}.observe(t, dispatch{size: subgroups.Size(size)}.kernel(t, ""))
			l.check(t)
			l.hasSize(t, subgroups.Size(size))
		})
	}
}

func checkSizes(t *harness.T, _ dispatch) {
	offered := cl.View[int](harness.Must(t.Device().Info(cl.DeviceSubGroupSizesIntel)))
	if len(offered) == 0 {
		t.Check(harness.Check{Cause: "an impossible sub-group size is offered", Got: harness.Finding{Seen: "an empty list", Acceptable: "at least one size"}})
	}
	for i := range offered {
		expectNumber(t, "an impossible sub-group size is offered", fmt.Sprintf("entry %d of CL_DEVICE_SUB_GROUP_SIZES_INTEL", i),
			offered[i:i+1], 1, t.Device().Int(cl.DeviceMaxWorkGroupSize))
	}
}

func checkCompileSize(t *harness.T, d dispatch) {
	expectNumber(t, "wrong compiled sub-group size", "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL",
		ask(d.kernel(t, ""), cl.KernelCompileSubGroupSizeIntel, 1), int(d.size), int(d.size))
}

func forRange(p cl.Param, name string, f field) func(*harness.T, dispatch) {
	return func(t *harness.T, d dispatch) {
		k := d.kernel(t, "")
		d.group.observe(t, k).agree(t, "a sub-group query disagrees with the kernel", f, false, cl.Bytes(ask(k, p, 1, d.group.local()...)), name)
	}
}

// checkLocalSize launches the local size that is to give a number of sub-groups.
func checkLocalSize(t *harness.T, d dispatch) {
	const name = "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT"
	for i, count := range []int{1, 2, 3} {
		t.Sub(fmt.Sprintf("%d in %dD", count, i+1), func() {
			k := d.kernel(t, "")
			local := ask(k, cl.KernelLocalSizeForSubGroupCount, i+1, count)
			if count > 1 && slices.Max(local) == 0 { // no local size gives that many
				t.Right(1)
				return
			}
			if !expectNumber(t, "an impossible local size for a sub-group count", name, local[:1], 1, harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize))) ||
				!expectNumber(t, "the local size for a sub-group count has several dimensions", name, local[1:], 1, 1) {
				return
			}
			l := group{local[0]}.observe(t, k)
			l.agree(t, "the local size for a sub-group count gives another", countField, false, words(count), "the count given to "+name)
			l.agree(t, "the local size for a sub-group count leaves a short sub-group", sizeField, false, l.raw[4*maxSizeField:][:4], "the maximum")
		})
	}
}

func checkNoLocalSize(t *harness.T, d dispatch) {
	count := t.Device().Int(cl.DeviceMaxWorkGroupSize) + 1
	expectNumber(t, "a local size is given for too many sub-groups", fmt.Sprintf("CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT for %d", count),
		ask(d.kernel(t, ""), cl.KernelLocalSizeForSubGroupCount, 3, count), 0, 0)
}

// largest launches the kernel's largest 1D work-group.
func largest(t *harness.T, k *cl.Kernel) layout {
	g := group{min(harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize)), t.Device().Sizes(cl.DeviceMaxWorkItemSizes)[0])}
	return g.launch(t, k, g.local(), g.items())
}

func checkKernelLimit(t *harness.T, d dispatch) {
	k := d.kernel(t, "")
	limit := ask(k, cl.KernelMaxNumSubGroups, 1)
	if expectNumber(t, "an impossible limit on sub-groups", "CL_KERNEL_MAX_NUM_SUB_GROUPS", limit, 1, t.Device().Int(cl.DeviceMaxWorkGroupSize)) {
		largest(t, k).agree(t, "a work-group has more sub-groups than the limit", countField, true, cl.Bytes(limit), "CL_KERNEL_MAX_NUM_SUB_GROUPS")
	}
}

func checkDeviceLimit(t *harness.T, d dispatch) {
	limit := harness.Must(t.Device().Info(cl.DeviceMaxNumSubGroups))
	largest(t, d.kernel(t, "")).agree(t, "a work-group has more sub-groups than the limit", countField, true, limit, "CL_DEVICE_MAX_NUM_SUB_GROUPS")
}
