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

// BlackBox is a file in memory that outlives a worker. Its first page tells what the worker was doing. Then comes the
// trace of a driver's crash, and last the report of Go's runtime, if that ended the worker.
type BlackBox struct{ *os.File }

// The fields of the first page are a count of the calls made, and C strings.
const (
	serialAt  = 0
	callAt    = 8
	buildAt   = 96
	subcaseAt = 128
	refusedAt = 2048
	pageSize  = 4096

	traceAt   = pageSize
	goCrashAt = traceAt + cl.TraceSize
)

// InFrontEnd stands for a call while a SPIR-V front end is at work, which has a time limit of its own.
const InFrontEnd = "the SPIR-V front end"

// InExit stands for a call while the exit handlers run.
const InExit = "exit"

// Activity is what a worker is doing, or was when it ended.
type Activity struct {
	Serial  uint64 // it differs from one call to the next
	Call    string // empty between calls
	Build   string // identifies the program that is being built, if any
	Subcase string
	Refused string // the cause of the check that the case would have reported so far
	Signal  int    // of a crash whose trace is being written, or has been
}

// NewBlackBox makes an empty one.
func NewBlackBox() (BlackBox, error) {
	file, err := system.MemoryFile("blackbox")
	if err != nil {
		return BlackBox{}, err
	}
	_, err = file.Seek(goCrashAt, io.SeekStart)
	return BlackBox{file}, errors.Join(err, file.Truncate(goCrashAt))
}

// read gives zeros for what the file does not have.
func (b BlackBox) read(offset, size int) []byte {
	content := make([]byte, size)
	_, _ = b.ReadAt(content, int64(offset))
	return content
}

func text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	return string(field)
}

// Activity reads the first page.
func (b BlackBox) Activity() Activity {
	content := b.read(0, traceAt+8)
	return Activity{
		Serial:  binary.LittleEndian.Uint64(content[serialAt:]),
		Call:    text(content[callAt:buildAt]),
		Build:   text(content[buildAt:subcaseAt]),
		Subcase: text(content[subcaseAt:refusedAt]),
		Refused: text(content[refusedAt:pageSize]),
		Signal:  cl.ReadTrace(content[traceAt:]).Signal,
	}
}

// Trace is that of a driver's crash.
func (b BlackBox) Trace() cl.Trace { return cl.ReadTrace(b.read(traceAt, cl.TraceSize)) }

// GoCrash is the start of Go's crash report, if there is one.
func (b BlackBox) GoCrash() string { return text(b.read(goCrashAt, pageSize)) }

// page is the worker's side of a BlackBox.
type page []byte

func openPage(box *os.File) (page, error) {
	p, err := system.Share(box, goCrashAt)
	return p, errors.Join(err, debug.SetCrashOutput(box, debug.CrashOptions{}))
}

func store(field []byte, text string) { field[copy(field[:len(field)-1], text)] = 0 }

func (p page) setCall(f cl.Func)       { store(p[callAt:buildAt], string(f)) }
func (p page) setBuild(id string)      { store(p[buildAt:subcaseAt], id) }
func (p page) setSubcase(name string)  { store(p[subcaseAt:refusedAt], name) }
func (p page) setRefused(check string) { store(p[refusedAt:pageSize], check) }

func (p page) watch(next cl.Driver) cl.Driver {
	var serial uint64
	return cl.DriverFunc(func(c *cl.Call) {
		serial++
		binary.LittleEndian.PutUint64(p[serialAt:], serial)
		p.setCall(c.Func)
		next.Do(c)
		p.setCall("")
	})
}
