package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file sets the arguments of kernels to the values at the edges of what is valid.

// nullArgument sets a buffer argument that was valid to NULL.
func nullArgument(name string, set func(s fixture, kernel *cl.Kernel)) scenario {
	return scenario{name, nil, func(s fixture) {
		out := s.words(7)
		kernel := s.kernel("is_null", out, s.words(0))
		harness.Do(kernel.Launch(items(1)))
		s.checkWords("a buffer argument is NULL in the kernel", out, 0)
		set(s, kernel)
		harness.Do(kernel.Launch(items(1)))
		s.checkWords("a NULL argument is not NULL in the kernel", out, 1)
	}}
}

func setSVM(s fixture, kernel *cl.Kernel, index int, pointer cl.Arg) {
	s.call("clSetKernelArgSVMPointer",
		args{"kernel": cl.Object(kernel.Handle), "arg_index": cl.Int(index), "arg_value": pointer})
}

func (s fixture) checkSVM(cause string, svm []byte, want ...uint32) {
	seen := make([]byte, 4*len(want))
	harness.Do(s.CopySVM(seen, svm[:len(seen)]))
	checkBytes(s.t, cause, seen, cl.Bytes(want))
}

var kernelArguments = scenarios("argument", harness.API("Setting Kernel Arguments"),
	nullArgument("null_value", func(s fixture, kernel *cl.Kernel) {
		s.call("clSetKernelArg", argument(kernel, 1, null).and(args{"arg_value": null}))
	}),
	nullArgument("null_buffer", func(s fixture, kernel *cl.Kernel) {
		s.call("clSetKernelArg", argument(kernel, 1, null))
	}),
	scenario{"kept_after_an_error", needs(harness.OpenCL(300)), func(s fixture) {
		out := s.words(7)
		kernel := s.kernel("store", out, uintArg(5))
		s.t.Code("an argument of the wrong size is not refused", "", kernel.SetArg(1, cl.Value[uint8](9)),
			cl.InvalidArgSize)
		harness.Do(kernel.Launch(items(1)))
		s.checkWords("a refused call changes a kernel's argument", out, 5)
	}},
	scenario{"local_size_changes", nil, func(s fixture) {
		kernel := s.kernel("reverse")
		for _, want := range []int{2, 64} {
			count := harness.Must(kernel.LongestGroup(0, want))
			values := counted(1, count)
			data := s.words(values...)
			harness.Do(kernel.Launch(cl.Range{Global: []int{count}, Local: []int{count}}, data, cl.Local(4*count)))
			slices.Reverse(values)
			s.checkWords(wrongLaunch, data, values...)
		}
	}},
	scenario{"all_local_memory", nil, func(s fixture) {
		data := s.words(5)
		kernel := s.kernel("reverse", data, cl.Local(4))
		used := harness.Must(kernel.WorkGroupInfo(cl.KernelLocalMemSize))
		// A driver may round the argument's size up, so some room is left.
		free := (s.Device.Int(cl.DeviceLocalMemSize) - used) / 256 * 256
		harness.Do(kernel.Launch(items(1), data, cl.Local(max(free, 4))))
		s.checkWords(wrongLaunch, data, 5)
	}},
	scenario{"empty_local", needs(harness.OpenCL(310)), func(s fixture) {
		s.t.Code("a local argument of no bytes is refused", "", s.kernel("reverse").SetArg(1, cl.Local(0)), cl.Success)
	}},
	scenario{"largest_constant_buffer", nil, func(s fixture) {
		count := min(s.Device.Int(cl.DeviceMaxConstantBufferSize), 1<<20) / 4
		values := cl.View[uint32](s.t.Random(4 * count))
		out := s.words(make([]uint32, count)...)
		harness.Do(s.kernel("copy_constant").Launch(items(count), out, s.words(values...)))
		s.checkWords(wrongLaunch, out, values...)
	}},
	scenario{"svm_pointer_inside_an_allocation", needs(hasSVM), func(s fixture) {
		svm, kernel := s.svm(), s.kernel("store", s.words(0), uintArg(5))
		harness.Do(s.FillSVM(svm, []byte{0}))
		setSVM(s, kernel, 0, cl.Data(svm[8:]))
		harness.Do(kernel.Launch(items(1)))
		s.checkSVM(wrongLaunch, svm, 0, 0, 5, 0)

		out := s.words(0)
		harness.Do(kernel.Launch(items(1), out))
		s.checkWords("a buffer does not replace an SVM pointer as an argument", out, 5)
	}},
	scenario{"svm_pointer_in_memory", needs(hasSVM, harness.OpenCL(200)), func(s fixture) {
		kernel, target := s.kernel("store_indirectly"), s.svm()
		indirectSVM.checkStore(s, kernel, cl.Data(target[4:]),
			usingSVM(cl.Object(kernel.Handle), target), systemSVM(constants.False))
	}},
)
