package piglit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
)

// This file lays out the values of a piglit test's arguments in memory, and computes the acceptable results.

var floatFormats = map[harness.Scalar]numeric.Format{
	harness.Half: numeric.Binary16, harness.Float: numeric.Binary32, harness.Double: numeric.Binary64,
}

func floatBits(s harness.Scalar, x float64) uint64 {
	switch s {
	case harness.Half:
		return uint64(numeric.ToHalf(x, numeric.NearestEven))
	case harness.Float:
		return uint64(math.Float32bits(float32(numeric.Binary32.Round(x, numeric.NearestEven))))
	}
	return math.Float64bits(x)
}

// Tolerance is how far a value may lie from the one that is listed.
type Tolerance struct {
	Amount float64
	InULPs bool
}

func parseTolerance(s harness.Scalar, word string, inULPs bool) (Tolerance, error) {
	amount, _, err := parseFloat(word)
	_, isFloat := floatFormats[s]
	switch {
	case err != nil:
	case inULPs && !isFloat:
		err = errors.New("only a floating-point type has ulps")
	case amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0):
		err = fmt.Errorf("the tolerance %s is not a finite number of 0 or more", quoted(word))
	case !isFloat && amount != math.Trunc(amount):
		err = fmt.Errorf("the tolerance %s is not a whole number, as that of %v must be", quoted(word), s)
	}
	return Tolerance{amount, inULPs}, err
}

// Components is the number of values that the argument holds.
func (a Argument) Components() int { return a.Length * a.VectorWidth }

// Bytes is the argument's size.
func (a Argument) Bytes() int { return a.Length * a.Size() }

// component returns the bytes of one value in the argument's memory.
func (a Argument) component(memory []byte, i int) []byte {
	return memory[(i/a.VectorWidth*a.stride()+i%a.VectorWidth)*a.Scalar.Size():][:a.Scalar.Size()]
}

// Content lays the values out in memory.
func (a Argument) Content(random func(size int) []byte) []byte {
	switch a.Fill {
	case Random:
		return random(a.Bytes())
	case FromFile:
		return slices.Clone(a.Data)
	}
	content := make([]byte, a.Bytes())
	for i := 0; len(a.Values) > 0 && i < a.Components(); i++ {
		var bits [8]byte
		binary.LittleEndian.PutUint64(bits[:], a.Values[i%len(a.Values)])
		copy(a.component(content, i), bits[:])
	}
	return content
}

// WrongContent lays out values that an arg_out does not accept, where such values exist. They fill an output before
// the launch, so that a missing store is noticed.
func (a Argument) WrongContent() []byte {
	const alternatingBits, signBits = 0x5a5a5a5a5a5a5a5a, 0x8080808080808080
	count := len(a.Values)
	if a.Fill == FromFile {
		count = a.Components()
	}
	values := make([]uint64, count)
	for i := range values {
		want := a.value(i)
		for _, values[i] = range []uint64{want ^ alternatingBits, math.MaxUint64, signBits, ^uint64(signBits), 0} {
			if !a.evidence(binary.LittleEndian.AppendUint64(nil, values[i])[:a.Scalar.Size()], want).Holds() {
				break
			}
		}
	}
	a.Fill, a.Values = Listed, values
	return a.Content(nil)
}

// value returns the bits of one of the argument's values.
func (a Argument) value(i int) uint64 {
	if a.Fill == FromFile {
		return cl.Uint(a.component(a.Data, i))
	}
	return a.Values[i%len(a.Values)]
}

// Evidence is one value in what was read back, with those that are acceptable there.
func (a Argument) Evidence(seen []byte, i int) harness.Evidence {
	return a.evidence(a.component(seen, i), a.value(i))
}

func (a Argument) evidence(got []byte, want uint64) harness.Evidence {
	format, isFloat := floatFormats[a.Scalar]
	x, amount := a.Scalar.Value(want), a.Tolerance.Amount
	acceptable := harness.Between(x-amount, x+amount)
	switch {
	case !isFloat && amount == 0:
		acceptable = harness.Bits(want)
	case !isFloat && a.Scalar.Size() == 8:
		return wideEvidence(a.Scalar, got, want, amount)
	case math.IsNaN(x):
		acceptable = harness.Range{Lo: 1, Hi: 0, NaN: true}
	case math.IsInf(x, 0):
		acceptable = harness.Between(x, x)
	case a.Tolerance.InULPs:
		within := format.Within(x, amount)
		acceptable = harness.Between(within.Lo, within.Hi)
	}
	return harness.Values{Scalar: a.Scalar, Seen: got, Want: [][]harness.Range{{acceptable}}}
}

// wideEvidence is for 64-bit integers, which an interval of doubles cannot represent exactly.
func wideEvidence(s harness.Scalar, got []byte, want uint64, tolerance float64) harness.Evidence {
	var bias uint64 // which puts signed values in the order of unsigned ones
	if s == harness.Int64 {
		bias = 1 << 63
	}
	middle, amount := want^bias, uint64(min(tolerance, 1<<63))
	least, most := middle-min(amount, middle), middle+min(amount, math.MaxUint64-middle)
	return harness.Values{Scalar: s, Seen: got, Want: [][]harness.Range{{harness.Integers(least^bias, most^bias)}}}
}
