package builtin

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/ctype"
	"clconform/suites/internal/precise"
)

func callOf(t *testing.T, title string, typ ctype.Type) Call {
	t.Helper()
	rows := slices.Concat(All(), AllOperators(), AllConversions())
	i := slices.IndexFunc(rows, func(f Function) bool {
		return f.Title() == title && slices.Contains(f.Types, typ.Scalar)
	})
	if i < 0 {
		t.Fatalf("there is no %s of %v", title, typ)
	}
	return Call{&rows[i], typ}
}

func bitsOf(typ ctype.Type, x float64) uint64 {
	if typ.Floating() {
		return typ.Number().FromFloat(x)
	}
	return typ.Number().FromInt(int64(x))
}

func (a Acceptable) holds(typ ctype.Type, x float64) bool { return a.Holds(typ.Scalar, bitsOf(typ, x)) }

type list = []float64

func TestResultsFollowTheSpecification(t *testing.T) {
	var (
		char, uchar, integer = ctype.Scalar(harness.Int8), ctype.Scalar(harness.Uint8), ctype.Scalar(harness.Int32)
		half, float, double  = ctype.Scalar(harness.Half), ctype.Scalar(harness.Float), ctype.Scalar(harness.Double)
		float2               = ctype.Vector(harness.Float, 2)

		flushing   = tile.Device{Float: tile.Arithmetic{Flush: true}}
		truncating = tile.Device{Embedded: true, Float: tile.Arithmetic{Finite: true, Rounding: numeric.TowardZero}}
	)
	const tiny, ulp = 0x1p-149, 0x1p-23
	for _, c := range []struct {
		title    string
		typ      ctype.Type
		device   tile.Device
		args     list // one component after another
		stored   bool // the result is the one that is stored through a pointer
		yes, not list // acceptable and unacceptable values of the first component
	}{
		{title: "abs", typ: char, args: list{-128}, yes: list{128}, not: list{127}},
		{title: "abs_diff", typ: char, args: list{-128, 127}, yes: list{255}, not: list{1}},
		{title: "hadd", typ: char, args: list{-128, -127}, yes: list{-128}, not: list{-127, 0}},
		{title: "rhadd", typ: uchar, args: list{255, 254}, yes: list{255}, not: list{127}},
		{title: "mad_sat", typ: char, args: list{16, 9, -20}, yes: list{124}, not: list{107, 127}},
		{title: "mul_hi", typ: char, args: list{-1, 1}, yes: list{-1}, not: list{0}},
		{title: "rotate", typ: char, args: list{-127, -1}, yes: list{-64}, not: list{3}},
		{title: "upsample", typ: char, args: list{-1, 2}, yes: list{-254}, not: list{254}},
		{title: "mul24", typ: integer, args: list{1 << 23, 1}, yes: list{7}},
		{title: "bitfield_extract_signed", typ: uchar, args: list{0x60, 4, 3}, yes: list{-2}, not: list{6}},
		{title: "bitfield_extract_signed", typ: uchar, args: list{0xff, 8, 0}, yes: list{0}, not: list{-1}},
		{title: "dot_acc_sat_4x8packed_us_int", typ: ctype.Scalar(harness.Uint32), args: list{0xff, 0xff, 5},
			yes: list{-250}, not: list{6}},

		{title: "exp2", typ: float, args: list{0.5}, yes: list{math.Sqrt2 + 3*ulp, math.Sqrt2 - 2*ulp},
			not: list{math.Sqrt2 + 4*ulp}},
		{title: "exp2", typ: float, device: truncating, args: list{0.5}, yes: list{math.Sqrt2 + 4*ulp},
			not: list{math.Sqrt2 + 5*ulp}},
		{title: "exp2", typ: float, args: list{128}, yes: list{inf, math.MaxFloat32}, not: list{nan}},
		{title: "exp2", typ: float, args: list{129}, yes: list{inf}, not: list{math.MaxFloat32}},
		{title: "exp2", typ: float, args: list{-140}, yes: list{0x1p-140}, not: list{0}},
		{title: "exp2", typ: float, device: flushing, args: list{-140}, yes: list{0x1p-140, 0, negativeZero}},
		{title: "log", typ: float, device: flushing, args: list{-tiny}, yes: list{nan, -inf}, not: list{0}},
		{title: "log", typ: float, device: truncating, args: list{0}, yes: list{-inf}, not: list{7}},
		{title: "isless", typ: float, device: truncating, args: list{nan, 0}, yes: list{0, 1}},
		{title: "fdim", typ: float, device: truncating, args: list{1, 0x1p-30}, yes: list{1 - ulp/2}, not: list{1}},
		{title: "signbit", typ: float, device: flushing, args: list{-tiny}, yes: list{1}, not: list{0}},
		{title: "cos", typ: half, args: list{0}, yes: list{1}, not: list{1 - 0x1p-11}},
		{title: "sin", typ: double, args: list{math.Pi}, yes: list{1.2246467991473532e-16},
			not: list{0, 1.2246467991473547e-16}},
		{title: "sqrt", typ: double, args: list{2}, yes: list{math.Sqrt2}, not: list{math.Nextafter(math.Sqrt2, 0)}},
		{title: "sinpi", typ: float, args: list{-3}, yes: list{negativeZero}, not: list{0}},
		{title: "cospi", typ: float, args: list{-1.5}, yes: list{0}, not: list{negativeZero}},
		{title: "tanpi", typ: float, args: list{-1}, yes: list{0}, not: list{negativeZero}},
		{title: "tanpi", typ: float, args: list{-0.5}, yes: list{-inf}, not: list{inf}},
		{title: "atan2pi", typ: float, args: list{-inf, -inf}, yes: list{-0.75}, not: list{-0.75 + ulp}},
		{title: "pown", typ: float, args: list{nan, 0}, yes: list{1}, not: list{nan}},
		{title: "powr", typ: float, args: list{0, 0}, yes: list{nan}, not: list{1}},
		{title: "rootn", typ: float, args: list{-8, -3}, yes: list{-0.5}, not: list{nan, 0.5}},
		{title: "half_sin", typ: float, args: list{1 << 17}, yes: list{7}},
		{title: "lgamma_r", typ: float, args: list{-2}, stored: true, yes: list{0}, not: list{1, -1}},
		{title: "lgamma_r", typ: float, args: list{-2.5}, stored: true, yes: list{-1}, not: list{1}},

		{title: "fma", typ: float, args: list{1 + ulp, 1 - ulp, -1}, yes: list{-ulp * ulp}, not: list{0}},
		{title: "mad", typ: float, args: list{1 + ulp, 1 - ulp, -1}, yes: list{-ulp * ulp, 0}, not: list{ulp}},
		{title: "fract", typ: float, args: list{-tiny}, yes: list{1 - ulp/2}, not: list{1}},
		{title: "ldexp", typ: float, args: list{1 + ulp, -150}, yes: list{tiny}, not: list{0}},
		{title: "ldexp", typ: float, args: list{1, -150}, yes: list{0}, not: list{tiny}},
		{title: "remainder", typ: float, args: list{5, 2}, yes: list{1}, not: list{-1}},
		{title: "remquo", typ: float, args: list{-130, 1}, stored: true, yes: list{-2, -130}, not: list{2, 126, -3}},
		{title: "nextafter", typ: float, device: flushing, args: list{0, -1}, yes: list{-tiny, -0x1p-126},
			not: list{tiny}},
		{title: "maxmag", typ: float, args: list{-3, nan}, yes: list{-3}, not: list{3, nan}},
		{title: "ilogb", typ: half, args: list{0x1p-24}, yes: list{-24}, not: list{-14}},

		{title: "sign", typ: float, args: list{negativeZero}, yes: list{negativeZero}, not: list{0}},
		{title: "mix", typ: float, args: list{1, 3, 0.25}, yes: list{1.5009}, not: list{1.5011}},
		{title: "length", typ: float2, args: list{3e30, 4e30}, yes: list{5e30}, not: list{inf}},
		{title: "normalize", typ: float2, args: list{-inf, 5}, yes: list{-1}, not: list{nan}},
		{title: "isless", typ: float2, args: list{1, 1, 2, 2}, yes: list{-1}, not: list{1}},
		{title: "select", typ: integer, args: list{5, 6, 1}, yes: list{6}, not: list{5}},
		{title: "select", typ: ctype.Vector(harness.Int32, 2), args: list{5, 5, 6, 6, 1, 1}, yes: list{5},
			not: list{6}},
		{title: "vstore_half_rtz", typ: float, args: list{9, 9, 9, 9, 0, 0, 1e6}, yes: list{65504}, not: list{inf, 9}},
		{title: "vstore_half", typ: double, args: list{9, 9, 9, 9, 0, 0, 2049 + 0x1p-40}, yes: list{2050},
			not: list{2048}},
		{title: "vstore_half", typ: float, args: list{9, 9, 9, 9, 1, 0, 5}, yes: list{9}, not: list{5}},
	} {
		t.Run(fmt.Sprint(c.title, " ", c.typ, c.args), func(t *testing.T) {
			call, rest := callOf(t, c.title, c.typ), c.args
			args := make([]lanes.Value, len(call.Arguments))
			for i, operand := range call.Arguments {
				for range operand.Of(call).Count {
					args[i], rest = append(args[i], bitsOf(operand.Of(call), rest[0])), rest[1:]
				}
			}
			result := 0
			if c.stored {
				result = 1
			}
			want := call.Expect(Device{Device: c.device}, args)[result][0]
			for i, x := range slices.Concat(c.yes, c.not) {
				if got := want.holds(call.Results[result].Of(call), x); got != (i < len(c.yes)) {
					t.Errorf("accepts(%v) = %v, with %+v", x, got, want)
				}
			}
		})
	}
}

func TestEveryFunctionChecksSomeResultOnEveryDevice(t *testing.T) {
	poor := tile.Arithmetic{Flush: true, Finite: true, Rounding: numeric.TowardZero}
	for _, device := range []tile.Device{{}, {Embedded: true, Float: poor, Half: poor}} {
		for i, f := range All() {
			for _, scalar := range f.Types {
				c := Call{&f, ctype.Vector(scalar, f.Widths[i%len(f.Widths)])}
				checked := slices.ContainsFunc(c.Inputs(rand.New(rand.NewPCG(1, 1))), func(args []lanes.Value) bool {
					return c.Expect(Device{Device: device}, args)[0][0].RuleKind != Unspecified
				})
				if !checked {
					t.Errorf("%s of %v, form %s, on %+v", f.Title(), c.Type, f.Form, device)
				}
			}
		}
	}
}

func TestRoundingAgreesWithNumeric(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.Int32Range(1, 1<<14).Draw(t, "digits")
		x := math.Ldexp(float64(digits), rapid.IntRange(-40, 1).Draw(t, "exponent"))
		for mode := range numeric.TowardNegative + 1 {
			for _, x := range []float64{x, -x} {
				got, want := formats[harness.Half].round(precise.Of(x), mode), numeric.Binary16.Round(x, mode)
				if math.Float64bits(got) != math.Float64bits(want) {
					t.Fatalf("%v %v gives %v, want %v", x, mode, got, want)
				}
			}
		}
	})
}
