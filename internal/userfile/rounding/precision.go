package rounding

import "regexp"

// The precisions, in leading bits that must agree. They are a policy: OpenCL limits the error of each operation, but
// not that of a kernel. Each leaves about 13 bits of its type for errors that add up.
const (
	Exact       = 0
	doubleBits  = 40
	floatBits   = 10 // which is also what OpenCL demands of the half_ functions
	halfBits    = 6
	Approximate = 5 // for operations on whose error OpenCL puts no limit

	// Unknown is the precision of a kernel whose code cannot be read.
	Unknown = floatBits
)

// arithmetic matches an LLVM instruction that computes with a floating-point type.
func arithmetic(typ string) *regexp.Regexp {
	const operation = `(fadd|fsub|fmul|fdiv|fcmp|fptrunc|sitofp|uitofp|call)`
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
	{arithmetic("float"), floatBits},
	{arithmetic("double"), doubleBits},
}

// PrecisionOf gives the precision of the LLVM instructions that a kernel can reach.
func PrecisionOf(code string) int {
	for _, p := range precisions {
		if p.code.MatchString(code) {
			return p.bits
		}
	}
	return Exact
}
