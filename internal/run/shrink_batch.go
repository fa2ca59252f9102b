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

// A batch is one kernel that several cases, its members, share. When that kernel fails, this file searches for a
// smaller one that still fails. The trigger is the member that met the fault.

// findFailingMember runs the members of a batch until one meets a fault of the batch. If none does, it returns a pass.
func (r *Runner) findFailingMember(ctx context.Context, members []harness.Case) (harness.Case, harness.Outcome, error) {
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	for _, c := range members {
		if outcome, err := w.Run(ctx, c, r.Settings); err != nil || outcome.Batch != nil {
			return c, outcome, err
		}
	}
	return members[0], harness.Outcome{Result: reports.Result{Status: reports.Pass}}, nil
}

// shrinkBatch searches for the fewest members whose shared kernel still has the batch's fault. It stops at the time
// limit. It returns the attempts to record, the smallest first.
func (r *Runner) shrinkBatch(
	ctx context.Context, trigger harness.Case, fault reports.Result, limit time.Duration,
) []attempt {
	w, end := isolate.NewWorker(r.Worker), time.Now().Add(limit)
	defer w.Close()
	if fault.Status == reports.Timeout {
		w.SetTimeout(r.hangLimit(ctx, w, trigger))
	}
	fails := func(a attempt) bool {
		if time.Now().After(end) {
			return false
		}
		outcome, err := w.Run(ctx, a.Case, a.settings)
		return err == nil && outcome.Result.Status == fault.Status
	}
	together := func(others []harness.Case) attempt {
		a := attempt{Case: trigger, settings: r.Settings}
		a.settings.Together = append([]string{trigger.Name}, selection.Names(others)...)
		return a
	}
	all := r.Suite.Members(trigger.Batch())
	all = slices.DeleteFunc(all, func(c harness.Case) bool { return c.Name == trigger.Name })
	needed := fewest(all, func(others []harness.Case) bool { return fails(together(others)) })
	attempts := []attempt{together(needed), together(all)}
	if len(needed) == 1 { // that member may fail on its own
		alone := attempt{Case: needed[0], settings: r.Settings}
		alone.settings.Alone = true
		if fails(alone) {
			attempts = slices.Insert(attempts, 0, alone)
		}
	}
	return attempts
}

// hangLimit returns a short timeout for the search, based on how long one member takes alone. The attempt that is
// finally recorded uses the full timeout.
func (r *Runner) hangLimit(ctx context.Context, w *isolate.Worker, trigger harness.Case) time.Duration {
	settings := r.Settings
	settings.Alone = true
	outcome, _ := w.Run(ctx, trigger, settings) // the search will meet any error again
	return min(r.Worker.Timeout, time.Second+time.Duration(4*outcome.Result.Seconds*float64(time.Second)))
}

// fewest removes runs of consecutive items, longest first, as long as the remaining items still fail.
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
