package cli

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/exit"
)

// compareFlags are those of `compare`.
type compareFlags struct {
	threshold float64
	format    pageFormat
	output    string
	all       bool
}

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
	f.format.register(cmd)
	flags.BoolVar(&f.all, "all", false, "list every change, not only the first few")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, oldDir, newDir string) error {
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
	err = write(cmd, f.output, func(w io.Writer) error { return f.show(w, comparisons) })
	if err == nil && slices.ContainsFunc(comparisons, (*record.Comparison).Regressed) {
		return exit.Unexpected
	}
	return err
}

func (f *compareFlags) show(w io.Writer, comparisons []*record.Comparison) error {
	if f.format == asJSON {
		return render.ComparisonsAsJSON(w, comparisons)
	}
	page := f.format.page(w)
	page.Comparisons(comparisons, f.all)
	return page.Flush()
}
