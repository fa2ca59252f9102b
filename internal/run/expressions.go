package run

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"clconform/internal/text/digest"
	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// expressions holds the regular expressions of --flakes or --skips. The zero value matches nothing.
type expressions struct {
	list  []expression
	index *pattern.Index
}

type expression struct {
	line    lines.Line
	matches func(name string) bool
}

// explicitMatchAll lists the expressions with which a user can match every name on purpose.
var explicitMatchAll = []string{".*", "^.*", ".*$", "^.*$"}

func readExpressions(files ...string) (xs expressions, err error) {
	var entries []lines.Line
	for _, file := range files {
		if file == "" {
			continue
		}
		found, err := lines.ReadColumn(file)
		if err != nil {
			return xs, err
		}
		entries = append(entries, found...)
	}
	required := make([][]string, len(entries))
	for i, entry := range entries {
		tree, err := syntax.Parse(entry.Text, syntax.Perl|syntax.FoldCase)
		if err != nil {
			return xs, fmt.Errorf("%v: %w", entry, err)
		}
		x := expression{line: entry, matches: matcher(tree)}
		// An expression that matches both of these texts matches the empty string in any name.
		if x.matches("") && x.matches("\x00") && !slices.Contains(explicitMatchAll, entry.Text) {
			return xs, fmt.Errorf("%v: %s matches every name, perhaps through an empty alternative: "+
				"correct it, or write .* if you mean that", entry, entry.Text)
		}
		xs.list = append(xs.list, x)
		required[i] = literals(tree)
	}
	// The index finds the expressions whose literal parts occur in a name, so that the others need not be tried.
	xs.index = pattern.NewIndex(required)
	return xs, nil
}

// matcher returns a function that matches a name. For speed, it compiles the expression on first use, and never if the
// expression is plain text.
func matcher(tree *syntax.Regexp) func(string) bool {
	texts := literals(tree)
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(tree.String()) })
	return func(name string) bool {
		for _, text := range texts {
			if !strings.Contains(name, text) {
				return false
			}
		}
		return tree.Op == syntax.OpLiteral || compiled().MatchString(name)
	}
}

// literals returns substrings that every match contains. They are in lower case, as names are.
func literals(tree *syntax.Regexp) (texts []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return []string{string(tree.Rune)}
		}
		return []string{strings.ToLower(string(tree.Rune))}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			texts = append(texts, literals(part)...)
		}
	}
	return texts
}

// matching yields the indices of the expressions that match the name, some more than once.
func (xs expressions) matching(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(xs.list) == 0 {
			return
		}
		for i := range xs.index.Candidates(name) {
			if xs.list[i].matches(name) && !yield(i) {
				return
			}
		}
	}
}

func (xs expressions) match(name string) bool {
	for range xs.matching(name) {
		return true
	}
	return false
}

// check warns about each line that matches none of the names, or all of them.
func (xs expressions) check(names []string) (warnings []string) {
	used := make([]bool, len(xs.list))
	for _, name := range names {
		for i := range xs.matching(name) {
			used[i] = true
		}
	}
	for i, x := range xs.list {
		matchesAll := !slices.ContainsFunc(names, func(name string) bool { return !x.matches(name) })
		switch {
		case !used[i] && !reports.Uncatalogued(x.line.Text):
			warnings = append(warnings, fmt.Sprintf("%v: %s matches no case", x.line, x.line.Text))
		case matchesAll:
			warnings = append(warnings,
				fmt.Sprintf("%v: %s matches every case, so no fault can fail the run", x.line, x.line.Text))
		}
	}
	return warnings
}

// digest returns a hash of the expressions that ignores their order and layout. It returns "" if there are none.
func (xs expressions) digest() string {
	if len(xs.list) == 0 {
		return ""
	}
	texts := make([]string, len(xs.list))
	for i, x := range xs.list {
		texts[i] = strings.ToLower(x.line.Text)
	}
	slices.Sort(texts)
	return digest.Of(slices.Compact(texts)...).String()
}
