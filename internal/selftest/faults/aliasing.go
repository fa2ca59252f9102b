package faults

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults are in memory objects that share storage, such as a sub-buffer and its parent. before and after
// change a call's arguments and results. x.Origin gives the call that created an object.

var withImages = []harness.Need{harness.Images()}

// parentOf gives the buffer or image that a new image is made from, or NULL.
func parentOf(c prototype.CreateImage) *cl.Arg { return firstPointer(c.ImageDesc) }

func setParent(c prototype.CreateImage, mem cl.Arg) {
	desc := *c.ImageDesc.Block
	desc.Links = []cl.Link{{Offset: desc.Links[0].Offset, Handle: cl.Handle(mem.Value)}}
	*c.ImageDesc = cl.Pointer(&desc)
}

// zeroFill is a command that clears the start of a buffer.
func zeroFill(m prototype.Command, buffer cl.Arg, size uint64) *cl.Call {
	return m.Call("clEnqueueFillBuffer", buffer, cl.Data([]byte{0}), cl.Int(1), cl.Int(0), cl.Int(size))
}

var aliasing = needing([]Fault{
	{
		Name: "commands/sub-buffer-starts-at-its-parent",
		Inject: before(func(_ *Injector, c prototype.CreateSubBuffer) {
			if region := view[int](c.BufferCreateInfo); len(region) == 2 && region[0] > 1 {
				edit[int](c.BufferCreateInfo)[0] = 0
			}
		}),
	},
	{
		Name: "commands/image-over-a-sub-buffer-starts-at-its-parent", Needs: withImages,
		Inject: before(func(x *Injector, c prototype.CreateImage) {
			if sub, ok := prototype.As[prototype.CreateSubBuffer](x.Origin(parentOf(c))); ok {
				setParent(c, *sub.Buffer)
			}
		}),
	},
	{
		Name: "commands/image-over-a-buffer-is-a-copy", Needs: withImages,
		Inject: before(func(x *Injector, c prototype.CreateImage) {
			made, ok := prototype.As[prototype.CreateBuffer](x.Origin(parentOf(c)))
			if ok && made.Flags.Value&uint64(cl.MemUseHostPtr) == 0 {
				setParent(c, x.call(made.Func, made.Args...))
			}
		}),
	},
	{
		Name: "commands/image-is-as-wide-as-its-buffer", Needs: withImages,
		Inject: before(func(x *Injector, c prototype.CreateImage) {
			const texelSize = 4
			made, ok := prototype.As[prototype.CreateBuffer](x.Origin(parentOf(c)))
			if ok && cl.MemKind(view[int](c.ImageDesc)[descKind]) == cl.MemObjectImage1DBuffer {
				edit[int](c.ImageDesc)[descWidth] = int(made.Size.Value) / texelSize
			}
		}),
	},
	{
		Name: "commands/migration-clears-a-sub-buffer",
		Inject: func(x *Injector, call *cl.Call) {
			if c, ok := prototype.As[prototype.EnqueueMigrateMemObjects](call); ok {
				if sub, ok := prototype.As[prototype.CreateSubBuffer](x.Origin(firstPointer(c.MemObjects))); ok {
					size := view[uint64](sub.BufferCreateInfo)[1]
					x.replace(call, zeroFill(prototype.CommandOf(call), *firstPointer(c.MemObjects), size))
					return
				}
			}
			x.Do(call)
		},
	},
	{
		Name: "commands/used-host-memory-is-copied",
		Inject: before(func(_ *Injector, c prototype.CreateBuffer) {
			if cl.MemFlags(c.Flags.Value) == cl.MemReadWrite|cl.MemUseHostPtr {
				*c.Flags = cl.Int(cl.MemReadWrite | cl.MemCopyHostPtr)
			}
		}),
	},
	{
		Name: "commands/image-write-stores-to-its-source", Needs: withImages,
		Inject: after(func(x *Injector, c prototype.EnqueueWriteImage) {
			if c.Code == cl.Success && c.Blocks() {
				sameArguments := prototype.OwnArguments(c.Call)
				x.Do(prototype.WithoutEvents(c.CommandQueue).Call("clEnqueueReadImage", sameArguments...))
			}
		}),
	},
	{
		Name: "commands/mapped-rows-are-too-close", Needs: withImages,
		Inject: after(func(_ *Injector, c prototype.EnqueueMapImage) { view[int](c.ImageRowPitch)[0] = 1 }),
	},
	{
		Name: "commands/sub-buffer-needs-only-word-alignment",
		Inject: before(func(_ *Injector, c prototype.CreateSubBuffer) {
			if region := view[int](c.BufferCreateInfo); len(region) > 0 && region[0]%4 == 0 {
				edit[int](c.BufferCreateInfo)[0] &^= 127
			}
		}),
	},
	{
		Name:   "commands/overlapping-copy-has-another-code",
		Inject: changingCode("clEnqueueCopyBuffer", cl.MemCopyOverlap, cl.InvalidValue),
	},
}, withQueueProperties...)
