package programs

import (
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// drawVersion2 puts the arithmetic of version 1 among a random choice of the rest of the language.
func drawVersion2(d device, name string, r *rand.Rand, size int) (launch.Job, error) {
	c := newComposer(d, name, r)
	c.statements(size * pick(c.generator, 3, 3, 6, 10) / 10)
	c.settle(0)
	return c.finish()
}

// topic is a set of parts of the language. Each program has its own, so that a common fault does not hide the rest.
type topic uint32

const (
	branches topic = 1 << iota
	loops
	barriers
	switches
	jumps
	gotos
	untaken
	helpers
	objects
	pointers
	arguments
	atomics
	copies
	images
	subGroups
	floats
	vectors
	offsets
	lastTopic = offsets
)

// composer writes programs that are defined by construction. It keeps to these rules, beside the generator's guards on
// arithmetic:
//
//   - A value or a memory is used only in the rest of the block that set it, and jumps only leave blocks.
//   - Whatever takes the whole group stands where generator.divergent is false.
//   - Memory is set all through with exact values, and is either one work-item's own or read by all. Memory that is
//     read by all changes only between two barriers.
type composer struct {
	*generator
	frame
	device     device
	topics     topic
	moves      []move
	aggregates []tile.Aggregate
}

// frame is what a block can name, beside the generator's values.
type frame struct {
	memories []memory
	helpers  []helper

	breaks, continues, returns exit
	labels                     []exit
	counter                    ckw.Tile // of the innermost loop

	never ckw.Tile // a zero that the compiler cannot see
	sum   *value   // takes the place of the output tensors in a helper
	calls int      // how many helpers deep it is
}

func (c *composer) has(t topic) bool { return c.topics&t == t }

func newComposer(d device, name string, r *rand.Rand) *composer {
	g := &generator{Rand: r, w: ckw.New(name), inputs: map[tile.Type]ckw.Tensor{}, outputs: map[tile.Type]*output{}}
	c := &composer{generator: g, device: d}
	c.returns = exit{jump: c.w.Return}
	c.chooseTopics()
	c.chooseTypes()
	c.chooseRange()
	c.moves = slices.DeleteFunc(c.allMoves(), func(m move) bool { return !c.has(m.topic) })
	if c.has(untaken) {
		c.never = c.w.Buffer("opaque", tile.Uint8).Component(tile.Offset)
		c.launch.Tensors = append(c.launch.Tensors, tile.NewTensor(tile.Uint8, 1))
	}
	return c
}

func (c *composer) chooseTopics() {
	rarity := pick(c.generator, 2, 3, 5)
	for t := topic(1); t <= lastTopic; t <<= 1 {
		if c.oneIn(rarity) || t&(branches|loops|barriers) != 0 && c.oneIn(2) {
			c.topics |= t
		}
	}
	if !c.device.Images {
		c.topics &^= images
	}
	if c.device.Features&tile.SubGroups == 0 {
		c.topics &^= subGroups
	}
	if c.device.Features&tile.Atomics32 == 0 {
		c.topics &^= atomics
	}
}

func (c *composer) chooseTypes() {
	integers := slices.DeleteFunc(slices.Clone(c.device.Types), func(t tile.Type) bool { return !t.IsInteger() })
	c.types = []tile.Type{pick(c.generator, integers...), pick(c.generator, integers...), pick(c.generator, tile.Int32, tile.Uint32)}
	if c.has(floats) {
		reals := slices.DeleteFunc(slices.Clone(c.device.Types), func(t tile.Type) bool { return !t.IsFloat() })
		c.types[0] = pick(c.generator, reals...)
		c.types[1] = pick(c.generator, c.types[1], pick(c.generator, reals...))
	}
	c.widths = []int{1}
	if c.has(vectors) {
		c.widths = append(c.widths, pick(c.generator, 2, 3, 4), pick(c.generator, 2, 3, 4, 4, 8, 16))
	}
}

func (c *composer) chooseRange() {
	// Groups of 16 and more fill the lanes of drivers that vectorise across work-items.
	c.launch.Local = pick(c.generator, [][3]int{
		{1, 1, 1}, {2, 1, 1}, {4, 1, 1}, {8, 1, 1}, {16, 1, 1}, {19, 1, 1}, {35, 1, 1}, {8, 2, 1}, {5, 3, 1},
	}...)
	c.launch.Global = c.launch.Local
	c.launch.Global[0] *= 2
	if c.has(offsets) {
		c.w.Offset([3]int{1 + c.IntN(40), c.IntN(3), c.IntN(2)})
	}
	for d := range c.ids {
		if c.launch.Global[d] == 1 {
			continue
		}
		id := c.id(c.w.GlobalID, d)
		if c.has(offsets) {
			id = c.do(tile.Sub, id, c.id(c.w.GlobalOffset, d))
			id.bits = 7
		}
		c.ids[d], id.used = id.Tile, true
	}
}

// move is one way to go on with a block.
type move struct {
	topic  topic
	weight int
	needs  setting
	write  func()
}

// setting is a set of facts about the place that is being written.
type setting uint8

const (
	inKernel setting = 1 << iota
	together         // the whole group is here, or nobody is
	shallow          // there is room for another block
)

const deepestBlock = 3

func (c *composer) setting() (s setting) {
	if !c.inHelper {
		s |= inKernel
	}
	if !c.divergent {
		s |= together
	}
	if c.depth < deepestBlock {
		s |= shallow
	}
	return s
}

func (c *composer) allMoves() []move {
	return []move{
		{weight: pick(c.generator, 6, 15, 40), write: c.calculate},
		{weight: 3, write: c.show},
		{topic: branches, weight: 5, needs: shallow, write: c.branch},
		{topic: loops, weight: 5, needs: shallow, write: c.loop},
		{topic: switches, weight: 3, needs: shallow, write: c.choice},
		{topic: jumps, weight: 4, write: c.jump},
		{topic: gotos, weight: 2, needs: shallow, write: c.skippable},
		{topic: gotos, weight: 1, needs: shallow, write: c.sideEntrance},
		{topic: untaken, weight: 6, write: c.neverTaken},
		{topic: helpers, weight: 4, needs: shallow, write: c.call},

		{topic: objects, weight: 3, write: func() { c.read(c.someMemory(false)) }},
		{topic: objects, weight: 4, write: func() { c.write(c.someMemory(true)) }},
		{topic: objects, weight: 1, write: c.copyAggregate},
		{topic: objects, weight: 1, write: c.measure},
		{topic: objects, weight: 1, write: c.constantObject},
		{topic: objects, weight: 1, needs: inKernel, write: c.ownLocal},
		{topic: pointers, weight: 4, write: c.indirect},
		{topic: arguments, weight: 4, needs: inKernel, write: c.argument},
		{topic: images, weight: 3, needs: inKernel, write: c.texel},

		{topic: barriers, weight: 5, needs: together, write: c.barrier},
		{topic: barriers, weight: 1, needs: together | inKernel, write: func() { c.exchange(c.subject()) }},
		{topic: barriers, weight: 2, needs: together, write: c.publish},
		{topic: copies, weight: 2, needs: together | inKernel, write: c.copyInAndOut},
		{topic: atomics, weight: 2, needs: inKernel, write: c.globalTally},
		{topic: atomics, weight: 2, needs: inKernel, write: c.ownAtomics},
		{topic: atomics, weight: 1, needs: together | inKernel, write: c.localTally},
		{topic: subGroups, weight: 3, needs: together, write: c.subGroupIdentity},
		{topic: subGroups | atomics, weight: 2, needs: together | inKernel, write: c.subGroupTally},
	}
}

// statements writes about so many. Each move writes at least one.
func (c *composer) statements(size int) {
	for end := c.written + size; c.written < end; {
		var possible []func()
		for _, m := range c.moves {
			if m.needs&^c.setting() == 0 {
				possible = append(possible, slices.Repeat([]func(){m.write}, m.weight)...)
			}
		}
		pick(c.generator, possible...)()
	}
}

// calculate makes a new value, as version 1 does.
func (c *composer) calculate() {
	switch n := c.IntN(20); {
	case n < 1:
		c.load(pick(c.generator, c.types...), pick(c.generator, 1, 1, 1, 2), pick(c.generator, c.widths...))
	case n < 4:
		c.cast(c.subject(), pick(c.generator, c.types...))
	case n < 5 && c.has(vectors):
		c.patch(c.subject())
	case n < 7:
		c.choose(c.subject())
	default:
		c.compute(c.subject())
	}
}

// show leaves a trace of having been here.
func (c *composer) show() { c.output(c.subject()) }

// output makes a value part of the results.
func (c *composer) output(v *value) {
	if !c.inHelper {
		c.store(v)
		return
	}
	part := c.view(v, 1, c.sum.Width())
	if part.Type() != c.sum.Type() {
		part = c.cast(part, c.sum.Type())
	}
	c.fold(c.sum, part)
	v.used = true
}

// settle ends a block: it samples the memories from the first on, and outputs the values that nothing has read.
func (c *composer) settle(first int) {
	for _, m := range c.memories[first:] {
		if m.own && m.space != tile.GlobalSpace {
			c.read(m)
		}
	}
	for _, v := range slices.Clone(c.pool[c.scope:]) {
		if !v.used {
			c.output(v)
		}
	}
}

// inBlock writes a block, whose values and memories end with it. An uneven one may be run by a part of the group.
func (c *composer) inBlock(uneven bool, write func()) {
	outer, scope, divergent := c.frame, c.scope, c.divergent
	c.scope, c.divergent = len(c.pool), divergent || uneven
	c.depth++
	write()
	c.settle(len(outer.memories))
	c.depth--
	c.frame, c.pool, c.scope, c.divergent = outer, c.pool[:c.scope], scope, divergent
}

// exact returns a row that is no interval.
func (c *composer) exact(t tile.Type, width int) *value {
	v := c.find(func(v *value) bool {
		return !v.inexact && v.Width() >= width && (v.Type() == t || v.Type().IsInteger() && t.IsInteger())
	})
	if v == nil {
		v = c.load(t, 1, width)
	}
	v = c.view(v, 1, width)
	v.used = true
	if v.Type() == t {
		return v
	}
	converted := c.declare(t, 1, width)
	c.w.Cast(converted.Tile, v.Tile, tile.Conversion{})
	converted.used = true
	return converted
}

// spent returns the tile of a value that a statement is about to read.
func spent(v *value) ckw.Tile {
	v.used = true
	return v.Tile
}

// below returns a number from 0 to limit-1 that may differ between work-items.
func (c *composer) below(limit int) *value {
	return c.do(tile.Mod, c.exact(tile.Uint32, 1), c.number(tile.Uint32, limit))
}

// texel loads from an image.
func (c *composer) texel() {
	const texels = 3
	t := tile.Float
	if slices.Contains(c.types, tile.Half) {
		t = tile.Half
	}
	picture := c.w.Image("picture", t)
	c.launch.Tensors = append(c.launch.Tensors, tiledata.Filled(c.Rand, t, 4*texels, c.launch.Global[0], c.launch.Global[1]))
	v := c.declare(t, 1, 4)
	c.w.Load(v.Tile, picture, tile.Sampler{}, ckw.At{X: c.w.Int(4 * c.IntN(texels)), Y: c.ids[0], Z: c.ids[1]})
}
