package builtin

import (
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/precise"
)

// This file has the models of roots, powers, hypot and atan2. A model returns the acceptable results of a call: a.near
// accepts the function's error limit, and a.prescribed only the value that the specification lists for an edge case.
// ulps takes the limits for float, for half, and for half in the embedded profile.

// exponent is the integer argument of pown, rootn and ldexp.
var exponent = intn.taking(values{
	edges: func(int) []int64 {
		return []int64{
			0, 1, -1, 2, -2, 3, -3, 16, -25, 128, -150, 277, 1024, -1075, 2098, 1<<24 + 1, math.MaxInt32, math.MinInt32,
		}
	},
	draw: func(r *rand.Rand, _ int) int64 { return ofAnyLength(r, 9) },
})

// powers are the roots and the approximate functions of two arguments.
func powers() []Function {
	row := func(name string, l limits, m realModel, arguments ...Operand) Function {
		f := onReals(name, 0, m)
		f.limits, f.Arguments = l, arguments
		return f
	}
	rows := []Function{
		row("sqrt", limits{float: 3, double: 0, half: 1.5, embeddedFloat: 4, embeddedHalf: 1.5}, squareRoot, gentype),
		row("rsqrt", ulps(2, 1, 1), inverseSquareRoot, gentype),
		row("hypot", ulps(4, 2, 3), hypotenuse, gentype, gentype),
		row("atan2", ulps(6, 2, 3), angle(false), gentype, gentype),
		row("atan2pi", ulps(6, 2, 3), angle(true), gentype, gentype),
		row("pown", ulps(16, 4, 5), power, gentype, exponent),
		row("rootn", ulps(16, 4, 5), nthRoot, gentype, exponent),
	}
	for _, f := range []Function{
		row("pow", ulps(16, 4, 5), power, gentype, gentype),
		row("powr", ulps(16, 4, 5), powerOfPositive, gentype, gentype),
	} {
		f.adjustArguments = exponentsForAllMagnitudes
		rows = append(rows, f)
	}
	return rows
}

// exponentsForAllMagnitudes picks exponents that give finite powers of any size, where an error in the logarithm counts
// most.
func exponentsForAllMagnitudes(r *rand.Rand, c Call, args []lanes.Value) {
	f := formats[c.Type.Scalar]
	for i := range args[0] {
		x := between(r, 0.1, 4)
		args[0][i], args[1][i] = f.FromFloat(x), f.FromFloat(float64(f.randomExponent(r))/math.Log2(x))
	}
}

func squareRoot(a arithmetic, x []float64) Acceptable {
	switch {
	case !(x[0] > 0) || x[0] == inf:
		return a.prescribed(math.Sqrt(x[0]))
	case a.Type.Scalar == harness.Double:
		return a.exactly(math.Sqrt(x[0]))
	}
	return a.near(precise.Sqrt(precise.Of(x[0])))
}

// inverseSquareRoot has no edge cases of its own in the specification.
func inverseSquareRoot(a arithmetic, x []float64) Acceptable {
	switch {
	case x[0] == 0:
		return a.exactly(inf).or(a.exactly(1 / x[0]))
	case x[0] == inf:
		return a.near(precise.Of(0))
	case !(x[0] > 0):
		return a.exactly(nan)
	}
	return a.near(precise.Of(1).Div(precise.Sqrt(precise.Of(x[0]))))
}

func hypotenuse(a arithmetic, x []float64) Acceptable {
	if !allFinite(x...) || x[0] == 0 || x[1] == 0 {
		return a.prescribed(math.Hypot(x[0], x[1]))
	}
	return a.near(norm(toPrecise(x)))
}

// angle is the model of atan2 or atan2pi. The multiples of pi that C99 prescribes for atan2 need only meet its ULP
// limit.
// inHalfTurns selects atan2pi, whose result is the angle divided by pi.
func angle(inHalfTurns bool) realModel {
	return func(a arithmetic, args []float64) Acceptable {
		y, x := args[0], args[1]
		if allFinite(y, x) && y != 0 && x != 0 {
			radians := precise.Atan2(precise.Of(y), precise.Of(x))
			if inHalfTurns {
				return a.near(radians.Div(precise.Pi()))
			}
			return a.near(radians)
		}
		halfTurns := math.Round(4*math.Atan2(y, x)/math.Pi) / 4
		if inHalfTurns || halfTurns == 0 || math.IsNaN(halfTurns) {
			return a.prescribed(halfTurns)
		}
		return a.near(precise.Pi().Mul(precise.Of(halfTurns)))
	}
}

// power is pow and pown. The special cases of Go's Pow are those of C99.
func power(a arithmetic, args []float64) Acceptable {
	x, y := args[0], args[1]
	switch {
	case a.Name == "pown" && y != 0 && (x == 1 || math.IsInf(x, 0)):
		return a.nearOrInfinite(math.Pow(x, y))
	case !allFinite(x, y) || x == 0 || y == 0 || x == 1 || x < 0 && y != math.Trunc(y):
		return a.prescribed(math.Pow(x, y))
	}
	magnitude := precise.Pow(precise.Of(math.Abs(x)), precise.Of(y))
	if x < 0 && isOdd(y) {
		return a.near(magnitude.Neg())
	}
	return a.near(magnitude)
}

// nearOrInfinite accepts a finite result within the function's error limit, and any other result only exactly. It is
// for the edge cases for which the specification prescribes no result.
func (a arithmetic) nearOrInfinite(result float64) Acceptable {
	if finite(result) {
		return a.near(precise.Of(result))
	}
	return a.exactly(result)
}

// powerOfPositive is the model of powr.
func powerOfPositive(a arithmetic, args []float64) Acceptable {
	x, y := args[0], args[1]
	switch {
	case x < 0 || math.IsNaN(x) || math.IsNaN(y), y == 0 && (x == 0 || x == inf), x == 1 && math.IsInf(y, 0):
		return a.prescribed(nan)
	case x != 0 && !allFinite(x, y):
		return a.nearOrInfinite(math.Pow(x, y))
	}
	return power(a, []float64{math.Abs(x), y})
}

func nthRoot(a arithmetic, args []float64) Acceptable {
	x, n := args[0], args[1]
	switch {
	case n == 0 || x < 0 && !isOdd(n):
		return a.prescribed(nan)
	case x == 0:
		return a.prescribed(math.Pow(x, n))
	case !finite(x):
		return a.nearOrInfinite(math.Pow(x, n))
	}
	return a.near(root(precise.Of(x), n))
}

// root returns the nth root of x. x may be negative if n is odd.
func root(x precise.Real, n float64) precise.Real {
	magnitude := precise.Pow(x.Abs(), precise.Of(1).Div(precise.Of(n)))
	return magnitude.Mul(precise.Of(float64(x.Sign())))
}
