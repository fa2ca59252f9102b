// Package transport starts worker processes and connects the supervisor to them. A worker loads a driver and runs
// cases. The supervisor is the main process, which survives a driver's crash.
//
// The supervisor knows a worker only as a [Connection]. Everything that depends on the operating system, or on where
// the worker runs, is behind that interface. [Local] runs workers on this machine, and package remote on another.
package transport

import (
	"io"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/backtrace"
	"clconform/internal/isolate/worker"
)

// Transport reaches one machine.
type Transport interface {
	// Drivers lists the drivers that the machine's ICD loader would find.
	// If file is not empty, it gives only the driver that this .icd file or library stands for.
	Drivers(file string) (Drivers, error)
	// Open starts a worker that sees one driver.
	Open(library string, options Options) (Connection, error)
	// Path gives the name under which a worker finds one of the supervisor's files.
	Path(file string) string
}

// Drivers is the result of looking for drivers.
type Drivers struct {
	Libraries []string
	Notes     []string // about files that name no driver, and drivers that no file names
	Broken    []string // about .icd files that no loader can use
	Advice    string   // how to get a driver for this system
}

// Options say how to start a worker.
type Options struct {
	// Wrap is a shell command, such as a debugger, that gets the worker's program as its last argument.
	// The worker then uses the user's terminal and current folder.
	Wrap string
	// KeepOutput keeps all that the worker prints, for [Output.Take].
	KeepOutput bool
	// OnFlood is called when the worker has printed more than [FloodLimit] bytes since [Output.Reset].
	OnFlood func()
}

// FloodLimit is the number of bytes that one case may print.
const FloodLimit = 64 << 20

// Connection is one worker process. Requests are written to it, and replies are read from it. A read fails soon after
// the process has ended or has been killed.
type Connection interface {
	io.ReadWriter

	// Activity tells what the worker is doing, or was doing when it ended.
	Activity() worker.Activity
	// ProcessorTime is the processor time that the worker has used.
	ProcessorTime() time.Duration
	// IsRunnable tells whether a thread of the worker is running or is waiting for a processor.
	IsRunnable() bool
	// Output is what the worker prints.
	Output() Output
	// Dumps reads the files that the driver has written to its current folder since a time.
	// It also names the files that are over the limits, and so are left out.
	Dumps(since time.Time) (files []harness.File, tooLarge []string)

	// Kill ends the worker and its children. It may be called at any time, from any goroutine.
	Kill()
	// Wait is for a worker that has stopped answering. It gives the process a moment to end, then kills it.
	Wait() Exit
	// Close ends the worker, if it still runs, and removes its files.
	Close()
}

// Output is a worker's standard output and standard error.
type Output interface {
	// Tail gives the end of what the worker has printed since Reset.
	Tail() string
	// Take gives all that the worker has printed since the last Take, if [Options.KeepOutput] is set.
	Take() []byte
	Reset()
}

// Exit tells how a worker has ended.
type Exit struct {
	Signal string // the signal that ended it, as in "SIGSEGV", or empty
	Status int    // the exit status, if there was no signal
	// StillRan is set if the process had not ended by itself, so Wait had to kill it.
	StillRan bool
	// Lost is set if the link to the worker's machine went down. Nothing else is then known.
	Lost bool

	Frames  []backtrace.Frame // of a crash in the driver
	GoCrash string            // the start of the Go runtime's report, if that ended the worker
}
