package kernelwriter

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests operations on tiles, which are small matrices whose rows are OpenCL vectors. An operand of height or
// width 1 is broadcast, that is, repeated to the shape of the result. The interpreter in package tile computes the
// expected results.

// definedInAnyCombination returns n tuples (one value for each operand) whose operands can be combined in any way
// without undefined behaviour. A domain is an operation with the types of its operands.
func (d domain) definedInAnyCombination(r *rand.Rand, n int) [][]tile.Value {
	draw := func(t tile.Type) tile.Value { return tiledata.Moderate(r, t) }
	pool := d.random(1, draw)
	for _, candidate := range d.random(400, draw) {
		wider := append(slices.Clip(pool), candidate)
		if len(pool) < 6 && d.allCombinationsDefined(wider, nil) {
			pool = wider
		}
	}
	tuples := make([][]tile.Value, n)
	for i := range tuples {
		for operand := range d.operands {
			tuples[i] = append(tuples[i], pool[r.IntN(len(pool))][operand])
		}
	}
	return tuples
}

func (d domain) allCombinationsDefined(pool [][]tile.Value, start []tile.Value) bool {
	if len(start) == len(d.operands) {
		return d.defined(start)
	}
	for _, tuple := range pool {
		if !d.allCombinationsDefined(pool, append(slices.Clip(start), tuple[len(start)])) {
			return false
		}
	}
	return true
}

// form is how an operand is broadcast: a set of the directions in which it has size 1.
type form uint8

const (
	asRow form = 1 << iota
	asColumn
	asScalar = asRow | asColumn
)

// forms lists the broadcasts to test: each operand in each form while the others are whole tiles, then all operands as
// scalars, then a column with rows.
func forms(operands int) (list [][3]form) {
	for i := range operands {
		for f := asRow; f <= asScalar; f++ {
			list = append(list, [3]form{})
			list[len(list)-1][i] = f
		}
	}
	if operands > 1 {
		list = append(list, [3]form{asScalar, asScalar, asScalar}, [3]form{asColumn, asRow, asRow})
	}
	return list
}

// broadcastKernel has each form at two widths, which depend on the operation and the type.
func (o operation) broadcastKernel() *tile.Program {
	forms := forms(o.op.Operands())
	w, tensors := newKernel(o.tensors())
	y := apply(w, tile.Mul, id(w, w.GlobalID, 0), w.Int(2))
	fullTiles, x := o.load(w, tensors, 2, 16, ckw.At{Y: y}), 0
	out, _ := o.result()
	for widthIndex, width := range tile.Widths() {
		for z, form := range forms {
			// Test only every third combination of a width and a form, to keep the kernel small.
			if (z+widthIndex+int(o.op)+int(o.typ))%3 != 0 {
				continue
			}
			operands := make([]ckw.Tile, len(fullTiles))
			for i, v := range fullTiles {
				// View(row, column, height, width) is a part of a tile. The first column varies, to use different
				// vector components.
				v = v.View(0, (z+5*i)%(17-width), 2, width)
				if form[i]&asRow != 0 {
					v = v.Row(1)
				}
				operands[i] = v
				if form[i]&asColumn != 0 {
					operands[i] = v.View(0, width-1, v.Height(), 1)
				}
			}
			store(w, tensors[out], o.apply(w, 2, width, operands), ckw.At{X: w.Int(x), Y: y, Z: w.Int(z)})
		}
		x += width
	}
	return harness.Must(w.Program())
}

// quickBroadcasts has each type. Most have an assignment, which is a broadcast and nothing else.
var quickBroadcasts = func() (operations bundle[operation]) {
	others := map[tile.Type]tile.Op{tile.Int16: tile.Sub, tile.Float: tile.Less}
	for _, typ := range tile.Types() {
		op, found := others[typ]
		if !found {
			op = tile.Assign
		}
		operations = append(operations, operation{op: op, typ: typ})
	}
	return operations
}()

// broadcast checks operations whose operands are a row, a column or a scalar.
var broadcast = harness.Test[operation]{
	Name: "kernelwriter/op/broadcast",
	Rule: harness.OpenCLC("Vector Literals; Vector Components; Operators"),
	// QuickOnly selects the cases of the quick profile.
	Params: operations().QuickOnly(quickBroadcasts.has),
	Needs:  operation.needs,
	Limits: timeFactor,
	Program: func(o operation) string {
		if quickBroadcasts.has(o) {
			return "kernelwriter broadcast bundle"
		}
		return fmt.Sprint("kernelwriter broadcast ", o)
	},
	Run: func(t *harness.T, o operation) {
		job := o.broadcastJob(t.Rand(), launch.Model(t.Device()))
		if quickBroadcasts.has(o) {
			quickBroadcasts.check(t, o, operation.broadcastKernel, job)
		} else {
			job.Program = o.broadcastKernel()
			launch.Check(t, job, t.Settings().Build)
		}
	},
}

// load loads a tile for each operand.
func (o operation) load(w *ckw.Writer, tensors []ckw.Tensor, height, width int, at ckw.At) (operands []ckw.Tile) {
	for i := range o.op.Operands() {
		tensor, t := o.operand(i)
		operands = append(operands, load(w, tensors[tensor], t, height, width, at))
	}
	return operands
}

func (o operation) apply(w *ckw.Writer, height, width int, operands []ckw.Tile) ckw.Tile {
	_, t := o.result()
	dst := w.Tile("result", t, height, width)
	w.Apply(dst, o.op, operands...)
	return dst
}

func (o operation) broadcastJob(r *rand.Rand, model tile.Device) launch.Job {
	// The results of all widths lie side by side in the output: 1+2+3+4+8+16 columns.
	const items, columns = 8, 34
	tuples := o.domain(model).definedInAnyCombination(r, 2*items*16)
	return linearJob(items, items, o.data(tuples, 16, columns, 2*items, len(forms(o.op.Operands())))...)
}
