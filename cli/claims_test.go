package cli

import (
	"encoding/json"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
)

func TestCoverageSaysWhatWentUntested(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	out := u.clconform(1, "run", "tensor_ext/view/size", cheapCases, "--out", "out")
	u.Expect(out).To(ContainSubstring("2: the device does not claim to be without"), "skips stay beside failures")
	u.Expect(u.clconform(0, "coverage", "out")).To(And(
		MatchRegexp(`cl_exp_tensor +checked by \d+ cases, \d of them wrong`),
		MatchRegexp(`cl_khr_fp64 +skipped as this run did not select`),
		MatchRegexp(`cl_pocl_svm_rect +not covered by this suite, because`)))
	u.Expect(u.clconform(0, "report", "out", "--format", "html")).
		To(ContainSubstring(`"claim":"cl_exp_tensor","standing":"checked"`))
	claims := regexp.MustCompile(`"claims":\{.*?\},`)
	u.write("old/results.jsonl", claims.ReplaceAllString(u.read("out/results.jsonl"), ""))
	u.Expect(u.clconform(2, "coverage", "old")).To(ContainSubstring("do not list the device's extensions"))
	u.Expect(u.clconform(0, "compare", "old", "out")).NotTo(ContainSubstring("Claims"))
}

func TestAComparisonSeparatesRegressionsFromNewFaults(t *testing.T) {
	u := newUser(t, testdriver.PoCL3)
	u.clconform(0, "run", "tensor_ext/view/size", cheapCases, "--out", "old")
	u.on(testdriver.PoCL7).clconform(1, "run", "tensor_ext/view/size", cheapCases, "--out", "new")
	u.Expect(u.clconform(1, "compare", "old", "new", "--format", "markdown")).To(And(
		HavePrefix("**No regressions and "), ContainSubstring("### Faults in newly claimed features"),
		MatchRegexp(`Claims gained.*\s+- .*cl\\_exp\\_tensor`)))
	var document struct {
		Regressed bool
		Devices   []struct {
			Lost    []string `json:"claims_lost"`
			Changes []struct {
				Kind  string
				Count int
			}
		}
	}
	u.Expect(json.Unmarshal([]byte(u.clconform(1, "compare", "new", "old", "--format", "json")), &document)).
		To(Succeed())
	u.Expect(document.Regressed).To(BeTrue())
	u.Expect(document.Devices[0].Lost).To(ContainElement("cl_exp_tensor"))
	u.Expect(document.Devices[0].Changes).
		To(ContainElement(And(HaveField("Kind", "lost"), HaveField("Count", BeNumerically(">", 0)))))
}
