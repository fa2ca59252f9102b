package render

import (
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/lines"
	"clconform/internal/text/memento"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// Earlier is a baseline that is to be brought up to date. The zero value is an empty one.
type Earlier struct {
	File, Text string
	// Catalogue lists every case, so that a pattern can go once all that it selects have been tried.
	Catalogue func() []string
}

// recordPlace stands among the lines for the memento.
const recordPlace = "\x00"

// update is what a run leaves of an earlier baseline, and what it has to add.
type update struct {
	lines    []string
	memento  memento.Memento
	tried    []*record.Row // those that tell something of the driver
	unlisted map[*record.Row]bool
}

func (e Earlier) update(c *record.Column) (u update, err error) {
	u.tried = slices.DeleteFunc(slices.Clone(c.Rows), func(r *record.Row) bool {
		return r.Status == reports.Error || r.Cause == record.SkippedByUser
	})
	old, err := reports.ReadBaseline(e.File, strings.NewReader(e.Text))
	if err != nil {
		return u, err
	}
	_, comments, _ := lines.ReadWithComments(e.File, strings.NewReader(e.Text)) // it has just been read, and the memento too
	u.memento, _ = memento.Read(comments)
	dropped := e.outdated(old.Entries(), u.tried)
	u.lines = e.keep(dropped, comments)
	kept, err := reports.ReadBaseline(e.File, strings.NewReader(strings.ReplaceAll(strings.Join(u.lines, "\n"), recordPlace, "")))
	if err != nil {
		return u, err
	}
	u.unlisted = map[*record.Row]bool{}
	faulty := faultyNames(u.tried)
	for _, row := range u.tried {
		status, listed := kept.Expected(row.Name)
		if status != row.Status && (row.Status.Faulty() || listed && !faulty[row.Name]) && !row.Excused {
			u.unlisted[row] = true
		}
	}
	return u, nil
}

// faultyNames is for a check and a benchmark of one name, which share a line if either is at fault.
func faultyNames(rows []*record.Row) map[string]bool {
	faulty := map[string]bool{}
	for _, row := range rows {
		if row.Status.Faulty() {
			faulty[row.Name] = true
		}
	}
	return faulty
}

// outdated gives the lines of the entries whose cases have all been tried, none with the status that is listed.
func (e Earlier) outdated(entries []reports.Entry, tried []*record.Row) map[int]bool {
	dropped := map[int]bool{}
	if len(entries) == 0 {
		return dropped
	}
	rows := newFolder(tried)
	for _, entry := range entries {
		p, names, holds := pattern.Parse(entry.Pattern), map[string]bool{}, false
		for _, row := range rows.under(p.Prefix()) {
			if p.Matches(row.Name) {
				names[row.Name], holds = true, holds || row.Status == entry.Status || row.Excused
			}
		}
		untried := func(name string) bool { return p.Matches(name) && !names[name] }
		dropped[entry.Line] = !holds && len(names) > 0 && (names[entry.Pattern] || !slices.ContainsFunc(e.Catalogue(), untried))
	}
	return dropped
}

// keep gives the lines that stay. The memento takes the place of the old one, or else comes first, so that people can
// add lines at the end.
func (e Earlier) keep(dropped map[int]bool, comments []lines.Line) (kept []string) {
	if strings.TrimSpace(e.Text) == "" {
		return []string{baselineTitle, recordPlace}
	}
	place := 0
	for _, comment := range slices.Backward(comments) {
		if memento.Holds(comment) {
			dropped[comment.Number], place = true, comment.Number
		}
	}
	for i, line := range strings.Split(strings.TrimRight(e.Text, "\n"), "\n") {
		if i+1 == max(place, 1) {
			kept = append(kept, recordPlace)
		}
		if !dropped[i+1] {
			kept = append(kept, line)
		}
	}
	return kept
}
