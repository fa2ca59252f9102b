package lanes

import "clconform/reference/numeric"

type (
	// Number is the scalar type that a function works on.
	Number = numeric.Number
	// Kind tells how the bits of a [Number] are read.
	Kind = numeric.Kind
)

// The kinds.
const (
	Unsigned = numeric.Unsigned
	Signed   = numeric.Signed
	Floating = numeric.Floating
)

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

func truth(b bool) uint64 { return numeric.FromBool[uint64](b) }
