package rounding

import (
	"regexp"

	"clconform/internal/spirv"
)

// The precisions, in leading bits that must agree. They are a policy: OpenCL limits the error of each operation, but
// not that of a kernel. Each leaves about 13 bits of its type for errors that add up.
const (
	Exact       = 0
	doubleBits  = 40
	floatBits   = 10
	halfBits    = 6
	Approximate = 5 // for operations on whose error OpenCL puts no limit

	// Unknown is the precision of a kernel whose code cannot be read.
	Unknown = floatBits
)

// arithmetic matches an LLVM instruction that computes with a floating-point type.
func arithmetic(typ string) *regexp.Regexp {
	const operation = `(fadd|fsub|fmul|fdiv|fptrunc|sitofp|uitofp|call)`
	return regexp.MustCompile(` ` + operation + `( .*)?[ (]` + typ + `[ ,>]`)
}

// precisions is tried in order, so the least precise operation of a kernel decides.
var precisions = []struct {
	code *regexp.Regexp
	bits int
}{
	{regexp.MustCompile(`@_Z\d+native_`), Approximate},
	// In the constants of a sampler, CLK_FILTER_LINEAR is 32 and all the others add up to less than 16.
	{regexp.MustCompile(`@__translate_sampler_initializer\(i32 (3[2-9]|4\d)\)`), Approximate},
	{arithmetic("half"), halfBits},
	{regexp.MustCompile(`@_Z\d+(half_|fast_)`), halfBits}, // one such call may have an error of 8192 ULP
	{arithmetic("float"), floatBits},
	{arithmetic("double"), doubleBits},
}

// noArithmetic matches what names a floating-point type and rounds nothing: a pointer's type, a built-in function that
// moves values, and a call to one of the program's own functions, whose body is looked at anyway.
var noArithmetic = regexp.MustCompile(`(\w+|<\d+ x \w+>)( addrspace\(\d+\))?\*|` +
	`.*@_Z\d+(vload\d|vstore\d|shuffle|select|async_work_group).*|.* call spir_func [^@\n]*@[^_].*`)

// PrecisionOf gives the precision of the LLVM instructions that a kernel can reach.
func PrecisionOf(code string) int {
	code = noArithmetic.ReplaceAllString(code, "")
	for _, p := range precisions {
		if p.code.MatchString(code) {
			return p.bits
		}
	}
	return Exact
}

var bitsOfWidth = map[int]int{0: Exact, 16: halfBits, 32: floatBits, 64: doubleBits}

// PrecisionOfModule gives the precision of a kernel in a SPIR-V module.
func PrecisionOfModule(u spirv.Uses) int {
	if u.Approximations {
		return Approximate
	}
	return bitsOfWidth[u.FloatWidth]
}
