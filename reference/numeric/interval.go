package numeric

import (
	"fmt"
	"math"
)

// Interval is a set of acceptable results: the numbers from Lo to Hi, both
// included, and every NaN if NaN is set. It holds no number when Lo > Hi.
// Contains does not tell the two zeros apart.
type Interval struct {
	Lo, Hi float64
	NaN    bool
}

// Empty returns the interval that accepts nothing, the identity of Hull.
func Empty() Interval { return Interval{Lo: math.Inf(1), Hi: math.Inf(-1)} }

// Any returns the interval that accepts every number and NaN.
func Any() Interval { return Interval{Lo: math.Inf(-1), Hi: math.Inf(1), NaN: true} }

// Exactly returns the interval that accepts x alone, or any NaN if x is one.
func Exactly(x float64) Interval {
	if math.IsNaN(x) {
		return Interval{Lo: math.Inf(1), Hi: math.Inf(-1), NaN: true}
	}
	return Interval{Lo: x, Hi: x}
}

// Contains reports whether x is acceptable.
func (i Interval) Contains(x float64) bool {
	return i.Lo <= x && x <= i.Hi || i.NaN && math.IsNaN(x)
}

// Hull returns the smallest interval that holds both i and j.
func (i Interval) Hull(j Interval) Interval {
	return Interval{Lo: min(i.Lo, j.Lo), Hi: max(i.Hi, j.Hi), NaN: i.NaN || j.NaN}
}

// String returns the interval as "1", "[1, 2]", "NaN" or "[1, 2] or NaN".
func (i Interval) String() string {
	var s string
	switch {
	case i.Lo > i.Hi && i.NaN:
		return "NaN"
	case i.Lo > i.Hi:
		return "nothing"
	case i.Lo == i.Hi:
		s = fmt.Sprintf("%.9g", i.Lo)
	default:
		s = fmt.Sprintf("[%.9g, %.9g]", i.Lo, i.Hi)
	}
	if i.NaN {
		s += " or NaN"
	}
	return s
}

// Within returns the values of the format that lie within ulps of the real
// number x. Its ends are values of the format, and it always holds the
// correctly rounded result. Infinity counts as the value after Max, so a result
// near the overflow threshold may be either. An infinite or NaN x accepts only
// itself.
func (f Format) Within(x, ulps float64) Interval {
	nearest := Exactly(f.Round(x, NearestEven))
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nearest
	}
	tolerance := float64(ulps * f.ULP(x))
	lo, hi := f.Round(x-tolerance, TowardPositive), f.Round(x+tolerance, TowardNegative)
	afterMax := f.Max() + f.ULP(f.Max())
	if x-tolerance <= -afterMax {
		lo = math.Inf(-1)
	}
	if x+tolerance >= afterMax {
		hi = math.Inf(1)
	}
	return nearest.Hull(Interval{Lo: lo, Hi: hi})
}

// Flushed widens i to include zero if one of its ends is subnormal, because a device may flush that value to zero.
func (f Format) Flushed(i Interval) Interval {
	if i.Lo <= i.Hi && (f.Subnormal(i.Lo) || f.Subnormal(i.Hi)) && !i.Contains(0) {
		return i.Hull(Exactly(math.Copysign(0, i.Lo)))
	}
	return i
}
