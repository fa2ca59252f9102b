package precise

// This file computes the trigonometric functions on [Real], a number of high precision. workingBits is its
// usual number of bits. To reduce a huge argument accurately, it uses far more: reductionBits, as in longPi.

// SinPi returns sin(pi*x).
func SinPi(x Real) Real {
	halfTurns, rest := x.Nearest()
	angle := rest.Rounded(workingBits).Mul(Pi())
	if halfTurns.Bit(0) == 1 {
		angle = angle.Neg()
	}
	term, ratio := angle, angle.Mul(angle).Neg()
	return series(angle, func(n float64) Real {
		term = term.Mul(ratio).Div(Of(2 * n * (2*n + 1)))
		return term
	})
}

// CosPi returns cos(pi*x).
func CosPi(x Real) Real { return SinPi(x.Rounded(reductionBits).Add(half)) }

// TanPi returns tan(pi*x).
func TanPi(x Real) Real { return SinPi(x).Div(CosPi(x)) }

// Sin returns the sine.
func Sin(x Real) Real { return SinPi(x.Div(longPi())) }

// Cos returns the cosine.
func Cos(x Real) Real { return CosPi(x.Div(longPi())) }

// Tan returns the tangent.
func Tan(x Real) Real { return TanPi(x.Div(longPi())) }

// Atan is the inverse of Tan.
func Atan(x Real) Real {
	const halvings = 3 // of the angle
	for range halvings {
		x = x.Div(one.Add(Sqrt(one.Add(x.Mul(x)))))
	}
	return oddSeries(x, x.Mul(x).Neg()).Scale(halvings)
}

// Atan2 returns the angle of the point (x, y), which is not the origin, from -pi to pi.
func Atan2(y, x Real) Real {
	switch x.Sign() {
	case 0:
		return Pi().Scale(-1).withSignOf(y)
	case 1:
		return Atan(y.Div(x))
	}
	return Atan(y.Div(x)).Add(Pi().withSignOf(y))
}

// otherSide returns sqrt(1 - x^2).
func otherSide(x Real) Real { return Sqrt(one.Sub(x).Mul(one.Add(x))) }

// Asin is the inverse of Sin.
func Asin(x Real) Real { return Atan2(x, otherSide(x)) }

// Acos is the inverse of Cos.
func Acos(x Real) Real { return Atan2(otherSide(x), x) }
