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

const mostShards = 1 << 16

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
	s.Index, _ = strconv.Atoi(index) // what is no number is 0
	s.Count, _ = strconv.Atoi(count)
	if s.Index < 1 || s.Index > s.Count || s.Count > mostShards {
		return fmt.Errorf("a shard is I/N with I from 1 to N, as in 2/4, and N at most %d", mostShards)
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

// cut deals whole batches, the heaviest first, each to the shard that has least so far. The cases keep their order.
func (s Shard) cut(cases []harness.Case) ([]harness.Case, error) {
	if s.Count == 0 {
		return cases, nil
	} else if s.Index > len(cases) {
		return nil, fmt.Errorf("shard %v of %s is empty: use fewer shards", &s, plain.Count(len(cases), "case"))
	}
	batches := halved(Batches(cases), s.Count)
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
	return keep(cases, mine), nil
}

// halved splits the largest batch for as long as it alone would overload a shard, or some shard would be empty.
func halved(batches [][]harness.Case, shards int) [][]harness.Case {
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

func keep(cases []harness.Case, names map[string]bool) (kept []harness.Case) {
	for _, c := range cases {
		if names[c.Name] {
			kept = append(kept, c)
		}
	}
	return kept
}

// Among gives the selected cases, of whatever shard, that have these names.
func (s Selection) Among(names []string) []harness.Case {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return keep(s.whole, set)
}
