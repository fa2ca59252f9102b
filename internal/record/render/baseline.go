package render

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/memento"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

const baselineTitle = "# Known faults of "

func (r Report) baseline(w io.Writer) error {
	if len(r.Columns) != 1 {
		return errors.New("a baseline is of one device and one run: give only that run's folders, made with one --device")
	}
	if len(r.Gaps()) > 0 {
		return errors.New("a baseline of an incomplete run would miss faults: finish it with --resume, give all its shards, or add --partial")
	}
	c, out := r.Columns[0], bufio.NewWriter(w)
	u, err := r.Earlier.update(c)
	if err != nil {
		return err
	}
	for _, line := range u.lines {
		switch {
		case line == recordPlace:
			writeMemento(out, c, u)
		case strings.HasPrefix(line, baselineTitle):
			fmt.Fprintln(out, baselineTitle+plain.Line(c.Heading()))
		default:
			fmt.Fprintln(out, line)
		}
	}
	r.writeEntries(out, c, u.unlisted)
	return out.Flush()
}

func (r Report) writeEntries(out *bufio.Writer, c *record.Column, unlisted map[*record.Row]bool) {
	var folder *folder
	if r.Fold {
		folder = newFolder(c.Rows)
	}
	written := map[string]bool{}
	add := func(comment, name string, status reports.Status) string {
		if written[name] {
			return comment
		}
		written[name] = true
		out.WriteString(comment + plain.Cell(plain.Line(name)) + "," + status.Title() + "\n")
		return ""
	}
	for _, f := range c.Faults(func(row *record.Row) bool { return unlisted[row] && row.Status.Faulty() }) {
		comment := "\n# " + f.Symptom()
		if f.Condition != nil {
			comment += ", when " + plain.Line(f.Condition.String())
		}
		comment += "\n"
		for _, row := range f.Rows {
			name := row.Name
			if r.Fold {
				name = folder.line(row, f.Condition)
			}
			comment = add(comment, name, row.Status)
		}
	}
	comment := "\n# Exceptions to the patterns above\n"
	for _, row := range c.Rows {
		if unlisted[row] && !row.Status.Faulty() {
			comment = add(comment, row.Name, row.Status)
		}
	}
}

// writeMemento records the cases that ran, beside those that the earlier baseline had and this run did not try.
func writeMemento(out *bufio.Writer, c *record.Column, u update) {
	w := memento.Writer{Writer: out}
	w.Origin(c.Device.Platform+" "+c.Device.Driver, c.Device.Name, c.Seed())
	groups, tried := map[string][]memento.Word{}, map[memento.Word]bool{}
	for _, row := range u.tried {
		seen := memento.Case{Subcases: row.Subcases, Symptom: row.Symptom, Wrong: row.Wrong}
		word := memento.NewWord(row.Name, row.Kind == reports.KindBench, seen)
		if tried[word.Bare()] = true; row.Status != reports.Skip {
			group := pattern.Group(row.Name)
			groups[group] = append(groups[group], word)
		}
	}
	for group, words := range u.memento.Words() {
		for _, word := range words {
			if seed := u.memento.Seed; seed != nil && *seed != c.Seed() {
				word = word.Bare()
			}
			if !tried[word.Bare()] {
				groups[group] = append(groups[group], word)
			}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		w.Ran(group, groups[group])
	}
}
