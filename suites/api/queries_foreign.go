package hostapi

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file asks clGetMemAllocInfoINTEL about memory that the driver knows, but that no function of that extension has
// allocated.

func foreignMemory(name string, features []harness.Need, address func(s fixture) cl.Arg) state {
	return state{name: name, needs: append(needs(deviceUSM.need), features...), run: func(s fixture, ask asker) {
		ask("", cl.Object(s.Handle), usmAnswers(constants.MemTypeUnknownIntel, 0, 0, 0, 0), args{"ptr": address(s)})
	}}
}

var foreignMemoryStates = []state{
	foreignMemory("svm", needs(hasSVM), func(s fixture) cl.Arg { return cl.Data(s.svm()) }),
	foreignMemory("host_ptr_of_a_buffer", nil, func(s fixture) cl.Arg {
		host := s.HostMemory(bufferSize, 0)
		harness.Must(s.NewBuffer(cl.MemUseHostPtr, len(host), host))
		return cl.Data(host)
	}),
}
