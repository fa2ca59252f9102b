package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"clconform/internal/exit"
	"clconform/internal/render"
	"clconform/internal/results"
	"clconform/internal/runner"
	"clconform/reports"
)

// reportMemory is where the collector starts to work harder, so that a million results fit in a gigabyte.
const reportMemory = 800 << 20

func reportCommand() *cobra.Command {
	var (
		format render.Format = "table"
		report render.Report
		files  runner.ExpectationFiles
		output string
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
			expect, _, err := files.Load(nil)
			if err != nil {
				return err
			}
			limitMemory(reportMemory)
			if report.Set, err = load(cmd, dirs...); err != nil {
				return err
			}
			defer report.Close()
			report.WithBaseline = files.Baseline != ""
			for _, c := range report.Columns {
				for _, row := range c.Rows {
					row.Verdict = expect.Judge(row.Result)
				}
			}
			return write(cmd, output, func(w io.Writer) error { return report.Write(w, format) })
		},
	}
	cmd.Flags().Var(&format, "format", strings.Join(render.Formats(), ", "))
	cmd.Flags().StringVar(&output, "output", "", "write to a `file` in place of standard output")
	cmd.Flags().BoolVar(&report.Fold, "fold", false, "in a baseline, make one line of a group that fails whole")
	cmd.Flags().StringVar(&files.Baseline, "baseline", "", "a `file` of expected outcomes, to set known faults apart")
	cmd.Flags().StringVar(&files.Flakes, "flakes", "", "a `file` of regular expressions: cases whose outcome may vary")
	completeFlag(cmd, "format", render.Formats()...)
	return cmd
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

// write sends content to standard output, or to a file that is replaced only once the content is whole.
func write(cmd *cobra.Command, name string, content func(io.Writer) error) error {
	if name == "" || name == "-" {
		return content(cmd.OutOrStdout())
	} else if filepath.Base(name) == reports.FileName {
		return fmt.Errorf("--output would replace the results in %s: give another name", name)
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() { // a device, a pipe or a link is written through
		file, err := os.Create(name)
		if err != nil {
			return fmt.Errorf("--output: %w", err)
		}
		return errors.Join(content(file), file.Close())
	}
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s (%w): give --output a file in a folder that exists and can be written", name, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }() // the error that led here says more
	if err := content(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
