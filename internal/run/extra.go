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

// Two faults are no case's: that of a kernel which several cases share, and that of a worker's exit.

// claim tells whether a batch, or the exit, is still without a result. The caller is then to give it one.
func (r *Runner) claim(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reported == nil {
		r.reported = map[string]bool{}
	}
	taken := r.reported[name]
	r.reported[name] = true
	return !taken
}

// isSkipped tells whether --skips asks for a batch, or the exit, to be ignored. An expression that is about cases does
// not, although it may match these names too.
func (r *Runner) isSkipped(name string) bool {
	asCase := strings.Replace(name, reports.BatchSegment, "/", 1)
	if name == reports.ExitName {
		asCase = pattern.Group(name) + "/"
	}
	return r.Expect.skips.match(name) && !r.Expect.skips.match(asCase)
}

// keepExtra saves the result of a batch or of the exit, after any second try, unless the user wants it ignored.
func (r *Runner) keepExtra(result *reports.Result, tryAgain func() error) ([]record.Row, error) {
	c := harness.Case{Name: result.Name}
	if r.isSkipped(c.Name) {
		skip := r.unrun(c, reports.Skip, reports.SkippedByUser)
		skip.Kind, skip.Extra = reports.KindCase, true
		return r.keep(nil, c, skip)
	}
	tryErr := tryAgain()
	rows, err := r.keep(nil, c, *result)
	return rows, cmp.Or(err, tryErr)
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
	return r.keepExtra(&outcome.Result, func() error {
		if fault.Status == reports.Timeout {
			return nil // its members may each take a part of a limit yet
		}
		return r.tryAgain(ctx, w, &outcome, func(w *isolate.Worker) (harness.Outcome, error) {
			second, err := w.Run(ctx, c, settings)
			second.Result = asBatch(second.Result)
			return second, err
		})
	})
}

// Exit gives a result to a worker's bad end, if there was one. If no end could be judged, it starts a worker only to
// end it.
func (r *Runner) Exit(ctx context.Context, ending isolate.Ending) (rows []record.Row, err error) {
	if !ending.Judged && r.Worker.Wrap == "" && ctx.Err() == nil {
		if ending, err = r.endAfter(ctx); err != nil {
			return nil, err
		}
	}
	if ending.Bad == nil || !r.claim(reports.ExitName) {
		return nil, nil
	}
	result := ending.Bad.Result
	return r.keepExtra(&result, func() error { return r.tryExitAgain(ctx, ending.Bad.Sound, &result) })
}

// endAfter runs some cases in a fresh worker, and ends it.
func (r *Runner) endAfter(ctx context.Context, cases ...harness.Case) (isolate.Ending, error) {
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	err := w.Start(ctx)
	for i := 0; err == nil && i < len(cases); i++ {
		_, err = w.Run(ctx, cases[i], r.Settings)
	}
	return w.End(ctx), err
}

// tryExitAgain tries an unexpected bad end after one small kernel, and then after those of the worker's cases that had
// no fault. A hang is not tried again, as it would cost another time limit.
func (r *Runner) tryExitAgain(ctx context.Context, sound []harness.Case, result *reports.Result) error {
	if r.Worker.Wrap != "" || result.Status == reports.Timeout || !r.Expect.Row(*result).Verdict.Unexpected() {
		return nil
	}
	for i, cases := range [][]harness.Case{{{Name: worker.Trial}}, sound} {
		ending, err := r.endAfter(ctx, cases...)
		if err != nil {
			return err
		}
		result.SecondTry = reports.Pass
		if ending.Bad != nil {
			result.SecondTry = ending.Bad.Result.Status
		}
		if ending.Bad != nil && i == 0 {
			return nil // it needs no list of cases
		}
	}
	if result.SecondTry == reports.Pass {
		result.Flaky = true
		result.Message += "\nflaky: a fresh worker ends well after the cases that had no fault"
	}
	return r.saveHistory(result, selection.Names(sound))
}

// tryFixedAgain gives a listed fault of a batch, or of the exit, a second chance to show, in a fresh worker.
func (r *Runner) tryFixedAgain(ctx context.Context, name string) ([]record.Row, error) {
	if _, listed := r.Expect.baseline.Expected(name); !listed || r.Worker.Wrap != "" {
		return nil, nil
	}
	if name == reports.ExitName {
		ending, err := r.endAfter(ctx, harness.Case{Name: worker.Trial})
		if ending.Bad == nil || err != nil {
			return nil, err
		}
		ending.Bad.Result.Flaky, ending.Bad.Result.SecondTry = true, reports.Pass
		return r.Exit(ctx, ending)
	}
	members := slices.DeleteFunc(r.Suite.Members(name), func(c harness.Case) bool { return r.Expect.skips.match(c.Name) })
	if len(members) == 0 {
		return nil, nil
	}
	witness, outcome, err := r.findWitness(ctx, members)
	if outcome.Batch == nil || err != nil {
		return nil, err
	}
	outcome.Batch.Flaky, outcome.Batch.SecondTry = true, reports.Pass
	return r.batch(ctx, isolate.NewWorker(r.Worker), witness, outcome.Batch)
}
