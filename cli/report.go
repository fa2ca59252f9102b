package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run"
	"clconform/internal/run/exit"
	"clconform/internal/run/selection"
	"clconform/internal/text/lines"
)

// reportFlags are those of `report`.
type reportFlags struct {
	format render.Format
	report render.Report
	expect run.ExpectationFiles
	output string
	check  bool
}

func (a *app) reportCommand() *cobra.Command {
	f := reportFlags{format: "table"}
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Show saved results, of one device or of several side by side",
		Long:  "Shows the results that --out saved. The shards of a run are merged, and so are a run and a benchmark of one device.",
		Example: `  clconform report results/today --format html --output report.html
  clconform report shards/* --format junit --baseline known.csv --check --output junit.xml
  clconform report results/today --format baseline --output known.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error { return f.run(cmd, a.suite(), dirs) },
	}
	registerExpectations(cmd, &f.expect)
	registerOutput(cmd, &f.output)
	flags := cmd.Flags()
	flags.Var(&f.format, "format", strings.Join(render.Formats(), ", "))
	flags.BoolVar(&f.report.Fold, "fold", false, "in a baseline, make one line of the cases that fail under one condition")
	flags.BoolVar(&f.report.Partial, "partial", false, "accept an unfinished run, or only some of the shards")
	flags.BoolVar(&f.check, "check", false, "exit with 1 if a result is unexpected, a run unfinished or a shard missing")
	completeFlag(cmd, "format", render.Formats()...)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, suite harness.Suite, dirs []string) error {
	report := f.report
	if report.Fold && f.format != "baseline" {
		return errors.New("--fold goes with --format baseline")
	}
	var cases []harness.Case
	if f.expect.Flakes != "" { // a line that matches every case would open the gate
		cases = suite.Cases()
	}
	expect, warnings, err := f.expect.Load(cases)
	warn(cmd, warnings)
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
	switch f.format {
	case "html":
		report.Checks = catalogue.Checks(suite.Cases())
	case "baseline":
		if report.Earlier, err = f.earlier(cmd, suite, report.Columns); err != nil {
			return err
		}
		report.Earlier.IsFlake = expect.IsFlake
	}
	for _, c := range report.Columns {
		fitted := expect.For(c.Seed(), c.Device, cmd.ErrOrStderr())
		for _, row := range c.Rows {
			fitted.Judge(row)
		}
	}
	err = write(cmd, f.output, func(w io.Writer) error { return report.Write(w, f.format) })
	switch {
	case err != nil || !f.check:
		return err
	case len(report.Gaps()) > 0:
		return exit.Unexpected.Wrap(errors.New("the results are incomplete"))
	}
	return run.CountOf(report.Columns).Verdict()
}

var baselineMark = regexp.MustCompile(`(?im)^#|\b(fail|crash|timeout|warn|skip|pass)\b`)

// earlier reads the baseline to update: that of --baseline, or else the one that --output would replace.
func (f *reportFlags) earlier(cmd *cobra.Command, suite harness.Suite, columns []*record.Column) (e render.Earlier, err error) {
	e.File = cmp.Or(f.expect.Baseline, f.output)
	e.Catalogue = sync.OnceValue(func() []string { return selection.Names(suite.Cases()) })
	raw, err := lines.ReadRegular(e.File, lines.MaxSize)
	if err == nil {
		e.Text, err = lines.Decode(e.File, raw)
	}
	if f.expect.Baseline != "" {
		return e, err
	}
	if err != nil || strings.HasPrefix(e.File, "/dev/") || !baselineMark.MatchString(e.Text) {
		return render.Earlier{}, nil // no file, or another kind, which is replaced as in any format
	}
	old, _, err := run.ExpectationFiles{Baseline: e.File}.Load(nil)
	for _, c := range columns {
		old.For(c.Seed(), c.Device, cmd.ErrOrStderr()) // for its notes
	}
	return e, err
}

// reportMemory is where the collector starts to work harder, so that a million results fit in a gigabyte.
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
