package ckw

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file has the spellings of constants. Each has the value of the plain literal, and its type too unless a cast
// follows. None is a decimal fraction, which C99 6.4.4.2 lets a compiler round either way, and none is a letter in
// quotes, whose value depends on the character set.

// spelledLiteral returns a constant that may stand wherever the plain literal may.
func (e *emitter) spelledLiteral(t tile.Type, pattern uint64) string {
	text := literal(t, pattern)
	switch {
	case e.isPlain():
		return text
	case limitMacros[limit{t, pattern}] != "" && e.spells(LimitMacro, pattern):
		text = limitMacros[limit{t, pattern}]
	case t.IsFloat():
		text = e.floatLiteral(t, pattern)
	default:
		text = e.integerLiteral(t, pattern)
	}
	switch {
	case hasIntLiterals(t) && e.spells(Enumerator, pattern):
		return e.define("k", "enum { ", " = "+text+" };")
	case e.spells(ConstantMacro, pattern):
		return e.define("K", "#define ", " ("+text+")")
	}
	return text
}

// hasIntLiterals tells whether the literals of a type are of type int.
func hasIntLiterals(t tile.Type) bool { return t == tile.Int32 || !t.IsFloat() && t.Size() < 4 }

type limit struct {
	tile.Type
	pattern uint64
}

var limitMacros = map[limit]string{
	{tile.Bool, 0}:                    "false",
	{tile.Bool, 1}:                    "true",
	{tile.Int8, 1 << 7}:               "CHAR_MIN",
	{tile.Int8, math.MaxInt8}:         "CHAR_MAX",
	{tile.Uint8, math.MaxUint8}:       "UCHAR_MAX",
	{tile.Int16, 1 << 15}:             "SHRT_MIN",
	{tile.Int16, math.MaxInt16}:       "SHRT_MAX",
	{tile.Uint16, math.MaxUint16}:     "USHRT_MAX",
	{tile.Int32, 1 << 31}:             "INT_MIN",
	{tile.Int32, math.MaxInt32}:       "INT_MAX",
	{tile.Uint32, math.MaxUint32}:     "UINT_MAX",
	{tile.Int64, 1 << 63}:             "LONG_MIN",
	{tile.Int64, math.MaxInt64}:       "LONG_MAX",
	{tile.Uint64, math.MaxUint64}:     "ULONG_MAX",
	{tile.Float, 0x00800000}:          "FLT_MIN",
	{tile.Float, 0x7f7fffff}:          "FLT_MAX",
	{tile.Double, 0x0010000000000000}: "DBL_MIN",
	{tile.Double, 0x7fefffffffffffff}: "DBL_MAX",
}

func (e *emitter) floatLiteral(t tile.Type, pattern uint64) string {
	const exactInHalf = 2048
	v := t.Value(pattern).Float
	isMinusZero := v.Lo == 0 && math.Signbit(v.Lo)
	isInteger := !v.NaN && !isMinusZero && v.Lo == math.Trunc(v.Lo) && math.Abs(v.Lo) <= exactInHalf
	switch {
	case isInteger && e.spells(IntegerAsFloat, pattern):
		return "(float)" + strconv.Itoa(int(v.Lo))
	case e.spells(CapitalLiteral, pattern):
		return strings.ToUpper(literal(t, pattern))
	}
	return literal(t, pattern)
}

var capitalSuffixes = map[tile.Type][]string{tile.Uint32: {"U"}, tile.Int64: {"L"}, tile.Uint64: {"UL", "LU", "uL"}}

func (e *emitter) integerLiteral(t tile.Type, pattern uint64) string {
	suffix, value := suffixes[t], t.Value(pattern).Int
	if variants := capitalSuffixes[t]; variants != nil {
		suffix = e.either(CapitalLiteral, suffix, variants...)
	}
	digits := func(n uint64) string {
		switch {
		case e.spells(HexLiteral, pattern):
			return "0x" + strconv.FormatUint(n, 16) + suffix
		case e.spells(OctalLiteral, pattern):
			return "0" + strconv.FormatUint(n, 8) + suffix
		}
		return strconv.FormatUint(n, 10) + suffix
	}
	least, _ := t.Limits()
	isNegative := t.IsSigned() && int64(value) < 0
	// In OpenCL C, char is signed.
	isCharacter := hasIntLiterals(t) && int64(value) == int64(int8(value))
	isExpression := e.spells(ConstantExpression, pattern)
	switch {
	case isCharacter && e.spells(CharacterLiteral, pattern):
		return fmt.Sprintf(e.either(CharacterLiteral, `'\%o'`, `'\%o'`, `'\x%x'`), uint8(value))
	case isExpression && isNegative:
		return "(~" + digits(^value) + ")"
	case isExpression && bits.OnesCount64(value) == 1:
		return fmt.Sprintf("(%s << %d)", digits(1), bits.TrailingZeros64(value))
	case isExpression:
		return fmt.Sprintf("(%s * 2 + %d)", digits(value/2), value%2)
	case isNegative && int64(value) == least && t.Size() >= 4:
		return "(-" + digits(^value) + " - 1)"
	case isNegative:
		return "-" + digits(-value)
	}
	return digits(value)
}

// groupElements may replace some elements of a vector literal with shorter vectors.
func (e *emitter) groupElements(t tile.Type, elements []string) []string {
	if len(elements) < 3 {
		return elements
	}
	group := func(part []string) string { return e.splat(t, len(part), strings.Join(part, ", ")) }
	middle := len(elements) / 2
	switch variant := e.choose(VectorOfVectors, 2); {
	case variant == 0:
		return elements
	case variant == 1 && middle > 1:
		return []string{group(elements[:middle]), group(elements[middle:])}
	}
	return append([]string{elements[0], group(elements[1:3])}, elements[3:]...)
}

// define declares a name at program scope, between two pieces of text, unless it has been declared so already.
func (e *emitter) define(prefix, before, after string) string {
	key := [2]string{before, after}
	if e.defined[key] == "" {
		e.defined[key] = e.global(prefix, len(e.defined))
		e.definitions += before + e.defined[key] + after + "\n"
	}
	return e.defined[key]
}
