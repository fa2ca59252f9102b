package faults

import (
	"fmt"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// The faults of a compiler are made by rewriting the source of emitted kernels, which has one operation to a line.
const emittedKernel = "kernel void ckw_"

// The patterns of miscompile use A for a variable or a swizzle of one, which they capture.
// In a replacement, T(x, n) is the number n in the type of x.
var (
	operandPattern = strings.NewReplacer("A", `(t\d+_[\w.]+)`)
	typedNumber    = regexp.MustCompile(`T\((\$\d), ([^)]+)\)`)
)

func miscompiler(pattern, replacement string) func(string) string {
	re := regexp.MustCompile(operandPattern.Replace(pattern))
	replacement = typedNumber.ReplaceAllString(replacement, "(__typeof__($1))($2)")
	return func(source string) string {
		if !strings.Contains(source, emittedKernel) {
			return source
		}
		return re.ReplaceAllString(source, replacement)
	}
}

func miscompile(pattern, replacement string) injection {
	return rewrite(miscompiler(pattern, replacement))
}

// displaced makes float functions return the value so many steps nearer zero than the correctly rounded one.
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
	return rewrite(func(source string) string {
		var head string
		for _, name := range []string{"erf", "exp", "log", "sqrt", "tanh"} {
			if steps[name] == 0 || !strings.Contains(source, emittedKernel) || !strings.Contains(source, "= "+name+"(") {
				continue
			}
			source = strings.ReplaceAll(source, "= "+name+"(", "= displaced_"+name+"(")
			for _, width := range []string{"", "2", "3", "4", "8", "16"} {
				head += strings.NewReplacer("NAME", name, "STEPS", fmt.Sprint(steps[name]), "N", width).Replace(function)
			}
		}
		if head == "" {
			return source
		}
		return "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n" + head + source
	})
}

// wrongUnoptimised makes an exclusive or an addition, in the programs that are built with -cl-opt-disable.
func wrongUnoptimised() injection {
	hook := miscompiler(`= A \^ A;`, "= $1 XOR $2;")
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

// disclaimAndFlush has floor flush subnormals, on a device that says that it has none.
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

// flushingFloor spares double, in which the square of FLT_MIN is not 0.
var flushingFloor = miscompile(`= floor\(A\)`,
	"= floor(fabs($1) < T($1, FLT_MIN) && T($1, FLT_MIN) * T($1, FLT_MIN) == T($1, 0) ? $1 * T($1, 0) : $1)")

var doubles = []harness.Need{harness.Extension("cl_khr_fp64")}

var kernelwriter = []Fault{
	{Name: "kernelwriter/barrier-in-nested-block-dropped", Inject: miscompile(`(?m)^ {12,}barrier\(.*$`, "")},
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
		Inject: miscompile(`vstore3\(A, 0, (.*)\);`, "vstore3($1, 0, $2); ($2)[3] = 0;"),
	},
	{
		Name:   "kernelwriter/vload16-assumes-alignment",
		Inject: miscompile(`vload16\(0, (\([^)]+\))(.*)\);`, "vload16(0, $1((size_t)$2 & ~(size_t)3));"),
	},
	{Name: "kernelwriter/printf-drops-zero-flag", Inject: miscompile(`%0(\d+\.\d)`, "%$1")},
	{Name: "kernelwriter/printf-doubles-percent", Inject: miscompile(`%%d`, "%%%%d")},
	{Name: "kernelwriter/untaken-exit-taken-by-one-item", Inject: miscompile(`if \(A < a0_in_offset\)`, "if ($1 == 9)")},
	{Name: "kernelwriter/continue-breaks", Inject: miscompile(`continue;`, "break;")},
	{Name: "kernelwriter/goto-falls-through", Inject: miscompile(`goto label\d+;`, "")},
	{Name: "kernelwriter/switch-never-falls-through", Inject: miscompile(`default:`, "break; default:")},
	{Name: "kernelwriter/global-offset-reads-zero", Inject: miscompile(`get_global_offset\(2\)`, "0")},
	{Name: "kernelwriter/helper-sees-global-id-as-local", Inject: miscompile(`(?s)(\(noinline[^}]*?)get_local_id`, "${1}get_global_id")},
	{Name: "kernelwriter/packed-ignored", Inject: miscompile(`__attribute__\(\(packed\)\)`, "")},
	{
		Name:   "kernelwriter/struct-members-misaligned",
		Inject: miscompile(`(typedef struct \{.*) \} (s\d)`, "$1 } __attribute__((packed)) $2"),
	},
	{Name: "kernelwriter/store-to-argument-lost", Inject: miscompile(`(?m)^ +a\d+_data = .*$`, "")},
	{Name: "kernelwriter/pointer-choice-lost", Inject: miscompile(`(?m)^ {8}t\d+_p = &.*$`, "")},
	{Name: "kernelwriter/atomic-or-is-xor", Inject: miscompile(`atomic_or\(`, "atomic_xor(")},
	{Name: "kernelwriter/cmpxchg-always-stores", Inject: miscompile(`atomic_cmpxchg\(([^,]+), [^,]+,`, "atomic_xchg($1,")},
	{Name: "kernelwriter/async-copy-ignores-stride", Inject: miscompile(`, 3, 0\); wait`, ", 1, 0); wait")},
	{Name: "kernelwriter/wrong-only-unoptimised", Inject: wrongUnoptimised()},
	{Name: "kernelwriter/reloaded-binary-loses-a-group", Inject: losingAGroup("clCreateProgramWithBinary")},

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
		Inject: miscompile(`(typedef struct \{.*) \} (s\d)`, "$1 char more[16]; } $2"),
	},
	{Name: "kernelwriter/alignment-capped", Legal: true, Inject: miscompile(`aligned\(\d+\)`, "aligned(8)")},
	{Name: "kernelwriter/subnormals-disclaimed-and-flushed", Legal: true, Inject: disclaimAndFlush},
}
