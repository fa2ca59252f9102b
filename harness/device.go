package harness

import (
	"fmt"
	"io"

	"clconform/harness/cl"
	"clconform/internal/isolate/system"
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

// MemoryLimit is the most memory that a case may allocate in total: a quarter of the device's or of the host's,
// whichever is less.
func (t *T) MemoryLimit() int {
	return min(t.Device().Int(cl.DeviceGlobalMemSize), Must(system.Memory())) / 4
}

// Stdout runs launch, waits for the queue, and returns what the kernels printed, up to 16 MiB.
func (t *T) Stdout(launch func()) string {
	capture := Must(system.MemoryFile("stdout"))
	defer capture.Close()
	cl.FlushStdio()
	restore := Must(system.RedirectStdout(capture))
	func() {
		defer func() {
			cl.FlushStdio()
			Do(restore())
		}()
		launch()
		Do(t.CL().Finish())
	}()
	return string(Must(io.ReadAll(io.NewSectionReader(capture, 0, 16<<20))))
}

// OtherContext gives a second context on the device under test. All cases in this process share it.
func (t *T) OtherContext() *cl.Context {
	if t.session.other == nil {
		t.session.other = Must(t.CL().NewContext(t.Device()))[0]
		t.session.other.Keep()
	}
	return t.session.other
}

// Pair gives a context that holds this device and a second one of its platform, once for each of the two devices. All
// cases in this process share the context. Pair skips the case if there is no second device.
func (t *T) Pair() (own, peer *cl.Context) {
	t.Require(Peer())
	if t.session.pair == nil {
		t.session.pair = Must(t.CL().NewContext(t.Device(), t.Device().Peer()))
		t.session.pair[0].Keep()
	}
	return t.session.pair[0], t.session.pair[1]
}
