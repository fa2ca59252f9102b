package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/precise"
)

// This file has the models of the "Geometric Functions" of OpenCL C. A model returns the acceptable results of a call.
// p and q are the vector arguments.

// vectorModel is the model of a function of whole vectors. It returns nil if the result is unspecified.
type vectorModel func(a arithmetic, p, q []float64) []Acceptable

func geometricFunctions() []Function {
	row := func(name string, arguments int, result Operand, m vectorModel) Function {
		return Function{
			Name: name, Types: floatTypes, Widths: []int{1, 2, 3, 4}, Arguments: gentypes(arguments),
			Results: returns(result, m.model), adjustArguments: similarMagnitudes,
		}
	}
	// Each limit in ULP is a constant plus an amount for each of the n components.
	lengthLimits := func(n float64) limits { return limits{float: 2.75 + n/2, double: 5.5 + n, half: 0.25 + n/2} }
	distanceLimits := func(n float64) limits { return limits{float: 2.5 + 2*n, double: 5.5 + 2*n, half: 2 * n} }
	normalLimits := func(n float64) limits { return limits{float: 2 + n, double: 4.5 + n, half: 1 + n} }
	fastLimits := func(constant, each float64) func(float64) limits {
		return func(n float64) limits { return limits{float: constant + each*n} }
	}
	scalar := gentype.scalar()
	cross := row("cross", 2, gentype, crossProduct)
	cross.Widths = []int{3, 4}
	return []Function{
		cross,
		row("dot", 2, scalar, innerProduct),
		row("length", 1, scalar, distance(lengthLimits)),
		row("distance", 2, scalar, distance(distanceLimits)),
		row("normalize", 1, gentype, direction(normalLimits)),
		row("fast_length", 1, scalar, ifSquaresFit(distance(fastLimits(8191.5, 1)))).on(floatOnly...),
		row("fast_distance", 2, scalar, ifSquaresFit(distance(fastLimits(8191.5, 2)))).on(floatOnly...),
		row("fast_normalize", 1, gentype, ifSquaresFit(direction(fastLimits(8192, 1)))).on(floatOnly...),
	}
}

// model uses the origin if there is no second point. On a device that may flush subnormals, it accepts any result of a
// call that involves one.
func (m vectorModel) model(e evaluation, args []lanes.Value) []Acceptable {
	a, points := e.arithmetic(), [2][]float64{make([]float64, e.Type.Count), make([]float64, e.Type.Count)}
	for i, arg := range args {
		for j, bits := range arg {
			points[i][j] = a.Float(bits)
		}
	}
	p, q := points[0], points[1]
	want, all := make([]Acceptable, e.result.Count), slices.Concat(p, q, differences(p, q))
	if a.Flush && slices.ContainsFunc(all, a.subnormal) || a.Finite && !allFinite(all...) {
		return want
	}
	for i, component := range m(a, p, q) {
		want[i] = a.lenient(component)
	}
	return want
}

// similarMagnitudes gives all components the same scale, or makes each either one edge value or zero.
func similarMagnitudes(r *rand.Rand, c Call, args []lanes.Value) {
	f := formats[c.Type.Scalar]
	scale, edge := f.randomExponent(r), harness.OneOf(r, 0, inf, f.largest(), f.smallest(), 1)
	component := harness.OneOf(r,
		func() float64 { return between(r, 0.25, 4) },
		func() float64 { return math.Ldexp(r.Float64(), scale) },
		func() float64 { return harness.OneOf(r, edge, edge, 0) })
	for _, arg := range args {
		c.fill(arg, func() float64 { return math.Copysign(component(), between(r, -1, 1)) })
	}
}

func differences(p, q []float64) []float64 {
	d := make([]float64, len(p))
	for i := range d {
		d[i] = p[i] - q[i]
	}
	return d
}

func toPrecise(p []float64) []precise.Real {
	reals := make([]precise.Real, len(p))
	for i, x := range p {
		reals[i] = precise.Of(x)
	}
	return reals
}

func sumOfProducts(p, q []precise.Real) precise.Real {
	sum := precise.Of(0)
	for i := range p {
		sum = sum.Add(p[i].Mul(q[i]))
	}
	return sum
}

func norm(p []precise.Real) precise.Real { return precise.Sqrt(sumOfProducts(p, p)) }

// withinOrRoughly applies the limit for the call's width. The embedded profile has no limit, so there only a gross
// error is reported, as a warning.
func (a arithmetic) withinOrRoughly(limit func(float64) limits, result precise.Real, operands []float64) Acceptable {
	if a.device.Embedded {
		return a.roughly(result.Float64(), operands...)
	}
	return a.within(result, a.pick(limit(float64(a.Type.Count))))
}

func distance(limit func(float64) limits) vectorModel {
	return func(a arithmetic, p, q []float64) []Acceptable {
		operands := slices.Concat(p, q)
		if !allFinite(operands...) {
			return nil
		}
		between := toPrecise(p)
		for i := range between {
			between[i] = between[i].Sub(precise.Of(q[i]))
		}
		return []Acceptable{a.withinOrRoughly(limit, norm(between), operands[:len(p)*len(a.Arguments)])}
	}
}

// direction is the model of normalize and fast_normalize.
func direction(limit func(float64) limits) vectorModel {
	return func(a arithmetic, p, _ []float64) (want []Acceptable) {
		if slices.ContainsFunc(p, math.IsNaN) {
			return slices.Repeat([]Acceptable{a.prescribed(nan)}, len(p))
		}
		if !allFinite(p...) {
			for i, x := range p {
				p[i] = 0
				if math.IsInf(x, 0) {
					p[i] = math.Copysign(1, x)
				}
			}
		}
		length := norm(toPrecise(p))
		for _, x := range p {
			switch {
			case length.Sign() == 0 && a.Name == "normalize":
				want = append(want, a.prescribed(x))
			case length.Sign() == 0:
				want = append(want, a.withinOrRoughly(limit, length, p))
			default:
				want = append(want, a.withinOrRoughly(limit, precise.Of(x).Div(length), p))
			}
		}
		return want
	}
}

// ifSquaresFit is for the fast_ functions, which are defined by a sum of squares. The result is checked only if each
// square is 0 or normal, and their sum is finite.
func ifSquaresFit(m vectorModel) vectorModel {
	return func(a arithmetic, p, q []float64) []Acceptable {
		for _, x := range differences(p, q) {
			if x != 0 && !(a.minNormal() <= x*x && x*x <= a.largest()/8) {
				return nil
			}
		}
		return m(a, p, q)
	}
}

// withinProductError accepts an error of epsilons * FLT_EPSILON times the square of the largest operand, also for
// double. It accepts anything if the products overflow or the allowed error underflows.
func (a arithmetic) withinProductError(epsilons float64, operands []float64, result func() precise.Real) Acceptable {
	largest := largestMagnitude(operands...)
	square, epsilon := largest*largest, max(a.epsilon(), formats[harness.Float].epsilon())
	switch {
	case !(square <= a.largest()/8 && square*epsilon >= a.minNormal()):
		return anything
	case a.device.Embedded:
		return a.roughly(result().Float64(), operands...)
	}
	return a.around(result(), precise.Of(square*epsilons*epsilon))
}

func innerProduct(a arithmetic, p, q []float64) []Acceptable {
	result := func() precise.Real { return sumOfProducts(toPrecise(p), toPrecise(q)) }
	return []Acceptable{a.withinProductError(float64(2*len(p)-1), slices.Concat(p, q), result)}
}

func crossProduct(a arithmetic, p, q []float64) (want []Acceptable) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		result := func() precise.Real {
			return sumOfProducts(toPrecise([]float64{p[j], -p[k]}), toPrecise([]float64{q[k], q[j]}))
		}
		want = append(want, a.withinProductError(3, slices.Concat(p[:3], q[:3]), result))
	}
	return append(want, eitherZero)[:len(p)]
}
