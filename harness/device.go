package harness

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"clconform/harness/cl"
)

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
