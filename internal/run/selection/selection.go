// Package selection picks the cases of a run from the catalogue, the list of all cases.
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

// Profile is a named subset of the catalogue. It implements the value of a command-line flag.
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
	*p = Profile(strings.ToLower(text))
	if *p != Quick && *p != Full {
		return fmt.Errorf("the profiles are %s and %s", Quick, Full)
	}
	return nil
}

// Query is what the user asked for.
type Query struct {
	Patterns []string
	Profile  Profile
	Label    string // a Ginkgo label filter
	Cases    string // a file of full case names, which run in the file's order
	Fraction int    // if above 1, take a sample that needs about 1/Fraction of the time
	Shard    Shard
	Bench    bool // the cases will be measured, so the quick profile has all the default benchmarks
}

// Labels returns a case's labels as Ginkgo's filters see them.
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
	Record   reports.Selection // the caller fills in Skips and SYCL
	Warnings []string

	catalogue []harness.Case // the cases that the query selected from
}

// parse parses a pattern. The name of the result for a fault at a worker process's exit selects the cases of its group,
// so that a worker runs them and then exits.
func parse(text string) pattern.Pattern {
	if p := pattern.Parse(text); !p.Is(reports.ExitName) {
		return p
	}
	return pattern.Parse(pattern.Group(reports.ExitName))
}

// Relevant removes the tests that the query cannot select from, because expanding every test into cases is slow.
func (q Query) Relevant(suite harness.Suite) harness.Suite {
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

// Select returns the cases that the query selects. It is an error if a pattern selects nothing, or if no case is left.
func (q Query) Select(catalogue []harness.Case) (s Selection, err error) {
	if q.Bench {
		catalogue = withDefaultBenchmarks(catalogue)
	}
	if q.Cases != "" {
		catalogue, s.Warnings, err = listed(catalogue, q.Cases)
		if err != nil {
			return s, err
		}
		q.Profile = Full
		s.Record.Cases = namesDigest(catalogue)
	}
	s.Cases, err = q.match(catalogue)
	if err != nil {
		return s, err
	}
	s.Cases, err = q.filter(s.Cases)
	if err != nil {
		return s, err
	}
	if q.Fraction > 1 {
		s.Cases = fraction(s.Cases, q.Fraction)
		s.Record.Fraction = q.Fraction
	}
	for _, text := range q.Patterns {
		s.Record.Patterns = append(s.Record.Patterns, pattern.Parse(text).String())
	}
	slices.Sort(s.Record.Patterns)
	s.Record.Label = q.Label
	s.Record.Names = namesDigest(s.Cases)
	s.catalogue = catalogue
	s.Cases, err = q.Shard.pick(s.Cases)
	return s, err
}

func withDefaultBenchmarks(catalogue []harness.Case) []harness.Case {
	cases := slices.Clone(catalogue)
	for i, c := range cases {
		cases[i].Quick = c.Quick || c.QuickInBench
	}
	return cases
}

// Names returns the cases' names.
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
		// The name of a batch, a kernel that several cases share, selects all those cases.
		namesBatch := strings.Contains(p.Prefix(), reports.BatchSegment)
		for i, c := range catalogue {
			isMember := namesBatch && p.Is(c.Batch())
			if c.OnRequest && q.Cases == "" && !strings.HasPrefix(p.Prefix(), pattern.Group(c.Name)) {
				continue
			}
			if isMember || p.Matches(c.Name) {
				matched++
				if c.Quick || c.OnRequest || q.Profile == Full || p.Is(c.Name) || isMember {
					chosen[i] = true
					taken++
				}
			}
		}
		if matched == 0 {
			return nil, fmt.Errorf("no case matches %q: `clconform list --profile full` shows the names", text)
		} else if taken == 0 {
			return nil, fmt.Errorf("%q matches no case of the quick profile: "+
				"add --profile full to run the %d that it matches there", text, matched)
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

// listed returns the cases that a file names, in its order and without duplicates.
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
			cases = append(cases, catalogue[i])
			index[name] = taken
		}
	}
	if len(cases) == 0 {
		return nil, warnings, fmt.Errorf("%s names no case: give one full name on each line", file)
	}
	return cases, warnings, nil
}

// Recorded returns a function that reports whether a saved run selected a case. If the suite does not have the
// information, as for a user's files, the function assumes that the run did.
func Recorded(suite harness.Suite) func(run reports.Run, name string) bool {
	catalogue := sync.OnceValue(suite.Cases)
	cache := map[*reports.Selection]map[string]bool{}
	return func(run reports.Run, name string) bool {
		if run.Selection == nil || run.Selection.Cases != "" {
			return true
		}
		if cache[run.Selection] == nil {
			cache[run.Selection] = notSelected(run, catalogue())
		}
		return !cache[run.Selection][name]
	}
}

// notSelected repeats a saved run's query, and returns the names of the cases that it leaves out.
func notSelected(run reports.Run, catalogue []harness.Case) map[string]bool {
	query := Query{
		Patterns: run.Selection.Patterns,
		Label:    run.Selection.Label,
		Fraction: run.Selection.Fraction,
		Profile:  Profile(run.Profile),
		Bench:    run.Bench,
	}
	names := map[string]bool{}
	selected, err := query.Select(catalogue)
	if err != nil {
		return names
	}
	for _, c := range catalogue {
		names[c.Name] = true
	}
	for _, c := range selected.Cases {
		delete(names, c.Name)
	}
	return names
}
