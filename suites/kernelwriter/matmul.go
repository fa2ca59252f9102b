package kernelwriter

import (
	"math/rand/v2"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// product is one case. k is the length of each dot product.
type product struct {
	typ tile.Type
	k   int
}

// matMul checks the kernel writer's matrix multiplication of tiles, which compiles to chains of fma. A tile is a small
// matrix whose rows are OpenCL vectors. The interpreter in package tile computes the acceptable results.
var matMul = harness.Test[product]{
	Name: "kernelwriter/op/matmul",
	Rule: harness.OpenCLC("Math Functions (fma); Relative Error as ULPs"),
	// QuickOnly selects the cases of the quick profile.
	Params: harness.Combine(func(p *product) harness.Fields {
		return harness.Fields{
			harness.Vary("type", &p.typ, tile.Half, tile.Float),
			harness.Vary("k", &p.k, tile.Widths()...),
		}
	}).QuickOnly(func(p product) bool { return p.k == 2 && p.typ == tile.Float || p.k == 1 && p.typ == tile.Half }),
	Needs:  func(p product) []harness.Need { return launch.Needs(p.typ) },
	Limits: timeFactor,
	Run: func(t *harness.T, p product) {
		launch.Check(t, p.job(t.Rand()), t.Settings().Build)
	},
}

func (p product) job(r *rand.Rand) launch.Job {
	const items = 64
	w := ckw.New("matmul")
	in, sums := w.Buffer("in", p.typ), w.Buffer("sums", p.typ)
	item, x := id(w, w.GlobalID, 0), 0
	// Rows 0 and 1 hold the left operand. The other 16 hold the right operand, transposed.
	both := load(w, in, p.typ, 18, p.k, ckw.At{Z: item})
	for _, n := range tile.Widths() {
		m, at := 1+n%2, ckw.At{X: w.Int(x), Z: item}
		sum := load(w, sums, p.typ, m, n, at)
		w.MatMul(sum, both.View(0, 0, m, p.k), both.View(2, 0, n, p.k))
		store(w, sums, sum, at)
		x += n
	}
	job := linearJob(items, 16,
		tiledata.Filled(r, p.typ, p.k, 18, items),
		tiledata.Filled(r, p.typ, x, 2, items))
	// The inputs of the first half of the work-items also include edge values.
	edges := tiledata.Edges(p.typ)
	for _, n := range job.Tensors {
		for i := 0; i < len(n.Data)/p.typ.Size()/2; i += 1 + r.IntN(2*p.k) {
			p.typ.Put(n.Data, i, edges[r.IntN(len(edges))])
		}
	}
	job.Program = harness.Must(w.Program())
	return job
}
