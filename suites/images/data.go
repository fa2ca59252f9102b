package images

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/reference/texel"
)

// This file makes the images that the tests read, and the colours that they write.

// sizes are the image sizes that most tests use: a single texel, odd sizes, powers of two, and a size larger than a
// hardware tile. The axes of a size differ, so that swapped axes are noticed.
var sizes = [][3]int{{1, 1, 1}, {7, 5, 3}, {16, 4, 8}, {37, 18, 2}}

// randomImage makes an image whose neighbouring texels differ widely. Its floats are normal numbers.
func (p params) randomImage(t *harness.T, size [3]int) texel.Image {
	m := texel.NewImage(p.format, p.shape, size)
	m.Data = t.Random(len(m.Data))
	// Keep the sign and the fraction, and draw the exponent from -2 to 1.
	for i := 0; i < len(m.Data) && p.format.Type == texel.HalfFloat; i += 2 {
		bits := binary.LittleEndian.Uint16(m.Data[i:])
		binary.LittleEndian.PutUint16(m.Data[i:], bits&0x8fff+13<<10)
	}
	for i := 0; i < len(m.Data) && p.format.Type == texel.Float; i += 4 {
		bits := binary.LittleEndian.Uint32(m.Data[i:])
		binary.LittleEndian.PutUint32(m.Data[i:], bits&0x81ffffff+125<<23)
	}
	return m
}

// edgeWords are the 32-bit patterns at which integers and floats change their behaviour.
var edgeWords = []uint32{
	0, 1, 0x007fffff, 0x00800000, 0x01000001, 0x3f800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000, 0x7fffffff,
	0x80000000, 0x80000001, 0x807fffff, 0xff7fffff, 0xff800000, 0xffffffff,
}

// codeSides gives the width and height of the image that [params.codes] makes, by the size of a stored word in bytes.
var codeSides = map[int]int{1: 16, 2: 256, 4: 128}

// codes makes a 2D image in which every channel takes every code, that is, every bit pattern of an 8-bit or 16-bit
// word. For 32-bit words it uses edgeWords followed by random patterns.
func (p params) codes(t *harness.T) texel.Image {
	word := p.format.Type.WordSize()
	side := codeSides[word]
	m := texel.NewImage(p.format, texel.Image2D, [3]int{side, side})
	const perTexel = 32 // bytes of its coordinates and its colour
	t.Require(harness.GlobalMemory(len(m.Data) + perTexel*m.Len()))
	words := p.format.Size() / word
	for i := range m.Len() * words {
		index, channel := uint32(i/words), uint32(i%words)
		code := index*(1+74*channel) + 91*channel // an odd factor permutes the codes
		if word == 4 {
			code = t.Rand().Uint32()
			if int(index) < len(edgeWords) {
				code = edgeWords[int(index+channel)%len(edgeWords)]
			}
		}
		for b := range word {
			m.Data[i*word+b] = byte(code >> (8 * b))
		}
	}
	t.Arbitrary(m.Data)
	return m
}

// everyTexel lists the coordinates of all the texels, in the order of their indices.
func everyTexel(m texel.Image) []texel.Coord {
	at := make([]texel.Coord, m.Len())
	for i := range at {
		position := m.Position(i)
		at[i] = texel.Coord{float32(position[0]), float32(position[1]), float32(position[2])}
	}
	return at
}

// valueKind is the kind of colour that a test writes. Each kind has its own conversion rule, and so its own cases.
type valueKind string

const (
	inRange    valueKind = "in_range" // also the zero value
	ties       valueKind = "ties"
	saturation valueKind = "saturation"
	notANumber valueKind = "nan"
	infinity   valueKind = "infinity"
	subnormal  valueKind = "subnormal"
)

// valuesDefined reports whether the kind of value applies to the format.
func (p params) valuesDefined() bool {
	switch {
	case p.format.Type.Class().Integer():
		canSaturate := p.format.Type.WordSize() < 4
		return p.values == "" || p.values == inRange || p.values == saturation && canSaturate
	case p.format.Type == texel.Float:
		return p.values != ties && p.values != saturation
	}
	return true
}

// colorSource returns a function that draws colours to write.
func (p params) colorSource(r *rand.Rand) func() texel.Color {
	class, bits := p.format.Type.Class(), p.format.Bits()
	return func() (c texel.Color) {
		for i := range c {
			width := bits[i]
			if width == 0 {
				width = 8 // the component is not stored, and must be ignored
			}
			switch {
			case class.Integer():
				c[i] = p.values.integer(r, class, width)
			case class == texel.Floating:
				c[i] = p.values.floating(r, p.format.Type)
			default:
				c[i] = p.values.normalized(r, class, width)
			}
		}
		return p.asKernelArgument(c)
	}
}

// asKernelArgument rounds a colour to the type that the kernel passes to write_image, and replaces values for which the
// stored result is unspecified.
func (p params) asKernelArgument(c texel.Color) texel.Color {
	for i, x := range c {
		switch {
		case p.color == half:
			c[i] = numeric.Binary16.Round(x, numeric.NearestEven)
			if numeric.Binary16.Subnormal(c[i]) && p.format.Type != texel.HalfFloat {
				c[i] = 0 // a device may flush it before it converts
			}
		case !p.format.Type.Class().Integer():
			c[i] = float64(float32(x))
		}
	}
	// The specification does not say which component these orders store.
	if p.format.Order == texel.Luminance || p.format.Order == texel.Intensity {
		c = texel.Color{c[0], c[0], c[0], c[0]}
	}
	return c
}

func (v valueKind) integer(r *rand.Rand, class texel.Class, bits int) float64 {
	lo, hi, least, most := 0.0, math.Ldexp(1, bits)-1, 0.0, float64(math.MaxUint32)
	if class == texel.Signed {
		lo, hi, least, most = -(hi+1)/2, (hi-1)/2, math.MinInt32, math.MaxInt32
	}
	if v == saturation {
		anywhere := math.Floor(least + r.Float64()*(most-least))
		return max(least, harness.OneOf(r, lo-1, hi+1, 2*hi+2, 65536, 1<<31-1, least, most, anywhere))
	}
	inside := math.Floor(lo + r.Float64()*(hi-lo+1))
	return harness.OneOf(r, lo, hi, inside, inside, inside, inside)
}

// special draws a NaN, an infinity or a subnormal if v asks for one, and else returns otherwise.
func (v valueKind) special(r *rand.Rand, otherwise float64) float64 {
	switch v {
	case notANumber:
		return harness.OneOf(r, math.NaN(), math.Copysign(math.NaN(), -1))
	case infinity:
		return math.Inf(harness.OneOf(r, 1, -1))
	case subnormal: // of a float, or of a half
		sign := harness.OneOf(r, 1.0, -1)
		ofFloat, ofHalf, ofHalfToo := r.Float64()*0x1p-126, r.Float64()*0x1p-14, r.Float64()*0x1p-14
		return sign * harness.OneOf(r, 0x1p-149, ofFloat, 0x1p-25, 0x1p-24, 0x3p-25, ofHalf, ofHalfToo)
	default:
		return otherwise
	}
}

func (v valueKind) normalized(r *rand.Rand, class texel.Class, bits int) float64 {
	sign, scale := 1.0, math.Ldexp(1, bits)-1
	if class == texel.Snorm {
		sign, scale = harness.OneOf(r, 1.0, -1), (scale-1)/2
	}
	code := math.Floor(r.Float64() * scale)
	switch v {
	case ties: // the allowed error is 0.6, so 0.38 and 0.62 are near a tie but have only one acceptable code
		return sign * (code + harness.OneOf(r, 0.5, 0.38, 0.62)) / scale
	case saturation:
		sign = harness.OneOf(r, 1.0, -1)
		return sign * harness.OneOf(r, 1+0x1p-23, 1+1/scale, 1+r.Float64(), 2, 257, 65504, 1e10, math.MaxFloat32)
	default:
		return v.special(r, sign*harness.OneOf(r, 0, 1, code/scale, code/scale, r.Float64(), r.Float64(), r.Float64()))
	}
}

func (v valueKind) floating(r *rand.Rand, typ texel.Type) float64 {
	sign, x := harness.OneOf(r, 1.0, -1), math.Ldexp(1+r.Float64(), r.IntN(29)-14)
	switch {
	case v == ties:
		x = numeric.Binary16.Round(x, numeric.TowardZero)
		ulp := numeric.Binary16.ULP(x * (1 + 0x1p-20))
		return sign * (x + ulp*harness.OneOf(r, 0.5, 0.5-0x1p-13, 0.5+0x1p-13, 1-0x1p-13))
	case v == saturation:
		return sign * harness.OneOf(r, 65504, 65519, 65520, 65536, 1e5, 1e10, math.MaxFloat32)
	case typ == texel.Float:
		x = math.Ldexp(x, r.IntN(200)-100)
	}
	return v.special(r, sign*x)
}
