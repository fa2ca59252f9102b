package selftest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/reports"
)

func TestMeasuringNoticesEachCheatAndNothingElse(t *testing.T) {
	tester := selftest.Tester{Worker: testdriver.Config(t, testdriver.Intel), Cases: suites.Cases()}
	defer tester.Close()
	cheats := slices.DeleteFunc(faults.All(), func(f faults.Fault) bool { return f.Benchmarks == nil })
	for i, fault := range cheats {
		if testing.Short() && i%3 != 0 { // `make selftest` runs them all
			continue
		}
		t.Run(fault.Name, func(t *testing.T) {
			want := selftest.Caught
			if fault.Legal {
				want = selftest.Accepted
			}
			NewWithT(t).Expect(tester.Try(t.Context(), fault)).To(HaveField("Verdict", want))
		})
	}
}

// plainWork is a benchmark with no Witness.
var plainWork = harness.Test[struct{}]{
	Name: "outside/copy",
	Rule: harness.API("Executing Kernels"),
	Run: func(t *harness.T, _ struct{}) {
		const size = 32 << 20
		const source = "kernel void copy(global uint *out, global uint *in) { out[get_global_id(0)] = in[get_global_id(0)]; }"
		data := t.Random(size)
		in, out, kernel := t.Buffer(data), t.Buffer(data), t.Kernel(source, "", "copy")
		seen := make([]byte, size)
		bench.Measure(t, bench.Work{
			Bytes: 2 * size,
			Space: bench.Space{
				Default: bench.Launch{Local: []int{64}}, Extent: []int{size / 4},
				Kernel: func(int) *cl.Kernel { return kernel },
			},
			Run: func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{size / 4}, Local: l.Local}, out, in)
			},
			Scrub: func() { harness.Do(out.Fill(make([]byte, 128), 0, size)) },
			Verify: func(bench.Launch) {
				harness.Do(out.Read(0, seen))
				t.Equal("wrong copy", harness.Uint32, seen, data, func(i int) string { return fmt.Sprint("word ", i) })
			},
		})
	},
}

func TestACheatLeavesNoFigureAndNoTunedLaunch(t *testing.T) {
	witnessed, _ := suites.Finder()("bandwidth/buffer/copy/width=4")
	plain := harness.Suite{plainWork}.Cases()[0]
	for _, c := range []struct {
		row   harness.Case
		fault string
		want  reports.Status
	}{
		{plain, "", reports.Pass},
		{plain, "bandwidth/relaunch-does-a-quarter", reports.Fail},
		{plain, "bandwidth/most-launches-do-nothing", reports.Fail},
		{plain, "bandwidth/events-end-early", reports.Fail},
		{witnessed, "", reports.Pass},
		{witnessed, "bandwidth/launch-works-only-after-a-fill", reports.Fail},
		{witnessed, "bandwidth/events-start-late", reports.Warn},
	} {
		t.Run(c.row.Name+" "+c.fault, func(t *testing.T) {
			g, config := NewWithT(t), testdriver.Config(t, testdriver.Intel)
			config.Fault = c.fault
			worker, cache := isolate.NewWorker(config), filepath.Join(t.TempDir(), "tuner.json")
			defer worker.Close()
			outcome, err := worker.Run(t.Context(), c.row, harness.Settings{Bench: true, TunerCache: cache})
			g.Expect(err).To(Succeed())
			g.Expect(outcome.Result.Status).To(Equal(c.want), outcome.Result.Message)
			if c.want == reports.Pass {
				g.Expect(outcome.Result.GBps).To(BeNumerically(">", 0))
				g.Expect(cache).To(BeARegularFile())
			} else {
				g.Expect(outcome.Result.GBps).To(BeZero())
				g.Expect(cache).NotTo(BeAnExistingFile())
			}
		})
	}
}
