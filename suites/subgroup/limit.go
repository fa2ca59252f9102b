package subgroup

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
)

//go:embed limit.cl
var limitSource string

// groupLimit launches a work-group just above CL_KERNEL_WORK_GROUP_SIZE. A driver that accepts it either reports too
// low a limit or does not return the error. The cases of subgroup/staging also make such launches, but only this case
// fails for it.
var groupLimit = harness.Test[struct{}]{
	Name: "subgroup/layout/group_limit",
	Rule: harness.API("Executing Kernels"),
	Run: func(t *harness.T, _ struct{}) {
		k := t.Kernel(limitSource, "", "mark")
		limit := harness.Must(k.WorkGroupInfo(cl.KernelWorkGroupSize))
		maxItemSizes := t.Device().Sizes(cl.DeviceMaxWorkItemSizes)

		// A kernel's limit comes from its resources, so the error for a lack of them applies too.
		codes := []cl.Code{cl.InvalidWorkGroupSize, cl.OutOfResources}
		g := group{limit + 1, 1}
		if g[0] > maxItemSizes[0] {
			g = group{limit/2 + 1, 2}
		}
		if g[0] > maxItemSizes[0] || g[1] > maxItemSizes[1] {
			codes = append(codes, cl.InvalidWorkItemSize)
		}
		check := func() {
			err := k.Launch(cl.Range{Global: g.Local(), Local: g.Local()}, t.Buffer(make([]byte, g.Items())))
			where := fmt.Sprintf("a local size of %v, where CL_KERNEL_WORK_GROUP_SIZE is %d", g, limit)
			t.Code("a work-group above the kernel's limit is not refused", where, err, codes...)
		}
		// Before OpenCL 3.0, the list of errors names only the device's limit, so a failure is only a warning.
		if t.Device().Version < 300 && g.Items() <= t.Device().Int(cl.DeviceMaxWorkGroupSize) {
			t.Advise(check)
		} else {
			check()
		}
	},
}
