package fuzz

import (
	"context"
	"encoding/json"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/text/lines"
	"clconform/reports"
)

// Reduce shrinks the program that a failing case saved in its [harness.Settings.JobFile], within the time c.Shrink. It
// returns a case and settings that check the shrunk program. It returns false if the program does not fail in the same
// way when it runs alone.
func (c *Campaign) Reduce(
	ctx context.Context, w *isolate.Worker, file string, failure reports.Result,
) (harness.Case, harness.Settings, bool) {
	var job struct{ Build harness.BuildMode }
	saved, err := lines.ReadRegular(file, MaxFileBytes)
	if err != nil || json.Unmarshal(saved, &job) != nil {
		return harness.Case{}, c.Settings, false
	}
	end := time.Now().Add(c.Shrink)
	fails := func(check func() (reports.Result, error)) bool {
		if ctx.Err() != nil {
			return false
		}
		result, err := check()
		return err == nil && result.Status.Faulty() && c.Target.Symptom(result) == c.Target.Symptom(failure)
	}
	asker := client{c.Target, c.Settings, w}
	p, err := c.Target.Decode(saved)
	if err != nil || !fails(func() (reports.Result, error) { return asker.check(ctx, p, job.Build) }) {
		return harness.Case{}, c.Settings, false
	}
	// The last function says that no program is a known fault, so the shrinking never stops early.
	shrunk := asker.shrink(ctx, p, job.Build, end, fails, func(Program) bool { return false })
	served, settings, err := caseInMode(c.Target, shrunk, job.Build, c.Settings)
	return served, settings, err == nil
}
