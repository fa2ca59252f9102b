package run

import (
	"fmt"
	"io"
	"os"
	"slices"

	"clconform/harness"
	"clconform/internal/record"
	"clconform/internal/run/selection"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// ExpectationFiles names the files that say what a run should expect. Any may be empty.
type ExpectationFiles struct{ Baseline, Flakes, Skips string }

// Expectations judge results. The zero value expects no fault.
type Expectations struct {
	baseline      *reports.Baseline
	flakes, skips expressions
}

// Load reads the files. Given a catalogue, it warns of entries that match none of its cases, or all.
func (f ExpectationFiles) Load(catalogue []harness.Case) (e Expectations, warnings []string, err error) {
	if f.Baseline != "" {
		file, err := os.Open(f.Baseline)
		if err != nil {
			return e, nil, err
		}
		defer file.Close()
		if e.baseline, err = reports.ReadBaseline(f.Baseline, file); err != nil {
			return e, nil, err
		}
	}
	if e.flakes, err = readExpressions(f.Flakes); err != nil {
		return e, nil, err
	}
	if e.skips, err = readExpressions(f.Skips); err != nil {
		return e, nil, err
	}
	if len(catalogue) == 0 {
		return e, e.baseline.Warnings(), nil
	}
	names := selection.Names(catalogue)
	return e, slices.Concat(e.flakes.survey(names), e.skips.survey(names), e.baseline.Warnings(), e.baseline.Unmatched(names)), nil
}

// For fits the expectations to a run's seed and device, and notes how these differ from the baseline's.
func (e Expectations) For(seed uint64, device reports.Device, notes io.Writer) Expectations {
	var differences []string
	e.baseline, differences = e.baseline.For(seed, device)
	for _, difference := range differences {
		fmt.Fprintln(notes, "clconform: note:", plain.Line(difference))
	}
	return e
}

// Judge gives a row the baseline's verdict, except that a listed flake or skip is never unexpected. A flake may
// not become a skip, though: that is a feature lost.
func (e Expectations) Judge(row *record.Row) {
	row.Verdict, row.Change = e.baseline.Explain(row.Result)
	lost := row.Status == reports.Skip && row.Verdict == reports.Changed
	switch {
	case row.Cause == record.SkippedByUser:
		row.Verdict, row.Change = reports.Fine, ""
	case !row.Verdict.Unexpected() || row.Verdict == reports.Broken || lost || !e.flakes.match(row.Name):
	case row.Status.Faulty():
		row.Verdict, row.Change = reports.Known, ""
	default:
		row.Verdict, row.Change = reports.Fine, ""
	}
}

// IsFlake tells whether the flakes file lists a case.
func (e Expectations) IsFlake(name string) bool { return e.flakes.match(name) }

func (e Expectations) row(result reports.Result) record.Row {
	row := record.Row{Result: result}
	e.Judge(&row)
	return row
}
