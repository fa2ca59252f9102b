package render

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"path"
	"slices"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/plain"
	"clconform/reports"
)

var (
	//go:embed html/report.html
	htmlText string
	//go:embed html/report.css
	htmlStyle string
	//go:embed html/report.js
	htmlScript string
	//go:embed html/charts.js
	htmlCharts string

	htmlPage = template.Must(template.New("report").Parse(htmlText))
)

// What a page holds of each device, so that it stays quick to open.
const (
	messageBudget    = 8 << 20 // bytes, beyond the first few messages of each cause
	messagesPerCause = 3
	pictureBudget    = 16 << 20
	pictureLimit     = 1 << 20
)

// htmlColumn is a column as report.js reads it. The cases are parallel arrays, which parse fastest.
type htmlColumn struct {
	Title, Short, Device string
	Startup              string
	Hardware             string // the same for the columns of one trend
	Unexpected, Known    int
	Coverage             []record.Coverage
	Runs                 []reports.Run
	Facts                []record.Fact
	Names                []string
	Statuses             string // a digit a case: its index in reports.Statuses
	Causes               []htmlCause
	Details              map[int]htmlDetail // by case
	Bench                []htmlBench
}

type htmlCause struct {
	Status                         reports.Status
	Class, Counts, Text, Diagnosis string
	Known                          bool
	Cases                          []int
}

type htmlDetail struct {
	Message  string
	Pictures []htmlPicture `json:",omitempty"`
}

type htmlPicture struct {
	Title string
	PNG   []byte
}

type htmlBench struct {
	Name, Notes, Figure       string
	Rate, GBps, Speed, Spread float64
	Repeats                   int
	Cached                    bool
	Bytes, Ops                int64
}

func newHTMLBench(r reports.Result) htmlBench {
	b := htmlBench{
		Name: plain.Line(r.Name), Notes: plain.Line(remarks(r)), GBps: r.GBps, Speed: record.Speed(r), Spread: r.Spread,
		Repeats: r.Repeats, Cached: r.Cached, Bytes: r.Bytes, Ops: r.Ops,
	}
	b.Rate, _ = rate(r)
	value, unit := figure(r)
	b.Figure = strings.TrimSpace(value + " " + unit)
	return b
}

func (r Report) html(w io.Writer) error {
	type data struct {
		Statuses []reports.Status
		Warnings []string
		Columns  []htmlColumn
	}
	d := data{Statuses: reports.Statuses(), Warnings: r.Warnings}
	for i, short := range shortNames(r.Columns) {
		h := newHTMLColumn(r.Columns[i])
		h.Short, h.Coverage = plain.Line(short), r.Columns[i].Coverage(r.Checks)
		d.Columns = append(d.Columns, h)
	}
	out := bufio.NewWriter(w)
	err := htmlPage.Execute(out, struct {
		Style  template.CSS
		Script template.JS
		Data   data
	}{template.CSS(htmlStyle), template.JS(htmlCharts + htmlScript), d})
	return cmp.Or(err, out.Flush())
}

func newHTMLColumn(c *record.Column) htmlColumn {
	h := htmlColumn{
		Title: plain.Line(c.Title), Device: plain.Line(c.Heading()), Hardware: plain.Line(c.Device.Name + c.Device.Platform + c.Build.String()),
		Startup: plain.Text(c.Startup), Runs: c.Runs, Facts: c.Facts(), Details: map[int]htmlDetail{},
	}
	statuses, digits, index := reports.Statuses(), make([]byte, len(c.Rows)), map[*record.Row]int{}
	for i, row := range c.Rows {
		h.Names, digits[i] = append(h.Names, plain.Line(row.Name)), byte('0'+slices.Index(statuses, row.Status))
		if row.Status != reports.Pass {
			index[row] = i
		}
		if row.Verdict.Unexpected() {
			h.Unexpected++
		} else if row.Verdict == reports.Known {
			h.Known++
		}
		if row.Kind == reports.KindBench && (row.Repeats > 0 || row.GBps > 0 || record.Troubled(row)) {
			h.Bench = append(h.Bench, newHTMLBench(row.Result))
		}
	}
	h.Statuses = string(digits)
	messages, pictures := 0, 0
	isKnown := func(row *record.Row) bool { return row.Verdict == reports.Known }
	others := c.Bugs(func(row *record.Row) bool { return row.Status != reports.Pass && !isKnown(row) })
	for _, f := range append(others, c.Bugs(isKnown)...) {
		group := htmlCause{
			Class:  f.Class(),
			Status: f.Status(), Counts: f.Counts(), Text: f.Symptom(), Diagnosis: plain.Line(f.Diagnosis()), Known: isKnown(f.Rows[0]),
		}
		for n, row := range f.Rows {
			group.Cases = append(group.Cases, index[row])
			wanted := messages < messageBudget || messages < 2*messageBudget && (n < messagesPerCause || len(row.Files) > 0)
			if row.Status == reports.Skip || !wanted {
				continue
			}
			detail := htmlDetail{Message: plain.Text(row.Whole().Message)}
			messages += len(detail.Message)
			for _, file := range row.Files {
				if name, ok := strings.CutSuffix(path.Base(file), ".png"); ok && pictures < pictureBudget {
					if content, err := row.Attachment(file, pictureLimit); err == nil { // the page does without one that is gone
						_, title, _ := strings.Cut(name, "-")
						detail.Pictures, pictures = append(detail.Pictures, htmlPicture{title, content}), pictures+len(content)
					}
				}
			}
			h.Details[index[row]] = detail
		}
		h.Causes = append(h.Causes, group)
	}
	return h
}
