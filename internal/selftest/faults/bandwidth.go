package faults

import (
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

var bandwidth = []Fault{
	{Name: "bandwidth/timer-runs-fast", Inject: clock(func(ticks uint64) uint64 { return ticks + ticks/8 })},
	{Name: "bandwidth/timer-runs-slow", Inject: clock(func(ticks uint64) uint64 { return ticks - ticks/8 })},
	{Name: "bandwidth/timer-counts-microseconds", Inject: clock(func(ticks uint64) uint64 { return ticks / 1000 })},
	{Name: "bandwidth/copy-drops-last-group", Inject: dropLastGroup("copy")},
	{Name: "bandwidth/read-drops-last-group", Inject: dropLastGroup("read")},
	{Name: "bandwidth/triad-drops-last-group", Inject: dropLastGroup("triad")},
	{Name: "bandwidth/image-copy-drops-last-group", Needs: []harness.Need{harness.Images()}, Inject: dropLastGroup("image_copy")},
	{Name: "bandwidth/fill-stops-short", Inject: before("clEnqueueFillBuffer", func(_ *Injector, c *cl.Call) {
		if pattern, size := c.Args[3].Value, &c.Args[5].Value; *size > pattern {
			*size -= pattern
		}
	})},
	{Name: "bandwidth/unaligned-write-loses-its-tail", Inject: before("clEnqueueWriteBuffer", func(_ *Injector, c *cl.Call) {
		c.Args[4].Value -= uint64(cl.Address(c.Args[5].Block.Bytes) % 4)
	})},
	{Name: "bandwidth/timer-with-another-epoch", Legal: true, Inject: clock(func(ticks uint64) uint64 { return ticks + 1<<60 })},
	{Name: "bandwidth/small-work-groups", Legal: true, Inject: after("clGetKernelWorkGroupInfo", func(_ *Injector, c *cl.Call) {
		if cl.Param(c.Args[2].Value) == cl.KernelWorkGroupSize {
			size := cl.View[int](c.Args[4].Block.Bytes)
			size[0] = min(size[0], 64)
		}
	})},
}

// clock changes every reading of the event timer.
func clock(change func(ticks uint64) uint64) func(*Injector, *cl.Call) {
	return after("clGetEventProfilingInfo", func(_ *Injector, c *cl.Call) {
		ticks := cl.View[uint64](c.Args[3].Block.Bytes)
		ticks[0] = change(ticks[0])
	})
}

// dropLastGroup shortens the range of the kernels whose names start so.
func dropLastGroup(prefix string) func(*Injector, *cl.Call) {
	return before("clEnqueueNDRangeKernel", func(x *Injector, c *cl.Call) {
		if name := x.Origin(c.Args[1]).Args[1].Block.Bytes; strings.HasPrefix(string(name), prefix) && c.Args[5].Block != nil {
			global, local := edit[int](c, 4), cl.View[int](c.Args[5].Block.Bytes)
			if global[0] > local[0] {
				global[0] -= local[0]
			}
		}
	})
}
