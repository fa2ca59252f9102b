package selftest_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/fakedriver"
	"clconform/internal/selftest/faults"
	"clconform/reports"
)

// simulatedDevice adds one kernel to the fake driver: "copy", which copies a word for each work-item. Its commands take
// time on the clock of package synctest, so that the load on the machine cannot change a verdict.
type simulatedDevice struct {
	next      cl.Driver
	arguments map[uint64]cl.Handle // of the kernel "copy", by index
	times     map[uint64]cl.Timing // by event
	kernel    uint64               // the handle of "copy"
	epoch     time.Time
}

const timePerWorkItem = 2 * time.Microsecond

func (d *simulatedDevice) Do(call *cl.Call) {
	start := time.Since(d.epoch)
	d.next.Do(call)
	if c, ok := prototype.As[prototype.CreateKernel](call); ok && string(c.KernelName.Block.Bytes) == "copy\x00" {
		d.kernel = uint64(c.Result)
	}
	if c, ok := prototype.As[prototype.SetKernelArg](call); ok && c.Kernel.Value == d.kernel {
		d.arguments[c.ArgIndex.Value] = c.ArgValue.Block.Links[0].Handle
	}
	if c, ok := prototype.As[prototype.EnqueueNDRangeKernel](call); ok && c.Kernel.Value == d.kernel {
		items := cl.View[int](c.GlobalWorkSize.Block.Bytes)[0]
		to, from, offset := cl.Object(d.arguments[0]), cl.Object(d.arguments[1]), cl.Int(0)
		copyWords := prototype.WithoutEvents(c.CommandQueue)
		d.next.Do(copyWords.Call("clEnqueueCopyBuffer", from, to, offset, offset, cl.Int(4*items)))
		time.Sleep(time.Duration(items) * timePerWorkItem)
	}
	if event := call.Arg("event"); event != nil && event.Kind == cl.EventArg {
		time.Sleep(time.Microsecond) // no command takes no time at all
		d.times[event.Value] = cl.Timing{Queued: start, Start: start, End: time.Since(d.epoch)}
	}
	if c, ok := prototype.As[prototype.GetEventProfilingInfo](call); ok {
		reading := d.times[c.Event.Value].Start
		if cl.Param(c.ParamName.Value) == cl.ProfilingCommandEnd {
			reading = d.times[c.Event.Value].End
		}
		prototype.Answer(call, cl.Bytes([]time.Duration{reading}))
	}
}

// copyBenchmark is large enough for the faults that wait for a read of over 2 MiB, but the kernel copies only the
// start.
var copyBenchmark = harness.Test[struct{}]{
	Name: "simulated/copy",
	Rule: harness.API("Executing Kernels"),
	Run: func(t *harness.T, _ struct{}) {
		const items, bufferSize = 4096, 2<<20 + 4
		data := t.Random(4 * items)
		in, out, seen := t.Buffer(data), t.Buffer(make([]byte, bufferSize)), make([]byte, bufferSize)
		kernel := t.Kernel("the simulated device has this kernel built in", "", "copy")
		scrub := func() { harness.Do(out.Write(0, make([]byte, len(data)))) }
		verify := func(bench.Launch) {
			harness.Do(out.Read(0, seen))
			t.Equal("wrong copy", harness.Uint32, seen[:len(data)], data, func(i int) string { return fmt.Sprint(i) })
		}
		bench.CheckTimer(t, t.CL().Marker)
		bench.Measure(t, bench.Work{
			Bytes: 2 * len(data),
			Space: bench.Space{
				Default: bench.Launch{Local: []int{64}}, Extent: []int{items},
				Kernel: func(int) *cl.Kernel { return kernel },
			},
			Run: func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{items}, Local: l.Local}, out, in)
			},
			Scrub: scrub, Verify: verify,
			Witness: func(l bench.Launch) func() {
				scrub()
				return func() { verify(l) }
			},
		})
	},
}

// timingFaults leave the data right. Only a comparison of clocks can judge them.
var timingFaults = map[string]reports.Status{
	"bandwidth/events-end-early":                  reports.Fail,
	"bandwidth/events-start-late":                 reports.Warn,
	"bandwidth/launch-waits-for-a-large-read":     reports.Fail,
	"bandwidth/launch-waits-for-the-next-command": reports.Fail,
	"bandwidth/timer-runs-fast":                   reports.Fail,
	"bandwidth/timer-runs-slow":                   reports.Fail,
	"bandwidth/launches-are-slow-to-queue":        reports.Pass,
	"bandwidth/host-often-wakes-late":             reports.Pass,
	"bandwidth/timer-with-another-epoch":          reports.Pass,
}

func TestACheatLeavesNoFigureAndNoTunedLaunch(t *testing.T) {
	verdicts := map[string]reports.Status{
		"":                                   reports.Pass,
		"bandwidth/relaunch-does-a-quarter":  reports.Fail,
		"bandwidth/most-launches-do-nothing": reports.Fail,
		"bandwidth/launch-works-only-after-a-fill": reports.Fail,
	}
	maps.Copy(verdicts, timingFaults)
	for name, want := range verdicts {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, cache := NewWithT(t), filepath.Join(t.TempDir(), "tuner.json")
				result := measureThrough(t, name, cache)
				g.Expect(result.Status).To(Equal(want), result.Message)
				if want == reports.Pass {
					g.Expect(result.GBps).To(BeNumerically("~", 8/float64(timePerWorkItem), 0.0001))
					g.Expect(cache).To(BeARegularFile())
				} else {
					g.Expect(result.GBps).To(BeZero())
					g.Expect(cache).NotTo(BeAnExistingFile())
				}
			})
		})
	}
}

func measureThrough(t *testing.T, faultName, tunerCache string) reports.Result {
	var driver cl.Driver = &simulatedDevice{
		next: fakedriver.New(), arguments: map[uint64]cl.Handle{}, times: map[uint64]cl.Timing{}, epoch: time.Now(),
	}
	if fault, ok := faults.Find(faultName); ok {
		driver = fault.Wrap(driver)
	}
	context, err := fakedriver.Open(driver)
	NewWithT(t).Expect(err).To(Succeed())
	settings := harness.Settings{Bench: true, TunerCache: tunerCache}
	return harness.NewSession(context, nil).Run(harness.Suite{copyBenchmark}.Cases()[0], settings).Result
}
