// Package render shows results: on a terminal, and in each format of `clconform report`.
package render

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
	"golang.org/x/term"

	"clconform/internal/isolate/system"
	"clconform/internal/text/plain"
)

// Page writes headings, text and tables, for a terminal or as Markdown. It escapes all the text that it is given.
type Page struct {
	out      *bufio.Writer // it remembers the first error for Flush
	markdown bool
	colour   bool
	begun    bool // something has been written
	// If All is set, lists are never shortened. Otherwise More, if set, tells the user how to see the rest of a list.
	All  bool
	More string
}

// Terminal makes a page of plain text, coloured if w is a terminal and NO_COLOR is not set.
func Terminal(w io.Writer) *Page {
	return &Page{out: bufio.NewWriter(w), colour: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// Markdown makes a page of Markdown.
func Markdown(w io.Writer) *Page { return &Page{out: bufio.NewWriter(w), markdown: true} }

func isTerminal(w io.Writer) bool {
	if wrapper, ok := w.(interface{ Unwrap() io.Writer }); ok {
		w = wrapper.Unwrap()
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && system.EnableEscapes(file)
}

// Flush ends the output, and reports any error in writing it.
func (p *Page) Flush() error { return p.out.Flush() }

func (p *Page) inline(text string) string {
	if p.markdown {
		return plain.Markdown(text)
	}
	return plain.Line(text)
}

// part starts a new part of the page, after a blank line.
func (p *Page) part(text string) {
	if p.begun {
		text = "\n" + text
	}
	p.begun = true
	p.out.WriteString(text)
}

const bold, red, green = "1", "1;31", "1;32"

func (p *Page) paint(style, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Heading starts a section.
func (p *Page) Heading(text string) {
	if p.markdown {
		p.part("### " + p.inline(text) + "\n")
	} else {
		p.part(p.paint(bold, p.inline(text)) + "\n")
	}
}

// Text writes a paragraph.
func (p *Page) Text(text string) { p.part(p.inline(text) + "\n") }

// Verdict writes a highlighted paragraph, in green if good is set and otherwise in red.
func (p *Page) Verdict(good bool, text string) {
	style := red
	if good {
		style = green
	}
	if p.markdown {
		p.part("**" + p.inline(text) + "**\n")
	} else {
		p.part(p.paint(style, p.inline(text)) + "\n")
	}
}

// Block writes preformatted text.
func (p *Page) Block(text string) {
	if p.markdown {
		p.part(plain.Fenced(text))
	} else {
		p.part("  " + strings.ReplaceAll(plain.Text(text), "\n", "\n  ") + "\n")
	}
}

// List shows a title and up to limit items, and counts the rest. A newline in an item starts an indented line.
func (p *Page) List(title string, items []string, limit int) {
	if len(items) == 0 {
		return
	}
	if len(items) > limit+1 && !p.All {
		rest := fmt.Sprintf("and %d more", len(items)-limit)
		if p.More != "" {
			rest += ", which " + p.More + " lists"
		}
		items = append(items[:limit:limit], rest)
	}
	p.Heading(title)
	bullet, indent := "  ", "\n      "
	if p.markdown {
		p.part("")
		bullet, indent = "- ", "<br>"
	}
	for _, item := range items {
		lines := strings.Split(item, "\n")
		for i := range lines {
			lines[i] = p.inline(lines[i])
		}
		p.out.WriteString(bullet + strings.Join(lines, indent) + "\n")
	}
}

var numeric = regexp.MustCompile(`^[-+±]?[\d.]*( ?(%|us|s))?$`)

// Table shows rows under a header. Columns of numbers are aligned to the right.
func (p *Page) Table(header []string, rows [][]string) {
	align := make([]tw.Align, len(header))
	for i := range align {
		align[i] = tw.AlignRight
		if slices.ContainsFunc(rows, func(row []string) bool { return !numeric.MatchString(row[i]) }) {
			align[i] = tw.AlignLeft
		}
	}
	cells := func(row []string) []string {
		row = slices.Clone(row)
		for i := range row {
			row[i] = p.inline(plain.Cut(row[i], 200))
		}
		return row
	}
	var look tw.Renderer = renderer.NewBlueprint(tw.Rendition{
		Borders:  tw.BorderNone,
		Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
	})
	if p.markdown {
		look = renderer.NewMarkdown()
	}
	p.part("")
	table := tablewriter.NewTable(p.out,
		tablewriter.WithRenderer(look),
		tablewriter.WithAlignment(align),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	table.Header(cells(header))
	for _, row := range rows {
		_ = table.Append(cells(row)) // strings always convert
	}
	_ = table.Render() // it fails only in writing, which Flush reports
}
