package builtin

import (
	"math"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/precise"
)

// This file rounds precise numbers to half, float or double, and builds the ranges of acceptable results.

// format is a floating-point type.
type format struct {
	lanes.Number
	fraction, minExponent, maxExponent int // the number of fraction bits, and the exponents of normal numbers
}

var formats = map[harness.Scalar]format{
	harness.Half:   {harness.Half.Number(), 10, -14, 15},
	harness.Float:  {harness.Float.Number(), 23, -126, 127},
	harness.Double: {harness.Double.Number(), 52, -1022, 1023},
}

func (f format) epsilon() float64   { return math.Ldexp(1, -f.fraction) }
func (f format) minNormal() float64 { return math.Ldexp(1, f.minExponent) }
func (f format) smallest() float64  { return math.Ldexp(1, f.minExponent-f.fraction) }
func (f format) largest() float64   { return math.Ldexp(2-f.epsilon(), f.maxExponent) }

func (f format) subnormal(x float64) bool { return x != 0 && math.Abs(x) < f.minNormal() }

// step returns the exponent of the gap between the values around x, as if the format had no largest value.
func (f format) step(x precise.Real) int {
	if x.Sign() == 0 {
		return f.minExponent - f.fraction
	}
	return max(x.Exponent(), f.minExponent) - f.fraction
}

// round rounds x to the format. It treats infinity as the value after the largest, and returns it for anything beyond.
func (f format) round(x precise.Real, mode numeric.Rounding) float64 {
	step := f.step(x)
	whole, rest := x.Scale(-step).Nearest()
	steps := float64(whole.Int64())
	up := mode == numeric.TowardPositive || mode == numeric.TowardZero && x.Sign() < 0
	switch {
	case mode == numeric.NearestEven:
	case up && rest.Sign() > 0:
		steps++
	case !up && rest.Sign() < 0:
		steps--
	}
	y := math.Ldexp(steps, step)
	if math.Abs(y) > f.largest() {
		y = inf
	}
	return math.Copysign(y, float64(x.Sign()))
}

// exactly accepts a value of the format, with the sign of a zero.
func (f format) exactly(x float64) Acceptable {
	switch {
	case math.IsNaN(x):
		return Acceptable{Exact, []harness.Range{anyNaN}}
	case x == 0:
		return exactBits(f.FromFloat(x))
	}
	return Acceptable{Exact, []harness.Range{harness.Between(x, x)}}
}

// anySign is like [format.exactly], but accepts a zero of either sign.
func (f format) anySign(x float64) Acceptable {
	if x == 0 {
		return eitherZero
	}
	return f.exactly(x)
}

// prescribed is like [format.exactly], for a result that the specification lists as an edge case.
func (f format) prescribed(x float64) Acceptable { return f.exactly(x).as(Prescribed) }

// around accepts the values within tolerance of x, and always the nearest.
func (f format) around(x, tolerance precise.Real) Acceptable {
	nearest := f.round(x, numeric.NearestEven)
	lo, hi := f.round(x.Sub(tolerance), numeric.TowardPositive), f.round(x.Add(tolerance), numeric.TowardNegative)
	return Acceptable{Approximate, []harness.Range{harness.Between(min(lo, nearest), max(hi, nearest))}}
}

// within accepts the values within ulps ULP of x. It first rounds off the error of computing x, so that a result that
// is mathematically exact compares as exact. An exact result then cannot be told from one just above it, so at a power
// of two the larger gap counts as the ULP.
func (f format) within(x precise.Real, ulps float64) Acceptable {
	const trusted = 100 // how many leading bits of x are taken as correct
	x = x.Rounded(trusted)
	return f.around(x, precise.Of(ulps).Scale(min(f.step(x), f.maxExponent-f.fraction)))
}

// next returns the neighbour of x toward y, which differs from it.
func (f format) next(x, y float64) float64 {
	switch {
	case x == 0:
		return math.Copysign(f.smallest(), y)
	case (x < y) == (x > 0):
		return f.Float(f.FromFloat(x) + 1)
	}
	return f.Float(f.FromFloat(x) - 1)
}
