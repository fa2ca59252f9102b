package catalogue

import (
	"strings"
	"testing"

	"clconform/reports"
)

// The functions' cases share kernels, and what is wrong with one function or kernel must not be laid on another.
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
		all, some            verdict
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
			all:  verdict{reports.Warn, "a function builds alone"},
			some: verdict{reports.Warn, "a function builds alone"},
		},
		"one crashes": {
			pattern: callOfAll, replacement: "r = *(global volatile int *)8",
			all: verdict{reports.Crash, "the worker died"}, some: pass,
		},
		"the batch crashes": {
			pattern: sharing, replacement: "if (which == number + *(global volatile int *)8)",
			all:  verdict{reports.Warn, "the driver does not survive"},
			some: verdict{reports.Warn, "the driver does not survive"},
		},
		"the batch is wrong": {
			pattern: sharing, replacement: "if (which == number && mine % 101 != 3)",
			all: verdict{reports.Fail, "a function is right alone"}, some: verdict{reports.Fail, "a function is right alone"},
		},
		"the lanes move": {
			pattern: `= IDS;`, replacement: "= IDS ^ (which != -1);",
			all: verdict{reports.Fail, "the sub-groups differ"}, some: verdict{reports.Fail, "the sub-groups differ"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := disguised(t, disguise{Pattern: c.pattern, Replacement: c.replacement})
			for name, want := range map[string]verdict{all: c.all, some: c.some} {
				if got := run(name); got.Status != want.status || !strings.HasPrefix(got.Cause, want.cause) {
					t.Errorf("%s: %s, want %v\n%s", name, got.Status, want, got.Message)
				}
			}
		})
	}
}
