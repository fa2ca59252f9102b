package cli

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestTimeSpentSuspendedDoesNotCountTowardsTheTimeout(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faultyOnce("clCreateSubBuffer", fakedriver.Stall)
	run := u.command(self(), "run", subBufferCase, "--timeout", "3s", "--out", "out")
	u.Expect(run.Start()).To(Succeed())
	u.Eventually(u.read, "60s").WithArguments("mark").Should(HaveSuffix("\n"))
	u.Expect(run.Process.Signal(syscall.SIGSTOP)).To(Succeed())
	time.Sleep(4 * time.Second)
	u.Expect(run.Process.Signal(syscall.SIGCONT)).To(Succeed())
	time.Sleep(100 * time.Millisecond) // let an expired timer fire
	u.Expect(os.Remove(u.path("mark"))).To(Succeed())
	_ = run.Wait()
	u.Expect(u.results("out")[subBufferCase].Status).To(Equal(reports.Pass))
}

func TestSIGHUPDoesNotCountAsACrash(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	args := []string{"run", subBufferCase, "--out", "out", "--resume"}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // or else, under nohup, the command would ignore SIGHUP
	for range 2 {
		run, _ := u.startHungRun(args...)
		u.Expect(run.Process.Signal(syscall.SIGHUP)).To(Succeed())
		_ = run.Process.Signal(syscall.SIGHUP) // the shell sends a second one after the terminal's
		_ = run.Wait()
		u.Expect(run.ProcessState.ExitCode()).To(Equal(130))
	}
	u.clconform(0, args...)
}

func TestSIGTERMEndsACommandThatIsWaitingForInput(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.Expect(syscall.Mkfifo(u.path("pipe"), 0o600)).To(Succeed())
	report := u.command(self(), "report", "pipe")
	u.Expect(report.Start()).To(Succeed())
	pipe, err := os.OpenFile(u.path("pipe"), os.O_WRONLY, 0) // it returns once the command is reading
	u.Expect(err).To(Succeed())
	defer pipe.Close()
	u.Expect(report.Process.Signal(syscall.SIGTERM)).To(Succeed())
	ended := make(chan error)
	go func() { ended <- report.Wait() }()
	u.Eventually(ended, "20s").Should(Receive(MatchError("exit status 130")))
}

func TestProblemsOfTheHostHaveTheirOwnMessages(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	out := u.with("TMPDIR="+u.path("missing")).clconform(3, "run", subBufferCase)
	u.Expect(out).To(And(ContainSubstring("set TMPDIR"), Not(ContainSubstring("install a driver"))))

	u.clconform(0, "run", subBufferCase, "--out", "out")
	for _, command := range []string{
		"list", "devices", "devices --json", "run " + subBufferCase, "report out", "compare out out", "selftest --list",
	} {
		u.Expect(u.exec(3, "sh", "-c", `exec "$0" `+command+" >/dev/full", self())).
			To(ContainSubstring("cannot write to standard output"))
	}
	u.Expect(u.clconform(3, "report", "out", "--output", "/dev/full")).To(ContainSubstring("cannot write to /dev/full"))
}

func TestADriversDumpsStayWithItsCrash(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "dump", "OPENCL_LAYERS=./hostile.so", "TMPDIR=tmp")
	u.Expect(os.Mkdir(u.path("tmp"), 0o700)).To(Succeed())
	u.clconform(1, "run", cheapCases, "--out", "out")
	files := u.results("out")[subBufferCase].Files
	u.Expect(files).To(ConsistOf(HaveSuffix("-driver.dump")))
	u.Expect(u.read(filepath.Join("out", files[0]))).To(HaveSuffix("\n"))
	u.Expect(u.path("driver.dump")).NotTo(BeAnExistingFile())
	u.Expect(os.ReadDir(u.path("tmp"))).To(BeEmpty())
}

func TestAFIFOAmongAResultsFilesIsLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clCreateSubBuffer", fakedriver.Refuse)
	u.clconform(1, "run", subBufferCase, "--out", "out")
	withPicture := strings.Replace(u.read("out/results.jsonl"), `"cause":`, `"files":["0-seen.png"],"cause":`, 1)
	u.write("out/results.jsonl", withPicture)
	u.Expect(syscall.Mkfifo(u.path("out/0-seen.png"), 0o600)).To(Succeed())
	u.exec(0, "timeout", "-s", "KILL", "60", self(), "report", "out", "--format", "html")
}
