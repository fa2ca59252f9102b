package diagnose

import (
	"cmp"
	"math"
	"slices"
)

// This file searches for the condition that best separates failing cases from passing ones. A condition is a list of
// terms, such as order=r and type=half. Its gain is the bits that it saves in saying which cases fail, less the bits
// that describe the condition itself (its cost).

const (
	minCases  = 2 // a condition must explain at least this many failing cases
	minGain   = 2 // a condition must save more than this many bits
	maxTerms  = 4
	beamWidth = 8 // how many conditions of each length are extended with another term
)

// candidate is a condition that the search is evaluating.
type candidate struct {
	terms          []*term
	cases                  // the cases that it matches; the last term counts only after applyLastTerm
	failed, passed int     // how many failing and passing cases it matches
	cost, gain     float64 // the bits needed to state it, and the bits that it saves
}

func (c *candidate) condition() (condition Condition) {
	for _, t := range c.terms {
		condition = append(condition, t.Term)
	}
	return condition
}

func (c *candidate) applyLastTerm() *candidate {
	c.cases = c.and(c.terms[len(c.terms)-1].cases)
	return c
}

// key returns the same text for the same terms in any order.
func (c *candidate) key() string { return c.condition().inOrderOf("").String() }

// entropy returns the number of bits needed to say which cases fail, if only their number is known.
func entropy(failed, passed int) (bits float64) {
	for _, n := range []int{failed, passed} {
		if n > 0 {
			bits += float64(n) * math.Log2(float64(failed+passed)/float64(n))
		}
	}
	return bits
}

// gain returns how many bits a candidate saves in saying which cases fail, among all the passing cases and the given
// number of failing ones.
func (s *search) gain(c *candidate, failed int) float64 {
	without := entropy(failed, s.passed)
	inside := entropy(c.failed, c.passed)
	outside := entropy(failed-c.failed, s.passed-c.passed)
	return without - inside - outside - c.cost
}

// localGain is like gain, but counts only the cases that the candidate matches. It can therefore be summed over several
// conditions for one set of failing cases.
func (s *search) localGain(c *candidate) float64 {
	rate := float64(len(s.failing)) / float64(len(s.failing)+s.passed)
	without := -float64(c.failed)*math.Log2(rate) - float64(c.passed)*math.Log2(1-rate)
	return without - entropy(c.failed, c.passed) - c.cost
}

// best uses a beam search to find the condition with the highest gain on some cases, or nil. It also returns an equally
// good alternative, if there is one.
func (s *search) best(within cases, exact bool) (best, alternative *candidate) {
	failed := int(within.failing.Count())
	isAcceptable := func(c *candidate) bool { return c.gain > minGain && (c.passed == 0 || !exact) }
	var found []*candidate
	beam := []*candidate{{cases: within, failed: failed, passed: s.passed}}
	for range maxTerms {
		var longer []*candidate
		for _, c := range beam {
			longer = append(longer, s.extend(c, failed)...)
		}
		slices.SortStableFunc(longer, byGain)
		found = append(found, leading(longer, isAcceptable)...)
		beam = leading(longer, func(c *candidate) bool { return c.passed > 0 })
	}
	if len(found) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(found, byGain)
	best = found[0]
	if len(found) > 1 && found[1].gain == best.gain && found[1].failing.Equal(best.failing) {
		alternative = found[1]
	}
	return best, alternative
}

func byGain(a, b *candidate) int { return cmp.Compare(b.gain, a.gain) }

// leading returns the first few distinct candidates that keep accepts, with their last terms applied.
func leading(sorted []*candidate, keep func(*candidate) bool) (chosen []*candidate) {
	seen := map[string]bool{}
	for _, c := range sorted {
		if len(chosen) < beamWidth && keep(c) && !seen[c.key()] {
			seen[c.key()] = true
			chosen = append(chosen, c.applyLastTerm())
		}
	}
	return chosen
}

// extend returns the candidates that add one term to c and have a higher rate of failure.
func (s *search) extend(c *candidate, allFailed int) (longer []*candidate) {
	for _, t := range s.terms(c.cases) {
		failed := int(c.failing.IntersectionCardinality(t.failing))
		if failed < minCases {
			continue
		}
		passed := int(c.passing.IntersectionCardinality(t.passing))
		if failed*c.passed <= c.failed*passed {
			continue
		}
		next := &candidate{
			terms:  append(slices.Clone(c.terms), t),
			cases:  c.cases,
			failed: failed,
			passed: passed,
			cost:   c.cost + t.cost,
		}
		next.gain = s.gain(next, allFailed)
		longer = append(longer, next)
	}
	return longer
}
