package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/isolate"
	"clconform/internal/run/exit"
	"clconform/internal/text/plain"
	"clconform/reports"
)

type fuzzFlags struct {
	devices     deviceFlags
	campaign    fuzz.Campaign
	builds      []string
	out, replay string
	jobs        jobs
	program     []string // the words that start this program
}

func (a *app) fuzzCommand() *cobra.Command {
	f := fuzzFlags{program: a.program()}
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Check a driver's compiler with random programs, and shrink those that fail",
		Example: `  clconform fuzz --duration 10m --out findings
  clconform fuzz --seed 4711 --programs 1 --build unoptimised
  clconform fuzz --replay findings/1/seed4711/program.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.devices.register(cmd)
	f.jobs.register(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.campaign.Seed, "seed", 1, "the seed of the first program; each next one has the next seed")
	flags.IntVar(&f.campaign.Programs, "programs", 1000, "how many programs to run")
	flags.DurationVar(&f.campaign.Duration, "duration", 0, "run for this long, in place of a count")
	flags.DurationVar(&f.campaign.Shrink, "shrink", time.Minute, "the most time to spend shrinking one finding")
	flags.StringSliceVar(&f.builds, "build", []string{"optimised"}, "the `ways` to build each program: optimised, unoptimised, reloaded or all")
	flags.StringVar(&f.out, "out", "", "save each finding in this new or empty `folder`")
	flags.StringVar(&f.replay, "replay", "", "run only the program saved in a `file`")
	cmd.MarkFlagsMutuallyExclusive("programs", "duration", "replay")
	completeFlag(cmd, "build", "optimised", "unoptimised", "reloaded", "all")
	return cmd
}

func (f *fuzzFlags) check(cmd *cobra.Command) error {
	c := &f.campaign
	if cmd.Flags().Changed("duration") {
		c.Programs = 0
	}
	if c.Programs < 1 && c.Duration <= 0 || c.Shrink < 0 {
		return errors.New("--programs and --duration must be positive, and --shrink not negative")
	}
	known := []string{"all"}
	for _, m := range harness.BuildModes() {
		if known = append(known, m.String()); slices.Contains(f.builds, m.String()) || slices.Contains(f.builds, "all") {
			c.Modes = append(c.Modes, m)
		}
	}
	if len(f.builds) == 0 || slices.ContainsFunc(f.builds, func(b string) bool { return !slices.Contains(known, b) }) {
		return fmt.Errorf("--build %q: choose among %s", strings.Join(f.builds, ","), strings.Join(known, ", "))
	}
	return nil
}

func (f *fuzzFlags) run(cmd *cobra.Command) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	if f.replay != "" {
		return f.runSaved(cmd)
	}
	config, err := f.devices.worker(cmd)
	if err == nil && f.out != "" {
		err = emptyFolder(f.out)
	}
	if err != nil {
		return err
	}
	workers := make([]fuzz.Worker, f.jobs)
	for i := range workers {
		w := isolate.NewWorker(config)
		defer w.Close()
		workers[i] = w
	}
	log := findings{cmd: cmd, out: f.out, program: f.program, flags: config.Flags, seeds: map[string][]string{}}
	f.campaign.Found = log.add
	cmd.PrintErrf("fuzzing %v\n", config.Device.Identity())
	began := time.Now()
	summary, err := f.campaign.Run(cmd.Context(), workers...)
	log.close(summary, time.Since(began))
	switch {
	case err != nil:
		return exit.CannotRun.Wrap(err)
	case len(log.causes) > 0:
		return exit.Unexpected
	case summary.Checks == 0:
		return exit.CannotRun.Wrap(errors.New("every program was skipped: choose other seeds or another device"))
	}
	return nil
}

func (f *fuzzFlags) runSaved(cmd *cobra.Command) error {
	job, err := fuzz.Load(f.replay)
	if err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	config, err := f.devices.worker(cmd)
	if err != nil {
		return err
	}
	w := isolate.NewWorker(config)
	defer w.Close()
	var verdict error
	skipped := 0
	for _, m := range f.campaign.Modes {
		result, err := fuzz.Replay(cmd.Context(), w, job, m)
		if err != nil {
			return exit.CannotRun.Wrap(err)
		}
		fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(fmt.Sprintf("%v: %s\n%s", m, result.Status, result.Message)))
		if result.Status.Faulty() {
			verdict = exit.Unexpected
		}
		if result.Status == reports.Skip {
			skipped++
		}
	}
	if skipped == len(f.campaign.Modes) {
		return exit.CannotRun.Wrap(errors.New("the program was skipped: choose another device"))
	}
	return verdict
}

// findings groups what a campaign finds by cause, and tells the user.
type findings struct {
	cmd     *cobra.Command
	out     string
	program []string
	flags   []string // those that choose the device and its time limit
	causes  []string
	seeds   map[string][]string // by cause
}

func (l *findings) command(f fuzz.Finding, words ...string) string {
	return plain.Line(plain.Shell(slices.Concat(l.program, []string{"fuzz"}, words, []string{"--build", f.Mode.String()}, l.flags)...))
}

func (l *findings) add(f fuzz.Finding) error {
	cause, seed := f.Cause(), strconv.FormatUint(f.Seed, 10)
	if l.seeds[cause] = append(l.seeds[cause], seed); len(l.seeds[cause]) == 1 {
		l.causes = append(l.causes, cause)
	}
	number := strconv.Itoa(slices.Index(l.causes, cause) + 1)
	dir := filepath.Join(l.out, number, "seed"+seed)
	report := fmt.Sprintf("cause %s: %s\n%s\nagain: %s\n", number, cause, f.Result.Message,
		l.command(f, "--seed", seed, "--programs", strconv.Itoa(f.Programs)))
	if l.out != "" && f.Job.Program != nil {
		report += "shrunk: " + l.command(f, "--replay", filepath.Join(dir, fuzz.ProgramFile)) + "\n"
	}
	source, err := f.Source()
	if len(l.seeds[cause]) == 1 {
		fmt.Fprintf(l.cmd.OutOrStdout(), "%s\n%s\n", report, source)
	}
	if l.out != "" {
		err = errors.Join(err, f.Save(dir, report))
	}
	return err
}

func (l *findings) close(s fuzz.Summary, took time.Duration) {
	const shown = 8
	out, total := l.cmd.OutOrStdout(), 0
	if s.Chatter != "" {
		warn(l.cmd, []string{"the driver printed: " + s.Chatter})
	}
	for i, cause := range l.causes {
		seeds := l.seeds[cause]
		total += len(seeds)
		fmt.Fprintf(out, "cause %d: %s: %d found, first seeds %s\n", i+1, cause, len(seeds), strings.Join(seeds[:min(len(seeds), shown)], " "))
	}
	fmt.Fprintf(out, "%d programs in %.1f s (%.0f a minute), %d values checked, %d findings with %d causes\n",
		s.Programs, took.Seconds(), float64(s.Programs)/took.Minutes(), s.Checks, total, len(l.causes))
	if s.Skipped > 0 {
		fmt.Fprintf(out, "%d of the programs were skipped: the device has no room for them\n", s.Skipped)
	}
	if s.Bite.Floats > 0 {
		fmt.Fprintf(out, "%.1f %% of the float results are finite and known to 64 ULP\n", s.Bite.Percent())
	}
}
