package builtin

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/precise"
)

// This file has what the models of floating-point functions share. A model returns the acceptable results of a call.
// These depend on the device: Flush is set if it may flush subnormals, and Finite if it lacks infinities and NaNs.

var (
	inf, nan     = math.Inf(1), math.NaN()
	negativeZero = math.Copysign(0, -1)
)

func finite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

func allFinite(x ...float64) bool {
	return !slices.ContainsFunc(x, func(x float64) bool { return !finite(x) })
}

func largestMagnitude(x ...float64) (largest float64) {
	for _, x := range x {
		largest = max(largest, math.Abs(x))
	}
	return largest
}

// limits are a function's limits on its error, in ULP, by type and profile.
type limits struct{ float, double, half, embeddedFloat, embeddedHalf float64 }

// ulps returns the usual limits: double has the limit of float, and the embedded profile allows float at least 4.
func ulps(float, half, embeddedHalf float64) limits {
	return limits{float, float, half, max(float, 4), embeddedHalf}
}

// arithmetic is one call on a floating-point type, with the type's format and the device's capabilities for it.
type arithmetic struct {
	evaluation
	format
	tile.Arithmetic
}

func (e evaluation) arithmetic() arithmetic {
	a := arithmetic{evaluation: e, format: formats[e.Type.Scalar]}
	switch e.Type.Scalar {
	case harness.Float:
		a.Arithmetic = e.device.Float
	case harness.Half:
		a.Arithmetic = e.device.Half
	case harness.Double:
		a.Arithmetic = e.device.Double
	}
	a.Flush = a.Flush || e.flushes
	// The embedded profile keeps the edge cases of maths functions and conversions, even without CL_FP_INF_NAN.
	if e.Type.Scalar == harness.Float && (e.Section == Maths || e.Section == Memory) {
		a.Finite = false
	}
	return a
}

// pick returns the limit that holds for the type and the device.
func (a arithmetic) pick(l limits) float64 {
	switch {
	case a.Type.Scalar == harness.Double:
		return l.double
	case a.Type.Scalar == harness.Half && a.device.Embedded:
		return l.embeddedHalf
	case a.Type.Scalar == harness.Half:
		return l.half
	case a.device.Embedded:
		return l.embeddedFloat
	}
	return l.float
}

// Limit is the function's maximum error in ULP, or 0 if it has no single limit.
func (c Call) Limit(d Device) float64 {
	if !c.Type.Floating() || c.unsafeRow(d, 0) != nil {
		return 0
	}
	return arithmetic{evaluation: evaluation{Call: c, device: d}}.pick(c.limits)
}

// near accepts the values that lie within the function's error limit of x.
func (a arithmetic) near(x precise.Real) Acceptable { return a.within(x, a.pick(a.limits)) }

// roughly is our own check where accuracy is unspecified: for operands from 1/4 to 4, a result of up to 16 should be
// within 1/8. A result outside that is only a warning.
func (a arithmetic) roughly(result float64, operands ...float64) Acceptable {
	if slices.ContainsFunc(operands, isImmoderate) || !(math.Abs(result) <= 16) {
		return anything
	}
	return a.around(precise.Of(result), precise.Of(0.125)).as(Policy)
}

func isImmoderate(x float64) bool { return !(0.25 <= math.Abs(x) && math.Abs(x) <= 4) }

// rounded accepts the correctly rounded value of x, which is not 0. The maths functions round to nearest, except that
// fma, fdim and fract follow a device that rounds toward zero. For half, the specification makes that exception only
// for fma.
func (a arithmetic) rounded(x precise.Real) Acceptable {
	want := a.exactly(a.round(x, numeric.NearestEven))
	if a.Rounding == numeric.TowardZero {
		truncated := a.exactly(max(-a.largest(), min(a.round(x, a.Rounding), a.largest())))
		switch {
		case a.Type.Scalar == harness.Half && a.Name != "fma":
			want = want.or(truncated)
		case a.Name != "ldexp":
			want = truncated
		}
	}
	if a.Flush && x.Exponent() < a.minExponent {
		want = want.or(eitherZero)
	}
	return want
}

// lenient adds the results that the device's floating-point capabilities allow: anything in place of an infinity or NaN
// that it lacks, the largest value for an overflow that is rounded toward zero, and 0 for a subnormal.
func (a arithmetic) lenient(want Acceptable) Acceptable {
	if !a.result.Floating() {
		return want
	}
	for _, r := range want.Ranges {
		if a.Finite && (r.NaN || !allFinite(r.Lo, r.Hi)) {
			return anything
		}
		mayTruncate := a.Rounding == numeric.TowardZero && a.Section != Maths && want.RuleKind == Approximate
		if mayTruncate && math.IsInf(r.Lo, 0) {
			want = want.or(a.exactly(math.Copysign(a.largest(), r.Lo)))
		}
		if a.Flush && (a.subnormal(r.Lo) || a.subnormal(r.Hi)) {
			want = want.or(eitherZero)
		}
	}
	return want
}

// realModel is a function of scalars. An integer argument comes as a float64 too.
type realModel func(a arithmetic, x []float64) Acceptable

// flushing evaluates the model. On a device that may flush subnormals, it also accepts the results for every way of
// flushing the operands from index first on.
func (m realModel) flushing(a arithmetic, x []float64, first int) Acceptable {
	if first == len(x) {
		return a.lenient(m(a, x))
	}
	want := m.flushing(a, x, first+1)
	if a.Flush && a.subnormal(x[first]) {
		flushed := slices.Clone(x)
		for _, zero := range []float64{0, negativeZero} {
			flushed[first] = zero
			want = want.or(m.flushing(a, flushed, first+1))
		}
	}
	return want
}

// reals applies a realModel to each component of a call.
func reals(m realModel) model {
	return componentwise(func(e evaluation, bits []uint64) Acceptable {
		a, x := e.arithmetic(), make([]float64, len(bits))
		for i := range x {
			n := e.Arguments[i].Of(e.Call).Number()
			x[i] = float64(signExtended(n, bits[i]))
			if n.Kind == lanes.Floating {
				x[i] = math.Copysign(n.Float(bits[i]), x[i]) // a NaN has a sign too
			}
		}
		if a.Finite && !allFinite(x...) {
			return anything
		}
		return m.flushing(a, x, 0)
	})
}

// integer returns an Acceptable that holds only n, converted to the result's type.
func (e evaluation) integer(n int64) Acceptable { return exactBits(e.result.Number().FromInt(n)) }

// onReals describes a function with the given number of floating-point arguments.
func onReals(name string, arguments int, m realModel) Function {
	return Function{Name: name, Types: floatTypes, Arguments: gentypes(arguments), Results: returns(gentype, reals(m))}
}
