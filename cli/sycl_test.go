package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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
test $# = 3 && exec sleep "${DELAY:-60}"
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

const syclCase = "sycl/group/ids/scope=work_group"

func TestASYCLCaseThatHangsHasAReproducer(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).with("XDG_CACHE_HOME=" + t.TempDir())
	compiler, out := u.script("toycc", hangingCompiler), t.TempDir()
	printed := u.clconform(0, "repro", syclCase, "--sycl-compiler", compiler, "--device", "sycl",
		"--timeout", "100ms", "--out", out)
	u.Expect(printed).To(ContainSubstring("timeout: "))
	u.Expect(os.ReadFile(filepath.Join(out, "program.cpp"))).To(ContainSubstring("group_barrier"))
	u.Expect(filepath.Join(out, "repro.c")).NotTo(BeAnExistingFile())

	command := regexp.MustCompile(`(?m)^  (cd .*)$`).FindStringSubmatch(printed)[1]
	for delay, status := range map[string]int{"60": 1, "0": 0} {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Env = append(os.Environ(), "DELAY="+delay, "SYCL_COMPILER="+compiler)
		said, _ := cmd.CombinedOutput()
		u.Expect(cmd.ProcessState.ExitCode()).To(Equal(status), string(said))
	}
}

func TestResumingRefusesAnotherSYCLCompiler(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).with("XDG_CACHE_HOME=" + t.TempDir())
	resume := func(u *user, status int, out string, args ...string) string {
		args = append([]string{"run", subBufferCase, syclCase, "--out", out, "--resume"}, args...)
		return u.clconform(status, args...)
	}
	old := u.script("toycc", hangingCompiler)
	resume(u, 0, "named", "--sycl-compiler", old)
	resume(u, 0, "named", "--sycl-compiler", old)
	u.Expect(resume(u, 2, "named", "--sycl-compiler", old, "--sycl-flags", "-O0")).To(ContainSubstring("--sycl-flags"))
	upgraded := u.script("toycc", strings.Replace(hangingCompiler, "1.2", "1.3", 1))
	u.Expect(resume(u, 2, "named", "--sycl-compiler", upgraded)).
		To(ContainSubstring("the SYCL compiler toycc 1.2, not toycc 1.3"))

	u.script("icpx", hangingCompiler)
	with, without := u.with("PATH=/usr/bin:/bin:"+u.dir), u.with("PATH=/usr/bin:/bin")
	resume(with, 0, "found")
	u.Expect(resume(without, 2, "found")).To(ContainSubstring("icpx 1.2, not (none)"))
	resume(without, 0, "missing")
	u.Expect(resume(with, 2, "missing")).To(ContainSubstring("(none), not icpx 1.2"))
}

func TestABrokenSYCLCompilerIsNotHiddenByOpenCLCases(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Intel).with("XDG_CACHE_HOME=" + t.TempDir())
	const openCLCase = "bandwidth/buffer/copy/width=4"
	broken := u.script("icpx", "echo error: no licence; exit 1")
	out := u.clconform(3, "run", openCLCase, syclCase, "--sycl-compiler", broken, "--out", "named")
	u.Expect(out).To(MatchRegexp("--sycl-compiler: .* trivial program: error: no licence"))
	u.Expect(u.results("named")[openCLCase].Status).To(Equal(reports.Pass))
	u.clconform(3, "report", "named", "--check")

	// A user who has not asked for SYCL gets skips.
	u.with("PATH="+u.dir+":"+os.Getenv("PATH")).clconform(0, "run", openCLCase, syclCase)
}

func TestBenchHasSYCLRowsOnlyWithACompiler(t *testing.T) {
	t.Parallel()
	const inSYCL = "bandwidth/sycl/buffer/copy/width=4"
	u := newUser(t, testdriver.Fake).with("XDG_CACHE_HOME=" + t.TempDir())
	u.write("skips", ".")
	bench := func(out string, args ...string) map[string]reports.Result {
		u.clconform(3, append([]string{"bench", "*copy/width=4", "--skips", "skips", "--out", out}, args...)...)
		return u.results(out)
	}
	u.Expect(bench("without")).NotTo(HaveKey(ContainSubstring("sycl")))
	u.Expect(bench("with", "--sycl-compiler", "true")).To(HaveKey(inSYCL))
	u.Expect(u.clconform(2, "bench", inSYCL)).To(ContainSubstring("--sycl-compiler"))
}
