package piglit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/plain"
)

// This file splits a piglit configuration into its sections and its keys.

// entry is a "key: value", or a "[section]" with the text of a program as its value.
type entry struct {
	line         int
	section, key string
	value        string
}

type lineError struct {
	line int
	error
}

func errorAt(line int, format string, args ...any) error {
	return &lineError{line, fmt.Errorf(format, args...)}
}

func quoted(text string) string { return fmt.Sprintf("%q", plain.Cut(text, 60)) }

const sourceSection, binarySection = "program source", "program binary"

var (
	sectionLine = regexp.MustCompile(`^\[\s*(\w[\w\s]*)\]$`)
	// knownSection ends a program. It is stricter than sectionLine, because source code may have a line such as "[i]".
	knownSection = regexp.MustCompile(`(?i)^\s*\[\s*(config|test|program\s+(source|binary))\s*\]\s*$`)
	keyStart     = regexp.MustCompile(`^(\w+)\s*:`)
	argumentLine = regexp.MustCompile(`(?i)^\s*arg_(in|out)\s*:\s*\d+\s+[a-z]`)
)

func uncommented(line string) string {
	line, _, _ = strings.Cut(line, "#")
	return strings.TrimSpace(line)
}

// scanner reads a configuration a line at a time.
type scanner struct {
	rest []string // the lines that have not been read yet
	line int      // the number of the first of them
}

func (s *scanner) take() string {
	line := s.rest[0]
	s.rest, s.line = s.rest[1:], s.line+1
	return line
}

// entries splits a configuration that starts on a line of its file.
func entries(text string, firstLine int) (all []entry, err error) {
	for s := (scanner{strings.Split(text, "\n"), firstLine}); len(s.rest) > 0; {
		e := entry{line: s.line}
		line := uncommented(s.take())
		section, key := sectionLine.FindStringSubmatch(line), keyStart.FindStringSubmatch(line)
		switch {
		case line == "":
			continue
		case section != nil:
			e.section = strings.ToLower(strings.Join(strings.Fields(section[1]), " "))
			if e.section == sourceSection || e.section == binarySection {
				if e.value, err = s.program(); err != nil {
					return nil, err
				}
			}
		case key != nil:
			e.key, e.value = strings.ToLower(key[1]), s.continued(line[len(key[0]):])
		default:
			return nil, errorAt(e.line, "%s is neither a [section] nor a key, a colon and a value", quoted(line))
		}
		all = append(all, e)
	}
	return all, nil
}

// program takes the lines up to the next section. It refuses an argument among them, because a test under a misspelt
// heading would otherwise be taken for source.
func (s *scanner) program() (string, error) {
	var text []string
	for len(s.rest) > 0 && !knownSection.MatchString(uncommented(s.rest[0])) {
		text = append(text, s.take())
	}
	if i := slices.IndexFunc(text, argumentLine.MatchString); i >= 0 {
		return "", errorAt(s.line-len(text)+i, "an argument stands in the program: it needs a [test] section before it")
	}
	return strings.Join(text, "\n"), nil
}

// continued joins the lines that a backslash adds to a value.
func (s *scanner) continued(part string) string {
	var value strings.Builder
	for {
		text, continues := strings.CutSuffix(part, `\`)
		value.WriteString(text + " ")
		for continues && len(s.rest) > 0 && uncommented(s.rest[0]) == "" {
			s.take()
		}
		if !continues || len(s.rest) == 0 {
			break
		}
		part = uncommented(s.rest[0])
		if sectionLine.MatchString(part) || keyStart.MatchString(part) {
			break
		}
		s.take()
	}
	return strings.TrimSpace(value.String())
}
