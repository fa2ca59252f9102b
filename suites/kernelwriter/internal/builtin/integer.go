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

// whole is an integer of any size, so that no model overflows.
type whole struct{ *big.Int }

func wholeOf(n lanes.Number, bits uint64) whole {
	if n.Kind == lanes.Signed {
		return whole{big.NewInt(signExtended(n, bits))}
	}
	return whole{new(big.Int).SetUint64(bits)}
}

func (x whole) plus(y whole) whole  { return whole{new(big.Int).Add(x.Int, y.Int)} }
func (x whole) minus(y whole) whole { return whole{new(big.Int).Sub(x.Int, y.Int)} }
func (x whole) times(y whole) whole { return whole{new(big.Int).Mul(x.Int, y.Int)} }
func (x whole) abs() whole          { return whole{new(big.Int).Abs(x.Int)} }
func (x whole) down(n int) whole    { return whole{new(big.Int).Rsh(x.Int, uint(n))} }
func (x whole) less(y whole) bool   { return x.Cmp(y.Int) < 0 }

func (x whole) clamped(lo, hi whole) whole {
	switch {
	case x.less(lo):
		return lo
	case hi.less(x):
		return hi
	}
	return x
}

func (x whole) saturated(n lanes.Number) whole {
	return x.clamped(wholeOf(n, n.Least()), wholeOf(n, n.Greatest()))
}

// in accepts x. No rule says that a signed result wraps, although every driver's does.
func (x whole) in(n lanes.Number) Acceptable {
	want := exactBits(new(big.Int).And(x.Int, new(big.Int).SetUint64(n.Mask())).Uint64())
	if n.Kind == lanes.Signed && x.saturated(n).Cmp(x.Int) != 0 {
		return want.as(Policy)
	}
	return want
}

// onWholes is a row for a function that is defined by arithmetic. Its model gives the zero whole for an open result.
func onWholes(name string, arguments int, result Operand, m func(n lanes.Number, x []whole) whole) Function {
	each := func(e evaluation, bits []uint64) Acceptable {
		n, x := e.Type.Number(), make([]whole, len(bits))
		for i := range x {
			x[i] = wholeOf(n, bits[i])
		}
		if want := m(n, x); want.Int != nil {
			return want.in(e.result.Number())
		}
		return anything
	}
	return Function{Name: name, Types: integerTypes, Arguments: gentypes(arguments), Results: returns(result, componentwise(each))}
}

// onBits is a row for a function that is defined by its operands' bits.
func onBits(name string, arguments []Operand, result Operand, m func(n lanes.Number, x []uint64) uint64) Function {
	each := func(e evaluation, x []uint64) Acceptable {
		return copied(e.result.Number(), m(e.Type.Number(), x)&e.result.Number().Mask())
	}
	return Function{Name: name, Types: integerTypes, Arguments: arguments, Results: returns(result, componentwise(each))}
}

func (f Function) needing(need harness.Need) Function {
	f.Needs = []harness.Need{need}
	return f
}

func (f Function) on(types ...harness.Scalar) Function {
	f.Types = types
	return f
}

var openCLC2 = harness.Need{Feature: "OpenCL C 2.0", Met: func(d *cl.Device) bool { return d.Language() != "" }}

func integerFunctions() []Function {
	type number = lanes.Number
	one := whole{big.NewInt(1)}
	twiceAsWide := Operand{Of: func(c Call) ctype.Type {
		if c.Type.Number().Kind == lanes.Signed {
			return asWide(signedTypes, 2).Of(c)
		}
		return asWide(unsignedTypes, 2).Of(c)
	}}
	rows := []Function{
		onWholes("abs", 1, ugentype, func(_ number, x []whole) whole { return x[0].abs() }),
		onWholes("abs_diff", 2, ugentype, func(_ number, x []whole) whole { return x[0].minus(x[1]).abs() }),
		onWholes("add_sat", 2, gentype, func(n number, x []whole) whole { return x[0].plus(x[1]).saturated(n) }),
		onWholes("sub_sat", 2, gentype, func(n number, x []whole) whole { return x[0].minus(x[1]).saturated(n) }),
		onWholes("mad_sat", 3, gentype, func(n number, x []whole) whole { return x[0].times(x[1]).plus(x[2]).saturated(n) }),
		onWholes("hadd", 2, gentype, func(_ number, x []whole) whole { return x[0].plus(x[1]).down(1) }),
		onWholes("rhadd", 2, gentype, func(_ number, x []whole) whole { return x[0].plus(x[1]).plus(one).down(1) }),
		onWholes("mul_hi", 2, gentype, func(n number, x []whole) whole { return x[0].times(x[1]).down(n.Bits) }),
		onWholes("mad_hi", 3, gentype, func(n number, x []whole) whole { return x[0].times(x[1]).down(n.Bits).plus(x[2]) }),
		by24Bits("mul24", 2),
		by24Bits("mad24", 3),

		onBits("clz", gentypes(1), gentype, func(n number, x []uint64) uint64 { return uint64(n.Bits - bits.Len64(x[0])) }),
		onBits("ctz", gentypes(1), gentype, func(n number, x []uint64) uint64 {
			return uint64(min(bits.TrailingZeros64(x[0]), n.Bits))
		}).needing(openCLC2),
		onBits("popcount", gentypes(1), gentype, func(_ number, x []uint64) uint64 { return uint64(bits.OnesCount64(x[0])) }),
		onBits("rotate", gentypes(2), gentype, func(n number, x []uint64) uint64 {
			by := int(x[1] % uint64(n.Bits))
			return x[0]<<by | x[0]>>(n.Bits-by)
		}),
		onBits("upsample", []Operand{gentype, ugentype}, twiceAsWide, func(n number, x []uint64) uint64 {
			return x[0]<<n.Bits | x[1]
		}).on(slices.Concat(signedTypes[:3], unsignedTypes[:3])...),
	}
	greater := onBits("max", gentypes(2), gentype, func(n number, x []uint64) uint64 { return lanes.Max.Apply(n, x[0], x[1]) })
	lesser := onBits("min", gentypes(2), gentype, func(n number, x []uint64) uint64 { return lanes.Min.Apply(n, x[0], x[1]) })
	clamp := onWholes("clamp", 3, gentype, func(_ number, x []whole) whole {
		if x[2].less(x[1]) {
			return whole{}
		}
		return x[0].clamped(x[1], x[2])
	})
	return slices.Concat(rows, withScalars(greater, 1), withScalars(lesser, 1), withScalars(clamp, 1, 2), bitFields(), dotProducts())
}

func by24Bits(name string, arguments int) Function {
	f := onWholes(name, arguments, gentype, func(n lanes.Number, x []whole) whole {
		narrow := lanes.Number{Kind: n.Kind, Bits: 24}
		if slices.ContainsFunc(x[:2], func(x whole) bool { return x.saturated(narrow).Cmp(x.Int) != 0 }) {
			return whole{}
		}
		if len(x) == 2 {
			return x[0].times(x[1])
		}
		return x[0].times(x[1]).plus(x[2])
	})
	factor := gentype.taking(values{
		edges: func(int) []int64 { return append(integerEdges(24), 1<<24-1, -1<<23) },
		draw:  func(r *rand.Rand, _ int) int64 { return ofAnyLength(r, 25) },
	})
	f.Arguments[0], f.Arguments[1] = factor, factor
	return f.on(harness.Int32, harness.Uint32)
}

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
		return Function{Name: name, Types: integerTypes, Arguments: arguments, Results: returns(result, componentwise(each))}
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
