package fuzz

import (
	"context"
	"fmt"

	"clconform/harness"
	"clconform/reports"
)

// consistentRuns is how many times in a row a program must fail, from its first rerun, to count as failing every time.
const consistentRuns = 3

// Frequency tells how often a program failed when it was run again. It is zero for a kind of program that is never
// rerun.
type Frequency struct{ Failures, Runs int }

func (f Frequency) String() string { return fmt.Sprintf("showed in %d of %d runs", f.Failures, f.Runs) }

// likelyRuns returns how many runs reproduce the failure with a probability of 95%. A failure of probability p is
// missed in 3/p runs with a probability below exp(-3), which is 5%.
func (f Frequency) likelyRuns() int { return max(min(3*f.Runs/max(f.Failures, 1), f.Runs), 1) }

// rerun checks a program up to runs times. It returns the first failure, or the last result if there was no failure.
func (c client) rerun(
	ctx context.Context, p Program, mode harness.BuildMode, runs int,
) (reports.Result, Frequency, error) {
	var reported reports.Result
	var f Frequency
	alwaysFails := Frequency{Failures: consistentRuns, Runs: consistentRuns}
	for f.Runs < runs && f != alwaysFails && reported.Status != reports.Skip {
		result, err := c.check(ctx, p, mode)
		if err != nil {
			return result, f, err
		}
		if f.Failures == 0 {
			reported = result
		}
		f.Runs++
		if result.Status.Faulty() {
			f.Failures++
		}
	}
	return reported, f, nil
}
