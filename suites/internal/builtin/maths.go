package builtin

import (
	"math"
	"slices"

	"clconform/suites/internal/precise"
)

// This file has the models of the approximate maths functions of one argument. A model returns the acceptable results
// of a call: those within a limit in ULP of the precise value, or the one that the specification prescribes for an edge
// case. ulps takes the limits for float and double, for half, and for half in the embedded profile.

func mathsFunctions() []Function {
	var rows []Function
	for _, c := range curves {
		rows = append(rows, c.row())
	}
	rows = slices.Concat(rows, powers(), exactFunctions(), gammaAndSinCos())
	return append(rows, fastForms(rows)...) // the half_ and native_ functions
}

// at lists prescribed results by their argument. For an odd function it lists only the positive arguments.
type at map[float64]float64

// curve is an approximate function of one argument.
type curve struct {
	name   string
	limits limits                          // the largest allowed errors, in ULPs
	value  func(precise.Real) precise.Real // computes the function in high precision
	odd    bool                            // f(-x) = -f(x), and f(0) = 0 unless the field at gives another f(0)
	domain *[2]float64                     // outside it the result is a NaN
	at     at                              // exact results at single arguments, such as acos(1) = 0
	// special prescribes the results that the field at cannot list.
	special func(x float64) (result float64, ok bool)
	edges   []float64  // arguments to try, in addition to the edge values of the type
	span    [2]float64 // the range in which a third of the random arguments lie; -2 to 2 if unset
}

var (
	unit        = &[2]float64{-1, 1}
	nonNegative = &[2]float64{0, math.Inf(1)}
	finiteOnly  = &[2]float64{-math.MaxFloat64, math.MaxFloat64}

	// angles lie near the zeros and poles. The last three are the hardest to reduce, in half, float and double.
	angles = []float64{
		math.Pi / 4, math.Pi / 2, math.Pi, 3 * math.Pi / 2, 1 << 16, 1e22,
		355, 16367173 * 0x1p72, 6381956970095103 * 0x1p797,
	}
	// exponents lie where e^x, 2^x and 10^x overflow or underflow in half, float and double.
	exponents = []float64{
		4.8, 7.2, 11.08, 15.99, 16, 17, 24,
		38.5, 45, 88.7, 89.4, 103, 127.9, 128, 149,
		308.25, 323, 709.78, 710.4, 745, 1023.9, 1074,
	}
)

func overPi(f func(precise.Real) precise.Real) func(precise.Real) precise.Real {
	return func(x precise.Real) precise.Real { return f(x).Div(precise.Pi()) }
}

func exponential(name string, value func(precise.Real) precise.Real, prescribed at) curve {
	return curve{
		name: name, limits: ulps(3, 2, 3), value: value,
		at: prescribed, edges: exponents, span: [2]float64{-100, 100},
	}
}

func logarithm(name string, base func() precise.Real) curve {
	value := func(x precise.Real) precise.Real { return precise.Log(x).Div(base()) }
	return curve{
		name: name, limits: ulps(3, 2, 3), value: value,
		domain: nonNegative, at: at{0: -inf, 1: 0, inf: inf}, span: [2]float64{0.5, 2},
	}
}

func trigonometric(c curve) curve {
	c.domain, c.edges, c.span = finiteOnly, angles, [2]float64{-100, 100}
	return c
}

// The prescribed results are from C99's F.9 and "Additional Requirements Beyond C99 TC2".
var curves = []curve{
	{name: "acos", limits: ulps(4, 2, 3), value: precise.Acos, domain: unit, at: at{1: 0}, span: *unit},
	{name: "acospi", limits: ulps(5, 2, 3), value: overPi(precise.Acos), domain: unit, at: at{1: 0}, span: *unit},
	{name: "asin", limits: ulps(4, 2, 3), value: precise.Asin, odd: true, domain: unit, span: *unit},
	{name: "asinpi", limits: ulps(5, 2, 3), value: overPi(precise.Asin), odd: true, domain: unit, span: *unit},
	{name: "atan", limits: ulps(5, 2, 3), value: precise.Atan, odd: true},
	{name: "atanpi", limits: ulps(5, 2, 3), value: overPi(precise.Atan), odd: true, at: at{inf: 0.5}},

	trigonometric(curve{name: "cos", limits: ulps(4, 2, 2), value: precise.Cos, at: at{0: 1}}),
	trigonometric(curve{name: "sin", limits: ulps(4, 2, 2), value: precise.Sin, odd: true}),
	trigonometric(curve{name: "tan", limits: ulps(5, 2.5, 3), value: precise.Tan, odd: true}),
	trigonometric(curve{name: "cospi", limits: ulps(4, 2, 2), value: precise.CosPi, at: at{0: 1},
		special: zerosOfCosPi}),
	trigonometric(curve{name: "sinpi", limits: ulps(4, 2, 2), value: precise.SinPi, odd: true, special: zerosOfSinPi}),
	trigonometric(curve{name: "tanpi", limits: ulps(6, 2, 3), value: precise.TanPi, odd: true,
		special: zerosAndPolesOfTanPi}),

	{
		name: "acosh", limits: ulps(4, 2, 3), value: precise.Acosh,
		domain: &[2]float64{1, inf}, at: at{1: 0, inf: inf}, span: [2]float64{1, 3},
	},
	{name: "asinh", limits: ulps(4, 2, 3), value: precise.Asinh, odd: true, at: at{inf: inf}},
	{name: "atanh", limits: ulps(5, 2, 3), value: precise.Atanh, odd: true, domain: unit, at: at{1: inf}, span: *unit},
	{name: "cosh", limits: ulps(4, 2, 3), value: precise.Cosh, at: at{0: 1, inf: inf, -inf: inf}, edges: exponents},
	{name: "sinh", limits: ulps(4, 2, 3), value: precise.Sinh, odd: true, at: at{inf: inf}, edges: exponents},
	{name: "tanh", limits: ulps(5, 2, 3), value: precise.Tanh, odd: true, at: at{inf: 1}, edges: exponents},

	exponential("exp", precise.Exp, at{0: 1, inf: inf, -inf: 0}),
	exponential("exp2", func(x precise.Real) precise.Real { return precise.Exp(x.Mul(precise.Ln2())) },
		at{0: 1, inf: inf, -inf: 0}),
	exponential("exp10", func(x precise.Real) precise.Real { return precise.Exp(x.Mul(precise.Ln10())) },
		at{inf: inf, -inf: 0}),
	{
		name: "expm1", limits: ulps(3, 2, 3), value: precise.Expm1,
		at: at{inf: inf, -inf: -1}, special: keepsZero, edges: exponents,
	},
	logarithm("log", func() precise.Real { return precise.Of(1) }),
	logarithm("log2", precise.Ln2),
	logarithm("log10", precise.Ln10),
	{
		name: "log1p", limits: ulps(2, 2, 3), value: precise.Log1p,
		domain: &[2]float64{-1, inf}, at: at{-1: -inf, inf: inf}, special: keepsZero,
	},

	{
		name: "cbrt", limits: ulps(2, 2, 2), value: func(x precise.Real) precise.Real { return root(x, 3) },
		odd: true, at: at{inf: inf},
	},
	{name: "erf", limits: ulps(16, 4, 4), value: precise.Erf, odd: true, at: at{inf: 1}, span: [2]float64{-6, 6}},
	{
		name: "erfc", limits: ulps(16, 4, 4), value: precise.Erfc,
		at: at{-inf: 2, inf: 0}, edges: []float64{9, 10, 26, 27}, span: [2]float64{-2, 12},
	},
	{
		name: "tgamma", limits: ulps(16, 4, 4), value: precise.Gamma,
		at: at{inf: inf, -inf: nan}, special: polesOfGamma,
		edges: []float64{9, 9.5, 35, 35.5, 40.5, 171, 171.75, 177.5}, span: [2]float64{-40, 40},
	},
}

func keepsZero(x float64) (float64, bool) { return x, x == 0 }

func zerosOfCosPi(x float64) (float64, bool) { return 0, math.Mod(math.Abs(x), 1) == 0.5 }

func zerosOfSinPi(x float64) (float64, bool) { return 0, x == math.Trunc(x) }

func zerosAndPolesOfTanPi(x float64) (float64, bool) {
	result, ok := at{0: 0, 0.5: inf, 1: negativeZero, 1.5: -inf}[math.Mod(x, 2)]
	return result, ok
}

func polesOfGamma(x float64) (float64, bool) {
	if x == 0 {
		return math.Copysign(inf, x), true
	}
	return nan, x < 0 && x == math.Trunc(x)
}

// prescribes returns the result that x must have, if there is one.
func (c curve) prescribes(x float64) (float64, bool) {
	if math.IsNaN(x) || c.domain != nil && (x < c.domain[0] || x > c.domain[1]) {
		return nan, true
	}
	if c.odd && math.Signbit(x) {
		result, ok := c.prescribes(-x)
		return -result, ok
	}
	if result, ok := c.at[x]; ok {
		return result, true
	}
	if c.special != nil {
		return c.special(x)
	}
	return 0, c.odd && x == 0
}

func (c curve) model(a arithmetic, x []float64) Acceptable {
	if result, ok := c.prescribes(x[0]); ok {
		return a.prescribed(result)
	}
	// Only atan gets here with an infinity, because pi/2 is not exact. The largest double gives the same result.
	return a.near(c.value(precise.Of(max(-math.MaxFloat64, min(x[0], math.MaxFloat64)))))
}

// row returns the curve as an entry of the package's table.
func (c curve) row() Function {
	f := onReals(c.name, 1, c.model)
	f.limits, f.edges, f.span = c.limits, c.edges, c.span
	return f
}

func curveNamed(name string) curve {
	return curves[slices.IndexFunc(curves, func(c curve) bool { return c.name == name })]
}

func gammaAndSinCos() []Function {
	sine := curveNamed("sin").row()
	sine.Name, sine.Shape = "sincos", WithOutput
	sine.Results = append(sine.Results, Result{gentype, reals(curveNamed("cos").model)})

	lgamma := onReals("lgamma", 1, logGamma)
	withSign := lgamma
	withSign.Name, withSign.Shape, withSign.span = "lgamma_r", WithOutput, [2]float64{-8, 4}
	withSign.Results = []Result{lgamma.Results[0], {intn, reals(signOfGamma)}}
	return slices.Concat([]Function{lgamma}, inSpaces(withSign), inSpaces(sine))
}

// logGamma is the model of lgamma, for which the specification sets no error limit.
func logGamma(a arithmetic, x []float64) Acceptable {
	_, pole := polesOfGamma(x[0])
	switch {
	case math.IsNaN(x[0]):
		return a.prescribed(nan)
	case pole || math.IsInf(x[0], 0):
		return a.prescribed(inf)
	case x[0] == 1 || x[0] == 2:
		return a.prescribed(0)
	}
	result, _ := math.Lgamma(x[0])
	return a.roughly(result, x[0])
}

func signOfGamma(a arithmetic, x []float64) Acceptable {
	_, pole := polesOfGamma(x[0])
	switch {
	case !finite(x[0]):
		return anything
	case pole:
		return a.integer(0).as(Prescribed)
	case x[0] < 0 && isOdd(math.Floor(x[0])):
		return a.integer(-1)
	}
	return a.integer(1)
}

func isOdd(x float64) bool { return math.Abs(math.Mod(x, 2)) == 1 }
