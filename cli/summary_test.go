package cli

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestFaultsWithTheSameDriverMessageAreOneLine(t *testing.T) {
	const log = "in pass 7\n/tmp/a.cl:3:1: error: cannot lower this"
	u := newUser(t, testdriver.Intel).
		hostile("clBuildProgram", "refuse", "HOSTILE_LOG="+log, "HOSTILE_HELLO=a broken library")
	out := u.clconform(1, "run", "images/write/fence", absOfChar, clzOfChar, "--out", "out")
	u.Expect(out).To(And(
		ContainSubstring("(1 likely bug)"),
		ContainSubstring(`3 fail: a valid program does not build: "error: cannot lower this"`),
		ContainSubstring("a broken library")))
	u.Expect(u.clconform(0, "devices")).To(ContainSubstring("a broken library"))
	u.Expect(u.clconform(0, "report", "out", "--format", "html")).To(ContainSubstring("a broken library"))
}

func TestACrashIsKnownByItsFrames(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "segfault")
	u.Expect(u.clconform(1, "run", subBufferCase)).To(And(
		ContainSubstring("1 crash: SIGSEGV in misbehave, called from create_sub_buffer (hostile.so)"),
		MatchRegexp(`backtrace:\n +#0 misbehave \(hostile.so\+0x`)))
}

func TestAnAbortWithoutAMessageHasABacktrace(t *testing.T) {
	u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "abort")
	u.Expect(u.clconform(1, "run", clzOfChar)).To(MatchRegexp(`backtrace:(\n +#.*)*\n +#\d misbehave `))
}

func TestTheWorstHarmComesFirstAndNoKindIsLeftOut(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	var results []reports.Result
	add := func(count int, name string, status reports.Status, harm reports.Harm) {
		for i := range count {
			result := resultOf(fmt.Sprint(name, "/n=", i), status)
			result.Cause, result.Harm = "the fault of "+name, harm
			results = append(results, result)
		}
	}
	add(90, "a/query", reports.Fail, reports.WrongAnswer)
	add(70, "a/reject", reports.Crash, reports.Death)
	add(60, "a/print", reports.Fail, reports.WrongText)
	add(50, "a/build", reports.Fail, reports.Refusal)
	add(40, "a/launch", reports.Crash, reports.Death)
	for i := range 20 {
		add(1, fmt.Sprint("b/compile", i), reports.Fail, reports.WrongResult)
	}
	u.save("run", nil, results...)
	u.Expect(u.clconform(0, "report", "run")).To(MatchRegexp(
		`(?s)of b/compile.*and 14 more, which --all lists` +
			`.*of a/launch.*of a/build.*of a/print.*of a/query.*of a/reject`))
	all := u.clconform(0, "report", "run", "--all")
	for _, result := range results {
		u.Expect(all).To(ContainSubstring(result.Name + "\n"))
	}
	u.Expect(u.clconform(1, "report", "run", "--check", "--format", "junit", "--output", "junit.xml")).
		To(ContainSubstring("the fault of a/launch"))
}

func TestAHungBuildIsTriedTwiceHoweverManyCasesShareIt(t *testing.T) {
	for _, pattern := range []string{"kernelwriter/op/elementwise/*/type=float/edges=false", clzOfChar} {
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, testdriver.Intel).hostile("clBuildProgram", "hang", "HOSTILE_TALLY=1")
			out := u.clconform(1, "run", pattern, "-j", "1", "--timeout", "4s", "--keep-going", "--out", "out")
			u.Expect(u.results("out")).To(HaveEach(HaveField("Status", reports.Timeout)))
			u.Expect(strings.Count(u.read("mark"), "\n")).To(Equal(2))
			u.Expect(out).To(MatchRegexp(`waiting \d+s for kernelwriter/`))
		})
	}
}

func TestBenchstatTellsTwoBuildsOfOneDriverApart(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	row := reports.Result{Kind: reports.KindBench, Name: "bandwidth/a", Status: reports.Pass, Seconds: 1}
	row.Repeats = 5
	for _, dir := range []string{"old/1", "old/2", "new/1"} {
		u.save(dir, func(run *reports.Run) { run.Bench, run.Devices[0].Driver = true, "1.0" }, row)
	}
	out := u.clconform(0, "report", "old/1", "old/2", "new/1", "--format", "benchstat")
	u.Expect(out).To(MatchRegexp(`(?s)driver: Example 1.0 \(old\).*Benchmark.*Benchmark.*driver: Example 1.0 \(new\)`))
}
