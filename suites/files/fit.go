package files

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/suites/files/internal/piglit"
)

// fit ends a case whose launch would not be valid: as a bad file if the test does not suit its kernel, and as a skip if
// it does not suit the device.
func fit(t *harness.T, kernel *cl.Kernel, test *piglit.Test, language cl.Version) {
	given, count := map[int]bool{}, harness.Must(kernel.Arguments())
	for _, a := range test.Arguments() {
		if given[a.Index] = true; a.Index >= count {
			t.Unusable(fmt.Errorf("%s: the kernel has %s, counted from 0, and line %d has argument %d",
				test.Place, plain.Count(count, "argument"), a.Line, a.Index))
		}
	}
	if len(given) < count {
		t.Unusable(fmt.Errorf("%s: the kernel has %s, and the test gives %d", test.Place, plain.Count(count, "argument"), len(given)))
	}
	if bytes := test.Bytes(); bytes > t.MemoryLimit() || test.Largest()+guardSize > t.Device().Int(cl.DeviceMaxMemAllocSize) {
		t.Skip(fmt.Sprintf("room for arguments of %d bytes", bytes))
	}
	fitGroups(t, kernel, test, language)
}

func fitGroups(t *harness.T, kernel *cl.Kernel, test *piglit.Test, language cl.Version) {
	r := test.Range
	local := slices.Concat(r.Local, []int{1, 1, 1})[:3]
	if required := harness.Must(kernel.RequiredGroup()); required[0] != 0 && (r.Local == nil || !slices.Equal(local, required)) {
		t.Unusable(fmt.Errorf("%s: the kernel requires the local_size %v", test.Place, required))
	}
	if r.Local == nil {
		return
	}
	t.RequireGroup(kernel, r.Local...)
	for i := range r.Local {
		if r.Global[i]%r.Local[i] != 0 && (language < 200 || !t.Device().NonUniformGroups()) {
			t.Skip("non-uniform work-groups in OpenCL C " + language.String())
		}
	}
}
