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
		Use:   "compare OLD NEW | OLD... -- NEW...",
		Short: "Show what changed between two runs; exit with 1 on a regression",
		Example: `  clconform compare results/monday results/tuesday
  clconform compare old new --format markdown --output changes.md
  clconform compare bench/old/* -- bench/new/*`,
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,
	}
	registerOutput(cmd, &f.output)
	flags := cmd.Flags()
	flags.Float64Var(&f.threshold, "threshold", 5,
		"ignore changes of a figure up to this many `percent`; if left out, 3 where there are rounds enough for a test, "+
			"and where there are not, 40 for a host transfer and 65 for a launch")
	f.format.register(cmd)
	flags.BoolVar(&f.all, "all", false, "list every change, not only the first few")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, dirs []string) error {
	split := 1
	if len(dirs) > 2 {
		split = cmd.ArgsLenAtDash()
	}
	if split < 1 || split >= len(dirs) {
		return errors.New("give two runs, or put -- between the old ones and the new")
	}
	threshold := record.Threshold{Tested: 3, Untested: f.threshold, Transfer: 40, Launch: 65}
	if cmd.Flags().Changed("threshold") {
		threshold = record.Threshold{Tested: f.threshold, Untested: f.threshold}
	}
	if f.threshold < 0 || math.IsNaN(f.threshold) {
		return errors.New("--threshold is a percentage, 0 or more")
	}
	limitMemory(2 * reportMemory)
	old, err := load(cmd, dirs[:split]...)
	if err != nil {
		return err
	}
	defer old.Close()
	now, err := load(cmd, dirs[split:]...)
	if err != nil {
		return err
	}
	defer now.Close()
	old.Pool()
	now.Pool()
	comparisons, err := record.Compare(old, now, threshold)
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
