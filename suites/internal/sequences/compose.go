package sequences

import (
	"cmp"
	"math/rand/v2"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// This file builds sequences of commands for the tests. A step is a command, or something that the host does. Each step
// is added to the model in reference/memory, which computes what it must return.

// Composer writes a sequence. Its caller says what happens to which object, and it chooses random sizes and offsets.
type Composer struct {
	*memory.Model
	*rand.Rand
	claims Claims
}

// Compose starts a sequence for devices that support what claims lists.
func Compose(r *rand.Rand, claims Claims, queues ...memory.Queue) *Composer {
	return &Composer{harness.Must(memory.New(queues...)), r, claims}
}

// Do adds a step that must be valid, and gives it its ID.
func (c *Composer) Do(step memory.Step) memory.StepID {
	step.ID = c.NextID()
	harness.Do(c.Add(step))
	return step.ID
}

// Follow adds a command that waits for every earlier command that it would race with. After a map, it also adds a wait
// and the unmap. If the host itself must wait for earlier commands, as before it reads SVM, it does so first.
func (c *Composer) Follow(step memory.Step, queue int) memory.StepID {
	if unfinished := c.Unfinished(step); unfinished != nil {
		c.Do(memory.Step{Op: memory.Wait, After: unfinished})
	}
	if step.IsEnqueued() {
		step.Queue = queue
	}
	step.After = c.Races(step)
	id := c.Do(step)
	if step.Op.Maps() {
		c.Do(memory.Step{Op: memory.Wait, After: []memory.StepID{id}})
		c.Do(memory.Step{Op: memory.Unmap, Of: id, Queue: queue})
	}
	return id
}

// Make adds an object that must be valid.
func (c *Composer) Make(o memory.Object) memory.ObjectID { return harness.Must(c.Create(o)) }

// Ready adds an object that owns its memory, and makes sure that it is fully initialised before any later step.
func (c *Composer) Ready(o memory.Object) memory.ObjectID {
	if !o.Kind.IsPointer() {
		o.Source = cmp.Or(o.Source, memory.Copied)
	}
	id := c.Make(o)
	if o.Source == memory.Unset {
		c.Do(c.Transfer(Plain(memory.Write), id, 0, Whole))
		c.Do(memory.Step{Op: memory.Finish})
	}
	return id
}

// Check completes the sequence: it waits for all commands and reads every object that is not released. It then runs the
// sequence as [Check] does.
func (c *Composer) Check(t *harness.T, watchers ...Watcher) bool {
	harness.Do(c.Conclude())
	for i := range c.Objects {
		if id := memory.ObjectID(i + 1); !c.IsReleased(id) && c.Object(id).Kind != memory.Pipe {
			c.Do(c.Transfer(Plain(memory.Read), id, 0, Whole))
		}
	}
	harness.Do(c.Conclude())
	right := execute(t, c.claims, c.Model, watchers)
	if t.Failed() {
		t.Spoil() // use a new process: misplaced bytes may have overwritten the driver's own memory
	}
	return right
}

// MakeAll creates the sequence's objects on the device, and runs no step. None of the objects may be SVM.
func (c *Composer) MakeAll(t *harness.T) (mems []*cl.Mem) {
	p := newExecutor(t, c.claims, c.Model)
	for i := range c.Objects {
		id := memory.ObjectID(i + 1)
		p.make(id)
		mems = append(mems, p.objects[id].mem)
	}
	return mems
}

// between draws from least to most, both included.
func (c *Composer) between(least, most int) int { return least + c.IntN(most-least+1) }

func (c *Composer) oneIn(n int) bool { return c.IntN(n) == 0 }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Shape returns a random object that owns its memory, with a size of about bytes.
func (c *Composer) Shape(kind memory.Kind, bytes int) memory.Object {
	o := memory.Object{Kind: kind, Size: [3]int{c.between(bytes, bytes+bytes/8), 1, 1}}
	if !kind.IsImage() {
		return o
	}
	const longest = 2048 // the smallest maximum width that a device may have
	o.Format = harness.OneOf(c.Rand, memory.Uint8, memory.Uint16, memory.Uint32)
	texels := max(bytes/o.Unit(), 8)
	for side := 1; side < kind.Sides(); side++ {
		o.Size[side] = c.between(2, 5)
		texels /= o.Size[side]
	}
	for texels > longest/2 && kind == memory.Image2D {
		texels, o.Size[1] = texels/2, 2*o.Size[1]
	}
	o.Size[0] = min(texels+c.between(1, 3), longest)
	return o
}

// ParentSize is the size of a buffer in which [Composer.Over] can place a sub-buffer or view, and an image in that.
func (c *Composer) ParentSize() int { return 2*c.partAlign() + 2*c.imageBytes() }

// partAlign is an alignment that suits a sub-buffer or view, and any image created from it.
func (c *Composer) partAlign() int {
	const imageTexel = 4
	return max(c.claims.PartAlign, c.claims.BaseAlign*imageTexel)
}

func (c *Composer) imageBytes() int { return max(4*4*c.claims.PitchAlign, 512) }

// Over returns a random object that is created from parent and shares its memory. It is smaller than the parent, unless
// both are images. The parent must come from Over too, or be a 2D image of Unorm8, or have at least
// [Composer.ParentSize] bytes.
func (c *Composer) Over(kind memory.Kind, parent memory.ObjectID) memory.Object {
	under := c.Object(parent)
	o := memory.Object{Kind: kind, Parent: parent, Size: [3]int{1, 1, 1}}
	switch {
	case under.Kind.IsImage():
		o.Size, o.RowPitch, o.Format = under.Size, under.RowPitch, memory.SRGB8
	case kind == memory.Image1DBuffer:
		o.Format = memory.Uint8
		o.Size[0] = c.between(16, min(under.Bytes()/4, 512)-1)
	case kind == memory.Image2D:
		o.Format = memory.Uint8
		o.RowPitch = 4 * roundUp(c.between(8, 24), c.claims.PitchAlign)
		o.Size[0] = c.between(min(o.RowPitch/4, 24)/2, min(o.RowPitch/4, 40))
		o.Size[1] = c.between(2, min(under.Bytes()/o.RowPitch, 5))
	default:
		o.Offset = c.partAlign() * c.IntN((under.Bytes()-c.imageBytes()-1)/c.partAlign()+1)
		o.Size[0] = c.between(c.imageBytes(), min(under.Bytes()-o.Offset-1, 2*c.imageBytes()))
	}
	return o
}
