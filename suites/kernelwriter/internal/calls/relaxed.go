package calls

import (
	"slices"
	"sync"

	"clconform/reference/numeric"
	"clconform/suites/internal/builtin"
)

// relaxedCalls has each floating-point function, operator and conversion with each option that relaxes the arithmetic.
var relaxedCalls = sync.OnceValue(func() (calls []call) {
	var variants []variant
	for _, option := range numeric.RelaxingOptions() {
		variants = append(variants, variant{option: option})
	}
	// Most applications give no -cl-std and so get OpenCL C 1.2, for which a driver may have another fast library.
	variants = append(variants, variant{option: fastMath, language: 120})
	for _, f := range everyOperation() {
		for turn, v := range variants {
			assumesFinite := numeric.RelaxationsOf(v.option).Allow(numeric.FiniteMathOnly | numeric.UnsafeMath)
			switch {
			case f.Name == "nan" && assumesFinite, f.Name == "vec_step":
			case f.Form != builtin.Plain && f.Form != builtin.Private:
			case v == variant{option: fastMath} && f.Section != builtin.Conversions:
				calls = append(calls, scalarAndVector(f, v, turn)...)
			default:
				calls = append(calls, rotated(f, v, turn)...)
			}
		}
	}
	calls = slices.DeleteFunc(calls, func(c call) bool { return !c.involvesFloats() })
	quick := append(onOtherTypes(variant{option: "-cl-no-signed-zeros"}, "convert_float"), quickRelaxed...)
	return withQuick(calls, quick, everyOperation())
})

const fastMath = "-cl-fast-relaxed-math"

// quickRelaxed has the whole table of unsafe limits with the option that applications use most. With each other option
// it has calls that the option changes, and calls that it must not change.
var quickRelaxed = []quickRow{
	{variant{option: fastMath}, float1, `
		operator_div operator_reciprocal operator_mul_add operator_less convert_int_sat_rte
		acos acosh acospi asin asinh asinpi atan atanh atanpi atan2 atan2pi cbrt cos cosh cospi exp exp2 exp10 expm1
		log log2 log10 log1p pow pown powr rootn sin sincos sinh sinpi tan tanh tanpi
		sqrt rsqrt fma fmod floor round rint half_cos`},
	{variant{option: fastMath}, float4, "operator_div exp log sin"},
	{variant{option: fastMath}, double1, "sin"},
	{variant{option: fastMath, language: 120}, float1, "sin convert_int_rtn"},
	{variant{option: "-cl-unsafe-math-optimizations"}, float1, "operator_div operator_add exp log2 rint ilogb"},
	{variant{option: "-cl-finite-math-only"}, float1, "operator_div operator_mul fmin copysign signbit sqrt"},
	{variant{option: "-cl-no-signed-zeros"}, float1, `
		operator_sub operator_not_equal fmax isnan isinf convert_int_rtn`},
	{variant{option: "-cl-mad-enable"}, float1, "operator_mul_add operator_mul fma isnan"},
	{variant{option: "-cl-denorms-are-zero"}, float1, "operator_mul operator_equal frexp isnan vstore_half_rte"},
	{variant{option: "-cl-denorms-are-zero"}, float4, "minmag"},
	{variant{option: "-cl-denorms-are-zero"}, float8, "rsqrt"},
}
