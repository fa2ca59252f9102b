package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"clconform/internal/isolate"
	"clconform/internal/isolate/system"
	"clconform/internal/run/exit"
)

// runFlags are the flags of `run`.
type runFlags struct {
	planFlags
	jobs jobs
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATTERN...]",
		Short: "Check a driver against the specification",
		Long: `Runs the cases that the patterns select. Without a pattern, it runs the whole profile.

A pattern is the first segments of a case's name, such as images/sample. A * in it matches any characters.
The full name of a case selects that case, even if it is not in the profile.`,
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
	f.reference.register(cmd)
	f.devices.registerSYCL(cmd, &f.plan.Settings)
	flags := cmd.Flags()
	flags.StringVar(&f.plan.Debug.Wrap, "wrap", "",
		"start one worker under a `command` such as 'gdb -ex run --args', on this terminal and with no time limit")
	flags.BoolVar(&f.plan.Bisect, "bisect", false, "exit as 'git bisect run' expects: 0 good, 1 bad, 125 cannot tell")
	flags.BoolVar(&f.plan.Debug.KeepOutput, "keep-output", false, "save the driver's output in the --out folder")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, a *app, patterns []string) error {
	f.plan.Jobs = f.jobs.given(cmd)
	if f.query.Cases != "" && !cmd.Flags().Changed("jobs") {
		f.plan.Jobs = 1 // a list is replayed in its order
	}
	if f.plan.Debug.Wrap != "" {
		if err := system.NeedLinux("--wrap"); err != nil {
			return err
		}
		f.plan.Jobs = 1
		leaveInterruptsToWrapper()
	}
	if f.plan.Debug.KeepOutput && f.plan.Out == "" {
		return errors.New("--keep-output needs --out with a folder to save in")
	}
	err := f.execute(cmd, a, patterns)
	if f.plan.Bisect && errors.Is(err, isolate.ErrDriverFile) { // this commit did not build the driver
		return exit.CannotRun.Wrap(err)
	}
	return err
}
