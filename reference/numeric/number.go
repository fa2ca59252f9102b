package numeric

import "math"

// Kind tells how the bits of a [Number] are read.
type Kind uint8

// The kinds.
const (
	Unsigned Kind = iota
	Signed
	Floating
)

// Number describes a scalar type of OpenCL C. A value of it is held as its bits, in the low end of a uint64.
//
// The enumerations of types in other packages each map to a Number, and leave all arithmetic on bits to it.
type Number struct {
	Kind Kind
	Bits int
}

// Size is in bytes.
func (n Number) Size() int { return n.Bits / 8 }

// CName is the type's name in OpenCL C, such as "ushort".
func (n Number) CName() string {
	switch n.Kind {
	case Floating:
		return floatNames[n.Bits]
	case Signed:
		return integerNames[n.Bits]
	}
	return "u" + integerNames[n.Bits]
}

var (
	integerNames = map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}
	floatNames   = map[int]string{16: "half", 32: "float", 64: "double"}
)

// Format is the format of a floating-point type.
func (n Number) Format() Format {
	switch n.Bits {
	case 16:
		return Binary16
	case 64:
		return Binary64
	}
	return Binary32
}

// Mask has all the type's bits set.
func (n Number) Mask() uint64 { return math.MaxUint64 >> (64 - n.Bits) }

// SignBit is the highest of the type's bits.
func (n Number) SignBit() uint64 { return 1 << (n.Bits - 1) }

// Extend widens a value of an integer type to 64 bits, with its sign if the type is signed.
func (n Number) Extend(bits uint64) uint64 {
	if n.Kind == Signed {
		unused := 64 - n.Bits
		return uint64(int64(bits) << unused >> unused)
	}
	return bits & n.Mask()
}

// Float reads a value of a floating-point type.
func (n Number) Float(bits uint64) float64 {
	switch n.Bits {
	case 16:
		return Half(bits).Float64()
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FromFloat gives the nearest value of a floating-point type.
func (n Number) FromFloat(x float64) uint64 {
	switch n.Bits {
	case 16:
		return uint64(ToHalf(x, NearestEven))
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

// Equal is the operator ==, for which both zeros are the same and a NaN equals nothing.
func (n Number) Equal(a, b uint64) bool {
	if n.Kind == Floating {
		return n.Float(a) == n.Float(b)
	}
	return a == b
}

// FromBool gives 1 for true and 0 for false, as C does.
func FromBool[Integer ~int | ~int64 | ~uint8 | ~uint32 | ~uint64](b bool) Integer {
	if b {
		return 1
	}
	return 0
}
