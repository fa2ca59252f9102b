package render

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"clconform/internal/record"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// xml is s as XML text or a quoted attribute. plain.Text spells out every character that XML forbids.
func xml(s string) string { return xmlEscapes.Replace(plain.Text(s)) }

// junitElement names the child of a testcase, if it has one. A known fault is a skip, so that it does not fail a build.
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

// Headline puts a row's status and verdict on one line.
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

// junitCounts counts the columns' results, and the gaps in them as errors.
func junitCounts(gaps int, columns ...*record.Column) string {
	count, tests, seconds := map[string]int{"error": gaps}, gaps, 0.0
	for _, c := range columns {
		for _, row := range c.Rows {
			count[junitElement(row)]++
			tests, seconds = tests+1, seconds+row.Seconds
		}
	}
	text := fmt.Sprintf(`tests="%d" failures="%d" errors="%d" time="%.3f"`, tests, count["failure"], count["error"], seconds)
	return text + fmt.Sprintf(` skipped="%d"`, count["skipped"])
}

func (r Report) junit(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	gaps := r.Gaps()
	totals, _, _ := strings.Cut(junitCounts(len(gaps), r.Columns...), " skipped") // the schema has no such attribute at the root
	fmt.Fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clconform\" %s>\n", totals)
	for _, c := range r.Columns {
		fmt.Fprintf(out, "<testsuite name=\"%s\" %s>\n", xml(plain.Line(c.Heading())), junitCounts(0, c))
		prefix := "" // servers tell tests apart by class and name alone
		if len(r.Columns) > 1 {
			prefix = strings.ReplaceAll(plain.Line(c.Title), ".", "_") + "."
		}
		for row := range c.Whole() {
			class := prefix + strings.ReplaceAll(pattern.Group(row.Name), "/", ".")
			if row.Kind == reports.KindBench {
				class += ".bench"
			}
			out.WriteString(`<testcase classname="` + xml(class) + `" name="` + xml(row.Name) + `" time="` + strconv.FormatFloat(row.Seconds, 'f', 3, 64) + `">`)
			headline := Headline(&row)
			switch element := junitElement(&row); element {
			case "":
			case "system-out":
				out.WriteString("<system-out>" + xml("warn: "+row.Message) + "</system-out>")
			case "skipped":
				out.WriteString(`<skipped message="` + xml(headline) + `"/>`)
			default:
				out.WriteString("<" + element + ` type="` + string(row.Status) + `" message="` + xml(headline) + `">` + xml(row.Message) + "</" + element + ">")
			}
			out.WriteString("</testcase>\n")
		}
		out.WriteString("</testsuite>\n")
	}
	if len(gaps) > 0 {
		fmt.Fprintf(out, "<testsuite name=\"completeness\" %s>\n", junitCounts(len(gaps)))
		for _, gap := range gaps {
			text := xml(plain.Line(gap))
			fmt.Fprintf(out, `<testcase classname="clconform" name="%s" time="0.000"><error type="incomplete" message="%[1]s"/></testcase>`+"\n", text)
		}
		out.WriteString("</testsuite>\n")
	}
	out.WriteString("</testsuites>\n")
	return out.Flush()
}
