package harness

import "math/rand/v2"

// The quick profile is the short selection of cases that runs by default. This file chooses a test's quick cases as a
// cover: a few cases in which every parameter value, and every pair of values, occurs at least once.

// QuickAmong chooses the cover only from the combinations for which cheap returns true.
func (s Params[P]) QuickAmong(cheap func(P) bool) Params[P] {
	s.quickAmong = cheap
	return s
}

// QuickAlso puts every combination for which add returns true into the quick profile.
func (s Params[P]) QuickAlso(add func(P) bool) Params[P] {
	s.quickAlso = add
	return s
}

// QuickOnly makes the quick profile exactly the combinations for which include returns true, in place of a cover.
func (s Params[P]) QuickOnly(include func(P) bool) Params[P] {
	return s.QuickAmong(include).QuickAlso(include)
}

// QuickSingles makes the quick profile cover each value but not each pair, for a test whose cases are slow.
func (s Params[P]) QuickSingles() Params[P] {
	s.quickSingles = true
	return s
}

// combination is the parameters of one case.
type combination[P any] struct {
	value P
	name  string
	ids   []int // a number for the value of each field; no two fields share a number
	quick bool
}

// combinations lists the cases of a test. It chooses the quick ones only if asked to, since that takes time.
func (s Params[P]) combinations(test string, chooseQuick bool) []combination[P] {
	var (
		all  []combination[P]
		zero P
		ids  = map[fieldValue]int{}
	)
	s.each(zero, func(value P, settings []setting) {
		c := combination[P]{value: value, name: caseName(test, settings)}
		if chooseQuick {
			c.ids = numberValues(ids, settings)
		}
		all = append(all, c)
	})
	if chooseQuick && len(all) > 0 {
		s.chooseQuick(all, len(ids))
	}
	return all
}

// fieldValue is one value of the field with an index.
type fieldValue struct {
	field int
	text  string
}

// numberValues gives the number of each setting's value, and adds the values that are new to known.
func numberValues(known map[fieldValue]int, settings []setting) []int {
	ids := make([]int, len(settings))
	for field, s := range settings {
		value := fieldValue{field, s.text}
		id, found := known[value]
		if !found {
			id = len(known)
			known[value] = id
		}
		ids[field] = id
	}
	return ids
}

// pairCover records which pairs of values the quick cases have. A single value counts as a pair with itself.
type pairCover struct {
	covered []bool // a square table of all the values
	values  int    // the number of values of all fields, and so the side of the table
	singles bool   // count only single values, not pairs
}

// pairs yields the table's entry for each pair of a combination's values.
func (c pairCover) pairs(ids []int) func(yield func(*bool) bool) {
	return func(yield func(*bool) bool) {
		for i, first := range ids {
			partners := ids[i:]
			if c.singles {
				partners = partners[:1]
			}
			for _, second := range partners {
				if !yield(&c.covered[first*c.values+second]) {
					return
				}
			}
		}
	}
}

func (c pairCover) countNew(ids []int) (count int) {
	for covered := range c.pairs(ids) {
		if !*covered {
			count++
		}
	}
	return count
}

func (c pairCover) add(ids []int) {
	for covered := range c.pairs(ids) {
		*covered = true
	}
}

// chooseQuick builds the cover greedily: it always takes a combination with the most pairs that are not yet covered.
func (s Params[P]) chooseQuick(all []combination[P], values int) {
	cover := pairCover{covered: make([]bool, values*values), values: values, singles: s.quickSingles}
	take := func(c *combination[P]) {
		c.quick = true
		cover.add(c.ids)
	}
	fields := len(all[0].ids)
	mostPairs := fields * (fields + 1) / 2

	// candidates[n] holds the combinations that have at most n new pairs. A fixed shuffle spreads the choice over them.
	candidates := make([][]*combination[P], mostPairs+1)
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(all)) {
		c := &all[i]
		switch {
		case fields == 0 || s.quickAlso != nil && s.quickAlso(c.value):
			take(c)
		case s.quickAmong == nil || s.quickAmong(c.value):
			candidates[mostPairs] = append(candidates[mostPairs], c)
		}
	}
	for wanted := mostPairs; wanted > 0; wanted-- {
		for _, c := range candidates[wanted] {
			count := cover.countNew(c.ids)
			if count == wanted {
				take(c)
			} else {
				candidates[count] = append(candidates[count], c)
			}
		}
	}
}
