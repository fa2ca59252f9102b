package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/record/render"
	"clconform/internal/run"
	"clconform/internal/run/exit"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
)

// selftestFlags are the flags of `selftest`.
type selftestFlags struct {
	devices  deviceFlags
	jobs     jobs
	settings harness.Settings
	list     bool // only list the faults
}

func selftestCommand() *cobra.Command {
	var f selftestFlags
	cmd := &cobra.Command{
		Use:   "selftest [PATTERN...]",
		Short: "Inject faults into a real driver, and check that the suites detect them",
		Long: `Injects one fault at a time, and runs the quick profile until a case detects it. Also injects legal
variations, which the specification allows, and checks that no case fails. A fault that only a
measurement can detect is tested with a few benchmarks. Patterns select faults by name.`,
		Example: "  clconform selftest\n  clconform selftest images --list",
		RunE:    f.run,
	}
	f.devices.register(cmd)
	f.jobs.register(cmd)
	registerSeed(cmd, &f.settings)
	registerBuild(cmd, &f.settings)
	f.devices.registerSYCL(cmd, &f.settings)
	cmd.Flags().BoolVar(&f.list, "list", false, "only list the faults")
	return cmd
}

func (f *selftestFlags) run(cmd *cobra.Command, patterns []string) error {
	chosen, err := chooseFaults(patterns)
	if err != nil {
		return err
	}
	if f.list {
		listFaults(cmd.OutOrStdout(), chosen)
		return nil
	}
	config, err := f.devices.worker(cmd)
	if err != nil {
		return err
	}
	if err := run.TryBuild(cmd.Context(), config, f.settings, cmd.ErrOrStderr()); err != nil {
		return err
	}
	tester := &selftest.Tester{
		Worker:   config,
		Jobs:     int(f.jobs),
		Settings: f.settings,
		Cases:    catalogue.Listed().Cases(),
	}
	defer tester.Close()
	return runSelftest(cmd, tester, chosen)
}

func listFaults(out io.Writer, chosen []faults.Fault) {
	for _, fault := range chosen {
		if fault.Legal {
			fmt.Fprintln(out, fault.Name+"\tlegal")
		} else {
			fmt.Fprintln(out, fault.Name)
		}
	}
}

func chooseFaults(patterns []string) ([]faults.Fault, error) {
	all := faults.All()
	if len(patterns) == 0 {
		return all, nil
	}
	chosen := map[string]bool{}
	for _, text := range patterns {
		matched := false
		for _, fault := range all {
			if pattern.Parse(text).Matches(fault.Name) {
				chosen[fault.Name], matched = true, true
			}
		}
		if !matched {
			return nil, fmt.Errorf("no fault matches %q: `clconform selftest --list` shows the names", text)
		}
	}
	return slices.DeleteFunc(all, func(f faults.Fault) bool { return !chosen[f.Name] }), nil
}

func runSelftest(cmd *cobra.Command, tester *selftest.Tester, chosen []faults.Fault) error {
	page := render.Terminal(cmd.OutOrStdout())
	page.Heading(tester.Worker.Device.Identity().String())
	byFault := map[string]selftest.Report{}
	err := tester.TryAll(cmd.Context(), chosen, func(fault faults.Fault, report selftest.Report) {
		byFault[fault.Name] = report
		cmd.PrintErrf("%d of %d: %s: %s\n", len(byFault), len(chosen), fault.Name, report.Verdict)
	})
	if err != nil {
		return exit.CannotRun.Wrap(err)
	}
	var rows [][]string
	count, bad := map[selftest.Verdict]int{}, 0
	for _, fault := range chosen {
		report := byFault[fault.Name]
		rows = append(rows, []string{
			fault.Name, string(report.Verdict), fmt.Sprintf("%.1f", report.Took.Seconds()),
			cmp.Or(report.Result.Name, report.Result.Message),
		})
		count[report.Verdict]++
		if report.Verdict.Bad() {
			bad++
			page.Heading(fault.Name + ": " + string(report.Verdict))
			page.Block(cmp.Or(report.Result.Message, "no case noticed it"))
		}
	}
	page.Table([]string{"fault", "verdict", "seconds", "first case that noticed"}, rows)
	// A fault has survived if no case detects it. It is malformed if injecting it broke a build or the suite itself,
	// which proves nothing.
	page.Verdict(bad == 0, fmt.Sprintf(
		"%s caught, %d survived; %s accepted, %s; %d malformed, %d not applicable",
		plain.Count(count[selftest.Caught], "fault"), count[selftest.Survived],
		plain.Count(count[selftest.Accepted], "legal variation"),
		plain.Count(count[selftest.FalseAlarm], "false alarm"),
		count[selftest.Malformed], count[selftest.Inapplicable]))
	switch err := page.Flush(); {
	case err != nil:
		return err
	case count[selftest.Inapplicable] == len(chosen):
		return exit.CannotRun
	case bad > 0:
		return exit.Unexpected
	}
	return nil
}
