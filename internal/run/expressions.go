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

// expressions is a file of flakes or skips. The zero value matches nothing.
type expressions struct {
	list  []expression
	index *pattern.Index
}

type expression struct {
	line    lines.Line
	matches func(name string) bool
}

// everything lists the ways to say on purpose that a line matches every name.
var everything = []string{".*", "^.*", ".*$", "^.*$"}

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
		// It matches where there is nothing to match, and that whatever the name.
		if x.matches("") && x.matches("\x00") && !slices.Contains(everything, entry.Text) {
			return xs, fmt.Errorf("%v: %s matches every name, as an empty alternative does: mend it, or write .* if that is meant", entry, entry.Text)
		}
		xs.list, required[i] = append(xs.list, x), literals(tree)
	}
	xs.index = pattern.NewIndex(required)
	return xs, nil
}

// matcher compiles an expression only if it is more than plain text, and when it is first needed.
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

// literals gives texts that every match contains, in the lower case of names.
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

// survey warns of the lines that match none of the names, or all.
func (xs expressions) survey(names []string) (warnings []string) {
	used := make([]bool, len(xs.list))
	for _, name := range names {
		for i := range xs.matching(name) {
			used[i] = true
		}
	}
	for i, x := range xs.list {
		if !used[i] && !reports.Uncatalogued(x.line.Text) {
			warnings = append(warnings, fmt.Sprintf("%v: %s matches no case", x.line, x.line.Text))
		} else if !slices.ContainsFunc(names, func(name string) bool { return !x.matches(name) }) {
			warnings = append(warnings, fmt.Sprintf("%v: %s matches every case, so no fault can fail the run", x.line, x.line.Text))
		}
	}
	return warnings
}

// digest is the same for files that differ only in order and layout, and "" if there is no line.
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
