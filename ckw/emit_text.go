package ckw

import (
	"fmt"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file emits comments and printf calls, and escapes their text.

// comment keeps each line of text in a block comment on one line of source, where
// neither a backslash nor a trigraph can splice lines.
func (e *emitter) comment(text string) {
	for line := range strings.Lines(text) {
		quoted := strconv.QuoteToASCII(strings.TrimSuffix(line, "\n"))
		line = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
		for _, pair := range []string{"*/", "/*", "??", "??"} { // twice for overlapping pairs
			line = strings.ReplaceAll(line, pair, pair[:1]+" "+pair[1:])
		}
		e.verbatim("/* " + line + " */")
	}
}

func (e *emitter) print(s *tile.Stmt) {
	directives, _ := tile.ParseFormat(s.Text) // the program is valid
	var format, args strings.Builder
	for i, d := range directives {
		format.WriteString(escape(d.Text))
		if d.Verb != 0 {
			format.WriteString(conversion(d, e.TypeOf(s.Args[i]), s.Args[i].Width))
			args.WriteString(", " + e.row(s.Args[i], 0))
		}
	}
	e.verbatim(fmt.Sprintf(`printf("%s"%s);`, &format, &args))
}

func conversion(d tile.Directive, t tile.Type, width int) string {
	out := "%" + d.Flags
	if d.Width > 0 {
		out += strconv.Itoa(d.Width)
	}
	if d.Precision >= 0 {
		out += "." + strconv.Itoa(d.Precision)
	}
	length := map[int]string{1: "hh", 2: "h", 4: "hl", 8: "l"}[t.Size()]
	if width > 1 {
		out += "v" + strconv.Itoa(width)
	} else if t.IsFloat() || length == "hl" {
		length = ""
	}
	return out + length + string(d.Verb)
}

// escape escapes literal text for the format string of printf.
func escape(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '%':
			out.WriteString("%%")
		case c == '\n':
			out.WriteString(`\n`)
		case c == '"' || c == '\\' || c == '?':
			out.WriteString(`\` + string(c))
		case c < ' ' || c > '~':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
