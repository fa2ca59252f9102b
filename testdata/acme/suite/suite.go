// Package suite holds a vendor's own tests.
package suite

import (
	"bytes"
	"fmt"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/tiles"
	"clconform/reference/tile"
)

// Suite lists the tests.
var Suite = harness.Suite{fill, clampedSum}

// fill drives the device through the binding, and computes the expected bytes itself.
var fill = harness.Test[int]{
	Name:   "acme/buffer/fill",
	Rule:   harness.API("Filling Buffer Objects"),
	Params: harness.Each("pattern", 1, 2, 4, 8, 16, 32, 64, 128),
	Run: func(t *harness.T, size int) {
		want, pattern := t.Random(4*size), t.Random(size)
		buffer := t.Buffer(want)
		harness.Do(buffer.Fill(pattern, size, 2*size))
		copy(want[size:], bytes.Repeat(pattern, 2)) // the bytes around it must stay
		where := func(i int) string { return fmt.Sprint("byte ", i) }
		t.Equal("a fill stores the wrong bytes", harness.Uint8, t.Read(buffer, len(want)), want, where)
	},
}

// clampedSum writes a kernel, and the interpreter computes the expected values.
var clampedSum = harness.Test[int]{
	Name:   "acme/kernel/clamped_sum",
	Rule:   harness.OpenCLC("Integer Functions"),
	Params: harness.Each("width", 1, 4),
	Run: func(t *harness.T, width int) {
		w := ckw.New("clamped_sum")
		data := w.Buffer("data", tile.Uint32)
		y, v := w.Tile("y", tile.Int32, 1, 1), w.Tile("v", tile.Uint32, 1, width)
		w.GlobalID(y, 0)
		w.Load(v, data, tile.Sampler{}, ckw.At{Y: y})
		w.Apply(v, tile.Add, v, v)
		w.Apply(v, tile.Min, v, ckw.Scalar(w, tile.Uint32, 1<<31))
		w.Store(data, v, tile.Sampler{}, ckw.At{Y: y})

		const rows = 16
		input := tile.NewTensor(tile.Uint32, width, rows)
		copy(input.Data, t.Random(len(input.Data)))
		tiles.Check(t, w, tile.Launch{
			Global:  [3]int{rows, 1, 1},
			Local:   [3]int{1, 1, 1},
			Tensors: []tile.Tensor{input},
		})
	},
}
