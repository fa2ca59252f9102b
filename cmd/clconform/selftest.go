package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"clconform/internal/catalogue"
	"clconform/internal/exit"
	"clconform/internal/faults"
	"clconform/internal/pattern"
	"clconform/internal/render"
	"clconform/internal/selftest"
)

func selftestCommand() *cobra.Command {
	var devices deviceFlags
	var tester selftest.Tester
	cmd := &cobra.Command{
		Use:   "selftest [PATTERN...]",
		Short: "Make a real driver wrong in one way at a time, and see that the suites notice",
		Long: `Runs the quick profile through each injected fault until a case catches it, and through each legal variation to
see that none raises an alarm. Those that only measuring can show go through a few benchmarks instead.
Patterns select faults by name.`,
		Example: "  clconform selftest\n  clconform selftest images --list",
	}
	devices.register(cmd)
	jobs := registerJobs(cmd)
	cmd.Flags().Uint64Var(&tester.Settings.Seed, "seed", 1, "the seed of every case's data")
	list := cmd.Flags().Bool("list", false, "only list the faults")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		chosen, err := chooseFaults(patterns)
		if err != nil {
			return err
		}
		if *list {
			for _, fault := range chosen {
				fmt.Fprintln(cmd.OutOrStdout(), fault.Name+map[bool]string{true: "\tlegal"}[fault.Legal])
			}
			return nil
		}
		if tester.Worker, _, err = devices.worker(cmd); err != nil {
			return err
		}
		tester.Jobs, tester.Cases = int(*jobs), catalogue.Listed().Cases()
		defer tester.Close()
		return runSelftest(cmd, &tester, chosen)
	}
	return cmd
}

func chooseFaults(patterns []string) ([]faults.Fault, error) {
	all := faults.All()
	for _, text := range patterns {
		if !slices.ContainsFunc(all, func(f faults.Fault) bool { return pattern.Parse(text).Matches(f.Name) }) {
			return nil, fmt.Errorf("no fault matches %q: `clconform selftest --list` shows the names", text)
		}
	}
	return slices.DeleteFunc(all, func(f faults.Fault) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(text string) bool { return pattern.Parse(text).Matches(f.Name) })
	}), nil
}

func runSelftest(cmd *cobra.Command, tester *selftest.Tester, chosen []faults.Fault) error {
	page := render.Terminal(cmd.OutOrStdout())
	page.Heading(tester.Worker.Device.Identity().String())
	var rows [][]string
	count, bad := map[selftest.Verdict]int{}, 0
	for i, fault := range chosen {
		report, err := tester.Try(cmd.Context(), fault)
		if err != nil {
			return exit.CannotRun.Wrap(err)
		}
		cmd.PrintErrf("%d of %d: %s: %s\n", i+1, len(chosen), fault.Name, report.Verdict)
		rows = append(rows, []string{
			fault.Name, string(report.Verdict), fmt.Sprintf("%.1f", report.Took.Seconds()), cmp.Or(report.Result.Name, report.Result.Message),
		})
		count[report.Verdict]++
		if report.Verdict.Bad() {
			bad++
			page.Heading(fault.Name + ": " + string(report.Verdict))
			page.Block(cmp.Or(report.Result.Message, "no case noticed it"))
		}
	}
	page.Table([]string{"fault", "verdict", "seconds", "first case that noticed"}, rows)
	page.Verdict(bad == 0, fmt.Sprintf("%d faults caught, %d survived; %d legal variations accepted, %d false alarms; %d malformed, %d do not apply",
		count[selftest.Caught], count[selftest.Survived], count[selftest.Accepted], count[selftest.FalseAlarm], count[selftest.Malformed], count[selftest.Inapplicable]))
	if err := page.Flush(); err != nil || count[selftest.Inapplicable] == len(chosen) {
		return cmp.Or(exit.CannotRun.Wrap(err), error(exit.CannotRun))
	} else if bad > 0 {
		return exit.Unexpected
	}
	return nil
}
