package builtin

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
)

// Standing is the kind of rule behind an expectation.
type Standing uint8

// The standings.
const (
	Open        Standing = iota // anything is acceptable
	Exact                       // by the function's definition
	Prescribed                  // by "Edge Case Behavior", or C99's Annex F
	Approximate                 // by "Relative Error as ULPs"
	Policy                      // by no rule, so another result is only a warning
)

// Acceptable is what one component of a result may be. The zero value accepts anything.
type Acceptable struct {
	Standing Standing
	Ranges   []harness.Range
}

var anything Acceptable

func exactBits(bits uint64) Acceptable {
	return Acceptable{Exact, []harness.Range{harness.Bits(bits)}}
}

func (a Acceptable) as(s Standing) Acceptable {
	if a.Standing != Open {
		a.Standing = s
	}
	return a
}

// or keeps the standing of a.
func (a Acceptable) or(b Acceptable) Acceptable {
	if a.Standing == Open || b.Standing == Open {
		return anything
	}
	a.Ranges = slices.Clone(a.Ranges)
	for _, r := range b.Ranges {
		if !slices.Contains(a.Ranges, r) {
			a.Ranges = append(a.Ranges, r)
		}
	}
	return a
}

var (
	anyNaN     = harness.Range{Lo: math.Inf(1), Hi: math.Inf(-1), NaN: true}
	eitherZero = Acceptable{Exact, []harness.Range{harness.Between(0, 0)}}
)

// copied is a value of any type that a function passes on. A NaN may become another.
func copied(n lanes.Number, bits uint64) Acceptable {
	if n.Kind == lanes.Floating && math.IsNaN(n.Float(bits)) {
		return Acceptable{Exact, []harness.Range{anyNaN}}
	}
	return exactBits(bits)
}

// componentwise applies a model of scalars to each component. A scalar argument serves them all.
func componentwise(m func(e evaluation, x []uint64) Acceptable) model {
	return func(e evaluation, args []lanes.Value) []Acceptable {
		results, x := make([]Acceptable, e.result.Count), make([]uint64, len(args))
		for i := range results {
			for j, arg := range args {
				x[j] = arg[i%len(arg)]
			}
			results[i] = m(e, x)
		}
		return results
	}
}

func signExtended(n lanes.Number, bits uint64) int64 {
	return int64(bits) << (64 - n.Bits) >> (64 - n.Bits)
}
