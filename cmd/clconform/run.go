package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/internal/catalogue"
	"clconform/internal/runner"
	"clconform/internal/selection"
	"clconform/reports"
	"clconform/suites/bandwidth"
)

// sessionFlags are those that run and bench share.
type sessionFlags struct {
	devices deviceFlags
	query   *selection.Query
	expect  runner.ExpectationFiles
	session runner.Session
}

func (f *sessionFlags) register(cmd *cobra.Command) {
	f.devices.register(cmd)
	f.query = registerQuery(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.session.Settings.Seed, "seed", 1, "the seed of every case's data")
	flags.StringVar(&f.session.Out, "out", "", "save results.jsonl and pictures in a `folder`")
	flags.BoolVar(&f.session.Resume, "resume", false, "go on with the run in the --out folder")
	flags.BoolVar(&f.session.KeepGoing, "keep-going", false, "go on even if the driver dies in every case")
	flags.StringVar(&f.expect.Baseline, "baseline", "", "a `file` of expected outcomes, as name,Status lines")
	flags.StringVar(&f.expect.Flakes, "flakes", "", "a `file` of regular expressions: cases whose outcome may vary")
	flags.StringVar(&f.expect.Skips, "skips", "", "a `file` of regular expressions: cases not to run")
}

// run runs the selected cases among some of the catalogue.
func (f *sessionFlags) run(cmd *cobra.Command, patterns []string, among, all []harness.Case) (err error) {
	s := &f.session
	if s.Resume && s.Out == "" {
		return errors.New("--resume needs --out with the folder of the run to go on with")
	}
	f.query.Patterns = patterns
	selected, err := f.query.Select(among)
	if warn(cmd, selected.Warnings); err != nil {
		return err
	}
	s.Selection = selected
	var warnings []string
	s.Expect, warnings, err = f.expect.Load(all)
	if warn(cmd, warnings); err != nil {
		return err
	}
	if s.Targets, err = f.devices.targets(cmd); err != nil {
		return err
	}
	s.Timeout = f.devices.timeout
	s.Header = reports.Run{Version: release(), Profile: string(f.query.Profile), Shard: reports.Shard(f.query.Shard)}
	// To die of a reader that has gone away would count against the cases that were running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return s.Run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}

func runCommand() *cobra.Command {
	var f sessionFlags
	cmd := &cobra.Command{
		Use:   "run [PATTERN...]",
		Short: "Check a driver against the specification",
		Long: `Runs the cases that the patterns select, or all of the profile. A pattern is a leading run of a name's
segments, in which * stands for any characters. A whole name runs that case whatever the profile.`,
		Example: `  clconform run
  clconform run images/sample --profile full --device gpu --out results/today
  clconform run --driver ./libmydriver.so --baseline known.csv`,
	}
	f.register(cmd)
	jobs := registerJobs(cmd)
	registerSYCL(cmd, &f.session.Settings)
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		if f.session.Jobs = int(*jobs); f.query.Cases != "" && !cmd.Flags().Changed("jobs") {
			f.session.Jobs = 1
		}
		all := catalogue.Listed().Cases()
		return f.run(cmd, patterns, all, all)
	}
	return cmd
}

func registerSYCL(cmd *cobra.Command, settings *harness.Settings) {
	cmd.Flags().Func("sycl-compiler", "the `file` of the SYCL compiler (default: icpx, if it is on PATH)", func(name string) error {
		path, err := exec.LookPath(name)
		if err != nil {
			return fmt.Errorf("it is not a program that can be run (%w)", err)
		}
		settings.SYCLCompiler, err = filepath.Abs(path)
		return err
	})
}

func benchCommand() *cobra.Command {
	var f sessionFlags
	cmd := &cobra.Command{
		Use:     "bench [PATTERN...]",
		Short:   "Measure bandwidth, one verified benchmark at a time",
		Example: "  clconform bench\n  clconform bench bandwidth/buffer --profile full --out results/bench",
	}
	f.register(cmd)
	noTune := cmd.Flags().Bool("no-tune", false, "use the default work-group sizes")
	cache := cmd.Flags().String("tuner-cache", "", "the `file` of tuned sizes (default: clconform/tuner.json in the user's cache folder)")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		f.session.Jobs, f.session.Settings.Bench = 1, true
		if !*noTune {
			var warnings []string
			f.session.Settings.TunerCache, warnings = bench.PrepareCache(*cache)
			warn(cmd, warnings)
		}
		return f.run(cmd, patterns, bandwidth.Suite.Cases(), catalogue.Listed().Cases())
	}
	return cmd
}
