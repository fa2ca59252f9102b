package commands

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/isolate/system"
	"clconform/suites/internal/sequences"
)

const (
	rounds     = 2000     // in each measurement
	roundBytes = 16 << 10 // the size of the object that a round creates
	maxGrowth  = 512      // bytes per round
)

// On a GPU that other workers use too, a round can take over 10 ms. A measurement may then end after enoughTime, if it
// has had enoughRounds. Such a short one can only clear a driver; a warning always rests on whole measurements.
const (
	enoughRounds = 300
	enoughTime   = 2 * time.Second
)

// A round creates and uses objects. [round.measureGrowth] releases them afterwards.
type round struct {
	needs []harness.Need
	run   func(t *harness.T, data []byte)
	// prepare, if set, is called once before the rounds, and returns run.
	prepare func(t *harness.T) func(t *harness.T, data []byte)
}

var allocationRounds = []named[round]{
	{"buffer", round{run: func(t *harness.T, data []byte) { t.Read(t.Buffer(data), 1) }}},
	{"sub_buffer", round{run: func(t *harness.T, data []byte) {
		t.Read(harness.Must(t.Buffer(data).SubBuffer(cl.MemReadWrite, cl.BufferCreateTypeRegion, cl.Region(0, 64))), 1)
	}}},
	{"mapping", round{run: func(t *harness.T, data []byte) {
		harness.Do(harness.Must(t.Buffer(data).Map(cl.MapWrite, 0, len(data))).Unmap())
		harness.Do(t.CL().Finish())
	}}},
	{"image", round{needs: []harness.Need{harness.Images()}, run: func(t *harness.T, data []byte) {
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 64, Height: len(data) / 4 / 64}
		image := harness.Must(t.CL().NewImage(cl.MemCopyHostPtr, &rgba8, desc, data))
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{1, 1, 1}}, 0, 0, make([]byte, 4)))
	}}},
	{"svm", round{needs: []harness.Need{sequences.SVM()}, run: func(t *harness.T, data []byte) {
		harness.Do(t.CL().CopySVM(harness.Must(t.CL().NewSVM(len(data))).Bytes, data))
	}}},
	{"queue_and_events", round{run: func(t *harness.T, _ []byte) {
		way := cl.Way{After: []*cl.Event{harness.Must(t.CL().NewUserEvent())}, Event: true}
		harness.Must(harness.Must(t.CL().NewQueue(0)).Submit(way, t.CL().Marker))
	}}},
	{"kernel", round{run: func(t *harness.T, data []byte) {
		buffer, zero := t.Buffer(data), cl.Value[int32](0)
		kernel := t.Kernel(sequences.Bytes, "", "move")
		harness.Do(kernel.Launch(cl.Range{Global: []int{1}, Local: []int{1}}, zero, buffer, zero, buffer, zero))
		harness.Do(t.CL().Finish())
	}}},
	{"refused_calls", round{prepare: refusedCalls}},
}

// refusedCalls asks for objects with arguments that a driver may judge only after it has begun the object. It leaves
// out a call that the driver accepts, which is a failure of a case in api/error.
func refusedCalls(t *harness.T) func(*harness.T, []byte) {
	const unknownProperty, unknownFlag = 0x7ffe, 1 << 55
	c, null := t.CL(), cl.Pointer(nil)
	var refused []*cl.Call
	try := func(create, release cl.Func, args ...cl.Arg) {
		call := &cl.Call{Func: create, Args: append(args, cl.Arg{Kind: cl.StatusArg})}
		if c.Do(call) == nil {
			c.Adopt(release, call.Result)
			return
		}
		refused = append(refused, call)
	}
	context, device := cl.Object(c.Handle), cl.Object(c.Device.Handle)
	properties := cl.Data([]int{constants.ContextPlatform, int(c.Device.PlatformHandle), unknownProperty, 1, 0})
	devices := cl.Pointer(cl.Pointers(cl.Link{Handle: c.Device.Handle}))
	try("clCreateContext", "clReleaseContext", properties, cl.Int(1), devices, null, null)
	try("clCreateCommandQueue", "clReleaseCommandQueue", context, device, cl.Int(unknownFlag))
	try("clCreateBuffer", "clReleaseMemObject", context, cl.Int(cl.MemCopyHostPtr), cl.Int(64), null)

	// A refused call leaks at most a small object, so one call in each round would stay below maxGrowth.
	refused = slices.Repeat(refused, 4)
	return func(*harness.T, []byte) {
		for _, call := range refused {
			_ = c.Do(&cl.Call{Func: call.Func, Args: call.Args})
		}
	}
}

// growth looks for memory leaks. It warns if the process grows in each of three measurements, because a cache that only
// fills up would stop growing.
var growth = harness.Test[named[round]]{
	Name: "commands/lifetime/growth",
	Rule: releaseRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: rows(allocationRounds...).QuickAmong(func(r named[round]) bool {
		return r.name == "buffer" || r.name == "refused_calls"
	}),
	Needs:   func(r named[round]) []harness.Need { return r.value.needs },
	Program: named[round].String,
	Limits:  3, // thousands of allocations are slow while other workers share the device
	Run: func(t *harness.T, r named[round]) {
		if r.value.prepare != nil {
			r.value.run = r.value.prepare(t)
		}
		data := t.Random(roundBytes)
		const measurements = 3
		least := math.MaxInt
		for tries, whole := 0, 0; whole < measurements && least > maxGrowth; tries++ {
			growth, done := r.value.measureGrowth(t, data, tries < measurements)
			least = min(least, growth)
			if done == rounds {
				whole++
			}
		}
		if least <= maxGrowth {
			t.Right(1)
			return
		}
		t.Spoil() // the next case gets a new process, without the leaked memory
		t.Advise(func() {
			t.Check(harness.Check{Cause: "memory grows while objects are created and released", Got: harness.Finding{
				Seen:       fmt.Sprintf("at least %d bytes per round, over %d rounds", least, measurements*rounds),
				Acceptable: fmt.Sprint(maxGrowth, " at most"),
			}})
		})
	},
}

// measureGrowth runs the rounds, and returns how many bytes the resident memory grew per round, and the number
// of rounds.
func (r round) measureGrowth(t *harness.T, data []byte, mayEndEarly bool) (growth, done int) {
	debug.FreeOSMemory()
	before, start := system.Resident(), time.Now()
	for ; done < rounds; done++ {
		if mayEndEarly && done >= enoughRounds && time.Since(start) > enoughTime {
			break
		}
		// release releases every object that the round creates.
		release := t.CL().Scope()
		r.run(t, data)
		harness.Do(release())
	}
	debug.FreeOSMemory()
	return (system.Resident() - before) / done, done
}
