package cl

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A crash leaves its trace in memory that another process can read afterwards. The handler that writes it is in
// assembly, because no Go code can run there, and because C's backtrace can unwind only if no frame of ours lies
// between it and the signal. The assembly, in trace_linux_*.s, uses the same offsets.
const (
	traceSignalAt = 0   // 4 bytes
	traceFramesAt = 8   // return addresses, up to the first that is 0
	traceMapsAt   = 520 // the text of /proc/self/maps

	// TraceSize is the size of the memory for [TraceCrashes].
	TraceSize = 4 << 20
)

// What the handler uses.
//
//nolint:unused // the linter does not read assembly
var (
	crashHandler   uintptr // its own address, which the assembly sets
	crashTrace     uintptr
	crashBacktrace uintptr
	crashMapsFile  = [16]byte([]byte("/proc/self/maps\x00"))
	crashDefault   sigaction
)

// TraceCrashes makes a fatal signal write a trace to memory, for [ReadTrace], before the process ends. The memory must
// be zero, and outside Go's heap. Call this once the driver is loaded, so that the unwinder is the one that the driver
// has brought along.
func TraceCrashes(memory []byte) {
	backtrace, _ := purego.Dlsym(purego.RTLD_DEFAULT, "backtrace")
	install, _ := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
	if backtrace == 0 || install == 0 {
		return
	}
	crashTrace, crashBacktrace = Address(memory[:TraceSize]), backtrace
	purego.SyscallN(backtrace, crashTrace+traceFramesAt, 1) // the first call loads a library, which a handler must not
	clear(memory[:traceMapsAt])

	// The C library's sigaction installs the signal trampoline that unwinders recognise.
	const onSignalStack = 0x08000000
	action := &struct {
		handler  uintptr
		mask     [16]uint64
		flags    int32
		restorer uintptr
	}{handler: crashHandler, flags: onSignalStack}
	s := takeSignals()
	purego.SyscallN(install, uintptr(unix.SIGSEGV), uintptr(unsafe.Pointer(action)), 0)
	swapAction(unix.SIGSEGV, &s.goHandler, &s.inDriver)
	for _, signal := range fatalSignals {
		var current sigaction
		if swapAction(signal, nil, &current); current[0] == 0 { // a driver may have a handler of its own
			swapAction(signal, &s.inDriver, nil)
		}
	}
}

// Trace is the record of a crash.
type Trace struct {
	Signal int       // 0 if there has been no crash
	Frames []uintptr // where it happened, and then the return addresses
	Maps   string    // in the format of /proc/self/maps
}

// ReadTrace decodes the memory of [TraceCrashes], or its first bytes.
func ReadTrace(memory []byte) (t Trace) {
	t.Signal = int(binary.LittleEndian.Uint32(memory[traceSignalAt:]))
	if len(memory) < traceMapsAt {
		return t
	}
	for at := traceFramesAt + 8; at < traceMapsAt; at += 8 { // the first is the signal trampoline
		address := binary.LittleEndian.Uint64(memory[at:])
		if address == 0 {
			break
		}
		t.Frames = append(t.Frames, uintptr(address))
	}
	maps, _, _ := bytes.Cut(memory[traceMapsAt:], []byte{0})
	t.Maps = string(maps)
	return t
}
