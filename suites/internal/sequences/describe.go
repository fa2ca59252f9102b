package sequences

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clconform/reference/lifecycle"
	"clconform/reference/memory"
)

// This file describes a sequence of commands in words. A step is a command, or something that the host does.

// describeSequence formats a sequence for people to read.
func describeSequence(s memory.Sequence) string {
	var b strings.Builder
	for i, q := range s.Queues {
		fmt.Fprintf(&b, "queue %d: %s\n", i, describeQueue(q))
	}
	for i, o := range s.Objects {
		fmt.Fprintf(&b, "object %d: %s\n", i+1, describeObject(o))
	}
	for _, step := range s.Steps {
		fmt.Fprintln(&b, describeStep(s, step))
	}
	return b.String()
}

// phrase is a list of words, each of which is added only if it applies.
type phrase []string

func (p *phrase) add(applies bool, format string, args ...any) {
	if applies {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p phrase) String() string { return strings.Join(p, ", ") }

func describeQueue(q memory.Queue) (p phrase) {
	p.add(!q.OutOfOrder, "in order")
	p.add(q.OutOfOrder, "out of order")
	p.add(q.Profiling, "profiling")
	p.add(q.OnPeer, "on the second device")
	return p
}

func describeObject(o memory.Object) (p phrase) {
	p.add(true, "%s of %s", o.Kind, describeSize(o.Size[:o.Kind.Sides()]))
	p.add(o.Format != "", "rgba %s", o.Format)
	p.add(o.Parent != 0, "over object %d", o.Parent)
	p.add(o.Offset != 0, "at %d", o.Offset)
	p.add(o.RowPitch != 0, "row pitch %d", o.RowPitch)
	p.add(o.Source != memory.Unset, "host memory %s", o.Source)
	p.add(o.Placement != memory.Aligned, "%s", o.Placement)
	p.add(o.Maker != memory.Usual, "made %s", o.Maker)
	p.add(o.Immutable, immutable)
	p.add(o.Addressed, addressed)
	return p
}

func describeSize(sides []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sides), "[]"), " ", "x")
}

func describeStep(s memory.Sequence, step memory.Step) string {
	if step.Op == memory.ProgramCall {
		return fmt.Sprintf("%d: %v", step.ID, describeCall(step.Call))
	}
	var p phrase
	moves, sides := step.Extent[0] > 0, 1
	if step.Rect || s.Unit(step) > 1 {
		sides = 3
	}
	namesWholeObject := !moves && step.Op != memory.Update
	p.add(!moves, "%s", step.Op)
	p.add(moves, "%s %s", step.Op, describeSize(step.Extent[:sides]))
	p.add(step.Rect, "rectangular")
	p.add(step.Indirect, indirect)
	p.add(step.Using != 0, "using step %d", step.Using)
	p.add(step.Children != memory.NoChildren, "children %s", step.Children)
	p.add(step.Children != memory.NoChildren && step.DeviceQueue == 0, "on the default queue")
	p.add(step.DeviceQueue != 0, "on the queue of step %d", step.DeviceQueue)
	p.add(step.Default, "default")
	p.add(step.From != memory.Place{}, "from %s", describePlace(step.From, sides))
	p.add(step.To != memory.Place{} && !namesWholeObject, "to %s", describePlace(step.To, sides))
	p.add(step.To.Object != 0 && namesWholeObject, "object %d", step.To.Object)
	p.add(step.Pattern != 0, "pattern of %d", step.Pattern)
	p.add(step.Of != 0, "of step %d", step.Of)
	p.add(step.Placement != memory.Aligned, "host memory %s", step.Placement)
	p.add(step.GlobalOffset != 0, "global offset %d", step.GlobalOffset)
	p.add(step.Into != 0, "recorded into step %d", step.Into)
	p.add(step.Mutable, "mutable")
	p.add(step.Reuse != memory.AfterCompletion, "reuse %s", step.Reuse)
	hasQueue := usesQueue(step) || step.Op == memory.Flush || step.Op == memory.Finish
	p.add(hasQueue && len(s.Queues) > 1, "queue %d", step.Queue)
	p.add(step.Blocking, "blocking")
	p.add(step.Event, "with an event")
	p.add(len(step.After) > 0, "after %v", step.After)
	return fmt.Sprintf("%d: %v", step.ID, p)
}

func describeCall(c lifecycle.Call) (p phrase) {
	p.add(true, "%s", c.Op)
	p.add(c.Query != "", "%s", c.Query)
	p.add(c.Of != 0, "of step %d", c.Of)
	p.add(len(c.Inputs) > 0, "of steps %v", c.Inputs)
	p.add(c.Source != "", "%s", c.Source)
	p.add(c.Name != "", "named %s", c.Name)
	p.add(c.Variant != 0, "variant %d", c.Variant)
	p.add(c.Broken, broken)
	p.add(c.Notify, "with a callback")
	return p
}

func describePlace(place memory.Place, sides int) string {
	var p phrase
	p.add(place.Object == 0, "the host")
	p.add(place.Object != 0, "object %d", place.Object)
	p.add(place.Origin != [3]int{}, "at %v", place.Origin[:sides])
	p.add(place.RowPitch != 0 || place.SlicePitch != 0, "(pitches %d and %d)", place.RowPitch, place.SlicePitch)
	return strings.Join(p, " ")
}

// shape lists the features of a sequence, beyond plain reads and writes of a buffer in one queue. Baselines name the
// fuzzer's findings by their shape, so these words must not change.
func shape(s memory.Sequence) string {
	var p phrase
	p.add(len(s.Queues) > 1, "queues")
	for _, q := range s.Queues {
		p.add(q.OutOfOrder, "out of order")
		p.add(q.Profiling, "profiling")
		p.add(q.OnPeer, "two devices")
	}
	for _, o := range s.Objects {
		p.add(o.Kind != memory.Buffer, "%s", o.Kind)
		p.add(o.Kind == memory.Image2D && o.Parent != 0, "2d over %s", s.Object(o.Parent).Kind)
		p.add(o.Source == memory.Used || o.Source == memory.Allocated, "%s", o.Source)
		p.add(o.Placement != memory.Aligned, "%s", o.Placement)
		p.add(o.Maker != memory.Usual, "%s", o.Maker)
		p.add(o.Immutable, immutable)
		p.add(o.Addressed, addressed)
	}
	for _, step := range s.Steps {
		plainOps := []memory.Op{memory.Read, memory.Write, memory.Unmap, memory.Set, memory.Pause}
		plainOps = append(plainOps, memory.ProgramCall, memory.EnqueueCommandBuffer, memory.WaitSemaphore)
		plain := slices.Contains(plainOps, step.Op)
		p.add(!plain && !step.Op.Maps(), "%s", step.Op)
		p.add(step.Op.Maps(), "map")
		p.add(step.Rect, rectangular)
		p.add(step.Indirect, indirect)
		p.add(step.Mutable, "mutable")
		p.add(step.Reuse != memory.AfterCompletion, "reuse %s", step.Reuse)
		p.add(step.Children != memory.NoChildren, "children %s", step.Children)
		p.add(step.Default, "default queue")
		p.add(step.Op == memory.ProgramCall, "%s", step.Call.Op)
		p.add(step.Call.Broken, broken)
		p.add(step.Call.Notify, "callback")
		p.add(step.Placement != memory.Aligned, "%s", step.Placement)
	}
	slices.Sort(p)
	return cmp.Or(slices.Compact(p).String(), "plain transfers")
}
