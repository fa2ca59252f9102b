package builtin

import (
	"math"
	"strings"

	"clconform/reference/numeric"
)

// This file computes the functions of one half or float in double precision. That is hundreds of times faster than
// package precise, and its error is far below a thousandth of a float's ULP.

// estimate is one result of a function.
type estimate struct {
	value func(float64) float64
	// exactZeros is set if a result of 0 is prescribed, with its sign, although the function is approximate.
	exactZeros bool
	// eitherZero is set if a result of 0 may have either sign, although the function is exact.
	eitherZero bool
}

// estimateOf returns the estimate of one of a function's results.
func estimateOf(name string, result int) (estimate, bool) {
	if result == 1 {
		value, ok := storedEstimates[name]
		return estimate{value: value}, ok
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "half_"), "native_")
	value, ok := estimates[name]
	return estimate{
		value:      value,
		exactZeros: name == "sinpi" || name == "cospi" || name == "tanpi",
		eitherZero: name == "logb" || name == "fract",
	}, ok
}

var estimates = map[string]func(float64) float64{
	"acos": math.Acos, "asin": math.Asin, "atan": math.Atan,
	"acospi": func(x float64) float64 { return math.Acos(x) / math.Pi },
	"asinpi": func(x float64) float64 { return math.Asin(x) / math.Pi },
	"atanpi": func(x float64) float64 { return math.Atan(x) / math.Pi },
	"cos":    math.Cos, "sin": math.Sin, "tan": math.Tan, "sincos": math.Sin,
	"cospi": cosPi, "sinpi": sinPi, "tanpi": tanPi,
	"acosh": math.Acosh, "asinh": math.Asinh, "atanh": math.Atanh,
	"cosh": math.Cosh, "sinh": math.Sinh, "tanh": math.Tanh,
	"exp": math.Exp, "exp2": math.Exp2, "exp10": exp10, "expm1": math.Expm1,
	"log": math.Log, "log2": log2, "log10": math.Log10, "log1p": math.Log1p,
	"cbrt": math.Cbrt, "sqrt": math.Sqrt, "rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
	"erf": math.Erf, "erfc": math.Erfc, "tgamma": math.Gamma, "lgamma": logOfGamma, "lgamma_r": logOfGamma,

	"recip": inverse, "operator_reciprocal": inverse,
	"degrees": func(x float64) float64 { return x * (180 / math.Pi) },
	"radians": func(x float64) float64 { return x * (math.Pi / 180) },

	"ceil": math.Ceil, "floor": math.Floor, "trunc": math.Trunc, "rint": math.RoundToEven, "round": math.Round,
	"fabs": math.Abs, "logb": math.Logb, "modf": fractionalPart, "frexp": mantissa,
	"fract": func(x float64) float64 { return x - math.Floor(x) },
	"ilogb": func(x float64) float64 { return float64(math.Ilogb(x)) },
	"sign":  func(x float64) float64 { return math.Copysign(1, x) },

	// Zeros, infinities and NaNs are left to the model.
	"isfinite": func(float64) float64 { return 1 },
	"isnormal": func(float64) float64 { return 1 },
	"isinf":    func(float64) float64 { return 0 },
	"isnan":    func(float64) float64 { return 0 },
	"signbit":  func(x float64) float64 { return float64(numeric.FromBool[int](x < 0)) },
}

// storedEstimates has the results that functions store through their pointer.
var storedEstimates = map[string]func(float64) float64{
	"sincos": math.Cos, "fract": math.Floor, "modf": math.Trunc,
	"frexp": func(x float64) float64 {
		_, n := math.Frexp(x)
		return float64(n)
	},
	"lgamma_r": func(x float64) float64 {
		switch {
		case x < 0 && x == math.Floor(x):
			return 0
		case x < 0 && int64(math.Floor(x))&1 == 1:
			return -1
		}
		return 1
	},
}

func inverse(x float64) float64 { return 1 / x }

func exp10(x float64) float64 { return math.Exp(x * math.Ln10) }

// log2 keeps its accuracy near 1, which math.Log2 does not.
func log2(x float64) float64 { return math.Log(x) * math.Log2E }

func logOfGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// halfTurns splits |x| into a whole number of halves, of which it returns the lowest two bits, and a rest of at most a
// quarter, which it returns times pi.
func halfTurns(x float64) (quadrant int, angle float64) {
	x = math.Abs(x)
	x -= 2 * math.Floor(x/2)
	halves := math.RoundToEven(2 * x)
	return int(halves) & 3, (x - halves/2) * math.Pi
}

// inQuadrant is the sine of an angle plus a number of right angles. A result of 0 is +0.
func inQuadrant(quadrant int, angle float64) float64 {
	switch quadrant & 3 {
	case 0:
		return math.Sin(angle)
	case 1:
		return math.Cos(angle)
	case 2:
		return 0 - math.Sin(angle)
	}
	return -math.Cos(angle)
}

func sinPi(x float64) float64 { return math.Copysign(1, x) * inQuadrant(halfTurns(x)) }

func cosPi(x float64) float64 {
	quadrant, angle := halfTurns(x)
	return inQuadrant(quadrant+1, angle)
}

// tanPi gets the prescribed signs of its zeros and poles from those of sinPi and cosPi.
func tanPi(x float64) float64 { return sinPi(x) / cosPi(x) }
