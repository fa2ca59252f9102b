package tile_test

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"clconform/reference/numeric"
	. "clconform/reference/tile"
)

var (
	minusZero = math.Copysign(0, -1)
	inf, nan  = math.Inf(1), math.NaN()
)

func n(i int64) Value            { return Value{Int: uint64(i)} }
func f(x float64) Value          { return Value{Float: numeric.Exactly(x)} }
func span(lo, hi float64) Value  { return Value{Float: numeric.Interval{Lo: lo, Hi: hi}} }
func on(op Op, t Type) Operation { return Operation{Op: op, From: t, To: t} }

func vector(o Operation) Operation {
	o.Vector = true
	return o
}

func cast(from, to Type, saturate bool, mode ...numeric.Rounding) Operation {
	o := Operation{Op: Cast, From: from, To: to, Conversion: Conversion{Saturate: saturate}}
	for _, m := range mode {
		o.Conversion.Rounded, o.Conversion.Mode = true, m
	}
	return o
}

func TestEvaluate(t *testing.T) {
	flush := Device{Float: Arithmetic{Flush: true}}
	embedded := Device{Embedded: true}
	finite := Device{Embedded: true, Float: Arithmetic{Finite: true}}
	chop := Device{
		Half:  Arithmetic{Rounding: numeric.TowardZero, Finite: true},
		Float: Arithmetic{Rounding: numeric.TowardZero},
	}
	for name, c := range map[string]struct {
		device Device
		op     Operation
		args   []Value
		want   Value
		err    error
	}{
		"scalar truth":           {op: on(Less, Int8), args: []Value{n(-1), n(0)}, want: n(1)},
		"vector truth":           {op: vector(on(Less, Int8)), args: []Value{n(-1), n(0)}, want: n(-1)},
		"bool truth":             {op: vector(on(Not, Bool)), args: []Value{n(0)}, want: n(1)},
		"scalar select":          {op: on(Select, Int32), args: []Value{n(1), n(5), n(6)}, want: n(5)},
		"vector select":          {op: vector(on(Select, Int32)), args: []Value{n(1), n(5), n(6)}, want: n(6)},
		"promoted shift":         {op: on(ShiftRight, Uint8), args: []Value{n(128), n(9)}, want: n(0)},
		"vector shift":           {op: vector(on(ShiftRight, Uint8)), args: []Value{n(128), n(9)}, want: n(64)},
		"promoted ushort":        {op: on(Mul, Uint16), args: []Value{n(65535), n(65535)}, err: ErrUndefined},
		"vector ushort":          {op: vector(on(Mul, Uint16)), args: []Value{n(65535), n(65535)}, want: n(1)},
		"promoted char quotient": {op: on(Div, Int8), args: []Value{n(-128), n(-1)}, want: n(-128)},
		"least over minus one":   {op: on(Mod, Int32), args: []Value{n(math.MinInt32), n(-1)}, err: ErrUndefined},
		"division by zero":       {op: on(Div, Uint64), args: []Value{n(1), n(0)}, err: ErrUndefined},
		"remainder's sign":       {op: on(Mod, Int32), args: []Value{n(-7), n(2)}, want: n(-1)},
		"clamp out of order":     {op: on(Clamp, Int32), args: []Value{n(0), n(2), n(1)}, err: ErrUndefined},
		"float clamp likewise":   {op: on(Clamp, Float), args: []Value{f(0), f(2), f(1)}, err: ErrUndefined},
		"clamp of NaN":           {op: on(Clamp, Float), args: []Value{f(nan), f(1), f(2)}, want: f(1)},
		"round away":             {op: on(Round, Float), args: []Value{f(-2.5)}, want: f(-3)},
		"round to minus zero":    {op: on(Round, Half), args: []Value{f(-0.25)}, want: f(minusZero)},
		"either zero":            {op: on(Min, Float), args: []Value{f(0), f(minusZero)}, want: span(minusZero, 0)},
		"sqrt":                   {op: on(Sqrt, Float), args: []Value{f(9)}, want: span(3-0x3p-22, 3+0x3p-22)},
		"embedded sqrt": {
			device: embedded, op: on(Sqrt, Float), args: []Value{f(9)}, want: span(3-0x4p-22, 3+0x4p-22),
		},
		"signed zero product": {op: on(Mul, Float), args: []Value{f(-1), f(0)}, want: f(minusZero)},
		"embedded zero product": {
			device: embedded, op: on(Mul, Float), args: []Value{f(-1), f(0)}, want: span(minusZero, 0),
		},
		"embedded plus zero":     {device: embedded, op: on(Sub, Float), args: []Value{f(1), f(1)}, want: f(0)},
		"embedded built-in zero": {device: embedded, op: on(Round, Float), args: []Value{f(-0.25)}, want: f(minusZero)},
		"finite sum": {
			device: finite, op: on(Add, Float), args: []Value{f(inf), f(1)}, want: Value{Float: numeric.Any()},
		},
		"finite built-in":     {device: finite, op: on(Tanh, Float), args: []Value{f(inf)}, want: f(1)},
		"finite conversion":   {device: finite, op: cast(Float, Half, false), args: []Value{f(inf)}, want: f(inf)},
		"half quotient":       {op: on(Div, Half), args: []Value{f(3), f(2)}, want: span(1.5-0x1p-10, 1.5+0x1p-10)},
		"prescribed exp":      {op: on(Exp, Float), args: []Value{f(0)}, want: f(1)},
		"prescribed log":      {op: on(Log, Float), args: []Value{f(minusZero)}, want: f(-inf)},
		"divisor around zero": {op: on(Div, Float), args: []Value{f(1), span(-1, 1)}, want: span(-inf, inf)},
		"subnormal kept":      {op: on(Mul, Float), args: []Value{f(0x1p-126), f(0.5)}, want: f(0x1p-127)},
		"subnormal flushed": {
			device: flush, op: on(Mul, Float), args: []Value{f(0x1p-126), f(0.5)}, want: span(minusZero, 0x1p-127),
		},
		"flushed comparison": {device: flush, op: on(Less, Float), args: []Value{f(0), f(0x1p-127)}, err: ErrOpen},
		"equality inside":    {op: on(Equal, Float), args: []Value{span(1, 3), f(2)}, err: ErrOpen},
		"chopped sum": {
			device: chop, op: on(Sub, Float), args: []Value{f(1), f(0x1p-100)}, want: f(1 - 0x1p-24),
		},
		"no infinity": {
			device: chop, op: on(Mul, Half), args: []Value{f(1000), f(1000)}, want: Value{Float: numeric.Any()},
		},
		"toward zero": {op: cast(Float, Int32, false), args: []Value{f(-1.9)}, want: n(-1)},
		"tie to even": {
			op: cast(Float, Int8, false, numeric.NearestEven), args: []Value{f(2.5)}, want: n(2),
		},
		"out of range":    {op: cast(Float, Int32, false), args: []Value{f(0x1p31)}, err: ErrUndefined},
		"saturated":       {op: cast(Float, Int64, true), args: []Value{f(0x1p63)}, want: n(math.MaxInt64)},
		"saturated NaN":   {op: cast(Half, Uint8, true), args: []Value{f(nan)}, want: n(0)},
		"saturated ulong": {op: cast(Uint64, Int8, true), args: []Value{n(-1)}, want: n(127)},
		"open cast":       {op: cast(Float, Int32, false), args: []Value{span(0.9, 1.1)}, err: ErrOpen},
		"rounded once": {
			op: cast(Int64, Float, false), args: []Value{n(1<<60 + 1<<36 + 1)}, want: f(0x1p60 + 0x1p37),
		},
		"rounded down": {
			op: cast(Int32, Half, false, numeric.TowardNegative), args: []Value{n(-2049)}, want: f(-2050),
		},
	} {
		got, err := c.device.Evaluate(c.op, c.args...)
		if !errors.Is(err, c.err) || err == nil && (!c.op.To.Accepts(got, c.want) || !c.op.To.Accepts(c.want, got)) {
			t.Errorf("%s: got %v, %v; want %v, %v", name, got, err, c.want, c.err)
		}
	}
}

func TestAcceptsTellsZerosApart(t *testing.T) {
	if Float.Accepts(f(0), f(minusZero)) || Float.Accepts(f(1), f(nan)) || !Float.Accepts(f(nan), f(nan)) {
		t.Error("a wrong zero or NaN is accepted, or a right NaN is not")
	}
}

func TestSignedArithmeticAgreesWithBigIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b")
		exact := map[Op]func(z, x, y *big.Int) *big.Int{
			Add: (*big.Int).Add, Sub: (*big.Int).Sub, Mul: (*big.Int).Mul,
		}
		for op, do := range exact {
			want := do(new(big.Int), big.NewInt(a), big.NewInt(b))
			got, err := Device{}.Evaluate(on(op, Int64), n(a), n(b))
			if want.IsInt64() != (err == nil) || err == nil && int64(got.Int) != want.Int64() {
				t.Fatalf("%v: got %d, %v; want %v", op, int64(got.Int), err, want)
			}
		}
	})
}

// Whatever an operation may give for numbers inside intervals, it may give for the intervals.
func TestIntervalsHoldTheirInsides(t *testing.T) {
	ops := []Op{Add, Sub, Mul, Div, Min, Max, Exp, Tanh, Sqrt, Erf, Fabs, Log, Round, Floor}
	rapid.Check(t, func(t *rapid.T) {
		d := Device{Half: Arithmetic{Flush: rapid.Bool().Draw(t, "flush")}}
		half := func(rank int) float64 { // in order of value, from -infinity
			if rank = min(rank, 0x7c00); rank < 0 {
				return -numeric.Half(-rank - 1).Float64()
			}
			return numeric.Half(rank).Float64()
		}
		positions := rapid.Custom(func(t *rapid.T) int {
			return max(-0x7c01,
				rapid.IntRange(-31, 31).Draw(t, "binade")<<10+rapid.IntRange(-12, 1000).Draw(t, "offset"))
		})
		a, b := positions.Draw(t, "a"), positions.Draw(t, "b")
		for _, op := range ops {
			whole, _ := d.Evaluate(
				on(op, Half),
				[]Value{span(half(a), half(a+15)), span(half(b), half(b+15))}[:op.Operands()]...)
			for i := range 256 {
				part, _ := d.Evaluate(on(op, Half), []Value{f(half(a + i%16)), f(half(b + i/16))}[:op.Operands()]...)
				if !Half.Accepts(whole, part) {
					t.Fatalf("%v(%v, %v) gives %v, outside %v", op, half(a+i%16), half(b+i/16), part.Float, whole.Float)
				}
			}
		}
	})
}
