package fuzz

import (
	"context"
	"fmt"

	"clconform/harness"
	"clconform/reports"
)

// steadyRuns is how many times in a row a program must fail, from its first rerun, to count as failing every time.
const steadyRuns = 3

// Frequency tells how often a program failed when it was run again. It is zero for a kind of program that is never
// rerun.
type Frequency struct{ Shown, Runs int }

func (f Frequency) String() string { return fmt.Sprintf("showed in %d of %d runs", f.Shown, f.Runs) }

// likelyRuns returns how many runs reproduce the failure with a probability of 95%. A failure of probability p is
// missed in 3/p runs with a probability below exp(-3), which is 5%.
func (f Frequency) likelyRuns() int { return max(min(3*f.Runs/max(f.Shown, 1), f.Runs), 1) }

// rerun checks a program up to runs times. It returns the first failure, or the last result if there was no failure.
func (c client) rerun(
	ctx context.Context, p Program, mode harness.BuildMode, runs int,
) (reports.Result, Frequency, error) {
	var reported reports.Result
	var f Frequency
	alwaysFails := Frequency{Shown: steadyRuns, Runs: steadyRuns}
	for f.Runs < runs && f != alwaysFails && reported.Status != reports.Skip {
		result, err := c.check(ctx, p, mode)
		if err != nil {
			return result, f, err
		}
		if f.Shown == 0 {
			reported = result
		}
		f.Runs++
		if result.Status.Faulty() {
			f.Shown++
		}
	}
	return reported, f, nil
}
