package cli

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// Two cases of one batch.
const (
	absOfChar = "kernelwriter/builtin/abs/type=char/width=1/form=plain"
	clzOfChar = "kernelwriter/builtin/clz/type=char/width=1/form=plain"
)

// extra returns the only extra result in a folder.
func (u *user) extra(dir string) (extra reports.Result) {
	u.t.Helper()
	for _, result := range u.results(dir) {
		if result.Extra {
			u.Expect(extra.Name).To(BeEmpty())
			extra = result
		}
	}
	u.Expect(extra.Name).NotTo(BeEmpty())
	return extra
}

// runAgain runs the command that a result's message gives.
func (u *user) runAgain(status int, result reports.Result) string {
	u.t.Helper()
	line := regexp.MustCompile(`again: (\S+ )?clconform (.*)`).FindStringSubmatch(result.Message)
	u.Expect(line).NotTo(BeNil(), result.Message)
	return u.with("OPENCL_LAYERS=").exec(status, "sh", "-c", line[1]+`"$0" `+line[2], self())
}

func TestAFaultInASharedKernelIsReportedForTheBatch(t *testing.T) {
	for does, status := range map[string]reports.Status{"abort": reports.Crash, "refuse": reports.Fail} {
		t.Run(does, func(t *testing.T) {
			t.Parallel()
			healthy := newUser(t, testdriver.Intel)
			u := healthy.hostile("clBuildProgram", does, "HOSTILE_HAS=abs( clz(")
			u.makeBaseline(1, absOfChar, clzOfChar)
			batch := u.extra("known.csv.run")
			u.Expect(batch.Status).To(Equal(status))
			u.Expect(u.results("known.csv.run")[absOfChar].Status).To(Equal(reports.Pass))

			u.clconform(0, "run", clzOfChar, "--baseline", "known.csv", "--out", "other")
			u.Expect(u.extra("other").Name).To(Equal(batch.Name), "the name does not depend on the selection")
			u.Expect(u.runAgain(1, batch)).To(ContainSubstring(batch.Name))
			u.Expect(healthy.clconform(1, "run", absOfChar, clzOfChar, "--baseline", "known.csv", "--out", "fixed")).
				To(MatchRegexp("Fixed.*\n +" + batch.Name))
			u.clconform(0, "report", "fixed", "--format", "baseline", "--output", "known.csv")
			u.Expect(u.read("known.csv")).NotTo(ContainSubstring(batch.Name))

			u.clconform(0, "repro", batch.Name, "--out", "bug")
			u.Expect(strings.Count(u.read("bug/report.md"), "/form=")).
				To(BeNumerically("<=", 5), "two members are enough")
			u.exec(1, "sh", "-c", "cd bug && cc repro.c -lOpenCL && ./a.out")
			healthy.exec(0, "sh", "-c", "cd bug && ./a.out")
		})
	}
}

func TestAWorkersExitIsJudged(t *testing.T) {
	statuses := map[string]reports.Status{"abort": reports.Crash, "hang": reports.Timeout, "leak": reports.Fail}
	for does, status := range statuses {
		t.Run(does, func(t *testing.T) {
			t.Parallel()
			healthy := newUser(t, testdriver.PoCL)
			u := healthy.hostile("exit", does)
			u.makeBaseline(1, cheapCases, "--timeout", "5s")
			u.Expect(u.extra("known.csv.run")).To(And(HaveField("Name", reports.ExitName), HaveField("Status", status)))
			healthy.clconform(1, "run", cheapCases, "--baseline", "known.csv", "--out", "sound")
			u.clconform(1, "compare", "sound", "known.csv.run")
			if does == "hang" {
				return
			}
			u.clconform(0, "run", cheapCases, "--baseline", "known.csv", "--shard", "1/2", "--out", "one")
			u.clconform(0, "run", cheapCases, "--baseline", "known.csv", "--shard", "2/2", "--out", "two")
			u.clconform(0, "report", "one", "two", "--check", "--baseline", "known.csv")
			u.Expect(u.runAgain(1, u.extra("one"))).To(ContainSubstring(reports.ExitName))
			u.Expect(u.clconform(1, "fuzz", "--programs", "1")).To(ContainSubstring("baseline: " + reports.ExitName))

			u.clconform(0, "repro", reports.ExitName, "--out", "bug")
			u.exec(1, "sh", "-c", "cd bug && cc repro.c -lOpenCL && ./a.out")
			healthy.exec(0, "sh", "-c", "cd bug && ./a.out")
		})
	}
}

func TestExitHandlersRunAndAWrappersStatusCounts(t *testing.T) {
	u := newUser(t, testdriver.PoCL)
	u.hostile("exit", "nothing").clconform(0, "run", subBufferCase)
	u.Expect(u.path("mark")).To(BeARegularFile())
	u.Expect(u.clconform(1, "run", subBufferCase, "--wrap", `sh -c '"$0"; exit 9'`)).
		To(ContainSubstring("ended with status 9"))
}

func TestAKnownCrashMayDieAnywhere(t *testing.T) {
	const name = "images/write/from_buffer/2d/order=rgba/type=unorm_int8"
	u := newUser(t, testdriver.Intel).hostile("clEnqueueNDRangeKernel", "segfault")
	u.with("HOSTILE_NTH=1").makeBaseline(1, name)
	u.with("HOSTILE_NTH=2", "HOSTILE_DOES=abort").clconform(0, "run", name, "--baseline", "known.csv", "--out", "later")
	u.clconform(0, "compare", "known.csv.run", "later")
}

func TestACampaignFailsWhenAKnownCauseBecomesMoreFrequent(t *testing.T) {
	u := newUser(t, testdriver.Intel).hostile("clEnqueueReadBuffer", "flip")
	// One read of each campaign goes wrong, even if a busy machine makes the fuzzer replace its worker.
	campaign := func(status int, flags ...string) string {
		_ = os.Remove(u.path("mark"))
		args := []string{"fuzz", "--generator", "1", "--programs", "16", "-j", "1", "--shrink", "0s"}
		return u.with("HOSTILE_NTH=2", "HOSTILE_ONCE=1").clconform(status, append(args, flags...)...)
	}
	u.Expect(campaign(1, "--out", "rare")).To(ContainSubstring("wrong_result/batch,Fail"))
	u.write("line.csv", "kernelwriter/fuzz/wrong_result/batch,Fail\n")
	u.Expect(campaign(1, "--baseline", "line.csv")).To(ContainSubstring("no rate is on record"))
	u.clconform(1, "report", "rare", "--check", "--baseline", "line.csv")

	u.clconform(0, "report", "rare", "--format", "baseline", "--output", "known.csv")
	campaign(0, "--baseline", "known.csv", "--out", "again")
	u.clconform(0, "compare", "rare", "again")
	u.write("known.csv.record", strings.Replace(u.read("known.csv.record"), "programs 16", "programs 16000000", 1))
	u.Expect(campaign(1, "--baseline", "known.csv")).To(ContainSubstring("and had 1 in"))
	u.clconform(1, "report", "again", "--check", "--baseline", "known.csv")
}

func TestOperationsThatBuildOnlySeparatelyAreAFault(t *testing.T) {
	const name = "kernelwriter/op/elementwise/op=add/type=float/edges=false"
	u := newUser(t, testdriver.Intel)
	u.hostile("clBuildProgram", "refuse", "HOSTILE_HAS=fmin(").clconform(0, "run", name)
	u.Expect(u.hostile("clBuildProgram", "refuse", "HOSTILE_HAS=fmin( fmax(").clconform(1, "run", name)).
		To(ContainSubstring("a valid program does not build"))
}

func TestAMemberOfAHungBatchHasItsFullTimeLimit(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "hang", "HOSTILE_HAS=abs( clz(", "HOSTILE_SLEEP=2")
	u.clconform(1, "run", absOfChar, "--timeout", "6s", "--out", "out")
	u.Expect(u.results("out")[absOfChar].Status).To(Equal(reports.Pass))
	u.Expect(u.extra("out").Status).To(Equal(reports.Timeout))
}

func TestASecondTryBuildsTheBatchOnlyIfItMust(t *testing.T) {
	const absOfChars = "kernelwriter/builtin/abs/type=char/width=3/form=plain"
	for name, c := range map[string]struct {
		abs    string
		builds int
	}{
		"wrong alone too": {"(abs(x) ^ (uchar)1)", 1},
		// The batch calls abs twice or more.
		"wrong only together": {"(abs(x) ^ (uchar)(__COUNTER__ > 0))", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "nothing", "HOSTILE_HAS=abs( clz(",
				"HOSTILE_TALLY=1", "HOSTILE_FROM=abs(x)", "HOSTILE_TO="+c.abs)
			u.clconform(1, "run", absOfChars, "--out", "out")
			result := u.results("out")[absOfChars]
			u.Expect(result).To(And(HaveField("SecondTry", reports.Fail), HaveField("Flaky", false)))
			u.Expect(strings.Count(u.read("mark"), "\n")).To(Equal(c.builds))
		})
	}
}

func TestOnlyASkipThatNamesABatchIgnoresIt(t *testing.T) {
	u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "refuse", "HOSTILE_HAS=abs( clz(")
	u.write("skips", "abs/")
	u.makeBaseline(1, clzOfChar, "--skips", "skips")
	u.write("skips", "/batch/")
	u.clconform(0, "run", clzOfChar, "--skips", "skips", "--baseline", "known.csv", "--out", "skipped")
	u.Expect(u.update("skipped")).To(ContainSubstring("/batch/"))
}

func TestAnIntermittentListedExitFaultIsKnown(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("exit", "abort")
	u.makeBaseline(1, subBufferCase)
	u.Expect(os.Remove(u.path("mark"))).To(Succeed())
	u.with("HOSTILE_NOT_FIRST=1").clconform(0, "run", subBufferCase, "--baseline", "known.csv", "--out", "later")
	u.Expect(u.extra("later").Flaky).To(BeTrue())
}

func TestARunThatIsStoppedAtItsExitIsUnfinished(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("exit", "hang")
	args := []string{"run", subBufferCase, "--out", "out", "--resume"}
	run := u.command(self(), args...)
	u.Expect(run.Start()).To(Succeed())
	u.Eventually(u.read, "60s").WithArguments("mark").Should(HaveSuffix("\n"))
	u.Expect(run.Process.Signal(syscall.SIGTERM)).To(Succeed())
	_ = run.Wait()
	u.Expect(u.clconform(1, "report", "out", "--check")).To(ContainSubstring("unfinished"))
	u.with("HOSTILE_DOES=abort").clconform(1, args...) // no case is left, but a worker's exit is still checked
}
