package run

import (
	"context"
	"slices"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/reports"
)

// rounds holds the earlier rounds of benchmarks, which run one at a time.
type rounds struct {
	byCase map[string][]harness.Outcome
	// postponing is set while host-bound rows are to wait for more rounds.
	postponing bool
	postponed  []harness.Case
}

func (rs *rounds) add(c harness.Case, outcome harness.Outcome) {
	if rs.byCase == nil {
		rs.byCase = map[string][]harness.Outcome{}
	}
	rs.byCase[c.Name] = append(rs.byCase[c.Name], outcome)
}

// postpone tells whether an outcome has been kept as a first round, in place of being a result.
func (rs *rounds) postpone(c harness.Case, outcome harness.Outcome) bool {
	if !rs.postponing || !outcome.Result.HostBound || outcome.Result.ZeroCopy {
		return false
	}
	rs.add(c, outcome)
	rs.postponed = append(rs.postponed, c)
	return true
}

// settled gives the outcome of an earlier round that had no figure. No later round can take a fault back.
func (rs *rounds) settled(c harness.Case) (harness.Outcome, bool) {
	earlier := rs.byCase[c.Name]
	if i := slices.IndexFunc(earlier, func(o harness.Outcome) bool { return o.Result.Repeats == 0 }); i >= 0 {
		return earlier[i], true
	}
	return harness.Outcome{}, false
}

// measure runs a case, and joins its figure to those of its earlier rounds.
func (rs *rounds) measure(
	ctx context.Context, w *isolate.Worker, c harness.Case, settings harness.Settings,
) (harness.Outcome, error) {
	if outcome, settled := rs.settled(c); settled {
		return outcome, nil
	}
	outcome, err := w.Run(ctx, c, settings)
	if err != nil || outcome.Result.Repeats == 0 || rs.byCase[c.Name] == nil {
		return outcome, err
	}
	var results []reports.Result
	for _, round := range append(rs.byCase[c.Name], outcome) {
		results = append(results, round.Result)
	}
	outcome.Result = record.Join(results)
	return outcome, nil
}

// rehearse measures benchmarks some times in turns, each round in a fresh worker, so that a slow spell of the machine
// falls on many rows a little. [Runner.Case] then makes the last round, and reports them all. done is told of each.
func (r *Runner) rehearse(ctx context.Context, cases []harness.Case, rounds int, done func()) error {
	for range rounds {
		if err := r.round(ctx, cases, done); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) round(ctx context.Context, cases []harness.Case, done func()) error {
	w := isolate.NewWorker(r.Worker).Twin() // the last round's worker is judged on its end
	defer w.End(ctx)
	for _, c := range cases {
		if _, settled := r.rounds.settled(c); !settled && !r.Expect.skips.match(c.Name) {
			outcome, err := w.Run(ctx, c, r.Settings)
			if err != nil {
				return err
			}
			r.rounds.add(c, outcome)
		}
		done()
	}
	return nil
}
