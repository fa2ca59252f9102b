package kernelwriter

import (
	"math/rand/v2"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

var comparisons = []tile.Op{tile.Equal, tile.NotEqual, tile.Less, tile.LessEqual, tile.Greater, tile.GreaterEqual}

// branchKernel uses each comparison as the condition of an if and an else-if. It stores the number of the branch (arm)
// that runs.
func branchKernel(typ tile.Type) *tile.Program {
	w := ckw.New("branch")
	left, right, out := w.Buffer("a", typ), w.Buffer("b", typ), w.Buffer("arm", tile.Int32)
	x := id(w, w.GlobalID, 0)
	a, b := load(w, left, typ, 1, 1, ckw.At{X: x}), load(w, right, typ, 1, 1, ckw.At{X: x})
	for y, compare := range comparisons {
		arm := func(n int) func() { return func() { store(w, out, w.Int(n), ckw.At{X: x, Y: w.Int(y)}) } }
		w.If(a, compare, b, arm(1)).ElseIf(b, compare, a, arm(2)).Else(arm(3))
	}
	return harness.Must(w.Program())
}

// branch checks which branch runs for each pair of edge values, against the interpreter in package tile.
var branch = harness.Test[tile.Type]{
	Name:   "kernelwriter/control/branch",
	Rule:   harness.OpenCLC("Relational Operators; Equality Operators"),
	Params: harness.Each("type", numberTypes...),
	Needs:  func(t tile.Type) []harness.Need { return launch.Needs(t) },
	Limits: timeFactor,
	Run: func(t *harness.T, typ tile.Type) {
		job := branchJob(t.Rand(), launch.Model(t.Device()), typ)
		bundle[tile.Type](numberTypes).check(t, typ, branchKernel, job)
	},
}

func branchJob(r *rand.Rand, model tile.Device, typ tile.Type) launch.Job {
	// tuples has the pairs of operands: samples pairs of edge values for which the comparison is defined.
	d := operation{op: tile.Equal, typ: typ}.domain(model)
	tuples := d.edges(r, samples)
	job := linearJob(samples, 16, tensorOf(typ, column(tuples, 0), samples),
		tensorOf(typ, column(tuples, 1), samples),
		tiledata.Blank(tile.Int32, samples, len(comparisons)))
	job.Explain = func(_, i int) string {
		d.Op = comparisons[i/samples]
		return "the arm taken for " + d.describe(tuples[i%samples])
	}
	return job
}
