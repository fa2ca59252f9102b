package precise

import (
	"math"
	"sync"
)

// This file computes exponentials, logarithms and hyperbolic functions on [Real], a number of high precision.

// Ln2 and Ln10 are the natural logarithms of those numbers.
var (
	Ln2  = sync.OnceValue(func() Real { return logRatio(one.Div(Of(3))) })
	Ln10 = sync.OnceValue(func() Real { return Log(Of(10)) })
)

// farExponent is where Exp stops growing or shrinking, long past the range of a double.
var farExponent = Of(1 << 16)

// Exp returns e^x.
func Exp(x Real) Real {
	if farExponent.Less(x.Abs()) {
		x = farExponent.withSignOf(x)
	}
	doublings := math.Round(x.Float64() / math.Ln2)
	return Expm1(x.Sub(Ln2().Mul(Of(doublings)))).Add(one).Scale(int(doublings))
}

// Expm1 returns e^x - 1.
func Expm1(x Real) Real {
	if half.Less(x.Abs()) {
		return Exp(x).Sub(one)
	}
	// The series converges faster for x/2^8. Each step of y*(y+2) then doubles the argument again.
	const halvings = 8
	small := x.Scale(-halvings)
	term := small
	y := series(small, func(n float64) Real {
		term = term.Mul(small).Div(Of(n + 1))
		return term
	})
	for range halvings {
		y = y.Mul(y.Add(two))
	}
	return y
}

// oddSeries returns z + z*ratio/3 + z*ratio^2/5 + ...
func oddSeries(z, ratio Real) Real {
	power := z
	return series(z, func(n float64) Real {
		power = power.Mul(ratio)
		return power.Div(Of(2*n + 1))
	})
}

// logRatio returns log((1+z) / (1-z)), for a small z.
func logRatio(z Real) Real { return oddSeries(z, z.Mul(z)).Scale(1) }

// Log returns the natural logarithm.
func Log(x Real) Real {
	doublings := x.Mul(Of(math.Sqrt2)).Exponent()
	near := x.Scale(-doublings)
	return logRatio(near.Sub(one).Div(near.Add(one))).Add(Ln2().Mul(Of(float64(doublings))))
}

// Log1p returns log(1 + x).
func Log1p(x Real) Real {
	if x.Abs().Less(Of(0.25)) {
		return logRatio(x.Div(two.Add(x)))
	}
	return Log(one.Add(x))
}

// Pow returns x^y, for a positive x.
func Pow(x, y Real) Real { return Exp(Log(x).Mul(y)) }

// Sinh returns the hyperbolic sine.
func Sinh(x Real) Real { return Expm1(x).Sub(Expm1(x.Neg())).Scale(-1) }

// Cosh returns the hyperbolic cosine.
func Cosh(x Real) Real { return Exp(x).Add(Exp(x.Neg())).Scale(-1) }

// Tanh returns the hyperbolic tangent.
func Tanh(x Real) Real {
	grown := Expm1(x.Scale(1))
	return grown.Div(grown.Add(two))
}

// Asinh is the inverse of Sinh.
func Asinh(x Real) Real {
	square := x.Mul(x)
	return Log1p(x.Abs().Add(square.Div(one.Add(Sqrt(one.Add(square)))))).withSignOf(x)
}

// Acosh is the inverse of Cosh.
func Acosh(x Real) Real { return Log(x.Add(Sqrt(x.Sub(one).Mul(x.Add(one))))) }

// Atanh is the inverse of Tanh.
func Atanh(x Real) Real { return Log1p(x).Sub(Log1p(x.Neg())).Scale(-1) }
