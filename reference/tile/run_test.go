package tile_test

import (
	"errors"
	"slices"
	"testing"

	"clconform/ckw"
	. "clconform/reference/tile"
)

// bench is a program for two groups of two work-items, with a tensor of 6 by 4 ints that holds 0, 1, 2, ...
type bench struct {
	*ckw.Writer
	data          ckw.Tensor
	shared        ckw.Local
	global, local ckw.Tile
	v             ckw.Tile
}

func run(write func(bench)) (*Result, error) {
	w := ckw.New("test")
	b := bench{
		w,
		w.Buffer("data", Int32),
		w.Local("shared", Int32, 2, 1),
		w.Tile("g", Int32, 1, 1),
		w.Tile("l", Int32, 1, 1),
		w.Tile("v", Int32, 1, 1),
	}
	w.GlobalID(b.global, 0)
	w.LocalID(b.local, 0)
	write(b)
	p, err := w.Program()
	if err != nil {
		return nil, err
	}
	data := NewTensor(Int32, 6, 4)
	for i := range 24 {
		Int32.Put(data.Data, i, n(int64(i)))
	}
	return Device{}.Run(p, Launch{Global: [3]int{4, 1, 1}, Local: [3]int{2, 1, 1}, Tensors: []Tensor{data}})
}

func (b bench) first(body func()) { b.If(b.global, Equal, b.Int(0), body) }
func (b bench) load(x ckw.Tile)   { b.Load(b.v, b.data, Sampler{}, ckw.At{X: x}) }
func (b bench) store(x ckw.Tile)  { b.Store(b.data, b.global, Sampler{}, ckw.At{X: x}) }
func (b bench) publish()          { b.StoreLocal(b.shared, b.global, b.local) }
func (b bench) peek()             { b.LoadLocal(b.v, b.shared, b.Int(1)) }

func TestRunRefusesWhatHasNoResult(t *testing.T) {
	for name, c := range map[string]struct {
		write func(bench)
		want  error
	}{
		"unset tile": {func(b bench) { b.store(b.v) }, ErrUndefined},
		"set by another group": {func(b bench) {
			b.If(b.global, Less, b.Int(2), func() { b.load(b.global) })
			b.Printf("%d", b.v)
		}, ErrUndefined},
		"unset local memory":    {bench.peek, ErrUndefined},
		"past the row":          {func(b bench) { b.load(b.Int(6)) }, ErrUndefined},
		"past local memory":     {func(b bench) { b.StoreLocal(b.shared, b.global, b.global) }, ErrUndefined},
		"two writers":           {func(b bench) { b.store(b.Int(0)) }, ErrRace},
		"writers in two groups": {func(b bench) { b.store(b.local); b.Barrier() }, ErrRace},
		"read by a later group": {func(b bench) {
			b.first(func() { b.store(b.Int(0)) })
			b.Barrier()
			b.load(b.Int(0))
		}, ErrRace},
		"read by an early group": {func(b bench) {
			b.load(b.Int(0))
			b.Barrier()
			b.If(b.global, Equal, b.Int(3), func() { b.store(b.Int(0)) })
		}, ErrRace},
		"no barrier":           {func(b bench) { b.publish(); b.peek() }, ErrRace},
		"no second barrier":    {func(b bench) { b.publish(); b.Barrier(); b.peek(); b.publish() }, ErrRace},
		"both barriers":        {func(b bench) { b.publish(); b.Barrier(); b.peek(); b.Barrier(); b.publish() }, nil},
		"barrier in a branch":  {func(b bench) { b.first(b.Barrier) }, ErrDivergent},
		"barrier after return": {func(b bench) { b.first(b.Return); b.Barrier() }, ErrDivergent},
		"uniform branch":       {func(b bench) { b.If(b.global, Less, b.Int(2), b.Barrier) }, nil},
		"raw code":             {func(b bench) { b.Raw(";", nil) }, ErrEmitOnly},
		"endless loop": {func(b bench) {
			b.For(ckw.Loop{Counter: b.local, Compare: Less, Limit: b.Int(1), Step: Add, By: b.Int(0)}, nil)
		}, ErrEndless},
	} {
		if _, err := run(c.write); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestLoadsAtBorders(t *testing.T) {
	for want, c := range map[string]struct {
		sampler        Sampler
		x, y, dilation int
	}{
		"8,9,10,11 20,21,22,23": {Sampler{}, 2, 1, 2},
		"0,1,0,0 6,7,0,0":       {Sampler{X: OverlappingMin, Leftover: 2}, 0, 0, 1},
		"2,3,4,5 8,9,10,11":     {Sampler{X: OverlappingMin, Leftover: 2}, 2, 0, 1},
		"18,19,20,21 0,0,0,0":   {Sampler{Y: ClampToBorderMaxOnly}, 0, 3, 1},
		"-1,-1,-1,-1 0,1,2,3":   {Sampler{Y: SkipLessThanZero}, 0, -1, 1},
	} {
		r, err := run(func(b bench) {
			v := b.Tile("v", Int32, 2, 4)
			b.Assign(v, b.Int(-1))
			b.Load(v, b.data, c.sampler, ckw.At{X: b.Int(c.x), Y: b.Int(c.y), Dilation: b.Int(c.dilation)})
			b.Printf("%d %d", v.Row(0), v.Row(1))
		})
		if err != nil || !slices.Equal(r.Printed, slices.Repeat([]string{want}, 4)) {
			t.Errorf("%+v: got %v, %v; want %s", c, r, err, want)
		}
	}
}

func TestPrintFollowsC(t *testing.T) {
	for _, c := range []struct {
		format string
		typ    Type
		value  float64
		want   string
	}{
		{"%+05d", Int8, 7, "+0007"}, {"%05.3d", Int16, -7, " -007"},
		{"[%-4u]", Uint8, 7, "[7   ]"}, {"[%.0u]", Uint8, 0, "[]"},
		{"%#x", Uint32, 0, "0"}, {"%#06X", Uint32, 255, "0X00FF"}, {"%#o", Uint64, 8, "010"}, {"%u%%", Bool, 1, "1%"},
		{"%g", Float, 1e6, "1e+06"}, {"%g", Float, 100000, "100000"},
		{"%.3G", Float, 0.00001, "1E-05"}, {"%#.3g", Half, 1, "1.00"},
		{"%#.0f", Float, 3, "3."}, {"% .1e", Float, 1234, " 1.2e+03"},
		{"%f", Float, minusZero, "-0.000000"}, {"%06F", Float, -inf, "  -INF"},
	} {
		r, err := run(func(b bench) { b.Printf(c.format, ckw.Scalar(b.Writer, c.typ, c.value)) })
		if err != nil || r.Printed[0] != c.want {
			t.Errorf("%s of %v: got %v, %v; want %q", c.format, c.value, r, err, c.want)
		}
	}
}

func TestLaunchIsChecked(t *testing.T) {
	p, one := &Program{Name: "p", Tensors: []Argument{{Name: "t", Type: Float}}}, [3]int{1, 1, 1}
	short := NewTensor(Float, 2, 2)
	short.Data = short.Data[:12]
	for name, l := range map[string]Launch{
		"no range": {Tensors: []Tensor{NewTensor(Float)}}, "no tensor": {one, one, nil},
		"other type": {one, one, []Tensor{NewTensor(Half)}}, "short data": {one, one, []Tensor{short}},
	} {
		if _, err := (Device{}).Run(p, l); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
