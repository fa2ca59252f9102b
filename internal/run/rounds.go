package run

import (
	"context"
	"slices"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/reports"
)

// rounds holds the earlier measurements of benchmarks that are measured several times. Each pass over them is a round.
// It needs no lock, because benchmarks run one at a time.
type rounds struct {
	byCase map[string][]harness.Outcome
	// postponing is set during the first pass, if host-bound benchmarks (whose time includes work on the host) are to
	// be measured again later.
	postponing bool
	postponed  []harness.Case
}

func (rs *rounds) add(c harness.Case, outcome harness.Outcome) {
	if rs.byCase == nil {
		rs.byCase = map[string][]harness.Outcome{}
	}
	rs.byCase[c.Name] = append(rs.byCase[c.Name], outcome)
}

// postpone stores the outcome of a host-bound benchmark as its first round. It reports whether it did so. If it did,
// the outcome is not yet a result.
func (rs *rounds) postpone(c harness.Case, outcome harness.Outcome) bool {
	if !rs.postponing || !outcome.Result.HostBound || outcome.Result.ZeroCopy {
		return false
	}
	rs.add(c, outcome)
	rs.postponed = append(rs.postponed, c)
	return true
}

// final returns the outcome of an earlier round that measured nothing, such as a fault or a skip. Later rounds cannot
// change such an outcome.
func (rs *rounds) final(c harness.Case) (harness.Outcome, bool) {
	earlier := rs.byCase[c.Name]
	if i := slices.IndexFunc(earlier, func(o harness.Outcome) bool { return o.Result.Repeats == 0 }); i >= 0 {
		return earlier[i], true
	}
	return harness.Outcome{}, false
}

// measure runs a case, and combines its figure with those of its earlier rounds.
func (rs *rounds) measure(c harness.Case, run func() (harness.Outcome, error)) (harness.Outcome, error) {
	if outcome, final := rs.final(c); final {
		return outcome, nil
	}
	outcome, err := run()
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

// measureRounds measures all the benchmarks, once in each round and each round in a new worker. A period in which the
// machine is slow then affects many benchmarks a little, and not one benchmark a lot. [Runner.Case] later measures the
// last round and reports the combined figure. done is called after each measurement.
func (r *Runner) measureRounds(ctx context.Context, cases []harness.Case, rounds int, done func()) error {
	for range rounds {
		if err := r.round(ctx, cases, done); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) round(ctx context.Context, cases []harness.Case, done func()) error {
	w := isolate.NewWorker(r.Worker).NewRetryWorker() // its exit is not checked; only the last round's is
	defer w.End(ctx)
	for _, c := range cases {
		if _, final := r.rounds.final(c); !final && !r.Expect.skips.match(c.Name) {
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
