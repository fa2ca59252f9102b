package builtin

import (
	"math"
	"math/rand/v2"

	"clconform/reference/lanes"
)

// This file chooses the arguments with which a built-in function is called. A tuple is one scalar for each argument, as
// bits. An edge value is one at which a type's behaviour changes, such as 0 or its maximum.

const (
	maxEdgeTuples = 2000 // with more combinations than this, a random sample is used
	randomTuples  = 240
	adjustedCalls = 120
)

// Inputs returns the arguments of many calls: every combination of edge values, in random places, and random values.
func (c Call) Inputs(r *rand.Rand) [][]lanes.Value {
	if c.inputs != nil {
		return c.inputs(r, c)
	}
	tuples := c.edgeTuples(r)
	for range randomTuples {
		tuples = append(tuples, c.randomTuple(r))
	}
	r.Shuffle(len(tuples), func(i, j int) { tuples[i], tuples[j] = tuples[j], tuples[i] })
	var calls [][]lanes.Value
	for first := 0; first < len(tuples); first += c.Type.Count {
		calls = append(calls, c.assemble(func(component int) []uint64 { return tuples[(first+component)%len(tuples)] }))
	}
	for i := 0; c.adjustArguments != nil && i < adjustedCalls; i++ {
		args := c.assemble(func(int) []uint64 { return c.randomTuple(r) })
		c.adjustArguments(r, c, args)
		calls = append(calls, args)
	}
	return calls
}

// assemble makes a call's arguments from a tuple for each component.
func (c Call) assemble(tuple func(component int) []uint64) []lanes.Value {
	args := make([]lanes.Value, len(c.Arguments))
	for i, operand := range c.Arguments {
		for component := range operand.Of(c).Count {
			args[i] = append(args[i], tuple(component)[i])
		}
	}
	return args
}

func (c Call) edgeTuples(r *rand.Rand) [][]uint64 {
	edges, all := make([][]uint64, len(c.Arguments)), 1
	for i, operand := range c.Arguments {
		edges[i] = c.edgesOf(operand)
		all *= len(edges[i])
	}
	tuples := make([][]uint64, min(all, maxEdgeTuples))
	for n := range tuples {
		number := n
		if all > len(tuples) {
			number = r.IntN(all)
		}
		for _, choices := range edges {
			tuples[n] = append(tuples[n], choices[number%len(choices)])
			number /= len(choices)
		}
	}
	return tuples
}

func (c Call) edgesOf(o Operand) (edges []uint64) {
	typ := o.Of(c)
	n := typ.Number()
	if typ.Floating() {
		for _, x := range append(formats[typ.Scalar].edges(), c.edges...) {
			edges = append(edges, n.FromFloat(x), n.FromFloat(-x))
		}
		return append(edges, n.FromFloat(nan), n.FromFloat(nan)|n.SignBit())
	}
	of := integerEdges
	if o.values != nil {
		of = o.values.edges
	}
	for _, i := range of(8 * c.Type.Scalar.Size()) {
		edges = append(edges, n.FromInt(i))
	}
	return edges
}

// edges returns the magnitudes of the format's edge values.
func (f format) edges() []float64 {
	onlyIntegers := 1 / f.epsilon() // from here on there are no fractions
	return []float64{
		0, f.smallest(), f.next(f.minNormal(), 0), f.minNormal(), f.epsilon(), f.next(0.5, 0), 0.5, f.next(1, 0), 1,
		f.next(1, 2),
		1.5, 2, 2.5, 3, 100, onlyIntegers - 0.5, onlyIntegers + 1, f.largest(), inf,
	}
}

func integerEdges(bits int) []int64 {
	top, middle := int64(1)<<(bits-1), int64(1)<<(bits/2)
	return []int64{
		0, 1, 2, -1, -2, top, top + 1, top - 1, top - 2, middle, middle - 1, -middle, int64(bits), 0x5555555555555555,
	}
}

func (c Call) randomTuple(r *rand.Rand) []uint64 {
	tuple := make([]uint64, len(c.Arguments))
	for i, operand := range c.Arguments {
		tuple[i] = c.random(r, operand)
	}
	return tuple
}

func (c Call) random(r *rand.Rand, o Operand) uint64 {
	typ := o.Of(c)
	n := typ.Number()
	switch {
	case typ.Floating():
		return n.FromFloat(c.randomReal(r, formats[typ.Scalar]))
	case o.values != nil:
		return n.FromInt(o.values.draw(r, 8*c.Type.Scalar.Size()))
	case r.IntN(2) == 0:
		return r.Uint64() & n.Mask()
	}
	return n.FromInt(ofAnyLength(r, n.Bits))
}

// ofAnyLength returns a signed integer of at most that many bits. Every length is equally likely.
func ofAnyLength(r *rand.Rand, bits int) int64 { return int64(r.Uint64()) >> (63 - r.IntN(bits)) }

func between(r *rand.Rand, lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }

func (c Call) randomReal(r *rand.Rand, f format) float64 {
	mantissa := math.Copysign(between(r, 1, 2), between(r, -1, 1))
	switch r.IntN(3) {
	case 0:
		return math.Ldexp(mantissa, f.randomExponent(r))
	case 1:
		return math.Ldexp(mantissa, r.IntN(16)-8)
	}
	if c.span == [2]float64{} {
		return between(r, -2, 2)
	}
	return between(r, c.span[0], c.span[1])
}

func (f format) randomExponent(r *rand.Rand) int {
	least := f.minExponent - f.fraction
	return least + r.IntN(f.maxExponent+1-least)
}

// fill sets each component of a floating-point value to a new result of number.
func (c Call) fill(value lanes.Value, number func() float64) {
	for i := range value {
		value[i] = c.Type.Number().FromFloat(number())
	}
}

// moderateOperands gives all arguments magnitudes from 1/4 to 4, the range that [arithmetic.roughly] checks.
func moderateOperands(r *rand.Rand, c Call, args []lanes.Value) {
	for _, arg := range args {
		c.fill(arg, func() float64 { return math.Copysign(between(r, 0.25, 4), between(r, -1, 3)) })
	}
}
