package tiles_test

import (
	"fmt"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/tiles"
	"clconform/reference/numeric"
	"clconform/reference/tile"
)

// rounding has each work-item round four numbers in place, half of which lie halfway between two integers.
var rounding = harness.Test[tile.Type]{
	Name:   "vendor/round",
	Rule:   harness.OpenCLC("Math Functions"),
	Params: harness.Each("type", tile.Half, tile.Float),
	Run: func(t *harness.T, typ tile.Type) {
		w := ckw.New("round")
		data := w.Buffer("data", typ)
		y, v := w.Tile("y", tile.Int32, 1, 1), w.Tile("v", typ, 1, 4)
		w.GlobalID(y, 0)
		w.Load(v, data, tile.Sampler{}, ckw.At{Y: y})
		w.Apply(v, tile.Round, v)
		w.Store(data, v, tile.Sampler{}, ckw.At{Y: y})

		const items = 16
		numbers := tile.NewTensor(typ, 4, items)
		for i := range 4 * items {
			typ.Put(numbers.Data, i, tile.Value{Float: numeric.Exactly(float64(i) / 2)})
		}
		tiles.Check(t, w, tile.Launch{
			Global:  [3]int{items, 1, 1},
			Local:   [3]int{4, 1, 1},
			Tensors: []tile.Tensor{numbers},
		})
	},
}

// Give the suite to cli.Main or spec.Main to run it. On a device without half, the first case is a skip.
func ExampleCheck() {
	suite := harness.Suite{rounding}
	for _, c := range suite.Cases() {
		fmt.Println(c.Name)
	}
	// Output:
	// vendor/round/type=half
	// vendor/round/type=float
}
