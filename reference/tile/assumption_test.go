package tile_test

import (
	"math"
	"slices"
	"testing"

	"clconform/ckw"
	"clconform/reference/tile"
)

func TestAssumptionsReachWhatIsComputedFromThem(t *testing.T) {
	const nan, wrap = tile.NaNSaturatesToZero, tile.NarrowVectorsWrap
	for name, c := range map[string]struct {
		floats   []float64
		addends  []int
		branches bool
		want     []tile.Assumption // the last element is not stored
	}{
		"none": {
			floats: []float64{1, 300}, addends: []int{1, -1},
			want: []tile.Assumption{0, 0, 0},
		},
		"one each": {
			floats: []float64{math.NaN(), 300}, addends: []int{1, 1},
			want: []tile.Assumption{nan, wrap, 0},
		},
		"through a branch": {
			floats: []float64{math.NaN(), 1}, addends: []int{1, 1}, branches: true,
			want: []tile.Assumption{nan, nan, nan},
		},
		"beside a branch": {
			floats: []float64{1, math.NaN()}, addends: []int{1, 1}, branches: true,
			want: []tile.Assumption{0, nan, 0},
		},
	} {
		w := ckw.New("p")
		out, v := w.Buffer("out", tile.Int8), w.Tile("v", tile.Int8, 1, 2)
		w.Cast(v, ckw.Constant(w, tile.Float, c.floats), tile.Conversion{Saturate: true})
		w.Apply(v, tile.Add, v, ckw.Constant(w, tile.Int8, c.addends))
		if c.branches {
			w.If(v.At(0, 0), tile.Equal, ckw.Scalar(w, tile.Int8, 99), w.Return)
		}
		w.Store(out, v, tile.Sampler{}, ckw.At{})
		p, err := w.Program()
		if err != nil {
			t.Fatal(err)
		}
		one := [3]int{1, 1, 1}
		tensors := []tile.Tensor{tile.NewTensor(tile.Int8, 3)}
		r, err := tile.Device{}.Run(p, tile.Launch{Global: one, Local: one, Tensors: tensors})
		if err != nil {
			t.Fatal(err)
		}
		if got := []tile.Assumption{r.Assumes(0, 0), r.Assumes(0, 1), r.Assumes(0, 2)}; !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyAnOperationWithALimitAssumesOpenCLsAccuracy(t *testing.T) {
	for op, want := range map[tile.Op]tile.Assumption{tile.Div: tile.OpenCLAccuracy, tile.Mul: 0} {
		w := ckw.New("p")
		v := w.Tile("v", tile.Float, 1, 1)
		w.Apply(v, op, ckw.Scalar(w, tile.Float, 1), ckw.Scalar(w, tile.Float, 3))
		w.Store(w.Buffer("out", tile.Float), v, tile.Sampler{}, ckw.At{})
		p, err := w.Program()
		if err != nil {
			t.Fatal(err)
		}
		one, unbounded := [3]int{1, 1, 1}, tile.Arithmetic{Unbounded: true}
		l := tile.Launch{Global: one, Local: one, Tensors: []tile.Tensor{tile.NewTensor(tile.Float, 1)}}
		for d, want := range map[tile.Device]tile.Assumption{{Float: unbounded}: want, {Half: unbounded}: 0} {
			if r, err := d.Run(p, l); err != nil || r.Assumes(0, 0) != want {
				t.Errorf("%v on %+v does not assume %v, or has the error %v", op, d, want, err)
			}
		}
	}
}
