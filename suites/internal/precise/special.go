package precise

import (
	"math/big"
	"sync"
)

// This file computes the error and gamma functions on [Real], a number of high precision.

// tailBegins is the argument from which Erfc's continued fraction is used instead of Erf's series.
var tailBegins = Of(4)

// bell returns e^(-x^2) / sqrt(pi).
func bell(x Real) Real { return Exp(x.Mul(x).Neg()).Div(Sqrt(Pi())) }

// Erf returns the error function.
func Erf(x Real) Real {
	if !x.Abs().Less(tailBegins) {
		return one.Sub(Erfc(x.Abs())).withSignOf(x)
	}
	term, ratio := x, x.Mul(x).Scale(1)
	sum := series(x, func(n float64) Real {
		term = term.Mul(ratio).Div(Of(2*n + 1))
		return term
	})
	return sum.Mul(bell(x)).Scale(1)
}

// Erfc returns 1 - Erf(x).
func Erfc(x Real) Real {
	if x.Less(tailBegins) {
		return one.Sub(Erf(x))
	}
	fraction := x
	for depth := 100.0; depth > 0; depth-- {
		fraction = x.Add(Of(depth / 2).Div(fraction))
	}
	return bell(x).Div(fraction)
}

// stirling has the coefficients of Stirling's series: B(2n) / (2n * (2n-1)), of the Bernoulli numbers.
var stirling = sync.OnceValue(func() (coefficients []Real) {
	bernoulli := []*big.Rat{big.NewRat(1, 1)}
	for m := int64(1); m <= 40; m++ {
		sum := new(big.Rat)
		for k, b := range bernoulli {
			choices := new(big.Rat).SetInt(new(big.Int).Binomial(m+1, int64(k)))
			sum.Add(sum, choices.Mul(choices, b))
		}
		bernoulli = append(bernoulli, sum.Mul(sum, big.NewRat(-1, m+1)))
		if m%2 == 0 {
			b := Real{new(big.Float).SetPrec(workingBits).SetRat(sum)}
			coefficients = append(coefficients, b.Div(Of(float64(m*(m-1)))))
		}
	}
	return coefficients
})

// stirlingBegins is the least argument for which Stirling's series is precise enough.
var stirlingBegins = Of(30)

// Gamma returns the gamma function. x is not 0 or a negative whole number.
func Gamma(x Real) Real {
	if x.Sign() < 0 {
		return Pi().Div(SinPi(x).Mul(Gamma(one.Sub(x))))
	}
	divisor := one
	for ; x.Less(stirlingBegins); x = x.Add(one) {
		divisor = divisor.Mul(x)
	}
	logarithm, power := x.Sub(half).Mul(Log(x)).Sub(x), x
	for _, coefficient := range stirling() {
		logarithm = logarithm.Add(coefficient.Div(power))
		power = power.Mul(x).Mul(x)
	}
	return Exp(logarithm).Mul(Sqrt(Pi().Scale(1))).Div(divisor)
}
