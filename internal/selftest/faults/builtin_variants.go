package faults

import (
	"maps"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// These injected faults show only with a certain build option, or where the compiler knows something of an operand. In
// the calls that suites/kernelwriter/internal/calls generates, a float constant is written as ((float)(0x1p-01f)).

// rewritingIf replaces each call of a function on one float, in the programs for which a condition of the preprocessor
// holds. replacements maps the function's name to an expression in x.
func rewritingIf(condition string, replacements map[string]string) injection {
	return rewrite(func(source string) string {
		for _, name := range slices.Sorted(maps.Keys(replacements)) {
			call := "= " + name + "(ARGUMENT(a, float))"
			if !strings.Contains(source, call) {
				continue
			}
			macro := "#define CHANGED_" + name + "(x) "
			source = "#if " + condition + "\n" + macro + "(" + replacements[name] + ")\n#else\n" +
				macro + name + "(x)\n#endif\n" +
				strings.ReplaceAll(source, call, "= CHANGED_"+name+"(ARGUMENT(a, float))")
		}
		return source
	})
}

// implying makes one build option bring another with it.
func implying(option, implied string) injection {
	return func(x *Injector, c *cl.Call) {
		if options := compilerOptions(c); options != nil && strings.Contains(text(options), option) {
			*options = cl.Pointer(cl.Text(text(options) + " " + implied))
		}
		x.Do(c)
	}
}

const fastRelaxedMath = "defined __FAST_RELAXED_MATH__"

var builtinVariants = []Fault{
	{
		Name:   "kernelwriter/fast-sin-has-nine-bits",
		Inject: rewritingIf(fastRelaxedMath, map[string]string{"sin": "rint(sin(x) * 512) / 512"}),
	},
	{
		Name:   "kernelwriter/fast-round-adds-a-half",
		Inject: rewritingIf(fastRelaxedMath, map[string]string{"round": "floor(x + 0.5f)"}),
	},
	{
		Name:   "kernelwriter/no-signed-zeros-relaxes-everything",
		Inject: implying("-cl-no-signed-zeros", "-cl-fast-relaxed-math"),
	},
	{
		Name:   "kernelwriter/mad-enable-flushes-subnormals",
		Inject: implying("-cl-mad-enable", "-cl-denorms-are-zero"),
	},
	{
		Name: "kernelwriter/fmax-of-opencl-c-1-1-keeps-a-nan",
		Inject: replacingMatches(`= fmax\((ARGUMENT\(a, float4\)), (ARGUMENT\(b, float4\))\)`,
			"= __OPENCL_C_VERSION__ == 110 ? select($2, $1, $1 > $2) : fmax($1, $2)"),
	},
	{
		Name:   "kernelwriter/constant-fmod-is-folded-as-remainder",
		Inject: replacingMatches(`= fmod(\(\(\(float\)\([^A]*?, \(\(float\)\([-0])`, "= remainder$1"),
	},
	{
		Name:   "kernelwriter/constant-round-is-folded-as-rint",
		Inject: replacingMatches(`= round(\(\(\(float\)\(-?0x)`, "= rint$1"),
	},
	{
		Name:   "kernelwriter/constant-half-is-rounded-to-nearest",
		Inject: replacing("vstore_half_rtz(((float)(", "vstore_half_rte(((float)("),
	},
	{
		Name:   "kernelwriter/pow-of-one-half-becomes-sqrt",
		Inject: replacing("pow(ARGUMENT(a, float), ((float)(0x1p-01f)))", "sqrt(ARGUMENT(a, float))"),
	},
	{
		Name:   "kernelwriter/magnitude-is-taken-for-a-number",
		Inject: replacing("isnan(((float)(fabs(ARGUMENT(a, float)))))", "0"),
	},
	{
		Name: "kernelwriter/fast-functions-are-derived", Legal: true,
		Inject: rewritingIf(fastRelaxedMath, map[string]string{
			"expm1": "exp(x) - 1",
			"log1p": "log(x + 1)",
			"tan":   "sin(x) * (1.0f / cos(x))",
			"cosh":  "0.5f * (exp(x) + exp(-x))",
			"asinh": "log(x + sqrt(x * x + 1))",
			"exp10": "exp2(x * log2(10.0f))",
		}),
	},
}
