package faults

import (
	"clconform/harness"
	"clconform/harness/cl"
)

var withImages = []harness.Need{harness.Images()}

// under is the object that a new image lies over, or NULL.
func (c clCreateImage) under() *cl.Arg { return follow(c.ImageDesc) }

func (c clCreateImage) layOver(mem cl.Arg) {
	desc := *c.ImageDesc.Block
	desc.Links = []cl.Link{{Offset: desc.Links[0].Offset, Handle: cl.Handle(mem.Value)}}
	*c.ImageDesc = cl.Pointer(&desc)
}

// zeroFill is a command that clears the start of a buffer.
func zeroFill(m command, buffer cl.Arg, size uint64) *cl.Call {
	return m.call("clEnqueueFillBuffer", buffer, cl.Data([]byte{0}), cl.Int(1), cl.Int(0), cl.Int(size))
}

var aliasing = needing([]Fault{
	{
		Name: "commands/sub-buffer-starts-at-its-parent",
		Inject: before(func(_ *Injector, c clCreateSubBuffer) {
			if region := view[int](c.BufferCreateInfo); len(region) == 2 && region[0] > 1 {
				edit[int](c.BufferCreateInfo)[0] = 0
			}
		}),
	},
	{
		Name: "commands/image-over-a-sub-buffer-starts-at-its-parent", Needs: withImages,
		Inject: before(func(x *Injector, c clCreateImage) {
			if sub, ok := as[clCreateSubBuffer](x.Origin(c.under())); ok {
				c.layOver(*sub.Buffer)
			}
		}),
	},
	{
		Name: "commands/image-over-a-buffer-is-a-copy", Needs: withImages,
		Inject: before(func(x *Injector, c clCreateImage) {
			if made, ok := as[clCreateBuffer](x.Origin(c.under())); ok && made.Flags.Value&uint64(cl.MemUseHostPtr) == 0 {
				c.layOver(x.call(made.Func, made.Args...))
			}
		}),
	},
	{
		Name: "commands/image-is-as-wide-as-its-buffer", Needs: withImages,
		Inject: before(func(x *Injector, c clCreateImage) {
			const kind, width, texel = 0, 1, 4
			made, ok := as[clCreateBuffer](x.Origin(c.under()))
			if ok && cl.MemKind(view[int](c.ImageDesc)[kind]) == cl.MemObjectImage1DBuffer {
				edit[int](c.ImageDesc)[width] = int(made.Size.Value) / texel
			}
		}),
	},
	{
		Name: "commands/migration-clears-a-sub-buffer",
		Inject: func(x *Injector, call *cl.Call) {
			if c, ok := as[clEnqueueMigrateMemObjects](call); ok {
				if sub, ok := as[clCreateSubBuffer](x.Origin(follow(c.MemObjects))); ok {
					x.replace(call, zeroFill(commandOf(call), *follow(c.MemObjects), view[uint64](sub.BufferCreateInfo)[1]))
					return
				}
			}
			x.Do(call)
		},
	},
	{
		Name: "commands/used-host-memory-is-copied",
		Inject: before(func(_ *Injector, c clCreateBuffer) {
			if cl.MemFlags(c.Flags.Value) == cl.MemReadWrite|cl.MemUseHostPtr {
				*c.Flags = cl.Int(cl.MemReadWrite | cl.MemCopyHostPtr)
			}
		}),
	},
	{
		Name: "commands/image-write-stores-to-its-source", Needs: withImages,
		Inject: after(func(x *Injector, c clEnqueueWriteImage) {
			if c.Code == cl.Success && blocks(c.Call) {
				x.Do(withoutEvents(c.CommandQueue).call("clEnqueueReadImage", c.Args[1:len(c.Args)-3]...))
			}
		}),
	},
	{
		Name: "commands/mapped-rows-are-too-close", Needs: withImages,
		Inject: after(func(_ *Injector, c clEnqueueMapImage) { view[int](c.ImageRowPitch)[0] = 1 }),
	},
	{Name: "commands/overlapping-copy-has-another-code", Inject: recoding("clEnqueueCopyBuffer", cl.MemCopyOverlap, cl.InvalidValue)},
}, ownQueues...)
