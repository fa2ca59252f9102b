// Package numeric models the scalar types of OpenCL C ([Number]) and its floating-point formats: rounding, units in
// the last place, and the intervals by which inexact results are judged.
//
// Values are passed as float64, which holds every half, float and double exactly. A
// [Format] says which of them a device can store.
package numeric

import (
	"fmt"
	"math"
)

// Rounding is one of the four IEEE 754 rounding modes.
type Rounding uint8

// The rounding modes. The zero value is the default mode of OpenCL C.
const (
	NearestEven Rounding = iota
	TowardZero
	TowardPositive
	TowardNegative
)

// String returns the mode's OpenCL C suffix without its underscore, such as "rte".
func (r Rounding) String() string {
	if r > TowardNegative {
		return fmt.Sprintf("Rounding(%d)", uint8(r))
	}
	return [...]string{"rte", "rtz", "rtp", "rtn"}[r]
}

// Integer rounds x to a whole number.
func (r Rounding) Integer(x float64) float64 {
	switch r {
	case TowardZero:
		return math.Trunc(x)
	case TowardPositive:
		return math.Ceil(x)
	case TowardNegative:
		return math.Floor(x)
	default:
		return math.RoundToEven(x)
	}
}

// Format is an IEEE 754 binary format.
type Format uint8

// The formats of OpenCL C's float, half and double.
const (
	Binary32 Format = iota
	Binary16
	Binary64
)

var formats = [...]struct {
	fraction, minExponent int
	max                   float64
}{
	Binary32: {23, -126, math.MaxFloat32},
	Binary16: {10, -14, 65504},
	Binary64: {52, -1022, math.MaxFloat64},
}

func pow2(e int) float64 {
	if e < -1022 {
		return math.Ldexp(1, e)
	}
	return math.Float64frombits(uint64(e+1023) << 52)
}

// Max returns the largest finite value.
func (f Format) Max() float64 { return formats[f].max }

// MinNormal returns the smallest positive value that is not subnormal.
func (f Format) MinNormal() float64 { return pow2(formats[f].minExponent) }

// Subnormal reports whether x is not zero and smaller in magnitude than MinNormal.
func (f Format) Subnormal(x float64) bool { return x != 0 && math.Abs(x) < f.MinNormal() }

// spacing returns the gap between the values of the binade (the range between two powers of two) that holds x, as if
// the exponent had no upper limit.
func (f Format) spacing(x float64) float64 {
	exponent := int(math.Float64bits(x)>>52&0x7ff) - 1023
	return pow2(max(exponent, formats[f].minExponent) - formats[f].fraction)
}

// Round rounds x to the format. It keeps subnormals, the sign of zero and NaN,
// and overflows to infinity or to Max as the mode dictates.
func (f Format) Round(x float64, mode Rounding) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	step := f.spacing(x)
	y := mode.Integer(x/step) * step
	if math.Abs(y) <= f.Max() {
		return y
	}
	if mode == TowardZero || mode == TowardPositive && x < 0 || mode == TowardNegative && x > 0 {
		return math.Copysign(f.Max(), x)
	}
	return math.Copysign(math.Inf(1), x)
}

// ULP returns the unit in the last place at the real number x, as OpenCL C
// defines it in "Relative Error as ULPs": the gap between the two values that
// enclose x, or between the two nearest to it. At a power of two that is the
// smaller gap, and beyond Max it is the gap below Max.
func (f Format) ULP(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return f.spacing(math.Nextafter(min(math.Abs(x), f.Max()), 0))
}
