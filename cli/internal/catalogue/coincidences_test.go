package catalogue

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/run/selection"
	"clconform/reports"
)

func TestTheQuickProfileHasEveryTypeInEachTestOfTheCompiler(t *testing.T) {
	isQuick := map[string]bool{} // by the test and the type
	for _, test := range Listed().Under("kernelwriter") {
		for _, c := range (harness.Suite{test}).Cases() {
			segments := strings.Split(c.Name, "/")
			name := segments[1]
			if slices.Contains([]string{"op", "cast", "control", "language", "memory", "builtin"}, name) {
				name += "/" + segments[2]
			}
			for _, segment := range segments {
				key, _, _ := strings.Cut(segment, "=")
				if !c.OnRequest && (key == "type" || key == "from" || key == "to") {
					isQuick[name+" with "+segment] = isQuick[name+" with "+segment] || c.Quick
				}
			}
		}
	}
	if len(isQuick) == 0 {
		t.Fatal("no case has a type")
	}
	for _, name := range slices.Sorted(maps.Keys(isQuick)) {
		if !isQuick[name] {
			t.Error("there is no quick case of", name)
		}
	}
}

// Each fault must change the verdict of some quick case of the test that is meant to tell it.
func TestQuickCasesTellWhatIsRightOnlyByCoincidence(t *testing.T) {
	const language = "kernelwriter/language/"
	for fault, pattern := range map[string]string{
		"kernelwriter/vector-members-align-to-16-at-most":      language + "layout/vectors/in=constant_argument",
		"kernelwriter/double-members-align-to-4":               language + "layout/double",
		"kernelwriter/long-cmpxchg-compares-the-low-half":      language + "atomic/style=old/type=int64",
		"kernelwriter/long-increment-does-not-carry":           language + "atomic/style=old/type=uint64",
		"kernelwriter/store-to-argument-lost":                  language + "argument/type=double",
		"kernelwriter/printf-takes-shorts-for-unsigned":        "kernelwriter/print/plain/type=int16",
		"kernelwriter/short-division-by-16-shifts":             "kernelwriter/op/divisor/type=int16",
		"kernelwriter/ushort-branch-compares-as-signed":        "kernelwriter/control/branch/type=uint16",
		"kernelwriter/goto-in-a-module-falls-through":          "kernelwriter/control/nest_spirv/outer=uneven_loop",
		"subgroup/unoptimised-build-ignores-the-required-size": "subgroup/function/core/*/setting=unoptimised_32",
		"api/child-groups-have-one-dimension":                  "api/language/enqueue/ranges",
	} {
		t.Run(fault, func(t *testing.T) {
			config, query := testdriver.Config(t, testdriver.Intel), selection.Query{Patterns: []string{pattern}}
			config.Fault = fault
			selected, err := query.Select(query.Relevant(Listed()).Cases())
			if err != nil {
				t.Fatal(err)
			}
			w := isolate.NewWorker(config)
			defer w.Close()
			for _, c := range selected.Cases {
				outcome, err := w.Run(t.Context(), c, harness.Settings{Seed: 1})
				if err != nil {
					t.Fatal(err)
				}
				result := outcome.Result
				t.Log(c.Name, result.Status, result.Cause)
				if result.Status == reports.Fail && !strings.Contains(result.Cause, "does not build") {
					return
				}
			}
			t.Error("no case fails, or the injected code does not build")
		})
	}
}

// A kernel that does not build must not spoil the others of its bundle.
func TestAKernelIsJudgedApartFromItsBundle(t *testing.T) {
	const branch = "kernelwriter/control/branch/type="
	for name, c := range map[string]struct {
		pattern string
		want    map[string]reports.Status
	}{
		"one kernel":    {`void ckw_branch0\b`, map[string]reports.Status{"int8": reports.Fail, "uint8": reports.Pass}},
		"only together": {`(?s)ckw_branch0\b.*ckw_branch1\b`, map[string]reports.Status{"float": reports.Fail}},
	} {
		t.Run(name, func(t *testing.T) {
			override{Pattern: c.pattern, Replacement: "@"}.apply(t)
			w := isolate.NewWorker(testdriver.Config(t, testdriver.Intel))
			defer w.Close()
			for typ, want := range c.want {
				listed, found := findListed(branch + typ)
				outcome, err := w.Run(t.Context(), listed, harness.Settings{Seed: 1})
				if got := outcome.Result; !found || err != nil || got.Status != want {
					t.Errorf("%s: %s, want %s: %v\n%s", typ, got.Status, want, err, got.Message)
				}
			}
		})
	}
}
