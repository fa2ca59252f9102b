package cli

import (
	"errors"

	"clconform/internal/isolate"
	"clconform/internal/run/exit"

	"github.com/spf13/cobra"
)

// runFlags are those of `run`.
type runFlags struct {
	planFlags
	jobs jobs
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATTERN...]",
		Short: "Check a driver against the specification",
		Long: `Runs the cases that the patterns select, or all of the profile. A pattern is a leading run of a name's
segments, in which * stands for any characters. A whole name runs that case whatever the profile.`,
		Example: `  clconform run
  clconform run images/sample --profile full --device gpu --out results/today
  clconform run --driver ./libmydriver.so --baseline known.csv
  clconform run --files my-kernels/`,
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, patterns []string) error { return f.run(cmd, a, patterns) },
	}
	f.register(cmd)
	f.jobs.register(cmd)
	f.files.register(cmd)
	registerSYCL(cmd, &f.plan.Settings)
	flags := cmd.Flags()
	flags.StringVar(&f.plan.Debug.Wrap, "wrap", "",
		"start one worker under a `command` such as 'gdb -ex run --args', on this terminal and with no time limit")
	flags.BoolVar(&f.plan.Bisect, "bisect", false, "exit as 'git bisect run' expects: 0 good, 1 bad, 125 cannot tell")
	flags.BoolVar(&f.plan.Debug.KeepOutput, "keep-output", false, "save all that the driver prints in the --out folder")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, a *app, patterns []string) error {
	f.plan.Jobs = int(f.jobs)
	if f.query.Cases != "" && !cmd.Flags().Changed("jobs") {
		f.plan.Jobs = 1 // a list is replayed in its order
	}
	if f.plan.Debug.Wrap != "" {
		f.plan.Jobs = 1
		leaveInterruptsToWrapper()
	}
	if f.plan.Debug.KeepOutput && f.plan.Out == "" {
		return errors.New("--keep-output needs --out with a folder to save in")
	}
	err := f.carryOut(cmd, a, patterns)
	if f.plan.Bisect && errors.Is(err, isolate.ErrDriverFile) { // this commit has not built it
		return exit.CannotRun.Wrap(err)
	}
	return err
}
