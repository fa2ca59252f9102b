package diagnose

import (
	"cmp"
	"math"
	"slices"
)

const (
	leastCases = 2 // that a condition must explain
	leastGain  = 2 // bits
	mostTerms  = 4
	beamWidth  = 8 // how many conditions of one length are given a further term
)

// candidate is a condition on trial.
type candidate struct {
	terms          []*term
	cases          // that it holds for; until it is settled, those of all its terms but the last
	failed, passed int
	cost, gain     float64
}

func (c *candidate) condition() (condition Condition) {
	for _, t := range c.terms {
		condition = append(condition, t.Term)
	}
	return condition
}

func (c *candidate) settle() *candidate {
	c.cases = c.and(c.terms[len(c.terms)-1].cases)
	return c
}

// spelling is the same for the same terms in any order.
func (c *candidate) spelling() string { return c.condition().inOrderOf("").String() }

// surprise is the bits that it takes to tell which of some cases fail, given only how many do.
func surprise(failed, passed int) (bits float64) {
	for _, n := range []int{failed, passed} {
		if n > 0 {
			bits += float64(n) * math.Log2(float64(failed+passed)/float64(n))
		}
	}
	return bits
}

// gain is the bits that a candidate saves in telling which cases fail, of all that pass and so many that do not.
func (s *search) gain(c *candidate, failed int) float64 {
	return surprise(failed, s.passed) - surprise(c.failed, c.passed) - surprise(failed-c.failed, s.passed-c.passed) - c.cost
}

// worth is a gain that can be summed over the parts of a symptom: that of the cases which the candidate holds for.
func (s *search) worth(c *candidate) float64 {
	rate := float64(len(s.failing)) / float64(len(s.failing)+s.passed)
	return -float64(c.failed)*math.Log2(rate) - float64(c.passed)*math.Log2(1-rate) - surprise(c.failed, c.passed) - c.cost
}

// best gives the condition that gains most on some cases, or nil, and another that is as good if there is one.
func (s *search) best(within cases, exact bool) (best, rival *candidate) {
	failed := int(within.failing.Count())
	var found []*candidate
	beam := []*candidate{{cases: within, failed: failed, passed: s.passed}}
	for range mostTerms {
		var longer []*candidate
		for _, c := range beam {
			longer = append(longer, s.narrowed(c, failed)...)
		}
		slices.SortStableFunc(longer, byGain)
		found = append(found, leading(longer, func(c *candidate) bool { return c.gain > leastGain && (c.passed == 0 || !exact) })...)
		beam = leading(longer, func(c *candidate) bool { return c.passed > 0 })
	}
	if len(found) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(found, byGain)
	best = found[0]
	if len(found) > 1 && found[1].gain == best.gain && found[1].failing.Equal(best.failing) {
		rival = found[1]
	}
	return best, rival
}

func byGain(a, b *candidate) int { return cmp.Compare(b.gain, a.gain) }

// leading settles the first few distinct candidates that keep accepts.
func leading(sorted []*candidate, keep func(*candidate) bool) (kept []*candidate) {
	seen := map[string]bool{}
	for _, c := range sorted {
		if len(kept) < beamWidth && keep(c) && !seen[c.spelling()] {
			seen[c.spelling()], kept = true, append(kept, c.settle())
		}
	}
	return kept
}

// narrowed gives a candidate each further term that makes its cases likelier to fail.
func (s *search) narrowed(c *candidate, allFailed int) (longer []*candidate) {
	for _, t := range s.terms(c.cases) {
		failed := int(c.failing.IntersectionCardinality(t.failing))
		if failed < leastCases {
			continue
		}
		passed := int(c.passing.IntersectionCardinality(t.passing))
		if failed*c.passed <= c.failed*passed {
			continue
		}
		next := &candidate{terms: append(slices.Clone(c.terms), t), cases: c.cases, failed: failed, passed: passed, cost: c.cost + t.cost}
		next.gain = s.gain(next, allFailed)
		longer = append(longer, next)
	}
	return longer
}
