package cli

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run"
	"clconform/internal/run/selection"
)

// compareFlags are the flags of `compare`.
type compareFlags struct {
	threshold float64
	format    pageFormat
	output    string
	all       bool // list every change, not only the first few
	expect    run.ExpectationFiles
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW | OLD... -- NEW...",
		Short: "Show what changed between two runs; exit with 1 on a regression",
		Example: `  clconform compare results/monday results/tuesday
  clconform compare old new --format markdown --output changes.md
  clconform compare bench/old/* -- bench/new/*`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error { return f.run(cmd, a.suite(), dirs) },
	}
	registerOutput(cmd, &f.output)
	registerFlakes(cmd, &f.expect)
	flags := cmd.Flags()
	flags.Float64Var(&f.threshold, "threshold", 5,
		"ignore changes in speed up to this many `percent`; without this flag, the limit is 3 if there are enough "+
			"rounds for a statistical test, and otherwise 40 for a host transfer and 65 for a launch")
	f.format.register(cmd)
	flags.BoolVar(&f.all, "all", false, "list every change, not only the first few")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, suite harness.Suite, dirs []string) error {
	split := 1
	if len(dirs) > 2 {
		split = cmd.ArgsLenAtDash()
	}
	if split < 1 || split >= len(dirs) {
		return errors.New("give two runs, or put -- between the old ones and the new")
	}
	// The percentages are those in the help of --threshold.
	threshold := record.Threshold{Tested: 3, Untested: f.threshold, Transfer: 40, Launch: 65}
	if cmd.Flags().Changed("threshold") {
		threshold = record.Threshold{Tested: f.threshold, Untested: f.threshold}
	}
	if f.threshold < 0 || math.IsNaN(f.threshold) {
		return errors.New("--threshold must be a percentage of 0 or more")
	}
	expect, err := loadExpectations(cmd, f.expect, suite)
	if err != nil {
		return err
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
	old.MergeRuns()
	now.MergeRuns()
	options := record.Options{Threshold: threshold, IsFlake: expect.IsFlake, Selected: selection.Recorded(suite)}
	comparisons, err := record.Compare(old, now, options)
	if err != nil {
		return err
	}
	output := destination{name: f.output, inputs: slices.Concat(old.Files(), now.Files(), f.expect.Flakes)}
	if err := output.write(cmd, func(w io.Writer) error { return f.show(w, comparisons) }); err != nil {
		return err
	}
	return run.VerdictOn(comparisons)
}

func (f *compareFlags) show(w io.Writer, comparisons []*record.Comparison) error {
	if f.format == asJSON {
		return render.ComparisonsAsJSON(w, comparisons)
	}
	page := f.format.page(w)
	page.Comparisons(comparisons, f.all)
	return page.Flush()
}
