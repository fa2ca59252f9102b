package spec_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
)

func TestGinkgoRunsTheCasesAgainstABaseline(t *testing.T) {
	g, junit := NewWithT(t), filepath.Join(t.TempDir(), "junit.xml")
	ginkgo := func(env ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", "tool", "ginkgo", "--procs=2", "--no-color",
			"--focus", "absent/", "--label-filter", "tensor_ext && quick",
			"--output-dir", filepath.Dir(junit), "--junit-report", "junit.xml", "./suites/tensor_ext")
		cmd.Dir, cmd.Env = testdriver.Root(), append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	intel := "CLCONFORM_DRIVER=" + testdriver.File(t, testdriver.Intel)

	out, err := ginkgo(intel)
	g.Expect(err).To(HaveOccurred())
	g.Expect(out).To(And(ContainSubstring("1 Passed | 1 Failed"), ContainSubstring("acceptable: CL_INVALID_PROPERTY")))
	g.Expect(os.ReadFile(junit)).To(MatchRegexp(`tensor_ext/absent/property [^>]*status="failed"`))

	out, err = ginkgo(intel, "CLCONFORM_BASELINE=baselines/intel-2026.2.csv")
	g.Expect(err).To(Succeed(), out)
	g.Expect(out).To(ContainSubstring("1 Passed | 0 Failed"))
	g.Expect(os.ReadFile(junit)).To(MatchRegexp(`tensor_ext/absent/property [^>]*status="skipped"`))

	out, err = ginkgo("OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=", "CI=true")
	g.Expect(err).To(HaveOccurred())
	g.Expect(out).To(ContainSubstring("no OpenCL device"))
}
