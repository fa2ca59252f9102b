package subgroup

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file tests the layout of sub-groups: which work-items form each one, and the ids and sizes that they are told.

//go:embed layout.cl
var layoutSource string

// dispatch is one case: a required sub-group size, or anySize, and a work-group size.
type dispatch struct {
	size  subgroups.Size
	group group
}

var (
	// A device may offer other sizes too. The test "offered" tries those.
	sizes = []subgroups.Size{anySize, 4, 8, 16, 32, 64}
	// These work-groups are multiples of the sub-group sizes or not, smaller than them, or multiples only as a whole
	// and not in each row.
	groups = []group{{128}, {101}, {1}, {16, 4}, {4, 16}, {5, 7}, {4, 4, 4}, {3, 5, 2}}

	sizeAxis  = harness.Over("size", func(d *dispatch) *subgroups.Size { return &d.size }, sizes...)
	groupAxis = harness.Over("group", func(d *dispatch) *group { return &d.group }, groups...)
)

// layoutTest is a test that runs layout.cl, in which each work-item reports its sub-group ids and sizes.
type layoutTest struct {
	name   string
	rule   harness.Rule
	params harness.Params[dispatch]
	needs  []harness.Need // besides sub-groups
	run    func(*harness.T, dispatch)
}

var (
	// Some drivers compile again for each local size, so the quick profile has every group with one size only.
	everyDispatch = harness.Cross(sizeAxis, groupAxis).QuickAmong(func(d dispatch) bool {
		return d.size == 16 || d.group == groups[0] || d.size == anySize && d.group == group{5, 7}
	})
	bySize = harness.Cross(sizeAxis).QuickAmong(func(d dispatch) bool { return d.size == anySize || d.size == 16 })

	requiredSizes = []harness.Need{harness.Extension("cl_intel_required_subgroup_size")}
)

var kernelLayoutTests = []layoutTest{
	{name: "ids", rule: idRule, params: everyDispatch, run: checkIDs},
	{
		name: "members",
		rule: builtInRule,
		params: harness.Cross(sizeAxis, groupAxis).
			Where(func(d dispatch) bool { return d.group == groups[0] || d.group == group{16, 4} && d.size <= 16 }).
			QuickAmong(func(d dispatch) bool { return d.size == 16 || d.size == anySize && d.group == groups[0] }),
		run: checkMembers,
	},
	{name: "many", rule: idRule, params: bySize, run: checkMany},
	{name: "invariant", rule: subgroups.MappingRule, params: bySize, run: checkInvariant},
	{name: "helper", rule: idRule, run: checkHelper},
	{name: "enqueued", rule: idRule, params: bySize, run: checkEnqueuedCount},
	{
		name:   "non_uniform",
		rule:   idRule,
		params: bySize,
		needs:  []harness.Need{harness.NonUniformGroups()},
		run:    checkNonUniform,
	},
	{
		name:   "required",
		rule:   sizeRule,
		params: everyDispatch.Where(func(d dispatch) bool { return d.size != anySize }),
		run:    checkRequired,
	},
	{name: "offered", rule: sizeRule, needs: requiredSizes, run: checkOffered},
}

func layoutTests() harness.Suite {
	suite := harness.Suite{groupLimit}
	for _, test := range slices.Concat(kernelLayoutTests, queryTests) {
		suite = append(suite, harness.Test[dispatch]{
			Name:   "subgroup/layout/" + test.name,
			Rule:   test.rule,
			Params: test.params,
			Needs: func(d dispatch) []harness.Need {
				return append(subgroups.Indexed.Needs(d.size, 4), test.needs...)
			},
			Program: func(d dispatch) string { return fmt.Sprint("layout.cl ", d.size) },
			Run:     test.run,
		})
	}
	return suite
}

func (d dispatch) kernel(t *harness.T, options string) *cl.Kernel {
	return subgroups.Indexed.Kernel(t, d.size, layoutSource, options, "ids")
}

// launchThreeGroups launches three work-groups.
func launchThreeGroups(t *harness.T, k *cl.Kernel, g group) layout {
	return launch(t, k, g, g.Times(3), g.Items(), g.Items(), g.Items())
}

// launch runs the kernel, and reads what its work-items report. sizes has the size of each work-group.
func launch(t *harness.T, k *cl.Kernel, g group, global []int, sizes ...int) layout {
	t.RequireGroup(k, g.Local()...)
	initial := invalidItems((len(sizes)-1)*g.Items() + sizes[len(sizes)-1])
	items := t.Buffer(initial)
	harness.Do(k.Launch(cl.Range{Global: global, Local: g.Local()}, items, cl.Value(uint32(g.Items()))))
	return readLayout(t.Read(items, len(initial)), sizes...)
}

func checkIDs(t *harness.T, d dispatch) { launchThreeGroups(t, d.kernel(t, ""), d.group).check(t) }

// checkMany checks the ids in a work-group with as many sub-groups as the kernel allows, up to 1,024 work-items.
func checkMany(t *harness.T, d dispatch) {
	k := d.kernel(t, "")
	launchThreeGroups(t, k, group{harness.Must(k.LongestGroup(0, 1024))}).check(t)
}

// checkMembers builds layout.cl with MEMBERS, which finds the ids and sizes with collective functions.
func checkMembers(t *harness.T, d dispatch) {
	launchThreeGroups(t, d.kernel(t, "-DMEMBERS"), d.group).check(t)
}

// checkHelper calls the work-item functions in a helper function that returns a struct, instead of in the kernel.
func checkHelper(t *harness.T, d dispatch) {
	launchThreeGroups(t, d.kernel(t, "-DHELPER"), groups[0]).check(t)
}

// checkInvariant checks that all work-groups of two launches have the same layout as the first work-group. checkIDs
// checks whether that layout is valid.
func checkInvariant(t *harness.T, d dispatch) {
	k, g := d.kernel(t, ""), groups[0]
	first, second := launchThreeGroups(t, k, g), launchThreeGroups(t, k, g)
	first.checkField(t, "an impossible sub-group count", countField, true, words(g.Items()), "the size of a work-group")
	firstGroup := first.raw[:g.Items()*itemSize]
	for n, l := range []layout{first, second} {
		for group := range l.groups {
			seen := l.raw[group*len(firstGroup):][:len(firstGroup)]
			if slices.Equal(l.groups[group], first.groups[0]) {
				t.Right(g.Items())
				continue
			}
			t.Check(harness.Check{
				Cause:  "the sub-groups differ between work-groups or launches",
				Where:  fmt.Sprintf("work-group %d of launch %d", group, n+1),
				Got:    firstDifference(l.groups[group], first.groups[0]),
				Export: &harness.Export{Judge: invariantCheckSource, Data: [][]byte{seen, firstGroup}},
			})
		}
	}
}

func firstDifference(seen, want []lanes.Item) harness.Finding {
	i := 0
	for seen[i] == want[i] {
		i++
	}
	return harness.Finding{
		Seen:       fmt.Sprintf("work-item %d is %+v", i, seen[i]),
		Acceptable: fmt.Sprintf("%+v, as in the first work-group", want[i]),
	}
}

func checkEnqueuedCount(t *harness.T, d dispatch) {
	launchThreeGroups(t, d.kernel(t, ""), groups[0]).checkEnqueued(t)
}

func checkNonUniform(t *harness.T, d dispatch) {
	for _, last := range []int{1, 37, 64} {
		t.Sub(fmt.Sprint("last group of ", last), func() {
			l := launch(t, d.kernel(t, ""), groups[0], []int{256 + last}, 128, 128, last)
			l.check(t)
			l.checkEnqueued(t)
		})
	}
}

// checkEnqueued compares get_enqueued_num_sub_groups with get_num_sub_groups. It first checks that the kernel wrote a
// possible count, because two unwritten values would agree.
func (l layout) checkEnqueued(t *harness.T) {
	l.checkField(t, "an impossible sub-group count", countField, true, words(l.sizes[0]), "the size of a work-group")
	count := l.raw[4*countField:][:4]
	l.checkField(t, "wrong enqueued sub-group count", enqueuedField, false, count, "the count in the first work-group")
}

func checkRequired(t *harness.T, d dispatch) {
	launchThreeGroups(t, d.kernel(t, ""), d.group).hasSize(t, d.size)
}

func (l layout) hasSize(t *harness.T, size subgroups.Size) {
	l.checkField(t, "the required sub-group size is not used", maxSizeField, false, words(int(size)), "the attribute")
}

// checkOffered tries the sizes that the device offers and the other tests do not use. From a long list it takes four.
func checkOffered(t *harness.T, _ dispatch) {
	others := slices.DeleteFunc(subgroups.Offered(t.Device()), func(n int) bool {
		return n < 1 || slices.Contains(sizes, subgroups.Size(n))
	})
	if n := len(others); n > 4 {
		// Spread the four over the list. In a list of all sizes, 18 and 122 reach a medium and a large one.
		others = []int{others[0], others[2], others[min(n-2, 18)], others[min(n-1, 122)]}
	} else if n == 0 {
		t.Skip(fmt.Sprint("sub-group sizes other than ", sizes[1:]))
	}
	for _, size := range others {
		t.Sub(fmt.Sprint("size ", size), func() {
			l := launchThreeGroups(t, dispatch{size: subgroups.Size(size)}.kernel(t, ""), group{2 * size})
			l.check(t)
			l.hasSize(t, subgroups.Size(size))
		})
	}
}
