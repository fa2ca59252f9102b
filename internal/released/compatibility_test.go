package released_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/record"
	"clconform/internal/released"
)

// These tests compare today's code with the releases, which they build from the repository's history.

const apidiff = "golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5"

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "clconform-released-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// version is a checkout and its executable.
type version struct{ source, executable string }

// built holds the versions that have been built, by commit. Today's has none.
var built = map[string]version{}

func build(t *testing.T, commit string) version {
	t.Helper()
	testdriver.Slow(t, "a build of each release")
	if v, ok := built[commit]; ok {
		return v
	}
	v := version{testdriver.Root(), filepath.Join(scratch, "clconform"+commit)}
	if commit != "" {
		inHistory := exec.Command("git", "-C", v.source, "cat-file", "-e", commit).Run() == nil
		testdriver.Require(t, "the history up to the release "+commit, inHistory)
		v.source = filepath.Join(scratch, commit)
		run(t, 0, testdriver.Root(), "sh", "-c", `mkdir "$0" && git archive "$1" | tar -xC "$0"`, v.source, commit)
	}
	run(t, 0, v.source, "env", "CGO_ENABLED=0", "go", "build", "-buildvcs=false", "-o", v.executable, "./cmd/clconform")
	built[commit] = v
	return v
}

func versions(t *testing.T, commit string) (release, today version) {
	t.Helper()
	return build(t, commit), build(t, "")
}

// forEachRelease runs a test of what users have stored.
func forEachRelease(t *testing.T, test func(t *testing.T, release, today version)) {
	for _, commit := range []string{released.First, released.Latest} {
		t.Run(commit, func(t *testing.T) {
			release, today := versions(t, commit)
			test(t, release, today)
		})
	}
}

// run demands an exit status, and gives the standard output.
func run(t *testing.T, status int, dir, program string, args ...string) string {
	t.Helper()
	var diagnostics strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &diagnostics
	out, _ := cmd.Output()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("%v ended with %d, not %d:\n%s%s", args, got, status, out, &diagnostics)
	}
	return string(out)
}

func (v version) lines(t *testing.T, args ...string) []string {
	t.Helper()
	return strings.Split(strings.TrimSpace(run(t, 0, "", v.executable, args...)), "\n")
}

// lost lists what is in then and not in now.
func lost(then, now []string) []string {
	present := map[string]bool{}
	for _, item := range now {
		present[item] = true
	}
	return slices.DeleteFunc(slices.Clone(then), func(item string) bool { return present[item] })
}

// movedBehindAlias matches what apidiff reports because lanes.Kind and lanes.Number are aliases of types in the package
// numeric. Code that uses them still compiles.
var movedBehindAlias = regexp.MustCompile(`^- \./reference/lanes\.[\w.]+: changed from (` +
	`Kind to clconform/reference/numeric\.Kind|` +
	`Number to clconform/reference/numeric\.Number|` +
	`func\(Number\) uint64 to func\(Number\) uint64|` +
	`func\(Number, uint64, uint64\) uint64 to func\(Number, uint64, uint64\) uint64)\n`)

func TestTheGoAPIStaysCompatible(t *testing.T) {
	g := NewWithT(t)
	release, today := versions(t, released.Latest)
	t.Setenv("CGO_ENABLED", "0") // as they were built, so that nothing is compiled again
	then, now := filepath.Join(scratch, "release.api"), filepath.Join(scratch, "today.api")
	run(t, 0, release.source, "go", "run", apidiff, "-m", "-w", then, "clconform")
	run(t, 0, today.source, "go", "run", apidiff, "-m", "-w", now, "clconform")
	var changed []string
	for line := range strings.Lines(run(t, 0, "", "go", "run", apidiff, "-m", "-incompatible", then, now)) {
		if !movedBehindAlias.MatchString(line) {
			changed = append(changed, line)
		}
	}
	g.Expect(changed).To(BeEmpty())
	g.Expect(run(t, 0, "", "go", "run", apidiff, "-m", "-incompatible", now, then)).To(ContainSubstring("removed"),
		"going back in time must count as a break")
}

// labelledCases lists each case once for each of its labels. It leaves out "quick", since that profile may change.
func (v version) labelledCases(t *testing.T) (list []string) {
	for _, line := range v.lines(t, "list", "--profile", "full", "--labels") {
		name, labels, _ := strings.Cut(line, "\t")
		for label := range strings.FieldsSeq(labels) {
			if label != "quick" {
				list = append(list, name+" with the label "+label)
			}
		}
	}
	return list
}

func TestEveryCaseKeepsItsNameAndLabels(t *testing.T) {
	g := NewWithT(t)
	release, today := versions(t, released.Latest)
	then, now := release.labelledCases(t), today.labelledCases(t)
	g.Expect(lost(then, now)).To(BeEmpty())
	first := build(t, released.First).labelledCases(t)
	g.Expect(lost(now, first)).NotTo(BeEmpty(), "going back in time must lose cases")
	g.Expect(lost(release.lines(t, "selftest", "--list"), today.lines(t, "selftest", "--list"))).To(BeEmpty())
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
	flagInHelp    = regexp.MustCompile(`(?m)^ +((?:-\w, )?--[a-z-]+)`)
)

func (v version) flags(t *testing.T) (list []string) {
	for _, command := range commandInHelp.FindAllStringSubmatch(run(t, 0, "", v.executable, "--help"), -1) {
		for _, flag := range flagInHelp.FindAllStringSubmatch(run(t, 0, "", v.executable, command[1], "--help"), -1) {
			list = append(list, command[1]+" "+flag[1])
		}
	}
	return list
}

func TestEveryCommandKeepsItsFlags(t *testing.T) {
	g := NewWithT(t)
	release, today := versions(t, released.Latest)
	then, now := release.flags(t), today.flags(t)
	g.Expect(then).To(ContainElement("run -j, --jobs"))
	g.Expect(lost(then, now)).To(BeEmpty())
	g.Expect(lost(now, then)).To(ContainElement("compare --flakes"))
}

func names(t *testing.T, dirs ...string) (list []string) {
	t.Helper()
	set, err := record.Load(dirs...)
	NewWithT(t).Expect(err).To(Succeed())
	defer set.Close()
	NewWithT(t).Expect(set.Columns).To(HaveLen(1))
	for _, row := range set.Columns[0].Rows {
		list = append(list, row.Name)
	}
	return list
}

// runShards has a release run two shards of a few cases in a new folder. It returns the folder, and a function that
// gives the arguments for a shard.
func runShards(t *testing.T, release version, profile string) (dir string, shard func(index int) []string) {
	dir = t.TempDir()
	NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, "skips"), []byte("^[^t]\n/(view|data)/"), 0o600)).To(Succeed())
	shard = func(index int) []string {
		return []string{
			"run", "--profile", profile, "--skips", "skips", "--driver", testdriver.File(t, testdriver.PoCL),
			"--shard", fmt.Sprint(index, "/2"), "--out", fmt.Sprint(index), "--resume",
		}
	}
	run(t, 0, dir, release.executable, shard(1)...)
	run(t, 0, dir, release.executable, shard(2)...)
	return dir, shard
}

func TestTheFirstReleasesShardsMergeButDoNotResume(t *testing.T) {
	release, today := versions(t, released.First)
	dir, shard := runShards(t, release, "quick")
	run(t, 0, dir, today.executable, "report", "1", "2", "--check")

	NewWithT(t).Expect(os.Truncate(dir+"/1/results.jsonl", 50_000)).To(Succeed())
	run(t, 2, dir, today.executable, shard(1)...)
	run(t, 1, dir, today.executable, "report", "1", "2", "--check")
}

func TestTheLatestReleasesShardsResumeAndMerge(t *testing.T) {
	g := NewWithT(t)
	release, today := versions(t, released.Latest)
	for _, profile := range []string{"quick", "full"} {
		dir, shard := runShards(t, release, profile)
		whole := names(t, dir+"/1")

		g.Expect(os.Truncate(dir+"/1/results.jsonl", 50_000)).To(Succeed())
		run(t, 1, dir, today.executable, "report", "1", "2", "--check")
		run(t, 0, dir, today.executable, shard(1)...)
		g.Expect(slices.Equal(names(t, dir+"/1"), whole)).To(BeTrue(), "the shard has the cases that it began with")
		run(t, 0, dir, today.executable, "report", "1", "2", "--check")
	}
}

func TestWhatTheReleaseStoredOpens(t *testing.T) { forEachRelease(t, storedFilesOpen) }

func storedFilesOpen(t *testing.T, release, today version) {
	g, dir := NewWithT(t), t.TempDir()
	intel := []string{"--driver", testdriver.File(t, testdriver.Intel)}
	cases := slices.Concat([]string{"run", "tensor_ext/absent"}, intel)
	run(t, 1, dir, release.executable, append(cases, "--out", "then")...)
	run(t, 0, dir, release.executable, "report", "then", "--format", "baseline", "--output", "known.csv")
	run(t, 0, dir, today.executable, append(cases, "--baseline", "known.csv", "--out", "now")...)
	run(t, 0, dir, today.executable, "compare", "then", "now")
	for _, format := range []string{"csv", "json"} {
		report := []string{"report", "then", "--format", format}
		g.Expect(run(t, 0, dir, today.executable, report...)).To(Equal(run(t, 0, dir, release.executable, report...)))
	}
	junit := []string{"report", "then", "--format", "junit"}
	g.Expect(run(t, 0, dir, today.executable, junit...)).To(MatchXML(run(t, 0, dir, release.executable, junit...)))

	run(t, 0, dir, today.executable, "report", "now", "--format", "baseline", "--output", "known.csv")
	run(t, 0, dir, today.executable, append(cases, "--baseline", "known.csv")...)

	program := filepath.Join(release.source, "suites/kernelwriter/regressions/negation_across_barrier.json")
	run(t, 1, dir, today.executable, slices.Concat([]string{"fuzz", "--replay", program}, intel)...)
}

func TestTheReleasesTunedLaunchesAreKept(t *testing.T) {
	const sameSource, otherSource = "bandwidth/generated/copy/by=hand", "bandwidth/tensor/copy/layout=packed"
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "tuner.json")
	release, today := versions(t, released.First)
	cacheAfter := func(v version, rows ...string) []byte {
		args := []string{"bench", "--tuner-cache", file, "--driver", testdriver.File(t, testdriver.Intel)}
		run(t, 0, "", v.executable, append(args, rows...)...)
		text, err := os.ReadFile(file)
		g.Expect(err).To(Succeed())
		return text
	}
	winners := func(text []byte) []json.RawMessage {
		var cache struct{ Winners []json.RawMessage }
		g.Expect(json.Unmarshal(text, &cache)).To(Succeed())
		return cache.Winners
	}
	then := cacheAfter(release, sameSource, otherSource)
	g.Expect(winners(then)).To(HaveLen(2))
	g.Expect(cacheAfter(today, sameSource)).To(Equal(then), "the cached launch is used, not tuned anew")
	now := winners(cacheAfter(today, otherSource))
	g.Expect(now).To(And(HaveLen(3), ContainElements(winners(then))), "a changed source gets an entry of its own")
}
