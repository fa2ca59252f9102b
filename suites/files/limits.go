package files

import (
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
)

// This file checks a test from a user's file against the kernel's and the device's limits. t.Unusable ends the case as
// an error of the file.

// checkLaunch ends a case whose launch would be invalid: as a bad file if its range does not suit the kernel, and as a
// skip if the test exceeds the device's limits.
func (l *launch) checkLaunch() {
	l.checkGroups()
	t, d, r := l.t, l.t.Device(), l.Test.Range
	bytes := l.Test.Bytes()
	if bytes > t.MemoryLimit() || l.Test.Largest() > d.Int(cl.DeviceMaxMemAllocSize) {
		t.Skip(fmt.Sprintf("enough memory for arguments of %d bytes", bytes))
	}
	constants := 0
	for _, a := range l.Test.In {
		if l.parameters[a.Index].Address != cl.KernelArgAddressConstant || a.Fill == piglit.Null {
			continue
		}
		constants++
		if constants > d.Int(cl.DeviceMaxConstantArgs) {
			t.Skip(plain.Count(constants, "constant argument"))
		}
		if a.Bytes() > d.Int(cl.DeviceMaxConstantBufferSize) {
			t.Skip(fmt.Sprintf("constant buffers of %d bytes", a.Bytes()))
		}
	}
	for i, end := range r.Global {
		if r.Offset != nil {
			end += r.Offset[i]
		}
		if end > math.MaxUint32 && d.Int(cl.DeviceAddressBits) == 32 {
			t.Skip("a size_t of 64 bits")
		}
	}
}

func (l *launch) checkGroups() {
	t, r := l.t, l.Test.Range
	local := slices.Concat(r.Local, []int{1, 1, 1})[:3]
	required := harness.Must(l.kernel.RequiredGroup())
	if required[0] != 0 && (r.Local == nil || !slices.Equal(local, required)) {
		t.Unusable(fmt.Errorf("%s: the kernel requires the local_size %v", l.Test.Place, required))
	}
	if r.Local == nil {
		return
	}
	t.RequireGroup(l.kernel, r.Local...)
	uniformOnly := func(o csource.Option) bool { return o.Name == "-cl-uniform-work-group-size" }
	for i := range r.Local {
		switch language := max(l.language(), 100); {
		case r.Global[i]%r.Local[i] == 0:
		case slices.ContainsFunc(l.options, uniformOnly):
			t.Unusable(fmt.Errorf("%s: the options demand a global_size that is a multiple of local_size",
				l.Test.Place))
		case language < 200 || !t.Device().NonUniformGroups():
			t.Skip("non-uniform work-groups in OpenCL C " + language.String())
		}
	}
}

// guardSize is the number of guard bytes after a buffer's content, which show if the kernel writes past the end. They
// never make the buffer too large for the device.
func (l *launch) guardSize(a piglit.Argument) int {
	const wanted = 4096
	if l.Unguarded || l.mayBeConstant(a) { // the kernel cannot write to it, and constant memory is scarce
		return 0
	}
	return min(wanted, l.t.Device().Int(cl.DeviceMaxMemAllocSize)-a.Bytes())
}

func (l *launch) mayBeConstant(a piglit.Argument) bool {
	if parameter, known := l.parameters[a.Index]; known {
		return parameter.Address == cl.KernelArgAddressConstant
	}
	if out, found := piglit.Find(l.Test.Out, a.Name); found && out.Trust.Members == nil {
		return false
	}
	return l.Binary != nil || l.Source.Mentions("constant") || l.Source.Mentions("__constant")
}
