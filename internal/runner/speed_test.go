package runner_test

import (
	"io"
	"os"
	"slices"
	"syscall"
	"testing"

	"clconform/harness"
	"clconform/internal/runner"
	"clconform/internal/selection"
	"clconform/internal/testdriver"
	"clconform/internal/worker"
)

// suite has 100,000 cases that do next to nothing, with names as long as real ones. One in ten fails.
var suite = func() harness.Suite {
	var axes []harness.Axis[[5]int]
	for i, key := range []string{"channel_order", "channel_type", "filter_mode", "address_mode", "coordinates"} {
		axes = append(axes, harness.Over(key, func(p *[5]int) *int { return &p[i] }, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9))
	}
	return harness.Suite{harness.Test[[5]int]{
		Name: "speed/empty", Rule: harness.API("any"), Params: harness.Cross(axes...),
		Run: func(t *harness.T, p [5]int) {
			t.Equal("differs", harness.Uint8, []byte{byte(p[4] / 9)}, []byte{0}, func(int) string { return "the only byte" })
		},
	}}
}()

func TestMain(m *testing.M) {
	worker.Main(suite)
	os.Exit(m.Run())
}

// The goal is under a second.
func BenchmarkList100000(b *testing.B) {
	for b.Loop() {
		if cases, _, err := (selection.Query{Profile: selection.Full}).Select(suite.Cases()); err != nil || len(cases) != 100_000 {
			b.Fatal(len(cases), err)
		}
	}
}

// The goals are under 100 us a case, and a supervisor under 200 MB.
func BenchmarkRun100000(b *testing.B) {
	config, cases := testdriver.Config(b, testdriver.PoCL), suite.Cases()
	for b.Loop() {
		s := runner.Session{Targets: []runner.Target{{Device: config.Device}}, Cases: slices.Clone(cases), Jobs: 1, Timeout: config.Timeout, Out: b.TempDir()}
		if err := s.Run(b.Context(), io.Discard, io.Discard); err == nil || err.Error() != "" {
			b.Fatal("the run should end with unexpected results, not", err)
		}
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(cases)), "us/case")
	b.ReportMetric(float64(usage.Maxrss)/1000, "peak-MB")
}
