package diagnose

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"clconform/internal/text/pattern"
)

// mostParts bounds the conditions of one symptom.
const mostParts = 12

// Passing is the cases of a run that passed.
type Passing struct{ groups map[string]*group }

// group is the passing cases of one suite and group.
type group struct {
	names  []string
	having map[word][]uint32 // made when it is first needed
}

// Add takes a case that passed.
func (p *Passing) Add(name string) {
	if p.groups == nil {
		p.groups = map[string]*group{}
	}
	key := pattern.Group(name)
	if p.groups[key] == nil {
		p.groups[key] = new(group)
	}
	p.groups[key].names = append(p.groups[key].names, name)
}

func (g *group) index() map[word][]uint32 {
	if g.having == nil {
		g.having = map[word][]uint32{}
		for i, name := range g.names {
			for w := range wordsOf(name) {
				g.having[w] = append(g.having[w], uint32(i))
			}
		}
	}
	return g.having
}

// Part is some of the failing cases, and when they fail.
type Part struct {
	Failing   []int // indices
	Condition Condition
	// Meeting counts the failing cases that meet the condition, those of earlier parts too.
	Meeting int
	// Passing counts the cases in the same groups that meet the condition and pass. Without a condition, that is all.
	Passing int
	// Rival, if set, is as short and fits as well, so the run has too few cases to tell which it is.
	Rival Condition
}

// Split parts the cases that fail with one symptom by their conditions. The last part may have none.
func (p *Passing) Split(failing []string) []Part {
	var groups []*group
	for _, name := range failing {
		if g := p.groups[pattern.Group(name)]; g != nil && !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	if len(failing) < leastCases || groups == nil {
		rest := Part{Failing: indices(bitset.New(uint(len(failing))).SetAll())}
		for _, g := range groups {
			rest.Passing += len(g.names)
		}
		return []Part{rest}
	}
	s := newSearch(failing, groups)
	parts, gain := s.cover(true)
	if last := parts[len(parts)-1]; last.Condition == nil && len(last.Failing) >= leastCases {
		if loose, looseGain := s.cover(false); looseGain > gain {
			parts = loose
		}
	}
	parts = merge(parts)
	parts[0].Meeting = len(parts[0].Failing)
	for i := range parts {
		if len(parts) > 1 && parts[i].Condition != nil {
			parts[i].Meeting = len(slices.DeleteFunc(slices.Clone(failing), func(name string) bool { return !parts[i].Condition.holds(name) }))
		}
	}
	return parts
}

// cover takes the best condition, and then the best for the cases that are left. With exact, none may hold for a case
// that passes.
func (s *search) cover(exact bool) (parts []Part, gain float64) {
	left := s.everything()
	for len(parts) < mostParts {
		best, rival := s.best(left, exact)
		if best == nil {
			break
		}
		part := Part{Failing: indices(best.failing), Passing: best.passed}
		part.Condition = best.condition().inOrderOf(s.failing[part.Failing[0]])
		if rival != nil {
			part.Rival = rival.condition().inOrderOf(s.failing[part.Failing[0]])
		}
		parts, gain = append(parts, part), gain+s.worth(best)
		left.failing = left.failing.Difference(best.failing)
	}
	if left.failing.Any() {
		parts = append(parts, Part{Failing: indices(left.failing), Passing: s.passed})
	}
	return parts, gain
}

func indices(set *bitset.BitSet) (list []int) {
	for i := range set.EachSet() {
		list = append(list, int(i))
	}
	return list
}

// merge makes one part of those whose exact conditions differ in one term.
func merge(parts []Part) (merged []Part) {
	isExact := func(p Part) bool { return p.Passing == 0 && p.Rival == nil }
	for _, part := range parts {
		i := slices.IndexFunc(merged, func(earlier Part) bool {
			_, ok := earlier.Condition.merged(part.Condition)
			return ok && isExact(earlier) && isExact(part)
		})
		if i < 0 {
			merged = append(merged, part)
			continue
		}
		merged[i].Condition, _ = merged[i].Condition.merged(part.Condition)
		merged[i].Failing = append(merged[i].Failing, part.Failing...)
	}
	return merged
}
