package spec_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
)

// lackingCompiler builds programs that list one device, which lacks what the first request needs.
const lackingCompiler = `#!/bin/sh
test "$1" = --version && exec echo toy compiler 1.2
cat >program <<'END'
#!/bin/sh
test $# = 0 && exit 64
printf 'clconform 1\n\0\0\0\0\0\0\0\0\020\0\0\0\0\0\0\0'
printf '%s\0' toy p 7 cpu 1 0
printf '\115\0\0\0\0\0\0\0\011\0\0\0\0\0\0\0an aspect'
cat 3>&1 >/dev/null
END
chmod +x program`

func TestGinkgoRunsOnASYCLDevice(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	suite, compiler := filepath.Join(dir, "suite"), filepath.Join(dir, "toycc")
	g.Expect(os.WriteFile(compiler, []byte(lackingCompiler), 0o700)).To(Succeed())
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-o", suite, "./suites/bandwidth")
	build.Dir = testdriver.Root()
	g.Expect(build.CombinedOutput()).To(BeEmpty())
	ginkgo := func(env ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), suite, "-test.run=TestSuite", "-ginkgo.v",
			"-ginkgo.focus=sycl/buffer/copy")
		noDriver := []string{"XDG_CACHE_HOME=" + dir, "OCL_ICD_VENDORS=" + t.TempDir(), "OCL_ICD_FILENAMES="}
		cmd.Env = slices.Concat(os.Environ(), noDriver, []string{"CLCONFORM_DRIVER="}, env)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}

	out, err := ginkgo("CLCONFORM_SYCL_COMPILER=" + compiler)
	g.Expect(err).To(Succeed(), out)
	g.Expect(out).To(And(ContainSubstring("SYCL: toycc 1.2 on p"), ContainSubstring("does not claim an aspect")))

	for _, driver := range []string{"", testdriver.File(t, testdriver.Intel)} {
		out, err = ginkgo("CLCONFORM_SYCL_COMPILER=false", "CLCONFORM_DRIVER="+driver)
		g.Expect(err).To(HaveOccurred())
		g.Expect(out).To(ContainSubstring("cannot build a trivial program"))
	}
}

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

	out, err = ginkgo(intel, "CLCONFORM_REMOTE=sh -c", "TMPDIR="+t.TempDir())
	g.Expect(err).To(HaveOccurred())
	g.Expect(out).To(And(ContainSubstring("1 Passed | 1 Failed"), ContainSubstring("--remote 'sh -c'")))

	out, err = ginkgo("OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=", "CI=true")
	g.Expect(err).To(HaveOccurred())
	g.Expect(out).To(ContainSubstring("no OpenCL device"))
}
