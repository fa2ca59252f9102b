package builtin

import (
	"math"
	"slices"

	"clconform/reference/lanes"
	"clconform/suites/internal/precise"
)

// halfAngleLimit is the largest magnitude for which half_cos, half_sin and half_tan are defined.
const halfAngleLimit = 1 << 16

// fastForms derives the half_ and native_ functions from their accurate versions. Each keeps the model, which computes
// the acceptable results, but gets a wider tolerance.
func fastForms(accurate []Function) (rows []Function) {
	accurate = append(slices.Clone(accurate),
		onReals("divide", 2, quotient),
		onReals("recip", 1, func(a arithmetic, x []float64) Acceptable { return quotient(a, []float64{1, x[0]}) }))
	for _, name := range []string{
		"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip", "rsqrt", "sin", "sqrt", "tan",
	} {
		f := accurate[slices.IndexFunc(accurate, func(f Function) bool { return f.Name == name })].on(floatOnly...)
		half, native := f, f

		// The half_ functions allow 8192 ULP, and may flush subnormals.
		half.Name, half.limits, half.flushes = "half_"+name, ulps(8192, 0, 0), true
		if name == "cos" || name == "sin" || name == "tan" {
			half.Results = returns(gentype, upTo(halfAngleLimit, f.Results[0].model))
		}
		native.Name, native.limits, native.adjustArguments = "native_"+name, limits{}, moderateOperands
		native.Results = returns(gentype, nativeModel(f.Results[0].model))
		rows = append(rows, half, native)
	}
	return rows
}

func quotient(a arithmetic, x []float64) Acceptable {
	if !allFinite(x...) || x[0] == 0 || x[1] == 0 {
		return a.prescribed(x[0] / x[1])
	}
	return a.near(precise.Of(x[0]).Div(precise.Of(x[1])))
}

// upTo accepts any result for an argument whose magnitude is above limit.
func upTo(limit float64, m model) model {
	return func(e evaluation, args []lanes.Value) []Acceptable {
		want := m(e, args)
		for i, bits := range args[0] {
			if math.Abs(e.Type.Number().Float(bits)) > limit {
				want[i] = anything
			}
		}
		return want
	}
}

// nativeModel is the model of a native_ function, whose accuracy is implementation-defined. Only a gross error on
// moderate operands is reported, as a warning; see [arithmetic.roughly].
func nativeModel(accurate model) model {
	return componentwise(func(e evaluation, bits []uint64) Acceptable {
		a, operands, args := e.arithmetic(), make([]float64, len(bits)), make([]lanes.Value, len(bits))
		for i := range bits {
			operands[i], args[i] = a.Float(bits[i]), bits[i:i+1]
		}
		if slices.ContainsFunc(operands, isImmoderate) {
			return anything
		}
		e.result.Count = 1
		if want := accurate(e, args)[0]; want.RuleKind == Approximate {
			return a.roughly(want.Ranges[0].Lo)
		}
		return anything
	})
}
