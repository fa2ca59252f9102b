package programs

import (
	"math/bits"

	"clconform/ckw"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// This file writes the random arithmetic of a generated kernel, and keeps it free of undefined behaviour. A value is a
// small matrix whose rows are OpenCL vectors. It is inexact if only an interval is known for it, and value.bits bounds
// an integer's magnitude.

// apply writes an element-wise operation whose result has type t and the shape
// that its operands broadcast to.
func (g *generator) apply(t tile.Type, op tile.Op, operands ...*value) *value {
	height, width := 1, 1
	inexact := op.Approximate()
	tiles := make([]ckw.Tile, len(operands))
	for i, a := range operands {
		height, width = max(height, a.Height()), max(width, a.Width())
		inexact = inexact || a.inexact
		tiles[i] = a.Tile
		a.used = true
	}
	v := g.declare(t, height, width)
	v.inexact = inexact && t.IsFloat()
	g.w.Apply(v.Tile, op, tiles...)
	return v
}

// do is apply for an operation that keeps its first operand's type.
func (g *generator) do(op tile.Op, operands ...*value) *value {
	return g.apply(operands[0].Type(), op, operands...)
}

// number returns a literal.
func (g *generator) number(t tile.Type, n int) *value {
	return &value{Tile: ckw.Scalar(g.w, t, n), bits: bits.Len(uint(max(n, -n)))}
}

// compute writes a random operation on a.
func (g *generator) compute(a *value) *value {
	if a.Type().IsFloat() {
		return g.computeFloat(a)
	}
	op := pick(g,
		tile.Add, tile.Add, tile.Sub, tile.Sub, tile.Mul, tile.Mul, tile.Div, tile.Mod,
		tile.BitAnd, tile.BitOr, tile.Xor, tile.Xor, tile.ShiftLeft, tile.ShiftRight,
		tile.Min, tile.Max, tile.Clamp, tile.Complement)
	if op == tile.Complement {
		return g.do(op, a)
	}
	b := g.otherOperand(a, false)
	switch op {
	case tile.Add, tile.Sub, tile.Mul:
		return g.arithmetic(op, a, b)
	case tile.Div, tile.Mod:
		return g.do(op, a, g.divisor(b))
	case tile.Clamp:
		c := g.otherOperand(a, false)
		return g.do(op, a, g.do(tile.Min, b, c), g.do(tile.Max, b, c))
	}
	if g.oneIn(2) {
		a, b = b, a
	}
	return g.do(op, a, b)
}

// arithmetic narrows the operands where a result could overflow a signed type,
// such as the int to which a ushort is promoted.
func (g *generator) arithmetic(op tile.Op, a, b *value) *value {
	t := a.Type()
	safeBits := 8*t.Size() - 2
	if t == tile.Uint16 && op == tile.Mul && a.Width() == 1 {
		return g.do(op, a, g.narrow(b, 15))
	}
	if t != tile.Int32 && t != tile.Int64 {
		return g.do(op, a, b)
	}
	limit := safeBits - 1
	if op == tile.Mul {
		limit = safeBits / 2
	}
	a, b = g.narrow(a, limit), g.narrow(b, limit)
	v := g.do(op, a, b)
	v.bits = max(a.bits, b.bits) + 1
	if op == tile.Mul {
		v.bits = a.bits + b.bits
	}
	return v
}

// narrow returns an integer made from a, of magnitude at most 1<<limit.
func (g *generator) narrow(a *value, limit int) *value {
	if a.bits <= limit {
		return a
	}
	limit -= g.IntN(min(limit, 4))
	var v *value
	switch t := a.Type(); g.IntN(3) {
	case 0:
		v = g.do(tile.ShiftRight, a, g.number(t, min(a.bits-limit, 8*t.Size()-1)))
	case 1:
		v = g.do(tile.BitAnd, a, g.number(t, 1<<limit-1))
	default:
		v = g.do(tile.Mod, a, g.number(t, 1<<limit-g.IntN(1<<(limit-1))))
	}
	v.bits = limit
	return v
}

// divisor returns a value that is neither 0 nor -1.
func (g *generator) divisor(b *value) *value {
	switch t := b.Type(); {
	case g.oneIn(3):
		return g.number(t, pick(g, 2, 3, 5, 7, 8, 10, 16, 25, 64, 127))
	case !t.IsSigned():
		return g.do(tile.BitOr, b, g.number(t, 1<<g.IntN(3)))
	case g.oneIn(2):
		return g.do(tile.Max, b, g.number(t, 1+g.IntN(7)))
	default:
		return g.do(tile.Min, b, g.number(t, -2-g.IntN(7)))
	}
}

func (g *generator) limited(a *value, lo, hi int) *value {
	return g.do(tile.Clamp, a, g.number(a.Type(), lo), g.number(a.Type(), hi))
}

func (g *generator) computeFloat(a *value) *value {
	op := pick(g,
		tile.Add, tile.Add, tile.Add, tile.Sub, tile.Sub, tile.Mul, tile.Mul, tile.Mul, tile.Div,
		tile.Min, tile.Max, tile.Clamp, tile.Fabs, tile.Round, tile.Floor,
		tile.Exp, tile.Log, tile.Sqrt, tile.Tanh, tile.Erf, tile.MatMul)
	// These would widen an interval too much, by cancellation or at a discontinuity.
	if a.inexact && (op == tile.Sub || op == tile.Round || op == tile.Floor || op == tile.Log || op == tile.Exp) {
		op = tile.Mul
	}
	if !op.Takes(a.Type()) || g.inHelper && op.Approximate() {
		op = tile.Mul
	}
	switch op {
	case tile.Exp:
		return g.do(op, g.limited(a, -6, 4))
	case tile.Log, tile.Sqrt:
		return g.do(op, g.do(tile.Fabs, a))
	case tile.Clamp:
		return g.limited(a, -g.IntN(4), 1+g.IntN(6))
	case tile.MatMul:
		return g.matMul(a)
	case tile.Fabs, tile.Round, tile.Floor, tile.Tanh, tile.Erf:
		return g.do(op, a)
	}
	return g.do(op, a, g.otherOperand(a, op == tile.Add || op == tile.Sub))
}

func (g *generator) matMul(a *value) *value {
	b := g.load(a.Type(), pick(g, 1, 2), a.Width())
	sum := g.load(a.Type(), a.Height(), b.Height())
	g.w.MatMul(sum.Tile, a.Tile, b.Tile)
	a.used, b.used, sum.inexact = true, true, a.inexact
	g.written++
	return sum
}

func (g *generator) cast(a *value, to tile.Type) *value {
	from := a.Type()
	c := tile.Conversion{Saturate: to.IsInteger() && g.oneIn(2)}
	if (from.IsFloat() || to.IsFloat()) && g.oneIn(2) {
		c.Rounded, c.Mode = true, numeric.Rounding(g.IntN(4))
	}
	switch {
	case from == to || a.inexact && !to.IsFloat():
		return g.compute(a)
	case from.IsFloat() && to.IsInteger() && !c.Saturate:
		a = g.limited(a, 0, 100)
	case from.IsInteger() && to == tile.Half:
		a = g.narrow(a, 13)
	}
	v := g.declare(to, a.Height(), max(a.Width(), 1))
	g.w.Cast(v.Tile, a.Tile, c)
	a.used, v.inexact = true, a.inexact
	return v
}

func (g *generator) comparison() tile.Op {
	return pick(g, tile.Equal, tile.NotEqual,
		tile.Less, tile.Less, tile.LessEqual, tile.Greater, tile.Greater, tile.GreaterEqual)
}

// exactValue returns an exactly known value that broadcasts to a shape.
func (g *generator) exactValue(height, width int) *value {
	return g.view(g.find(func(v *value) bool { return !v.inexact && v.Type() != tile.Bool }), height, width)
}

// test writes a random comparison, whose result has the type truth.
func (g *generator) test(truth tile.Type, height, width int) *value {
	a := g.exactValue(height, width)
	return g.apply(truth, g.comparison(), a, g.otherOperand(a, true))
}

// choose selects between a and another value, by comparisons and logic.
func (g *generator) choose(a *value) {
	truth := pick(g, tile.Bool, a.Type().Mask(), a.Type().Mask())
	condition := g.test(truth, a.Height(), a.Width())
	switch g.IntN(6) {
	case 0:
		condition = g.do(tile.Not, condition)
	case 1, 2:
		condition = g.do(pick(g, tile.And, tile.Or, tile.Xor), condition, g.test(truth, a.Height(), a.Width()))
	}
	g.apply(a.Type(), tile.Select, condition, a, g.otherOperand(a, false))
}

// updatePart copies a, widening a scalar, and changes a part of the copy through a view.
func (g *generator) updatePart(a *value) {
	width := a.Width()
	if width == 1 {
		width = max(2, pick(g, g.widths...))
	}
	part := *a
	v := g.declare(a.Type(), a.Height(), width)
	g.w.Assign(v.Tile, a.Tile)
	a.used, part.Tile = true, v.Tile
	into := g.view(&part, 1, min(width-1, pick(g, 1, 2, 3, 4)))
	// Hide the copy, so that it is not taken for the other operand.
	g.pool = g.pool[:len(g.pool)-1]
	v.inexact = a.inexact
	g.fold(into, g.otherOperand(into, !a.inexact))
	g.pool = append(g.pool, v)
}

// fold updates a variable with b, by an operation that stays defined however often it runs.
func (g *generator) fold(variable, b *value) {
	op := pick(g, tile.Add, tile.Add, tile.Sub, tile.Xor, tile.Min, tile.Max)
	if t := variable.Type(); t.IsFloat() && op == tile.Xor {
		op = tile.Add
	} else if (t == tile.Int32 || t == tile.Int64) && (op == tile.Add || op == tile.Sub) {
		op = tile.Xor
	}
	g.w.Apply(variable.Tile, op, variable.Tile, b.Tile)
	b.used = true
	g.written++
}
