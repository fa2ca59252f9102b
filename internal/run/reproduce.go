package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/repro"
	"clconform/internal/run/exit"
	"clconform/reports"
)

// Reducer may find a smaller case that fails as one did which has left its kernel in a file.
type Reducer func(ctx context.Context, w *isolate.Worker, jobFile string, failure reports.Result) (harness.Case, harness.Settings, bool)

// attempt is a way to run a case again.
type attempt struct {
	harness.Case
	settings harness.Settings
}

func (r *Runner) try(ctx context.Context, a attempt, record string) (harness.Outcome, error) {
	config := r.Worker
	config.Record = record
	w := isolate.NewWorker(config)
	defer w.Close()
	return w.Run(ctx, a.Case, a.settings)
}

// Reproduce runs a case with its calls recorded, and writes its reproducer into the folder out. It records the least
// that still fails: a shrunk kernel, else the failing subcase and kernel alone, else the whole case. reduce may be nil.
// The error carries the exit status.
func (r *Runner) Reproduce(ctx context.Context, c harness.Case, reduce Reducer, out, version string) (*repro.Bundle, error) {
	scratch, err := os.MkdirTemp(out, "record")
	if err != nil {
		return nil, fmt.Errorf("cannot write to the folder %s (%w): give --out another", out, err)
	}
	defer os.RemoveAll(scratch)
	first, attempts, err := r.attempts(ctx, c, reduce, filepath.Join(scratch, "job.json"))
	if err != nil {
		return nil, err
	}
	for _, a := range attempts {
		record, err := os.MkdirTemp(scratch, "")
		if err != nil {
			return nil, exit.CannotRun.Wrap(err)
		}
		second, err := r.try(ctx, a, record)
		if err != nil {
			return nil, exit.CannotRun.Wrap(err)
		}
		result := second.Result
		if result.Status != first.Status {
			continue
		}
		if a.Name != c.Name {
			result.Name, result.Message = c.Name, first.Message+"\n\nWith the kernel shrunk, as it is here: "+result.Message
		}
		result.Message += "\nagain: " + r.again(c)
		bundle, err := repro.Write(ctx, out, record, repro.Subject{
			Result: result, Device: r.Worker.Device.Identity(), Library: r.Worker.Device.Library,
			Seed: r.Settings.Seed, Version: version,
			Seconds: int(r.Worker.Timeout.Seconds())*max(c.Patience, 1) + 1,
		})
		return bundle, exit.CannotRun.Wrap(err)
	}
	return nil, exit.Unexpected.Wrap(fmt.Errorf("the case gave %s once but not while it was recorded, so it is flaky: try again", first.Status))
}

// attempts runs the case once, and lists the ways to record its fault, the least first.
func (r *Runner) attempts(ctx context.Context, c harness.Case, reduce Reducer, jobFile string) (reports.Result, []attempt, error) {
	whole := attempt{c, r.Settings}
	watched := whole
	watched.settings.JobFile = jobFile
	first, err := r.try(ctx, watched, "")
	result := first.Result
	switch status := result.Status; {
	case err != nil:
		return result, nil, exit.CannotRun.Wrap(err)
	case status == reports.Pass:
		return result, nil, exit.Unexpected.Wrap(fmt.Errorf("the case passes on %v with seed %d: choose the --device and --seed that it failed with",
			r.Worker.Device.Identity(), r.Settings.Seed))
	case result.Cause == reports.BadFile:
		return result, nil, exit.Usage.Wrap(errors.New(result.Message))
	case status == reports.Skip || status == reports.Error:
		return result, nil, exit.CannotRun.Wrap(fmt.Errorf("the case did not run (%s): %s", status, result.Message))
	}
	alone := whole
	alone.settings.Subcase, alone.settings.Alone = first.Subcase, true
	attempts := []attempt{alone, whole}
	if reduce != nil && (result.Status == reports.Fail || result.Status == reports.Crash) { // each try of a hang costs a limit
		w := isolate.NewWorker(r.Worker)
		defer w.Close()
		if shrunk, settings, ok := reduce(ctx, w, jobFile, result); ok {
			attempts = append([]attempt{{shrunk, settings}}, attempts...)
		}
	}
	return result, attempts, nil
}
