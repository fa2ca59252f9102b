package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/precise"
)

// This file has the models of the exact maths functions. A model returns the acceptable results of a call: a.exactly
// accepts one value, a.anySign also accepts either zero for 0, and a.prescribed is a value that the specification lists
// as an edge case. a.Flush is set if the device may flush subnormals.

// exactFunctions are the maths functions that are exact or correctly rounded.
func exactFunctions() []Function {
	unary := func(name string, f func(float64) float64) Function {
		return onReals(name, 1, func(a arithmetic, x []float64) Acceptable { return a.exactly(f(x[0])) })
	}
	binary := func(name string, f func(x, y float64) float64) Function {
		return onReals(name, 2, func(a arithmetic, x []float64) Acceptable { return a.exactly(f(x[0], x[1])) })
	}
	withOutput := func(f Function, output Operand, m realModel) []Function {
		f.Shape, f.Results = WithOutput, append(f.Results, Result{output, reals(m)})
		return inSpaces(f)
	}
	stores := func(f func(float64) float64) realModel {
		return func(a arithmetic, x []float64) Acceptable { return a.exactly(f(x[0])) }
	}

	fma, mad := onReals("fma", 3, fused), onReals("mad", 3, fusedOrNot)
	fma.adjustArguments, mad.adjustArguments = cancelTheProduct, moderateOperands
	ilogb, ldexp := onReals("ilogb", 1, nil), onReals("ldexp", 1, scaled)
	ilogb.Results, ldexp.Arguments = returns(intn, reals(ilogbModel)), []Operand{gentype, exponent}
	quietNaN := Function{
		Name: "nan", Types: floatTypes,
		Arguments: []Operand{ugentype}, Results: returns(gentype, componentwise(anyQuietNaN)),
	}

	return slices.Concat(
		[]Function{
			unary("ceil", math.Ceil), unary("floor", math.Floor), unary("trunc", math.Trunc),
			unary("rint", math.RoundToEven), unary("round", math.Round), unary("fabs", math.Abs),
			binary("copysign", math.Copysign), binary("fmod", math.Mod), binary("remainder", remainder),
			onReals("logb", 1, func(a arithmetic, x []float64) Acceptable { return a.anySign(math.Logb(x[0])) }),
			onReals("fdim", 2, positiveDifference), onReals("nextafter", 2, neighbour),
			onReals("maxmag", 2, byMagnitude(fmax)), onReals("minmag", 2, byMagnitude(fmin)),
			fma, mad, ilogb, quietNaN,
		},
		withScalars(onReals("fmax", 2, choosing(fmax)), 1),
		withScalars(onReals("fmin", 2, choosing(fmin)), 1),
		withScalars(ldexp, 1),
		withOutput(onReals("fract", 1, fraction), gentype, stores(math.Floor)),
		withOutput(unary("modf", fractionalPart), gentype, stores(math.Trunc)),
		withOutput(unary("frexp", mantissa), intn, exponentOfMantissa),
		withOutput(binary("remquo", remainder), intn, lowQuotient),
	)
}

func fmax(x, y float64) float64 {
	if x < y || math.IsNaN(x) {
		return y
	}
	return x
}

func fmin(x, y float64) float64 { return -fmax(-x, -y) }

// choosing is the model of a function that returns one of its operands. Of +0 and -0 it may return either, as in C99.
func choosing(choose func(x, y float64) float64) realModel {
	return func(a arithmetic, x []float64) Acceptable {
		if x[0] == x[1] {
			return a.exactly(x[0]).or(a.exactly(x[1]))
		}
		return a.exactly(choose(x[0], x[1]))
	}
}

// byMagnitude is the model of maxmag and minmag.
func byMagnitude(choose func(x, y float64) float64) realModel {
	return choosing(func(x, y float64) float64 {
		switch magnitude := choose(math.Abs(x), math.Abs(y)); {
		case math.Abs(x) == math.Abs(y):
			return choose(x, y)
		case math.Abs(x) == magnitude:
			return x
		}
		return y
	})
}

// positiveDifference is the model of fdim.
func positiveDifference(a arithmetic, x []float64) Acceptable {
	switch {
	case x[0] <= x[1]:
		return a.exactly(0)
	case !allFinite(x...):
		return a.exactly(x[0] - x[1])
	}
	return a.rounded(precise.Exactly(x[0]).Sub(precise.Of(x[1])))
}

// neighbour is the model of nextafter.
func neighbour(a arithmetic, args []float64) Acceptable {
	x, y := args[0], args[1]
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return a.exactly(nan)
	case x == y:
		return a.anySign(y)
	case x == 0 && a.Flush:
		return a.exactly(a.next(x, y)).or(a.exactly(math.Copysign(a.minNormal(), y)))
	}
	return a.anySign(a.next(x, y))
}

// fused is the model of fma.
func fused(a arithmetic, x []float64) Acceptable {
	if !allFinite(x...) {
		return a.exactly(math.FMA(x[0], x[1], x[2]))
	}
	sum := precise.Exactly(x[0]).Mul(precise.Of(x[1])).Add(precise.Of(x[2]))
	if sum.Sign() != 0 {
		return a.rounded(sum)
	}
	return a.exactly(math.FMA(x[0], x[1], x[2]))
}

// fusedOrNot is the model of mad, whose accuracy is specified only for float in the full profile.
func fusedOrNot(a arithmetic, x []float64) Acceptable {
	if a.Type.Scalar != harness.Float || a.device.Embedded {
		return a.roughly(x[0]*x[1]+x[2], x...)
	}
	product := x[0] * x[1] // which a double holds exactly
	want := fused(a, x).or(fused(a, []float64{numeric.Binary32.Round(product, numeric.NearestEven), 1, x[2]}))
	if a.Flush && a.subnormal(product) {
		want = want.or(a.anySign(x[2]))
	}
	return want
}

// cancelTheProduct sets c to minus the rounded product a*b, so that only a fused operation gives a non-zero result.
func cancelTheProduct(r *rand.Rand, c Call, args []lanes.Value) {
	moderateOperands(r, c, args)
	n := c.Type.Number()
	for i := range args[2] {
		args[2][i] = n.FromFloat(-n.Float(args[0][i]) * n.Float(args[1][i]))
	}
}

// scaled is the model of ldexp.
func scaled(a arithmetic, x []float64) Acceptable {
	if !finite(x[0]) || x[0] == 0 {
		return a.exactly(x[0])
	}
	const far = 3000 // takes any number out of range
	return a.rounded(precise.Of(x[0]).Scale(int(max(-far, min(x[1], far)))))
}

// ilogbModel accepts both values that FP_ILOGB0 and FP_ILOGBNAN may have.
func ilogbModel(a arithmetic, x []float64) Acceptable {
	switch {
	case x[0] == 0:
		return a.integer(math.MinInt32).or(a.integer(-math.MaxInt32))
	case math.IsNaN(x[0]):
		return a.integer(math.MaxInt32).or(a.integer(math.MinInt32))
	}
	return a.integer(int64(math.Ilogb(x[0])))
}

func anyQuietNaN(e evaluation, _ []uint64) Acceptable {
	f := formats[e.Type.Scalar]
	quiet := f.FromFloat(inf) | 1<<(f.fraction-1)
	return Acceptable{Exact, []harness.Range{{Bits: quiet, Mask: quiet}}}
}

// fraction is the model of fract.
func fraction(a arithmetic, args []float64) Acceptable {
	x := args[0]
	switch {
	case math.IsNaN(x):
		return a.prescribed(nan)
	case x == 0 || math.IsInf(x, 0):
		return a.prescribed(math.Copysign(0, x))
	case x == math.Floor(x):
		return eitherZero
	}
	difference, belowOne := precise.Exactly(x).Sub(precise.Of(math.Floor(x))), a.next(1, 0)
	if precise.Of(belowOne).Less(difference) {
		return a.exactly(belowOne)
	}
	return a.rounded(difference)
}

func fractionalPart(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x)
	}
	return math.Copysign(x-math.Trunc(x), x)
}

func mantissa(x float64) float64 {
	m, _ := math.Frexp(x)
	return m
}

func exponentOfMantissa(a arithmetic, x []float64) Acceptable {
	_, n := math.Frexp(x[0])
	return a.integer(int64(n))
}

// divide returns the low bits of the integer nearest to |x/y|, and the remainder. x and y are finite, and y is not 0.
func divide(x, y float64) (quotient int64, rest float64) {
	nearest, fraction := precise.Exactly(x).Div(precise.Of(y)).Nearest()
	if fraction.Sign() == 0 {
		rest = math.Copysign(0, x)
	} else {
		rest = fraction.Mul(precise.Of(y)).Float64()
	}
	nearest.Abs(nearest)
	for bit := range quotientBits {
		quotient |= int64(nearest.Bit(bit)) << bit
	}
	return quotient, rest
}

const quotientBits = 7

func remainder(x, y float64) float64 {
	if !allFinite(x, y) || y == 0 {
		return math.Remainder(x, y)
	}
	_, rest := divide(x, y)
	return rest
}

// lowQuotient is the model of remquo's quotient. Only its sign and its low seven bits are specified.
func lowQuotient(a arithmetic, args []float64) Acceptable {
	x, y := args[0], args[1]
	if !allFinite(x, y) || y == 0 {
		return a.integer(0).as(Prescribed)
	}
	const sign, low = 1 << 31, 1<<quotientBits - 1
	quotient, _ := divide(x, y)
	bits := uint64(quotient)
	if math.Signbit(x) != math.Signbit(y) {
		bits = sign | uint64(-quotient&low)
	}
	want := Acceptable{Exact, []harness.Range{{Bits: bits, Mask: sign | low}}}
	if quotient == 0 {
		return want.or(a.integer(0))
	}
	return want
}
