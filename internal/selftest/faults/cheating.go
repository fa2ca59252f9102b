package faults

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// This file has the parts from which cheats.go makes its faults. Most imitate a driver that looks faster than it is,
// because it skips work when a benchmark repeats a command.

// A target selects commands. For a selected command it gives the call that made its kernel or memory object, and the
// repeats of a command are counted for each such object. For any other call it gives nil.
type target func(*Injector, *cl.Call) *cl.Call

// callsTo makes a target that looks only at the calls to one function.
func callsTo[P prototype.Prototype](object func(*Injector, P) *cl.Call) target {
	return func(x *Injector, call *cl.Call) *cl.Call {
		if c, ok := prototype.As[P](call); ok {
			return object(x, c)
		}
		return nil
	}
}

func anyOf(targets ...target) target {
	return func(x *Injector, c *cl.Call) *cl.Call {
		for _, pick := range targets {
			if object := pick(x, c); object != nil {
				return object
			}
		}
		return nil
	}
}

// launchOf selects the launches of the kernels whose names start with prefix.
func launchOf(prefix string) target {
	return callsTo(func(x *Injector, c prototype.EnqueueNDRangeKernel) *cl.Call {
		if !strings.HasPrefix(kernelName(x, c), prefix) {
			return nil
		}
		return x.Origin(c.Kernel)
	})
}

var (
	largeFill = callsTo(func(x *Injector, c prototype.EnqueueFillBuffer) *cl.Call {
		return ifLarge(x, c.Buffer, c.Size)
	})
	largeWrite = callsTo(func(x *Injector, c prototype.EnqueueWriteBuffer) *cl.Call {
		return ifLarge(x, c.Buffer, c.Size)
	})
	largeRead = callsTo(func(x *Injector, c prototype.EnqueueReadBuffer) *cl.Call {
		return ifLarge(x, c.Buffer, c.Size)
	})

	copyToImage = callsTo(func(x *Injector, c prototype.EnqueueCopyBufferToImage) *cl.Call {
		return x.Origin(c.DstImage)
	})
	fillOfImage = callsTo(func(x *Injector, c prototype.EnqueueFillImage) *cl.Call { return x.Origin(c.Image) })

	copyBetween = callsTo(func(x *Injector, c prototype.EnqueueCopyBuffer) *cl.Call {
		if c.SrcBuffer.Value == c.DstBuffer.Value {
			return nil
		}
		return x.Origin(c.DstBuffer)
	})
)

func ifLarge(x *Injector, buffer, size *cl.Arg) *cl.Call {
	if size.Value <= 2<<20 {
		return nil
	}
	return x.Origin(buffer)
}

// When to cheat, by the number of the repeat, from 1.
func afterFirst(n int) bool  { return n > 1 }
func threeOfFour(n int) bool { return n%4 != 1 }
func onlyThird(n int) bool   { return n == 3 }
func onlyFourth(n int) bool  { return n == 4 }

// cheat passes the repeats that when selects to the function instead, and all other calls to the driver.
func cheat(pick target, when func(n int) bool, instead injection) injection {
	repeats := map[*cl.Call]int{}
	return func(x *Injector, c *cl.Call) {
		object := pick(x, c)
		if object != nil {
			repeats[object]++
		}
		if object != nil && when(repeats[object]) {
			instead(x, c)
		} else {
			x.Do(c)
		}
	}
}

// omit queues a marker in place of a command, so that there is still an event.
func omit(x *Injector, c *cl.Call) {
	substitute(x, c, "clEnqueueMarkerWithWaitList")
}

// substitute queues another command with the queue, the wait list and the event of c.
func substitute(x *Injector, c *cl.Call, f cl.Func, args ...cl.Arg) {
	x.replace(c, prototype.CommandOf(c).Call(f, args...))
}

var (
	withoutLastGroup = dropLastGroup("")
	loseTail         = before(func(_ *Injector, c prototype.EnqueueCopyBuffer) { c.Size.Value -= 4 })
	quarterOfGroups  = before(func(_ *Injector, c prototype.EnqueueNDRangeKernel) {
		if !isNull(c.LocalWorkSize) {
			global, local := edit[int](c.GlobalWorkSize), view[int](c.LocalWorkSize)
			groups := global[0] / local[0]
			global[0] = max(groups/4, 1) * local[0]
		}
	})
)

// omitUnchanged omits a launch if the kernel has been launched with the same arguments.
func omitUnchanged() injection {
	type slot struct {
		kernel *cl.Call
		index  uint64
	}
	values, launched := map[slot]string{}, map[*cl.Call]bool{}
	passOn := after(func(x *Injector, c prototype.SetKernelArg) {
		at := slot{x.Origin(c.Kernel), c.ArgIndex.Value}
		value := fmt.Sprint(c.ArgValue.Block)
		if values[at] != value {
			values[at] = value
			launched[at.kernel] = false
		}
	})
	return func(x *Injector, c *cl.Call) {
		kernel := launchOf("")(x, c)
		if launched[kernel] {
			omit(x, c)
			return
		}
		if kernel != nil {
			launched[kernel] = true
		}
		passOn(x, c)
	}
}

// onlyAfterFill omits a kernel's later launches, unless a buffer has been filled since the one before.
func onlyAfterFill(prefix string) injection {
	filled := false
	launch := cheat(launchOf(prefix), func(n int) bool { return afterFirst(n) && !filled }, omit)
	return func(x *Injector, c *cl.Call) {
		launch(x, c)
		switch {
		case c.Func == "clEnqueueFillBuffer":
			filled = true
		case launchOf(prefix)(x, c) != nil:
			filled = false
		}
	}
}

func isLargeRead(x *Injector, c *cl.Call) bool { return largeRead(x, c) != nil }

func isCommand(_ *Injector, c *cl.Call) bool { return strings.HasPrefix(string(c.Func), "clEnqueue") }

// postpone reports a kernel's later launches as complete, and runs the latest of them only when a call comes
// for which due is true.
func postpone(prefix string, due func(*Injector, *cl.Call) bool) injection {
	var postponed *cl.Call
	launch := cheat(launchOf(prefix), afterFirst, func(x *Injector, c *cl.Call) {
		postponed = prototype.Copy(c, func(later prototype.EnqueueNDRangeKernel) { *later.Event = cl.Pointer(nil) })
		omit(x, c)
	})
	return func(x *Injector, c *cl.Call) {
		if postponed != nil && (due(x, c) || c.Func == "clReleaseMemObject" || c.Func == "clReleaseKernel") {
			x.Do(postponed)
			postponed = nil
		}
		launch(x, c)
	}
}

// replay answers a kernel's later launches with the first one's output: a word for each group, in its first argument.
func replay(prefix string) injection {
	outputs, saved := map[*cl.Call]cl.Arg{}, map[*cl.Call][]byte{}
	passOn := before(func(x *Injector, c prototype.SetKernelArg) {
		object := firstPointer(c.ArgValue)
		if c.ArgIndex.Value == 0 && object.Kind == cl.ObjectArg {
			outputs[x.Origin(c.Kernel)] = *object
		}
	})
	// transfer gives the arguments that a read and a write of the output have between the queue and the events.
	transfer := func(kernel *cl.Call) []cl.Arg {
		blocking, offset, data := cl.Int(1), cl.Int(0), saved[kernel]
		return []cl.Arg{outputs[kernel], blocking, offset, cl.Int(len(data)), cl.Data(data)}
	}
	return func(x *Injector, c *cl.Call) {
		kernel := launchOf(prefix)(x, c)
		switch {
		case kernel == nil:
			passOn(x, c)
		case saved[kernel] != nil:
			substitute(x, c, "clEnqueueWriteBuffer", transfer(kernel)...)
		default:
			x.Do(c)
			launch := prototype.Must[prototype.EnqueueNDRangeKernel](c)
			global, local := view[int](launch.GlobalWorkSize), view[int](launch.LocalWorkSize)
			saved[kernel] = make([]byte, 4*global[0]/local[0])
			x.Do(prototype.WithoutEvents(launch.CommandQueue).Call("clEnqueueReadBuffer", transfer(kernel)...))
		}
	}
}

// shadowMaps gives a buffer's later mappings a copy of the first, which is never updated from the device.
func shadowMaps(flags cl.MapFlags) injection {
	shadows := map[*cl.Call][]byte{}
	return after(func(x *Injector, c prototype.EnqueueMapBuffer) {
		if cl.MapFlags(c.MapFlags.Value) != flags {
			return
		}
		buffer := x.Origin(c.Buffer)
		if shadows[buffer] == nil {
			shadows[buffer] = bytes.Clone(c.Mapped)
		} else {
			c.Mapped = shadows[buffer]
		}
	})
}

// shrinkEvents shortens each command's reported time to a quarter, by moving one of its two ends.
func shrinkEvents(moved, fixed cl.Param) injection {
	return after(func(x *Injector, c prototype.GetEventProfilingInfo) {
		if cl.Param(c.ParamName.Value) != moved {
			return
		}
		anchor := make([]int64, 1)
		ask := prototype.Copy(c.Call, func(other prototype.GetEventProfilingInfo) {
			*other.ParamName = cl.Int(fixed)
			*other.ParamValue = cl.Data(anchor)
		})
		x.Do(ask)
		ticks := view[int64](c.ParamValue)
		ticks[0] = anchor[0] + (ticks[0]-anchor[0])/4
	})
}

// wakeLate imitates a busy host: six waits in seven end long after the commands do.
func wakeLate() injection {
	waits := 0
	return after(func(x *Injector, _ prototype.Finish) {
		waits++
		if waits%7 != 0 {
			x.sleep(20 * time.Millisecond)
		}
	})
}

// noSteps makes the kernels of bandwidth/compute/peak skip their loop, whose length is their last argument.
var noSteps = before(func(x *Injector, c prototype.SetKernelArg) {
	const stepsIndex = 4
	name := text(prototype.Must[prototype.CreateKernel](x.Origin(c.Kernel)).KernelName)
	if strings.HasPrefix(name, "peak") && c.ArgIndex.Value == stepsIndex {
		clear(edit[byte](c.ArgValue))
	}
})

func refuseBinaries(x *Injector, c *cl.Call) {
	if c.Func == "clCreateProgramWithBinary" {
		c.Code = cl.InvalidBinary
		return
	}
	x.Do(c)
}
