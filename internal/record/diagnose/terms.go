package diagnose

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

// A word is one segment of a case's name, such as type=half. A term tests a name for some words, and costs the bits
// that are needed to describe it. This file lists the terms from which a search builds conditions.

const (
	maxValues = 6   // the most values in one term
	maxWords  = 400 // the most words that a search tries
	// negationCost is the extra cost, in bits, of a negated term. A fault seldom affects every value but one, although
	// a run of only a few cases often makes it look that way.
	negationCost = 3
)

// cases is a subset of the failing cases and a subset of the passing cases.
type cases struct{ failing, passing *bitset.BitSet }

func (c cases) and(other cases) cases {
	return cases{c.failing.Intersection(other.failing), c.passing.Intersection(other.passing)}
}

// term is a [Term] with the cases that it matches and its cost in bits.
type term struct {
	Term
	cases
	cost float64
}

// search holds the cases that fail in one way, and the cases that pass in the same groups.
type search struct {
	failing  []string
	passed   int
	singles  []*term            // one term for each word, sorted by how many failing cases have it
	byKey    map[string][]*term // the same terms by parameter
	wordCost float64            // the bits needed to name one parameter value
}

func newSearch(failing []string, groups []*group) *search {
	s := &search{failing: failing, byKey: map[string][]*term{}}
	failingByWord := (&group{names: failing}).index()
	all := maps.Clone(failingByWord)
	for _, g := range groups {
		s.passed += len(g.names)
		for w := range g.index() {
			all[w] = failingByWord[w]
		}
	}
	s.wordCost = math.Log2(float64(len(all)))
	maps.DeleteFunc(all, func(w word, byWord []uint32) bool { return w.key == "" && len(byWord) < minCases })
	words := slices.SortedFunc(maps.Keys(all), func(a, b word) int {
		return cmp.Or(len(all[b])-len(all[a]), strings.Compare(b.key, a.key), strings.Compare(a.value, b.value))
	})
	for _, w := range words[:min(len(words), maxWords)] {
		t := &term{Term: Term{Key: w.key, Values: []string{w.value}}, cases: s.nothing(), cost: s.wordCost}
		mark(t.failing, 0, failingByWord[w])
		first := 0
		for _, g := range groups {
			mark(t.passing, first, g.byWord[w])
			first += len(g.names)
		}
		s.singles = append(s.singles, t)
		s.byKey[w.key] = append(s.byKey[w.key], t)
	}
	delete(s.byKey, "")
	return s
}

func mark(set *bitset.BitSet, first int, list []uint32) {
	for _, i := range list {
		set.Set(uint(first) + uint(i))
	}
}

func (s *search) nothing() cases {
	return cases{bitset.New(uint(len(s.failing))), bitset.New(uint(s.passed))}
}

func (s *search) everything() cases {
	c := s.nothing()
	return cases{c.failing.SetAll(), c.passing.SetAll()}
}

// terms lists the terms to try on some cases. There is one for each word. Each parameter may add two more: any of the
// values that failing cases have, and none of the values that only passing cases have.
func (s *search) terms(within cases) []*term {
	terms := slices.Clone(s.singles)
	for _, key := range slices.Sorted(maps.Keys(s.byKey)) {
		var inFailing, onlyInPassing []*term
		for _, t := range s.byKey[key] {
			if within.failing.IntersectionCardinality(t.failing) > 0 {
				inFailing = append(inFailing, t)
			} else if within.passing.IntersectionCardinality(t.passing) > 0 {
				onlyInPassing = append(onlyInPassing, t)
			}
		}
		if len(inFailing) > 1 && len(inFailing) <= maxValues {
			terms = append(terms, s.anyOf(inFailing))
		}
		if len(inFailing) > len(onlyInPassing) && len(onlyInPassing) > 0 && len(onlyInPassing) <= maxValues {
			terms = append(terms, s.anyOf(onlyInPassing).negated())
		}
	}
	return terms
}

func (s *search) anyOf(singles []*term) *term {
	key := singles[0].Key
	t := &term{Term: Term{Key: key}, cases: s.nothing()}
	t.cost = s.wordCost + float64(len(singles)-1)*math.Log2(float64(len(s.byKey[key])))
	for _, single := range singles {
		t.Values = append(t.Values, single.Values...)
		t.failing.InPlaceUnion(single.failing)
		t.passing.InPlaceUnion(single.passing)
	}
	slices.SortFunc(t.Values, byNumberOrText)
	return t
}

func byNumberOrText(a, b string) int {
	isNumber := func(s string) bool { return strings.Trim(s, "0123456789") == "" }
	if isNumber(a) && isNumber(b) && len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

func (t *term) negated() *term {
	t.Negated = true
	t.cost += negationCost
	t.cases = cases{t.failing.Complement(), t.passing.Complement()}
	return t
}
