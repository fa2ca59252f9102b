package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Summary shows the counts of each group, the likely bugs, the skips and the benchmarks. Each column holds the results
// of one device, one in each row.
func (p *Page) Summary(columns []*record.Column) {
	if len(columns) > 1 {
		p.sideBySide(columns)
	}
	measured := slices.DeleteFunc(slices.Clone(columns), func(c *record.Column) bool { return !hasFigures(c) })
	if len(measured) > 1 {
		p.figuresSideBySide(measured)
	}
	for i, name := range shortNames(columns) {
		c := columns[i]
		if len(columns) == 1 {
			p.Heading(c.Heading())
			p.tallies(c)
		} else {
			p.Heading(name + ": " + c.Heading())
		}
		if len(measured) < 2 {
			p.benchmarks(c)
		}
		p.Startup(c.Startup)
		var facts []string
		for _, fact := range c.Facts() {
			facts = append(facts, fact.Key+": "+fact.Value)
		}
		p.List("Measured", facts, p.listLimit(6))
		p.bugs(c)
		p.skips(c)
	}
}

// listLimit returns how many items a list shows: onScreen on a terminal, and more in a Markdown document.
func (p *Page) listLimit(onScreen int) int {
	if p.markdown {
		return 100
	}
	return onScreen
}

func (p *Page) tallies(c *record.Column) {
	groups, total := c.Tallies()
	if total.Cases == 0 {
		return
	}
	header := []string{"group"}
	for _, status := range reports.Statuses() {
		header = append(header, string(status))
	}
	var rows [][]string
	for _, t := range append(groups, total) {
		row := []string{t.Name}
		for _, status := range reports.Statuses() {
			row = append(row, count(t.Count[status]))
		}
		rows = append(rows, append(row, strconv.FormatInt(t.Checks, 10), fmt.Sprintf("%.1f", t.Seconds)))
	}
	p.Table(append(header, "checks", "seconds"), rows)
}

func count(n int) string {
	if n == 0 {
		return "-"
	}
	return strconv.Itoa(n)
}

func (p *Page) sideBySide(columns []*record.Column) {
	header, totals := []string{"group"}, []string{"total"}
	cells, cases := map[string][]string{}, 0
	for i, c := range columns {
		groups, total := c.Tallies()
		header = append(header, c.Title)
		totals = append(totals, total.String())
		cases += total.Cases
		for _, t := range groups {
			if cells[t.Name] == nil {
				cells[t.Name] = slices.Repeat([]string{"-"}, len(columns))
			}
			cells[t.Name][i] = t.String()
		}
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(cells)) {
		rows = append(rows, append([]string{name}, cells[name]...))
	}
	if cases > 0 {
		p.Table(header, append(rows, totals))
	}
}

// entry formats an item in a list of faults.
func entry(summary, diagnosis string, cases ...string) string {
	if diagnosis != "" {
		summary += ", " + diagnosis
	}
	return summary + "\n" + strings.Join(cases, "\n")
}

// Startup shows what a driver printed when it started, if anything.
func (p *Page) Startup(text string) {
	if text != "" {
		p.Heading("The driver printed at start-up")
		p.Block(text)
	}
}

func (p *Page) bugs(c *record.Column) {
	var unusable []string
	for _, r := range c.Rows {
		if r.Cause == reports.BadFile {
			problem, _, _ := strings.Cut(r.WithMessage().Message, "\n")
			unusable = append(unusable, problem)
		}
	}
	slices.Sort(unusable)
	p.List("Files that cannot be used", slices.Compact(unusable), len(unusable))

	bugs := c.Bugs(func(r *record.Row) bool { return record.Troubled(r) && r.Verdict != reports.Known })
	p.listBugs(bugs)
	for _, bug := range bugs {
		// A run keeps the message of only one case of each cause.
		hasMessage := func(r *record.Row) bool { return r.Cause != reports.BadFile && r.WithMessage().Message != "" }
		if i := slices.IndexFunc(bug.Rows, hasMessage); i >= 0 {
			isOnlyFailure := len(bugs) == 1 && len(bug.Rows) == 1
			p.message(bug.Rows[i].WithMessage(), !p.All && !isOnlyFailure)
			return
		}
	}
}

// listBugs shows a separate list for each kind of harm, so that many bugs of one kind cannot push the others off the
// screen.
func (p *Page) listBugs(bugs []*record.Bug) {
	onScreen := 6 // for the worst kind; the others get half as many
	for len(bugs) > 0 {
		var items []string
		class := bugs[0].Class()
		for ; len(bugs) > 0 && bugs[0].Class() == class; bugs = bugs[1:] {
			bug := bugs[0]
			items = append(items, entry(bug.Counts()+": "+bug.Symptom(), bug.Diagnosis(), p.casesOf(bug)...))
		}
		p.List(fmt.Sprintf("%s (%s)", class, plain.Count(len(items), "likely bug")), items, p.listLimit(onScreen))
		onScreen = 3
	}
}

func (p *Page) casesOf(bug *record.Bug) (names []string) {
	if !p.All {
		return bug.Examples()
	}
	for _, r := range bug.Rows {
		names = append(names, r.Name)
	}
	return names
}

// message shows a result's message. If shorten is set, it leaves out the middle of a long one.
func (p *Page) message(r reports.Result, shorten bool) {
	message := strings.Split(r.Message, "\n")
	if keep := p.listLimit(20); shorten && len(message) > keep {
		message = slices.Concat(message[:keep-7], []string{"..."}, message[len(message)-6:])
	}
	p.Heading(r.Name)
	p.Block(strings.Join(message, "\n"))
}

func (p *Page) skips(c *record.Column) {
	counts := map[string]int{}
	for _, r := range c.Rows {
		if r.Status == reports.Skip && r.Kind == reports.KindCase {
			counts[cmp.Or(r.Cause, pattern.Group(r.Name))]++
		}
	}
	var items []string
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		items = append(items, fmt.Sprintf("%d: %s", counts[reason], plain.Line(reason)))
	}
	p.List("Skipped", items, p.listLimit(3))
}

// Unexpected lists a run's unexpected results by their kind, and its flaky cases.
func (p *Page) Unexpected(c *record.Column, withBaseline bool) {
	var failures, firstRuns, fixed, changed, untested, flaky []string
	for _, r := range c.Rows {
		line := r.Name + "," + r.Status.Title()
		switch {
		case r.Verdict == reports.NewFailure && r.Change == reports.NewlyRun:
			firstRuns = append(firstRuns, line)
		case r.Verdict == reports.NewFailure:
			failures = append(failures, line)
		case r.Verdict == reports.Fixed:
			fixed = append(fixed, line)
		case r.Verdict == reports.Changed:
			changed = append(changed, line+"\n"+plain.Line(r.Detail))
		case r.Verdict == reports.Untested:
			untested = append(untested, line+"\n"+plain.Line(r.Detail))
		}
		if r.Flaky {
			flaky = append(flaky, line)
		}
	}
	show := func(title string, items []string) {
		p.List(fmt.Sprintf("%s on %s (%d)", title, c.Title, len(items)), items, p.listLimit(5))
	}
	if withBaseline {
		show("New failures", failures)
		show("Changed statuses and symptoms", changed)
		show("Failures in cases that are new in the suite, or did not run for the baseline,", firstRuns)
		show("Fixed, to take out of the baseline", fixed)
		show("Not tested, because the host lacks a tool,", untested)
	}
	show("Flaky", flaky)
}

// Failures explains why a check failed. It lists the unexpected results as likely bugs, and then by their kind.
func (p *Page) Failures(c *record.Column, withBaseline bool) {
	p.Heading("Unexpected on " + c.Heading())
	p.listBugs(c.Bugs(func(r *record.Row) bool { return record.Troubled(r) && r.Verdict.Unexpected() }))
	p.Unexpected(c, withBaseline)
}
