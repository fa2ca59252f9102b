package cli

import (
	"github.com/spf13/cobra"

	"clconform/harness/bench"
)

// benchFlags are those of `bench`.
type benchFlags struct {
	planFlags
	noTune     bool
	tunerCache string
}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:               "bench [PATTERN...]",
		Short:             "Measure bandwidth, one verified benchmark at a time",
		Example:           "  clconform bench\n  clconform bench bandwidth/buffer --profile full --out results/bench",
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, patterns []string) error { return f.run(cmd, a, patterns) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.noTune, "no-tune", false, "use the default work-group sizes")
	flags.StringVar(&f.tunerCache, "tuner-cache", "",
		"the `file` of tuned sizes (default: clconform/tuner.json in the user's cache folder)")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, a *app, patterns []string) error {
	f.plan.Jobs, f.plan.Settings.Bench = 1, true
	if !f.noTune {
		file, warnings := bench.PrepareCache(f.tunerCache)
		warn(cmd, warnings)
		f.plan.Settings.TunerCache = file
	}
	return f.carryOut(cmd, a, patterns)
}
