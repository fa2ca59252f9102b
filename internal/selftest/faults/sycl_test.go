package faults_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/internal/selftest/faults"
	"clconform/internal/sycl"
	"clconform/suites/images"
	syclsuite "clconform/suites/sycl"
)

// A case makes its request before it learns that the compiler builds nothing.
func TestEachSYCLFaultHasCasesAndChangesARequest(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	defer func() { sycl.Worker.Fault = sycl.Fault{} }()
	cases := slices.Concat(images.SYCLSuite, syclsuite.Suite).Cases()
	for _, f := range faults.All() {
		if f.Suite() != "sycl" {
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
		if !changed {
			t.Errorf("%s changes nothing", f.Name)
		}
	}
}
