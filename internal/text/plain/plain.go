// Package plain escapes text from drivers and users, so that a terminal, shell, spreadsheet or Markdown viewer shows it
// and does not interpret it.
package plain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var unsafeRunes = []*unicode.RangeTable{
	unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point,
}

// Text escapes invalid UTF-8, and the characters that control a terminal or reorder text. It keeps newlines and tabs.
func Text(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= 0x7f || r < ' ' && r != '\n' }) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\n' || r == '\t':
			b.WriteRune(r)
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.In(r, unsafeRunes...):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

var flatten = strings.NewReplacer("\n", " ", "\t", " ")

// Line is like [Text], but replaces newlines and tabs with spaces.
func Line(s string) string { return flatten.Replace(Text(s)) }

// Cut shortens s to at most limit characters. A shortened text ends in "...".
func Cut(s string, limit int) string {
	if len(s) <= limit || utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-3]) + "..."
}

// Count formats a number and a noun, as in "1 case" and "2 fixes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "sh"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell joins words into a POSIX shell command line.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !shellSafe.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var (
	powerShellSafe = regexp.MustCompile(`^(--?[A-Za-z][\w-]*|\d+|[A-Za-z][\w=:./\\-]*)$`)
	// PowerShell also takes the typographic single quotes for quotes.
	powerShellQuote = regexp.MustCompile(`['\x{2018}-\x{201B}]`)
)

// PowerShellString quotes s as a string of PowerShell.
func PowerShellString(s string) string {
	return "'" + powerShellQuote.ReplaceAllString(s, "$0$0") + "'"
}

// PowerShell joins words into a command line of PowerShell.
func PowerShell(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !powerShellSafe.MatchString(word) {
			quoted[i] = PowerShellString(word)
		}
	}
	line := strings.Join(quoted, " ")
	if strings.HasPrefix(line, "'") { // a string alone is no command
		return "& " + line
	}
	return line
}

var markdown = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#!@]")

// Markdown escapes s as inline Markdown text that can be used in a table cell.
func Markdown(s string) string { return markdown.ReplaceAllString(Line(s), `\$0`) }

// Fenced returns s as a Markdown code block.
func Fenced(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "\n" + Text(strings.TrimRight(s, "\n")) + "\n" + fence + "\n"
}

// Cell escapes s as a CSV cell that a spreadsheet does not evaluate as a formula.
func Cell(s string) string {
	s = Text(s)
	if t := strings.TrimLeft(s, " \t\n"); t != "" && strings.ContainsRune("=+-@", rune(t[0])) {
		return "'" + s
	}
	return s
}

// C returns s as a C string literal.
func C(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range []byte(s) {
		switch {
		case c == '\n':
			b.WriteString(`\n`)
		case c == '"' || c == '\\' || c == '?': // a question mark could start a trigraph
			b.Write([]byte{'\\', c})
		case c < ' ' || c >= 0x7f:
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}
