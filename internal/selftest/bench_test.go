package selftest_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
)

// Here the real benchmarks must notice the cheats that leave wrong data.
func TestTheBenchmarksNoticeEachCheat(t *testing.T) {
	tester := selftest.Tester{Worker: testdriver.Config(t, testdriver.Intel), Cases: suites.Cases()}
	defer tester.Close()
	cheats := slices.DeleteFunc(faults.All(), func(f faults.Fault) bool {
		_, isAboutTime := timingFaults[f.Name]
		needsNVIDIA := slices.ContainsFunc(f.Needs, func(n harness.Need) bool {
			return n.Feature == "cl_nv_device_attribute_query"
		})
		return f.Benchmarks == nil || isAboutTime || needsNVIDIA || f.Suite() == "sycl" // `make test-sycl` has those
	})
	for i, fault := range cheats {
		if testing.Short() && i%3 != 0 { // `make selftest` runs them all
			continue
		}
		t.Run(fault.Name, func(t *testing.T) {
			NewWithT(t).Expect(tester.Try(t.Context(), fault)).To(HaveField("Verdict", selftest.Caught))
		})
	}
}
