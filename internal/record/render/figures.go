package render

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"clconform/internal/record"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// This file shows benchmarks. A figure is a benchmark's measured rate or time, and a column is the results of one
// device.

func (p *Page) benchmarks(c *record.Column) {
	benchmarks, best := c.Benchmarks()
	var rows, others [][]string
	skipped := 0
	for _, r := range benchmarks {
		if r.Status == reports.Skip {
			skipped++
			continue
		} else if r.Status == reports.Pass && r.Repeats == 0 && r.GBps == 0 { // a check with no figure
			continue
		}
		// The cells are in the order of the headers below.
		row := []string{strings.TrimPrefix(r.Name, "bandwidth/"), "", "", "", "", "", remarks(r.Result)}
		if r.Repeats > 0 {
			row[3] = fmt.Sprintf("%.1f", r.Seconds*1e6)
			row[4] = fmt.Sprintf("%.1f%%", 100*r.Spread)
			row[5] = strconv.Itoa(r.Repeats)
		}
		if r.Ops > 0 || r.Steps > 0 {
			row[1], row[2] = figure(r.Result)
			others = append(others, row)
			continue
		}
		if r.GBps > 0 {
			row[1] = fmt.Sprintf("%.1f", r.GBps)
			if best > 0 {
				row[2] = fmt.Sprintf("%.0f%%", 100*r.GBps/best)
			}
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		p.Table([]string{"benchmark", "GB/s", "of best", "median us", "spread", "n", "notes"}, rows)
	}
	if len(others) > 0 {
		p.Table([]string{"benchmark", "figure", "unit", "median us", "spread", "n", "notes"}, others)
	}
	if skipped > 0 {
		p.Text(fmt.Sprintf("The device does not claim the features of %s.", plain.Count(skipped, "benchmark")))
	}
}

func remarks(r reports.Result) string {
	var notes []string
	for _, note := range []struct {
		applies bool
		text    string
	}{
		{r.Status != reports.Pass, strings.ToUpper(string(r.Status))},
		{r.Unsteady, "unsteady"},
		{r.ZeroCopy, "zero-copy"},
		{r.Cached, "may fit the cache"},
		{r.Config != "", r.Config},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	return strings.Join(notes, ", ")
}

// figuresSideBySide shows a table with a column for each run or device that has benchmarks.
func (p *Page) figuresSideBySide(columns []*record.Column) {
	header := append([]string{"benchmark", "unit"}, shortNames(columns)...)
	var rows [][]string
	index := map[[2]string]int{}
	for i, c := range columns {
		benchmarks, _ := c.Benchmarks()
		for _, r := range benchmarks {
			value, unit := annotatedFigure(r.Result)
			key := [2]string{r.Name, unit}
			if value == "" {
				continue
			}
			if _, known := index[key]; !known {
				row := []string{strings.TrimPrefix(r.Name, "bandwidth/"), unit}
				row = append(row, slices.Repeat([]string{"-"}, len(columns))...)
				index[key] = len(rows)
				rows = append(rows, row)
			}
			rows[index[key]][2+i] = value
		}
	}
	p.Table(header, rows)
}

// rate returns a benchmark's rate and its unit. Both are empty for a benchmark that measures only a time.
func rate(r reports.Result) (value float64, unit string) {
	switch {
	case r.GBps > 0:
		return r.GBps, "GB/s"
	case r.Ops > 0 && r.Seconds > 0:
		return float64(r.Ops) / r.Seconds / 1e9, "Gop/s"
	case r.Steps > 0:
		return r.Seconds * 1e9 / float64(r.Steps), "ns/load"
	}
	return 0, ""
}

// figure returns a benchmark's rate, or else its time. It is empty for a row that has neither.
func figure(r reports.Result) (value, unit string) {
	if number, unit := rate(r); unit != "" {
		return fmt.Sprintf("%.1f", number), unit
	}
	if r.Repeats > 0 {
		return fmt.Sprintf("%.1f", r.Seconds*1e6), "us"
	}
	return "", ""
}

// annotatedFigure is like figure, but adds "zero-copy" to the unit where that applies. It is for tables without a
// column of notes.
func annotatedFigure(r reports.Result) (value, unit string) {
	value, unit = figure(r)
	if r.ZeroCopy {
		unit += ", zero-copy"
	}
	return value, unit
}

func hasFigures(c *record.Column) bool {
	return slices.ContainsFunc(c.Rows, func(r *record.Row) bool { return r.Repeats > 0 })
}

var notInBenchmarkNames = regexp.MustCompile(`\s`)

// driverNames returns a name for each column's driver. Two builds of a driver may report the same version, so if all
// the columns look alike, their folders are added. It adds the parent folders if those differ, so that old/1 and old/2
// get the same name.
func driverNames(columns []*record.Column) []string {
	names, parents := make([]string, len(columns)), map[string]bool{}
	alike := len(columns) > 1
	for i, c := range columns {
		names[i] = c.Device.Platform + " " + c.Device.Driver
		parents[filepath.Dir(c.Source)] = true
		alike = alike && c.Device.Same(columns[0].Device) && c.Build == columns[0].Build
	}
	if !alike {
		return names
	}
	for i, c := range columns {
		folder := c.Source
		if len(parents) > 1 {
			folder = filepath.Dir(folder)
		}
		names[i] += " (" + folder + ")"
	}
	return names
}

// benchstat writes Go's benchmark format, which the statistics tool benchstat reads. It has a line for each round.
func (r Report) benchstat(w io.Writer) error {
	setting := func(key, value string) benchfmt.Config {
		return benchfmt.Config{Key: key, Value: []byte(plain.Line(value)), File: true}
	}
	buffered := bufio.NewWriter(w)
	out := benchfmt.NewWriter(buffered)
	drivers := driverNames(r.Columns)
	for i, c := range r.Columns {
		line := &benchfmt.Result{Config: []benchfmt.Config{
			setting("device", c.Device.Name),
			setting("driver", drivers[i]),
			setting("build", c.Build.String()),
		}}
		for _, row := range c.Rows {
			for _, seconds := range record.Samples(row.Result) {
				name := notInBenchmarkNames.ReplaceAllString(plain.Line(row.Name), "_")
				line.Name = benchfmt.Name(strings.ToUpper(name[:1]) + name[1:])
				line.Iters = max(row.Repeats/max(len(row.Rounds), 1), 1)
				line.Values = benchstatValues(row.Result, seconds)
				_ = out.Write(line) // Flush returns the error
			}
		}
	}
	return buffered.Flush()
}

// benchstatValues returns the measurements of a round whose median time was seconds.
func benchstatValues(r reports.Result, seconds float64) []benchfmt.Value {
	values := []benchfmt.Value{{Value: math.Round(seconds * 1e9), Unit: "ns/op"}}
	if r.GBps > 0 && seconds > 0 {
		values = append(values, benchfmt.Value{Value: math.Round(float64(r.Bytes)/seconds/1e4) / 100, Unit: "MB/s"})
	}
	if r.Ops > 0 && seconds > 0 {
		values = append(values, benchfmt.Value{Value: math.Round(float64(r.Ops) / seconds), Unit: "op/s"})
	}
	return values
}
