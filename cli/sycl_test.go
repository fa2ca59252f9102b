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
