package memory

import (
	"cmp"
	"iter"
	"slices"
)

// This file computes which bytes a step (a command or a host operation) moves, and checks its arguments. A check
// refuses a step that is illegal, or whose result the specification leaves unspecified.

// Layout tells where the rows of the source or the target of a transfer lie, in bytes from the start of that object or
// host memory.
type Layout struct {
	Start                int
	Width, Rows, Slices  int
	RowPitch, SlicePitch int
}

// All yields the start of each row.
func (l Layout) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for z := range l.Slices {
			for y := range l.Rows {
				if !yield(l.Start + z*l.SlicePitch + y*l.RowPitch) {
					return
				}
			}
		}
	}
}

// End is just past the last byte.
func (l Layout) End() int {
	return l.Start + (l.Slices-1)*l.SlicePitch + (l.Rows-1)*l.RowPitch + l.Width
}

// Bytes is the number of bytes that are moved.
func (l Layout) Bytes() int { return l.Width * l.Rows * l.Slices }

// gather copies the rows out of memory, without the gaps between them. scatter is its inverse.
func (l Layout) gather(memory []byte) []byte {
	packed := make([]byte, 0, l.Bytes())
	for at := range l.All() {
		packed = append(packed, memory[at:at+l.Width]...)
	}
	return packed
}

func (l Layout) scatter(memory, packed []byte) {
	for at := range l.All() {
		packed = packed[copy(memory[at:at+l.Width], packed):]
	}
}

// Unit is the size in bytes of one unit of a step's extent: a texel, or 1.
func (s Sequence) Unit(step Step) int {
	return max(s.Object(step.From.Object).Unit(), s.Object(step.To.Object).Unit())
}

// Layout gives the layout of a step's source or target.
func (s Sequence) Layout(step Step, p Place) Layout {
	l := Layout{Width: step.Extent[0] * s.Unit(step), Rows: step.Extent[1], Slices: step.Extent[2]}
	l.RowPitch = cmp.Or(p.RowPitch, l.Width)
	l.SlicePitch = cmp.Or(p.SlicePitch, l.RowPitch*l.Rows)
	o := s.Object(p.Object)
	if o.Kind.IsImage() {
		l.RowPitch, l.SlicePitch = o.Pitch(), o.Pitch()*o.Size[1]
	}
	l.Start = p.Origin[0]*o.Unit() + p.Origin[1]*l.RowPitch + p.Origin[2]*l.SlicePitch
	return l
}

// checkForm checks a step against the rules that do not depend on the steps before it.
func (s Sequence) checkForm(step Step) error {
	traits, known := ops[step.Op]
	from, to := s.Object(step.From.Object), s.Object(step.To.Object)
	switch {
	case !known:
		return invalid("there is no such operation")
	case step.Queue < 0 || step.Queue >= len(s.Queues):
		return invalid("there is no queue %d", step.Queue)
	case step.Op == Update:
		return s.checkUpdateForm(step)
	case traits.from != (from.Kind != "") || traits.to != (to.Kind != "") || traits.of != (step.Of != 0):
		return invalid("it lacks an operand, or has one too many")
	case !traits.from && step.From.Object != 0 || !traits.to && step.To.Object != 0:
		return invalid("it names an object that does not exist")
	case step.Blocking && !traits.canBlock:
		return invalid("it cannot block")
	case !traits.command && (step.Op == Wait) != (len(step.After) > 0):
		return invalid("a wait needs events, and the host's other steps take none")
	case step.Op == Free && to.Kind != SVM && to.Kind != FineSVM || step.Op == Release && to.Kind.IsSVM():
		return invalid("memory from clSVMAlloc is freed, system SVM remains, and all else is released")
	case step.Op == Discard && to.Kind.IsImage() && to.Parent != 0:
		return unspecified("no rule says how much of its parent an image discards")
	}
	if err := cmp.Or(step.checkFields(), s.checkKinds(step, from, to)); err != nil || !traits.moves {
		return err
	}
	return cmp.Or(s.checkTransfer(step, from, to), step.Placement.check(step.Op == Read))
}

// checkFields refuses a step that has a field which its operation does not use.
func (s Step) checkFields() error {
	switch {
	case (s.Op == ProgramCall) != (s.Call.Op != ""):
		return invalid("a program step needs a call, and other steps take none")
	case (s.Indirect || s.Using != 0) && s.Op != Kernel || s.Indirect && s.Using != 0:
		return invalid("only a kernel step is indirect or uses a kernel object, and not both")
	case (s.Mutable || s.Reuse != AfterCompletion) && s.Op != CreateCommandBuffer || s.GlobalOffset != 0:
		return invalid("it has a field that belongs to a command-buffer or an update")
	case s.Reuse != AfterCompletion && s.Reuse != InOrder && s.Reuse != Simultaneous:
		return invalid("there is no reuse %q", s.Reuse)
	case s.Children != NoChildren && !slices.Contains(KindsOfChildren, s.Children):
		return invalid("there are no children %q", s.Children)
	case s.Children != NoChildren && (s.Op != Kernel || s.Indirect || s.Using != 0):
		return invalid("only a kernel step has children, and then is not indirect and uses no kernel object")
	case s.DeviceQueue != 0 && s.Children == NoChildren || s.Default && s.Op != CreateDeviceQueue:
		return invalid("it has a field that belongs to a parent or a queue on the device")
	case s.Into != 0 && !s.Op.IsCommand():
		return invalid("only a command can be recorded")
	}
	return nil
}

// checkKinds refuses an operation that the kinds of its objects do not have.
func (s Sequence) checkKinds(step Step, from, to Object) error {
	target, _ := s.Root(step.To.Object)
	isHint := step.Op == Migrate || step.Op == MigrateToHost
	switch {
	case (from.Kind == Pipe) != (step.Op == ReadPipe),
		(to.Kind == Pipe) != (step.Op == WritePipe) && step.Op != Release:
		return invalid("only write_pipe writes a pipe, and only read_pipe reads one")
	case step.Op == WritePipe && (from.Kind.IsImage() || step.To.Origin != [3]int{}),
		step.Op == ReadPipe && (to.Kind.IsImage() || step.From.Origin != [3]int{}):
		return invalid("a pipe has no origin, and its kernels take no image")
	case step.Op == HostRead && !from.Kind.IsHostAccessible() || step.Op == HostWrite && !to.Kind.IsHostAccessible():
		return invalid("the host cannot access this memory directly")
	case step.Op.Maps() && to.Kind.IsUSM():
		return invalid("USM cannot be mapped")
	case (isHint || step.Op == Discard) && slices.Contains([]Kind{SystemSVM, HostUSM, DeviceUSM}, to.Kind):
		return invalid("a %s cannot be migrated", to.Kind)
	case s.Object(target).Immutable && ops[step.Op].writes && !isHint:
		return invalid("it writes to an immutable object")
	case step.Using != 0 && (from.Kind.IsImage() || to.Kind.IsImage()):
		return invalid("the kernels of a sequence's own programs take no image")
	case step.Children != NoChildren && (from.Kind.IsImage() || to.Kind.IsImage()):
		return invalid("a parent takes no image")
	case step.Indirect && !haveAlikeAddresses(from, to):
		return invalid("an indirect kernel needs two objects of SVM, of USM, or with device addresses")
	}
	return nil
}

func haveAlikeAddresses(a, b Object) bool {
	return a.Kind.IsSVM() && b.Kind.IsSVM() || a.Kind.IsUSM() && b.Kind.IsUSM() || a.Addressed && b.Addressed
}

func (s Sequence) checkTransfer(step Step, from, to Object) error {
	hasImage, hasPointer := from.Kind.IsImage() || to.Kind.IsImage(), from.Kind.IsPointer() || to.Kind.IsPointer()
	converted := from.Kind.IsImage() && !from.Format.IsInteger() || to.Kind.IsImage() && !to.Format.IsInteger()
	switch {
	case !within(step.Extent, 1) || !hasImage && !step.Rect && step.Extent[1]*step.Extent[2] != 1:
		return invalid("it cannot have the extent %v", step.Extent)
	case step.Rect && (hasImage || hasPointer || step.Op != Read && step.Op != Write && step.Op != Copy):
		return invalid("it has no rectangular form")
	case step.Op == Copy && (from.Kind.IsSVM() != to.Kind.IsSVM() || from.Kind.IsUSM() != to.Kind.IsUSM()):
		return invalid("no command copies between SVM, USM and memory objects")
	case from.Kind.IsImage() && to.Kind.IsImage() && (step.Op == Kernel || from.Format != to.Format):
		return invalid("only a copy goes from image to image, and keeps the format")
	case converted && (step.Op == Kernel || step.Op == Fill):
		return unspecified("the format's conversion is not exact")
	case step.Op == Fill && !hasImage && !fits(step.Pattern, step.To.Origin[0], step.Extent[0]):
		return invalid("it cannot have a pattern of %d bytes", step.Pattern)
	}
	if err := cmp.Or(s.checkPlace(step, step.From), s.checkPlace(step, step.To)); err != nil {
		return err
	}
	return s.checkNoOverlap(step)
}

// fits tells whether a pattern has the size of an OpenCL type, and divides the offset and the size.
func fits(pattern, offset, size int) bool {
	return pattern > 0 && 128%pattern == 0 && offset%pattern == 0 && size%pattern == 0
}

func (s Sequence) checkPlace(step Step, p Place) error {
	if !within(p.Origin, 0) || !within([3]int{p.RowPitch}, 0) || !within([3]int{p.SlicePitch}, 0) {
		return invalid("an origin or pitch is out of range")
	}
	o, l := s.Object(p.Object), s.Layout(step, p)
	switch {
	case o.Kind.IsImage():
		return checkBox(o, p, step.Extent)
	case l.RowPitch < l.Width || l.SlicePitch < l.RowPitch*l.Rows || l.SlicePitch%l.RowPitch != 0:
		return invalid("its pitches do not suit its extent")
	case !step.Rect && !s.takesPitches(step, p):
		return invalid("only the rectangular form takes such origins and pitches")
	case l.SlicePitch > MostBytes || l.End() > MostBytes || p.Object != 0 && l.End() > o.Bytes():
		return invalid("it ends past its memory")
	case l.Start%s.Unit(step) != 0 || l.RowPitch%s.Unit(step) != 0:
		return unspecified("image data must be aligned to a texel")
	}
	return nil
}

// takesPitches tells whether a command that is not rectangular can express a place. A 1D array's pitch is left out.
func (s Sequence) takesPitches(step Step, p Place) bool {
	takes := Place{Object: p.Object}
	if p.Object != 0 {
		takes.Origin[0] = p.Origin[0]
		return p == takes
	}
	switch s.Object(max(step.From.Object, step.To.Object)).Kind {
	case Image2D:
		takes.RowPitch = p.RowPitch
	case Image2DArray, Image3D:
		takes.RowPitch, takes.SlicePitch = p.RowPitch, p.SlicePitch
	}
	return p == takes
}

func checkBox(image Object, p Place, extent [3]int) error {
	for i, side := range image.Size {
		if p.Origin[i]+extent[i] > side {
			return invalid("it ends past its image")
		}
	}
	if p.RowPitch != 0 || p.SlicePitch != 0 {
		return invalid("an image has pitches of its own")
	}
	return nil
}

// checkNoOverlap refuses a copy or kernel whose source and target could disturb each other.
func (s Sequence) checkNoOverlap(step Step) error {
	if step.From.Object == 0 || step.To.Object == 0 || step.Op == Kernel && step.From == step.To {
		return nil
	}
	if step.From.Object != step.To.Object {
		if s.overlap(step.From.Object, step.To.Object) {
			return unspecified("it goes between two objects that alias each other")
		}
		return nil
	}
	from, to := s.Layout(step, step.From), s.Layout(step, step.To)
	overlaps := from.Start < to.End() && to.Start < from.End()
	if overlaps || from.RowPitch != to.RowPitch || from.SlicePitch != to.SlicePitch {
		return invalid("its source and target overlap, or differ in their pitches")
	}
	return nil
}

// overlap tells whether two objects alias each other. An image counts as the whole of its parent.
func (s Sequence) overlap(a, b ObjectID) bool {
	span := func(id ObjectID) (root ObjectID, start, end int) {
		for s.Object(id).Kind.IsImage() && s.Object(id).Parent != 0 {
			id = s.Object(id).Parent
		}
		root, start = s.Root(id)
		return root, start, start + s.Object(id).Bytes()
	}
	rootA, startA, endA := span(a)
	rootB, startB, endB := span(b)
	return rootA == rootB && startA < endB && startB < endA
}
