package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Shard is a reports.Shard as a command-line flag's value.
type Shard reports.Shard

const maxShards = 1 << 16

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the form for a command's help.
func (s *Shard) Type() string { return "I/N" }

// Set parses "I/N".
func (s *Shard) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	s.Index, _ = strconv.Atoi(index) // text that is not a number gives 0, which is rejected below
	s.Count, _ = strconv.Atoi(count)
	if s.Index < 1 || s.Index > s.Count || s.Count > maxShards {
		return fmt.Errorf("a shard is I/N with I from 1 to N, as in 2/4, and N at most %d", maxShards)
	}
	return nil
}

// Batches groups the cases that share a program, in the order in which they first appear.
func Batches(cases []harness.Case) (batches [][]harness.Case) {
	index := map[string]int{}
	for _, c := range cases {
		i, known := index[c.Program]
		if !known {
			i = len(batches)
			index[c.Program] = i
			batches = append(batches, nil)
		}
		batches[i] = append(batches[i], c)
	}
	return batches
}

// buildWeight is roughly how many cases take as long as one build.
const buildWeight = 100

func weight(batch []harness.Case) int { return buildWeight + len(batch) }

// pick returns the cases of this shard, in their original order. It assigns whole batches, heaviest first, each to the
// shard with the smallest load so far.
func (s Shard) pick(cases []harness.Case) ([]harness.Case, error) {
	if s.Count == 0 {
		return cases, nil
	} else if s.Index > len(cases) {
		return nil, fmt.Errorf("shard %v of %s is empty: use fewer shards", &s, plain.Count(len(cases), "case"))
	}
	batches := splitLarge(Batches(cases), s.Count)
	slices.SortStableFunc(batches, func(a, b []harness.Case) int { return cmp.Compare(weight(b), weight(a)) })
	loads, mine := make([]int, s.Count), map[string]bool{}
	for _, batch := range batches {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += weight(batch)
		if lightest == s.Index-1 {
			for _, c := range batch {
				mine[c.Name] = true
			}
		}
	}
	return withNames(cases, mine), nil
}

// splitLarge halves the largest batch until no batch alone overloads a shard and no shard would be empty.
func splitLarge(batches [][]harness.Case, shards int) [][]harness.Case {
	total := 0
	for _, batch := range batches {
		total += weight(batch)
	}
	for {
		largest := 0
		for i, batch := range batches {
			if len(batch) > len(batches[largest]) {
				largest = i
			}
		}
		batch := batches[largest]
		overloads := len(batch) > max(total/shards, buildWeight)
		if len(batch) == 1 || !overloads && len(batches) >= shards {
			return batches
		}
		batches[largest] = batch[:len(batch)/2]
		batches = append(batches, batch[len(batch)/2:])
	}
}

func withNames(cases []harness.Case, names map[string]bool) (chosen []harness.Case) {
	for _, c := range cases {
		if names[c.Name] {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// Among returns the cases with these names. It also finds cases that the query did not select, because a resumed shard
// may list cases that were in the quick profile of an earlier release.
func (s Selection) Among(names []string) []harness.Case {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return withNames(s.catalogue, set)
}
