package files

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile/piglit"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// This file creates the buffers, images and SVM of a test, gives them to the kernel, and reads them back.

// memory is an argument's buffer or image, or its SVM.
type memory struct {
	piglit.Argument
	object *cl.Mem
	guard  []byte // the bytes after a buffer's content
	svm    *cl.SVM
}

func (l *launch) createMemory() {
	for _, a := range l.Test.In {
		if a.IsMemory() || a.Kind == piglit.Value {
			l.before[a.Name] = a.Content(l.t.Random)
		}
	}
	var allSVM []cl.Link
	for _, a := range l.Test.Distinct() { // all addresses must be known before a pointer can be moved
		if a.Kind == piglit.SVM {
			l.memory[a.Name] = &memory{Argument: a, svm: harness.Must(l.t.CL().NewSVM(a.Bytes()))}
			allSVM = append(allSVM, cl.Link{Handle: l.memory[a.Name].svm.Handle})
		}
	}
	for _, a := range l.Test.Distinct() {
		if a.IsMemory() {
			l.create(a)
		}
	}
	if allSVM != nil {
		harness.Do(l.call("clSetKernelExecInfo",
			cl.Int(cl.KernelExecInfoSVMPtrs), cl.Int(8*len(allSVM)), cl.Pointer(cl.Pointers(allSVM...))))
	}
}

func (l *launch) create(a piglit.Argument) {
	content, goesIn := l.before[a.Name]
	if !goesIn {
		content = a.WrongContent()
	}
	switch a.Kind {
	case piglit.Buffer:
		guard := guardOf(a, l.guardSize(a))
		l.memory[a.Name] = &memory{Argument: a, object: l.t.Buffer(slices.Concat(content, guard)), guard: guard}
	case piglit.Image:
		l.memory[a.Name] = &memory{Argument: a, object: newImage(l.t, a, l.access(a), content)}
	case piglit.SVM:
		harness.Do(l.t.CL().Enqueue("clEnqueueSVMMemcpy",
			cl.Int(1), cl.Data(l.memory[a.Name].svm.Bytes), l.withPointersMoved(content), cl.Int(len(content))))
	}
}

// call calls a function whose first parameter is the kernel.
func (l *launch) call(f cl.Func, args ...cl.Arg) error {
	return l.t.CL().Do(&cl.Call{Func: f, Args: append([]cl.Arg{cl.Object(l.kernel.Handle)}, args...)})
}

func (l *launch) setValue(index int, content []byte) error {
	return l.call("clSetKernelArg", cl.Int(index), cl.Int(len(content)), l.withPointersMoved(content))
}

func (l *launch) setMemory(index int, part piglit.Part) error {
	m := l.memory[part.Of]
	switch {
	case m.svm != nil:
		return l.call("clSetKernelArgSVMPointer", cl.Int(index), cl.Data(m.svm.Bytes[part.Offset:]))
	case part.IsWhole():
		return l.kernel.SetArg(index, m.object)
	case part.Offset%max(1, l.t.Device().Int(cl.DeviceMemBaseAddrAlign)/8) != 0:
		l.t.Skip(fmt.Sprintf("sub-buffers at an offset of %d bytes", part.Offset))
	}
	region := cl.Region(part.Offset, cmp.Or(part.Size, m.Bytes()-part.Offset))
	return l.kernel.SetArg(index, harness.Must(m.object.SubBuffer(0, cl.BufferCreateTypeRegion, region)))
}

// read reads an argument's memory into a slice, and returns the slice.
func (l *launch) read(a piglit.Argument, into []byte) []byte {
	switch m := l.memory[a.Name]; a.Kind {
	case piglit.Image:
		harness.Do(m.object.ReadImage(cl.Box{Region: a.Extent}, 0, 0, into))
	case piglit.SVM:
		harness.Do(l.t.CL().CopySVM(into, m.svm.Bytes))
		now := func(m *memory) uint64 { return uint64(m.svm.Handle) }
		l.eachPointer(into, now, func(at int, target *memory, offset uint64) {
			binary.LittleEndian.PutUint64(into[at:], target.Address+offset)
		})
	default:
		harness.Do(m.object.Read(0, into))
	}
	return into
}

// withPointersMoved gives a copy of the content in which each pointer to SVM points to where that SVM lies now.
func (l *launch) withPointersMoved(content []byte) cl.Arg {
	block := &cl.Block{Bytes: slices.Clone(content)}
	saved := func(m *memory) uint64 { return m.Address }
	l.eachPointer(content, saved, func(at int, target *memory, offset uint64) {
		block.Links = append(block.Links, cl.Link{Offset: at, Block: &cl.Block{Bytes: target.svm.Bytes[offset:]}})
	})
	return cl.Pointer(block)
}

// eachPointer finds the aligned 64-bit words that point into SVM, among the SVM whose line gives an address.
func (l *launch) eachPointer(
	content []byte, start func(*memory) uint64, found func(at int, target *memory, offset uint64),
) {
	for _, m := range l.memory {
		for at := 0; m.Address != 0 && at+8 <= len(content); at += 8 {
			if offset := binary.LittleEndian.Uint64(content[at:]) - start(m); offset < uint64(m.Bytes()) {
				found(at, m, offset)
			}
		}
	}
}

// access gives the flags of an image. Where the parameter is unknown, the lines tell whether the kernel may write it.
func (l *launch) access(a piglit.Argument) cl.MemFlags {
	_, goesIn := piglit.Find(l.Test.In, a.Name)
	_, comesOut := piglit.Find(l.Test.Out, a.Name)
	_, isAliased := l.Test.AliasOf(a.Name)
	switch p, known := l.parameters[a.Index]; {
	case isAliased || p.Access == cl.KernelArgAccessReadWrite:
		return cl.MemReadWrite
	case p.Access == cl.KernelArgAccessWriteOnly || !goesIn:
		return cl.MemWriteOnly
	case known || !comesOut && len(l.Test.Out) > 0 && a.Fill != piglit.FromFile:
		return cl.MemReadOnly
	}
	return cl.MemReadWrite
}

// extentLimits has the queries for the largest extent of each shape of image.
var extentLimits = map[texel.Shape][]cl.Param{
	texel.Image1D:  {cl.DeviceImage2DMaxWidth},
	texel.Buffer1D: {cl.DeviceImageMaxBufferSize},
	texel.Array1D:  {cl.DeviceImage2DMaxWidth, cl.DeviceImageMaxArraySize},
	texel.Image2D:  {cl.DeviceImage2DMaxWidth, cl.DeviceImage2DMaxHeight},
	texel.Array2D:  {cl.DeviceImage2DMaxWidth, cl.DeviceImage2DMaxHeight, cl.DeviceImageMaxArraySize},
	texel.Image3D:  {cl.DeviceImage3DMaxWidth, cl.DeviceImage3DMaxHeight, cl.DeviceImage3DMaxDepth},
}

func newImage(t *harness.T, a piglit.Argument, access cl.MemFlags, content []byte) *cl.Mem {
	format, desc := climage.Format(a.Format), climage.Desc(a.Shape, a.Extent)
	if !slices.Contains(harness.Must(t.CL().ImageFormats(access, desc.Kind)), *format) {
		t.Skip("the image format " + a.Format.String())
	}
	for axis, limit := range extentLimits[a.Shape] {
		if a.Extent[axis] > t.Device().Int(limit) {
			t.Skip(fmt.Sprintf("images of %dx%dx%d", a.Extent[0], a.Extent[1], a.Extent[2]))
		}
	}
	if a.Shape == texel.Buffer1D {
		desc.Buffer = t.Buffer(content)
		return harness.Must(t.CL().NewImage(access, format, desc, nil))
	}
	return harness.Must(t.CL().NewImage(access|cl.MemCopyHostPtr, format, desc, content))
}
