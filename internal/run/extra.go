package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/record"
	"clconform/internal/run/selection"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// This file handles the two kinds of fault that do not belong to a case. One is a fault of a batch, which is a kernel
// that several cases share. The other is a fault at a worker's exit. Their results are marked as
// [reports.Result.Extra].

// reserveExtra reports whether a batch, or the exit, has no result yet. If so, the caller must provide the result.
func (r *Runner) reserveExtra(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reported == nil {
		r.reported = map[string]bool{}
	}
	taken := r.reported[name]
	r.reported[name] = true
	return !taken
}

// isExtraSkipped reports whether --skips asks to ignore a batch or the exit. An expression that is meant for cases does
// not count, even if it also matches the name.
func (r *Runner) isExtraSkipped(name string) bool {
	asCase := strings.Replace(name, reports.BatchSegment, "/", 1)
	if name == reports.ExitName {
		asCase = pattern.Group(name) + "/"
	}
	return r.Expect.skips.match(name) && !r.Expect.skips.match(asCase)
}

// saveExtra retries and saves the result of a batch or of the exit. If the user asked to ignore it, saveExtra saves a
// skip.
func (r *Runner) saveExtra(result *reports.Result, retry func() error) ([]record.Row, error) {
	c := harness.Case{Name: result.Name}
	if r.isExtraSkipped(c.Name) {
		skip := r.resultWithoutRunning(c, reports.Skip, reports.SkippedByUser)
		skip.Kind, skip.Extra = reports.KindCase, true
		return r.save(nil, c, skip)
	}
	tryErr := retry()
	rows, err := r.save(nil, c, *result)
	return rows, cmp.Or(err, tryErr)
}

// reportBatch saves a result for the batch of a case, if the case met a fault in the shared kernel.
func (r *Runner) reportBatch(
	ctx context.Context, w *isolate.Worker, c harness.Case, fault *reports.Result,
) ([]record.Row, error) {
	if fault == nil || !r.reserveExtra(c.Batch()) {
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
		// These three would depend on which member (case of the batch) ran first, so they are left empty.
		result.Subcases, result.Wrong, result.Symptom = 0, 0, reports.Symptom()
		result.Message += fmt.Sprintf("\nbatch: the fault is in a kernel that %d cases share; it appeared in %s, "+
			"which does not have it when built alone", len(settings.Together), c.Name)
		return result
	}
	outcome := harness.Outcome{Result: asBatch(*fault)}
	return r.saveExtra(&outcome.Result, func() error {
		if fault.Status == reports.Timeout {
			return nil // a retry would cost another timeout, and the members still have to run
		}
		return r.retry(ctx, w, &outcome, func(w *isolate.Worker) (harness.Outcome, error) {
			second, err := w.Run(ctx, c, settings)
			second.Result = asBatch(second.Result)
			return second, err
		})
	})
}

// Exit saves a result if a worker did not exit cleanly. If no worker's exit could be checked, Exit starts a worker only
// to check how it exits.
func (r *Runner) Exit(ctx context.Context, ending isolate.Ending) (rows []record.Row, err error) {
	if !ending.Judged && r.Worker.Wrap == "" && ctx.Err() == nil {
		ending, err = r.exitAfter(ctx)
		if err != nil {
			return nil, err
		}
	}
	if ending.Bad == nil || !r.reserveExtra(reports.ExitName) {
		return nil, nil
	}
	result := ending.Bad.Result
	return r.saveExtra(&result, func() error { return r.retryExit(ctx, ending.Bad.Faultless, &result) })
}

// exitAfter runs some cases in a new worker, and returns how that worker exits.
func (r *Runner) exitAfter(ctx context.Context, cases ...harness.Case) (isolate.Ending, error) {
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	err := w.Start(ctx)
	for i := 0; err == nil && i < len(cases); i++ {
		_, err = w.Run(ctx, cases[i], r.Settings)
	}
	return w.End(ctx), err
}

// retryExit retries an unexpected fault at exit. It first runs one small kernel before the exit. If that exits cleanly,
// it runs the cases that had no fault in the first worker. A hang is not retried, because that would cost another
// timeout.
func (r *Runner) retryExit(ctx context.Context, faultless []harness.Case, result *reports.Result) error {
	if r.Worker.Wrap != "" || result.Status == reports.Timeout || !r.Expect.Row(*result).Verdict.Unexpected() {
		return nil
	}
	// Trial is a case that builds and launches a minimal kernel.
	for i, cases := range [][]harness.Case{{{Name: worker.Trial}}, faultless} {
		ending, err := r.exitAfter(ctx, cases...)
		if err != nil {
			return err
		}
		result.SecondTry = reports.Pass
		if ending.Bad != nil {
			result.SecondTry = ending.Bad.Result.Status
		}
		if ending.Bad != nil && i == 0 {
			return nil // the fault does not depend on particular cases
		}
	}
	if result.SecondTry == reports.Pass {
		result.Flaky = true
		result.Message += "\nflaky: a new worker exits cleanly after the cases that had no fault"
	}
	return r.saveHistory(result, selection.Names(faultless))
}

// confirmFixedExtra checks, in a new worker, that a fault of a batch or of the exit which the baseline lists is really
// gone. It returns rows only if the fault appears.
func (r *Runner) confirmFixedExtra(ctx context.Context, name string) ([]record.Row, error) {
	if _, listed := r.Expect.baseline.Expected(name); !listed || r.Worker.Wrap != "" {
		return nil, nil
	}
	if name == reports.ExitName {
		ending, err := r.exitAfter(ctx, harness.Case{Name: worker.Trial})
		if ending.Bad == nil || err != nil {
			return nil, err
		}
		ending.Bad.Result.Flaky, ending.Bad.Result.SecondTry = true, reports.Pass
		return r.Exit(ctx, ending)
	}
	isSkipped := func(c harness.Case) bool { return r.Expect.skips.match(c.Name) }
	members := slices.DeleteFunc(r.Suite.Members(name), isSkipped)
	if len(members) == 0 {
		return nil, nil
	}
	trigger, outcome, err := r.findFailingMember(ctx, members)
	if outcome.Batch == nil || err != nil {
		return nil, err
	}
	outcome.Batch.Flaky, outcome.Batch.SecondTry = true, reports.Pass
	return r.reportBatch(ctx, isolate.NewWorker(r.Worker), trigger, outcome.Batch)
}
