package sequences

import (
	"slices"

	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// This file lists the changes that the shrinker tries on each queue, object and step of a failing sequence.

// Each of these changes simplifies one thing, or leaves it as it is. Whatever remains in a shrunk sequence is therefore
// needed for the fault.

var queueSimplifications = []func(memory.Sequence, *memory.Queue){
	func(_ memory.Sequence, q *memory.Queue) { q.OnPeer = false },
	func(_ memory.Sequence, q *memory.Queue) { q.OutOfOrder = false },
	func(_ memory.Sequence, q *memory.Queue) { q.Profiling = false },
}

var objectSimplifications = []func(memory.Sequence, *memory.Object){
	func(_ memory.Sequence, o *memory.Object) { o.Maker = memory.Usual },
	func(_ memory.Sequence, o *memory.Object) { o.Placement = memory.Aligned },
	func(_ memory.Sequence, o *memory.Object) { o.Source = memory.Copied },
	func(_ memory.Sequence, o *memory.Object) { o.Immutable = false },
	func(_ memory.Sequence, o *memory.Object) { o.Addressed = false },
	asOrdinaryKind,
	withOwnMemory,
}

func asOrdinaryKind(_ memory.Sequence, o *memory.Object) {
	switch o.Kind {
	case memory.Tensor:
		o.Kind = memory.Buffer
	case memory.TensorView:
		o.Kind = memory.SubBuffer
	case memory.SVM, memory.FineSVM, memory.SystemSVM, memory.HostUSM, memory.DeviceUSM, memory.SharedUSM:
		o.Kind, o.Source = memory.Buffer, memory.Copied
	case memory.Image1D, memory.Image1DArray:
		o.Kind = memory.Image2D
	}
}

func withOwnMemory(_ memory.Sequence, o *memory.Object) {
	if o.Parent == 0 {
		return
	}
	*o = standaloneCopyOf(*o)
	if !o.Kind.IsImage() {
		o.Kind = memory.Buffer
	}
	o.Source = memory.Copied
}

var stepSimplifications = []func(memory.Sequence, *memory.Step){
	asMarker,
	asRead,
	asWrite,
	asRewrite,
	func(s memory.Sequence, step *memory.Step) { asWhole(s, step, false) },
	func(s memory.Sequence, step *memory.Step) { asWhole(s, step, true) },
	func(_ memory.Sequence, step *memory.Step) { step.Queue = 0 },
	func(_ memory.Sequence, step *memory.Step) { step.Placement = memory.Aligned },
	func(_ memory.Sequence, step *memory.Step) { step.Event = false },
	func(_ memory.Sequence, step *memory.Step) { step.Blocking = false },
	func(_ memory.Sequence, step *memory.Step) { step.After = nil },
	func(_ memory.Sequence, step *memory.Step) { step.After = step.After[min(len(step.After), 1):] },
	func(_ memory.Sequence, step *memory.Step) { step.After = step.After[:max(len(step.After)-1, 0)] },

	func(_ memory.Sequence, step *memory.Step) { step.Indirect = false },
	func(_ memory.Sequence, step *memory.Step) { step.Mutable = false },
	func(_ memory.Sequence, step *memory.Step) { step.Reuse = memory.AfterCompletion },
	func(_ memory.Sequence, step *memory.Step) { step.GlobalOffset = 0 },
	func(_ memory.Sequence, step *memory.Step) { step.Using = 0 },
	func(_ memory.Sequence, step *memory.Step) { step.Call.Variant = 0 },
	func(_ memory.Sequence, step *memory.Step) { step.Call.Broken = false },
	func(_ memory.Sequence, step *memory.Step) { step.Call.Notify = false },
	func(_ memory.Sequence, step *memory.Step) { step.Children, step.DeviceQueue = memory.NoChildren, 0 },
	withOneChild,
	func(_ memory.Sequence, step *memory.Step) { step.DeviceQueue = 0 },
	func(_ memory.Sequence, step *memory.Step) { step.Default = false },
	asPlainCall,
	onOriginalObject,
}

func withOneChild(_ memory.Sequence, step *memory.Step) {
	if step.Children != memory.NoChildren {
		step.Children = memory.OneChild
	}
}

// asPlainCall creates a program from source, or a kernel by its name, in place of the other ways to create them.
func asPlainCall(_ memory.Sequence, step *memory.Step) {
	switch {
	case step.Call.Op.CreatesProgram():
		step.Call = lifecycle.Call{Op: lifecycle.FromSource, Source: lifecycle.Whole}
	case step.Call.Op == lifecycle.CreateKernels:
		step.Call.Op = lifecycle.CreateKernel
	}
}

// onOriginalObject makes a step use the kernel that its kernel is a clone of, or the program that its program is made
// from.
func onOriginalObject(s memory.Sequence, step *memory.Step) {
	id := max(step.Using, memory.StepID(step.Call.Of))
	i := slices.IndexFunc(s.Steps, func(other memory.Step) bool { return other.ID == id })
	if i < 0 {
		return
	}
	switch made := s.Steps[i].Call; {
	case made.Op == lifecycle.Clone && step.Using != 0:
		step.Using = memory.StepID(made.Of)
	case made.Op == lifecycle.Clone || made.Op == lifecycle.FromBinary:
		step.Call.Of = made.Of
	case len(made.Inputs) > 0:
		step.Call.Of = made.Inputs[0]
	}
}

// asMarker replaces a command with a marker, which keeps only its place in the order.
func asMarker(_ memory.Sequence, step *memory.Step) {
	if step.IsEnqueued() {
		*step = memory.Step{ID: step.ID, Op: memory.Marker, Queue: step.Queue, Event: step.Event, After: step.After}
	}
}

// asTransfer replaces a command with a read or a write of the same bytes.
func asTransfer(s memory.Sequence, step *memory.Step, op memory.Op, place memory.Place) {
	if place.Object == 0 || step.Extent[0] == 0 || step.Op == op || step.Op == memory.Update {
		return
	}
	if !step.Rect && !s.Object(place.Object).Kind.IsImage() {
		step.Extent = [3]int{s.Layout(*step, place).Bytes(), 1, 1}
	}
	step.Op, step.Pattern, step.From, step.To = op, 0, memory.Place{}, place
	step.Indirect, step.Using, step.Children, step.DeviceQueue = false, 0, memory.NoChildren, 0
	if op == memory.Read {
		step.From, step.To = step.To, step.From
	}
}

func asRead(s memory.Sequence, step *memory.Step) {
	if step.Op.Maps() {
		asTransfer(s, step, memory.Read, step.To)
		return
	}
	asTransfer(s, step, memory.Read, step.From)
}

func asWrite(s memory.Sequence, step *memory.Step) { asTransfer(s, step, memory.Write, step.To) }

// asRewrite writes all of an object in place of a step that names it and moves no bytes, such as a migration.
func asRewrite(s memory.Sequence, step *memory.Step) {
	if step.To.Object != 0 && step.Extent[0] == 0 && step.Op != memory.Update {
		step.Op, step.Extent = memory.Write, s.Object(step.To.Object).Size
	}
}

// asWhole makes a read or write cover all of its object, or all of that object's parent.
func asWhole(s memory.Sequence, step *memory.Step, ofParent bool) {
	place := &step.From
	if step.Op == memory.Write {
		place = &step.To
	}
	id := place.Object
	if ofParent {
		id = s.Object(id).Parent
	}
	if id != 0 && (step.Op == memory.Read || step.Op == memory.Write) {
		step.From, step.To, step.Rect = memory.Place{}, memory.Place{}, false
		place.Object, step.Extent = id, s.Object(id).Size
	}
}
