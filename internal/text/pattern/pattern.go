// Package pattern matches case names against patterns. A pattern is the first segments of a name, such as
// "images/sample". A * in it matches any characters, including slashes.
package pattern

import "strings"

// Pattern is a parsed pattern: the literal text between its stars.
type Pattern []string

// Parse makes a pattern from text. It ignores letter case and a trailing slash.
func Parse(text string) Pattern {
	return strings.Split(strings.TrimSuffix(strings.ToLower(text), "/"), "*")
}

func (p Pattern) String() string { return strings.Join(p, "*") }

// Prefix is what every name that the pattern selects begins with.
func (p Pattern) Prefix() string { return p[0] }

// Is reports whether the pattern is exactly the name.
func (p Pattern) Is(name string) bool { return len(p) == 1 && p[0] == name }

// Matches reports whether the pattern selects the name.
func (p Pattern) Matches(name string) bool {
	rest, ok := strings.CutPrefix(name, p[0])
	if !ok {
		return false
	}
	if len(p) == 1 {
		return rest == "" || rest[0] == '/'
	}
	for _, part := range p[1 : len(p)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	last := p[len(p)-1]
	return strings.HasSuffix(rest, last) || strings.Contains(rest, last+"/")
}

// Group returns a name's suite and group, as in "images/sample".
func Group(name string) string {
	suite, rest, _ := strings.Cut(name, "/")
	group, _, _ := strings.Cut(rest, "/")
	if group == "" {
		return name
	}
	if suite == "files" && strings.Contains(group, ".") { // a file that is not in a subfolder
		return suite
	}
	return name[:len(suite)+1+len(group)]
}
