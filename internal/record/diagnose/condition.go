// Package diagnose looks for the fewest parameters that separate failing cases from passing ones. Its answer is a
// condition on the segments of case names, such as "order=r and type=half".
//
// It follows the principle of minimum description length. A condition is accepted only if the bits that it saves in
// describing which cases fail exceed the bits that describe the condition itself. This prevents a coincidence among a
// few cases from being reported as a cause.
package diagnose

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"clconform/internal/text/pattern"
)

// word is a segment of a name. A segment that is not a parameter has no key. The suite and group together form one such
// word.
type word struct{ key, value string }

func wordsOf(name string) iter.Seq[word] {
	return func(yield func(word) bool) {
		group := pattern.Group(name)
		if !yield(word{value: group}) || len(group) == len(name) {
			return
		}
		for segment := range strings.SplitSeq(name[len(group)+1:], "/") {
			key, value, isParameter := strings.Cut(segment, "=")
			if !isParameter {
				key, value = "", segment
			}
			if !yield(word{key, value}) {
				return
			}
		}
	}
}

// Term matches a name that has one of the values for the key. A negated term matches a name that has none of them.
type Term struct {
	Key     string // empty for segments that are not parameters
	Values  []string
	Negated bool
}

func (t Term) String() string {
	values := strings.Join(t.Values, "|")
	switch {
	case t.Key == "":
		return values
	case t.Negated:
		return t.Key + "!=" + values
	}
	return t.Key + "=" + values
}

// Condition matches a name if all its terms do.
type Condition []Term

func (c Condition) String() string {
	words := make([]string, len(c))
	for i, t := range c {
		words[i] = t.String()
	}
	return strings.Join(words, " and ")
}

func (c Condition) matches(name string) bool {
	words := slices.Collect(wordsOf(name))
	for _, t := range c {
		hasValue := slices.ContainsFunc(words, t.lists)
		if hasValue == t.Negated {
			return false
		}
	}
	return true
}

// lists reports whether a word has the term's key and one of its values.
func (t Term) lists(w word) bool { return w.key == t.Key && slices.Contains(t.Values, w.value) }

// HasParameter reports whether the condition says more than which tests fail.
func (c Condition) HasParameter() bool {
	return slices.ContainsFunc(c, func(t Term) bool { return t.Key != "" })
}

// Mentions reports whether the condition refers to a segment of a name.
func (c Condition) Mentions(segment string) bool {
	return slices.ContainsFunc(c, func(t Term) bool {
		if t.Key == "" {
			return slices.Contains(t.Values, segment)
		}
		return strings.HasPrefix(segment, t.Key+"=")
	})
}

// inOrderOf sorts the terms in the order of a name's segments.
func (c Condition) inOrderOf(name string) Condition {
	words := slices.Collect(wordsOf(name))
	position := func(t Term) int {
		if t.Key == "" {
			return slices.IndexFunc(words, t.lists)
		}
		return slices.IndexFunc(words, func(w word) bool { return w.key == t.Key })
	}
	return slices.SortedFunc(slices.Values(c), func(a, b Term) int {
		return cmp.Or(position(a)-position(b), strings.Compare(a.String(), b.String()))
	})
}

// merged returns one condition that matches whatever either condition matches. That is possible only if they differ in
// the values of exactly one term.
func (c Condition) merged(other Condition) (Condition, bool) {
	if len(c) != len(other) {
		return nil, false
	}
	both, differences := slices.Clone(c), 0
	for i, t := range other {
		if c[i].String() == t.String() {
			continue
		}
		both[i].Values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c[i].Values, t.Values))))
		differences++
		isOnlyATestName := t.Key == "" && len(c) == 1
		if c[i].Key != t.Key || c[i].Negated || t.Negated || isOnlyATestName {
			return nil, false
		}
	}
	return both, differences == 1
}
