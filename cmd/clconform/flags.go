package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"clconform/internal/catalogue"
	"clconform/internal/exit"
	"clconform/internal/runner"
	"clconform/internal/selection"
	"clconform/internal/supervisor"
)

// deviceFlags are those of every command that uses a device.
type deviceFlags struct {
	selector, driver string
	timeout          time.Duration
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.selector, "device", "", "an index, part of a platform or device name, gpu, cpu or all (default: the first GPU, else the first device)")
	flags.StringVar(&f.driver, "driver", "", "an .icd `file` or driver library to use in place of the installed ones")
	flags.DurationVar(&f.timeout, "timeout", supervisor.DefaultTimeout, "the time limit of one case")
}

func (f *deviceFlags) survey(cmd *cobra.Command) (supervisor.Inventory, error) {
	if f.timeout <= 0 {
		return supervisor.Inventory{}, errors.New("--timeout must be a positive duration, such as 60s")
	}
	inventory, err := supervisor.Survey(cmd.Context(), f.driver, min(max(f.timeout, 3*time.Second), 30*time.Second))
	warn(cmd, inventory.Broken)
	if errors.Is(err, supervisor.ErrDriverFile) {
		return inventory, fmt.Errorf("--driver: %w", err)
	} else if err != nil {
		warn(cmd, inventory.Notes)
	}
	return inventory, exit.CannotRun.Wrap(err)
}

// targets gives the chosen devices.
func (f *deviceFlags) targets(cmd *cobra.Command) ([]runner.Target, error) {
	inventory, err := f.survey(cmd)
	if err != nil {
		return nil, err
	}
	devices, err := inventory.Select(f.selector)
	if err != nil {
		warn(cmd, inventory.Notes)
		return nil, exit.CannotRun.Wrap(err)
	}
	targets := make([]runner.Target, len(devices))
	for i, device := range devices {
		targets[i] = runner.Target{Device: device, Flags: inventory.Flags(f.driver, device, f.timeout)}
	}
	return targets, nil
}

// worker gives the one chosen device, for a command that cannot take several.
func (f *deviceFlags) worker(cmd *cobra.Command) (supervisor.Config, runner.Target, error) {
	targets, err := f.targets(cmd)
	if err != nil {
		return supervisor.Config{}, runner.Target{}, err
	} else if len(targets) > 1 {
		return supervisor.Config{}, runner.Target{}, fmt.Errorf("%s takes one device: give --device its index", cmd.Name())
	}
	return supervisor.Config{Device: targets[0].Device, Timeout: f.timeout}, targets[0], nil
}

// jobs is the value of -j.
type jobs int

func registerJobs(cmd *cobra.Command) *jobs {
	j := jobs(supervisor.DefaultJobs())
	cmd.Flags().VarP(&j, "jobs", "j", "how many workers run at once")
	return &j
}

func (j *jobs) String() string { return strconv.Itoa(int(*j)) }
func (j *jobs) Type() string   { return "N" }

func (j *jobs) Set(text string) error {
	const most = 256
	n, _ := strconv.Atoi(text)
	if *j = jobs(n); n < 1 || n > most {
		return fmt.Errorf("give a number from 1 to %d", most)
	}
	return nil
}

func registerQuery(cmd *cobra.Command) *selection.Query {
	q := &selection.Query{Profile: selection.Quick}
	cmd.Flags().Var(&q.Profile, "profile", "quick covers every test, full crosses every parameter")
	cmd.Flags().StringVar(&q.Label, "label", "", "keep the cases whose labels satisfy a Ginkgo filter `expression`")
	cmd.Flags().Var(&q.Shard, "shard", "take part I of N, counted from 1")
	cmd.Flags().StringVar(&q.Cases, "cases", "", "take the cases named in a `file`, in its order")
	completeFlag(cmd, "profile", string(selection.Quick), string(selection.Full))
	cmd.ValidArgsFunction = completeNames
	return q
}

func completeFlag(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// completeNames completes a pattern a segment at a time.
func completeNames(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	choices := map[string]bool{}
	for _, c := range catalogue.Listed().Cases() {
		if rest, ok := strings.CutPrefix(c.Name, typed); ok {
			choices[typed+strings.SplitAfterN(rest, "/", 2)[0]] = true
		}
	}
	return slices.Sorted(maps.Keys(choices)), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

// emptyFolder makes sure that a command's output can be written without overwriting anything.
func emptyFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot write to the folder %s (%w): give --out another", dir, err)
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return fmt.Errorf("%s is not an empty folder: give --out another", dir)
	}
	return nil
}
