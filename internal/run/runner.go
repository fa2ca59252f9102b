// Package run runs cases on workers (child processes that hold the driver), retries unexpected failures, saves the
// results and judges them. The command line and Ginkgo both use it.
package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/internal/userfile/referee"
	"clconform/reports"
)

const picturesPerGroup = 3

// Runner runs cases on one device.
type Runner struct {
	Worker   isolate.Config
	Settings harness.Settings
	Expect   Expectations
	Suite    harness.Suite  // used to find the cases that share a kernel (a batch)
	Folder   *record.Folder // may be nil
	// Program is the command that starts this program, for the "again:" line in a failure's message. The default is
	// "clconform".
	Program []string
	Files   []string // the values of --files
	// Referee, if set, decides whose fault the result of a user's kernel is.
	Referee *referee.Referee
	// Evidence has lines to add to the failure in a bug report.
	Evidence []string
	// Again, if set, returns the whole command of that line.
	Again func(name string) string

	rounds rounds
	begin  func(name string) (end func()) // if set, it is called when a case starts

	mu            sync.Mutex
	budget        budget
	picturesSaved map[string]int  // how many cases of each group have saved pictures
	reported      map[string]bool // the batches, and the workers' exit, that have a result
}

// Case runs one case on a worker, and returns its result with the verdict. If the case met a fault of its batch, the
// batch's result comes first. The rows are valid even if there is an error. An error means that no more cases can run.
func (r *Runner) Case(ctx context.Context, w *isolate.Worker, c harness.Case) ([]record.Row, error) {
	if r.Expect.skips.match(c.Name) {
		return r.save(nil, c, r.resultWithoutRunning(c, reports.Skip, reports.SkippedByUser))
	}
	if r.begin != nil {
		defer r.begin(c.Name)()
	}
	device, settings := r.Worker.Device.ID, r.Settings
	if r.Folder != nil {
		if r.Folder.Deaths(device, c.Name) >= 2 {
			const cause = "the whole run died twice while this case was running"
			return r.save(nil, c, r.resultWithoutRunning(c, reports.Crash, cause))
		}
		if err := r.Folder.Starting(device, c.Name); err != nil {
			return nil, err
		}
		// After a signal, this process may exit before the worker does. A resumed run must not blame the case for that.
		defer context.AfterFunc(ctx, func() { r.Folder.Abandoned(device, c.Name) })()
		settings.Pictures = r.wantsPictures(c.Name, 0)
	}
	w.Plan(r.planAfter(c, w.Upcoming))
	outcome, err := r.rounds.measure(c, func() (harness.Outcome, error) { return r.judge(ctx, w, c, settings) })
	if err != nil {
		return nil, err
	}
	// A benchmark that will be measured again later has no result yet.
	if r.rounds.postpone(c, outcome) {
		if r.Folder != nil {
			r.Folder.Abandoned(device, c.Name)
		}
		return nil, nil
	}
	// The batch's result is saved first, so that a run that is resumed in between cannot lose it.
	rows, err := r.reportBatch(ctx, w, c, outcome.Batch)
	if err != nil {
		return rows, err
	}
	// The result is saved even if the retry fails to start, for example because the case has made the device
	// unavailable.
	tryErr := r.retry(ctx, w, &outcome, func(w *isolate.Worker) (harness.Outcome, error) {
		return r.tryAgain(ctx, w, c, outcome.Result)
	})
	if ctx.Err() != nil && outcome.Result.SecondTry == "" && !outcome.Result.Status.Faulty() && tryErr != nil {
		return rows, tryErr // interrupted: a resumed run will repeat both tries
	}
	if err := r.saveFiles(&outcome); err != nil {
		return rows, err
	}
	rows, err = r.save(rows, c, outcome.Result)
	return rows, cmp.Or(err, tryErr)
}

// planAfter tells how the upcoming cases will run if all goes well. It stops where even a pass may lead to other work.
func (r *Runner) planAfter(c harness.Case, upcoming []harness.Case) (calls []isolate.Planned) {
	for _, next := range upcoming {
		if r.Expect.skips.match(next.Name) {
			continue
		}
		expected, _ := r.Expect.baseline.Expected(c.Name)
		if expected.Faulty() || r.Settings.Bench || c.File != nil || next.File != nil {
			break
		}
		if r.Folder != nil && r.Folder.Deaths(r.Worker.Device.ID, next.Name) > 0 {
			break
		}
		settings := r.Settings
		settings.Pictures = r.Folder != nil && r.wantsPictures(next.Name, 0)
		calls, c = append(calls, isolate.Planned{Case: next, Settings: settings}), next
	}
	return calls
}

func (r *Runner) judge(
	ctx context.Context, w *isolate.Worker, c harness.Case, settings harness.Settings,
) (harness.Outcome, error) {
	judged, err := r.Referee.Judge(ctx, w, c, settings)
	return judged.Outcome, err
}

// saveFiles saves a failure's pictures, the dump files of a driver that crashed, and what the driver printed.
func (r *Runner) saveFiles(outcome *harness.Outcome) error {
	result := &outcome.Result
	switch {
	case len(outcome.Files) == 0:
		return nil
	case r.Folder == nil && died(result.Status):
		result.Message += fmt.Sprintf("\ndumps: the driver wrote %s, which --out would keep",
			plain.Count(len(outcome.Files), "file"))
		return nil
	case r.Folder == nil:
		return nil
	case !died(result.Status) && outcome.Files[0].Name != isolate.OutputFile:
		r.wantsPictures(result.Name, 1)
	}
	for _, file := range outcome.Files {
		path, err := r.Folder.Save(result.Device, result.Name, file.Name, file.Content)
		if err != nil {
			return err
		}
		result.Files = append(result.Files, path)
		if died(result.Status) {
			result.Message += "\ndump: " + plain.Line(path)
		}
	}
	return nil
}

// resultWithoutRunning makes the result of a case that was not run.
func (r *Runner) resultWithoutRunning(c harness.Case, status reports.Status, why string) reports.Result {
	kind := reports.KindCase
	if r.Settings.Bench {
		kind = reports.KindBench
	}
	return reports.Result{
		Kind: kind, Device: r.Worker.Device.ID, Name: c.Name, Status: status, Cause: why, Message: why,
	}
}

// save saves a result, and appends it to rows with its verdict.
func (r *Runner) save(rows []record.Row, c harness.Case, result reports.Result) (_ []record.Row, err error) {
	if c.File != nil {
		result.File = c.File.Path
	}
	if result.Status != reports.Pass && result.Status != reports.Skip {
		result.Message += "\nagain: " + r.again(c)
	}
	if r.Folder != nil {
		err = r.Folder.Append(result)
	}
	return append(rows, r.Expect.Row(result)), err
}

// again returns the command that runs one case with the settings of this run.
func (r *Runner) again(c harness.Case) string {
	if r.Again != nil {
		return plain.Line(r.Again(c.Name))
	}
	words := slices.Clone(r.Program)
	if words == nil {
		words = []string{"clconform"}
	}
	command := "run"
	if r.Settings.Bench {
		command = "bench"
	}
	words = append(words, command, c.Name, "--seed", strconv.FormatUint(r.Settings.Seed, 10))
	if c.File != nil {
		for _, path := range r.Files {
			words = append(words, "--files", path)
		}
		words = append(words, r.Referee.Flags()...)
	}
	words = append(words, r.Worker.Flags...)
	if r.Settings.Bench && r.Settings.TunerCache == "" {
		words = append(words, "--no-tune")
	}
	if r.Settings.RowTime != 0 {
		words = append(words, "--row-time", r.Settings.RowTime.String())
	}
	if r.Settings.Build != harness.Optimised {
		words = append(words, "--build", r.Settings.Build.String())
	}
	words = append(words, CompilerFlags(r.Settings)...)
	if c.Name == reports.ExitName && r.Worker.Wrap != "" {
		words = append(words, "--wrap", r.Worker.Wrap)
	}
	words = append(words, SYCLFlags(r.Settings)...)
	return isolate.Command(words...)
}

// wantsPictures adds saved to the number of cases in the name's group that have saved pictures. It reports whether the
// group is still below its limit.
func (r *Runner) wantsPictures(name string, saved int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.picturesSaved == nil {
		r.picturesSaved = map[string]int{}
	}
	r.picturesSaved[pattern.Group(name)] += saved
	return r.picturesSaved[pattern.Group(name)] < picturesPerGroup
}
