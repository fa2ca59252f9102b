package texel

import (
	"encoding/binary"
	"math"

	"clconform/reference/numeric"
)

// This file converts between colours and stored texels, with the tolerances of OpenCL C's "Conversion Rules". A code is
// the number that a channel stores, such as 0 to 255 for CL_UNORM_INT8.

// Color is a red, green, blue and alpha value.
type Color [4]float64

// Bounds accepts the colours whose every component lies in its interval.
type Bounds [4]numeric.Interval

// Contains reports whether c is acceptable.
func (b Bounds) Contains(c Color) bool {
	return b[0].Contains(c[0]) && b[1].Contains(c[1]) && b[2].Contains(c[2]) && b[3].Contains(c[3])
}

// allowed is the acceptable set of one component. A subnormal is kept or flushed, but never becomes a value in between.
type allowed struct {
	numeric.Interval
	orZero bool // zero is acceptable too, because a subnormal may be flushed
}

func (a allowed) contains(x float64) bool { return a.Contains(x) || a.orZero && x == 0 }

func span(lo, hi float64) numeric.Interval { return numeric.Interval{Lo: lo, Hi: hi} }

func flushable(i numeric.Interval, f numeric.Format) allowed {
	return allowed{i, (f.Subnormal(i.Lo) || f.Subnormal(i.Hi)) && !i.Contains(0)}
}

// expand lists every way of keeping or flushing the components.
func expand(components []allowed) [][]numeric.Interval {
	all := [][]numeric.Interval{make([]numeric.Interval, len(components))}
	for i, a := range components {
		for _, kept := range all {
			kept[i] = a.Interval
			if a.orZero {
				flushed := append([]numeric.Interval(nil), kept...)
				flushed[i] = numeric.Exactly(0)
				all = append(all, flushed)
			}
		}
	}
	return all
}

func (l *layout) load(raw []byte, word int) uint32 {
	switch l.word {
	case 1:
		return uint32(raw[word])
	case 2:
		return uint32(binary.LittleEndian.Uint16(raw[2*word:]))
	}
	return binary.LittleEndian.Uint32(raw[4*word:])
}

// code returns the number that a channel stores: an integer, or the value of a half or float.
func (l *layout) code(raw []byte, c *channel) float64 {
	top := l.load(raw, c.word) << (32 - c.shift - c.bits)
	switch {
	case l.Type == Float:
		return float64(math.Float32frombits(top))
	case l.Type == HalfFloat:
		return numeric.Half(top >> 16).Float64()
	case l.class == Snorm || l.class == Signed:
		return float64(int32(top) >> (32 - c.bits))
	}
	return float64(top >> (32 - c.bits))
}

// limits returns the least and greatest code of an integer channel.
func (l *layout) limits(c *channel) (lo, hi float64) {
	codes := float64(uint64(1) << c.bits)
	if l.class == Snorm || l.class == Signed {
		return -codes / 2, codes/2 - 1
	}
	return 0, codes - 1
}

func (l *layout) normalized() bool { return l.class == Unorm || l.class == Snorm }

func decodeSRGB(c float64) float64 {
	if c <= 0.04045 {
		return c / 12.92
	}
	return math.Pow((c+0.055)/1.055, 2.4)
}

func encodeSRGB(c float64) float64 {
	if c < 0.0031308 {
		return 12.92 * c
	}
	return 1.055*math.Pow(c, 1/2.4) - 0.055
}

// srgbHalves holds the linear value of the codes 0, 0.5, 1 and so on up to 255.
var srgbHalves = func() (table [511]float64) {
	for i := range table {
		table[i] = decodeSRGB(float64(i) / 510)
	}
	table[510] = 1
	return table
}()

func (l *layout) decode(raw []byte) Color {
	color := Color{0, 0, 0, 1}
	for i, source := range l.source {
		if source < 0 {
			continue
		}
		c := &l.channels[source]
		color[i] = l.code(raw, c)
		if c.srgb {
			color[i] = srgbHalves[2*int(color[i])]
		} else if l.normalized() {
			_, hi := l.limits(c)
			color[i] = max(-1, color[i]/hi)
		}
	}
	return color
}

// Decode returns the exact colour of the little-endian texel that raw begins with.
func (f Format) Decode(raw []byte) Color { return f.layout().decode(raw) }

// read returns what a read may give for one component whose exact value is x.
func (l *layout) read(x float64, component int, p Precision) allowed {
	switch source := l.source[component]; {
	case source < 0 || l.class.Integer() || l.Type == HalfFloat && p.Result == numeric.Binary32:
		return allowed{Interval: numeric.Exactly(x)}
	case l.class == Floating:
		return flushable(numeric.Exactly(x), p.Result)
	case x == 0 || x == 1 || x == -1:
		return allowed{Interval: numeric.Exactly(x)}
	case l.channels[source].srgb:
		code := 2 * int(math.Round(255*encodeSRGB(x)))
		lo, hi := srgbHalves[code-1], srgbHalves[code+1]
		lo, hi = p.Result.Round(lo, numeric.TowardNegative), p.Result.Round(hi, numeric.TowardPositive)
		return allowed{Interval: span(lo, hi)}
	}
	return flushable(p.Result.Within(x, p.ReadULPs), p.Result)
}

// writeError is how far a stored code may lie from the exact scaled value.
const writeError = 0.6

// write returns the codes that writing x may leave in a channel.
func (l *layout) write(x float64, c *channel) allowed {
	switch l.Type {
	case Float:
		return flushable(numeric.Exactly(x), numeric.Binary32)
	case HalfFloat:
		nearest := numeric.Binary16.Round(x, numeric.NearestEven)
		truncated := numeric.Binary16.Round(x, numeric.TowardZero)
		return flushable(numeric.Exactly(nearest).Hull(numeric.Exactly(truncated)), numeric.Binary16)
	default:
	}
	lo, hi := l.limits(c)
	switch {
	case l.class.Integer():
		return allowed{Interval: numeric.Exactly(min(max(x, lo), hi))}
	case math.IsNaN(x):
		x = 0
	case c.srgb:
		x = encodeSRGB(x)
	}
	exact := min(max(x*hi, lo), hi)
	// The two least snorm codes both mean -1, so saturating to either is right.
	return allowed{Interval: span(float64(int(math.Ceil(exact-writeError))), max(math.Floor(exact+writeError), -hi))}
}

// AcceptsWrite reports whether writing color may leave the texel that raw begins with. Padding may hold anything. It
// does not allocate.
func (f Format) AcceptsWrite(color Color, raw []byte) bool {
	return f.layout().acceptsWrite(color, raw, 0)
}

// NearWrite is [Format.AcceptsWrite] with one more code allowed either way in a normalized channel.
func (f Format) NearWrite(color Color, raw []byte) bool {
	return f.layout().acceptsWrite(color, raw, 1)
}

// AcceptsWriteBesideNaN is [Format.AcceptsWrite] with any code allowed for a NaN that goes through a saturated
// conversion, for which a result of 0 is only a "should" before OpenCL 3.1. The sRGB encoding has a rule of its own for
// NaN, which always holds.
func (f Format) AcceptsWriteBesideNaN(color Color, raw []byte) bool {
	l := f.layout()
	for i := range l.channels {
		c := &l.channels[i]
		x := color[c.component]
		unspecified := math.IsNaN(x) && l.normalized() && !c.srgb
		if !unspecified && !l.write(x, c).contains(l.code(raw, c)) {
			return false
		}
	}
	return true
}

func (l *layout) acceptsWrite(color Color, raw []byte, extraCodes float64) bool {
	for i := range l.channels {
		c := &l.channels[i]
		codes := l.write(color[c.component], c)
		if extraCodes > 0 && l.normalized() {
			codes.Interval = span(codes.Lo-extraCodes, codes.Hi+extraCodes)
		}
		if !codes.contains(l.code(raw, c)) {
			return false
		}
	}
	return true
}

// Write lists the texels that writing color may leave. Each alternative has an interval for every word of the texel
// (see [Type.WordSize]). A word is read as a half, a float, a signed integer for the Snorm and Signed classes, or else
// an unsigned integer.
func (f Format) Write(color Color) [][]numeric.Interval {
	l := f.layout()
	if types[f.Type].packed != nil {
		return l.writePacked(color)
	}
	words := make([]allowed, l.size/l.word)
	words[len(words)-1].Interval = numeric.Any() // padding, unless the loop below puts a channel there
	for i := range l.channels {
		c := &l.channels[i]
		words[i] = l.write(color[c.component], c)
		if unit := float64(int(1) << c.shift); c.shift > 0 {
			words[i].Interval = span(words[i].Lo*unit, words[i].Hi*unit+unit-1)
		}
	}
	return expand(words)
}

func (l *layout) writePacked(color Color) [][]numeric.Interval {
	used := l.channels[0].shift + l.channels[0].bits
	var words []int
	for padding := range 1 << (8*l.word - used) {
		words = append(words, padding<<used)
	}
	for i := range l.channels {
		c := &l.channels[i]
		codes := l.write(color[c.component], c)
		var next []int
		for _, word := range words {
			for code := int(codes.Lo); code <= int(codes.Hi); code++ {
				next = append(next, word|code<<c.shift)
			}
		}
		words = next
	}
	all := make([][]numeric.Interval, len(words))
	for i, word := range words {
		all[i] = []numeric.Interval{numeric.Exactly(float64(word))}
	}
	return all
}

// Encode stores color at the start of raw by the specification's preferred conversion, which rounds to nearest even. It
// clears the padding.
func (f Format) Encode(raw []byte, color Color) {
	l := f.layout()
	clear(raw[:l.size])
	for i := range l.channels {
		c := &l.channels[i]
		word := l.preferred(color[c.component], c) & (1<<c.bits - 1) << c.shift
		for b := range l.word {
			raw[c.word*l.word+b] |= byte(word >> (8 * b))
		}
	}
}

func (l *layout) preferred(x float64, c *channel) int64 {
	lo, hi := l.limits(c)
	switch {
	case l.Type == Float:
		return int64(math.Float32bits(float32(x)))
	case l.Type == HalfFloat:
		return int64(numeric.ToHalf(x, numeric.NearestEven))
	case math.IsNaN(x):
		return 0
	case c.srgb:
		x = encodeSRGB(x) * hi
	case l.normalized():
		x *= hi
	}
	return int64(math.RoundToEven(min(max(x, lo), hi)))
}
