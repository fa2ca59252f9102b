package lanes

import (
	"math"

	"clconform/reference/numeric"
)

// Kind tells how the bits of a [Number] are read.
type Kind uint8

// The kinds.
const (
	Unsigned Kind = iota
	Signed
	Floating
)

// Number is a scalar type. A value of it is held as its bits, in the low end of a uint64.
type Number struct {
	Kind Kind
	Bits int
}

// Mask has all the type's bits set.
func (n Number) Mask() uint64 { return math.MaxUint64 >> (64 - n.Bits) }

// SignBit is the highest of the type's bits.
func (n Number) SignBit() uint64 { return 1 << (n.Bits - 1) }

// Float reads a value of a floating-point type.
func (n Number) Float(bits uint64) float64 {
	switch n.Bits {
	case 16:
		return numeric.Half(bits).Float64()
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FromFloat gives the nearest value of a floating-point type.
func (n Number) FromFloat(x float64) uint64 {
	switch n.Bits {
	case 16:
		return uint64(numeric.ToHalf(x, numeric.NearestEven))
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FromInt gives a value of any type. An integer type wraps.
func (n Number) FromInt(i int64) uint64 {
	if n.Kind == Floating {
		return n.FromFloat(float64(i))
	}
	return uint64(i) & n.Mask()
}

// Least is the lowest value, which for a floating-point type is -infinity.
func (n Number) Least() uint64 {
	switch n.Kind {
	case Floating:
		return n.FromFloat(math.Inf(-1))
	case Signed:
		return n.SignBit()
	}
	return 0
}

// Greatest is the highest value, which for a floating-point type is +infinity.
func (n Number) Greatest() uint64 {
	switch n.Kind {
	case Floating:
		return n.FromFloat(math.Inf(1))
	case Signed:
		return n.SignBit() - 1
	}
	return n.Mask()
}

// Less is the operator <.
func (n Number) Less(a, b uint64) bool {
	switch n.Kind {
	case Floating:
		return n.Float(a) < n.Float(b)
	case Signed:
		return a^n.SignBit() < b^n.SignBit()
	}
	return a < b
}

// Equal is the operator ==, to which both zeros are the same and a NaN is like nothing.
func (n Number) Equal(a, b uint64) bool {
	if n.Kind == Floating {
		return n.Float(a) == n.Float(b)
	}
	return a == b
}

// Op is the operation of a reduction or a scan, named as in the functions' names.
type Op string

// The operations. The logical ones take any value but 0 as true, and give 0 or 1.
const (
	Add        Op = "add"
	Mul        Op = "mul"
	Min        Op = "min"
	Max        Op = "max"
	And        Op = "and"
	Or         Op = "or"
	Xor        Op = "xor"
	LogicalAnd Op = "logical_and"
	LogicalOr  Op = "logical_or"
	LogicalXor Op = "logical_xor"
)

// Identity is what an exclusive scan gives its first lane.
func (op Op) Identity(n Number) uint64 {
	switch op {
	case Mul, LogicalAnd:
		return n.FromInt(1)
	case Min:
		return n.Greatest()
	case Max:
		return n.Least()
	case And:
		return n.Mask()
	}
	return 0
}

// Apply combines two values. Integers wrap.
func (op Op) Apply(n Number, a, b uint64) uint64 {
	switch op {
	case Add:
		if n.Kind == Floating {
			return n.FromFloat(n.Float(a) + n.Float(b))
		}
		return (a + b) & n.Mask()
	case Mul:
		if n.Kind == Floating {
			return n.FromFloat(n.Float(a) * n.Float(b))
		}
		return (a * b) & n.Mask()
	case Min:
		return either(n.Less(b, a), b, a)
	case Max:
		return either(n.Less(a, b), b, a)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case LogicalAnd:
		return truth(a != 0 && b != 0)
	case LogicalOr:
		return truth(a != 0 || b != 0)
	case LogicalXor:
		return truth((a != 0) != (b != 0))
	}
	panic("there is no operation " + op)
}

func either(first bool, a, b uint64) uint64 {
	if first {
		return a
	}
	return b
}

func truth(b bool) uint64 { return either(b, 1, 0) }
