package tile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"clconform/reference/numeric"
)

// This file evaluates one element of an element-wise operation by the rules of OpenCL C. It has the integer operations;
// float.go has the others.

// The reasons why a valid program has no result that can be checked. The errors of [Device.Run] and [Device.Evaluate]
// wrap them.
var (
	ErrUndefined = errors.New("undefined behaviour")
	ErrRace      = errors.New("data race")
	ErrDivergent = errors.New("divergent barrier")
	// ErrOpen means that the specification allows several results, and the interpreter cannot list them.
	ErrOpen     = errors.New("the result depends on a value that the specification leaves open")
	ErrEmitOnly = errors.New("raw code has no model")
	ErrEndless  = errors.New("a loop does not end")
)

// Operation is an element-wise operation on one element.
type Operation struct {
	Op         Op
	From, To   Type // the types of the first operand and of the result
	Vector     bool // the row is wider than 1; for Select, the condition's row
	Conversion Conversion
}

// Evaluate applies a well-typed element-wise operation to one element of each operand.
func (d Device) Evaluate(o Operation, args ...Value) (Value, error) {
	switch {
	case o.Op == Assign:
		return args[0], nil
	case o.Op == Cast:
		return d.cast(o, args[0])
	case o.Op == Select:
		if o.Vector && o.From != Bool && args[0].Int>>(8*o.From.Size()-1)&1 == 0 || args[0].Int == 0 {
			return args[2], nil
		}
		return args[1], nil
	case o.Op.Tests():
		holds, err := d.test(o.Op, o.From, args)
		if !holds {
			return Value{}, err
		}
		if o.Vector && o.To != Bool {
			return o.To.Value(math.MaxUint64), nil
		}
		return Value{Int: 1}, nil
	case o.From.IsFloat():
		return d.float(o.Op, o.From, args)
	}
	n, err := integer(o, args)
	return o.To.Value(n), err
}

func (t Type) compare(a, b uint64) int {
	if t.IsSigned() {
		return cmp.Compare(int64(a), int64(b))
	}
	return cmp.Compare(a, b)
}

func (d Device) test(op Op, t Type, args []Value) (bool, error) {
	switch {
	case t.IsFloat():
		return d.compareFloats(op, t, args[0].Float, args[1].Float)
	case op == Not:
		return args[0].Int == 0, nil
	case op == And:
		return args[0].Int != 0 && args[1].Int != 0, nil
	case op == Or:
		return args[0].Int != 0 || args[1].Int != 0, nil
	}
	return holds(op, float64(t.compare(args[0].Int, args[1].Int)), 0), nil
}

func holds(op Op, a, b float64) bool {
	switch op {
	case Equal:
		return a == b
	case NotEqual:
		return a != b
	case Less:
		return a < b
	case LessEqual:
		return a <= b
	case Greater:
		return a > b
	default:
		return a >= b
	}
}

// integer returns an integer operation's result before it is truncated to its type.
func integer(o Operation, args []Value) (uint64, error) {
	t, a, b := o.From, args[0].Int, args[len(args)-1].Int
	// Scalars narrower than int are promoted to it; vectors are not.
	promoted := t
	if !o.Vector && t.Size() < 4 {
		promoted = Int32
	}
	switch count := b & uint64(8*promoted.Size()-1); o.Op {
	case Complement:
		return ^a, nil
	case BitAnd:
		return a & b, nil
	case BitOr:
		return a | b, nil
	case Xor:
		return a ^ b, nil
	case ShiftLeft:
		return a << count, nil
	case ShiftRight:
		if t.IsSigned() {
			return uint64(int64(a) >> count), nil
		}
		return a >> count, nil
	case Min, Max:
		if (t.compare(a, b) < 0) == (o.Op == Min) {
			return a, nil
		}
		return b, nil
	case Clamp:
		return clamp(t, a, args[1].Int, b)
	case Div, Mod:
		return divide(o.Op, promoted, a, b)
	}
	return arithmetic(o.Op, promoted, a, b)
}

func clamp(t Type, x, lo, hi uint64) (uint64, error) {
	switch {
	case t.compare(lo, hi) > 0:
		return 0, fmt.Errorf("%w: the lower limit is above the upper", ErrUndefined)
	case t.compare(x, lo) < 0:
		return lo, nil
	case t.compare(x, hi) > 0:
		return hi, nil
	}
	return x, nil
}

func divide(op Op, t Type, a, b uint64) (uint64, error) {
	switch least, _ := t.Limits(); {
	case b == 0:
		return 0, fmt.Errorf("%w: division by zero", ErrUndefined)
	case t.IsSigned() && int64(a) == least && int64(b) == -1:
		return 0, fmt.Errorf("%w: %d / -1 overflows", ErrUndefined, least)
	case t.IsSigned() && op == Div:
		return uint64(int64(a) / int64(b)), nil
	case t.IsSigned():
		return uint64(int64(a) % int64(b)), nil
	case op == Div:
		return a / b, nil
	}
	return a % b, nil
}

// arithmetic computes Add, Sub or Mul. Overflow of an int or a long is an error, because it is undefined.
func arithmetic(op Op, t Type, a, b uint64) (uint64, error) {
	var n uint64
	var overflow bool
	switch op {
	case Add:
		n = a + b
		overflow = int64((a^n)&(b^n)) < 0
	case Sub:
		n = a - b
		overflow = int64((a^b)&(a^n)) < 0
	default:
		var high uint64
		high, n = bits.Mul64(a, b)
		high -= b&uint64(int64(a)>>63) + a&uint64(int64(b)>>63)
		overflow = int64(high) != int64(n)>>63
	}
	if t == Int64 && overflow || t == Int32 && t.Value(n).Int != n {
		return 0, fmt.Errorf("%w: %v of %d and %d overflows %v", ErrUndefined, op, int64(a), int64(b), t)
	}
	return n, nil
}

func (d Device) cast(o Operation, v Value) (Value, error) {
	from, to, c := o.From, o.To, o.Conversion
	switch {
	case to == Bool:
		return d.Evaluate(Operation{Op: NotEqual, From: from, To: Bool}, v, Value{})
	case to.IsFloat():
		return d.castToFloat(o, v), nil
	case from.IsFloat():
		return d.castToInteger(o, v.Float)
	}
	least, greatest := to.Limits()
	if negative := from.IsSigned() && int64(v.Int) < 0; c.Saturate && negative {
		return Value{Int: uint64(max(int64(v.Int), least))}, nil
	} else if c.Saturate {
		return Value{Int: min(v.Int, greatest)}, nil
	}
	return to.Value(v.Int), nil
}

func (d Device) castToInteger(o Operation, in numeric.Interval) (Value, error) {
	mode := numeric.TowardZero
	if o.Conversion.Rounded {
		mode = o.Conversion.Mode
	}
	least, greatest := o.To.Limits()
	aboveGreatest := 2 * float64(greatest/2+1)
	var result uint64
	for i, x := range d.extremeValues(o.From, in, nil) {
		var n uint64
		switch x = mode.Integer(x); {
		case float64(least) <= x && x < 0:
			n = uint64(int64(x))
		case 0 <= x && x < aboveGreatest:
			n = uint64(x)
		case !o.Conversion.Saturate:
			return Value{}, fmt.Errorf("%w: %v does not fit %v", ErrUndefined, x, o.To)
		case x < 0:
			n = uint64(least)
		case x > 0:
			n = greatest
		}
		if i > 0 && n != result {
			return Value{}, fmt.Errorf("%w: converting %v", ErrOpen, in)
		}
		result = n
	}
	return Value{Int: result}, nil
}
