package kernelwriter

import (
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file divides by literals, which compilers turn into multiplications and shifts.

// Each work-item divides a vector of dividendWidth components, and also its first component as a scalar.
const dividendItems, dividendWidth = 128, 4

var (
	integerTypes = bundle[tile.Type](tile.Types()[tile.Int8:tile.Half])
	divisions    = []tile.Op{tile.Div, tile.Mod}
)

func divisorsOf(typ tile.Type) []tile.Value {
	undefined := func(v tile.Value) bool { return v.Int == 0 || typ.IsSigned() && int64(v.Int) == -1 }
	return append(slices.DeleteFunc(tiledata.Edges(typ), undefined), typ.Value(10), typ.Value(16), typ.Value(641))
}

func divisorKernel(typ tile.Type) *tile.Program {
	w := ckw.New("divisor")
	in, out := w.Buffer("in", typ), w.Buffer("out", typ)
	x := apply(w, tile.Mul, id(w, w.GlobalID, 0), w.Int(dividendWidth))
	vector := load(w, in, typ, 1, dividendWidth, ckw.At{X: x})
	for y, d := range divisorsOf(typ) {
		for z, a := range []ckw.Tile{vector.At(0, 0), vector} {
			for batch, op := range divisions {
				result := apply(w, op, a, tiledata.Literal(w, typ, []tile.Value{d}))
				store(w, out, result, ckw.At{X: x, Y: w.Int(y), Z: w.Int(z), Batch: w.Int(batch)})
			}
		}
	}
	return harness.Must(w.Program())
}

var divisor = harness.Test[tile.Type]{
	Name:   "kernelwriter/op/divisor",
	Rule:   harness.OpenCLC("Arithmetic Operators"),
	Params: harness.Each("type", integerTypes...),
	Needs:  func(t tile.Type) []harness.Need { return launch.Needs(t) },
	Limits: timeFactor,
	Run: func(t *harness.T, typ tile.Type) {
		integerTypes.check(t, typ, divisorKernel, divisorJob(t.Rand(), typ))
	},
}

func divisorJob(r *rand.Rand, typ tile.Type) launch.Job {
	const count = dividendItems * dividendWidth
	dividends, divisors := tiledata.Edges(typ), divisorsOf(typ)
	for len(dividends) < count {
		dividends = append(dividends, tiledata.AnyValue(r, typ))
	}
	job := linearJob(dividendItems, 16,
		tensorOf(typ, dividends, count),
		tiledata.Blank(typ, count, len(divisors), 2, 2))
	job.Explain = func(_, i int) string {
		row := i / count
		o := operation{op: divisions[row/len(divisors)/2], typ: typ}
		return o.domain(tile.Device{}).describe([]tile.Value{dividends[i%count], divisors[row%len(divisors)]})
	}
	return job
}
