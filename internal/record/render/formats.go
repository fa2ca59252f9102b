package render

import (
	"bufio"
	"cmp"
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
	WithBaseline bool // the rows were judged against a baseline
	Baseline     baseline.Options
	Flakes       Flakes        // the list to add to
	Checks       record.Checks // for the coverage in HTML
	All          bool          // list every bug and case
	Partial      bool          // the user accepts an unfinished run or a missing shard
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
	*f = Format(strings.ToLower(text))
	if formats[*f] == nil {
		return fmt.Errorf("the formats are %s", strings.Join(Formats(), ", "))
	}
	return nil
}

// Gaps describes the results that are missing.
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
		p.List("Incomplete", r.Warnings, p.listLimit(0))
	}
	return p.Flush()
}

// WriteFailures says in plain text why the results fail `report --check`.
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
		return nil, errors.New("a baseline describes one run on one device: " +
			"give only the folders of that run, made with one --device")
	}
	if len(r.Gaps()) > 0 {
		return nil, errors.New("a baseline of an incomplete run would miss faults: " +
			"finish it with --resume, give all its shards, or add --partial")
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
	_ = out.Write([]string{ // out.Error returns the error
		"device", "driver", "kind", "name", "status", "checks", "seconds", "flaky",
		"bytes", "gbps", "spread", "repeats", "notes", "cause", "message",
	})
	number := func(v float64) string {
		if v == 0 {
			return ""
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	for _, c := range r.Columns {
		device, driver := plain.Cell(c.Device.Name), plain.Cell(c.Title)
		for row := range c.WithMessages() {
			notes := ""
			if row.Kind == reports.KindBench {
				notes = plain.Cell(remarks(row.Result))
			}
			if row.Ops > 0 || row.Steps > 0 { // these figures have no column of their own
				value, unit := figure(row.Result)
				notes = strings.TrimSuffix(plain.Cell(value+" "+unit+", "+notes), ", ")
			}
			_ = out.Write([]string{
				device,
				driver,
				string(row.Kind),
				plain.Cell(row.Name),
				string(row.Status),
				strconv.FormatInt(row.Checks, 10),
				number(row.Seconds),
				strconv.FormatBool(row.Flaky),
				number(float64(row.Bytes)),
				number(row.GBps),
				number(row.Spread),
				number(float64(row.Repeats)),
				notes,
				plain.Cell(row.Cause),
				plain.Cell(row.Message),
			})
		}
	}
	out.Flush()
	return out.Error()
}

// json writes one JSON document. It encodes one result at a time, so that the messages of a million results need not be
// in memory at once.
func (r Report) json(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var firstErr error
	marshal := func(value any) []byte {
		text, err := json.Marshal(value)
		firstErr = cmp.Or(firstErr, err)
		return text
	}
	warnings := append([]string{}, r.Warnings...) // an empty list, not null
	fmt.Fprintf(out, `{"format":%d,"warnings":%s,"devices":[`, reports.Format, marshal(warnings))
	for i, c := range r.Columns {
		if i > 0 {
			out.WriteString(",")
		}
		_, total := c.Tallies()
		fmt.Fprintf(out, "\n"+`{"device":%s,"runs":%s,"counts":%s,"results":[`+"\n",
			marshal(c.Device), marshal(c.Runs), marshal(total.Count))
		separator := ""
		for row := range c.WithMessages() {
			fmt.Fprintf(out, "%s%s\n", separator, marshal(row.Result))
			separator = ","
		}
		out.WriteString("]}")
	}
	out.WriteString("]}\n")
	return cmp.Or(firstErr, out.Flush())
}
