package builtin

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/ctype"
)

func builtWith(options string) Device {
	return Device{Device: tile.Device{Relaxed: numeric.RelaxationsOf(options)}}
}

func TestEachOptionAllowsOnlyWhatItNames(t *testing.T) {
	var (
		float, double, half = ctype.Scalar(harness.Float), ctype.Scalar(harness.Double), ctype.Scalar(harness.Half)

		fast, unsafe     = builtWith("-cl-fast-relaxed-math"), builtWith("-cl-unsafe-math-optimizations")
		finite, unsigned = builtWith("-cl-finite-math-only"), builtWith("-cl-no-signed-zeros")
		mad, flushing    = builtWith("-cl-mad-enable"), builtWith("-cl-denorms-are-zero")
		old              = Device{Device: fast.Device, LacksUnsafeLimits: true}
	)
	const ulp = 0x1p-23
	for _, c := range []struct {
		title    string
		typ      ctype.Type
		device   Device
		args     list
		kind     RuleKind
		yes, not list
	}{
		{"sin", float, fast, list{0}, Approximate, list{0x1p-11, -0x1p-11}, list{0x1.1p-11}},
		{"sin", float, fast, list{3.2}, Undefined, nil, nil},
		{"sin", float, old, list{0}, Policy, list{0x1p-11}, list{0x1.1p-11}},
		{"sin", double, fast, list{0.5}, Policy, list{math.Sin(0.5)}, list{0.4794}},
		{"sin", float, finite, list{0.5}, Policy, list{math.Sin(0.5)}, list{0.4794}},
		{"sin", float, unsigned, list{0.5}, Approximate, list{math.Sin(0.5)}, list{0.4794}},
		{"exp2", float, unsafe, list{10}, Approximate, list{1024 * (1 + 23*ulp)}, list{1024 * (1 + 24*ulp)}},
		{"log", float, fast, list{1}, Approximate, list{0x1p-21}, list{0x1.1p-21}},
		{"log2", float, fast, list{4}, Approximate, list{2 + 6*ulp}, list{2 + 8*ulp}},
		{"log", float, fast, list{-1}, Undefined, nil, nil},
		{"asin", float, fast, list{1}, Approximate, list{math.Pi/2 + 4095*ulp}, list{math.Pi/2 + 4098*ulp}},
		{"expm1", float, fast, list{1e-10}, Approximate, list{0, 2 * ulp}, list{8 * ulp}}, // as exp(x) - 1
		{"sinh", float, fast, list{1e-10}, Approximate, list{1.0001e-10}, list{0}},
		{"pow", float, fast, list{-2, 3}, Approximate, list{-8 - 8*8192*ulp}, list{8, -8.01}},
		{"sqrt", float, fast, list{4}, Approximate, list{2 + 6*ulp}, list{2 + 8*ulp}},
		{"operator_div", float, fast, list{1, 0x1p63}, Undefined, nil, nil},
		{"operator_reciprocal", float, fast, list{0x1p63}, Approximate, list{0x1p-63}, list{0}},
		{"ilogb", float, fast, list{0}, Policy, list{math.MinInt32}, list{-127}},
		{"ilogb", float, fast, list{8}, Exact, list{3}, list{4}},
		{"floor", float, fast, list{-0.5}, Exact, list{-1}, list{0}},
		{"convert_int_sat_rte", float, fast, list{1e20}, Exact, list{math.MaxInt32}, list{math.MinInt32}},

		{"isnan", float, finite, list{nan}, Undefined, nil, nil},
		{"isnan", float, unsafe, list{nan}, Policy, list{1}, list{0}},
		{"isnan", float, unsigned, list{nan}, Exact, list{1}, list{0}},
		{"operator_mul", float, finite, list{1e30, 1e30}, Undefined, nil, nil},
		{"operator_mul", float, finite, list{-1, 0}, Exact, list{negativeZero}, list{0}},
		{"operator_mul", float, unsigned, list{-1, 0}, Exact, list{negativeZero, 0}, list{0x1p-149}},
		{"copysign", float, unsigned, list{2, negativeZero}, Exact, list{2, -2}, list{0}},
		{"operator_mul", double, flushing, list{0x1p-1022, 0.5}, Exact, list{0x1p-1023, 0}, list{0x1p-1022}},
		{"operator_mul", half, flushing, list{0x1p-14, 0.5}, Exact, list{0x1p-15}, list{0}},
		{"operator_mul", float, mad, list{0x1p-126, 0.5}, Exact, list{0x1p-127}, list{0}},
		{"operator_mul_add", float, mad, list{1 + ulp, 1 - ulp, -1}, Exact, list{0, -ulp * ulp}, list{-ulp}},
		{"fma", float, mad, list{1 + ulp, 1 - ulp, -1}, Exact, list{-ulp * ulp}, list{0}},
	} {
		t.Run(fmt.Sprint(c.title, c.typ, c.args), func(t *testing.T) {
			call := callOf(t, c.title, c.typ)
			var args []lanes.Value
			for _, x := range c.args {
				args = append(args, lanes.Value{bitsOf(c.typ, x)})
			}
			want := call.Expect(c.device, args)[0][0]
			if want.RuleKind != c.kind {
				t.Errorf("the kind of rule is %v, not %v", want.RuleKind, c.kind)
			}
			for i, x := range slices.Concat(c.yes, c.not) {
				if got := want.holds(call.Results[0].Of(call), x); got != (i < len(c.yes)) {
					t.Errorf("accepts(%v) = %v, with %+v", x, got, want)
				}
			}
		})
	}
}

// A device may ignore the option, so the table must accept all that the usual limits accept. The table has its own
// arithmetic, so this also compares two independent models.
func TestUnsafeLimitsAcceptTheCorrectlyRoundedResult(t *testing.T) {
	fast := builtWith("-cl-fast-relaxed-math")
	for name := range unsafeTable {
		c := callOf(t, name, ctype.Scalar(harness.Float))
		samples := c.Samples(fast, c.fewInputs(rand.New(rand.NewPCG(1, 1))))
		if len(samples) < 10 {
			t.Errorf("%s has only %d samples", name, len(samples))
		}
		for _, s := range samples {
			strict := c.Expect(Device{}, s.Args)[0][0].Ranges[0]
			middle := c.Type.Number().FromFloat((strict.Lo+strict.Hi)/2) | strict.Bits
			if !s.Want[0][0].Holds(harness.Float, middle) {
				t.Errorf("%s of %x: %+v lacks %+v", name, s.Args, s.Want[0][0], strict)
			}
		}
	}
}

func TestSamplesAvoidWhatTheOptionsExclude(t *testing.T) {
	c := callOf(t, "log", ctype.Vector(harness.Float, 16))
	inputs := c.Inputs(rand.New(rand.NewPCG(1, 1)))
	samples := c.Samples(builtWith("-cl-finite-math-only"), inputs)
	if len(samples) < len(inputs) {
		t.Errorf("%d of %d calls are left", len(samples), len(inputs))
	}
	for _, s := range samples {
		for i, bits := range s.Args[0] {
			x := c.Type.Number().Float(bits)
			if !(0 < x && x < inf) || !s.Want[0][i].holds(c.Type, math.Log(x)) {
				t.Errorf("log(%v) may be %+v", x, s.Want[0][i])
			}
		}
	}
}
