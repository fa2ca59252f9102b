package fuzz

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

// lists is a target that is nothing like kernels. The program of a seed is a list of numbers, some of which the
// "driver" gets wrong.
type lists struct{ reruns int }

type list []uint64

// The numbers with a meaning.
const (
	wrong        = 5
	crashing     = 21
	unoptimised  = 25  // wrong in that mode alone
	together     = 101 // wrong only in a batch of more than two
	intermittent = 151 // wrong every fourth time
	once         = 171 // wrong the first time
	printing     = 201
	hanging      = 221
	slow         = 251
	firstSkipped = 300 // from here on, the programs exceed the device's limits
)

func listOf(generator int, seed uint64) list { return list{1000, seed * uint64(generator), 2000} }

func (lists) Name() string                          { return "lists" }
func (lists) Features() []string                    { return nil }
func (lists) Owns([]byte) bool                      { return true }
func (target lists) Reruns() int                    { return target.reruns }
func (lists) Case() (string, harness.Rule)          { return "lists/fuzz", harness.API("any") }
func (lists) NewestGenerator() int                  { return 2 }
func (lists) Survey(*harness.T) []byte              { return []byte("surveyed") }
func (lists) Symptom(failure reports.Result) string { return string(failure.Status) }

func (lists) Generate(survey []byte, b Batch) (Program, error) {
	if string(survey) != "surveyed" {
		return nil, errors.New("the survey is lost")
	}
	return listOf(b.Generator, b.First), nil
}

func (lists) Decode(saved []byte) (Program, error) {
	var l list
	err := json.Unmarshal(saved, &l)
	return l, err
}

func (lists) CheckSeeds(t *harness.T, b Batch) Coverage {
	fmt.Println("2 warnings generated.")
	coverage := Coverage{Precise: Share{Part: b.Count, Whole: 2 * b.Count, Meaning: "them"}}
	for i := range uint64(b.Count) {
		seed := b.First + i
		t.Sub(Subcase(seed), func() {
			switch {
			case seed >= firstSkipped:
				coverage.Skipped++
				t.Skip("a larger limit")
			case seed == printing:
				fmt.Println("an invalid read")
			case seed == together && b.Count > 2:
				refuse(t)
			}
			listOf(b.Generator, seed).check(t, b.Mode)
		})
	}
	return coverage
}

func (target lists) CheckSaved(t *harness.T, saved []byte, mode harness.BuildMode) {
	harness.Must(target.Decode(saved)).(list).check(t, mode)
}

func refuse(t *harness.T) {
	t.Check(harness.Check{Cause: "wrong", Got: harness.Finding{Seen: "this", Acceptable: "that"}})
}

// seen counts how often a worker has met each number.
var seen = map[uint64]int{}

func (l list) check(t *harness.T, mode harness.BuildMode) {
	for _, number := range l {
		seen[number]++
	}
	switch {
	case slices.Contains(l, intermittent) && seen[intermittent]%4 == 1, slices.Contains(l, once) && seen[once] == 1:
		refuse(t)
	case slices.Contains(l, crashing):
		harness.Do(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	case slices.Contains(l, hanging):
		time.Sleep(time.Hour)
	case slices.Contains(l, slow):
		time.Sleep(minHangLimit + time.Second)
	case slices.Contains(l, wrong), slices.Contains(l, unoptimised) && mode == harness.Unoptimised:
		refuse(t)
	case len(l) == 1 && l[0] == 2000: // a different fault, which shrinking the crash must not end at
		refuse(t)
	}
	t.Right(1)
}

func (l list) Shrink(fails, _ func(Program) bool) Program {
	for i := len(l) - 1; i >= 0; i-- {
		if shorter := slices.Delete(slices.Clone(l), i, i+1); fails(shorter) {
			l = shorter
		}
	}
	if slices.Contains(l, crashing) && fails(list{2000}) {
		return list{2000}
	}
	return l
}

func (l list) Shape() string         { return fmt.Sprint([]uint64(l)) }
func (l list) Save() ([]byte, error) { return json.Marshal(l) }

func (l list) Listing(mode harness.BuildMode) (harness.File, error) {
	return harness.File{Name: "list.txt", Content: []byte(mode.String())}, nil
}

func TestMain(m *testing.M) {
	worker.Main(harness.Suite{Served(lists{})})
	os.Exit(m.Run())
}

// run runs a campaign in two modes. It returns the summary, and the counterexamples by their first seed.
func run(t *testing.T, c *Campaign) (Summary, map[uint64]Counterexample) {
	t.Helper()
	all := map[uint64]Counterexample{}
	c.Target, c.Shrink = cmp.Or[Target](c.Target, lists{}), time.Hour
	c.Modes = []harness.BuildMode{harness.Optimised, harness.Unoptimised}
	c.Found = func(found Counterexample) error {
		if _, again := all[found.Batch.First]; again && found.Program != nil {
			t.Errorf("seed %d is reported twice", found.Batch.First)
		}
		all[found.Batch.First] = found
		return nil
	}
	summary, err := c.Run(t.Context(), testdriver.Config(t, testdriver.Fake), 2)
	NewWithT(t).Expect(err).To(Succeed())
	return summary, all
}

func TestACampaignNamesShrinksAndSavesEveryFault(t *testing.T) {
	g := NewWithT(t)
	summary, found := run(t, &Campaign{Generator: 1, Programs: 40})
	g.Expect(found).To(HaveLen(3))
	g.Expect(found[wrong].Cause()).To(Equal("fail with [5]"))
	g.Expect(found[crashing].Cause()).To(Equal("crash with [21]"))
	g.Expect(found[unoptimised].Batch).
		To(Equal(Batch{Generator: 1, First: unoptimised, Count: 1, Mode: harness.Unoptimised}))
	g.Expect(summary.Programs).To(Equal(40))
	g.Expect(summary.DriverOutput).To(BeEmpty())

	dir := filepath.Join(t.TempDir(), "new")
	g.Expect(found[unoptimised].Save(dir, "the report")).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(dir, "report.txt"))).To(BeEquivalentTo("the report"))
	g.Expect(os.ReadFile(filepath.Join(dir, "list.txt"))).To(BeEquivalentTo("unoptimised"))
	_, loaded, err := Load(filepath.Join(dir, ProgramFile), lists{})
	g.Expect(loaded, err).To(Equal(list{unoptimised}))
}

func TestACampaignUsesItsGenerator(t *testing.T) {
	_, found := run(t, &Campaign{Generator: 2, Programs: 32})
	NewWithT(t).Expect(found).To(BeEmpty()) // its lists hold even numbers only
}

func TestAFaultOfAWholeBatchIsReported(t *testing.T) {
	g := NewWithT(t)
	_, found := run(t, &Campaign{Generator: 1, Seed: 100, Programs: 8})
	g.Expect(found).To(HaveLen(1))
	g.Expect(found[100].Batch.Count).To(Equal(4))
	g.Expect(found[100].Cause()).To(Equal("fail, only in a batch or only sometimes"))
}

func TestAnIntermittentFailureIsShrunkAndCounted(t *testing.T) {
	g := NewWithT(t)
	_, found := run(t, &Campaign{Target: lists{reruns: 20}, Generator: 1, Seed: intermittent - 3, Programs: 8})
	g.Expect(found).To(HaveLen(1))
	g.Expect(found[intermittent].Cause()).To(Equal("fail with [151]"))
	g.Expect(found[intermittent].Frequency.String()).To(Equal("showed in 5 of 20 runs"))
}

func TestAFailureThatNeverComesBackIsStillReported(t *testing.T) {
	g := NewWithT(t)
	_, found := run(t, &Campaign{Target: lists{reruns: 20}, Generator: 1, Seed: once - 3, Programs: 8})
	g.Expect(found).To(HaveLen(1))
	g.Expect(found[once].Cause()).To(Equal("fail, only in a batch or only sometimes"))
	g.Expect(found[once].Frequency).To(Equal(Frequency{Failures: 0, Runs: 21}))
}

func TestSkippedProgramsCountOnceAndDoNotEndACampaign(t *testing.T) {
	summary, _ := run(t, &Campaign{Generator: 1, Seed: firstSkipped - 2, Programs: batchSize + 4})
	sharp := Share{Part: batchSize, Whole: 2 * batchSize, Meaning: "them"}
	coverage := Coverage{Skipped: batchSize + 2, Precise: sharp}
	NewWithT(t).Expect(summary).
		To(Equal(Summary{Programs: batchSize + 4, Checks: 4, Coverage: coverage, Ending: isolate.Ending{Judged: true}}))
}

func TestTheShortestCampaignRunsOneBatchAndReportsDriverOutput(t *testing.T) {
	g := NewWithT(t)
	summary, _ := run(t, &Campaign{Generator: 1, Seed: printing, Duration: time.Nanosecond})
	g.Expect(summary.Programs).To(Equal(batchSize))
	g.Expect(summary.DriverOutput).To(Equal("an invalid read"))
}

func TestAHangIsAFindingAndASlowProgramIsNot(t *testing.T) {
	g := NewWithT(t)
	var causes []string
	c := Campaign{
		Target: lists{}, Generator: 1, Seed: printing + 1, Programs: 4 * batchSize,
		Modes: []harness.BuildMode{harness.Optimised},
		Found: func(found Counterexample) error {
			causes = append(causes, fmt.Sprint(found.Batch.First, " ", found.Symptom))
			return nil
		},
	}
	config := testdriver.Config(t, testdriver.Fake)
	config.Timeout = 3 * minHangLimit
	g.Expect(c.Run(t.Context(), config, 2)).Error().To(Succeed())
	g.Expect(causes).To(ConsistOf("221 timeout"))
}

func TestLoadRefusesEndlessAndOversizedFiles(t *testing.T) {
	g := NewWithT(t)
	fifo, long := filepath.Join(t.TempDir(), "fifo"), filepath.Join(t.TempDir(), "long")
	g.Expect(syscall.Mkfifo(fifo, 0o600)).To(Succeed())
	g.Expect(os.WriteFile(long, make([]byte, MaxFileBytes+1), 0o600)).To(Succeed())
	messages := map[string]string{fifo: "not a regular", "/dev/zero": "not a regular", long: "limit of 4 MiB"}
	for file, want := range messages {
		g.Expect(Load(file, lists{})).Error().To(MatchError(ContainSubstring(want)))
	}
}
