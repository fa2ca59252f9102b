package baseline

import (
	"regexp"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// This file updates the lines that a baseline, the file of known faults, already has. An entry is a line "name,Status".

// The comments that clconform writes begin with these texts. Each applies to the entries up to the next blank line.
const (
	causeComment      = "# cause: "
	exceptionsComment = "# Exceptions to the patterns above"
)

func isOurComment(line string) bool {
	return strings.HasPrefix(line, causeComment) || line == exceptionsComment
}

// keepLines copies the lines of the earlier baseline that are still needed. It keeps every blank line: git treats
// changes to adjacent lines as a conflict, so a line must remain between the entries of two faults.
func (u *Update) keepLines() {
	text := strings.Split(strings.TrimSuffix(u.Text, "\n"), "\n")
	dropped, layout, rows := make([]bool, len(text)), u.Earlier.Layout(), sortByName(u.tried)
	for _, entry := range u.Earlier.Entries() {
		i := entry.Line - 1
		text[i] = u.revise(text[i], entry, rows)
		dropped[i] = text[i] == ""
	}
	// A baseline has a comment that names its record file, or, if it is written to standard output, comments that hold
	// the record itself. These go where the old ones were, or else at the top, so that people can add lines at the end.
	recordLine := 0
	for _, number := range slices.Backward(layout.RecordLines) {
		dropped[number-1], recordLine = true, number-1
	}
	// Drop each of our comments that has no entry left below it.
	hasEntries := false
	for i, line := range slices.Backward(text) {
		line = strings.TrimSpace(line)
		switch {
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
		if i == recordLine {
			u.lines = append(u.lines, recordPlaceholder)
		}
		if !dropped[i] {
			u.lines = append(u.lines, line)
		}
	}
}

var (
	inlineComment = regexp.MustCompile(`#.*`)
	// afterStatus captures the columns and the comment that follow a status.
	afterStatus = regexp.MustCompile(
		`(?i)[\s,;|"'](?:expectedfail|fail|crash|timeout|warn|skip|pass)\b["']?[\s,;|]*(.*)`)
)

// revise returns the new text of an entry's line. That is the same line, the line with another status, or only the
// line's comment if the entry is no longer needed.
func (u *Update) revise(line string, entry reports.Entry, rows byName) string {
	p, matched := pattern.Parse(entry.Pattern), map[string]*record.Row{}
	for _, row := range rows.withPrefix(p.Prefix()) {
		if !p.Matches(row.Name) {
			continue
		}
		matched[row.Name] = row
		if row.Status == entry.Status || entry.CoversCrash && row.Status == reports.Crash || u.leavesEntryAlone(row) {
			return line
		}
	}
	// No result needs the entry any more. exact is the case that the entry names in full, if it ran.
	exact := matched[entry.Pattern]
	untried := func(name string) bool { return p.Matches(name) && matched[name] == nil }
	switch {
	case exact != nil && exact.Status.Faulty():
		revised := entryLine(exact.Name, exact.Status)
		if remainder := afterStatus.FindStringSubmatch(line); remainder != nil && remainder[1] != "" {
			revised += "," + remainder[1] // deqp-runner, which shares this format, needs the comma
		}
		return revised
	case exact != nil: // the case is fixed
	case len(matched) == 0 || reports.Uncatalogued(entry.Pattern) || slices.ContainsFunc(u.Catalogue(), untried):
		return line
	}
	return inlineComment.FindString(line)
}
