package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"clconform/internal/isolate"
	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/exit"
	"clconform/internal/sycl"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Count counts the results of a run by their verdicts.
type Count struct {
	Cases, Skips int
	hostSkips    int             // the cases that the host lacks a tool for, wholly or in part
	badFiles     map[string]bool // the user's files that cannot be used
	fileErrors   int             // the number of cases in the bad files
	verdicts     map[reports.Verdict]int
	brokenSYCL   string // what is wrong with the SYCL compiler, if the user named it
}

// CountOf counts the results (rows) of all devices (columns). An Extra result belongs to no case.
func CountOf(columns []*record.Column) Count {
	count := Count{verdicts: map[reports.Verdict]int{}, badFiles: map[string]bool{}}
	for _, c := range columns {
		namesCompiler := slices.ContainsFunc(c.Runs, func(r reports.Run) bool {
			return r.Selection != nil && r.Selection.SYCL
		})
		for _, r := range c.Rows {
			if namesCompiler && sycl.CompilerIsBroken(r.HostLacks) {
				count.brokenSYCL = r.HostLacks
			}
			count.verdicts[r.Verdict]++
			if !r.Extra {
				count.Cases++
			}
			if r.Status == reports.Skip && !r.Extra {
				count.Skips++
			}
			count.addIfBadFile(r)
			if r.HostLacks != "" {
				count.hostSkips++
			}
		}
	}
	return count
}

// VerdictOn returns the verdict on comparisons of runs, with the same exit statuses as [Count.Verdict].
func VerdictOn(comparisons []*record.Comparison) error {
	count := Count{verdicts: map[reports.Verdict]int{}, badFiles: map[string]bool{}}
	for _, c := range comparisons {
		if c.Regressed() {
			count.verdicts[reports.Changed]++
		}
		count.verdicts[reports.Untested] += len(c.Changes[reports.HostSkipped])
		for _, change := range c.Changes[reports.Errored] {
			count.verdicts[reports.Broken]++
			count.addIfBadFile(change.New)
		}
	}
	return count.Verdict()
}

func (c *Count) addIfBadFile(r *record.Row) {
	if r.Cause == reports.BadFile {
		c.fileErrors++
		c.badFiles[r.File] = true
	}
}

// unexpected counts the results that differ from the baseline.
func (c Count) unexpected() int {
	return c.verdicts[reports.NewFailure] + c.verdicts[reports.Fixed] + c.verdicts[reports.Changed]
}

// Verdict returns the verdict on a whole run: nil, or an error that carries the exit status.
func (c Count) Verdict() error {
	// Broken is an error of the suite or of a user's file. Untested is a case for which the host lacks a tool.
	suiteErrors := c.verdicts[reports.Broken] - c.fileErrors
	untested := c.verdicts[reports.Untested]
	switch {
	case suiteErrors > 0:
		return exit.CannotRun.Wrap(fmt.Errorf("%s met a bug in clconform itself, not in the driver: please report it",
			plain.Count(suiteErrors, "case")))
	case c.fileErrors > 0:
		return exit.Usage.Wrap(fmt.Errorf("%s cannot be used", plain.Count(len(c.badFiles), "file")))
	case c.verdicts[reports.NewFailure]+c.verdicts[reports.Changed] > 0:
		return exit.Unexpected
	case c.brokenSYCL != "":
		return exit.CannotRun.Wrap(fmt.Errorf("--sycl-compiler: %s", plain.Line(c.brokenSYCL)))
	case untested > 0:
		return exit.CannotRun.Wrap(fmt.Errorf(
			"%s ran before, but this host lacks a tool that they need: this is not a fault of the driver",
			plain.Count(untested, "case")))
	case c.Cases > 0 && c.Skips == c.Cases:
		return exit.CannotRun.Wrap(errors.New("every selected case was skipped: choose other cases or another device"))
	case c.verdicts[reports.Fixed] > 0:
		return exit.Unexpected
	}
	return nil
}

// printSummary prints the final tables and returns the verdict on the whole run.
func (p *Plan) printSummary(page *render.Page, columns []*record.Column, took time.Duration, complete bool) error {
	page.All, page.More = p.All, "--all"
	if p.Out != "" {
		page.More = "`" + isolate.Quote("clconform", "report", p.Out, "--all") + "`"
	}
	page.Summary(columns)
	for _, c := range columns {
		page.Unexpected(c, p.Expect.baseline != nil)
	}
	count := CountOf(columns)
	parts := []string{
		fmt.Sprintf("%s in %.1f s", plain.Count(count.Cases, "case"), took.Seconds()),
		fmt.Sprintf("%d unexpected", count.unexpected()),
	}
	if known := count.verdicts[reports.Known]; known > 0 {
		parts = append(parts, fmt.Sprintf("%d known", known))
	}
	if count.hostSkips > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped or cut short because the host lacks a tool or a SPIR-V module",
			count.hostSkips))
	}
	if n := p.Selection.Record.Fraction; n > 1 {
		parts = append(parts, fmt.Sprintf("a sample of about 1/%d", n))
	}
	if !complete {
		parts = append(parts, "unfinished")
	}
	if p.Out != "" {
		parts = append(parts, "results in "+p.Out)
	}
	verdict := count.Verdict()
	if p.Bisect {
		verdict = p.bisectVerdict(columns, verdict)
	}
	page.Verdict(complete && verdict == nil, strings.Join(parts, ", "))
	return cmp.Or(exit.CannotRun.Wrap(page.Flush()), verdict)
}

// bisectVerdict adapts the normal verdict for `git bisect run`, in two ways. A fixed case counts as good. And the
// commit cannot be tested if a case that matters was skipped: one that ran for the baseline, one that --cases names, or
// every case that a pattern selects.
func (p *Plan) bisectVerdict(columns []*record.Column, verdict error) error {
	hasCaseList := p.Selection.Record.Cases != ""
	var skipped error
	for _, c := range columns {
		for _, r := range c.Rows {
			switch {
			case r.Status == reports.Skip && !r.Deselected() && (hasCaseList || r.Verdict.Unexpected()):
				skipped = fmt.Errorf("%s was skipped: %s", r.Name, r.Cause)
			case r.Verdict == reports.NewFailure || r.Verdict == reports.Changed:
				return exit.Unexpected
			}
		}
		for _, text := range p.Selection.Record.Patterns {
			if cause, all := allSkipped(c, pattern.Parse(text)); all {
				skipped = fmt.Errorf("%s was skipped: %s", text, cause)
			}
		}
	}
	skipped = exit.CannotRun.Wrap(skipped)
	if exit.Of(verdict) == exit.Unexpected { // the only unexpected results are fixes and skips
		return skipped
	}
	return cmp.Or(verdict, skipped)
}

// allSkipped reports whether a pattern selects some rows and all of them are skips. If so, it returns the cause of the
// first.
func allSkipped(c *record.Column, p pattern.Pattern) (cause string, all bool) {
	for _, r := range c.Rows {
		if !p.Matches(r.Name) {
			continue
		}
		if r.Status != reports.Skip {
			return "", false
		}
		if !all {
			cause, all = r.Cause, true
		}
	}
	return cause, all
}
