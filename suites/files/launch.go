package files

import (
	"errors"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/files/internal/piglit"
)

// This file launches one test of a user's piglit file, and compares its outputs with the values that the file lists. A
// guard is known bytes after a buffer's content, which show if the kernel writes past the end.

// launch runs one test of a file on a kernel that has been built.
type launch struct {
	*build
	kernel *cl.Kernel
	// parameters has what clGetKernelArgInfo reports, by index.
	parameters map[int]cl.Parameter
	memory     map[int]*cl.Mem // the buffer or image of each argument, by index
	guards     map[int][]byte  // the bytes placed after each buffer's content, to detect writes past its end
}

func newLaunch(b *build, kernel *cl.Kernel) *launch {
	l := &launch{
		build: b, kernel: kernel,
		parameters: map[int]cl.Parameter{}, memory: map[int]*cl.Mem{}, guards: map[int][]byte{},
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
	for _, a := range test.In {
		l.setArgument(a, cl.MemReadOnly, a.Content(t.Random))
	}
	for _, a := range test.Out {
		if l.memory[a.Index] == nil {
			// An output starts with wrong values, so that a missing store is noticed.
			l.setArgument(a, cl.MemWriteOnly, a.WithWrongValues().Content(nil))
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
	for _, a := range l.Test.Out {
		seen := a.WithWrongValues().Content(nil)
		if a.Kind == piglit.Image {
			harness.Do(l.memory[a.Index].ReadImage(cl.Box{Region: [3]int{a.Width, a.Height, 1}}, 0, 0, seen))
		} else {
			harness.Do(l.memory[a.Index].Read(0, seen))
		}
		checkOutput(l.t, a, seen, l.Test.MustDiffer)
	}
	for _, a := range l.Test.Arguments() {
		if guard := l.guards[a.Index]; len(guard) > 0 {
			checkGuard(l.t, a, l.memory[a.Index], guard)
		}
	}
}

// setArgument sets a kernel argument. access applies only to an image.
func (l *launch) setArgument(a piglit.Argument, access cl.MemFlags, content []byte) {
	var value cl.KernelArg
	switch {
	case a.Fill == piglit.Null:
		value = l.null(a)
	case a.Kind == piglit.Value:
		value = cl.Value(content...)
	case a.Kind == piglit.Buffer:
		l.guards[a.Index] = guardOf(a, l.guardSize(a))
		l.memory[a.Index] = l.t.Buffer(slices.Concat(content, l.guards[a.Index]))
		value = l.memory[a.Index]
	case a.Kind == piglit.Image:
		if l.parameters[a.Index].Access == cl.KernelArgAccessReadWrite {
			access = cl.MemReadWrite
		}
		l.memory[a.Index] = newImage(l.t, a, access, content)
		value = l.memory[a.Index]
	case a.Kind == piglit.Sampler:
		value = harness.Must(l.t.CL().NewSampler(a.Normalized, a.Addressing, a.Filter))
	}
	if err := l.kernel.SetArg(a.Index, value); err != nil {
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
	if a.Kind == piglit.Value {
		return true
	}
	before := harness.Must(l.kernel.WorkGroupInfo(cl.KernelLocalMemSize))
	accepted := l.kernel.SetArg(a.Index, nullPointer) == nil // setArgument reports a failure
	return accepted && harness.Must(l.kernel.WorkGroupInfo(cl.KernelLocalMemSize)) != before
}

func newImage(t *harness.T, a piglit.Argument, access cl.MemFlags, content []byte) *cl.Mem {
	format := cl.Format{Order: uint32(a.Format.Order), Type: uint32(a.Format.Type)}
	if !slices.Contains(harness.Must(t.CL().ImageFormats(access, cl.MemObjectImage2D)), format) {
		t.Skip("the image format " + a.Format.String())
	}
	if a.Width > t.Device().Int(cl.DeviceImage2DMaxWidth) || a.Height > t.Device().Int(cl.DeviceImage2DMaxHeight) {
		t.Skip(fmt.Sprintf("images of %dx%d", a.Width, a.Height))
	}
	shape := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: a.Width, Height: a.Height}
	return harness.Must(t.CL().NewImage(access|cl.MemCopyHostPtr, &format, shape, content))
}
