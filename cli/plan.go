package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/run"
	"clconform/internal/run/selection"
	"clconform/reports"
)

// planFlags are the flags that `run` and `bench` share.
type planFlags struct {
	devices   deviceFlags
	query     selection.Query
	expect    run.ExpectationFiles
	files     filePaths
	reference referenceDriver
	plan      run.Plan
}

func (f *planFlags) register(cmd *cobra.Command) {
	f.devices.register(cmd)
	registerQuery(cmd, &f.query)
	registerSeed(cmd, &f.plan.Settings)
	registerBuild(cmd, &f.plan.Settings)
	registerExpectations(cmd, &f.expect)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.expect.Skips, "skips", nil,
		"a `file` of regular expressions for the cases to skip (may be repeated)")
	flags.StringVar(&f.plan.Out, "out", "", "save results.jsonl, and pictures of wrong images, in a `folder`")
	flags.BoolVar(&f.plan.Resume, "resume", false, "continue the run in the --out folder")
	flags.BoolVar(&f.plan.All, "all", false, "list every bug and every case, not only the first few")
	flags.BoolVar(&f.plan.KeepGoing, "keep-going", false, "continue even if the driver crashes or hangs in every case")
}

// execute runs the cases, or the benchmarks, that the patterns select.
func (f *planFlags) execute(cmd *cobra.Command, a *app, patterns []string) (err error) {
	plan := &f.plan
	if plan.Resume && plan.Out == "" {
		return errors.New("--resume needs --out with the folder of the run to continue")
	}
	f.files.setPatterns(&f.query, patterns)
	suite, err := f.files.addTo(a.suite(), plan.Settings)
	if err != nil {
		return err
	}
	plan.Suite = suite
	candidates := f.query.Relevant(suite).Cases() // Relevant drops the tests that no pattern can match
	if plan.Settings.Bench {
		plan.Selection, err = f.selectBenchmarks(candidates)
	} else {
		plan.Selection, err = f.query.Select(candidates)
	}
	warn(cmd, plan.Selection.Warnings)
	if err != nil {
		return err
	}
	var names, warnings []string
	if !f.expect.Empty() {
		names = suite.Names() // each baseline entry, flake and skip must match a case, selected or not
	}
	plan.Expect, warnings, err = f.expect.Load(names)
	warn(cmd, warnings)
	if err != nil {
		return err
	}
	plan.Workers, err = f.devices.workers(cmd)
	if err != nil {
		return err
	}
	if f.reference != "" {
		if plan.Referee, err = f.reference.open(cmd, f.files, f.devices.timeout); err != nil {
			return err
		}
		defer plan.Referee.Close()
	}
	plan.Program, plan.Files = a.program(), f.files
	plan.Header = reports.Run{
		Version: release(),
		Profile: string(f.query.Profile),
		Shard:   reports.Shard(f.query.Shard),
	}
	catchSIGPIPE()
	return plan.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}

// selectBenchmarks takes those in SYCL only if the user has named a compiler.
func (f *planFlags) selectBenchmarks(cases []harness.Case) (selection.Selection, error) {
	all := slices.DeleteFunc(cases, func(c harness.Case) bool { return !slices.Contains(c.Labels, "bandwidth") })
	withSYCL, errWithSYCL := f.query.Select(all)
	if f.plan.Settings.SYCLCompiler != "" {
		return withSYCL, errWithSYCL
	}
	isSYCL := func(c harness.Case) bool { return slices.Contains(c.Labels, harness.SYCL) }
	selected, err := f.query.Select(slices.DeleteFunc(all, isSYCL))
	if err != nil && errWithSYCL == nil {
		err = errors.New("the benchmarks in SYCL need --sycl-compiler")
	}
	return selected, err
}
