package cli

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run"
	"clconform/internal/run/exit"
)

// reportFlags are the flags of `report`.
type reportFlags struct {
	format render.Format
	report render.Report
	expect run.ExpectationFiles
	output string
	check  bool // exit with 1 if a result is unexpected or missing
}

func (a *app) reportCommand() *cobra.Command {
	f := reportFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Show saved results, of one device or of several side by side",
		Long: `Shows the results that --out saved. The shards of a run are merged, and so are a run and a benchmark
of the same device.`,
		Example: `  clconform report results/today --format html --output report.html
  clconform report shards/* --format junit --baseline known.csv --check --output junit.xml
  clconform report results/today --format baseline --output known.csv
  clconform report runs/* --format flakes --output known.flakes`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error { return f.run(cmd, a.suite(), dirs) },
	}
	registerExpectations(cmd, &f.expect)
	registerOutput(cmd, &f.output)
	flags := cmd.Flags()
	flags.Var(&f.format, "format", strings.Join(render.Formats(), ", "))
	flags.BoolVar(&f.report.Baseline.Fold, "fold", false,
		"in a baseline, replace the cases that fail under one condition with one pattern")
	flags.BoolVar(&f.report.Partial, "partial", false, "accept an unfinished run, or only some of the shards")
	flags.BoolVar(&f.report.All, "all", false, "list every bug and every case, not only the first few")
	flags.BoolVar(&f.check, "check", false, "exit with 1 if a result is unexpected or results are missing")
	completeFlag(cmd, "format", render.Formats()...)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, suite harness.Suite, dirs []string) error {
	report := f.report
	if report.Baseline.Fold && f.format != "baseline" {
		return errors.New("--fold needs --format baseline")
	}
	expect, err := loadExpectations(cmd, f.expect, suite)
	if err != nil {
		return err
	}
	limitMemory(reportMemory)
	report.Set, err = load(cmd, dirs...)
	if err != nil {
		return err
	}
	defer report.Close()
	report.WithBaseline = f.expect.Baseline != ""
	if err := judge(cmd, expect, report.Columns); err != nil {
		return err
	}
	verdict := run.CountOf(report.Columns).Verdict()
	// Describe the failures now, because updating the baseline changes the verdicts.
	var failures strings.Builder
	if f.check && verdict != nil {
		_ = report.WriteFailures(&failures) // a builder does not fail
	}
	switch f.format {
	case "baseline":
		err = f.writeBaseline(cmd, report, suite, expect)
	case "flakes":
		err = f.writeFlakes(cmd, report, expect)
	default:
		hasClaims := func(c *record.Column) bool { return len(c.Claims) > 0 }
		if f.format == "html" && slices.ContainsFunc(report.Columns, hasClaims) {
			report.Checks = catalogue.Checks(suite.Cases())
		}
		inputs := slices.Concat(report.Files(), f.expect.Flakes, []string{f.expect.Baseline})
		output := destination{name: f.output, inputs: inputs}
		err = output.write(cmd, func(w io.Writer) error { return report.Write(w, f.format) })
	}
	if err != nil || !f.check {
		return err
	}
	isOnScreen := f.format == "table" && (f.output == "" || f.output == "-")
	if verdict != nil && !isOnScreen {
		cmd.PrintErr(failures.String())
	}
	if len(report.Gaps()) > 0 {
		return exit.Unexpected.Wrap(errors.New("the results are incomplete"))
	}
	return verdict
}

// loadExpectations loads the baseline and the flakes for a command that runs no cases.
func loadExpectations(cmd *cobra.Command, files run.ExpectationFiles, suite harness.Suite) (run.Expectations, error) {
	var names []string
	if slices.ContainsFunc(files.Flakes, func(name string) bool { return name != "" }) {
		names = suite.Names() // needed to warn about a line that matches every case
	}
	expect, warnings, err := files.Load(names)
	warn(cmd, warnings)
	return expect, err
}

// judge sets the verdicts of saved results, as a run with this baseline and these flakes would have. Each column holds
// the results of one device.
func judge(cmd *cobra.Command, expect run.Expectations, columns []*record.Column) error {
	for _, c := range columns {
		header := c.Runs[0]
		header.Seed = c.Seed()
		forDevice, err := expect.For(header, c.Device, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		for _, row := range c.Rows {
			forDevice.Judge(row)
		}
		forDevice.AddFixed(c)
	}
	return nil
}

// reportMemory is the garbage collector's memory limit. With it, a million results fit in a gigabyte.
const reportMemory = 800 << 20

func limitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
		debug.SetGCPercent(400) // most of what is loaded stays, so early collections find little
	}
}

func load(cmd *cobra.Command, dirs ...string) (*record.Set, error) {
	set, err := record.Load(dirs...)
	if err == nil {
		warn(cmd, set.Warnings)
	}
	return set, err
}
