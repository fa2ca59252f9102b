package harness

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"clconform/reference/numeric"
)

// Scalar is the type of the values in a check.
type Scalar uint8

// The scalar types.
const (
	Uint8 Scalar = iota
	Uint16
	Uint32
	Uint64
	Int8
	Int16
	Int32
	Int64
	Half
	Float
	Double
)

var numbers = [...]numeric.Number{
	Uint8:  {Kind: numeric.Unsigned, Bits: 8},
	Uint16: {Kind: numeric.Unsigned, Bits: 16},
	Uint32: {Kind: numeric.Unsigned, Bits: 32},
	Uint64: {Kind: numeric.Unsigned, Bits: 64},
	Int8:   {Kind: numeric.Signed, Bits: 8},
	Int16:  {Kind: numeric.Signed, Bits: 16},
	Int32:  {Kind: numeric.Signed, Bits: 32},
	Int64:  {Kind: numeric.Signed, Bits: 64},
	Half:   {Kind: numeric.Floating, Bits: 16},
	Float:  {Kind: numeric.Floating, Bits: 32},
	Double: {Kind: numeric.Floating, Bits: 64},
}

// Number describes the type for the models in reference/.
func (s Scalar) Number() numeric.Number { return numbers[s] }

// ScalarOf is the inverse of [Scalar.Number]. It panics if OpenCL C has no such type.
func ScalarOf(n numeric.Number) Scalar {
	i := slices.Index(numbers[:], n)
	if i < 0 {
		panic(fmt.Sprintf("OpenCL C has no scalar type %+v", n))
	}
	return Scalar(i)
}

// String is the type's name in OpenCL C.
func (s Scalar) String() string { return s.Number().CName() }

// Size is in bytes.
func (s Scalar) Size() int { return s.Number().Size() }

// Value is the number that has these bits.
func (s Scalar) Value(bits uint64) float64 {
	switch n := s.Number(); n.Kind {
	case numeric.Floating:
		return n.Float(bits)
	case numeric.Signed:
		return float64(int64(n.Extend(bits)))
	}
	return float64(bits)
}

// isLong tells whether the type is a 64-bit integer, whose values a float64 cannot all hold.
func (s Scalar) isLong() bool { return s == Int64 || s == Uint64 }

// exact is [Scalar.Value] of a 64-bit integer, without rounding.
func (s Scalar) exact(bits uint64) *big.Float {
	if s == Int64 {
		return new(big.Float).SetInt64(int64(bits))
	}
	return new(big.Float).SetUint64(bits)
}

func (s Scalar) decimal(bits uint64) string {
	n := s.Number()
	switch {
	case s == Double:
		return fmt.Sprintf("%.17g", n.Float(bits))
	case n.Kind == numeric.Floating:
		return fmt.Sprintf("%.9g", n.Float(bits))
	case n.Kind == numeric.Signed:
		return strconv.FormatInt(int64(n.Extend(bits)), 10)
	}
	return strconv.FormatUint(n.Extend(bits), 10)
}

// format writes a value for a message, as in "-1 (0xff)".
func (s Scalar) format(bits uint64) string {
	return fmt.Sprintf("%s (0x%0*x)", s.decimal(bits), 2*s.Size(), bits&s.Number().Mask())
}
