// Package selection picks the cases of a run from the catalogue.
package selection

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2/types"

	"clconform/harness"
	"clconform/internal/text/digest"
	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// Profile is a named part of the catalogue. It is a command-line flag's value.
type Profile string

// The profiles.
const (
	Quick Profile = "quick"
	Full  Profile = "full"
)

func (p *Profile) String() string { return string(*p) }

// Type names the values for a command's help.
func (p *Profile) Type() string { return "quick|full" }

// Set parses a profile's name.
func (p *Profile) Set(text string) error {
	if *p = Profile(strings.ToLower(text)); *p != Quick && *p != Full {
		return fmt.Errorf("the profiles are %s and %s", Quick, Full)
	}
	return nil
}

// Query is what the user asked for.
type Query struct {
	Patterns []string
	Profile  Profile
	Label    string // a Ginkgo label filter
	Cases    string // a file of whole names, to be run in its order
	Fraction int    // if above 1, a sample that costs about that part of the time
	Shard    Shard
}

// Labels gives a case's labels as Ginkgo's filters see them.
func Labels(c harness.Case) []string {
	labels := make([]string, 0, len(c.Labels)+1)
	for _, label := range c.Labels {
		labels = append(labels, string(label))
	}
	if c.Quick {
		labels = append(labels, string(Quick))
	}
	return labels
}

// Selection is the answer to a query.
type Selection struct {
	Cases    []harness.Case
	Record   reports.Selection // all but its skips and its SYCL compiler
	Warnings []string

	whole []harness.Case // of all the shards
}

// parse reads a pattern. The name of a worker's exit stands for the cases of its group, after which the worker ends.
func parse(text string) pattern.Pattern {
	if p := pattern.Parse(text); !p.Is(reports.ExitName) {
		return p
	}
	return pattern.Parse(pattern.Group(reports.ExitName))
}

// Reach leaves out the tests that the query cannot select from, since expanding them all takes a while.
func (q Query) Reach(suite harness.Suite) harness.Suite {
	if len(q.Patterns) == 0 || q.Cases != "" {
		return suite
	}
	var prefixes []string
	for _, text := range q.Patterns {
		prefix, _, _ := strings.Cut(parse(text).Prefix(), reports.BatchSegment)
		prefixes = append(prefixes, prefix)
	}
	return suite.Under(prefixes...)
}

// Select answers the query. It is an error if a pattern selects nothing, or if nothing is left.
func (q Query) Select(catalogue []harness.Case) (s Selection, err error) {
	if q.Cases != "" {
		if catalogue, s.Warnings, err = listed(catalogue, q.Cases); err != nil {
			return s, err
		}
		q.Profile, s.Record.Cases = Full, namesDigest(catalogue)
	}
	if s.Cases, err = q.match(catalogue); err != nil {
		return s, err
	}
	if s.Cases, err = q.filter(s.Cases); err != nil {
		return s, err
	}
	if s.Cases = fraction(s.Cases, q.Fraction); q.Fraction > 1 {
		s.Record.Fraction = q.Fraction
	}
	for _, text := range q.Patterns {
		s.Record.Patterns = append(s.Record.Patterns, pattern.Parse(text).String())
	}
	slices.Sort(s.Record.Patterns)
	s.Record.Label, s.Record.Names = q.Label, namesDigest(s.Cases)
	s.whole = s.Cases
	s.Cases, err = q.Shard.cut(s.whole)
	return s, err
}

// Names gives the cases' names.
func Names(cases []harness.Case) []string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Name
	}
	return names
}

func namesDigest(cases []harness.Case) string { return digest.Of(Names(cases)...).String() }

func (q Query) filter(cases []harness.Case) ([]harness.Case, error) {
	if q.Label == "" {
		return cases, nil
	}
	keeps, err := types.ParseLabelFilter(q.Label)
	if err != nil {
		return nil, fmt.Errorf("--label %q is not a label filter such as 'images && !sycl2020'", q.Label)
	}
	cases = slices.DeleteFunc(cases, func(c harness.Case) bool { return !keeps(Labels(c)) })
	if len(cases) == 0 {
		return nil, fmt.Errorf("no selected case has the labels %q: `clconform list --labels` shows them", q.Label)
	}
	return cases, nil
}

func (q Query) match(catalogue []harness.Case) ([]harness.Case, error) {
	texts := q.Patterns
	if len(texts) == 0 {
		texts = []string{"*"}
	}
	chosen := make([]bool, len(catalogue))
	for _, text := range texts {
		p, matched, taken := parse(text), 0, 0
		namesBatch := strings.Contains(p.Prefix(), reports.BatchSegment)
		for i, c := range catalogue {
			isMember := namesBatch && p.Is(c.Batch())
			if isMember || p.Matches(c.Name) {
				matched++
				if c.Quick || q.Profile == Full || p.Is(c.Name) || isMember {
					chosen[i] = true
					taken++
				}
			}
		}
		if matched == 0 {
			return nil, fmt.Errorf("no case matches %q: `clconform list --profile full` shows the names", text)
		} else if taken == 0 {
			return nil, fmt.Errorf("%q matches no case of the quick profile: add --profile full to run the %d that it matches there", text, matched)
		}
	}
	cases := make([]harness.Case, 0, len(catalogue))
	for i, c := range catalogue {
		if chosen[i] {
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func listed(catalogue []harness.Case, file string) (cases []harness.Case, warnings []string, err error) {
	entries, err := lines.ReadColumn(file)
	if err != nil {
		return nil, nil, err
	}
	const taken = -1
	index := make(map[string]int, len(catalogue))
	for i, c := range catalogue {
		index[c.Name] = i
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Text)
		if i, ok := index[name]; !ok {
			warnings = append(warnings, fmt.Sprintf("%v: %s is not the name of a case", entry, entry.Text))
		} else if i != taken {
			cases, index[name] = append(cases, catalogue[i]), taken
		}
	}
	if len(cases) == 0 {
		return nil, warnings, fmt.Errorf("%s names no case: give one whole name a line", file)
	}
	return cases, warnings, nil
}

// Recorded returns a function that tells whether a saved run has selected a case. Where the suite cannot tell, as for a
// user's files, the run is taken to have.
func Recorded(suite harness.Suite) func(run reports.Run, name string) bool {
	catalogue := sync.OnceValue(suite.Cases)
	leftOut := map[*reports.Selection]map[string]bool{}
	return func(run reports.Run, name string) bool {
		words := run.Selection
		if words == nil || words.Cases != "" {
			return true
		}
		if leftOut[words] == nil {
			leftOut[words] = map[string]bool{}
			query := Query{Patterns: words.Patterns, Label: words.Label, Fraction: words.Fraction, Profile: Profile(run.Profile)}
			selected, err := query.Select(catalogue())
			for i := 0; err == nil && i < len(catalogue()); i++ {
				leftOut[words][catalogue()[i].Name] = true
			}
			for _, c := range selected.Cases {
				delete(leftOut[words], c.Name)
			}
		}
		return !leftOut[words][name]
	}
}
