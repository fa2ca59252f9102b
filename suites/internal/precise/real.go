// Package precise computes the elementary and special functions of doubles to more than 110 bits, with no overflow or
// underflow. It knows nothing of infinities, NaNs or the sign of zero: an argument must lie in its function's domain.
package precise

import (
	"math/big"
	"sync"
)

const (
	// workingBits is the usual precision in bits. It leaves 110 bits after the worst cancellation.
	workingBits = 160
	// exactBits holds a*b+c of any doubles exactly.
	exactBits = 3300
	// reductionBits is the precision for argument reduction. It leaves workingBits bits in the fraction of any double
	// divided by pi.
	reductionBits = 1400
)

// Real is a number. An operation has as many bits as the wider of its operands.
type Real struct{ f *big.Float }

// Of returns x, which is finite.
func Of(x float64) Real { return Real{new(big.Float).SetPrec(workingBits).SetFloat64(x)} }

// Exactly returns x with so many bits that a product of two doubles, and its sum with a third, are not rounded.
func Exactly(x float64) Real { return Of(x).Rounded(exactBits) }

var one, two, half = Of(1), Of(2), Of(0.5)

// Rounded returns x with that many bits.
func (x Real) Rounded(bits uint) Real { return Real{new(big.Float).SetPrec(bits).Set(x.f)} }

// Add returns x + y.
func (x Real) Add(y Real) Real { return Real{new(big.Float).Add(x.f, y.f)} }

// Sub returns x - y.
func (x Real) Sub(y Real) Real { return Real{new(big.Float).Sub(x.f, y.f)} }

// Mul returns x * y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div returns x / y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// Neg returns -x.
func (x Real) Neg() Real { return Real{new(big.Float).Neg(x.f)} }

// Abs returns |x|.
func (x Real) Abs() Real { return Real{new(big.Float).Abs(x.f)} }

// Scale returns x * 2^n.
func (x Real) Scale(n int) Real { return Real{new(big.Float).SetMantExp(x.f, n)} }

// Less reports whether x < y.
func (x Real) Less(y Real) bool { return x.f.Cmp(y.f) < 0 }

// Sign returns -1, 0 or 1.
func (x Real) Sign() int { return x.f.Sign() }

// Exponent returns the n for which 2^n <= |x| < 2^(n+1). x is not 0.
func (x Real) Exponent() int { return x.f.MantExp(nil) - 1 }

// Float64 returns the nearest double.
func (x Real) Float64() float64 {
	nearest, _ := x.f.Float64()
	return nearest
}

func (x Real) String() string { return x.f.Text('g', 36) }

// Nearest returns the whole number nearest to x, the even one of two, and what is left of x.
func (x Real) Nearest() (whole *big.Int, rest Real) {
	whole, _ = x.f.Int(nil)
	rest = Real{new(big.Float).SetPrec(x.f.Prec()).Sub(x.f, new(big.Float).SetInt(whole))}
	if beyond := rest.Abs().f.Cmp(half.f); beyond > 0 || beyond == 0 && whole.Bit(0) == 1 {
		whole.Add(whole, big.NewInt(int64(x.Sign())))
		rest = rest.Sub(Of(float64(x.Sign())))
	}
	return whole, rest
}

// withSignOf returns |x| with the sign of y.
func (x Real) withSignOf(y Real) Real {
	if y.Sign() < 0 {
		return x.Abs().Neg()
	}
	return x.Abs()
}

// Sqrt returns the square root.
func Sqrt(x Real) Real { return Real{new(big.Float).Sqrt(x.f)} }

// series adds up terms 1, 2, ... to first, until one is too small to count.
func series(first Real, term func(n float64) Real) Real {
	sum := first
	for n := 1.0; sum.Sign() != 0; n++ {
		next := term(n)
		if next.Sign() == 0 || next.Exponent() < sum.Exponent()-workingBits {
			break
		}
		sum = sum.Add(next)
	}
	return sum
}

// longPi is computed by the arithmetic-geometric mean, each round of which doubles the number of correct digits.
var longPi = sync.OnceValue(func() Real {
	a := one.Rounded(reductionBits + 64)
	b, t := Sqrt(a.Scale(-1)), a.Scale(-2)
	for round := range 12 {
		mean := a.Add(b).Scale(-1)
		step := a.Sub(mean)
		a, b, t = mean, Sqrt(a.Mul(b)), t.Sub(step.Mul(step).Scale(round))
	}
	return a.Mul(a).Div(t).Rounded(reductionBits)
})

// Pi gives pi.
var Pi = sync.OnceValue(func() Real { return longPi().Rounded(workingBits) })
