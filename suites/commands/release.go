package commands

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/reference/texel"
	"clconform/suites/internal/hostcheck"
	"clconform/suites/internal/sequences"
)

// This file releases objects while commands or other objects still use them, and checks that the data stays right. The
// kernel "move" in sequences.Bytes applies memory.Mix to each byte.

var releaseRule = harness.API("Retaining and Releasing Memory Objects")

// part is an object that a case releases.
type part string

const (
	theBuffer    part = "buffer"
	theSubBuffer part = "sub_buffer"
	theImage     part = "image"
	theQueue     part = "queue"
	theKernel    part = "kernel"
	theProgram   part = "program"
	theContext   part = "context"
)

// An order is a sequence in which objects are released.
type order []part

func (o order) String() string {
	names := make([]string, len(o))
	for i, p := range o {
		names[i] = string(p)
	}
	return strings.Join(names, "-")
}

// orders returns every permutation of the parts.
func orders(parts ...part) (all []order) {
	if len(parts) == 0 {
		return []order{nil}
	}
	for i, first := range parts {
		for _, rest := range orders(slices.Concat(parts[:i], parts[i+1:])...) {
			all = append(all, append(order{first}, rest...))
		}
	}
	return all
}

const (
	pendingBytes = 256 << 10 // enough to keep a queue busy while the host releases
	readBytes    = 256
)

// pending is a write, a kernel and a read that have been enqueued and may still be running.
type pending struct {
	context  *cl.Context
	queue    *cl.Queue
	read     *cl.Event             // the event of the read
	host     []byte                // the memory that the read fills
	want     []byte                // what host must hold afterwards
	releases map[part]func() error // the call that releases each object
}

// startPending queues a write of a buffer and a kernel on it, and leaves the read to its caller.
func startPending(t *harness.T, c *cl.Context, buffer *cl.Mem, kernel *cl.Kernel) *pending {
	const key, items = 7, 64
	p := &pending{context: c, queue: harness.Must(c.NewQueue(0))}
	p.releases = map[part]func() error{theQueue: p.queue.Release, theKernel: kernel.Release}
	data := t.Random(pendingBytes)
	p.host, p.want = c.HostMemory(readBytes, 0), slices.Clone(data[:readBytes])
	for i, b := range p.want[:items] {
		p.want[i] = memory.Mix(b, key)
	}
	harness.Must(p.queue.Submit(cl.Way{}, func() error { return buffer.Write(0, data) }))
	harness.Must(p.queue.Submit(cl.Way{}, func() error {
		start := cl.Value[int32](0)
		extent := cl.Range{Global: []int{items}, Local: []int{1}}
		return kernel.Launch(extent, cl.Value[uint32](key), buffer, start, buffer, start)
	}))
	return p
}

func (p *pending) release(parts ...part) {
	for _, part := range parts {
		harness.Do(p.releases[part]())
	}
}

func (p *pending) check(t *harness.T) {
	harness.Do(p.context.Wait(p.read))
	t.Equal("a pending command goes wrong when its objects are released", harness.Uint8, p.host, p.want,
		func(int) string { return "" })
}

// pendingRelease is a case of releaseMemory.
type pendingRelease struct {
	upper part  // the object that is read, which is created from the buffer
	order order // the order in which the subcase releases the objects
}

// releaseMemory releases every object that pending commands use, in every order. The commands must still complete
// correctly.
var releaseMemory = harness.Test[pendingRelease]{
	Name: "commands/lifetime/pending",
	Rule: releaseRule,
	Params: harness.Combine(func(r *pendingRelease) harness.Fields {
		return harness.Fields{harness.Vary("read", &r.upper, theSubBuffer, theImage)}
	}),
	Subcases: harness.Combine(func(r *pendingRelease) harness.Fields {
		return harness.Fields{harness.Vary("", &r.order, orders(theBuffer, r.upper, theKernel, theQueue)...)}
	}),
	Program: func(pendingRelease) string { return programOf(memory.Buffer) },
	Run: func(t *harness.T, r pendingRelease) {
		buffer := harness.Must(t.CL().NewBuffer(cl.MemReadWrite, pendingBytes, nil))
		mem, read := createFromBuffer(t, buffer, r.upper)
		p := startPending(t, t.CL(), buffer, t.Kernel(sequences.Bytes, "", "move"))
		p.releases[theBuffer], p.releases[r.upper] = buffer.Release, mem.Release
		p.read = harness.Must(p.queue.Submit(cl.Way{Event: true}, func() error { return read(p.host) }))
		ended := harness.Must(p.read.SetCallback(cl.Complete))
		p.release(r.order...)
		if !t.Failed() {
			hostcheck.Called(t, ended) // releasing a queue flushes it, as a wait would
		}
		p.check(t)
	},
}

func createFromBuffer(t *harness.T, buffer *cl.Mem, upper part) (mem *cl.Mem, read func(into []byte) error) {
	if upper == theSubBuffer {
		mem = harness.Must(subBuffer(buffer, cl.MemReadWrite, 0, readBytes))
		return mem, func(into []byte) error { return mem.Read(0, into) }
	}
	t.Require(harness.Images())
	const texels = readBytes / 4
	desc := &cl.ImageDesc{Kind: cl.MemObjectImage1DBuffer, Width: texels, Buffer: buffer}
	mem = harness.Must(t.CL().NewImage(cl.MemReadWrite, &rgba8, desc, nil))
	return mem, func(into []byte) error { return mem.ReadImage(cl.Box{Region: [3]int{texels, 1, 1}}, 0, 0, into) }
}

// parentRelease is a case of releaseParent.
type parentRelease struct {
	chain aliasChain

	way    sequences.Way // how the subcase accesses the object
	claims sequences.Claims
}

// releaseParent releases a buffer or tensor, and then accesses its sub-buffer or view in every way.
var releaseParent = harness.Test[parentRelease]{
	Name: "commands/lifetime/orphan",
	Rule: releaseRule,
	Params: harness.Combine(func(o *parentRelease) harness.Fields {
		return harness.Fields{harness.Vary("", &o.chain, aliasChains...)}
	}).Where(func(o parentRelease) bool { return !o.chain.twice && !o.chain.top().IsImage() }),
	Subcases: harness.Combine(func(o *parentRelease) harness.Fields {
		return harness.Fields{harness.Vary("", &o.way, sequences.Ways...)}
	}),
	Program: func(o parentRelease) string { return programOf(o.chain.top()) },
	Setup:   func(t *harness.T, o *parentRelease) { o.claims = sequences.Survey(t, false) },
	Run: func(t *harness.T, o parentRelease) {
		c := sequences.Compose(t.Rand(), o.claims, memory.Queue{})
		parent, child := o.chain.pair(c, memory.Copied)
		c.Do(memory.Step{Op: memory.Release, To: memory.Place{Object: parent}})
		c.Follow(c.Use(o.way, child, sequences.Inner), 0)
		c.Check(t)
	},
}

// rgba8 is a format that every device with images has.
var rgba8 = cl.Format{Order: uint32(texel.RGBA), Type: uint32(texel.UnsignedInt8)}

var contextParts = []part{theContext, theProgram, theKernel, theBuffer, theQueue}

// releaseContext is like releaseMemory, but also releases a context and a program of its own. Commands may be
// terminated once the context has no object left, so the last release comes after the wait.
var releaseContext = harness.Test[order]{
	Name: "commands/lifetime/context",
	Rule: harness.API("Contexts"),
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Each("order", orders(contextParts...)...).QuickAmong(func(o order) bool {
		return slices.Equal(o, contextParts) || o.String() == "queue-buffer-kernel-program-context"
	}),
	Needs:   harness.Always[order](harness.Compiler()),
	Program: order.String,
	Run: func(t *harness.T, o order) {
		c := harness.Must(t.CL().NewContext(t.Device()))[0]
		program := harness.Must(c.Build(sequences.Bytes, t.BuildOptions("")))
		buffer := harness.Must(c.NewBuffer(cl.MemReadWrite, pendingBytes, nil))
		p := startPending(t, c, buffer, harness.Must(program.Kernel("move")))
		p.releases[theContext] = c.Release
		p.releases[theProgram] = program.Release
		p.releases[theBuffer] = buffer.Release
		p.read = harness.Must(p.queue.Submit(cl.Way{Event: true}, func() error { return buffer.Read(0, p.host) }))
		harness.Do(p.queue.Flush())
		last := len(o) - 1
		p.release(o[:last]...)
		p.check(t)
		p.release(o[last])
	},
}
