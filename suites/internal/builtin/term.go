package builtin

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/ctype"
)

// This file writes the arguments of which a compiler knows something: literals, and expressions with a visible range.

// literal returns a constant in OpenCL C.
func literal(typ ctype.Type, value lanes.Value) string {
	if len(slices.Compact(slices.Clone(value))) == 1 {
		value = value[:1]
	}
	parts := make([]string, len(value))
	for i, bits := range value {
		parts[i] = scalarLiteral(typ.Scalar, bits)
	}
	return fmt.Sprintf("((%v)(%s))", typ, strings.Join(parts, ", "))
}

func scalarLiteral(s harness.Scalar, bits uint64) string {
	n, suffix := s.Number(), ""
	if n.Bits == 64 {
		suffix = "L"
	}
	switch {
	case n.Kind == lanes.Floating:
		return realLiteral(s, bits)
	case n.Kind == lanes.Unsigned:
		return fmt.Sprintf("%dU%s", bits, suffix)
	case bits == n.Least(): // its magnitude does not fit the type
		return fmt.Sprintf("-%d%s - 1", n.Greatest(), suffix)
	}
	return fmt.Sprint(signExtended(n, bits), suffix)
}

func realLiteral(s harness.Scalar, bits uint64) string {
	switch x := s.Value(bits); {
	case math.IsNaN(x): // the macro NAN may have either sign
		return fmt.Sprintf("as_%v((%v)%#x)", s, ofSize(unsignedTypes, s), bits)
	case x == inf:
		return "INFINITY"
	case x == -inf:
		return "-INFINITY"
	case s == harness.Double:
		return fmt.Sprintf("%x", x)
	default:
		return fmt.Sprintf("%xf", x)
	}
}

// ofSize returns the type in among that has the size of s.
func ofSize(among []harness.Scalar, s harness.Scalar) harness.Scalar {
	return among[slices.IndexFunc(among, func(other harness.Scalar) bool { return other.Size() == s.Size() })]
}

// valueRange is an expression that brings a variable into a range which a compiler can see.
type valueRange struct {
	// In expression, $x is the variable and $T its type. $S and $U are the signed and unsigned types of that size, and
	// $k is the constant, as a $T if that is an integer type and else as a $U.
	expression string
	constant   func(n lanes.Number) uint64
	compute    func(n lanes.Number, x, k uint64) uint64
}

func (v *valueRange) value(n lanes.Number, x uint64) uint64 { return v.compute(n, x, v.k(n)) }

func (v *valueRange) k(n lanes.Number) uint64 {
	if v.constant == nil {
		return 0
	}
	return v.constant(n) & n.Mask()
}

func (v *valueRange) code(typ ctype.Type, variable string) string {
	signed := ctype.Vector(ofSize(signedTypes, typ.Scalar), typ.Count)
	unsigned := ctype.Vector(ofSize(unsignedTypes, typ.Scalar), typ.Count)
	k := literal(unsigned, lanes.Value{v.k(typ.Number())})
	if !typ.Floating() {
		k = literal(typ, lanes.Value{v.k(typ.Number())})
	}
	// The cast undoes the promotion of a narrow scalar.
	return strings.NewReplacer(
		"$x", variable, "$k", k, "$T", typ.String(), "$S", signed.String(), "$U", unsigned.String(),
	).Replace("(($T)(" + v.expression + "))")
}

func rangesOf(typ ctype.Type) []valueRange {
	if typ.Floating() {
		return realRanges
	}
	return integerRanges
}

func always(k int64) func(lanes.Number) uint64 { return func(lanes.Number) uint64 { return uint64(k) } }

func halfTheBits(n lanes.Number) uint64 { return uint64(n.Bits / 2) }

func and(_ lanes.Number, x, k uint64) uint64 { return x & k }

func or(_ lanes.Number, x, k uint64) uint64 { return x | k }

var integerRanges = []valueRange{
	{"$x & $k", func(n lanes.Number) uint64 { return 1<<halfTheBits(n) - 1 }, and},
	{"$x | $k", lanes.Number.SignBit, or},
	{"$x & $k", always(1), and},
	{"$x >> $k", halfTheBits, shiftRight},
	{"$x & $k", always(-8), and},
	{"$x | $k", always(1), or},
	{"$x & $k", func(n lanes.Number) uint64 { return n.SignBit() - 1 }, and},
	{"min($x, $k)", always(100), lanes.Min.Apply},
}

func shiftRight(n lanes.Number, x, k uint64) uint64 {
	if n.Kind == lanes.Signed {
		return uint64(signExtended(n, x) >> k)
	}
	return x >> k
}

var realRanges = []valueRange{
	{"fabs($x)", nil, func(n lanes.Number, x, _ uint64) uint64 { return x &^ n.SignBit() }},
	{"-fabs($x)", nil, func(n lanes.Number, x, _ uint64) uint64 { return x | n.SignBit() }},
	{
		"convert_$T(as_$U($x) & $k)", always(255),
		func(n lanes.Number, x, k uint64) uint64 { return n.FromInt(int64(x & k)) },
	},
	{
		"convert_$T(as_$S($x) >> as_$S($k))", func(n lanes.Number) uint64 { return uint64(n.Bits - 8) },
		func(n lanes.Number, x, k uint64) uint64 { return n.FromInt(signExtended(n, x) >> k) },
	},
	// Without the top bit of its exponent, a number has a magnitude below 2.
	{"as_$T(($U)(as_$U($x) & $k))", func(n lanes.Number) uint64 { return ^(n.SignBit() >> 1) }, and},
	{"-$x", nil, func(n lanes.Number, x, _ uint64) uint64 { return x ^ n.SignBit() }},
}
