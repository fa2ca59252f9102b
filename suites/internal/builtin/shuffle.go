package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/reference/lanes"
)

// vectorFunctions lists vec_step, shuffle and shuffle2, each with the model that computes its result. from is the width
// of a shuffle's sources.
func vectorFunctions() []Function {
	steps := func(e evaluation, _ []lanes.Value) []Acceptable {
		return []Acceptable{e.integer(int64(e.Type.Size() / e.Type.Scalar.Size()))}
	}
	rows := []Function{
		{Name: "vec_step", Types: everyType, Arguments: gentypes(1), Results: returns(intn.scalar(), steps)},
	}
	widths := []int{4, 2, 8, 16}
	for sources, name := range []string{"shuffle", "shuffle2"} {
		for _, from := range widths {
			rows = append(rows, Function{
				Name: name, Form: Form(fmt.Sprint("from", from)), Types: everyType, Widths: widths,
				Arguments: append(slices.Repeat([]Operand{gentype.times(from)}, sources+1), ugentype),
				Results:   returns(gentype, shuffled), inputs: randomCalls,
			})
		}
	}
	return rows
}

// shuffled is the model of shuffle and shuffle2, which ignore the high bits of each index.
func shuffled(e evaluation, args []lanes.Value) (want []Acceptable) {
	sources, mask := slices.Concat(args[:len(args)-1]...), args[len(args)-1]
	for _, index := range mask {
		want = append(want, copied(e.Type.Number(), sources[index%uint64(len(sources))]))
	}
	return want
}

func randomCalls(r *rand.Rand, c Call) [][]lanes.Value {
	calls := make([][]lanes.Value, 64)
	for i := range calls {
		calls[i] = c.assemble(func(int) []uint64 { return c.randomTuple(r) })
	}
	return calls
}
