package programs

import (
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file is the core of version 1 of the random kernel generator. It writes through ckw.Writer, whose variables are
// tiles: small matrices whose rows are OpenCL vectors.

const inputColumns = 24

// drawVersion1 writes a program whose operands are restricted to avoid undefined behaviour, and whose values all reach
// an output tensor. Even the order of its calls on r must not change.
func drawVersion1(d device, name string, r *rand.Rand, size int) (launch.Job, error) {
	types := []tile.Type{
		tile.Int8, tile.Uint8, tile.Int16, tile.Uint16, tile.Int32, tile.Uint32, tile.Int64, tile.Uint64,
		tile.Half, tile.Float,
	}
	types = slices.DeleteFunc(types, func(t tile.Type) bool { return !slices.Contains(d.Types, t) })
	g := newGenerator(types, name, r)
	g.block(size)
	return g.finish()
}

// value is a tile, with what is known about it for any input.
type value struct {
	ckw.Tile
	inexact bool // it may be known only as an interval, so no branch or integer may depend on it
	bits    int  // an integer's magnitude is at most 1<<bits
	used    bool // a later statement reads it
}

// generator writes random arithmetic and simple control flow.
type generator struct {
	*rand.Rand
	w      *ckw.Writer
	launch tile.Launch
	types  []tile.Type
	widths []int // the vector widths to choose from

	ids       [2]ckw.Tile // global; the second is left out of a 1D range
	pool      []*value    // the values in scope
	scope     int         // the index of the first of them that the current block declared
	written   int         // how many statements have been written
	depth     int         // the nesting depth of the current block
	divergent bool        // some work-items of a group may not be here
	inHelper  bool        // there are no tensors to load, and every value must be exact

	inputs  map[tile.Type]ckw.Tensor
	outputs map[tile.Type]*output
}

type output struct {
	ckw.Tensor
	index, columns int // its index in the launch's tensors, and how many columns are in use
}

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func newGenerator(types []tile.Type, name string, r *rand.Rand) *generator {
	g := &generator{Rand: r, w: ckw.New(name), inputs: map[tile.Type]ckw.Tensor{}, outputs: map[tile.Type]*output{}}
	g.types = []tile.Type{pick(g, types...), pick(g, types...), pick(g, types...)}
	if g.oneIn(2) && slices.Contains(types, tile.Float) {
		g.types[0] = tile.Float
	}
	g.widths = []int{1, pick(g, 1, 2, 3, 4), pick(g, 1, 2, 3, 4, 4, 8, 16)}
	// Groups of 16 and more fill the lanes of drivers that vectorise across work-items.
	g.launch.Local = pick(g, [][3]int{{16, 1, 1}, {19, 1, 1}, {35, 1, 1}, {4, 1, 1}, {8, 2, 1}, {5, 3, 1}}...)
	g.launch.Global = g.launch.Local
	g.launch.Global[0] *= 2
	for d := range g.ids {
		if g.launch.Global[d] > 1 {
			id := g.id(g.w.GlobalID, d)
			g.ids[d], id.used = id.Tile, true
		}
	}
	return g
}

func (g *generator) finish() (launch.Job, error) {
	for t, out := range g.outputs {
		g.launch.Tensors[out.index] = tiledata.Blank(t, out.columns, g.launch.Global[0], g.launch.Global[1])
	}
	p, err := g.w.Program()
	return launch.Job{Program: p, Launch: g.launch}, err
}

// declare makes the destination of the next statement.
func (g *generator) declare(t tile.Type, height, width int) *value {
	v := &value{Tile: g.w.Tile("v", t, height, width), bits: 8 * t.Size()}
	g.pool = append(g.pool, v)
	g.written++
	return v
}

func (g *generator) id(get func(ckw.Tile, int), dim int) *value {
	v := g.declare(tile.Int32, 1, 1)
	get(v.Tile, dim)
	v.bits = 7
	return v
}

// block writes about size statements, then stores the values that nothing has read.
func (g *generator) block(size int) {
	unused := func() []*value {
		return slices.DeleteFunc(slices.Clone(g.pool[g.scope:]), func(v *value) bool { return v.used })
	}
	for end := g.written + size; g.written+len(unused()) < end; {
		g.step(end - g.written)
	}
	for _, v := range unused() {
		g.store(v)
	}
}

func (g *generator) step(remaining int) {
	nest := remaining > 10 && g.depth < 2
	switch n := g.IntN(100); {
	case n < 6 && nest:
		g.branch(remaining / 2)
	case n < 12 && nest:
		g.loop(remaining / 2)
	case n < 15 && !g.divergent:
		g.exchange(g.someValue())
	case n == 15 && g.depth == 0 && remaining < 25:
		g.returnEarly()
	case n < 20:
		g.load(pick(g, g.types...), pick(g, 1, 1, 1, 2), pick(g, g.widths...))
	case n < 30:
		g.cast(g.someValue(), pick(g, g.types...))
	case n < 34:
		g.updatePart(g.someValue())
	case n < 44:
		g.choose(g.someValue())
	default:
		g.compute(g.someValue())
	}
}

func (g *generator) load(t tile.Type, height, width int) *value {
	if g.inHelper {
		v := g.declare(t, height, width)
		g.w.Assign(v.Tile, g.constant(t, width).Tile)
		return v
	}
	if _, ok := g.inputs[t]; !ok {
		g.inputs[t] = g.w.Buffer("in", t)
		data := tiledata.Filled(g.Rand, t, inputColumns, g.launch.Global[0]+3, g.launch.Global[1])
		g.launch.Tensors = append(g.launch.Tensors, data)
	}
	at := ckw.At{
		X:        g.w.Int(g.IntN(inputColumns - width + 1)),
		Y:        g.ids[0],
		Z:        g.ids[1],
		Dilation: g.w.Int(1 + g.IntN(3)),
	}
	var s tile.Sampler
	if height > 1 && g.oneIn(2) {
		s.Y, at.Dilation = tile.ClampToBorderMaxOnly, g.w.Int(4+g.IntN(4))
	} else if g.oneIn(8) {
		at.Y = g.w.Int(min(g.IntN(3), g.launch.Global[0]-1)) // the same for a whole row of work-items
	}
	v := g.declare(t, height, width)
	g.w.Load(v.Tile, g.inputs[t], s, at)
	return v
}

func (g *generator) store(v *value) {
	if v.Type() == tile.Bool {
		v = g.cast(v, tile.Uint8)
	}
	out := g.outputs[v.Type()]
	if out == nil {
		out = &output{Tensor: g.w.Buffer("out", v.Type()), index: len(g.launch.Tensors)}
		g.outputs[v.Type()] = out
		g.launch.Tensors = append(g.launch.Tensors, tile.Tensor{}) // finish makes it, once its width is known
	}
	for r := range v.Height() {
		g.w.Store(out.Tensor, v.Row(r), tile.Sampler{}, ckw.At{X: g.w.Int(out.columns), Y: g.ids[0], Z: g.ids[1]})
		out.columns += v.Width()
		g.written++
	}
	v.used = true
}

// find returns a suitable value in scope, or nil. It prefers values that nothing has read.
func (g *generator) find(suits func(*value) bool) *value {
	var all, unused []*value
	for _, v := range g.pool {
		if !suits(v) {
			continue
		}
		all = append(all, v)
		if !v.used {
			unused = append(unused, v)
		}
	}
	switch {
	case len(unused) > 0 && !g.oneIn(5):
		return pick(g, unused...)
	case len(all) > 0:
		return pick(g, all...)
	}
	return nil
}

// someValue returns the value that the next operation starts from.
func (g *generator) someValue() *value {
	if v := g.find(func(v *value) bool { return slices.Contains(g.types, v.Type()) }); v != nil {
		return v
	}
	return g.load(g.types[0], 1, pick(g, g.widths...))
}

// otherOperand returns another operand of a's type that broadcasts to a's shape.
func (g *generator) otherOperand(a *value, exact bool) *value {
	v := g.find(func(v *value) bool { return v != a && v.Type() == a.Type() && (!exact || !v.inexact) })
	switch {
	case g.oneIn(5):
		return g.constant(a.Type(), pick(g, 1, a.Width()))
	case v == nil || g.oneIn(10):
		return g.load(a.Type(), pick(g, 1, a.Height()), a.Width())
	}
	return g.view(v, a.Height(), a.Width())
}

// view returns v, or a part of it, that broadcasts to a shape.
func (g *generator) view(v *value, height, width int) *value {
	if v.Height() < height {
		height = 1
	}
	if v.Width() < width {
		width = 1
	}
	if height == v.Height() && width == v.Width() {
		return v
	}
	part := *v
	part.Tile = v.View(g.IntN(v.Height()-height+1), g.IntN(v.Width()-width+1), height, width)
	return &part
}

func (g *generator) constant(t tile.Type, width int) *value {
	row := make([]tile.Value, width)
	for i := range row {
		row[i] = tiledata.Moderate(g.Rand, t)
	}
	return &value{Tile: tiledata.Literal(g.w, t, row), bits: 8 * t.Size()}
}
