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

// deathsToDoubt is how many cases must die, with none surviving, before the driver is doubted.
const deathsToDoubt = 8

// All runs the cases on up to jobs workers, and calls done, never concurrently, with each result. Unless it is to keep
// going, it stops with an error if the driver dies in every case.
func (r *Runner) All(ctx context.Context, cases []harness.Case, jobs int, keepGoing bool, done func(record.Row)) error {
	var (
		mu      sync.Mutex
		trusted = keepGoing || len(cases) <= 2*deathsToDoubt
		deaths  int
	)
	left, endWait := len(cases), func() {}
	defer func() { endWait() }()
	ending, err := pool.Cases(ctx, r.Worker, jobs, cases, func(ctx context.Context, w *isolate.Worker, c harness.Case) error {
		rows, err := r.Case(ctx, w, c)
		mu.Lock()
		defer mu.Unlock()
		for _, row := range rows {
			done(row)
		}
		if left--; left == 0 && r.begin != nil {
			endWait = r.begin(reports.ExitName)
		}
		if err != nil || trusted || len(rows) == 0 {
			return err
		}
		row := rows[len(rows)-1]
		if row.Status == reports.Skip {
			return nil
		}
		trusted = !died(row.Status) || !row.Verdict.Unexpected()
		if deaths += cost(row.Status); trusted || deaths < deathsToDoubt {
			return nil
		}
		trusted = true
		if alive, err := r.survivesAny(ctx, w, cases); alive || err != nil {
			return err
		}
		return fmt.Errorf("%v dies in every case (%s), so the run ends here: run one case to see its output, or pass --keep-going",
			r.Worker.Device.Identity(), row.Cause)
	})
	if err != nil {
		return err
	}
	rows, err := r.Exit(ctx, ending)
	for _, row := range rows {
		done(row)
	}
	return err
}

func died(s reports.Status) bool { return s == reports.Crash || s == reports.Timeout }

// survivesAny tries cases from all over the selection, since neighbours share their faults.
func (r *Runner) survivesAny(ctx context.Context, w *isolate.Worker, cases []harness.Case) (bool, error) {
	const tries, stride = 64, 37 // coprime, so that the first few tries already lie far apart
	deaths := 0
	for i := 1; i < tries && deaths < deathsToDoubt; i++ {
		c := cases[i*stride%tries*len(cases)/tries]
		if r.Expect.skips.match(c.Name) {
			continue
		}
		outcome, err := w.Run(ctx, c, r.Settings)
		if status := outcome.Result.Status; died(status) {
			deaths += cost(status)
		} else if status != reports.Skip {
			return err == nil, err
		}
	}
	return deaths < deathsToDoubt, nil
}
