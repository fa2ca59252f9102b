package cli

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestBaselinesAndComparisons(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	broken := u.faulty("clCreateSubBuffer", fakedriver.Refuse)
	broken.clconform(1, "run", cheapCases, "--out", "bad")
	u.clconform(0, "run", cheapCases, "--out", "good")
	u.clconform(0, "report", "bad", "--format", "baseline", "--output", "known.csv")
	u.Expect(u.read("known.csv")).To(HaveSuffix("\n" + subBufferCase + ",Fail\n"))

	known := []string{"run", cheapCases, "--baseline", "known.csv"}
	u.Expect(broken.clconform(0, known...)).To(ContainSubstring("1 known"))
	u.Expect(u.clconform(1, known...)).To(ContainSubstring("Fixed, to take out"))
	u.Expect(u.faulty("clCreateSubBuffer", fakedriver.Abort).clconform(1, known...)).
		To(ContainSubstring("Changed statuses"))
	u.Expect(u.faulty("clFinish", fakedriver.Refuse).clconform(1, known...)).
		To(MatchRegexp(`New failures .*\(1\)\n.*property,Fail`))
	u.write("skips", "view")
	u.faulty("clCreateSubBuffer", fakedriver.Hang).
		clconform(0, append(known, "--skips", "skips", "--out", "skipped")...)

	u.Expect(u.clconform(1, "compare", "good", "bad")).To(ContainSubstring("pass to fail: " + subBufferCase))
	u.Expect(u.clconform(0, "compare", "good", "skipped")).To(ContainSubstring("1 not selected"))
	u.Expect(u.clconform(0, "compare", "bad", "good", "--format", "markdown")).To(ContainSubstring("### Fixes (1)"))
}

func TestUpdatingABaselineKeepsWhatTheRunDidNotTry(t *testing.T) {
	t.Parallel()
	const others = "# ticket 7\nimages/read/2d,Crash # since March\n\ndEQP-VK.api.smoke,Fail\n"
	u := newUser(t, testdriver.Fake)
	update := func(dir string) string {
		u.clconform(0, "report", dir, "--format", "baseline", "--output", "known.csv")
		return u.read("known.csv")
	}
	broken := u.faulty("clCreateSubBuffer", fakedriver.Refuse)
	broken.clconform(1, "run", subBufferCase, "--out", "bad")
	u.clconform(0, "run", subBufferCase, "--out", "good")
	u.clconform(0, "run", propertyCase, "--out", "other")

	u.write("known.csv", others)
	first := update("bad")
	u.Expect(first).To(And(ContainSubstring(others), HaveSuffix(subBufferCase+",Fail\n")))
	u.Expect(update("bad")).To(Equal(first))
	u.Expect(update("other")).To(And(ContainSubstring(others), ContainSubstring(subBufferCase+",Fail")))
	u.Expect(u.read("known.csv.record")).To(And(ContainSubstring(subBufferCase), ContainSubstring(propertyCase)))
	broken.clconform(0, "run", cheapCases, "--baseline", "known.csv")
	edited := strings.Replace(u.read("known.csv"), subBufferCase+",Fail", subBufferCase+",crash,JIRA-1 # why", 1)
	u.write("known.csv", edited)
	u.Expect(update("bad")).To(HaveSuffix(subBufferCase + ",Fail,JIRA-1 # why\n"))
	u.write("flakes", "view")
	u.Expect(u.clconform(0, "report", "good", "--format", "baseline", "--baseline", "known.csv", "--flakes", "flakes")).
		To(ContainSubstring("JIRA"))
	u.clconform(0, "run", propertyCase, "--seed", "2", "--out", "reseeded")
	update("reseeded")
	u.Expect(u.read("known.csv.record")).To(
		And(ContainSubstring("seed 1"), ContainSubstring("symptom v2 clCreateSubBuffer")),
		"the untried fault keeps its symptom")
	u.Expect(update("good")).
		To(And(HaveSuffix("\n# why\n"), ContainSubstring(others), Not(ContainSubstring(subBufferCase))))

	u.write("known.csv", cheapCases+",Fail\n")
	u.Expect(update("good")).To(
		And(ContainSubstring(cheapCases+",Fail\n"), HaveSuffix(subBufferCase+",Pass\n")),
		"the pattern has an untried case")
	u.clconform(0, "run", cheapCases, "--out", "whole")
	u.Expect(u.clconform(0, "report", "whole", "--format", "baseline", "--baseline", "known.csv")).
		NotTo(ContainSubstring(",Fail"))
	u.write("known.csv", others+"a typo\n")
	u.Expect(u.clconform(2, "report", "whole", "--format", "baseline", "--output", "known.csv")).
		To(ContainSubstring("known.csv:5"))
}

func TestShardsAndJobsDoNotChangeResults(t *testing.T) {
	u := newUser(t, testdriver.PoCL7)
	run := func(args ...string) {
		command := []string{"run", "tensor_ext/view/create", "tensor_ext/view/reject", "tensor_ext/view/size"}
		cmd := u.command(self(), append(command, args...)...)
		out, _ := cmd.CombinedOutput()
		u.Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 1), "a shard need not have a failing case:\n%s", out)
	}
	run("-j", "1", "--out", "whole")
	run("-j", "3", "--shard", "1/2", "--out", "one")
	run("-j", "2", "--shard", "2/2", "--out", "two")
	whole, one, two := u.results("whole"), u.results("one"), u.results("two")
	u.Expect(min(len(one), len(two))).To(BeNumerically(">", len(whole)/4))
	u.Expect(whole).To(HaveLen(len(one) + len(two)))
	for name, want := range whole {
		got := one[name]
		if got.Name == "" {
			got = two[name]
		}
		got.Seconds, got.SecondTry = want.Seconds, want.SecondTry
		u.Expect(got).To(Equal(want))
	}
	u.Expect(u.clconform(0, "report", "two")).To(ContainSubstring("missing shard 1/2"))
	u.Expect(u.clconform(0, "report", "one", "two", "--format", "baseline")).
		To(Equal(u.clconform(0, "report", "whole", "--format", "baseline")))
}

func TestADevicesNameIsEscapedInEveryFormat(t *testing.T) {
	u := newUser(t, testdriver.PoCL).hostile("clCreateSubBuffer", "rename")
	outputs := map[string]string{
		"devices": u.clconform(0, "devices"), "run": u.clconform(1, "run", cheapCases, "--out", "out"),
	}
	for _, format := range []string{"table", "markdown", "html", "csv", "junit", "json", "baseline"} {
		outputs[format] = u.clconform(0, "report", "out", "--format", format)
	}
	for name, text := range outputs {
		u.Expect(utf8.ValidString(text) && !strings.Contains(text, "\x1b")).To(BeTrue(), name)
	}
	u.Expect(outputs["html"] + outputs["junit"]).NotTo(ContainSubstring("<img src=x"))
	u.Expect(outputs["markdown"]).To(ContainSubstring(`\<img src=x\>`))
	rows, err := csv.NewReader(strings.NewReader(outputs["csv"])).ReadAll()
	u.Expect(err).To(Succeed())
	u.Expect(rows[1][0]).To(HavePrefix("'=1+1"))
	u.Expect(json.Valid([]byte(outputs["json"]))).To(BeTrue())
	var junit struct {
		Failures int `xml:"failures,attr"`
		Suite    struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite"`
	}
	u.Expect(xml.Unmarshal([]byte(outputs["junit"]), &junit)).To(Succeed())
	u.Expect(junit).To(And(HaveField("Failures", 1), HaveField("Suite.Name", ContainSubstring("<img src=x>"))))
	u.clconform(0, "repro", subBufferCase, "--out", "bug")
	u.exec(1, "sh", "-c", "cd bug && cc repro.c -lOpenCL && ./a.out")
}

func TestBenchTunesOnceAndReportsVerifiedFigures(t *testing.T) {
	const name = "bandwidth/buffer/copy/width=4"
	u := newUser(t, testdriver.Intel)
	u.write("tuner.json", "damaged")
	u.Expect(u.clconform(0, "bench", name, "--tuner-cache", "tuner.json", "--out", "first")).
		To(ContainSubstring("tuner.json is ignored"))
	u.clconform(0, "bench", name, "--tuner-cache", "tuner.json", "--out", "second")
	u.clconform(0, "bench", name, "--no-tune", "--out", "plain")
	first := u.results("first")[name]
	u.Expect(first.Kind).To(Equal(reports.KindBench))
	u.Expect(first.GBps).To(BeNumerically("~", float64(first.Bytes)/first.Seconds/1e9, 1e-6))
	u.Expect(first.Checks).To(BeNumerically(">", first.Bytes/8))
	u.Expect(u.results("second")[name].Config).To(Equal(first.Config))
	u.Expect(u.results("plain")[name].Config).To(Equal("local 256"))

	u.hostile("clFinish", "refuse").clconform(1, "bench", name, "--no-tune", "--out", "broken")
	u.Expect(u.results("broken")[name].Figure).To(BeZero())
}
