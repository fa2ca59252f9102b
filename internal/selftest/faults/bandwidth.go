package faults

import (
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

var nvidia = withExtension("cl_nv_device_attribute_query")

// bandwidth lists the injected faults that the bandwidth suite must notice, and the Legal changes that it must accept.
// "copy", "read" and the like are the names of kernels in suites/bandwidth.
var bandwidth = []Fault{
	{Name: "bandwidth/timer-runs-fast", Inject: clock(func(ticks uint64) uint64 { return ticks + ticks/8 })},
	{Name: "bandwidth/timer-runs-slow", Inject: clock(func(ticks uint64) uint64 { return ticks - ticks/8 })},
	{Name: "bandwidth/timer-counts-microseconds", Inject: clock(func(ticks uint64) uint64 { return ticks / 1000 })},
	{Name: "bandwidth/copy-drops-last-group", Inject: dropLastGroup("copy")},
	{Name: "bandwidth/read-drops-last-group", Inject: dropLastGroup("read")},
	{Name: "bandwidth/triad-drops-last-group", Inject: dropLastGroup("triad")},
	{
		Name:   "bandwidth/image-copy-drops-last-group",
		Needs:  []harness.Need{harness.Images()},
		Inject: dropLastGroup("image_copy"),
	},
	{
		Name: "bandwidth/mad24-keeps-eight-bits", Under: peakRow + "int24",
		Inject: prepend("mad24", "#undef mad24\n#define mad24(x, y, z) (((x) & 0xff) * (y) + (z))\n"),
	},
	{
		Name: "bandwidth/conversion-to-half-saturates-early", Needs: withExtension("cl_khr_fp16"),
		Under:  peakRow + "mixed",
		Inject: prepend("convert_half", "#define convert_half(x) (half)fmin(x, 64)\n"),
	},
	{
		Name:  "bandwidth/tensor-cores-take-bytes-as-unsigned",
		Needs: nvidia, Under: tensorCoreRow,
		// The text is part of both PTX instructions, mma.sync and wgmma.
		Inject: rewrite(func(source string) string { return strings.ReplaceAll(source, ".s32.s8.s8", ".s32.u8.u8") }),
	},
	{
		Name: "bandwidth/fill-stops-short",
		Inject: before(func(_ *Injector, c prototype.EnqueueFillBuffer) {
			if c.Size.Value > c.PatternSize.Value {
				c.Size.Value -= c.PatternSize.Value
			}
		}),
	},
	{
		Name: "bandwidth/unaligned-write-loses-its-tail",
		Inject: before(func(_ *Injector, c prototype.EnqueueWriteBuffer) {
			c.Size.Value -= uint64(cl.Address(view[byte](c.Ptr)) % 4)
		}),
	},
	{
		Name:   "bandwidth/timer-with-another-epoch",
		Legal:  true,
		Inject: clock(func(ticks uint64) uint64 { return ticks + 1<<60 }),
	},
	{
		Name:  "bandwidth/small-work-groups",
		Legal: true,
		Inject: after(func(_ *Injector, c prototype.GetKernelWorkGroupInfo) {
			if cl.Param(c.ParamName.Value) == cl.KernelWorkGroupSize {
				size := view[int](c.ParamValue)
				size[0] = min(size[0], 64)
			}
		}),
	},
}

// clock changes every reading of the event timer.
func clock(change func(ticks uint64) uint64) injection {
	return after(func(_ *Injector, c prototype.GetEventProfilingInfo) {
		ticks := view[uint64](c.ParamValue)
		ticks[0] = change(ticks[0])
	})
}

// dropLastGroup shortens the range of the kernels whose names start with prefix, by one work-group.
func dropLastGroup(prefix string) injection {
	return before(func(x *Injector, c prototype.EnqueueNDRangeKernel) {
		if strings.HasPrefix(kernelName(x, c), prefix) {
			removeLastGroup(c)
		}
	})
}
