package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func kernelFile(configuration, body string) string {
	return "/*!\n[config]\nkernel_name: k\n" + configuration + "\n!*/\nkernel void k(global int *out) { " + body + " }\n"
}

func TestEachFileHasItsOwnVerdict(t *testing.T) {
	const expects7 = "[test]\narg_out: 0 buffer int[1] 7"
	u := newUser(t, testdriver.PoCL)
	want := map[string]reports.Status{}
	for name, c := range map[string]struct {
		content string
		status  reports.Status
	}{
		"Right.cl":       {kernelFile(expects7, "*out = 7;"), reports.Pass},
		"sub/wrong.cl":   {kernelFile(expects7, "*out = 8;"), reports.Fail},
		"idle.cl":        {kernelFile("[test]\narg_out: 0 buffer int[1] 0", ""), reports.Fail},
		"not_failing.cl": {kernelFile("expect_test_fail: true\n"+expects7, "*out = 7;"), reports.Fail},
		"builds.cl":      {kernelFile("expect_build_fail: true", ""), reports.Fail},
		"broken.cl":      {"kernel void k(", reports.Fail},
		"overrun.cl":     {kernelFile(expects7, "out[0] = out[9] = 7;"), reports.Warn},
		"long_copy.cl": {
			"/*!\n[config]\nkernel_name: k\n" + expects7 + "\narg_in: 1 buffer int[1] 7\n!*/\n" +
				"kernel void k(global int *out, global int *in) { out[0] = in[0]; out[1] = in[1]; }",
			reports.Warn,
		},
		"crash.cl":        {kernelFile(expects7, "out[1L << 44] = 7;"), reports.Crash},
		"extension.cl":    {kernelFile("require_device_extensions: cl_nothing", ""), reports.Skip},
		"platform.cl":     {kernelFile("require_platform_extensions: cl_khr_icd\nplatform_regex: ^Port", ""), reports.Pass},
		"other_device.cl": {kernelFile("device_regex: RV300", ""), reports.Skip},
		"version.cl":      {kernelFile("clc_version_min: 40", ""), reports.Skip},
		"missing.cl":      {kernelFile("[test]", ""), reports.Error},
		"extra.cl":        {kernelFile(expects7+"\narg_in: 1 int 1", ""), reports.Error},
		"uneven.cl":       {kernelFile("global_size: 7\nlocal_size: 4\n"+expects7, ""), reports.Skip},
		"bad.cl":          {kernelFile("[test]\narg_out: 0 buffer int[2] 7", ""), reports.Error},
	} {
		u.write("mine/"+name, c.content)
		want[name] = c.status
	}
	saved, err := os.ReadFile(filepath.Join(testdriver.Root(), "suites/commands/regressions/buffer_mapped_twice.json"))
	u.Expect(err).To(Succeed())
	u.write("mine/twice.json", string(saved))
	want["twice.json"] = reports.Pass

	out := u.clconform(2, "run", "--files", "mine", "--out", "out")
	u.Expect(out).To(And(ContainSubstring("mine/bad.cl:5: the argument holds 2 values"), ContainSubstring("3 files cannot be used")))
	got := map[string]reports.Status{}
	for _, r := range u.results("out") {
		got[r.File] = r.Status
	}
	u.Expect(got).To(Equal(want))

	const wrong = "files/sub/wrong.cl/test1"
	again := regexp.MustCompile(`again: clconform (.*)`).FindStringSubmatch(u.results("out")[wrong].Message)
	u.Expect(u.clconform(1, strings.Fields(again[1])...)).To(ContainSubstring("value 0 of argument 0, line 5"))
	u.write("known.csv", wrong+",Fail")
	u.clconform(0, "run", "files/sub", "files/right.cl", "--files", "mine", "--baseline", "known.csv", "--build", "linked")
	u.Expect(u.clconform(0, "list", "--files", "mine/Right.cl")).To(Equal("files/right.cl/test1\n"))
	u.clconform(0, "repro", wrong, "--files", "mine", "--out", "bug")
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(u.exec(1, "./a.out")).To(ContainSubstring("seen 8"))
	u.Expect(u.clconform(2, "run", "--files", "missing")).To(ContainSubstring("no such file"))
}
