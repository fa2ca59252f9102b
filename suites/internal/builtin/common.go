package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/precise"
)

// This file has the models of the "Common Functions" of OpenCL C. A model returns the acceptable results of a call:
// a.exactly accepts one value, a.anySign also accepts either zero for 0, and a.near accepts the function's error limit
// in ULP.

// commonFunctions lists the functions. The number given to onReals counts the arguments, and those given to withScalars
// are the indices of the arguments that may also be scalars.
func commonFunctions() []Function {
	halfTurn := precise.Of(180)
	scaling := func(name string, factor func() precise.Real) Function {
		f := onReals(name, 1, func(a arithmetic, x []float64) Acceptable {
			if !finite(x[0]) {
				return a.exactly(x[0])
			}
			return a.near(precise.Of(x[0]).Mul(factor()))
		})
		// The limit is 2 ULP for every type and profile.
		f.limits = limits{2, 2, 2, 2, 2}
		return f
	}
	mix, smoothstep := onReals("mix", 3, mixModel), onReals("smoothstep", 3, smoothstepModel)
	mix.adjustArguments, smoothstep.adjustArguments = mixOperands, smoothstepOperands
	return slices.Concat(
		[]Function{
			scaling("degrees", func() precise.Real { return halfTurn.Div(precise.Pi()) }),
			scaling("radians", func() precise.Real { return precise.Pi().Div(halfTurn) }),
			onReals("sign", 1, sign),
		},
		// choosing(f) is the model of a function that returns the operand that f selects.
		withScalars(onReals("max", 2, onlyForFinite(choosing(fmax))), 1),
		withScalars(onReals("min", 2, onlyForFinite(choosing(fmin))), 1),
		withScalars(onReals("clamp", 3, clamp), 1, 2),
		withScalars(onReals("step", 2, step), 0),
		withScalars(mix, 2),
		withScalars(smoothstep, 0, 1),
	)
}

// onlyForFinite accepts any result if an operand is infinite or a NaN.
func onlyForFinite(m realModel) realModel {
	return func(a arithmetic, x []float64) Acceptable {
		if !allFinite(x...) {
			return anything
		}
		return m(a, x)
	}
}

func sign(a arithmetic, x []float64) Acceptable {
	switch {
	case math.IsNaN(x[0]):
		return eitherZero
	case x[0] == 0:
		return a.exactly(x[0])
	}
	return a.exactly(math.Copysign(1, x[0]))
}

func clamp(a arithmetic, x []float64) Acceptable {
	if x[1] > x[2] {
		return anything
	}
	return a.anySign(fmin(fmax(x[0], x[1]), x[2]))
}

func step(a arithmetic, x []float64) Acceptable {
	if x[1] < x[0] {
		return eitherZero
	}
	return a.exactly(1)
}

// withinAbsolute accepts an absolute error of up to limit. The specification sets such limits only for float in the
// full profile. Elsewhere only a gross error is reported, as a warning.
func (a arithmetic) withinAbsolute(limit, result float64, operands ...float64) Acceptable {
	if a.Type.Scalar != harness.Float || a.device.Embedded {
		return a.roughly(result, operands...)
	}
	return a.around(precise.Of(result), precise.Of(limit))
}

// mixModel accepts anything for large operands, because no float result could meet an absolute limit there.
func mixModel(a arithmetic, args []float64) Acceptable {
	x, y, weight := args[0], args[1], args[2]
	if !(0 <= weight && weight <= 1 && largestMagnitude(x, y) <= 256) {
		return anything
	}
	return a.withinAbsolute(1e-3, x+(y-x)*weight, x, y)
}

func mixOperands(r *rand.Rand, c Call, args []lanes.Value) {
	moderateOperands(r, c, args)
	c.fill(args[2], r.Float64)
}

// smoothstepModel accepts anything for operands with which the defining formula overflows or underflows.
func smoothstepModel(a arithmetic, args []float64) Acceptable {
	from, to, x := args[0], args[1], args[2]
	if !(to-from >= 0x1p-10 && largestMagnitude(args...) <= 0x1p40) {
		return anything
	}
	t := max(0, min((x-from)/(to-from), 1))
	return a.withinAbsolute(1e-5, t*t*(3-2*t), from, to, x, to-from)
}

func smoothstepOperands(r *rand.Rand, c Call, args []lanes.Value) {
	c.fill(args[0], func() float64 { return between(r, 0.25, 1.5) })
	c.fill(args[1], func() float64 { return between(r, 2, 4) })
	c.fill(args[2], func() float64 { return between(r, 0.25, 4) })
}
