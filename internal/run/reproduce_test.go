package run

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/reports"
)

func TestAPassIsRepeatedUntilARareFaultShows(t *testing.T) {
	for failingTry, want := range map[int]struct {
		tries  int
		status reports.Status
	}{1: {1, reports.Fail}, 7: {7, reports.Fail}, 1000: {maxTriesOfAPass, reports.Pass}} {
		g, tries := NewWithT(t), 0
		outcome, err := repeatWhilePassing(func() (harness.Outcome, error) {
			if tries++; tries == failingTry {
				return harness.Outcome{Result: reports.Result{Status: reports.Fail}}, nil
			}
			return harness.Outcome{Result: reports.Result{Status: reports.Pass}}, nil
		})
		g.Expect(err).To(Succeed())
		g.Expect(outcome.Result.Status).To(Equal(want.status))
		g.Expect(tries).To(Equal(want.tries))
	}
}
