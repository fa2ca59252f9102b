package selection

import (
	"slices"

	"clconform/harness"
	"clconform/internal/text/digest"
	"clconform/internal/text/pattern"
)

// fraction implements --fraction. It returns a fixed sample of each group that takes about 1/n of the group's time.
// Builds take most of the time, so it samples whole programs. If a group has fewer than n programs, it takes only some
// cases of one program.
func fraction(cases []harness.Case, n int) []harness.Case {
	if n <= 1 {
		return cases
	}
	byGroup := map[string][]harness.Case{}
	for _, c := range cases {
		group := pattern.Group(c.Name)
		byGroup[group] = append(byGroup[group], c)
	}
	chosen := map[string]bool{}
	for _, group := range byGroup {
		programs := ByProgram(group)
		shuffle(programs, func(program []harness.Case) string { return program[0].Program })
		sample := slices.Concat(programs[:max(len(programs)/n, 1)]...)
		if len(programs) < n {
			shuffle(sample, func(c harness.Case) string { return c.Name })
			sample = sample[:(len(sample)*len(programs)+n-1)/n]
		}
		for _, c := range sample {
			chosen[c.Name] = true
		}
	}
	return withNames(cases, chosen)
}

// shuffle sorts items by a digest of their names. The order looks random, but a new item changes the sample very
// little.
func shuffle[Item any](items []Item, name func(Item) string) {
	slices.SortFunc(items, func(a, b Item) int {
		x, y := digest.Of(name(a)), digest.Of(name(b))
		return slices.Compare(x[:], y[:])
	})
}
