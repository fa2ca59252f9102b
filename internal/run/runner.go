// Package run takes cases to their verdicts: it runs them on workers, tries unexpected failures again, and keeps
// the results. The command line and Ginkgo both go through it.
package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

const (
	rerunBudget      = 20 // for a device; a time-out costs more, as it takes longest
	rerunsPerCause   = 3
	picturesPerGroup = 3
)

// Runner runs cases on one device.
type Runner struct {
	Worker   isolate.Config
	Settings harness.Settings
	Expect   Expectations
	Folder   *record.Folder // may be nil
	// Program is the words that start this program, for the command in a failure's message. By default, "clconform".
	Program []string
	Files   []string // what cases were read from, as --files takes it
	// Again, if set, makes that whole command.
	Again func(name string) string

	rounds map[string][]harness.Outcome // by case; see Rehearse

	mu       sync.Mutex
	spent    int
	reruns   map[string]int // by cause
	pictured map[string]int // by group
}

// cost weighs a fault by the time that it takes to see.
func cost(status reports.Status) int {
	if status == reports.Timeout {
		return 4
	}
	return 1
}

// Case runs one case on a worker, and gives its result with the verdict on it. A row with a name is good even
// if there is an error, which then says why no more cases can be run.
func (r *Runner) Case(ctx context.Context, w *isolate.Worker, c harness.Case) (record.Row, error) {
	if r.Expect.skips.match(c.Name) {
		return r.keep(c, r.unrun(c, reports.Skip, record.SkippedByUser))
	}
	device, settings := r.Worker.Device.ID, r.Settings
	if r.Folder != nil {
		if r.Folder.Deaths(device, c.Name) >= 2 {
			return r.keep(c, r.unrun(c, reports.Crash, "the whole run died twice while this case was running"))
		}
		if err := r.Folder.Starting(device, c.Name); err != nil {
			return record.Row{}, err
		}
		// After a signal the process may end before the worker has, and that must not count against the case.
		defer context.AfterFunc(ctx, func() { r.Folder.Abandoned(device, c.Name) })()
		settings.Pictures = r.wantsPictures(c.Name, 0)
	}
	outcome, err := r.measure(ctx, w, c, settings)
	if err != nil {
		return record.Row{}, err
	}
	// The result stands even if the rerun cannot be made, as when the case has lost the device.
	var rerunErr error
	if r.mayRerun(outcome.Result) {
		rerunErr = r.rerun(ctx, w, c, &outcome)
	}
	if err := r.saveFiles(&outcome); err != nil {
		return record.Row{}, err
	}
	row, err := r.keep(c, outcome.Result)
	return row, cmp.Or(err, rerunErr)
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

func (r *Runner) keep(c harness.Case, result reports.Result) (row record.Row, err error) {
	if c.File != nil {
		result.File = c.File.Path
	}
	if result.Status != reports.Pass && result.Status != reports.Skip {
		result.Message += "\nagain: " + r.again(c)
	}
	if r.Folder != nil {
		err = r.Folder.Append(result)
	}
	return r.Expect.row(result), err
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
	if r.Settings.SYCLCompiler != "" {
		words = append(words, "--sycl-compiler", r.Settings.SYCLCompiler)
	}
	return plain.Line(plain.Shell(words...))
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

func (r *Runner) mayRerun(result reports.Result) bool {
	if r.Worker.Wrap != "" || !result.Status.Faulty() || !r.Expect.baseline.Judge(result).Unexpected() {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reruns == nil {
		r.reruns = map[string]int{}
	}
	if r.spent >= rerunBudget || r.reruns[result.Cause] >= rerunsPerCause {
		return false
	}
	r.spent += cost(result.Status)
	r.reruns[result.Cause]++
	return true
}

// rerun tries a failed case in a fresh worker. If the two disagree, the first worker's history may be the cause.
func (r *Runner) rerun(ctx context.Context, w *isolate.Worker, c harness.Case, first *harness.Outcome) error {
	history, timeout := w.History(), r.Worker.Timeout
	if first.Result.Status == reports.Timeout {
		timeout /= 4 // the case has had its full limit, and this try can only mark it as flaky
	}
	fresh := w.Twin(timeout)
	defer fresh.Close()
	second, err := fresh.Run(ctx, c, r.Settings)
	if err != nil && ctx.Err() == nil {
		first.Result.Message += "\nafterwards: " + plain.Line(err.Error())
	}
	if err != nil || second.Result.Status == first.Result.Status {
		return err
	}
	r.mu.Lock()
	r.reruns[first.Result.Cause]-- // a cause that does not repeat is worth more tries
	r.mu.Unlock()
	first.Result.Flaky = true
	first.Result.Message += fmt.Sprintf("\nflaky: %s in a fresh worker; the first had run %s before it",
		second.Result.Status, plain.Count(len(history)-1, "case"))
	if r.Folder == nil {
		first.Result.Message += " (--out saves their list)"
		return nil
	}
	path, err := r.Folder.Save(r.Worker.Device.ID, c.Name, "cases.txt", []byte(strings.Join(history, "\n")+"\n"))
	first.Result.Files = append(first.Result.Files, path)
	first.Result.Message += ", which --cases replays from " + path
	return err
}
