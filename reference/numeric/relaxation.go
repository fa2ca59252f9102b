package numeric

import (
	"math"
	"strings"
)

// Relaxations is a set of the liberties that build options give a compiler's floating-point arithmetic.
type Relaxations uint8

// The relaxations, each named after its option (OpenCL API, "Math Intrinsics Options" and "Optimization Options").
const (
	DenormsAreZero Relaxations = 1 << iota // subnormal floats and doubles may be flushed
	MadEnable                              // a * b + c may be computed as mad
	NoSignedZeros                          // the sign of a zero may be ignored
	FiniteMathOnly                         // no operand or result is an infinity or a NaN
	UnsafeMath                             // wider error limits apply to float, and edge cases may be wrong
)

const unsafeMathAndImplied = UnsafeMath | NoSignedZeros | MadEnable | DenormsAreZero

var relaxingOptions = []struct {
	name   string
	allows Relaxations
}{
	{"-cl-fast-relaxed-math", FiniteMathOnly | unsafeMathAndImplied},
	{"-cl-unsafe-math-optimizations", unsafeMathAndImplied},
	{"-cl-finite-math-only", FiniteMathOnly},
	{"-cl-no-signed-zeros", NoSignedZeros},
	{"-cl-mad-enable", MadEnable},
	{"-cl-denorms-are-zero", DenormsAreZero},
}

// RelaxingOptions lists the build options that allow a relaxation.
func RelaxingOptions() (names []string) {
	for _, option := range relaxingOptions {
		names = append(names, option.name)
	}
	return names
}

// RelaxationsOf returns what a program's build options allow.
func RelaxationsOf(options string) (allowed Relaxations) {
	for word := range strings.FieldsSeq(options) {
		for _, option := range relaxingOptions {
			if option.name == strings.Trim(word, `"'`) {
				allowed |= option.allows
			}
		}
	}
	return allowed
}

// Allow reports whether r has any of the given relaxations.
func (r Relaxations) Allow(anyOf Relaxations) bool { return r&anyOf != 0 }

// Affect reports whether an interval holds a value that the relaxations allow a compiler to change or to ignore.
func (r Relaxations) Affect(f Format, i Interval) bool {
	nonFinite := i.NaN || math.IsInf(i.Lo, 0) || math.IsInf(i.Hi, 0)
	// A result that rounds to 0 or to the least normal value may have been subnormal before.
	tiny := f != Binary16 && i.Lo <= f.MinNormal() && i.Hi >= -f.MinNormal()
	return r.Allow(FiniteMathOnly|UnsafeMath) && nonFinite ||
		r.Allow(DenormsAreZero) && tiny ||
		r.Allow(NoSignedZeros) && i.Contains(0)
}
