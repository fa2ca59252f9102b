package catalogue

import (
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// immutableObjects imitates cl_ext_immutable_memory_objects with ordinary objects, which it refuses to change.
type immutableObjects struct {
	next        cl.Driver
	isImmutable map[cl.Handle]bool
}

func imitateImmutableObjects(next cl.Driver) cl.Driver {
	return immutableObjects{next, map[cl.Handle]bool{}}
}

func (d immutableObjects) has(object *cl.Arg) bool {
	return object != nil && d.isImmutable[cl.Handle(object.Value)]
}

func (d immutableObjects) Do(c *cl.Call) {
	switch f := string(c.Func); {
	case strings.HasPrefix(f, "clCreateBuffer"), strings.HasPrefix(f, "clCreateImage"), f == "clCreateSubBuffer":
		d.create(c)
	case f == "clSVMAlloc" && cl.MemFlags(c.Arg("flags").Value)&cl.MemImmutableEXT != 0:
		c.Result = 0
	case f == "clGetSupportedImageFormats" && cl.MemFlags(c.Arg("flags").Value) == cl.MemImmutableEXT:
		d.doWithFlags(c, cl.MemReadOnly)
	case f == "clGetMemObjectInfo" && d.has(c.Arg("memobj")) &&
		cl.Param(c.Arg("param_name").Value) == cl.MemObjectFlags:
		flags := cl.MemFlags(cl.Uint(ask(d.next, c.Func, *c.Arg("memobj"), cl.MemObjectFlags)))
		prototype.Answer(c, cl.Bytes([]cl.MemFlags{flags | cl.MemImmutableEXT}))
	case d.changesAnImmutableObject(c):
		c.Code = cl.InvalidOperation
	default:
		d.next.Do(c)
	}
}

// doWithFlags makes a call with other flags, which the caller does not see.
func (d immutableObjects) doWithFlags(c *cl.Call, flags cl.MemFlags) {
	given := *c.Arg("flags")
	*c.Arg("flags") = cl.Int(flags)
	d.next.Do(c)
	*c.Arg("flags") = given
}

func (d immutableObjects) create(c *cl.Call) {
	const writable = cl.MemReadWrite | cl.MemWriteOnly | cl.MemHostWriteOnly
	flags := cl.MemFlags(c.Arg("flags").Value)
	isImmutable := flags&cl.MemImmutableEXT != 0 || d.has(c.Arg("buffer"))
	hasContent := flags&(cl.MemCopyHostPtr|cl.MemUseHostPtr) != 0 || c.Func == "clCreateSubBuffer"
	if desc := c.Arg("image_desc"); desc != nil && len(desc.Block.Links) > 0 && desc.Block.Links[0].Handle != 0 {
		hasContent = true
		if d.isImmutable[desc.Block.Links[0].Handle] && !isImmutable {
			c.Code = cl.InvalidValue
			return
		}
	}
	if isImmutable && (flags&writable != 0 || !hasContent) {
		c.Code = cl.InvalidValue
		return
	}
	d.doWithFlags(c, flags&^cl.MemImmutableEXT)
	d.isImmutable[c.Result] = isImmutable && c.Result != 0
}

func (d immutableObjects) changesAnImmutableObject(c *cl.Call) bool {
	f := string(c.Func)
	writes := strings.HasPrefix(f, "clEnqueueWrite") || strings.HasPrefix(f, "clEnqueueFill")
	if flags := c.Arg("map_flags"); flags != nil {
		writes = cl.MapFlags(flags.Value)&(cl.MapWrite|cl.MapWriteInvalidateRegion) != 0
	}
	return d.has(c.Arg("dst_buffer")) || d.has(c.Arg("dst_image")) ||
		writes && (d.has(c.Arg("buffer")) || d.has(c.Arg("image")))
}
