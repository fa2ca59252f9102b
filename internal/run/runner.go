// Package run takes cases to their verdicts: it runs them on workers, tries unexpected failures again, and keeps
// the results. The command line and Ginkgo both go through it.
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
	"clconform/reports"
)

const picturesPerGroup = 3

// Runner runs cases on one device.
type Runner struct {
	Worker   isolate.Config
	Settings harness.Settings
	Expect   Expectations
	Suite    harness.Suite  // in which to find the members of a batch
	Folder   *record.Folder // may be nil
	// Program is the words that start this program, for the command in a failure's message. By default, "clconform".
	Program []string
	Files   []string // what cases were read from, as --files takes it
	// Again, if set, makes that whole command.
	Again func(name string) string

	rounds rounds
	begin  func(name string) (end func()) // if set, it is told of each case that runs

	mu       sync.Mutex
	budget   budget
	pictured map[string]int  // by group
	reported map[string]bool // the batches, and the exit, that have a result
}

// Case runs one case on a worker, and gives its result with the verdict on it. Before that may come the result of its
// batch. The rows are good even if there is an error, which then says why no more cases can be run.
func (r *Runner) Case(ctx context.Context, w *isolate.Worker, c harness.Case) ([]record.Row, error) {
	if r.Expect.skips.match(c.Name) {
		return r.keep(nil, c, r.unrun(c, reports.Skip, reports.SkippedByUser))
	}
	if r.begin != nil {
		defer r.begin(c.Name)()
	}
	device, settings := r.Worker.Device.ID, r.Settings
	if r.Folder != nil {
		if r.Folder.Deaths(device, c.Name) >= 2 {
			return r.keep(nil, c, r.unrun(c, reports.Crash, "the whole run died twice while this case was running"))
		}
		if err := r.Folder.Starting(device, c.Name); err != nil {
			return nil, err
		}
		// After a signal the process may end before the worker has, and that must not count against the case.
		defer context.AfterFunc(ctx, func() { r.Folder.Abandoned(device, c.Name) })()
		settings.Pictures = r.wantsPictures(c.Name, 0)
	}
	outcome, err := r.rounds.measure(ctx, w, c, settings)
	if err != nil {
		return nil, err
	}
	if r.rounds.postpone(c, outcome) {
		if r.Folder != nil {
			r.Folder.Abandoned(device, c.Name)
		}
		return nil, nil
	}
	// The batch's result is saved first, so that a run that is resumed in between cannot lose it.
	rows, err := r.batch(ctx, w, c, outcome.Batch)
	if err != nil {
		return rows, err
	}
	// The result stands even if a second try cannot be made, as when the case has lost the device.
	tryErr := r.tryAgain(ctx, w, &outcome, func(w *isolate.Worker) (harness.Outcome, error) {
		return w.Run(ctx, c, r.Settings)
	})
	if ctx.Err() != nil && outcome.Result.SecondTry == "" && !outcome.Result.Status.Faulty() && tryErr != nil {
		return rows, tryErr // a resumed run makes both tries
	}
	if err := r.saveFiles(&outcome); err != nil {
		return rows, err
	}
	rows, err = r.keep(rows, c, outcome.Result)
	return rows, cmp.Or(err, tryErr)
}

// saveFiles keeps a failure's pictures, the dumps of a driver that died, and what it printed.
func (r *Runner) saveFiles(outcome *harness.Outcome) error {
	result := &outcome.Result
	switch {
	case len(outcome.Files) == 0:
		return nil
	case r.Folder == nil && died(result.Status):
		result.Message += fmt.Sprintf("\ndumps: the driver wrote %s, which --out would keep", plain.Count(len(outcome.Files), "file"))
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

func (r *Runner) unrun(c harness.Case, status reports.Status, why string) reports.Result {
	result := reports.Result{Kind: reports.KindCase, Device: r.Worker.Device.ID, Name: c.Name, Status: status, Cause: why, Message: why}
	if r.Settings.Bench {
		result.Kind = reports.KindBench
	}
	return result
}

// keep saves a result, and appends it to rows with its verdict.
func (r *Runner) keep(rows []record.Row, c harness.Case, result reports.Result) (_ []record.Row, err error) {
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

// again is the command that runs one case as this run did.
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
	for i := 0; c.File != nil && i < len(r.Files); i++ {
		words = append(words, "--files", r.Files[i])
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
	if r.Settings.SYCLCompiler != "" {
		words = append(words, "--sycl-compiler", r.Settings.SYCLCompiler)
	}
	return isolate.Command(words...)
}

// wantsPictures counts cases of the name's group that had pictures saved, and tells whether more are welcome.
func (r *Runner) wantsPictures(name string, saved int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pictured == nil {
		r.pictured = map[string]int{}
	}
	r.pictured[pattern.Group(name)] += saved
	return r.pictured[pattern.Group(name)] < picturesPerGroup
}
