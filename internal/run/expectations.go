package run

import (
	"fmt"
	"io"
	"os"
	"slices"

	"clconform/internal/record"
	"clconform/internal/run/exit"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// ExpectationFiles names the files that say what a run should expect. Any may be empty.
type ExpectationFiles struct {
	Baseline      string
	Flakes, Skips []string // the lines of several files are combined
}

// Empty reports whether no file is named.
func (f ExpectationFiles) Empty() bool { return f.Baseline == "" && len(f.Flakes)+len(f.Skips) == 0 }

// Expectations are the loaded baseline (the known faults), flakes (the cases whose outcome may vary) and skips. The
// zero value expects no fault.
type Expectations struct {
	baseline      *reports.Baseline
	flakes, skips expressions
}

// Load reads the files. If it is given the names of all cases, it also warns about entries that match none or all
// of them.
func (f ExpectationFiles) Load(names []string) (e Expectations, warnings []string, err error) {
	if f.Baseline != "" {
		file, err := os.Open(f.Baseline)
		if err != nil {
			return e, nil, err
		}
		defer file.Close()
		e.baseline, err = reports.ReadBaseline(f.Baseline, file)
		if err != nil {
			return e, nil, err
		}
	}
	e.flakes, err = readExpressions(f.Flakes...)
	if err != nil {
		return e, nil, err
	}
	e.skips, err = readExpressions(f.Skips...)
	if err != nil {
		return e, nil, err
	}
	if len(names) == 0 {
		return e, e.baseline.Warnings(), nil
	}
	warnings = slices.Concat(
		e.flakes.check(names),
		e.skips.check(names),
		e.baseline.Warnings(),
		e.baseline.Unmatched(names),
	)
	return e, warnings, nil
}

// Baseline returns the baseline, or nil if there is none.
func (e Expectations) Baseline() *reports.Baseline { return e.baseline }

// For adapts the expectations to a run on one device. It writes a note for each difference from the run that the
// baseline was made from. It returns an error if the build modes differ.
func (e Expectations) For(run reports.Run, device reports.Device, notes io.Writer) (Expectations, error) {
	if err := e.baseline.CheckBuild(run.Build); err != nil {
		return e, exit.Usage.Wrap(err)
	}
	isFuzzRun := run.Profile == reports.FuzzProfile
	if seed := e.baseline.Record().Seed; isFuzzRun && seed != nil {
		run.Seed = *seed // the findings of the fuzzer do not depend on the seed
	}
	var differences []string
	e.baseline, differences = e.baseline.For(run.Seed, device)
	if then := e.baseline.Record().SYCL; then != "" && run.SYCL != "" && then != run.SYCL {
		differences = append(differences,
			fmt.Sprintf("the baseline was made with the SYCL compiler %s, and this is %s", then, run.SYCL))
	}
	if e.baseline.Outdated() && !isFuzzRun {
		differences = append(differences, "the baseline's record has an older version, so symptoms and warnings "+
			"are not compared: renew it with `report DIR --format baseline --output FILE`")
	}
	for _, difference := range differences {
		fmt.Fprintln(notes, "clconform: note:", plain.Line(difference))
	}
	return e, nil
}

// Judge sets a row's verdict from the baseline. For a listed flake, a change that could be random is never unexpected.
func (e Expectations) Judge(row *record.Row) {
	row.Verdict, row.Judgement = e.baseline.Compare(row.Result)
	if !row.Verdict.Unexpected() || !row.MayBeFlake(row.Result) || !e.flakes.match(row.Name) {
		return
	}
	row.Verdict, row.Judgement = reports.Fine, reports.Judgement{Change: reports.Other}
	if row.Status.Faulty() {
		row.Verdict = reports.Known
	}
}

// AddFixed adds a pass for each known fault that belongs to no case and did not appear in this run. See
// [record.Column.FixedExtras].
func (e Expectations) AddFixed(c *record.Column) {
	for _, name := range c.FixedExtras(e.baseline.Record()) {
		row := e.Row(reports.Result{
			Kind: reports.KindCase, Device: c.Device.ID, Name: name, Status: reports.Pass, Extra: true,
		})
		c.Rows = append(c.Rows, &row)
	}
}

// IsFlake reports whether a flakes file lists a case.
func (e Expectations) IsFlake(name string) bool { return e.flakes.match(name) }

// Row returns a result together with its verdict.
func (e Expectations) Row(result reports.Result) record.Row {
	row := record.Row{Result: result}
	e.Judge(&row)
	return row
}
