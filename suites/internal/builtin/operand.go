package builtin

import (
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/suites/internal/ctype"
)

// This file describes the argument and result types of built-in functions, relative to the type that a call is made
// with (the specification's gentype).

var (
	signedTypes   = []harness.Scalar{harness.Int8, harness.Int16, harness.Int32, harness.Int64}
	unsignedTypes = []harness.Scalar{harness.Uint8, harness.Uint16, harness.Uint32, harness.Uint64}
	integerTypes  = slices.Concat(signedTypes, unsignedTypes)
	floatTypes    = []harness.Scalar{harness.Float, harness.Double, harness.Half}
	floatOnly     = []harness.Scalar{harness.Float}
	everyType     = slices.Concat(integerTypes, floatTypes)

	everyWidth   = []int{1, 2, 3, 4, 8, 16}
	vectorWidths = everyWidth[1:]
)

// Operand is an argument or a result.
type Operand struct {
	Of func(Call) ctype.Type // gives the operand's type in a call
	// values, if set, replaces the edge values and the random ones of an integer's type.
	values *values
}

// values replaces the test inputs of an integer operand.
type values struct {
	edges func(bits int) []int64             // for a function on a type of that many bits
	draw  func(r *rand.Rand, bits int) int64 // returns a random value
}

// taking returns the operand with other test inputs.
func (o Operand) taking(v values) Operand {
	o.values = &v
	return o
}

func (o Operand) scalar() Operand { return o.times(1) }

// times returns the operand with a fixed vector width.
func (o Operand) times(width int) Operand {
	of := o.Of
	o.Of = func(c Call) ctype.Type { return ctype.Vector(of(c).Scalar, width) }
	return o
}

// vectorOf returns an operand with components of type s, and the call's width.
func vectorOf(s harness.Scalar) Operand {
	return Operand{Of: func(c Call) ctype.Type { return ctype.Vector(s, c.Type.Count) }}
}

// asWide returns an operand with the call's width. Its component type is the one in among whose size is times * the
// size of the call's component type.
func asWide(among []harness.Scalar, times int) Operand {
	return Operand{Of: func(c Call) ctype.Type {
		i := slices.IndexFunc(among, func(s harness.Scalar) bool { return s.Size() == times*c.Type.Scalar.Size() })
		return ctype.Vector(among[i], c.Type.Count)
	}}
}

// The operands, by the specification's names.
var (
	gentype  = Operand{Of: func(c Call) ctype.Type { return c.Type }}
	igentype = asWide(signedTypes, 1)
	ugentype = asWide(unsignedTypes, 1)
	intn     = vectorOf(harness.Int32)
)

func gentypes(n int) []Operand { return slices.Repeat([]Operand{gentype}, n) }

func returns(o Operand, m model) []Result { return []Result{{o, m}} }
