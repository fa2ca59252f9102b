package run

import (
	"context"
	"slices"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/selection"
	"clconform/reports"
)

// findWitness runs the members of a batch until one meets a fault of the batch. Failing that, it gives a pass.
func (r *Runner) findWitness(ctx context.Context, members []harness.Case) (harness.Case, harness.Outcome, error) {
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	for _, c := range members {
		if outcome, err := w.Run(ctx, c, r.Settings); err != nil || outcome.Batch != nil {
			return c, outcome, err
		}
	}
	return members[0], harness.Outcome{Result: reports.Result{Status: reports.Pass}}, nil
}

// narrowBatch looks for the fewest members whose kernel still has a batch's fault, for at most so long. It lists the
// ways to record that, the least first.
func (r *Runner) narrowBatch(ctx context.Context, witness harness.Case, fault reports.Result, limit time.Duration) []attempt {
	w, end := isolate.NewWorker(r.Worker), time.Now().Add(limit)
	defer w.Close()
	if fault.Status == reports.Timeout {
		w.SetTimeout(r.hangLimit(ctx, w, witness))
	}
	fails := func(a attempt) bool {
		if time.Now().After(end) {
			return false
		}
		outcome, err := w.Run(ctx, a.Case, a.settings)
		return err == nil && outcome.Result.Status == fault.Status
	}
	together := func(others []harness.Case) attempt {
		a := attempt{Case: witness, settings: r.Settings}
		a.settings.Together = append([]string{witness.Name}, selection.Names(others)...)
		return a
	}
	all := slices.DeleteFunc(r.Suite.Members(witness.Batch()), func(c harness.Case) bool { return c.Name == witness.Name })
	needed := fewest(all, func(others []harness.Case) bool { return fails(together(others)) })
	attempts := []attempt{together(needed), together(all)}
	if len(needed) == 1 { // that one may need no other
		alone := attempt{Case: needed[0], settings: r.Settings}
		if alone.settings.Alone = true; fails(alone) {
			attempts = slices.Insert(attempts, 0, alone)
		}
	}
	return attempts
}

// hangLimit is the time after which a part of a batch is taken to hang. The recorded try has the full limit again.
func (r *Runner) hangLimit(ctx context.Context, w *isolate.Worker, witness harness.Case) time.Duration {
	settings := r.Settings
	settings.Alone = true
	outcome, _ := w.Run(ctx, witness, settings) // an error would come again
	return min(r.Worker.Timeout, time.Second+time.Duration(4*outcome.Result.Seconds*float64(time.Second)))
}

// fewest drops runs of items, long ones first, for as long as what is left still fails.
func fewest[Item any](items []Item, fails func([]Item) bool) []Item {
	for run := len(items); run >= 1; run = min(run/2, len(items)) {
		for end := len(items); end > 0; end = min(end-run, len(items)) {
			if rest := slices.Concat(items[:max(end-run, 0)], items[end:]); fails(rest) {
				items = rest
			}
		}
	}
	return items
}
