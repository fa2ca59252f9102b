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

// These limit what the page contains for each device, so that it opens quickly.
const (
	messageBudget    = 8 << 20 // bytes; the first few messages of each cause may use as much again
	messagesPerCause = 3
	pictureBudget    = 16 << 20
	pictureLimit     = 1 << 20
)

// htmlColumn is the results of one device, as report.js reads it. The cases are parallel arrays, which parse fastest.
type htmlColumn struct {
	Title, Short, Device string
	Startup              string // what the driver prints while it is loaded
	Hardware             string // equal for the runs of one device, which a chart joins with a line
	Unexpected, Known    int    // how many results have an unexpected verdict, and how many are known faults
	Coverage             []record.Coverage
	Runs                 []reports.Run
	Facts                []record.Fact
	Names                []string
	Statuses             string // one digit for each case: the index of its status in reports.Statuses
	Causes               []htmlCause
	Details              map[int]htmlDetail // by case
	Bench                []htmlBench
}

type htmlCause struct {
	Status                         reports.Status
	Class, Counts, Text, Diagnosis string
	Known                          bool
	Cases                          []int // indices into htmlColumn.Names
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
	perUnit, _ := rate(r)
	value, unit := figure(r)
	return htmlBench{
		Name:    plain.Line(r.Name),
		Notes:   plain.Line(remarks(r)),
		Figure:  strings.TrimSpace(value + " " + unit),
		Rate:    perUnit,
		GBps:    r.GBps,
		Speed:   record.Speed(r),
		Spread:  r.Spread,
		Repeats: r.Repeats,
		Cached:  r.Cached,
		Bytes:   r.Bytes,
		Ops:     r.Ops,
	}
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
		Title:    plain.Line(c.Title),
		Device:   plain.Line(c.Heading()),
		Hardware: plain.Line(c.Device.Name + c.Device.Platform + c.Build.String()),
		Startup:  plain.Text(c.Startup),
		Runs:     c.Runs,
		Facts:    c.Facts(),
		Details:  map[int]htmlDetail{},
	}
	statuses := reports.Statuses()
	digits := make([]byte, len(c.Rows))
	index := map[*record.Row]int{}
	for i, row := range c.Rows {
		h.Names = append(h.Names, plain.Line(row.Name))
		digits[i] = byte('0' + slices.Index(statuses, row.Status))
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
	h.addCauses(c, index)
	return h
}

// addCauses adds the column's bugs, the known ones last, and as many messages and pictures as the budgets allow. index
// holds the position of each row.
func (h *htmlColumn) addCauses(c *record.Column, index map[*record.Row]int) {
	var used htmlUsage
	isKnown := func(row *record.Row) bool { return row.Verdict == reports.Known }
	others := c.Bugs(func(row *record.Row) bool { return row.Status != reports.Pass && !isKnown(row) })
	for _, bug := range append(others, c.Bugs(isKnown)...) {
		cause := htmlCause{
			Status:    bug.Status(),
			Class:     bug.Class(),
			Counts:    bug.Counts(),
			Text:      bug.Symptom(),
			Diagnosis: plain.Line(bug.Diagnosis()),
			Known:     isKnown(bug.Rows[0]),
		}
		for n, row := range bug.Rows {
			cause.Cases = append(cause.Cases, index[row])
			budget := messageBudget
			if n < messagesPerCause || len(row.Files) > 0 {
				budget *= 2
			}
			if row.Status != reports.Skip && used.messages < budget {
				h.Details[index[row]] = used.detail(row)
			}
		}
		h.Causes = append(h.Causes, cause)
	}
}

// htmlUsage counts the bytes that a column has used of each budget.
type htmlUsage struct{ messages, pictures int }

// detail loads a row's message and pictures, and counts their bytes.
func (used *htmlUsage) detail(row *record.Row) htmlDetail {
	detail := htmlDetail{Message: plain.Text(row.WithMessage().Message)}
	used.messages += len(detail.Message)
	for _, file := range row.Files {
		name, isPicture := strings.CutSuffix(path.Base(file), ".png")
		if !isPicture || used.pictures >= pictureBudget {
			continue
		}
		content, err := row.Attachment(file, pictureLimit)
		if err != nil {
			continue // the report is still useful without this picture
		}
		_, title, _ := strings.Cut(name, "-")
		detail.Pictures = append(detail.Pictures, htmlPicture{title, content})
		used.pictures += len(content)
	}
	return detail
}
