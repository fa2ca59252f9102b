package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/run"
	"clconform/internal/run/exit"
	"clconform/internal/run/pool"
	"clconform/internal/sycl"
	"clconform/reports"
)

const (
	defaultTarget = "kernels"
	// syclShrink is the default of --shrink for SYCL, where each round of shrinking takes a C++ build.
	syclShrink = 3 * time.Minute
)

// fuzzFlags are the flags of `fuzz`.
type fuzzFlags struct {
	devices deviceFlags
	jobs    jobs
	// campaign holds the settings of this run of the fuzzer.
	campaign    fuzz.Campaign
	builds      []string
	expect      run.ExpectationFiles
	target      string
	out, replay string   // the folder for the results, and a saved program to run
	program     []string // the command that starts this program
	syclTitle   string   // the name and version of the SYCL compiler, if the target uses it
}

func (a *app) fuzzCommand() *cobra.Command {
	f := fuzzFlags{program: a.program()}
	c := &f.campaign
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Check a driver with random kernels or sequences of commands, and shrink those that fail",
		Example: `  clconform fuzz --duration 10m --out findings
  clconform fuzz --duration 1h --seed "$(date +%s)000" --baseline known.csv
  clconform fuzz --target commands --programs 10000
  clconform fuzz --target sycl --sycl-compiler icpx --device sycl
  clconform fuzz --seed 4711 --programs 1 --build unoptimised --generator 1
  clconform fuzz --replay findings/1/seed4711/program.json`,
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.devices.register(cmd)
	f.jobs.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.target, "target", defaultTarget,
		"the `kind` of program: kernels, commands for sequences of OpenCL commands, or sycl for SYCL kernels")
	flags.Uint64Var(&c.Seed, "seed", 1, "the seed of the first program; later programs count up from it")
	flags.IntVar(&c.Generator, "generator", 0, "the `version` of the generator (default: the newest)")
	flags.StringSliceVar(&c.Without, "without", nil, "the `features` to leave out of the programs, such as svm,discard")
	flags.IntVar(&c.Programs, "programs", 1000, "how many programs to run")
	flags.DurationVar(&c.Duration, "duration", 0, "run for this long, in place of a count")
	flags.DurationVar(&c.Shrink, "shrink", time.Minute,
		"the longest time to spend shrinking one finding; for SYCL the default is 3m")
	flags.StringSliceVar(&f.builds, "build", []string{"optimised"},
		"the `modes` in which to build each program: "+strings.Join(buildModeNames(), ", ")+
			", or all for every mode that builds from source")
	registerCompiler(cmd, &c.Settings)
	f.devices.registerSYCL(cmd, &c.Settings)
	registerExpectations(cmd, &f.expect)
	flags.StringVar(&f.out, "out", "", "save results.jsonl and each finding in this new or empty `folder`")
	flags.StringVar(&f.replay, "replay", "", "run only the program saved in a `file`")
	cmd.MarkFlagsMutuallyExclusive("programs", "duration", "replay")
	completeFlag(cmd, "target", "kernels", "commands", "sycl")
	completeFlag(cmd, "build", append(buildModeNames(), "all")...)
	return cmd
}

func (f *fuzzFlags) run(cmd *cobra.Command, _ []string) (err error) {
	c, given := &f.campaign, cmd.Flags().Changed
	if given("duration") {
		c.Programs = 0
	}
	if c.Programs < 1 && c.Duration <= 0 || c.Shrink < 0 {
		return errors.New("--programs and --duration must be positive, and --shrink must not be negative")
	}
	c.Modes, err = chooseBuilds(f.builds)
	if err != nil {
		return err
	}
	c.Target, err = chooseTarget(f.target)
	if err != nil {
		return err
	}
	if _, isSYCL := c.Target.(fuzz.SYCLTarget); isSYCL && !given("shrink") {
		c.Shrink = syclShrink
	}
	newest := c.Target.NewestGenerator()
	if !given("generator") {
		c.Generator = newest
	}
	if c.Generator < 1 || c.Generator > newest {
		return fmt.Errorf("--generator %d: this release has no such generator; its newest is %d", c.Generator, newest)
	}
	if err := checkFeatures(c.Target, c.Without); err != nil {
		return err
	}
	if f.replay != "" {
		return f.runSaved(cmd)
	}
	return f.runCampaign(cmd)
}

func chooseTarget(name string) (fuzz.Target, error) {
	for _, target := range catalogue.Targets() {
		if target.Name() == name {
			return target, nil
		}
	}
	return nil, fmt.Errorf("--target %q: choose kernels, commands or sycl", name)
}

func checkFeatures(target fuzz.Target, without []string) error {
	features := target.Features()
	for _, feature := range without {
		if features == nil {
			return errors.New("--without needs --target commands or sycl")
		}
		if !slices.Contains(features, feature) {
			return fmt.Errorf("--without %q: choose among %s", feature, strings.Join(features, ", "))
		}
	}
	return nil
}

func chooseBuilds(names []string) ([]harness.BuildMode, error) {
	var chosen []harness.BuildMode
	for _, name := range names {
		if name == "all" {
			chosen = append(chosen, slices.DeleteFunc(harness.BuildModes(), harness.BuildMode.NeedsFrontEnd)...)
			continue
		}
		var mode harness.BuildMode
		if err := mode.Set(name); err != nil {
			return nil, fmt.Errorf("--build %q: %w, all", name, err)
		}
		chosen = append(chosen, mode)
	}
	if chosen == nil {
		return nil, errors.New("--build needs at least one mode")
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// worker returns the device's configuration, after checking that every build mode works on the device.
func (f *fuzzFlags) worker(cmd *cobra.Command) (isolate.Config, error) {
	config, err := f.devices.worker(cmd)
	if err != nil {
		return config, err
	}
	settings := f.campaign.Settings
	if err := f.checkSYCL(config.Device); err != nil {
		return config, err
	}
	for _, mode := range f.campaign.Modes {
		settings.Build = mode
		if err := run.TryBuild(cmd.Context(), config, settings, cmd.ErrOrStderr()); err != nil {
			return config, err
		}
	}
	return config, nil
}

// checkSYCL checks that the target suits the device and the flags. For a SYCL target, it finds the compiler.
func (f *fuzzFlags) checkSYCL(device isolate.Target) error {
	c := &f.campaign
	_, isSYCL := c.Target.(fuzz.SYCLTarget)
	switch {
	case !isSYCL && device.IsSYCL():
		return errors.New("a SYCL device runs only the programs of --target sycl")
	case !isSYCL:
		return nil
	case device.Remote != nil:
		return errRemoteSYCL
	case !slices.Equal(c.Modes, []harness.BuildMode{harness.Optimised}) || c.Settings.BuildOptions != "":
		return errors.New("--build and --build-options are for OpenCL C: use --sycl-flags")
	}
	compiler, err := sycl.Find(cmp.Or(c.Settings.SYCLCompiler, sycl.DefaultCompiler), c.Settings.SYCLFlags)
	if err != nil {
		return exit.CannotRun.Wrap(fmt.Errorf("there is no %w", err))
	}
	f.syclTitle = compiler.Title
	return nil
}

func (f *fuzzFlags) runCampaign(cmd *cobra.Command) error {
	expect, warnings, err := f.expect.Load(nil)
	warn(cmd, warnings)
	if err != nil {
		return err
	}
	config, err := f.worker(cmd)
	if err != nil {
		return err
	}
	began := time.Now()
	header := f.header(config, began)
	expect, err = expect.For(header, config.Device.Identity(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	log := fuzzLog{
		cmd:     cmd,
		target:  f.campaign.Target,
		device:  config.Device.ID,
		expect:  expect,
		out:     f.out,
		program: f.program,
		flags:   slices.Concat(buildFlags(f.campaign.Settings), config.Flags),
	}
	if f.out != "" {
		if err := makeEmptyFolder(f.out); err != nil {
			return err
		}
		log.results, err = record.Open(f.out, header, false, nil)
		if err != nil {
			return err
		}
	}
	f.campaign.Found = log.add
	cmd.PrintErrf("fuzzing %v\n", config.Device.Identity())
	summary, err := f.campaign.Run(cmd.Context(), config, cmp.Or(f.jobs.given(cmd), pool.JobsFor(config.Device)))
	if err == nil {
		runner := run.Runner{Worker: config, Settings: f.campaign.Settings, Expect: expect, Program: f.program}
		log.exit, err = runner.Exit(cmd.Context(), summary.Ending)
	}
	log.judge(summary)
	log.summarise(summary, time.Since(began))
	closeErr := log.close(summary, time.Since(began), err == nil)
	err = errors.Join(err, closeErr)
	switch {
	case err != nil:
		return exit.CannotRun.Wrap(err)
	case log.anyUnexpected():
		return exit.Unexpected
	case summary.Checks == 0 && len(log.causes) == 0:
		return exit.CannotRun.Wrap(errors.New("every program was skipped: choose other seeds or another device"))
	}
	return nil
}

// buildFlags returns the flags that choose the compilers and their options.
func buildFlags(s harness.Settings) []string {
	return slices.Concat(run.CompilerFlags(s), run.SYCLFlags(s))
}

func (f *fuzzFlags) header(config isolate.Config, began time.Time) reports.Run {
	settings, modes := f.campaign.Settings, f.campaign.Modes
	settings.Build = modes[0]
	build := run.BuildOf(settings)
	for _, mode := range modes[1:] {
		build.Mode = build.ModeName() + "," + mode.String()
	}
	return reports.Run{
		Kind: reports.KindRun, Format: reports.Format, Version: release(), Started: began.UTC().Format(time.RFC3339),
		Seed: f.campaign.Seed, Profile: reports.FuzzProfile, Build: build, Layers: config.Device.Layers(),
		SYCL:    f.syclTitle,
		Devices: []reports.Device{config.Device.Identity()},
		Claims:  map[int][]string{config.Device.ID: config.Device.Claims()},
	}
}

func (f *fuzzFlags) runSaved(cmd *cobra.Command) error {
	target, program, err := fuzz.Load(f.replay, catalogue.Targets()...)
	if err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	f.campaign.Target = target
	config, err := f.worker(cmd)
	if err != nil {
		return err
	}
	w := isolate.NewWorker(config)
	defer w.Close()
	var faulty, ran bool
	for _, mode := range f.campaign.Modes {
		result, err := f.campaign.Replay(cmd.Context(), w, program, mode)
		if err != nil {
			return exit.CannotRun.Wrap(err)
		}
		verdict := fmt.Sprintf("%v: %s\n%s", mode, result.Status, result.Message)
		fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(verdict))
		faulty = faulty || result.Status.Faulty()
		ran = ran || result.Status != reports.Skip
	}
	switch {
	case faulty:
		return exit.Unexpected
	case !ran:
		return exit.CannotRun.Wrap(errors.New("the program was skipped: choose another device"))
	}
	return nil
}
