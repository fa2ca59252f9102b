package cli

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestFuzzingThatChecksNothingCannotRun(t *testing.T) {
	// Rusticl does not support half, nor the work-groups of 35 that both these seeds use.
	u := newUser(t, testdriver.Rusticl)
	u.Expect(u.clconform(3, "fuzz", "--generator", "1", "--seed", "34", "--programs", "2")).
		To(ContainSubstring("every program was skipped"))
	out := u.clconform(0, "fuzz", "--generator", "1", "--seed", "34", "--programs", "3")
	u.Expect(out).To(ContainSubstring("2 of the programs were skipped"))

	halves := filepath.Join(testdriver.Root(), "suites/kernelwriter/regressions/branch_before_barrier_in_loop.json")
	u.Expect(u.clconform(3, "fuzz", "--replay", halves)).To(ContainSubstring("the program was skipped"))
}

func TestReplayRefusesAnEndlessFile(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.Expect(u.clconform(2, "fuzz", "--replay", "/dev/zero")).To(ContainSubstring("not a regular file"))
}

func TestFuzzRefusesAnUnknownGenerator(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	for _, version := range []string{"0", "99"} {
		u.Expect(u.clconform(2, "fuzz", "--generator", version)).To(ContainSubstring("--generator " + version + ": "))
	}
}

func TestEveryCommandInAFindingReproducesIt(t *testing.T) {
	// Oclgrind gets && wrong between two vectors.
	const cause = "cause 1: wrong result with integer and"
	u := newUser(t, testdriver.Oclgrind)
	out := u.clconform(1, "fuzz", "--seed", "270", "--programs", "1", "--generator", "1", "--out", "found")
	u.Expect(out).To(ContainSubstring(cause))
	report := u.read("found/1/seed270/report.txt")
	u.Expect(report).To(ContainSubstring("--seed 270 --programs 1 --build optimised --generator 1"))
	u.Expect(u.read("found/1/seed270/kernel.cl")).To(ContainSubstring("kernel void ckw_seed270"))
	u.Expect(u.read("found/1/seed270/program.json")).To(HavePrefix(`{"Format":3,"Generator":1,`))

	follow := func(label string) string {
		line := regexp.MustCompile(label + `: clconform (.*)`).FindStringSubmatch(report)
		u.Expect(line).NotTo(BeNil(), label)
		return u.clconform(1, strings.Fields(line[1])...)
	}
	u.Expect(follow("again")).To(ContainSubstring(cause))
	u.Expect(follow("shrunk")).To(ContainSubstring("optimised: fail\nwrong int32 result"))

	released := filepath.Join(testdriver.Root(), "suites/internal/programs/testdata/format1.json")
	u.Expect(u.clconform(1, "fuzz", "--replay", released)).To(ContainSubstring("optimised: fail\nwrong int32 result"))
	u.Expect(u.on(testdriver.PoCL).clconform(0, "fuzz", "--replay", released)).To(ContainSubstring("optimised: pass"))
}

func TestANightlyJobIsGreenUntilSomethingIsNew(t *testing.T) {
	const name = "kernelwriter/fuzz/wrong_result/integer_and"
	u := newUser(t, testdriver.Oclgrind)
	campaign := []string{"fuzz", "--seed", "269", "--programs", "2", "--generator", "1"}
	u.Expect(u.clconform(1, append(campaign, "--out", "found")...)).To(ContainSubstring("baseline: " + name + ",Fail"))
	u.Expect(u.clconform(0, "report", "found", "--format", "junit")).To(ContainSubstring("integer_and"))

	u.write("known.csv", name+",Fail\n")
	u.Expect(u.clconform(0, append(campaign, "--baseline", "known.csv")...)).To(ContainSubstring("1 of them known"))
	u.write("other.csv", "kernelwriter/fuzz/wrong_result/loop,Fail\n")
	u.clconform(1, append(campaign, "--baseline", "other.csv")...)

	// One file serves both commands.
	out := u.clconform(0, "run", "kernelwriter/control/flow/ids", "--baseline", "known.csv")
	u.Expect(out).NotTo(ContainSubstring("warning"))

	u.Expect(u.clconform(0, "repro", "found/1/seed270/program.json", "--out", "bug")).
		To(ContainSubstring("wrong int32 result"))
	u.Expect(u.read("bug/report.md")).To(ContainSubstring("fuzz --replay found/1/seed270/program.json"))
	u.Expect(u.read("bug/repro.c")).To(ContainSubstring("clEnqueueNDRangeKernel"))
}

func TestEveryCommandInAFindingReproducesItsSequence(t *testing.T) {
	// PoCL 7.1 refuses an image over a sub-buffer.
	const cause = "cause 1: clCreateImage refused a valid call"
	u := newUser(t, testdriver.PoCL7)
	u.Expect(u.clconform(2, "fuzz", "--target", "images")).To(ContainSubstring("choose kernels, commands or sycl"))
	campaign := func(status int, without string, args ...string) string {
		const races = "barrier,marker,release" // PoCL's faults with these are intermittent
		command := []string{"fuzz", "--target", "commands", "--programs", "48", "--without", races + without}
		command = append(command, "--generator", "1")
		return u.clconform(status, append(command, args...)...)
	}
	out := campaign(1, "", "-j", "1", "--out", "found")
	u.Expect(out).To(And(ContainSubstring(cause), ContainSubstring("showed in 3 of 3 runs")))

	follow := func(label string, status int) string {
		line := regexp.MustCompile(label + `: clconform (.*)`).FindStringSubmatch(out)[1]
		return u.clconform(status, strings.Fields(line)...)
	}
	u.Expect(follow("again", 1)).To(ContainSubstring(cause))
	u.Expect(follow("shrunk", 1)).To(ContainSubstring("optimised: fail"))
	u.Expect(follow("as C", 0)).To(ContainSubstring("fail: clCreateImage"))

	known := regexp.MustCompile(`(?m)^baseline: (.*)`).FindAllStringSubmatch(out, -1)
	u.Expect(known).To(HaveLen(1))
	u.write("known.csv", known[0][1])
	campaign(0, "", "-j", "1", "--baseline", "known.csv")
	campaign(0, ",sub_buffer")
	u.Expect(out).To(MatchRegexp(`again: .*--without barrier,marker,release`))
	u.Expect(u.clconform(2, "fuzz", "--target", "commands", "--without", "write")).
		To(ContainSubstring("choose among sub_buffer"))
	u.Expect(u.clconform(2, "fuzz", "--target", "sycl", "--build", "all")).To(ContainSubstring("use --sycl-flags"))
	u.Expect(u.clconform(2, "fuzz", "--without", "svm")).To(ContainSubstring("needs --target commands"))
}

func TestMemoryMovesBetweenTwoDevices(t *testing.T) {
	const aliased, ordered = "commands/alias/sub_buffer/writer=upper/primed=true/devices=two_migrating/source=copied",
		"commands/order/two_devices/buffer/first=fill"
	u := newUser(t, testdriver.PoCL7)
	u.with("POCL_DEVICES=cpu cpu").clconform(0, "run", aliased, ordered, "--profile", "full", "--out", "two")
	u.Expect(u.results("two")).To(And(HaveLen(2), HaveEach(HaveField("Status", reports.Pass))))
	u.clconform(0, "run", aliased, "commands/event/user", "--profile", "full", "--out", "one")
	u.Expect(u.results("one")[aliased].Status).To(Equal(reports.Skip))
}
