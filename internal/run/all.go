package run

import (
	"context"
	"fmt"
	"sync"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/run/pool"
	"clconform/reports"
)

// earlyStopCrashes is how many cases must crash or hang at the start of a run, with none surviving, before the run
// checks whether the driver works at all.
const earlyStopCrashes = 8

// All runs the cases on up to jobs workers (child processes that hold the driver). It calls done with each result,
// never concurrently. Unless keepGoing is set, it stops early with an error if the driver crashes or hangs in every
// case.
func (r *Runner) All(ctx context.Context, cases []harness.Case, jobs int, keepGoing bool, done func(record.Row)) error {
	var (
		mu            sync.Mutex
		driverChecked = keepGoing || len(cases) <= 2*earlyStopCrashes
		crashes       int
		remaining     = len(cases)
	)
	endExitProgress := func() {}
	defer func() { endExitProgress() }()

	visit := func(ctx context.Context, w *isolate.Worker, c harness.Case) error {
		rows, err := r.Case(ctx, w, c)
		mu.Lock()
		defer mu.Unlock()
		for _, row := range rows {
			done(row)
		}
		remaining--
		if remaining == 0 && r.begin != nil {
			endExitProgress = r.begin(reports.ExitName)
		}
		if err != nil || driverChecked || len(rows) == 0 {
			return err
		}
		row := rows[len(rows)-1]
		if row.Status == reports.Skip {
			return nil
		}
		if !died(row.Status) || !row.Verdict.Unexpected() {
			driverChecked = true
			return nil
		}
		crashes += cost(row.Status) // a hang counts as several crashes, because it takes longer
		if crashes < earlyStopCrashes {
			return nil
		}
		driverChecked = true
		if alive, err := r.survivesAny(ctx, w, cases); alive || err != nil {
			return err
		}
		return fmt.Errorf("%v crashes or hangs in every case (%s), so the run stops here: "+
			"run one case to see its output, or pass --keep-going", r.Worker.Device.Identity(), row.Cause)
	}
	ending, err := pool.Cases(ctx, r.Worker, jobs, cases, visit)
	if err != nil {
		return err
	}
	// A crash or hang while the workers exit gets a result too.
	rows, err := r.Exit(ctx, ending)
	for _, row := range rows {
		done(row)
	}
	return err
}

// died reports whether a status means that the worker process was lost.
func died(s reports.Status) bool { return s == reports.Crash || s == reports.Timeout }

// survivesAny reports whether the driver can run any case. It samples the whole selection, because neighbouring cases
// tend to have the same faults.
func (r *Runner) survivesAny(ctx context.Context, w *isolate.Worker, cases []harness.Case) (bool, error) {
	const tries, stride = 64, 37 // coprime, so that the first few tries already lie far apart
	crashes := 0
	for i := 1; i < tries && crashes < earlyStopCrashes; i++ {
		c := cases[i*stride%tries*len(cases)/tries]
		if r.Expect.skips.match(c.Name) {
			continue
		}
		outcome, err := w.Run(ctx, c, r.Settings)
		if status := outcome.Result.Status; died(status) {
			crashes += cost(status)
		} else if status != reports.Skip {
			return err == nil, err
		}
	}
	return crashes < earlyStopCrashes, nil
}
