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

// This file generates the inputs of the functions. A team is the work-items that call a function together, and a lane
// is one of them. X is a lane's value, N its index, mask or delta, and Y the second value of Intel's shuffles.

// pattern is the kind of input that the sub-groups of one work-group get.
type pattern int

const (
	random     pattern = iota
	neutral            // every lane has the operation's identity
	same               // every lane has one value
	oneAtLimit         // one lane has a limit of the type, and the others are neutral
	rising             // so that each lane changes the result of a max scan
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
	pattern      pattern
	chosen       int  // the lane that oneAtLimit and oddOneOut single out
	hasInfAndNaN bool // the type has infinities and NaNs
}

// values sets the X and Y of a team's lanes, and argument sets their N.
type (
	values   func(teamInputs)
	argument func(teamInputs)
)

// anyValue is an integer of random bits, or a normal floating-point number, which any move keeps bit for bit.
func (in teamInputs) anyValue() uint64 {
	value := in.Uint64() & in.Type.Mask()
	if in.Type.Kind != lanes.Floating {
		return value
	}
	// An exponent that begins 01 or 10 is neither all zeros nor all ones.
	first, second := in.Type.SignBit()>>1, in.Type.SignBit()>>2
	return value&^first&^second | harness.OneOf(in.Rand, first, second)
}

func infinite(n lanes.Number, value uint64) bool {
	return n.Kind == lanes.Floating && math.IsInf(n.Float(value), 0)
}

// finiteIfNeeded replaces an infinity with the largest finite number if the device has no infinities.
func (in teamInputs) finiteIfNeeded(value uint64) uint64 {
	if !in.hasInfAndNaN && infinite(in.Type, value) {
		return value - 1
	}
	return value
}

func (in teamInputs) limit() uint64 {
	least, greatest := in.Type.Least(), in.Type.Greatest()
	if in.Type.Kind == lanes.Floating {
		return in.finiteIfNeeded(harness.OneOf(in.Rand, least, greatest, least-1, greatest-1))
	}
	return harness.OneOf(in.Rand, least, greatest, in.Type.SignBit(), in.Type.Mask())
}

// truePredicate returns a true predicate that a driver would take for false if it tested only some bits, or only the
// sign.
func (in teamInputs) truePredicate() uint64 {
	return harness.OneOf(in.Rand, 1, in.Type.Mask(), uint64(1)<<in.IntN(in.Type.Bits))
}

func (in teamInputs) fill(value func(id int) uint64) {
	for id, l := range in.Lanes {
		l.X[0] = value(id)
	}
}

func anyValues(in teamInputs) {
	for _, l := range in.Lanes {
		for i := range l.X {
			l.X[i], l.Y[i] = in.anyValue(), in.anyValue()
			if in.pattern == oneAtLimit && in.IntN(2) == 0 {
				l.X[i] = in.limit()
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
func (in teamInputs) term() uint64 {
	if in.Type.Kind == lanes.Unsigned {
		return max(in.anyValue(), 1)
	}
	most := exactUpTo(in.Type) / int64(max(len(in.Lanes), min(in.MaxSize, maxLanes)))
	if most == 0 { // 128 lanes of char
		return in.Type.FromInt(-1)
	}
	term := harness.OneOf[int64](in.Rand, -1, 1) * (1 + in.Int64N(most))
	if in.Type.Kind == lanes.Floating {
		return in.Type.FromFloat(float64(term) / 8) // a fraction, which a sum of integers would lose
	}
	return in.Type.FromInt(term)
}

// factors returns a source of numbers other than 0 and 1, such that the product of any of them is exact.
func (in teamInputs) factors() func() uint64 {
	headroom := exactUpTo(in.Type)
	return func() uint64 {
		if in.Type.Kind == lanes.Unsigned {
			return max(in.anyValue()|1, 3) // an odd product never wraps to 0
		}
		factor := 2 + in.Int64N(6)
		useUnit := in.IntN(len(in.Lanes)) > bits.Len64(uint64(headroom)) // leaves some range for the last lanes
		if factor > headroom || useUnit || in.pattern == same {
			return in.Type.FromInt(-1)
		}
		headroom /= factor
		return in.Type.FromInt(harness.OneOf(in.Rand, factor, -factor))
	}
}

// sources returns two generators: of values that leave an operation's result unchanged, and of values that are likely
// to change it.
func (in teamInputs) sources(op lanes.Op) (neutralValue, significant func() uint64) {
	identity := in.finiteIfNeeded(op.Identity(in.Type))
	neutralValue = func() uint64 { return identity }
	switch op {
	case lanes.Add:
		return neutralValue, in.term
	case lanes.Mul:
		return neutralValue, in.factors()
	case lanes.And, lanes.Or:
		return neutralValue, func() uint64 { return identity ^ 1<<in.IntN(in.Type.Bits) }
	case lanes.LogicalAnd:
		return in.truePredicate, func() uint64 { return 0 }
	case lanes.LogicalOr, lanes.LogicalXor:
		return neutralValue, in.truePredicate
	}
	return neutralValue, in.anyValue
}

// operands generates the inputs of a reduction or scan, such that the result does not depend on the order of
// operations.
func operands(op lanes.Op) values {
	return func(in teamInputs) {
		neutralValue, significant := in.sources(op)
		in.fill(func(int) uint64 { return neutralValue() })
		switch in.pattern {
		case same:
			value := harness.OneOf(in.Rand, significant, significant, neutralValue)()
			in.fill(func(int) uint64 { return value })
		case oneAtLimit:
			in.Lanes[in.chosen].X[0] = in.limit()
		case oddOneOut:
			in.Lanes[in.chosen].X[0] = significant()
		case random:
			in.fill(func(int) uint64 { return significant() })
			if slices.Contains(logical, op) {
				in.fill(func(int) uint64 { return harness.OneOf(in.Rand, neutralValue, significant)() })
			}
		case rising, falling:
			in.fill(func(int) uint64 { return significant() })
			in.sort()
		}
	}
}

func (in teamInputs) sort() {
	sorted := make([]uint64, len(in.Lanes))
	for id, l := range in.Lanes {
		sorted[id] = l.X[0]
	}
	slices.SortFunc(sorted, func(a, b uint64) int {
		return numeric.FromBool[int](in.Type.Less(b, a)) - numeric.FromBool[int](in.Type.Less(a, b))
	})
	if in.pattern == falling {
		slices.Reverse(sorted)
	}
	in.fill(func(id int) uint64 { return sorted[id] })
}

// nearlyEqual generates values that are equal, differ in one bit of one lane, or are equal as numbers but not as bits
// (zeros) or the reverse (NaNs).
func nearlyEqual(in teamInputs) {
	value := in.anyValue()
	in.fill(func(int) uint64 { return value })
	floating := in.Type.Kind == lanes.Floating
	switch {
	case in.pattern == random:
		anyValues(in)
	case in.pattern == neutral && floating:
		in.fill(func(int) uint64 { return harness.OneOf(in.Rand, 0, in.Type.SignBit()) })
	case in.pattern == oneAtLimit && floating && in.hasInfAndNaN:
		special := harness.OneOf(in.Rand, in.Type.FromFloat(math.NaN()), in.Type.Greatest())
		in.fill(func(int) uint64 { return special })
	case in.pattern == oddOneOut && floating:
		shift := harness.OneOf(in.Rand, 0, 3+in.IntN(in.Type.Bits-3)) // the number stays normal
		in.Lanes[in.chosen].X[0] ^= in.Type.SignBit() >> shift
	case in.pattern == oddOneOut:
		in.Lanes[in.chosen].X[0] ^= 1 << in.IntN(in.Type.Bits)
	}
}

// anyBallot has bits above the sub-group's size too, which the functions are to ignore.
func (in teamInputs) anyBallot() lanes.Value {
	one := in.IntN(len(in.Lanes))
	randomBits := [2]uint64{in.Uint64(), in.Uint64()}
	return lanes.BallotOf(func(id int) bool {
		switch in.pattern {
		case neutral:
			return false
		case oneAtLimit:
			return true
		case oddOneOut:
			return id == one || id >= in.MaxSize && one%2 == 0
		}
		return randomBits[id/64]>>(id%64)&1 == 1
	})
}

func anyBallots(in teamInputs) {
	for _, l := range in.Lanes {
		copy(l.X, in.anyBallot())
	}
}

func oneBallot(in teamInputs) {
	value := in.anyBallot()
	for _, l := range in.Lanes {
		copy(l.X, value)
	}
}

func (in teamInputs) setIndices(n func() int) {
	for id := range in.Lanes {
		in.Lanes[id].N = uint32(n())
	}
}

// oneLane gives all lanes one index: that of the chosen lane, or else of the next active one.
func oneLane(in teamInputs) {
	id := in.chosen
	for tries := len(in.Lanes); tries > 0 && !in.Lanes[id].Active; tries-- {
		id = (id + 1) % len(in.Lanes)
	}
	in.setIndices(func() int { return id })
}

// oneRotation is a rotation, sometimes backwards or by more than a whole sub-group.
func oneRotation(in teamInputs) {
	delta := in.chosen
	if in.pattern != oddOneOut {
		delta = in.IntN(3*in.MaxSize) - in.MaxSize/2
	}
	in.setIndices(func() int { return delta })
}

// below gives each lane an index below end: the same one in half of the teams, and different ones in the others.
func (in teamInputs) below(end int) {
	if in.IntN(2) == 0 {
		in.setIndices(func() int { return in.IntN(end) })
		return
	}
	n := in.IntN(end)
	in.setIndices(func() int { return n })
}

func anyLanes(in teamInputs) { in.below(len(in.Lanes)) }

func anyDistances(in teamInputs) { in.below(in.MaxSize) }

// farDistances generates distances that reach into both source operands of Intel's shuffles.
func farDistances(in teamInputs) { in.below(harness.OneOf(in.Rand, in.MaxSize+1, 2*in.MaxSize)) }

func (in teamInputs) activate(all bool) {
	for id := range in.Lanes {
		in.Lanes[id].Active = all
	}
}

// deactivateSome lets only some lanes take part.
func (in teamInputs) deactivateSome() {
	edge := in.IntN(len(in.Lanes))
	takesPart := harness.OneOf(in.Rand,
		func(int) bool { return true },
		func(int) bool { return in.IntN(2) == 0 },
		func(int) bool { return in.IntN(8) != 0 },
		func(id int) bool { return id%2 == edge%2 },
		func(id int) bool { return id < edge },
		func(id int) bool { return id >= edge },
		func(id int) bool { return id == edge },
		func(id int) bool { return id != 0 },
	)
	for id := range in.Lanes {
		in.Lanes[id].Active = takesPart(id)
	}
}
