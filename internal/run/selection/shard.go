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

// ByProgram groups the cases that share a program, in the order in which they first appear.
func ByProgram(cases []harness.Case) (programs [][]harness.Case) {
	index := map[string]int{}
	for _, c := range cases {
		i, known := index[c.Program]
		if !known {
			i = len(programs)
			index[c.Program] = i
			programs = append(programs, nil)
		}
		programs[i] = append(programs[i], c)
	}
	return programs
}

// buildWeight is roughly how many cases take as long as one build.
const buildWeight = 100

func weight(program []harness.Case) int { return buildWeight + len(program) }

// pick returns the cases of this shard, in their original order. It assigns whole programs, heaviest first, each to the
// shard with the smallest load so far.
func (s Shard) pick(cases []harness.Case) ([]harness.Case, error) {
	if s.Count == 0 {
		return cases, nil
	} else if s.Index > len(cases) {
		return nil, fmt.Errorf("shard %v of %s is empty: use fewer shards", &s, plain.Count(len(cases), "case"))
	}
	programs := splitLarge(ByProgram(cases), s.Count)
	slices.SortStableFunc(programs, func(a, b []harness.Case) int { return cmp.Compare(weight(b), weight(a)) })
	loads, mine := make([]int, s.Count), map[string]bool{}
	for _, program := range programs {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += weight(program)
		if lightest == s.Index-1 {
			for _, c := range program {
				mine[c.Name] = true
			}
		}
	}
	return withNames(cases, mine), nil
}

// splitLarge halves the largest program's cases until no program alone overloads a shard and no shard would be empty.
func splitLarge(programs [][]harness.Case, shards int) [][]harness.Case {
	total := 0
	for _, program := range programs {
		total += weight(program)
	}
	for {
		largest := 0
		for i, program := range programs {
			if len(program) > len(programs[largest]) {
				largest = i
			}
		}
		program := programs[largest]
		overloads := len(program) > max(total/shards, buildWeight)
		if len(program) == 1 || !overloads && len(programs) >= shards {
			return programs
		}
		programs[largest] = program[:len(program)/2]
		programs = append(programs, program[len(program)/2:])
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
