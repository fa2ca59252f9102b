package render

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// This file shows the output of `clconform compare`. A column is one run's results on one device, and a figure is a
// benchmark's measured speed or time.

// changes holds all the changes of one kind between two runs.
type changes struct {
	Kind   string        `json:"kind"`
	Count  int           `json:"count"`
	Groups []changeGroup `json:"groups"`

	title, phrase string // the phrase follows the count in the verdict line
}

// changeGroup holds cases that changed in the same way.
type changeGroup struct {
	Summary   string   `json:"summary"`
	Condition string   `json:"condition,omitempty"`
	Cases     []string `json:"cases"`

	diagnosis string
	lines     []string // if set, a page shows these in place of Cases
}

func changesOf(c *record.Comparison) []changes {
	// kind makes the entry for one kind of change. key names it in JSON, and group divides its list.
	kind := func(key, title, phrase string, list []record.Change, group func([]record.Change) []changeGroup) changes {
		groups := append([]changeGroup{}, group(list)...)
		return changes{Kind: key, Count: len(list), Groups: groups, title: title, phrase: phrase}
	}
	byNewFault := func(list []record.Change) []changeGroup { return byFault(list, c.BugsAfter) }
	byOldFault := func(list []record.Change) []changeGroup { return formerly(byFault(list, c.BugsBefore)) }
	of := c.Changes
	return []changes{
		kind("broke", "Broke", "broke", of[reports.Broke], byNewFault),
		kind("changed", "Faults that have changed", "wrong in another way", of[reports.Differs], byNewFault),
		kind("warns", "Passed before, and warn now", "with a new warning", of[reports.Warns], byNewFault),
		kind("lost", "Ran before, but not now", "no longer ran", of[reports.Lost], byStatus),
		kind("slower", "Slower", "slower", c.Slower, byFigure),
		kind("newly_claimed", "Faults in newly claimed features", "wrong in newly claimed features",
			of[reports.NewlyClaimed], byNewFault),
		kind("newly_run", "Faults in cases that did not run before", "wrong and new", of[reports.NewlyRun], byNewFault),
		kind("untested", "Not tested, because the host lacks a tool", "not tested", of[reports.HostSkipped], byStatus),
		kind("error", "Errors of the suite or of a file", "in error", of[reports.Errored], byStatus),
		kind("fixed", "Fixes", "fixed", of[reports.Improved], byOldFault),
		kind("faster", "Faster", "faster", c.Faster, byFigure),
		kind("other", "Other changes", "changed otherwise", of[reports.Other], byStatus),
		kind("unsure", "Speed changes that may be noise", "uncertain", c.Uncertain, byFigure),
	}
}

func byFault(list []record.Change, bugsOf func([]record.Change) []*record.Bug) (groups []changeGroup) {
	byRow := map[*record.Row]record.Change{}
	for _, change := range list {
		byRow[change.Old], byRow[change.New] = change, change
	}
	for _, f := range bugsOf(list) {
		g := changeGroup{
			Summary:   f.Counts() + ": " + f.Symptom(),
			Condition: f.Condition(),
			diagnosis: f.Diagnosis(),
		}
		for _, r := range f.Rows {
			old, now := byRow[r].Statuses()
			line := fmt.Sprintf("%s to %s: %s", old, now, r.Name)
			if detail := byRow[r].Detail; detail != "" {
				line += "\n" + plain.Line(detail)
			}
			g.Cases = append(g.Cases, r.Name)
			g.lines = append(g.lines, line)
		}
		groups = append(groups, g)
	}
	return groups
}

func formerly(groups []changeGroup) []changeGroup {
	for i := range groups {
		groups[i].Summary = "formerly " + groups[i].Summary
	}
	return groups
}

// byStatus groups changes by their old and new status, and then by the reason for a skip or else by the cases' group.
func byStatus(list []record.Change) (groups []changeGroup) {
	index := map[string]int{}
	for _, change := range list {
		old, now := change.Statuses()
		summary := fmt.Sprintf("%s to %s in %s", old, now, pattern.Group(change.Name()))
		if now == reports.Skip && change.New.Cause != "" {
			summary = fmt.Sprintf("%s to %s: %s", old, now, change.New.Cause)
		} else if change.Detail != "" {
			summary += ": " + change.Detail
		}
		if _, known := index[summary]; !known {
			index[summary] = len(groups)
			groups = append(groups, changeGroup{Summary: summary})
		}
		groups[index[summary]].Cases = append(groups[index[summary]].Cases, change.Name())
	}
	for i, g := range groups {
		groups[i].Summary = fmt.Sprint(len(g.Cases), " ", plain.Line(g.Summary))
	}
	slices.SortStableFunc(groups, func(a, b changeGroup) int { return len(b.Cases) - len(a.Cases) })
	return groups
}

func byFigure(list []record.Change) (groups []changeGroup) {
	for _, change := range list {
		old, oldUnit := annotatedFigure(change.Old.Result)
		now, unit := annotatedFigure(change.New.Result)
		text := fmt.Sprintf("%s to %s %s", old, now, unit)
		if oldUnit != unit {
			text = fmt.Sprintf("%.1f to %.1f us", 1e6*change.Old.Seconds, 1e6*change.New.Seconds)
		}
		m := change.SpeedChange
		uncertainty := fmt.Sprintf("noise %.1f%%", m.Noise)
		if m.Tested() {
			uncertainty = fmt.Sprintf("p=%.1g, n=%d+%d", m.PValue, len(change.Old.Rounds), len(change.New.Rounds))
		}
		text += fmt.Sprintf(" (%+.1f%%, %s)", m.Percent, uncertainty)
		groups = append(groups, changeGroup{Summary: text, Cases: []string{change.Name()}})
	}
	return groups
}

func verdictOn(c *record.Comparison, kinds []changes) string {
	var parts []string
	for _, k := range kinds {
		if k.Count > 0 {
			parts = append(parts, fmt.Sprint(k.Count, " ", k.phrase))
		}
	}
	if c.Added > 0 {
		parts = append(parts, fmt.Sprint(c.Added, " new or no longer skipped"))
	}
	if c.Deselected > 0 {
		parts = append(parts, fmt.Sprint(c.Deselected, " not selected in the new run"))
	}
	count := func(kinds ...reports.Change) (n int) {
		for _, kind := range kinds {
			n += len(c.Changes[kind])
		}
		return n
	}
	verdict := "No regressions"
	if n := count(reports.Broke, reports.Differs, reports.Warns, reports.Lost) + len(c.Slower); n > 0 {
		verdict = plain.Count(n, "regression")
	} else if !c.Conclusive() {
		verdict = "No regressions in what could be tested"
	}
	if n := count(reports.NewlyClaimed, reports.NewlyRun); n > 0 {
		verdict += " and " + plain.Count(n, "new fault")
	}
	return fmt.Sprintf("%s: %s", verdict, strings.Join(append(parts, fmt.Sprint(c.Same, " the same")), ", "))
}

func versionOf(c *record.Column) string {
	if len(c.Runs) == 0 {
		return ""
	}
	return c.Runs[0].Version
}

func describeRun(c *record.Column) string {
	if len(c.Runs) == 0 {
		return c.Title
	}
	return fmt.Sprintf("%s (%s profile, seed %d)", c.Heading(), c.Runs[0].Profile, c.Seed())
}

// Comparisons shows the verdicts, followed by the changes. Unless all is set, it shows only the largest groups of
// changes, and one case of each.
func (p *Page) Comparisons(comparisons []*record.Comparison, all bool) {
	kinds := make([][]changes, len(comparisons))
	for i, c := range comparisons {
		kinds[i] = changesOf(c)
		p.Verdict(!c.Regressed() && c.Conclusive(), verdictOn(c, kinds[i]))
		p.Text(fmt.Sprintf("From %s to %s", describeRun(c.Old), describeRun(c.New)))
	}
	for i, c := range comparisons {
		suffix := ""
		if len(comparisons) > 1 {
			suffix = " on " + c.New.Title
		}
		for _, k := range kinds[i] {
			p.changes(fmt.Sprintf("%s%s (%d)", k.title, suffix, k.Count), k.Groups, all)
		}
		if c.Untested > 0 && len(c.Slower)+len(c.Faster)+len(c.Uncertain) > 0 {
			p.Text("Figures vary more between runs than within one run. " +
				"For a statistical test, give several runs on each side, or use bench --repeats 5.")
		}
		if len(c.Slower)+len(c.Faster) > 0 && versionOf(c.Old) != versionOf(c.New) {
			p.Text("The runs were made by different versions of clconform, whose benchmarks may differ too.")
		}
		if c.OtherSeed() {
			p.Text("The two runs have different seeds, so a new fault inside a failing case is not detected.")
		}
		gained, lost := c.Claims()
		p.words("Claims gained"+suffix, gained)
		p.words("Claims lost"+suffix, lost)
		if all && len(c.New.Rows) > 0 {
			before, after := *c.Old, *c.New
			before.Title, after.Title = "old", "new"
			p.sideBySide([]*record.Column{&before, &after})
		}
	}
}

func (p *Page) changes(title string, groups []changeGroup, all bool) {
	items, limit := make([]string, len(groups)), 5
	for i, g := range groups {
		names := g.Cases
		if g.lines != nil {
			names = g.lines
		}
		if all {
			limit = len(groups)
		} else {
			names = names[:1]
		}
		items[i] = entry(g.Summary, g.diagnosis, names...)
	}
	if len(items) > limit+1 {
		items = append(items[:limit], fmt.Sprintf("and %d smaller groups, which --all lists", len(items)-limit))
	}
	p.List(title, items, len(items))
}

// words shows a title and a paragraph of words, if there are any.
func (p *Page) words(title string, words []string) {
	if len(words) > 0 {
		p.List(fmt.Sprintf("%s (%d)", title, len(words)), []string{strings.Join(words, ", ")}, 1)
	}
}

// comparisonFormat is the version of the document that ComparisonsAsJSON writes.
const comparisonFormat = 1

// ComparisonsAsJSON writes every change.
func ComparisonsAsJSON(w io.Writer, comparisons []*record.Comparison) error {
	type device struct {
		Old       reports.Device `json:"old"`
		New       reports.Device `json:"new"`
		Regressed bool           `json:"regressed"`
		Verdict   string         `json:"verdict"`
		Same      int            `json:"same"`
		Added     int            `json:"added"`
		Left      int            `json:"not_selected"`
		Gained    []string       `json:"claims_gained"`
		Lost      []string       `json:"claims_lost"`
		Changes   []changes      `json:"changes"`
	}
	document := struct {
		Format    int      `json:"format"`
		Regressed bool     `json:"regressed"`
		Devices   []device `json:"devices"`
	}{comparisonFormat, slices.ContainsFunc(comparisons, (*record.Comparison).Regressed), []device{}}
	for _, c := range comparisons {
		kinds := changesOf(c)
		gained, lost := c.Claims()
		document.Devices = append(document.Devices, device{
			Old: c.Old.Device, New: c.New.Device, Regressed: c.Regressed(), Verdict: verdictOn(c, kinds),
			Same: c.Same, Added: c.Added, Left: c.Deselected,
			Gained: append([]string{}, gained...), Lost: append([]string{}, lost...), Changes: kinds,
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(document)
}
