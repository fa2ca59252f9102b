package baseline

import (
	"slices"
	"sort"
	"strings"

	"clconform/internal/record"
	"clconform/internal/record/diagnose"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// byName is a list of rows that is sorted by name.
type byName []*record.Row

func sortByName(rows []*record.Row) byName {
	return slices.SortedFunc(slices.Values(rows), func(a, b *record.Row) int { return strings.Compare(a.Name, b.Name) })
}

// withPrefix returns the rows whose names begin with prefix.
func (rows byName) withPrefix(prefix string) []*record.Row {
	rows = rows[sort.Search(len(rows), func(i int) bool { return rows[i].Name >= prefix }):]
	return rows[:sort.Search(len(rows), func(i int) bool { return !strings.HasPrefix(rows[i].Name, prefix) })]
}

// patternFinder implements --fold. It shortens a baseline (the file of known faults) with patterns that match several
// rows (results) of one status, and no other row.
type patternFinder struct {
	rows     byName
	existing *reports.Baseline // the remaining entries, which a new pattern must not overlap
	covered  map[string]bool   // a cache for covers, by status and pattern
}

// patternFor returns the shortest pattern that can replace a row's name. It tries each prefix of the name, alone and
// followed by the segments that the condition (the parameters with which the fault appears) mentions. If none works, it
// returns the name.
func (f *patternFinder) patternFor(row *record.Row, condition diagnose.Condition) string {
	segments := strings.Split(row.Name, "/")
	for n := 2; n < len(segments); n++ {
		prefix := strings.Join(segments[:n], "/")
		for _, text := range []string{prefix, prefix + conditionSuffix(segments[n:], condition)} {
			if f.covers(text, row.Status) {
				return text
			}
		}
	}
	return row.Name
}

// conditionSuffix joins the segments that the condition mentions, with a * for each run of other segments before them.
func conditionSuffix(segments []string, condition diagnose.Condition) (text string) {
	gap := ""
	for _, segment := range segments {
		if condition.Mentions(segment) {
			text, gap = text+gap+"/"+segment, ""
		} else {
			gap = "/*"
		}
	}
	return text
}

// covers reports whether a pattern matches at least two rows, all of them unlisted and with this status.
func (f *patternFinder) covers(text string, status reports.Status) bool {
	key := string(status) + " " + text
	if covered, known := f.covered[key]; known {
		return covered
	}
	p, count := pattern.Parse(text), 0
	for _, row := range f.rows.withPrefix(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		_, listed := f.existing.Expected(row.Name)
		if row.Status != status || listed {
			count = 0
			break
		}
		count++
	}
	f.covered[key] = count > 1
	return count > 1
}
