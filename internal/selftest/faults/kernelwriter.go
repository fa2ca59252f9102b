package faults

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults imitate compiler bugs by rewriting generated kernels. miscompile(pattern, replacement) takes a
// regular expression in which A captures a variable. In the replacement, T($1, n) is the number n in the type of $1.

// displaced makes float functions return a value that is some ULPs nearer to zero than the correctly rounded one. steps
// gives the number of ULPs for each function.
func displaced(steps map[string]int) injection {
	const function = `__attribute__((overloadable)) floatN displaced_NAME(floatN x) {
	floatN r = convert_floatN(NAME(convert_doubleN(x)));
	return select(r, as_floatN(as_intN(r) - STEPS), isnormal(x) && isnormal(r));
}
__attribute__((overloadable)) doubleN displaced_NAME(doubleN x) { return NAME(x); }
#ifdef cl_khr_fp16
__attribute__((overloadable)) halfN displaced_NAME(halfN x) { return NAME(x); }
#endif
`
	const pragmas = `#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
`
	renamers := map[string]func(string) string{}
	for name := range steps {
		renamers[name] = replacer("= "+name+`\(`, "= displaced_"+name+"(", everywhere)
	}
	return rewrite(func(source string) string {
		var head string
		for _, name := range slices.Sorted(maps.Keys(steps)) {
			changed := renamers[name](source)
			if changed == source {
				continue
			}
			source = changed
			for _, width := range []string{"", "2", "3", "4", "8", "16"} {
				fill := strings.NewReplacer("NAME", name, "STEPS", fmt.Sprint(steps[name]), "N", width)
				head += fill.Replace(function)
			}
		}
		if head == "" {
			return source
		}
		return pragmas + head + source
	})
}

// wrongUnoptimised turns ^ into +, in the programs that are built with -cl-opt-disable.
func wrongUnoptimised() injection {
	hook := replacer(`= A \^ A;`, "= $1 XOR $2;", everywhere)
	passOn := rewrite(func(source string) string {
		hooked := hook(source)
		if hooked == source {
			return source
		}
		return "#ifndef XOR\n#define XOR ^\n#endif\n" + hooked
	})
	return func(x *Injector, call *cl.Call) {
		if options := compilerOptions(call); options != nil && strings.Contains(text(options), "-cl-opt-disable") {
			*options = cl.Pointer(cl.Text(text(options) + " -DXOR=+"))
		}
		passOn(x, call)
	}
}

// disclaimAndFlush makes the device report no support for subnormals, and makes floor flush them.
func disclaimAndFlush(x *Injector, call *cl.Call) {
	flushingFloor(x, call)
	c, ok := prototype.As[prototype.GetDeviceInfo](call)
	if !ok || isNull(c.ParamValue) {
		return
	}
	switch cl.Param(c.ParamName.Value) {
	case cl.DeviceSingleFPConfig, cl.DeviceHalfFPConfig:
		view[byte](c.ParamValue)[0] &^= byte(cl.FPDenorm)
	}
}

// flushingFloor does not affect double, in which the square of FLT_MIN is not 0.
var flushingFloor = miscompile(`= floor\(A\)`,
	"= floor(fabs($1) < T($1, FLT_MIN) && T($1, FLT_MIN) * T($1, FLT_MIN) == T($1, 0) ? $1 * T($1, 0) : $1)")

// reassignsInABlock picks an assignment in a branch or a loop to a pointer that already has a value.
func reassignsInABlock(m match) bool {
	earlier := regexp.MustCompile(`\b` + regexp.QuoteMeta(m.captures[0]) + `\s*=\s*&`)
	return m.depth() >= 2 && earlier.MatchString(m.before)
}

const structWithoutAttributes = `(typedef struct \{[^}]*)\} (\w+;)`

var doubles = []harness.Need{harness.Extension("cl_khr_fp64")}

var kernelwriter = []Fault{
	{
		Name:   "kernelwriter/barrier-in-nested-block-dropped",
		Inject: miscompileWhere(`\bbarrier\([^;]*;`, ";", func(m match) bool { return m.depth() >= 3 }),
	},
	{
		Name:   "kernelwriter/third-local-id-is-second",
		Inject: miscompile(`get_local_id\(2\)`, "(get_local_id(1) % get_local_size(2))"),
	},
	{Name: "kernelwriter/round-ties-to-even", Inject: miscompile(`= round\(`, "= rint(")},
	{
		Name:   "kernelwriter/round-adds-a-half",
		Inject: miscompile(`= round\(A\)`, "= copysign(floor(fabs($1) + T($1, 0.5f)), $1)"),
	},
	{Name: "kernelwriter/fabs-keeps-minus-zero", Inject: miscompile(`= fabs\(A\)`, "= $1 < T($1, 0) ? -$1 : $1")},
	{Name: "kernelwriter/fmin-returns-nan", Inject: miscompile(`= fmin\(A, A\)`, "= $1 < $2 ? $1 : $2")},
	{Name: "kernelwriter/fma-not-fused", Inject: miscompile(`= fma\(A, A, A\)`, "= $1 * $2 + $3")},
	{Name: "kernelwriter/exp-4-ulp-low", Needs: doubles, Inject: displaced(map[string]int{"exp": 4})},
	{
		Name: "kernelwriter/floor-flushes-claimed-subnormals",
		Needs: []harness.Need{{Feature: "float subnormals", Met: func(d *cl.Device) bool {
			return cl.FPConfig(d.Int(cl.DeviceSingleFPConfig))&cl.FPDenorm != 0
		}}},
		Inject: flushingFloor,
	},
	{
		Name:   "kernelwriter/saturated-nan-not-zero",
		Inject: miscompile(`(convert_int\d*_sat)\(A\)`, "$1($2 != $2 ? T($2, 1) : $2)"),
	},
	{Name: "kernelwriter/float-conversion-ignores-rtp", Inject: miscompile(`(convert_float\d*)_rtp`, "${1}_rte")},
	{
		Name:   "kernelwriter/vector-select-tests-non-zero",
		Inject: miscompile(`= select\(A, A, A\)`, "= select($1, $2, (__typeof__($3))($3 != T($3, 0)))"),
	},
	{
		Name:   "kernelwriter/shift-count-not-masked",
		Inject: miscompile(`= A << A;`, "= $2 > T($2, 63) ? T($1, 0) : (__typeof__($1))($1 << $2);"),
	},
	{Name: "kernelwriter/division-by-16-shifts", Inject: miscompile(`= A / 16;`, "= $1 >> 4;")},
	{Name: "kernelwriter/inverted-branch-forgets-nan", Inject: miscompile(`if \(A >= A\)`, "if (!($1 < $2))")},
	{
		Name:   "kernelwriter/vstore3-writes-four",
		Inject: miscompile(`vstore3\(A, 0, ([^;]*)\);`, "vstore3($1, 0, $2); ($2)[3] = 0;"),
	},
	{
		Name:   "kernelwriter/vload16-assumes-alignment",
		Inject: miscompile(`vload16\(0, (\([^)]+\))([^;]*)\);`, "vload16(0, $1((size_t)$2 & ~(size_t)3));"),
	},
	{Name: "kernelwriter/printf-drops-zero-flag", Inject: miscompile(`%0(\d+\.\d)`, "%$1")},
	{Name: "kernelwriter/printf-doubles-percent", Inject: miscompile(`%%d`, "%%%%d")},
	{
		// A condition that no work-item meets compares with a kernel parameter, so that the compiler cannot remove the
		// branch. This fault makes one work-item take it.
		Name: "kernelwriter/untaken-exit-taken-by-one-item",
		Inject: miscompileWhere(`if \(A < A\) \{ (break|continue|return|goto)`, "if ($1 == 9) { $3",
			func(m match) bool { return m.isParameter(m.captures[1]) }),
	},
	{Name: "kernelwriter/continue-breaks", Inject: miscompile(`continue;`, "break;")},
	{Name: "kernelwriter/goto-falls-through", Inject: miscompile(`goto \w+;`, ";")},
	{Name: "kernelwriter/switch-never-falls-through", Inject: miscompile(`default:`, "break; default:")},
	{Name: "kernelwriter/global-offset-reads-zero", Inject: miscompile(`get_global_offset\(2\)`, "0")},
	{
		Name:   "kernelwriter/helper-sees-global-id-as-local",
		Inject: miscompile(`(?s)(\(noinline[^}]*?)get_local_id`, "${1}get_global_id"),
	},
	{Name: "kernelwriter/packed-ignored", Inject: miscompile(`__attribute__\(\(packed\)\)`, "")},
	{
		Name:   "kernelwriter/struct-members-misaligned",
		Inject: miscompile(structWithoutAttributes, "$1 } __attribute__((packed)) $2"),
	},
	{
		Name:   "kernelwriter/store-to-argument-lost",
		Inject: miscompileWhere(`A =[^=;][^;]*;`, ";", func(m match) bool { return m.isParameter(m.captures[0]) }),
	},
	{Name: "kernelwriter/pointer-choice-lost", Inject: miscompileWhere(`A = &[^;]*;`, ";", reassignsInABlock)},
	{Name: "kernelwriter/atomic-or-is-xor", Inject: miscompile(`atomic_or\(`, "atomic_xor(")},
	{
		Name:   "kernelwriter/cmpxchg-always-stores",
		Inject: miscompile(`atomic_cmpxchg\(([^,]+), [^,]+,`, "atomic_xchg($1,"),
	},
	{Name: "kernelwriter/async-copy-ignores-stride", Inject: miscompile(`, 3, 0\); wait`, ", 1, 0); wait")},
	{Name: "kernelwriter/wrong-only-unoptimised", Inject: wrongUnoptimised()},
	{Name: "kernelwriter/reloaded-binary-loses-a-group", Inject: droppingLastGroup("clCreateProgramWithBinary")},

	{
		Name: "kernelwriter/functions-at-their-ulp-limits", Legal: true, Needs: doubles,
		Inject: displaced(map[string]int{"sqrt": 2, "exp": 2, "log": 2, "tanh": 4, "erf": 15}),
	},
	{
		Name:   "kernelwriter/fmin-prefers-the-other-zero",
		Legal:  true,
		Inject: miscompile(`= (fmin|fmax)\(A, A\)`, "= $1($3, $2)"),
	},
	{
		Name: "kernelwriter/structs-padded-more", Legal: true,
		Inject: miscompile(structWithoutAttributes, "$1 char more[16]; } $2"),
	},
	{Name: "kernelwriter/alignment-capped", Legal: true, Inject: miscompile(`aligned\(\d+\)`, "aligned(8)")},
	{Name: "kernelwriter/subnormals-disclaimed-and-flushed", Legal: true, Inject: disclaimAndFlush},
}
