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

// patterns has one for each work-group of a launch, and a random one for each size that a cluster can have.
var patterns = slices.Concat(
	slices.Repeat([]pattern{random, neutral, random, same, oneAtLimit, random, rising, random, falling, oneAtLimit}, 2),
	slices.Repeat([]pattern{oddOneOut}, 34),
)

// hand is a team that is being given its inputs.
type hand struct {
	lanes.Team
	*rand.Rand
	pattern  pattern
	chosen   int  // a lane
	specials bool // the type has infinities and NaNs
}

// values sets the X and Y of a team's lanes, and argument sets their N.
type (
	values   func(hand)
	argument func(hand)
)

// anyValue is an integer of random bits, or a normal floating-point number, which any move keeps bit for bit.
func (h hand) anyValue() uint64 {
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

// held gives the greatest finite number in place of an infinity that the device lacks.
func (h hand) held(value uint64) uint64 {
	if !h.specials && infinite(h.Type, value) {
		return value - 1
	}
	return value
}

func (h hand) limit() uint64 {
	least, greatest := h.Type.Least(), h.Type.Greatest()
	if h.Type.Kind == lanes.Floating {
		return h.held(harness.OneOf(h.Rand, least, greatest, least-1, greatest-1))
	}
	return harness.OneOf(h.Rand, least, greatest, h.Type.SignBit(), h.Type.Mask())
}

// truthy is a predicate that a driver takes for false if it looks only at some of its bits, or at its sign.
func (h hand) truthy() uint64 {
	return harness.OneOf(h.Rand, 1, h.Type.Mask(), uint64(1)<<h.IntN(h.Type.Bits))
}

func (h hand) fill(value func(id int) uint64) {
	for id, l := range h.Lanes {
		l.X[0] = value(id)
	}
}

func anyValues(h hand) {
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

// term is not 0, and so small that the sum of any of a team's is exact.
func (h hand) term() uint64 {
	if h.Type.Kind == lanes.Unsigned {
		return max(h.anyValue(), 1)
	}
	most := exactUpTo(h.Type) / int64(max(len(h.Lanes), min(h.MaxSize, mostLanes)))
	if most == 0 { // 128 lanes of char
		return h.Type.FromInt(-1)
	}
	term := harness.OneOf[int64](h.Rand, -1, 1) * (1 + h.Int64N(most))
	if h.Type.Kind == lanes.Floating {
		return h.Type.FromFloat(float64(term) / 8) // a fraction, which a sum of integers would lose
	}
	return h.Type.FromInt(term)
}

// factors gives a source of numbers other than 0 and 1, such that the product of any of them is exact.
func (h hand) factors() func() uint64 {
	room := exactUpTo(h.Type)
	return func() uint64 {
		if h.Type.Kind == lanes.Unsigned {
			return max(h.anyValue()|1, 3) // an odd product never wraps to 0
		}
		factor := 2 + h.Int64N(6)
		spared := h.IntN(len(h.Lanes)) > bits.Len64(uint64(room)) // so that some room is left for the last lanes
		if factor > room || spared || h.pattern == same {
			return h.Type.FromInt(-1)
		}
		room /= factor
		return h.Type.FromInt(harness.OneOf(h.Rand, factor, -factor))
	}
}

// sources gives the values that leave an operation's result as it is, and those that are likely to change it.
func (h hand) sources(op lanes.Op) (idle, telling func() uint64) {
	identity := h.held(op.Identity(h.Type))
	idle = func() uint64 { return identity }
	switch op {
	case lanes.Add:
		return idle, h.term
	case lanes.Mul:
		return idle, h.factors()
	case lanes.And, lanes.Or:
		return idle, func() uint64 { return identity ^ 1<<h.IntN(h.Type.Bits) }
	case lanes.LogicalAnd:
		return h.truthy, func() uint64 { return 0 }
	case lanes.LogicalOr, lanes.LogicalXor:
		return idle, h.truthy
	}
	return idle, h.anyValue
}

// operands are those of a reduction or scan, whose result is then the same in any order.
func operands(op lanes.Op) values {
	return func(h hand) {
		idle, telling := h.sources(op)
		h.fill(func(int) uint64 { return idle() })
		switch h.pattern {
		case same:
			value := harness.OneOf(h.Rand, telling, telling, idle)()
			h.fill(func(int) uint64 { return value })
		case oneAtLimit:
			h.Lanes[h.chosen].X[0] = h.limit()
		case oddOneOut:
			h.Lanes[h.chosen].X[0] = telling()
		case random:
			h.fill(func(int) uint64 { return telling() })
			if slices.Contains(logical, op) {
				h.fill(func(int) uint64 { return harness.OneOf(h.Rand, idle, telling)() })
			}
		case rising, falling:
			h.fill(func(int) uint64 { return telling() })
			h.sort()
		}
	}
}

func (h hand) sort() {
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

// nearlyEqual values differ in one bit of one lane, if at all; or else as bits but not as numbers, or the reverse.
func nearlyEqual(h hand) {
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
		h.Lanes[h.chosen].X[0] ^= h.Type.SignBit() >> harness.OneOf(h.Rand, 0, 3+h.IntN(h.Type.Bits-3)) // it stays normal
	case h.pattern == oddOneOut:
		h.Lanes[h.chosen].X[0] ^= 1 << h.IntN(h.Type.Bits)
	}
}

// anyBallot has bits above the sub-group's size too, which the functions are to ignore.
func (h hand) anyBallot() lanes.Value {
	one := h.IntN(len(h.Lanes))
	noise := [2]uint64{h.Uint64(), h.Uint64()}
	return lanes.BallotOf(func(id int) bool {
		switch h.pattern {
		case neutral:
			return false
		case oneAtLimit:
			return true
		case oddOneOut:
			return id == one || id >= h.MaxSize && one%2 == 0
		}
		return noise[id/64]>>(id%64)&1 == 1
	})
}

func anyBallots(h hand) {
	for _, l := range h.Lanes {
		copy(l.X, h.anyBallot())
	}
}

func oneBallot(h hand) {
	value := h.anyBallot()
	for _, l := range h.Lanes {
		copy(l.X, value)
	}
}

func (h hand) point(n func() int) {
	for id := range h.Lanes {
		h.Lanes[id].N = uint32(n())
	}
}

// oneLane names the chosen lane, or else the next active one.
func oneLane(h hand) {
	id := h.chosen
	for tries := len(h.Lanes); tries > 0 && !h.Lanes[id].Active; tries-- {
		id = (id + 1) % len(h.Lanes)
	}
	h.point(func() int { return id })
}

// oneTurn is a rotation, sometimes backwards or by more than a whole sub-group.
func oneTurn(h hand) {
	delta := h.chosen
	if h.pattern != oddOneOut {
		delta = h.IntN(3*h.MaxSize) - h.MaxSize/2
	}
	h.point(func() int { return delta })
}

// below gives all lanes one number in half of the teams, and each its own in the others.
func (h hand) below(end int) {
	if h.IntN(2) == 0 {
		h.point(func() int { return h.IntN(end) })
		return
	}
	n := h.IntN(end)
	h.point(func() int { return n })
}

func anyLanes(h hand) { h.below(len(h.Lanes)) }

func anyDistances(h hand) { h.below(h.MaxSize) }

// farDistances reach through both of the sources of Intel's shuffles.
func farDistances(h hand) { h.below(harness.OneOf(h.Rand, h.MaxSize+1, 2*h.MaxSize)) }

func (h hand) activate(all bool) {
	for id := range h.Lanes {
		h.Lanes[id].Active = all
	}
}

// thin lets only some lanes take part.
func (h hand) thin() {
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
