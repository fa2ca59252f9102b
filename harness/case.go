// Package harness declares conformance tests and runs them on a device.
//
// A [Test] is a rule, a set of parameters and a function; it expands into one [Case] for each combination of
// parameters. The cases never depend on the device: what a device lacks is a skip. A case's data comes from the seed
// and its own name alone. The function drives the device through a [T] and hands it what came back, as [Check] data.
package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Rule cites what a case checks.
type Rule struct{ Document, Section string }

// API cites a section of the OpenCL API specification.
func API(section string) Rule { return Rule{"OpenCL API", section} }

// OpenCLC cites a section of the OpenCL C specification.
func OpenCLC(section string) Rule { return Rule{"OpenCL C", section} }

func (r Rule) String() string { return fmt.Sprintf("%s, %q", r.Document, r.Section) }

// Label marks cases for selection. Every case also has its suite's name as a label.
type Label string

// Case is one named check of one rule.
type Case struct {
	Name   string
	Rule   Rule
	Labels []Label
	Needs  []Need
	// Covers names the extensions and OpenCL C features that the case checks, besides those of its Needs.
	Covers []string
	Quick  bool // it is in the quick profile
	// Program is the same for cases that share a build; they run on one worker.
	Program string
	// Batched is set if the program has other cases' code too, and the case heeds [Settings.Alone] and
	// [Settings.Together]. A driver that dies of the program then fails the batch, and only the cases that it dies of alone.
	Batched bool
	// Patience multiplies the time limit, if above 1.
	Patience int
	// Limits is how many time limits the whole case may take, if above 1. No single call may take more than one.
	Limits int
	// ImplementationDefined is set if the specification leaves open what becomes of the case's call. Whatever goes wrong
	// is then a warning, a crash or a hang included.
	ImplementationDefined bool
	Run                   func(*T)
	// File stands in for Run in a case that was read from a user's file.
	File *FromFile
}

// FromFile describes a case that no worker has in its catalogue. A worker runs another test under the case's name.
type FromFile struct {
	Path  string        // as the case's result gives it
	Test  string        // the name of that test
	Input func() []byte // its [Settings.Input]
}

func (c Case) name() string       { return c.Name }
func (c Case) expand(bool) []Case { return []Case{c} }

// Test declares one case for each of its parameters. Only Name, Rule and Run are required.
type Test[P any] struct {
	Name   string // suite, group and test; the parameters follow
	Rule   Rule
	Params Params[P]
	Labels func(P) []Label
	Needs  func(P) []Need
	// Covers names the extensions and OpenCL C features that a case checks, besides those of its Needs.
	Covers func(P) []string
	// Program tells which of the cases share a build. By default all the test's cases do.
	Program  func(P) string
	Batched  bool
	Patience int
	Limits   int
	Run      func(*T, P)

	// ImplementationDefined tells for which cases to set [Case.ImplementationDefined].
	ImplementationDefined func(P) bool
}

// Declaration is a [Test] of any parameter type, or a single [Case].
type Declaration interface {
	name() string
	// expand leaves Quick unset unless it is asked to choose.
	expand(choose bool) []Case
}

func (t Test[P]) name() string { return t.Name }

func (t Test[P]) expand(choose bool) []Case {
	suite, _, _ := strings.Cut(t.Name, "/")
	labels := []Label{Label(suite)}
	points := t.Params.points(t.Name, choose)
	cases := make([]Case, len(points))
	for i, point := range points {
		p := point.value
		c := Case{
			Name: point.name, Rule: t.Rule, Labels: labels, Quick: point.quick, Program: t.Name, Patience: t.Patience,
			Limits: t.Limits, Batched: t.Batched, Run: func(tt *T) { t.Run(tt, p) },
		}
		if t.Labels != nil {
			c.Labels = slices.Concat(labels, t.Labels(p))
		}
		if t.Needs != nil {
			c.Needs = t.Needs(p)
		}
		if t.Covers != nil {
			c.Covers = t.Covers(p)
		}
		if t.Program != nil {
			c.Program = t.Program(p)
		}
		c.ImplementationDefined = t.ImplementationDefined != nil && t.ImplementationDefined(p)
		cases[i] = c
	}
	return cases
}

// Suite is a list of tests.
type Suite []Declaration

// Cases expands the suite, in the order of its declarations.
func (s Suite) Cases() []Case {
	parts := make([][]Case, len(s))
	for i, test := range s {
		parts[i] = test.expand(true)
	}
	return slices.Concat(parts...)
}

// Under keeps the tests that may have a case whose name begins with one of the prefixes, and expands none.
func (s Suite) Under(prefixes ...string) Suite {
	return slices.DeleteFunc(slices.Clone(s), func(test Declaration) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool {
			return strings.HasPrefix(prefix, test.name()) || strings.HasPrefix(test.name(), prefix)
		})
	})
}

// Finder returns a function that looks up a case by its whole name. It expands only the tests that it has to, and
// leaves Quick unset.
func (s Suite) Finder() func(name string) (Case, bool) {
	known := map[string]Case{}
	expanded := make([]bool, len(s))
	return func(name string) (Case, bool) {
		for i := 0; ; i++ {
			if c, ok := known[name]; ok || i == len(s) {
				return c, ok
			}
			if !expanded[i] && strings.HasPrefix(name, s[i].name()) {
				expanded[i] = true
				for _, c := range s[i].expand(false) {
					known[c.Name] = c
				}
			}
		}
	}
}

var validName = regexp.MustCompile(`^[a-z0-9_]+(/[a-z0-9_.+-]+(=[a-z0-9_.+-]+)?)+$`)

// Validate checks that every test has a rule and a quick case, and that names are well formed and select one case each.
func (s Suite) Validate() error {
	names := map[string]bool{}
	for _, test := range s {
		cases := test.expand(true)
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.Quick }) {
			return fmt.Errorf("test %s has no case in the quick profile", test.name())
		}
		for _, c := range cases {
			switch {
			case !validName.MatchString(c.Name):
				return fmt.Errorf("case name %q is not made of lower-case segments and key=value pairs", c.Name)
			case names[c.Name]:
				return fmt.Errorf("two cases are named %s", c.Name)
			case c.Rule.Document == "":
				return fmt.Errorf("case %s cites no rule", c.Name)
			}
			names[c.Name] = true
		}
	}
	for name := range names {
		for i := range name {
			if name[i] == '/' && names[name[:i]] {
				return fmt.Errorf("case name %s also selects %s", name[:i], name)
			}
		}
	}
	return nil
}
