package worker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime/debug"

	"clconform/harness/cl"
	"clconform/internal/isolate/system"
)

// StatusFile is a file in memory that the supervisor (the parent process) can read at any time, also after the worker
// has crashed. Its first page tells what the worker is doing. Then comes the trace of a driver's crash, and then the Go
// runtime's crash report.
type StatusFile struct{ *os.File }

// The fields of the first page are a count of the calls made, and C strings.
const (
	serialAt      = 0
	callAt        = 8
	buildAt       = 96
	subcaseAt     = 128
	failedCheckAt = 2048
	pageSize      = 4096

	traceAt   = pageSize
	goCrashAt = traceAt + cl.TraceSize
)

// InFrontEnd is the Activity.Call while a compiler on the host runs, such as one from OpenCL C to SPIR-V. That compiler
// has a timeout of its own.
const InFrontEnd = "the SPIR-V front end"

// InExit is the Activity.Call while the exit handlers run.
const InExit = "exit"

// Activity is what a worker is doing, or was when it ended.
type Activity struct {
	Serial      uint64 // it differs from one call to the next
	Call        string // empty between calls
	Build       string // identifies the program that is being built, if any
	Subcase     string
	FailedCheck string // the cause of the check that the case would have reported so far
	Signal      string // of a crash whose trace is being written, or has been
}

// NewStatusFile makes an empty StatusFile.
func NewStatusFile() (StatusFile, error) {
	file, err := system.MemoryFile("status")
	if err != nil {
		return StatusFile{}, err
	}
	_, err = file.Seek(goCrashAt, io.SeekStart)
	return StatusFile{file}, errors.Join(err, file.Truncate(goCrashAt))
}

// read returns size bytes from offset. Bytes past the end of the file are zero.
func (f StatusFile) read(offset, size int) []byte {
	content := make([]byte, size)
	_, _ = f.ReadAt(content, int64(offset))
	return content
}

func text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	return string(field)
}

// Activity reads what the worker is doing from the start of the file.
func (f StatusFile) Activity() Activity {
	content := f.read(0, traceAt+8)
	activity := Activity{
		Serial:      binary.LittleEndian.Uint64(content[serialAt:]),
		Call:        text(content[callAt:buildAt]),
		Build:       text(content[buildAt:subcaseAt]),
		Subcase:     text(content[subcaseAt:failedCheckAt]),
		FailedCheck: text(content[failedCheckAt:pageSize]),
	}
	if signal := cl.ReadTrace(content[traceAt:]).Signal; signal != 0 {
		activity.Signal = system.SignalName(signal)
	}
	return activity
}

// Trace reads the trace of a driver's crash.
func (f StatusFile) Trace() cl.Trace { return cl.ReadTrace(f.read(traceAt, cl.TraceSize)) }

// GoCrash is the start of Go's crash report, if there is one.
func (f StatusFile) GoCrash() string { return text(f.read(goCrashAt, pageSize)) }

// statusPage is the worker's side of a StatusFile.
type statusPage []byte

func openStatus(file *os.File) (statusPage, error) {
	p, err := system.Share(file, goCrashAt)
	return p, errors.Join(err, debug.SetCrashOutput(file, debug.CrashOptions{}))
}

func store(field []byte, text string) { field[copy(field[:len(field)-1], text)] = 0 }

func (p statusPage) setCall(f cl.Func)           { store(p[callAt:buildAt], string(f)) }
func (p statusPage) setBuild(id string)          { store(p[buildAt:subcaseAt], id) }
func (p statusPage) setSubcase(name string)      { store(p[subcaseAt:failedCheckAt], name) }
func (p statusPage) setFailedCheck(check string) { store(p[failedCheckAt:pageSize], check) }

// record wraps a driver, and writes the name of each call to the page while the call runs.
func (p statusPage) record(next cl.Driver) cl.Driver {
	var serial uint64
	return cl.DriverFunc(func(c *cl.Call) {
		serial++
		binary.LittleEndian.PutUint64(p[serialAt:], serial)
		p.setCall(c.Func)
		next.Do(c)
		p.setCall("")
	})
}
