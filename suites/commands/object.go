package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests the creation of memory objects, and transfers with unusual host memory. Each subcase builds a
// sequence of commands, which runs on the device and on the model in reference/memory, and the data must agree. A way
// is one method to read or write an object, such as a copy, a map or a kernel. "Fenced" host memory ends just before an
// inaccessible page.

// small is a size in bytes at which a kernel can access the whole of an object.
const small = 200

// rootKinds are the kinds of object that own their memory.
var rootKinds = []memory.Kind{
	memory.Buffer, memory.Tensor, memory.SVM,
	memory.Image1D, memory.Image1DArray, memory.Image2D, memory.Image2DArray, memory.Image3D,
}

var (
	sources = []named[memory.Source]{
		{"none", memory.Unset}, {"copied", memory.Copied}, {"used", memory.Used}, {"allocated", memory.Allocated},
	}
	placements = []named[memory.Placement]{
		{"aligned", memory.Aligned}, {"unaligned", memory.Unaligned}, {"fenced", memory.Fenced},
		{"read_only", memory.ReadOnly},
	}
	makers = []named[memory.Maker]{
		{"usual", memory.Usual}, {"with_properties", memory.WithProperties}, {"legacy", memory.Legacy},
	}
)

// exampleObject returns a tiny object of a kind, for asking the model what such an object allows.
func exampleObject(kind memory.Kind) memory.Object {
	o := memory.Object{Kind: kind, Size: [3]int{1, 1, 1}}
	for side := range kind.Sides() {
		o.Size[side] = 2
	}
	if kind.IsImage() {
		o.Format = memory.Uint8
	}
	return o
}

// origin describes how an object is created: its kind, its initial data, the host memory and the API function.
type origin struct {
	kind      memory.Kind
	source    named[memory.Source]
	placement named[memory.Placement]
	maker     named[memory.Maker]

	way    sequences.Way // how the subcase accesses the object
	claims sequences.Claims
}

func (p origin) of(o memory.Object) memory.Object {
	o.Source, o.Placement, o.Maker = p.source.value, p.placement.value, p.maker.value
	return o
}

func (p origin) isDefined() bool {
	sequence := memory.Sequence{Queues: make([]memory.Queue, 1), Objects: []memory.Object{p.of(exampleObject(p.kind))}}
	_, err := memory.Run(sequence)
	return err == nil
}

// objects creates an object with each origin, and accesses it in every way with non-blocking commands.
var objects = harness.Test[origin]{
	Name: "commands/object",
	Rule: harness.API("Memory Objects"),
	Params: harness.Combine(func(p *origin) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.kind, rootKinds...),
			harness.Vary("source", &p.source, sources...),
			harness.Vary("host", &p.placement, placements...),
			harness.Vary("made", &p.maker, makers...),
		}
	}).Where(origin.isDefined),
	Subcases: harness.Combine(func(p *origin) harness.Fields {
		return harness.Fields{harness.Vary("", &p.way, sequences.WaysTo(exampleObject(p.kind))...)}
	}),
	Program: func(p origin) string { return programOf(p.kind) },
	Setup:   func(t *harness.T, p *origin) { p.claims = sequences.Survey(t, false) },
	Run: func(t *harness.T, p origin) {
		c := sequences.Compose(t.Rand(), p.claims, memory.Queue{})
		id := c.Make(p.of(c.Shape(p.kind, small)))
		if p.source.value == memory.Unset {
			c.Do(c.Use(sequences.Plain(memory.Write), id, sequences.Whole))
		}
		c.Follow(c.Use(p.way, id, sequences.Inner), 0)
		c.Check(t)
	},
}

// programOf names the program of a kind of object. Cases on one kind share their kernels, so they run together.
func programOf(kind memory.Kind) string { return "commands " + string(kind) }

type hostTransfer struct {
	kind      memory.Kind
	way       sequences.Way
	placement named[memory.Placement]
	blocking  bool

	// These fields vary between subcases.
	size   named[int]
	span   named[sequences.Span]
	claims sequences.Claims
}

func (p hostTransfer) isDefined() bool {
	o := exampleObject(p.kind)
	isTransfer := p.way.Op == memory.Write || p.way.Op == memory.Read && p.placement.value != memory.ReadOnly
	return isTransfer && p.way.Suits(o.Kind, o.Format)
}

func hostTransfers(kinds []memory.Kind) harness.Params[hostTransfer] {
	return harness.Combine(func(p *hostTransfer) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.kind, kinds...),
			harness.Vary("", &p.way, sequences.Ways...),
			harness.Vary("host", &p.placement, placements...),
			harness.Vary("blocking", &p.blocking, false, true),
		}
	}).Where(hostTransfer.isDefined)
}

// hostMemory reads and writes with difficult host memory: unaligned, read-only, or ending at an inaccessible page.
var hostMemory = harness.Test[hostTransfer]{
	Name: "commands/host",
	Rule: harness.API("Memory Objects"),
	// QuickAlso adds cases to the quick profile.
	Params: hostTransfers(rootKinds).QuickAlso(func(p hostTransfer) bool {
		return p.placement.value == memory.ReadOnly
	}),
	Subcases: harness.Combine(func(p *hostTransfer) harness.Fields {
		return harness.Fields{harness.Vary("", &p.size, transferSizes...), harness.Vary("", &p.span, transferSpans...)}
	}),
	Setup: func(t *harness.T, p *hostTransfer) { p.claims = sequences.Survey(t, false) },
	Run: func(t *harness.T, p hostTransfer) {
		c := sequences.Compose(t.Rand(), p.claims, memory.Queue{})
		step := c.Use(p.way, c.Ready(c.Shape(p.kind, p.size.value)), p.span.value)
		step.Placement, step.Blocking = p.placement.value, p.blocking
		c.Do(step)
		c.Check(t)
	},
}

// Drivers take different paths for a small transfer, for one that fills pages, and for a whole object.
var (
	transferSizes = []named[int]{{"small", small}, {"pages", 16 << 10}, {"large", 256 << 10}}
	transferSpans = []named[sequences.Span]{{"whole", sequences.Whole}, {"part", sequences.Inner}}
)
