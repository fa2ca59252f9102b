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

// Reduce shrinks the program that a failing case has left in its [harness.Settings.JobFile], for as long as the
// campaign allows. It gives the served case that checks the result, unless the program does not fail so by itself.
func (c *Campaign) Reduce(ctx context.Context, w *isolate.Worker, file string, failure reports.Result) (harness.Case, harness.Settings, bool) {
	var job struct{ Build harness.BuildMode }
	saved, err := lines.ReadRegular(file, MostFileBytes)
	if err != nil || json.Unmarshal(saved, &job) != nil {
		return harness.Case{}, c.Settings, false
	}
	end := time.Now().Add(c.Shrink)
	fails := func(p Program) bool {
		if ctx.Err() != nil || time.Now().After(end) {
			return false
		}
		result, err := client{c.Target, c.Settings, w}.check(ctx, p, job.Build)
		return err == nil && result.Status.Faulty() && c.Target.Symptom(result) == c.Target.Symptom(failure)
	}
	p, err := c.Target.Decode(saved)
	if err != nil || !fails(p) {
		return harness.Case{}, c.Settings, false
	}
	served, settings, err := asking(c.Target, p.Shrink(fails, func(Program) bool { return false }), job.Build, c.Settings)
	return served, settings, err == nil
}
