package builtin

import (
	"errors"
	"math"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/precise"
)

// This file describes the operators as if they were functions. Package tile has their models.

// AllOperators lists the operators.
var AllOperators = sync.OnceValue(func() []Function {
	row := func(op tile.Op, expression string, types []harness.Scalar) Function {
		result := gentype
		if op.Tests() {
			result = relationResult
		}
		return Function{
			Name: "operator_" + op.String(), expression: expression, Types: types,
			Arguments: gentypes(op.Operands()), Results: returns(result, interpreted(op)),
		}
	}
	division := row(tile.Div, "$a / $b", everyType)
	division.limits = limits{float: 2.5, half: 1, embeddedFloat: 3, embeddedHalf: 1}
	reciprocal := Function{
		Name: "operator_reciprocal", expression: "($T)(1) / $a", Types: floatTypes, limits: division.limits,
		Arguments: gentypes(1), Results: returns(gentype, componentwise(func(e evaluation, x []uint64) Acceptable {
			return e.interpret(tile.Operation{Op: tile.Div}, e.Type.Number().FromInt(1), x[0])
		})),
	}
	negation := Function{
		Name: "operator_negate", expression: "-$a", Types: everyType,
		Arguments: gentypes(1), Results: returns(gentype, negated),
	}
	multiplyAdd := onReals("operator_mul_add", 3, contractedOrNot)
	multiplyAdd.expression, multiplyAdd.adjustArguments = "$a * $b + $c", cancelTheProduct
	choice := selectBy(Plain, igentype)
	choice.Name, choice.expression = "operator_select", "$c ? $b : $a"

	return inSection(Operators, []Function{
		row(tile.Add, "$a + $b", everyType), row(tile.Sub, "$a - $b", everyType), row(tile.Mul, "$a * $b", everyType),
		division, row(tile.Mod, "$a % $b", integerTypes), reciprocal, negation, multiplyAdd, choice,
		row(tile.Equal, "$a == $b", everyType), row(tile.NotEqual, "$a != $b", everyType),
		row(tile.Less, "$a < $b", everyType), row(tile.LessEqual, "$a <= $b", everyType),
		row(tile.Greater, "$a > $b", everyType), row(tile.GreaterEqual, "$a >= $b", everyType),
		row(tile.Not, "!$a", integerTypes),
		row(tile.And, "$a && $b", integerTypes), row(tile.Or, "$a || $b", integerTypes),
		row(tile.Complement, "~$a", integerTypes), row(tile.Xor, "$a ^ $b", integerTypes),
		row(tile.BitAnd, "$a & $b", integerTypes), row(tile.BitOr, "$a | $b", integerTypes),
		row(tile.ShiftLeft, "$a << $b", integerTypes), row(tile.ShiftRight, "$a >> $b", integerTypes),
	})
})

var tileTypes = tile.Types()[tile.Int8:]

func tileType(s harness.Scalar) tile.Type {
	return tileTypes[slices.IndexFunc(tileTypes, func(t tile.Type) bool { return t.Number() == s.Number() })]
}

// interpreted is the model of one of package tile's operations.
func interpreted(op tile.Op) model {
	return componentwise(func(e evaluation, x []uint64) Acceptable { return e.interpret(tile.Operation{Op: op}, x...) })
}

// interpret evaluates one component with package tile. It fills in the operation's types.
func (e evaluation) interpret(o tile.Operation, x ...uint64) Acceptable {
	o.From, o.To, o.Vector = tileType(e.Type.Scalar), tileType(e.result.Scalar), e.Type.Count > 1
	args := make([]tile.Value, len(x))
	for i, bits := range x {
		args[i] = o.From.Value(bits)
	}
	v, err := e.device.Evaluate(o, args...)
	switch assumes := o.Assumes(args...); {
	case errors.Is(err, tile.ErrOpen):
		return anything
	case err != nil:
		return undefined
	case o.To.IsFloat():
		return e.inInterval(v.Float)
	case assumes&tile.NarrowVectorsWrap != 0, assumes&tile.NaNSaturatesToZero != 0 && e.device.MaySaturateNaNFreely:
		return exactBits(o.To.Bits(v)).as(Policy)
	}
	return exactBits(o.To.Bits(v))
}

// inInterval accepts a floating-point result of package tile.
func (e evaluation) inInterval(i numeric.Interval) Acceptable {
	f := formats[e.result.Scalar]
	switch {
	case i == numeric.Any():
		return anything
	case i.Lo > i.Hi:
		return f.exactly(nan)
	case i.NaN || i.Lo != i.Hi || math.Signbit(i.Lo) != math.Signbit(i.Hi):
		want := Acceptable{Exact, []harness.Range{{Lo: i.Lo, Hi: i.Hi, NaN: i.NaN}}}
		if e.Limit(e.device) > 0 {
			return want.as(Approximate)
		}
		return want
	case e.result.Scalar == harness.Double && e.device.Double.Flush && math.Abs(i.Lo) == f.minNormal():
		return f.exactly(i.Lo).or(eitherZero) // package tile cannot tell whether it was subnormal before rounding
	}
	return f.exactly(i.Lo)
}

// negated is the model of the unary minus.
func negated(e evaluation, args []lanes.Value) []Acceptable {
	if e.Type.Floating() {
		return reals(func(a arithmetic, x []float64) Acceptable {
			if a.device.Embedded {
				return a.anySign(-x[0])
			}
			return a.exactly(-x[0])
		})(e, args)
	}
	return interpreted(tile.Sub)(e, []lanes.Value{{0}, args[0]})
}

// contractedOrNot is the model of a * b + c. FP_CONTRACT is on by default, so the product is rounded or it is not.
func contractedOrNot(a arithmetic, x []float64) Acceptable {
	if a.device.Relaxed.Allow(numeric.MadEnable) && (a.Type.Scalar != harness.Float || a.device.Embedded) {
		return fusedOrNot(a, x)
	}
	products := []float64{x[0] * x[1]}
	if allFinite(x[0], x[1]) && x[0] != 0 && x[1] != 0 {
		exact := precise.Exactly(x[0]).Mul(precise.Of(x[1]))
		products[0] = a.round(exact, a.Rounding)
		if !finite(products[0]) && (a.Finite || a.Rounding != numeric.NearestEven) {
			return anything
		}
		if a.Flush && exact.Exponent() < a.minExponent {
			products = append(products, 0, negativeZero)
		}
	}
	want := fused(a, x)
	for _, product := range products {
		want = want.or(fused(a, []float64{product, 1, x[2]}))
	}
	if a.device.Embedded { // there a zero from an operator may always be +0
		return a.ignoringSignOfZero(want)
	}
	return want
}
