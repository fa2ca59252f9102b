// Package baseline makes a baseline of a run, or brings an earlier one up to date. It changes as few lines as it can,
// and keeps unrelated faults apart, so that people can review the change and git can merge it.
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
	Text    string // of that baseline
	// Catalogue lists every case, so that a pattern can go once all that it selects have been tried.
	Catalogue func() []string
	IsFlake   func(name string) bool
	Fold      bool // make one line of the cases that fail under one condition
}

// recordPlace stands among the lines for the record, or for the comment that names it.
const recordPlace = "\x00"

// Update is a baseline that is up to date with a run.
type Update struct {
	Options
	column *record.Column
	tried  []*record.Row   // those that tell something of the driver
	faulty map[string]bool // by name, which a check and a benchmark share; an untried one counts as it was

	lines  []string
	record *reports.Record
}

// New makes the update. It changes the earlier baseline's record.
func New(c *record.Column, options Options) (*Update, error) {
	if err := options.Earlier.Fits(c.Build); err != nil {
		return nil, err
	}
	u := &Update{Options: options, column: c, record: options.Earlier.Record()}
	u.tried = slices.DeleteFunc(slices.Clone(c.Rows), u.isUntried)
	u.findFaults()
	if strings.TrimSpace(u.Text) == "" {
		u.lines = []string{"# Known faults of " + plain.Line(c.Heading()), recordPlace}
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

func (u *Update) findFaults() {
	rows := map[string]int{}
	for _, row := range u.tried {
		twin := reports.KindBench
		if row.Kind == reports.KindBench {
			twin = reports.KindCase
		}
		if row.Status.Faulty() || u.record.Outcome(twin, row.Name).Status.Faulty() {
			rows[row.Name] = 0
		}
	}
	u.faulty = map[string]bool{}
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

func (u *Update) isFlake(row *record.Row) bool {
	return u.Earlier != nil && u.IsFlake != nil && u.IsFlake(row.Name)
}

// hasNoSay tells whether a row leaves its entry as it is.
func (u *Update) hasNoSay(row *record.Row) bool {
	return u.isFlake(row) || !row.Status.Faulty() && u.faulty[row.Name]
}

// WriteWithRecord writes the baseline with its record among the comments.
func (u *Update) WriteWithRecord(w io.Writer) error { return u.write(w, u.record.Lines()) }

// Write writes the baseline, which names the file that [Update.WriteRecord] is to fill.
func (u *Update) Write(w io.Writer, recordFile string) error {
	return u.write(w, []string{"record " + plain.Line(recordFile)})
}

func (u *Update) write(w io.Writer, recordLines []string) error {
	out := bufio.NewWriter(w)
	for _, line := range u.lines {
		if line != recordPlace {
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
const RecordHeading = "# The record of a clconform baseline: the cases that ran, and how. `report --format baseline` writes it."

// WriteRecord writes the record alone.
func (u *Update) WriteRecord(w io.Writer) error {
	out := bufio.NewWriter(w)
	out.WriteString(RecordHeading + "\n")
	for _, line := range u.record.Lines() {
		out.WriteString(line + "\n")
	}
	return out.Flush()
}
