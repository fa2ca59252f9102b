package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// There is a case for each way in which the suites hand their inputs to a cut.
func TestACorrectDriverPassesWithInputsCut(t *testing.T) {
	var some []harness.Span
	for list := range 8 {
		some = append(some, harness.Span{List: list, From: 1, To: 2}, harness.Span{List: list, From: 5, To: 7})
	}
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Intel)
	for _, name := range []string{
		"kernelwriter/builtin/vstore/type=int/width=3/form=local",
		"images/sample/2d/order=rgba/type=float/filter=linear/address=repeat/coords=normalized",
		"images/write/codes/2d/order=rgba/type=unorm_int8",
		"subgroup/function/core/sub_group_broadcast/type=int/setting=loop/group=101",
		"commands/random/regression/buffer_mapped_twice",
	} {
		for _, cut := range []harness.Cut{{}, {Keep: some}} {
			settings := harness.Settings{Seed: 1, Alone: true, Cut: &cut}
			outcome, err := w.Run(t.Context(), harness.Case{Name: name}, settings)
			g.Expect(err).To(Succeed())
			g.Expect(outcome.Result.Status).To(Equal(reports.Pass), "%s: %s", name, outcome.Result.Message)
		}
	}
}
