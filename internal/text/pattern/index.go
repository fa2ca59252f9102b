package pattern

import (
	"cmp"
	"iter"
	"slices"
)

// prefixLength is how many bytes at the start of a substring are looked up before the whole substring is.
const prefixLength = 4

// Index finds, among thousands of patterns or regular expressions, the few that may match a name.
//
// Each entry is filed under one substring that every matching name must contain. A lookup then tries each position of
// the name, and its cost does not grow with the number of entries.
type Index struct {
	entries   map[string][]int // the entries that are filed under each substring
	lengths   map[string][]int // the lengths of the substrings that start with each prefix
	unindexed []int            // the entries that have no substring as long as a prefix
}

// NewIndex builds an index. For each entry, required lists substrings that every matching name contains.
func NewIndex(required [][]string) *Index {
	uses := map[string]int{}
	for _, substrings := range required {
		for _, substring := range substrings {
			uses[substring]++
		}
	}
	rarestThenLongest := func(a, b string) int { return cmp.Or(uses[a]-uses[b], len(b)-len(a)) }
	isTooShort := func(substring string) bool { return len(substring) < prefixLength }

	index := &Index{entries: map[string][]int{}, lengths: map[string][]int{}}
	for entry, substrings := range required {
		substrings = slices.DeleteFunc(slices.Clone(substrings), isTooShort)
		if len(substrings) == 0 {
			index.unindexed = append(index.unindexed, entry)
			continue
		}
		substring := slices.MinFunc(substrings, rarestThenLongest)
		index.entries[substring] = append(index.entries[substring], entry)
		prefix := substring[:prefixLength]
		if !slices.Contains(index.lengths[prefix], len(substring)) {
			index.lengths[prefix] = append(index.lengths[prefix], len(substring))
		}
	}
	return index
}

// Candidates yields every entry that matches the name. It may also yield entries that do not match, and it may yield
// an entry more than once.
func (index *Index) Candidates(name string) iter.Seq[int] {
	candidates := slices.Clone(index.unindexed)
	for rest := name; len(rest) >= prefixLength; rest = rest[1:] {
		for _, length := range index.lengths[rest[:prefixLength]] {
			if length <= len(rest) {
				candidates = append(candidates, index.entries[rest[:length]]...)
			}
		}
	}
	return slices.Values(candidates)
}
