package faults

// language has faults in a compiler's handling of one construct of C. Generated kernels do not use these constructs, or
// not in the way that shows the fault.
var language = []Fault{
	{Name: "kernelwriter/member-is-never-packed", Inject: replacing("] __attribute__((packed));", "];")},
	{
		Name:   "kernelwriter/returned-bool-is-the-lowest-bit",
		Inject: replacingMatches(`(?m)^(bool \w+\(\w+ x\) \{ return) x;`, "$1 (int)x & 1;"),
	},
	{
		Name:   "kernelwriter/enumerator-counts-from-the-start",
		Inject: replacingMatches(`(enum \w+ \{ \w+, \w+ = \d+, \w+),`, "$1 = 2,"),
	},
	{Name: "kernelwriter/constant-shift-count-saturates", Inject: replacingMatches(`\b(\w+) << 66\b`, "($1 ^ $1)")},
	{
		Name: "kernelwriter/array-parameter-is-refused", BreaksBuild: true,
		Inject: replacingMatches(`\(const int (\w+)\[2\]\)`, "(global const int *$1)"),
	},
	{
		Name:   "kernelwriter/rotation-is-a-plain-shift",
		Inject: replacingMatches(`return (\w+ << \w+) \| \w+ >> \(\w+ - \w+\);`, "return $1;"),
	},
	{
		Name: "kernelwriter/initialiser-restarts-after-a-designator",
		Inject: replacingMatches(`(\{(\.\w+)\[1\]\.low = [^;]*?\)\)), (\w+\(\d+\))`,
			"$1, $2[0].low = $3, $2[1].high = 0"),
	},
	{Name: "kernelwriter/switch-has-at-most-1022-cases", Inject: replacingMatches(`\n\tcase 1022: .*`, "")},
	{Name: "kernelwriter/null-pointer-is-not-zero", Inject: replacingMatches(`(T \*\w+) = 0,`, "$1 = (SPACE T *)16,")},
	{
		Name:   "kernelwriter/largest-short-is-one-too-small",
		Inject: prepend("SHRT_MAX", "#undef SHRT_MAX\n#define SHRT_MAX 32766"),
	},
	{Name: "kernelwriter/error-directive-only-warns", Inject: replacing("\n#error ", "\n#warning ")},
	{Name: "kernelwriter/precision-of-a-string-is-ignored", Inject: replacing("%.2s", "%s")},
	{
		Name:   "kernelwriter/default-is-not-fallen-into",
		Inject: replacingMatches(`(\tcase \d+: .*;)(\n\tdefault:)`, "$1 break;$2"),
	},
	{Name: "kernelwriter/trigraph-for-xor-is-or", Inject: replacing("??'", "|")},
	{Name: "kernelwriter/upper-case-swizzle-is-off-by-one", Inject: replacingMatches(`(\.S[0-9A-F]*)A`, "${1}B")},
	{
		Name:   "kernelwriter/id-in-a-called-function-has-no-group",
		Inject: replacingMatches(`(\(void\) \{ return) get_group_id\(0\)`, "$1 0"),
	},
}
