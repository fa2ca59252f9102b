package files

import (
	"errors"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile/piglit"
)

// This file launches one test of a user's piglit file, and compares its outputs with the values that the file lists. A
// guard is known bytes after a buffer's content, which show if the kernel writes past the end.

// launch runs one test of a file on a kernel that has been built.
type launch struct {
	*build
	kernel *cl.Kernel
	// parameters has what clGetKernelArgInfo reports, by index.
	parameters map[int]cl.Parameter
	memory     map[string]*memory // by the argument's name
	before     map[string][]byte  // the content of each arg_in, by its name
}

func newLaunch(b *build, kernel *cl.Kernel) *launch {
	l := &launch{
		build: b, kernel: kernel,
		parameters: map[int]cl.Parameter{}, memory: map[string]*memory{}, before: map[string][]byte{},
	}
	for i := range l.checkCount() {
		parameter, err := kernel.Parameter(i)
		if _, refused := errors.AsType[*cl.Error](err); refused {
			break // a driver need not have this information for a binary or a module
		}
		l.parameters[i] = harness.Must(parameter, err)
	}
	return l
}

func (l *launch) run() {
	t, test := l.t, l.Test
	l.checkArguments()
	l.checkLaunch()
	if test.Wraps {
		t.Note("values out of their type's range", "converted as in C, in tests that only copy them")
	}
	if test.HasUnusedSizes {
		t.Note("work sizes beyond a test's dimensions", "not used")
	}
	l.createMemory()
	for _, a := range test.Distinct() {
		if a.Index != piglit.NoParameter {
			l.setArgument(a)
		}
	}
	if !t.Failed() {
		t.Require(harness.LocalMemory(harness.Must(l.kernel.WorkGroupInfo(cl.KernelLocalMemSize))))
		harness.Do(l.kernel.Launch(test.Range))
		l.checkOutputs()
	}
	if t.Failed() {
		l.checkAfterFailure()
	}
}

func (l *launch) checkOutputs() {
	results := map[string][]byte{}
	for _, a := range l.Test.Out {
		results[a.Name] = l.read(a, a.WrongContent())
		if a.Trust.Members != nil {
			checkTrusted(l.t, a, l.before[a.Name], results[a.Name])
		} else {
			checkOutput(l.t, a, results[a.Name], l.Test.MustDiffer)
		}
	}
	for _, a := range l.Test.Distinct() {
		if m := l.memory[a.Name]; m != nil && len(m.guard) > 0 {
			checkGuard(l.t, a, m.object, m.guard)
		}
	}
	if l.Observe {
		l.observe(results)
	}
}

func (l *launch) setArgument(a piglit.Argument) {
	var err error
	switch {
	case a.Fill == piglit.Null:
		err = l.kernel.SetArg(a.Index, l.null(a))
	case a.Kind == piglit.Value:
		err = l.setValue(a.Index, l.before[a.Name])
	case a.Kind == piglit.Sampler:
		err = l.kernel.SetArg(a.Index, harness.Must(l.t.CL().NewSampler(a.Normalized, a.Addressing, a.Filter)))
	case a.Kind == piglit.Alias:
		err = l.setMemory(a.Index, a.Part)
	default:
		err = l.setMemory(a.Index, piglit.Part{Of: a.Name})
	}
	if err != nil {
		where := fmt.Sprintf("argument %d, line %d", a.Index, a.Line)
		l.t.Code("an argument is refused: check that its type matches the kernel's", where, err, cl.Success)
	}
}

// null returns the value of a NULL argument: local memory of the argument's size if the parameter is local, and
// otherwise a null pointer.
func (l *launch) null(a piglit.Argument) cl.KernelArg {
	if !l.isLocal(a) {
		return nullPointer
	}
	l.t.Require(harness.LocalMemory(a.Bytes()))
	return cl.Local(a.Bytes())
}

// nullPointer is a NULL value of 8 bytes. For a local parameter, the same clSetKernelArg call asks for 8 bytes of local
// memory instead. isLocal uses that: CL_KERNEL_LOCAL_MEM_SIZE grows only if the parameter is local.
const nullPointer = cl.Local(8)

func (l *launch) isLocal(a piglit.Argument) bool {
	if parameter, known := l.parameters[a.Index]; known {
		return parameter.Address == cl.KernelArgAddressLocal
	}
	if a.Kind != piglit.Buffer {
		return true
	}
	before := harness.Must(l.kernel.WorkGroupInfo(cl.KernelLocalMemSize))
	accepted := l.kernel.SetArg(a.Index, nullPointer) == nil // setArgument reports a failure
	return accepted && harness.Must(l.kernel.WorkGroupInfo(cl.KernelLocalMemSize)) != before
}
