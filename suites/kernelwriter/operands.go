package kernelwriter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file chooses the operands of element-wise operations. A tuple is one value for each operand, and an edge value
// is one at which a type's behaviour changes, such as 0 or its maximum.

// samples is the number of operand tuples that a case tries. It is enough for every pair of edge values, and dividing
// it by any vector width gives a multiple of 26, the work-group size of the cast test.
const samples = 1248

// domain is an element-wise operation with the types of its operands. It generates the operands for which the device's
// model defines a result.
type domain struct {
	tile.Operation
	model    tile.Device
	operands []tile.Type
}

// defined reports whether a tuple has a result to check, as scalars and in vectors.
func (d domain) defined(tuple []tile.Value) bool {
	for _, d.Vector = range []bool{false, true} {
		if _, err := d.model.Evaluate(d.Operation, tuple...); err != nil {
			return false
		}
	}
	return true
}

// random returns n defined tuples of values from draw.
func (d domain) random(n int, draw func(tile.Type) tile.Value) (tuples [][]tile.Value) {
	for len(tuples) < n {
		tuple := make([]tile.Value, len(d.operands))
		for i, t := range d.operands {
			tuple[i] = draw(t)
		}
		if d.defined(tuple) {
			tuples = append(tuples, tuple)
		}
	}
	return tuples
}

// edges returns the defined tuples of edge values, in a random order and repeated or
// cut to n.
func (d domain) edges(r *rand.Rand, n int) [][]tile.Value {
	tuples := [][]tile.Value{nil}
	for _, t := range d.operands {
		var longer [][]tile.Value
		for _, v := range tiledata.Edges(t) {
			for _, tuple := range tuples {
				longer = append(longer, append(slices.Clip(tuple), v))
			}
		}
		tuples = longer
	}
	return d.shuffled(r, n, tuples)
}

// shuffled returns n of the tuples, in random order and repeated if necessary. It leaves out the undefined ones.
func (d domain) shuffled(r *rand.Rand, n int, tuples [][]tile.Value) (shuffled [][]tile.Value) {
	for len(shuffled) < n {
		for _, i := range r.Perm(len(tuples)) {
			if len(shuffled) < n && d.defined(tuples[i]) {
				shuffled = append(shuffled, tuples[i])
			}
		}
	}
	return shuffled
}

// column returns one operand of each tuple.
func column(tuples [][]tile.Value, operand int) []tile.Value {
	values := make([]tile.Value, len(tuples))
	for i, tuple := range tuples {
		values[i] = tuple[operand]
	}
	return values
}

func tensorOf(t tile.Type, values []tile.Value, dims ...int) tile.Tensor {
	n := tile.NewTensor(t, dims...)
	for i, v := range values {
		t.Put(n.Data, i, v)
	}
	return n
}

// describe formats an operation on one tuple, such as "add(1, 2)".
func (d domain) describe(tuple []tile.Value) string {
	texts := make([]string, len(tuple))
	for i, v := range tuple {
		switch t := d.operands[i]; {
		case t.IsFloat():
			texts[i] = fmt.Sprintf("%v (%#x)", v.Float, t.Bits(v))
		case t.IsSigned():
			texts[i] = fmt.Sprint(int64(v.Int))
		default:
			texts[i] = fmt.Sprint(v.Int)
		}
	}
	return fmt.Sprintf("%v(%s)", d.Op, strings.Join(texts, ", "))
}

// atEveryWidth passes a row of samples through body once at each width. Work-item i
// takes vector i, and puts its result in the width's own row of the output.
func atEveryWidth(w *ckw.Writer, body func(width int, from, to ckw.At)) {
	item := id(w, w.GlobalID, 0)
	for row, width := range tile.Widths() {
		w.If(item, tile.Less, w.Int(samples/width), func() {
			x := apply(w, tile.Mul, item, w.Int(width))
			body(width, ckw.At{X: x}, ckw.At{X: x, Y: w.Int(row)})
		})
	}
}

// explain returns the launch.Job.Explain for a kernel that uses atEveryWidth. It describes the operands behind an
// element of the output.
func (d domain) explain(tuples [][]tile.Value) func(int, int) string {
	return func(_, i int) string {
		width := tile.Widths()[i/samples]
		return fmt.Sprintf("%s in element %d of %d", d.describe(tuples[i%samples]), i%width, width)
	}
}
