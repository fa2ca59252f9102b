package render

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"clconform/internal/record"
	"clconform/internal/text/memento"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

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
	if u.Text == "" {
		fmt.Fprintln(out, "# Known faults of", plain.Line(c.Heading()))
	}
	for _, line := range u.lines {
		if line == recordPlace {
			writeMemento(out, c, u)
		} else {
			fmt.Fprintln(out, line)
		}
	}
	r.writeEntries(out, c, u)
	return out.Flush()
}

func (r Report) writeEntries(out *bufio.Writer, c *record.Column, u *update) {
	unlisted := map[*record.Row]bool{}
	for _, row := range u.tried {
		if u.lacks(row) {
			unlisted[row] = true
		}
	}
	folder := &folder{kept: u.kept, whole: map[string]bool{}}
	if r.Fold {
		folder.rows = sortByName(c.Rows)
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

// writeMemento records the cases that ran, beside those that the earlier baseline had and this run did not try. As long
// as there are any such, it keeps their driver and seed.
func writeMemento(out *bufio.Writer, c *record.Column, u *update) {
	words, tried := make([]memento.Word, len(u.tried)), map[memento.Word]bool{}
	for i, row := range u.tried {
		words[i] = memento.NewWord(row.Name, row.Kind == reports.KindBench, memento.Case{Subcases: row.Subcases, Symptom: row.Symptom, Wrong: row.Wrong})
		if len(u.memento.Words()) > 0 {
			tried[words[i].Bare()] = true
		}
	}
	groups := map[string][]memento.Word{}
	for group, old := range u.memento.Words() {
		if left := slices.DeleteFunc(slices.Clone(old), func(w memento.Word) bool { return tried[w.Bare()] }); len(left) > 0 {
			groups[group] = left
		}
	}
	driver, device, seed := c.Device.Platform+" "+c.Device.Driver, c.Device.Name, c.Seed()
	if old := u.memento; len(groups) > 0 && old.Seed != nil {
		driver, device, seed = cmp.Or(old.Driver, driver), cmp.Or(old.Device, device), *old.Seed
	}
	for i, row := range u.tried {
		if seed != c.Seed() {
			words[i] = words[i].Bare()
		}
		if group := pattern.Group(row.Name); row.Status != reports.Skip {
			groups[group] = append(groups[group], words[i])
		}
	}
	w := memento.Writer{Writer: out}
	w.Origin(driver, device, seed)
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		w.Ran(group, groups[group])
	}
}
