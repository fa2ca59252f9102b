package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// stack is a root, and kinds that each lie over the one before.
type stack struct {
	name  string
	kinds []memory.Kind
	twice bool // a second object like the top one stands in for the root
}

func (s stack) String() string { return s.name }

func (s stack) top() memory.Kind { return s.kinds[len(s.kinds)-1] }

var stacks = []stack{
	{name: "sub_buffer", kinds: []memory.Kind{memory.Buffer, memory.SubBuffer}},
	{name: "two_sub_buffers", kinds: []memory.Kind{memory.Buffer, memory.SubBuffer}, twice: true},
	{name: "view_of_buffer", kinds: []memory.Kind{memory.Buffer, memory.TensorView}},
	{name: "view_of_tensor", kinds: []memory.Kind{memory.Tensor, memory.TensorView}},
	{name: "1d_over_buffer", kinds: []memory.Kind{memory.Buffer, memory.Image1DBuffer}},
	{name: "1d_over_sub_buffer", kinds: []memory.Kind{memory.Buffer, memory.SubBuffer, memory.Image1DBuffer}},
	{name: "two_1d_over_buffer", kinds: []memory.Kind{memory.Buffer, memory.Image1DBuffer}, twice: true},
	{name: "2d_over_buffer", kinds: []memory.Kind{memory.Buffer, memory.Image2D}},
	{name: "2d_over_sub_buffer", kinds: []memory.Kind{memory.Buffer, memory.SubBuffer, memory.Image2D}},
	{name: "2d_over_2d", kinds: []memory.Kind{memory.Image2D, memory.Image2D}},
}

// make gives the objects from the root up.
func (s stack) make(c *sequences.Composer, source memory.Source) []memory.ObjectID {
	root := c.Shape(s.kinds[0], c.Room())
	if root.Source = source; root.Kind.IsImage() && len(s.kinds) > 1 {
		root.Format = memory.Unorm8
	}
	ids := []memory.ObjectID{c.Ready(root)}
	for i, kind := range s.kinds[1:] {
		ids = append(ids, c.Make(c.Over(kind, ids[i])))
	}
	return ids
}

// pair gives two objects that share memory.
func (s stack) pair(c *sequences.Composer, source memory.Source) (lower, upper memory.ObjectID) {
	ids := s.make(c, source)
	lower, upper = ids[0], ids[len(ids)-1]
	if s.twice {
		shorter := c.Object(upper)
		shorter.Size[0]--
		lower = c.Make(shorter)
	}
	return lower, upper
}

// samples stand for the pair, to tell which ways suit it.
func (s stack) samples() (lower, upper memory.Object) {
	lower, upper = sample(s.kinds[0]), sample(s.top())
	switch {
	case s.twice:
		lower = upper
	case lower.Kind.IsImage():
		lower.Format, upper.Format = memory.Unorm8, memory.SRGB8
	}
	return lower, upper
}

// devices tells who reads what the device under test has written.
type devices string

const (
	oneDevice  devices = "one"
	twoDevices devices = "two"
	migrating  devices = "two_migrating" // the object is sent over first
)

type aliasing struct {
	stack       stack
	upperWrites named[bool]
	primed      bool // the reader has seen the old content
	devices     devices
	source      named[memory.Source]

	write, read sequences.Way // of the subcase
	claims      sequences.Claims
}

var writers = []named[bool]{{"lower", false}, {"upper", true}}

// aliases writes through one object in every way, and reads through the other in every way.
var aliases = harness.Test[aliasing]{
	Name: "commands/alias",
	Rule: harness.API("Memory Model: Memory Objects"),
	Params: harness.Combine(func(p *aliasing) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.stack, stacks...),
			harness.Vary("writer", &p.upperWrites, writers...),
			harness.Vary("primed", &p.primed, false, true),
			harness.Vary("devices", &p.devices, oneDevice, twoDevices, migrating),
			harness.Vary("source", &p.source, sources[1:3]...),
		}
	}).QuickAlso(func(p aliasing) bool { return p.primed && p.devices == oneDevice && p.source.value == memory.Copied }),
	Subcases: harness.Combine(func(p *aliasing) harness.Fields {
		writer, reader := p.stack.samples()
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		return harness.Fields{
			harness.Vary("", &p.write, sequences.WaysTo(writer)...),
			harness.Vary("", &p.read, sequences.WaysTo(reader)...),
		}
	}).Where(func(p aliasing) bool { return p.write.Writes && !p.read.Writes }),
	Covers: func(p aliasing) []string {
		if p.stack.kinds[0] == memory.Buffer && p.stack.top() == memory.Image2D {
			return []string{"cl_khr_image2d_from_buffer"}
		}
		return nil
	},
	Program: func(p aliasing) string { return programOf(p.stack.top()) },
	Setup:   func(t *harness.T, p *aliasing) { p.claims = sequences.Survey(t, p.devices != oneDevice) },
	Run: func(t *harness.T, p aliasing) {
		queues := []memory.Queue{{}}
		if p.devices != oneDevice {
			queues = append(queues, memory.Queue{OnPeer: true})
		}
		c, readers := sequences.Compose(t.Rand(), p.claims, queues...), len(queues)-1
		writer, reader := p.stack.pair(c, p.source.value)
		upper := reader
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		if p.primed {
			c.Follow(c.UseAround(p.read, reader, upper), readers)
		}
		c.Follow(c.UseAround(p.write, writer, upper), 0)
		if p.devices == migrating {
			c.Follow(memory.Step{Op: memory.Migrate, To: memory.Place{Object: reader}}, readers)
		}
		c.Follow(c.UseAround(p.read, reader, upper), readers)
		c.Check(t)
	},
}
