package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// This file has the errors that cl_ext_immutable_memory_objects adds to core functions.

var hasImmutableObjects = harness.Extension("cl_ext_immutable_memory_objects")

const immutable = cl.MemImmutableEXT | cl.MemReadOnly

// refusedFor makes a scenario of invalid calls of one core function.
func refusedFor(name cl.Func, calls ...badCall) scenario {
	f := functionNamed(name)
	return scenario{f.String(), append(f.allNeeds(), hasImmutableObjects), func(s fixture) {
		f.checkRefused(s, group("", calls...))
	}}
}

// changing replaces one object of a valid command with an immutable one.
func changing(parameter string, create func(fixture, cl.MemFlags) cl.Arg, more args) badCall {
	return bad(parameter, func(s fixture) args {
		return more.and(args{parameter: create(s, immutable)})
	}, cl.InvalidOperation)
}

func mappedForWriting(parameter string, create func(fixture, cl.MemFlags) cl.Arg) []badCall {
	write := changing(parameter, create, args{"map_flags": cl.Int(cl.MapWrite)})
	invalidate := changing(parameter, create, args{"map_flags": cl.Int(cl.MapWriteInvalidateRegion)})
	write.name, invalidate.name = "write", "invalidate"
	return []badCall{write, invalidate}
}

func badImmutable(name string, flags cl.MemFlags) badCall {
	given := args{"flags": cl.Int(cl.MemImmutableEXT | cl.MemCopyHostPtr | flags), "host_ptr": hostBytes(bufferSize)}
	return bad(name, fixed(given), cl.InvalidValue)
}

var badImmutables = []badCall{
	badImmutable("read_write", cl.MemReadWrite),
	badImmutable("write_only", cl.MemWriteOnly),
	badImmutable("host_write_only", cl.MemHostWriteOnly),
	bad("without_content", withInt("flags", immutable), cl.InvalidValue),
}

func writablePart(name string, flags cl.MemFlags) badCall {
	return bad(name, func(s fixture) args {
		return args{"buffer": s.bufferWith(cl.MemImmutableEXT), "flags": cl.Int(flags)}
	}, cl.InvalidValue)
}

var immutableObjects = scenarios("immutable", harness.API("Creating Buffer Objects"),
	scenario{"flags", needs(hasImmutableObjects), func(s fixture) {
		buffer := s.bufferWith(immutable)
		part := s.create("clCreateSubBuffer", regionOf(buffer, 0, 4))
		check := func(object cl.Arg) {
			seen := make([]byte, 8)
			s.call("clGetMemObjectInfo", parameterValue(cl.MemObjectFlags, cl.Data(seen)).and(args{"memobj": object}))
			bits(immutable, immutable).judge(s, "CL_MEM_FLAGS", seen)
		}
		s.t.Sub("buffer", func() { check(buffer) })
		s.t.Sub("sub-buffer", func() { check(part) })
	}},
	refusedFor("clCreateBuffer", badImmutables...),
	refusedFor("clCreateImage", badImmutables...),
	refusedFor("clCreateSubBuffer", writablePart("read_write", cl.MemReadWrite),
		writablePart("write_only", cl.MemWriteOnly), writablePart("host_write_only", cl.MemHostWriteOnly)),
	refusedFor("clSVMAlloc", bad("immutable", withInt("flags", cl.MemImmutableEXT))),
	refusedFor("clEnqueueWriteBuffer", changing("buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueWriteBufferRect", changing("buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueFillBuffer", changing("buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueCopyBuffer", changing("dst_buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueCopyBufferRect", changing("dst_buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueCopyImageToBuffer", changing("dst_buffer", fixture.bufferWith, nil)),
	refusedFor("clEnqueueMapBuffer", mappedForWriting("buffer", fixture.bufferWith)...),
	refusedFor("clEnqueueWriteImage", changing("image", fixture.imageWith, nil)),
	refusedFor("clEnqueueFillImage", changing("image", fixture.imageWith, nil)),
	refusedFor("clEnqueueCopyImage", changing("dst_image", fixture.imageWith, nil)),
	refusedFor("clEnqueueCopyBufferToImage", changing("dst_image", fixture.imageWith, nil)),
	refusedFor("clEnqueueMapImage", mappedForWriting("image", fixture.imageWith)...),
)
