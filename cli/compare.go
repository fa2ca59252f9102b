package cli

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/exit"
)

// compareFlags are those of `compare`.
type compareFlags struct {
	threshold      float64
	format, output string
	all            bool
}

var comparisonPages = map[string]func(io.Writer) *render.Page{"table": render.Terminal, "markdown": render.Markdown}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two runs; exit with 1 on a regression",
		Example: `  clconform compare results/monday results/tuesday
  clconform compare old new --format markdown --output changes.md`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error { return f.run(cmd, dirs[0], dirs[1]) },
	}
	registerOutput(cmd, &f.output)
	flags := cmd.Flags()
	flags.Float64Var(&f.threshold, "threshold", 5,
		"ignore bandwidth changes up to this many `percent`, and any within the measured noise")
	flags.StringVar(&f.format, "format", "table", "table or markdown")
	flags.BoolVar(&f.all, "all", false, "list every change, not only the first few")
	completeFlag(cmd, "format", "table", "markdown")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, oldDir, newDir string) error {
	newPage := comparisonPages[strings.ToLower(f.format)]
	if newPage == nil {
		return errors.New("--format is table or markdown here; `clconform report OLD NEW` offers the others, side by side")
	}
	if f.threshold < 0 || math.IsNaN(f.threshold) {
		return errors.New("--threshold is a percentage, 0 or more")
	}
	limitMemory(2 * reportMemory)
	old, err := load(cmd, oldDir)
	if err != nil {
		return err
	}
	defer old.Close()
	now, err := load(cmd, newDir)
	if err != nil {
		return err
	}
	defer now.Close()
	comparisons, err := record.Compare(old, now, f.threshold)
	if err != nil {
		return err
	}
	err = write(cmd, f.output, func(w io.Writer) error {
		page := newPage(w)
		for _, c := range comparisons {
			page.Comparison(c, f.all)
		}
		return page.Flush()
	})
	if err == nil && slices.ContainsFunc(comparisons, (*record.Comparison).Regressed) {
		return exit.Unexpected
	}
	return err
}
