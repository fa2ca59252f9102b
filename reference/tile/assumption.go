package tile

import (
	"slices"

	"clconform/reference/numeric"
)

// Assumption is a set of results that the interpreter assumes, although some versions of OpenCL C do not require them.
// A device that differs only in such a result gets a warning, not a failure.
type Assumption uint8

// The assumptions.
const (
	// NaNSaturatesToZero is that a saturated conversion turns a NaN into 0. That is only a "should" before OpenCL 3.1.
	NaNSaturatesToZero Assumption = 1 << iota
	// NarrowVectorsWrap is that vectors of char and short wrap around on overflow. They are not promoted to int, and no
	// rule gives their overflow a result.
	NarrowVectorsWrap
	// StrictArithmetic is that the compiler does not use a liberty that [Device.Relaxed] gives it.
	StrictArithmetic
	// OpenCLAccuracy is that a division or a function is within OpenCL's limit, although [Arithmetic.Unbounded] is set.
	OpenCLAccuracy
)

// assumedAccurate returns OpenCLAccuracy if the device need not keep the limit that OpenCL has for an operation.
func (d Device) assumedAccurate(op Op, t Type) Assumption {
	if d.arithmetic(t).Unbounded && ops[op].ulps != (ulpLimit{}) {
		return OpenCLAccuracy
	}
	return 0
}

// assumedStrict returns StrictArithmetic if the relaxations may change an operation that has these operands or results
// of type t.
func (d Device) assumedStrict(op Op, t Type, values ...Value) Assumption {
	if d.Relaxed == 0 || !t.IsFloat() {
		return 0
	}
	mayBeRewritten := d.Relaxed.Allow(numeric.UnsafeMath) && op.Computes()
	mayBeFused := d.Relaxed.Allow(numeric.MadEnable) && (op == Add || op == Sub)
	isAffected := func(v Value) bool { return d.Relaxed.Affect(t.Format(), v.Float) }
	if mayBeRewritten || mayBeFused || slices.ContainsFunc(values, isAffected) {
		return StrictArithmetic
	}
	return 0
}

// Assumes returns the assumptions that one operation adds to those of its operands, apart from those that depend
// on the device.
func (o Operation) Assumes(args ...Value) Assumption {
	switch o.Op {
	case Cast:
		if o.Conversion.Saturate && o.From.IsFloat() && args[0].Float.NaN {
			return NaNSaturatesToZero
		}
	case Add, Sub, Mul:
		if !o.Vector || o.From != Int8 && o.From != Int16 {
			return 0
		}
		exact, _ := arithmetic(o.Op, Int64, args[0].Int, args[1].Int) // such narrow operands cannot overflow it
		if o.From.Value(exact).Int != exact {
			return NarrowVectorsWrap
		}
	default:
	}
	return 0
}

// Assumes returns the assumptions that the expected value of a tensor's element depends on. If an assumption has
// decided a branch or an address, every element depends on it.
func (r *Result) Assumes(tensor, index int) Assumption {
	if r.assumptions == nil {
		return 0
	}
	return r.controlAssumptions | r.assumptions[tensor][index]
}
