package builtin

import (
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/ctype"
)

// This file has the models of the vload and vstore functions. A model returns the acceptable results of a call.
//
// A window is the array that a call accesses, with spare elements around the accessed ones. A call's arguments are the
// window, the pointer's index in it, the offset and, for a store, the data.

// access is a vector load or store.
type access struct {
	name    string
	halves  bool              // memory holds halves, whatever the type
	aligned bool              // it is vloada_half or vstorea_half
	mode    *numeric.Rounding // the rounding mode of a store of halves, or nil for the default
}

// windowVectors is the length of a window in vectors: one before the pointer, and one for each offset.
const windowVectors = 4

func memoryFunctions() (rows []Function) {
	for _, load := range []access{
		{name: "vload"}, {name: "vload_half", halves: true}, {name: "vloada_half", halves: true, aligned: true},
	} {
		f := load.row(Load)
		f.Results = returns(gentype, load.loaded)
		if load.halves {
			f.Types = floatOnly
		}
		rows = append(rows, inSpaces(f, Constant)...)
	}
	stores := []access{{name: "vstore"}}
	for _, store := range []access{
		{name: "vstore_half", halves: true}, {name: "vstorea_half", halves: true, aligned: true},
	} {
		stores = append(stores, store)
		for mode := range numeric.TowardNegative + 1 {
			store.mode = &mode
			stores = append(stores, store)
		}
	}
	for _, store := range stores {
		f := store.row(Store)
		f.Arguments, f.Results = append(f.Arguments, gentype), returns(f.Arguments[0], store.stored)
		if store.mode != nil {
			f.Suffix = "_" + store.mode.String()
		}
		rows = append(rows, inSpaces(f)...)
	}
	return rows
}

func (a access) row(shape Shape) Function {
	window := Operand{Of: func(c Call) ctype.Type {
		if a.halves {
			return ctype.Vector(harness.Half, windowVectors*a.stride(c))
		}
		return ctype.Vector(c.Type.Scalar, windowVectors*a.stride(c))
	}}
	index := vectorOf(harness.Uint32).scalar()
	f := Function{
		Name: a.name, Shape: shape, Types: everyType, Widths: vectorWidths,
		Arguments: []Operand{window, index, index}, inputs: a.inputs,
	}
	if a.halves {
		f.Types = []harness.Scalar{harness.Float, harness.Double}
	}
	if a.halves && !a.aligned {
		f.Widths = everyWidth
	}
	return f
}

// stride is the number of elements by which an offset of 1 moves the address.
func (a access) stride(c Call) int {
	if a.aligned && c.Type.Count == 3 {
		return 4
	}
	return c.Type.Count
}

// first is the index in the window of the first component.
func (a access) first(c Call, args []lanes.Value) int {
	return int(args[1][0]) + int(args[2][0])*a.stride(c)
}

// inputs returns calls that use all the edge values, and every pointer position and offset in turn.
func (a access) inputs(r *rand.Rand, c Call) [][]lanes.Value {
	data := c.edgesOf(c.Arguments[0])
	if c.Shape == Store && a.halves {
		data = append(c.edgesOf(gentype), aroundHalves(r, formats[c.Type.Scalar])...)
	}
	r.Shuffle(len(data), func(i, j int) { data[i], data[j] = data[j], data[i] })
	var calls [][]lanes.Value
	for n := 0; n < 64 || len(data) > 0; n++ {
		args := c.assemble(func(int) []uint64 { return c.randomTuple(r) })
		start := n / (windowVectors - 1) % (a.stride(c) + 1)
		if a.aligned {
			start = n % 2 * a.stride(c)
		}
		args[1][0], args[2][0] = uint64(start), uint64(n%(windowVectors-1))
		moved := args[0][a.first(c, args):][:c.Type.Count]
		if c.Shape == Store {
			moved = args[3]
		}
		data = data[copy(moved, data):]
		calls = append(calls, args)
	}
	return calls
}

// aroundHalves returns halves, the ties between them, and the nearest values of the format on both sides of each.
func aroundHalves(r *rand.Rand, f format) (values []uint64) {
	halves := []numeric.Half{0, 1, 2, 0x3ff, 0x400, 0x3c00, 0x3c01, 0x7bfe, 0x7bff}
	for range 16 {
		halves = append(halves, numeric.Half(r.IntN(0x7c00)))
	}
	for _, h := range halves {
		x := h.Float64()
		tie := (x + min((h+1).Float64(), 1<<16)) / 2
		for _, y := range []float64{x, f.next(x, inf), f.next(x, -inf), tie, f.next(tie, inf), f.next(tie, 0)} {
			values = append(values, f.FromFloat(y), f.FromFloat(-y))
		}
	}
	return values
}

// loaded is the model of a load.
func (a access) loaded(e evaluation, args []lanes.Value) (want []Acceptable) {
	for _, bits := range args[0][a.first(e.Call, args):][:e.Type.Count] {
		if !a.halves {
			want = append(want, copied(e.Type.Number(), bits))
			continue
		}
		want = append(want, e.arithmetic().loadedHalf(numeric.Half(bits)))
	}
	return want
}

// loadedHalf accepts the floats that loading a half may give. The embedded profile may flush subnormal halves.
func (a arithmetic) loadedHalf(half numeric.Half) Acceptable {
	// lenient adds what the device's capabilities allow, such as 0 for a subnormal.
	want := a.lenient(a.exactly(half.Float64()))
	if a.device.Embedded && numeric.Binary16.Subnormal(half.Float64()) {
		return want.or(eitherZero)
	}
	return want
}

// stored is the model of a store. Its result is the whole window.
func (a access) stored(e evaluation, args []lanes.Value) (want []Acceptable) {
	for _, bits := range args[0] {
		want = append(want, exactBits(bits))
	}
	target := want[a.first(e.Call, args):][:a.stride(e.Call)]
	target[len(target)-1] = anything // the padding of three aligned halves; otherwise it is set below
	for i, bits := range args[3] {
		if a.halves {
			target[i] = a.converted(e.arithmetic(), e.Type.Number().Float(bits))
		} else {
			target[i] = copied(e.Type.Number(), bits)
		}
	}
	return want
}

// converted accepts the halves that storing x may give.
func (a access) converted(from arithmetic, x float64) Acceptable {
	if from.Finite && !finite(x) {
		return anything
	}
	modes := []numeric.Rounding{numeric.NearestEven, from.Rounding}
	if a.mode != nil {
		modes = []numeric.Rounding{*a.mode, *a.mode}
	}
	half := formats[harness.Half]
	want := half.exactly(numeric.Binary16.Round(x, modes[0])).or(half.exactly(numeric.Binary16.Round(x, modes[1])))
	if from.Flush && from.subnormal(x) || from.device.Embedded && math.Abs(x) < half.minNormal() {
		return want.or(eitherZero)
	}
	return want
}
