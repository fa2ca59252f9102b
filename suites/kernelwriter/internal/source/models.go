package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/suites/internal/ctype"
)

// This file computes the results of the forms that mix types. Forms are Go templates, and models is their data.

type models struct {
	Type   ctype.Type // what T stands for
	device *cl.Device
}

// Mask is the type of a comparison of two values of T.
func (m models) Mask() ctype.Type {
	if m.Type.Count == 1 {
		return ctype.Scalar(harness.Int32)
	}
	signed := numeric.Number{Kind: numeric.Signed, Bits: m.Type.Number().Bits}
	return ctype.Vector(harness.ScalarOf(signed), m.Type.Count)
}

// True is the result of a comparison of two values of T that holds.
func (m models) True() string {
	if m.Type.Count == 1 {
		return "1"
	}
	return "ALL(-1)"
}

// Signed reports whether T has negative values.
func (m models) Signed() bool { return m.Type.Number().Kind != numeric.Unsigned }

// Unsigned is the unsigned integer type with the size of T.
func (m models) Unsigned() ctype.Type {
	unsigned := numeric.Number{Kind: numeric.Unsigned, Bits: m.Type.Number().Bits}
	return ctype.Vector(harness.ScalarOf(unsigned), m.Type.Count)
}

// MostLocalInts is a number of ints that fill three quarters of local memory, counted up to 256 KiB.
func (m models) MostLocalInts() int {
	return min(m.device.Int(cl.DeviceLocalMemSize), 256<<10) * 3 / 4 / wordSize
}

// Others pairs T with each scalar type that the device has.
func (m models) Others() (pairs []pair) {
	for _, scalar := range scalars {
		other := ctype.Scalar(scalar)
		if !slices.ContainsFunc(other.Needs(), func(n harness.Need) bool { return !n.Met(m.device) }) {
			pairs = append(pairs, pair{m.Type, other})
		}
	}
	return pairs
}

// pair is T and another type, which is a scalar.
type pair struct{ T, Other ctype.Type }

// String names the other type.
func (p pair) String() string { return p.Other.String() }

// Alike is the other type, with the width of T.
func (p pair) Alike() ctype.Type { return ctype.Vector(p.Other.Scalar, p.T.Count) }

// SameSize reports whether the components of the two types have the same size.
func (p pair) SameSize() bool { return p.T.Scalar.Size() == p.Other.Scalar.Size() }

// rank orders the types as OpenCL C's "Usual Arithmetic Conversions" does.
func rank(n numeric.Number) int {
	return 1000*truth(n.Kind == numeric.Floating) + 2*n.Bits + truth(n.Kind == numeric.Unsigned)
}

// Widens reports whether a scalar of the other type may be an operand beside a vector of type T.
func (p pair) Widens() bool { return rank(p.Other.Number()) <= rank(p.T.Number()) }

// common is the type in which an operator works on two scalars (C99 6.3.1.8).
func (p pair) common() numeric.Number {
	candidates := []numeric.Number{p.T.Number(), p.Other.Number(), harness.Int32.Number()}
	return slices.MaxFunc(candidates, func(a, b numeric.Number) int { return rank(a) - rank(b) })
}

// CommonSize is the size of the common type.
func (p pair) CommonSize() int { return p.common().Size() }

// CommonIsSigned is 1 if the common type has negative values, and else 0.
func (p pair) CommonIsSigned() int { return truth(p.common().Kind != numeric.Unsigned) }

// MinusOneIsNegative is 1 if (T)-1 is negative after its conversion to the common type, and else 0.
func (p pair) MinusOneIsNegative() int {
	return p.CommonIsSigned() * truth(p.T.Number().Kind != numeric.Unsigned)
}

// Integers reports whether both types are integers.
func (p pair) Integers() bool { return !p.T.Floating() && !p.Other.Floating() }

// Converted is the result of (Other)(T)n for two integer types.
func (p pair) Converted(n int64) string {
	from, to := p.T.Number(), p.Other.Number()
	value := int64(to.Extend(from.Extend(from.FromInt(n)) & to.Mask()))
	if to.Bits == 64 {
		return fmt.Sprint(value, "L")
	}
	return strconv.FormatInt(value, 10)
}

// Shifted is the result of ALL(1) << count in one component, which uses only the low bits of count.
func (m models) Shifted(count int) int {
	bits := m.Type.Number().Bits
	if m.Type.Count == 1 {
		bits = max(bits, 32) // a scalar is promoted
	}
	return 1 << (count % bits)
}

// Each lists the results of a form whose components are first, first + step, and so on.
func (m models) Each(first, step int) string {
	components := make([]int, m.Type.Count)
	for c := range components {
		components[c] = first + c*step
	}
	return result(components)
}

// Split lists the results of a form whose first count components are low, and whose others are high.
func (m models) Split(count, low, high int) string {
	components := slices.Repeat([]int{high}, m.Type.Count)
	for c := range min(count, len(components)) {
		components[c] = low
	}
	return result(components)
}

// result writes components as the second argument of EXPECT.
func result(components []int) string {
	if len(components) == 1 {
		return strconv.Itoa(components[0])
	}
	return "{" + commaList(components) + "}"
}

func commaList(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ", ")
}
