package isolate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/internal/text/said"
	"clconform/reference/numeric"
	"clconform/reports"
)

// DefaultTimeout is the time limit of one case.
const DefaultTimeout = time.Minute

// Config describes the device that a worker uses, and how it runs cases there.
type Config struct {
	Device  Target
	Timeout time.Duration // for one case
	Flags   []string      // the command-line flags that give this device and limit again
	Fault   string        // the name of the fault to inject, if any
	Record  string        // the folder in which to record the OpenCL calls, if any
	Debug

	knownFaults *knownFaults // see Shared
}

// Debug holds the options for debugging a driver.
type Debug struct {
	// Wrap is a shell command that is given the worker's program as its last word. The worker then has the user's
	// terminal and folder, and no time limit.
	Wrap string
	// KeepOutput adds what the driver prints in a case to the outcome's files, as OutputFile.
	KeepOutput bool
}

// OutputFile is the name under which an outcome holds what the driver printed.
const OutputFile = "output.txt"

// Worker runs cases in a child process, which it starts when there is none. It is not safe for concurrent use.
type Worker struct {
	// Upcoming lists the cases that the pool will give a remote worker next. See [Worker.Plan].
	Upcoming []harness.Case
	planned  []Planned
	cautious int // for how many more jobs none is sent ahead

	config   Config
	process  *process
	slot     *slot
	isRetry  bool    // it was made by NewRetryWorker
	hungIn   cl.Func // the call that gets a shorter timeout; see ShortenTimeoutAfter
	lastHang cl.Func // the call that one of its processes last hung in

	history   []string       // the cases that the latest process was given
	faultless []harness.Case // the cases in history that found no fault
	badEnd    *BadEnd
	endJudged bool // becomes Ending.Judged
}

// NewWorker makes a worker. Its child process starts later, when it is needed.
func NewWorker(config Config) *Worker { return &Worker{config: config} }

// NewRetryWorker makes a fresh worker with the same configuration, for a second try of a case. Its exit is not judged.
func (w *Worker) NewRetryWorker() *Worker {
	return &Worker{config: w.config, slot: w.slot, isRetry: true}
}

// ShortenTimeoutAfter prepares for a second try of a hang. The call in which the other worker last hung gets a shorter
// timeout.
func (w *Worker) ShortenTimeoutAfter(hung *Worker) { w.hungIn = hung.lastHang }

// Device is the device on which the worker runs its cases.
func (w *Worker) Device() Target { return w.config.Device }

// Start starts the child process, if there is none.
func (w *Worker) Start(ctx context.Context) error { return w.ensureProcess(ctx) }

// SetTimeout changes the time limit of the cases from now on.
func (w *Worker) SetTimeout(timeout time.Duration) { w.config.Timeout = timeout }

// Unmet is the error for an injected fault that does not apply. It names the feature that the device lacks.
type Unmet string

func (u Unmet) Error() string { return "the device does not claim " + string(u) }

// Run runs a case, which the child looks up by its name. A crash or time-out is an outcome. An error means that the
// context ended or that no worker could be started.
//
// The cases of a batch share one kernel. If such a case crashes or hangs, it runs again with a kernel of its own. If
// that try ends normally, the crash or hang is reported for the batch.
func (w *Worker) Run(ctx context.Context, c harness.Case, settings harness.Settings) (harness.Outcome, error) {
	allowed := w.limitFor(c)
	// A record holds the calls of one process.
	if !c.Batched || settings.Alone || settings.Together != nil || w.config.Record != "" {
		outcome, _, err := w.try(ctx, c, settings, allowed)
		return outcome, err
	}
	shared := w.config.knownFaults.batchDeath(c.Program)
	if shared == nil {
		outcome, d, err := w.try(ctx, c, settings, allowed)
		if d == nil || d.status == reports.Error {
			return outcome, err
		}
		shared = d
	}
	settings.Alone = true
	hung := shared.status == reports.Timeout
	if hung {
		allowed.hungIn = shared.call // this kernel is a small part of one that has had the full timeout
	}
	outcome, alone, err := w.try(ctx, c, settings, allowed)
	if alone == nil && err == nil {
		outcome.Batch = new(w.resultOf(shared, c, time.Now()))
		if shared.cause == LostTarget {
			outcome.Batch.SecondTry = shared.status
		}
	} else if hung && outcome.Result.Status == reports.Timeout {
		outcome.Result.SecondTry = reports.Timeout
	}
	isCostly := hung || shared.cause == LostTarget
	if err == nil && (shared.inBuild() || isCostly && alone == nil) {
		w.config.knownFaults.noteBatchDeath(c.Program, shared) // the other members need not try it
	}
	return outcome, err
}

func (w *Worker) limitFor(c harness.Case) limit {
	// Patience multiplies the time limit of every call, and Limits that of the whole case.
	timeout := w.config.Timeout * time.Duration(max(c.Patience, 1))
	return limit{timeout: timeout, timeouts: c.Limits, hungIn: w.hungIn, slot: w.slot, known: w.config.knownFaults}
}

// tryOnce is one try of a case. If a remote target is lost and ifLost is set, that is the case's death.
func (w *Worker) tryOnce(
	ctx context.Context, c harness.Case, settings harness.Settings, allowed limit, ifLost *death,
) (harness.Outcome, *death, error) {
	job := w.jobOf(c, settings)
	if w.process != nil && !w.process.canTake(job) {
		w.Close()
	}
	if err := w.ensureProcess(ctx); err != nil {
		return harness.Outcome{}, nil, err
	}
	w.history = append(w.history, c.Name)
	began := time.Now()
	w.process.Output().Reset()
	outcome, err := w.process.runJob(ctx, job, w.jobsAhead(), allowed)
	if ifLost != nil && errors.Is(err, remote.ErrLost) {
		err = ifLost
	}
	d, died := errors.AsType[*death](err)
	if died && d.status == reports.Timeout {
		w.lastHang = d.call
	}
	if died && d.status == reports.Timeout && d.inBuild() && d.build != "" {
		w.config.knownFaults.noteHang(d.build, d.cause)
	}
	if died {
		outcome = w.crashOutcome(c, d, began)
		if r := &outcome.Result; c.ImplementationDefined && r.Status != reports.Error {
			r.Status, r.Symptom = reports.Warn, ""
			r.Message += "\nThe specification does not define the result of this call."
		} else if mayMeetNaN(c, settings) && !d.inBuild() && r.Status != reports.Error {
			r.Status, r.Symptom = reports.Warn, ""
			r.Message += "\nWith these build options, a kernel that meets an infinity or a NaN may do anything."
		}
		if settings.Bench {
			outcome.Result.Kind = reports.KindBench
		}
		err = nil
	} else if err == nil && outcome.Result.Status == reports.Fail {
		if printed := w.Printed(); printed != "" {
			outcome.Result.Message += "\noutput: " + strings.ReplaceAll(plain.Text(printed), "\n", "\n  ")
			if outcome.Result.Harm == reports.Refusal && outcome.Result.Said == "" {
				outcome.Result.Said = said.InLog(printed)
			}
		}
	}
	if printed := w.process.Output().Take(); len(printed) > 0 {
		outcome.Files = append(outcome.Files, harness.File{Name: OutputFile, Content: printed})
	}
	// A call with an undefined result may damage the heap, just as a fault may.
	isFaultless := !outcome.Result.Status.Faulty() && outcome.Result.Status != reports.Error && !c.ImplementationDefined
	if isFaultless {
		w.faultless = append(w.faultless, c)
	}
	switch {
	case err != nil || died:
		w.Close()
	// The case has asked for a new process, because this one may be damaged.
	case outcome.Spoiled:
		w.end(ctx, isFaultless && !w.isRetry)
	}
	outcome.Result.Device = w.config.Device.ID
	return outcome, d, err
}

func (w *Worker) jobOf(c harness.Case, settings harness.Settings) worker.Job {
	job := worker.Job{Name: c.Name, Settings: settings}
	machine := w.config.Device.machine
	job.Settings.TunerCache, job.Settings.JobFile = machine.Path(settings.TunerCache), machine.Path(settings.JobFile)
	if cut := settings.Cut; cut != nil {
		job.Settings.Cut = &harness.Cut{Lengths: machine.Path(cut.Lengths), Keep: cut.Keep}
	}
	if !c.Batched || settings.Alone { // a batch must really hang, or Run could not report the hang for the batch
		job.HungBuilds = w.config.knownFaults.hungBuilds()
	}
	if c.File != nil {
		job.Test, job.Rule, job.Settings.Input = c.File.Test, c.Rule, c.File.Input()
	}
	return job
}

// crashOutcome is the outcome of a case in which the worker crashed or hung. Its files are the driver's dumps.
func (w *Worker) crashOutcome(c harness.Case, d *death, began time.Time) harness.Outcome {
	files, tooLarge := w.process.Dumps(began)
	result := w.resultOf(d, c, began)
	if len(tooLarge) > 0 {
		names := plain.Line(plain.Cut(strings.Join(tooLarge, ", "), 200))
		result.Message += "\ndumps over the size limit, and not saved: " + names
	}
	return harness.Outcome{Subcase: d.subcase, Spoiled: true, Files: files, Result: result}
}

func (w *Worker) resultOf(d *death, c harness.Case, began time.Time) reports.Result {
	return reports.Result{
		Kind: reports.KindCase, Device: w.config.Device.ID, Name: c.Name, Status: d.status, Symptom: reports.Symptom(),
		Harm: reports.Death, Said: d.driverText, After: d.failedCheck,
		Cause: d.cause, Message: fmt.Sprintf("%v\nrule: %v", d, c.Rule),
		Seconds: time.Since(began).Round(time.Microsecond).Seconds(),
	}
}

func (w *Worker) ensureProcess(ctx context.Context) error {
	if ctx.Err() != nil || w.process != nil {
		return ctx.Err()
	}
	d := w.config.Device
	request := worker.Start{
		Library: d.Library, Device: d.index, Fault: w.config.Fault, Record: d.machine.Path(w.config.Record),
		SYCL: d.sycl, Direct: d.Direct, Remote: d.Remote != nil,
	}
	// A user may choose a short timeout for the cases, but the driver still needs time to load.
	p, ready, err := start(ctx, d.machine, request, max(w.config.Timeout, 20*time.Second), w.config.Debug)
	if err != nil {
		return fmt.Errorf("cannot open %v: %w", d.Identity(), err)
	}
	if ready.Unmet != "" {
		p.Close()
		return Unmet(ready.Unmet)
	}
	w.process, w.history, w.faultless = p, nil, nil
	return nil
}

// History lists the cases that the latest child process was given, in order.
func (w *Worker) History() []string { return w.history }

// Printed returns the last lines that the driver printed during the latest case, if the process is still alive.
func (w *Worker) Printed() string {
	if w.process == nil {
		return ""
	}
	return lastLines(w.process.Output().Tail())
}

// mayMeetNaN tells whether the run's options let the compiler assume that all numbers are finite, although the case may
// have others. In a batched case, no branch or address depends on a floating-point value.
func mayMeetNaN(c harness.Case, settings harness.Settings) bool {
	return settings.Relaxations().Allow(numeric.FiniteMathOnly) && !c.Batched
}
