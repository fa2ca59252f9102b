package cl

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// signals distinguishes a crash in the driver from one in Go code. While a driver call runs, SIGSEGV ends the process.
// If [TraceCrashes] has been called, a backtrace is written first. Afterwards Go's handler is put back, whatever the
// driver installed meanwhile (Intel's runtime installs its own), so that a nil dereference in Go code stays a panic.
type signals struct{ goHandler, inDriver sigaction }

// sigaction is the Linux kernel's struct of that name. Its zero value is the default action.
type sigaction [4]uintptr

// Go would answer fatalSignals with a dump of its own stacks and exit status 2.
var fatalSignals = []unix.Signal{unix.SIGABRT, unix.SIGBUS, unix.SIGILL, unix.SIGTRAP, unix.SIGFPE}

var takeSignals = sync.OnceValue(func() *signals {
	s := new(signals)
	swapAction(unix.SIGSEGV, nil, &s.goHandler)
	for _, signal := range fatalSignals {
		swapAction(signal, new(sigaction), nil)
	}
	return s
})

// enterDriver sets the action of SIGABRT too. LLVM's handler for it would return to the C function abort(), which
// then ends the process before a backtrace is saved.
func (s *signals) enterDriver() {
	swapAction(unix.SIGSEGV, &s.inDriver, nil)
	swapAction(unix.SIGABRT, &s.inDriver, nil)
}

func (s *signals) leaveDriver() { swapAction(unix.SIGSEGV, &s.goHandler, nil) }

// swapAction cannot fail: the signals are valid and may be caught.
func swapAction(signal unix.Signal, next, previous *sigaction) {
	const maskSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(previous)), maskSize, 0, 0)
}
