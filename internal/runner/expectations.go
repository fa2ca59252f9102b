package runner

import (
	"fmt"
	"os"
	"regexp"
	"slices"

	"clconform/harness"
	"clconform/internal/lines"
	"clconform/reports"
)

// ExpectationFiles names the files that say what a run should expect. Any may be empty.
type ExpectationFiles struct{ Baseline, Flakes, Skips string }

// Expectations judge results. The zero value expects no fault.
type Expectations struct {
	baseline      *reports.Baseline
	flakes, skips expressions
}

const skippedByUser = "listed in the skips file"

// Load reads the files, and warns of entries that match no case of the catalogue.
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
	names := make([]string, len(catalogue))
	for i, c := range catalogue {
		names[i] = c.Name
	}
	warnings = e.baseline.Unmatched(names)
	for _, x := range slices.Concat(e.flakes, e.skips) {
		if !slices.ContainsFunc(names, x.MatchString) {
			warnings = append(warnings, fmt.Sprintf("%v: %s matches no case", x.line, x.line.Text))
		}
	}
	return e, warnings, nil
}

// Judge is the baseline's verdict, except that a listed flake or skip is never unexpected.
func (e Expectations) Judge(r reports.Result) reports.Verdict {
	verdict := e.baseline.Judge(r)
	switch {
	case r.Cause == skippedByUser:
		return reports.Fine
	case !verdict.Unexpected() || verdict == reports.Broken || !e.flakes.match(r.Name):
		return verdict
	case r.Status.Faulty():
		return reports.Known
	}
	return reports.Fine
}

type expression struct {
	*regexp.Regexp
	line lines.Line
}

type expressions []expression

func (xs expressions) match(name string) bool {
	return slices.ContainsFunc(xs, func(x expression) bool { return x.MatchString(name) })
}

func readExpressions(file string) (xs expressions, err error) {
	if file == "" {
		return nil, nil
	}
	entries, err := lines.ReadColumn(file)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if _, err := regexp.Compile(entry.Text); err != nil {
			return nil, fmt.Errorf("%v: %w", entry, err)
		}
		compiled, err := regexp.Compile("(?i)" + entry.Text)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", entry, err)
		}
		xs = append(xs, expression{compiled, entry})
	}
	return xs, nil
}
