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
	before, want, seen []byte
	written            int     // how many values the trusted run has changed
	typical            float64 // the median magnitude of the floating-point values among them
}

// Compare compares the memory that was seen with the trusted one. before is the memory before the launch, or nil.
func Compare(trust piglit.Trust, before, want, seen []byte) (d Difference) {
	if bytes.Equal(want, seen) {
		return Difference{Equal: max(1, len(want)/trust.Members[0].Scalar.Size())}
	}
	c := comparison{Trust: trust, before: before, want: want, seen: seen}
	c.measure()
	var offByOne Tally
	for v := range values(trust.Members, len(want)) {
		switch {
		case v.bits(want) == v.bits(seen) || v.isFloat() && math.IsNaN(v.number(want)) && math.IsNaN(v.number(seen)):
			d.Equal++
		case c.Precision == Exact:
			c.count(&d.Far, v, harness.Bits(v.bits(want)))
		case v.isFloat() && c.isNear(v, c.typical) || !v.isFloat() && c.isPartOfNearFloat(v):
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
	if len(magnitudes) > 0 {
		slices.Sort(magnitudes)
		c.typical = magnitudes[(len(magnitudes)-1)/2]
	}
}

// acceptable gives the floating-point values that are near the trusted one. The error of a sum is relative to its
// terms, so a result that is smaller than the typical one gets the limit of the typical one.
func (c *comparison) acceptable(v value, typical float64) harness.Range {
	x, bits := v.number(c.want), c.Precision
	if v.scalar == harness.Half {
		bits = min(bits, halfBits)
	} else if v.scalar == harness.Float {
		bits = min(bits, floatBits)
	}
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

// isPartOfNearFloat is for a kernel that stores floating-point values through a pointer to bytes, to void or to a
// union. Small integers would read as subnormals, and so do not count.
func (c *comparison) isPartOfNearFloat(v value) bool {
	return v.scalar.Size() == 1 && slices.ContainsFunc([]harness.Scalar{harness.Float, harness.Double},
		func(s harness.Scalar) bool {
			word := value{v.offset - v.offset%s.Size(), s}
			if word.offset+s.Size() > len(c.want) {
				return false
			}
			x := math.Abs(word.number(c.want))
			return 0x1p-64 < x && x < 0x1p64 && c.isNear(word, 0)
		})
}
