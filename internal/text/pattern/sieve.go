package pattern

import (
	"cmp"
	"iter"
	"slices"

	"github.com/coregx/ahocorasick"
)

// Sieve narrows thousands of patterns or expressions down to the few that may match a name, in one pass over the name.
type Sieve struct {
	automaton *ahocorasick.Automaton // of one text from each entry
	entries   [][]int                // by text
	always    []int                  // those without any text
}

// NewSieve takes, for each entry, some texts that every name which it matches contains.
func NewSieve(required [][]string) *Sieve {
	shared := map[string]int{}
	for _, texts := range required {
		for _, text := range texts {
			shared[text]++
		}
	}
	rarerOrLonger := func(a, b string) int { return cmp.Or(shared[a]-shared[b], len(b)-len(a)) }
	s, builder, index := new(Sieve), ahocorasick.NewBuilder(), map[string]int{}
	for entry, texts := range required {
		texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
		if len(texts) == 0 {
			s.always = append(s.always, entry)
			continue
		}
		text := slices.MinFunc(texts, rarerOrLonger)
		if _, known := index[text]; !known {
			index[text], s.entries = len(s.entries), append(s.entries, nil)
			builder.AddPattern([]byte(text))
		}
		s.entries[index[text]] = append(s.entries[index[text]], entry)
	}
	s.automaton, _ = builder.Build() // it fails only if there is no text
	return s
}

// Candidates yields every entry that matches the name, with some that do not, and some more than once.
func (s *Sieve) Candidates(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		lists := [][]int{s.always}
		if s.automaton != nil {
			for _, match := range s.automaton.FindAllOverlapping([]byte(name)) {
				lists = append(lists, s.entries[match.PatternID])
			}
		}
		for _, list := range lists {
			for _, entry := range list {
				if !yield(entry) {
					return
				}
			}
		}
	}
}
