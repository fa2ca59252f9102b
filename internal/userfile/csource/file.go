// Package csource reads just enough of an OpenCL C source to find its comments and its headers. It does not evaluate
// #if, which only the driver's preprocessor can do.
package csource

import (
	"iter"
	"regexp"
	"strings"
)

// Comment is a line or block comment, with its delimiters.
type Comment struct {
	Text   string
	Offset int // in the source
}

// Comments lists the comments of a source. One that is never closed runs to the end.
func Comments(source string) iter.Seq[Comment] {
	return func(yield func(Comment) bool) {
		for at := 0; ; {
			skipped := strings.IndexAny(source[at:], `/"'`)
			if skipped < 0 {
				return
			}
			at += skipped
			rest := source[at:]
			size := commentSize(rest)
			switch {
			case size > 0:
				if !yield(Comment{rest[:size], at}) {
					return
				}
				at += size
			case rest[0] == '/':
				at++
			default:
				at += literalSize(rest)
			}
		}
	}
}

// commentSize measures the comment that text begins with, or gives 0.
func commentSize(text string) int {
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		_, after, _ := strings.Cut(body, "*/")
		return len(text) - len(after)
	}
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	return 0
}

// literalSize measures the string or character that text begins with. One that is never closed ends with its line.
func literalSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0], '\n':
			return i + 1
		}
	}
	return len(text)
}

// File is a source or a header.
type File struct {
	Text string
	// Code is the text as a preprocessor reads its directives: with continued lines joined, and without comments.
	Code string
	// Conditional is true if the file has an #if, #ifdef or #ifndef.
	Conditional bool

	includes []include
	defines  []string // what follows each #define
}

// include is an #include, or a __has_include.
type include struct {
	operand string // a name in quotes or angle brackets, or else macros
	next    bool   // #include_next
}

var (
	// otherSpellings are C's trigraphs and digraphs that affect directives.
	otherSpellings = strings.NewReplacer("??=", "#", "??/", `\`, "%:", "#")
	continuation   = regexp.MustCompile(`\\[ \t]*\n`)
	directiveName  = regexp.MustCompile(`^\s*(\w+)\s*`)
	hasInclude     = regexp.MustCompile(`__has_include(_next)?\s*\(\s*("[^"]*"|<[^>]*>|[^|&]*)`)
)

// Parse reads a file's text.
func Parse(text string) *File {
	f := &File{Text: text, Code: withoutComments(continuation.ReplaceAllString(otherSpellings.Replace(text), ""))}
	for line := range strings.Lines(f.Code) {
		if directive, ok := strings.CutPrefix(strings.TrimSpace(line), "#"); ok {
			f.addDirective(directive)
		}
	}
	return f
}

func withoutComments(source string) string {
	var code strings.Builder
	end := 0
	for comment := range Comments(source) {
		code.WriteString(source[end:comment.Offset])
		code.WriteByte(' ')
		end = comment.Offset + len(comment.Text)
	}
	return code.String() + source[end:]
}

func (f *File) addDirective(directive string) {
	name := directiveName.FindStringSubmatch(directive)
	if name == nil {
		return
	}
	operand := directive[len(name[0]):]
	switch name[1] {
	case "include", "include_next", "import":
		f.includes = append(f.includes, include{operand, name[1] == "include_next"})
	case "define":
		f.defines = append(f.defines, operand)
	case "if", "ifdef", "ifndef":
		f.Conditional = true
	}
	for _, match := range hasInclude.FindAllStringSubmatch(operand, -1) {
		f.includes = append(f.includes, include{match[2], match[1] != ""})
	}
}

// HasWord reports whether word occurs in text, other than as a part of a longer identifier.
func HasWord(text, word string) bool {
	for from := 0; word != ""; {
		found := strings.Index(text[from:], word)
		if found < 0 {
			return false
		}
		start, end := from+found, from+found+len(word)
		if (start == 0 || !isWordByte(text[start-1])) && (end == len(text) || !isWordByte(text[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
