package sequences

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/memory"
)

// This file generates the fuzzer's random sequences of commands. A peer is a second device in the context. A way is one
// method to read or write an object, such as a copy or a map. A root is an object with memory of its own, and a child,
// such as a sub-buffer, shares that memory.

// usualLength is the number of commands in a random sequence.
const usualLength = 50

// generators lists every version of the generator, from 1. Reports name a sequence by a version and a seed, so a
// released version must never change its output, not even through a change to [Composer]. Add a new version instead.
var generators = []func(d devices, r *rand.Rand, length int, without exclusion) (*memory.Model, error){
	drawVersion1, drawVersion2,
}

// devices is what the generators need to know about a platform.
type devices struct {
	Own  Claims  // what the device under test supports
	Pair *Claims // what it and a second device both support; nil if there is no second
}

func (d devices) claimsFor(s memory.Sequence) Claims {
	if usesPeer(s) {
		return *d.Pair
	}
	return d.Own
}

// generate returns the random sequence of a seed. It ends by waiting for all its commands.
func generate(d devices, version int, seed uint64, length int, without ...string) (*memory.Model, error) {
	if version < 1 || version > len(generators) {
		return nil, fmt.Errorf("there is no generator %d", version)
	}
	model, err := generators[version-1](d, rand.New(rand.NewPCG(seed, 0)), length, without)
	if err != nil {
		return nil, fmt.Errorf("random sequence %d: %w", seed, err)
	}
	return model, nil
}

// generator draws random steps, and keeps those that the model accepts. Each sequence uses only some of the features,
// so that one common fault does not hide the others.
type generator struct {
	*Composer
	without    exclusion // the features to leave out
	ways       []Way
	placements []memory.Placement
	others     []func() // what happens between the transfers
	blocks     bool     // some commands block
	events     bool     // some commands have an event that nothing waits for
	commands   int      // how many commands have been added

	// Only version 2 sets these.
	themeActions   []func() // each adds steps that use one of the optional features
	usesSemaphores bool
	commandBuffers []memory.StepID // those that have not been released
	parents        int             // how many kernels with children have been added
	builds         int             // how many builds, compilations and links have been added
}

func drawVersion1(d devices, r *rand.Rand, length int, without exclusion) (*memory.Model, error) {
	claims, pair := d.Own, d.Pair != nil && r.IntN(2) == 0
	if pair {
		claims = *d.Pair
	}
	g := &generator{Composer: Compose(r, claims, drawQueues(r, claims, pair)...), without: without}
	g.chooseFeatures()
	g.drawObjects()
	for g.commands < length-len(g.Objects) {
		if len(g.others) > 0 && g.oneIn(3) {
			harness.OneOf(r, g.others...)()
		}
		g.transfer()
	}
	g.readAll()
	return g.Model, g.Conclude()
}

func drawQueues(r *rand.Rand, claims Claims, pair bool) []memory.Queue {
	queues := make([]memory.Queue, harness.OneOf(r, 1, 1, 2, 2, 3))
	if pair {
		queues = append(queues, memory.Queue{OnPeer: true})
	}
	unordered := claims.Has[outOfOrder] && r.IntN(2) == 0
	for i := range queues {
		queues[i].OutOfOrder, queues[i].Profiling = unordered && r.IntN(4) != 0, r.IntN(4) == 0
	}
	return queues
}

// some keeps each of the choices with a chance of one in two.
func some[T any](r *rand.Rand, choices ...T) []T {
	return slices.DeleteFunc(slices.Clone(choices), func(T) bool { return r.IntN(2) == 0 })
}

func (g *generator) chooseFeatures() {
	g.ways = append(some(g.Rand, Ways...), Plain(memory.Read), Plain(memory.Write))
	g.placements = some(g.Rand, memory.Unaligned, memory.Fenced, memory.ReadOnly)
	g.placements = append(g.placements, memory.Aligned, memory.Aligned)
	g.blocks, g.events = g.oneIn(2), g.oneIn(2)
	g.others = some(g.Rand, g.hold, g.migrate, g.discard, g.release, g.mark, g.wait)
}

func (g *generator) create(o memory.Object) (id memory.ObjectID) {
	if g.claims.lacksObject(g.Sequence, o) == "" && !g.without.excludesObject(o) {
		id, _ = g.Create(o) // it is 0 for one that the model refuses
	}
	return id
}

func (g *generator) drawObjects() {
	kinds := append(some(g.Rand,
		memory.Buffer, memory.Tensor, memory.SVM,
		memory.Image1D, memory.Image1DArray, memory.Image2D, memory.Image2DArray, memory.Image3D,
	), memory.Buffer)
	children := some(g.Rand, memory.SubBuffer, memory.SubBuffer, memory.TensorView, memory.Image1DBuffer,
		memory.Image2D)
	sources := append(some(g.Rand, memory.Unset, memory.Used, memory.Allocated), memory.Copied)
	makers := append(some(g.Rand, memory.WithProperties, memory.Legacy), memory.Usual)
	for roots := g.between(2, 4); roots > 0; {
		o := g.root(harness.OneOf(g.Rand, kinds...), len(children) > 0)
		if o.Kind != memory.SVM {
			o.Source, o.Maker = harness.OneOf(g.Rand, sources...), harness.OneOf(g.Rand, makers...)
		}
		if o.Source != memory.Unset {
			o.Placement = harness.OneOf(g.Rand, g.placements...)
		}
		id := g.create(o)
		if id == 0 {
			continue
		}
		roots--
		if o.Source == memory.Unset {
			g.rewrite(id)
		}
	}
	for range 2 * len(children) {
		g.child(harness.OneOf(g.Rand, children...), g.anyObject())
	}
}

func (g *generator) root(kind memory.Kind, mayHaveChildren bool) memory.Object {
	const large = 128 << 10 // so that a command on it takes a while
	bytes := g.between(64, 1024)
	switch {
	case g.oneIn(24):
		bytes = large
	case mayHaveChildren && !kind.IsImage():
		bytes = g.ParentSize()
	}
	earlier := slices.IndexFunc(g.Objects, func(o memory.Object) bool { return o.Kind == kind })
	if earlier >= 0 && kind.IsImage() {
		return standaloneCopyOf(g.Objects[earlier])
	}
	o := g.Shape(kind, bytes)
	if kind == memory.Image2D && g.oneIn(3) {
		o.Format = memory.Unorm8
	}
	return o
}

func (g *generator) child(kind memory.Kind, parent memory.ObjectID) {
	under := g.Object(parent)
	isLargeEnough := under.Parent == 0 && under.Bytes() >= g.ParentSize() && !under.Kind.IsImage()
	if isLargeEnough || kind.IsImage() && (under.Kind == memory.SubBuffer || under.Format == memory.Unorm8) {
		g.create(g.Over(kind, parent))
	}
}

func (g *generator) anyObject() memory.ObjectID { return memory.ObjectID(g.between(1, len(g.Objects))) }

func (g *generator) readAll() {
	g.finishPending()
	for i := range g.Objects {
		g.queue(g.Transfer(Plain(memory.Read), memory.ObjectID(i+1), 0, Whole))
	}
}
