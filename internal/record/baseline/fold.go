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

// byName is rows in the order of their names.
type byName []*record.Row

func sortByName(rows []*record.Row) byName {
	return slices.SortedFunc(slices.Values(rows), func(a, b *record.Row) int { return strings.Compare(a.Name, b.Name) })
}

// under gives the rows whose names begin with a text.
func (rows byName) under(prefix string) []*record.Row {
	rows = rows[sort.Search(len(rows), func(i int) bool { return rows[i].Name >= prefix }):]
	return rows[:sort.Search(len(rows), func(i int) bool { return !strings.HasPrefix(rows[i].Name, prefix) })]
}

// folder finds patterns that stand for several rows of one status, and for no other row.
type folder struct {
	rows  byName
	kept  *reports.Baseline // whose entries a new pattern must not vie with
	whole map[string]bool   // by status and pattern
}

// line is the shortest leading run of a row's name that will do, alone or with the segments that the condition concerns.
// Failing that, it is the whole name.
func (f *folder) line(row *record.Row, condition diagnose.Condition) string {
	segments := strings.Split(row.Name, "/")
	for n := 2; n < len(segments); n++ {
		prefix := strings.Join(segments[:n], "/")
		for _, text := range []string{prefix, prefix + concerned(segments[n:], condition)} {
			if f.standsFor(text, row.Status) {
				return text
			}
		}
	}
	return row.Name
}

// concerned spells the segments up to the last that the condition concerns, with a star for each run of the others.
func concerned(segments []string, condition diagnose.Condition) (text string) {
	gap := ""
	for _, segment := range segments {
		if condition.Concerns(segment) {
			text, gap = text+gap+"/"+segment, ""
		} else {
			gap = "/*"
		}
	}
	return text
}

func (f *folder) standsFor(text string, status reports.Status) bool {
	key := string(status) + " " + text
	if whole, known := f.whole[key]; known {
		return whole
	}
	p, count := pattern.Parse(text), 0
	for _, row := range f.rows.under(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		_, listed := f.kept.Expected(row.Name)
		if count++; row.Status != status || listed {
			count = 0
			break
		}
	}
	f.whole[key] = count > 1
	return count > 1
}
