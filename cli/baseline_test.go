package cli

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// newReader returns a user who only reads saved results, and so needs no driver.
func newReader(t *testing.T) *user {
	u := &user{WithT: NewWithT(t), t: t, dir: t.TempDir()}
	return u.with(os.Environ()...).with(asCommand + "=1")
}

// save makes a folder of results, with the first line changed by edit if that is not nil.
func (u *user) save(dir string, edit func(*reports.Run), results ...reports.Result) {
	run := reports.Run{
		Kind: reports.KindRun, Format: 1, Seed: 1, Profile: "quick", Cases: len(results),
		Selection: &reports.Selection{},
		Devices:   []reports.Device{{Name: "GPU", Platform: "Example", Driver: "1.0 (git-" + dir + ")"}},
	}
	if edit != nil {
		edit(&run)
	}
	var text strings.Builder
	u.Expect(json.NewEncoder(&text).Encode(run)).To(Succeed())
	for _, result := range results {
		u.Expect(json.NewEncoder(&text).Encode(result)).To(Succeed())
	}
	u.write(dir+"/"+reports.FileName, text.String())
}

func resultOf(name string, status reports.Status) reports.Result {
	result := reports.Result{Kind: reports.KindCase, Name: name, Status: status}
	if status.Faulty() {
		result.Cause, result.Symptom = "it is wrong", reports.Symptom()
	}
	return result
}

func (u *user) update(dir string) string {
	u.t.Helper()
	u.clconform(0, "report", dir, "--format", "baseline", "--output", "known.csv")
	text := u.read("known.csv")
	u.expectDeqpRunnerReads(text)
	return text
}

// expectDeqpRunnerReads checks deqp-runner's rules for a baseline: each name appears once, and its status ends at the
// next comma.
func (u *user) expectDeqpRunnerReads(text string) {
	u.t.Helper()
	entry := regexp.MustCompile(`^([^,]+),(Pass|Fail|Crash|Skip|Flake|Warn|ExpectedFail|Timeout)(,|$)`)
	names := map[string]bool{}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		match := entry.FindStringSubmatch(line)
		u.Expect(match).NotTo(BeNil(), line)
		u.Expect(names).NotTo(HaveKey(match[1]))
		names[match[1]] = true
	}
}

func (u *user) git(args ...string) string {
	u.t.Helper()
	return u.exec(0, "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
}

func TestBranchesThatFixUnrelatedBugsMerge(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	commit := func(dir string, first, second reports.Status, wrong int64) {
		varying := resultOf("a/b/third", reports.Fail)
		varying.Wrong = wrong
		u.save(dir, nil, resultOf("a/b/first", first), resultOf("a/b/second", second), varying)
		u.update(dir)
		u.git("add", "known.csv", "known.csv.record")
		u.git("commit", "-m", dir)
	}
	u.git("init", "-b", "main")
	commit("base", reports.Crash, reports.Crash, 100)
	u.git("checkout", "-b", "other")
	commit("right", reports.Crash, reports.Pass, 90)
	u.git("checkout", "main")
	commit("left", reports.Pass, reports.Crash, 110)
	u.git("merge", "other", "-m", "both")

	u.save("both", nil,
		resultOf("a/b/first", reports.Pass), resultOf("a/b/second", reports.Pass), resultOf("a/b/third", reports.Fail))
	u.clconform(0, "report", "both", "--check", "--baseline", "known.csv")
	u.Expect(strings.Count(u.read("known.csv"), "# cause: ")).To(Equal(1), "our comments go with their entries")
	u.Expect(strings.Count(u.read("known.csv"), "# clconform: ")).To(Equal(1))

	u.Expect(os.Remove(u.path("known.csv.record"))).To(Succeed())
	u.Expect(u.clconform(2, "report", "both", "--check", "--baseline", "known.csv")).
		To(ContainSubstring("known.csv.record"))
	u.clconform(2, "report", "both", "--format", "baseline", "--output", "known.csv")
}

func TestARecordOnStandardOutputIsInline(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	u.save("old", nil, resultOf("a/b/c", reports.Pass), resultOf("a/b/d", reports.Fail))
	u.save("new", nil,
		resultOf("a/b/c", reports.Skip), resultOf("a/b/d", reports.Fail), resultOf("a/b/e", reports.Fail))
	u.write("known.csv", u.clconform(0, "report", "old", "--format", "baseline"))
	u.expectDeqpRunnerReads(u.read("known.csv"))
	u.Expect(u.clconform(1, "report", "new", "--check", "--baseline", "known.csv")).To(And(
		MatchRegexp(`Changed.*\n +a/b/c,Skip`),
		MatchRegexp(`new in the suite.*\n +a/b/e,Fail`),
		Not(ContainSubstring("New failures"))))
	u.Expect(u.update("old")).NotTo(ContainSubstring("a/b/c"), "the record has moved to its file")
}

func TestAnUpdateLosesNothing(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	untried := resultOf("a/b/untried", reports.Skip)
	untried.HostLacks = "there is no clang"
	u.save("run", nil, resultOf("a/b/crashes", reports.Crash), resultOf("a/b/flake", reports.Fail), untried)

	u.write("known.csv", "a/b/crashes,ExpectedFail\nother.suite,Flake\n")
	u.Expect(u.update("run")).
		To(And(ContainSubstring("a/b/crashes,ExpectedFail\n"), ContainSubstring("other.suite,Flake\n")))

	u.write("known.csv", "a/b/untried,Fail\na/b/flake,Flake\na/b/crashes,fail # since March\n")
	u.Expect(u.update("run")).To(And(
		ContainSubstring("a/b/untried,Fail\n"), ContainSubstring("a/b/flake,Fail\n"), ContainSubstring("since March")))
	u.clconform(3, "report", "run", "--check", "--baseline", "known.csv")
}

func TestABaselineIsOfOneBuildMode(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.makeBaseline(0, subBufferCase)
	before := u.read("known.csv.record")
	u.Expect(u.clconform(2, "run", subBufferCase, "--build", "linked", "--baseline", "known.csv")).
		To(ContainSubstring("--build optimised"))
	u.clconform(2, "fuzz", "--build", "linked", "--baseline", "known.csv")
	u.clconform(0, "run", subBufferCase, "--build", "linked", "--out", "linked")
	u.clconform(2, "report", "linked", "--check", "--baseline", "known.csv")
	u.clconform(2, "report", "linked", "--format", "baseline", "--output", "known.csv")
	u.Expect(u.read("known.csv.record")).To(Equal(before))
}

func TestOutputReplacesNoInputAndNoBaseline(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	u.save("run", nil, resultOf("a/b/c", reports.Fail))
	u.update("run")
	u.write("copy.jsonl", u.read("run/results.jsonl"))
	u.write("plain.csv", "a/b/c,Fail\n")
	u.write("list", "^a/b/c$\n")
	u.write("notes.csv.record", "my notes")
	for _, args := range []string{
		"report copy.jsonl --output copy.jsonl",
		"report run --format baseline --output copy.jsonl",
		"compare run copy.jsonl --output copy.jsonl",
		"report run --flakes list --output list",
		"report run --flakes list --format baseline --output list",
		"report run --output list",
		"report run --output known.csv",
		"report run --format flakes --output known.csv",
		"compare run run --output plain.csv",
		"report run --format html --output known.csv.record",
		"report run --format baseline --output notes.csv",
	} {
		words := strings.Fields(args)
		target := strings.Replace(words[len(words)-1], "notes.csv", "notes.csv.record", 1)
		before := u.read(target)
		u.Expect(u.clconform(2, words...)).To(ContainSubstring("would replace"))
		u.Expect(u.read(target)).To(Equal(before), args)
	}
	for _, format := range []string{"table", "markdown", "csv", "json", "junit", "html", "table"} {
		u.clconform(0, "report", "run", "--baseline", "plain.csv", "--format", format, "--output", "report")
		u.clconform(0, "report", "run", "--baseline", "/dev/null", "--format", format, "--output", "report")
	}
}

func TestOutKeepsAShardListThatIsNotOurs(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	u.write("out/shard.txt", "mine")
	u.Expect(u.clconform(2, "run", cheapCases, "--shard", "1/2", "--out", "out")).To(ContainSubstring("shard.txt"))
	u.Expect(u.read("out/shard.txt")).To(Equal("mine"))
}

func TestSkipsAndFlakesAddUp(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake).faulty("clFinish", fakedriver.Refuse)
	u.write("first", "view")
	u.write("second", "property")
	u.clconform(0, "run", cheapCases, "--flakes", "first", "--flakes", "second")
	u.clconform(3, "run", cheapCases, "--skips", "first", "--skips", "second")
}

func TestFlakesAreFoundInSeveralRuns(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	same := func(run *reports.Run) { run.Devices[0].Driver = "1.0" }
	tried := resultOf("a/b/tried", reports.Fail)
	tried.Flaky = true
	u.save("one", same, resultOf("a/b/steady", reports.Fail), resultOf("a/b/x=1.5", reports.Pass), tried)
	u.save("two", same,
		resultOf("a/b/steady", reports.Fail), resultOf("a/b/x=1.5", reports.Crash), resultOf("a/b/tried", reports.Fail))
	u.write("list", "# ours\nimages/sample\n")
	for range 2 {
		u.clconform(0, "report", "one", "two", "--format", "flakes", "--output", "list")
		u.Expect(u.read("list")).
			To(Equal("# ours\nimages/sample\n\n# fail or pass\n^a/b/tried$\n\n# crash or pass\n^a/b/x=1\\.5$\n"))
	}
	u.clconform(1, "compare", "one", "two")
	u.clconform(0, "compare", "one", "two", "--flakes", "list")
	u.save("other", nil, resultOf("a/b/steady", reports.Pass))
	u.Expect(u.clconform(2, "report", "one", "other", "--format", "flakes")).To(ContainSubstring("one device, driver"))
}

func TestACaseThatWasNotSelectedIsNotLost(t *testing.T) {
	t.Parallel()
	const inFullOnly = "images/sample/1d/order=a/type=float/filter=linear/address=clamp/coords=unnormalized"
	u := newReader(t)
	u.Expect(u.clconform(0, "list", "images/sample")).NotTo(ContainSubstring(inFullOnly))
	u.save("full", func(run *reports.Run) { run.Profile = "full" },
		resultOf(subBufferCase, reports.Pass), resultOf(propertyCase, reports.Pass), resultOf(inFullOnly, reports.Pass))
	u.save("quick", nil, resultOf(subBufferCase, reports.Pass), resultOf(propertyCase, reports.Pass))
	u.Expect(u.clconform(0, "compare", "full", "quick")).To(ContainSubstring("1 not selected"))
	u.save("unfinished", func(run *reports.Run) { run.Cases = 2 }, resultOf(subBufferCase, reports.Pass))
	u.Expect(u.clconform(1, "compare", "full", "unfinished")).To(ContainSubstring("1 no longer ran"))
}

func TestAnICDFileThatLoadersCannotRead(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	text, err := os.ReadFile(testdriver.File(t, testdriver.Fake))
	u.Expect(err).To(Succeed())
	u.write("vendors/fake.icd", strings.TrimSpace(string(text))+"\r\n")
	u.Expect(u.with("OCL_ICD_VENDORS="+u.path("vendors")).clconform(3, "devices")).To(ContainSubstring("CRLF"))
	u.Expect(u.clconform(0, "devices", "--driver", "vendors/fake.icd")).To(ContainSubstring("CRLF"))
}

func TestAFractionHasEveryGroupAndWorksWithShardsAndResuming(t *testing.T) {
	t.Parallel()
	u := newUser(t, testdriver.Fake)
	groups := func(args ...string) (names map[string]bool, cases int) {
		names = map[string]bool{}
		for name := range strings.Lines(u.clconform(0, append([]string{"list"}, args...)...)) {
			names[pattern.Group(strings.TrimSpace(name))] = true
			cases++
		}
		return names, cases
	}
	all, cases := groups()
	sampled, sample := groups("--fraction", "10")
	u.Expect(sampled).To(Equal(all))
	u.Expect(sample).To(BeNumerically("~", cases/10, cases/20))

	half := []string{"run", "commands/device", "--fraction", "2"}
	u.makeBaseline(0, "commands/device/agreement")
	u.clconform(0, append(half, "--shard", "1/2", "--out", "one")...)
	u.clconform(0, append(half, "--shard", "2/2", "--out", "two", "--baseline", "known.csv")...)
	u.clconform(0, "report", "one", "two", "--check", "--baseline", "known.csv")
	u.clconform(0, append(half, "--shard", "1/2", "--out", "one", "--resume")...)
	u.Expect(u.clconform(2, "run", "commands/device", "--shard", "1/2", "--out", "one", "--resume")).
		To(ContainSubstring("--fraction is 2 and 1"))
}

func TestUnderAnotherSeedOnlyStatusesAreCompared(t *testing.T) {
	t.Parallel()
	u := newReader(t)
	for seed, dir := range []string{"old", "new"} {
		result := resultOf("a/b/c", reports.Fail)
		result.Symptom = reports.Symptom(reports.Failure{Subcase: dir, Kind: "value"})
		u.save(dir, func(run *reports.Run) { run.Seed = uint64(seed) }, result)
	}
	u.update("old")
	u.clconform(0, "report", "new", "--check", "--baseline", "known.csv")
	u.Expect(u.clconform(0, "compare", "old", "new")).To(ContainSubstring("different seeds"))
}
