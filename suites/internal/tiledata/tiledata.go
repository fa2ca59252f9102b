// Package tiledata makes the input values and tensors of the kernels that package ckw writes. Every version of the
// random program generator depends on its exact output, so that must not change.
package tiledata

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// Nearest returns the Half or Float nearest to x.
func Nearest(t tile.Type, x float64) tile.Value {
	return tile.Value{Float: numeric.Exactly(t.Format().Round(x, numeric.NearestEven))}
}

// Edges returns the values of a type at which operations tend to go wrong: limits,
// zeros of both signs, ties, subnormals, infinities and NaN.
func Edges(t tile.Type) []tile.Value {
	if t == tile.Bool {
		return []tile.Value{{Int: 0}, {Int: 1}}
	}
	var edges []tile.Value
	if t.IsInteger() {
		bits := uint64(8 * t.Size())
		top, root := uint64(1)<<(bits-1), uint64(1)<<(bits/2)
		const stripes = 0x5555555555555555
		for _, n := range []uint64{0, 1, 2, 3, 7, bits - 1, bits, 33, root - 1, root, top / 2, top - 1, top, stripes} {
			for _, v := range []tile.Value{t.Value(n), t.Value(-n)} {
				if !slices.Contains(edges, v) {
					edges = append(edges, v)
				}
			}
		}
		return edges
	}
	f := t.Format()
	least, epsilon := f.ULP(0), f.ULP(1.5)
	for _, x := range []float64{
		0, least, f.MinNormal() - least, f.MinNormal(), epsilon / 2, 0.5 - epsilon/4, 0.5, 1, 1 + epsilon, 1.5, 2.5, 3,
		0.5/epsilon + 0.5, 1/epsilon + 1, math.Log(f.Max()), f.Max(), math.Inf(1),
	} {
		edges = append(edges, Nearest(t, x), Nearest(t, -x))
	}
	return append(edges, Nearest(t, math.NaN()))
}

// AnyValue returns a value of any magnitude. It is never a signalling NaN.
func AnyValue(r *rand.Rand, t tile.Type) tile.Value {
	switch {
	case t == tile.Bool:
		return t.Value(r.Uint64N(2))
	case t.IsFloat() && r.IntN(2) == 0:
		return Nearest(t, math.Ldexp(r.NormFloat64(), r.IntN(12)-6))
	case t.IsInteger() && r.IntN(2) == 0:
		return t.Value(uint64(int64(r.Uint64()) >> (63 - r.IntN(8*t.Size()))))
	}
	return t.Value(r.Uint64())
}

// Moderate returns a value that stays useful through a chain of operations. Floats are near 1, and are often multiples
// of 0.5, so that comparisons have equal operands.
func Moderate(r *rand.Rand, t tile.Type) tile.Value {
	switch {
	case t.IsFloat() && r.IntN(4) == 0:
		return Nearest(t, float64(1+r.IntN(8))/2*float64(1-2*r.IntN(2)))
	case t.IsFloat():
		return Nearest(t, math.Ldexp(1+r.Float64(), r.IntN(5)-2)*float64(1-2*r.IntN(2)))
	case r.IntN(5) == 0:
		edges := Edges(t)
		return edges[r.IntN(len(edges))]
	}
	return AnyValue(r, t)
}

// Filled returns a dense tensor of moderate values.
func Filled(r *rand.Rand, t tile.Type, dims ...int) tile.Tensor {
	return Fill(r, t, tile.NewTensor(t, dims...))
}

// Fill sets all the data of a tensor, padding included, to moderate values.
func Fill(r *rand.Rand, t tile.Type, n tile.Tensor) tile.Tensor {
	for i := range len(n.Data) / t.Size() {
		t.Put(n.Data, i, Moderate(r, t))
	}
	return n
}

// Blank returns a dense tensor for results. Each byte is 0x5a, a normal number as
// a half or float, so that a missing store shows.
func Blank(t tile.Type, dims ...int) tile.Tensor {
	n := tile.NewTensor(t, dims...)
	for i := range n.Data {
		n.Data[i] = 0x5a
	}
	return n
}

// Literal returns a constant row of exact values.
func Literal(w *ckw.Writer, t tile.Type, row []tile.Value) ckw.Tile {
	var floats []float64
	var signed []int64
	var unsigned []uint64
	for _, v := range row {
		if v.Float.NaN {
			v.Float.Lo = math.NaN()
		}
		floats = append(floats, v.Float.Lo)
		signed = append(signed, int64(v.Int))
		unsigned = append(unsigned, v.Int)
	}
	switch {
	case t.IsFloat():
		return ckw.Constant(w, t, floats)
	case t.IsSigned():
		return ckw.Constant(w, t, signed)
	}
	return ckw.Constant(w, t, unsigned)
}

// Object declares a private or constant variable that starts with moderate values.
func Object(w *ckw.Writer, r *rand.Rand, space tile.Space, f tile.Form) ckw.Place {
	sizes, _ := w.Sizes() // the writer reports any error
	var bits []uint64
	for _, t := range sizes.Elements(f) {
		bits = append(bits, t.Bits(Moderate(r, t)))
	}
	return w.Object("object", space, f, bits...)
}

// Pass declares a kernel argument, and returns it with a tensor of moderate values. A struct or union is compared byte
// by byte.
func Pass(w *ckw.Writer, r *rand.Rand, space tile.Space, f tile.Form) (ckw.Place, tile.Tensor) {
	sizes, _ := w.Sizes() // the writer reports any error
	comparedAs := f.Type
	if f.Aggregate != 0 {
		comparedAs = tile.Uint8
	}
	data := Blank(comparedAs, sizes.Size(f)/comparedAs.Size())
	for offset, t := range sizes.Elements(f) {
		t.Put(data.Data[offset:], 0, Moderate(r, t))
	}
	return w.Pass("data", space, f, comparedAs), data
}
