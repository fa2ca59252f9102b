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
}

// aliases writes through one object in every way, and reads through the other in every way.
var aliases = harness.Test[aliasing]{
	Name: "commands/alias",
	Rule: harness.API("Memory Model: Memory Objects"),
	Params: harness.Cross(
		harness.Over("", func(p *aliasing) *stack { return &p.stack }, stacks...),
		harness.Over("writer", func(p *aliasing) *named[bool] { return &p.upperWrites }, named[bool]{"lower", false}, named[bool]{"upper", true}),
		harness.Over("primed", func(p *aliasing) *bool { return &p.primed }, false, true),
		harness.Over("devices", func(p *aliasing) *devices { return &p.devices }, oneDevice, twoDevices, migrating),
		harness.Over("source", func(p *aliasing) *named[memory.Source] { return &p.source }, sources[1:3]...),
	).QuickAlso(func(p aliasing) bool { return p.primed && p.devices == oneDevice && p.source.value == memory.Copied }),
	Covers: func(p aliasing) []string {
		if p.stack.kinds[0] == memory.Buffer && p.stack.top() == memory.Image2D {
			return []string{"cl_khr_image2d_from_buffer"}
		}
		return nil
	},
	Program: func(p aliasing) string { return programOf(p.stack.top()) },
	Run: func(t *harness.T, p aliasing) {
		claims := sequences.Survey(t, p.devices != oneDevice)
		writer, reader := p.stack.samples()
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		for _, write := range sequences.WaysTo(writer) {
			for _, read := range sequences.WaysTo(reader) {
				if write.Writes && !read.Writes {
					p.check(t, claims, write, read)
				}
			}
		}
	},
}

func (p aliasing) check(t *harness.T, claims sequences.Claims, write, read sequences.Way) {
	t.Sub(write.Name+" "+read.Name, func() {
		queues := []memory.Queue{{}}
		if p.devices != oneDevice {
			queues = append(queues, memory.Queue{OnPeer: true})
		}
		c, readers := sequences.Compose(t.Rand(), claims, queues...), len(queues)-1
		writer, reader := p.stack.pair(c, p.source.value)
		upper := reader
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		if p.primed {
			c.Follow(c.UseAround(read, reader, upper), readers)
		}
		c.Follow(c.UseAround(write, writer, upper), 0)
		if p.devices == migrating {
			c.Follow(memory.Step{Op: memory.Migrate, To: memory.Place{Object: reader}}, readers)
		}
		c.Follow(c.UseAround(read, reader, upper), readers)
		c.Check(t)
	})
}
