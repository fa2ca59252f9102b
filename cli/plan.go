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

// planFlags are those that `run` and `bench` share.
type planFlags struct {
	devices deviceFlags
	query   selection.Query
	expect  run.ExpectationFiles
	files   filePaths
	plan    run.Plan
}

func (f *planFlags) register(cmd *cobra.Command) {
	f.devices.register(cmd)
	registerQuery(cmd, &f.query)
	registerSeed(cmd, &f.plan.Settings)
	registerBuild(cmd, &f.plan.Settings)
	registerExpectations(cmd, &f.expect)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.expect.Skips, "skips", nil,
		"a `file` of regular expressions: cases not to run (may be repeated)")
	flags.StringVar(&f.plan.Out, "out", "", "save results.jsonl and pictures in a `folder`")
	flags.BoolVar(&f.plan.Resume, "resume", false, "go on with the run in the --out folder")
	flags.BoolVar(&f.plan.All, "all", false, "list every bug and every case, not only the first few")
	flags.BoolVar(&f.plan.KeepGoing, "keep-going", false, "go on even if the driver dies in every case")
}

// carryOut runs the cases that the patterns select among the app's, or among its benchmarks.
func (f *planFlags) carryOut(cmd *cobra.Command, a *app, patterns []string) (err error) {
	plan := &f.plan
	if plan.Resume && plan.Out == "" {
		return errors.New("--resume needs --out with the folder of the run to go on with")
	}
	f.files.ask(&f.query, patterns)
	suite, err := f.files.addTo(a.suite(), plan.Settings)
	if err != nil {
		return err
	}
	plan.Suite = suite
	if f.expect.Empty() { // else their entries are held against every case
		suite = f.query.Reach(suite)
	}
	all := suite.Cases()
	among := all
	if plan.Settings.Bench {
		among = benchmarks(all)
	}
	plan.Selection, err = f.query.Select(among)
	warn(cmd, plan.Selection.Warnings)
	if err != nil {
		return err
	}
	var warnings []string
	plan.Expect, warnings, err = f.expect.Load(all)
	warn(cmd, warnings)
	if err != nil {
		return err
	}
	plan.Workers, err = f.devices.workers(cmd)
	if err != nil {
		return err
	}
	plan.Program, plan.Files = a.program(), f.files
	plan.Header = reports.Run{Version: release(), Profile: string(f.query.Profile), Shard: reports.Shard(f.query.Shard)}
	outliveReader()
	return plan.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}

func benchmarks(cases []harness.Case) (kept []harness.Case) {
	for _, c := range cases {
		if slices.Contains(c.Labels, "bandwidth") {
			kept = append(kept, c)
		}
	}
	return kept
}
