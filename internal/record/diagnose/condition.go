// Package diagnose finds the shortest conditions on the words of case names that part failing cases from passing ones.
//
// A condition is kept only if it tells more about the verdicts, in bits, than it takes to say. That is what keeps a
// coincidence among a few cases from being called a cause.
package diagnose

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"clconform/internal/text/pattern"
)

// word is a segment of a name. One that is no parameter has no key; a name's suite and group are one such.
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

// Term holds for a name that has one of the values for the key or, if it is negated, none of them.
type Term struct {
	Key     string // empty for words that are no parameters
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

// Condition holds where all its terms do.
type Condition []Term

func (c Condition) String() string {
	words := make([]string, len(c))
	for i, t := range c {
		words[i] = t.String()
	}
	return strings.Join(words, " and ")
}

func (c Condition) holds(name string) bool {
	words := slices.Collect(wordsOf(name))
	return !slices.ContainsFunc(c, func(t Term) bool {
		return t.Negated == slices.ContainsFunc(words, func(w word) bool { return w.key == t.Key && slices.Contains(t.Values, w.value) })
	})
}

// HasParameter tells whether the condition says more than which tests fail.
func (c Condition) HasParameter() bool {
	return slices.ContainsFunc(c, func(t Term) bool { return t.Key != "" })
}

// Concerns tells whether a segment of a name is one that the condition looks at.
func (c Condition) Concerns(segment string) bool {
	return slices.ContainsFunc(c, func(t Term) bool {
		return t.Key == "" && slices.Contains(t.Values, segment) || t.Key != "" && strings.HasPrefix(segment, t.Key+"=")
	})
}

// inOrderOf sorts the terms as a name has them.
func (c Condition) inOrderOf(name string) Condition {
	words := slices.Collect(wordsOf(name))
	position := func(t Term) int {
		return slices.IndexFunc(words, func(w word) bool { return w.key == t.Key && (w.key != "" || slices.Contains(t.Values, w.value)) })
	}
	return slices.SortedFunc(slices.Values(c), func(a, b Term) int {
		return cmp.Or(position(a)-position(b), strings.Compare(a.String(), b.String()))
	})
}

// merged is the one condition that holds where either does, if they differ only in the values of one term.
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
		if differences++; c[i].Key != t.Key || c[i].Negated || t.Negated || t.Key == "" && len(c) == 1 {
			return nil, false
		}
	}
	return both, differences == 1
}
