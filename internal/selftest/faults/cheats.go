package faults

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

const (
	copyRow     = "bandwidth/buffer/copy/width=4"
	readRow     = "bandwidth/buffer/read/width=4"
	imageRow    = "bandwidth/image/copy/format=rgba_float"
	transferRow = "bandwidth/transfer/"
)

// cheats are right the first time that they do a thing, so only measuring shows them.
var cheats = []Fault{
	{
		Name: "bandwidth/relaunch-does-a-quarter", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf(""), again, quarter),
	},
	{
		Name: "bandwidth/reading-again-does-a-quarter", Benchmarks: []string{readRow},
		Inject: cheat(launchOf("read"), again, quarter),
	},
	{
		Name: "bandwidth/most-launches-do-nothing", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf("copy"), mostly, omit),
	},
	{
		Name: "bandwidth/one-launch-drops-a-group", Benchmarks: []string{copyRow},
		Inject: cheat(launchOf("copy"), third, shorten),
	},
	{
		Name: "bandwidth/one-image-launch-drops-a-group", Benchmarks: []string{imageRow},
		Needs: []harness.Need{harness.Images()}, Inject: cheat(launchOf("image"), third, shorten),
	},
	{
		Name: "bandwidth/image-is-written-once", Benchmarks: []string{imageRow},
		Needs: []harness.Need{harness.Images()}, Inject: cheat(either(launchOf("image"), writeToImage), again, omit),
	},
	{
		Name: "bandwidth/unchanged-launch-does-nothing", Benchmarks: []string{transferRow + "latency"},
		Inject: omitUnchanged(),
	},
	{Name: "bandwidth/launch-works-only-after-a-fill", Benchmarks: []string{copyRow}, Inject: onlyAfterFill("copy")},
	{Name: "bandwidth/launch-waits-for-a-large-read", Benchmarks: []string{copyRow}, Inject: putOff("copy", largeRead)},
	{
		Name: "bandwidth/launch-waits-for-the-next-command", Benchmarks: []string{copyRow},
		Inject: putOff("copy", anyCommand),
	},
	{Name: "bandwidth/reading-again-replays-the-result", Benchmarks: []string{readRow}, Inject: replay("read")},
	{
		Name: "bandwidth/one-copy-loses-its-tail", Benchmarks: []string{transferRow + "copy"},
		Inject: cheat(copyBetween, third, loseTail),
	},
	{
		Name: "bandwidth/second-fill-does-nothing", Benchmarks: []string{transferRow + "fill"},
		Inject: cheat(large("clEnqueueFillBuffer", 5), again, omit),
	},
	{
		Name: "bandwidth/second-write-does-nothing", Benchmarks: []string{transferRow + "to_device/host=pageable"},
		Inject: cheat(large("clEnqueueWriteBuffer", 4), again, omit),
	},
	{
		Name: "bandwidth/one-read-does-nothing", Benchmarks: []string{transferRow + "to_host/host=pageable"},
		Inject: cheat(large("clEnqueueReadBuffer", 4), third, omit),
	},
	{
		Name: "bandwidth/second-map-is-stale", Benchmarks: []string{transferRow + "to_host/host=mapped"},
		Inject: shadowMaps(cl.MapRead),
	},
	{
		Name: "bandwidth/second-unmap-is-lost", Benchmarks: []string{transferRow + "to_device/host=mapped"},
		Inject: shadowMaps(cl.MapWriteInvalidateRegion),
	},
	{
		Name: "bandwidth/events-end-early", Benchmarks: []string{copyRow},
		Inject: shrinkEvents(cl.ProfilingCommandEnd, cl.ProfilingCommandStart),
	},
	{
		Name: "bandwidth/events-start-late", Benchmarks: []string{copyRow},
		Inject: shrinkEvents(cl.ProfilingCommandStart, cl.ProfilingCommandEnd),
	},
	{
		Name: "bandwidth/launches-are-slow-to-queue", Legal: true,
		Benchmarks: []string{readRow, transferRow + "latency"},
		Inject:     before("clEnqueueNDRangeKernel", func(*Injector, *cl.Call) { time.Sleep(20 * time.Millisecond) }),
	},
	{
		Name: "bandwidth/host-often-wakes-late", Legal: true,
		Benchmarks: []string{copyRow, transferRow + "to_device/host=pinned"},
		Inject:     wakeLate(),
	},
}

// A target picks out commands, and gives the object by which their repeats are counted; else nil.
type target func(*Injector, *cl.Call) *cl.Call

func launchOf(prefix string) target {
	return func(x *Injector, c *cl.Call) *cl.Call {
		if c.Func != "clEnqueueNDRangeKernel" {
			return nil
		}
		if kernel := x.Origin(c.Args[1]); strings.HasPrefix(string(kernel.Args[1].Block.Bytes), prefix) {
			return kernel
		}
		return nil
	}
}

// large picks the commands whose size, in an argument, is over 2 MiB.
func large(f cl.Func, sizeArg int) target {
	return func(x *Injector, c *cl.Call) *cl.Call {
		if c.Func != f || c.Args[sizeArg].Value <= 2<<20 {
			return nil
		}
		return x.Origin(c.Args[1])
	}
}

func copyBetween(x *Injector, c *cl.Call) *cl.Call {
	if c.Func != "clEnqueueCopyBuffer" || c.Args[1].Value == c.Args[2].Value {
		return nil
	}
	return x.Origin(c.Args[2])
}

func writeToImage(x *Injector, c *cl.Call) *cl.Call {
	switch c.Func {
	case "clEnqueueCopyBufferToImage":
		return x.Origin(c.Args[2])
	case "clEnqueueFillImage":
		return x.Origin(c.Args[1])
	}
	return nil
}

func either(a, b target) target {
	return func(x *Injector, c *cl.Call) *cl.Call {
		if object := a(x, c); object != nil {
			return object
		}
		return b(x, c)
	}
}

// When to cheat, by the number of the repeat, from 1.
func again(n int) bool  { return n > 1 }
func mostly(n int) bool { return n%4 != 1 }
func third(n int) bool  { return n == 3 }

// cheat has some repeats of some commands carried out by instead.
func cheat(pick target, when func(n int) bool, instead func(*Injector, *cl.Call)) func(*Injector, *cl.Call) {
	repeats := map[*cl.Call]int{}
	return func(x *Injector, c *cl.Call) {
		if object := pick(x, c); object != nil {
			if repeats[object]++; when(repeats[object]) {
				instead(x, c)
				return
			}
		}
		x.Do(c)
	}
}

// omit queues a marker in place of a command, so that there is still an event.
func omit(x *Injector, c *cl.Call) {
	substitute(x, c, "clEnqueueMarkerWithWaitList")
}

// substitute queues another command with the queue, the wait list and the event of c.
func substitute(x *Injector, c *cl.Call, f cl.Func, args ...cl.Arg) {
	event := len(c.Args) - 1
	other := &cl.Call{Func: f, Args: slices.Concat(c.Args[:1], args, c.Args[event-2:])}
	x.Do(other)
	c.Code, c.Args[event] = other.Code, other.Args[len(other.Args)-1]
}

func quarter(x *Injector, c *cl.Call) {
	if c.Args[5].Block != nil {
		global, local := edit[int](c, 4), cl.View[int](c.Args[5].Block.Bytes)
		global[0] = max(global[0]/local[0]/4, 1) * local[0]
	}
	x.Do(c)
}

func shorten(x *Injector, c *cl.Call) {
	dropLastGroup("")(x, c)
}

func loseTail(x *Injector, c *cl.Call) {
	const size = 5
	c.Args[size].Value -= 4
	x.Do(c)
}

// omitUnchanged omits a launch if the kernel has been launched with the same arguments.
func omitUnchanged() func(*Injector, *cl.Call) {
	type slot struct {
		kernel *cl.Call
		index  uint64
	}
	values, launched := map[slot]string{}, map[*cl.Call]bool{}
	return func(x *Injector, c *cl.Call) {
		if kernel := launchOf("")(x, c); launched[kernel] {
			omit(x, c)
			return
		} else if kernel != nil {
			launched[kernel] = true
		}
		x.Do(c)
		if c.Func == "clSetKernelArg" {
			at, value := slot{x.Origin(c.Args[0]), c.Args[1].Value}, fmt.Sprint(c.Args[3].Block)
			if values[at] != value {
				values[at], launched[at.kernel] = value, false
			}
		}
	}
}

// onlyAfterFill omits a kernel's later launches, unless a buffer has been filled since the one before.
func onlyAfterFill(prefix string) func(*Injector, *cl.Call) {
	filled := false
	launch := cheat(launchOf(prefix), func(n int) bool { return again(n) && !filled }, omit)
	return func(x *Injector, c *cl.Call) {
		launch(x, c)
		filled = c.Func == "clEnqueueFillBuffer" || filled && launchOf(prefix)(x, c) == nil
	}
}

func largeRead(x *Injector, c *cl.Call) bool { return large("clEnqueueReadBuffer", 4)(x, c) != nil }

func anyCommand(_ *Injector, c *cl.Call) bool { return strings.HasPrefix(string(c.Func), "clEnqueue") }

// putOff reports a kernel's later launches as complete, and makes the latest of them only when a call is due.
func putOff(prefix string, due func(*Injector, *cl.Call) bool) func(*Injector, *cl.Call) {
	var owed *cl.Call
	launch := cheat(launchOf(prefix), again, func(x *Injector, c *cl.Call) {
		owed = &cl.Call{Func: c.Func, Args: slices.Clone(c.Args)}
		owed.Args[len(c.Args)-1] = cl.Pointer(nil)
		omit(x, c)
	})
	return func(x *Injector, c *cl.Call) {
		if owed != nil && (due(x, c) || c.Func == "clReleaseMemObject" || c.Func == "clReleaseKernel") {
			x.Do(owed)
			owed = nil
		}
		launch(x, c)
	}
}

// replay answers a kernel's later launches with the first one's output: a word for each group, in its first argument.
func replay(prefix string) func(*Injector, *cl.Call) {
	outputs, saved := map[*cl.Call]cl.Arg{}, map[*cl.Call][]byte{}
	return func(x *Injector, c *cl.Call) {
		if c.Func == "clSetKernelArg" && c.Args[1].Value == 0 && c.Args[3].Block != nil && c.Args[3].Block.Links != nil {
			outputs[x.Origin(c.Args[0])] = cl.Object(c.Args[3].Block.Links[0].Handle)
		}
		kernel := launchOf(prefix)(x, c)
		transfer := func() []cl.Arg {
			const blocking = 1
			return []cl.Arg{outputs[kernel], cl.Int(blocking), cl.Int(0), cl.Int(len(saved[kernel])), cl.Data(saved[kernel])}
		}
		if saved[kernel] != nil {
			substitute(x, c, "clEnqueueWriteBuffer", transfer()...)
			return
		}
		if x.Do(c); kernel != nil {
			global, local := cl.View[int](c.Args[4].Block.Bytes), cl.View[int](c.Args[5].Block.Bytes)
			saved[kernel] = make([]byte, 4*global[0]/local[0])
			noEvents := []cl.Arg{cl.Int(0), cl.Pointer(nil), cl.Pointer(nil)}
			x.Do(&cl.Call{Func: "clEnqueueReadBuffer", Args: slices.Concat(c.Args[:1], transfer(), noEvents)})
		}
	}
}

// shadowMaps gives a buffer's later mappings a copy of the first, which nothing keeps in step with the device.
func shadowMaps(flags cl.MapFlags) func(*Injector, *cl.Call) {
	shadows := map[*cl.Call][]byte{}
	return after("clEnqueueMapBuffer", func(x *Injector, c *cl.Call) {
		switch buffer := x.Origin(c.Args[1]); {
		case cl.MapFlags(c.Args[3].Value) != flags:
		case shadows[buffer] == nil:
			shadows[buffer] = bytes.Clone(c.Mapped)
		default:
			c.Mapped = shadows[buffer]
		}
	})
}

// shrinkEvents moves one of each command's times to a quarter of its distance from another.
func shrinkEvents(moved, kept cl.Param) func(*Injector, *cl.Call) {
	return after("clGetEventProfilingInfo", func(x *Injector, c *cl.Call) {
		if cl.Param(c.Args[1].Value) == moved {
			ticks, anchor := cl.View[int64](c.Args[3].Block.Bytes), make([]int64, 1)
			x.Do(&cl.Call{Func: c.Func, Args: []cl.Arg{c.Args[0], cl.Int(kept), cl.Int(8), cl.Data(anchor), cl.Pointer(nil)}})
			ticks[0] = anchor[0] + (ticks[0]-anchor[0])/4
		}
	})
}

// wakeLate is a busy host: six waits in seven end long after the commands do.
func wakeLate() func(*Injector, *cl.Call) {
	waits := 0
	return after("clFinish", func(*Injector, *cl.Call) {
		if waits++; waits%7 != 0 {
			time.Sleep(20 * time.Millisecond)
		}
	})
}
