package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

var bufferFunctions = slices.Concat(
	section(harness.API("Creating Buffer Objects"),
		function{name: "clCreateBuffer", valid: withInt("size", bufferSize), errors: badBuffers},
		function{
			name: "clCreateBufferWithProperties", valid: withInt("size", bufferSize),
			errors: append([]badCall{unknownMemProperty}, badBuffers...),
		},
		function{
			name: "clCreateSubBuffer", valid: func(s fixture) args { return regionOf(s.buffer(), 0, 4) },
			errors: []badCall{
				// The text lists no error for this.
				bad("unknown_flags", withInt("flags", unknownBit), cl.InvalidValue).undetected(),
				bad("unknown_type", withInt("buffer_create_type", unknownValue), cl.InvalidValue),
				bad("size_that_wraps", func(s fixture) args {
					parent := s.create("clCreateBuffer", args{"size": cl.Int(2 * s.alignment())})
					return regionOf(parent, s.alignment(), -s.alignment()/2)
				}, cl.InvalidValue, cl.InvalidBufferSize),
				bad("origin_past_the_end", func(s fixture) args {
					return regionOf(s.buffer(), max(s.alignment(), bufferSize), 4)
				}, cl.InvalidValue),
			},
		},
	),
	section(harness.API("Reading, Writing and Copying Buffer Objects"),
		function{
			name: "clEnqueueReadBuffer", command: cl.CommandReadBuffer,
			valid: hostTransfer, errors: append(nulls("ptr"), badRanges("offset")),
		},
		function{
			name: "clEnqueueWriteBuffer", command: cl.CommandWriteBuffer,
			valid: hostTransfer, errors: append(nulls("ptr"), badRanges("offset")),
		},
		function{
			name: "clEnqueueReadBufferRect", command: cl.CommandReadBufferRect,
			valid:  hostRect,
			errors: append(badHostRects(), hostAccess("buffer", fixture.bufferWith, cl.MemHostWriteOnly)),
		},
		function{
			name: "clEnqueueWriteBufferRect", command: cl.CommandWriteBufferRect,
			valid:  hostRect,
			errors: append(badHostRects(), hostAccess("buffer", fixture.bufferWith, cl.MemHostReadOnly)),
		},
		function{
			name: "clEnqueueCopyBuffer", command: cl.CommandCopyBuffer,
			valid: func(s fixture) args { return s.twoBuffers().and(args{"size": cl.Int(8)}) },
			errors: []badCall{
				badRanges("src_offset", "dst_offset"),
				bad("onto_itself", fixture.sameBuffer, cl.MemCopyOverlap),
				bad("onto_an_earlier_part", func(s fixture) args {
					return s.sameBuffer().and(args{"src_offset": cl.Int(7)})
				}, cl.MemCopyOverlap),
			},
		},
		function{
			name: "clEnqueueCopyBufferRect", command: cl.CommandCopyBufferRect,
			valid: func(s fixture) args {
				return s.twoBuffers().and(args{"src_origin": origin, "dst_origin": origin, "region": cube})
			},
			errors: append(nullCoordinates("src_origin", "dst_origin", "region"),
				emptyRegions, badPitches("src", "dst"), badExtents("src", "dst"),
				bad("onto_itself", fixture.sameBuffer, cl.MemCopyOverlap),
				bad("other_pitches_in_one_buffer", func(s fixture) args {
					return s.sameBuffer().and(args{
						"dst_origin": sizes(0, 0, 4), "dst_row_pitch": cl.Int(4), "dst_slice_pitch": cl.Int(16),
					})
				}, cl.InvalidValue),
			),
		},
	),
	section(harness.API("Filling Buffer Objects"), function{
		name: "clEnqueueFillBuffer", command: cl.CommandFillBuffer,
		valid:  func(s fixture) args { return filling.and(args{"buffer": s.buffer()}) },
		errors: append(badPatterns(), badRanges("offset")),
	}),
	section(harness.API("Mapping Buffer Objects"), function{
		name: "clEnqueueMapBuffer", command: cl.CommandMapBuffer,
		valid: func(s fixture) args { return mapping(s.buffer(), cl.MapRead) },
		undo:  unmap("buffer"),
		errors: []badCall{
			badRanges("offset"),
			bad("write_and_invalidate", withInt("map_flags", cl.MapWrite|cl.MapWriteInvalidateRegion), cl.InvalidValue),
			// The section "Accessing Mapped Regions of a Memory Object" also calls this undefined.
			bad("overlapping_for_writing", func(s fixture) args {
				twice := mapping(s.buffer(), cl.MapWrite)
				s.call("clEnqueueMapBuffer", twice)
				return twice
			}, cl.InvalidOperation).undetected(),
		},
	}),
	section(harness.API("Unmapping Mapped Memory Objects"), function{
		name: "clEnqueueUnmapMemObject", command: cl.CommandUnmapMemObject,
		valid: func(s fixture) args {
			buffer := s.buffer()
			return args{"memobj": buffer, "mapped_ptr": s.create("clEnqueueMapBuffer", mapping(buffer, cl.MapRead))}
		},
		errors: append(nulls("mapped_ptr"),
			bad("pointer_of_another_buffer", on("memobj", fixture.buffer), cl.InvalidValue),
			bad("memobj_of_another_context", queueOfAnotherContext.change, cl.InvalidContext),
		),
	}),
	section(harness.API("Migrating Memory Objects"), function{
		name: "clEnqueueMigrateMemObjects", command: cl.CommandMigrateMemObjects,
		valid: func(s fixture) args {
			return args{
				"num_mem_objects": cl.Int(2), "mem_objects": handles(handleOf(s.buffer()), handleOf(s.buffer())),
			}
		},
		errors: []badCall{bad("second_of_another_context", func(s fixture) args {
			return args{"mem_objects": handles(handleOf(s.buffer()), handleOf(s.otherContext().buffer()))}
		}, cl.InvalidContext)},
	}),
	section(harness.API("Retaining and Releasing Memory Objects"), append(
		counting("clRetainMemObject", "clReleaseMemObject", fixture.buffer),
		function{name: "clSetMemObjectDestructorCallback", valid: func(s fixture) args {
			buffer := s.buffer()
			return notifying(s.NewCallback(cl.DestructorCallback, handleOf(buffer))).and(args{"memobj": buffer})
		}},
	)...),
	section(harness.API("Memory Object Queries"),
		function{name: "clGetMemObjectInfo", valid: asking(cl.MemSize, on("memobj", fixture.buffer))},
	),
)

// alignment is the multiple of bytes at which a sub-buffer may start.
func (s fixture) alignment() int { return s.Device.Int(cl.DeviceMemBaseAddrAlign) / 8 }

var unknownMemProperty = bad("unknown_property", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidProperty)

var badHostPointers = []badCall{
	bad("use_without_host_ptr", withInt("flags", cl.MemUseHostPtr), cl.InvalidHostPtr),
	bad("host_ptr_without_flag",
		fixed(args{"flags": cl.Int(cl.MemAllocHostPtr), "host_ptr": hostBytes(2 * bufferSize)}), cl.InvalidHostPtr),
}

var badBuffers = slices.Concat(badHostPointers, []badCall{
	bad("empty", withInt("size", 0), cl.InvalidBufferSize),
	bad("too_large", tooLarge, cl.InvalidBufferSize),
	bad("larger_than_its_svm", func(s fixture) args {
		return args{"flags": cl.Int(cl.MemUseHostPtr), "host_ptr": cl.Data(s.svm()), "size": cl.Int(bufferSize + 1)}
	}, cl.InvalidBufferSize).needing(hasSVM).newIn30(),
})

// tooLarge is a size above CL_DEVICE_MAX_MEM_ALLOC_SIZE. A driver may accept it by mistake, so it is either within the
// memory that a case may use, or more than any machine can address.
func tooLarge(s fixture) args {
	if size := s.Device.Int(cl.DeviceMaxMemAllocSize) + 1; size <= s.t.MemoryLimit() {
		return args{"size": cl.Int(size)}
	}
	return args{"size": cl.Int(1 << 62)}
}

func hostTransfer(s fixture) args {
	return args{"buffer": s.buffer(), "size": cl.Int(8), "ptr": hostBytes(8)}
}

func (s fixture) twoBuffers() args { return args{"src_buffer": s.buffer(), "dst_buffer": s.buffer()} }

func (s fixture) sameBuffer() args {
	buffer := s.buffer()
	return args{"src_buffer": buffer, "dst_buffer": buffer}
}

// badRanges moves a range of 8 bytes or more out of its buffer, by changing one of the offsets.
func badRanges(offsets ...string) badCall { return outOfBounds(badOffsets(offsets...)...) }

func badOffsets(offsets ...string) (calls []badCall) {
	for _, offset := range offsets {
		calls = append(calls,
			bad(offset+"_past_the_end", withInt(offset, bufferSize-4), cl.InvalidValue),
			bad(offset+"_that_wraps", withInt(offset, -4), cl.InvalidValue))
	}
	return calls
}

// hostAccess replaces a memory object with one whose flags forbid the host's access.
func hostAccess(parameter string, create func(fixture, cl.MemFlags) cl.Arg, flags cl.MemFlags) badCall {
	return bad("without_host_access", func(s fixture) args {
		return args{parameter: create(s, flags)}
	}, cl.InvalidOperation)
}

var (
	origin = sizes(0, 0, 0)
	cube   = sizes(2, 2, 2)
)

func hostRect(s fixture) args {
	return args{
		"buffer": s.buffer(), "buffer_origin": origin, "host_origin": origin, "region": cube, "ptr": hostBytes(64),
	}
}

func badHostRects() []badCall {
	return slices.Concat(nulls("ptr"), nullCoordinates("buffer_origin", "host_origin", "region"),
		[]badCall{emptyRegions, badPitches("buffer", "host"), badExtents("buffer")})
}

var emptyRegions = group("empty_region",
	bad("no_width", with("region", sizes(0, 1, 1)), cl.InvalidValue),
	bad("no_height", with("region", sizes(1, 0, 1)), cl.InvalidValue),
	bad("no_depth", with("region", sizes(1, 1, 0)), cl.InvalidValue),
)

// badPitches breaks a pitch on one side of a copy of the region cube.
func badPitches(sides ...string) badCall {
	var parts []badCall
	for _, side := range sides {
		row, slice := side+"_row_pitch", side+"_slice_pitch"
		parts = append(parts,
			bad("short_"+row, withInt(row, 1), cl.InvalidValue),
			bad("short_"+slice, withInt(slice, 3), cl.InvalidValue),
			// Until OpenCL 3.1 the text for reads and writes had this error only for a pitch that is also too short.
			bad("uneven_"+slice, withInt(slice, 5), cl.InvalidValue).newIn31())
	}
	return group("pitches", parts...)
}

// badExtents moves one side of a copy of the region cube out of its buffer.
func badExtents(sides ...string) badCall {
	var parts []badCall
	for _, side := range sides {
		parts = append(parts,
			bad(side+"_past_the_end", with(side+"_origin", sizes(bufferSize-7, 0, 0)), cl.InvalidValue),
			bad(side+"_slices_past_the_end", withInt(side+"_slice_pitch", bufferSize), cl.InvalidValue))
	}
	return outOfBounds(parts...)
}

var filling = args{"pattern": hostBytes(bufferSize), "pattern_size": cl.Int(4), "size": cl.Int(8)}

func badPatterns() []badCall {
	return append(nulls("pattern"),
		bad("empty_pattern", withInt("pattern_size", 0), cl.InvalidValue),
		bad("pattern_of_256_bytes", fixed(args{"pattern_size": cl.Int(256), "size": cl.Int(256)}), cl.InvalidValue),
	)
}

func mapping(buffer cl.Arg, flags cl.MapFlags) args {
	return args{"buffer": buffer, "map_flags": cl.Int(flags), "size": cl.Int(8)}
}

// unmap undoes a map command, whose memory object is in the named parameter.
func unmap(parameter string) func(fixture, result) {
	return func(s fixture, r result) {
		s.call("clEnqueueUnmapMemObject", args{"memobj": *r.Arg(parameter), "mapped_ptr": cl.Object(r.Result)})
	}
}
