package cl

import (
	"sync"

	"golang.org/x/sys/windows"
)

// signals has nothing to switch on Windows: Go turns an exception into a panic only if it is raised in Go code.
type signals struct{}

// skipGoHandlers is the address of a vectored continue handler that ends the search for further ones. The assembly
// sets it. Go's own handler of that kind would answer a driver's exception, even one that the driver has dealt with,
// with a dump of Go's stacks and exit status 2.
var skipGoHandlers uintptr

var takeSignals = sync.OnceValue(func() *signals {
	const first = 1
	_, _, _ = kernel32.NewProc("AddVectoredContinueHandler").Call(first, skipGoHandlers)
	// No dialog must wait for the user after a crash.
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
	filterExceptions()
	return new(signals)
})

func (*signals) enterDriver() {}
func (*signals) leaveDriver() {}
