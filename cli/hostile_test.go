package cli

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

var deaths = []struct {
	does, cause string
	status      reports.Status
}{
	{"segfault", "died of SIGSEGV in ", reports.Crash},
	{"abort", "died of SIGABRT in ", reports.Crash},
	{"exit", "called exit(0) in ", reports.Crash},
	{"flood", "printed over 64 MiB in ", reports.Crash},
	{"hang", "no answer within 4s in ", reports.Timeout},
}

func TestACrashOrHangAffectsOnlyOneCase(t *testing.T) {
	for _, d := range deaths {
		t.Run(d.does, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, testdriver.PoCL)
			u.write("order", subBufferCase+"\n"+propertyCase)
			out := u.hostile("clCreateSubBuffer", d.does).
				clconform(1, "run", "--cases", "order", "--timeout", "4s", "--out", "out")
			u.Expect(out).NotTo(ContainSubstring("\x1b"))
			results := u.results("out")
			u.Expect(results[propertyCase].Status).To(Equal(reports.Pass))
			u.Expect(results[subBufferCase].Status).To(Equal(d.status))
			u.Expect(results[subBufferCase].Message).
				To(And(ContainSubstring(d.cause+"clCreateSubBuffer"), ContainSubstring("last words")))

			out = u.hostile("clGetDeviceIDs", d.does).clconform(3, "devices", "--timeout", "4s")
			u.Expect(out).To(And(ContainSubstring(d.cause+"clGetDeviceIDs"), ContainSubstring("last words")))
		})
	}
}

func TestADriverThatAlwaysDiesEndsTheRunEarly(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clFinish", fakedriver.Abort)
	out := u.clconform(3, "run", "images/query", "images/transfer", "--out", "out")
	u.Expect(strings.Count(out, "crashes or hangs in every case")).To(Equal(1))
	u.Expect(len(u.results("out"))).To(BeNumerically("<", 20))
}

// startHungRun starts a run whose worker hangs, and returns a function that reports whether that worker is still there.
func (u *user) startHungRun(args ...string) (run *exec.Cmd, workerAlive func() bool) {
	_ = os.Remove(u.path("mark"))
	run = u.faulty("clCreateSubBuffer", fakedriver.Hang).command(self(), args...)
	u.Expect(run.Start()).To(Succeed())
	u.Eventually(u.read, "60s").WithArguments("mark").Should(HaveSuffix("\n"))
	return run, func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(u.read("mark")) + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
}

func TestInterruptAndKillLeaveNoWorkerAndResume(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	args := []string{"run", cheapCases, "-j", "1", "--out", "out", "--resume"}
	for _, stop := range []struct {
		signal syscall.Signal
		status int
	}{{syscall.SIGINT, 130}, {syscall.SIGINT, 130}, {syscall.SIGKILL, -1}} {
		run, workerAlive := u.startHungRun(args...)
		u.Expect(u.clconform(2, args...)).To(ContainSubstring("another run is writing"))
		u.Expect(run.Process.Signal(stop.signal)).To(Succeed())
		_ = run.Wait()
		u.Expect(run.ProcessState.ExitCode()).To(Equal(stop.status))
		u.Eventually(workerAlive, "10s").Should(BeFalse())
	}
	u.write("out/results.jsonl", u.read("out/results.jsonl")+`{"kind":"case","device":0,"na`+"\x00\x00")
	u.Expect(u.clconform(0, "report", "out")).To(And(ContainSubstring("cut short"), ContainSubstring("1 of 2 results")))
	saved := u.read("out/results.jsonl")
	u.write("out/results.jsonl", strings.Replace(saved, "Fake device", "Another device", 1))
	u.Expect(u.clconform(2, args...)).To(ContainSubstring("device and driver"))
	u.write("out/results.jsonl", saved)
	u.Expect(u.clconform(0, args...)).To(ContainSubstring("running 1 case "))
	u.Expect(u.results("out")).To(HaveEach(HaveField("Status", reports.Pass)))
	u.Expect(u.clconform(0, args...)).To(ContainSubstring("running 0 cases"))
}

func TestACaseThatKillsTheRunTwiceIsACrash(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.KillSupervisor)
	for _, status := range []int{-1, -1, 1} {
		u.clconform(status, "run", cheapCases, "-j", "1", "--out", "out", "--resume")
	}
	u.Expect(u.results("out")[subBufferCase].Status).To(Equal(reports.Crash))
}

func TestAFullDiskLeavesReadableResults(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	args := "run tensor_ext/view tensor_ext/absent --out out --resume"
	// A limit on file size simulates a full disk. It also applies to a worker's crash file, so the results file is made
	// large from the start.
	u.clconform(0, strings.Fields(args)...)
	header, _, _ := strings.Cut(u.read("out/results.jsonl"), "\n")
	u.write("out/results.jsonl", header+strings.Repeat(" ", 8<<20-len(header)-4096)+"\n")
	for range 3 { // a result that cannot be saved must never count as a crash of its case
		out := u.exec(3, "bash", "-c", `trap "" XFSZ; ulimit -f 8192; exec "$0" `+args, self())
		u.Expect(out).To(ContainSubstring("free some space, then add --resume"))
	}
	selected := len(u.results("out"))
	u.Expect(u.read("out/results.jsonl")).To(HaveSuffix("}\n"))
	u.clconform(0, strings.Fields(args)...)
	u.Expect(len(u.results("out"))).To(BeNumerically(">", selected))
}

func TestAFailureThatDoesNotRepeatIsFlaky(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faultyOnce("clCreateSubBuffer", fakedriver.Refuse)
	u.Expect(u.clconform(1, "run", cheapCases, "-j", "1", "--out", "out")).To(ContainSubstring("Flaky on"))
	result := u.results("out")[subBufferCase]
	u.Expect(result).To(And(HaveField("Status", reports.Fail), HaveField("Flaky", true)))
	u.Expect(u.clconform(0, "list", "--cases", "out/"+result.Files[0])).
		To(Equal(propertyCase + "\n" + subBufferCase + "\n"))

	u.Expect(os.Remove(u.path("mark"))).To(Succeed())
	u.write("flakes", "\ufeffPattern\r\nABSENT/V.*w$\r\nno_such_case\r\n")
	u.Expect(u.clconform(0, "run", cheapCases, "--flakes", "flakes")).
		To(And(ContainSubstring("1 known"), ContainSubstring("flakes:3: no_such_case matches no case")))
}
