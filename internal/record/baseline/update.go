// Package baseline creates a baseline (the file of a driver's known faults) from a run, or updates an existing one. It
// changes as few lines as possible and keeps unrelated faults apart, so that people can review the change and git can
// merge it. A baseline comes with a record, which holds the outcome of every case that ran.
package baseline

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Options say what to start from. The zero value makes a new baseline.
type Options struct {
	Earlier *reports.Baseline
	Text    string // the text of that baseline
	// Catalogue lists every case. A pattern is removed only if all the cases that it matches were tried.
	Catalogue func() []string
	IsFlake   func(name string) bool
	Fold      bool // replace the cases that fail under one condition with one pattern
}

// recordPlaceholder marks the line where the record, or the comment that names its file, will be written.
const recordPlaceholder = "\x00"

// Update is a baseline that is up to date with a run.
type Update struct {
	Options
	column *record.Column // the run's results on one device; each row is one result
	tried  []*record.Row  // the rows that say something about the driver
	// faulty says, by name, whether a case or the benchmark of the same name has a fault. If only one of the two was
	// tried, the other counts as the record has it.
	faulty map[string]bool

	lines  []string
	record *reports.Record
}

// New makes the update. It changes the earlier baseline's record.
func New(c *record.Column, options Options) (*Update, error) {
	if err := options.Earlier.CheckBuild(c.Build); err != nil {
		return nil, err
	}
	u := &Update{Options: options, column: c, record: options.Earlier.Record()}
	u.tried = slices.DeleteFunc(slices.Clone(c.Rows), u.isUntried)
	u.findFaults()
	if strings.TrimSpace(u.Text) == "" {
		u.lines = []string{"# Known faults of " + plain.Line(c.Heading()), recordPlaceholder}
	} else {
		u.keepLines()
	}
	if err := u.addEntries(); err != nil {
		return nil, err
	}
	u.renewRecord()
	return u, nil
}

func (u *Update) isUntried(r *record.Row) bool {
	if r.HostLacks == "" {
		return r.Status == reports.Error || r.Deselected()
	}
	return r.Status == reports.Skip || u.Earlier.Judge(r.Result) == reports.Untested
}

// findFaults records in u.faulty which names have a fault.
func (u *Update) findFaults() {
	u.faulty = map[string]bool{}
	triedKinds := map[string]int{} // for the names that have a fault now, or had one in the other kind
	for _, row := range u.tried {
		otherKind := reports.KindBench
		if row.Kind == reports.KindBench {
			otherKind = reports.KindCase
		}
		if row.Status.Faulty() || u.record.Outcome(otherKind, row.Name).Status.Faulty() {
			triedKinds[row.Name] = 0
		}
	}
	for _, row := range u.tried {
		if _, ok := triedKinds[row.Name]; ok {
			triedKinds[row.Name]++
			u.faulty[row.Name] = u.faulty[row.Name] || row.Status.Faulty()
		}
	}
	for name, count := range triedKinds {
		u.faulty[name] = u.faulty[name] || count == 1
	}
}

func (u *Update) isFlake(row *record.Row) bool {
	return u.Earlier != nil && u.IsFlake != nil && u.IsFlake(row.Name)
}

// leavesEntryAlone reports whether a row must not change its entry. That is so for a flake, and for a row without a
// fault whose entry is needed for the benchmark or case of the same name.
func (u *Update) leavesEntryAlone(row *record.Row) bool {
	return u.isFlake(row) || !row.Status.Faulty() && u.faulty[row.Name]
}

// WriteWithRecord writes the baseline with its record among the comments.
func (u *Update) WriteWithRecord(w io.Writer) error { return u.write(w, u.record.Lines()) }

// Write writes the baseline with a comment that names its record file. [Update.WriteRecord] writes that file.
func (u *Update) Write(w io.Writer, recordFile string) error {
	return u.write(w, []string{"record " + plain.Line(recordFile)})
}

func (u *Update) write(w io.Writer, recordLines []string) error {
	out := bufio.NewWriter(w)
	for _, line := range u.lines {
		if line != recordPlaceholder {
			out.WriteString(line + "\n")
			continue
		}
		for _, line := range recordLines {
			out.WriteString("# " + reports.RecordMark + " " + line + "\n")
		}
	}
	return out.Flush()
}

// RecordHeading is the first line of a record's file.
const RecordHeading = "# The record of a clconform baseline: the cases that ran, and how. " +
	"`report --format baseline` writes it."

// WriteRecord writes the record alone.
func (u *Update) WriteRecord(w io.Writer) error {
	out := bufio.NewWriter(w)
	out.WriteString(RecordHeading + "\n")
	for _, line := range u.record.Lines() {
		out.WriteString(line + "\n")
	}
	return out.Flush()
}
