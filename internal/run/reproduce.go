package run

import (
	"context"
	"fmt"
	"os"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/repro"
	"clconform/internal/run/exit"
	"clconform/reports"
)

// Reproduce runs a case with its calls recorded, and writes its reproducer into the folder out. It records the failing
// subcase and kernel alone, if that still fails by itself. Its error carries the exit status.
func (r *Runner) Reproduce(ctx context.Context, c harness.Case, out, version string) (*repro.Bundle, error) {
	scratch, err := os.MkdirTemp(out, "record")
	if err != nil {
		return nil, fmt.Errorf("cannot write to the folder %s (%w): give --out another", out, err)
	}
	defer os.RemoveAll(scratch)
	attempt := func(subcase string, alone bool, record string) (harness.Outcome, error) {
		config, settings := r.Worker, r.Settings
		config.Record, settings.Subcase, settings.Alone = record, subcase, alone
		w := isolate.NewWorker(config)
		defer w.Close()
		return w.Run(ctx, c, settings)
	}
	first, err := attempt("", false, "")
	switch status := first.Result.Status; {
	case err != nil:
		return nil, exit.CannotRun.Wrap(err)
	case status == reports.Pass:
		return nil, exit.Unexpected.Wrap(fmt.Errorf("the case passes on %v with seed %d: choose the --device and --seed that it failed with",
			r.Worker.Device.Identity(), r.Settings.Seed))
	case status == reports.Skip || status == reports.Error:
		return nil, exit.CannotRun.Wrap(fmt.Errorf("the case did not run (%s): %s", status, first.Result.Message))
	}
	for i, subcase := range []string{first.Subcase, ""} {
		record, err := os.MkdirTemp(scratch, "")
		if err != nil {
			return nil, exit.CannotRun.Wrap(err)
		}
		second, err := attempt(subcase, i == 0, record)
		if err != nil {
			return nil, exit.CannotRun.Wrap(err)
		}
		if second.Result.Status == first.Result.Status {
			second.Result.Message += "\nagain: " + r.again(c)
			bundle, err := repro.Write(out, record, repro.Subject{
				Result: second.Result, Device: r.Worker.Device.Identity(), Library: r.Worker.Device.Library,
				Seed: r.Settings.Seed, Version: version,
				Seconds: int(r.Worker.Timeout.Seconds())*max(c.Patience, 1) + 1,
			})
			return bundle, exit.CannotRun.Wrap(err)
		}
	}
	return nil, exit.Unexpected.Wrap(fmt.Errorf("the case gave %s once but not while it was recorded, so it is flaky: try again", first.Result.Status))
}
