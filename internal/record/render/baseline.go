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

func (r Report) baseline(w io.Writer) error {
	if len(r.Columns) != 1 {
		return errors.New("a baseline is of one device and one run: give only that run's folders, made with one --device")
	}
	if len(r.Gaps()) > 0 {
		return errors.New("a baseline of an incomplete run would miss faults: finish it with --resume, give all its shards, or add --partial")
	}
	c, out := r.Columns[0], bufio.NewWriter(w)
	fmt.Fprintf(out, "# Known faults of %s\n", plain.Line(c.Heading()))
	writeMemento(out, c)
	line := func(row *record.Row) string { return row.Name }
	if r.Fold {
		line = folder(c.Rows)
	}
	written := map[string]bool{}
	for _, cause := range c.Causes(func(row *record.Row) bool { return row.Status.Faulty() }) {
		comment := "\n# " + plain.Line(cause.Text) + "\n"
		for _, row := range cause.Rows {
			if name := line(row); !written[name] {
				out.WriteString(comment + plain.Cell(plain.Line(name)) + "," + row.Status.Title() + "\n")
				written[name], comment = true, ""
			}
		}
	}
	return out.Flush()
}

// writeMemento comes first in the file, so that people can add lines at its end.
func writeMemento(out *bufio.Writer, c *record.Column) {
	w := memento.Writer{Writer: out}
	w.Origin(c.Device.Platform+" "+c.Device.Driver, c.Device.Name, c.Seed())
	groups := map[string][]memento.Word{}
	for _, row := range c.Rows {
		if row.Status != reports.Skip {
			group := pattern.Group(row.Name)
			seen := memento.Case{Subcases: row.Subcases, Symptom: row.Symptom, Wrong: row.Wrong}
			groups[group] = append(groups[group], memento.NewWord(row.Name, row.Kind == reports.KindBench, seen))
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		w.Ran(group, groups[group])
	}
}

// folder gives a function that finds the shortest leading run of a row's name under which there are several rows, all
// with one status. Failing that, it gives the whole name.
func folder(rows []*record.Row) func(*record.Row) string {
	type group struct {
		status reports.Status // empty if mixed
		rows   int
	}
	prefixes := func(name string) (runs []string) {
		for i := strings.IndexByte(name, '/') + 1; i < len(name); i++ {
			if name[i] == '/' {
				runs = append(runs, name[:i])
			}
		}
		return runs
	}
	groups := map[string]group{}
	for _, row := range rows {
		for _, prefix := range prefixes(row.Name) {
			g := groups[prefix]
			if g.rows++; g.rows == 1 {
				g.status = row.Status
			} else if g.status != row.Status {
				g.status = ""
			}
			groups[prefix] = g
		}
	}
	return func(row *record.Row) string {
		for _, prefix := range prefixes(row.Name) {
			if g := groups[prefix]; g.rows > 1 && g.status != "" {
				return prefix
			}
		}
		return row.Name
	}
}
