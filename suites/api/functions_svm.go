package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

var svmFunctions = slices.Concat(
	section(harness.API("Shared Virtual Memory"), needing(hasSVM,
		function{
			name: "clSVMAlloc", valid: withInt("size", bufferSize),
			undo:   func(s fixture, r result) { s.call("clSVMFree", args{"svm_pointer": cl.Object(r.Result)}) },
			errors: badAllocations,
		},
		function{name: "clSVMFree"}, // of NULL, which does nothing
		function{
			name: "clEnqueueSVMFree", command: cl.CommandSVMFree,
			valid: func(s fixture) args {
				// The callback replaces the driver's own freeing, so the fixture still owns the allocation.
				callback := s.NewCallback(cl.SVMFreeCallback, s.Queue)
				return svmList(s.svm()).and(args{"pfn_free_func": callback.Function, "user_data": callback.UserData})
			},
			errors: append(badSVMLists, badWaitListsOfFree, lacking(hasSVM, fixed(nil), cl.InvalidOperation)),
		},
		function{
			name: "clEnqueueSVMMemcpy", command: cl.CommandSVMMemcpy,
			valid: func(s fixture) args {
				return args{"dst_ptr": cl.Data(s.svm()), "src_ptr": hostBytes(8), "size": cl.Int(8)}
			},
			errors: append(nulls("src_ptr"),
				bad("onto_an_earlier_part", func(s fixture) args {
					svm := s.svm()
					return args{"dst_ptr": cl.Data(svm), "src_ptr": cl.Data(svm[7:])}
				}, cl.MemCopyOverlap),
				withoutSVM(args{"dst_ptr": hostBytes(8), "src_ptr": hostBytes(8), "size": cl.Int(8)}),
			),
		},
		function{
			name: "clEnqueueSVMMemFill", command: cl.CommandSVMMemfill,
			valid: func(s fixture) args { return filling.and(args{"svm_ptr": cl.Data(s.svm())}) },
			errors: slices.Concat(nulls("svm_ptr"), badPatterns(), []badCall{
				withoutSVM(filling.and(args{"svm_ptr": hostBytes(8)})),
			}),
		},
		function{
			name: "clEnqueueSVMMap", command: cl.CommandSVMMap,
			valid: func(s fixture) args { return svmMapping(cl.Data(s.svm())) },
			undo:  func(s fixture, r result) { s.call("clEnqueueSVMUnmap", args{"svm_ptr": *r.Arg("svm_ptr")}) },
			errors: []badCall{
				bad("read_and_invalidate", withInt("flags", cl.MapRead|cl.MapWriteInvalidateRegion), cl.InvalidValue),
				withoutSVM(svmMapping(hostBytes(8))),
			},
		},
		function{
			name: "clEnqueueSVMUnmap", command: cl.CommandSVMUnmap,
			valid: func(s fixture) args {
				svm := cl.Data(s.svm())
				s.call("clEnqueueSVMMap", svmMapping(svm))
				return args{"svm_ptr": svm}
			},
			errors: []badCall{withoutSVM(args{"svm_ptr": hostBytes(8)})},
		},
		function{
			name: "clEnqueueSVMMigrateMem", command: cl.CommandSVMMigrateMem,
			valid: func(s fixture) args { return svmList(s.svm()) },
			errors: append(badSVMLists,
				bad("past_the_end", with("sizes", sizes(bufferSize+1)), cl.InvalidValue),
				withoutSVM(svmList(make([]byte, 8))),
			),
		},
	)...),
	section(harness.API("Creating Pipe Objects"), function{
		name: "clCreatePipe", needs: needs(hasPipes), valid: fixed(smallPipe),
		errors: []badCall{
			bad("read_only", withInt("flags", cl.MemReadOnly), cl.InvalidValue),
			bad("properties", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
			bad("empty_packets", withInt("pipe_packet_size", 0), cl.InvalidPipeSize),
			bad("no_packets", withInt("pipe_max_packets", 0), cl.InvalidPipeSize),
			bad("packets_too_large", func(s fixture) args {
				return args{"pipe_packet_size": cl.Int(s.Device.Int(cl.DevicePipeMaxPacketSize) + 1)}
			}, cl.InvalidPipeSize),
			lacking(hasPipes, fixed(smallPipe), cl.InvalidOperation),
		},
	}),
	section(harness.API("Pipe Object Queries"), function{
		name: "clGetPipeInfo", needs: needs(hasPipes), valid: asking(cl.PipePacketSize, on("pipe", fixture.pipe)),
		errors: []badCall{
			lacking(hasPipes, asking(cl.PipePacketSize, on("pipe", fixture.buffer)), cl.InvalidMemObject),
		},
	}),
)

var smallPipe = args{"pipe_packet_size": cl.Int(4), "pipe_max_packets": cl.Int(16)}

func (s fixture) pipe() cl.Arg { return s.create("clCreatePipe", smallPipe) }

func withoutSVM(given args) badCall { return lacking(hasSVM, fixed(given), cl.InvalidOperation) }

func svmMapping(svm cl.Arg) args {
	return args{"flags": cl.Int(cl.MapRead), "svm_ptr": svm, "size": cl.Int(8)}
}

// pointers is an array of pointers to memory.
func pointers(memory ...[]byte) cl.Arg {
	links := make([]cl.Link, len(memory))
	for i, m := range memory {
		links[i].Block = &cl.Block{Bytes: m}
	}
	return cl.Pointer(cl.Pointers(links...))
}

func svmList(svm ...[]byte) args {
	return args{"num_svm_pointers": cl.Int(len(svm)), "svm_pointers": pointers(svm...)}
}

var badSVMLists = slices.Clip(append(nulls("svm_pointers"),
	bad("no_pointers", withInt("num_svm_pointers", 0), cl.InvalidValue),
))

// badAllocations have no error code: clSVMAlloc must return NULL.
var badAllocations = []badCall{
	bad("empty", withInt("size", 0)),
	bad("too_large", tooLarge),
	bad("alignment_of_3", withInt("alignment", 3)),
	bad("read_only_and_write_only", withInt("flags", cl.MemReadOnly|cl.MemWriteOnly)),
	bad("flag_of_a_buffer", withInt("flags", cl.MemAllocHostPtr)),
	bad("atomics_without_fine_grain", withInt("flags", cl.MemSVMAtomics)),
	bad("unclaimed_fine_grain", withInt("flags", cl.MemSVMFineGrainBuffer)).needing(without(hasFineSVM)),
	bad("unclaimed_atomics",
		withInt("flags", cl.MemSVMFineGrainBuffer|cl.MemSVMAtomics)).needing(without(hasSVMAtomics)),
	lacking(hasSVM, withInt("size", bufferSize)),
}

var svmCallbacks = scenarios("svm_free", harness.API("Shared Virtual Memory"),
	scenario{"callback", needs(hasSVM), func(s fixture) {
		callback, svm := s.NewCallback(cl.SVMFreeCallback, s.Queue), s.svm()
		s.call("clEnqueueSVMFree",
			svmList(svm, s.svm()).and(args{"pfn_free_func": callback.Function, "user_data": callback.UserData}))
		harness.Do(s.Finish())
		if notes, called := hostcheck.Called(s.t, callback); called {
			hostcheck.Is(s.t, "the callback of clEnqueueSVMFree gets the wrong number of pointers", notes.Status, 2)
		}
		// The callback has freed nothing, so the memory is still valid.
		harness.Do(s.FillSVM(svm, []byte{1}))
		s.checkSVM("the driver frees memory although there is a callback", svm, 0x01010101)
	}},
	// OpenCL 2.0 lists an empty list as an error.
	scenario{"no_pointers", needs(hasSVM, harness.OpenCL(220)), func(s fixture) {
		s.t.Code("an empty list of pointers is refused", "", errorOf(s.try("clEnqueueSVMFree", nil)), cl.Success)
	}},
)
