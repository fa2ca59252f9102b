package builtin

import (
	"encoding/binary"
	"math"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
)

// This file describes the results that the specification allows for a built-in function. A model is a Go function that
// computes them from the arguments.

// RuleKind is the kind of rule that an expected result comes from.
type RuleKind uint8

// The kinds of rule.
const (
	Unspecified RuleKind = iota // any result is acceptable
	Exact                       // by the function's definition
	Prescribed                  // by "Edge Case Behavior", or C99's Annex F
	Approximate                 // by "Relative Error as ULPs"
	Policy                      // by no rule of the specification, so another result is only a warning
	Undefined                   // the call is not valid, as a division by 0 is, or a NaN with -cl-finite-math-only
)

// Acceptable is what one component of a result may be. The zero value accepts anything.
type Acceptable struct {
	RuleKind RuleKind
	Ranges   []harness.Range
}

var anything, undefined = Acceptable{}, Acceptable{RuleKind: Undefined}

// Judges tells whether some result is not acceptable.
func (a Acceptable) Judges() bool { return a.RuleKind != Unspecified && a.RuleKind != Undefined }

// Evidence compares the bytes of a value with the acceptable ones.
func (a Acceptable) Evidence(s harness.Scalar, seen []byte) harness.Values {
	values := harness.Values{Scalar: s, Seen: seen}
	for i := range a.Ranges {
		values.Want = append(values.Want, a.Ranges[i:i+1])
	}
	return values
}

// Holds tells whether the value with these bits is acceptable.
func (a Acceptable) Holds(s harness.Scalar, bits uint64) bool {
	return !a.Judges() || a.Evidence(s, binary.LittleEndian.AppendUint64(nil, bits)[:s.Size()]).Holds()
}

func exactBits(bits uint64) Acceptable {
	return Acceptable{Exact, []harness.Range{harness.Bits(bits)}}
}

// as changes the kind of rule, unless any result is acceptable.
func (a Acceptable) as(s RuleKind) Acceptable {
	if a.Judges() {
		a.RuleKind = s
	}
	return a
}

// or accepts the results of both. It keeps the RuleKind of a.
func (a Acceptable) or(b Acceptable) Acceptable {
	if a.RuleKind == Undefined || b.RuleKind == Undefined {
		return undefined
	}
	if a.RuleKind == Unspecified || b.RuleKind == Unspecified {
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
	// anyNaN is an empty interval that also accepts a NaN.
	anyNaN     = harness.Range{Lo: math.Inf(1), Hi: math.Inf(-1), NaN: true}
	eitherZero = Acceptable{Exact, []harness.Range{harness.Between(0, 0)}}
)

// copied accepts a value of type n that a function returns unchanged. A NaN may become a different NaN.
func copied(n lanes.Number, bits uint64) Acceptable {
	if n.Kind == lanes.Floating && math.IsNaN(n.Float(bits)) {
		return Acceptable{Exact, []harness.Range{anyNaN}}
	}
	return exactBits(bits)
}

// componentwise applies a scalar model to each component. A scalar argument is used for every component.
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
