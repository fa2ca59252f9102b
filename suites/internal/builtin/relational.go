package builtin

import (
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/ctype"
)

// This file has the models of the "Relational Functions" of OpenCL C. A model returns the acceptable results of a call.

// relationResult is an int for scalars, and as wide as the operands for vectors.
var relationResult = Operand{Of: func(c Call) ctype.Type {
	if c.Type.Count == 1 {
		return ctype.Scalar(harness.Int32)
	}
	return igentype.Of(c)
}}

// truth accepts the value of a relational function: 0 for false, and for true 1 in a scalar and -1 in a vector.
func (e evaluation) truth(holds bool) Acceptable {
	if e.Type.Count == 1 {
		return e.integer(numeric.FromBool[int64](holds))
	}
	return e.integer(-numeric.FromBool[int64](holds))
}

func relation(name string, arguments int, holds func(f format, x []float64) bool) Function {
	m := func(a arithmetic, x []float64) Acceptable { return a.truth(holds(a.format, x)) }
	results := returns(relationResult, reals(m))
	return Function{Name: name, Types: floatTypes, Arguments: gentypes(arguments), Results: results}
}

func relationalFunctions() []Function {
	comparison := func(name string, holds func(x, y float64) bool) Function {
		return relation(name, 2, func(_ format, x []float64) bool { return holds(x[0], x[1]) })
	}
	class := func(name string, holds func(x float64) bool) Function {
		return relation(name, 1, func(_ format, x []float64) bool { return holds(x[0]) })
	}
	signBit := relation("signbit", 1, nil)
	signBit.Results = returns(relationResult, componentwise(func(e evaluation, x []uint64) Acceptable {
		return e.truth(x[0]&e.Type.Number().SignBit() != 0)
	}))
	unordered := func(x, y float64) bool { return math.IsNaN(x) || math.IsNaN(y) }
	return []Function{
		comparison("isequal", func(x, y float64) bool { return x == y }),
		comparison("isnotequal", func(x, y float64) bool { return x != y }),
		comparison("isgreater", func(x, y float64) bool { return x > y }),
		comparison("isgreaterequal", func(x, y float64) bool { return x >= y }),
		comparison("isless", func(x, y float64) bool { return x < y }),
		comparison("islessequal", func(x, y float64) bool { return x <= y }),
		comparison("islessgreater", func(x, y float64) bool { return x < y || x > y }),
		comparison("isordered", func(x, y float64) bool { return !unordered(x, y) }),
		comparison("isunordered", unordered),
		class("isfinite", finite),
		class("isinf", func(x float64) bool { return math.IsInf(x, 0) }),
		class("isnan", math.IsNaN),
		relation("isnormal", 1, func(f format, x []float64) bool {
			return finite(x[0]) && math.Abs(x[0]) >= f.minNormal()
		}),

		signBit,
		bySignBits("any", func(set, _ int) bool { return set > 0 }),
		bySignBits("all", func(set, of int) bool { return set == of }),
		onBits("bitselect", gentypes(3), gentype, func(_ lanes.Number, x []uint64) uint64 {
			return x[0]&^x[2] | x[1]&x[2]
		}).on(everyType...),
		selectBy(Plain, igentype),
		selectBy("unsigned", ugentype),
	}
}

// bySignBits describes any or all. holds gets the number of components whose sign bit is set, and the width.
func bySignBits(name string, holds func(set, of int) bool) Function {
	m := func(e evaluation, args []lanes.Value) []Acceptable {
		set := 0
		for _, bits := range args[0] {
			set += numeric.FromBool[int](bits&e.Type.Number().SignBit() != 0)
		}
		return []Acceptable{e.integer(numeric.FromBool[int64](holds(set, len(args[0]))))}
	}
	return Function{
		Name: name, Types: signedTypes,
		Arguments: gentypes(1), Results: returns(intn.scalar(), m), adjustArguments: sameSignsButOne,
	}
}

// sameSignsButOne gives all the components the same sign, and then sometimes flips the sign of one.
func sameSignsButOne(r *rand.Rand, c Call, args []lanes.Value) {
	bit := c.Type.Number().SignBit()
	sign, flipped := args[0][0]&bit, r.IntN(c.Type.Count+2)
	for i := range args[0] {
		args[0][i] = args[0][i]&^bit | sign
		if i == flipped {
			args[0][i] ^= bit
		}
	}
}

// selectBy describes select, which tests all bits of a scalar condition, but only the highest bit of a vector's.
func selectBy(form Form, condition Operand) Function {
	m := func(e evaluation, x []uint64) Acceptable {
		n := e.Type.Number()
		if e.Type.Count == 1 && x[2] != 0 || x[2]&n.SignBit() != 0 {
			return copied(n, x[1])
		}
		return copied(n, x[0])
	}
	return Function{
		Name: "select", Form: form, Types: everyType, Arguments: []Operand{gentype, gentype, condition},
		Results: returns(gentype, componentwise(m)),
	}
}
