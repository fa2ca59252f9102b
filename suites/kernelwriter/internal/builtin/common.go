package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/kernelwriter/internal/precise"
)

func commonFunctions() []Function {
	straight := precise.Of(180)
	scaling := func(name string, factor func() precise.Real) Function {
		f := onReals(name, 1, func(a arithmetic, x []float64) Acceptable {
			if !finite(x[0]) {
				return a.exactly(x[0])
			}
			return a.near(precise.Of(x[0]).Mul(factor()))
		})
		f.limits = limits{2, 2, 2, 2, 2}
		return f
	}
	mix, smoothstep := onReals("mix", 3, blend), onReals("smoothstep", 3, hermite)
	mix.rework, smoothstep.rework = blendInside, stepInside
	return slices.Concat(
		[]Function{
			scaling("degrees", func() precise.Real { return straight.Div(precise.Pi()) }),
			scaling("radians", func() precise.Real { return precise.Pi().Div(straight) }),
			onReals("sign", 1, sign),
		},
		withScalars(onReals("max", 2, ofFinite(choosing(fmax))), 1),
		withScalars(onReals("min", 2, ofFinite(choosing(fmin))), 1),
		withScalars(onReals("clamp", 3, clamp), 1, 2),
		withScalars(onReals("step", 2, step), 0),
		withScalars(mix, 2),
		withScalars(smoothstep, 0, 1),
	)
}

func ofFinite(m realModel) realModel {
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

// toAbsolute accepts an absolute error where a limit holds, which is for float in the full profile.
func (a arithmetic) toAbsolute(limit, result float64, operands ...float64) Acceptable {
	if a.Type.Scalar != harness.Float || a.device.Embedded {
		return a.roughly(result, operands...)
	}
	return a.around(precise.Of(result), precise.Of(limit))
}

// blend leaves out large operands, with which no float can meet an absolute limit.
func blend(a arithmetic, args []float64) Acceptable {
	x, y, share := args[0], args[1], args[2]
	if !(0 <= share && share <= 1 && largestMagnitude(x, y) <= 256) {
		return anything
	}
	return a.toAbsolute(1e-3, x+(y-x)*share, x, y)
}

func blendInside(r *rand.Rand, c Call, args []lanes.Value) {
	tame(r, c, args)
	c.fill(args[2], r.Float64)
}

// hermite leaves out the operands with which its defining formula overflows or underflows.
func hermite(a arithmetic, args []float64) Acceptable {
	from, to, x := args[0], args[1], args[2]
	if !(to-from >= 0x1p-10 && largestMagnitude(args...) <= 0x1p40) {
		return anything
	}
	t := max(0, min((x-from)/(to-from), 1))
	return a.toAbsolute(1e-5, t*t*(3-2*t), from, to, x, to-from)
}

func stepInside(r *rand.Rand, c Call, args []lanes.Value) {
	c.fill(args[0], func() float64 { return between(r, 0.25, 1.5) })
	c.fill(args[1], func() float64 { return between(r, 2, 4) })
	c.fill(args[2], func() float64 { return between(r, 0.25, 4) })
}
