package tile

import (
	"encoding/binary"
	"fmt"
	"math"

	"clconform/reference/numeric"
)

// Type is the type of a tile's elements. A tile is a small matrix whose rows are OpenCL vectors.
type Type uint8

// The element types. A Bool is 0 or 1 at every width, and no tensor holds one.
const (
	Bool Type = iota
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Half
	Float
	Double
)

var typeNumbers = [...]numeric.Number{
	Bool:   {Kind: numeric.Unsigned, Bits: 8},
	Int8:   {Kind: numeric.Signed, Bits: 8},
	Uint8:  {Kind: numeric.Unsigned, Bits: 8},
	Int16:  {Kind: numeric.Signed, Bits: 16},
	Uint16: {Kind: numeric.Unsigned, Bits: 16},
	Int32:  {Kind: numeric.Signed, Bits: 32},
	Uint32: {Kind: numeric.Unsigned, Bits: 32},
	Int64:  {Kind: numeric.Signed, Bits: 64},
	Uint64: {Kind: numeric.Unsigned, Bits: 64},
	Half:   {Kind: numeric.Floating, Bits: 16},
	Float:  {Kind: numeric.Floating, Bits: 32},
	Double: {Kind: numeric.Floating, Bits: 64},
}

var typeNames = [...]string{
	"bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "half", "float", "double",
}

// Number describes the type. A Bool is stored as a uchar.
func (t Type) Number() numeric.Number { return typeNumbers[t] }

// Types returns every element type.
func Types() []Type {
	return []Type{Bool, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Half, Float, Double}
}

// Widths returns the widths that a row may have, narrowest first.
func Widths() []int { return []int{1, 2, 3, 4, 8, 16} }

// String returns the type's name, such as "uint8".
func (t Type) String() string {
	if t > Double {
		return fmt.Sprintf("Type(%d)", uint8(t))
	}
	return typeNames[t]
}

// Size returns the size of one element in bytes.
func (t Type) Size() int { return t.Number().Size() }

// IsFloat reports whether t is Half, Float or Double.
func (t Type) IsFloat() bool { return Half <= t && t <= Double }

// IsInteger reports whether t is one of the eight integer types.
func (t Type) IsInteger() bool { return Int8 <= t && t <= Uint64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return t.IsInteger() && t.Number().Kind == numeric.Signed }

// Mask returns the signed integer type of t's size: the type of a vector comparison of t, and of the condition that
// selects between values of t.
func (t Type) Mask() Type { return [...]Type{1: Int8, 2: Int16, 4: Int32, 8: Int64}[t.Size()] }

// Format returns the number format of Half, Float or Double.
func (t Type) Format() numeric.Format {
	if !t.IsFloat() {
		return numeric.Binary32
	}
	return t.Number().Format()
}

// Limits returns the least and the greatest value of Bool or an integer type.
func (t Type) Limits() (least int64, greatest uint64) {
	n := t.Number()
	switch {
	case t == Bool:
		return 0, 1
	case t.IsSigned():
		return int64(n.Extend(n.Least())), n.Greatest()
	}
	return 0, n.Mask()
}

// Value is what one element may hold. Its Type says which field is used.
type Value struct {
	// Int is a Bool or an integer, extended to 64 bits by its own signedness.
	Int uint64
	// Float holds every acceptable Half, Float or Double. Here -0 lies below +0, so the interval also tells which zeros
	// are acceptable.
	Float numeric.Interval
}

// Value returns the element whose bit pattern is the low bits given.
func (t Type) Value(bits uint64) Value {
	if t.IsFloat() {
		return Value{Float: numeric.Exactly(t.Number().Float(bits))}
	}
	return Value{Int: t.Number().Extend(bits)}
}

// Bits returns the bit pattern of v, or of the least number that v allows.
func (t Type) Bits(v Value) uint64 {
	if !t.IsFloat() {
		return v.Int & t.Number().Mask()
	}
	if v.Float.Lo > v.Float.Hi {
		return t.Number().FromFloat(math.NaN())
	}
	return t.Number().FromFloat(v.Float.Lo)
}

// Get returns element i of little-endian data.
func (t Type) Get(data []byte, i int) Value {
	var b [8]byte
	copy(b[:], data[i*t.Size():][:t.Size()])
	return t.Value(binary.LittleEndian.Uint64(b[:]))
}

// Put sets element i of little-endian data to Bits(v).
func (t Type) Put(data []byte, i int, v Value) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], t.Bits(v))
	copy(data[i*t.Size():][:t.Size()], b[:])
}

// Accepts reports whether the exact value got is one that want allows.
func (t Type) Accepts(want, got Value) bool {
	if !t.IsFloat() {
		return want.Int == got.Int
	}
	return identical(want.Float.Hull(got.Float), want.Float)
}

// exact reports whether v has one bit pattern. A NaN has many.
func (t Type) exact(v Value) bool {
	return !t.IsFloat() || !v.Float.NaN && identical(v.Float, t.Value(t.Bits(v)).Float)
}

// identical compares two intervals, telling the zeros apart.
func identical(a, b numeric.Interval) bool {
	return a == b && math.Signbit(a.Lo) == math.Signbit(b.Lo) && math.Signbit(a.Hi) == math.Signbit(b.Hi)
}
