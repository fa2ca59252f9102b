// Package sharedtests declares the tests that several suites have in the same form: a few cases in every build mode,
// the rules for a device's claims, and the programs that the fuzzer has found.
package sharedtests

import (
	"fmt"
	"slices"
	"sync"

	"clconform/harness"
)

// Sample is a case of the suite, under a short name.
type Sample struct {
	Name, Case string
	Quick      []harness.BuildMode // the modes in which the quick profile runs it
}

func (s Sample) String() string { return s.Name }

type sampled struct {
	sample Sample
	mode   harness.BuildMode
}

// WithBuildModes adds a test to the suite that runs the samples in every build mode, such as linked, or from SPIR-V.
// Its cases are named NAME/build/SAMPLE/build=MODE.
func WithBuildModes(name string, suite harness.Suite, samples ...Sample) harness.Suite {
	finder := sync.OnceValue(suite.Finder)
	params := harness.Combine(func(s *sampled) harness.Fields {
		return harness.Fields{
			harness.Vary("", &s.sample, samples...),
			harness.Vary("build", &s.mode, harness.BuildModes()[1:]...),
		}
	})
	return append(slices.Clip(suite), harness.Test[sampled]{
		Name:    name + "/build",
		Rule:    harness.API("Program Objects"),
		Params:  params,
		Program: func(s sampled) string { return fmt.Sprint(name, " ", s) },
		// If the sample is a benchmark, `bench` measures it in every mode.
		QuickOnlyInBench: func(s sampled) bool { return !slices.Contains(s.sample.Quick, s.mode) },
		Run: func(t *harness.T, s sampled) {
			c, found := finder()(s.sample.Case)
			if !found {
				panic("there is no case " + s.sample.Case)
			}
			t.Require(c.Needs...)
			t.BuildingAs(s.mode, func() { c.Run(t) })
		},
	})
}
