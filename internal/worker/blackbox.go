package worker

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"clconform/harness/cl"
)

// BlackBox is a file in memory that outlives a worker. Its first page tells what the worker was doing; if Go's runtime
// ended the worker, its report follows.
type BlackBox struct{ *os.File }

const (
	callSize = 128
	pageSize = 4096
)

// NewBlackBox makes an empty one.
func NewBlackBox() (BlackBox, error) {
	fd, err := unix.MemfdCreate("blackbox", unix.MFD_CLOEXEC)
	if err != nil {
		return BlackBox{}, err
	}
	file := os.NewFile(uintptr(fd), "blackbox")
	_, err = file.Write(make([]byte, pageSize))
	return BlackBox{file}, err
}

// Last gives the call and subcase that were under way, and the start of Go's crash report, if there is one.
func (b BlackBox) Last() (call, subcase, goCrash string) {
	content, _ := io.ReadAll(io.NewSectionReader(b, 0, 2*pageSize))
	if len(content) < pageSize {
		return "", "", ""
	}
	text := func(b []byte) string {
		b, _, _ = bytes.Cut(b, []byte{0})
		return string(b)
	}
	return text(content[:callSize]), text(content[callSize:pageSize]), string(content[pageSize:])
}

// page is the worker's side of a BlackBox.
type page []byte

func openPage() (page, error) {
	p, err := unix.Mmap(blackBoxFD, 0, pageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return p, errors.Join(err, debug.SetCrashOutput(os.NewFile(blackBoxFD, "blackbox"), debug.CrashOptions{}))
}

func store(field []byte, text string) { field[copy(field[:len(field)-1], text)] = 0 }

func (p page) setSubcase(name string) { store(p[callSize:], name) }

func (p page) watch(next cl.Driver) cl.Driver {
	return cl.DriverFunc(func(c *cl.Call) {
		store(p[:callSize], string(c.Func))
		next.Do(c)
		p[0] = 0
	})
}
