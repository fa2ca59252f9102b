package commands

import (
	"clconform/harness"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file tests objects that share memory. Each subcase builds a sequence of commands, which runs on the device and
// on the model in reference/memory, and the data must agree. A way is one method to read or write an object, such as a
// copy, a map or a kernel. The lower object is the root, and the upper one is derived from it.

// An aliasChain lists kinds of objects that share memory. The first is the root, which owns the memory. Each other one
// is created from the one before it, as a sub-buffer is from a buffer.
type aliasChain struct {
	name  string
	kinds []memory.Kind
	twice bool // the test uses two objects of the last kind, instead of the root and the last

	addressed bool // the root is a buffer with a device address
	recorded  bool // the write goes through a command-buffer, and the read may too
}

func (s aliasChain) String() string { return s.name }

func (s aliasChain) top() memory.Kind { return s.kinds[len(s.kinds)-1] }

var aliasChains = []aliasChain{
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

// make creates the objects of the chain, starting with the root.
func (s aliasChain) make(c *sequences.Composer, source memory.Source) []memory.ObjectID {
	root := c.Shape(s.kinds[0], c.ParentSize())
	root.Source, root.Addressed = source, s.addressed
	if root.Kind.IsImage() && len(s.kinds) > 1 {
		root.Format = memory.Unorm8
	}
	ids := []memory.ObjectID{c.Ready(root)}
	for i, kind := range s.kinds[1:] {
		ids = append(ids, c.Make(c.Over(kind, ids[i])))
	}
	return ids
}

// pair returns two objects that share memory.
func (s aliasChain) pair(c *sequences.Composer, source memory.Source) (lower, upper memory.ObjectID) {
	ids := s.make(c, source)
	lower, upper = ids[0], ids[len(ids)-1]
	if s.twice {
		shorter := c.Object(upper)
		shorter.Size[0]--
		lower = c.Make(shorter)
	}
	return lower, upper
}

// exampleObjects returns objects of the same kinds as [aliasChain.pair], to find out which ways can access them.
func (s aliasChain) exampleObjects() (lower, upper memory.Object) {
	lower, upper = exampleObject(s.kinds[0]), exampleObject(s.top())
	switch {
	case s.twice:
		lower = upper
	case lower.Kind.IsImage():
		lower.Format, upper.Format = memory.Unorm8, memory.SRGB8
	}
	return lower, upper
}

func (s aliasChain) ways(o memory.Object) []sequences.Way {
	if s.recorded {
		return sequences.Suitable(o, sequences.Ways, sequences.RecordedWays)
	}
	return sequences.WaysTo(o)
}

// devices says whether the device under test, or a second device in its context, reads what was written.
type devices string

const (
	oneDevice  devices = "one"
	twoDevices devices = "two"
	migrating  devices = "two_migrating" // the object is first migrated to the second device
)

type aliasing struct {
	chain       aliasChain
	upperWrites named[bool] // the derived (upper) object is written and the root (lower) is read, not the reverse
	primed      bool        // the object is also read before the write, so that a driver may cache the old content
	devices     devices
	source      named[memory.Source]

	write, read sequences.Way // how the subcase writes one object, and reads the other
	claims      sequences.Claims
}

var writers = []named[bool]{{"lower", false}, {"upper", true}}

func aliasings(chains []aliasChain, readers ...devices) harness.Params[aliasing] {
	return harness.Combine(func(p *aliasing) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.chain, chains...),
			harness.Vary("writer", &p.upperWrites, writers...),
			harness.Vary("primed", &p.primed, false, true),
			harness.Vary("devices", &p.devices, readers...),
			// CL_MEM_COPY_HOST_PTR and CL_MEM_USE_HOST_PTR.
			harness.Vary("source", &p.source, sources[1:3]...),
		}
	})
}

// aliases checks that a write through one object is visible through another that shares its memory. It combines every
// way to write with every way to read.
var aliases = harness.Test[aliasing]{
	Name: "commands/alias",
	Rule: harness.API("Memory Model: Memory Objects"),
	// QuickAlso adds cases to the quick profile.
	Params: aliasings(aliasChains, oneDevice, twoDevices, migrating).QuickAlso(func(p aliasing) bool {
		return p.primed && p.devices == oneDevice && p.source.value == memory.Copied
	}),
	Subcases: harness.Combine(func(p *aliasing) harness.Fields {
		writer, reader := p.chain.exampleObjects()
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		return harness.Fields{
			harness.Vary("", &p.write, p.chain.ways(writer)...),
			harness.Vary("", &p.read, p.chain.ways(reader)...),
		}
	}).Where(func(p aliasing) bool {
		return p.write.Writes && !p.read.Writes && p.write.Recorded == p.chain.recorded
	}),
	Covers: func(p aliasing) []string {
		if p.chain.kinds[0] == memory.Buffer && p.chain.top() == memory.Image2D {
			return []string{"cl_khr_image2d_from_buffer"}
		}
		return nil
	},
	Program: func(p aliasing) string { return programOf(p.chain.top()) },
	Setup:   func(t *harness.T, p *aliasing) { p.claims = sequences.Survey(t, p.devices != oneDevice) },
	Run: func(t *harness.T, p aliasing) {
		queues := []memory.Queue{{}}
		if p.devices != oneDevice {
			queues = append(queues, memory.Queue{OnPeer: true})
		}
		c, readerQueue := sequences.Compose(t.Rand(), p.claims, queues...), len(queues)-1
		writer, reader := p.chain.pair(c, p.source.value)
		upper := reader
		if p.upperWrites.value {
			writer, reader = reader, writer
		}
		if p.primed {
			c.Follow(c.UseAround(p.read, reader, upper), readerQueue)
		}
		c.Follow(c.UseAround(p.write, writer, upper), 0)
		if p.devices == migrating {
			c.Follow(memory.Step{Op: memory.Migrate, To: memory.Place{Object: reader}}, readerQueue)
		}
		c.Follow(c.UseAround(p.read, reader, upper), readerQueue)
		c.Check(t)
	},
}
