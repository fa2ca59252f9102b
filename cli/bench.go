package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"clconform/harness/bench"
)

// hostRounds is how many times a host-bound benchmark (whose time includes work on the host) is measured by default. It
// is enough for `compare` to distinguish a slowdown of one third from noise on the host.
const hostRounds = 5

// benchFlags are the flags of `bench`.
type benchFlags struct {
	planFlags
	repeats    int
	noTune     bool
	tunerCache string // the value of --tuner-cache
}

func (a *app) benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [PATTERN...]",
		Short: "Measure bandwidth and latency, and verify the output of each benchmark",
		Example: `  clconform bench
  clconform bench bandwidth/buffer --profile full --out results/bench`,
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, patterns []string) error { return f.run(cmd, a, patterns) },
	}
	f.register(cmd)
	f.devices.registerSYCL(cmd, &f.plan.Settings)
	cmd.Flags().Lookup("sycl-compiler").Usage = "the `file` of a SYCL compiler, which adds the benchmarks in SYCL"
	flags := cmd.Flags()
	flags.IntVar(&f.repeats, "repeats", 1, fmt.Sprintf(
		"measure each benchmark in `N` rounds; compare needs 3 or more for a statistical test; "+
			"without this flag, host-bound benchmarks get %d rounds", hostRounds))
	flags.DurationVar(&f.plan.Settings.RowTime, "row-time", 0,
		fmt.Sprintf("the longest time to spend timing one benchmark (default %v)", bench.DefaultRowTime))
	flags.BoolVar(&f.noTune, "no-tune", false, "use the default work-group sizes")
	flags.StringVar(&f.tunerCache, "tuner-cache", "",
		"the `file` that caches tuned work-group sizes (default: clconform/tuner.json in the user's cache folder)")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, a *app, patterns []string) error {
	const maxRepeats = 1000
	if f.repeats < 1 || f.repeats > maxRepeats {
		return fmt.Errorf("--repeats must be a number from 1 to %d", maxRepeats)
	}
	if rowTime := f.plan.Settings.RowTime; rowTime < 0 || rowTime > max(f.devices.timeout/4, 0) {
		return errors.New("--row-time must be from 0 to a quarter of --timeout")
	}
	f.plan.Jobs = 1
	f.plan.EarlierRounds = f.repeats - 1
	f.plan.Settings.Bench, f.query.Bench = true, true
	if !cmd.Flags().Changed("repeats") {
		f.plan.HostRounds = hostRounds
	}
	if !f.noTune {
		file, warnings := bench.PrepareCache(f.tunerCache)
		warn(cmd, warnings)
		f.plan.Settings.TunerCache = file
	}
	return f.execute(cmd, a, patterns)
}
