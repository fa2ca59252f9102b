package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"clconform/internal/record"
	"clconform/internal/record/render"
	"clconform/internal/run/exit"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Count is how the results of a run stand to what was expected.
type Count struct {
	Cases, Skips int
	hostSkips    int // wholly or in part
	badFiles     map[string]bool
	fileErrors   int // the cases of those
	verdicts     map[reports.Verdict]int
}

// CountOf counts the rows of the columns.
func CountOf(columns []*record.Column) Count {
	count := Count{verdicts: map[reports.Verdict]int{}, badFiles: map[string]bool{}}
	for _, c := range columns {
		for _, r := range c.Rows {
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

// VerdictOn is the gate on comparisons of runs, with the exit statuses of [Count.Verdict].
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

func (c Count) unexpected() int {
	return c.verdicts[reports.NewFailure] + c.verdicts[reports.Fixed] + c.verdicts[reports.Changed]
}

// Verdict is the gate on a whole run: nil, or an error that carries the exit status.
func (c Count) Verdict() error {
	switch broken := c.verdicts[reports.Broken] - c.fileErrors; {
	case broken > 0:
		return exit.CannotRun.Wrap(fmt.Errorf("%s met a fault in clconform itself, not in the driver: please report it", plain.Count(broken, "case")))
	case c.fileErrors > 0:
		return exit.Usage.Wrap(fmt.Errorf("%s cannot be used", plain.Count(len(c.badFiles), "file")))
	case c.verdicts[reports.NewFailure]+c.verdicts[reports.Changed] > 0:
		return exit.Unexpected
	case c.verdicts[reports.Untested] > 0:
		return exit.CannotRun.Wrap(fmt.Errorf("%s ran before, but this host lacks a tool for that: the driver is not to blame",
			plain.Count(c.verdicts[reports.Untested], "case")))
	case c.Cases > 0 && c.Skips == c.Cases:
		return exit.CannotRun.Wrap(errors.New("every selected case was skipped: choose other cases or another device"))
	case c.verdicts[reports.Fixed] > 0:
		return exit.Unexpected
	}
	return nil
}

// conclude prints the tables and gives the verdict on the whole run.
func (p *Plan) conclude(page *render.Page, columns []*record.Column, took time.Duration, complete bool) error {
	page.All, page.More = p.All, "--all"
	if p.Out != "" {
		page.More = "`clconform report " + plain.Shell(p.Out) + " --all`"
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
		parts = append(parts, fmt.Sprintf("%d skipped or cut short because the host lacks a tool or a SPIR-V module", count.hostSkips))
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

// bisectVerdict differs from the gate's in two ways. A fix is good. And a skip tells nothing: that of a case which ran for
// the baseline or is named in --cases, or of all that a pattern selects.
func (p *Plan) bisectVerdict(columns []*record.Column, gate error) error {
	var skipped error
	for _, c := range columns {
		for _, r := range c.Rows {
			switch {
			case r.Status == reports.Skip && !r.Deselected() && (p.Selection.Record.Cases != "" || r.Verdict.Unexpected()):
				skipped = fmt.Errorf("%s was skipped: %s", r.Name, r.Cause)
			case r.Verdict == reports.NewFailure || r.Verdict == reports.Changed:
				return exit.Unexpected
			}
		}
		for _, text := range p.Selection.Record.Patterns {
			matches := pattern.Parse(text).Matches
			rows := slices.DeleteFunc(slices.Clone(c.Rows), func(r *record.Row) bool { return !matches(r.Name) })
			if len(rows) > 0 && !slices.ContainsFunc(rows, func(r *record.Row) bool { return r.Status != reports.Skip }) {
				skipped = fmt.Errorf("%s was skipped: %s", text, rows[0].Cause)
			}
		}
	}
	skipped = exit.CannotRun.Wrap(skipped)
	if exit.Of(gate) == exit.Unexpected {
		return skipped
	}
	return cmp.Or(gate, skipped)
}
