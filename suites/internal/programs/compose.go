package programs

import (
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file is the core of version 2 of the random kernel generator. A value is a variable that later statements may
// use, and the pool is the values in scope. A memory is an array, struct or other object in some address space. Code is
// divergent if only some work-items of a group may reach it. The order of all random draws must not change.

// drawVersion2 combines the arithmetic of version 1 with a random selection of other language features.
func drawVersion2(d device, name string, r *rand.Rand, size int) (launch.Job, error) {
	c := newComposer(d, name, r)
	c.statements(size * pick(c.generator, 3, 3, 6, 10) / 10)
	c.endBlock(0)
	return c.finish()
}

// feature is a bit set of language features. Each program uses only some, so that one common fault does not hide the
// others.
type feature uint32

const (
	branches feature = 1 << iota
	loops
	barriers
	switches
	jumps
	gotos
	neverTakenJumps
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
	lastFeature = offsets
)

// composer writes programs that have no undefined behaviour by construction. The embedded generator keeps arithmetic
// defined, and the composer follows these rules:
//
//   - A value or a memory is used only in the rest of the block that set it, and jumps only leave blocks.
//   - Barriers and other collective operations appear only where generator.divergent is false.
//   - A memory is fully initialised with exact values, and is either private to one work-item or read by all. A
//     memory that is read by all changes only between two barriers.
type composer struct {
	*generator
	frame
	device         device
	features       feature
	statementKinds []statementKind
	aggregates     []tile.Aggregate
}

// frame is what is in scope in a block, besides the generator's values.
type frame struct {
	memories []memory
	helpers  []helper

	// An exit is a jump that may leave the block.
	breaks, continues, returns exit
	labels                     []exit
	counter                    ckw.Tile // the counter of the innermost loop

	opaqueZero ckw.Tile // a zero that the compiler cannot know
	sum        *value   // in a helper function, outputs are added to this instead of being stored to tensors
	calls      int      // the depth of nested helper functions
}

func (c *composer) has(t feature) bool { return c.features&t == t }

func newComposer(d device, name string, r *rand.Rand) *composer {
	g := &generator{Rand: r, w: ckw.New(name), inputs: map[tile.Type]ckw.Tensor{}, outputs: map[tile.Type]*output{}}
	c := &composer{generator: g, device: d}
	c.returns = exit{jump: c.w.Return}
	c.chooseFeatures()
	c.chooseTypes()
	c.chooseRange()
	c.statementKinds = slices.DeleteFunc(c.allStatementKinds(), func(m statementKind) bool { return !c.has(m.feature) })
	if c.has(neverTakenJumps) {
		c.opaqueZero = c.w.Buffer("opaque", tile.Uint8).Component(tile.Offset)
		c.launch.Tensors = append(c.launch.Tensors, tile.NewTensor(tile.Uint8, 1))
	}
	return c
}

func (c *composer) chooseFeatures() {
	rarity := pick(c.generator, 2, 3, 5)
	for t := feature(1); t <= lastFeature; t <<= 1 {
		if c.oneIn(rarity) || t&(branches|loops|barriers) != 0 && c.oneIn(2) {
			c.features |= t
		}
	}
	if !c.device.Images {
		c.features &^= images
	}
	if c.device.Features&tile.SubGroups == 0 {
		c.features &^= subGroups
	}
	if c.device.Features&tile.Atomics32 == 0 {
		c.features &^= atomics
	}
}

func (c *composer) chooseTypes() {
	integers := slices.DeleteFunc(slices.Clone(c.device.Types), func(t tile.Type) bool { return !t.IsInteger() })
	c.types = []tile.Type{
		pick(c.generator, integers...),
		pick(c.generator, integers...),
		pick(c.generator, tile.Int32, tile.Uint32),
	}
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
			// The id is at most 1<<7.
			id.bits = 7
		}
		c.ids[d], id.used = id.Tile, true
	}
}

// statementKind is one kind of statement that can be added to a block.
type statementKind struct {
	feature feature  // the feature that the program must have enabled, if any
	weight  int      // how often it is chosen, relative to the other kinds
	needs   position // what must be true of the place where it goes
	write   func()
}

// position is a bit set of facts about the place where the next statement goes.
type position uint8

const (
	inKernel   position = 1 << iota
	convergent          // all work-items of a group reach it, or none
	shallow             // another block may be nested here
)

const deepestBlock = 3

func (c *composer) position() (s position) {
	if !c.inHelper {
		s |= inKernel
	}
	if !c.divergent {
		s |= convergent
	}
	if c.depth < deepestBlock {
		s |= shallow
	}
	return s
}

func (c *composer) allStatementKinds() []statementKind {
	return []statementKind{
		{weight: pick(c.generator, 6, 15, 40), write: c.calculate},
		{weight: 3, write: c.outputSomeValue},
		{feature: branches, weight: 5, needs: shallow, write: c.branch},
		{feature: loops, weight: 5, needs: shallow, write: c.loop},
		{feature: switches, weight: 3, needs: shallow, write: c.switchStatement},
		{feature: jumps, weight: 4, write: c.jump},
		{feature: gotos, weight: 2, needs: shallow, write: c.gotoBlockEnd},
		{feature: gotos, weight: 1, needs: shallow, write: c.gotoIntoBranch},
		{feature: neverTakenJumps, weight: 6, write: c.neverTaken},
		{feature: helpers, weight: 4, needs: shallow, write: c.call},

		{feature: objects, weight: 3, write: func() { c.read(c.someMemory(false)) }},
		{feature: objects, weight: 4, write: func() { c.write(c.someMemory(true)) }},
		{feature: objects, weight: 1, write: c.copyAggregate},
		{feature: objects, weight: 1, write: c.queryLayout},
		{feature: objects, weight: 1, write: c.constantObject},
		{feature: objects, weight: 1, needs: inKernel, write: c.localElementOfItem},
		{feature: pointers, weight: 4, write: c.accessThroughPointer},
		{feature: arguments, weight: 4, needs: inKernel, write: c.argument},
		{feature: images, weight: 3, needs: inKernel, write: c.texel},

		{feature: barriers, weight: 5, needs: convergent, write: c.barrier},
		{feature: barriers, weight: 1, needs: convergent | inKernel, write: func() { c.exchange(c.someValue()) }},
		{feature: barriers, weight: 2, needs: convergent, write: c.shareThroughLocal},
		{feature: copies, weight: 2, needs: convergent | inKernel, write: c.copyInAndOut},
		{feature: atomics, weight: 2, needs: inKernel, write: c.updateGlobalCounters},
		{feature: atomics, weight: 2, needs: inKernel, write: c.uncontendedAtomics},
		{feature: atomics, weight: 1, needs: convergent | inKernel, write: c.updateLocalCounters},
		{feature: subGroups, weight: 3, needs: convergent, write: c.subGroupIdentity},
		{feature: subGroups | atomics, weight: 2, needs: convergent | inKernel, write: c.reduceIntoCounter},
	}
}

// statements writes about size statements.
func (c *composer) statements(size int) {
	for end := c.written + size; c.written < end; {
		var possible []func()
		for _, m := range c.statementKinds {
			if m.needs&^c.position() == 0 {
				possible = append(possible, slices.Repeat([]func(){m.write}, m.weight)...)
			}
		}
		pick(c.generator, possible...)()
	}
}

// calculate makes a new value by a load, a cast or an operation, as version 1 of the generator does.
func (c *composer) calculate() {
	switch n := c.IntN(20); {
	case n < 1:
		c.load(pick(c.generator, c.types...), pick(c.generator, 1, 1, 1, 2), pick(c.generator, c.widths...))
	case n < 4:
		c.cast(c.someValue(), pick(c.generator, c.types...))
	case n < 5 && c.has(vectors):
		c.updatePart(c.someValue())
	case n < 7:
		c.choose(c.someValue())
	default:
		c.compute(c.someValue())
	}
}

// outputSomeValue outputs a value, which shows that the block has run.
func (c *composer) outputSomeValue() { c.output(c.someValue()) }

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
	// fold combines part into the sum with a random operation.
	c.fold(c.sum, part)
	v.used = true
}

// endBlock reads the memories from index first on, and outputs the values that nothing has read, so that no code is
// dead.
func (c *composer) endBlock(first int) {
	for _, m := range c.memories[first:] {
		// m.own means that only this work-item uses the memory.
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

// inBlock writes a block, whose values and memories go out of scope at its end. If nonUniform is set, only some
// work-items of a group may run it.
func (c *composer) inBlock(nonUniform bool, write func()) {
	outer, scope, divergent := c.frame, c.scope, c.divergent
	c.scope, c.divergent = len(c.pool), divergent || nonUniform
	c.depth++
	write()
	c.endBlock(len(outer.memories))
	c.depth--
	c.frame, c.pool, c.scope, c.divergent = outer, c.pool[:c.scope], scope, divergent
}

// exact returns a scalar or vector whose value the interpreter knows exactly, and not only as an interval.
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

// markUsed returns the tile of a value that a statement is about to read.
func markUsed(v *value) ckw.Tile {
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
	data := tiledata.Filled(c.Rand, t, 4*texels, c.launch.Global[0], c.launch.Global[1])
	c.launch.Tensors = append(c.launch.Tensors, data)
	v := c.declare(t, 1, 4)
	c.w.Load(v.Tile, picture, tile.Sampler{}, ckw.At{X: c.w.Int(4 * c.IntN(texels)), Y: c.ids[0], Z: c.ids[1]})
}
