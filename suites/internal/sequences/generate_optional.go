package sequences

import (
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/reference/memory"
)

// This file has version 2 of the generator of random sequences. It draws all that version 1 does, and adds some themes.
// A theme is an optional feature, such as command-buffers, with the objects and steps that use it. A way is one method
// to read or write an object.

// theme is a group of objects or steps that a sequence may have.
type theme struct {
	word    string  // its name for the flag --without
	feature Feature // what the device must claim
	oneIn   int     // one in this many sequences has it
	start   func(*generator)
}

var themes = []theme{
	{string(memory.FineSVM), fineSVM, 4, addingPointers(memory.FineSVM)},
	{string(memory.SystemSVM), systemSVM, 4, addingPointers(memory.SystemSVM)},
	{string(memory.HostUSM), hostUSM, 5, addingPointers(memory.HostUSM)},
	{string(memory.DeviceUSM), deviceUSM, 5, addingPointers(memory.DeviceUSM)},
	{string(memory.SharedUSM), sharedUSM, 5, addingPointers(memory.SharedUSM)},
	{addressed, deviceAddresses, 4, (*generator).addAddressedBuffers},
	{immutable, immutableObjects, 4, (*generator).addImmutableObjects},
	{string(memory.Pipe), pipes, 5, (*generator).addPipe},
	{string(memory.Signal), semaphores, 3, func(g *generator) { g.usesSemaphores = true }},
	{string(memory.CreateCommandBuffer), commandBuffers, 3, func(g *generator) { g.addAction(g.useCommandBuffer) }},
	// These two are rare, because they need builds, and one build takes as long as many whole sequences.
	{string(memory.CreateDeviceQueue), deviceQueues, 12, (*generator).addDeviceQueues},
	{string(memory.ProgramCall), compiler, 16, func(g *generator) { g.addAction(g.usePrograms) }},
}

// Themes lists the words with which `fuzz --without` leaves out each of the features that generator 2 has added.
func Themes() (words []string) {
	for _, t := range themes {
		words = append(words, t.word)
	}
	return words
}

// HasAnyTheme tells whether the devices claim one of those features that is not left out.
func (c Claims) HasAnyTheme(without []string) bool { return len(c.themes(without)) > 0 }

func (c Claims) themes(without exclusion) []theme {
	return slices.DeleteFunc(slices.Clone(themes), func(t theme) bool {
		return !c.Has[t.feature] || without.excludes(t.word)
	})
}

func drawVersion2(d devices, r *rand.Rand, length int, without exclusion) (*memory.Model, error) {
	claims, pair := d.Own, d.Pair != nil && r.IntN(4) == 0
	if pair {
		claims = *d.Pair
	}
	g := &generator{Composer: Compose(r, claims, drawQueues(r, claims, pair)...), without: without}
	g.chooseFeatures()
	g.ways = append(g.ways, some(r, slices.Concat(HostWays, IndirectWays)...)...)
	g.drawObjects()
	for _, t := range g.chooseThemes() {
		t.start(g)
	}
	for g.commands < length-len(g.Objects) {
		if len(g.others) > 0 && g.oneIn(3) {
			harness.OneOf(r, g.others...)()
		}
		if len(g.themeActions) > 0 && g.oneIn(3) {
			harness.OneOf(r, g.themeActions...)()
		}
		g.transfer()
	}
	g.readAll()
	return g.Model, g.Conclude()
}

// chooseThemes gives at least one theme, if any is possible.
func (g *generator) chooseThemes() (chosen []theme) {
	possible := g.claims.themes(g.without)
	for len(chosen) == 0 && len(possible) > 0 {
		chosen = slices.DeleteFunc(slices.Clone(possible), func(t theme) bool { return !g.oneIn(t.oneIn) })
	}
	return chosen
}

func (g *generator) addAction(action func()) { g.themeActions = append(g.themeActions, action) }

// addingPointers adds two allocations, so that there can be copies between them.
func addingPointers(kind memory.Kind) func(*generator) {
	return func(g *generator) {
		for range 2 {
			if id := g.create(g.root(kind, false)); id != 0 {
				g.rewrite(id)
			}
		}
	}
}

func (g *generator) addAddressedBuffers() {
	for range 2 {
		o := g.root(memory.Buffer, true)
		o.Addressed = true
		g.addWithChild(o)
	}
}

func (g *generator) addImmutableObjects() {
	for range 2 {
		o := g.root(harness.OneOf(g.Rand, memory.Buffer, memory.Buffer, memory.Image2D, memory.Image3D), true)
		o.Immutable = true
		g.addWithChild(o)
	}
}

// addWithChild adds an object that is created from host memory, and at times another object that aliases it.
func (g *generator) addWithChild(o memory.Object) {
	o.Source = harness.OneOf(g.Rand, memory.Copied, memory.Copied, memory.Used, memory.Allocated)
	if id := g.create(o); id != 0 && g.oneIn(2) {
		g.child(harness.OneOf(g.Rand, memory.SubBuffer, memory.SubBuffer, memory.Image1DBuffer), id)
	}
}

func (g *generator) addPipe() {
	if pipe := g.create(memory.Object{Kind: memory.Pipe, Size: [3]int{g.between(1, 200), 1, 1}}); pipe != 0 {
		g.addAction(func() { g.usePipe(pipe) })
	}
}

func (g *generator) usePipe(pipe memory.ObjectID) {
	id := g.anyObject()
	op, most := memory.ReadPipe, g.Object(pipe).Bytes()
	if free := most - g.Packets(pipe); free > 0 && (g.Packets(pipe) == 0 || g.oneIn(2)) {
		op, most = memory.WritePipe, free
	}
	g.queue(g.UsePipe(op, pipe, id, g.between(1, min(most, g.Object(id).Bytes()))))
}

// addDeviceQueues also adds a buffer, because a parent takes no image.
func (g *generator) addDeviceQueues() {
	g.addWithChild(g.root(memory.Buffer, true))
	for range g.between(1, 2) {
		g.try(memory.Step{Op: memory.CreateDeviceQueue, Default: !g.oneIn(4)})
	}
	g.addAction(func() {
		if g.oneIn(2) {
			g.changeDeviceQueues()
		}
		g.launchParent()
	})
}

// changeDeviceQueues creates or releases a queue on the device, or makes one the default.
func (g *generator) changeDeviceQueues() {
	held := g.DeviceQueues()
	if len(held) == 0 || len(held) == 1 && !g.oneIn(8) || g.oneIn(4) {
		created := g.try(memory.Step{Op: memory.CreateDeviceQueue, Default: g.oneIn(2)})
		if created != 0 && !g.Step(created).Default && g.oneIn(2) {
			g.queue(memory.Step{Op: memory.SetDefaultQueue, Of: created})
		}
		return
	}
	op := harness.OneOf(g.Rand, memory.SetDefaultQueue, memory.ReleaseDeviceQueue)
	g.queue(memory.Step{Op: op, Of: harness.OneOf(g.Rand, held...)})
}

// launchParent draws several times, because the objects may be images and there may be no default queue. A read
// often follows, to show whether the parent was complete before its children.
func (g *generator) launchParent() {
	const defaultQueue, draws = 0, 16
	for range draws {
		step, ok := g.drawTransfer(Named("kernel_store"))
		if !ok {
			continue
		}
		step.Children = memory.KindsOfChildren[g.parents%len(memory.KindsOfChildren)] // so that a sequence has each
		step.DeviceQueue = harness.OneOf(g.Rand, append(g.DeviceQueues(), defaultQueue, defaultQueue)...)
		if g.queue(step) == 0 {
			continue
		}
		g.parents++
		if g.oneIn(2) {
			g.queue(g.Transfer(Plain(memory.Read), step.To.Object, 0, Whole))
		}
		return
	}
}

// linkBySemaphore orders a step after an earlier one with a signal and a wait.
func (g *generator) linkBySemaphore(earlier memory.Step, step *memory.Step) {
	signal := memory.Step{Op: memory.Signal, Queue: earlier.Queue}
	if g.Queues[earlier.Queue].OutOfOrder {
		signal.After = []memory.StepID{earlier.ID}
	}
	wait := g.try(memory.Step{Op: memory.WaitSemaphore, Of: g.try(signal), Queue: step.Queue})
	if wait != 0 && g.Queues[step.Queue].OutOfOrder {
		step.After = append(step.After, wait)
	}
}

// useCommandBuffer creates, enqueues, updates or releases a command-buffer.
func (g *generator) useCommandBuffer() {
	if len(g.commandBuffers) == 0 || len(g.commandBuffers) < 3 && g.oneIn(6) {
		g.addCommandBuffer()
		return
	}
	i := g.IntN(len(g.commandBuffers))
	id := g.commandBuffers[i]
	if g.Step(id).Mutable && g.oneIn(2) {
		g.update(id)
	}
	g.queue(memory.Step{Op: memory.EnqueueCommandBuffer, Of: id})
	if g.oneIn(6) && g.try(memory.Step{Op: memory.ReleaseCommandBuffer, Of: id}) != 0 {
		g.commandBuffers = slices.Delete(g.commandBuffers, i, i+1)
	}
}

func (g *generator) addCommandBuffer() {
	id := g.try(memory.Step{
		Op: memory.CreateCommandBuffer, Queue: g.IntN(len(g.Queues)), Mutable: g.oneIn(2),
		Reuse: harness.OneOf(g.Rand, memory.AfterCompletion, memory.InOrder, memory.Simultaneous),
	})
	if id == 0 {
		return
	}
	g.commandBuffers = append(g.commandBuffers, id)
	ways := append(some(g.Rand, RecordedWays...), Named("kernel_store"))
	for range g.between(4, 16) { // the model refuses about half of these
		step, ok := g.drawTransfer(harness.OneOf(g.Rand, ways...))
		if !ok {
			continue
		}
		step.Into = id
		if races := g.Races(step); races != nil && g.oneIn(4) {
			g.try(memory.Step{Op: memory.Barrier, Into: id, After: harness.OneOf(g.Rand, nil, races)})
		}
		step.After = g.Races(step)
		g.try(step)
	}
}

// update changes some of the arguments, the size and the offset of a random kernel in a command-buffer.
func (g *generator) update(commandBuffer memory.StepID) {
	recorded := slices.DeleteFunc(slices.Clone(g.Steps), func(step memory.Step) bool {
		return step.Into != commandBuffer || step.Op != memory.Kernel
	})
	if len(recorded) == 0 {
		return
	}
	kernel := harness.OneOf(g.Rand, recorded...)
	step := memory.Step{Op: memory.Update, Of: kernel.ID, Extent: [3]int{g.between(1, kernel.Extent[0]), 1, 1}}
	other, ok := g.drawTransfer(Named("kernel_store"))
	switch {
	case ok && g.claims.Has[mutableArgs] && g.oneIn(2):
		step.From, step.To, step.Extent = other.From, other.To, harness.OneOf(g.Rand, other.Extent, [3]int{})
	case g.oneIn(2):
		step.GlobalOffset = g.between(0, kernel.Extent[0]-step.Extent[0])
	}
	g.queue(step)
}
