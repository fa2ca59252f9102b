package ckw

import (
	"slices"
	"strings"

	"clconform/reference/tile"
)

// This file has the spellings of operators, swizzles and subscripts. No operand has a side effect, so a spelling may
// evaluate operands twice, not at all, or in another order.

// swizzle selects the columns of a view from a vector of the given width.
func (e openCL) swizzle(v tile.View, whole int) string {
	isHalving := whole != 3 && v.Width != 3 && v.Column%v.Width == 0
	switch variant := e.choose(HalfSwizzle, 2, uint64(v.Column)); {
	case variant == 2 && isHalving && v.Width == 1:
		return evenAndOdd(v.Column, whole)
	case variant != 0 && isHalving:
		return lowAndHigh(v, whole)
	case !e.spells(LetterSwizzle, uint64(v.Column)):
		return ".s" + "0123456789abcdef"[v.Column:][:v.Width]
	case whole <= 4:
		return "." + "xyzw"[v.Column:][:v.Width]
	}
	return ".S" + "0123456789ABCDEF"[v.Column:][:v.Width]
}

func lowAndHigh(v tile.View, whole int) (text string) {
	for half := whole / 2; half >= v.Width; half /= 2 {
		if v.Column&half == 0 {
			text += ".lo"
		} else {
			text += ".hi"
		}
	}
	return text
}

func evenAndOdd(column, whole int) (text string) {
	for bit := 1; bit < whole; bit *= 2 {
		if column&bit == 0 {
			text += ".even"
		} else {
			text += ".odd"
		}
	}
	return text
}

// subscript returns an element of an array as a postfix expression.
func (e *emitter) subscript(array, index string) string {
	switch {
	case e.spells(PointerArithmetic):
		return "(*(" + array + " + " + index + "))"
	case e.spells(ReversedSubscript):
		return "(" + index + ")[" + array + "]"
	}
	return array + "[" + index + "]"
}

// operand returns row r of an operand of an element-wise operation, at the width of the result.
func (e *emitter) operand(s *tile.Stmt, number, r int) string {
	a, detail := s.Args[number], uint64(number)
	text := e.row(a, r)
	if a.Width == 1 && e.spells(CompoundLiteral, detail) {
		text = "(" + e.spelledType(e.TypeOf(a), 1) + "){" + text + "}"
	}
	if a.Width != s.Dst.Width && (!e.widens(s, number) || !e.spells(ImplicitWidening)) {
		text = e.splat(e.TypeOf(a), s.Dst.Width, text)
	}
	if e.spells(Parentheses, detail) {
		return "(" + text + ")"
	}
	return text
}

// widens tells whether the usual arithmetic conversions turn a scalar operand into the vector that is needed.
func (e *emitter) widens(s *tile.Stmt, number int) bool {
	_, converts := mirrored[s.Op]
	converts = converts || s.Op == tile.Sub || s.Op == tile.Div || s.Op == tile.Mod
	return converts && s.Op != tile.And && s.Op != tile.Or && s.Args[1-number].Width == s.Dst.Width
}

// mirrored has the operation that gives the same result when the operands are exchanged.
var mirrored = map[tile.Op]tile.Op{
	tile.Add: tile.Add, tile.Mul: tile.Mul, tile.And: tile.And, tile.Or: tile.Or,
	tile.BitAnd: tile.BitAnd, tile.BitOr: tile.BitOr, tile.Xor: tile.Xor,
	tile.Equal: tile.Equal, tile.NotEqual: tile.NotEqual,
	tile.Less: tile.Greater, tile.Greater: tile.Less,
	tile.LessEqual: tile.GreaterEqual, tile.GreaterEqual: tile.LessEqual,
}

// binary applies an operator to two operands.
func (e *emitter) binary(a string, op tile.Op, b string) string {
	if mirror, ok := mirrored[op]; ok && e.spells(SwappedOperands) {
		a, op, b = b, mirror, a
	}
	if e.spells(OperatorMacro) {
		return e.define("OP", "#define ", "(a, b) ((a) "+operators[op]+" (b))") + "(" + a + ", " + b + ")"
	}
	return a + " " + operators[op] + " " + b
}

// cast converts an operand, in an expression that is then assigned to the statement's destination.
func (e *emitter) cast(s *tile.Stmt, value string) string {
	to := e.TypeOf(s.Dst)
	if s.Dst.Width == 1 && !s.Conversion.Saturate && !s.Conversion.Rounded {
		switch e.choose(CastOperator, 2) {
		case 1:
			return "(" + e.spelledType(to, 1) + ")" + value
		case 2:
			return value
		}
	}
	return e.language.convert(value, to, s.Dst.Width, s.Conversion)
}

// extreme returns the lesser or the greater of two operands.
func (e *emitter) extreme(op tile.Op, t tile.Type, a, b string) string {
	name := op.String()
	switch {
	case t.IsFloat():
		name = "f" + name // min and max are undefined on NaN and infinity
	case op == tile.Min && e.spells(Conditional):
		return a + " < " + b + " ? " + a + " : " + b
	case op == tile.Max && e.spells(Conditional):
		return a + " > " + b + " ? " + a + " : " + b
	}
	return name + "(" + a + ", " + b + ")"
}

// isInteger tells whether a view is an integer constant that has the value n in every element.
func (e *emitter) isInteger(v tile.View, n uint64) bool {
	t := &e.Tiles[v.Tile]
	differs := func(bits uint64) bool { return t.Type.Value(bits).Int != n }
	return t.Kind == tile.Constant && t.Type.IsInteger() && !slices.ContainsFunc(t.Bits, differs)
}

// increment returns the expression that adds or subtracts 1 with ++ or --, if that is what the step does.
func (e *emitter) increment(target string, step tile.Op, by tile.View) (text string, ok bool) {
	if step != tile.Add && step != tile.Sub || !e.isInteger(by, 1) {
		return "", false
	}
	operator := strings.Repeat(operators[step], 2)
	text = e.either(Increment, "", target+operator, operator+target)
	return text, text != ""
}
