package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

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

// Names lists the names of the suite's cases. It is several times faster than [Suite.Cases].
func (s Suite) Names() (names []string) {
	for _, test := range s {
		names = append(names, test.caseNames()...)
	}
	return names
}

// Under keeps the tests that may have a case whose name begins with one of the prefixes. It does not expand them.
func (s Suite) Under(prefixes ...string) Suite {
	return slices.DeleteFunc(slices.Clone(s), func(test Declaration) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool {
			return strings.HasPrefix(prefix, test.name()) || strings.HasPrefix(test.name(), prefix)
		})
	})
}

// Finder returns a function that looks up a case by its whole name. It expands only the tests that it has to, and may
// leave Quick unset.
func (s Suite) Finder() func(name string) (Case, bool) {
	known := map[string]Case{}
	expanded := make([]bool, len(s))
	return func(name string) (Case, bool) {
		for i, test := range s {
			if _, found := known[name]; found {
				break
			}
			if !expanded[i] && strings.HasPrefix(name, test.name()) {
				expanded[i] = true
				for _, c := range test.expand(false) {
					known[c.Name] = c
				}
			}
		}
		c, found := known[name]
		return c, found
	}
}

var validName = regexp.MustCompile(`^[a-z0-9_]+(/[a-z0-9_.+-]+(=[a-z0-9_.+-]+)?)+$`)

// Validate checks that every test has a rule and a case in the quick profile, unless it runs only on request, and that
// every name is well formed and selects just one case.
func (s Suite) Validate() error {
	names := map[string]bool{}
	for _, test := range s {
		cases := test.expand(true)
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.Quick || c.OnRequest }) {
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
