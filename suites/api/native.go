package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// A native kernel is a function of the host that a queue runs. The one here is [cl.NativeKernel].
var nativeKernels = scenarios("native_kernel", harness.API("Executing Kernels"),
	scenario{"between_commands", needs(hasNativeKernels), func(s fixture) {
		source, target := s.words(0, 0, 0), s.words(7, 7, 7)
		harness.Do(source.Fill([]byte{4}, 0, 12))
		s.call("clEnqueueNativeKernel", nativeLaunch(cl.Object(source.Handle), cl.Object(target.Handle), 8))
		s.checkWords("a native kernel stores the wrong values", target, 0x05050505, 0x05050505, 7)
	}},
	scenario{"arguments_are_copied", needs(hasNativeKernels), func(s fixture) {
		source, target, userEvent := s.words(0, 0), s.words(7, 7), harness.Must(s.NewUserEvent())
		given := nativeLaunch(cl.Object(source.Handle), cl.Object(target.Handle), 4)
		s.call("clEnqueueNativeKernel", given.and(waitingFor(userEvent.Handle)))
		s.HostCopy(given["args"].Block.Bytes[16:], cl.Bytes([]int{8}))
		harness.Do(userEvent.Set(cl.Complete))
		s.checkWords("a native kernel sees a later change to its arguments", target, 0x01010101, 7)
	}},
)
