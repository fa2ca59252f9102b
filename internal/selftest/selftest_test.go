package selftest_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/suites/bandwidth"
	"clconform/suites/commands"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/subgroup"
	tensorext "clconform/suites/tensor_ext"
)

var suites = slices.Concat(images.Suite, tensorext.Suite, subgroup.Suite, bandwidth.Suite, kernelwriter.Suite, commands.Suite)

func TestMain(m *testing.M) {
	worker.Main(append(suites, plainWork))
	os.Exit(m.Run())
}

func try(t *testing.T, driver testdriver.Name, fault faults.Fault, under string) selftest.Report {
	t.Helper()
	tester := selftest.Tester{Worker: testdriver.Config(t, driver), Jobs: 2, Settings: harness.Settings{Seed: 1}}
	tester.Cases = slices.DeleteFunc(suites.Cases(), func(c harness.Case) bool { return !strings.HasPrefix(c.Name, under) })
	defer tester.Close()
	report, err := tester.Try(t.Context(), fault)
	NewWithT(t).Expect(err).To(Succeed())
	return report
}

// The sample is the first fault of each suite. `make selftest` runs them all.
func TestASampleOfFaultsIsCaught(t *testing.T) {
	taken := map[string]bool{}
	for _, fault := range faults.All() {
		if fault.Legal || taken[fault.Suite()] {
			continue
		}
		taken[fault.Suite()] = true
		t.Run(fault.Name, func(t *testing.T) {
			driver := testdriver.Intel
			if fault.Suite() == "tensor_ext" {
				driver = testdriver.PoCL7
			}
			NewWithT(t).Expect(try(t, driver, fault, "").Verdict).To(Equal(selftest.Caught))
		})
	}
	NewWithT(t).Expect(len(taken)).To(BeNumerically(">=", 5))
}

func TestTheOtherVerdicts(t *testing.T) {
	for _, c := range []struct {
		fault, under string
		legal        bool
		driver       testdriver.Name
		want         selftest.Verdict
	}{
		{"bandwidth/timer-runs-fast", "bandwidth/tensor", false, testdriver.Intel, selftest.Survived},
		{"bandwidth/timer-runs-fast", "bandwidth/timer", false, testdriver.Rusticl, selftest.Survived}, // it fails without the fault too
		{"bandwidth/timer-runs-fast", "bandwidth/timer", true, testdriver.Intel, selftest.FalseAlarm},
		{"bandwidth/timer-with-another-epoch", "bandwidth/timer", true, testdriver.Intel, selftest.Accepted},
		{"tensor_ext/nhwc-refused", "", false, testdriver.Intel, selftest.Inapplicable},
	} {
		t.Run(c.fault, func(t *testing.T) {
			fault, _ := faults.Find(c.fault)
			fault.Legal = c.legal
			NewWithT(t).Expect(try(t, c.driver, fault, c.under).Verdict).To(Equal(c.want))
		})
	}
}
