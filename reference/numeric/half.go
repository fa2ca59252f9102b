package numeric

import (
	"math"
	"strconv"
)

// Half is the bit pattern of an IEEE 754 binary16 value.
type Half uint16

const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfQuietNaN = 0x7e00
)

// ToHalf rounds x to a half. Every NaN becomes a quiet NaN of the same sign.
func ToHalf(x float64, mode Rounding) Half {
	var sign Half
	if math.Signbit(x) {
		sign = halfSign
	}
	switch x = math.Abs(Binary16.Round(x, mode)); {
	case math.IsNaN(x):
		return sign | halfQuietNaN
	case math.IsInf(x, 0):
		return sign | halfInfinity
	case x < Binary16.MinNormal():
		return sign | Half(x*0x1p24)
	}
	bits := math.Float64bits(x)
	return sign | Half(bits>>52-1023+15)<<10 | Half(bits>>42&0x3ff)
}

// Float64 returns the value exactly.
func (h Half) Float64() float64 {
	var x float64
	switch exponent, fraction := int(h>>10&0x1f), float64(h&0x3ff); {
	case h&^halfSign > halfInfinity:
		return math.NaN()
	case exponent == 0x1f:
		x = math.Inf(1)
	case exponent == 0:
		x = fraction * 0x1p-24
	default:
		x = (1024 + fraction) * pow2(exponent-25)
	}
	if h&halfSign != 0 {
		return -x
	}
	return x
}

// String returns the value in decimal.
func (h Half) String() string { return strconv.FormatFloat(h.Float64(), 'g', -1, 32) }
