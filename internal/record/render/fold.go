package render

import (
	"slices"
	"sort"
	"strings"

	"clconform/internal/record"
	"clconform/internal/record/diagnose"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// folder finds patterns that stand for several rows of one status, and for no other row.
type folder struct {
	rows  []*record.Row   // in the order of their names
	whole map[string]bool // by pattern
}

func newFolder(rows []*record.Row) *folder {
	byName := func(a, b *record.Row) int { return strings.Compare(a.Name, b.Name) }
	return &folder{rows: slices.SortedFunc(slices.Values(rows), byName), whole: map[string]bool{}}
}

// under gives the rows whose names begin with a text.
func (f *folder) under(prefix string) []*record.Row {
	rows := f.rows[sort.Search(len(f.rows), func(i int) bool { return f.rows[i].Name >= prefix }):]
	return rows[:sort.Search(len(rows), func(i int) bool { return !strings.HasPrefix(rows[i].Name, prefix) })]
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
	for _, row := range f.under(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		if count++; row.Status != status {
			count = 0
			break
		}
	}
	f.whole[key] = count > 1
	return count > 1
}
