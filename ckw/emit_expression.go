package ckw

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file emits names, literals and element-wise expressions. A tile is a small matrix, each of whose rows is one
// vector variable, and a view is a rectangle of a tile.

// The element-wise operations that are not here are built-in functions of the same name.
var operators = map[tile.Op]string{
	tile.Not: "!", tile.Complement: "~",
	tile.Add: "+", tile.Sub: "-", tile.Mul: "*", tile.Div: "/", tile.Mod: "%",
	tile.Equal: "==", tile.NotEqual: "!=",
	tile.Less: "<", tile.LessEqual: "<=", tile.Greater: ">", tile.GreaterEqual: ">=",
	tile.And: "&&", tile.Or: "||", tile.BitAnd: "&", tile.BitOr: "|", tile.Xor: "^",
	tile.ShiftLeft: "<<", tile.ShiftRight: ">>",
}

func (e *emitter) typeName(t tile.Type, width int) string {
	e.types[t] = true
	return e.language.vectorType(t, width)
}

func (openCL) vectorType(t tile.Type, width int) string {
	if width == 1 {
		return t.Number().CName()
	}
	return t.Number().CName() + strconv.Itoa(width)
}

// The numbered prefixes keep names apart from each other, and from every keyword, built-in and macro.
func (e *emitter) tileName(i int) string {
	switch t := e.Tiles[i]; {
	case e.nested[i].depth > 0:
		return e.nested[i].text
	case t.Kind == tile.Passed:
		return e.argument(Argument{Tensor: t.Tensor, Memory: true})
	case t.Kind == tile.Object && t.Space == tile.ConstantSpace && e.language.canBeStatic(t.Form):
		e.constants[i] = true
		return e.global("c", i)
	}
	e.variables[i] = true
	return "t" + strconv.Itoa(i) + "_" + e.Tiles[i].Name
}

func (e *emitter) rowName(i, row int) string {
	if e.Tiles[i].Height == 1 {
		return e.tileName(i)
	}
	return e.tileName(i) + "_" + strconv.Itoa(row)
}

func (e *emitter) argument(a Argument) string {
	e.arguments[a] = true
	name := "a" + strconv.Itoa(a.Tensor) + "_" + e.Tensors[a.Tensor].Name
	if a.Memory {
		return name
	}
	return name + "_" + a.Component.String()
}

func columns(v tile.View, first, width int) tile.View {
	v.Column, v.Width = v.Column+first, width
	return v
}

// place returns row r of a view of a variable as an lvalue.
func (e *emitter) place(v tile.View, r int) string {
	name := e.rowName(v.Tile, v.Row+r)
	if v.Width == e.Tiles[v.Tile].Width {
		return name
	}
	return name + e.language.swizzle(v, e.Tiles[v.Tile].Width)
}

// row returns row r of a view, or its only row, with exactly the view's type.
func (e *emitter) row(v tile.View, r int) string {
	t := &e.Tiles[v.Tile]
	if v.Height == 1 {
		r = 0
	}
	switch {
	case t.Kind == tile.Parameter:
		return e.argument(Argument{Tensor: t.Tensor, Component: t.Component})
	case t.Kind == tile.Constant:
		return e.constant(t.Type, t.Bits[(v.Row+r)*t.Width+v.Column:][:v.Width])
	case t.Kind == tile.Private && t.Type == tile.Bool && t.Width == 1:
		// A true bool would become -1 on its way into a vector.
		return "(" + e.typeName(tile.Uint8, 1) + ")" + e.place(v, r)
	case 1 < v.Width && v.Width < t.Width:
		return e.language.swizzled(v, e.place(v, r))
	}
	return e.place(v, r)
}

func (e *emitter) splat(t tile.Type, width int, scalar string) string {
	return e.language.construct(e.spelledType(t, width), scalar)
}

func (e *emitter) broadcast(v tile.View, r, width int) string {
	if v.Width == width {
		return e.row(v, r)
	}
	return e.splat(e.TypeOf(v), width, e.row(v, r))
}

func (e *emitter) constant(t tile.Type, row []uint64) string {
	list := make([]string, len(row))
	for i, bits := range row {
		if list[i] = e.spelledLiteral(t, bits); t.Size() < 4 || t == tile.Double { // NAN and INFINITY are floats
			list[i] = "(" + e.spelledType(t, 1) + ")" + list[i]
		}
	}
	if len(row) == 1 {
		return list[0]
	}
	return e.splat(t, len(row), strings.Join(e.groupElements(t, list), ", "))
}

var suffixes = map[tile.Type]string{tile.Uint32: "u", tile.Int64: "l", tile.Uint64: "ul"}

func literal(t tile.Type, bits uint64) string {
	v, suffix := t.Value(bits), suffixes[t]
	switch least, _ := t.Limits(); {
	case t.IsFloat() && v.Float.NaN:
		return "NAN"
	case t.IsFloat() && math.IsInf(v.Float.Lo, 0):
		if v.Float.Lo < 0 {
			return "-INFINITY"
		}
		return "INFINITY"
	case t == tile.Double:
		return strconv.FormatFloat(v.Float.Lo, 'x', -1, 64)
	case t.IsFloat():
		return strconv.FormatFloat(v.Float.Lo, 'x', -1, 64) + "f"
	case !t.IsSigned():
		return strconv.FormatUint(v.Int, 10) + suffix
	case int64(v.Int) == least && t.Size() >= 4:
		// Its magnitude is no literal of the type.
		return fmt.Sprintf("(%d%s - 1)", least+1, suffix)
	}
	return strconv.FormatInt(int64(v.Int), 10) + suffix
}

// expression returns row r of an element-wise operation.
func (e *emitter) expression(s *tile.Stmt, r int) string {
	from, to, width := e.TypeOf(s.Args[0]), e.TypeOf(s.Dst), s.Dst.Width
	args := make([]string, len(s.Args))
	for i := range s.Args {
		args[i] = e.operand(s, i, r)
	}
	operator := operators[s.Op]
	switch {
	case s.Op == tile.Assign:
		return args[0]
	case s.Op == tile.Cast && to == tile.Bool:
		return e.language.truth(args[0]+" != "+e.language.zeros(from, width), from, to, width)
	case s.Op == tile.Cast:
		return e.cast(s, args[0])
	case s.Op == tile.Select:
		return e.selection(s, r, args[1], args[2])
	case s.Op == tile.Min || s.Op == tile.Max:
		return e.extreme(s.Op, from, args[0], args[1])
	case operator == "":
		return s.Op.String() + "(" + strings.Join(args, ", ") + ")"
	}
	text := operator + args[0]
	if len(args) == 2 {
		text = e.language.arithmetic(args[0], s.Op, args[1], from, width)
	}
	if s.Op.Tests() {
		return e.language.truth(text, from, to, width)
	}
	return text
}

func (e openCL) convert(value string, to tile.Type, width int, c tile.Conversion) string {
	name := "convert_" + e.typeName(to, width)
	if c.Saturate {
		name += "_sat"
	}
	if c.Rounded {
		name += "_" + c.Mode.String()
	}
	return name + "(" + value + ")"
}

// truth converts the result of a comparison to the type to. The operands of the comparison have the type from.
func (e openCL) truth(test string, from, to tile.Type, width int) string {
	switch {
	case width == 1 || to == from.Mask():
		return test
	case to == tile.Bool:
		test = "-(" + test + ")"
	}
	return e.convert(test, to, width, tile.Conversion{})
}

func (e *emitter) selection(s *tile.Stmt, r int, yes, no string) string {
	condition, width, mask := e.row(s.Args[0], r), s.Dst.Width, e.TypeOf(s.Dst).Mask()
	if s.Args[0].Width != width {
		return condition + " ? " + yes + " : " + no
	}
	if e.TypeOf(s.Args[0]) == tile.Bool {
		condition = e.language.convert(condition, mask, width, tile.Conversion{})
		if width > 1 {
			condition = "-" + condition
		}
	}
	return e.either(Conditional, e.language.selectBy(no, yes, condition), condition+" ? "+yes+" : "+no)
}
