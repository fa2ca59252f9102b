package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Headline describes on one line a result's status, and how it compares with the baseline of known faults.
func Headline(r *record.Row) string {
	switch r.Verdict {
	case reports.Known:
		return "known " + string(r.Status) + ": " + r.Cause
	case reports.Changed:
		return string(r.Status) + ", but " + r.Detail
	case reports.Untested:
		return "not tested, though it ran when the baseline was made: " + r.Detail
	case reports.Fixed:
		return string(r.Status) + ", unlike in the baseline"
	}
	return string(r.Status) + ": " + r.Cause
}

// junitElement returns the name of the child element of a row's testcase, or "" if it has none. A known fault is
// reported as skipped, so that it does not fail a build.
func junitElement(r *record.Row) string {
	switch {
	case r.Verdict == reports.Broken || r.Verdict == reports.Untested:
		return "error"
	case r.Verdict.Unexpected():
		return "failure"
	case r.Verdict == reports.Known || r.Status == reports.Skip:
		return "skipped"
	case r.Status == reports.Warn:
		return "system-out"
	}
	return ""
}

// junitTotals returns the attributes that count the columns' results. Each gap in the results, such as a missing shard,
// counts as an error. The skipped attribute is separate because the schema does not allow it on the root element.
func junitTotals(gaps int, columns ...*record.Column) (totals []xml.Attr, skipped xml.Attr) {
	count := map[string]int{"error": gaps}
	tests, seconds := gaps, 0.0
	for _, c := range columns {
		for _, row := range c.Rows {
			count[junitElement(row)]++
			tests++
			seconds += row.Seconds
		}
	}
	totals = []xml.Attr{
		attr("tests", strconv.Itoa(tests)),
		attr("failures", strconv.Itoa(count["failure"])),
		attr("errors", strconv.Itoa(count["error"])),
		timeAttr(seconds),
	}
	return totals, attr("skipped", strconv.Itoa(count["skipped"]))
}

func attr(name, value string) xml.Attr {
	return xml.Attr{Name: xml.Name{Local: name}, Value: plain.Text(value)}
}

func timeAttr(seconds float64) xml.Attr { return attr("time", fmt.Sprintf("%.3f", seconds)) }

// junitWriter encodes one token at a time, so that a million results need not be in memory at once. It remembers the
// first error.
type junitWriter struct {
	encoder *xml.Encoder
	err     error
}

func (j *junitWriter) token(t xml.Token) {
	if j.err == nil {
		j.err = j.encoder.EncodeToken(t)
	}
}

func (j *junitWriter) text(text string) { j.token(xml.CharData(plain.Text(text))) }

func (j *junitWriter) start(name string, attrs ...xml.Attr) {
	j.token(xml.StartElement{Name: xml.Name{Local: name}, Attr: attrs})
}

func (j *junitWriter) end(name string) { j.token(xml.EndElement{Name: xml.Name{Local: name}}) }

func (j *junitWriter) endLine(name string) {
	j.end(name)
	j.text("\n")
}

// element writes an element that contains only text.
func (j *junitWriter) element(name, text string, attrs ...xml.Attr) {
	j.start(name, attrs...)
	j.text(text)
	j.end(name)
}

func (j *junitWriter) startSuite(name string, gaps int, columns ...*record.Column) {
	totals, skipped := junitTotals(gaps, columns...)
	j.start("testsuite", slices.Concat([]xml.Attr{attr("name", name)}, totals, []xml.Attr{skipped})...)
	j.text("\n")
}

func (j *junitWriter) testCase(classPrefix string, row *record.Row) {
	class := classPrefix + strings.ReplaceAll(pattern.Group(row.Name), "/", ".")
	if row.Kind == reports.KindBench {
		class += ".bench"
	}
	j.start("testcase", attr("classname", class), attr("name", row.Name), timeAttr(row.Seconds))
	switch element := junitElement(row); element {
	case "system-out":
		j.element(element, "warn: "+row.Message)
	case "skipped":
		j.element(element, "", attr("message", Headline(row)))
	case "failure", "error":
		j.element(element, row.Message, attr("type", string(row.Status)), attr("message", Headline(row)))
	}
	j.endLine("testcase")
}

// completeness writes a suite with one error for each gap in the results, so that an incomplete run fails a build.
func (j *junitWriter) completeness(gaps []string) {
	j.startSuite("completeness", len(gaps))
	for _, gap := range gaps {
		j.start("testcase", attr("classname", "clconform"), attr("name", plain.Line(gap)), timeAttr(0))
		j.element("error", "", attr("type", "incomplete"), attr("message", plain.Line(gap)))
		j.endLine("testcase")
	}
	j.endLine("testsuite")
}

func (r Report) junit(w io.Writer) error {
	j := &junitWriter{encoder: xml.NewEncoder(w)}
	j.token(xml.ProcInst{Target: "xml", Inst: []byte(`version="1.0" encoding="UTF-8"`)})
	j.text("\n")
	gaps := r.Gaps()
	totals, _ := junitTotals(len(gaps), r.Columns...)
	j.start("testsuites", slices.Insert(totals, 0, attr("name", "clconform"))...)
	j.text("\n")
	for _, c := range r.Columns {
		// CI servers identify a test by its class and name alone, so with several devices the class names the device.
		classPrefix := ""
		if len(r.Columns) > 1 {
			classPrefix = strings.ReplaceAll(plain.Line(c.Title), ".", "_") + "."
		}
		j.startSuite(plain.Line(c.Heading()), 0, c)
		for row := range c.WithMessages() {
			j.testCase(classPrefix, &row)
		}
		j.endLine("testsuite")
	}
	if len(gaps) > 0 {
		j.completeness(gaps)
	}
	j.endLine("testsuites")
	return cmp.Or(j.err, j.encoder.Close())
}
