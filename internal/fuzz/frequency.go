package fuzz

import (
	"context"
	"fmt"

	"clconform/harness"
	"clconform/reports"
)

// steadyRuns is how often a program must fail from the start, for its failure to count as steady.
const steadyRuns = 3

// Frequency tells how often a program failed when it was run again. It is zero if its target has no reruns.
type Frequency struct{ Shown, Runs int }

func (f Frequency) String() string { return fmt.Sprintf("showed in %d of %d runs", f.Shown, f.Runs) }

// likelyRuns is how many runs will show such a failure nineteen times in twenty.
func (f Frequency) likelyRuns() int { return max(min(3*f.Runs/max(f.Shown, 1), f.Runs), 1) }

// rerun checks a program up to so many times, and gives its first failure or else its last result.
func (c client) rerun(ctx context.Context, p Program, mode harness.BuildMode, runs int) (reports.Result, Frequency, error) {
	var kept reports.Result
	var f Frequency
	for f.Runs < runs && f != (Frequency{steadyRuns, steadyRuns}) && kept.Status != reports.Skip {
		result, err := c.check(ctx, p, mode)
		if err != nil {
			return result, f, err
		}
		if f.Shown == 0 {
			kept = result
		}
		if f.Runs++; result.Status.Faulty() {
			f.Shown++
		}
	}
	return kept, f, nil
}
