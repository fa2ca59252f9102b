package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// This file launches kernels on no work-item, on one, and on many.

const wrongLaunch = "a launch stores the wrong values"

// emptyLaunch is a launch with no work-items, which must act like a marker.
func emptyLaunch(name string, changes args) scenario {
	return scenario{name, needs(harness.OpenCL(210)), func(s fixture) {
		out, f := s.words(7, 7), functionNamed("clEnqueueNDRangeKernel")
		f.valid = fixed(args{
			"kernel": cl.Object(s.kernel("store", out, uintArg(1)).Handle), "work_dim": cl.Int(1),
		}.and(changes))
		f.otherCommand = cl.CommandMarker
		f.checkWaitList(s)
		s.checkWords("a launch with no work-items stores values", out, 7, 7)
	}}
}

var launches = scenarios("size/launch", harness.API("Executing Kernels"),
	emptyLaunch("no_global_size", nil),
	emptyLaunch("zero", args{"global_work_size": sizes(0)}),
	emptyLaunch("zero_with_a_local_size", args{"global_work_size": sizes(0), "local_work_size": sizes(1)}),
	emptyLaunch("zero_in_the_last_dimension", args{"work_dim": cl.Int(3), "global_work_size": sizes(2, 1, 0)}),
	scenario{"one", nil, func(s fixture) {
		out := s.words(7, 7)
		harness.Do(s.kernel("store").Launch(items(1), out, uintArg(5)))
		s.checkWords(wrongLaunch, out, 5, 7)
	}},
	scenario{"task", nil, func(s fixture) {
		out := s.words(7, 7)
		s.call("clEnqueueTask", args{"kernel": cl.Object(s.kernel("add", out, uintArg(5)).Handle)})
		s.checkWords(wrongLaunch, out, 12, 7)
	}},
	scenario{"with_an_offset", nil, func(s fixture) {
		out := s.words(7, 7, 7, 7, 7)
		harness.Do(s.kernel("store").Launch(cl.Range{Global: []int{1}, Offset: []int{3}}, out, uintArg(10)))
		s.checkWords(wrongLaunch, out, 7, 7, 7, 13, 7)
	}},
	scenario{"ids_beyond_32_bits", needs(has64BitAddresses), func(s fixture) {
		out := s.words(7, 7, 7, 7)
		harness.Do(s.kernel("store_high_half").Launch(cl.Range{Global: []int{4}, Offset: []int{3<<32 - 2}}, out))
		s.checkWords(wrongLaunch, out, 2, 2, 3, 3)
	}},
	scenario{"many_groups", nil, func(s fixture) {
		// There are more work-groups than fit into 16 bits.
		const count = 1<<17 + 1
		out := s.words(make([]uint32, count)...)
		harness.Do(s.kernel("store").Launch(cl.Range{Global: []int{count}, Local: []int{1}}, out, uintArg(1)))
		s.checkWords(wrongLaunch, out, counted(1, count)...)
	}},
	scenario{"large", nil, func(s fixture) {
		count := s.areaOf(large, 1).size() / 4096 * 1024
		out := s.words(make([]uint32, count+1)...)
		harness.Do(s.kernel("store").Launch(items(count), out, uintArg(1)))
		s.checkWords(wrongLaunch, out, append(counted(1, count), 0)...)
	}},
	scenario{"many_commands", nil, func(s fixture) {
		const count = 3000
		out := s.words(0)
		kernel := s.kernel("add", out, uintArg(1))
		for range count {
			harness.Do(kernel.Launch(items(1)))
		}
		s.checkWords("a long queue loses commands", out, count)
	}},
)
