package functions

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// pattern is the kind of input that the sub-groups of one work-group get.
type pattern int

const (
	random     pattern = iota
	neutral            // every lane has the operation's identity
	same               // every lane has one value
	oneAtLimit         // one lane has a limit of the type, and the others are neutral
	rising             // so that each lane changes a scan for the greatest
	falling
	oddOneOut // one lane differs from the others; in the next such sub-group it is another
)

// patterns has a pattern for each work-group of a launch. There are enough random ones for every cluster size.
var patterns = slices.Concat(
	slices.Repeat([]pattern{random, neutral, random, same, oneAtLimit, random, rising, random, falling, oneAtLimit}, 2),
	slices.Repeat([]pattern{oddOneOut}, 34),
)

// teamInputs generates the inputs of one team.
type teamInputs struct {
	lanes.Team
	*rand.Rand
	pattern  pattern
	chosen   int  // a lane
	specials bool // the type has infinities and NaNs
}

// values sets the X and Y of a team's lanes, and argument sets their N.
type (
	values   func(teamInputs)
	argument func(teamInputs)
)

// anyValue is an integer of random bits, or a normal floating-point number, which any move keeps bit for bit.
func (h teamInputs) anyValue() uint64 {
	value := h.Uint64() & h.Type.Mask()
	if h.Type.Kind != lanes.Floating {
		return value
	}
	// An exponent that begins 01 or 10 is neither all zeros nor all ones.
	first, second := h.Type.SignBit()>>1, h.Type.SignBit()>>2
	return value&^first&^second | harness.OneOf(h.Rand, first, second)
}

func infinite(n lanes.Number, value uint64) bool {
	return n.Kind == lanes.Floating && math.IsInf(n.Float(value), 0)
}

// finiteIfNeeded replaces an infinity with the largest finite number if the device has no infinities.
func (h teamInputs) finiteIfNeeded(value uint64) uint64 {
	if !h.specials && infinite(h.Type, value) {
		return value - 1
	}
	return value
}

func (h teamInputs) limit() uint64 {
	least, greatest := h.Type.Least(), h.Type.Greatest()
	if h.Type.Kind == lanes.Floating {
		return h.finiteIfNeeded(harness.OneOf(h.Rand, least, greatest, least-1, greatest-1))
	}
	return harness.OneOf(h.Rand, least, greatest, h.Type.SignBit(), h.Type.Mask())
}

// truthy returns a true predicate that a driver would take for false if it tested only some bits, or only the sign.
func (h teamInputs) truthy() uint64 {
	return harness.OneOf(h.Rand, 1, h.Type.Mask(), uint64(1)<<h.IntN(h.Type.Bits))
}

func (h teamInputs) fill(value func(id int) uint64) {
	for id, l := range h.Lanes {
		l.X[0] = value(id)
	}
}

func anyValues(h teamInputs) {
	for _, l := range h.Lanes {
		for i := range l.X {
			l.X[i], l.Y[i] = h.anyValue(), h.anyValue()
			if h.pattern == oneAtLimit && h.IntN(2) == 0 {
				l.X[i] = h.limit()
			}
		}
	}
}

// exactUpTo bounds the integers with which a type computes exactly, and without a signed overflow.
func exactUpTo(n lanes.Number) int64 {
	if n.Kind == lanes.Floating {
		return 1 << map[int]int{16: 11, 32: 24, 64: 53}[n.Bits]
	}
	return int64(n.SignBit() - 1)
}

// term returns a non-zero number so small that any sum of a team's terms is exact.
func (h teamInputs) term() uint64 {
	if h.Type.Kind == lanes.Unsigned {
		return max(h.anyValue(), 1)
	}
	most := exactUpTo(h.Type) / int64(max(len(h.Lanes), min(h.MaxSize, maxLanes)))
	if most == 0 { // 128 lanes of char
		return h.Type.FromInt(-1)
	}
	term := harness.OneOf[int64](h.Rand, -1, 1) * (1 + h.Int64N(most))
	if h.Type.Kind == lanes.Floating {
		return h.Type.FromFloat(float64(term) / 8) // a fraction, which a sum of integers would lose
	}
	return h.Type.FromInt(term)
}

// factors returns a source of numbers other than 0 and 1, such that the product of any of them is exact.
func (h teamInputs) factors() func() uint64 {
	headroom := exactUpTo(h.Type)
	return func() uint64 {
		if h.Type.Kind == lanes.Unsigned {
			return max(h.anyValue()|1, 3) // an odd product never wraps to 0
		}
		factor := 2 + h.Int64N(6)
		useUnit := h.IntN(len(h.Lanes)) > bits.Len64(uint64(headroom)) // leaves some range for the last lanes
		if factor > headroom || useUnit || h.pattern == same {
			return h.Type.FromInt(-1)
		}
		headroom /= factor
		return h.Type.FromInt(harness.OneOf(h.Rand, factor, -factor))
	}
}

// sources returns two generators: of values that leave an operation's result unchanged, and of values that are likely
// to change it.
func (h teamInputs) sources(op lanes.Op) (neutralValue, significant func() uint64) {
	identity := h.finiteIfNeeded(op.Identity(h.Type))
	neutralValue = func() uint64 { return identity }
	switch op {
	case lanes.Add:
		return neutralValue, h.term
	case lanes.Mul:
		return neutralValue, h.factors()
	case lanes.And, lanes.Or:
		return neutralValue, func() uint64 { return identity ^ 1<<h.IntN(h.Type.Bits) }
	case lanes.LogicalAnd:
		return h.truthy, func() uint64 { return 0 }
	case lanes.LogicalOr, lanes.LogicalXor:
		return neutralValue, h.truthy
	}
	return neutralValue, h.anyValue
}

// operands generates the inputs of a reduction or scan, such that the result does not depend on the order of
// operations.
func operands(op lanes.Op) values {
	return func(h teamInputs) {
		neutralValue, significant := h.sources(op)
		h.fill(func(int) uint64 { return neutralValue() })
		switch h.pattern {
		case same:
			value := harness.OneOf(h.Rand, significant, significant, neutralValue)()
			h.fill(func(int) uint64 { return value })
		case oneAtLimit:
			h.Lanes[h.chosen].X[0] = h.limit()
		case oddOneOut:
			h.Lanes[h.chosen].X[0] = significant()
		case random:
			h.fill(func(int) uint64 { return significant() })
			if slices.Contains(logical, op) {
				h.fill(func(int) uint64 { return harness.OneOf(h.Rand, neutralValue, significant)() })
			}
		case rising, falling:
			h.fill(func(int) uint64 { return significant() })
			h.sort()
		}
	}
}

func (h teamInputs) sort() {
	sorted := make([]uint64, len(h.Lanes))
	for id, l := range h.Lanes {
		sorted[id] = l.X[0]
	}
	slices.SortFunc(sorted, func(a, b uint64) int {
		return numeric.FromBool[int](h.Type.Less(b, a)) - numeric.FromBool[int](h.Type.Less(a, b))
	})
	if h.pattern == falling {
		slices.Reverse(sorted)
	}
	h.fill(func(id int) uint64 { return sorted[id] })
}

// nearlyEqual generates values that are equal, differ in one bit of one lane, or are equal as numbers but not as bits
// (zeros) or the reverse (NaNs).
func nearlyEqual(h teamInputs) {
	value := h.anyValue()
	h.fill(func(int) uint64 { return value })
	floating := h.Type.Kind == lanes.Floating
	switch {
	case h.pattern == random:
		anyValues(h)
	case h.pattern == neutral && floating:
		h.fill(func(int) uint64 { return harness.OneOf(h.Rand, 0, h.Type.SignBit()) })
	case h.pattern == oneAtLimit && floating && h.specials:
		special := harness.OneOf(h.Rand, h.Type.FromFloat(math.NaN()), h.Type.Greatest())
		h.fill(func(int) uint64 { return special })
	case h.pattern == oddOneOut && floating:
		shift := harness.OneOf(h.Rand, 0, 3+h.IntN(h.Type.Bits-3)) // the number stays normal
		h.Lanes[h.chosen].X[0] ^= h.Type.SignBit() >> shift
	case h.pattern == oddOneOut:
		h.Lanes[h.chosen].X[0] ^= 1 << h.IntN(h.Type.Bits)
	}
}

// anyBallot has bits above the sub-group's size too, which the functions are to ignore.
func (h teamInputs) anyBallot() lanes.Value {
	one := h.IntN(len(h.Lanes))
	randomBits := [2]uint64{h.Uint64(), h.Uint64()}
	return lanes.BallotOf(func(id int) bool {
		switch h.pattern {
		case neutral:
			return false
		case oneAtLimit:
			return true
		case oddOneOut:
			return id == one || id >= h.MaxSize && one%2 == 0
		}
		return randomBits[id/64]>>(id%64)&1 == 1
	})
}

func anyBallots(h teamInputs) {
	for _, l := range h.Lanes {
		copy(l.X, h.anyBallot())
	}
}

func oneBallot(h teamInputs) {
	value := h.anyBallot()
	for _, l := range h.Lanes {
		copy(l.X, value)
	}
}

func (h teamInputs) setIndices(n func() int) {
	for id := range h.Lanes {
		h.Lanes[id].N = uint32(n())
	}
}

// oneLane names the chosen lane, or else the next active one.
func oneLane(h teamInputs) {
	id := h.chosen
	for tries := len(h.Lanes); tries > 0 && !h.Lanes[id].Active; tries-- {
		id = (id + 1) % len(h.Lanes)
	}
	h.setIndices(func() int { return id })
}

// oneRotation is a rotation, sometimes backwards or by more than a whole sub-group.
func oneRotation(h teamInputs) {
	delta := h.chosen
	if h.pattern != oddOneOut {
		delta = h.IntN(3*h.MaxSize) - h.MaxSize/2
	}
	h.setIndices(func() int { return delta })
}

// below returns each lane an index below end: the same one in half of the teams, and different ones in the others.
func (h teamInputs) below(end int) {
	if h.IntN(2) == 0 {
		h.setIndices(func() int { return h.IntN(end) })
		return
	}
	n := h.IntN(end)
	h.setIndices(func() int { return n })
}

func anyLanes(h teamInputs) { h.below(len(h.Lanes)) }

func anyDistances(h teamInputs) { h.below(h.MaxSize) }

// farDistances generates distances that reach into both source operands of Intel's shuffles.
func farDistances(h teamInputs) { h.below(harness.OneOf(h.Rand, h.MaxSize+1, 2*h.MaxSize)) }

func (h teamInputs) activate(all bool) {
	for id := range h.Lanes {
		h.Lanes[id].Active = all
	}
}

// deactivateSome lets only some lanes take part.
func (h teamInputs) deactivateSome() {
	edge := h.IntN(len(h.Lanes))
	takesPart := harness.OneOf(h.Rand,
		func(int) bool { return true },
		func(int) bool { return h.IntN(2) == 0 },
		func(int) bool { return h.IntN(8) != 0 },
		func(id int) bool { return id%2 == edge%2 },
		func(id int) bool { return id < edge },
		func(id int) bool { return id >= edge },
		func(id int) bool { return id == edge },
		func(id int) bool { return id != 0 },
	)
	for id := range h.Lanes {
		h.Lanes[id].Active = takesPart(id)
	}
}
