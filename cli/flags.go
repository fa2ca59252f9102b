package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run"
	"clconform/internal/run/exit"
	"clconform/internal/run/pool"
	"clconform/internal/run/selection"
)

// deviceFlags are the flags of every command that uses a device.
type deviceFlags struct {
	selector, driver string // the values of --device and --driver
	timeout          time.Duration
	sycl             *harness.Settings // set if the command takes a SYCL compiler
	remote           remoteFlags
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.selector, "device", "",
		"the device to use: an index, part of a platform or device name, gpu, cpu or all "+
			"(default: the first GPU, else the first device)")
	flags.StringVar(&f.driver, "driver", "", "an .icd `file` or driver library to use in place of the installed ones")
	flags.DurationVar(&f.timeout, "timeout", isolate.DefaultTimeout, "the time limit of one case")
	f.remote.register(cmd)
}

// survey asks the drivers for their devices. It asks the SYCL implementation too, if a compiler is named and either
// listAll is set or no OpenCL device fits --device.
func (f *deviceFlags) survey(cmd *cobra.Command, listAll bool) (isolate.Inventory, error) {
	if f.timeout <= 0 {
		return isolate.Inventory{}, errors.New("--timeout must be a positive duration, such as 60s")
	}
	limit := min(max(f.timeout, 3*time.Second), 30*time.Second)
	machine, err := f.remote.machine(cmd)
	if err != nil {
		return isolate.Inventory{}, err
	}
	inventory, err := isolate.SurveyOn(cmd.Context(), machine, f.driver, limit)
	warn(cmd, inventory.Broken)
	if errors.Is(err, isolate.ErrDriverFile) {
		return inventory, fmt.Errorf("--driver: %w", err)
	}
	if f.sycl != nil && f.sycl.SYCLCompiler != "" && (listAll || !inventory.Offers(f.selector)) {
		if syclErr := inventory.AddSYCL(cmd.Context(), f.sycl.SYCLCompiler, f.sycl.SYCLFlags, limit); syclErr != nil {
			warn(cmd, []string{syclErr.Error()})
		} else {
			err = nil
		}
	}
	if err != nil {
		warn(cmd, inventory.Notes)
	}
	return inventory, exit.CannotRun.Wrap(err)
}

// workers returns, for each chosen device, the configuration of the worker processes that run its cases.
func (f *deviceFlags) workers(cmd *cobra.Command) ([]isolate.Config, error) {
	inventory, err := f.survey(cmd, false)
	if err != nil {
		return nil, err
	}
	devices, err := inventory.Select(f.selector)
	if err != nil {
		warn(cmd, inventory.Notes)
		return nil, exit.CannotRun.Wrap(err)
	}
	configs := make([]isolate.Config, len(devices))
	for i, device := range devices {
		configs[i] = inventory.Config(device, f.timeout)
	}
	return configs, nil
}

// worker is like workers, for a command that takes only one device.
func (f *deviceFlags) worker(cmd *cobra.Command) (isolate.Config, error) {
	configs, err := f.workers(cmd)
	if err != nil {
		return isolate.Config{}, err
	}
	if len(configs) > 1 {
		return isolate.Config{}, fmt.Errorf("%s takes one device: give --device its index", cmd.Name())
	}
	return configs[0], nil
}

// jobs is the value of -j.
type jobs int

func (j *jobs) register(cmd *cobra.Command) {
	*j = jobs(pool.DefaultJobs())
	cmd.Flags().VarP(j, "jobs", "j", "how many workers run at once")
}

// given is the value, or 0 if the flag was left out. The default then depends on the device's machine.
func (j *jobs) given(cmd *cobra.Command) int {
	if !cmd.Flags().Changed("jobs") {
		return 0
	}
	return int(*j)
}

func (j *jobs) String() string { return strconv.Itoa(int(*j)) }
func (j *jobs) Type() string   { return "N" }

func (j *jobs) Set(text string) error {
	const limit = 256
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > limit {
		return fmt.Errorf("give a number from 1 to %d", limit)
	}
	*j = jobs(n)
	return nil
}

func registerQuery(cmd *cobra.Command, q *selection.Query) {
	q.Profile = selection.Quick
	flags := cmd.Flags()
	flags.Var(&q.Profile, "profile", "quick runs a sample of every group; full runs every combination of parameters")
	flags.StringVar(&q.Label, "label", "", "select the cases whose labels match a Ginkgo filter `expression`")
	const fractionUsage = "select a fixed sample of every group, which has about 1/`N` of the cases"
	flags.Func("fraction", fractionUsage, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 {
			return errors.New("give a whole number, such as 10 for a tenth")
		}
		q.Fraction = n
		return nil
	})
	flags.Var(&q.Shard, "shard", "split the cases into N shards and select shard I, counted from 1")
	flags.StringVar(&q.Cases, "cases", "", "select the cases named in a `file`, in the file's order")
	completeFlag(cmd, "profile", string(selection.Quick), string(selection.Full))
}

func registerSeed(cmd *cobra.Command, settings *harness.Settings) {
	cmd.Flags().Uint64Var(&settings.Seed, "seed", 1, "the seed of every case's data")
}

func (f *deviceFlags) registerSYCL(cmd *cobra.Command, settings *harness.Settings) {
	f.sycl = settings
	registerProgram(cmd, "sycl-compiler", &settings.SYCLCompiler,
		"the `file` of the SYCL compiler (default: icpx, if it is on PATH)")
	cmd.Flags().StringVar(&settings.SYCLFlags, "sycl-flags", "",
		"`text` that replaces the SYCL compiler's flags (default: those that clconform knows for it)")
}

func registerProgram(cmd *cobra.Command, flag string, file *string, usage string) {
	cmd.Flags().Func(flag, usage, func(name string) error {
		path, err := exec.LookPath(name)
		if err != nil {
			return fmt.Errorf("it is not a program that can be run (%w)", err)
		}
		*file, err = filepath.Abs(path)
		return err
	})
}

// registerBuild adds the flags that choose how kernels are built.
func registerBuild(cmd *cobra.Command, settings *harness.Settings) {
	modes := strings.Join(buildModeNames(), ", ")
	usage := "the `mode` in which to build every kernel: " + modes + " (default optimised)"
	cmd.Flags().Func("build", usage, settings.Build.Set)
	completeFlag(cmd, "build", buildModeNames()...)
	registerCompiler(cmd, settings)
}

func registerCompiler(cmd *cobra.Command, settings *harness.Settings) {
	cmd.Flags().Func("build-options", "`text` to add to every kernel's build options", func(text string) (err error) {
		settings.BuildOptions, err = run.BuildOptions(settings.BuildOptions + " " + text)
		return err
	})
	registerProgram(cmd, "spirv-compiler", &settings.SPIRVCompiler,
		"the `file` of a program that makes SPIR-V (default: clang and llvm-spirv from PATH)")
}

func buildModeNames() (names []string) {
	for _, mode := range harness.BuildModes() {
		names = append(names, mode.String())
	}
	return names
}

func registerExpectations(cmd *cobra.Command, files *run.ExpectationFiles) {
	cmd.Flags().Func("baseline", "a `file` of expected outcomes, as name,Status lines", func(name string) error {
		if files.Baseline != "" && files.Baseline != name {
			return errors.New("a run can have only one baseline")
		}
		files.Baseline = name
		return nil
	})
	registerFlakes(cmd, files)
}

func registerFlakes(cmd *cobra.Command, files *run.ExpectationFiles) {
	cmd.Flags().StringArrayVar(&files.Flakes, "flakes", nil,
		"a `file` of regular expressions for the cases whose outcome may vary (may be repeated)")
}

func registerOutput(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "output", "", "write to a `file` in place of standard output")
}

func completeFlag(cmd *cobra.Command, flag string, choices ...string) {
	complete := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

// completeNames gives the shell's completions for a case name, as far as the next slash.
func (a *app) completeNames(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	choices := map[string]bool{}
	for _, c := range a.suite().Under(typed).Cases() {
		if rest, ok := strings.CutPrefix(c.Name, typed); ok {
			choices[typed+strings.SplitAfterN(rest, "/", 2)[0]] = true
		}
	}
	return slices.Sorted(maps.Keys(choices)), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

// makeEmptyFolder creates a folder if necessary, and checks that it is empty, so that nothing is overwritten.
func makeEmptyFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot write to the folder %s (%w): give --out another", dir, err)
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return fmt.Errorf("%s is not an empty folder: give --out another", dir)
	}
	return nil
}
