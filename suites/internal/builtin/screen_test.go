package builtin

import (
	"math/rand/v2"
	"slices"
	"testing"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/ctype"
)

// nearEnds returns the values at and around the ends and the middle of the acceptable ranges.
func nearEnds(want Acceptable, s harness.Scalar) (candidates []uint64) {
	n := s.Number()
	for _, r := range want.Ranges {
		ends := []uint64{r.Bits}
		if r.Mask == 0 {
			ends = []uint64{n.FromFloat(r.Lo), n.FromFloat(r.Hi), n.FromFloat((r.Lo + r.Hi) / 2), n.FromFloat(nan)}
		}
		for _, end := range ends {
			candidates = append(candidates, end, (end+1)&n.Mask(), (end-1)&n.Mask(), end^n.SignBit())
		}
	}
	return append(candidates, 0)
}

// A screen must clear nothing that the model refuses, or a sweep would miss a fault. And it must clear some result of
// almost every argument, or a sweep would take hours.
func TestScreensAgreeWithTheModels(t *testing.T) {
	poor := tile.Arithmetic{Flush: true, Finite: true, Rounding: numeric.TowardZero}
	devices := []Device{
		{}, {Device: tile.Device{Embedded: true, Float: poor, Half: poor}}, builtWith("-cl-fast-relaxed-math"),
	}
	for _, f := range slices.Concat(All(), AllOperators(), AllConversions(), HalfAccesses()) {
		for _, scalar := range []harness.Scalar{harness.Half, harness.Float} {
			if !f.CanScreen() || !slices.Contains(f.Types, scalar) || f.Form != Plain && f.Form != Private {
				continue
			}
			for _, d := range devices {
				for result := range f.Results {
					compareScreen(t, Call{&f, ctype.Scalar(scalar)}, d, result)
				}
			}
		}
	}
}

func compareScreen(t *testing.T, c Call, d Device, result int) {
	screen, out, notCleared := c.Screen(d, result), c.Results[result].Of(c).Scalar, 0
	inputs := c.Inputs(rand.New(rand.NewPCG(1, 1)))
	if testing.Short() {
		inputs = inputs[:80]
	}
	for _, args := range inputs {
		argument := args[0][0]
		want, clearsAny := c.ExpectOne(d, argument, result), false
		for _, seen := range nearEnds(want, out) {
			_, isClear := screen(argument, seen)
			if isClear && !want.Holds(out, seen) {
				t.Errorf("%s(%v %#x) = %#x is cleared on %+v, but must be %+v",
					c.Title(), c.Type, argument, seen, d, want)
				return
			}
			clearsAny = clearsAny || isClear
		}
		if x := c.Type.Scalar.Value(argument); want.Judges() && !clearsAny && !slices.Contains(list{1, -1, 2, -2}, x) {
			notCleared++
		}
	}
	if notCleared > len(inputs)/20 {
		t.Errorf("%s of %v on %+v: %d arguments have no result that is cleared", c.Title(), c.Type, d, notCleared)
	}
}

func TestEveryFunctionOfOneRealHasAScreen(t *testing.T) {
	for _, f := range All() {
		takesOneReal := len(f.Arguments) == 1 && slices.Contains(f.Types, harness.Float) && f.Name != "nan"
		if takesOneReal && f.Section != Geometric && f.Section != Vectors && !f.CanScreen() {
			t.Error(f.Name)
		}
	}
}

func BenchmarkScreen(b *testing.B) {
	for _, f := range All() {
		if !f.CanScreen() || f.Form != Plain {
			continue
		}
		b.Run(f.Name, func(b *testing.B) {
			screen, argument := Call{&f, ctype.Scalar(harness.Float)}.Screen(Device{}, 0), uint32(0)
			for b.Loop() {
				argument += 40503 // it passes through all the floats in 100,000 steps
				screen(uint64(argument), 0x3f800000)
			}
		})
	}
}
