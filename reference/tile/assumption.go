package tile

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
)

// assumed returns the assumptions that one operation adds to those of its operands.
func assumed(o Operation, args []Value) Assumption {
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
