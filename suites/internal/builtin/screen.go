package builtin

import (
	"math"
	"strings"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// This file has the fast first check of a sweep, which tries every value of a half or a float.

// Screen checks one result of a function of one argument, both given as bits. If it returns isClear, the model accepts
// the result. If not, only the model can tell. ulps is the result's error, and is infinite if it has no size.
type Screen func(argument, result uint64) (ulps float64, isClear bool)

// screenMargin is the distance in ULP from the limit within which an estimate is not trusted.
const screenMargin = 0x1p-10

// CanScreen tells whether the function has a [Screen].
func (f *Function) CanScreen() bool {
	_, ok := estimateOf(f.Name, 0)
	return len(f.Arguments) == 1 && (ok || f.Section == Conversions || f.Section == Memory)
}

// ExpectOne is [Call.Expect] for a call of one argument whose components are all equal.
func (c Call) ExpectOne(d Device, argument uint64, result int) Acceptable {
	arg := make(lanes.Value, c.Type.Count)
	if c.Section != Relational { // whose results depend on the width
		c.Type.Count, arg = 1, arg[:1]
	}
	for i := range arg {
		arg[i] = argument
	}
	return c.Expect(d, []lanes.Value{arg})[result][0]
}

// Screen returns the fast check of one of the call's results.
func (c Call) Screen(d Device, result int) Screen {
	if !c.Type.Floating() { // the bits of a half, of which there are few enough for the model
		return func(argument, seen uint64) (float64, bool) {
			return unlessHolds(c.ExpectOne(d, argument, result), harness.Float, seen)
		}
	}
	e := evaluation{Call: c, device: d.flushingIfAllowed(), result: c.Results[result].Of(c)}
	a, out := e.arithmetic(), e.result.Scalar
	var (
		sign, infinity = a.SignBit(), a.FromFloat(inf)
		quiet, normal  = infinity | 1<<(a.fraction-1), a.FromFloat(a.minNormal())
		one, two       = a.FromFloat(1), a.FromFloat(2)
		number, flush  = a.Number, a.Flush && !c.dependsOnBits()
	)
	// These stand for millions of arguments each, so their models are computed once.
	atZero := c.ExpectOne(d, 0, result).or(c.ExpectOne(d, sign, result))
	atNaN := [2]Acceptable{c.ExpectOne(d, quiet, result), c.ExpectOne(d, quiet|sign, result)}
	usual := a.screen(result)
	return func(argument, seen uint64) (float64, bool) {
		magnitude := argument &^ sign
		switch {
		case magnitude >= quiet:
			return unlessHolds(atNaN[min(argument&sign, 1)], out, seen)
		case magnitude > infinity: // signalling NaNs are not checked
			return 0, true
		case magnitude == infinity || magnitude == 0:
			return unlessHolds(c.ExpectOne(d, argument, result), out, seen)
		}
		ulps, isClear := usual(number.Float(argument), seen)
		if !isClear && flush && magnitude < normal && atZero.Holds(out, seen) {
			return 0, true
		}
		return ulps, isClear && magnitude != one && magnitude != two // some results are prescribed there
	}
}

func unlessHolds(want Acceptable, s harness.Scalar, seen uint64) (ulps float64, isClear bool) {
	return unless(want.Holds(s, seen))
}

// unless is the verdict of a screen for a result that is either right or has no error in ULP.
func unless(right bool) (ulps float64, isClear bool) {
	if right {
		return 0, true
	}
	return inf, false
}

// realScreen is a [Screen] for finite arguments other than 0.
type realScreen func(x float64, seen uint64) (ulps float64, isClear bool)

func (a arithmetic) screen(result int) realScreen {
	e, _ := estimateOf(a.Name, result)
	converts := a.Section == Conversions || a.Section == Memory
	switch {
	case converts && !a.result.Floating():
		return a.screenInteger()
	case converts:
		return a.screenReal(estimate{value: func(x float64) float64 { return x }})
	case !a.result.Floating():
		return a.screenWhole(e)
	case a.unsafeRow(a.device, result) != nil:
		return a.screenUnsafe(e, a.unsafeRow(a.device, result))
	case strings.HasPrefix(a.Name, "native_") || strings.HasPrefix(a.Name, "lgamma"):
		return a.screenRoughly(e)
	case a.Name == "half_cos" || a.Name == "half_sin" || a.Name == "half_tan":
		inDomain := a.screenReal(e)
		return func(x float64, seen uint64) (float64, bool) {
			if math.Abs(x) > halfAngleLimit {
				return 0, true
			}
			return inDomain(x, seen)
		}
	}
	return a.screenReal(e)
}

// screenInteger checks a conversion to an integer type.
func (a arithmetic) screenInteger() realScreen {
	n, saturates, mode := a.result.Number(), a.conversion.Saturate, numeric.TowardZero
	if a.conversion.Rounded {
		mode = a.conversion.Mode
	}
	least, aboveGreatest := a.result.Scalar.Value(n.Least()), a.result.Scalar.Value(n.Greatest())+1
	return func(x float64, seen uint64) (float64, bool) {
		switch x = mode.Integer(x); {
		case x < least:
			return unless(!saturates || seen == n.Least())
		case x >= aboveGreatest:
			return unless(!saturates || seen == n.Greatest())
		case x < 0:
			return unless(seen == n.FromInt(int64(x)))
		}
		return unless(seen == uint64(x))
	}
}

// screenWhole checks a function whose result is an integer.
func (a arithmetic) screenWhole(e estimate) realScreen {
	n, scale, least := a.result.Number(), 1.0, 0.0
	if a.Section == Relational && a.Type.Count > 1 {
		scale = -1
	}
	if a.Name == "isnormal" {
		least = a.minNormal() // the result is 0 for smaller magnitudes
	}
	return func(x float64, seen uint64) (float64, bool) {
		if math.Abs(x) < least {
			return unless(seen == 0)
		}
		return unless(seen == n.FromInt(int64(scale*e.value(x))))
	}
}

// errorIn is the distance of y from want in ULP. It is 0 if want rounds to the same infinity.
func errorIn(f numeric.Format, y, want float64) float64 {
	switch {
	case finite(y) && finite(want):
		return math.Abs(y-want) / f.ULP(want)
	case math.IsNaN(y) && math.IsNaN(want), y == f.Round(want, numeric.NearestEven):
		return 0
	}
	return inf
}

// screenReal checks a floating-point result that is correctly rounded, or has a limit in ULP.
func (a arithmetic) screenReal(e estimate) realScreen {
	out := evaluation{Call: a.Call, device: a.device, result: a.result}
	out.Type = a.result
	var (
		n, f, limit   = a.result.Number(), a.result.Number().Format(), a.pick(a.limits)
		mode          = out.arithmetic().Rounding
		flushes       = out.arithmetic().Flush
		lacksInfinity = out.arithmetic().Finite
		eitherZero    = e.eitherZero || a.device.Relaxed.Allow(numeric.NoSignedZeros)
		most          = inf
	)
	if a.Section == Memory { // vstore_half does not depend on the device's arithmetic on half
		mode, flushes, lacksInfinity = numeric.NearestEven, a.device.Embedded, false
	}
	finiteOnly := lacksInfinity || a.device.assumesFinite()
	if a.conversion.Rounded {
		mode = a.conversion.Mode
	}
	if a.Name == "fract" && e.eitherZero { // its returned result
		most = a.next(1, 0)
	}
	return func(x float64, seen uint64) (float64, bool) {
		y, want := n.Float(seen), e.value(x)
		switch {
		case finiteOnly && !finite(f.Round(want, mode)), flushes && y == 0 && f.Subnormal(want):
			return 0, true
		case lacksInfinity && math.Abs(want) > f.Max(): // it overflows, although it may be rounded toward zero
			return 0, true
		case want == 0 && (limit == 0 || e.exactZeros):
			return unless(y == 0 && (eitherZero || math.Signbit(y) == math.Signbit(want)))
		case limit == 0:
			want = min(f.Round(want, mode), most)
			ulps := errorIn(f, y, want)
			return ulps, ulps == 0 && (y != 0 || eitherZero || math.Signbit(y) == math.Signbit(want))
		}
		ulps := errorIn(f, y, want)
		return ulps, ulps <= limit-screenMargin
	}
}

// screenRoughly checks a function that has no limit; see [arithmetic.roughly].
func (a arithmetic) screenRoughly(e estimate) realScreen {
	n, f := a.Number, a.Format()
	hasPoles := strings.HasPrefix(a.Name, "lgamma") && !a.Finite && !a.device.assumesFinite()
	return func(x float64, seen uint64) (ulps float64, isClear bool) {
		y, want := n.Float(seen), e.value(x)
		if hasPoles && x < 0 && want == inf {
			return unless(y == inf)
		}
		if finite(y) && math.Abs(want) <= f.Max() {
			ulps = errorIn(f, y, want)
		}
		return ulps, isImmoderate(x) || !finite(want) || math.Abs(y-want) < 0.12
	}
}

// screenUnsafe checks a function that has a row in the table for unsafe optimizations.
func (a arithmetic) screenUnsafe(e estimate, row unsafeRow) realScreen {
	n, u := a.Number, unsafeMath{a.device.Embedded}
	return func(x float64, seen uint64) (float64, bool) {
		y, bounds := n.Float(seen), row(u, x, x)
		if bounds.NaN {
			return 0, true
		}
		return errorIn(numeric.Binary32, y, e.value(x)), bounds.Contains(y)
	}
}
