package cl

import (
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// The handler that writes a trace is in assembly, because no Go code can run there, and because C's backtrace can
// unwind only if no frame of ours lies between it and the signal. The assembly is in trace_linux_*.s.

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
	action := &cSigaction{handler: crashHandler, flags: onSignalStack}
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
