package run

import (
	"cmp"
	"context"
	"fmt"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/record"
	"clconform/internal/run/selection"
	"clconform/reports"
)

// Two faults are no case's: that of a kernel which several cases share, and that of a worker's exit.

// claim tells whether a batch, or the exit, is still without a result. The caller is then to give it one.
func (r *Runner) claim(name string) bool {
	if r.Expect.skips.match(name) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reported == nil {
		r.reported = map[string]bool{}
	}
	taken := r.reported[name]
	r.reported[name] = true
	return !taken
}

// batch gives a result to the fault, if any, that a case has met in the kernel that it shares.
func (r *Runner) batch(ctx context.Context, w *isolate.Worker, c harness.Case, fault *reports.Result) ([]record.Row, error) {
	if fault == nil || !r.claim(c.Batch()) {
		return nil, nil
	}
	settings := r.Settings
	settings.Together = selection.Names(r.Suite.Members(c.Batch()))
	if len(settings.Together) == 0 {
		settings.Together = []string{c.Name}
	}
	asBatch := func(result reports.Result) reports.Result {
		result.Kind, result.Device, result.Name = reports.KindCase, r.Worker.Device.ID, c.Batch()
		result.Extra, result.Members = true, settings.Together
		result.Subcases, result.Wrong, result.Symptom = 0, 0, reports.Symptom() // these depend on the member
		result.Message += fmt.Sprintf("\nbatch: this is the kernel that %d cases share; it showed in %s, which has no "+
			"such fault alone", len(settings.Together), c.Name)
		return result
	}
	outcome := harness.Outcome{Result: asBatch(*fault)}
	if fault.Status == reports.Timeout {
		return r.keep(nil, harness.Case{Name: c.Batch()}, outcome.Result) // its members may each take a part of a limit yet
	}
	tryErr := r.tryAgain(ctx, w, &outcome, func(w *isolate.Worker) (harness.Outcome, error) {
		second, err := w.Run(ctx, c, settings)
		second.Result = asBatch(second.Result)
		return second, err
	})
	rows, err := r.keep(nil, harness.Case{Name: c.Batch()}, outcome.Result)
	return rows, cmp.Or(err, tryErr)
}

// Exit gives a result to a worker's bad end, if there was one. Unless that is expected, it is tried again: after one
// small kernel, and then after those of the worker's cases that had no fault.
func (r *Runner) Exit(ctx context.Context, bad *isolate.BadEnd) ([]record.Row, error) {
	if bad == nil || !r.claim(reports.ExitName) {
		return nil, nil
	}
	result := bad.Result
	var tryErr error
	if r.Worker.Wrap == "" && r.Expect.Row(result).Verdict.Unexpected() {
		tryErr = r.tryExitAgain(ctx, bad, &result)
	}
	rows, err := r.keep(nil, harness.Case{Name: reports.ExitName}, result)
	return rows, cmp.Or(err, tryErr)
}

func (r *Runner) tryExitAgain(ctx context.Context, bad *isolate.BadEnd, result *reports.Result) error {
	shows := func(cases ...harness.Case) (bool, error) {
		w := isolate.NewWorker(r.Worker)
		defer w.Close()
		for _, c := range cases {
			if _, err := w.Run(ctx, c, r.Settings); err != nil {
				return false, err
			}
		}
		if result.Status == reports.Timeout {
			w.Hurry()
		}
		result.SecondTry = reports.Pass
		if again := w.End(ctx); again != nil {
			result.SecondTry = again.Result.Status
		}
		return result.SecondTry != reports.Pass, nil
	}
	if always, err := shows(harness.Case{Name: worker.Trial}); always || err != nil {
		return err
	}
	shown, err := shows(bad.Sound...)
	if err != nil {
		return err
	}
	if !shown {
		result.Flaky = true
		result.Message += "\nflaky: a fresh worker ends well after the cases that had no fault"
	}
	if !shown && bad.AfterFault && died(result.Status) {
		// A case that fails may damage the heap, and has been reported. The end is then no fault of its own.
		result.Status, result.Symptom = reports.Warn, ""
	}
	return r.saveHistory(result, selection.Names(bad.Sound))
}
