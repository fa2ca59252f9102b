package csource

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file finds the headers that an #include could name through macros. It over-approximates: it does not expand the
// macros, but collects every token that their definitions contain.

// macros holds every definition of each macro, regardless of any #if around it.
type macros map[string][]string

var definition = regexp.MustCompile(`^(\w+)(?:\([^)]*\))?=?`)

// define records a macro. text is what follows #define or -D.
func (m macros) define(text string) {
	if head := definition.FindStringSubmatch(text); head != nil {
		m[head[1]] = append(m[head[1]], text[len(head[0]):])
	}
}

// tokens is a set of preprocessor tokens.
type tokens map[string]bool

var token = regexp.MustCompile(`"[^"]*"|\w+|##|\.\.|\S`)

// reachableTokens returns the tokens that an expansion of text may hold.
func (m macros) reachableTokens(text string) tokens {
	found, expanded := tokens{}, map[string]bool{}
	for waiting := []string{text}; len(waiting) > 0; {
		for _, t := range token.FindAllString(strings.Join(waiting, " "), -1) {
			found[t] = true
		}
		waiting = nil
		named := func(name string) bool { return found[name] }
		if found["##"] {
			named = found.pattern().MatchString
		}
		for name, definitions := range m {
			if !expanded[name] && named(name) {
				expanded[name] = true
				waiting = append(waiting, definitions...)
			}
		}
	}
	return found
}

// pattern matches any concatenation of the tokens, and of the digits that a driver's predefined macros may expand to.
func (t tokens) pattern() *regexp.Regexp {
	parts := []string{" "}
	for text := range t {
		parts = append(parts, regexp.QuoteMeta(text))
		if strings.HasPrefix(text, "__") {
			parts = append(parts, `\d`)
		}
	}
	return regexp.MustCompile(`^(?:` + strings.Join(parts, "|") + `)+$`)
}

// strings lists the contents of the string literals.
func (t tokens) strings() (contents []string) {
	for _, text := range slices.Sorted(maps.Keys(t)) {
		if len(text) > 2 && text[0] == '"' {
			contents = append(contents, text[1:len(text)-1])
		}
	}
	return contents
}

// pathsFromTokens lists the paths below dir that the tokens could form, with the operator # or between angle brackets.
func (r *Reader) pathsFromTokens(t tokens, dir string) (names []string) {
	const maxParents, maxFolders = 4, 8
	if !t["#"] && !t["<"] {
		return nil
	}
	pattern := t.pattern()
	var search func(prefix string, depth int)
	search = func(prefix string, depth int) {
		for _, entry := range r.list(below(dir, prefix)) {
			if !pattern.MatchString(entry.Name()) {
				continue
			}
			name := path.Join(prefix, entry.Name())
			names = append(names, name)
			if t["/"] && depth < maxFolders {
				search(name, depth+1)
			}
		}
	}
	search(".", 0)
	for parents := 1; t["/"] && t[".."] && parents <= maxParents; parents++ {
		search(strings.Repeat("../", parents), 0)
	}
	return names
}
