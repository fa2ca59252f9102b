package faults_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/internal/selftest/faults"
	"clconform/internal/sycl"
	"clconform/suites/bandwidth"
	"clconform/suites/images"
	"clconform/suites/subgroup"
	syclsuite "clconform/suites/sycl"
)

// A case makes its request before it learns that the compiler builds nothing.
func TestEachSYCLFaultHasCasesAndChangesARequest(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	defer func() { sycl.Worker.Fault = sycl.Fault{} }()
	cases := slices.Concat(images.SYCLSuite, syclsuite.Suite, subgroup.Suite.Under("subgroup/sycl/")).Cases()
	for _, f := range faults.All() {
		if f.Suite() != "sycl" || isOfBenchmark(f) {
			continue
		}
		changed := false
		sycl.Worker.Fault.Before = func(o sycl.Options) {
			before := maps.Clone(o)
			if f.SYCL.Before != nil {
				f.SYCL.Before(o)
			}
			changed = changed || f.SYCL.After != nil || !maps.Equal(o, before)
		}
		for _, c := range cases {
			if c.Quick && !changed && strings.HasPrefix(c.Name, f.Under) {
				harness.NewSYCLSession(nil).Run(c, harness.Settings{Seed: 1, SYCLCompiler: "true"})
			}
		}
		if !changed && !isOfKernel(f) {
			t.Errorf("%s changes nothing", f.Name)
		}
	}
}

func isOfBenchmark(f faults.Fault) bool {
	return f.Benchmarks != nil || strings.HasPrefix(f.Under, "bandwidth/")
}

// A benchmark asks the program about the device first, so it gets no further without a compiler.
func TestEachSYCLFaultOfABenchmarkHasCases(t *testing.T) {
	cases := bandwidth.Suite.Cases()
	for _, f := range faults.All() {
		notices := func(c harness.Case) bool {
			if f.Benchmarks != nil {
				return slices.Contains(f.Benchmarks, c.Name)
			}
			return c.Quick && strings.HasPrefix(c.Name, f.Under)
		}
		if f.Suite() == "sycl" && isOfBenchmark(f) && !slices.ContainsFunc(cases, notices) {
			t.Errorf("%s has no case", f.Name)
		}
	}
}
