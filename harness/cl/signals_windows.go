package cl

import (
	"sync"

	"golang.org/x/sys/windows"
)

// signals notes which thread is in the driver. No handler has to be switched on Windows, because Go turns an exception
// into a panic only if it is raised in Go code.
type signals struct{}

// Windows cannot always unwind a goroutine's stack, and then ends the process without calling the filter for unhandled
// exceptions. So on the thread that has called the driver, the frames are written before any handler is looked for.
//
//nolint:unused // the linter does not read assembly
var (
	firstChance   uintptr // the address of a vectored exception handler, which the assembly sets
	callingThread uint32  // firstChance passes on only the exceptions of this thread; 0 between calls
	onFirstChance uintptr // the callback to which it passes them
)

// skipGoHandlers is the address of a vectored continue handler that ends the search for further ones. The assembly
// sets it. Go's own handler of that kind would answer a driver's exception, even one that the driver has dealt with,
// with a dump of Go's stacks and exit status 2.
var skipGoHandlers uintptr

var takeSignals = sync.OnceValue(func() *signals {
	const first = 1
	_, _, _ = kernel32.NewProc("AddVectoredContinueHandler").Call(first, skipGoHandlers)
	onFirstChance = windows.NewCallback(noteException)
	_, _, _ = kernel32.NewProc("AddVectoredExceptionHandler").Call(first, firstChance)
	// No dialog must wait for the user after a crash.
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
	filterExceptions()
	return new(signals)
})

func (*signals) enterDriver() { callingThread = windows.GetCurrentThreadId() }

// leaveDriver forgets the frames of an exception that the driver has dealt with.
func (*signals) leaveDriver() {
	callingThread = 0
	if crashTrace != nil && crashing.TryLock() {
		clear(crashTrace[traceFramesAt:traceMapsAt])
		crashing.Unlock()
	}
}
