// Package selftest shows that the suites fail on a faulty driver, and pass on an unusual driver that conforms. It wraps
// a real driver with one injected change at a time: a fault, which some case must catch, or a legal variation, which no
// case may report.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/pool"
	"clconform/internal/run/selection"
	"clconform/internal/selftest/faults"
	"clconform/reports"
)

// Verdict is the result for a fault or a legal variation.
type Verdict string

// The verdicts.
const (
	Caught       Verdict = "caught"
	Accepted     Verdict = "no alarm"
	Inapplicable Verdict = "does not apply"
	Survived     Verdict = "SURVIVED"
	FalseAlarm   Verdict = "FALSE ALARM"
	Malformed    Verdict = "MALFORMED" // the fault broke a build or the suite, which proves nothing
)

// Bad tells whether the verdict shows a problem in the suite or in the fault.
func (v Verdict) Bad() bool { return v == Survived || v == FalseAlarm || v == Malformed }

// Report is the outcome for one fault.
type Report struct {
	Verdict Verdict
	Result  reports.Result // of the first case that noticed; if the fault does not apply, its Message says why
	Took    time.Duration
}

// Tester injects faults into one device.
type Tester struct {
	Worker   isolate.Config
	Jobs     int
	Settings harness.Settings
	Cases    []harness.Case // all cases; those of the quick profile are used

	plainMu     sync.Mutex
	plainWorker *isolate.Worker // runs cases without an injected fault

	mu            sync.Mutex
	statusWithout map[job]reports.Status // of cases without any fault, as far as they were needed
}

// job is a case, either measured as a benchmark or only run.
type job struct {
	name  string
	bench bool
}

// Close ends the worker that runs cases without a fault.
func (t *Tester) Close() {
	if t.plainWorker != nil {
		t.plainWorker.Close()
	}
}

var errNoticed = errors.New("noticed")

// Try runs the quick cases of the fault's suite, or measures its benchmarks. It stops at the first case that passes or
// warns without the fault, and has another status with it.
func (t *Tester) Try(ctx context.Context, fault faults.Fault) (Report, error) {
	return t.try(ctx, fault, t.schedule(fault))
}

func (t *Tester) try(ctx context.Context, fault faults.Fault, cases []harness.Case) (Report, error) {
	began, config := time.Now(), t.Worker.Shared()
	config.Fault = fault.Name
	settings, jobs := t.Settings, t.Jobs
	if fault.Benchmarks != nil {
		settings.Bench, jobs = true, 1
	}
	var (
		mu      sync.Mutex
		noticed reports.Result
		ran     bool
	)
	_, err := pool.Cases(
		ctx,
		config,
		jobs,
		cases,
		func(workerCtx context.Context, w *isolate.Worker, c harness.Case) error {
			if status, known := t.known(job{c.Name, settings.Bench}); known && !passesOrWarns(status) {
				return nil
			}
			outcome, err := w.Run(workerCtx, c, settings)
			if err != nil || outcome.Result.Status == reports.Skip {
				return err
			}
			outcome.Result = withBatch(outcome)
			mu.Lock()
			defer mu.Unlock()
			// A warning is about behaviour that is allowed, so it is no false alarm on a legal variation.
			harmless := outcome.Result.Status == reports.Pass || fault.Legal && outcome.Result.Status == reports.Warn
			ran = true
			if harmless || noticed.Name != "" {
				return nil
			}
			crashed := outcome.Result.Status == reports.Crash
			without, err := t.without(ctx, c, settings, crashed)
			if err != nil || !passesOrWarns(without) || without == outcome.Result.Status {
				return err
			}
			if fault.Legal || crashed { // try again, because the driver may have a rare crash of its own
				w.Close()
				if again, err := w.Run(workerCtx, c, settings); err != nil || withBatch(again).Status == without {
					return err
				}
			}
			noticed = outcome.Result
			return errNoticed
		},
	)
	report := Report{Result: noticed, Took: time.Since(began)}
	unmet, lacking := errors.AsType[isolate.Unmet](err)
	switch {
	case lacking:
		report.Verdict, report.Result.Message = Inapplicable, unmet.Error()
	case err != nil && !errors.Is(err, errNoticed):
		return report, fmt.Errorf("%s: %w", fault.Name, err)
	case !ran:
		report.Verdict, report.Result.Message = Inapplicable, "the device skips the whole suite"
	default:
		report.Verdict = judge(fault, noticed)
	}
	return report, nil
}

// failedBuild matches the message of a case whose build has failed, but not one that says that it should have failed.
var failedBuild = regexp.MustCompile(`(?m)^seen: .*_PROGRAM_FAILURE`)

func judge(fault faults.Fault, noticed reports.Result) Verdict {
	switch {
	case noticed.Name == "" && fault.Legal:
		return Accepted
	case noticed.Name == "":
		return Survived
	case noticed.Status == reports.Error || failedBuild.MatchString(noticed.Message) && !fault.BreaksBuild:
		return Malformed
	case fault.Legal:
		return FalseAlarm
	}
	return Caught
}

// withBatch gives a case's result. If the case passed alone but the kernel that it shares with other cases (its batch)
// failed, it gives that failure.
func withBatch(outcome harness.Outcome) reports.Result {
	if outcome.Batch == nil || !passesOrWarns(outcome.Result.Status) {
		return outcome.Result
	}
	result := *outcome.Batch
	result.Name = outcome.Result.Name
	return result
}

// passesOrWarns tells whether a case can still show a new fault.
func passesOrWarns(s reports.Status) bool { return s == reports.Pass || s == reports.Warn }

func (t *Tester) known(j job) (reports.Status, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	status, ok := t.statusWithout[j]
	return status, ok
}

// crashTries is how often a case must run without a fault before its crash is put down to the fault.
const crashTries = 5

// without gives a case's status without any injected fault. If the case has crashed with a fault, it gives the worst
// status of several runs, since a driver's own crash may come only sometimes.
func (t *Tester) without(
	ctx context.Context, c harness.Case, settings harness.Settings, crashed bool,
) (reports.Status, error) {
	t.plainMu.Lock()
	defer t.plainMu.Unlock()
	j, tries := job{c.Name, settings.Bench}, 1
	status, known := t.known(j)
	if crashed {
		tries = crashTries
	} else if known {
		return status, nil
	}
	if t.plainWorker == nil {
		t.plainWorker = isolate.NewWorker(t.Worker)
	}
	for range tries {
		outcome, err := t.plainWorker.Run(ctx, c, settings)
		if err != nil {
			return "", err
		}
		if status = withBatch(outcome).Status; !passesOrWarns(status) {
			break
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.statusWithout == nil {
		t.statusWithout = map[job]reports.Status{}
	}
	t.statusWithout[j] = status
	return status, nil
}

// MayCatch tells whether a case is one of those that a fault is tried with.
func MayCatch(c harness.Case, fault faults.Fault) bool {
	if fault.Benchmarks != nil {
		return slices.Contains(fault.Benchmarks, c.Name)
	}
	return c.Quick && strings.HasPrefix(c.Name, cmp.Or(fault.Under, fault.Suite()+"/"))
}

// schedule shuffles the groups of cases that share a build, in the same way each time. A fault that only the last test
// group can catch is then found as soon as any other.
func (t *Tester) schedule(fault faults.Fault) []harness.Case {
	programs := selection.ByProgram(slices.DeleteFunc(slices.Clone(t.Cases), func(c harness.Case) bool {
		return !MayCatch(c, fault)
	}))
	rand.New(rand.NewPCG(1, 1)).
		Shuffle(len(programs), func(i, j int) { programs[i], programs[j] = programs[j], programs[i] })
	return slices.Concat(programs...)
}
