package render

import (
	"regexp"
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
	IsFlake   func(name string) bool
}

// recordPlace stands among the lines for the memento.
const recordPlace = "\x00"

// update is what a run leaves of an earlier baseline, and what it has to add.
type update struct {
	Earlier
	memento memento.Memento
	tried   []*record.Row   // those that tell something of the driver
	faulty  map[string]bool // by name, which a check and a benchmark share; an untried one counts as it was

	lines []string
	kept  *reports.Baseline // what those say
}

func (e Earlier) update(c *record.Column) (*update, error) {
	old, err := reports.ReadBaseline(e.File, strings.NewReader(e.Text))
	if err != nil {
		return nil, err
	}
	u := &update{Earlier: e, faulty: map[string]bool{}}
	_, comments, _ := lines.ReadWithComments(e.File, strings.NewReader(e.Text)) // it has just been read, and the memento too
	u.memento, _ = memento.Read(comments)
	u.tried = slices.DeleteFunc(slices.Clone(c.Rows), func(r *record.Row) bool {
		return r.Status == reports.Error || r.Cause == record.SkippedByUser
	})
	u.findFaults()
	u.keep(old.Entries(), comments)
	u.kept, err = reports.ReadBaseline(e.File, strings.NewReader(strings.ReplaceAll(strings.Join(u.lines, "\n"), recordPlace, "")))
	return u, err
}

func (u *update) findFaults() {
	rows := map[string]int{}
	for _, row := range u.tried {
		if row.Status.Faulty() || u.memento.Case(row.Name, row.Kind != reports.KindBench).Faulty {
			rows[row.Name] = 0
		}
	}
	for _, row := range u.tried {
		if _, suspect := rows[row.Name]; suspect {
			rows[row.Name]++
			u.faulty[row.Name] = u.faulty[row.Name] || row.Status.Faulty()
		}
	}
	for name, count := range rows {
		u.faulty[name] = u.faulty[name] || count == 1
	}
}

// leaves tells whether a row has no say in its entry.
func (u *update) leaves(row *record.Row) bool {
	return u.Text != "" && u.IsFlake(row.Name) || !row.Status.Faulty() && u.faulty[row.Name]
}

// lacks tells whether a row needs an entry beside those that are kept.
func (u *update) lacks(row *record.Row) bool {
	status, listed := u.kept.Expected(row.Name)
	return status != row.Status && (listed || row.Status.Faulty()) && !u.leaves(row)
}

// keep finds the lines that stay. The memento takes the place of the old one, or else comes first, so that people can
// add lines at the end.
func (u *update) keep(entries []reports.Entry, comments []lines.Line) {
	if strings.TrimSpace(u.Text) == "" {
		u.lines = []string{recordPlace}
		return
	}
	text, dropped, place := strings.Split(strings.TrimRight(u.Text, "\n"), "\n"), map[int]bool{}, 1
	rows := sortByName(u.tried)
	for _, entry := range entries {
		text[entry.Line-1] = u.revise(text[entry.Line-1], entry, rows)
		dropped[entry.Line] = text[entry.Line-1] == ""
	}
	for _, comment := range slices.Backward(comments) {
		if memento.Holds(comment) {
			dropped[comment.Number], place = true, comment.Number
		}
	}
	for i, line := range text {
		if i+1 == place {
			u.lines = append(u.lines, recordPlace)
		}
		if !dropped[i+1] {
			u.lines = append(u.lines, line)
		}
	}
}

// revise gives an entry's line as it is to be: the same, with another status, or with nothing left but its comment.
func (u *update) revise(line string, entry reports.Entry, rows byName) string {
	p, matched := pattern.Parse(entry.Pattern), map[string]*record.Row{}
	for _, row := range rows.under(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		if matched[row.Name] = row; row.Status == entry.Status || u.leaves(row) {
			return line
		}
	}
	exact := matched[entry.Pattern]
	untried := func(name string) bool { return p.Matches(name) && matched[name] == nil }
	switch {
	case exact != nil && exact.Status.Faulty():
		word := regexp.MustCompile(`(?i)(^|[\s,;|"'])(expectedfail|` + string(entry.Status) + `)([\s,;|"']|$)`)
		return word.ReplaceAllString(line, "${1}"+exact.Status.Title()+"${3}")
	case exact == nil && (len(matched) == 0 || reports.Uncatalogued(entry.Pattern) || slices.ContainsFunc(u.Catalogue(), untried)):
		return line
	}
	return inlineComment.FindString(line)
}

var inlineComment = regexp.MustCompile(`#.*`)
