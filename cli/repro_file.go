package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run"
	"clconform/internal/run/exit"
	"clconform/internal/text/plain"
	"clconform/internal/userfile"
	"clconform/internal/userfile/referee"
	"clconform/internal/userfile/shrink"
	"clconform/reports"
)

// This file prepares a case from a user's file for `repro`. Unlike our own kernels, the user's may be at fault itself.

// cviseLimit is the default of --shrink for a user's kernel, which C-Vise shrinks by thousands of tries.
const cviseLimit = 10 * time.Minute

// judgeFile makes sure that the case's failure is the driver's, and returns the smallest case that shows it.
func (f *reproFlags) judgeFile(cmd *cobra.Command, runner *run.Runner, c harness.Case) (harness.Case, error) {
	w := isolate.NewWorker(runner.Worker)
	defer w.Close()
	judged, err := runner.Referee.Judge(cmd.Context(), w, c, runner.Settings)
	result := judged.Result
	switch {
	case err != nil:
		return c, exit.CannotRun.Wrap(err)
	case result.Cause == reports.BadFile:
		return c, errors.New(result.Message)
	case result.Status == reports.Warn && judged.IsComparison:
		return c, exit.Unexpected.Wrap(fmt.Errorf("there is no fault of the driver to report: %s", result.Message))
	}
	runner.Evidence = judged.Evidence
	if !cmd.Flags().Changed("shrink") {
		f.shrink = cviseLimit
	}
	original := userfile.Decode(c.File.Input())
	if f.shrink <= 0 || original.Program == nil || result.Status != reports.Fail && result.Status != reports.Crash {
		return judged.Case, nil
	}
	failure := shrink.Failure{
		Case: c, Settings: runner.Settings, Result: result, Device: runner.Worker, Referee: runner.Referee,
	}
	smaller, err := f.shrinkFile(cmd, failure)
	if err != nil {
		cmd.PrintErrln("clconform: note: the kernel is not shrunk:", plain.Line(err.Error()))
		return judged.Case, cmd.Context().Err()
	}
	runner.Evidence = append(runner.Evidence,
		fmt.Sprintf("shrunk: from %s to %d", plain.Count(lineCount(original), "line"), lineCount(smaller)))
	if smaller.Test != nil {
		err = smaller.Save(filepath.Join(f.out, "shrunk"), "test.program_test")
	}
	return smaller.In(c), exit.CannotRun.Wrap(err)
}

func (f *reproFlags) shrinkFile(cmd *cobra.Command, failure shrink.Failure) (userfile.Job, error) {
	if missing := shrink.Missing(failure.Referee); missing != "" {
		return userfile.Job{}, errors.New(missing)
	}
	// A smaller kernel has other results, so they must come from a reference.
	driver := cmp.Or(string(f.reference), failure.Referee.Oclgrind.Library)
	reference, err := referee.New(cmd.Context(), driver, f.devices.timeout)
	if err != nil {
		return userfile.Job{}, err
	}
	defer reference.Close()
	failure.Referee = reference
	job := userfile.Decode(failure.Case.File.Input())
	if job.Test != nil && len(job.Test.Out) > 0 {
		l, err := reference.OnReference(cmd.Context(), failure.Case, job, failure.Settings)
		if err != nil || l.Result.Status == reports.Fail {
			return job, cmp.Or(err, fmt.Errorf("%s does not give the file's expected values either", reference.Name()))
		}
	}
	cmd.PrintErrf("shrinking the kernel for at most %v\n", f.shrink)
	return shrink.Shrink(cmd.Context(), failure, f.shrink)
}

func lineCount(j userfile.Job) int {
	lines := strings.Count(strings.TrimSpace(j.Source.Source), "\n") + 1
	for _, header := range j.Source.Headers.Files {
		lines += strings.Count(header, "\n")
	}
	return lines
}
