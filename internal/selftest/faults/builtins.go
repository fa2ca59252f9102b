package faults

import (
	"regexp"
	"strings"
)

// These injected faults rewrite kernel source. The patterns match the calls that suites/kernelwriter/internal/calls
// generates, in which the macro ARGUMENT(a, float4) loads the argument a.

// rewritingCalls rewrites each call of a built-in function on a type, such as `sin(ARGUMENT(a, float4))`. In the
// replacement $a, $b and $c are the arguments.
func rewritingCalls(function, scalar, replacement string) injection {
	const others = `(?:, (?P<b>ARGUMENT\(b, \w+\)))?(?:, (?P<c>ARGUMENT\(c, \w+\)))?`
	return replacingMatches(`\b`+function+`\((?P<a>ARGUMENT\(a, `+scalar+`\))`+others+`\)`, replacement)
}

func replacing(old, replacement string) injection {
	return rewrite(func(source string) string { return strings.ReplaceAll(source, old, replacement) })
}

func replacingMatches(pattern, replacement string) injection {
	compiled := regexp.MustCompile(pattern)
	return rewrite(func(source string) string { return compiled.ReplaceAllString(source, replacement) })
}

// builtins are faults in the built-in functions: one for each section of the specification, and one for each way in
// which results are compared.
var builtins = []Fault{
	{Name: "kernelwriter/builtin-hadd-overflows", Inject: rewritingCalls("hadd", `uint\d*`, "(($a + $b) >> 1)")},
	{Name: "kernelwriter/builtin-clz-of-short-counts-an-int", Inject: rewritingCalls("clz", "ushort", "clz((uint)$a)")},
	{
		// get_global_id(2) is 0, but the compiler cannot know that, so it cannot fuse the multiplication and the
		// addition again. A volatile variable would not stop every compiler.
		Name:   "kernelwriter/builtin-fma-is-not-fused",
		Inject: rewritingCalls("fma", "float", "(as_float(as_uint($a * $b) ^ (uint)get_global_id(2)) + $c)"),
	},
	{Name: "kernelwriter/builtin-expm1-cancels", Inject: rewritingCalls("expm1", `float\d*`, "(exp($a) - 1)")},
	{
		Name:   "kernelwriter/builtin-asin-loses-the-sign-of-zero",
		Inject: rewritingCalls("asin", "float", "(asin($a) + 0.0f)"),
	},
	{
		Name:  "kernelwriter/builtin-double-cos-is-6-ulp-off",
		Needs: doubles,
		Inject: rewritingCalls("cos",
			"double", "({ double r = cos($a); fabs(r) < 0.4 ? as_double(as_long(r) + 6) : r; })"),
	},
	{
		Name: "kernelwriter/builtin-modf-stores-the-floor",
		Inject: replacing("modf(ARGUMENT(a, float), room);",
			"modf(ARGUMENT(a, float), room); *room = floor(ARGUMENT(a, float));"),
	},
	{
		Name: "kernelwriter/builtin-frexp-of-infinity-stores-nothing",
		Inject: replacing("frexp(ARGUMENT(a, float),",
			"isinf(ARGUMENT(a, float)) ? ARGUMENT(a, float) : frexp(ARGUMENT(a, float),"),
	},
	{
		Name:   "kernelwriter/builtin-step-takes-equal-as-below",
		Inject: rewritingCalls("step", "float", "($b <= $a ? 0.0f : 1.0f)"),
	},
	{Name: "kernelwriter/builtin-length-overflows", Inject: rewritingCalls("length", `float\d*`, "sqrt(dot($a, $a))")},
	{Name: "kernelwriter/builtin-vector-true-is-1", Inject: rewritingCalls("isless", `float\d+`, "-isless($a, $b)")},
	{
		Name:   "kernelwriter/builtin-scalar-select-tests-the-top-bit",
		Inject: rewritingCalls("select", "int", "((int)$c < 0 ? $b : $a)"),
	},
	{
		Name:   "kernelwriter/builtin-shuffle-ignores-its-mask",
		Inject: rewritingCalls("shuffle", `\w+4`, "shuffle($a, $b - $b)"),
	},
	{Name: "kernelwriter/builtin-vstore-half-ignores-rtp", Inject: replacing("vstore_half_rtp(", "vstore_half_rte(")},
	{Name: "kernelwriter/builtin-vloada-half3-is-packed", Inject: replacing("vloada_half3(", "vload_half3(")},
	{Name: "kernelwriter/builtin-native-sin-is-cos", Inject: rewritingCalls("native_sin", "float", "native_cos($a)")},
	{
		Name: "kernelwriter/builtins-take-their-liberties", Legal: true, Needs: doubles,
		Inject: rewrite(takeLiberties),
	},
}

// inexactCos is 3 ULP from the result in double. Where cos may be relaxed, that result need not be the more exact one.
const inexactCos = `#ifdef __FAST_RELAXED_MATH__
#define INEXACT_COS(x) cos(x)
#else
#define INEXACT_COS(x) ({ float r = cos((double)x); fabs(r) < 0.4f ? as_float(as_int(r) + 3) : r; })
#endif
`

// takeLiberties changes some built-in functions as far as the specification allows.
func takeLiberties(source string) string {
	changed := strings.NewReplacer(
		"= cos(ARGUMENT(a, float))",
		"= INEXACT_COS(ARGUMENT(a, float))",
		"= mad(ARGUMENT(a, float),",
		"= fma(ARGUMENT(a, float),",
		"= fmax(ARGUMENT(a, float), ARGUMENT(b, float))",
		"= fmax(ARGUMENT(b, float), ARGUMENT(a, float))",
		"= lgamma(ARGUMENT(a, float))",
		"= 1.001f * lgamma(ARGUMENT(a, float))",
	).Replace(source)
	if changed == source {
		return source
	}
	return inexactCos + changed
}
