package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"clconform/harness/cl"
)

// cachedPrograms bounds the programs that a worker keeps, and so its memory.
const cachedPrograms = 48

type build struct {
	source, options string
	program         *cl.Program
	err             error
}

// Program builds source, or finds it among the worker's latest builds, failed ones included. It skips the case
// on an embedded device that has no compiler.
func (t *T) Program(source, options string) (*cl.Program, error) {
	if t.Device().Int(cl.DeviceCompilerAvailable) == 0 { // only the embedded profile gets this far without one
		t.Skip("a compiler")
	}
	s := t.session
	var b build
	if i := slices.IndexFunc(s.builds, func(b build) bool { return b.options == options && b.source == source }); i >= 0 {
		b = s.builds[i]
		s.builds = slices.Delete(s.builds, i, i+1)
	} else {
		b = build{source: source, options: options}
		if b.program, b.err = s.context.Build(source, options); b.err == nil {
			b.program.Keep()
		}
	}
	s.builds = append(s.builds, b)
	return b.program, b.err
}

// trimBuilds runs between cases, when no program is in use.
func (s *Session) trimBuilds() (err error) {
	for len(s.builds) > cachedPrograms {
		if oldest := s.builds[0]; oldest.err == nil {
			err = errors.Join(err, oldest.program.Release())
		}
		s.builds = slices.Delete(s.builds, 0, 1)
	}
	return err
}

// Kernel makes a kernel of a cached program.
func (t *T) Kernel(source, options, name string) *cl.Kernel {
	return Must(Must(t.Program(source, options)).Kernel(name))
}

// RequireGroup skips unless the kernel can be launched with that local size.
func (t *T) RequireGroup(k *cl.Kernel, local ...int) {
	if !Must(k.Fits(local...)) {
		t.Skip(fmt.Sprintf("work-groups of %v for this kernel", local))
	}
}

// Buffer makes a read-write buffer that holds a copy of data.
func (t *T) Buffer(data []byte) *cl.Mem {
	return Must(t.CL().NewBuffer(cl.MemReadWrite|cl.MemCopyHostPtr, len(data), data))
}

// Read fetches the first size bytes of a buffer.
func (t *T) Read(buffer *cl.Mem, size int) []byte {
	data := make([]byte, size)
	Do(buffer.Read(0, data))
	return data
}

// MemoryLimit is the most that a case may ask the driver for in all: a quarter of the device's memory or the host's,
// whichever is less.
func (t *T) MemoryLimit() int {
	var host unix.Sysinfo_t
	Do(unix.Sysinfo(&host))
	return min(t.Device().Int(cl.DeviceGlobalMemSize), int(host.Totalram)*int(host.Unit)) / 4
}

// Stdout runs launch, waits for the queue, and returns what the kernels printed, up to 16 MiB.
func (t *T) Stdout(launch func()) string {
	capture := os.NewFile(uintptr(Must(unix.MemfdCreate("stdout", unix.MFD_CLOEXEC))), "stdout")
	defer capture.Close()
	cl.FlushStdio()
	saved := Must(unix.Dup(unix.Stdout))
	defer func() {
		cl.FlushStdio()
		Do(errors.Join(unix.Dup3(saved, unix.Stdout, 0), unix.Close(saved)))
	}()
	Do(unix.Dup3(int(capture.Fd()), unix.Stdout, 0))
	launch()
	Do(t.CL().Finish())
	cl.FlushStdio()
	return string(Must(io.ReadAll(io.NewSectionReader(capture, 0, 16<<20))))
}
