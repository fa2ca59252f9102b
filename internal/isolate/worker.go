package isolate

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/internal/text/said"
	"clconform/reports"
)

// DefaultTimeout is the time limit of one case.
const DefaultTimeout = time.Minute

// Config says what a worker runs on.
type Config struct {
	Device  Target
	Timeout time.Duration // for one case
	Flags   []string      // the command-line flags that give this device and limit again
	Fault   string        // to inject
	Record  string        // a folder to record the calls in
	Debug

	knownDeaths *knownDeaths // see Shared
}

// Debug is how a user watches workers.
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
	config   Config
	process  *process
	seat     *seat
	isTwin   bool
	hungIn   cl.Func // see Hurry
	lastHang cl.Func // the call that one of its processes last hung in

	history   []string       // the cases that the latest process was given
	sound     []harness.Case // those of them that had no fault
	badEnd    *BadEnd
	endJudged bool
}

// NewWorker starts nothing yet.
func NewWorker(config Config) *Worker { return &Worker{config: config} }

// Twin is a fresh worker that takes this one's place for a while. How it ends is not judged.
func (w *Worker) Twin() *Worker { return &Worker{config: w.config, seat: w.seat, isTwin: true} }

// Hurry prepares for another try of what a worker has last hung in: that call gets a part of the time limit.
func (w *Worker) Hurry(hung *Worker) { w.hungIn = hung.lastHang }

// Start starts the child process, if there is none.
func (w *Worker) Start(ctx context.Context) error { return w.revive(ctx) }

// SetTimeout changes the time limit of the cases from now on.
func (w *Worker) SetTimeout(timeout time.Duration) { w.config.Timeout = timeout }

// Unmet is the error of a fault that does not apply: the feature that the device lacks.
type Unmet string

func (u Unmet) Error() string { return "the device does not claim " + string(u) }

// Run runs a case, which the child looks up by its name. A crash or time-out is an outcome. An error means that the
// context ended or that no worker could be started.
//
// A batched case that kills the child runs again with its own kernel. If the child survives that, the batch is at fault.
func (w *Worker) Run(ctx context.Context, c harness.Case, settings harness.Settings) (harness.Outcome, error) {
	allowed := w.limitFor(c)
	// A record holds the calls of one process.
	if !c.Batched || settings.Alone || settings.Together != nil || w.config.Record != "" {
		outcome, _, err := w.try(ctx, c, settings, allowed)
		return outcome, err
	}
	shared := w.config.knownDeaths.batchDeath(c.Program)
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
		allowed.hungIn = shared.call // this kernel is a small part of one that has had the full limit
	}
	outcome, alone, err := w.try(ctx, c, settings, allowed)
	if alone == nil && err == nil {
		outcome.Batch = new(w.resultOf(shared, c, time.Now()))
	} else if hung && outcome.Result.Status == reports.Timeout {
		outcome.Result.SecondTry = reports.Timeout
	}
	if err == nil && (shared.building() || hung && alone == nil) {
		w.config.knownDeaths.noteBatchDeath(c.Program, shared) // the other members need not try it
	}
	return outcome, err
}

func (w *Worker) limitFor(c harness.Case) limit {
	timeout := w.config.Timeout * time.Duration(max(c.Patience, 1))
	return limit{timeout: timeout, inAll: c.Limits, hungIn: w.hungIn, seat: w.seat, known: w.config.knownDeaths}
}

func (w *Worker) try(
	ctx context.Context, c harness.Case, settings harness.Settings, allowed limit,
) (harness.Outcome, *death, error) {
	var outcome harness.Outcome
	if err := w.revive(ctx); err != nil {
		return outcome, nil, err
	}
	w.history = append(w.history, c.Name)
	began := time.Now()
	job := jobOf(c, settings)
	if !c.Batched || settings.Alone { // else the hang must be a death, to be the batch's
		job.HungBuilds = w.config.knownDeaths.hungBuilds()
	}
	err := exchange(ctx, w.process, job, &outcome, allowed)
	d, died := errors.AsType[*death](err)
	if died && d.status == reports.Timeout {
		w.lastHang = d.call
	}
	if died && d.status == reports.Timeout && d.building() && d.build != "" {
		w.config.knownDeaths.noteHang(d.build, d.cause)
	}
	if died {
		outcome = w.obituary(c, d, began)
		if r := &outcome.Result; c.ImplementationDefined && r.Status != reports.Error {
			r.Status, r.Symptom = reports.Warn, ""
			r.Message += "\nThe specification leaves open what becomes of this call."
		}
		if settings.Bench {
			outcome.Result.Kind = reports.KindBench
		}
		err = nil
	} else if err == nil && outcome.Result.Status == reports.Fail {
		if printed := w.process.output.recent(); printed != "" {
			outcome.Result.Message += "\noutput: " + strings.ReplaceAll(plain.Text(printed), "\n", "\n  ")
			if outcome.Result.Harm == reports.Refusal && outcome.Result.Said == "" {
				outcome.Result.Said = said.InLog(printed)
			}
		}
	}
	if printed := w.process.output.takeKept(); len(printed) > 0 {
		outcome.Files = append(outcome.Files, harness.File{Name: OutputFile, Content: printed})
	}
	// A call whose outcome is left open may damage the heap as a fault may.
	isSound := !outcome.Result.Status.Faulty() && outcome.Result.Status != reports.Error && !c.ImplementationDefined
	if isSound {
		w.sound = append(w.sound, c)
	}
	switch {
	case err != nil || died:
		w.Close()
	case outcome.Spoiled:
		w.end(ctx, isSound && !w.isTwin)
	}
	outcome.Result.Device = w.config.Device.ID
	return outcome, d, err
}

func jobOf(c harness.Case, settings harness.Settings) worker.Job {
	job := worker.Job{Name: c.Name, Settings: settings}
	job.Settings.TunerCache, job.Settings.JobFile = absolute(settings.TunerCache), absolute(settings.JobFile)
	if c.File != nil {
		job.Test, job.Rule, job.Settings.Input = c.File.Test, c.Rule, c.File.Input()
	}
	return job
}

// obituary is the outcome of a case that the worker did not survive. Its files are the driver's dumps.
func (w *Worker) obituary(c harness.Case, d *death, began time.Time) harness.Outcome {
	files, tooLarge := dumps(w.process.home, began)
	result := w.resultOf(d, c, began)
	if len(tooLarge) > 0 {
		result.Message += "\ndumps past the limit, and not kept: " + plain.Line(plain.Cut(strings.Join(tooLarge, ", "), 200))
	}
	return harness.Outcome{Subcase: d.subcase, Spoiled: true, Files: files, Result: result}
}

func (w *Worker) resultOf(d *death, c harness.Case, began time.Time) reports.Result {
	return reports.Result{
		Kind: reports.KindCase, Device: w.config.Device.ID, Name: c.Name, Status: d.status, Symptom: reports.Symptom(),
		Harm: reports.Death, Said: d.said, After: d.refused,
		Cause: d.cause, Message: fmt.Sprintf("%v\nrule: %v", d, c.Rule),
		Seconds: time.Since(began).Round(time.Microsecond).Seconds(),
	}
}

func (w *Worker) revive(ctx context.Context) error {
	if ctx.Err() != nil || w.process != nil {
		return ctx.Err()
	}
	d := w.config.Device
	request := worker.Start{Library: d.Library, Device: d.index, Fault: w.config.Fault, Record: absolute(w.config.Record)}
	// A short limit meant for cases should not starve a driver's start-up.
	p, ready, err := start(ctx, request, max(w.config.Timeout, 20*time.Second), w.config.Debug)
	if err != nil {
		return fmt.Errorf("cannot open %v: %w", d.Identity(), err)
	}
	if ready.Unmet != "" {
		p.stop()
		return Unmet(ready.Unmet)
	}
	w.process, w.history, w.sound = p, nil, nil
	return nil
}

// History lists the cases that the latest child process was given, in order.
func (w *Worker) History() []string { return w.history }

// Printed gives the last lines that the driver printed during the latest case, if it survived it.
func (w *Worker) Printed() string {
	if w.process == nil {
		return ""
	}
	return w.process.output.recent()
}
