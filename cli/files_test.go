package cli

import (
	"maps"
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

func kernelFile(configuration, body string) string {
	return "/*!\n[config]\nkernel_name: k\n" + configuration + "\n!*/\n" +
		"kernel void k(global int *out) { " + body + " }\n"
}

func TestEachFileHasItsOwnVerdict(t *testing.T) {
	const expects7 = "[test]\narg_out: 0 buffer int[1] 7"
	testdriver.FrontEnd(t)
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
		"broken.cl":      {"kernel void k(", reports.Error},
		"overrun.cl":     {kernelFile(expects7, "out[0] = out[9] = 7;"), reports.Warn},
		"long_copy.cl": {
			"/*!\n[config]\nkernel_name: k\n" + expects7 + "\narg_in: 1 buffer int[1] 7\n!*/\n" +
				"kernel void k(global int *out, global int *in) { out[0] = in[0]; out[1] = in[1]; }",
			reports.Warn,
		},
		"crash.cl":     {kernelFile(expects7, "out[1L << 44] = 7;"), reports.Crash},
		"extension.cl": {kernelFile("require_device_extensions: cl_nothing", ""), reports.Skip},
		"platform.cl": {
			kernelFile("require_platform_extensions: cl_khr_icd\nplatform_regex: ^Port", ""),
			reports.Pass,
		},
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
	u.Expect(out).To(And(
		ContainSubstring("mine/bad.cl:5: the argument holds 2 values"), ContainSubstring("4 files cannot be used")))
	got := map[string]reports.Status{}
	for _, r := range u.results("out") {
		got[r.File] = r.Status
	}
	u.Expect(got).To(Equal(want))

	const wrong = "files/sub/wrong.cl/test1"
	again := regexp.MustCompile(`again: clconform (.*)`).FindStringSubmatch(u.results("out")[wrong].Message)
	u.Expect(u.clconform(1, strings.Fields(again[1])...)).To(ContainSubstring("value 0 of argument 0, line 5"))
	u.write("known.csv", wrong+",Fail")
	u.clconform(0, "run", "files/sub", "files/right.cl",
		"--files", "mine", "--baseline", "known.csv", "--build", "linked")
	u.Expect(u.clconform(0, "list", "--files", "mine/Right.cl")).To(Equal("files/right.cl/test1\n"))
	u.clconform(0, "repro", wrong, "--files", "mine", "--out", "bug")
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(u.exec(1, "./a.out")).To(ContainSubstring("seen 8"))
	u.Expect(u.clconform(2, "run", "--files", "missing")).To(ContainSubstring("no such file"))
}

// sourceFile is a kernel with what comes before it, and a test that expects it to store 7.
func sourceFile(configuration, before, body string) string {
	return "/*!\n[config]\nkernel_name: k\n" + configuration + "\n[test]\narg_out: 0 buffer int[1] 7\n!*/\n" +
		before + "\nkernel void k(global int *out) { " + body + " }\n"
}

// argumentFile is a kernel that stores 7 if its second argument arrives as 7.
func argumentFile(parameter, argument, value string) string {
	return "/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer int[1] 7\narg_in: 1 " + argument + "\n!*/\n" +
		"typedef struct { int a, b; } pair;\n" +
		"kernel void k(global int *out, " + parameter + ") { *out = " + value + "; }"
}

// verdict is the content of a file and the result that it should give.
type verdict struct {
	content string
	status  reports.Status
	message string // a substring of the message
}

// expectVerdicts runs the files in a new folder of that name.
func (u *user) expectVerdicts(folder string, files map[string]verdict, flags ...string) {
	u.t.Helper()
	for name, v := range files {
		u.write(filepath.Join(folder, name), v.content)
	}
	out := folder + ".out"
	command := u.command(self(), append([]string{"run", "-j1", "--files", folder, "--out", out}, flags...)...)
	printed, _ := command.CombinedOutput() // the exit status follows from the verdicts
	u.Expect(u.path(out)).To(BeADirectory(), string(printed))
	got := map[string]reports.Result{}
	for _, r := range u.results(out) {
		got[r.File] = r
	}
	for name, v := range files {
		if r := got[name]; r.Status != v.status || !strings.Contains(r.Message, v.message) {
			u.t.Errorf("%s %v: got %q, want %q with %q\n%s", name, flags, r.Status, v.status, v.message, r.Message)
		}
	}
	u.Expect(os.RemoveAll(u.path(out))).To(Succeed())
}

// strict puts testdata/strict.c in front of the driver.
func (u *user) strict(env ...string) *user {
	out, err := exec.Command("cc", "-shared", "-fPIC", "-o", u.path("strict.so"), "testdata/strict.c").CombinedOutput()
	u.Expect(err).To(Succeed(), string(out))
	return u.with("OPENCL_LAYERS=" + u.path("strict.so")).with(env...)
}

// writeHeaders writes headers in every form, and returns a file that needs them all. It stores LAST, from a nested one.
func (u *user) writeHeaders() string {
	for name, text := range map[string]string{
		"my files/once.h":         "#pragma once\nenum { ONCE = 1 };",
		"my files/same.h":         "enum { BESIDE = 1 };\n#include <same.h>",
		"my files/a b/guarded.h":  "#ifndef G\n#define G\n#include \"guarded.h\"\n#include \"../once.h\"\n#endif",
		"my files/twice.h":        "#ifdef T\nenum { TWICE = 1 };\n#else\n#define T\n#include \"twice.h\"\n#endif",
		"my files/named.h":        "enum { NAMED = 1 };",
		"my files/ops_int.h":      "enum { SPELT = 1 };",
		"my files/empty/unused.h": "#error",
		"my headers/same.h":       "enum { SEARCHED = 1 };\n#include \"deep/last.h\"",
		"my headers/deep/last.h":  "#define LAST 7",
		"above.h":                 "\ufeffenum { ABOVE = 1 };\r\n",
		"elsewhere/absolute.h":    "#include \"near.h\"",
		"elsewhere/near.h":        "enum { ABSOLUTE = 1 };",
	} {
		u.write(name, text)
	}
	return sourceFile(`build_options: -I "../my headers" -D TYPE=int`, `
		#ifdef cl_vendor_thing
		#include "once.h"
		#include "vendor.h"
		#else
		#include "once.h"
		#endif
		#include "a b/guarded.h"
		#include "same.h"
		#include "twice.h"
		#include "empty/../../above.h"
		#include "`+u.path("elsewhere/absolute.h")+`"
		#define NAME "named.h"
		#include NAME
		#define QUOTE(x) #x
		#define STRING(x) QUOTE(x)
		#define PASTE(a, b) a##b
		#define OPS(type) STRING(PASTE(ops_, type).h)
		#include OPS(TYPE)`,
		"*out = ONCE * BESIDE * SEARCHED * TWICE * NAMED * SPELT * ABOVE * ABSOLUTE * LAST;")
}

func TestHeadersWorkInEveryModeAndAChangeIsSeen(t *testing.T) {
	testdriver.FrontEnd(t)
	u := newUser(t, testdriver.Intel)
	file := u.writeHeaders()
	right := map[string]verdict{"k.cl": {file, reports.Pass, ""}}
	u.on(testdriver.PoCL).expectVerdicts("my files", right)
	for _, mode := range []string{"reloaded", "linked", "spirv"} {
		u.expectVerdicts("my files", right, "--build", mode)
	}
	u.write("my headers/deep/last.h", "#define LAST 8")
	u.expectVerdicts("my files", map[string]verdict{"k.cl": {file, reports.Fail, "seen: int 8"}}, "--build", "spirv")

	u.write("run/chosen.h", "#define SEVEN 7")
	u.expectVerdicts("other", map[string]verdict{
		"k.cl": {sourceFile("", "#include CHOSEN", "*out = SEVEN;"), reports.Pass, ""},
	}, "--build-options", "-I run -D CHOSEN=<chosen.h>")
}

func TestAReproducerCarriesItsHeaders(t *testing.T) {
	u := newUser(t, testdriver.Intel)
	u.write("my files/k.cl", u.writeHeaders())
	u.write("my headers/deep/last.h", "#define LAST 8")
	u.clconform(0, "repro", "files/k.cl/test1", "--files", "my files", "--out", "bug")
	for _, name := range []string{"my files", "my headers", "elsewhere", "above.h"} {
		u.Expect(os.RemoveAll(u.path(name))).To(Succeed())
	}
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(u.exec(1, "./a.out")).To(ContainSubstring("seen 8"))
}

func TestAMistakeInTheSourceIsABadFile(t *testing.T) {
	testdriver.FrontEnd(t)
	u := newUser(t, testdriver.Intel)
	u.write("mine/broken.h", "\nint f(void) { return 1 }")
	const bad = reports.Error
	files := map[string]verdict{
		"syntax.cl":    {sourceFile("", "", "*out = 7"), bad, "mine/syntax.cl:9: expected ';'"},
		"header.cl":    {sourceFile("", `#include "nowhere.h"`, ""), bad, "nowhere.h"},
		"in_header.cl": {sourceFile("", `#include "broken.h"`, ""), bad, "mine/broken.h:2: expected ';'"},
		"name.cl":      {sourceFile("", "", "*out = get_globl_id(0);"), bad, "get_globl_id"},
		"keyword.cl":   {sourceFile("", "", "__globl int *p = out;"), bad, "__globl"},
		"later.cl":     {sourceFile("", "", "intel_unknown();\n*out = 7"), bad, "later.cl:10: expected ';'"},
		"option.cl":    {sourceFile("build_options: -cl-fsat", "", "*out = 7;"), bad, "option.cl:4: the driver"},
		"helper.cl":    {"/*!\n[config]\nkernel_name: f\n!*/\nvoid f() {}\nkernel void k() {}", bad, `no kernel "f"`},
		"part.cl":      {"T seven(void) { return 7; }", reports.Skip, "another one includes"},
		"whole.cl":     {sourceFile("", "#define T int\n#include \"part.cl\"", "*out = seven();"), reports.Pass, ""},
		"section.program_test": {
			"[config]\n[program source]\n\nkernel void k() { return }", bad, "section.program_test:4: expected",
		},
	}
	u.expectVerdicts("mine", files, "--build", "spirv")
	files["undefined.cl"] = verdict{sourceFile("", "int f(void);", "*out = f();"), bad, "f is called but not defined"}
	u.expectVerdicts("mine", files)
	u.with("PATH=").expectVerdicts("without_clang", map[string]verdict{
		"header.cl": files["header.cl"],
		"syntax.cl": {files["syntax.cl"].content, reports.Fail, "does not build"},
		"kernel.cl": {"/*!\n[config]\nkernel_name: k\n!*/\nkernel void kk() {} // k", bad, `no kernel "k"`},
	})
}

func TestAValidSourceThatIsRefusedIsTheDriversFault(t *testing.T) {
	testdriver.FrontEnd(t)
	u := newUser(t, testdriver.Intel)
	refused := func(configuration, before, body string) verdict {
		return verdict{sourceFile(configuration, before, body), reports.Fail, "does not build"}
	}
	const log = "k.cl:9:1: error: unknown: 'acme_sum', 'acme_t', 'clock_read_device', 'magic', '__builtin_x'"
	const extensions = "cl_khr_fp64 cl_khr_fp16 cl_khr_kernel_clock cl_acme_things"
	u.strict("STRICT_LOG="+log, "STRICT_EXTENSIONS="+extensions).expectVerdicts("mine", map[string]verdict{
		"plain.cl":      refused("", "", "*out = 7;"),
		"half.cl":       refused("", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", "half h = 7.0; *out = h;"),
		"function.cl":   refused("", "", "*out = acme_sum(7);"),
		"type.cl":       refused("", "", "acme_t x = (acme_t)(7);\n*out = x;"),
		"khronos.cl":    refused("", "", "*out = clock_read_device();"),
		"required.cl":   refused("require_device_extensions: cl_acme_things", "", "*out = magic(7);"),
		"reserved.cl":   refused("", "", "*out = __builtin_x(7);"),
		"unnamed.cl":    refused("", "", "*out = known_to_the_driver(7);"),
		"assembly.cl":   refused("", "", `asm("mov.u32 %0, 7;" : "=r"(*out));`),
		"macro.cl":      refused("", "#ifndef ACME\n#error only for ACME\n#endif", "*out = 7;"),
		"own_header.cl": refused("", "#include <acme.h>", "*out = 7;"),
		"syntax.cl":     {sourceFile("", "", "\n*out = 7"), reports.Error, "expected ';'"},
		"variable.cl":   {sourceFile("", "", "\n*out = seven;"), reports.Error, "'seven'"},
	})
}

func TestAnArgumentThatTheKernelCannotTakeIsABadFile(t *testing.T) {
	testdriver.FrontEnd(t)
	const sampler = "sampler normalized_coords 0 addressing_mode none filter_mode nearest"
	const image = "image float4 7 7 7 7 image_type 2d image_width 1 image_height 1 " +
		"image_channel_order rgba image_channel_data_type float"
	bad := func(parameter, argument, value, wanted string) verdict {
		return verdict{argumentFile(parameter, argument, value), reports.Error, "line 6 must give " + wanted}
	}
	files := map[string]verdict{
		"size.cl":    bad("int x", "long 7", "x", "a value of that type"),
		"pointer.cl": bad("global int *x", "long 7", "*x", "a buffer"),
	}
	newUser(t, testdriver.PoCL).expectVerdicts("mine", files) // PoCL describes parameters only if it is asked to
	maps.Copy(files, map[string]verdict{
		"value.cl":    bad("long x", "buffer long[1] 7", "x", "a value of that type"),
		"null.cl":     bad("int x", "int NULL", "x", "a value of that type"),
		"local.cl":    bad("local int *x", "buffer int[1] 7", "*x", "NULL"),
		"sampler.cl":  bad("global int *x", sampler, "*x", "a buffer"),
		"image.cl":    bad("read_only image2d_t x", "buffer int[1] 7", "7", "an image as an arg_in"),
		"access.cl":   bad("write_only image2d_t x", image, "7", "an image as an arg_out"),
		"float.cl":    bad("float x", "int 7", "x", "values of float"),
		"elements.cl": bad("global int *x", "buffer float[1] 7", "*x", "values of int"),
		"struct.cl":   bad("pair x", "int 7", "x.b", "a value of that size"),
		"pair.cl":     {argumentFile("pair x", "int2 1 7", "x.b"), reports.Pass, ""},
		"bits.cl":     {argumentFile("float x", "uint 0x40e00000", "x"), reports.Pass, ""},
		"wrong.cl":    {argumentFile("float x", "uint 0x40e00000", "x + 1"), reports.Fail, "seen: int 8"},
	})
	u := newUser(t, testdriver.Intel)
	u.expectVerdicts("mine", files)
	u.expectVerdicts("mine", files, "--build", "reloaded") // where only clang can tell
}

func TestAFileIsSkippedIfTheDeviceLacksWhatItNeeds(t *testing.T) {
	u := newUser(t, testdriver.Intel).strict("STRICT_BYTES=65536")
	const uneven = "global_size: 3\nlocal_size: 2\nbuild_options: "
	files := map[string]verdict{
		"fits.cl": {argumentFile("constant int *x", "buffer int[16384] repeat 7", "x[16383]"), reports.Pass, ""},
	}
	u.expectVerdicts("mine", files, "--build", "reloaded")
	maps.Copy(files, map[string]verdict{
		"large.cl":   {argumentFile("constant int *x", "buffer int[16385] repeat 7", "*x"), reports.Skip, "constant"},
		"feature.cl": {sourceFile("require_device_features: int64", "", "*out = 7;"), reports.Pass, ""},
		"lacking.cl": {sourceFile("require_device_features: int64 none", "", ""), reports.Skip, "__opencl_c_none"},
		"old_c.cl":   {sourceFile(uneven+"-cl-std=CL1.2", "", "*out = 7;"), reports.Skip, "non-uniform"},
		"uniform.cl": {sourceFile(uneven+"-cl-uniform-work-group-size", "", "*out = 7;"), reports.Error, "a multiple"},
	})
	u.expectVerdicts("mine", files)
}
