package source

import (
	"slices"
	"testing"

	"clconform/harness"
	"clconform/suites/internal/ctype"
)

func scalarPair(t, other harness.Scalar) pair { return pair{ctype.Scalar(t), ctype.Scalar(other)} }

// The rows follow from C99 6.3.1.1 and 6.3.1.8.
func TestTheCommonTypeOfTwoScalars(t *testing.T) {
	for _, c := range []struct {
		a, b         harness.Scalar
		size, signed int
	}{
		{harness.Uint8, harness.Uint16, 4, 1},
		{harness.Int8, harness.Uint32, 4, 0},
		{harness.Uint32, harness.Int64, 8, 1},
		{harness.Int64, harness.Uint64, 8, 0},
		{harness.Uint64, harness.Half, 2, 1},
		{harness.Float, harness.Double, 8, 1},
	} {
		if p := scalarPair(c.a, c.b); p.CommonSize() != c.size || p.CommonIsSigned() != c.signed {
			t.Errorf("%v with %v: size %d, signed %d; want %d, %d",
				c.a, c.b, p.CommonSize(), p.CommonIsSigned(), c.size, c.signed)
		}
	}
}

// The rows follow from C99 6.3.1.3, with conversions to signed types that wrap.
func TestConversionsBetweenIntegers(t *testing.T) {
	for _, c := range []struct {
		from, to harness.Scalar
		want     string // of -1
	}{
		{harness.Int8, harness.Uint16, "65535"},
		{harness.Uint8, harness.Int32, "255"},
		{harness.Uint32, harness.Int64, "4294967295L"},
		{harness.Uint64, harness.Int16, "-1"},
	} {
		if got := scalarPair(c.from, c.to).Converted(-1); got != c.want {
			t.Errorf("(%v)(%v)-1 is %s; want %s", c.to, c.from, got, c.want)
		}
	}
}

// The rows follow from OpenCL C, "Vector Components".
func TestHalvesOfAVector(t *testing.T) {
	for width, want := range map[int][]string{
		3: {"lo {1, 2}", "hi.x 3", "even {1, 3}", "odd.x 2"},
		8: {"lo {1, 2, 3, 4}", "hi {5, 6, 7, 8}", "even {1, 3, 5, 7}", "odd {2, 4, 6, 8}"},
	} {
		var got []string
		for _, half := range (swizzle{indices: upTo(width)}).halves() {
			got = append(got, half.Name+" "+half.Read())
		}
		if !slices.Equal(got, want) {
			t.Errorf("the halves of %d components are %q; want %q", width, got, want)
		}
	}
}

func TestASwizzleOnTheLeftChangesOnlyItsComponents(t *testing.T) {
	wx := models{Type: ctype.Vector(harness.Int32, 4)}.spell(byLetter, 3, 0)
	if wx.Name != "wx" || wx.Assigned() != "{51, 2, 3, 50}" || wx.Added() != "{52, 2, 3, 54}" {
		t.Errorf(".%s = (50, 51) gives %s, and += gives %s", wx.Name, wx.Assigned(), wx.Added())
	}
}
