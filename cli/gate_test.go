package cli

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// makeBaseline saves a run in known.csv.run, and makes the baseline known.csv of it.
func (u *user) makeBaseline(status int, args ...string) {
	u.t.Helper()
	u.clconform(status, append([]string{"run", "--out", "known.csv.run"}, args...)...)
	u.clconform(0, "report", "known.csv.run", "--format", "baseline", "--output", "known.csv")
}

func TestAFeatureThatDisappearsIsUnexpected(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	const tensors, others = "tensor_ext/data/read", "commands/device/claim/name"
	u.makeBaseline(0, tensors, others)
	u.clconform(0, "run", tensors, others, "--baseline", "known.csv")

	without := u.on(testdriver.PoCL3)
	out := without.clconform(1, "run", tensors, others, "--baseline", "known.csv", "--out", "lost")
	u.Expect(out).To(ContainSubstring("it ran before, and now the device does not claim cl_exp_tensor"))
	u.Expect(out).To(ContainSubstring("the baseline was made with the driver Portable Computing Language 7.1"))
	without.clconform(1, "run", tensors, "--baseline", "known.csv")
	u.Expect(u.clconform(0, "report", "lost", "--format", "junit", "--baseline", "known.csv")).
		To(ContainSubstring("<failure"))
	u.clconform(1, "report", "lost", "--check", "--baseline", "known.csv")

	// A case that the baseline's run left out may be skipped, and a Skip line accepts the loss.
	without.clconform(0, "run", "tensor_ext/view", others, "--baseline", "known.csv")
	u.write("known.csv", u.read("known.csv")+tensors+",Skip\n")
	without.clconform(0, "run", tensors, others, "--baseline", "known.csv")
}

func TestSubcasesThatDisappearAreUnexpected(t *testing.T) {
	const name = "images/transfer/create/2d/order=rgba/host=copied/pitch=default"
	u := newUser(t, testdriver.PoCL)
	u.makeBaseline(0, name)
	fewer := u.hostile("clGetSupportedImageFormats", "unlist", "HOSTILE_TYPE=10de") // CL_FLOAT
	u.Expect(fewer.clconform(1, "run", name, "--baseline", "known.csv")).To(ContainSubstring("of its subcases ran"))
}

func TestAKnownFailureHidesNoNewOne(t *testing.T) {
	const name, unorm8, float = "images/transfer/create/2d/order=rgba/host=copied/pitch=default", "10d2", "10de"
	u := newUser(t, testdriver.PoCL)
	one := u.hostile("clEnqueueReadImage", "flip", "HOSTILE_TYPE="+unorm8)
	two := one.with("HOSTILE_TYPE=" + unorm8 + float)
	one.makeBaseline(1, name)
	one.clconform(0, "run", name, "--baseline", "known.csv")
	u.Expect(two.clconform(1, "run", name, "--baseline", "known.csv")).To(And(
		ContainSubstring("it fails in other subcases"), MatchRegexp("failing subcases: .*float.*unorm_int8")))
	u.Expect(two.clconform(0, "run", name, "--baseline", "known.csv", "--seed", "2")).
		To(ContainSubstring("made with seed 1"))

	u.write("plain.csv", name+",Fail\n")
	two.clconform(0, "run", name, "--baseline", "plain.csv")
}

func TestABadClaimFailsTheCasesThatDependOnIt(t *testing.T) {
	for _, c := range []struct{ name, answer, want string }{
		{"images/write/fence", "1016=error", "the query of CL_DEVICE_IMAGE_SUPPORT fails"},
		{"tensor_ext/view/release", "1030=error", "the query of CL_DEVICE_EXTENSIONS fails"},
		{"subgroup/layout/ids/size=any/group=128", "1005=0", "CL_DEVICE_MAX_WORK_ITEM_SIZES is below"},
		{"commands/device/claim/global_mem_size", "101f=0", "CL_DEVICE_GLOBAL_MEM_SIZE is below"},
		{"bandwidth/buffer/read/width=4", "1010=0", "CL_DEVICE_MAX_MEM_ALLOC_SIZE is below"},
		{"bandwidth/buffer/read/width=4", "1010=-1", "CL_DEVICE_MAX_MEM_ALLOC_SIZE is below"},
		{"tensor_ext/view/release", "1019=0", "CL_DEVICE_MEM_BASE_ADDR_ALIGN is below"},
		{"tensor_ext/view/release", "1019=3", "CL_DEVICE_MEM_BASE_ADDR_ALIGN is below"},
		{"images/write/fence", "1028=0", "CL_DEVICE_COMPILER_AVAILABLE is below"},
		{"images/query/claim/image3d_max_depth", "1015=2047", "CL_DEVICE_IMAGE3D_MAX_DEPTH is below"},
		{"commands/device/agreement/address_bits", "100d=48", "32 or 64"},
		{"images/query/agreement/limits_without_images", "1016=0", "CL_DEVICE_IMAGE2D_MAX_WIDTH"},
		{"images/query/agreement/alignments", "104a=3", "a pitch alignment of 3"},
		{
			"images/query/agreement/image_feature", "1016=0",
			"__opencl_c_images is listed, and CL_DEVICE_IMAGE_SUPPORT is 0",
		},
	} {
		t.Run(c.name+"/"+c.answer, func(t *testing.T) {
			u := newUser(t, testdriver.PoCL7).hostile("", "", "HOSTILE_"+c.answer)
			u.Expect(u.clconform(1, "run", c.name)).To(ContainSubstring(c.want))
		})
	}
}

func TestUnusualClaimsCauseNoSuiteError(t *testing.T) {
	for _, c := range []struct{ name, answer string }{
		{"bandwidth/subgroup/staging/type=int8/route=emulated", "4108=1"}, // CL_DEVICE_SUB_GROUP_SIZES_INTEL
		{"bandwidth/subgroup/staging/type=int8/route=emulated", "4108=31"},
		{"tensor_ext/view/origin", "1019=0x80000000"}, // CL_DEVICE_MEM_BASE_ADDR_ALIGN
	} {
		t.Run(c.name+"/"+c.answer, func(t *testing.T) {
			u := newUser(t, testdriver.PoCL7).hostile("", "", "HOSTILE_"+c.answer)
			u.clconform(0, "run", c.name, "commands/device/claim/printf_buffer_size") // so that something runs
		})
	}
}

func TestQueriesThatReturnZeroAreFailures(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	out := u.hostile("clGetKernelWorkGroupInfo", "zero").clconform(1, "run", "subgroup/layout/ids/size=any/group=128")
	u.Expect(out).To(ContainSubstring("CL_KERNEL_WORK_GROUP_SIZE is below"))
	u.hostile("clGetSupportedImageFormats", "zero").clconform(1, "run", "images/query/known_formats")
}

func TestAnEmbeddedDeviceNeedsNoCompiler(t *testing.T) {
	u := newUser(t, testdriver.PoCL7).
		hostile("", "", "HOSTILE_102e=EMBEDDED_PROFILE", "HOSTILE_1028=0", "HOSTILE_103e=0")
	u.clconform(0, "run", "images/write/fence", "commands/device", "--out", "out")
	for name, result := range u.results("out") {
		if strings.HasPrefix(name, "images/") {
			u.Expect(result.Status).To(Equal(reports.Skip))
		}
	}
}

func TestAWritePastTheHostsMemoryIsTheDriversFault(t *testing.T) {
	const outside = "writes outside the host memory"
	for _, c := range []struct{ name, call, bytes, want string }{
		{"tensor_ext/data/read", "clEnqueueReadBuffer", "1", outside},
		{"tensor_ext/data/read", "clEnqueueReadBuffer", "4096", outside},
		{"tensor_ext/data/read", "clEnqueueReadBuffer", "500000", "died of SIGSEGV in clEnqueueReadBuffer"},
		{"tensor_ext/data/read", "clGetMemObjectInfo", "4", outside},
		{"images/transfer/create/2d/order=rgba/host=copied/pitch=default", "clEnqueueReadImage", "4", outside},
		{"bandwidth/transfer/to_host/host=pageable", "clEnqueueReadBuffer", "4", outside},
		{"bandwidth/transfer/to_host/host=pinned", "clEnqueueReadBuffer", "4", outside},
	} {
		t.Run(c.name+"/"+c.bytes, func(t *testing.T) {
			u := newUser(t, testdriver.PoCL7).hostile(c.call, "overrun", "HOSTILE_N="+c.bytes)
			u.Expect(u.clconform(1, "run", c.name)).To(ContainSubstring(c.want))
		})
	}
}

func TestResumingRefusesAnotherSelection(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.Refuse)
	u.write("skips", "view")
	resume := func(status int, args ...string) string {
		return u.clconform(status, append([]string{"run", "--out", "out", "--resume"}, args...)...)
	}
	resume(1, cheapCases)
	u.Expect(resume(2, propertyCase)).To(ContainSubstring("the patterns are"))
	u.Expect(resume(2, cheapCases, "--skips", "skips")).To(ContainSubstring("--skips"))
	u.Expect(resume(2, cheapCases, "--sycl-compiler", "true")).To(ContainSubstring("--sycl-compiler"))
	resume(1, subBufferCase, strings.ToUpper(propertyCase)) // different patterns for the same cases

	u.forgetSelection("out")
	u.Expect(resume(1, propertyCase)).To(ContainSubstring(subBufferCase))

	u.clconform(0, "run", cheapCases, "--skips", "skips", "--out", "skipped")
	u.forgetSelection("skipped")
	u.Expect(u.clconform(2, "run", cheapCases, "--out", "skipped", "--resume")).To(ContainSubstring("--skips"))
}

// forgetSelection makes a folder as the first release wrote it.
func (u *user) forgetSelection(dir string) {
	head, rest, _ := strings.Cut(u.read(dir+"/results.jsonl"), "\n")
	head, _, found := strings.Cut(head, `,"selection":`)
	u.Expect(found).To(BeTrue())
	u.write(dir+"/results.jsonl", head+"}\n"+rest)
}

func TestShardsOfDifferentSelectionsDoNotMerge(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", cheapCases, "--shard", "1/2", "--out", "one")
	u.clconform(0, "run", "commands/device", "--shard", "2/2", "--out", "two")
	u.Expect(u.clconform(2, "report", "one", "two")).To(ContainSubstring("another selection"))
}

func TestAnIncompleteRunDoesNotLookClean(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", cheapCases, "--shard", "1/2", "--out", "shard")
	u.clconform(0, "run", cheapCases, "--out", "whole")
	head, _, _ := strings.Cut(u.read("whole/results.jsonl"), "\n")
	u.write("unfinished/results.jsonl", head+"\n")

	u.clconform(3, "run", "tensor_ext/view", "--out", "skipped")
	u.clconform(3, "report", "skipped", "--check")
	u.Expect(u.clconform(0, "report", "whole", "--format", "junit", "--check")).NotTo(ContainSubstring("<error"))
	for _, dir := range []string{"shard", "unfinished"} {
		u.Expect(u.clconform(0, "report", dir, "--format", "junit")).
			To(And(ContainSubstring(`errors="1"`), ContainSubstring(`<error type="incomplete"`)))
		u.Expect(u.clconform(2, "report", dir, "--format", "baseline", "--output", "known.csv")).
			To(ContainSubstring("incomplete run"))
		u.Expect(u.path("known.csv")).NotTo(BeAnExistingFile())
		u.clconform(1, "report", dir, "--check")
		u.Expect(u.clconform(0, "report", dir, "--format", "junit", "--partial")).NotTo(ContainSubstring("<error"))
	}
}

func TestShardsOfARunAndOfABenchmarkAreCountedSeparately(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", cheapCases, "--shard", "1/2", "--out", "one")
	u.clconform(0, "run", cheapCases, "--shard", "2/2", "--out", "two")
	u.clconform(0, "report", "one", "two", "--check")
	u.write("bench/results.jsonl", strings.Replace(u.read("one/results.jsonl"), `"cases":`, `"bench":true,"cases":`, 1))
	u.Expect(u.clconform(1, "report", "one", "two", "bench", "--check")).To(ContainSubstring("missing shard 2/2"))
}

func TestARefusedReportLeavesTheTargetOfALinkUnchanged(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", cheapCases, "--shard", "1/2", "--out", "shard")
	u.write("known.csv", "kept")
	u.Expect(os.Symlink("known.csv", u.path("link"))).To(Succeed())
	u.clconform(2, "report", "shard", "--format", "baseline", "--output", "link")
	u.Expect(u.read("known.csv")).To(Equal("kept"))
	u.clconform(0, "report", "shard", "--format", "baseline", "--output", "link", "--partial")
	u.Expect(u.read("known.csv")).To(HavePrefix("# Known faults"))
}

func TestTheCaseThatLosesTheDeviceIsSaved(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "lose")
	u.write("order", subBufferCase+"\n"+propertyCase)
	args := []string{"run", "--cases", "order", "--out", "out", "--resume"}
	u.Expect(u.clconform(3, args...)).To(ContainSubstring("CL_DEVICE_NOT_AVAILABLE"))
	u.Expect(u.results("out")).To(HaveKeyWithValue(subBufferCase, HaveField("Status", reports.Fail)))
	u.Expect(os.Remove(u.path("mark"))).To(Succeed())
	u.clconform(1, args...)
	u.Expect(u.results("out")[propertyCase].Status).To(Equal(reports.Pass))
}

func TestAFlakesLineThatMatchesEverything(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	for _, line := range []string{"foo|", "(foo)?", "x*"} {
		u.write("flakes", line)
		u.Expect(u.clconform(2, "run", subBufferCase, "--flakes", "flakes")).
			To(ContainSubstring("flakes:1: " + line + " matches every name"))
	}
	for _, line := range []string{".*", "/"} {
		u.write("flakes", line)
		u.Expect(u.clconform(0, "run", subBufferCase, "--flakes", "flakes", "--out", "out", "--resume")).
			To(ContainSubstring("matches every case"))
		u.Expect(u.clconform(0, "report", "out", "--check", "--flakes", "flakes")).
			To(ContainSubstring("matches every case"))
	}
}

func TestAgainKeepsWhatTheVerdictDependsOn(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "refuse")
	layer := u.path("hostile.so")
	out := u.clconform(1, "run", subBufferCase, "--timeout", "7s", "--sycl-compiler", "/bin/true", "--out", "out")
	u.Expect(out).To(ContainSubstring("again: OPENCL_LAYERS=" + layer +
		" clconform run " + subBufferCase + " --seed 1 --timeout 7s --sycl-compiler /bin/true\n"))
	u.Expect(u.read("out/results.jsonl")).To(ContainSubstring(`"layers":"` + layer + `"`))
}

func TestAShardOfTheFirstReleaseMergesButDoesNotResume(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", cheapCases, "--shard", "1/2", "--out", "one")
	u.clconform(0, "run", cheapCases, "--shard", "2/2", "--out", "two")
	u.forgetSelection("one")
	u.forgetSelection("two")
	before := u.read("one/results.jsonl")

	out := u.clconform(2, "run", cheapCases, "--shard", "1/2", "--out", "one", "--resume")
	u.Expect(out).To(ContainSubstring("finish it with that release"))
	u.Expect(u.read("one/results.jsonl")).To(Equal(before))
	u.clconform(0, "report", "one", "two", "--check")
}

func TestARunThatSelectedMoreCasesThanThisReleaseDoesNotResume(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.clconform(0, "run", subBufferCase, "--out", "out")
	before := strings.Replace(u.read("out/results.jsonl"), `"cases":1,`, `"cases":2,`, 1)
	u.write("out/results.jsonl", before)

	out := u.clconform(2, "run", subBufferCase, "--out", "out", "--resume")
	u.Expect(out).To(ContainSubstring("it selected 2 cases, and this release selects 1"))
	u.Expect(u.read("out/results.jsonl")).To(Equal(before))
}
