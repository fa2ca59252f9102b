package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/isolate"
	"clconform/internal/run"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// reproFlags are the flags of `repro`.
type reproFlags struct {
	devices   deviceFlags
	settings  harness.Settings
	files     filePaths
	reference referenceDriver
	shrink    time.Duration // the time limit for making the reproducer smaller
	out       string
}

func (a *app) reproCommand() *cobra.Command {
	var f reproFlags
	cmd := &cobra.Command{
		Use:   "repro CASE|FILE --out DIR",
		Short: "Export a failing case, or a program that fuzz saved, as a stand-alone C program, with a bug report",
		Example: `  clconform repro kernelwriter/builtin/mad_sat/type=long/width=1/form=plain --out bug
  cd bug && cc repro.c -lOpenCL && OCL_ICD_VENDORS="$PWD/vendors/" ./a.out
  clconform repro findings/1/seed4711/program.json --out bug`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, a, args[0]) },
	}
	f.devices.register(cmd)
	f.files.register(cmd)
	f.reference.register(cmd)
	registerSeed(cmd, &f.settings)
	registerBuild(cmd, &f.settings)
	f.devices.registerSYCL(cmd, &f.settings)
	cmd.Flags().StringVar(&f.out, "out", "", "the new or empty `folder` to write to")
	cmd.Flags().DurationVar(&f.shrink, "shrink", 30*time.Second,
		"the longest time to spend shrinking a kernel, a batch or the inputs; 0 turns shrinking off; "+
			"a kernel from --files gets 10m unless this is given")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

// subject returns the case to reproduce and prepares the runner for it. The name is that of a case, or of a file that
// fuzz saved.
func (f *reproFlags) subject(a *app, name string, runner *run.Runner) (c harness.Case, err error) {
	suite, err := f.files.addTo(a.suite(), f.settings)
	if err != nil {
		return c, err
	}
	runner.Suite = suite
	lower := strings.ToLower(name)
	if c, found := suite.Finder()(lower); found {
		return c, nil
	}
	// The name may also be that of a fault at a worker's exit, or of a kernel that several cases share.
	if lower == reports.ExitName || len(suite.Members(lower)) > 0 {
		return harness.Case{Name: lower}, nil
	}
	if _, err := os.Stat(name); err != nil {
		return c, fmt.Errorf("%q is not the whole name of a case, nor a program.json that fuzz saved: "+
			"copy one from a report or from `clconform list`", name)
	}
	target, program, err := fuzz.Load(name, catalogue.Targets()...)
	if err != nil {
		return c, err
	}
	runner.Again = func(string) string {
		replay := []string{"fuzz", "--replay", name, "--build", f.settings.Build.String()}
		words := slices.Concat(runner.Program, replay, buildFlags(f.settings), runner.Worker.Flags)
		return isolate.Command(words...)
	}
	c, runner.Settings, err = fuzz.CaseFor(target, program, f.settings)
	return c, err
}

func (f *reproFlags) run(cmd *cobra.Command, a *app, name string) error {
	runner := &run.Runner{Settings: f.settings, Program: a.program(), Files: f.files}
	c, err := f.subject(a, name, runner)
	if err != nil {
		return err
	}
	config, err := f.devices.worker(cmd)
	if err != nil {
		return err
	}
	if err := run.TryBuild(cmd.Context(), config, f.settings, cmd.ErrOrStderr()); err != nil {
		return err
	}
	if err := makeEmptyFolder(f.out); err != nil {
		return err
	}
	runner.Worker = config
	shrink := run.Shrink{Limit: f.shrink}
	if runner.Referee, err = f.reference.open(cmd, f.files, f.devices.timeout); err != nil {
		return err
	}
	defer runner.Referee.Close()
	if c.File != nil {
		if c, err = f.judgeFile(cmd, runner, c); err != nil {
			return err
		}
	}
	if f.shrink > 0 && runner.Settings.Input == nil { // a program that fuzz saved is already shrunk
		campaign := &fuzz.Campaign{Target: catalogue.Kernels(), Settings: f.settings, Shrink: f.shrink}
		if slices.Contains(c.Labels, harness.SYCL) {
			campaign.Target = catalogue.SYCL()
		}
		shrink.Kernel = campaign.Reduce
	}
	bundle, err := runner.Reproduce(cmd.Context(), c, shrink, f.out, release())
	if err != nil {
		return err
	}
	if !bundle.Judges() {
		warn(cmd, []string{"this kind of check cannot be written in C: " +
			"the program replays the calls, and report.md says what to look for"})
	}
	if bundle.Uncut != nil {
		cmd.PrintErrln("clconform: note: the program has all the calls, since", bundle.Uncut)
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s: %s\n", bundle.Result.Status, bundle.Title())
	fmt.Fprintln(out, "The bug report is report.md. To see the fault:")
	enter := plain.Shell("cd", f.out) + " &&"
	if bundle.OnWindows() {
		enter = plain.PowerShell("cd", "-LiteralPath", f.out) + ";" // Windows PowerShell has no &&
	}
	fmt.Fprintln(out, " ", plain.Line(enter), plain.Text(bundle.Run()))
	return nil
}
