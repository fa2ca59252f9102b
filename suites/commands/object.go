package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// small is a size at which a kernel reaches the whole of an object.
const small = 200

// rootKinds are those that have memory of their own.
var rootKinds = []memory.Kind{
	memory.Buffer, memory.Tensor, memory.SVM,
	memory.Image1D, memory.Image1DArray, memory.Image2D, memory.Image2DArray, memory.Image3D,
}

var (
	sources = []named[memory.Source]{
		{"none", memory.Unset}, {"copied", memory.Copied}, {"used", memory.Used}, {"allocated", memory.Allocated},
	}
	placements = []named[memory.Placement]{
		{"aligned", memory.Aligned}, {"unaligned", memory.Unaligned}, {"fenced", memory.Fenced}, {"read_only", memory.ReadOnly},
	}
	makers = []named[memory.Maker]{
		{"usual", memory.Usual}, {"with_properties", memory.WithProperties}, {"legacy", memory.Legacy},
	}
)

// sample is an object of a kind, for asking the model what such an object allows.
func sample(kind memory.Kind) memory.Object {
	o := memory.Object{Kind: kind, Size: [3]int{1, 1, 1}}
	for side := range kind.Sides() {
		o.Size[side] = 2
	}
	if kind.IsImage() {
		o.Format = memory.Uint8
	}
	return o
}

// origin is how an object comes to be.
type origin struct {
	kind      memory.Kind
	source    named[memory.Source]
	placement named[memory.Placement]
	maker     named[memory.Maker]
}

func (p origin) of(o memory.Object) memory.Object {
	o.Source, o.Placement, o.Maker = p.source.value, p.placement.value, p.maker.value
	return o
}

func (p origin) isDefined() bool {
	_, err := memory.Run(memory.Sequence{Queues: make([]memory.Queue, 1), Objects: []memory.Object{p.of(sample(p.kind))}})
	return err == nil
}

// objects reaches an object of each origin in every way, without blocking.
var objects = harness.Test[origin]{
	Name: "commands/object",
	Rule: harness.API("Memory Objects"),
	Params: harness.Cross(
		harness.Over("", func(p *origin) *memory.Kind { return &p.kind }, rootKinds...),
		harness.Over("source", func(p *origin) *named[memory.Source] { return &p.source }, sources...),
		harness.Over("host", func(p *origin) *named[memory.Placement] { return &p.placement }, placements...),
		harness.Over("made", func(p *origin) *named[memory.Maker] { return &p.maker }, makers...),
	).Where(origin.isDefined),
	Program: func(p origin) string { return programOf(p.kind) },
	Run: func(t *harness.T, p origin) {
		claims := sequences.Survey(t, false)
		for _, way := range sequences.WaysTo(sample(p.kind)) {
			t.Sub(way.Name, func() {
				c := sequences.Compose(t.Rand(), claims, memory.Queue{})
				id := c.Make(p.of(c.Shape(p.kind, small)))
				if p.source.value == memory.Unset {
					c.Do(c.Use(sequences.Plain(memory.Write), id, sequences.Whole))
				}
				c.Follow(c.Use(way, id, sequences.Inner), 0)
				c.Check(t)
			})
		}
	},
}

// programOf keeps the cases on one kind of object together, since they share its kernels.
func programOf(kind memory.Kind) string { return "commands " + string(kind) }

type hostTransfer struct {
	kind      memory.Kind
	way       sequences.Way
	placement named[memory.Placement]
	blocking  bool
}

func (p hostTransfer) isDefined() bool {
	o := sample(p.kind)
	isTransfer := p.way.Op == memory.Write || p.way.Op == memory.Read && p.placement.value != memory.ReadOnly
	return isTransfer && p.way.Suits(o.Kind, o.Format)
}

// hostMemory reads and writes with host memory that leaves a driver no slack.
var hostMemory = harness.Test[hostTransfer]{
	Name: "commands/host",
	Rule: harness.API("Memory Objects"),
	Params: harness.Cross(
		harness.Over("", func(p *hostTransfer) *memory.Kind { return &p.kind }, rootKinds...),
		harness.Over("", func(p *hostTransfer) *sequences.Way { return &p.way }, sequences.Ways...),
		harness.Over("host", func(p *hostTransfer) *named[memory.Placement] { return &p.placement }, placements...),
		harness.Over("blocking", func(p *hostTransfer) *bool { return &p.blocking }, false, true),
	).Where(hostTransfer.isDefined).QuickAlso(func(p hostTransfer) bool { return p.placement.value == memory.ReadOnly }),
	Run: func(t *harness.T, p hostTransfer) {
		claims := sequences.Survey(t, false)
		// Drivers take other paths for what is small, for what fills pages, and for a whole object.
		for _, size := range []named[int]{{"small", small}, {"pages", 16 << 10}, {"large", 256 << 10}} {
			for _, span := range []named[sequences.Span]{{"whole", sequences.Whole}, {"part", sequences.Inner}} {
				t.Sub(size.name+" "+span.name, func() {
					c := sequences.Compose(t.Rand(), claims, memory.Queue{})
					step := c.Use(p.way, c.Ready(c.Shape(p.kind, size.value)), span.value)
					step.Placement, step.Blocking = p.placement.value, p.blocking
					c.Do(step)
					c.Check(t)
				})
			}
		}
	},
}
