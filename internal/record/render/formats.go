package render

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/record"
	"clconform/internal/record/baseline"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Report is what `clconform report` shows.
type Report struct {
	*record.Set
	WithBaseline bool // the rows' verdicts come from one
	Baseline     baseline.Options
	Flakes       Flakes        // the list to add to
	Checks       record.Checks // for the coverage in HTML
	All          bool          // list every bug and case
	Partial      bool          // an unfinished run or a missing shard is meant to be so
}

// Format is a report's format. It is a command-line flag's value.
type Format string

var formats = map[Format]func(Report, io.Writer) error{
	"table":     func(r Report, w io.Writer) error { return r.page(Terminal(w)) },
	"markdown":  func(r Report, w io.Writer) error { return r.page(Markdown(w)) },
	"html":      Report.html,
	"csv":       Report.csv,
	"junit":     Report.junit,
	"json":      Report.json,
	"baseline":  Report.baseline,
	"flakes":    Report.flakes,
	"benchstat": Report.benchstat,
}

// Formats lists the names of the formats.
func Formats() (names []string) {
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		names = append(names, string(format))
	}
	return names
}

func (f *Format) String() string { return string(*f) }

// Type names the value for a command's help.
func (f *Format) Type() string { return "name" }

// Set parses a format's name.
func (f *Format) Set(text string) error {
	if *f = Format(strings.ToLower(text)); formats[*f] == nil {
		return fmt.Errorf("the formats are %s", strings.Join(Formats(), ", "))
	}
	return nil
}

// Gaps describes the results that should be there and are not.
func (r Report) Gaps() []string {
	if r.Partial {
		return nil
	}
	return r.Warnings
}

// Write writes the report.
func (r Report) Write(w io.Writer, format Format) error { return formats[format](r, w) }

func (r Report) page(p *Page) error {
	p.All, p.More = r.All, "--all"
	p.Summary(r.Columns)
	for _, c := range r.Columns {
		p.Unexpected(c, r.WithBaseline)
	}
	if p.markdown {
		p.List("Incomplete", r.Warnings, p.room(0))
	}
	return p.Flush()
}

// WriteFailures says in plain text why the results fail the gate.
func (r Report) WriteFailures(w io.Writer) error {
	p := Terminal(w)
	p.All, p.More = r.All, "--all"
	for _, c := range r.Columns {
		p.Failures(c, r.WithBaseline)
	}
	return p.Flush()
}

// UpdateBaseline brings the report's baseline up to date.
func (r Report) UpdateBaseline() (*baseline.Update, error) {
	if len(r.Columns) != 1 {
		return nil, errors.New("a baseline is of one device and one run: give only that run's folders, made with one --device")
	}
	if len(r.Gaps()) > 0 {
		return nil, errors.New(
			"a baseline of an incomplete run would miss faults: finish it with --resume, give all its shards, or add --partial")
	}
	return baseline.New(r.Columns[0], r.Baseline)
}

func (r Report) baseline(w io.Writer) error {
	update, err := r.UpdateBaseline()
	if err != nil {
		return err
	}
	return update.WriteWithRecord(w)
}

func (r Report) csv(w io.Writer) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 1<<16))
	_ = out.Write([]string{ // Error reports it
		"device", "driver", "kind", "name", "status", "checks", "seconds", "flaky", "bytes", "gbps", "spread", "repeats", "notes", "cause", "message",
	})
	number := func(v float64) string {
		if v == 0 {
			return ""
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	for _, c := range r.Columns {
		device, driver := plain.Cell(c.Device.Name), plain.Cell(c.Title)
		for row := range c.Whole() {
			notes := ""
			if row.Kind == reports.KindBench {
				notes = plain.Cell(remarks(row.Result))
			}
			if row.Ops > 0 || row.Steps > 0 { // these figures have no column
				value, unit := figure(row.Result)
				notes = strings.TrimSuffix(plain.Cell(value+" "+unit+", "+notes), ", ")
			}
			_ = out.Write([]string{
				device, driver, string(row.Kind), plain.Cell(row.Name), string(row.Status), strconv.FormatInt(row.Checks, 10),
				number(row.Seconds), strconv.FormatBool(row.Flaky), number(float64(row.Bytes)), number(row.GBps), number(row.Spread),
				number(float64(row.Repeats)), notes, plain.Cell(row.Cause), plain.Cell(row.Message),
			})
		}
	}
	out.Flush()
	return out.Error()
}

// json writes one document, a result at a time.
func (r Report) json(w io.Writer) error {
	type head struct {
		Device reports.Device         `json:"device"`
		Runs   []reports.Run          `json:"runs"`
		Counts map[reports.Status]int `json:"counts"`
	}
	out := bufio.NewWriterSize(w, 1<<16)
	encoder := json.NewEncoder(out)
	warnings, _ := json.Marshal(append([]string{}, r.Warnings...)) // strings always encode
	fmt.Fprintf(out, `{"format":%d,"warnings":%s,"devices":[`, reports.Format, warnings)
	for i, c := range r.Columns {
		_, total := c.Tallies()
		text, err := json.Marshal(head{c.Device, c.Runs, total.Count})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s,\"results\":[\n", strings.Repeat(",", min(i, 1)), text[:len(text)-1])
		separator := ""
		for row := range c.Whole() {
			out.WriteString(separator)
			if err := encoder.Encode(row.Result); err != nil {
				return err
			}
			separator = ","
		}
		out.WriteString("]}")
	}
	out.WriteString("]}\n")
	return out.Flush()
}
