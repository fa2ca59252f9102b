package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"clconform/harness/bench"
)

// hostRounds is enough for `compare` to tell a loss of a third in a host transfer or a launch from the host's noise.
const hostRounds = 5

// benchFlags are those of `bench`.
type benchFlags struct {
	planFlags
	repeats    int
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
	flags.IntVar(&f.repeats, "repeats", 1, fmt.Sprintf("measure each row `N` times, in turns; with 3 or more, compare can "+
		"test a difference; if left out, host-bound rows are measured %d times", hostRounds))
	flags.DurationVar(&f.plan.Settings.RowTime, "row-time", 0, fmt.Sprintf("the most time for the timings of one row (default %v)", bench.DefaultRowTime))
	flags.BoolVar(&f.noTune, "no-tune", false, "use the default work-group sizes")
	flags.StringVar(&f.tunerCache, "tuner-cache", "",
		"the `file` of tuned sizes (default: clconform/tuner.json in the user's cache folder)")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, a *app, patterns []string) error {
	const mostRepeats = 1000
	if f.repeats < 1 || f.repeats > mostRepeats {
		return fmt.Errorf("--repeats is a number from 1 to %d", mostRepeats)
	}
	if rowTime := f.plan.Settings.RowTime; rowTime < 0 || rowTime > max(f.devices.timeout/4, 0) {
		return errors.New("--row-time is from 0 to a quarter of --timeout")
	}
	f.plan.Jobs, f.plan.Rehearsals, f.plan.Settings.Bench = 1, f.repeats-1, true
	if !cmd.Flags().Changed("repeats") {
		f.plan.HostRounds = hostRounds
	}
	if !f.noTune {
		file, warnings := bench.PrepareCache(f.tunerCache)
		warn(cmd, warnings)
		f.plan.Settings.TunerCache = file
	}
	return f.carryOut(cmd, a, patterns)
}
