package builtin

import (
	"math"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// This file describes the conversions as functions whose type is that of the source. Package tile has their models.

// AllConversions lists the casts of scalars, and the convert_ functions with each of their suffixes. It leaves out the
// rounding modes between integers, which change nothing.
var AllConversions = sync.OnceValue(func() []Function {
	var rows []Function
	for _, to := range everyType {
		cast := conversion(to, tile.Conversion{})
		cast.Name, cast.expression, cast.Widths = "cast_to_"+to.String(), "("+to.String()+")$a", []int{1}
		rows = append(rows, cast)
		for _, saturate := range []bool{false, true} {
			if saturate && slices.Contains(floatTypes, to) {
				continue
			}
			rows = append(rows, conversion(to, tile.Conversion{Saturate: saturate}))
			for mode := range numeric.TowardNegative + 1 {
				rows = append(rows, conversion(to, tile.Conversion{Saturate: saturate, Rounded: true, Mode: mode}))
			}
		}
	}
	return inSection(Conversions, rows)
})

func conversion(to harness.Scalar, how tile.Conversion) Function {
	f := Function{
		Name: "convert_" + to.String(), Types: everyType, Arguments: gentypes(1), conversion: how,
		Results: returns(vectorOf(to), componentwise(func(e evaluation, x []uint64) Acceptable {
			return e.interpret(tile.Operation{Op: tile.Cast, Conversion: how}, x[0])
		})),
		edges: limitsOf(to), span: [2]float64{-300, 300},
	}
	if how.Saturate {
		f.Suffix = "_sat"
	}
	if how.Rounded {
		f.Suffix += "_" + how.Mode.String()
	}
	if how.Rounded && !slices.Contains(floatTypes, to) {
		f.Types = floatTypes
	}
	return f
}

// limitsOf returns magnitudes at which a conversion to the type overflows, underflows or has a tie.
func limitsOf(s harness.Scalar) []float64 {
	if f, ok := formats[s]; ok {
		return []float64{f.largest(), f.largest() * (1 + f.epsilon()/4), f.smallest() / 2, 1 + f.epsilon()/2}
	}
	greatest := s.Value(s.Number().Greatest())
	return []float64{greatest - 0.5, greatest, greatest + 0.5, greatest + 1}
}

// HalfAccesses lists vload_half, and vstore_half with each suffix, as conversions. A store returns what it stores. A
// load takes the bits of its halves as ushorts, because a device may have no variables of type half.
var HalfAccesses = sync.OnceValue(func() []Function {
	row := func(store access, suffix string, how tile.Conversion) Function {
		converted := componentwise(func(e evaluation, x []uint64) Acceptable {
			return store.converted(e.arithmetic(), e.Type.Number().Float(x[0]))
		})
		return Function{
			Name: "vstore_half", Suffix: suffix, Types: []harness.Scalar{harness.Float, harness.Double},
			Arguments: gentypes(1), Results: returns(vectorOf(harness.Half), converted),
			conversion: how, edges: limitsOf(harness.Half),
		}
	}
	rows := []Function{
		{
			Name: "vload_half", Types: []harness.Scalar{harness.Uint16},
			Arguments: gentypes(1), Results: returns(vectorOf(harness.Float), componentwise(loadedBits)),
		},
		row(access{}, "", tile.Conversion{}),
	}
	for mode := range numeric.TowardNegative + 1 {
		rows = append(rows, row(access{mode: &mode}, "_"+mode.String(), tile.Conversion{Rounded: true, Mode: mode}))
	}
	return inSection(Memory, rows)
})

// loadedBits is the model of vload_half on the bits of a half.
func loadedBits(e evaluation, x []uint64) Acceptable {
	const quietBit = 0x200
	half := numeric.Half(x[0])
	if math.IsNaN(half.Float64()) && half&quietBit == 0 { // signalling NaNs are not checked
		return anything
	}
	e.Type = e.result
	return e.arithmetic().loadedHalf(half)
}
