package catalogue

import (
	"testing"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestEachFileOfFormsNoticesAFaultInItsConstructs(t *testing.T) {
	const usual = "/std=none/build=optimised/inputs=loaded"
	unchanged := isolate.NewWorker(testdriver.Config(t, testdriver.Intel))
	defer unchanged.Close()
	for fault, form := range map[string]string{
		"member-is-never-packed":                  "attribute/packed_member" + usual,
		"returned-bool-is-the-lowest-bit":         "conversion/to_bool/type=int/width=1" + usual,
		"enumerator-counts-from-the-start":        "declaration/enumeration" + usual,
		"constant-shift-count-saturates":          "expression/shift_count_wraps/type=short/width=3" + usual,
		"array-parameter-is-refused":              "function/array_parameter" + usual,
		"rotation-is-a-plain-shift":               "idiom/rotate/type=uchar/width=1" + usual,
		"initialiser-restarts-after-a-designator": "initialiser/designated_member/type=float/width=2" + usual,
		"error-directive-only-warns":              "invalid/error_directive",
		"switch-has-at-most-1022-cases":           "limit/many_cases" + usual,
		"null-pointer-is-not-zero":                "pointer/null/type=int/width=1/space=local" + usual,
		"largest-short-is-one-too-small":          "preprocessor/integer_macros" + usual,
		"precision-of-a-string-is-ignored":        "print/strings" + usual,
		"default-is-not-fallen-into":              "statement/switch_falls_through" + usual,
		"trigraph-for-xor-is-or":                  "token/trigraph" + usual,
		"upper-case-swizzle-is-off-by-one":        "vector/read_components/type=char/width=16" + usual,
		"id-in-a-called-function-has-no-group":    "work_group/id_in_called_function" + usual,
	} {
		t.Run(fault, func(t *testing.T) {
			listed, found := findListed("kernelwriter/source/" + form)
			if !found {
				t.Fatalf("there is no case %s", form)
			}
			config := testdriver.Config(t, testdriver.Intel)
			config.Fault = "kernelwriter/" + fault
			faulty := isolate.NewWorker(config)
			defer faulty.Close()
			for w, want := range map[*isolate.Worker]reports.Status{unchanged: reports.Pass, faulty: reports.Fail} {
				outcome, err := w.Run(t.Context(), listed, harness.Settings{Seed: 1, Alone: true})
				if got := outcome.Result; err != nil || got.Status != want {
					t.Errorf("%s: %s, want %s: %v\n%s", form, got.Status, want, err, got.Message)
				}
			}
		})
	}
}
