package diagnose

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"clconform/internal/text/pattern"
)

// maxParts limits the number of conditions for one set of failing cases.
const maxParts = 12

// Passing is the cases of a run that passed.
type Passing struct{ groups map[string]*group }

// group is the passing cases of one suite and group.
type group struct {
	names  []string
	byWord map[word][]uint32 // the indices of the names that contain each word; built on first use
}

// Add adds a case that passed.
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
	if g.byWord == nil {
		g.byWord = map[word][]uint32{}
		for i, name := range g.names {
			for w := range wordsOf(name) {
				g.byWord[w] = append(g.byWord[w], uint32(i))
			}
		}
	}
	return g.byWord
}

// Part is a subset of the failing cases, and the condition under which they fail.
type Part struct {
	Failing   []int // indices into the argument of Split
	Condition Condition
	// Matching counts the failing cases that match the condition, including those in earlier parts.
	Matching int
	// Passing counts the passing cases of the same groups that match the condition. If there is no condition, it counts
	// all of them.
	Passing int
	// Alternative, if set, is another condition that explains the same cases equally well.
	Alternative Condition
}

// Split divides the cases that fail in one way by their conditions, such as "type=half". The last part may have no
// condition.
func (p *Passing) Split(failing []string) []Part {
	var groups []*group
	for _, name := range failing {
		if g := p.groups[pattern.Group(name)]; g != nil && !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	if len(failing) < minCases || groups == nil {
		rest := Part{Failing: indices(bitset.New(uint(len(failing))).SetAll())}
		for _, g := range groups {
			rest.Passing += len(g.names)
		}
		return []Part{rest}
	}
	s := newSearch(failing, groups)
	parts, gain := s.cover(true)
	if last := parts[len(parts)-1]; last.Condition == nil && len(last.Failing) >= minCases {
		if inexact, inexactGain := s.cover(false); inexactGain > gain {
			parts = inexact
		}
	}
	parts = merge(parts)
	if len(parts) == 1 {
		parts[0].Matching = len(parts[0].Failing)
		return parts
	}
	for i, part := range parts {
		for _, name := range failing {
			if part.Condition != nil && part.Condition.matches(name) {
				parts[i].Matching++
			}
		}
	}
	return parts
}

// cover picks the best condition, then the best one for the remaining cases, and so on. If exact is set, no condition
// may match a passing case. gain measures, in bits, how well the conditions explain which cases fail.
func (s *search) cover(exact bool) (parts []Part, gain float64) {
	remaining := s.everything()
	for len(parts) < maxParts {
		best, alternative := s.best(remaining, exact)
		if best == nil {
			break
		}
		part := Part{Failing: indices(best.failing), Passing: best.passed}
		part.Condition = best.condition().inOrderOf(s.failing[part.Failing[0]])
		if alternative != nil {
			part.Alternative = alternative.condition().inOrderOf(s.failing[part.Failing[0]])
		}
		parts = append(parts, part)
		gain += s.localGain(best)
		remaining.failing = remaining.failing.Difference(best.failing)
	}
	if remaining.failing.Any() {
		parts = append(parts, Part{Failing: indices(remaining.failing), Passing: s.passed})
	}
	return parts, gain
}

func indices(set *bitset.BitSet) (list []int) {
	for i := range set.EachSet() {
		list = append(list, int(i))
	}
	return list
}

// merge combines the parts whose exact conditions differ in only one term.
func merge(parts []Part) (merged []Part) {
	isExact := func(p Part) bool { return p.Passing == 0 && p.Alternative == nil }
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
