// Package rounding compares a kernel's results with those of a trusted run, and tells a difference that floating-point
// arithmetic may cause from one that it cannot. docs/applications.md states the policy.
package rounding

import (
	"bytes"
	"iter"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile/piglit"
	"clconform/reference/texel"
)

// value is one scalar in a block of memory.
type value struct {
	offset int
	scalar harness.Scalar
}

func (v value) bytes(memory []byte) []byte   { return memory[v.offset:][:v.scalar.Size()] }
func (v value) bits(memory []byte) uint64    { return cl.Uint(v.bytes(memory)) }
func (v value) number(memory []byte) float64 { return v.scalar.Value(v.bits(memory)) }

func (v value) isFloat() bool { return leastNormal[v.scalar] != 0 }

var leastNormal = map[harness.Scalar]float64{harness.Half: 0x1p-14, harness.Float: 0x1p-126, harness.Double: 0x1p-1022}

var bitsOf = map[harness.Scalar]int{harness.Half: halfBits, harness.Float: floatBits, harness.Double: doubleBits}

// values repeats the members through memory of a size, and leaves out their padding. If the memory ends within a
// scalar, the rest is bytes.
func values(members []piglit.Member, size int) iter.Seq[value] {
	return func(yield func(value) bool) {
		for offset, i := 0, 0; offset < size; i++ {
			m := members[i%len(members)]
			for n := 0; n < m.Count && offset < size; n++ {
				v := value{offset, m.Scalar}
				if offset+m.Scalar.Size() > size {
					v.scalar = harness.Uint8
				}
				if !m.IsPadding && !yield(v) {
					return
				}
				offset += v.scalar.Size()
			}
		}
	}
}

// Tally counts the values that differ in one way, and describes the first.
type Tally struct {
	Count  int
	Offset int // in bytes
	First  harness.Values
}

// Difference is the result of comparing an argument's memory with the trusted one.
type Difference struct {
	Equal int
	Near  Tally // the values that rounding explains
	Far   Tally // the others
}

// comparison has an argument's memory before the launch, after the trusted run, and after the run that is judged.
type comparison struct {
	piglit.Trust
	format             texel.Format // of an image
	before, want, seen []byte
	written            int     // how many values the trusted run has changed
	typical            float64 // the median magnitude of the floating-point values among them
	// inBytes has the floating-point types that its bytes seem to hold, each with its median magnitude.
	inBytes map[harness.Scalar]float64
}

// Compare compares the memory that was seen in an arg_out with the trusted one. before is the memory before the launch,
// or nil.
func Compare(out piglit.Argument, before, want, seen []byte) (d Difference) {
	trust := out.Trust
	if bytes.Equal(want, seen) {
		return Difference{Equal: max(1, len(want)/trust.Members[0].Scalar.Size())}
	}
	c := comparison{Trust: trust, format: out.Format, before: before, want: want, seen: seen}
	c.measure()
	var offByOne Tally
	for v := range values(trust.Members, len(want)) {
		switch {
		case v.bits(want) == v.bits(seen) || v.isFloat() && math.IsNaN(v.number(want)) && math.IsNaN(v.number(seen)):
			d.Equal++
		case c.Precision == Exact:
			c.count(&d.Far, v, harness.Bits(v.bits(want)))
		case v.isFloat() && c.isNear(v, c.typical) || !v.isFloat() && (c.isNearTexel(v) || c.isPartOfNearFloat(v)):
			c.count(&d.Near, v, harness.Bits(v.bits(want)))
		case v.isFloat():
			c.count(&d.Far, v, c.acceptable(v, c.typical))
		case math.Abs(v.number(want)-v.number(seen)) == 1:
			c.count(&offByOne, v, harness.Bits(v.bits(want)))
		default:
			c.count(&d.Far, v, harness.Bits(v.bits(want)))
		}
	}
	// A conversion to an integer goes the other way only for the few values that lie at a boundary.
	if 4*offByOne.Count <= c.written {
		d.Near.add(offByOne)
	} else {
		d.Far.add(offByOne)
	}
	return d
}

func (c *comparison) count(t *Tally, v value, acceptable harness.Range) {
	if t.Count == 0 {
		t.Offset = v.offset
		t.First = harness.Values{Scalar: v.scalar, Seen: v.bytes(c.seen), Want: [][]harness.Range{{acceptable}}}
	}
	t.Count++
}

func (t *Tally) add(other Tally) {
	if t.Count == 0 {
		*t = other
	} else {
		t.Count += other.Count
	}
}

func (c *comparison) measure() {
	var magnitudes []float64
	for v := range values(c.Members, len(c.want)) {
		if c.before != nil && v.bits(c.before) == v.bits(c.want) {
			continue
		}
		c.written++
		if x := math.Abs(v.number(c.want)); v.isFloat() && x > 0 && x <= math.MaxFloat64 {
			magnitudes = append(magnitudes, x)
		}
	}
	c.typical, c.inBytes = median(magnitudes), map[harness.Scalar]float64{}
	isByte := func(m piglit.Member) bool { return m.Scalar.Size() == 1 && !m.IsPadding }
	if c.format.Valid() || !slices.ContainsFunc(c.Members, isByte) {
		return
	}
	if doubles := c.wordsAs(harness.Double); doubles != nil {
		c.inBytes[harness.Double] = median(doubles)
	}
	if floats := c.wordsAs(harness.Float); floats != nil {
		c.inBytes[harness.Float] = median(floats)
		c.inBytes[harness.Double] = 0 // two floats read as a double, and its size says little about the first
	}
}

func median(numbers []float64) float64 {
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	return numbers[(len(numbers)-1)/2]
}

// acceptable gives the floating-point values that are near the trusted one. The error of a sum is relative to its
// terms, so a result that is smaller than the typical one gets the limit of the typical one.
func (c *comparison) acceptable(v value, typical float64) harness.Range {
	x, bits := v.number(c.want), min(c.Precision, bitsOf[v.scalar])
	switch {
	case math.IsNaN(x):
		return harness.Range{Lo: 1, Hi: 0, NaN: true}
	case math.IsInf(x, 0):
		return harness.Between(x, x)
	}
	limit := max(math.Ldexp(max(math.Abs(x), typical), -bits), leastNormal[v.scalar]) // subnormals may be flushed
	return harness.Between(x-limit, x+limit)
}

func (c *comparison) isNear(v value, typical float64) bool {
	want, seen, r := v.number(c.want), v.number(c.seen), c.acceptable(v, typical)
	isFinite := math.Abs(want) <= math.MaxFloat64
	return r.Lo <= seen && seen <= r.Hi || !isFinite && c.Precision == Approximate
}

// isNearTexel is for an image of normalized integers. They stand for fractions, and each that lies halfway between two
// of them may be stored as either.
func (c *comparison) isNearTexel(v value) bool {
	if !c.format.Valid() || c.format.Type.Class().Integer() {
		return false
	}
	word := c.format
	if word.Size() > word.Type.WordSize() { // each word is one channel
		word.Order = texel.R
	}
	if word.Size() != v.scalar.Size() {
		return false
	}
	want, seen := word.Decode(v.bytes(c.want)), word.Decode(v.bytes(c.seen))
	for i, bits := range word.Bits() {
		if word.Type.Class() == texel.Snorm {
			bits--
		}
		step := math.Ldexp(1.5, -bits) // more than one step, and less than two
		if math.Abs(want[i]-seen[i]) > max(step, math.Ldexp(1, -c.Precision)) {
			return false
		}
	}
	return true
}

// isOrdinary reports whether a number has a size that programs compute with. Small integers would read as subnormals.
func isOrdinary(x float64) bool { return 0x1p-64 < math.Abs(x) && math.Abs(x) < 0x1p64 }

// wordsAs returns the magnitudes of the written words that are ordinary numbers of a type, or nil unless most are. Half
// of all random words are ordinary floats. Words that may be small integers do not count.
func (c *comparison) wordsAs(s harness.Scalar) (ordinary []float64) {
	others := 0
	for word := (value{0, s}); word.offset+s.Size() <= len(c.want); word.offset += s.Size() {
		switch top := word.bytes(c.want)[s.Size()-1]; {
		case top == 0 || top == 0xff || c.before != nil && word.bits(c.before) == word.bits(c.want):
		case isOrdinary(word.number(c.want)):
			ordinary = append(ordinary, math.Abs(word.number(c.want)))
		default:
			others++
		}
	}
	if len(ordinary) <= 3*others {
		return nil
	}
	return ordinary
}

// isPartOfNearFloat is for a kernel that stores floating-point values through a pointer to bytes, to void or to a
// union, or whose types are not known.
func (c *comparison) isPartOfNearFloat(v value) bool {
	for s, typical := range c.inBytes {
		word, asType := value{v.offset - v.offset%s.Size(), s}, *c
		if v.scalar.Size() > 1 || word.offset+s.Size() > len(c.want) {
			continue
		}
		if s == harness.Double { // with fewer bits, the first of two floats could be anything
			asType.Precision = doubleBits
		}
		if (isOrdinary(word.number(c.want)) || isOrdinary(word.number(c.seen))) && asType.isNear(word, typical) {
			return true
		}
	}
	return false
}
