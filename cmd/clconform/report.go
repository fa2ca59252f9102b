package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/exit"
	"clconform/internal/plain"
	"clconform/internal/render"
	"clconform/internal/results"
	"clconform/internal/runner"
)

// reportMemory is where the collector starts to work harder, so that a million results fit in a gigabyte.
const reportMemory = 800 << 20

func reportCommand() *cobra.Command {
	var (
		format render.Format = "table"
		report render.Report
		files  runner.ExpectationFiles
		output string
		check  bool
	)
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Show saved results, of one device or of several side by side",
		Long:  "Shows the results that --out saved. The shards of a run are merged, and so are a run and a benchmark of one device.",
		Example: `  clconform report results/today --format html --output report.html
  clconform report shards/* --format junit --baseline known.csv --output junit.xml
  clconform report results/today --format baseline --output known.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if report.Fold && format != "baseline" {
				return errors.New("--fold goes with --format baseline")
			}
			expect, warnings, err := files.Load(nil)
			if warn(cmd, warnings); err != nil {
				return err
			}
			limitMemory(reportMemory)
			if report.Set, err = load(cmd, dirs...); err != nil {
				return err
			}
			defer report.Close()
			report.WithBaseline = files.Baseline != ""
			unexpected := judge(cmd, report.Columns, expect)
			err = write(cmd, output, func(w io.Writer) error { return report.Write(w, format) })
			if err == nil && check && unexpected+len(report.Gaps()) > 0 {
				return exit.Unexpected.Wrap(fmt.Errorf("%d unexpected results, %d gaps in the run", unexpected, len(report.Gaps())))
			}
			return err
		},
	}
	cmd.Flags().Var(&format, "format", strings.Join(render.Formats(), ", "))
	cmd.Flags().StringVar(&output, "output", "", "write to a `file` in place of standard output")
	cmd.Flags().BoolVar(&report.Fold, "fold", false, "in a baseline, make one line of a group that fails whole")
	cmd.Flags().BoolVar(&check, "check", false, "exit with 1 if a result is unexpected, a run unfinished or a shard missing")
	cmd.Flags().BoolVar(&report.Partial, "partial", false, "accept an unfinished run, or only some of the shards")
	cmd.Flags().StringVar(&files.Baseline, "baseline", "", "a `file` of expected outcomes, to set known faults apart")
	cmd.Flags().StringVar(&files.Flakes, "flakes", "", "a `file` of regular expressions: cases whose outcome may vary")
	completeFlag(cmd, "format", render.Formats()...)
	return cmd
}

// judge gives each row its verdict, and counts the unexpected ones.
func judge(cmd *cobra.Command, columns []*results.Column, expect runner.Expectations) (unexpected int) {
	for _, c := range columns {
		fitted, differences := expect.For(c.Seed(), c.Device)
		for _, difference := range differences {
			cmd.PrintErrln("clconform: note:", plain.Line(difference))
		}
		for _, row := range c.Rows {
			if fitted.Judge(row); row.Verdict.Unexpected() {
				unexpected++
			}
		}
	}
	return unexpected
}

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compare OLD NEW",
		Short:   "Show what changed between two runs; exit with 1 on a regression",
		Example: "  clconform compare results/monday results/tuesday\n  clconform compare old new --format markdown --output changes.md",
		Args:    cobra.ExactArgs(2),
	}
	threshold := cmd.Flags().Float64("threshold", 5, "ignore bandwidth changes up to this many `percent`, and any within the measured noise")
	format := cmd.Flags().String("format", "table", "table or markdown")
	output := cmd.Flags().String("output", "", "write to a `file` in place of standard output")
	all := cmd.Flags().Bool("all", false, "list every change, not only the first few")
	completeFlag(cmd, "format", "table", "markdown")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		newPage := map[string]func(io.Writer) *render.Page{"table": render.Terminal, "markdown": render.Markdown}[strings.ToLower(*format)]
		if newPage == nil {
			return errors.New("--format is table or markdown here; `clconform report OLD NEW` offers the others, side by side")
		} else if !(*threshold >= 0) {
			return errors.New("--threshold is a percentage, 0 or more")
		}
		var sets [2]*results.Set
		limitMemory(int64(len(sets)) * reportMemory)
		for i, dir := range dirs {
			set, err := load(cmd, dir)
			if err != nil {
				return err
			}
			defer set.Close()
			sets[i] = set
		}
		comparisons, err := results.Compare(sets[0], sets[1], *threshold)
		if err != nil {
			return err
		}
		var verdict error
		err = write(cmd, *output, func(w io.Writer) error {
			page := newPage(w)
			for _, c := range comparisons {
				if page.Comparison(c, *all); c.Regressed() {
					verdict = exit.Unexpected
				}
			}
			return page.Flush()
		})
		if err != nil {
			return err
		}
		return verdict
	}
	return cmd
}

func limitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
		debug.SetGCPercent(400) // most of what is loaded stays, so early collections find little
	}
}

func load(cmd *cobra.Command, dirs ...string) (*results.Set, error) {
	set, err := results.Load(dirs...)
	if err == nil {
		warn(cmd, set.Warnings)
	}
	return set, err
}
