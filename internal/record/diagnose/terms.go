package diagnose

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"
)

const (
	mostValues = 6   // in one term
	mostWords  = 400 // that a search tries
	// negationCost is in bits. Faults seldom spare one value, and a sparse run often makes it look so.
	negationCost = 3
)

// cases is some of those that fail, and some of those that pass.
type cases struct{ failing, passing *bitset.BitSet }

func (c cases) and(other cases) cases {
	return cases{c.failing.Intersection(other.failing), c.passing.Intersection(other.passing)}
}

// term is a [Term] with the cases that it holds for, and the bits that it takes to say.
type term struct {
	Term
	cases
	cost float64
}

// search holds the cases of one symptom, and those that pass in its groups.
type search struct {
	failing  []string
	passed   int
	singles  []*term            // one for each word, those that most failing cases have first
	byKey    map[string][]*term // the same, for parameters
	wordCost float64
}

func newSearch(failing []string, groups []*group) *search {
	s := &search{failing: failing, byKey: map[string][]*term{}}
	own := (&group{names: failing}).index()
	all := maps.Clone(own)
	for _, g := range groups {
		s.passed += len(g.names)
		for w := range g.index() {
			all[w] = own[w]
		}
	}
	s.wordCost = math.Log2(float64(len(all)))
	maps.DeleteFunc(all, func(w word, having []uint32) bool { return w.key == "" && len(having) < leastCases })
	words := slices.SortedFunc(maps.Keys(all), func(a, b word) int {
		return cmp.Or(len(all[b])-len(all[a]), strings.Compare(b.key, a.key), strings.Compare(a.value, b.value))
	})
	for _, w := range words[:min(len(words), mostWords)] {
		t := &term{Term: Term{Key: w.key, Values: []string{w.value}}, cases: s.nothing(), cost: s.wordCost}
		mark(t.failing, 0, own[w])
		first := 0
		for _, g := range groups {
			mark(t.passing, first, g.having[w])
			first += len(g.names)
		}
		s.singles, s.byKey[w.key] = append(s.singles, t), append(s.byKey[w.key], t)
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

// terms lists what may narrow some cases down: each word and, for each parameter, the values that the failing ones
// have, and the lack of those that only passing ones have.
func (s *search) terms(within cases) []*term {
	terms := slices.Clone(s.singles)
	for _, key := range slices.Sorted(maps.Keys(s.byKey)) {
		var guilty, innocent []*term
		for _, t := range s.byKey[key] {
			if within.failing.IntersectionCardinality(t.failing) > 0 {
				guilty = append(guilty, t)
			} else if within.passing.IntersectionCardinality(t.passing) > 0 {
				innocent = append(innocent, t)
			}
		}
		if len(guilty) > 1 && len(guilty) <= mostValues {
			terms = append(terms, s.anyOf(guilty))
		}
		if len(guilty) > len(innocent) && len(innocent) > 0 && len(innocent) <= mostValues {
			terms = append(terms, s.anyOf(innocent).negated())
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
	t.Negated, t.cost, t.cases = true, t.cost+negationCost, cases{t.failing.Complement(), t.passing.Complement()}
	return t
}
