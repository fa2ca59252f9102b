package builtin

import (
	"math"

	"clconform/harness"
	"clconform/reference/numeric"
)

// This file has OpenCL C's table "ULP Values for Single-Precision Built-in Math Functions With Unsafe Math
// Optimizations". Many rows allow a "derived" implementation: a formula whose operations may each have their own error.
// The formula is evaluated here on intervals. numeric.Any stands for a result without bounds, as outside a domain.

type interval = numeric.Interval

// unsafeMath is float arithmetic with unsafe optimizations, in the embedded profile or the full one.
type unsafeMath struct{ embedded bool }

// unsafeRow gives the acceptable results of a function of x, or of x and y.
type unsafeRow func(u unsafeMath, x, y float64) interval

// unsafeRow returns the row of the table that applies to one of the call's results, or nil if the usual limit holds.
func (c Call) unsafeRow(d Device, result int) unsafeRow {
	switch {
	case !d.Relaxed.Allow(numeric.UnsafeMath) || c.Type.Scalar != harness.Float:
		return nil
	case c.Name == "sincos":
		return unsafeTable[[]string{"sin", "cos"}[result]]
	}
	return unsafeTable[c.Name]
}

func (row unsafeRow) model(a arithmetic, x []float64) Acceptable {
	i := row(unsafeMath{a.device.Embedded}, x[0], x[len(x)-1])
	if i.NaN {
		return anything
	}
	return Acceptable{Approximate, []harness.Range{harness.Between(i.Lo, i.Hi)}}
}

// point is numeric.Exactly, with a name that keeps the formulas short.
var point = numeric.Exactly

// The table gives acospi and asinpi as products with M_PI_F, which can only mean M_1_PI_F.
var unsafeTable = map[string]unsafeRow{
	"operator_reciprocal": func(u unsafeMath, x, _ float64) interval { return u.reciprocal(point(x)) },
	"operator_div":        func(u unsafeMath, x, y float64) interval { return u.divide(point(x), point(y)) },

	"acos": func(_ unsafeMath, x, _ float64) interval { return inverseAngle(math.Acos, point(x)) },
	"asin": func(_ unsafeMath, x, _ float64) interval { return inverseAngle(math.Asin, point(x)) },
	"atan": func(_ unsafeMath, x, _ float64) interval { return inverseAngle(math.Atan, point(x)) },
	"acospi": func(_ unsafeMath, x, _ float64) interval {
		return inHalfTurns(math.Acos(x), inverseAngle(math.Acos, point(x)))
	},
	"asinpi": func(_ unsafeMath, x, _ float64) interval {
		return inHalfTurns(math.Asin(x), inverseAngle(math.Asin, point(x)))
	},
	"atanpi": func(_ unsafeMath, x, _ float64) interval {
		return inHalfTurns(math.Atan(x), inverseAngle(math.Atan, point(x)))
	},
	"atan2":   unsafeMath.atan2,
	"atan2pi": func(u unsafeMath, y, x float64) interval { return inHalfTurns(math.Atan2(y, x), u.atan2(y, x)) },

	"cos":   func(_ unsafeMath, x, _ float64) interval { return wave(math.Cos, math.Pi, point(x)) },
	"sin":   func(_ unsafeMath, x, _ float64) interval { return wave(math.Sin, math.Pi, point(x)) },
	"cospi": func(_ unsafeMath, x, _ float64) interval { return wave(cosPi, 1, point(x)) },
	"sinpi": func(_ unsafeMath, x, _ float64) interval { return wave(sinPi, 1, point(x)) },
	"tan":   func(u unsafeMath, x, _ float64) interval { return u.tan(point(x)) },
	"tanpi": func(u unsafeMath, x, _ float64) interval {
		return orDerived(tanPi(x), u.tan(product(point(x), constant(math.Pi))))
	},

	"exp":  func(u unsafeMath, x, _ float64) interval { return u.exponential(math.Exp, point(x)) },
	"exp2": func(u unsafeMath, x, _ float64) interval { return u.exponential(math.Exp2, point(x)) },
	"exp10": func(u unsafeMath, x, _ float64) interval {
		return orDerived(exp10(x), u.exponential(math.Exp2, product(point(x), u.logarithm(log2, point(10)))))
	},
	"expm1": func(u unsafeMath, x, _ float64) interval {
		return orDerived(math.Expm1(x), sum(u.exponential(math.Exp, point(x)), point(-1)))
	},
	"log":   func(u unsafeMath, x, _ float64) interval { return u.logarithm(math.Log, point(x)) },
	"log2":  func(u unsafeMath, x, _ float64) interval { return u.logarithm(log2, point(x)) },
	"log10": func(u unsafeMath, x, _ float64) interval { return u.logarithm(math.Log10, point(x)) },
	"log1p": func(u unsafeMath, x, _ float64) interval {
		return orDerived(math.Log1p(x), u.logarithm(math.Log, sum(point(x), point(1))))
	},

	"cosh": func(u unsafeMath, x, _ float64) interval {
		return orDerived(math.Cosh(x), product(point(0.5), u.exponentials(x, 1)))
	},
	"sinh": func(u unsafeMath, x, _ float64) interval {
		return orDerivedUnlessSmall(x, math.Sinh(x), product(point(0.5), u.exponentials(x, -1)))
	},
	"tanh": func(u unsafeMath, x, _ float64) interval {
		return orDerivedUnlessSmall(x, math.Tanh(x), u.divide(u.exponentials(x, -1), u.exponentials(x, 1)))
	},
	"acosh": func(u unsafeMath, x, _ float64) interval { return orDerived(math.Acosh(x), u.area(x, -1)) },
	"asinh": func(u unsafeMath, x, _ float64) interval { return orDerived(math.Asinh(x), u.area(x, 1)) },
	"atanh": func(u unsafeMath, x, _ float64) interval {
		ratio := u.divide(sum(point(1), point(x)), sum(point(1), point(-x)))
		return orDerivedUnlessSmall(x, math.Atanh(x), product(point(0.5), u.logarithm(math.Log, ratio)))
	},

	"pow":  unsafeMath.pow,
	"pown": unsafeMath.pow,
	"powr": func(u unsafeMath, x, y float64) interval {
		if x < 0 {
			return numeric.Any()
		}
		return u.pow(x, y)
	},
	"rootn": unsafeMath.root,
	"cbrt":  func(u unsafeMath, x, _ float64) interval { return u.root(x, 3) },
}

// notDerived is the limit in ULP of an implementation that does not use the table's formula.
const notDerived = 8192

// orDerived accepts the results near the exact one, and those of the table's formula.
func orDerived(exact float64, derived interval) interval {
	return widened(point(exact), notDerived).Hull(derived)
}

// orDerivedUnlessSmall is orDerived for a function whose formula, for a small x, is x itself. That is near enough.
func orDerivedUnlessSmall(x, exact float64, derived interval) interval {
	if math.Abs(x) <= 0x1p-10 {
		return widened(point(exact), notDerived)
	}
	return orDerived(exact, derived)
}

// widened adds an error in ULP to an interval, and the flushing of subnormals.
func widened(i interval, ulps float64) interval {
	largest := max(-i.Lo, i.Hi)
	// At a power of two the larger gap counts, as in format.within.
	return plusOrMinus(i, ulps*numeric.Binary32.ULP(math.Nextafter(largest, inf)))
}

// plusOrMinus adds an absolute error to an interval, and the flushing of subnormals.
func plusOrMinus(i interval, tolerance float64) interval {
	i.Lo, i.Hi = i.Lo-tolerance, i.Hi+tolerance
	if i.NaN || !(max(-i.Lo, i.Hi) <= math.MaxFloat32) {
		return numeric.Any()
	}
	return numeric.Binary32.Flushed(i)
}

// over applies a monotonic function.
func over(f func(float64) float64, i interval) interval {
	if i.NaN {
		return numeric.Any()
	}
	return point(f(i.Lo)).Hull(point(f(i.Hi)))
}

// constant holds the floats on both sides of x.
func constant(x float64) interval { return widened(point(x), 1) }

// sum and product allow a whole ULP, which covers each rounding mode, and the fusing of the two.
func sum(a, b interval) interval {
	return widened(interval{Lo: a.Lo + b.Lo, Hi: a.Hi + b.Hi, NaN: a.NaN || b.NaN}, 1)
}

func product(a, b interval) interval {
	return widened(corners(a, b, func(x, y float64) float64 { return x * y }), 1)
}

// corners applies a function that is monotonic in each operand.
func corners(a, b interval, f func(x, y float64) float64) interval {
	if a.NaN || b.NaN {
		return numeric.Any()
	}
	return point(f(a.Lo, b.Lo)).Hull(point(f(a.Lo, b.Hi))).Hull(point(f(a.Hi, b.Lo))).Hull(point(f(a.Hi, b.Hi)))
}

// limit chooses by the profile.
func (u unsafeMath) limit(full, embedded float64) float64 {
	if u.embedded {
		return embedded
	}
	return full
}

// hasMagnitudes tells whether both ends of an interval have magnitudes from 1/most to most.
func hasMagnitudes(i interval, most float64) bool {
	lo, hi := math.Abs(i.Lo), math.Abs(i.Hi)
	return min(lo, hi) >= 1/most && max(lo, hi) <= most
}

func (u unsafeMath) quotient(a, b interval, domain float64) interval {
	if !hasMagnitudes(a, domain) || !hasMagnitudes(b, domain) || b.Contains(0) {
		return numeric.Any()
	}
	return widened(corners(a, b, func(x, y float64) float64 { return x / y }), u.limit(2.5, 3))
}

func (u unsafeMath) divide(a, b interval) interval  { return u.quotient(a, b, 0x1p62) }
func (u unsafeMath) reciprocal(b interval) interval { return u.quotient(point(1), b, 0x1p126) }

// inverseAngle is acos, asin or atan.
func inverseAngle(f func(float64) float64, x interval) interval { return widened(over(f, x), 4096) }

// inHalfTurns divides an angle by pi.
func inHalfTurns(exact float64, angle interval) interval {
	return orDerived(exact/math.Pi, product(angle, constant(1/math.Pi)))
}

func (u unsafeMath) atan2(y, x float64) interval {
	derived := inverseAngle(math.Atan, u.divide(point(y), point(x)))
	if x < 0 {
		derived = sum(derived, constant(math.Copysign(math.Pi, y)))
	}
	return orDerived(math.Atan2(y, x), derived)
}

// wave is a sine or a cosine, on an interval so narrow that its extremes hardly differ from those at its ends.
func wave(f func(float64) float64, domain float64, x interval) interval {
	if max(-x.Lo, x.Hi) > domain {
		return numeric.Any()
	}
	return plusOrMinus(over(f, x), 0x1p-11+(x.Hi-x.Lo))
}

func (u unsafeMath) tan(x interval) interval {
	derived := product(wave(math.Sin, math.Pi, x), u.reciprocal(wave(math.Cos, math.Pi, x)))
	return widened(over(math.Tan, x), notDerived).Hull(derived)
}

// exponential is exp or exp2.
func (u unsafeMath) exponential(f func(float64) float64, x interval) interval {
	return widened(over(f, x), u.limit(3, 4)+math.Floor(2*max(-x.Lo, x.Hi)))
}

// logarithm is log, log2 or log10.
func (u unsafeMath) logarithm(f func(float64) float64, x interval) interval {
	exact, results := over(f, x), numeric.Empty()
	if x.Hi >= 0.5 && x.Lo <= 2 {
		results = plusOrMinus(exact, 0x1p-21)
	}
	if !(x.Lo >= 0.5 && x.Hi <= 2) {
		results = results.Hull(widened(exact, u.limit(3, 4)))
	}
	return results
}

// exponentials is exp(x) + sign * exp(-x), in the domain of cosh and sinh.
func (u unsafeMath) exponentials(x, sign float64) interval {
	if math.Abs(x) > 88 {
		return numeric.Any()
	}
	return sum(u.exponential(math.Exp, point(x)), signed(sign, u.exponential(math.Exp, point(-x))))
}

// signed negates an interval if sign is negative.
func signed(sign float64, i interval) interval {
	if sign < 0 {
		i.Lo, i.Hi = -i.Hi, -i.Lo
	}
	return i
}

// area is log(x + sqrt(x * x + one)), the formula of acosh and asinh.
func (u unsafeMath) area(x, one float64) interval {
	square := sum(product(point(x), point(x)), point(one))
	square.Lo = max(square.Lo, 0)
	return u.logarithm(math.Log, sum(point(x), widened(over(math.Sqrt, square), u.limit(3, 4))))
}

func (u unsafeMath) pow(x, y float64) interval {
	switch {
	case x == 0 && y > 0:
		return widened(point(0), notDerived)
	case x == 0 || x < 0 && (y != math.Trunc(y) || math.Abs(y) > 1<<24):
		return numeric.Any()
	}
	// The exponent of pown is rounded to a float.
	derived := u.exponential(math.Exp2, product(constant(y), u.logarithm(log2, point(math.Abs(x)))))
	if isOdd(y) {
		derived = signed(x, derived)
	}
	return orDerived(math.Pow(x, y), derived)
}

func (u unsafeMath) root(x, n float64) interval {
	switch {
	case x == 0 && n > 0:
		return widened(point(0), notDerived)
	case x == 0 || n == 0 || x < 0 && !isOdd(n):
		return numeric.Any()
	}
	derived := u.exponential(math.Exp2, u.divide(u.logarithm(log2, point(math.Abs(x))), constant(n)))
	return signed(x, orDerived(math.Pow(math.Abs(x), 1/n), derived))
}
