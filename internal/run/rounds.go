package run

import (
	"context"
	"slices"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/reports"
)

// Rehearse measures benchmarks some times in turns, each round in a fresh worker, so that a slow spell of the machine
// falls on many rows a little. [Runner.Case] then makes the last round, and reports them all. done is told of each.
func (r *Runner) Rehearse(ctx context.Context, cases []harness.Case, rounds int, done func()) error {
	r.rounds = map[string][]harness.Outcome{}
	for range rounds {
		if err := r.round(ctx, cases, done); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) round(ctx context.Context, cases []harness.Case, done func()) error {
	w := isolate.NewWorker(r.Worker)
	defer w.Close()
	for _, c := range cases {
		if _, settled := r.settled(c); !settled && !r.Expect.skips.match(c.Name) {
			outcome, err := w.Run(ctx, c, r.Settings)
			if err != nil {
				return err
			}
			r.rounds[c.Name] = append(r.rounds[c.Name], outcome)
		}
		done()
	}
	return nil
}

// settled gives the outcome of an earlier round that had no figure. No later round can take a fault back.
func (r *Runner) settled(c harness.Case) (harness.Outcome, bool) {
	rounds := r.rounds[c.Name]
	if i := slices.IndexFunc(rounds, func(o harness.Outcome) bool { return o.Result.Repeats == 0 }); i >= 0 {
		return rounds[i], true
	}
	return harness.Outcome{}, false
}

// measure runs a case, and joins its figure to those of its earlier rounds.
func (r *Runner) measure(ctx context.Context, w *isolate.Worker, c harness.Case, settings harness.Settings) (harness.Outcome, error) {
	if outcome, settled := r.settled(c); settled {
		return outcome, nil
	}
	outcome, err := w.Run(ctx, c, settings)
	if err != nil || outcome.Result.Repeats == 0 || r.rounds[c.Name] == nil {
		return outcome, err
	}
	var results []reports.Result
	for _, round := range append(r.rounds[c.Name], outcome) {
		results = append(results, round.Result)
	}
	outcome.Result = record.Join(results)
	return outcome, nil
}
