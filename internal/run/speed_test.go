package run_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/internal/record"
	"clconform/internal/run"
	"clconform/internal/run/selection"
	"clconform/reports"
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
			where := func(int) string { return "the only byte" }
			t.Equal("differs", harness.Uint8, []byte{byte(p[4] / 9)}, []byte{0}, where)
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
		s, err := selection.Query{Profile: selection.Full}.Select(suite.Cases())
		if err != nil || len(s.Cases) != 100_000 {
			b.Fatal(len(s.Cases), err)
		}
	}
}

// The goals are under 100 us a case, and a supervisor under 200 MB.
func BenchmarkRun100000(b *testing.B) {
	config, cases := testdriver.Config(b, testdriver.Fake), suite.Cases()
	for b.Loop() {
		selected := selection.Selection{Cases: slices.Clone(cases)}
		s := run.Plan{Workers: []isolate.Config{config}, Selection: selected, Jobs: 1, Out: b.TempDir()}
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

// benchmarkExpectations loads a file against 100,000 names, and judges a failure of each. The goals are a load in
// under a second, and the judging in under 5 s.
func benchmarkExpectations(
	b *testing.B, count int, line func(name string) string, files func(string) run.ExpectationFiles,
) {
	cases, file := suite.Cases(), filepath.Join(b.TempDir(), "file")
	var text strings.Builder
	for i := range count {
		text.WriteString(line(cases[i*7919%len(cases)].Name) + "\n")
	}
	if err := os.WriteFile(file, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	var loading time.Duration
	for b.Loop() {
		began := time.Now()
		expect, warnings, err := files(file).Load(selection.Names(cases))
		loading += time.Since(began)
		known := 0
		for _, c := range cases {
			row := record.Row{Result: reports.Result{Name: c.Name, Status: reports.Fail}}
			expect.Judge(&row)
			if row.Verdict == reports.Known {
				known++
			}
		}
		if err != nil || len(warnings) > 0 || known < count {
			b.Fatal(err, warnings, known)
		}
	}
	b.ReportMetric(loading.Seconds()/float64(b.N), "load-s")
	b.ReportMetric((b.Elapsed()-loading).Seconds()/float64(b.N), "judge-s")
}

func BenchmarkFlakes1000(b *testing.B) {
	benchmarkExpectations(b, 1000, func(name string) string { return name },
		func(file string) run.ExpectationFiles { return run.ExpectationFiles{Flakes: []string{file}} })
}

func BenchmarkBaselinePatterns10000(b *testing.B) {
	for _, starred := range []string{"empty", "channel_order=", "filter_mode="} {
		b.Run(starred, func(b *testing.B) {
			benchmarkExpectations(b, 10_000,
				func(name string) string { return strings.Replace(name, starred, "*", 1) + ",Fail" },
				func(file string) run.ExpectationFiles { return run.ExpectationFiles{Baseline: file} })
		})
	}
}
