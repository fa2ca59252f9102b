package numeric_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	. "clconform/reference/numeric"
)

func TestToHalfUnderEachMode(t *testing.T) {
	for _, c := range []struct {
		x    float64
		want [4]Half // rte, rtz, rtp, rtn
	}{
		{1, [4]Half{0x3c00, 0x3c00, 0x3c00, 0x3c00}},
		{1 + 0x1p-11, [4]Half{0x3c00, 0x3c00, 0x3c01, 0x3c00}},
		{1 + 0x3p-11, [4]Half{0x3c02, 0x3c01, 0x3c02, 0x3c01}},
		{-1 - 0x1p-11, [4]Half{0xbc00, 0xbc00, 0xbc00, 0xbc01}},
		{65519, [4]Half{0x7bff, 0x7bff, 0x7c00, 0x7bff}},
		{65520, [4]Half{0x7c00, 0x7bff, 0x7c00, 0x7bff}},
		{-1e9, [4]Half{0xfc00, 0xfbff, 0xfbff, 0xfc00}},
		{0x1p-25, [4]Half{0, 0, 1, 0}},
		{-0x1p-60, [4]Half{0x8000, 0x8000, 0x8000, 0x8001}},
		{0x1p-14 - 0x1p-25, [4]Half{0x400, 0x3ff, 0x400, 0x3ff}},
		{math.Inf(1), [4]Half{0x7c00, 0x7c00, 0x7c00, 0x7c00}},
	} {
		for mode, want := range c.want {
			if got := ToHalf(c.x, Rounding(mode)); got != want {
				t.Errorf("ToHalf(%x, %v) = %#x, want %#x", c.x, Rounding(mode), uint16(got), uint16(want))
			}
		}
	}
}

func TestEveryHalfSurvivesARoundTrip(t *testing.T) {
	for bits := range 1 << 16 {
		h := Half(bits)
		isNaN := bits&0x7fff > 0x7c00
		if back := ToHalf(h.Float64(), TowardZero); math.IsNaN(back.Float64()) != isNaN || !isNaN && back != h {
			t.Fatalf("%#x came back as %#x", bits, uint16(back))
		}
	}
}

func TestRoundAgreesWithTheProcessor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := math.Ldexp(rapid.Float64Range(-1, 1).Draw(t, "fraction"), rapid.IntRange(-155, 127).Draw(t, "exponent"))
		if got := Binary32.Round(x, NearestEven); math.Float64bits(got) != math.Float64bits(float64(float32(x))) {
			t.Fatalf("Round(%x) = %x", x, got)
		}
		lo, hi := Binary32.Round(x, TowardNegative), Binary32.Round(x, TowardPositive)
		if lo > x || hi < x || float64(math.Nextafter32(float32(lo), float32(hi))) != hi {
			t.Fatalf("%x and %x are not the neighbours of %x", lo, hi, x)
		}
	})
}

func TestULP(t *testing.T) {
	for _, c := range []struct {
		f       Format
		x, want float64
	}{
		{Binary32, 1.5, 0x1p-23}, {Binary32, -1, 0x1p-24}, {Binary32, 1 + 0x1p-40, 0x1p-23},
		{Binary32, 0, 0x1p-149}, {Binary32, 1e300, 0x1p104}, {Binary16, 1000, 0.5}, {Binary16, 0x1p-20, 0x1p-24},
	} {
		if got := c.f.ULP(c.x); got != c.want {
			t.Errorf("format %d: ULP(%x) = %x, want %x", c.f, c.x, got, c.want)
		}
	}
}

func TestIntervals(t *testing.T) {
	inf := math.Inf(1)
	for i, c := range []struct{ got, want Interval }{
		{Binary16.Within(1500, 2.5), Interval{Lo: 1498, Hi: 1502}},
		{Binary16.Within(1500.25, 0), Exactly(1500)},
		{Binary16.Within(65504, 1), Interval{Lo: 65472, Hi: inf}},
		{Binary16.Within(-1e6, 2), Exactly(-inf)},
		{Binary16.Within(math.NaN(), 2), Exactly(math.NaN())},
		{Binary16.Flushed(Exactly(0x1p-20)), Interval{Hi: 0x1p-20}},
		{Binary16.Flushed(Exactly(0x1p-14)), Exactly(0x1p-14)},
		{Empty().Hull(Exactly(2)).Hull(Exactly(math.NaN())), Interval{Lo: 2, Hi: 2, NaN: true}},
	} {
		if c.got != c.want {
			t.Errorf("row %d: got %v, want %v", i, c.got, c.want)
		}
	}
	if Exactly(1).Contains(math.NaN()) || !Any().Contains(math.NaN()) || Empty().Contains(inf) {
		t.Error("Contains mishandles NaN or the empty interval")
	}
}

func ExampleFormat_Within() {
	fmt.Println(Binary32.Within(math.Sqrt2, 3))
	// Output: [1.4142133, 1.4142139]
}
