package selftest_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	"clconform/suites/kernelwriter"
)

// The two tests run the same programs.
func TestOnlyASpelledProgramShowsAFaultOfSpelling(t *testing.T) {
	all := kernelwriter.Suite.Cases()
	casesOf := func(test string) []harness.Case {
		isOther := func(c harness.Case) bool { return !strings.HasPrefix(c.Name, test) }
		return slices.DeleteFunc(slices.Clone(all), isOther)
	}
	plain, spelled := casesOf("kernelwriter/random/language/"), casesOf("kernelwriter/random/spelling/")
	for _, fault := range faults.All() {
		if strings.HasPrefix(fault.Name, "kernelwriter/spelling-") {
			t.Run(fault.Name, func(t *testing.T) {
				g := NewWithT(t)
				g.Expect(try(t, testdriver.Intel, fault, spelled).Verdict).To(Equal(selftest.Caught))
				g.Expect(try(t, testdriver.Intel, fault, plain).Verdict).To(Equal(selftest.Survived))
			})
		}
	}
}
