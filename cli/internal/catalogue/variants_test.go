package catalogue

import (
	"testing"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

func TestVerdictsWithBuildOptionsConstantsAndSweeps(t *testing.T) {
	const (
		float    = "/type=float/width=1/form=plain"
		fast     = "/option=fast_relaxed_math" + float
		relaxed  = "kernelwriter/relaxed/"
		folding  = "kernelwriter/folding/"
		halfSine = "kernelwriter/sweep/sin/type=half/width=4/form=plain"
		intSum   = "kernelwriter/op/elementwise/op=add/type=int32/edges=true"

		pass, warn, fail = reports.Pass, reports.Warn, reports.Fail
	)
	subtracts := override{Pattern: `(t\d+_result\w*) = ` + variable + ` [+*] `, Replacement: "$1 = $2 - "}
	type verdicts map[string]reports.Status
	for name, c := range map[string]struct {
		override override
		fault    string
		options  string // of the run
		want     verdicts
	}{
		"no fault": {want: verdicts{
			relaxed + "sin" + fast: pass, halfSine: pass, folding + "pow/operands=partly_constant" + float: pass,
		}},
		"a coarse sine": {fault: "fast-sin-has-nine-bits", want: verdicts{
			relaxed + "sin" + fast: fail,
			relaxed + "sin/option=fast_relaxed_math/std=1.2/type=float/width=1/form=plain": warn,
			"kernelwriter/builtin/sin" + float:                                             pass,
		}},
		"a coarse sine by the run's options": {
			fault: "fast-sin-has-nine-bits", options: "-cl-fast-relaxed-math -cl-std=CL3.0",
			want: verdicts{"kernelwriter/builtin/sin" + float: fail, "kernelwriter/builtin/exp" + float: pass},
		},
		"a wrong tie": {fault: "fast-round-adds-a-half", want: verdicts{relaxed + "round" + fast: fail}},
		"derived functions": {fault: "fast-functions-are-derived", want: verdicts{
			relaxed + "expm1" + fast: pass, relaxed + "log1p" + fast: pass, relaxed + "tan" + fast: pass,
			relaxed + "cosh" + fast: pass, relaxed + "asinh" + fast: pass, relaxed + "exp10" + fast: pass,
		}},
		"a NaN that is assumed away": {
			fault: "no-signed-zeros-relaxes-everything",
			want:  verdicts{relaxed + "fmax/option=no_signed_zeros" + float: fail},
		},
		"subnormals that are flushed": {
			fault: "mad-enable-flushes-subnormals",
			want:  verdicts{relaxed + "operator_mul/option=mad_enable" + float: fail},
		},
		"one version's library": {fault: "fmax-of-opencl-c-1-1-keeps-a-nan", want: verdicts{
			"kernelwriter/version/fmax/std=1.1/type=float/width=4/form=plain": fail,
			"kernelwriter/version/fmax/std=1.2/type=float/width=4/form=plain": pass,
		}},
		"constants": {
			fault: "constant-fmod-is-folded-as-remainder",
			want:  verdicts{folding + "fmod/operands=constant" + float: fail},
		},
		"a constant tie": {
			fault: "constant-round-is-folded-as-rint",
			want:  verdicts{folding + "round/operands=constant" + float: fail},
		},
		"a constant half": {
			fault: "constant-half-is-rounded-to-nearest",
			want:  verdicts{folding + "vstore_half_rtz/operands=constant" + float: fail},
		},
		"one wrong load of a half": {
			override: override{Pattern: `halves = x;`, Replacement: "halves = x + (x == 0x1234);"},
			want:     verdicts{"kernelwriter/sweep/vload_half/type=ushort/width=1/form=plain": fail},
		},
		"one constant": {
			fault: "pow-of-one-half-becomes-sqrt",
			want:  verdicts{folding + "pow/operands=partly_constant" + float: fail},
		},
		"a range": {
			fault: "magnitude-is-taken-for-a-number",
			want:  verdicts{folding + "isnan/operands=ranged" + float: fail},
		},
		"one wrong half": {
			override: override{
				Pattern: `= sin\(x\)`, Replacement: "= sin(x) + (x == 1234 ? (half4)0.01f : (half4)-0.0f)",
			},
			want: verdicts{halfSine: fail},
		},
		"a wrong generated kernel with unsafe options": {
			override: subtracts, options: "-cl-fast-relaxed-math",
			want: verdicts{floatProduct: warn, intSum: fail},
		},
		"a wrong generated kernel with an option that cannot explain it": {
			override: subtracts, options: "-cl-no-signed-zeros",
			want: verdicts{floatProduct: fail},
		},
		"a lost sign with an option that allows it": {
			override: override{Pattern: `= (floor\(.*\));`, Replacement: "= copysign($1, $1 + 0.5f);"},
			options:  "-cl-no-signed-zeros",
			want:     verdicts{floatFloor: warn},
		},
		"random programs with unsafe options": {
			options: "-cl-fast-relaxed-math",
			want:    verdicts{"kernelwriter/random/programs/batch=0/build=optimised": warn},
		},
		"another suite's floats": {options: "-cl-mad-enable", want: verdicts{writeOfNaN: warn}},
	} {
		t.Run(name, func(t *testing.T) {
			c.override.apply(t)
			config := testdriver.Config(t, testdriver.Intel)
			if c.fault != "" {
				config.Fault = "kernelwriter/" + c.fault
			}
			w := isolate.NewWorker(config)
			defer w.Close()
			for name, want := range c.want {
				listed, found := findListed(name)
				settings := harness.Settings{Seed: 1, Alone: true, BuildOptions: c.options}
				outcome, err := w.Run(t.Context(), listed, settings)
				if got := outcome.Result; !found || err != nil || got.Status != want {
					t.Errorf("%s: %s, want %s: %v\n%s", name, got.Status, want, err, got.Message)
				}
			}
		})
	}
}
