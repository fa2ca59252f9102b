package cli

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// hangingCompiler builds programs that list one device, and answer no request.
const hangingCompiler = `test "$1" = --version && exec echo toy compiler 1.2
cat >program <<'END'
#!/bin/sh
test $# = 0 && exit 64
printf 'clconform 1\n\0\0\0\0\0\0\0\0\020\0\0\0\0\0\0\0'
printf '%s\0' toy p 7 cpu 1 0
cat 3>&1 >/dev/null
END
chmod +x program`

func TestASYCLDeviceIsADevice(t *testing.T) {
	const first, second = "sycl/group/ids/scope=sub_group", "sycl/group/ids/scope=work_group"
	u := newUser(t, testdriver.Fake).with("XDG_CACHE_HOME=" + t.TempDir())
	compiler := u.script("toycc", hangingCompiler)
	listed := u.clconform(0, "devices", "--sycl-compiler", compiler)
	u.Expect(listed).To(MatchRegexp(`1 +toy +cpu +SYCL: toycc 1.2 on p`))

	u = u.with("OCL_ICD_VENDORS=" + t.TempDir())
	u.clconform(1, "run", first, second, subBufferCase, "--sycl-compiler", compiler,
		"--timeout", "100ms", "--out", "out")
	results := u.results("out")
	u.Expect(results[first].Status).To(Equal(reports.Timeout))
	u.Expect(results[second].Status).To(Equal(reports.Timeout))
	u.Expect(results[subBufferCase].Cause).To(Equal(reports.NotClaimed + "OpenCL"))
	u.Expect(u.read("out/results.jsonl")).To(ContainSubstring(`"sycl":"toycc 1.2"`))
}

func TestReportsNameTheSYCLCompilerOfAnOpenCLDevice(t *testing.T) {
	u := newReader(t)
	save := func(dir, compiler string, status reports.Status) {
		u.save(dir, func(run *reports.Run) { run.SYCL, run.Claims = compiler, map[int][]string{0: {"cl_khr_fp16"}} },
			resultOf("api/one", reports.Pass), resultOf("images/sycl/one", status))
	}
	save("old", "toycc 1.2", reports.Pass)
	save("new", "toycc 1.3", reports.Pass)
	save("skipped", "toycc 1.3", reports.Skip)

	u.Expect(u.clconform(0, "coverage", "old")).To(ContainSubstring("SYCL by toycc 1.2"))
	u.Expect(u.clconform(0, "coverage", "old", "--format", "json")).To(ContainSubstring(`"sycl": "toycc 1.2"`))
	u.Expect(u.clconform(0, "coverage", "skipped")).NotTo(ContainSubstring("toycc"))
	u.Expect(u.clconform(0, "compare", "old", "new")).To(MatchRegexp(`(?s)toycc\s1\.2.*toycc\s1\.3`))

	u.Expect(u.update("old")).To(ContainSubstring("SYCL by toycc 1.2"))
	u.Expect(u.read("known.csv.record")).To(ContainSubstring("\nsycl toycc 1.2\n"))
	u.Expect(u.clconform(0, "report", "new", "--baseline", "known.csv")).
		To(ContainSubstring("made with the SYCL compiler toycc 1.2, and this is toycc 1.3"))
	u.update("new")
	u.Expect(u.read("known.csv.record")).To(ContainSubstring("\nsycl toycc 1.3\n"))
}
