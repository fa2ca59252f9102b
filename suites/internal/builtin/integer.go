package builtin

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/ctype"
	"clconform/suites/internal/subgroups"
)

// This file has the models of the "Integer Functions" of OpenCL C. A model returns the acceptable results of a call. A
// row is one [Function] in the package's table.

// bigInt is an integer of any size, so that no model overflows.
type bigInt struct{ *big.Int }

func bigIntOf(n lanes.Number, bits uint64) bigInt {
	if n.Kind == lanes.Signed {
		return bigInt{big.NewInt(signExtended(n, bits))}
	}
	return bigInt{new(big.Int).SetUint64(bits)}
}

func (x bigInt) plus(y bigInt) bigInt    { return bigInt{new(big.Int).Add(x.Int, y.Int)} }
func (x bigInt) minus(y bigInt) bigInt   { return bigInt{new(big.Int).Sub(x.Int, y.Int)} }
func (x bigInt) times(y bigInt) bigInt   { return bigInt{new(big.Int).Mul(x.Int, y.Int)} }
func (x bigInt) abs() bigInt             { return bigInt{new(big.Int).Abs(x.Int)} }
func (x bigInt) shiftRight(n int) bigInt { return bigInt{new(big.Int).Rsh(x.Int, uint(n))} }
func (x bigInt) less(y bigInt) bool      { return x.Cmp(y.Int) < 0 }

func (x bigInt) clamped(lo, hi bigInt) bigInt {
	switch {
	case x.less(lo):
		return lo
	case hi.less(x):
		return hi
	}
	return x
}

func (x bigInt) saturated(n lanes.Number) bigInt {
	return x.clamped(bigIntOf(n, n.Least()), bigIntOf(n, n.Greatest()))
}

// in accepts x as a value of type n. No rule says that a signed result wraps around, although it does on every driver
// that we know. So another result is only a warning (Policy).
func (x bigInt) in(n lanes.Number) Acceptable {
	want := exactBits(new(big.Int).And(x.Int, new(big.Int).SetUint64(n.Mask())).Uint64())
	if n.Kind == lanes.Signed && x.saturated(n).Cmp(x.Int) != 0 {
		return want.as(Policy)
	}
	return want
}

// onIntegers is a row for a function that is defined by integer arithmetic. Its model returns the zero bigInt if the
// result is unspecified.
func onIntegers(name string, arguments int, result Operand, m func(n lanes.Number, x []bigInt) bigInt) Function {
	each := func(e evaluation, bits []uint64) Acceptable {
		n, x := e.Type.Number(), make([]bigInt, len(bits))
		for i := range x {
			x[i] = bigIntOf(n, bits[i])
		}
		if want := m(n, x); want.Int != nil {
			return want.in(e.result.Number())
		}
		return anything
	}
	results := returns(result, componentwise(each))
	return Function{Name: name, Types: integerTypes, Arguments: gentypes(arguments), Results: results}
}

// onBits is a row for a function that is defined by its operands' bits.
func onBits(name string, arguments []Operand, result Operand, m func(n lanes.Number, x []uint64) uint64) Function {
	each := func(e evaluation, x []uint64) Acceptable {
		return copied(e.result.Number(), m(e.Type.Number(), x)&e.result.Number().Mask())
	}
	results := returns(result, componentwise(each))
	return Function{Name: name, Types: integerTypes, Arguments: arguments, Results: results}
}

// needing returns f with a feature that the device must claim.
func (f Function) needing(need harness.Need) Function {
	f.Needs = []harness.Need{need}
	return f
}

// on returns f with the types that it is tested on.
func (f Function) on(types ...harness.Scalar) Function {
	f.Types = types
	return f
}

var openCLC2 = harness.Need{Feature: "OpenCL C 2.0", Met: func(d *cl.Device) bool { return d.Language() != "" }}

func integerFunctions() []Function {
	type number = lanes.Number
	one := bigInt{big.NewInt(1)}
	twiceAsWide := Operand{Of: func(c Call) ctype.Type {
		if c.Type.Number().Kind == lanes.Signed {
			return asWide(signedTypes, 2).Of(c)
		}
		return asWide(unsignedTypes, 2).Of(c)
	}}
	rows := []Function{
		onIntegers("abs", 1, ugentype, func(_ number, x []bigInt) bigInt { return x[0].abs() }),
		onIntegers("abs_diff", 2, ugentype, func(_ number, x []bigInt) bigInt { return x[0].minus(x[1]).abs() }),
		onIntegers("add_sat", 2, gentype, func(n number, x []bigInt) bigInt { return x[0].plus(x[1]).saturated(n) }),
		onIntegers("sub_sat", 2, gentype, func(n number, x []bigInt) bigInt { return x[0].minus(x[1]).saturated(n) }),
		onIntegers("mad_sat", 3, gentype, func(n number, x []bigInt) bigInt {
			return x[0].times(x[1]).plus(x[2]).saturated(n)
		}),
		onIntegers("hadd", 2, gentype, func(_ number, x []bigInt) bigInt { return x[0].plus(x[1]).shiftRight(1) }),
		onIntegers("rhadd", 2, gentype, func(_ number, x []bigInt) bigInt {
			return x[0].plus(x[1]).plus(one).shiftRight(1)
		}),
		onIntegers("mul_hi", 2, gentype, func(n number, x []bigInt) bigInt {
			return x[0].times(x[1]).shiftRight(n.Bits)
		}),
		onIntegers("mad_hi", 3, gentype, func(n number, x []bigInt) bigInt {
			return x[0].times(x[1]).shiftRight(n.Bits).plus(x[2])
		}),
		by24Bits("mul24", 2),
		by24Bits("mad24", 3),

		onBits("clz", gentypes(1), gentype, func(n number, x []uint64) uint64 {
			return uint64(n.Bits - bits.Len64(x[0]))
		}),
		onBits("ctz", gentypes(1), gentype, func(n number, x []uint64) uint64 {
			return uint64(min(bits.TrailingZeros64(x[0]), n.Bits))
		}).needing(openCLC2),
		onBits("popcount", gentypes(1), gentype, func(_ number, x []uint64) uint64 {
			return uint64(bits.OnesCount64(x[0]))
		}),
		onBits("rotate", gentypes(2), gentype, func(n number, x []uint64) uint64 {
			by := int(x[1] % uint64(n.Bits))
			return x[0]<<by | x[0]>>(n.Bits-by)
		}),
		onBits("upsample", []Operand{gentype, ugentype}, twiceAsWide, func(n number, x []uint64) uint64 {
			return x[0]<<n.Bits | x[1]
		}).on(slices.Concat(signedTypes[:3], unsignedTypes[:3])...),
	}
	greater := onBits("max", gentypes(2), gentype, func(n number, x []uint64) uint64 {
		return lanes.Max.Apply(n, x[0], x[1])
	})
	lesser := onBits("min", gentypes(2), gentype, func(n number, x []uint64) uint64 {
		return lanes.Min.Apply(n, x[0], x[1])
	})
	clamp := onIntegers("clamp", 3, gentype, func(_ number, x []bigInt) bigInt {
		if x[2].less(x[1]) {
			return bigInt{}
		}
		return x[0].clamped(x[1], x[2])
	})
	return slices.Concat(rows, withScalars(greater, 1), withScalars(lesser, 1), withScalars(clamp, 1, 2), bitFields(),
		dotProducts())
}

// by24Bits is the row of mul24 or mad24, whose result is unspecified if a factor does not fit in 24 bits.
func by24Bits(name string, arguments int) Function {
	f := onIntegers(name, arguments, gentype, func(n lanes.Number, x []bigInt) bigInt {
		narrow := lanes.Number{Kind: n.Kind, Bits: 24}
		if slices.ContainsFunc(x[:2], func(x bigInt) bool { return x.saturated(narrow).Cmp(x.Int) != 0 }) {
			return bigInt{}
		}
		if len(x) == 2 {
			return x[0].times(x[1])
		}
		return x[0].times(x[1]).plus(x[2])
	})
	// The factors get test values around the limits of 24 bits.
	factor := gentype.taking(values{
		edges: func(int) []int64 { return append(integerEdges(24), 1<<24-1, -1<<23) },
		draw:  func(r *rand.Rand, _ int) int64 { return ofAnyLength(r, 25) },
	})
	f.Arguments[0], f.Arguments[1] = factor, factor
	return f.on(harness.Int32, harness.Uint32)
}

// bitFields lists the functions of cl_khr_extended_bit_ops.
func bitFields() []Function {
	position := vectorOf(harness.Uint32).scalar().taking(values{
		edges: func(bits int) []int64 { return []int64{0, 1, int64(bits / 2), int64(bits - 1), int64(bits)} },
		draw:  func(r *rand.Rand, bits int) int64 { return r.Int64N(int64(bits) * 2 / 3) },
	})
	field := func(name string, operands int, result Operand, m func(x []uint64, offset, count int) uint64) Function {
		each := func(e evaluation, x []uint64) Acceptable {
			offset, count := int(x[operands]), int(x[operands+1])
			if offset+count > e.Type.Number().Bits {
				return anything
			}
			return exactBits(m(x, offset, count) & e.result.Number().Mask())
		}
		arguments := append(gentypes(operands), position, position)
		results := returns(result, componentwise(each))
		return Function{Name: name, Types: integerTypes, Arguments: arguments, Results: results}
	}
	rows := []Function{
		onBits("bit_reverse", gentypes(1), gentype, func(n lanes.Number, x []uint64) uint64 {
			return bits.Reverse64(x[0]) >> (64 - n.Bits)
		}),
		field("bitfield_insert", 2, gentype, func(x []uint64, offset, count int) uint64 {
			mask := (uint64(1)<<count - 1) << offset
			return x[0]&^mask | x[1]<<offset&mask
		}),
		field("bitfield_extract_unsigned", 1, ugentype, func(x []uint64, offset, count int) uint64 {
			return x[0] >> offset & (1<<count - 1)
		}),
		field("bitfield_extract_signed", 1, igentype, func(x []uint64, offset, count int) uint64 {
			return uint64(signExtended(lanes.Number{Bits: count}, x[0]>>offset))
		}),
	}
	for i := range rows {
		rows[i] = rows[i].needing(subgroups.Core("cl_khr_extended_bit_ops"))
	}
	return rows
}
