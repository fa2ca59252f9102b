package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
)

// Each is a real fault, exported on the driver that has it, and run there and on one that does not.
func TestReproducersOfRealFaults(t *testing.T) {
	for _, c := range []struct {
		name          string
		faulty, right testdriver.Name
	}{
		{
			"images/sample/2d/order=r/type=float/filter=nearest/address=clamp/coords=unnormalized",
			testdriver.PoCL7, testdriver.Intel,
		},
		{
			"images/write/edge/2d/order=rgba/type=unorm_int8/values=nan/color=natural",
			testdriver.Intel, testdriver.PoCL7,
		},
		{"images/transfer/to_buffer/1d_buffer/order=rgba", testdriver.PoCL3, testdriver.Intel}, // a crash
		{"images/query/bad_descriptor/samples", testdriver.PoCL3, testdriver.Intel},            // a call to exit
		{
			"images/transfer/map/1d_array/order=rgba/map=read/host=copied/pitch=default",
			testdriver.Rusticl, testdriver.Intel,
		},
		{"kernelwriter/random/regression/negation_across_barrier", testdriver.Intel, testdriver.PoCL3},
		{"kernelwriter/print/text/type=uint8/width=1", testdriver.Rusticl, testdriver.Intel},
		{
			"subgroup/load/block/memory=global/type=uint/size=4/fit=partial/placement=striped/per_lane=2/align=least",
			testdriver.PoCL7, testdriver.Intel,
		},
		// This one is in OpenCL C 3.1.
		{"subgroup/function/work_group/work_group_all/type=int/setting=plain/group=5x7x3", testdriver.Intel, ""},
		{"commands/random/regression/listed_marker_behind_barrier", testdriver.Intel, testdriver.PoCL7},
		{"commands/event/failed/events=2", testdriver.PoCL7, testdriver.Intel},
		{
			"commands/alias/sub_buffer/writer=lower/primed=true/devices=one/source=copied",
			testdriver.Rusticl, testdriver.PoCL7,
		},
		{"api/error/link_program/null_program", testdriver.PoCL7, testdriver.Intel}, // a crash in an invalid call
		{"api/query/program/without_kernels", testdriver.PoCL7, testdriver.Rusticl}, // a text without a terminator
		{"tensor_ext/absent/property", testdriver.Intel, testdriver.PoCL3},
		{"tensor_ext/view/size/layout=pitched", testdriver.PoCL7, ""}, // no other driver has tensors
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t, c.faulty)
			u.clconform(0, "repro", c.name, "--out", "bug")
			u.Expect(u.read("bug/report.md")).To(ContainSubstring("again: clconform run " + c.name))
			u.Expect(filepath.Glob(u.path("bug/*.bin"))).To(BeEmpty(), "the data that it needs fits into the program")
			u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
			u.Expect(u.exec(1, "./a.out")).To(And(ContainSubstring("seen"), ContainSubstring("acceptable")))
			if c.right != "" {
				u.on(c.right).exec(0, "./a.out")
			}
			u.Expect(u.clconform(2, "repro", c.name, "--out", "bug")).To(ContainSubstring("not an empty folder"))
		})
	}
}

func TestReproducersAreShort(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	u.clconform(0, "repro", "tensor_ext/view/size/layout=pitched", "--out", "tensor")
	u.Expect(os.ReadDir(u.path("tensor"))).To(HaveLen(3), "the program, the report and the list of drivers")
	calls := u.read("tensor/repro.c")
	u.Expect(calls).To(And(
		ContainSubstring(".dtype = CL_TENSOR_DTYPE_"),
		ContainSubstring("clGetMemObjectInfo(buffer2, CL_MEM_SIZE")))
	u.Expect(strings.Count(calls, "clCreateSubBuffer")).To(Equal(1))

	const tanh = "kernelwriter/op/elementwise/op=tanh/type=float/edges=true"
	u.clconform(0, "repro", tanh, "--shrink", "5m", "--out", "tanh")
	kernel := u.exec(0, "sh", "-c", "cat tanh/*.cl")
	u.Expect(kernel).To(ContainSubstring("tanh("))
	u.Expect(strings.Count(kernel, "\n")).To(BeNumerically("<", 25))
	u.exec(0, "cc", "-Werror", "tanh/repro.c", "-lOpenCL")
	u.exec(1, "./a.out")
	u.on(testdriver.Intel).exec(0, "./a.out")
}

func TestTheReproducerOfAHang(t *testing.T) {
	u := newUser(t, testdriver.PoCL)
	hanging := u.hostile("clCreateSubBuffer", "hang")
	hanging.clconform(0, "repro", subBufferCase, "--timeout", "2s", "--out", "bug")
	u.Expect(u.read("bug/report.md")).To(HavePrefix("# clCreateSubBuffer hangs"))
	u.exec(0, "cc", "bug/repro.c", "-lOpenCL")
	u.Expect(hanging.exec(1, "./a.out")).To(ContainSubstring("seen a hang"))
	u.exec(0, "./a.out")
}

func TestTheReproducerOfAnOverrun(t *testing.T) {
	u := newUser(t, testdriver.PoCL)
	overrunning := u.hostile("clEnqueueReadImage", "overrun", "HOSTILE_N=4")
	overrunning.clconform(0, "repro", "images/transfer/create/2d/order=rgba/host=copied/pitch=default", "--out", "bug")
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(overrunning.exec(1, "./a.out")).To(ContainSubstring("seen 4 bytes changed outside"))
	u.exec(0, "./a.out")
}

func TestAReproducerNeverUsesAnotherDriver(t *testing.T) {
	u := newUser(t, testdriver.PoCL) // it is installed, and does not have the fault
	out := u.clconform(0, "repro", propertyCase, "--driver", testdriver.File(t, testdriver.Intel), "--out", "bug")
	_, printed, _ := strings.Cut(out, "To see the fault:\n")
	u.exec(1, "sh", "-c", printed)
	u.Expect(u.path("bug/vendors")).To(BeADirectory())
	u.Expect(u.exec(2, "env", "-u", "OCL_ICD_VENDORS", "-u", "OCL_ICD_FILENAMES", "bug/repro")).
		To(ContainSubstring("no such device"))
}

func TestAReproducerHasIntegersOf64BitsExactly(t *testing.T) {
	const wrong = "9007199254740996"
	u := newUser(t, testdriver.PoCL)
	u.write("k.cl", "/*!\n[config]\nkernel_name: k\n"+
		"[test]\narg_out: 0 buffer long[1] 9007199254740994 tolerance 1\n!*/\n"+
		"kernel void k(global long *out) { *out = "+wrong+"; }\n")
	u.clconform(0, "repro", "files/k.cl/test1", "--files", "k.cl", "--out", "bug")
	const acceptable = "[9007199254740993, 9007199254740995]"
	u.Expect(u.read("bug/report.md")).To(ContainSubstring(acceptable))
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(u.exec(1, "./a.out")).To(And(ContainSubstring("seen "+wrong), ContainSubstring(acceptable)))
	u.write("bug/repro.c", strings.ReplaceAll(u.read("bug/repro.c"), wrong, "9007199254740993")) // it has the kernel
	u.exec(0, "cc", "bug/repro.c", "-lOpenCL")
	u.exec(0, "./a.out")
}

func TestAReproducerHoldsOnlyTheInputsThatTheFaultNeeds(t *testing.T) {
	const name = "kernelwriter/builtin/mad_sat/type=long/width=1/form=plain"
	u := newUser(t, testdriver.Intel)
	u.clconform(0, "repro", name, "--shrink", "5m", "--out", "bug")
	u.Expect(filepath.Glob(u.path("bug/*.bin"))).To(BeEmpty())
	u.Expect(u.read("bug/repro.c")).To(ContainSubstring("(size_t[]){1}, (size_t[]){1}"), "one work-item")
	u.exec(0, "cc", "-Werror", "bug/repro.c", "-lOpenCL")
	u.Expect(u.exec(1, "./a.out")).To(MatchRegexp(`at: mad_sat\(.*\)\nseen .* acceptable -?922337203685477580[78] `))
	u.on(testdriver.PoCL7).exec(0, "./a.out")
}

func TestTheReportOfACrashCanBeFiledAsItIs(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "abort", "POCL_DEBUG=general")
	u.clconform(0, "repro", subBufferCase, "--out", "bug")
	report := u.read("bug/report.md")
	u.Expect(report).To(And(
		HavePrefix("# clCreateSubBuffer aborts"),
		Not(ContainSubstring("worker")),
		MatchRegexp(`\| Processor \| .*`+runtime.GOARCH),
		MatchRegexp(`\| Variables \| .*POCL\\_DEBUG=general`),
		MatchRegexp("prints at start-up\n\n```\n[^`]*(?i:pocl)"),
		ContainSubstring("OpenCL_API.html#_creating_buffer_objects), in our words: "),
	))
	if _, err := exec.LookPath("gdb"); err == nil {
		u.Expect(report).To(MatchRegexp(`by gdb:[^$]*abort[^$]*in reproduce \(\) at repro.c:\d+`))
	}
}

// Rusticl offers no device without its variables.
func TestTheRunLineOfAReportNeedsNoEnvironment(t *testing.T) {
	u := newUser(t, testdriver.Rusticl)
	u.clconform(0, "repro", "commands/reject/create/sub_misaligned", "--out", "bug")
	line := regexp.MustCompile(`(?m)^\(unset .*`).FindString(u.read("bug/report.md"))
	out := u.exec(1, "env", "-i", "PATH="+os.Getenv("PATH"), "sh", "-c", "cd bug && "+line)
	u.Expect(out).To(ContainSubstring("seen"))
}
