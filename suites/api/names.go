package hostapi

import (
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file gives a kernel a name as long as those that C++ templates produce. C99 sets no limit on the length of an
// identifier, but a driver may use it as the name of a file, or copy it into an array of a fixed size.

var longNames = scenariosOf("api/names", "program/name", harness.API("Creating Kernel Objects"),
	scenario{"long", needs(hasCompiler), func(s fixture) {
		name := strings.Repeat("long_name_", 110)
		program := s.built("kernel void "+name+"(global uint *out) { *out = 5; }", "")
		kernel, out := harness.Must(program.Kernel(name)), s.words(0)

		seen := make([]byte, len(name)+1)
		s.call("clGetKernelInfo", into(cl.KernelFunctionName, seen).and(args{"kernel": cl.Object(kernel.Handle)}))
		isText(name).judge(s, "CL_KERNEL_FUNCTION_NAME", seen)

		harness.Do(kernel.Launch(items(1), out))
		s.checkWords(wrongLaunch, out, 5)
	}},
)
