package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// board is the value of --remote. On it, the fake driver's KillSupervisor kills the agent, and so takes the link down.
var board = plain.Shell(filepath.Join(testdriver.Root(), "cli/testdata/target.sh"))

// remotely runs a command on the board. The board gets a script that starts the test binary, which is large to copy.
func (u *user) remotely(status int, args ...string) string {
	u.t.Helper()
	return u.clconform(status, u.onBoard(args...)...)
}

func (u *user) onBoard(args ...string) []string {
	u.write("starter", "#!/bin/sh\nexec "+plain.Shell(self())+` "$@"`+"\n")
	return slices.Concat(args[:1], []string{"--remote", board, "--remote-executable", "starter"}, args[1:])
}

func (u *user) logins() int { return strings.Count(u.read("logins"), "\n") }

func TestARemoteRunHasTheLocalVerdicts(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.Dump)
	verdicts := func(dir string) (all []string) {
		for name, r := range u.results(dir) {
			all = append(all, fmt.Sprint(name, r.Status, r.Cause, r.Said, r.SecondTry, r.Checks))
		}
		return slices.Sorted(slices.Values(all))
	}
	run := []string{"run", cheapCases, "commands/device", "--keep-output", "-j", "2"}
	u.clconform(1, append(run, "--out", "local")...)
	out := u.remotely(1, append(run, "--out", "remote")...)
	u.Expect(verdicts("remote")).To(Equal(verdicts("local")))
	u.Expect(len(verdicts("remote"))).To(BeNumerically(">", 2*isolate.MaxAhead))
	crash := u.results("remote")[subBufferCase]
	u.Expect(crash.Cause).To(Equal("the worker died of SIGABRT in clCreateSubBuffer"))
	u.Expect(crash.Files).To(ConsistOf(HaveSuffix("driver.dump"), HaveSuffix(isolate.OutputFile)))
	u.Expect(u.results("remote")[propertyCase].Files).To(BeEmpty())
	u.Expect(out).To(MatchRegexp(`again: .* --remote \S+ --remote-executable starter`))
	u.Expect(u.logins()).To(Equal(1))
}

func TestARemoteHangOrFloodIsTheDriversFault(t *testing.T) {
	t.Parallel()
	for does, cause := range map[fakedriver.Action]string{
		fakedriver.Hang:  "no answer within 1s in clCreateSubBuffer",
		fakedriver.Flood: "the driver printed over 64 MiB in clCreateSubBuffer",
	} {
		u, timeout := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", does), "60s"
		if does == fakedriver.Hang {
			timeout = "1s"
		}
		u.remotely(1, "run", cheapCases, "-j", "1", "--timeout", timeout, "--out", "out")
		u.Expect(u.results("out")[subBufferCase].Cause).To(Equal(cause))
		u.Expect(u.results("out")[propertyCase].Status).To(Equal(reports.Pass))
	}
}

func TestALinkThatIsLostOnceIsNoCrash(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faultyOnce("clCreateSubBuffer", fakedriver.KillSupervisor)
	u.write("stays-down", "")
	out := u.remotely(0, "run", cheapCases, "--remote-reset", "rm stays-down")
	u.Expect(out).To(And(ContainSubstring("the target is lost"), ContainSubstring("2 cases in")))
}

func TestOnlyTheCaseThatTakesTheTargetDownIsMarked(t *testing.T) {
	t.Parallel()
	for _, jobs := range []string{"1", "2"} {
		u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.KillSupervisor)
		u.remotely(1, "run", cheapCases, "commands/device/claim", "-j", jobs, "--out", "out")
		for name, r := range u.results("out") {
			u.Expect(r.Status == reports.Crash).To(Equal(name == subBufferCase), name)
		}
		u.Expect(u.results("out")[subBufferCase].Cause).To(Equal(isolate.LostTarget))
	}
}

func TestABatchThatTakesTheTargetDownIsNotTriedForEachOfItsCases(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "reboot", "HOSTILE_HAS=abs( clz(")
	u.remotely(1, "run", absOfChar, clzOfChar, "-j", "1", "--out", "out")
	u.Expect(u.extra("out").Cause).To(Equal(isolate.LostTarget))
	u.Expect(u.results("out")[clzOfChar].Status).To(Equal(reports.Pass))
	u.Expect(u.logins()).To(Equal(3))
}

func TestARunWhoseTargetNeverReturnsCanBeResumed(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faultyOnce("clCreateSubBuffer", fakedriver.KillSupervisor)
	u.write("stays-down", "")
	run := []string{"run", cheapCases, "-j", "1", "--out", "out", "--resume"}
	u.Expect(u.remotely(3, append(run, "--remote-wait", "1s")...)).
		To(MatchRegexp(`did not come back within 1s .*no route to the board.*--resume`))
	u.Expect(u.results("out")).To(And(HaveLen(1), HaveKey(propertyCase)))
	u.Expect(os.Remove(u.path("stays-down"))).To(Succeed())
	u.remotely(0, run...)
	u.Expect(u.results("out")[subBufferCase].Status).To(Equal(reports.Pass))
}

// A network that fails closes neither end of a connection.
func TestASilentTargetIsLostAndItsCaseHasNotTimedOut(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faultyOnce("clCreateBuffer", fakedriver.Hang)
	const wire = `sh -c 'echo $$ >>wires; exec cat'`
	// With setsid the host cannot kill the agent, as on a real board.
	network := u.script("network", wire+" | setsid "+board+` "$1" | `+wire)
	run := u.command(self(), u.onBoard("run", subBufferCase, "--timeout", "3s", "--out", "out",
		"--remote", network, "--remote-wait", "5s", "--remote-reset", "rm wires")...)
	u.Expect(run.Start()).To(Succeed())
	u.Eventually(u.read, time.Minute).WithArguments("mark").Should(HaveSuffix("\n"))
	processes := []string{strings.TrimSpace(u.read("mark"))} // the first agent's worker
	for text := range strings.FieldsSeq(u.read("wires")) {
		pid, err := strconv.Atoi(text)
		u.Expect(err).To(Succeed())
		u.Expect(syscall.Kill(pid, syscall.SIGSTOP)).To(Succeed())
		t.Cleanup(func() { _ = syscall.Kill(pid, syscall.SIGCONT) })
		processes = append(processes, text)
	}
	u.Expect(run.Wait()).To(Succeed())
	u.Expect(u.results("out")[subBufferCase].Status).To(Equal(reports.Pass))
	u.Expect(u.logins()).To(Equal(2))
	for _, pid := range processes {
		u.Eventually(func() string {
			program, _ := os.Readlink("/proc/" + pid + "/exe")
			return program
		}, "10s").Should(BeEmpty(), "a process of the first link still runs")
	}
}

func TestMistakesWithARemoteTarget(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.Expect(u.remotely(2, "devices", "--remote", "env "+versionVariable+"=v0.1 "+board)).
		To(ContainSubstring(`another version of clconform ("v0.1", and this is "test")`))
	u.write("foreign", "\x7fELF\x00")
	for _, c := range []struct {
		status     int
		args, want string
	}{
		{3, "devices --remote-executable foreign", "suits the target"},
		{2, "devices --remote-executable missing", "give --remote-executable"},
		{2, "devices --driver starter.icd", "give an .icd file"},
		{2, "devices --remote-env NAME", "give NAME=VALUE"},
		{2, "run --wrap gdb", "--wrap does not work"},
		{2, "run --sycl-compiler true", "SYCL does not work"},
		{2, "fuzz --target sycl", "SYCL does not work"},
	} {
		u.Expect(u.remotely(c.status, strings.Fields(c.args)...)).To(ContainSubstring(c.want))
	}
	u.Expect(u.clconform(2, "run", "--remote-reset", "true")).To(ContainSubstring("needs --remote"))
	u.write("down", "")
	u.Expect(u.remotely(3, "devices")).To(ContainSubstring("no route to the board"))
}

func TestPathsAndVariablesReachTheTargetAsText(t *testing.T) {
	t.Parallel()
	const odd = `a b'c"d $(e);*\`
	u := newUser(t, testdriver.Fake)
	driver, _ := os.ReadFile(testdriver.File(t, testdriver.Fake))
	u.write("board/"+odd+"/my.icd", string(driver))
	refusal := fakedriver.Misbehaviour{At: "clCreateSubBuffer", Does: fakedriver.Refuse, Mark: u.path(odd)}
	name, value := refusal.Variable()
	// This one copies the program itself.
	u.with("TMPDIR="+u.path("board/"+odd), "OPENCL_LAYERS=/"+odd).clconform(1, "run", subBufferCase, "--out", "out",
		"--remote", board, "--driver", odd+"/my.icd", "--remote-env", name+"="+value)
	u.Expect(u.path(odd)).To(BeAnExistingFile())
	u.Expect(u.read("out/results.jsonl")).To(ContainSubstring(strconv.Quote("/" + odd)))
	u.Expect(os.ReadDir(u.path("board/"+odd))).To(HaveLen(2), "the driver's file and the executable's folder")
}

func TestADamagedCopyOnTheTargetIsReplaced(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u = u.with("TMPDIR=" + u.dir)
	u.remotely(0, "devices")
	copies, _ := filepath.Glob(u.path("clconform-remote-*/*"))
	u.Expect(copies).To(HaveLen(1))
	u.Expect(os.WriteFile(copies[0], make([]byte, len(u.read("starter"))), 0o700)).To(Succeed())
	u.remotely(0, "devices")
}

func TestARemoteReproducerIsTheLocalOne(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.Abort)
	u.remotely(0, "repro", subBufferCase, "--out", "remote")
	u.clconform(0, "repro", subBufferCase, "--out", "local")
	u.Expect(u.read("remote/repro.c")).To(And(ContainSubstring("clCreateSubBuffer("), Equal(u.read("local/repro.c"))))
}

func TestARemoteReproducerIsShrunk(t *testing.T) {
	u := newUser(t, testdriver.Intel)
	u.remotely(0, "repro", "images/write/edge/2d/order=rgba/type=unorm_int8/values=nan/color=natural", "--out", "bug")
	u.Expect(u.read("bug/report.md")).To(ContainSubstring("wrong with all the inputs"))
	u.Expect(filepath.Glob(u.path("bug/record*"))).To(BeEmpty())
}

func TestTheTargetsCompilerTriesAReproducerWithFewerCalls(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	const failing = "tensor_ext/view/size/layout=pitched"
	u.remotely(0, "repro", failing, "--out", "short")
	u.Expect(strings.Count(u.read("short/repro.c"), "clCreateSubBuffer")).To(Equal(1))

	u.script("board/cc", "exit 1")
	brokenCompiler := "--remote-env=PATH=" + u.path("board") + ":" + os.Getenv("PATH")
	u.Expect(u.remotely(0, "repro", failing, brokenCompiler, "--out", "long")).
		To(ContainSubstring("does not work on the target"))
	u.Expect(strings.Count(u.read("long/repro.c"), "clCreateSubBuffer")).To(BeNumerically(">", 1))
}

func TestCasesAreSentAheadOverASlowLink(t *testing.T) {
	testdriver.Slow(t, "the build of a tool")
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	tool := exec.Command("go", "build", "-o", u.path("delay"), "clconform/internal/isolate/remote/delay")
	u.Expect(tool.CombinedOutput()).To(BeEmpty())
	const roundTrip = 200 * time.Millisecond
	began := time.Now()
	u.remotely(0, "run", "subgroup/load/block", "tensor_ext", "-j", "1", "--out", "out",
		"--remote", fmt.Sprint("./delay ", roundTrip, " ", board))
	cases := len(u.results("out"))
	u.Expect(cases).To(BeNumerically(">", 200))
	u.Expect(time.Since(began)).To(BeNumerically("<", time.Duration(cases)*roundTrip/2))
}

func TestTheCompilersAndTheTunerCacheStayOnTheHost(t *testing.T) {
	u := newBuilder(t, testdriver.Intel)
	const noTools = "--remote-env=PATH=/nowhere"
	u.write("my files/k.cl", u.writeHeaders())
	u.Expect(u.remotely(0, "run", noTools, "--files", "my files", "--build", "spirv",
		"--build-options", "-D UNUSED=1 -I "+u.dir+" -cl-mad-enable")).To(MatchRegexp(`total +1 +-`))
	u.write("bad.cl", sourceFile("", "", "*out = undeclared;"))
	u.remotely(2, "run", noTools, "--files", "bad.cl")

	const tuned = "bandwidth/slice/type=float/shape=1x128x128x128/local=tuned"
	u.write("tuner.json", `{"format":1,"winners":[{"kernel":"of another device"}]}`)
	u.remotely(0, "bench", tuned, "--tuner-cache", "tuner.json")
	u.Expect(strings.Count(u.read("tuner.json"), `"kernel"`)).To(Equal(2))
	u.write("tuner.json", "my notes")
	u.remotely(0, "bench", tuned, "--tuner-cache", "tuner.json")
	u.Expect(u.read("tuner.json.damaged")).To(Equal("my notes"))
}

// Oclgrind has a library that takes the place of the loader. The broken loader stands for a machine that has none.
func TestADriverThatIsNoICDNeedsNoLoader(t *testing.T) {
	u := newUser(t, testdriver.Oclgrind)
	icd, _ := os.ReadFile(testdriver.File(t, testdriver.Oclgrind))
	library := strings.Replace(strings.TrimSpace(string(icd)), "-icd.so", ".so", 1)
	u.Expect(os.Symlink(library, u.path("libOpenCL.so"))).To(Succeed())
	u.clconform(0, "run", subBufferCase, "--driver", "./libOpenCL.so")

	u.write("broken/libOpenCL.so.1", "no library")
	u = u.with("LD_LIBRARY_PATH=" + u.path("broken"))
	u.Expect(u.remotely(0, "run", subBufferCase, "--driver", library)).To(MatchRegexp(`total +1 +-`))
	u.Expect(u.clconform(3, "devices", "--driver", "libm.so.6")).
		To(And(ContainSubstring("there is no OpenCL loader"), ContainSubstring("has no clGetPlatformIDs")))
}
