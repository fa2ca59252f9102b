package baseline

import (
	"regexp"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// Our own comments begin so. Each is about the entries up to the next blank line.
const (
	causeComment      = "# cause: "
	exceptionsComment = "# Exceptions to the patterns above"
)

func isOurComment(line string) bool {
	return strings.HasPrefix(line, causeComment) || line == exceptionsComment
}

// keepLines finds the lines of the earlier baseline that stay. Blank lines all do: git sees a conflict in changes that
// touch, so something must remain between the entries of two faults.
func (u *Update) keepLines() {
	text := strings.Split(strings.TrimSuffix(u.Text, "\n"), "\n")
	dropped, layout, rows := make([]bool, len(text)), u.Earlier.Layout(), sortByName(u.tried)
	for _, entry := range u.Earlier.Entries() {
		i := entry.Line - 1
		text[i] = u.revise(text[i], entry, rows)
		dropped[i] = text[i] == ""
	}
	place := 0 // the record takes that of the old one, or else comes first, so that people can add lines at the end
	for _, number := range slices.Backward(layout.RecordLines) {
		dropped[number-1], place = true, number-1
	}
	hasEntries := false
	for i, line := range slices.Backward(text) {
		switch line = strings.TrimSpace(line); {
		case dropped[i]:
		case isOurComment(line):
			dropped[i], hasEntries = !hasEntries, false
		case line == "":
			hasEntries = false
		case !strings.HasPrefix(line, "#"):
			hasEntries = true
		}
	}
	for i, line := range text {
		if i == place {
			u.lines = append(u.lines, recordPlace)
		}
		if !dropped[i] {
			u.lines = append(u.lines, line)
		}
	}
}

var (
	inlineComment = regexp.MustCompile(`#.*`)
	// afterStatus takes the columns and the comment that follow a status.
	afterStatus = regexp.MustCompile(`(?i)[\s,;|"'](?:expectedfail|fail|crash|timeout|warn|skip|pass)\b["']?[\s,;|]*(.*)`)
)

// revise gives an entry's line as it is to be: the same, with another status, or with nothing left but its comment.
func (u *Update) revise(line string, entry reports.Entry, rows byName) string {
	p, matched := pattern.Parse(entry.Pattern), map[string]*record.Row{}
	for _, row := range rows.under(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		matched[row.Name] = row
		if row.Status == entry.Status || entry.CoversCrash && row.Status == reports.Crash || u.hasNoSay(row) {
			return line
		}
	}
	exact := matched[entry.Pattern]
	untried := func(name string) bool { return p.Matches(name) && matched[name] == nil }
	switch {
	case exact != nil && exact.Status.Faulty():
		revised := entryLine(exact.Name, exact.Status)
		if rest := afterStatus.FindStringSubmatch(line); rest != nil && rest[1] != "" {
			revised += "," + rest[1] // deqp-runner reads a status up to the next comma
		}
		return revised
	case exact != nil:
	case len(matched) == 0 || reports.Uncatalogued(entry.Pattern) || slices.ContainsFunc(u.Catalogue(), untried):
		return line
	}
	return inlineComment.FindString(line)
}
