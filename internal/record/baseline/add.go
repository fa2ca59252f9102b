package baseline

import (
	"cmp"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// This file adds a run's new faults to a baseline, the file of known faults. An entry is a line "name,Status".

// block is a comment that clconform writes, and the entries below it.
type block struct {
	comment string
	entries []string
}

func entryLine(name string, status reports.Status) string {
	return plain.Cell(plain.Line(name)) + "," + status.Title()
}

// testOf returns a case's name without its parameters.
func testOf(name string) string {
	if i := strings.IndexByte(name, '='); i >= 0 {
		return name[:strings.LastIndexByte(name[:i], '/')+1]
	}
	return name
}

// addEntries adds an entry for each result that the remaining lines do not expect.
func (u *Update) addEntries() error {
	text := strings.ReplaceAll(strings.Join(u.lines, "\n"), recordPlaceholder, "")
	existing, err := reports.ReadBaseline("the baseline", strings.NewReader(text))
	if err != nil {
		return err
	}
	unlisted, names := map[*record.Row]bool{}, map[string]bool{}
	for _, row := range u.tried {
		status := reports.Result{Name: row.Name, Status: row.Status, Extra: row.Extra}
		if !u.leavesEntryAlone(row) && !names[row.Name] && existing.Judge(status).Unexpected() {
			unlisted[row], names[row.Name] = true, true
		}
	}
	// The baseline has the format of Mesa's deqp-runner, which rejects a name that appears twice, so a line such as
	// NAME,Flake becomes a comment.
	for _, entry := range existing.Layout().Ignored {
		if names[entry.Pattern] {
			u.lines[entry.Line-1] = "# " + u.lines[entry.Line-1]
		}
	}
	u.insert(u.faultBlocks(unlisted, existing))

	exceptions := block{comment: exceptionsComment}
	for _, row := range u.column.Rows {
		if unlisted[row] && !row.Status.Faulty() {
			exceptions.entries = append(exceptions.entries, entryLine(row.Name, row.Status))
		}
	}
	if exceptions.entries != nil {
		u.lines = exceptions.appendTo(u.lines)
	}
	return nil
}

// faultBlocks makes a block for each fault in each test, sorted by name.
func (u *Update) faultBlocks(unlisted map[*record.Row]bool, existing *reports.Baseline) (blocks []*block) {
	finder := &patternFinder{existing: existing, covered: map[string]bool{}}
	if u.Fold {
		finder.rows = sortByName(u.column.Rows)
	}
	written := map[string]bool{}
	for _, f := range u.column.Faults(func(row *record.Row) bool { return unlisted[row] && row.Status.Faulty() }) {
		comment := causeComment + f.Symptom()
		if f.Condition != nil {
			comment += ", when " + plain.Line(f.Condition.String())
		}
		byTest := map[string]*block{}
		for _, row := range sortByName(f.Rows) {
			name := row.Name
			if u.Fold && !row.Extra {
				name = finder.patternFor(row, f.Condition)
			}
			if written[name] {
				continue
			}
			written[name] = true
			b := byTest[testOf(name)]
			if b == nil {
				b = &block{comment: comment}
				byTest[testOf(name)] = b
				blocks = append(blocks, b)
			}
			b.entries = append(b.entries, entryLine(name, row.Status))
		}
	}
	slices.SortFunc(blocks, func(a, b *block) int { return cmp.Compare(a.entries[0], b.entries[0]) })
	return blocks
}

// insert puts sorted blocks between the existing ones, in the order of their names. Two branches then seldom add lines
// at the same place, which would be a merge conflict.
func (u *Update) insert(blocks []*block) {
	var merged []string
	for i, line := range u.lines {
		startsBlock := strings.HasPrefix(line, causeComment) && i+1 < len(u.lines)
		for startsBlock && len(blocks) > 0 && blocks[0].entries[0] < u.lines[i+1] {
			merged = append(blocks[0].appendTo(merged), "")
			blocks = blocks[1:]
		}
		merged = append(merged, line)
	}
	for _, b := range blocks {
		merged = b.appendTo(merged)
	}
	u.lines = merged
}

func (b *block) appendTo(lines []string) []string {
	if len(lines) == 0 || lines[len(lines)-1] != "" {
		lines = append(lines, "")
	}
	return append(append(lines, b.comment), b.entries...)
}
