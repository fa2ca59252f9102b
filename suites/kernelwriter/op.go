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

// This file tests element-wise operations, such as +, min and select. The kernel writer (package ckw) generates the
// kernels, and the interpreter in package tile computes the acceptable results. A tuple is one value for each operand.

var operationRule = harness.OpenCLC("Operators; Built-in Functions; Relative Error as ULPs")

// operation is an element-wise operation on one type.
type operation struct {
	op    tile.Op
	typ   tile.Type
	edges bool // the operands are edge values, not random ones
}

// operationsOn lists the element-wise operations, except casts, that take any of the types.
func operationsOn(types ...tile.Type) (ops []tile.Op) {
	for _, op := range tile.Ops() {
		if op.Elementwise() && op != tile.Cast && slices.ContainsFunc(types, op.Takes) {
			ops = append(ops, op)
		}
	}
	return ops
}

// operations returns every valid pair of an operation and a type, combined with the further parameters in more.
func operations(more ...harness.Axis[operation]) harness.Params[operation] {
	ops := operationsOn(tile.Int32, tile.Float)
	return harness.Cross(append([]harness.Axis[operation]{
		harness.Over("op", func(o *operation) *tile.Op { return &o.op }, ops...),
		harness.Over("type", func(o *operation) *tile.Type { return &o.typ }, tile.Types()...),
	}, more...)...).Where(func(o operation) bool { return o.op.Takes(o.typ) })
}

func (o operation) needs() []harness.Need { return launch.Needs(o.typ) }

// The tensors of an operation's kernel. The first three hold operands of its type.
const (
	conditionTensor = iota + 3
	resultTensor
	truthTensor
)

// truth returns the type of a comparison's result, and of the condition of a select.
func (o operation) truth() tile.Type {
	if o.typ == tile.Bool {
		return tile.Bool
	}
	return o.typ.Mask()
}

func (o operation) tensors() []tile.Argument {
	t, truth := stored(o.typ), stored(o.truth())
	return []tile.Argument{
		{Name: "a", Type: t}, {Name: "b", Type: t}, {Name: "c", Type: t},
		{Name: "condition", Type: truth}, {Name: "result", Type: t}, {Name: "truth", Type: truth},
	}
}

// operand returns the tensor and the type of an operand.
func (o operation) operand(i int) (int, tile.Type) {
	if o.op == tile.Select && i == 0 {
		return conditionTensor, o.truth()
	}
	return i, o.typ
}

// result returns the tensor and the type of the result. Op.Tests is true for comparisons and logical operations.
func (o operation) result() (int, tile.Type) {
	if o.op.Tests() {
		return truthTensor, o.truth()
	}
	return resultTensor, o.typ
}

// domain returns the operation with its operand types, from which tuples are drawn.
func (o operation) domain(model tile.Device) domain {
	d := domain{model: model}
	for i := range o.op.Operands() {
		_, t := o.operand(i)
		d.operands = append(d.operands, t)
	}
	_, to := o.result()
	d.Operation = tile.Operation{Op: o.op, From: d.operands[0], To: to}
	return d
}

// data returns the kernel's tensors: the operands, in rows of width elements, and a tensor for the results, whose
// dimensions are given.
func (o operation) data(tuples [][]tile.Value, width int, results ...int) (tensors []tile.Tensor) {
	for _, a := range o.tensors() { // a shared kernel loads the operands of the other members too
		tensors = append(tensors, tiledata.Blank(a.Type, len(tuples)))
	}
	for i := range o.op.Operands() {
		tensor, t := o.operand(i)
		tensors[tensor] = tensorOf(t, column(tuples, i), width, len(tuples)/width)
	}
	tensor, t := o.result()
	tensors[tensor] = tiledata.Blank(t, results...)
	return tensors
}

// family returns every operation on o's type. These are the members of one shared kernel, in which an argument selects
// the operation.
func (o operation) family(test string, write func(*ckw.Writer, []ckw.Tensor, choice[operation])) family[operation] {
	f := family[operation]{name: test + " " + o.typ.String(), tensors: o.tensors(), write: write}
	for _, op := range operationsOn(o.typ) {
		f.members = append(f.members, operation{op: op, typ: o.typ})
	}
	return f
}

// withSharedOperands loads a row of each operand, lets compute fill the result of the selected operation, and stores
// it. The members share the loads and stores, because those take compilers the most time.
func withSharedOperands(w *ckw.Writer, tensors []ckw.Tensor, c choice[operation], height, width int, from, to ckw.At,
	compute func(o operation, result ckw.Tile, operands []ckw.Tile),
) {
	var loaded, results [truthTensor + 1]ckw.Tile
	for _, m := range c.members {
		for i := range m.op.Operands() {
			tensor, t := m.operand(i)
			if loaded[tensor] == (ckw.Tile{}) {
				loaded[tensor] = load(w, tensors[tensor], t, 1, width, from)
			}
		}
		tensor, t := m.result()
		if results[tensor] == (ckw.Tile{}) {
			results[tensor] = w.Tile("result", t, height, width)
			w.Assign(results[tensor], ckw.Scalar(w, t, 0)) // the compiler cannot see that every path sets it
		}
	}
	c.each(func(m operation) {
		operands := make([]ckw.Tile, m.op.Operands())
		for i := range operands {
			tensor, _ := m.operand(i)
			operands[i] = loaded[tensor]
		}
		out, _ := m.result()
		compute(m, results[out], operands)
	})
	sameResultTensor := func(a, b operation) bool { return a.op.Tests() == b.op.Tests() }
	c.eachGroup(sameResultTensor, func(m operation, _ choice[operation]) {
		out, _ := m.result()
		store(w, tensors[out], results[out], to)
	})
}

// elementwise checks each operator on each type and vector width, with edge values or with random ones.
var elementwise = harness.Test[operation]{
	Name: "kernelwriter/op/elementwise",
	Rule: operationRule,
	// QuickOnly selects the cases of the quick profile.
	Params: operations(harness.Over("edges", func(o *operation) *bool { return &o.edges }, false, true)).
		QuickOnly(func(o operation) bool { return (o.edges || o.typ.IsFloat()) && !o.repeatsOthers() }),
	Needs:   operation.needs,
	Limits:  timeFactor,
	Program: func(o operation) string { return fmt.Sprint("kernelwriter elementwise ", o.typ, o.repeatsOthers()) },
	Run: func(t *harness.T, o operation) {
		job := o.elementwiseJob(t.Rand(), launch.Model(t.Device()))
		f, repeats := o.atEveryWidth(), o.repeatsOthers()
		f.name += fmt.Sprint(" ", repeats)
		f.members = slices.DeleteFunc(f.members, func(m operation) bool { return m.repeatsOthers() != repeats })
		f.check(t, operation{op: o.op, typ: o.typ}, job)
	},
}

// builtInOps are written as calls of built-in functions.
var builtInOps = []tile.Op{
	tile.Exp, tile.Tanh, tile.Sqrt, tile.Erf, tile.Fabs, tile.Log, tile.Round, tile.Floor,
	tile.Min, tile.Max, tile.Clamp,
}

// signlessOps do the same to the bits of an unsigned integer as to those of a signed one.
var signlessOps = []tile.Op{
	tile.Assign, tile.Not, tile.Complement, tile.Add, tile.Sub, tile.Equal, tile.NotEqual, tile.And, tile.Or,
	tile.BitAnd, tile.BitOr, tile.Xor, tile.ShiftLeft,
}

// repeatsOthers reports whether other quick cases check the same: those of kernelwriter/builtin, or those on the signed
// type. The quick profile leaves these operations out, so they have a shared kernel of their own. Float keeps its
// functions, so that each is also checked with every width in one kernel.
func (o operation) repeatsOthers() bool {
	isUnsigned := o.typ.IsInteger() && !o.typ.IsSigned()
	return o.typ != tile.Float && slices.Contains(builtInOps, o.op) || isUnsigned && slices.Contains(signlessOps, o.op)
}

func (o operation) elementwiseJob(r *rand.Rand, model tile.Device) launch.Job {
	d := o.domain(model)
	var tuples [][]tile.Value
	if o.edges {
		tuples = d.edges(r, samples)
	} else {
		tuples = d.random(samples, func(typ tile.Type) tile.Value { return tiledata.AnyValue(r, typ) })
	}
	job := linearJob(samples, 16, o.data(tuples, samples, samples, len(tile.Widths()))...)
	job.Explain = d.explain(tuples)
	return job
}

// atEveryWidth returns the family in which each operation on o's type has loaded operands.
func (o operation) atEveryWidth() family[operation] {
	return o.family("elementwise", func(w *ckw.Writer, tensors []ckw.Tensor, c choice[operation]) {
		atEveryWidth(w, func(width int, from, to ckw.At) {
			withSharedOperands(w, tensors, c, 1, width, from, to,
				func(o operation, result ckw.Tile, operands []ckw.Tile) {
					w.Apply(result, o.op, operands...)
				})
		})
	})
}

// foldedWidths lists the vector widths that a kernel with literal operands uses.
var foldedWidths = []int{1, 1, 1, 3, 16}

const foldedSamples = 22 // the sum of foldedWidths

// literals depend only on the seed, because several cases share the kernel.
func (o operation) literals(seed uint64, model tile.Device) [][]tile.Value {
	return o.domain(model).edges(rand.New(rand.NewPCG(seed, uint64(o.op))), foldedSamples)
}

func (o operation) literalsJob(seed uint64, model tile.Device) launch.Job {
	tuples := o.literals(seed, model)
	job := linearJob(1, 1, o.data(tuples, foldedSamples, foldedSamples, 2)...)
	job.Explain = func(_, i int) string {
		operands := o.domain(model).describe(tuples[i%foldedSamples])
		if i < foldedSamples {
			return operands + ", all literals"
		}
		return operands + ", literals but for the first"
	}
	return job
}

// onLiterals returns the family in which each operation on o's type has literal operands.
func (o operation) onLiterals(seed uint64, model tile.Device) family[operation] {
	return o.family("constant", func(w *ckw.Writer, tensors []ckw.Tensor, c choice[operation]) {
		literalsOf, x := map[operation][][]tile.Value{}, 0
		for _, m := range c.members {
			literalsOf[m] = m.literals(seed, model)
		}
		for _, width := range foldedWidths {
			at := ckw.At{X: w.Int(x)}
			withSharedOperands(w, tensors, c, 2, width, at, at,
				func(o operation, result ckw.Tile, operands []ckw.Tile) {
					first := operands[0]
					for i, v := range operands {
						operands[i] = tiledata.Literal(w, v.Type(), column(literalsOf[o][x:x+width], i))
					}
					w.Apply(result.Row(0), o.op, operands...)
					w.Apply(result.Row(1), o.op, append([]ckw.Tile{first}, operands[1:]...)...)
				})
			x += width
		}
	})
}

// The quick profile has every operation on literals of int and float. Of each other type it has one of these.
var quickLiterals = bundle[operation]{
	{op: tile.NotEqual, typ: tile.Bool},
	{op: tile.ShiftRight, typ: tile.Int8}, {op: tile.ShiftLeft, typ: tile.Uint8},
	{op: tile.Max, typ: tile.Int16}, {op: tile.Less, typ: tile.Uint16},
	{op: tile.Mul, typ: tile.Uint32},
	{op: tile.Sub, typ: tile.Int64}, {op: tile.Min, typ: tile.Uint64},
	{op: tile.Mul, typ: tile.Half}, {op: tile.Add, typ: tile.Double},
}

// constant uses literal operands. When all are literals the compiler folds the operation, and when all but the first
// are it may apply strength reduction.
var constant = harness.Test[operation]{
	Name: "kernelwriter/op/constant",
	Rule: operationRule,
	Params: operations().QuickOnly(func(o operation) bool {
		return o.typ == tile.Int32 || o.typ == tile.Float || quickLiterals.has(o)
	}),
	Needs:  operation.needs,
	Limits: timeFactor,
	Program: func(o operation) string {
		if quickLiterals.has(o) {
			return "kernelwriter constant bundle"
		}
		return "kernelwriter constant " + o.typ.String()
	},
	Run: func(t *harness.T, o operation) {
		seed, model := t.Settings().Seed, launch.Model(t.Device())
		job := o.literalsJob(seed, model)
		if quickLiterals.has(o) {
			kernelOf := func(o operation) *tile.Program { return o.onLiterals(seed, model).ownKernel(o) }
			quickLiterals.check(t, o, kernelOf, job)
		} else {
			o.onLiterals(seed, model).check(t, o, job)
		}
	},
}
