package catalogue

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/fakedriver"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// The functions' cases share kernels, and a fault of one function or kernel must not fail another.
func TestAFunctionIsJudgedApartFromItsBatch(t *testing.T) {
	const (
		all  = "subgroup/function/core/sub_group_all/type=int/setting=plain/group=101"
		some = "subgroup/function/core/sub_group_any/type=int/setting=plain/group=101"

		callOfAll = `VALUE\(sub_group_all\)`
		sharing   = `if \(which == number\)`
	)
	type verdict struct {
		status reports.Status
		cause  string
	}
	pass := verdict{reports.Pass, ""}
	for name, c := range map[string]struct {
		pattern, replacement string
		all, some, batch     verdict
	}{
		"one is wrong": {
			pattern: callOfAll, replacement: "r = x",
			all: verdict{reports.Fail, "wrong result from the core functions"}, some: pass,
		},
		"one does not build": {
			pattern: callOfAll, replacement: "VALUE(undeclared)",
			all: verdict{reports.Fail, "a valid program does not build"}, some: pass,
		},
		"the two do not build together": {
			pattern: `(?s)` + callOfAll + `(.*VALUE\(sub_group_any\))`, replacement: "VALUE(undeclared)$1",
			all: pass, some: pass, batch: verdict{reports.Fail, "a valid program does not build"},
		},
		"one crashes": {
			pattern: callOfAll, replacement: "r = *(global volatile int *)8",
			all: verdict{reports.Crash, "the worker died"}, some: pass,
		},
		"the batch crashes": {
			pattern: sharing, replacement: "if (which == number + *(global volatile int *)8)",
			all: pass, some: pass, batch: verdict{reports.Crash, "the worker died"},
		},
		"the batch is wrong": {
			pattern: sharing, replacement: "if (which == number && mine % 101 != 3)",
			all:  verdict{reports.Fail, "a function is right alone"},
			some: verdict{reports.Fail, "a function is right alone"},
		},
		"the lanes move": {
			pattern: `= IDS;`, replacement: "= IDS ^ (which != -1);",
			all: verdict{reports.Fail, "the sub-groups differ"}, some: verdict{reports.Fail, "the sub-groups differ"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			override{Pattern: c.pattern, Replacement: c.replacement}.apply(t)
			w := testdriver.Worker(t, testdriver.Intel)
			expect := func(what string, got reports.Result, want verdict) {
				if got.Status != want.status || !strings.HasPrefix(got.Cause, want.cause) {
					t.Errorf("%s: %s, want %v\n%s", what, got.Status, want, got.Message)
				}
			}
			for name, want := range map[string]verdict{all: c.all, some: c.some} {
				outcome, err := w.Run(t.Context(), listed()[name], harness.Settings{Seed: 1})
				if err != nil {
					t.Fatal(err)
				}
				expect(name, outcome.Result, want)
				expect("the batch of "+name, *cmp.Or(outcome.Batch, new(reports.Result)), c.batch)
			}
		})
	}
}

func TestBatchesAreNamedAsCasesAre(t *testing.T) {
	batches := map[string]bool{}
	for _, c := range listed() {
		if c.Batched && c.Batch() != c.Program {
			t.Fatalf("the batch of %s has no name of its own, but %s", c.Name, c.Batch())
		}
		batches[c.Batch()] = c.Batched
	}
	var names harness.Suite
	for name, batched := range batches {
		if batched {
			names = append(names, harness.Case{Name: name, Quick: true, Rule: harness.API("any")})
		}
	}
	if err := names.Validate(); err != nil || len(names) == 0 {
		t.Error(len(names), err)
	}
}

// These two cases share a program, in which each has its own kernel.
const (
	loopsCase = "kernelwriter/control/flow/loops/group=4x3x2/build=optimised"
	gotoCase  = "kernelwriter/control/flow/goto/group=4x3x2/build=optimised"
)

func outcomeOf(t *testing.T, w *isolate.Worker, name string) harness.Outcome {
	t.Helper()
	outcome, err := w.Run(t.Context(), listed()[name], harness.Settings{Seed: 1})
	NewWithT(t).Expect(err).To(Succeed())
	return outcome
}

func TestAWrongKernelFailsOnlyItsOwnCaseOfABundle(t *testing.T) {
	for _, statement := range []string{"return;", "undeclared;"} {
		t.Run(statement, func(t *testing.T) {
			override{Pattern: `(kernel void ckw_loops\d+\([^{]*\{)`, Replacement: "$1 " + statement}.apply(t)
			g, w := NewWithT(t), testdriver.Worker(t, testdriver.Intel)
			g.Expect(outcomeOf(t, w, loopsCase).Result.Status).To(Equal(reports.Fail))
			g.Expect(outcomeOf(t, w, gotoCase).Result.Status).To(Equal(reports.Pass))
		})
	}
}

func TestAKernelThatCrashesTheCompilerCrashesOnlyItsOwnCaseOfABundle(t *testing.T) {
	t.Setenv(fakedriver.Misbehaviour{At: "clBuildProgram", Does: fakedriver.Segfault, Source: "ckw_loops"}.Variable())
	g, w := NewWithT(t), testdriver.Worker(t, testdriver.Fake)
	g.Expect(outcomeOf(t, w, loopsCase).Result.Status).To(Equal(reports.Crash))
	other := outcomeOf(t, w, gotoCase)
	g.Expect(other.Result.Cause).To(Equal("wrong uint32 result"), "the kernel ran, although it does nothing here")
	g.Expect(other.Batch).To(HaveField("Status", reports.Crash))
}

func TestAKernelThatCrashesTheCompilerIsSavedForShrinking(t *testing.T) {
	t.Setenv(fakedriver.Misbehaviour{At: "clBuildProgram", Does: fakedriver.Segfault, Source: "ckw_loops"}.Variable())
	g, settings := NewWithT(t), harness.Settings{Seed: 1, JobFile: filepath.Join(t.TempDir(), "job.json")}
	outcome, err := testdriver.Worker(t, testdriver.Fake).Run(t.Context(), listed()[loopsCase], settings)
	g.Expect(err).To(Succeed())
	g.Expect(outcome.Result.Status).To(Equal(reports.Crash))
	g.Expect(settings.JobFile).To(BeARegularFile())
}
