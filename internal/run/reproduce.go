package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/repro"
	"clconform/internal/run/exit"
	"clconform/reports"
)

// Reducer shrinks the kernel that a failing case saved in jobFile. It returns a smaller case that fails in the same
// way, or false if it finds none.
type Reducer func(
	ctx context.Context, w *isolate.Worker, jobFile string, failure reports.Result,
) (harness.Case, harness.Settings, bool)

// Shrink says how to make a reproducer smaller.
type Shrink struct {
	Limit  time.Duration
	Kernel Reducer // may be nil
}

// attempt is a way to run a case again.
type attempt struct {
	harness.Case
	settings harness.Settings
	atExit   bool // the result is that of the worker's exit
}

func (r *Runner) try(ctx context.Context, a attempt, record string) (harness.Outcome, error) {
	config := r.Worker
	config.Record = record
	w := isolate.NewWorker(config)
	defer w.Close()
	outcome, err := w.Run(ctx, a.Case, a.settings)
	if !a.atExit || err != nil {
		return outcome, err
	}
	if bad := w.End(ctx).Bad; bad != nil {
		return harness.Outcome{Result: bad.Result}, nil
	}
	return harness.Outcome{Result: reports.Result{Status: reports.Pass}}, nil
}

// These limit the tries of an attempt that passes. A fault that comes from a race shows only in some.
const (
	maxTriesOfAPass = 20
	maxTimeForAPass = 5 * time.Second
)

// repeatWhilePassing calls try until its result is no pass, or a limit is reached.
func repeatWhilePassing(try func() (harness.Outcome, error)) (outcome harness.Outcome, err error) {
	end := time.Now().Add(maxTimeForAPass)
	for range maxTriesOfAPass {
		outcome, err = try()
		if err != nil || outcome.Result.Status != reports.Pass || outcome.Batch != nil || time.Now().After(end) {
			break
		}
	}
	return outcome, err
}

// Reproduce records the OpenCL calls that lead to a fault, and writes a reproducer (a stand-alone C program) to the
// folder out. The fault is that of a case, of a batch (a kernel that several cases share), or of a worker process's
// exit. It records the smallest attempt that still fails, in this order: a shrunk kernel, a few inputs or a part of the
// batch; then the failing subcase alone; then the whole case. The error carries the exit status.
func (r *Runner) Reproduce(
	ctx context.Context, c harness.Case, shrink Shrink, out, version string,
) (*repro.Bundle, error) {
	scratch, err := os.MkdirTemp(out, "record")
	if err != nil {
		return nil, fmt.Errorf("cannot write to the folder %s (%w): give --out another", out, err)
	}
	defer os.RemoveAll(scratch)
	first, attempts, err := r.attempts(ctx, c, shrink, scratch)
	if err != nil {
		return nil, err
	}
	for _, a := range attempts {
		var record string
		second, err := repeatWhilePassing(func() (outcome harness.Outcome, err error) {
			if record, err = os.MkdirTemp(scratch, ""); err != nil {
				return outcome, err
			}
			return r.try(ctx, a, record)
		})
		if err != nil {
			return nil, exit.CannotRun.Wrap(err)
		}
		result := second.Result
		hasFewerInputs := a.settings.Cut != nil // some of the inputs were removed
		if result.Status != first.Status || hasFewerInputs && !isSameFault(result, first) {
			continue
		}
		switch {
		case a.settings.Together != nil:
			result.Name = a.Batch()
			result.Message += "\nthe kernel has the code of: " + strings.Join(a.settings.Together, "\n  ")
		case a.settings.Input != nil && a.Name != c.Name:
			result.Name = c.Name
			result.Message = first.Message + "\n\nWith the kernel shrunk, as it is here: " + result.Message
		case hasFewerInputs && first.Wrong > 0:
			result.Message += fmt.Sprintf("\nwrong with all the inputs: %d of %d", first.Wrong, first.Checks)
		}
		for _, line := range r.Evidence {
			result.Message += "\n" + line
		}
		result.Message += "\nagain: " + r.again(c)
		subject := repro.Subject{
			Result: result, Device: r.Worker.Device.Identity(), Library: r.Worker.Device.Library,
			Seed: r.Settings.Seed, Version: version, Cut: hasFewerInputs, InvalidCall: c.InvalidCall,
			InSYCL: slices.Contains(c.Labels, harness.SYCL),
			// Patience and Limits are the factors by which a case extends its time limit.
			Seconds: int(r.Worker.Timeout.Seconds())*max(c.Patience, 1)*max(c.Limits, 1) + 1,

			Processor: r.Worker.Device.Processor(), Environment: r.Worker.Device.Environment(),
			Startup: r.Worker.Device.Startup, Remote: r.Worker.Device.Remote != nil, Direct: r.Worker.Device.Direct,
		}
		if subject.Remote && result.Cause != isolate.LostTarget {
			subject.RunOnTarget = r.Worker.Device.Remote.RunScript
		}
		bundle, err := repro.Write(ctx, out, record, subject)
		if errors.Is(err, repro.ErrNoFault) {
			continue
		}
		return bundle, exit.CannotRun.Wrap(err)
	}
	return nil, exit.Unexpected.Wrap(
		fmt.Errorf("the case gave %s once but not while it was recorded, so it is flaky: try again", first.Status))
}

// attempts runs the case. It returns the result and the attempts that may reproduce it, the smallest first.
func (r *Runner) attempts(
	ctx context.Context, c harness.Case, shrink Shrink, scratch string,
) (reports.Result, []attempt, error) {
	jobFile := filepath.Join(scratch, "job.json")
	whole := attempt{Case: c, settings: r.Settings}
	if c.Name == reports.ExitName {
		whole.Case, whole.atExit = harness.Case{Name: worker.Trial}, true
	}
	savingKernel := whole
	savingKernel.settings.JobFile = jobFile
	members := r.Suite.Members(c.Name)
	var first harness.Outcome
	var err error
	if len(members) > 0 {
		whole.Case, first, err = r.findFailingMember(ctx, members)
	} else {
		first, err = repeatWhilePassing(func() (harness.Outcome, error) { return r.try(ctx, savingKernel, "") })
	}
	result := first.Result
	switch status := result.Status; {
	case err != nil:
		return result, nil, exit.CannotRun.Wrap(err)
	case first.Batch != nil && (len(members) > 0 || !status.Faulty()):
		return *first.Batch, r.shrinkBatch(ctx, whole.Case, *first.Batch, shrink.Limit), nil
	case status == reports.Pass:
		return result, nil, exit.Unexpected.Wrap(fmt.Errorf(
			"the case passes on %v with seed %d: choose the --device and --seed that it failed with",
			r.Worker.Device.Identity(), r.Settings.Seed))
	case result.Cause == reports.BadFile:
		return result, nil, exit.Usage.Wrap(errors.New(result.Message))
	case status == reports.Skip || status == reports.Error:
		return result, nil, exit.CannotRun.Wrap(fmt.Errorf("the case did not run (%s): %s", status, result.Message))
	case whole.atExit:
		return result, []attempt{whole}, nil
	}
	alone := whole
	alone.settings.Subcase, alone.settings.Alone = first.Subcase, true
	attempts := []attempt{alone, whole}
	if shrink.Limit <= 0 || result.Status == reports.Timeout { // shrinking a hang would cost a timeout for each step
		return result, attempts, nil
	}
	if shrink.Kernel != nil && (result.Status == reports.Fail || result.Status == reports.Crash) {
		w := isolate.NewWorker(r.Worker)
		defer w.Close()
		if shrunk, settings, ok := shrink.Kernel(ctx, w, jobFile, result); ok {
			return result, slices.Insert(attempts, 0, attempt{Case: shrunk, settings: settings}), nil
		}
	}
	if cut, ok := r.shrinkInputs(ctx, attempts, result, shrink.Limit, scratch); ok {
		attempts = slices.Insert(attempts, 0, cut)
	}
	return result, attempts, nil
}
