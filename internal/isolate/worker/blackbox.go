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

// BlackBox is a file in memory that outlives a worker. Its first page tells what the worker was doing; if Go's runtime
// ended the worker, its report follows.
type BlackBox struct{ *os.File }

// The fields of the first page: a count of the calls made, and three C strings.
const (
	serialAt  = 0
	callAt    = 8
	subcaseAt = 128
	refusedAt = 2048
	pageSize  = 4096
)

// InFrontEnd stands for a call while a SPIR-V front end is at work, which has a time limit of its own.
const InFrontEnd = "the SPIR-V front end"

// InExit stands for a call while the exit handlers run.
const InExit = "exit"

// Activity is what a worker is doing, or was when it ended.
type Activity struct {
	Serial  uint64 // it differs from one call to the next
	Call    string // empty between calls
	Subcase string
	Refused string // the subcase and cause of the check that the case would have reported so far
	GoCrash string // the start of Go's crash report
}

// NewBlackBox makes an empty one.
func NewBlackBox() (BlackBox, error) {
	file, err := system.MemoryFile("blackbox")
	if err != nil {
		return BlackBox{}, err
	}
	_, err = file.Write(make([]byte, pageSize))
	return BlackBox{file}, err
}

// Activity reads the box.
func (b BlackBox) Activity() Activity {
	content, _ := io.ReadAll(io.NewSectionReader(b, 0, 2*pageSize))
	if len(content) < pageSize {
		return Activity{}
	}
	text := func(b []byte) string {
		b, _, _ = bytes.Cut(b, []byte{0})
		return string(b)
	}
	return Activity{
		Serial:  binary.LittleEndian.Uint64(content[serialAt:]),
		Call:    text(content[callAt:subcaseAt]),
		Subcase: text(content[subcaseAt:refusedAt]),
		Refused: text(content[refusedAt:pageSize]),
		GoCrash: string(content[pageSize:]),
	}
}

// page is the worker's side of a BlackBox.
type page []byte

func openPage(box *os.File) (page, error) {
	p, err := system.Share(box, pageSize)
	return p, errors.Join(err, debug.SetCrashOutput(box, debug.CrashOptions{}))
}

func store(field []byte, text string) { field[copy(field[:len(field)-1], text)] = 0 }

func (p page) setCall(f cl.Func)       { store(p[callAt:subcaseAt], string(f)) }
func (p page) setSubcase(name string)  { store(p[subcaseAt:refusedAt], name) }
func (p page) setRefused(check string) { store(p[refusedAt:], check) }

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
