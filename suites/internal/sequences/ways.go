package sequences

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/reference/memory"
)

// This file makes random steps (commands) that read or write an object. In a transfer, "near" is the object under test,
// and "far" is the second object or the host.

// A Way is one method to read or write an object, such as a copy, a map or a kernel.
type Way struct {
	Name   string
	Op     memory.Op
	Writes bool // it writes the object; otherwise it reads it
	Rect   bool // it uses the Rect form of the command
	Other  Other

	Indirect bool // the kernel gets the addresses of its objects as integers
	Recorded bool // the command is recorded in a command-buffer, which is then enqueued
}

// Other is the second operand of a copy or a kernel.
type Other int

// The kinds of second operand.
const (
	NoOther     Other = iota
	OtherBuffer       // or another allocation of the same kind, for SVM and USM
	OtherImage
	Itself
)

func (w Way) String() string { return w.Name }

// Ways lists the ways of the core API that are commands, those that write first.
var Ways = []Way{
	{Name: "write", Op: memory.Write, Writes: true},
	{Name: "write_rect", Op: memory.Write, Writes: true, Rect: true},
	{Name: "fill", Op: memory.Fill, Writes: true},
	{Name: "copy_in", Op: memory.Copy, Writes: true, Other: OtherBuffer},
	{Name: "copy_rect_in", Op: memory.Copy, Writes: true, Rect: true, Other: OtherBuffer},
	{Name: "copy_from_image", Op: memory.Copy, Writes: true, Other: OtherImage},
	{Name: "kernel_store", Op: memory.Kernel, Writes: true, Other: OtherBuffer},
	{Name: "kernel_update", Op: memory.Kernel, Writes: true, Other: Itself},
	{Name: "map_write", Op: memory.MapWrite, Writes: true},
	{Name: "map_invalidate", Op: memory.MapInvalidate, Writes: true},

	{Name: "read", Op: memory.Read},
	{Name: "read_rect", Op: memory.Read, Rect: true},
	{Name: "copy_out", Op: memory.Copy, Other: OtherBuffer},
	{Name: "copy_rect_out", Op: memory.Copy, Rect: true, Other: OtherBuffer},
	{Name: "copy_to_image", Op: memory.Copy, Other: OtherImage},
	{Name: "kernel_load", Op: memory.Kernel, Other: OtherBuffer},
	{Name: "map_read", Op: memory.MapRead},
}

// HostWays lists the ways in which the host itself accesses SVM or USM.
var HostWays = []Way{
	{Name: "host_write", Op: memory.HostWrite, Writes: true},
	{Name: "host_read", Op: memory.HostRead},
}

// IndirectWays lists the kernels that get addresses as integers. They suit SVM, USM and buffers with device addresses.
var IndirectWays = []Way{
	{Name: "indirect_store", Op: memory.Kernel, Writes: true, Other: OtherBuffer, Indirect: true},
	{Name: "indirect_load", Op: memory.Kernel, Other: OtherBuffer, Indirect: true},
}

// RecordedWays lists the ways that go through a command-buffer.
var RecordedWays = func() (ways []Way) {
	for _, w := range Ways {
		if w.Op == memory.Copy || w.Op == memory.Fill || w.Op == memory.Kernel {
			w.Name, w.Recorded = "recorded_"+w.Name, true
			ways = append(ways, w)
		}
	}
	return ways
}()

// Plain returns the first and simplest way that uses an operation.
func Plain(op memory.Op) Way {
	return Ways[slices.IndexFunc(Ways, func(w Way) bool { return w.Op == op })]
}

// Named returns the way of a name.
func Named(name string) Way {
	all := slices.Concat(Ways, HostWays, IndirectWays, RecordedWays)
	return all[slices.IndexFunc(all, func(w Way) bool { return w.Name == name })]
}

// Suits reports whether the way can access an object of a kind, and of a format if it is an image.
func (w Way) Suits(kind memory.Kind, format memory.Format) bool {
	switch {
	case kind == memory.Pipe:
		return false
	case w.Op == memory.HostRead || w.Op == memory.HostWrite:
		return kind.IsHostAccessible()
	case kind.IsUSM() && (w.Op.Maps() || w.Recorded):
		return false
	case kind.IsPointer():
		return !w.Rect && w.Other != OtherImage
	case w.Indirect:
		return kind == memory.Buffer
	case kind.IsImage():
		converts := w.Op == memory.Fill || w.Op == memory.Kernel
		return !w.Rect && w.Other != Itself && (format.IsInteger() || !converts)
	}
	return true
}

// WaysTo lists those of [Ways] that suit an object.
func WaysTo(o memory.Object) []Way { return Suitable(o, Ways) }

// Suitable lists the ways, from several lists, that suit an object.
func Suitable(o memory.Object, lists ...[]Way) []Way {
	return slices.DeleteFunc(slices.Concat(lists...), func(w Way) bool {
		return !w.Suits(o.Kind, o.Format) || o.Immutable && w.Writes
	})
}

// Span is how much of an object a command covers.
type Span int

// The spans. Any two of them overlap, except for Anywhere.
const (
	Whole Span = iota
	Inner      // more than half of each side, around the middle
	Tail       // the end, which a slow command reaches last
	Anywhere
)

// kernelItems bounds a launch, since its work-groups have one work-item each.
const kernelItems = 256

// Use returns a random step that accesses an object in a way. It adds any object that the step needs as its second
// operand.
func (c *Composer) Use(w Way, id memory.ObjectID, span Span) memory.Step {
	return c.recordIfAsked(w, c.command(w, id, span))
}

// recordIfAsked records the command of a recorded way in a new command-buffer, and returns the step that enqueues
// that. For any other way it returns the command itself.
func (c *Composer) recordIfAsked(w Way, command memory.Step) memory.Step {
	if !w.Recorded {
		return command
	}
	command.Into = c.Do(memory.Step{Op: memory.CreateCommandBuffer})
	c.Do(command)
	return memory.Step{Op: memory.EnqueueCommandBuffer, Of: command.Into}
}

// UsePipe returns a WritePipe or ReadPipe step, which moves packets between a pipe and a random place in an object.
func (c *Composer) UsePipe(op memory.Op, pipe, id memory.ObjectID, packets int) memory.Step {
	step := memory.Step{Op: op, Extent: [3]int{packets, 1, 1}}
	step.From = memory.Place{Object: id, Origin: [3]int{c.between(0, c.Object(id).Bytes()-packets)}}
	step.To = memory.Place{Object: pipe}
	if op == memory.ReadPipe {
		step.From, step.To = step.To, step.From
	}
	return step
}

func (c *Composer) command(w Way, id memory.ObjectID, span Span) memory.Step {
	o := c.Object(id)
	bytes := o.Bytes()
	if span == Tail || w.Op == memory.Kernel {
		bytes = min(bytes, 16*kernelItems)
	}
	var other memory.ObjectID
	switch {
	case w.Other == OtherBuffer && o.Kind.IsPointer():
		other = c.Ready(c.Shape(o.Kind, bytes))
	case w.Other == OtherBuffer:
		buffer := c.Shape(memory.Buffer, bytes)
		buffer.Addressed = w.Indirect
		other = c.Ready(buffer)
	case w.Other == OtherImage && o.Kind.IsImage():
		other = c.Ready(standaloneCopyOf(o))
	case w.Other == OtherImage:
		other = c.Ready(c.Shape(memory.Image2D, bytes))
	}
	if w.Op == memory.Copy && o.Kind.IsImage() != c.Object(other).Kind.IsImage() {
		return c.plainCopy(w, id, other)
	}
	return c.Transfer(w, id, other, span)
}

// plainCopy copies between an image and the start of a buffer. Other offsets are left to the images suite and to random
// sequences, so that a fault in them does not fail every case that has such a copy.
func (c *Composer) plainCopy(w Way, id, other memory.ObjectID) memory.Step {
	step := c.Transfer(w, id, other, Whole)
	step.From.Origin, step.To.Origin = [3]int{}, [3]int{}
	return step
}

// UseAround is like [Composer.Use], and covers as much of the object as the way can. A kernel covers only a few bytes,
// so it starts at the first byte of inner, which is the object itself or an object within it.
func (c *Composer) UseAround(w Way, id, inner memory.ObjectID) memory.Step {
	step := c.command(w, id, Whole)
	_, start := c.Root(id)
	_, offset := c.Root(inner)
	for _, place := range []*memory.Place{&step.From, &step.To} {
		if w.Op == memory.Kernel && place.Object == id {
			place.Origin = [3]int{offset - start}
		}
	}
	return c.recordIfAsked(w, step)
}

// standaloneCopyOf returns an object like o that owns its memory.
func standaloneCopyOf(o memory.Object) memory.Object {
	twin := memory.Object{Kind: o.Kind, Size: o.Size, Format: o.Format}
	if o.Kind == memory.Image1DBuffer {
		twin.Kind = memory.Image1D
	}
	return twin
}

// Transfer returns a random step that accesses an object in a way. other is 0 unless the way needs a second object.
func (c *Composer) Transfer(w Way, id, other memory.ObjectID, span Span) memory.Step {
	step := memory.Step{Op: w.Op, Rect: w.Rect, Indirect: w.Indirect}
	near, far := c.grid(id, w.Rect), c.grid(other, w.Rect)
	if id == other {
		far = near
	}
	unit := max(c.Object(id).Unit(), c.Object(other).Unit())
	step.Extent = c.extent(w, span, near, far, unit)
	nearPlace := c.place(near, span, step.Extent, unit)
	var farPlace memory.Place
	switch {
	case w.Other == Itself:
		farPlace = nearPlace
	case other != 0:
		farPlace = c.place(far, Anywhere, step.Extent, unit)
	case w.Op == memory.Read || w.Op == memory.Write:
		farPlace = c.hostPlace(c.Object(id), step)
	}
	step.From, step.To = nearPlace, farPlace
	if w.Writes || w.Op.Maps() {
		step.From, step.To = farPlace, nearPlace
	}
	if w.Op == memory.Fill && unit == 1 {
		c.pattern(&step, span)
	}
	return step
}

// grid is an object as a transfer sees it: a box of texels, a box of bytes with these pitches, or one run of bytes.
type grid struct {
	memory.Place
	sides [3]int // the size of the box
	isRun bool   // it is one run of bytes, not a box
}

func (c *Composer) grid(id memory.ObjectID, rect bool) grid {
	o := c.Object(id)
	g := grid{Place: memory.Place{Object: id}, sides: o.Size, isRun: !rect && !o.Kind.IsImage()}
	if rect && id != 0 {
		rows := c.between(2, 4)
		g.RowPitch = max(o.Bytes()/c.between(2*rows, 4*rows), 1)
		g.SlicePitch = rows * g.RowPitch
		g.sides = [3]int{g.RowPitch, rows, o.Bytes() / g.SlicePitch}
	}
	return g
}

// extent returns the size of a transfer that fits in both objects.
func (c *Composer) extent(w Way, span Span, near, far grid, unit int) (extent [3]int) {
	lead := near
	if near.isRun && unit > 1 {
		lead = far
	}
	most := math.MaxInt
	if w.Op == memory.Kernel || span == Tail {
		most = kernelItems
	}
	for i, side := range lead.sides {
		extent[i] = c.length(span, side)
	}
	for _, g := range []grid{near, far} {
		switch {
		case g.Object == 0:
		case g.isRun:
			most = min(most, g.sides[0]/unit)
		default:
			extent = [3]int{min(extent[0], g.sides[0]), min(extent[1], g.sides[1]), min(extent[2], g.sides[2])}
		}
	}
	for i := 2; i >= 0 && volume(extent) > most; i-- {
		extent[i] = max(most/(volume(extent)/extent[i]), 1)
	}
	return extent
}

func volume(extent [3]int) int { return extent[0] * extent[1] * extent[2] }

func (c *Composer) length(span Span, side int) int {
	switch {
	case span == Inner:
		return c.between(side/2+1, max(side-2, side/2+1))
	case span == Anywhere && !c.oneIn(4):
		return c.between(1, side)
	}
	return side
}

func (c *Composer) place(g grid, span Span, extent [3]int, unit int) memory.Place {
	start := func(slack int) int {
		switch span {
		case Tail:
			return slack
		case Anywhere:
			return c.between(0, max(slack, 0))
		}
		return slack / 2
	}
	if g.isRun {
		g.Origin[0] = unit * start(g.sides[0]/unit-volume(extent))
		return g.Place
	}
	for i, side := range g.sides {
		g.Origin[i] = start(side - extent[i])
	}
	return g.Place
}

// hostPlace pads the rows of host memory, half of the time, where the command allows.
func (c *Composer) hostPlace(o memory.Object, step memory.Step) (p memory.Place) {
	hasSlices := step.Rect || o.Kind.Sides() == 3
	if !hasSlices && o.Kind != memory.Image2D || c.oneIn(2) {
		return p
	}
	if step.Rect {
		p.Origin = [3]int{c.IntN(4), c.IntN(2), c.IntN(2)}
	}
	p.RowPitch = o.Unit() * (p.Origin[0] + step.Extent[0] + c.IntN(4))
	if hasSlices {
		p.SlicePitch = p.RowPitch * (p.Origin[1] + step.Extent[1] + c.IntN(2))
	}
	return p
}

// pattern chooses the pattern size of a fill, and trims the fill to a multiple of it.
func (c *Composer) pattern(step *memory.Step, span Span) {
	step.Pattern = harness.OneOf(c.Rand, 1, 2, 4, 8, 16, 32, 64, widePattern)
	if !c.claims.Has[widePatterns] {
		step.Pattern = min(step.Pattern, widePattern/2)
	}
	start, end := step.To.Origin[0], step.To.Origin[0]+step.Extent[0]
	for 4*step.Pattern > step.Extent[0] && step.Pattern > 1 || span == Whole && end%step.Pattern != 0 {
		step.Pattern /= 2
	}
	start = roundUp(start, step.Pattern)
	step.To.Origin[0], step.Extent[0] = start, (end-start)/step.Pattern*step.Pattern
}
