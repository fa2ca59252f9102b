package faults

// These injected faults imitate a compiler that gets one way of writing C wrong. The kernel writer's plain style has
// none of these forms, so only a program with other spellings shows them.
var spellings = []Fault{
	{
		// Short literals are left alone, because they may be indices.
		Name:   "kernelwriter/spelling-octal-read-as-decimal",
		Inject: miscompile(`([^\w.])0([1-7][0-7]{3,8})\b`, "$1$2"),
	},
	{
		Name:   "kernelwriter/spelling-enumerator-has-16-bits",
		Inject: miscompile(`enum \{ (\w+) =([^}]*)\}`, "enum { $1 = (short)($2) }"),
	},
	{
		Name:   "kernelwriter/spelling-reversed-subscript-loses-index",
		Inject: miscompile(`\(A\)(?:\[|<:)A(?:\]|:>)`, "$2[0]"),
	},
	{Name: "kernelwriter/spelling-shift-assignment-goes-left", Inject: miscompile(`>>=`, "<<=")},
	{
		Name:   "kernelwriter/spelling-pointer-sum-loses-offset",
		Inject: miscompile(`\(\*\(A \+ A\)\)`, "(*$1)"),
	},
	{
		Name:   "kernelwriter/spelling-switch-sees-true-as-minus-one",
		Inject: miscompile(`switch \(\(int\)\(`, "switch (-(int)("),
	},
}
