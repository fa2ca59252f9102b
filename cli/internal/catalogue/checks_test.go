package catalogue

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

func TestEveryClaimThatIsListedHasCases(t *testing.T) {
	g, cases := NewWithT(t), Listed().Cases()
	for claim, texts := range patterns {
		for _, text := range texts {
			g.Expect(selected(cases, []string{text})).NotTo(BeEmpty(), "%s: %s", claim, text)
		}
	}
	for feature := range meanings {
		needs := func(c harness.Case) bool {
			return slices.ContainsFunc(c.Needs, func(n harness.Need) bool { return n.Feature == feature })
		}
		g.Expect(slices.ContainsFunc(cases, needs)).To(BeTrue(), feature)
	}
	checks := Checks(cases)
	g.Expect(checks["cl_exp_tensor"]).To(And(ContainElement(HavePrefix("tensor_ext/view")), Not(ContainElement(HavePrefix("tensor_ext/absent")))))
	g.Expect(checks).To(And(HaveKey("__opencl_c_fp64"), Not(HaveKey("__opencl_c_pipes"))))
}
