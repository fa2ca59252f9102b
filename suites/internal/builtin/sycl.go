package builtin

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// This file adapts the table to SYCL 2020, which takes its built-in functions from OpenCL 1.2 with a few changes.

// InSYCL lists the functions that SYCL has. Those with a pointer argument have only their private form.
var InSYCL = sync.OnceValue(func() (rows []Function) {
	for _, f := range All() {
		isExtension := f.Needs != nil && f.Name != "ctz"
		if isExtension || f.Section == Memory || f.Section == Vectors || f.Form == Global || f.Form == Local {
			continue
		}
		if f.Name == "clamp" && f.Section == Common {
			f.Results = returns(gentype, reals(clampBetweenNumbers))
		}
		switch f.Name {
		case "abs", "abs_diff": // the result has the type of the arguments, and must fit it
			f.Results = returns(gentype, changing(f.Results[0].model, undefinedOnOverflow))
		case "clamp", "max", "min", "mix", "smoothstep", "mul24", "mad24", "mad_hi":
			f.Results = returns(gentype, changing(f.Results[0].model, undefinedUnlessSpecified))
		case "mad":
			f.Results = returns(gentype, reals(func(a arithmetic, x []float64) Acceptable {
				return a.roughly(x[0]*x[1]+x[2], x...)
			}))
		}
		rows = append(rows, f)
	}
	return rows
})

// clampBetweenNumbers is the model of SYCL's clamp, whose limits must be in order. So neither may be a NaN.
func clampBetweenNumbers(a arithmetic, x []float64) Acceptable {
	if x[1] <= x[2] {
		return clamp(a, x)
	}
	return undefined
}

// changing applies change to each component that a model returns.
func changing(m model, change func(evaluation, Acceptable) Acceptable) model {
	return func(e evaluation, args []lanes.Value) []Acceptable {
		want := m(e, args)
		for i := range want {
			want[i] = change(e, want[i])
		}
		return want
	}
}

// undefinedOnOverflow is for a magnitude, whose model says Policy if it overflows a signed type.
func undefinedOnOverflow(_ evaluation, want Acceptable) Acceptable {
	if want.RuleKind == Policy {
		return undefined
	}
	return want
}

// undefinedUnlessSpecified is for the functions that have preconditions in SYCL, or whose sum may overflow.
func undefinedUnlessSpecified(e evaluation, want Acceptable) Acceptable {
	if want.RuleKind == Unspecified || want.RuleKind == Policy && e.Section == Integer {
		return undefined
	}
	return want
}

// IsRelation tells whether the function compares or classifies each component.
func (f *Function) IsRelation() bool { return strings.HasPrefix(f.Name, "is") || f.Name == "signbit" }

// TakesCondition tells whether the function tests its last argument for truth.
func (f *Function) TakesCondition() bool {
	return f.Name == "select" || f.Name == "any" || f.Name == "all"
}

// WithBools returns the function as it is on SYCL's scalars and marrays, where a truth value is a bool. A true result
// is 1. A true argument has all its bits set, which the caller must turn into a bool.
func (f Function) WithBools() Function {
	if f.IsRelation() {
		f.Results = returns(relationResult, changing(f.Results[0].model, asBool))
	}
	if f.TakesCondition() {
		original := f
		f.inputs = func(r *rand.Rand, c Call) [][]lanes.Value {
			calls, n := Call{&original, c.Type}.Inputs(r), c.Type.Number()
			for _, args := range calls {
				condition := args[len(args)-1]
				for i, bits := range condition {
					condition[i] = n.Mask() * numeric.FromBool[uint64](bits&n.SignBit() != 0)
				}
			}
			return calls
		}
	}
	return f
}

func asBool(e evaluation, want Acceptable) Acceptable {
	bools := Acceptable{RuleKind: want.RuleKind}
	for _, r := range want.Ranges {
		bools.Ranges = append(bools.Ranges, e.integer(int64(r.Bits&1)).Ranges...)
	}
	return bools
}

// WithHalfLimit returns the call with another limit on the error of a half, in ULP.
func (c Call) WithHalfLimit(limit float64) Call {
	f := *c.Function
	f.limits.half, f.limits.embeddedHalf = limit, limit
	return Call{&f, c.Type}
}

// Convert is the row of vec::convert to a type. A nil mode is SYCL's automatic one.
func Convert(to harness.Scalar, mode *numeric.Rounding) Function {
	how := tile.Conversion{Rounded: true, Mode: numeric.TowardZero}
	if mode != nil {
		how.Mode = *mode
	} else if slices.Contains(floatTypes, to) {
		how.Mode = numeric.NearestEven
	}
	f := conversion(to, how)
	f.Types = everyType
	if mode == nil {
		f.Suffix = ""
	}
	return inSection(Conversions, []Function{f})[0]
}
